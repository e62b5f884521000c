// A run stores a row's own values, and no others, where two things only happen to look alike.
import { expect, test } from "../../support";
import { body, html, json, record } from "../saves/small-jobs";
import { button, openManager } from "../ui/screens";
import { desk, ended, recordByHand, recordTicket, saveRecipe, setUp, vary } from "./desk";
import { command, file, recipe } from "./shelf";

const go = (user, name, path, ...more) => command(user, "run", name, "--csv", path, "--keep-going", ...more);

/** `form` and `after` are its two pages, or make them of what has been saved. */
function plainApp(site, form, after = () => "<p>Saved</p>") {
  const saved = [];
  site.route("/save", async (request, response) => {
    saved.push(Object.fromEntries(new URLSearchParams(await body(request))));
    response.writeHead(303, { location: "/done" }).end();
  });
  site.route("/done", (_, response) => html(response, after(saved)));
  return { saved, url: site.route("/form", (_, response) => html(response, typeof form === "function" ? form(saved) : form)) };
}

test("an untouched field with suggestions takes the cell as it is", async ({ user, site, agent }) => {
  const app = plainApp(site, `<form method=post action=/save><label>Name <input name=name></label><label>City <input name=city list=c></label><datalist id=c><option>Oslo<option>Rome</datalist><button>Save</button></form>`);
  await record(agent, app.url, () => agent.call("browser_fill", { fields: { Name: "First" }, submit: "Save" }), { name: "First" });
  const manager = await openManager(user, "recipes");
  await button(manager, "Edit…").click();
  await manager.getByText("Other fields of this form").click();
  await vary(manager, "City");
  await saveRecipe(manager, "job");
  await go(user, "job", file(user, "r.csv", "name,city\nAda,Oslo\n"));
  expect(app.saved.slice(1)).toEqual([{ name: "Ada", city: "Oslo" }]);
});

test("a fixed quantity is not bound to a count", async ({ user, site, agent }) => {
  const app = plainApp(site, `<form method=post action=/save><label>Customer <input name=customer></label><button>Create</button></form>`,
    (saved) => `<p>Orders today: ${saved.filter((s) => s.customer).length}</p><form method=post action=/save><label>Quantity <input name=quantity></label><button>Add</button></form>`);
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_fill", { fields: { Customer: "First" }, submit: "Create" });
  await agent.call("browser_fill", { fields: { Quantity: "1" }, submit: "Add" });
  expect((await recipe(agent, "save", "job", { params: { customer: "First" } })).keeps).toBeUndefined();
  await go(user, "job", file(user, "r.csv", "customer\nAda\nBo\n"));
  expect(app.saved.filter((s) => s.quantity).map((s) => s.quantity)).toEqual(["1", "1", "1"]);
});

test("a part of an amount is not kept", async ({ user, site, agent }) => {
  const app = plainApp(site, `<form method=post action=/save><label>Customer <input name=customer></label><button>Create</button></form>`,
    (saved) => `<p>Total: ${saved.length < 3 ? "950,00" : "1&nbsp;250,00"} €</p><form method=post action=/save><label>Amount <input name=amount></label><button>Pay</button></form>`);
  await record(agent, app.url, async () => {
    await agent.call("browser_fill", { fields: { Customer: "First" }, submit: "Create" });
    await agent.call("browser_fill", { fields: { Amount: "950,00" }, submit: "Pay" });
  }, { customer: "First" });
  await go(user, "job", file(user, "r.csv", "customer\nAda\n"));
  expect(app.saved.slice(2)).toEqual([{ customer: "Ada" }]);
});

test("a record named Login is no sign-out", async ({ user, site, agent }) => {
  const app = plainApp(site, (saved) => `<header><button aria-haspopup=menu>Ada</button></header><main><ul>${saved.map((s, i) => `<li><a href=/pages/${i}>${s.title}</a>`).join("")}</ul><form method=post action=/save><label>Title <input name=title></label><button>Create</button></form></main>`);
  await record(agent, app.url, () => agent.call("browser_fill", { fields: { Title: "First" }, submit: "Create" }), { title: "First" });
  await go(user, "job", file(user, "r.csv", "title\nLogin\nCheckout\n"));
  expect(app.saved.map((s) => s.title)).toEqual(["First", "Login", "Checkout"]);
});

test("a report of 0.2.0 over a table with a repeated header is refused", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  const { stderr } = await go(user, "ticket", file(user, "r.csv", "Subject\nA\nSubject\nB\nC\nD\n"), "--resume", "--report", file(user, "old.csv", "row,status,reason\n1,done,\n2,done,\n3,done,\n"));
  expect([stderr, app.subjects()]).toEqual([expect.stringContaining("only by number"), []]);
});

test("by hand, an empty cell in a field that was left with Tab or Enter", async ({ user, site }) => {
  const app = desk(site);
  const page = await user.open(app.url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("First");
    await page.getByLabel("Hours").pressSequentially("35");
    await page.keyboard.press("Enter");
    await page.getByText("Your reference").waitFor();
  });
  for (const label of ["Subject", "Hours"]) await vary(manager, label);
  await saveRecipe(manager, "job");
  await go(user, "job", file(user, "r.csv", "subject,hours\nA,\nB,2\n"));
  expect(app.subjects()).toEqual(["First", "A", "B"]);
});

test("a varying text leaves a fixed radio of the same words alone", async ({ user, site }) => {
  const app = plainApp(site, `<form method=post action=/save><label>Title <input name=title></label><fieldset><legend>Team</legend>${["Hardware", "Software", "Network"].map((t) => `<label><input type=radio name=team value=${t}>${t}</label>`).join("")}</fieldset><button>Create</button></form>`);
  const page = await user.open(app.url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Title").pressSequentially("Hardware");
    await page.getByLabel("Hardware").click();
    await button(page, "Create").click();
    await page.getByText("Saved").waitFor();
  });
  await vary(manager, "Title");
  await saveRecipe(manager, "job");
  await go(user, "job", file(user, "r.csv", "title\nNetwork\n"));
  expect(app.saved.slice(1)).toEqual([{ title: "Network", team: "Hardware" }]);
});

test("a changed done row is noticed after a rehearsal of another file", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  let manager = await setUp(user, "ticket", file(user, "rows.csv", "Subject\n007\nB\nTaken\n"));
  await button(manager, "Run").click();
  await ended(manager, "2 of 3 · Failed: 1");
  manager = await setUp(user, "ticket", file(user, "other.csv", "Subject\nZ\n"));
  await button(manager, "Rehearse").click();
  await ended(manager, "0 of 1 · Waiting: 1");
  manager = await setUp(user, "ticket", file(user, "rows.csv", "Subject\n7\nB\nC\n"));
  await button(manager, "Run").click();
  await expect(manager.getByRole("alert")).toContainText("First say");
  expect(app.subjects()).toEqual(["007", "B"]);
});

test("a rehearsal shows a box that saves itself", async ({ site, agent }) => {
  site.route("/api", async (q, r) => json(r, { ok: await body(q) && true }));
  const url = site.page(`<label><input type=checkbox onchange="fetch('/api',{method:'PUT',body:JSON.stringify({on:checked})})"> Active</label>`);
  await record(agent, url, () => agent.call("browser_click", { selector: "input", checked: true }), {});
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true });
  expect(rehearsed).toMatchObject([{ changes: ["Active: not ticked → ticked"] }]);
});

for (const [kind, first, shown, typed] of [
  ["Issue 61 from the page", 61, (n) => `<p>Issue ${n} was created.</p>`, (n) => `Issue ${n}`],
  ["the address /issues/7 pasted", 7, () => `<p>Created.</p>`, (n) => `See /issues/${n}`],
  ["#412 beside an amount", 412, (n) => `<table><tr><th>Order<th>Amount<tr><td>Order #${n}<td>250.00</table>`, (n) => `Order #${n}`],
]) test(`a short number is kept: ${kind}`, async ({ user, site, agent }) => {
  let n = first - 1; const notes = [];
  const page = (_, r) => html(r, shown(n) + `<form method=post action=/note><label>Notes <input name=notes></label><button>Add</button></form>`);
  site.page("<p>Thanks</p>", { path: "/thanks" });
  site.route("/new", async (q, r) => { await body(q); n++; const location = first === 7 ? `/issues/${n}` : `/created`; site.route(location, page); r.writeHead(303, { location }).end(); });
  site.route("/note", async (q, r) => { notes.push(new URLSearchParams(await body(q)).get("notes")); r.writeHead(303, { location: "/thanks" }).end(); });
  const url = site.page(`<form method=post action=/new><label>Title <input name=title></label><button>Create</button></form>`);
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url });
  await agent.call("browser_fill", { fields: { Title: "First" }, submit: "Create" });
  await agent.call("browser_fill", { fields: { Notes: typed(first) }, submit: "Add" });
  await recipe(agent, "save", "job", { params: { title: "First" } });
  await go(user, "job", file(user, "r.csv", "title\nSecond\n"));
  expect(notes).toEqual([typed(first), typed(first + 1)]);
});

test("a last row whose name starts like a total runs", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app, { Subject: "First", Due: "2031-01-31" });
  await go(user, "ticket", file(user, "r.csv", "Subject,Due\nAda Byron,2031-02-01\nSuma Reddy,2031-02-02\n"));
  expect(app.subjects()).toEqual(["Ada Byron", "Suma Reddy"]);
});

test("the recording's own number and kind do not choose between two records of one name", async ({ user, site, agent }) => {
  const [closed, names] = [[], ["Bug #43 (New): Pump"]];
  site.route("/close", async (q, r) => json(r, { ok: closed.push(await body(q)) > 0 }));
  const link = (name) => `<li><button onclick="fetch('/close',{method:'POST',body:innerText})">${name}</button>`;
  const url = site.route("/list", (_, r) => html(r, `<ul>${names.map(link).join("")}</ul>`));
  await record(agent, url, () => agent.call("browser_click", { text: names[0] }), { name: "Pump" });
  names.push("Bug #75 (New): Pump", "Bug #73 (New): Valve", "Support #74 (In progress): Valve", "Bug #76 (New): Hose", "Bug #77 (New): Long Hose");
  await go(user, "job", file(user, "r.csv", "name\nPump\nValve\nHose\n"));
  expect(closed.slice(1)).toEqual(["Bug #76 (New): Hose"]);
});
