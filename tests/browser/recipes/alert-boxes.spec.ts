// A page that refuses something by an `alert` box alone.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { record, run } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { recordByHand, saveRecipe, vary } from "./desk";
import { command, recipe, stopped } from "./shelf";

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

test("a box counts even if its page is then left", async ({ user, site, agent }) => {
  bodiesAt(site, "/save");
  const form = `<form method=post action=/save onsubmit="field.value.startsWith('Old') && alert('That coupon was not applied')">
    <label>Coupon <input id=field name=coupon></label><button>Save</button></form>`;
  await record(agent, site.page(form), () => agent.call("browser_fill", { fields: { Coupon: "Spring" }, submit: "Save" }), { coupon: "Spring" });
  expect(await run(user, "coupon\nSummer\nOld one\n", "--keep-going")).toEqual(["done", "unknown"]);
});

test("a row's value is no part of a box's words, in a language without spaces too", async ({ user, site, agent }) => {
  bodiesAt(site, "/save", "");
  const page = `<meta charset=utf-8><label>Name <input id=field></label>
    <button onclick="fetch('/save', { method: 'POST', body: field.value }).then(() => alert(field.value + (field.value != '林明' ? 'を登録しました' : 'は登録できません')))">Save</button>`;
  await record(agent, site.page(page), () => agent.call("browser_fill", { fields: { Name: "田中" }, submit: "Save" }), { name: "田中" });
  expect(await run(user, "name\n鈴木花子\n森光\n林明\n", "--keep-going")).toEqual(["done", "done", "unknown"]);
});

test("the box of a slip that was corrected excuses no row, and a password that the page shows back is not kept", async ({ user, site }) => {
  const bodies = bodiesAt(site, "/save", "");
  const page = await user.open(site.page(`<label>Code <input id=code onchange="value.startsWith('P') || alert('No such product')"></label>
    <label>Password <input id=word type=password></label>
    <button onclick="fetch('/save', { method: 'POST', body: code.value }).then(() => alert('Your password is ' + word.value))">Save</button>`));
  const accepting = (deed) => Promise.all([page.waitForEvent("dialog").then((dialog) => dialog.accept()), deed]);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Code").pressSequentially("X100");
    await accepting(page.getByLabel("Password").click());
    await page.getByLabel("Code").selectText();
    await page.getByLabel("Code").pressSequentially("P100");
    await page.getByLabel("Password").pressSequentially("correct-horse-battery");
    await accepting(button(page, "Save").click());
  });
  await vary(manager, "Code");
  await saveRecipe(manager, "job");
  expect((await command(user, "recipes", "job")).stdout).not.toContain("horse");
  expect(await run(user, "code,password\nP200,purple-monkey-dish\nX300,purple-monkey-dish\n", "--keep-going")).toEqual(["done", "failed"]);
  expect(bodies).toEqual(["P100", "P200"]);
});
