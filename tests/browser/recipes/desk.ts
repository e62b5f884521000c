// A help desk with a sign-in, a form with every kind of field, and numbered tickets. Its server is the judge.
import { readFileSync } from "node:fs";
import { expect } from "../../support";
import { body, html } from "../saves/small-jobs";
import { button, openManager, openPopup } from "../ui/screens";
import { recipe } from "./shelf";

const options = (labels, chosen) => labels.map((label) => `<option${label === chosen ? " selected" : ""}>${label}`).join("");
const FORM = `<form method=post action=/tickets enctype=multipart/form-data>
  <label>Subject <input name=subject required maxlength=40></label> <label>Notes <input name=notes value=None></label>
  <label>Due <input name=due type=date></label> <label>Hours <input name=hours type=number step=any></label>
  <label>Priority <select name=priority>${options(["Low", "Normal", "High"], "Normal")}</select></label>
  <label>Impact <select name=impact>${options(["Low", "High"], "Low")}</select></label>
  <label>Owner <select name=owner><option value="">nobody${options(["Ada Byron", "Bo Moss"], "Ada Byron")}</select></label>
  <label>Areas <select name=areas multiple>${options(["Hall", "Roof", "Yard, east"])}</select></label>
  <label><input type=checkbox name=urgent> Urgent</label> <label>Photo <input type=file name=photo></label>
  <button>Create</button></form>`;

/** Signed out, it leads to its sign-in page, unless it `takesGuests`. `more` is added to the form's page. */
export function desk(site) {
  const state = { tickets: [], isSignedIn: true, signIns: 0, takesGuests: false, more: "", onPost: () => {} };
  const redirect = (response, location) => response.writeHead(303, { location }).end();
  const page = (content) => `<nav>${state.isSignedIn ? "<a href=/logout>Leave</a>" : "<a href=/login>Sign in</a>"}</nav>${content}`;
  const guarded = (handle) => (request, response) => (state.isSignedIn || state.takesGuests ? handle(request, response) : redirect(response, "/login"));
  state.loginUrl = site.route("/login", async (request, response) => {
    if (request.method === "POST") {
      state.signIns += 1;
      state.isSignedIn = (await body(request)) === "subject=ada&password=open-sesame";
      if (state.isSignedIn) return redirect(response, "/new");
    }
    html(response, "<form method=post action=/login><label>Subject <input name=subject></label><label>Password <input name=password type=password></label><button>Create</button></form>");
  });
  state.url = site.route("/new", guarded((_, response) => html(response, page(state.more + FORM))));
  site.route("/tickets", guarded(async (request, response) => {
    const sent = await new Response(Buffer.concat(await request.toArray()), { headers: request.headers }).formData();
    const ticket = { ...Object.fromEntries(sent), areas: sent.getAll("areas"), photo: await sent.get("photo").text?.() };
    if (ticket.subject.startsWith("Taken")) return html(response, page(`<p role=alert>That subject is taken</p>${FORM}`));
    const number = 100 + state.tickets.push(ticket);
    site.route(`/tickets/${number}`, (_, shown) => html(shown, page(`<h1>Ticket</h1><p>Your reference is DK-${number * 7}.</p>`)));
    if ((await state.onPost(ticket)) === "break") return response.writeHead(504).end("Gateway timeout");
    redirect(response, `/tickets/${number}`);
  }));
  state.subjects = () => state.tickets.map(({ subject }) => subject);
  return state;
}

/** Records the recipe `ticket`, in which each of `fields` varies under its label. */
export async function recordTicket(agent, app, fields = { Subject: "First" }, before = async () => {}) {
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  const more = await before();
  await agent.call("browser_fill", { fields, submit: "Create" });
  await recipe(agent, "save", "ticket", { params: { ...fields, ...more }, replace: true });
  app.tickets.length = 0;
}

/** Gives the page on which the recording is reviewed. */
export async function recordByHand(user, page, job) {
  const press = async (name) => {
    const popup = await openPopup(user, page);
    const closed = popup.waitForEvent("close");
    await Promise.all([closed, button(popup, name).click().catch(() => closed)]);
  };
  await press("Record a job");
  await job();
  await press("Stop and review");
  return user.pageAt(user.extensionUrl("manage.html#recipes"));
}

/** The controls of one value in the editor. */
export const valueOf = (manager, label) => manager.locator("#review").getByRole("group", { name: label, exact: true });

export async function vary(manager, label, column = undefined) {
  await valueOf(manager, label).getByRole("checkbox", { name: "Varies" }).check();
  if (column) await valueOf(manager, label).getByRole("textbox", { name: "Column" }).fill(column);
}

export async function saveRecipe(manager, name) {
  await manager.getByRole("textbox", { name: "Name of the recipe" }).fill(name);
  await button(manager, "Save recipe").click();
  await expect(manager.locator("#review:visible, #problem:visible")).toHaveText([]);
  await expect(manager.getByRole("group", { name })).toBeVisible();
}

export async function pickTable(manager, path) {
  await manager.getByLabel("Choose a table").setInputFiles(path);
  await expect(manager.locator("#runner-file-name")).toHaveText(path.split("/").at(-1));
}

/** Opens the manager on a recipe that is being set up, with this table if there is one. */
export async function setUp(user, name, path = undefined) {
  const manager = await openManager(user, "recipes");
  await button(manager.getByRole("group", { name, exact: true }), "Run…").click();
  await expect(manager.locator("#runner-title")).toBeFocused();
  if (path) await pickTable(manager, path);
  return manager;
}

export async function ended(manager, counts) {
  await expect(manager.locator("#run-status")).toHaveText(`Rows done: ${counts}`, { timeout: 60_000 });
  await expect(button(manager.locator("#run"), "Delete")).toBeVisible();
}

/** A row of the run in sight, by its number in the sheet. */
export const rowAt = (manager, line) => manager.locator("#run-rows tbody").filter({ has: manager.getByRole("rowheader", { name: `${line}`, exact: true }) });

/** A report's lines, by the names of its columns. */
export function readReport(path) {
  const cells = (line) => [...line.matchAll(/(?:^|,)("(?:[^"]|"")*"|[^,]*)/g)].map(([, cell]) => cell.replace(/^"|"$/g, "").replaceAll('""', '"'));
  const [header, ...lines] = readFileSync(path, "utf8").trim().split(/\r?\n/).map(cells);
  return lines.map((line) => Object.fromEntries(header.map((name, place) => [name, line[place]])));
}
