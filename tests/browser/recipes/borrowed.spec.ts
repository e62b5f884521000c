// A row stores nothing of another row's, and passes for no other.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { html, json, record, told } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { desk, ended, recordByHand, recordTicket, saveRecipe, setUp, vary } from "./desk";
import { command, file } from "./shelf";

const form = (fields, after = "") =>
  `<form id=f onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); ${after}; return false">${fields}<button>Send</button></form>`;
const run = (agent, more) => told(agent, "browser_recipe", { op: "run", name: "job", ...more });
const recordFill = (agent, url, fields) =>
  record(agent, url, () => agent.call("browser_fill", { fields, submit: "Send" }), Object.fromEntries(Object.entries(fields).map(([label, value]) => [label.toLowerCase(), value])));
const SUBJECT = "<label>Subject <input name=subject></label>";

for (const [kind, field, first, second] of [
  ["number", "<input name=more type=number>", "125", "500"],
  ["date", "<input name=more type=date>", "2031-01-02", "2031-05-05"],
  ["list", "<select name=more><option value=''>nobody<option>Ada Byron<option>Bo Moss</select>", "Ada Byron", "bo moss"],
  ["date and time", "<input name=more type=datetime-local>", "2031-01-02T10:00", "2031-05-05 09:30"],
  ["masked", `<input name=more oninput="value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')">`, "555-1234", "5559876"],
])
  test(`a rehearsed row's draft in a ${kind} field stops a row that leaves it alone`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    const url = site.page(`${form(`${SUBJECT}<label>More ${field}</label>`, "localStorage.clear()")}
      <script>f.more.value = localStorage.more ?? ""; f.oninput = () => localStorage.more = f.more.value</script>`);
    await recordFill(agent, url, { Subject: "First", More: first });
    await run(agent, { rows: [{ subject: "Beta", more: second }], dryRun: true });
    expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
    expect(got).toHaveLength(1);
  });

test("so does a draft of several choices", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const url = site.page(`${form(`${SUBJECT}<label>More <select name=more multiple><option>Red<option>Green<option>Blue</select></label>`, "localStorage.clear()")}
    <script>for (const option of f.more) option.selected = localStorage.more?.includes(option.text); f.oninput = () => localStorage.more = new FormData(f).getAll("more")</script>`);
  await recordFill(agent, url, { Subject: "First", More: "Red" });
  await run(agent, { rows: [{ subject: "Beta", more: "Green; Blue" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test.describe(() => {
  test.use({ ownBrowser: {} });

  test("so does one from before a restart, in a field that the row's own choice brings up", async ({ user, site, agent }) => {
    const got = accepting(site, "/send");
    const fields = `<label>Kind <select name=kind onchange="box.hidden = value != 'Bug'"><option>Task<option>Bug</select></label><label id=box hidden>More <input name=more></label>`;
    const url = site.page(`${form(`${SUBJECT}${fields}`, "localStorage.clear()")}
      <script>f.more.value = localStorage.more ?? ""; f.oninput = () => localStorage.more = f.more.value</script>`);
    await recordFill(agent, url, { Subject: "First", Kind: "Bug", More: "One text" });
    await run(agent, { rows: [{ subject: "Beta", kind: "Bug", more: "Only for Beta" }], dryRun: true });
    await user.restart();
    expect(await run(agent, { rows: [{ subject: "Alpha", kind: "Bug", more: "" }] })).toContain("which another row typed");
    await (await user.open(url)).evaluate("localStorage.clear()");
    expect(await run(agent, { rows: [{ subject: "Alpha", kind: "Bug", more: "" }] })).toContain('"done":1');
    expect(got.slice(1)).toEqual(["subject=Alpha&kind=Bug&more="]);
  });
});

for (const more of [0, 40])
  test(`a cell is not taken for an option's hidden value, in a list of ${4 + more}`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    const options = ["none", "XS", "4", "6", ...Array(more).fill("other")].map((label, id) => `<option value=${id}>${label}`).join("");
    await recordFill(agent, site.page(form(`${SUBJECT}<label>Size <select name=size>${options}</select></label>`)), { Subject: "First", Size: "XS" });
    expect(await run(agent, { rows: [{ subject: "Ada", size: "4" }, { subject: "Bo", size: "3" }] })).toMatch(/row 2.*Option not found/);
    expect(got.slice(1)).toEqual(["subject=Ada&size=2"]);
  });

test("a date and time is done however the recording spelled it", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await recordFill(agent, site.page(form("<label>When <input name=when type=datetime-local></label>")), { When: "2031-01-02T10:00" });
  expect(await run(agent, { rows: [{ when: "2031-05-05 09:30" }] })).toContain('"done":1');
  expect(got[1]).toBe("when=2031-05-05T09%3A30");
});

test("an empty cell takes no suggestion, though the recording moved among them", async ({ user, site, agent }) => {
  const got = accepting(site, "/send");
  const page = await user.open(site.page(`<label>Subject <input id=subject></label>
    <label>Owner <input id=owner onkeydown="if (event.key == 'Enter') value ||= 'Ada Byron'"></label>
    <button onclick="fetch('/send', { method: 'POST', body: subject.value + '|' + owner.value })">Send</button>`));
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("First");
    await page.getByLabel("Owner").pressSequentially("Bo Moss");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await button(page, "Send").click();
    await expect.poll(() => got).toHaveLength(1);
  });
  for (const label of ["Subject", "Owner"]) await vary(manager, label);
  await saveRecipe(manager, "job");
  await run(agent, { rows: [{ subject: "Alpha", owner: "" }] });
  expect(got).toEqual(["First|Bo Moss", "Alpha|"]);
});

/** Records a lookup of Ada Byron, whose `value` is then booked in another page. Gives what has been booked. */
async function recordLookup({ site, agent }, url, value) {
  const booked = accepting(site, "/note");
  const books = site.page(`<label>Entry <input id=entry></label><button onclick="fetch('/note', { method: 'POST', body: entry.value })">Book</button>`);
  await record(agent, url, async () => {
    await agent.call("browser_fill", { fields: { Customer: "Ada Byron" }, submit: "Find" });
    await agent.call("browser_tabs", { op: "open", url: books });
    await agent.call("browser_fill", { fields: { Entry: value }, submit: "Book" });
  }, { customer: "Ada Byron" });
  return booked;
}

test("a lookup keeps no number of the record that the page showed before", async ({ site, agent }) => {
  const numbers = { "Ada Byron": "C-1001", "Bo Moss": "C-2002", "Cy Dunn": "C-3003" };
  let last = "Cy Dunn";
  site.route("/find", (request, response) => {
    const name = new URL(request.url, site.origin).searchParams.get("q");
    if (numbers[name]) last = name;
    setTimeout(json, name === "Bo Moss" ? 4000 : 0, response, { name: last, number: numbers[last] });
  });
  const url = site.route("/crm", (_, response) => html(response, `<label>Customer <input id=q></label><button onclick="look()">Find</button><h2 id=who>${last}</h2><p id=card>Account ${numbers[last]}</p>
    <script>async function look() { const { name, number } = await (await fetch("/find?q=" + q.value)).json(); who.textContent = name; card.textContent = "Account " + number }</script>`));
  const booked = await recordLookup({ site, agent }, url, "C-1001");
  for (const customer of ["Zed Unknown", "Ada Byron", "Bo Moss"]) await run(agent, { rows: [{ customer }] });
  expect(booked).toEqual(["C-1001", "C-1001", "C-2002"]);
});

test("an amount is not kept without its minus", async ({ site, agent }) => {
  site.route("/bill", (request, response) => html(response, `<h1>Account</h1><p>Balance (net): ${request.url.includes("Ada") ? "120.50" : "-80.25"} EUR</p>`));
  const booked = await recordLookup({ site, agent }, site.page("<form action=/bill><label>Customer <input name=q></label><button>Find</button></form>"), "120.50");
  expect(await run(agent, { rows: [{ customer: "Bo Moss" }] })).toContain("the value to keep");
  expect(booked).toEqual(["120.50"]);
});

test("a rehearsal stops the rows whose form the browser would refuse", async ({ user, site, agent }) => {
  accepting(site, "/send");
  await recordFill(agent, site.page(form("<label>Email <input name=email type=email></label><label>Hours <input name=hours type=number max=24></label>")), { Email: "a@example.org", Hours: "12" });
  const { stdout, stderr } = await command(user, "run", "job", "--csv", file(user, "rows.csv", "email,hours\nbo.example.org,3\nc@example.org,30\nd@example.org,3\n"), "--dry-run");
  expect(stdout + stderr).toContain("1 of 3 would be sent, 2 would stop");
});

for (const [kind, guests] of [["beside a hidden way out", "<a href=/logout hidden>Log out</a><a href=/enter>Log in</a>"], ["with another offer", "<a href=/enter>Log in / Register</a>"]])
  test(`a link to sign in counts ${kind}`, async ({ site, agent }) => {
    let nav = "<a href=/logout>Log out</a>";
    const got = accepting(site, "/send");
    await recordFill(agent, site.route("/new", (_, response) => html(response, `<nav>${nav}</nav>${form(SUBJECT)}`)), { Subject: "First" });
    nav = guests;
    expect(await run(agent, { rows: [{ subject: "Alpha" }] })).toContain("Signed out");
    expect(got).toHaveLength(1);
  });

test("rows with secrets are skipped only on the user's word", async ({ user, site, agent }) => {
  const got = accepting(site, "/send");
  await recordFill(agent, site.page(form(`${SUBJECT}<label>Password <input name=password type=password autocomplete=new-password></label>`)), { Subject: "First", Password: "hush-one" });
  let manager = await setUp(user, "job", file(user, "jan.csv", "subject,password\nada,january-pw1\n"));
  await button(manager, "Run").click();
  await ended(manager, "1 of 1");
  manager = await setUp(user, "job", file(user, "feb.csv", "subject,password\nada,february-pw2\n"));
  await expect(manager.locator("#unknown-secrets")).toBeVisible();
  await button(manager, "Run").click();
  await expect(manager.getByText("First say that the rows to skip")).toBeVisible();
  await manager.locator("#skip-done").uncheck();
  await button(manager, "Run").click();
  await ended(manager, "1 of 1");
  expect(got.at(-1)).toBe("subject=ada&password=february-pw2");
});

test("the user's word that a row was not saved is not about a later run's attempt", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  const attempt = async (onPost) => {
    app.onPost = onPost;
    const manager = await setUp(user, "ticket", file(user, "rows.csv", "Subject\nAlpha\n"));
    await button(manager, "Run").click();
    await expect(button(manager, "It was not saved")).toBeVisible({ timeout: 20_000 });
    await expect(button(manager.locator("#run"), "Delete")).toBeVisible({ timeout: 20_000 });
    return manager;
  };
  const first = await attempt(() => (app.tickets.pop(), "break"));
  await button(first, "It was not saved").click();
  await expect(button(first, "It was not saved")).toBeHidden();
  await attempt(() => "break");
  app.onPost = () => {};
  await first.bringToFront();
  await first.locator("#run").getByRole("button", { name: /^(Go on|Run)/ }).click();
  await expect(button(first, "It was not saved")).toBeVisible();
  expect(app.subjects()).toEqual(["Alpha"]);
});
