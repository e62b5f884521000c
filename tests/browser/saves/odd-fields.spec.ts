// A row stores the values that its table has, or none, whatever its fields make of them.
import { readFileSync } from "node:fs";
import { expect, test } from "../../support";
import { body, html, json, record, run } from "./small-jobs";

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
