// Records a job, and takes a sheet to its end as a user would, from the manager or from the command.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { pickTable, readReport, recordByHand, rowAt, saveRecipe, setUp, vary } from "../../tests/browser/recipes/desk";
import { command } from "../../tests/browser/recipes/shelf";
import { button, openManager } from "../../tests/browser/ui/screens";
import { changed } from "../jobs/storage";
import { spelled } from "./jobs";

const POLL_MS = 200;
const MOST_GOES = 8;
const signIn = (lab, apps) => Object.values(apps).reduce((done, app) => done.then(() => lab.admit(app)), Promise.resolve());

export async function record(lab, job, apps) {
  const [app, row] = [apps[job.apps[0]], Object.fromEntries(Object.entries(job.row(0)).map(([name, cell]) => [name, spelled(cell)]))];
  await signIn(lab, apps);
  if (job.byAgent) return lab.record({ ...job, row: () => row, record: (operator) => job.byAgent(operator, row, apps) }, app);
  const page = await lab.user.open(app.origin + job.path);
  const manager = await recordByHand(lab.user, page, () => job.byHand(page, row));
  const labelled = async (label) => (await manager.locator(`#review .value[aria-label^="${label}"]`).first().getAttribute("aria-label"));
  for (const [label, column] of job.vary.map((each) => [each].flat())) await vary(manager, await labelled(label), column ?? label.replace(":", ""));
  if (job.untouched) await manager.getByText("Other fields of this form").click();
  for (const label of job.untouched ?? []) await vary(manager, await labelled(label), label);
  await saveRecipe(manager, job.name);
  await manager.close();
  await lab.closeTabs();
}

/** Gives how many tables the rehearsal changed, and how many good rows it showed wrongly. `work` gives each row's changes. */
async function rehearsing(sheet, work) {
  const look = () => Object.values(sheet.apps).map((app) => app.everything());
  const [before, changesAt, after] = [look(), await work(), look()];
  return { touched: before.flatMap((own, place) => changed(own, after[place])).length, unshown: sheet.unshown(changesAt) };
}

/** Ends the session once a third of the rows have been passed, and upsets the run at two thirds. */
function upsetter(lab, sheet, upset) {
  const events = [() => lab.user.context.clearCookies(), upset];
  return async (passed) => {
    if (events.length > 0 && passed >= ((3 - events.length) * sheet.rows.length) / 3.5) await events.shift()();
    await sleep(POLL_MS);
  };
}

export async function byManager(lab, sheet, { upset, rehearses }) {
  const { user } = lab;
  const newest = async () => (await user.runs())[0];
  const rows = async () => (await user.ui({ request: "runs", op: "rows", run: (await newest()).id, statuses: [], skip: 0, count: 1000 })).rows.map(([, row]) => row);
  const isRunning = async () => (await user.ui({ request: "overview" })).run?.waitsForSignIn === false;
  let [manager, settled, isSorted] = [await setUp(user, sheet.job.name, sheet.path), 0, false];
  const press = async (name) => {
    await manager.bringToFront();
    await button(manager, name).click();
    await expect(manager.locator("#run")).toBeVisible();
    await sleep(POLL_MS);
  };
  const rehearsal = rehearses && (await rehearsing(sheet, async () => {
    await press("Rehearse");
    while (await isRunning()) await sleep(POLL_MS);
    const told = await rows();
    return (line) => told[line - 2].rehearsal?.changes.map(({ now }) => `→ ${now.text}`) ?? [];
  }));
  const upsets = {
    "manager closed": () => manager.close(),
    "browser restarted": () => user.restart().then(() => signIn(lab, sheet.apps)),
    "sheet sorted": () => button(manager, "Stop").click().then(() => (isSorted = true)),
  };
  const tick = upsetter(lab, sheet, upsets[upset]);
  await press("Run");
  for (let goes = 0; goes < MOST_GOES; goes += 1) {
    while (await isRunning()) await tick((await newest()).counts.done);
    const { id, halt } = await newest();
    if (manager.isClosed()) manager = await openManager(user, `runs/${id}`);
    await manager.bringToFront();
    for (const { line } of (await rows()).filter(({ result }) => result?.status === "unknown")) {
      await button(rowAt(manager, line), sheet.looksSaved(line) ? "It was saved" : "It was not saved").click();
      settled += 1;
      await sleep(POLL_MS);
    }
    const now = await rows();
    if (sheet.judge((line) => now[line - 2].result?.status).misreported === 0) break;
    if (halt) await signIn(lab, sheet.apps);
    if (isSorted) {
      isSorted = sheet.sortBackwards();
      await manager.bringToFront();
      await button(manager, "Choose the table again…").click();
      await pickTable(manager, sheet.path);
      await press("Run");
    } else await press("Go on");
  }
  const ended = await rows();
  await manager.close();
  return { ...sheet.judge((line) => ended[line - 2].result?.status), settled, rehearsal, reasons: ended.map(({ result }) => JSON.stringify(result?.reason)) };
}

export async function byCommand(lab, sheet, { upset, rehearses }) {
  const [report, { user }] = [`${sheet.path}.csv`, lab];
  const run = (...more) => command(user, "run", sheet.job.name, "--csv", sheet.path, ...more);
  const lines = () => (existsSync(report) ? readReport(report) : []);
  const statusAt = (line) => lines().find((own) => +own.line === line)?.status;
  const rehearsal = rehearses && (await rehearsing(sheet, async () => {
    const rows = (await run("--dry-run")).stdout.split(/^(?=row )/m);
    return (line) => rows.find((row) => row.includes(`(line ${line})`))?.split("\n") ?? [];
  }));
  let [running, settled, isSorted] = [undefined, 0, false];
  const upsets = { "browser restarted": () => user.restart(), "sheet sorted": () => (isSorted = running.child.kill("SIGKILL")) };
  const tick = upsetter(lab, sheet, upsets[upset]);
  for (let goes = 0; goes < MOST_GOES; goes += 1) {
    running = run("--report", report, "--keep-going", ...(goes > 0 ? ["--resume"] : []));
    while (running.child.exitCode === null && running.child.signalCode === null) await tick(lines().filter(({ status }) => status === "done").length);
    const [{ stderr }, unknown] = [await running, lines().filter(({ status }) => status === "unknown")];
    if (process.env.TRANSCRIPT) console.log(stderr, readFileSync(report, "utf8"));
    await sleep(5 * POLL_MS);
    const settle = (text, { row, line }) => text.replace(`\n${row},unknown`, `\n${row},${sheet.looksSaved(line) ? "done" : "failed"}`);
    writeFileSync(report, unknown.reduce(settle, readFileSync(report, "utf8")));
    settled += unknown.length;
    if (sheet.judge(statusAt).misreported === 0) break;
    if (isSorted) isSorted = sheet.sortBackwards();
    await signIn(lab, sheet.apps);
  }
  return { ...sheet.judge(statusAt), settled, rehearsal, reasons: lines().map(({ reason }) => reason) };
}
