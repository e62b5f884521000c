// Nothing of one step, job or caller passes to another: a tab, a yes, a file, a seal or a late write.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { setSending } from "../consent/writes";
import { setUp } from "../recipes/desk";
import { command, file, recipe, recordAdd, shelf } from "../recipes/shelf";
import { body, html, json, record, told } from "../saves/small-jobs";
import { answer, button, confirmation } from "../ui/screens";

const askFirst = (user, site) => user.change({ change: "setAskFirst", origin: site.origin, on: true });
const batch = (...steps) => ({ steps: steps.map(([tool, params]) => ({ tool: `browser_${tool}`, params })) });

/** Two records with one form. `onSlow` hears each press of More. */
function records(site, onSlow = () => {}) {
  const saved = [];
  const route = (id) => site.route(`/record/${id}`, async (request, response) => {
    if (request.method === "GET") return html(response, `<form method=post><label>Note <input name=note></label><button>Save</button></form>
      <button onclick="fetch('/slow').then(() => this.textContent = 'Loaded')">More</button>`);
    saved.push(`${id} ${await body(request)}`);
    response.writeHead(303, { location: `/record/${id}?ok` }).end();
  });
  site.route("/slow", (_, response) => setTimeout(() => json(response, {}), 1000, onSlow()));
  return { saved, urls: [route(0), route(1)] };
}

test("two batches that a client sends at once each keep their tab", async ({ site, agent }) => {
  const { saved, urls } = records(site);
  const steps = (url, id) => batch(["tabs", { op: "open", url }], ["click", { text: "More" }], ["fill", { fields: { Note: `for${id}` }, submit: "Save" }]);
  await Promise.all(urls.map((url, id) => agent.call("browser_batch", steps(url, id))));
  expect(saved).toEqual(["0 note=for0", "1 note=for1"]);
});

test("a run keeps its tab while its client opens another", async ({ site, agent }) => {
  let opening, opens = false;
  const { saved, urls } = records(site, () => (opening = opens && agent.call("browser_tabs", { op: "open", url: urls[1] })));
  await record(agent, urls[0], () => agent.call("browser_batch", batch(["click", { text: "More" }], ["fill", { fields: { Note: "First" }, submit: "Save" }])), { note: "First" });
  opens = true;
  await recipe(agent, "run", "job", { params: { note: "Second" } });
  expect([(await opening).url, saved]).toEqual([urls[1], ["0 note=First", "0 note=Second"]]);
});

test("the manager's run keeps to the recipe that it began with", async ({ user, site, agent }) => {
  const app = shelf(site);
  await record(agent, `${app.url}new`, () => agent.call("browser_fill", { fields: { Name: "First" }, submit: "Save" }), { name: "First" });
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_click", { text: "Delete", within: "Pump 3", dialog: "accept" });
  app.added.length = app.deleted.length = 0;
  let replacing;
  app.onPost = () => (replacing ??= recipe(agent, "save", "job", { params: { name: "Pump 3" }, replace: true }));
  const manager = await setUp(user, "job", file(user, "names.csv", "name\nPump 10\nPump 2\n"));
  await button(manager, "Run").click();
  await expect(manager.locator("#run-status")).toContainText("2 of 2", { timeout: 30_000 });
  await replacing;
  expect([app.names(), app.deleted]).toEqual([["Pump 10", "Pump 2"], []]);
});

test("a batch's upload has its files after a recipe has uploaded others", async ({ user, site, newAgent }) => {
  const [folder, got] = [join(user.folder, "apart"), []];
  mkdirSync(folder, { recursive: true });
  for (const name of ["a.txt", "b.txt"]) writeFileSync(join(folder, name), name);
  const agent = await newAgent({ args: ["--files", folder] });
  const url = site.route("/up", async (request, response) => {
    if (request.method === "GET") return html(response, "<form method=post enctype=multipart/form-data><input type=file name=doc><button>Save</button></form>");
    got.push((await body(request)).match(/filename="(.*?)"/)[1]);
    response.writeHead(303, { location: "/up?ok" }).end();
  });
  const sending = (name) => [["upload", { selector: "input", paths: [name] }], ["click", { text: "Save" }]];
  await record(agent, url, () => agent.call("browser_batch", batch(...sending("a.txt"))));
  await agent.call("browser_batch", batch(["recipe", { op: "run", name: "job" }], ...sending("b.txt")));
  expect(got).toEqual(["a.txt", "a.txt", "b.txt"]);
});

test("a batch's question does not show a later recipe's secret", async ({ user, site, agent }) => {
  await recordAdd(agent, shelf(site));
  await askFirst(user, site);
  const run = { op: "run", name: "add", params: { name: "Valve", size: "Small", pin: "TopSecret77" } };
  const call = told(agent, "browser_batch", batch(["click", { text: "Add pump" }], ["recipe", run]));
  const window = await confirmation(user);
  await expect(window.locator("#action")).toContainText("Add pump");
  expect(await window.content()).not.toContain("TopSecret77");
  await answer(user, "Deny");
  expect(await call).toMatch(/^User denied/);
});

test("an extract's question names the control that it will press", async ({ user, site, agent, open }) => {
  await open("<table><tr><th>Name<tr><td>One<tr><td>Two</table><button>Delete all</button>");
  await askFirst(user, site);
  const call = told(agent, "browser_extract", { selector: "table", next: "Delete all" });
  await expect((await confirmation(user)).locator("#action")).toContainText(/click .Delete all/);
  await answer(user, "Deny");
  expect(await call).toMatch(/^User denied/);
});

test("no row of a script is done whose save Sending has dropped", async ({ user, site }) => {
  const [bodies, report] = [accepting(site, "/sync"), join(user.folder, "dropped.csv")];
  const url = site.page(`<button onclick="queue.push(1)">Star</button><script>var queue = [];
    setInterval(() => queue.length && fetch("/sync", { method: "POST", body: queue.splice(0).join() }).catch(() => document.body.append("Tried" + ++tries)), 700);
    var tries = 0</script>`);
  await setSending(user, site, "never");
  const code = file(user, "star.js", `if (row.id == 1) await navigate("${url}"); await click("Star"); await wait({ text: "Tried" + row.id })`);
  await command(user, "run", code, "--csv", file(user, "ids.csv", "id\n1\n2\n3\n"), "--report", report, "--keep-going");
  expect([readFileSync(report, "utf8").match(/,(done|failed|unknown),/g), bodies]).toEqual([Array(3).fill(",failed,"), []]);
});

/** It saves the note once `due` is set. */
const LATE = `<label>Note <input oninput="window.timer ??= setInterval(() => window.due && !clearInterval(timer) && fetch('/auto', { method: 'POST', body: this.value }), 50)"></label>
  <button onclick="due = true; fetch('/slow').then(() => this.textContent = 'Loaded')">More</button>`;

test("an autosave that goes during the next step is in the log", async ({ user, site, agent, open }) => {
  const bodies = accepting(site, "/auto");
  records(site);
  await open(LATE);
  await agent.call("browser_batch", batch(["type", { label: "Note", text: "hello there" }], ["click", { text: "More" }]));
  await expect.poll(async () => (await user.audit()).flatMap(({ sent }) => sent ?? [])).toEqual(["POST /auto 200"]);
  expect(bodies).toEqual(["hello there"]);
});

test("a late write is told to its own caller, and logged as that one's", async ({ user, site, newAgent }) => {
  accepting(site, "/auto");
  const [ann, bob, page] = [await newAgent({ name: "ann" }), await newAgent({ name: "bob" }), await user.open(site.page(LATE))];
  for (const agent of [ann, bob]) await agent.selectFrontTab();
  await ann.call("browser_type", { label: "Note", text: "hello there" });
  await bob.call("browser_hover", { text: "More" });
  await page.evaluate("due = true");
  await expect.poll(async () => (await user.audit()).find(({ action }) => action === "send")?.caller).toBe("mcp:ann");
  expect((await bob.call("browser_hover", { text: "More" })).sent).toBeUndefined();
  expect((await ann.call("browser_hover", { text: "More" })).sent).toEqual([expect.stringContaining("POST /auto 200")]);
});

test("after a stopped row, a frame's button saves through its parent", async ({ site, agent }) => {
  const [bodies, frame] = [accepting(site, "/save"), site.page(`<button onclick="parent.save()">Save</button>`)];
  let check = "<button>Check</button>";
  const url = site.route("/top", (_, response) => html(response, `<label>Title <input id=title></label>${check}<iframe src="${frame}"></iframe>
    <script>function save() { fetch("/save", { method: "POST", body: title.value }).catch(() => {}) }</script>`));
  const steps = batch(["fill", { fields: { Title: "First" } }], ["click", { text: "Check" }], ["click", { text: "Save" }]);
  await record(agent, url, () => agent.call("browser_batch", steps), { title: "First" });
  await expect.poll(() => bodies).toEqual(["First"]);
  check = "";
  expect(await told(agent, "browser_recipe", { op: "run", name: "job", params: { title: "Second" } })).toContain("Check");
  await agent.call("browser_click", { text: "Save" });
  await expect.poll(() => bodies).toEqual(["First", "Second"]);
});

test("an autosave during another client's step is not that client's", async ({ user, site, newAgent }) => {
  accepting(site, "/auto");
  records(site);
  const [ann, bob] = [await newAgent({ name: "ann" }), await newAgent({ name: "bob" })];
  await user.open(site.page(`<label>Note <input id=note></label><button onclick="due = true; fetch('/slow').then(() => this.textContent = 'Loaded')">More</button>
    <script>var due; setInterval(() => due && fetch("/auto", { method: "POST", body: note.value }, (due = false)), 100)</script>`));
  for (const agent of [ann, bob]) await agent.selectFrontTab();
  await ann.call("browser_type", { label: "Note", text: "hello there" });
  expect((await bob.call("browser_click", { text: "More" })).sent).toBeUndefined();
  await expect.poll(async () => (await user.audit()).find(({ sent }) => sent?.length)?.caller).toBe("mcp:ann");
  expect((await ann.call("browser_hover", { selector: "#note" })).sent).toEqual([expect.stringContaining("POST /auto 200")]);
});

test("each client is told of a dropped write", async ({ user, site, newAgent }) => {
  await setSending(user, site, "never");
  const [ann, bob] = [await newAgent(), await newAgent()];
  const page = await user.open(site.page("<button>Star</button>"));
  for (const agent of [ann, bob]) await agent.selectFrontTab();
  await ann.call("browser_click", { text: "Star" });
  await page.evaluate(`fetch("/sync", { method: "POST" }).catch(() => {})`);
  for (const agent of [bob, ann]) expect(await agent.text("browser_read")).toContain('held: ["POST /sync"]');
  await page.evaluate(`fetch("/sync", { method: "POST" }).catch(() => {})`);
  await page.reload();
  expect(await ann.text("browser_read")).not.toContain("held");
  await page.evaluate(`fetch("/sync", { method: "POST" }).catch(() => {})`);
  expect(await ann.text("browser_read")).toContain('held: ["POST /sync"]');
});

for (const [closer, closes, saved] of [["its page", "window.close()", ["0 note=next"]], ["the user", "", []]]) {
  test(`a batch goes on in the opener only if its page closes the tab: ${closer}`, async ({ user, site, agent }) => {
    const app = records(site, async () => closes || (await user.pageAt(inner)).close());
    const inner = site.page(`<button onclick="fetch('/slow').then(() => { ${closes} })">More</button>`);
    await agent.call("browser_tabs", { op: "open", url: app.urls[0] });
    await (await user.pageAt(app.urls[0])).evaluate(`document.body.insertAdjacentHTML("beforeend", '<a target=_blank href="${inner}">Pick</a>')`);
    const { opened } = await agent.call("browser_click", { text: "Pick" });
    await agent.call("browser_tabs", { op: "select", tab: opened.tab });
    await told(agent, "browser_batch", batch(["click", { text: "More" }], ["fill", { fields: { Note: "next" }, submit: "Save" }]));
    expect(app.saved).toEqual(saved);
  });
}

test("a later row of a script does not set a stopped row's autosave free", async ({ user, site }) => {
  const [bodies, report] = [accepting(site, "/auto"), join(user.folder, "sealed.csv")];
  records(site);
  const code = file(user, "sealed.js", `if (row.id != 2) await navigate("${site.page(LATE)}");
    if (row.id == 1) { await type("Note", "wrong value"); throw new Error("no") }
    await click("More")`);
  await command(user, "run", code, "--csv", file(user, "ids.csv", "id\n1\n2\n3\n"), "--report", report, "--keep-going");
  expect([readFileSync(report, "utf8").match(/,(done|failed|unknown),/g), bodies]).toEqual([[",failed,", ",failed,", ",done,"], []]);
});

test("a row does not land in the stopped row's record, though the page refuses to leave that", async ({ user, site }) => {
  const bodies = accepting(site, "/save");
  const url = site.page(`<label>Note <input id=note oninput="isDirty = true"></label>
    <button onclick="isDirty = false; fetch('/save', { method: 'POST', body: shown + ' ' + note.value })">Save</button>
    <script>var isDirty = localStorage.draft === location.hash, shown = location.hash;
    note.addEventListener("input", () => (localStorage.draft = shown));
    onhashchange = () => (isDirty ? history.replaceState(null, "", shown) : (shown = location.hash))</script>`);
  const code = file(user, "guarded.js", `await navigate("${url}#/" + row.id); await type("Note", "for " + row.id); if (row.id == 1) throw new Error("no"); await click("Save")`);
  await command(user, "run", code, "--csv", file(user, "ids.csv", "id\n1\n2\n"), "--keep-going");
  expect(bodies).toEqual(["#/2 for 2"]);
});

test("a script stops when another client closes its tab", async ({ site, newAgent }) => {
  const [ann, bob, bodies] = [await newAgent(), await newAgent(), accepting(site, "/save")];
  records(site, () => bob.call("browser_tabs", { op: "close" }).catch(() => {}));
  const inner = site.page(`<button onclick="setTimeout(() => fetch('/slow'), 500)">More</button>`);
  await ann.call("browser_tabs", { op: "open", url: site.page(`<a target=_blank href="${inner}">Pick</a><button onclick="fetch('/save', { method: 'POST' })">Save</button>`) });
  const { opened } = await ann.call("browser_click", { text: "Pick" });
  for (const agent of [ann, bob]) await agent.call("browser_tabs", { op: "select", tab: opened.tab });
  expect(await told(ann, "browser_script", { code: `await click("More"); await wait(20_000); await click("Save")` })).toContain("its tab was closed");
  expect(bodies).toEqual([]);
});

test("each row gets a new page, though its address has a fragment and the last was a form's answer", async ({ site, agent }) => {
  const posts = [];
  const url = site.route("/new", async (request, response) => {
    const id = request.method === "POST" ? posts.push(await body(request)) : "";
    html(response, `<p>${id && "Saved"}</p><form method=post action=/new><input type=hidden name=id value="${id}"><label>Name <input name=name></label><button>Save</button></form>`);
  });
  await record(agent, `${url}#form`, () => agent.call("browser_fill", { fields: { Name: "First" }, submit: "Save" }), { name: "First" });
  await recipe(agent, "run", "job", { rows: [{ name: "Second" }, { name: "Third" }] });
  expect(posts).toEqual(["id=&name=First", "id=&name=Second", "id=&name=Third"]);
});

test("a save is not called failed because its window closes on the answer", async ({ site, agent }) => {
  site.route("/save", (_, response) => void response.writeHead(200, { "content-type": "application/json" }).write('{"ok":'));
  const inner = site.page(`<button onclick="fetch('/save', { method: 'POST' }).then(() => window.close())">Save</button>`);
  await agent.call("browser_tabs", { op: "open", url: site.page(`<a target=_blank href="${inner}">Pick</a>`) });
  await agent.call("browser_tabs", { op: "select", tab: (await agent.call("browser_click", { text: "Pick" })).opened.tab });
  const result = await told(agent, "browser_click", { text: "Save" });
  expect([result.includes("POST /save"), result.includes("failed")]).toEqual([true, false]);
});
