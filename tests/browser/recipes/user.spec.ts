// The user records with real mouse and keyboard input, and runs recipes in the manager.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { button, openManager } from "../ui/screens";
import { ended, recordByHand as record, saveRecipe, setUp, vary } from "./desk";
import { file, recipe, recordAdd, shelf } from "./shelf";

test("a job done by hand is reviewed in plain words, and runs from a form", async ({ user, site }) => {
  const app = shelf(site);
  const page = await user.open(app.url);
  const manager = await record(user, page, async () => {
    await page.getByText("Add pump").click();
    await page.getByLabel("Name").click({ delay: 300 });
    await page.keyboard.type("Firsx");
    for (const key of ["Backspace", "t", "Tab", "ArrowDown"]) await page.keyboard.press(key);
    await page.getByText("Gift").click();
    await page.getByLabel("PIN").click();
    await page.keyboard.type("hush1\n");
    await page.getByText("1 added").waitFor();
  });
  await expect(manager.locator("#review-steps .step > :first-child")).toHaveText([
    'Click the link "Add pump"', 'Type "First" into the field "Name"', 'Choose "Large" in the list "Size"', 'Tick the checkbox "Gift"',
    'Type a secret into the field "PIN"', 'Press "Enter" on the field "PIN"',
  ]);
  expect(JSON.stringify(await (await user.ownPage()).evaluate(() => chrome.storage.session.get()))).toMatch(/^(?!.*hush).*First/);
  await manager.getByRole("checkbox", { name: "Gift" }).uncheck();
  await vary(manager, "Name");
  await vary(manager, "Size");
  await saveRecipe(manager, "ada's pump (by hand)");

  const runner = await setUp(user, "ada's pump (by hand)");
  await button(runner, "Run").click();
  await expect(runner.getByRole("alert")).toHaveText("Every value that it would save is empty.");
  for (const [name, value] of Object.entries({ name: "Second", size: "Small", pin: "hush2" })) await runner.locator(`[name=${name}]`).fill(value);
  await button(runner, "Run").click();
  await ended(runner, "1 of 1");
  expect(app.added.slice(1)).toEqual([{ name: "Second", size: "s", pin: "hush2" }]);
});

test("a recording is discarded only after a yes", async ({ user, site }) => {
  const page = await user.open(shelf(site).url);
  const manager = await record(user, page, () => page.getByText("Add pump").click());
  for (const [reply, recording] of [["Cancel", { steps: 1 }], ["Discard the recording", null]]) {
    await button(manager, "Discard").click();
    await button(manager.getByRole("dialog"), reply).click();
    await expect.poll(() => user.ui({ request: "overview" })).toMatchObject({ recording });
  }
});

test("a click in a row, and a yes to the page's question, replay for another row", async ({ user, site, agent }) => {
  const app = shelf(site);
  const page = await user.open(app.url);
  page.once("dialog", (dialog) => dialog.accept());
  const manager = await record(user, page, async () => {
    await page.getByRole("row", { name: "Pump 2" }).getByRole("button").click();
    await expect.poll(() => app.deleted).toHaveLength(1);
  });
  await vary(manager, "Which one", "pump");
  await saveRecipe(manager, "drop");
  await recipe(agent, "run", "drop", { params: { pump: "Pump 1" } });
  expect(app.deleted).toEqual(["Pump 2", "Pump 1"]);
});

test("recipes are exported, deleted, brought back and imported, and an import grants nothing", async ({ user, site, agent }) => {
  await recordAdd(agent, shelf(site));
  const manager = await openManager(user, "recipes");
  await button(manager, "Export").click();
  const exported = join(user.downloads, "add.json");
  await expect.poll(() => existsSync(exported)).toBe(true);
  await button(manager, "Delete").press("Enter");
  await expect(button(manager, "Undo")).toBeFocused();
  await manager.keyboard.press("Enter");
  await expect(button(manager, "Export")).toBeVisible();

  const json = readFileSync(exported, "utf8");
  const pick = (name, content) => manager.locator("#import-file").setInputFiles(file(user, name, content));
  await pick("damaged.json", json.replace('"tool"', '"tol"'));
  await expect(manager.getByRole("alert")).toContainText(/damaged.json cannot be read: it is damaged/);
  await pick("theirs.json", json.replace('"add"', '"theirs"').replace(site.origin, "https://elsewhere.example"));
  await manager.getByRole("searchbox").fill("elsewhere");
  await expect(manager.getByRole("group")).toHaveText([/theirs/]);
  expect(Object.keys((await user.ui({ request: "overview" })).policy.sites)).toEqual([site.origin]);
  expect((await user.audit()).filter(({ action }) => action === "recipe").map(({ params }) => params.op)).toEqual(["delete", "import", "import"]);
});
