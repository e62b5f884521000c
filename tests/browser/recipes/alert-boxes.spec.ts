// A page that refuses something by an `alert` box alone.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { record, run } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { recordByHand, saveRecipe, vary } from "./desk";
import { recipe, stopped } from "./shelf";

const PAGE = `<label>Name <input id=field oninput="value.endsWith('.exe') && alert('That kind is not allowed')"></label>
  <button onclick="fetch('/save', { method: 'POST', body: field.value })
    .then(() => alert(field.value.startsWith('Full') ? 'The shelf is full' : 'Saved ' + field.value + ' as number ' + Date.now()))">Save</button>`;
const ROWS = "name\nSecond one\nbad.exe\nFull one\n";

test("a box that the recording did not have stops a row, before its save or after it", async ({ user, site, agent }) => {
  const bodies = bodiesAt(site, "/save", "");
  await record(agent, site.page(PAGE), async () => {
    await agent.call("browser_type", { label: "Name", text: "First" });
    await agent.call("browser_click", { text: "Save" });
  }, { name: "First" });
  expect(await run(user, ROWS, "--keep-going")).toEqual(["done", "failed", "unknown"]);
  expect(bodies).toEqual(["First", "Second one", "Full one"]);
  expect(await stopped(agent, "job", { rows: [{ name: "bad.exe" }] })).toContain('the page says "That kind is not allowed"');
  expect((await recipe(agent, "run", "job", { dryRun: true, rows: [{ name: "bad.exe" }] })).rehearsed[0].stops).toContain("not allowed");
});

test("a recording by hand knows its boxes too", async ({ user, site }) => {
  bodiesAt(site, "/save", "");
  const page = await user.open(site.page(PAGE));
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Name").pressSequentially("First");
    await Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept()), button(page, "Save").click()]);
  });
  await vary(manager, "Name");
  await saveRecipe(manager, "job");
  expect(await run(user, ROWS, "--keep-going")).toEqual(["done", "failed", "unknown"]);
});
