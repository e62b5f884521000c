// A rehearsal shows what each row would change, and stores nothing.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { body, json, record } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { desk, ended, recordTicket, rowAt, setUp } from "./desk";
import { command, file, recipe, shelf, stopped } from "./shelf";

const FIELDS = { Subject: "First", Owner: "Bo Moss", Urgent: "yes" };
const ROWS = "Subject,Owner,Urgent\nOne,Bo Moss,x\nTwo,Nobody Known,\n";
const writes = (site) => site.requests.filter((request) => !request.startsWith("GET"));

test("the command tells each row's changes or why it would stop, and writes no report", async ({ user, site, agent }) => {
  await recordTicket(agent, desk(site), FIELDS);
  site.requests.length = 0;
  const report = join(user.folder, "rehearsed.csv");
  const { code, stdout, stderr } = await command(user, "run", "ticket", "--csv", file(user, "rows.csv", ROWS), "--report", report, "--dry-run");
  expect(stdout).toContain('row 1 (line 2)\n  Subject: empty → One\n  Owner: Ada Byron → Bo Moss\n  Urgent: not ticked → ticked\n  It would save with the button "Create".');
  expect(stdout).toMatch(/row 2 \(line 3\)[^]*It would stop at step 1: Option not found/);
  expect([code, stderr, writes(site), existsSync(report)]).toEqual([1, expect.stringContaining("1 of 2 would be sent, 1 would stop"), [], false]);
});

test("the manager rehearses, and then runs the same rows", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app, FIELDS);
  const manager = await setUp(user, "ticket", file(user, "rows.csv", ROWS));
  await button(manager, "Rehearse").click();
  await expect(rowAt(manager, 3)).toContainText(/Would stop.*Stopped at: Set the list "Owner" to "Nobody Known". The list has no such choice/, { timeout: 30_000 });
  await expect(rowAt(manager, 2).getByRole("listitem")).toHaveText(["Subject: empty → One", "Owner: Ada Byron → Bo Moss", "Urgent: not ticked → ticked"]);
  await ended(manager, "0 of 2 · Waiting: 2");
  expect(app.tickets).toEqual([]);
  await manager.getByLabel("Owner, row 3").fill("");
  await button(manager, "Run").click();
  await ended(manager, "2 of 2");
  expect(app.tickets).toMatchObject([{ subject: "One", owner: "Bo Moss", urgent: "on" }, { subject: "Two", owner: "Ada Byron" }]);
});

const SAVING_ALONE = {
  "as it is typed": `oninput="clearTimeout(self.due); due = setTimeout(() => fetch('/note', { method: 'PUT', body: value }), 300)"`,
  "through a worker": `oninput="(self.own ??= new Worker('/worker.js')).postMessage(value)"`,
  "as the page is left": `oninput="onpagehide = () => navigator.sendBeacon('/note', value)"`,
};
for (const [way, handler] of Object.entries(SAVING_ALONE)) {
  test(`a field that saves itself ${way} stores nothing, though that is let through`, async ({ user, site, agent }) => {
    site.file("/worker.js", "onmessage = ({ data }) => fetch('/note', { method: 'PUT', body: data })");
    for (const path of ["/note", "/send"]) site.route(path, (request, response) => body(request).then(() => json(response, { ok: true })));
    const url = site.page(`<label>Note <input id=note ${handler}></label><button onclick="fetch('/send', { method: 'POST', body: note.value })">Send</button>`);
    await record(agent, url, () => agent.call("browser_fill", { fields: { Note: "First" }, submit: "Send" }), { note: "First" });
    await agent.call("browser_tabs", { op: "open", url: site.page("<p>Mine") });
    await user.change({ change: "setLetThrough", origin: site.origin, rule: "PUT /note", on: true });
    const [before, { tabs }] = [writes(site).length, await agent.call("browser_tabs", { op: "list" })];
    const ran = await recipe(agent, "run", "job", { dryRun: true, rows: [{ note: "Second" }, { note: "Third" }] });
    expect(ran).toMatchObject({ done: 0, rehearsed: [{ row: 1, changes: ["Note: empty → Second"] }, { row: 2, changes: ["Note: empty → Third"] }] });
    await expect.poll(() => agent.call("browser_tabs", { op: "list" })).toMatchObject({ tabs });
    await agent.call("browser_wait", { text: "Never there", timeout: 700 }).catch(() => {});
    expect(writes(site).slice(before)).toEqual([]);
  });
}

test("it finds the row that it would delete, says what it did not reach, and needs a save", async ({ site, agent }) => {
  const app = shelf(site);
  const drop = () => agent.call("browser_click", { text: "Delete", within: "Pump 2", dialog: "accept" }).then(() => agent.read({ selector: "#count" }));
  await record(agent, app.url, drop, { pump: "Pump 2" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, params: { pump: "Pump 3" } });
  expect([rehearsed, app.deleted]).toEqual([[{ row: 1, changes: [], presses: 'button "Delete" in "Pump 3"', unreached: [2] }], ["Pump 2"]]);
  await recipe(agent, "record");
  await agent.read({ selector: "#count" });
  await recipe(agent, "save", "look");
  expect(await stopped(agent, "look", { dryRun: true })).toContain("no save was seen");
});
