// A job that saves in several writes is done only if each was stored, and failed only if none was.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../../support";
import { body, html, json, record, run } from "./small-jobs";

function storing(site) {
  const stored = [];
  site.route("/save", async (request, response) => json(response, { ok: stored.push(await body(request)) > 0 }));
  return stored;
}

test("a short value that the page saves on its own timer is done", async ({ user, site, agent }) => {
  const stored = storing(site);
  const url = site.page(`<label>Stock <input id=stock oninput="window.dirty = true"></label>
    <script>setInterval(() => window.dirty && (window.dirty = false, fetch("/save", { method: "POST", body: JSON.stringify({ stock: stock.value }) })), 2000)</script>`);
  await record(agent, url, () => agent.call("browser_type", { label: "Stock", text: "120" }).then(() => sleep(2800)), { stock: "120" });
  expect(await run(user, "stock\n45\n")).toEqual(["done"]);
  expect(stored.at(-1)).toBe('{"stock":"45"}');
});

test("a row waits for the second of two autosaves, though its value is short", async ({ user, site, agent }) => {
  const stored = storing(site);
  const url = site.page(`<label>Title <input onchange="put({ title: value })"></label>
    <label>Stock <input oninput="clearTimeout(window.timer); window.timer = setTimeout(() => put({ stock: value }), 2000)"></label>
    <script>var put = (fields) => fetch("/save", { method: "PATCH", body: JSON.stringify(fields) })</script>`);
  const job = () => agent.call("browser_fill", { fields: { Title: "Pump", Stock: "120" } }).then(() => sleep(2800));
  await record(agent, url, job, { title: "Pump", stock: "120" });
  expect(await run(user, "title,stock\nValve,45\nHose,350\n")).toEqual(["done", "done"]);
  expect(stored).toContain('{"stock":"45"}');
});

test("a save that is answered with a part of the page is no preview, though another form takes its value", async ({ user, site, agent }) => {
  const made = [];
  site.route("/contacts", async (request, response) => {
    const name = new URLSearchParams(await body(request)).get("name");
    if (name === "Broken") return response.writeHead(500).end();
    made.push(name);
    html(response, `<form action=/contacts/1><label>Name <input name=name value="${name}"></label>
      <label>Team <select name=team><option>None<option>Sales</select></label><button>Update</button></form>`);
  });
  site.route("/contacts/1", (_, response) => html(response, "<p>Updated.</p>"));
  const url = site.page(`<div><form action=/contacts><label>Name <input name=name></label><button>Create</button></form></div>
    <script>onsubmit = async (event) => {
      event.preventDefault();
      const response = await fetch(event.target.action, { method: "POST", body: new URLSearchParams(new FormData(event.target)) });
      if (response.ok) event.target.parentNode.innerHTML = await response.text();
    }</script>`);
  const job = async () => {
    await agent.call("browser_fill", { fields: { Name: "Alice" }, submit: "Create" });
    await agent.call("browser_fill", { fields: { Team: "Sales" }, submit: "Update" });
  };
  await record(agent, url, job, { name: "Alice", team: "Sales" });
  expect(await run(user, "name,team\nBobby,Sails\nBroken,Sales\nCarla,Sales\n", "--keep-going")).toEqual(["unknown", "unknown", "done"]);
  expect(made).toEqual(["Alice", "Bobby", "Carla"]);
});
