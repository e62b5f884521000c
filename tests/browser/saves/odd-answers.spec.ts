// Rows whose saves are sent or answered in the less usual ways.
import { expect, test } from "../../support";
import { body, html, json, record, run, told } from "./small-jobs";

const fill = (agent, fields) => () => agent.call("browser_fill", { fields, submit: "Save" });

test("a delete at another domain that gets 500 is not hidden by analytics", async ({ user, site, newSite, agent, open }) => {
  const api = await newSite("localhost"); let status = 200;
  api.route("/rows", (request, response) => json(response, {}, request.method === "OPTIONS" ? 200 : status));
  site.route("/_vercel/insights/event", (_, response) => response.end("OK"));
  const url = site.page(`<p>Pump</p><button onclick="fetch('/_vercel/insights/event',{method:'POST',body:'{}',keepalive:true}); fetch('${api.origin}/rows?id=eq.7',{method:'DELETE'})">Delete</button><label>Find <input></label>`);
  await record(agent, url, async () => { await agent.call("browser_type", { label: "Find", text: "Pump" }); await agent.call("browser_click", { text: "Delete" }); }, { name: "Pump" });
  status = 500;
  expect.soft(await run(user, "name\nValve\n")).toEqual(["unknown"]);
  await open(url);
  expect(await told(agent, "browser_click", { text: "Delete" })).toContain("unverified");
});

test("a form that comes back as recorded, with a warning, is not stored twice", async ({ user, site, agent }) => {
  const stored = [];
  const url = site.route("/new", async (request, response) => {
    let says = "";
    if (request.method === "POST") { const name = new URLSearchParams(await body(request)).get("name"); stored.push(name);
      says = `<div class="alert alert-success">Customer added.</div>${name === "Bobby" ? '<div class="alert alert-danger" role=alert style="color:#a00">Unable to send the welcome e-mail.</div>' : ""}`; }
    html(response, `<h1>New customer</h1>${says}<form method=post><label>Name <input name=name></label><button>Save</button></form>`);
  });
  await record(agent, url, fill(agent, { Name: "Alice" }), { name: "Alice" });
  expect.soft(await run(user, "name\nBobby\n")).toEqual(["unknown"]);
  await run(user, "name\nBobby\n", "--resume");
  expect(stored).toEqual(["Alice", "Bobby"]);
});

test("a partial success is not stored twice", async ({ user, site, agent }) => {
  const stored = [];
  site.route("/invite", async (request, response) => { const all = JSON.parse(await body(request)).to.split(" "); const good = all.filter((a) => a.includes("@")); stored.push(...good);
    json(response, { invited: good, errors: all.filter((a) => !a.includes("@")).map((a) => `${a} is no address`) }); });
  const url = site.page(`<label>To <input id=to></label><button onclick="fetch('/invite',{method:'POST',body:JSON.stringify({to:to.value})}).then(r=>r.json()).then(a=>out.textContent=a.invited.length+' invited')">Save</button><p id=out>`);
  await record(agent, url, fill(agent, { To: "ada@x.org" }), { to: "ada@x.org" });
  expect.soft(await run(user, "to\nbob@x.org carl\n")).toEqual(["unknown"]);
  await run(user, "to\nbob@x.org carl\n", "--resume");
  expect(stored).toEqual(["ada@x.org", "bob@x.org"]);
});

test("a list that fails to save itself stops the row", async ({ user, site, agent }) => {
  let status = 200;
  site.route("/status", (_, response) => json(response, { ok: status === 200 }, status));
  site.route("/comment", (_, response) => json(response, { id: 1, a: 1, b: 2 }, 201));
  const url = site.page(`<label>Status <select onchange="fetch('/status',{method:'POST',body:JSON.stringify({status_id:value})})"><option value=1>Open<option value=2>Closed<option value=3>Parked</select></label>
   <label>Comment <input id=c></label><button onclick="fetch('/comment',{method:'POST',body:c.value})">Save</button>`);
  await record(agent, url, async () => { await agent.call("browser_fill", { fields: { Status: "Closed" } }); await fill(agent, { Comment: "First" })(); }, { status: "Closed", note: "First" });
  status = 500;
  expect(await run(user, "status,note\nParked,Second\n")).not.toEqual(["done"]);
});

for (const [kind, encode, value] of [["serialize()", "'note=' + encodeURIComponent(note.value)", "Second thoughts"], ["JSON", "JSON.stringify({ note: note.value })", '"Dear Bob\nthanks"']]) {
  test(`a save whose one field holds ${kind} is done`, async ({ user, site, agent }) => {
    site.route("/ajax", (_, response) => json(response, { success: true }));
    const url = site.page(`<label>Note <textarea id=note></textarea></label><button onclick="fetch('/ajax',{method:'POST',body:new URLSearchParams({action:'save',data:${encode}})})">Save</button>`);
    await record(agent, url, fill(agent, { Note: "First" }), { note: "First" });
    expect(await run(user, `note\n${value}\n`)).toEqual(["done"]);
  });
}

test("a redirect to a slug without accents fits other rows", async ({ user, site, agent }) => {
  const url = site.route("/new", async (request, response) => {
    if (request.method === "GET") return html(response, "<form method=post><label>Name <input name=name></label><button>Save</button></form>");
    const path = "/shops/" + new URLSearchParams(await body(request)).get("name").normalize("NFD").replace(/[^\w ]/g, "").toLowerCase().replaceAll(" ", "-");
    site.page("<h1>Shop</h1><p>Created</p>", { path }); response.writeHead(303, { location: path }).end();
  });
  await record(agent, url, fill(agent, { Name: "Café Central" }), { name: "Café Central" });
  expect(await run(user, "name\nBook Barn\n")).toEqual(["done"]);
});

const live = (site) => site.route("/livewire/update", async (request, response) => { const name = await body(request); json(response, { components: [{ html: name === "Taken" ? "<span class=error role=alert style=color:red>That name is taken.</span>" : "Saved" }], assets: [] }); });

const SEND = "fetch('/livewire/update',{method:'POST',body:field.value}).then(r=>r.json()).then(a=>out.innerHTML=a.components[0].html)";

test("a refusal that the page shows after an autosave stops the row", async ({ user, site, agent }) => {
  live(site);
  await record(agent, site.page(`<label>Name <input id=field oninput="clearTimeout(window.t);t=setTimeout(()=>${SEND},1000)"></label><p id=out></p>`), () => agent.call("browser_type", { label: "Name", text: "First" }), { name: "First" });
  expect(await run(user, "name\nTaken\n")).not.toEqual(["done"]);
});

test("a failed row's draft stays unsent when the agent only scrolls", async ({ user, site, agent }) => {
  const stored = [];
  site.route("/save", async (request, response) => json(response, { count: stored.push(await body(request)) }));
  const url = site.page(`<label>Note <input id=note></label><label>Size <select><option>Small<option>Large</select></label><button onclick="save()">Save</button>
    <p style="height: 3000px">Below</p><script>var save = () => fetch("/save", { method: "POST", body: note.value }).then(() => "went", () => "held")</script>`);
  await record(agent, url, fill(agent, { Note: "First", Size: "Large" }), { note: "First", size: "Large" });
  expect(await told(agent, "browser_recipe", { op: "run", name: "job", params: { note: "Second", size: "Huge" } })).toContain("had sent nothing");
  await agent.call("browser_scroll", { direction: "down" });
  expect([await (await user.pageAt(url)).evaluate("save()"), stored]).toEqual(["held", ["First"]]);
});

test("a row that has opened a link with a token in a new tab is not called failed", async ({ user, site, agent }) => {
  site.route("/send", (_, response) => html(response, "Sent"));
  site.route("/note", (_, response) => json(response, { ok: true }));
  const url = site.page(`<a target=_blank href="/send?_wpnonce=1f">Send invoice</a><label>Size <select id=z><option>Small<option>Large</select></label><button onclick="fetch('/note',{method:'POST',body:z.value})">Save</button>`);
  await record(agent, url, async () => { await agent.call("browser_click", { text: "Send invoice" }); await agent.call("browser_fill", { fields: { Size: "Large" }, submit: "Save" }); }, { size: "Large" });
  const statuses = await run(user, "size\nHuge\n");
  expect(statuses).toEqual(["unknown"]);
});

test("a form for several records that comes back with an error may have saved some", async ({ user, site, agent }) => {
  const form = `<form method=post action=/bulk><input type=hidden name=ids[] value=1><input type=hidden name=ids[] value=2><label>Note <input name=note></label><button>Save</button></form>`;
  site.page("<h1>List</h1>", { path: "/list" });
  const url = site.route("/bulk", async (request, response) => {
    if ((await body(request)).includes("First")) return response.writeHead(303, { location: "/list" }).end();
    html(response, `${request.method === "POST" ? "<div id=errorExplanation>Failed to save 1 of 2.</div>" : ""}<h1>Bulk edit</h1>${form}`);
  });
  await record(agent, url, fill(agent, { Note: "First" }), { note: "First" });
  expect(await run(user, "note\nSecond\n")).toEqual(["unknown"]);
});
