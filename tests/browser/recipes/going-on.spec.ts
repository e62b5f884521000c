// The manager keeps its runs. Going on after any stop loses no row, and does none twice.
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addressOf, expect, ROOT, test } from "../../support";
import { workbook } from "../../support/workbook";
import { copyOut } from "../../released/storage";
import { killWorker } from "../faults/support";
import { answer, button, openManager } from "../ui/screens";
import { desk, ended, pickTable, readReport, recordTicket, rowAt, setUp } from "./desk";
import { file, recipe, recordAdd, shelf } from "./shelf";

const subjects = (user, ...names) => file(user, "rows.csv", ["Subject", ...names, ""].join("\n"));

async function ready({ user, site, agent }, ...names) {
  const app = desk(site);
  await recordTicket(agent, app);
  return { app, manager: await setUp(user, "ticket", subjects(user, ...names)) };
}

async function reopened(user) {
  const manager = await openManager(user, "runs");
  await manager.locator("#run-list a").first().click();
  return manager;
}

test("a workbook is shown as it was read, its stopped rows are mended and settled, and its results are saved", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app, { Subject: "First", Due: "2031-01-31" });
  const rows = [["Tickets"], [], ["Subject", "Due", "Remark"], ["One", new Date("2031-02-28"), "=1+1"], ["Taken"], ["Cut"], ["Four", "soon"], [{ error: "#N/A" }]];
  const manager = await setUp(user, "ticket", file(user, "work.xlsx", workbook({ Notes: [["Read me"]], Work: rows })));
  await expect(manager.locator("#runner-preview tbody tr").first()).toHaveText("4One2031-02-28=1+1");
  await expect(manager.locator("#runner-findings")).toHaveText(/Row 7: "Due" is "soon", and must be a date.*Row 8: "Subject" is "#N\/A".*does not use these columns.*"Remark"/);
  app.onPost = ({ subject }) => subject === "Cut" && "break";
  await button(manager, "Run").click();
  await ended(manager, "1 of 5 · Failed: 3 · Unknown: 1");
  await expect(rowAt(manager, 5)).toContainText(/Failed.*The page said.*That subject is taken.*Nothing was saved/);
  await expect(rowAt(manager, 6)).toContainText("It may have been saved");
  await expect(rowAt(manager, 4).getByRole("link")).toHaveAttribute("href", `${site.origin}/tickets/101`);
  expect(await manager.locator("#run").innerText()).not.toMatch(/POST|504|@\w+\d|[{}]/);

  await button(rowAt(manager, 6), "It was saved").click();
  for (const [cell, text] of Object.entries({ "Subject, row 5": "Two", "Due, row 7": "", "Subject, row 8": "Five" })) await manager.getByLabel(cell).fill(text);
  await button(manager, "Go on").click();
  await ended(manager, "5 of 5");
  expect(app.tickets.map(({ subject, due }) => `${subject} ${due}`)).toEqual(["One 2031-02-28", "Cut ", "Two ", "Four ", "Five "]);

  await button(manager, "Save the table").click();
  const saved = join(user.downloads, "work results.csv");
  await expect.poll(() => existsSync(saved)).toBe(true);
  expect(readFileSync(saved, "utf8")[0]).toBe("\ufeff");
  expect(readReport(saved)[0]).toMatchObject({ Subject: "One", Remark: "'=1+1", Row: "4", Status: "Done", Page: `${site.origin}/tickets/101` });

  // The file still has the cells as they were before they were mended.
  const again = await setUp(user, "ticket", join(user.folder, "work.xlsx"));
  await button(again, "Run").click();
  await ended(again, "5 of 5");
  expect(app.tickets).toHaveLength(5);
});

test("a run goes on with its page closed, and the popup shows it and stops it", async ({ user, site, agent }) => {
  const { app, manager } = await ready({ user, site, agent }, "A", "B", "C", "D");
  const popup = await user.open(user.extensionUrl("popup.html"));
  const stopped = new Promise((resolve) => {
    app.onPost = async ({ subject }) => {
      if (subject === "A") await manager.close();
      if (subject !== "B") return;
      await popup.bringToFront();
      await expect(popup.locator("#running")).toContainText('Running "ticket": row 2 of 4');
      await button(popup, "Stop").click();
      await expect(button(popup, "Stopping after this row. Stop now")).toBeVisible();
      resolve();
    };
  });
  await manager.bringToFront();
  await button(manager, "Run").click();
  await stopped;
  const later = await reopened(user);
  await ended(later, "2 of 4 · Waiting: 2");
  await button(later, "Go on").click();
  await ended(later, "4 of 4");
  expect(app.subjects()).toEqual(["A", "B", "C", "D"]);
});

test("a table that was sorted and added to goes on with just what is left, in either run", async ({ user, site, agent }) => {
  const { app, manager } = await ready({ user, site, agent }, "A", "B", "A", "C");
  app.onPost = ({ subject }) => subject === "B" && button(manager, "Stop").click();
  await button(manager, "Run").click();
  await ended(manager, "2 of 4 · Waiting: 2");
  const first = await addressOf(manager);
  await button(manager, "Choose the table again…").click();
  await pickTable(manager, subjects(user, "D", "C", "B.", "A", "A"));
  await button(manager, "Run").click();
  await expect(manager.getByRole("alert")).toContainText("First say that the missing rows were removed");
  await pickTable(manager, subjects(user, "D", "C", "B", "A", "A"));
  await expect(manager.getByRole("checkbox", { name: "may have done: 2." })).toBeChecked();
  await button(manager, "Run").click();
  await ended(manager, "5 of 5");
  await manager.goto(first);
  await button(manager, "Go on").click();
  await ended(manager, "4 of 4");
  expect(app.subjects().toSorted()).toEqual(["A", "A", "B", "C", "D"]);
});

test("a finished table whose numbers a spreadsheet has respelled is not taken for a new one", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app, { Subject: "First", Hours: "3.25" });
  const first = await setUp(user, "ticket", file(user, "hours.csv", "Subject,Hours\nPump,1.50\nValve,2.00"));
  await button(first, "Run").click();
  await ended(first, "2 of 2");
  const again = await setUp(user, "ticket", file(user, "hours (1).csv", "Subject,Hours\nPump,1.5\nValve,2"));
  await button(again, "Run").click();
  await expect(again.getByRole("alert")).toContainText("First say that the missing rows were removed");
  expect(app.subjects()).toEqual(["Pump", "Valve"]);
});

test("a table that is done again on purpose goes on with what is left of that round", async ({ user, site, agent }) => {
  const { app, manager } = await ready({ user, site, agent }, "A", "B");
  await button(manager, "Run").click();
  await ended(manager, "2 of 2");
  const again = await setUp(user, "ticket", subjects(user, "A", "B"));
  await again.locator("#skip-done").uncheck();
  app.onPost = ({ subject }) => subject === "A" && button(again, "Stop").click();
  await button(again, "Run").click();
  await ended(again, "1 of 2 · Waiting: 1");
  await button(again, "Choose the table again…").click();
  await pickTable(again, subjects(user, "A", "B"));
  await button(again, "Run").click();
  await ended(again, "2 of 2");
  expect(app.subjects()).toEqual(["A", "B", "A", "B"]);
});

test("a run that was refused starts again at the same row, and a second file runs whole", async ({ user, site, agent }) => {
  const { app, manager } = await ready({ user, site, agent }, "A", "B");
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  await button(manager, "Run").click().then(() => answer(user, "Deny"));
  await expect(manager.locator("#halt")).toContainText("You said no.");
  await ended(manager, "0 of 2 · Waiting: 2");
  await button(manager, "Go on").click().then(() => answer(user, "Allow"));
  await ended(manager, "2 of 2");
  await user.change({ change: "setAskFirst", origin: site.origin, on: false });
  const second = await setUp(user, "ticket", subjects(user, "C", "D", "E"));
  await button(second, "Run").click();
  await ended(second, "3 of 3");
  expect(app.subjects()).toEqual(["A", "B", "C", "D", "E"]);
});

test("a value that is typed beside its column is refused, and another encoding and heading are chosen", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  const manager = await setUp(user, "ticket");
  await manager.locator("[name=Subject]").fill("Left over");
  await pickTable(manager, subjects(user, "A"));
  await button(manager, "Run").click();
  await expect(manager.getByRole("alert")).toContainText('"Subject" has a column in the table, and a value here too');
  await manager.locator("[name=Subject]").clear();
  // The library that reads workbooks panics on this one, whose last record claims to list merged cells.
  const damaged = readFileSync(join(ROOT, "core/tests/rules/workbooks/orders.xls"));
  damaged[damaged.lastIndexOf(Buffer.from([0x0a, 0, 0, 0]))] = 0xe5;
  await pickTable(manager, file(user, "damaged.xls", damaged));
  await expect(manager.locator("#runner-status")).toContainText("This workbook is damaged");
  await pickTable(manager, file(user, "old.csv", Buffer.from("#;Other\nZoë;x\n", "latin1")));
  await expect(manager.locator("#runner-status")).toContainText("Choose its encoding");
  await manager.getByLabel("Encoding").selectOption("windows-1252");
  await manager.getByLabel("Where Subject comes from").selectOption({ label: "Column “#”" });
  await button(manager, "Run").click();
  await ended(manager, "1 of 1");
  expect(app.subjects()).toEqual(["Zoë"]);
});

test("a run uploads from a folder, and names the file that is missing before it begins", async ({ user, site, newAgent }) => {
  const [app, folder] = [desk(site), join(user.folder, "photos")];
  mkdirSync(folder, { recursive: true });
  file(user, "photos/a.txt", "the first");
  const agent = await newAgent({ args: ["--files", folder] });
  await recordTicket(agent, app, { Subject: "First" }, () => agent.call("browser_upload", { selector: "[name=photo]", paths: ["a.txt"] }).then(() => ({ photo: "a.txt" })));
  const manager = await setUp(user, "ticket", file(user, "rows.csv", "Subject,Photo\nA,a.txt\nB,\nC,late.txt\n"));
  await manager.getByLabel("Folder with the files").setInputFiles(folder);
  await expect(manager.locator("#runner-findings li")).toHaveText([/Row 4: The folder has no file "late.txt"/]);
  await button(manager, "Run").click();
  await ended(manager, "2 of 3 · Failed: 1");
  await manager.getByLabel("Subject, row 4").fill("Late");
  await manager.getByLabel("Photo, row 4").fill("a.txt");
  await button(manager, "Go on").click();
  await ended(manager, "3 of 3");
  expect(app.tickets.map(({ subject, photo }) => [subject, photo ?? ""])).toEqual([["A", "the first"], ["B", ""], ["Late", "the first"]]);
});

test.describe(() => {
  test.use({ ownBrowser: {} });

  test("a row during which the worker died is unknown, and is not done again", async ({ user, site, agent }) => {
    const { app, manager } = await ready({ user, site, agent }, "A", "B");
    app.onPost = ({ subject }) => subject === "A" && killWorker(user);
    await button(manager, "Run").click();
    await ended(manager, "0 of 2 · Unknown: 1 · Waiting: 1");
    await button(manager, "Go on").click();
    await ended(manager, "1 of 2 · Unknown: 1");
    expect(app.subjects()).toEqual(["A", "B"]);
  });

  test("a run is there after the browser was killed, without its secret", async ({ user, site, agent }) => {
    const app = shelf(site);
    await recordAdd(agent, app);
    const manager = await setUp(user, "add", file(user, "rows.csv", "Name,Size\nA,Small\nB,Small\nC,Large\n"));
    await manager.locator("[name=pin]").fill("hush2");
    const killed = new Promise((resolve) => (app.onPost = ({ name }) => name === "B" && new Promise(() => resolve(user.quit("SIGKILL")))));
    await button(manager, "Run").click();
    await killed;
    await user.launch();
    await user.switchOn(site.origin);
    const later = await reopened(user);
    await ended(later, "1 of 3 · Unknown: 1 · Waiting: 1");
    await button(later, "Go on").click();
    await later.locator("#halt").getByLabel("pin").fill("hush3");
    await button(later, "Go on").click();
    await ended(later, "2 of 3 · Unknown: 1");
    expect(app.added.map(({ name, pin }) => name + pin)).toEqual(["Ahush2", "Bhush2", "Chush3"]);
    expect(JSON.stringify(await copyOut(user))).not.toContain("hush");
  });
});

test("a run does not read the page that another recipe's run has left", async ({ site, agent }) => {
  const app = shelf(site);
  await recipe(agent, "record"); await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.read({ selector: "#count" }); await recipe(agent, "save", "count");
  await recipe(agent, "record");
  await agent.call("browser_click", { selector: await agent.ref("Add pump") });
  await agent.call("browser_fill", { fields: { Name: "First" }, submit: true });
  await recipe(agent, "save", "add", { params: { name: "First" } });
  await recipe(agent, "run", "add", { params: { name: "Second" } });
  app.added.push({ name: "x" }, { name: "y" });
  expect(JSON.stringify(await recipe(agent, "run", "count"))).toContain("4 added");
});
