// No row is stored twice, or with another value, after a recipe, a table or a page has changed.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { body, html, json, record, told } from "../saves/small-jobs";
import { button, openManager } from "../ui/screens";
import { desk, ended, recordTicket, saveRecipe, setUp, vary } from "./desk";
import { command, file, recipe } from "./shelf";

const table = (user, name, ...subjects) => file(user, name, ["Subject", ...subjects, ""].join("\n"));

async function runWhole(user, path, counts) {
  const manager = await setUp(user, "ticket", path);
  await button(manager, "Run").click();
  await ended(manager, counts);
}

test("done rows are asked about once their recipe has gained a column", async ({ user, site, agent }) => {
  await recordTicket(agent, desk(site), { Subject: "First" }, async () => void (await agent.call("browser_select", { label: "Priority", value: "High" })));
  await runWhole(user, table(user, "rows.csv", "Alpha"), "1 of 1");
  const editor = await openManager(user, "recipes");
  await button(editor, "Edit…").click();
  await vary(editor, "Priority");
  await saveRecipe(editor, "ticket");
  const path = file(user, "more.csv", "Subject,Priority\nAlpha,High\n");
  await expect((await setUp(user, "ticket", path)).locator("#changed-rows")).toBeVisible();
  const trial = await setUp(user, "ticket", file(user, "trial.csv", "Subject,Priority\nTrial,High\n"));
  await trial.locator("#changed-rows input").check();
  await button(trial, "Run").click();
  await ended(trial, "1 of 1");
  await expect((await setUp(user, "ticket", path)).locator("#changed-rows")).toBeVisible();
});

test("a changed row is asked about, though a later run has another of the table's rows", async ({ user, site, agent }) => {
  await recordTicket(agent, desk(site));
  await runWhole(user, table(user, "all.csv", "Alpha", "Beta"), "2 of 2");
  for (const subject of ["Alpha", "Gamma"]) await runWhole(user, table(user, "one.csv", subject), "1 of 1");
  const manager = await setUp(user, "ticket", table(user, "all.csv", "Alpha", "Beta.", "Gamma"));
  await expect(manager.locator("#changed-rows")).toBeVisible();
});

test("a rehearsal of done rows does not make them new", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  await runWhole(user, table(user, "rows.csv", "Alpha"), "1 of 1");
  const manager = await setUp(user, "ticket", table(user, "rows.csv", "Alpha"));
  await manager.locator("#skip-done").uncheck();
  await button(manager, "Rehearse").click();
  await expect(manager.locator("#run-rows")).toContainText("→", { timeout: 30_000 });
  await ended(manager, "0 of 1 · Waiting: 1");
  await runWhole(user, table(user, "rows.csv", "Alpha", "Beta"), "2 of 2");
  expect(app.subjects()).toEqual(["Alpha", "Beta"]);
});

test("a row that goes on after its save does not begin again when it is signed out", async ({ user, site, agent }) => {
  const app = desk(site);
  const notes = site.route("/notes", (_, response) =>
    app.isSignedIn ? html(response, "<nav><a href=/logout>Leave</a></nav><button>Look</button>") : response.writeHead(303, { location: "/login" }).end());
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.loginUrl });
  await agent.call("browser_fill", { fields: { Subject: "ada", Password: "open-sesame" }, submit: true });
  await recipe(agent, "save", "sign-in");
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_fill", { fields: { Subject: "First" }, submit: "Create" });
  await agent.call("browser_tabs", { op: "open", url: notes });
  await agent.call("browser_click", { text: "Look" });
  await recipe(agent, "save", "ticket", { params: { subject: "First" } });
  const editor = await openManager(user, "recipes");
  await button(editor.getByRole("group", { name: "ticket", exact: true }), "Edit…").click();
  await editor.locator("#review select").filter({ hasText: "sign-in" }).selectOption("sign-in");
  await saveRecipe(editor, "ticket");
  app.tickets.length = 0;
  app.onPost = () => void Object.assign(app, { isSignedIn: false, onPost() {} });
  const run = { op: "run", name: "ticket", rows: [{ subject: "Alpha" }], params: { password: "open-sesame" } };
  const step = +(await told(agent, "browser_recipe", run)).match(/step (\d+)/)[1];
  expect([await told(agent, "browser_recipe", { ...run, step }), app.subjects()]).toEqual([expect.stringMatching(/^Signed out/), ["Alpha"]]);
});

test("the number that the address had before a save is not kept as the new record's", async ({ site, agent }) => {
  let [id, moves] = [160, true];
  const entries = accepting(site, "/entries");
  site.route("/api/issues", (_, response) => json(response, { id: ++id }, 201));
  const books = site.page(`<label>Entry <input id=entry></label><button onclick="fetch('/entries', { method: 'POST', body: entry.value })">Book</button>`);
  const url = site.route("/issues/140", (_, response) => html(response, `<label>Subtask <input id=task></label><button onclick="create()">Create</button><script>
    async function create() {
      const { id } = await (await fetch("/api/issues", { method: "POST", body: task.value })).json();
      if (${moves}) history.pushState(null, "", "/issues/" + id);
    }</script>`));
  await record(agent, url, async () => {
    await agent.call("browser_fill", { fields: { Subtask: "First" }, submit: "Create" });
    await agent.call("browser_tabs", { op: "open", url: books });
    await agent.call("browser_fill", { fields: { Entry: "Issue #161" }, submit: "Book" });
  }, { subject: "First" });
  await recipe(agent, "run", "job", { params: { subject: "Second" } });
  moves = false;
  expect(await told(agent, "browser_recipe", { op: "run", name: "job", params: { subject: "Third" } })).toContain("the value to keep");
  expect(entries).toEqual(["Issue #161", "Issue #162"]);
});

test("a recipe on another site does not inherit the done rows of a deleted namesake", async ({ user, site, newSite, agent }) => {
  await recordTicket(agent, desk(site));
  await runWhole(user, table(user, "rows.csv", "Alpha"), "1 of 1");
  await recipe(agent, "delete", "ticket");
  const other = await newSite();
  await user.switchOn(other.origin);
  const app = desk(other);
  await recordTicket(agent, app);
  await runWhole(user, table(user, "rows.csv", "Alpha"), "1 of 1");
  expect(app.subjects()).toEqual(["Alpha"]);
});

test("a parent's number is not kept while only the address's query has changed", async ({ site, agent }) => {
  let number = 4710;
  site.route("/copy", (_, response) => json(response, { ok: true, id: ++number }));
  const notes = [];
  site.route("/note", async (request, response) => json(response, { ok: notes.push(await body(request)) > 0 }));
  const url = site.page(`<label>Title <input id=heading></label><button onclick="copy()">Copy</button>
    <label id=later hidden>Notes <input id=notes></label><button onclick="fetch('/note', { method: 'POST', body: notes.value })">Add</button>
    <script>async function copy() {
      const { id } = await (await fetch('/copy', { method: 'POST', body: heading.value })).json();
      history.replaceState(null, '', '?saving');
      setTimeout(() => { history.pushState(null, '', '/orders/' + id); later.hidden = false }, heading.value == 'First' ? 0 : 2000);
    }</script>`, { path: "/orders/1200" });
  await record(agent, url, async () => {
    await agent.call("browser_fill", { fields: { Title: "First" }, submit: "Copy" });
    await agent.call("browser_fill", { fields: { Notes: "Copied to 4711" }, submit: "Add" });
  }, { title: "First" });
  await recipe(agent, "run", "job", { rows: [{ title: "Second" }] });
  expect(notes).toEqual(["Copied to 4711", "Copied to 4712"]);
});

test("the last record's number is not kept from a page that is drawn late", async ({ site, agent }) => {
  let [number, delay] = [4710, 0];
  site.route("/create", (_, response) => json(response, { ok: true, id: ++number }));
  site.route("/latest", (_, response) => void setTimeout(json, delay, response, { id: number }));
  const notes = accepting(site, "/note");
  const books = site.page(`<label>Entry <input id=entry></label><button onclick="fetch('/note', { method: 'POST', body: entry.value })">Book</button>`);
  const url = site.page(`<main id=app>Loading</main><script>
    const latest = async () => (await (await fetch('/latest')).json()).id;
    latest().then((id) => app.innerHTML = '<p id=last>Latest order ' + id + '</p><label>Title <input id=heading></label><button onclick="create()">Create</button>');
    async function create() { await fetch('/create', { method: 'POST', body: heading.value }); last.textContent = 'Latest order ' + await latest(); }</script>`);
  await record(agent, url, async () => {
    await agent.call("browser_fill", { fields: { Title: "First" }, submit: "Create" });
    await agent.call("browser_tabs", { op: "open", url: books });
    await agent.call("browser_fill", { fields: { Entry: "Order 4711" }, submit: "Book" });
  }, { title: "First" });
  delay = 4000;
  await told(agent, "browser_recipe", { op: "run", name: "job", rows: [{ title: "Second" }] });
  expect(notes.slice(1)).not.toContain("Order 4711");
});

test("a card's number that names a row is a parameter, and is not stored", async ({ user, site, agent }) => {
  const [cards, blocked] = [["4111111111111111", "5555555555554444"], accepting(site, "/block")];
  const rows = cards.map((card) => `<tr><td>${card}<td><button onclick="fetch('/block', { method: 'POST', body: '${card}' })">Block</button>`);
  await record(agent, site.page(`<label>Card number <input autocomplete=cc-number></label><table>${rows.join("")}</table>`), async () => {
    await agent.call("browser_fill", { fields: { "Card number": cards[0] } });
    await agent.call("browser_click", { selector: "tr:first-child button" });
  }, { card: cards[0] });
  expect((await command(user, "recipes", "job")).stdout).not.toContain(cards[0]);
  await recipe(agent, "run", "job", { rows: [{ card: cards[1] }] });
  expect(blocked).toEqual(cards);
});
