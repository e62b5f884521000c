// The question before a save, in the page's own words, and the log that tells the same.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { recipe, recordAdd, shelf } from "../recipes/shelf";
import { answer, button, closePopup, confirmation, confirmations, openManager, openPopup } from "../ui/screens";
import { pairs } from "./asked";
import { setSending } from "./writes";

const SETTINGS = (onSubmit = "") => `<title>Discussion</title><form method=post action=/save onsubmit="${onSubmit}">
  <input type=hidden name=_wpnonce value=1f2e><input type=hidden name=record value=77>
  <label>Assignee <select name=assigned_to_id><option value="">nobody<option value=4>Bo Moss</select></label>
  <label><input type=checkbox name=open checked> Allow comments</label>
  <fieldset><legend>Order</legend><label><input type=radio name=order value=a checked> Oldest</label><label><input type=radio name=order value=d> Newest</label></fieldset>
  <label>Postcode <input name=postcode value=1000></label><label>Town <input name=town value=Porto></label>
  <label>&lt;b&gt;Notes <textarea name=notes></textarea></label><button name=go value=1>Save Changes</button></form>`;
const FIELDS = { Assignee: "Bo Moss", "Allow comments": false, Order: "Newest", Postcode: "4000-123" };

test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

test("the question says what changes and what else goes, and the log tells the same", { tag: "@quick" }, async ({ user, site, agent, open }) => {
  bodiesAt(site, "/save");
  await open(SETTINGS());
  await agent.call("browser_type", { label: "Notes", text: `${"<i>long ".repeat(200)}end` });
  const call = agent.call("browser_fill", { fields: FIELDS, submit: true });
  const window = await confirmation(user);
  await expect(window.locator("#page, #cause")).toHaveText(["Discussion", 'Press the button "Save Changes"']);
  expect(await pairs(window.locator("#changes"))).toEqual([
    expect.stringMatching(/^<b>Notes: empty → <i>long .*end$/), "Assignee: nobody → Bo Moss", "Allow comments: ticked → not ticked", "Order: Oldest → Newest", "Postcode: 1000 → 4000-123",
  ]);
  expect([await pairs(window.locator("#others")), await pairs(window.locator("#unshown"))]).toEqual([["Town: Porto"], ["record: 77"]]);
  await expect(window.getByText("_wpnonce")).toBeHidden();
  await window.getByText("Technical details").filter({ visible: true }).click();
  await expect(window.getByText("_wpnonce")).toBeVisible();
  await answer(user, "Send");
  await call;

  const manager = await openManager(user, "log");
  await manager.getByRole("searchbox").fill("unticked accepted");
  await expect(manager.locator(".entry")).toHaveText([/Changed "Assignee" from "nobody" to "Bo Moss"\.Unticked "Allow comments"\..*Sent, and the site accepted it\.Discussion/]);
  await manager.locator(".entry summary").click();
  await manager.getByRole("searchbox").clear();
  await agent.read();
  await expect(manager.locator(".entry").first()).toContainText("Read the page");
  await expect(manager.locator("details[open]")).toHaveCount(1);
});

test("what is shown is tied to the write that is held", async ({ user, agent, open }) => {
  await open(SETTINGS("fetch('/save', { method: 'POST', body: JSON.stringify({ postcode: '9999', admin: true }) }); reset(); return false"));
  const call = agent.fails("browser_fill", { fields: { Postcode: "4000", Town: "Braga" }, submit: true });
  const window = await confirmation(user);
  expect([await pairs(window.locator("#changes")), await pairs(window.locator("#unshown"))]).toEqual([
    ["Postcode: 1000 → 4000The page sends “9999” for this.", "Town: Porto → BragaThis could not be recognised in what is sent."], ["admin: true"],
  ]);
  await answer(user, "Don't send");
  await call;
});

test("a question is about the form that was sent, and not its neighbour", async ({ user, agent, open }) => {
  const form = (name) => `<form method=post action=/save><label>${name}'s town <input name=town value=${name}ville></label>
    <label>${name}'s age <input name=age value=${name.length}0></label><label><input type=checkbox name=${name} checked> ${name} is public</label><button>Save ${name}</button></form>`;
  await open(form("Ada") + form("Bo"));
  await agent.call("browser_fill", { fields: { "Ada's town": "Porto", "Ada is public": false } });
  const call = agent.fails("browser_fill", { fields: { "Bo's age": "21" }, submit: "Save Bo" });
  const window = await confirmation(user);
  expect([await pairs(window.locator("#changes")), await pairs(window.locator("#others"))]).toEqual([["Bo's age: 20 → 21"], ["Bo's town: Boville", "Bo is public: ticked"]]);
  await answer(user, "Don't send");
  await call;
});

test("a field keeps its label when it is drawn anew, in a loose group, and where it has none", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><p><label for=kind>Kind</label><select id=kind name=a[kind] onchange="parentNode.innerHTML += ''"><option>Bug<option>Task</select></p>
    <label>Terms:</label><div><label><input type=radio name=terms value=c> Cash</label><label><input type=radio name=terms value=n> Later</label></div>
    <div contenteditable></div><button>Save</button></form>`);
  await agent.raw("browser_select", { label: "Kind", value: "Task" });
  await agent.call("browser_click", { text: "Later" });
  await agent.call("browser_type", { selector: "[contenteditable]", text: "Hello" });
  const call = agent.fails("browser_click", { text: "Save" });
  await expect((await confirmation(user)).locator("#changes dt")).toHaveText(["Kind", "Terms", "The text"]);
  await answer(user, "Don't send");
  await call;
});

test("what a preview has carried is still a change when it is saved", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/preview");
  await open(`${SETTINGS()}<button onclick="fetch('/preview', { method: 'POST', body: new FormData(document.forms[0]) })">Preview</button>`);
  await Promise.all([agent.call("browser_fill", { fields: { Town: "Braga" }, submit: "Preview" }), answer(user, "Send")]);
  const call = agent.fails("browser_click", { text: "Save Changes" });
  expect(await pairs((await confirmation(user)).locator("#changes"))).toEqual(["Town: Porto → Braga"]);
  await answer(user, "Don't send");
  await call;
});

test("a yes to a draft does not cover a field that it did not show", async ({ user, site, agent, open }) => {
  const drafts = bodiesAt(site, "/draft");
  await open(SETTINGS().replace("<form ", `<form onchange="fetch('/draft', { method: 'POST', body: town.value }).then(() => (town.disabled = false))" `).replace("name=town", "name=town disabled"));
  const call = agent.raw("browser_fill", { fields: { Assignee: "Bo Moss", Town: "Braga" } });
  await answer(user, "Send");
  await expect((await confirmation(user)).locator("#changes")).toContainText("Braga");
  await answer(user, "Don't send");
  await call;
  expect(drafts).toEqual(["Porto"]);
});

for (const [what, act] of Object.entries({ "own Save": (page) => page.getByText("Save").click(), "own edit": (page) => page.getByLabel("Note").fill("x") })) {
  test(`the user's idle click frees no autosave of an agent's tick, and their ${what} does`, async ({ user, site, agent, open }) => {
    const [bodies] = [bodiesAt(site, "/save"), bodiesAt(site, "/search")];
    await user.change({ change: "setLetThrough", origin: site.origin, rule: "POST /search", on: true });
    const page = await open(`<h1>Mine</h1><label><input type=checkbox> Public</label><label>Note <input oninput="send('own')"></label>
      <button onclick="fetch('/search', { method: 'POST' })">Search</button><div id=save style=cursor:pointer>Save</div>
      <script>var send = (body) => fetch("/save", { method: "POST", body }).then(() => "went", () => "held"); save.addEventListener("click", () => send("own"))</script>`);
    for (const text of ["Public", "Search"]) await agent.call("browser_click", { text });
    await page.getByRole("heading").click();
    await page.waitForTimeout(7000);
    expect(await page.evaluate("send('timed')")).toBe("held");
    await act(page);
    await expect.poll(() => bodies).toEqual(["own"]);
  });
}

test("a write that is let go may be sent on to the same path without its slash", async ({ user, site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  site.route("/save/", (_, response) => response.writeHead(308, { location: "/save" }).end());
  await open(`<button onclick="fetch('/save/', { method: 'POST', body: 'x' })">Save</button>`);
  await Promise.all([agent.call("browser_click", { text: "Save" }), answer(user, "Send")]);
  expect(bodies).toEqual(["x"]);
});

test("a write while the form is filled says so, asks once, and can be let through for good", async ({ user, site, agent, open }) => {
  const [saves, previews] = [bodiesAt(site, "/save"), bodiesAt(site, "/preview")];
  const url = site.page(SETTINGS().replace("<form ", `<form onchange="fetch('/preview', { method: 'POST' })" `));
  const fill = () => open(url).then(() => agent.call("browser_fill", { fields: { Assignee: "Bo Moss", Postcode: "4000" }, submit: true }));
  let call = fill();
  await expect((await confirmation(user)).locator("#cause")).toContainText("No button was pressed");
  await answer(user, "Don't send");
  await expect((await confirmation(user)).locator("#cause")).toContainText("Save Changes");
  await answer(user, "Send");
  await call;
  expect([previews, (await user.audit()).findLast(({ action }) => action === "browser_fill").outcome]).toEqual([[], "ok"]);

  call = fill();
  for (const name of ["Always let this through on this site", "Send"]) await answer(user, name);
  await call;
  await Promise.all([fill(), answer(user, "Send")]);
  expect(saves).toHaveLength(3);
});

test("Send all like this covers one operation until its run ends", async ({ user, site, agent }) => {
  const app = shelf(site);
  await setSending(user, site, "allow");
  await recordAdd(agent, app);
  await setSending(user, site, "ask");
  const run = (...names) => recipe(agent, "run", "add", { rows: names.map((name) => ({ name })), params: { size: "Large", pin: "hush2" } });
  await Promise.all([run("One", "Two", "Three"), answer(user, "Send all like this, for 3 rows")]);
  await Promise.all([run("Four"), answer(user, "Send")]);
  expect(app.names()).toEqual(["One", "Two", "Three", "Four"]);
});

test("time does not run out while the user reads, and the same call waits on", async ({ user, site, agent, open }) => {
  test.slow();
  const bodies = bodiesAt(site, "/save");
  const page = await open(SETTINGS());
  await user.open("about:blank");
  const fill = () => agent.call("browser_fill", { fields: FIELDS, submit: true });
  const call = fill();
  const window = await confirmation(user);
  await expect(button(window, "Send")).toBeEnabled();
  await button(window, "Show the tab").click();
  await expect.poll(() => page.evaluate(() => document.visibilityState)).toBe("visible");
  await expect(window.getByRole("timer")).toContainText("Take your time");
  expect(await call).toMatchObject({ waiting: true });

  const again = fill();
  await page.waitForTimeout(15_000);
  await answer(user, "Send");
  expect([(await again).sent, bodies.length]).toEqual([["POST /save 200"], 1]);
});

test("Ask first shows the page, the dialog and what a field held, and asks about a later page when it is reached", async ({ user, site, agent, open }) => {
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  const page = await open(`<title>Accounts</title><label>Note <input value=Old></label><button onclick="sure.showModal()">Close account</button>
    <dialog id=sure><h2>Close it?</h2><p>All invoices are lost.</p><button onclick="document.title = 'Closed'">Yes</button></dialog>`);
  const step = (tool, params) => ({ tool: `browser_${tool}`, params });
  const call = agent.raw("browser_batch", { steps: [
    step("type", { label: "Note", text: "er" }), step("type", { label: "Note", text: "New", clear: true }), step("click", { text: "Close account" }), step("click", { text: "Yes" }),
  ] });
  await expect((await confirmation(user)).locator("#page, li")).toHaveText([
    "Accounts", 'Add "er" to "Old" in the field "Note"', 'Replace "Old" with "New" in the field "Note"', 'Click the button "Close account"',
  ]);
  await answer(user, "Allow");
  await expect((await confirmation(user)).locator("#action")).toContainText(/Click the button "Yes".*All invoices are lost/);
  await answer(user, "Allow");
  await call;
  await expect(page).toHaveTitle("Closed");
  expect((await user.audit()).find(({ action }) => action === "browser_batch").origin).toBe(site.origin);
});

test("a question is found again from the popup, and a double click on Pause pauses", async ({ user, agent, open }) => {
  const page = await open(SETTINGS());
  const call = agent.fails("browser_click", { text: "Save Changes" });
  await confirmation(user);
  const manager = await openManager(user, "log");
  await expect(manager.locator(".entry").first()).toContainText("running");
  const popup = await openPopup(user, page);
  await expect(button(popup, "Show the question")).toBeVisible();
  await closePopup(popup);
  await manager.bringToFront();
  await button(manager, "Pause").dblclick({ delay: 200 });
  await call;
  await expect(button(manager, "Resume")).toBeVisible();
  await expect.poll(() => confirmations(user)).toEqual([]);
});

test("a page that sends its whole document again shows what is new in it", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/save");
  await open(`<canvas aria-label=Board width=400 height=200 onpointerup="shapes.push({ at: event.offsetX }); fetch('/save', { method: 'PUT', body: JSON.stringify({ shapes }) })"></canvas>
    <script>const shapes = [{ at: 0 }]</script>`);
  const draw = (x) => agent.call("browser_drag", { selector: "canvas", path: [[10, 10], [x, 50]] });
  await Promise.all([draw(100), answer(user, "Send")]);
  const call = draw(200);
  const window = await confirmation(user);
  await expect(window.locator("#cause")).toHaveText('Drag on the element "Board"');
  expect([await pairs(window.locator("#fresh")), await pairs(window.locator("#unshown"))]).toEqual([["shapes.2.at: 200"], ["shapes.0.at: 0", "shapes.1.at: 100"]]);
  await answer(user, "Send");
  await call;
});

test("a line of a table is tied to its own value, and a body that is no text is said to be", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><label>First <input name=part[] value=Bolt></label><label>Second <input name=part[]></label><button>Save</button></form>
    <button onclick="fetch('/save', { method: 'POST', body: new Uint8Array([8, 1, 18, 0]) })">Sync</button>`);
  const refused = async (call, check) => {
    await check(await confirmation(user));
    await answer(user, "Don't send");
    await call;
  };
  await refused(agent.fails("browser_fill", { fields: { Second: "Washer" }, submit: "Save" }), async (window) => {
    expect([await pairs(window.locator("#changes")), await pairs(window.locator("#others"))]).toEqual([["Second: empty → Washer"], ["First: Bolt"]]);
  });
  await refused(agent.fails("browser_click", { text: "Sync" }), async (window) => {
    await expect(window.locator("#remark")).toContainText("own code");
    await expect(window.locator("#unshown")).toBeHidden();
  });
});

test("a call that does something else waits its turn behind a save that the user has let go", async ({ user, site, agent, open }) => {
  test.slow();
  const arrived = new Promise((resolve) => site.route("/save", (request, response) => resolve(response)));
  await open(SETTINGS());
  const save = () => agent.call("browser_click", { text: "Save Changes" });
  const call = save();
  const window = await confirmation(user);
  await expect(button(window, "Send")).toBeEnabled();
  await button(window, "Show the tab").click();
  expect(await call).toMatchObject({ waiting: true });
  await answer(user, "Send");
  const response = await arrived;
  expect(await agent.fails("browser_click", { text: "Oldest" })).toMatch(/^Nothing was done for this call, since an earlier browser_click is still running/);
  response.writeHead(200, { "content-type": "text/html" }).end("<p>Saved");
  expect((await save()).sent).toEqual(["POST /save 200"]);
});
