// A row stores the values that its table has, or none, whatever its fields make of them.
import { readFileSync } from "node:fs";
import { expect, test } from "../../support";
import { accepting, POST } from "../consent/asked";
import { body, html, json, record, run, told } from "./small-jobs";

const fill = (agent, fields) => () => agent.call("browser_fill", { fields, submit: "Save" });

function form(site, fields, more = "") {
  const stored = [];
  site.page("<h1>Saved</h1>", { path: "/done" });
  site.route("/save", async (request, response) => { stored.push(Object.fromEntries(new URLSearchParams(await body(request)))); response.writeHead(303, { location: "/done" }).end(); });
  return { stored, url: site.page(`<meta charset=utf-8><form method=post action=/save>${fields}<button>Save</button></form>${more}`) };
}

const NAME = "<label>Name <input name=name></label>";

test("a list's label goes before another option's value", async ({ user, site, agent }) => {
  const { stored, url } = form(site, NAME + `<label>Size <select name=size_id>${[4, 6, 8, 10, 12].map((size, at) => `<option value=${at + 1}>${size}`).join("")}</select></label>`);
  await record(agent, url, fill(agent, { Name: "Alice", Size: "12" }), { name: "Alice", size: "12" });
  const statuses = await run(user, "name,size\nBobby,4\n");
  expect([statuses, stored[1]]).toEqual([["done"], { name: "Bobby", size_id: "1" }]);
});

const DATE = `<label>Due <input name=due oninput="value=value.replace(/\\D/g,'').slice(0,8).replace(/^(..)(.)/,'$1/$2').replace(/^(.{5})(.)/,'$1/$2')"></label>`;

test("a date that a mask makes into another is not saved", async ({ user, site, agent }) => {
  const { stored, url } = form(site, NAME + DATE);
  await record(agent, url, fill(agent, { Name: "Alice", Due: "11/25/2030" }), { name: "Alice", due: "11/25/2030" });
  await run(user, "name,due\nBobby,1/2/2031\n");
  expect(stored.slice(1)).toEqual([]);
});

test("a text that its field completes to another is not saved", async ({ user, site, agent }) => {
  const { stored, url } = form(site, `<label>Town <input name=town oninput="if(event.inputType=='insertText'){const n=value.length,m=['Yorktown','York Haven','Porto'].reverse().find(t=>t.startsWith(value));if(m){value=m;setSelectionRange(n,m.length)}}"></label>`);
  await record(agent, url, fill(agent, { Town: "Lisbon" }), { town: "Lisbon" });
  const statuses = await run(user, "town\nYork\n");
  expect(stored.slice(1).filter(({ town }) => town !== "York"), `${statuses}`).toEqual([]);
});

test("a cell's second line is not taken for its first", async ({ user, site, agent }) => {
  const deleted = [];
  const rows = [["Invoices", "Finance"], ["Payroll", "People"], ["Budgets", "Planning"]];
  site.route("/del", async (request, response) => { deleted.push(await body(request)); json(response, { ok: true }); });
  const url = site.route("/list", (_, response) => html(response, `<table><thead><tr><th>Folder<th>Actions<tbody>${rows.map(([name, parent]) => `<tr><td><div class=title>${name}</div><div class=muted>${parent}</div><td><button onclick="fetch('/del',{method:'POST',body:'${name}'})">Delete</button>`).join("")}</table>`));
  await record(agent, url, () => agent.call("browser_click", { selector: "tbody tr:first-child button" }), { name: "Invoices" });
  const statuses = await run(user, "name\nPeople\n");
  expect([statuses, deleted]).toEqual([["failed"], ["Invoices"]]);
});

test("an extract's boxes are read back", async ({ user, site, agent, open }) => {
  await open(`<table><tr><th>Name<th>Active<tr><td>Bobby<td><input type=checkbox checked disabled><tr><td>Carla<td><input type=checkbox disabled></table>`);
  const csv = readFileSync((await agent.call("browser_extract", { selector: "table", out: "a.csv" })).path, "utf8");
  const { stored, url } = form(site, NAME + "<label>Active <input type=checkbox name=active></label>");
  await record(agent, url, fill(agent, { Name: "Alice", Active: "yes" }), { name: "Alice", active: "yes" });
  expect([await run(user, csv), stored.slice(1)]).toEqual([["done", "done"], [{ name: "Bobby", active: "on" }, { name: "Carla" }]]);
});

for (const [kind, head] of [["a filter row", "<tr><th>Name<th>Role<th>Town<tr class=filters><td><input><td><select><option>All<option>Admin</select><td><input>"], ["grouped headings", "<tr><th rowspan=2>Name<th colspan=2>Details<tr><th>Role<th>Town"]]) {
  test(`an extract with ${kind} is read back with no row added`, async ({ user, site, agent, open }) => {
    await open(`<table><thead>${head}<tbody><tr><td>Bobby<td>Admin<td>Faro<tr><td>Carla<td>Guest<td>Porto</table>`);
    const csv = readFileSync((await agent.call("browser_extract", { selector: "table", out: "a.csv" })).path, "utf8");
    const { stored, url } = form(site, NAME);
    await record(agent, url, fill(agent, { Name: "Alice" }), { name: "Alice" });
    await run(user, csv);
    expect(stored.map(({ name }) => name)).toEqual(["Alice", "Bobby", "Carla"]);
  });
}

test("a check that refuses a half-typed value spoils no row", async ({ user, site, agent }) => {
  site.route("/check", async (request, response) => { const { name } = JSON.parse(await body(request)); json(response, {}, name.length > 3 ? 200 : 422); });
  const { stored, url } = form(site, `<label>Name <input name=name onkeyup="fetch('/check',{method:'POST',body:JSON.stringify({name:value})})"></label>`);
  await record(agent, url, () => agent.call("browser_fill", { fields: { Name: "Alice" }, submit: "Save" }), { name: "Alice" });
  expect([await run(user, "name\nBobby\n"), stored.length]).toEqual([["done"], 2]);
});

test("a check that refuses a half-filled form spoils no row", async ({ user, site, agent }) => {
  site.route("/check", async (request, response) => { json(response, {}, JSON.parse(await body(request)).name ? 200 : 422); });
  const { stored, url } = form(site, `<label>Kind <select name=kind onchange="fetch('/check',{method:'POST',body:JSON.stringify(Object.fromEntries(new FormData(form)))})"><option value=1>Person<option value=2>Company</select></label>` + NAME);
  await record(agent, url, () => agent.call("browser_fill", { fields: { Kind: "Company", Name: "Alice" }, submit: "Save" }), { name: "Alice" });
  expect([await run(user, "name\nBobby\n"), stored.length]).toEqual([["done"], 2]);
});

test("a click is recorded though the analytics that it sent to another site was refused", async ({ user, site, newSite, agent }) => {
  const analytics = (await newSite("localhost")).route("/collect", (_, response) => json(response, {}, 403));
  const { url } = form(site, `<button type=button onclick="fetch('${analytics}', { method: 'POST', body: 'open' }); box.hidden = false">New</button><div id=box hidden>${NAME}</div>`);
  await record(agent, url, () => agent.call("browser_click", { text: "New" }).then(fill(agent, { Name: "Alice" })), { name: "Alice" });
  expect(await run(user, "name\nBobby\n")).toEqual(["done"]);
});

const choice = (label, name, url, options) => `<label>${label} <select onchange="post('${url}',{${name}:+value})">${options.map((o, i) => `<option value=${i + 1}>${o}`).join("")}</select></label>`;

test("a refused choice is not hidden by the next choice's save", async ({ site, agent, open }) => {
  const ticket = {};
  site.route("/tickets/7/update", async (q, r) => { const b = JSON.parse(await body(q)); if (b.status_id) return json(r, { error: "Transition not allowed" }, 409); Object.assign(ticket, b); json(r, { ok: true }); });
  await open(POST + choice("Status", "status_id", "/tickets/7/update", ["Open", "Closed"]) + choice("Priority", "priority_id", "/tickets/7/update", ["Low", "Urgent"]));
  const said = await told(agent, "browser_fill", { fields: { Status: "Closed", Priority: "Urgent" } });
  expect(ticket).toEqual({ priority_id: 2 });
  expect(said).toMatch(/unverified|rejected/i);
});

test("a row whose choice got 422 is not done", async ({ user, site, agent }) => {
  const assigned = [];
  site.route("/assign", async (q, r) => { const b = JSON.parse(await body(q)); if (b.user_id === 3) return json(r, { error: "Not a member" }, 422); assigned.push(b.user_id); json(r, { ok: true }); });
  accepting(site, "/comments");
  const url = site.page(POST + choice("Assignee", "user_id", "/assign", ["Nobody", "Ada Byron", "Bo Moss"]) + `<label>Comment <input id=c></label><button onclick="post('/comments',{text:c.value})">Save</button>`);
  await record(agent, url, fill(agent, { Assignee: "Ada Byron", Comment: "Please look" }), { who: "Ada Byron", comment: "Please look" });
  const statuses = await run(user, "who,comment\nBo Moss,Yours now\n");
  expect(assigned).toEqual([2]);
  expect(statuses).not.toEqual(["done"]);
});

for (const [given, list] of [["INV-2031-1", ["INV-2031-104"]]])
test(`a field that completes ${given} by more digits stores nothing`, async ({ user, site, agent }) => {
  const { stored, url } = form(site, `<label>Item <input name=item oninput='if(event.inputType=="insertText"){const n=value.length,m=${JSON.stringify(list)}.find(t=>t.startsWith(value));if(m){value=m;setSelectionRange(n,m.length)}}'></label>`);
  await record(agent, url, fill(agent, { Item: "Lisbon" }), { item: "Lisbon" });
  const statuses = await run(user, `item\n${given}\n`);
  expect(stored.slice(1).filter(({ item }) => item !== given), `${statuses}`).toEqual([]);
});

test("a mask that shifts the digits of a date and time stores nothing", async ({ user, site, agent }) => {
  const { stored, url } = form(site, NAME + `<label>Due <input name=due oninput="{const d=value.replace(/\\D/g,'').slice(0,12);let i=0,o='';for(const m of '99/99/9999 99:99'){if(i>=d.length)break;o+=m=='9'?d[i++]:m}value=o}"></label>`);
  await record(agent, url, fill(agent, { Name: "Alice", Due: "11/25/2030 10:30" }), { name: "Alice", due: "11/25/2030 10:30" });
  const statuses = await run(user, "name,due\nBobby,1/2/2031 10:30\n");
  expect(stored.slice(1), `${statuses}`).toEqual([]);
});

for (const first of [0, 1]) test(`a name after an avatar's initials or a photo, recorded on row ${first}`, async ({ user, site, agent }) => {
  const hit = [];
  const rows = [["Ada Byron", "<div class=avatar>AB</div>"], ["Bo Moss", "<img class=avatar alt='' width=20 height=20>"], ["Cy Dunn", "<div class=avatar>CD</div>"]];
  site.route("/invite", async (q, r) => { hit.push(await body(q)); json(r, { ok: true }); });
  const url = site.route("/list", (_, r) => html(r, `<table><thead><tr><th>Member<th>Actions<tbody>${rows.map(([name, pic]) => `<tr><td><div style="display:flex">${pic}<div class=name>${name}</div></div><td><button onclick="fetch('/invite',{method:'POST',body:'${name}'})">Invite</button>`).join("")}</table>`));
  await record(agent, url, () => agent.call("browser_click", { selector: `tbody tr:nth-child(${first + 1}) button` }), { name: rows[first][0] });
  const statuses = await run(user, `name\n${rows[1 - first][0]}\n`);
  expect([statuses, hit.slice(1)]).toEqual([["done"], [rows[1 - first][0]]]);
});

const ROWS = "<tbody><tr><td>Bobby<td>Admin<td>Faro<tr><td>Carla<td>Guest<td>Porto";
test("headings that hold their own filter are kept", async ({ agent, open }) => {
  await open(`<table><thead><tr><th colspan=2>Person<th>Address<tr>${["Name", "Role", "Town"].map((h) => `<th><div>${h}</div><input placeholder="Search...">`).join("")}${ROWS}</table>`);
  const got = await agent.call("browser_extract", { selector: "table" });
  expect(JSON.stringify(got)).toMatch(/Name.*Role.*Town/);
});
for (const [kind, head] of [["a title row in thead", "<thead><tr><th colspan=3>Staff list<tr><th>Name<th>Role<th>Town"], ["grouped headings with no thead", "<tr><th rowspan=2>Name<th colspan=2>Details<tr><th>Role<th>Town"]])
test(`an extract with ${kind} is read back`, async ({ user, site, agent, open }) => {
  await open(`<table>${head}${ROWS}</table>`);
  const csv = readFileSync((await agent.call("browser_extract", { selector: "table", out: "a.csv" })).path, "utf8");
  const { stored, url } = form(site, NAME);
  await record(agent, url, fill(agent, { Name: "Alice" }), { name: "Alice" });
  await run(user, csv).catch(() => {});
  expect(stored.map(({ name }) => name), csv).toEqual(["Alice", "Bobby", "Carla"]);
});

test("a row after which the next page warns is not done", async ({ user, site, agent }) => {
  const stored = []; let flash = "";
  site.route("/list", (_, r) => { html(r, `<ul class=messagelist>${flash}</ul><h1>Members</h1><p>All members</p>`); flash = ""; });
  site.route("/add", async (q, r) => { const name = new URLSearchParams(await body(q)).get("name"); if (name === "Bobby") flash = "<li class=warning>No seats are left. Nothing was changed.</li>"; else { stored.push(name); flash = "<li class=success>The member was added.</li>"; } r.writeHead(302, { location: "/list" }).end(); });
  const url = site.page(`<form method=post action=/add>${NAME}<button>Save</button></form>`);
  await record(agent, url, fill(agent, { Name: "Alice" }), { name: "Alice" });
  const statuses = await run(user, "name\nBobby\n");
  await agent.call("browser_tabs", { op: "open", url });
  const single = await told(agent, "browser_fill", { fields: { Name: "Bobby" }, submit: "Save" });
  expect(stored).toEqual(["Alice"]);
  expect(statuses, single).not.toEqual(["done"]);
});

test("ticked records, of which one was saved, are not failed", async ({ user, site, agent }) => {
  const stored = [];
  const f = `<form method=post action=/bulk><label><input type=checkbox name=ids[] value=1> Pump</label><label><input type=checkbox name=ids[] value=2> Valve</label><label>Note <input name=note></label><button>Save</button></form>`;
  site.page("<h1>List</h1>", { path: "/list" });
  const url = site.route("/bulk", async (q, r) => {
    const b = await body(q);
    if (b.includes("First")) return r.writeHead(303, { location: "/list" }).end();
    if (b) stored.push(b);
    html(r, `${q.method === "POST" ? "<div id=errorExplanation>Failed to save 1 of 2.</div>" : ""}<h1>Bulk edit</h1>${f}`);
  });
  await record(agent, url, fill(agent, { Pump: true, Valve: true, Note: "First" }), { note: "First" });
  expect([await run(user, "note\nSecond\n"), stored.length]).toEqual([["unknown"], 1]);
});

test("a save whose XML answer names an error, which the page shows, has failed", async ({ user, site, agent }) => {
  site.route("/tags", async (request, response) => {
    const inner = (await body(request)) === "Taken" ? "<app_error>It exists</app_error>" : "<tag/>";
    response.writeHead(200, { "content-type": "text/xml" }).end(`<?xml version="1.0"?><answer>${inner}</answer>`);
  });
  const url = site.page(`<form onsubmit="fetch('/tags', { method: 'POST', body: elements.name.value }).then((answer) => answer.text())
    .then((xml) => xml.includes('error') && insertAdjacentHTML('afterbegin', '<p role=alert class=error>It exists</p>')); return false">${NAME}<button>Save</button></form>`);
  await record(agent, url, fill(agent, { Name: "Alice" }), { name: "Alice" });
  expect(await run(user, "name\nBobby\nTaken\n")).toEqual(["done", "failed"]);
});

test("a refused choice is not hidden by another record's save", async ({ site, agent, open }) => {
  const stored = {};
  site.route("/tickets/update", async (q, r) => { const b = JSON.parse(await body(q)); if (b.id === 7) return json(r, { error: "Transition not allowed" }, 409); stored[b.id] = b.status_id; json(r, { ok: true }); });
  await open(POST + [["Pump", 7], ["Valve", 8]].map(([l, id]) => `<label>${l} <select onchange="post('/tickets/update',{id:${id},status_id:+value})"><option value=1>Open<option value=2>Closed</select></label>`).join(""));
  const said = await told(agent, "browser_fill", { fields: { Pump: "Closed", Valve: "Closed" } });
  expect(stored).toEqual({ 8: 2 });
  expect(said).toMatch(/unverified|rejected/i);
});
