// An agent records a job, and runs it again.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { expect, ROOT, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { answer, confirmation, confirmations } from "../ui/screens";
import { file, recipe, recordAdd, shelf, stopped } from "./shelf";

const ROW = { name: "Zoë {{size}}", size: "Large", pin: "hush2" };

test("a job is recorded by ref, and runs with other values", { tag: "@quick" }, async ({ user, site, agent }) => {
  const app = shelf(site);
  expect(await recordAdd(agent, app)).toEqual({ saved: "add", steps: 3, params: ["name", "size", "pin"] });
  const ran = await recipe(agent, "run", "ADD", { rows: [ROW, { NAME: 7, size: "Large plus" }], params: { pin: "hush3" } });
  expect(app.added).toEqual([{ name: ROW.name, size: "l", pin: "hush2" }, { name: "7", size: "xl", pin: "hush3" }]);
  expect(ran).toEqual({ done: 2, outputs: [1, 2].map((row) => ({ row, step: 3, value: expect.stringContaining(`${row} added`) })) });
  expect((await agent.call("browser_info")).recipes).toEqual(["add"]);

  const { recipe: document } = await recipe(agent, "show", "add");
  const log = await user.audit();
  expect(JSON.stringify([document, log])).not.toMatch(/hush/);
  expect(JSON.stringify(document)).not.toMatch(/@[a-z]+\d/);
  expect(log.filter((entry) => entry.recipe === "add").map(({ action }) => action).slice(0, 4)).toEqual(["browser_tabs", "browser_click", "browser_fill", "browser_read"]);
  const schema = readFileSync(join(ROOT, "docs/recipe.schema.json"), "utf8");
  expect(await user.command("recipes", "--schema")).toBe(schema);
  expect(new Ajv({ validateFormats: false }).compile(JSON.parse(schema))(document)).toBe(true);
});

test("a value that named a row must match whole, and a missing row stops the run", async ({ site, agent, open }) => {
  const app = shelf(site);
  await open(app.url);
  await recipe(agent, "record");
  await agent.call("browser_click", { selector: "tr:nth-child(3) button", dialog: "accept" });
  expect(await agent.fails("browser_recipe", { op: "save", name: "drop", params: { pump: "Pump 9" } })).toMatch(/^Invalid params: the value of "pump" stands nowhere/);
  await recipe(agent, "save", "drop", { params: { pump: "Pump 2" } });
  await recipe(agent, "run", "drop", { params: { pump: "Pump 1" } });
  app.pumps = ["Pump 10", "Pump 1 Pro", "Pump 3"];
  const stop = await stopped(agent, "drop", { rows: [{ pump: "Pump 3" }, { pump: "Pump 1" }] });
  expect(stop).toMatch(/^Recipe stopped: row 2, step 1: Element not found: button "Delete" in "Pump 1". 1 row was done. This row had sent nothing.\nNear matches:\n.*Pump 1/);
  app.pumps = ["Pump 4", "Pump 4"];
  expect(await stopped(agent, "drop", { params: { pump: "Pump 4" } })).toMatch(/step 1: Ambiguous/);
  expect(app.deleted).toEqual(["Pump 2", "Pump 1", "Pump 3"]);
});

test("a redesign is survived and told, on another deployment too", async ({ user, site, newSite, agent }) => {
  await recordAdd(agent, shelf(site));
  const other = await newSite();
  const app = shelf(other);
  app.look = (html) => `<nav><a href=/x>Add pump group</a></nav><main><div>${html.replace(">Add pump<", ">New pump<").replace("Name <input", "Title <input id=f7 class=a")}</div></main>`;
  expect(await stopped(agent, "add", { params: ROW, origin: other.origin })).toMatch(/row 1, step 1: Site not enabled/);
  await user.switchOn(other.origin);
  expect(await recipe(agent, "run", "add", { params: ROW, origin: `${other.origin}/` })).toMatchObject({ done: 1, moved: [1, 2] });
  expect(app.names()).toEqual([ROW.name]);
});

test("a rejection stops the run, and it goes on from a row or a step", async ({ site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  const rows = ["One", "Taken", "Three"].map((name) => ({ ...ROW, name }));
  expect(await stopped(agent, "add", { rows })).toMatch(/^Recipe stopped: row 2, step 2: Rejected: "Name": "That name is taken".* 1 row was done. This row had sent: POST \/new 200/);
  await agent.call("browser_fill", { fields: { Name: "Two" }, submit: true });
  expect((await recipe(agent, "run", "add", { rows, from: 2, step: 3 })).done).toBe(2);
  expect(app.names()).toEqual(["One", "Two", "Three"]);
  expect(await stopped(agent, "add", { rows: [ROW, { name: "x" }] })).toMatch(/^Invalid params: row 2: "size" has no value/);
  expect(await stopped(agent, "add", { params: { ...ROW, size: "Larg" } })).toMatch(/step 2: Option not found/);
  expect(app.added).toHaveLength(3);
});

test("a step that would now send is held back, and one that no longer does stops", async ({ site, agent }) => {
  const [app, erased] = [shelf(site), bodiesAt(site, "/erase")];
  await recordAdd(agent, app);
  app.look = (html) => html.replace("<a href=/new>", `<a href=/new onclick="event.preventDefault(); fetch('/erase', { method: 'POST' })">`);
  expect(await stopped(agent, "add", { params: ROW })).toMatch(/step 1: it would now send POST \/erase.*held back.*sent nothing/);
  expect(erased).toEqual([]);
  await agent.call("browser_click", { text: "Add pump" });
  expect(erased).toHaveLength(1);
  app.look = (html) => html.replace("<form ", `<form onsubmit="return false" `);
  expect(await stopped(agent, "add", { params: ROW })).toMatch(/step 2: when it was recorded it sent POST \/new.*sent nothing/);
});

test("an autosave that the recording did not have is held back, also after the run has stopped", async ({ user, site, agent }) => {
  const [app, drafts] = [shelf(site), bodiesAt(site, "/draft")];
  await recordAdd(agent, app);
  const autosave = `<script>var save = () => fetch("/draft", { method: "POST", body: document.forms[0].name.value }).then(() => "went", () => "failed");
    setInterval(() => document.forms[0]?.name.value && save(), 200)</script>`;
  app.look = (html) => html.replace(/<button id=save.*/, "") + autosave;
  expect(await stopped(agent, "add", { params: ROW })).toMatch(/step 2: Element not found.*sent nothing/);
  const page = await user.pageAt(`${site.origin}/new`);
  expect([await page.evaluate("save()"), drafts]).toEqual(["failed", []]);
  await agent.call("browser_click", { text: "Gift" });
  expect(await page.evaluate("save()")).toBe("went");
});

test("a write that is answered late is waited for, and its refusal stops the run", async ({ site, agent, open }) => {
  let reply = (response) => response.end();
  site.route("/save", (_, response) => reply(response));
  await open(`<iframe src=${site.page(`<button onclick="fetch('/save', { method: 'PUT' })">Save</button>`)}></iframe><button onclick="fetch('/save', { method: 'PUT' })">Keep</button>`);
  await recipe(agent, "record");
  for (const text of ["Save", "Keep"]) await agent.call("browser_click", { text });
  await recipe(agent, "save", "late");
  let count = 0;
  reply = (response) => (++count === 1 ? response.end() : setTimeout(() => response.writeHead(409).end(), 3500));
  expect(await stopped(agent, "late")).toMatch(/step 2: Rejected: PUT \/save 409/);
});

test("rows come from a file under --files, and so do uploads", async ({ user, site, newAgent }) => {
  const bodies = bodiesAt(site, "/up");
  const agent = await newAgent({ args: ["--files", user.folder] });
  for (const name of ["a", "b"]) file(user, `${name}.txt`, `content of ${name}`);
  await agent.call("browser_tabs", { op: "open", url: site.page(`<input type=file aria-label=File onchange="fetch('/up', { method: 'POST', body: files[0] })">`) });
  await recipe(agent, "record");
  await agent.call("browser_upload", { label: "File", paths: ["a.txt"] });
  await recipe(agent, "save", "up", { params: { file: "a.txt" } });
  expect(await recipe(agent, "run", "up", { csv: file(user, "rows.csv", "Files;\n\nNote;FILE\nx;b.txt\n") }))
    .toEqual({ done: 1, warnings: ['The recipe does not use these columns: "Note"'] });
  expect(bodies).toEqual(["content of a", "content of b"]);
  expect(await stopped(agent, "up", { csv: join(ROOT, "package.json") })).toMatch(/^Invalid params: .*not a file under a --files folder/);
  expect(await stopped(agent, "up", { params: { file: join(ROOT, "package.json") } })).toMatch(/not a file under a --files folder/);
});

test("Ask first asks once for all rows, and Sending still holds", async ({ user, site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  const call = recipe(agent, "run", "add", { rows: [ROW, ROW] });
  await expect((await confirmation(user)).locator("#action")).toContainText(/for 2 rows.*Click the link "Add pump".*Set the field "PIN" to a secret/);
  await answer(user, "Allow");
  await call;
  expect([app.added.length, confirmations(user)]).toEqual([2, []]);
  await user.change({ change: "setAskFirst", origin: site.origin, on: false });
  await user.change({ change: "setSending", origin: site.origin, sending: "never" });
  expect(await stopped(agent, "add", { params: ROW })).toMatch(/step 2: Sending blocked: POST \/new/);
  expect(app.added).toHaveLength(2);
});

test("a yes to a batch's recipe ends with that recipe", async ({ user, site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  const steps = [
    { tool: "browser_recipe", params: { op: "run", name: "add", params: ROW } },
    { tool: "browser_click", params: { text: "Delete", within: "Pump 2", dialog: "accept" } },
  ];
  const call = agent.fails("browser_batch", { steps });
  await answer(user, "Allow");
  await expect.poll(() => app.added.length).toBe(1);
  await expect((await confirmation(user)).locator("#action")).toContainText(/Click the button "Delete"/);
  await answer(user, "Deny");
  expect([await call, app.deleted]).toEqual([expect.stringMatching(/^User denied action/), []]);
});

test("an agent replaces its own recipe only when it says so, and never touches the user's", async ({ user, site, agent, open }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  await user.ui({ request: "importRecipe", recipe: { ...(await recipe(agent, "show", "add")).recipe, name: "mine" } });
  await recipe(agent, "record");
  await agent.call("browser_click", { text: "Add pump" });
  expect(await agent.fails("browser_recipe", { op: "save", name: "add" })).toMatch(/replace: true/);
  for (const op of ["save", "delete"]) expect(await agent.fails("browser_recipe", { op, name: "mine", replace: true })).toMatch(/is the user's/);
  await recipe(agent, "delete", "add");
  expect((await recipe(agent, "list")).recipes.map(({ name }) => name)).toEqual(["mine"]);

  const page = await open(app.url);
  const fromPage = (name) => page.evaluate((tool) => wu.ai.execute(tool, tool === "browser_info" ? {} : { op: "list" }), name);
  expect([(await fromPage("browser_recipe")).success, (await fromPage("browser_info")).result.recipes]).toEqual([false, undefined]);
  await user.switchOff(site.origin);
  expect((await recipe(agent, "list")).recipes).toEqual([]);
});

test("a run whose time runs out stops between rows, and goes on from next", async ({ site, agent }) => {
  test.setTimeout(150_000);
  const app = shelf(site);
  await recordAdd(agent, app);
  const names = Array.from({ length: 14 }, (_, place) => `Row ${place + 1}`);
  const job = { rows: names.map((name) => ({ name })), params: { size: "Small", pin: "hush2" } };
  app.onPost = () => new Promise((done) => setTimeout(done, 4000));
  const { done, next } = await recipe(agent, "run", "add", job);
  expect([next, app.names()]).toEqual([done + 1, names.slice(0, done)]);
  app.onPost = () => {};
  for (let from = next; from; ) ({ next: from } = await recipe(agent, "run", "add", { ...job, from }));
  expect(app.names()).toEqual(names);
});

test.describe("in a browser of its own", () => {
  test.use({ ownBrowser: {} });

  test("a recipe past the thousandth is refused, and one can still be replaced", async ({ user, site, agent }) => {
    const app = shelf(site);
    await recordAdd(agent, app);
    const { recipe: document } = await recipe(agent, "show", "add");
    const store = (name) => user.ui({ request: "importRecipe", recipe: { ...document, name } });
    // Importing them one by one would take most of a minute.
    await (await user.ownPage()).evaluate(async () => {
      const { recipes } = await chrome.storage.local.get("recipes");
      recipes.list.push(...Array.from({ length: 998 }, (_, place) => ({ ...recipes.list[0], name: `copy-${1000 + place}` })));
      await chrome.storage.local.set({ recipes });
    });
    await store("thousandth");
    await expect(store("one-more")).rejects.toThrow(/1,000 recipes/);
    expect(await recordAdd(agent, app)).toMatchObject({ saved: "add" });
  });
});
