// Being signed out stops a run before its row writes, and a recipe can sign in by another.
import { execFile } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { BIN, CHROMIUM, expect, ROOT, test } from "../../support";
import { button } from "../ui/screens";
import { desk, ended, readReport, recordTicket, setUp } from "./desk";
import { command, file, recipe, stopped } from "./shelf";

const ROWS = "Subject\nA\nB\nC\n";
const signOutAfter = (app, last) => (app.onPost = ({ subject }) => void (subject === last && (app.isSignedIn = false)));

/** Gives the job and its sign-in as JSON. */
async function withSignIn(user, agent, app) {
  await recordTicket(agent, app);
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: app.loginUrl });
  await agent.call("browser_fill", { fields: { Subject: "ada", Password: "open-sesame" }, submit: true });
  await recipe(agent, "save", "sign-in");
  await user.ui({ request: "saveRecipe", name: "ticket", edits: { name: "ticket", signIn: "sign-in" } });
  app.signIns = 0;
  return Promise.all(["ticket", "sign-in"].map((name) => user.command("recipes", name)));
}

for (const takesGuests of [false, true]) {
  test(`a site that ${takesGuests ? "would save for a guest" : "shows a sign-in form like the job's"} stops the whole run`, async ({ user, site, agent }) => {
    const app = Object.assign(desk(site), { takesGuests });
    await recordTicket(agent, app);
    signOutAfter(app, "A");
    const report = join(user.folder, `${takesGuests}.csv`);
    const { stderr } = await command(user, "run", "ticket", "--csv", file(user, "rows.csv", ROWS), "--report", report, "--keep-going");
    expect(stderr).toMatch(/^Signed out: row 2, step 1: .*had sent nothing[^]*1 of 3 done, 1 failed, 1 not reached/);
    expect(await stopped(agent, "ticket", { params: { Subject: "D" } })).toMatch(/^Signed out: /);
    expect([app.subjects(), app.signIns]).toEqual([["A"], 0]);
  });
}

test("the manager asks the user to sign in, and goes on", async ({ user, site, agent }) => {
  const app = desk(site);
  await recordTicket(agent, app);
  signOutAfter(app, "A");
  const manager = await setUp(user, "ticket", file(user, "rows.csv", ROWS));
  await button(manager, "Run").click();
  await expect(manager.locator("#halt")).toContainText("Sign in there, and then press Go on");
  await ended(manager, "1 of 3 · Waiting: 2");
  await expect(button(manager, "Show the tab")).toBeVisible();
  app.isSignedIn = true;
  await button(manager, "Go on").click();
  await ended(manager, "3 of 3");
  expect(app.subjects()).toEqual(["A", "B", "C"]);
});

test("a recipe signs in by another, and tries a wrong password only once", async ({ user, site, agent }) => {
  const app = desk(site);
  await withSignIn(user, agent, app);
  signOutAfter(app, "A");
  const report = join(user.folder, "signed.csv");
  const run = (...more) => command(user, "run", "ticket", "--csv", file(user, "rows.csv", ROWS), "--report", report, "--keep-going", ...more);
  const { stderr } = await run("--set", "password=wrong-one");
  expect([stderr, app.signIns]).toEqual([expect.stringMatching(/^Signed out: row 2.*Signing in did not work/), 1]);
  expect(await run("--set", "password=open-sesame", "--resume")).toMatchObject({ code: 0 });
  expect([app.subjects(), app.signIns]).toEqual([["A", "B", "C"], 2]);
  expect(JSON.stringify(await user.audit()) + readFileSync(report)).not.toMatch(/sesame|wrong-one/);
});

test("the manual's script for each morning runs with no browser open, in the bare environment of a scheduler", async ({ user, site, agent }) => {
  const [app, home] = [desk(site), join(user.folder, "morning")];
  const [job, signIn] = await withSignIn(user, agent, app);
  app.isSignedIn = false;
  const script = readFileSync(join(ROOT, "docs/runs.md"), "utf8").match(/```sh\n(#!\/bin\/sh[^]*?)```/)[1];
  mkdirSync(join(home, "jobs"), { recursive: true });
  mkdirSync(join(home, "bin"));
  symlinkSync(BIN, join(home, "bin/wu-browser"));
  const files = { "morning.sh": script.replace("https://desk.example", site.origin), "ticket.json": job, "sign-in.json": signIn, "today.xlsx": ROWS, password: "open-sesame\n" };
  for (const [name, content] of Object.entries(files)) file(user, `morning/jobs/${name}`, content);
  await promisify(execFile)("/bin/sh", ["jobs/morning.sh"], { cwd: home, env: { HOME: home, PATH: process.env.PATH, WU_BROWSER_CHROMIUM: CHROMIUM } });
  const report = readdirSync(join(home, "jobs")).find((name) => name.startsWith("report-"));
  expect(readReport(join(home, "jobs", report)).map(({ status }) => status)).toEqual(["done", "done", "done"]);
  expect([app.subjects(), app.signIns]).toEqual([["A", "B", "C"], 1]);
});

test("a second site that is signed out stops the run at the first row, which has saved its first half", async ({ user, site, newSite, agent }) => {
  const other = await newSite();
  await user.switchOn(other.origin);
  const [first, second] = [desk(site), desk(other)];
  await recipe(agent, "record");
  for (const { url } of [first, second]) {
    await agent.call("browser_tabs", { op: "open", url });
    await agent.call("browser_fill", { fields: { Subject: "First" }, submit: true });
  }
  await recipe(agent, "save", "both", { params: { subject: "First" } });
  second.isSignedIn = false;
  const { stderr } = await command(user, "run", "both", "--csv", file(user, "rows.csv", ROWS), "--keep-going");
  expect([stderr, first.subjects()]).toEqual([expect.stringMatching(/^Signed out: row 1, step 2[^]*1 unknown, 2 not reached/), ["First", "A"]]);
});
