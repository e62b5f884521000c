// A row stores nothing of another row's, and passes for no other.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { html, json, record } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { desk, ended, recordByHand, recordTicket, saveRecipe, setUp, vary } from "./desk";
import { form, recordFill, run, SUBJECT } from "./one-form";
import { command, file } from "./shelf";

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
