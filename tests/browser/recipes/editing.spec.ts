// What the manager's editor makes of a recipe, and the steps that keep a value or may be skipped.
import { join } from "node:path";
import { expect, test } from "../../support";
import { body, json } from "../saves/small-jobs";
import { button, openManager } from "../ui/screens";
import { desk, readReport, recordByHand, recordTicket, saveRecipe, valueOf, vary } from "./desk";
import { command, file, recipe } from "./shelf";

const BANNER = "<aside><button onclick='parentNode.remove()'>Accept cookies</button></aside>";
const panel = (isOpen) => `<button aria-expanded=${isOpen} onclick="ariaExpanded = document.forms[0].hidden; document.forms[0].hidden ^= 1">Details</button>
  <script>addEventListener("DOMContentLoaded", () => (document.forms[0].hidden = ${!isOpen}))</script>`;

async function choose(page, label, key) {
  await page.getByLabel(label).focus();
  await page.keyboard.press(key);
}

async function ledger(user, newSite) {
  const [other, entries] = [await newSite(), []];
  await user.switchOn(other.origin);
  other.route("/entries", async (request, response) => json(response, { count: entries.push(await body(request)) }, 201));
  return { entries, url: other.page(`<label>Entry <input id=entry></label><button onclick="fetch('/entries', { method: 'POST', body: entry.value })">Book</button>`) };
}

test("each value varies by itself, and so can a box or a list that the recording left alone", async ({ user, site, agent }) => {
  const app = desk(site);
  const page = await user.open(app.url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("High shelf");
    for (const label of ["Priority", "Impact"]) await choose(page, label, "ArrowDown");
    await button(page, "Create").click();
    await page.getByText("Your reference").waitFor();
  });
  await vary(manager, "Priority");
  await manager.getByText("Other fields of this form").click();
  for (const label of ["Urgent", "Owner"]) await vary(manager, label);
  await valueOf(manager, "Owner").getByLabel("An empty cell clears it").check();
  await saveRecipe(manager, "ticket");
  await recipe(agent, "run", "ticket", { rows: [{ priority: "Low", urgent: "yes", owner: "Bo Moss" }, { priority: "", urgent: "", owner: "" }] });
  const fixed = { subject: "High shelf", impact: "High" };
  expect(app.tickets.slice(1)).toMatchObject([{ ...fixed, priority: "Low", urgent: "on", owner: "Bo Moss" }, { ...fixed, priority: "Normal", owner: "" }]);
});

test("an agent's choice varies only in the list that it is named after", async ({ site, agent }) => {
  const app = desk(site);
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_fill", { fields: { Subject: "High shelf", Priority: "High", Impact: "High" }, submit: true });
  await recipe(agent, "save", "ticket", { params: { priority: "High" } });
  await recipe(agent, "run", "ticket", { params: { priority: "Low" } });
  expect(app.tickets[1]).toMatchObject({ subject: "High shelf", priority: "Low", impact: "High" });
});

test("a stored recipe gets a new name, a new fixed value, another varying one and an optional step", async ({ user, site, agent }) => {
  const app = Object.assign(desk(site), { more: BANNER });
  await recordTicket(agent, app, { Subject: "First", Notes: "A note" }, async () => {
    await agent.call("browser_click", { text: "Accept cookies" });
    await agent.call("browser_select", { label: "Priority", value: "High" });
    await agent.call("browser_type", { label: "Hours", text: "35" });
  });
  const manager = await openManager(user, "recipes");
  await button(manager, "Edit…").click();
  await manager.getByLabel("Skip if it is not there").first().check();
  await manager.getByRole("checkbox", { name: "Hours" }).uncheck();
  await vary(manager, "Priority", "Rank");
  await valueOf(manager, "Notes").getByLabel("Varies").uncheck();
  await valueOf(manager, "Notes").getByLabel("Fixed value").fill("About {{Subject}}");
  await saveRecipe(manager, "renamed");
  app.onPost = () => void (app.more = "");
  expect(await recipe(agent, "run", "renamed", { rows: [{ subject: "A", rank: "Low" }, { subject: "B", rank: "High" }] })).toEqual({ done: 2 });
  expect(app.tickets).toMatchObject([{ notes: "About A", priority: "Low", hours: "" }, { notes: "About B", priority: "High" }]);
  expect((await recipe(agent, "list")).recipes).toMatchObject([{ name: "renamed", params: ["Subject", "Rank"] }]);
});

test("a step that opens a panel is skipped where the panel has stayed open", async ({ site, agent }) => {
  const app = Object.assign(desk(site), { more: panel(false) });
  await recordTicket(agent, app, { Subject: "First" }, () => agent.call("browser_click", { text: "Details" }).then(() => {}));
  app.onPost = () => void (app.more = panel(true));
  expect(await recipe(agent, "run", "ticket", { rows: [{ subject: "A" }, { subject: "B" }] })).toEqual({ done: 2 });
});

test("an agent's recording carries a new record's number from the address to another site", async ({ user, site, newSite, agent }) => {
  const [app, books] = [desk(site), await ledger(user, newSite)];
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_fill", { fields: { Subject: "First" }, submit: true });
  await agent.call("browser_tabs", { op: "open", url: books.url });
  await agent.call("browser_fill", { fields: { Entry: "Ticket #101 of 2031" }, submit: "Book" });
  expect(await recipe(agent, "save", "both", { params: { subject: "First" } })).toEqual({ saved: "both", steps: 3, params: ["subject"], keeps: ["tickets_number"] });
  const report = join(user.folder, "kept.csv");
  expect(await command(user, "run", "both", "--csv", file(user, "rows.csv", "Subject\nA\nB\n"), "--report", report)).toMatchObject({ code: 0 });
  expect(books.entries.slice(1)).toEqual(["Ticket #102 of 2031", "Ticket #103 of 2031"]);
  expect(readReport(report).map((line) => line.tickets_number)).toEqual(["102", "103"]);
  const { rehearsed } = await recipe(agent, "run", "both", { dryRun: true, params: { subject: "C" } });
  expect([rehearsed[0].unreached, app.tickets.length]).toEqual([[2, 3], 3]);
});

test("a recording by hand carries a reference from the page's text to another site", async ({ user, site, newSite, agent }) => {
  const [app, books] = [desk(site), await ledger(user, newSite)];
  const page = await user.open(app.url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("First");
    await button(page, "Create").click();
    await page.getByText("DK-707").waitFor();
    await page.goto(books.url);
    await page.getByLabel("Entry").click({ delay: 300 });
    await page.keyboard.type("DK-707");
    await button(page, "Book").click();
    await expect.poll(() => books.entries).toHaveLength(1);
  });
  await expect(manager.locator("#review-steps")).toContainText(/It keeps ‹\w+› from the page/);
  await vary(manager, "Subject");
  await saveRecipe(manager, "both");
  expect(await recipe(agent, "run", "both", { params: { subject: "A" } })).toMatchObject({ done: 1, kept: [{ row: 1 }] });
  expect(books.entries).toEqual(["DK-707", "DK-714"]);
});
