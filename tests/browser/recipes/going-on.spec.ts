// Going on after a stop in the manager loses no row, and does none twice.
import { expect, test } from "../../support";
import { killWorker } from "../faults/support";
import { answer, button, openManager } from "../ui/screens";
import { file, recipe, recordAdd, shelf } from "./shelf";

async function runner({ user, site, agent }) {
  const app = shelf(site);
  await recordAdd(agent, app);
  const manager = await openManager(user, "recipes");
  await button(manager, "Run…").click();
  await manager.locator("[name=size]").fill("Small");
  await manager.locator("[name=pin]").fill("hush2");
  const pick = (name, csv) => manager.getByLabel("CSV file").setInputFiles(file(user, name, csv));
  await pick("rows.csv", "Name\nA\nB\n");
  const done = (words) => expect(manager.locator("#run-status")).toContainText(words, { timeout: 30_000 });
  return { app, manager, pick, done, run: () => button(manager, "Run").click() };
}

test("a run that was refused starts again at the same row", async ({ user, site, agent }) => {
  const { app, run, done } = await runner({ user, site, agent });
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  for (const reply of ["Deny", "Allow"]) await run().then(() => answer(user, reply));
  await done("2 of 2");
  expect(app.names()).toEqual(["A", "B"]);
});

test("a second file starts at its first row", async ({ user, site, agent }) => {
  const { app, pick, run, done } = await runner({ user, site, agent });
  await run().then(() => done("2 of 2"));
  await pick("other.csv", "Name\nC\nD\nE\n");
  await run().then(() => done("3 of 3"));
  expect(app.names()).toEqual(["A", "B", "C", "D", "E"]);
});

test.describe(() => {
  test.use({ ownBrowser: {} });

  test("a row during which the worker died is not done again", async ({ user, site, agent }) => {
    const { app, manager, run, done } = await runner({ user, site, agent });
    app.onPost = ({ name }) => name === "A" && killWorker(user);
    await run();
    await expect(manager.getByLabel("From row")).toHaveValue("2", { timeout: 30_000 });
    await run().then(() => done("2 of 2"));
    expect(app.names()).toEqual(["A", "B"]);
  });
});

test("a run does not read the page that another recipe's run has left", async ({ site, agent }) => {
  const app = shelf(site);
  await recipe(agent, "record"); await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.read({ selector: "#count" }); await recipe(agent, "save", "count");
  await recipe(agent, "record");
  await agent.call("browser_click", { selector: await agent.ref("Add pump") });
  await agent.call("browser_fill", { fields: { Name: "First" }, submit: true });
  await recipe(agent, "save", "add", { params: { name: "First" } });
  await recipe(agent, "run", "add", { params: { name: "Second" } });
  app.added.push({ name: "x" }, { name: "y" });
  expect(JSON.stringify(await recipe(agent, "run", "count"))).toContain("4 added");
});
