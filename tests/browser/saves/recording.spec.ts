// What a recording takes for the save, and what it lets come or not.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { recipe, stopped } from "../recipes/shelf";

const SAVE = `fetch('/save', { method: 'POST', body: size.value + ' ' + note.value })`;
const form = (more = "", onChange = "") => `<label>Size <select id=size onchange="${onChange}"><option>Small<option>Large</select></label>
  <label>Note <input id=note></label><button onclick="${SAVE}">Save</button>${more}`;

async function record(agent, url, job, params) {
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url });
  await job();
  return recipe(agent, "save", "job", { params, replace: true });
}

test("a form's refresh may come or not", async ({ site, agent }) => {
  const [saves] = [bodiesAt(site, "/save"), bodiesAt(site, "/refresh")];
  const fill = () => agent.call("browser_fill", { fields: { Size: "Large", Note: "First" }, submit: "Save" });
  await record(agent, site.page(form("", "fetch('/refresh', { method: 'POST', body: value })")), fill, { size: "Large", note: "First" });
  expect(await recipe(agent, "run", "job", { params: { size: "Small", note: "Second" } })).toEqual({ done: 1 });
  expect(saves).toEqual(["Large First", "Small Second"]);
});

test("the fields that a failed fill had set are in the recipe", async ({ site, agent }) => {
  const saves = bodiesAt(site, "/save");
  await record(agent, site.page(form()), async () => {
    await agent.fails("browser_fill", { fields: { Size: "Large", Remarks: "First" } });
    await agent.call("browser_fill", { fields: { Note: "First" }, submit: "Save" });
  }, { note: "First" });
  await recipe(agent, "run", "job", { params: { note: "Second" } });
  expect(saves[1]).toBe(saves[0].replace("First", "Second"));
});

test("save warns of a made-up number that it cannot keep, and of a job with no save", async ({ site, agent, open }) => {
  bodiesAt(site, "/save");
  const url = site.page(form(`<button onclick="${SAVE}.then(() => (out.textContent = 'Order A-4711'))">Order</button><p id=out>`));
  const { warnings } = await record(agent, url, async () => {
    await agent.call("browser_click", { text: "Order" });
    await agent.call("browser_fill", { fields: { Note: "For 4711" }, submit: "Save" });
  });
  expect(warnings).toEqual([expect.stringContaining('Step 2 holds "4711"')]);

  await open(url);
  await recipe(agent, "record");
  await agent.call("browser_type", { label: "Note", text: "a" });
  expect((await recipe(agent, "save", "idle")).warnings).toEqual([expect.stringContaining("No save was seen")]);
  expect(await recipe(agent, "run", "idle")).toEqual({ done: 1, unverified: true });
});

test("red text after a good save is no rejection, and a refusal is quoted", async ({ site, agent }) => {
  const html = (says = "") => `<h2 style=color:red>Danger Zone</h2>${says}<form method=post action=/save><label>Note <input name=note></label><button>Save</button></form>`;
  site.page("<p class=status style=color:red>Unpaid</p><label>Comment <input name=comment></label>", { path: "/order" });
  site.route("/save", async (request, response) => {
    if (!`${await request.toArray()}`.includes("Taken")) return response.writeHead(303, { location: "/order" }).end();
    return response.writeHead(200, { "content-type": "text/html" }).end(html("<p role=alert>Choose another note</p>"));
  });
  await record(agent, site.page(html()), () => agent.call("browser_fill", { fields: { Note: "First" }, submit: true }), { note: "First" });
  expect(await stopped(agent, "job", { rows: [{ note: "Second" }, { note: "Taken" }] })).toMatch(/row 2, .*Choose another note.*It was not saved/);
});

test("a write that goes wrong after one that was stored leaves the row in doubt", async ({ site, agent }) => {
  let status = 200;
  site.route("/save", (_, response) => response.writeHead(201).end());
  site.route("/more", (_, response) => response.writeHead(status).end());
  const url = site.page(form(`<button onclick="${SAVE}.then(() => fetch('/more', { method: 'POST' }))">Both</button>`));
  await record(agent, url, () => agent.call("browser_click", { text: "Both" }));
  status = 422;
  expect(await stopped(agent, "job")).toMatch(/POST \/more 422.*It may be saved/);
});

test("a failed row's draft stays back after the user's click, and their own Save goes", async ({ user, site, agent }) => {
  const saves = bodiesAt(site, "/save");
  await record(agent, site.page(form("<h1>Desk</h1>")), () => agent.call("browser_fill", { fields: { Note: "First", Size: "Large" }, submit: "Save" }), { note: "First", size: "Large" });
  expect(await stopped(agent, "job", { params: { note: "Second", size: "Huge" } })).toMatch(/had sent nothing/);
  const page = await user.pageAt(site.origin);
  await page.bringToFront();
  await page.getByRole("heading").click();
  await page.waitForTimeout(7000);
  expect(await page.evaluate(`${SAVE}.then(() => "went", () => "held")`)).toBe("held");
  await page.getByRole("button").click();
  await expect.poll(() => saves).toEqual(["Large First", "Small Second"]);
});

test("a line that Enter saves is needed, and a tag whose id the save carries is not", async ({ site, agent }) => {
  bodiesAt(site, "/save");
  site.route("/add", (_, response) => response.end(JSON.stringify({ id: 57, name: "", size: 1 })));
  const job = (body) => record(agent, site.page(`<label>Line <input onkeydown="event.key === 'Enter' && value !== 'Known' && fetch('/add', { method: 'POST', body: value })"></label>
    <button onclick="fetch('/save', { method: 'POST', body: '${body}' })">Save</button>`), async () => {
    await agent.call("browser_type", { label: "Line", text: "First", submit: true });
    await agent.call("browser_click", { text: "Save" });
  }, { line: "First" });
  await job("[57]");
  expect(await recipe(agent, "run", "job", { params: { line: "Known" } })).toEqual({ done: 1 });
  await job("[]");
  expect(await stopped(agent, "job", { params: { line: "Known" } })).toMatch(/POST \/add, and now that was not sent/);
});

test("a save in HTML is known although its page leaves at once", async ({ site, agent }) => {
  site.route("/save", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>Fine</p>"));
  site.page("<h1>List</h1>", { path: "/list" });
  const url = site.page(form(`<button onclick="${SAVE}.then((answer) => answer.text()).then(() => (location = '/list'))">Finish</button>`));
  await record(agent, url, () => agent.call("browser_fill", { fields: { Note: "First" }, submit: "Finish" }), { note: "First" });
  expect(await recipe(agent, "run", "job", { rows: [{ note: "Second" }, { note: "Third" }] })).toEqual({ done: 2 });
});

test("an error on the page that a save leads to leaves the row in doubt, and a success may name anything", async ({ site, agent }) => {
  let flash = "<div role=alert class='alert alert-success'>Kettle was changed</div>";
  site.route("/list", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(flash));
  site.route("/save", (_, response) => response.writeHead(303, { location: "/list" }).end());
  const url = site.page("<form method=post action=/save><label>Note <input name=note></label><button>Save</button></form>");
  await record(agent, url, () => agent.call("browser_fill", { fields: { Note: "First" }, submit: true }), { note: "First" });
  flash = flash.replace("Kettle", "Toaster");
  expect(await recipe(agent, "run", "job", { params: { note: "Second" } })).toEqual({ done: 1 });
  flash = "<div class='alert alert-danger'>You may not do that</div>";
  expect(await stopped(agent, "job", { params: { note: "Third" } })).toMatch(/You may not do that.*It may be saved/);
});

test("a save that stays on its page is done under any address that the page gives itself", async ({ site, agent }) => {
  bodiesAt(site, "/save");
  let script = "";
  const url = site.route("/desk", (_, response) => response.writeHead(200, { "content-type": "text/html" }).end(form(script)));
  await record(agent, url, () => agent.call("browser_fill", { fields: { Note: "First" }, submit: "Save" }), { note: "First" });
  script = "<script>history.replaceState(null, '', '/second/desk')</script>";
  expect(await recipe(agent, "run", "job", { params: { note: "Second" } })).toEqual({ done: 1 });
});

test("a form that is answered with a page of its own is unverified", async ({ site, agent, open }) => {
  bodiesAt(site, "/save", "<h1>Spam filter</h1><p>The text was blocked.</p>");
  await open("<form method=post action=/save><label>Note <input name=note></label><button>Save</button></form>");
  expect(await agent.call("browser_fill", { fields: { Note: "Buy pills" }, submit: true })).toMatchObject({ unverified: true });
});
