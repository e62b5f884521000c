// The user records with real mouse and keyboard input, and runs recipes in the manager.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { button, openManager, openPopup } from "../ui/screens";
import { file, recipe, recordAdd, shelf } from "./shelf";

/** Gives the page on which the recording is reviewed. */
async function record(user, page, job) {
  const press = async (name) => {
    const popup = await openPopup(user, page);
    const closed = popup.waitForEvent("close");
    await Promise.all([closed, button(popup, name).click().catch(() => closed)]);
  };
  await press("Record a job");
  await job();
  await press("Stop and review");
  return user.pageAt(user.extensionUrl("manage.html#recipes"));
}

async function save(manager, name, values) {
  for (const [value, param] of Object.entries(values)) {
    await manager.locator("#review-values").getByRole("checkbox", { name: value, exact: true }).check();
    await manager.getByRole("textbox", { name: `Name for ${value}` }).fill(param);
  }
  await manager.getByRole("textbox", { name: "Name of the recipe" }).fill(name);
  await button(manager, "Save recipe").click();
  await expect(manager.getByRole("group", { name })).toBeVisible();
}

test("a job done by hand is reviewed in plain words, and runs from a form and from a file", async ({ user, site }) => {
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
  await expect(manager.locator("#review-steps li")).toHaveText([
    'Click the link "Add pump"', 'Type "First" into the field "Name"', 'Choose "Large" in the list "Size"', 'Tick the checkbox "Gift"',
    'Type a secret into the field "PIN"', 'Press "Enter" on the field "PIN"',
  ]);
  expect(JSON.stringify(await (await user.ownPage()).evaluate(() => chrome.storage.session.get()))).toMatch(/^(?!.*hush).*First/);
  await manager.getByRole("checkbox", { name: "Gift" }).uncheck();
  await save(manager, "by hand", { First: "name", Large: "size" });

  await button(manager, "Run…").click();
  for (const [name, value] of Object.entries({ name: "Second", size: "Small", pin: "hush2" })) await manager.locator(`[name=${name}]`).fill(value);
  await button(manager, "Run").click();
  await expect(manager.getByText("Rows done: 1 of 1")).toBeVisible();
  expect(app.added.at(-1)).toEqual({ name: "Second", size: "s", pin: "hush2" });

  await manager.locator("[name=name]").clear();
  await manager.getByLabel("CSV file").setInputFiles(file(user, "rows.csv", "Name\nA\nB\nC\n"));
  app.onPost = ({ name }) => name === "A" && button(manager, "Stop").click();
  await button(manager, "Run").click();
  await expect(manager.getByLabel("From row")).toHaveValue("2");
  await button(manager, "Run").click();
  await expect(manager.getByText("Rows done: 3 of 3")).toBeVisible();
  expect(app.names()).toEqual(["First", "Second", "A", "B", "C"]);
});

test("a click in a row, and a yes to the page's question, replay for another row", async ({ user, site, agent }) => {
  const app = shelf(site);
  const page = await user.open(app.url);
  page.once("dialog", (dialog) => dialog.accept());
  const manager = await record(user, page, async () => {
    await page.getByRole("row", { name: "Pump 2" }).getByRole("button").click();
    await expect.poll(() => app.deleted).toHaveLength(1);
  });
  await save(manager, "drop", { "Pump 2": "pump" });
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
