// What a table's cells make of a run, from the command and from an agent.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { workbook } from "../../support/workbook";
import { desk, readReport, recordTicket } from "./desk";
import { command, file, recipe, stopped } from "./shelf";

const ALL = { Subject: "First", Notes: "A note", Due: "2031-01-31", Hours: "12.5", Owner: "Bo Moss", Areas: ["Hall", "Roof"], Urgent: "yes" };

async function ready({ user, site, agent }, fields = undefined) {
  const [app, report] = [desk(site), join(user.folder, "report.csv")];
  await recordTicket(agent, app, fields);
  rmSync(report, { force: true });
  const run = (content, ...more) => command(user, "run", "ticket", "--csv", file(user, "rows", content), "--report", report, ...more);
  return { app, run, report };
}

test("a workbook's dates, numbers, empty cells and several choices are stored as they were meant", async ({ user, site, agent }) => {
  const { app, run, report } = await ready({ user, site, agent }, ALL);
  const rows = [Object.keys(ALL), ["One", "Noted", new Date("2031-02-28"), 0.1 + 0.2, "Bo Moss", "Roof; Yard, east", true], [], ["Two"], ["Three", "", "", "", "", "Yard, east"]];
  expect(await run(workbook({ Work: rows }))).toMatchObject({ code: 0 });
  const plain = { notes: "None", due: "", hours: "", owner: "Ada Byron", areas: [] };
  expect(app.tickets).toMatchObject([
    { subject: "One", notes: "Noted", due: "2031-02-28", hours: "0.3", owner: "Bo Moss", areas: ["Roof", "Yard, east"], urgent: "on" },
    { ...plain, subject: "Two" },
    { ...plain, subject: "Three", areas: ["Yard, east"] },
  ]);
  expect(readReport(report).map(({ row, line, url }) => [row, line, url])).toEqual([2, 4, 5].map((line, row) => [`${row + 1}`, `${line}`, `${site.origin}/tickets/${101 + row}`]));
});

test("what cannot run is named before any row runs, and --keep-going runs the others", async ({ user, site, agent }) => {
  const { app, run, report } = await ready({ user, site, agent }, { Subject: "First", Hours: "12.5", Owner: "Bo Moss" });
  const csv = `Subject,Hours,Owner,Colour\nOne,1,,red\n#N/A,2,,\nTwo,"1,23E+15",,\nSubject,Hours,Owner,Colour\nThree,soon,,\n,4,,\n{{Subject},5,,\n" Four ",6,,\nSum,18,,\n`;
  const { code, stderr } = await run(csv);
  expect([code, app.tickets]).toEqual([1, []]);
  expect(stderr).toMatch(/not use these columns: "Colour"[^]*Line 5 repeats the header[^]*No row has run[^]*row 2 \(line 3\): "Subject" is "#N\/A"[^]*1,23E\+15[^]*must be a number[^]*"Subject" is empty[^]*brace[^]*total/);
  expect((await run(csv, "--keep-going")).stderr).toContain("2 of 8 done, 6 failed");
  expect(app.subjects()).toEqual(["One", " Four "]);
  expect(readReport(report)[1]).toMatchObject({ status: "failed", reason: expect.stringContaining("Not run") });
});

test("the sheet, the encoding and a column can be named, and a value cannot be given twice", async ({ user, site, agent }) => {
  const { app } = await ready({ user, site, agent });
  const run = (content, ...more) => command(user, "run", "ticket", "--csv", file(user, "rows", content), ...more);
  const [book, old] = [workbook({ May: [["Subject"], ["May"]], June: [["Subject"], ["June"]] }), Buffer.from("#;Other\nZoë;x\n", "latin1")];
  expect((await run(book)).stderr).toContain('several sheets have these columns: "May", "June"');
  expect((await run(book, "--sheet", "June", "--set", "subject=Other")).stderr).toContain("Give just one of the two");
  expect((await run(old, "--column", "subject=#")).stderr).toContain("--encoding windows-1252");
  expect(app.tickets).toEqual([]);
  await run(book, "--sheet", "june");
  await run(old, "--column", "subject=#", "--encoding", "windows-1252");
  expect(app.subjects()).toEqual(["June", "Zoë"]);
});

test("a resumed run knows its rows by their values, and refuses another table or recipe", async ({ user, site, agent }) => {
  const { app, run, report } = await ready({ user, site, agent });
  await run("Subject\nA\nB\nA\nTaken\nC\nA\n");
  expect(app.subjects()).toEqual(["A", "B", "A"]);
  for (const other of ["Subject\nU\nV\nW\nX\nY\nZ\n", "Subject\nA\nb.\nA\nC\n"]) expect((await run(other, "--resume")).stderr).toContain("the table has no row with the values");
  const renamed = file(user, "other.json", (await user.command("recipes", "ticket")).replace('"ticket"', '"other"'));
  expect((await command(user, "run", renamed, "--csv", join(user.folder, "rows"), "--report", report, "--resume")).stderr).toContain('it is of the recipe "ticket at');
  expect(await run(workbook({ Sorted: ["Subject", "New", "Mended", "C", "B", "A", "A", "A"].map((cell) => [cell]) }), "--resume")).toMatchObject({ code: 0 });
  expect(app.subjects().toSorted()).toEqual(["A", "A", "A", "B", "C", "Mended", "New"]);
});

test("an agent's run reads a workbook, says what is left, and stops its batch there", async ({ user, site, newAgent }) => {
  const [app, agent] = [desk(site), await newAgent({ args: ["--files", user.folder] })];
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.url });
  // A long output ends a call between rows, as its time does.
  await agent.call("browser_tabs", { op: "open", url: site.page(`<pre>${"word ".repeat(5000)}</pre>`) });
  await agent.read({ selector: "pre", format: "text", budget: 0 });
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await agent.call("browser_fill", { fields: { Subject: "First" }, submit: "Create" });
  await recipe(agent, "save", "ticket", { params: { subject: "First" } });
  expect(await stopped(agent, "ticket", { csv: file(user, "bad.csv", "Subject\nA\n#REF!\n") })).toMatch(/none has run[^]*row 2 \(line 3\)/);
  const params = { op: "run", name: "ticket", csv: file(user, "rows.xlsx", workbook({ Work: [["Subject", "Spare"], ["A"], ["B"]] })) };
  const failure = await agent.fails("browser_batch", { steps: [{ tool: "browser_recipe", params: { op: "run", name: "ticket", rows: [{ subject: "A" }, { subject: "B" }] } }, { tool: "browser_info", params: {} }] });
  expect(failure).toMatch(/^The run has rows left: 1. Make the same call again, with from: 2.*step 1 of 2/);
  expect(await agent.call("browser_recipe", { ...params, from: 2 })).toMatchObject({ done: 1, warnings: [expect.stringContaining('"Spare"')] });
  expect(app.subjects()).toEqual(["First", "A", "B"]);
});
