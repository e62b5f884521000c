// A recipe in Firefox.
import { recipe, recordAdd, shelf } from "../browser/recipes/shelf";
import { expect, test } from "./support";

test("a job is recorded, and runs for other rows", async ({ agent, site }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  await recipe(agent, "run", "add", { rows: [{ name: "A" }, { name: "B" }], params: { size: "Large", pin: "1" } });
  expect(app.added).toEqual(["A", "B"].map((name) => ({ name, size: "l", pin: "1" })));
  await agent.call("browser_tabs", { op: "close" });
});
