// What a single call says of a save whose answer and page do not plainly agree.
import { expect, test } from "../../support";
import { body, html, json, told } from "../saves/small-jobs";

test("a standing banner that is drawn anew is no rejection", async ({ site, agent, open }) => {
  const view = (n) => `<div class="alert alert-danger" role=alert style="color:#a00">Your card has expired.</div><p>${n} notes</p><form onsubmit="event.preventDefault();save()"><label>Note <input name=note></label><button>Save</button></form>`;
  site.route("/notes", (_, response) => json(response, { id: 7, note: "x", size: 1 }, 201));
  await open(`<main id=app>${view(0)}</main><script>const save = () => fetch('/notes',{method:'POST',body:new FormData(document.forms[0])}).then(() => app.innerHTML = ${JSON.stringify(view(1))})</script>`);
  expect((await agent.call("browser_fill", { fields: { Note: "First" }, submit: "Save" })).sent).toEqual(["POST /notes 201"]);
});

test("an error beside an answer that names a record leaves the save in doubt", async ({ site, agent, open }) => {
  site.route("/orders", (_, response) => json(response, { id: 7, note: "x", size: 1 }, 201));
  await open(`<form onsubmit="event.preventDefault();fetch('/orders',{method:'POST',body:note.value}).then(()=>out.innerHTML='<p>Order 7 created.</p><div class=alert-danger role=alert style=color:#a00>This customer is over the credit limit.</div>')"><div id=out></div><label>Note <input id=note value=abc></label><button>Save</button></form>`);
  expect((await agent.call("browser_click", { text: "Save" })).unverified).toBe(true);
});

for (const reply of [{ status: false, message: "That name is taken" }, { success: 0, message: "That name is taken" }, { code: 500, msg: "That name is taken" }]) {
  test(`the answer ${JSON.stringify(reply)} is not taken for a success`, async ({ site, agent, open }) => {
    site.route("/save", (_, response) => json(response, reply));
    await open(`<label>Name <input id=f></label><button onclick="fetch('/save',{method:'POST',body:f.value}).then(r=>r.json()).then(a=>out.textContent=a.message??a.msg)">Save</button><p id=out>`);
    expect(await told(agent, "browser_fill", { fields: { Name: "Taken" }, submit: "Save" })).toMatch(/Rejected|unverified/);
  });
}

test("a notice after a redirect is a success by its class, and an error there may have saved a part", async ({ user, site, agent, open }) => {
  const notices = { good: `<div id=setting-error-updated class="notice-success settings-error"><p>Settings saved.</div>`, bad: `<div class="notice-error settings-error"><p>That address is not valid.</div>` };
  site.route("/options", async (request, response) => response.writeHead(303, { location: `/settings?${await body(request)}` }).end());
  await open(site.route("/settings", (request, response) => html(response, `${notices[request.url.split("=")[1]] ?? ""}<form method=post action=/options><h2>General</h2><p><label>Kind <input name=kind></label></p><button>Save</button></form>`)));
  const save = (Kind) => told(agent, "browser_fill", { fields: { Kind }, submit: "Save" });
  expect(await save("good")).toMatch(/^\{(?!.*(rejected|unverified))/);
  expect(await save("bad")).toMatch(/^Rejected: .*not valid.*outcome is unknown/);
  expect((await user.audit()).slice(-2).map(({ answer }) => answer)).toEqual(["accepted", "unknown"]);
});

test("an error in a form that is open in a table's cell is a rejection, and is not forgotten at the next submit", async ({ user, site, agent, open }) => {
  site.route("/ajax", (_, response) => response.end("That slug is in use."));
  await open(`<table><tr><td><fieldset><label>Name <input value=Valves></label><label>Slug <input></label></fieldset><div><div><button onclick="save()">Update</button><div><p class=error id=out></p></div></div></div></table>
    <script>var save = async () => { out.textContent = await (await fetch("/ajax", { method: "POST", body: "a" })).text() }</script>`);
  const save = (Slug) => told(agent, "browser_fill", { fields: { Slug }, submit: "Update" });
  expect(await save("taps")).toMatch(/^Rejected: .*in use/);
  expect(JSON.parse(await save("pumps")).unverified).toBe(true);
  expect((await user.audit()).slice(-2).map(({ answer }) => answer)).toEqual(["refused", "unknown"]);
});

test("a warning on the page that a save redirects to is told", async ({ site, agent, open }) => {
  site.page(`<h1>Home</h1><ul class=messagelist><li class=warning>That product does not exist.</ul>`, { path: "/home" });
  site.route("/save", (_, response) => response.writeHead(303, { location: "/home" }).end());
  await open(`<form method=post action=/save><label>Name <input name=name></label><button>Save</button></form>`);
  expect(await agent.call("browser_fill", { fields: { Name: "Gone" }, submit: true })).toMatchObject({ unverified: true, note: expect.stringContaining("does not exist") });
});
