// Records jobs in real applications, runs them for new rows and after an upgrade, and judges by what each stored.
// docs/benchmarks.md gives the method.
import { execFileSync } from "node:child_process";
import { chromium } from "@playwright/test";
import { CHROMIUM } from "../../tests/support/paths";
import { logInByHand } from "../jobs/login";
import { Operator } from "../jobs/operator";
import { milliseconds, race, table } from "../measure";
import { endure } from "./endurance";
import { ADD_MOVEMENT, JOBS } from "./jobs";
import { hasUpgrade, Lab, numbers } from "./lab";

const ROWS = Number(process.env.ROWS ?? 50);
const UPGRADED_ROWS = 3;
const TIMED_ROWS = 20;
const TIMED_ROUNDS = 3;
const APPS = [...new Set(JOBS.map(({ app }) => app))];
const words = process.argv.slice(2);
const apps = words.some((word) => APPS.includes(word)) ? APPS.filter((app) => words.includes(app)) : APPS;
const jobs = JOBS.filter(({ name, app }) => apps.includes(app) && name.includes(process.env.JOB ?? ""));

/** A write is wrong if it belongs to no row that is right. */
async function runRows(lab, job, app, rows, ...args) {
  const count = () => (job.counted ? app.sql(job.counted)[0][0] : 0);
  const outcome = { right: 0, wrong: -count(), stops: [], moved: new Set() };
  for (const part of job.isOneAtATime ? rows.map((row) => [row]) : [rows]) {
    lab.table(part);
    const { stdout, stderr } = await lab.run(job, "--keep-going", ...args);
    const report = lab.report();
    if (report.some(({ status }) => status !== "done")) console.error(`${job.name}: ${stderr.slice(0, 1500)}`);
    for (const { row, status, reason } of report) {
      const isStored = job.isStored(part[row - 1])(app);
      outcome.right += isStored && status === "done";
      outcome.wrong += (!isStored && status === "done") - (isStored && Boolean(job.counted));
      if (status !== "done") outcome.stops.push(Number(reason.match(/step (\d+)/)?.[1] ?? 1));
    }
    for (const step of stdout.split("\n").filter(Boolean).flatMap((line) => JSON.parse(line).moved ?? [])) outcome.moved.add(step);
    await lab.closeTabs();
  }
  return { ...outcome, wrong: outcome.wrong + count() };
}

async function runUpgraded(lab, job, steps) {
  const later = await lab.app(job.app, "later");
  const outcome = await runRows(lab, job, later, numbers(1, UPGRADED_ROWS).map(job.row), "--origin", later.origin);
  return { ...outcome, steps, found: Math.min(steps, ...outcome.stops.map((step) => step - 1)) };
}

const PARTS = {
  async rows(lab) {
    const results = [];
    for (const job of jobs) {
      const earlier = await lab.app(job.app, "earlier");
      const { steps } = await lab.record(job, earlier);
      const same = await runRows(lab, job, earlier, numbers(1, ROWS).map(job.row));
      results.push({ job, same, upgraded: hasUpgrade(job.app) ? await runUpgraded(lab, job, steps) : { steps: 0, found: 0, wrong: 0 } });
    }
    const afterUpgrade = ({ steps, found, moved, right }) => (steps > 0 ? [`${found} of ${steps}`, moved.size, `${right} of ${UPGRADED_ROWS}`] : ["no upgrade", "", ""]);
    const cells = ({ job, same, upgraded }) => [job.app, job.name, `${same.right} of ${ROWS}`, ...afterUpgrade(upgraded), same.wrong + upgraded.wrong];
    console.log(table(["Application", "Job", "Rows right", "Steps found after the upgrade", "Moved", "Rows right after it", "Wrong writes"], results.map(cells)));
    const sum = (part) => results.reduce((total, result) => total + part(result), 0);
    const [right, found, steps, wrong] = [sum(({ same }) => same.right), sum(({ upgraded }) => upgraded.found), sum(({ upgraded }) => upgraded.steps), sum(({ same, upgraded }) => same.wrong + upgraded.wrong)];
    console.log(`\n${right} of ${ROWS * jobs.length} rows right. ${found} of ${steps} steps found after the upgrade. ${wrong} wrong writes.\n`);
    return right === ROWS * jobs.length && found >= 0.9 * steps && wrong === 0;
  },

  async speed(lab) {
    const [app, results] = [await lab.app("django", "later"), []];
    const browser = await chromium.launch({ executablePath: execFileSync("which", [CHROMIUM], { encoding: "utf8" }).trim() });
    await logInByHand(await (await browser.newContext()).newPage(), app);
    const page = await browser.contexts()[0].newPage();
    for (const job of jobs.filter(({ script }) => script)) {
      await lab.record({ ...job, row: () => job.row(10) }, app);
      const asRecipe = async (rows) => {
        lab.table(rows);
        const { isDone, stderr } = await lab.run(job);
        if (!isDone) throw new Error(stderr);
      };
      const asScript = async (rows) => {
        for (const row of rows) {
          if (!job.endsAtStart || page.url() !== app.origin + job.path) await page.goto(app.origin + job.path);
          await job.script(page, row);
        }
      };
      let turn = 0;
      const nextRows = () => numbers(11 + TIMED_ROWS * turn++, TIMED_ROWS).map(job.row);
      const times = await lab.user.unwatched(() => race([asRecipe, asScript], TIMED_ROUNDS, (run) => run(nextRows())));
      results.push([job.name, ...times.map(({ ms }) => ms / TIMED_ROWS)]);
    }
    await browser.close();
    console.log(`${table(["Time for a row", "Recipe", "Playwright script", "Ratio"], results.map(([name, ours, theirs]) => [name, milliseconds(ours), milliseconds(theirs), (ours / theirs).toFixed(2)]))}\n`);
    return results.every(([, ours, theirs]) => ours <= theirs);
  },

  async tokens(lab) {
    const app = await lab.app("django", "earlier");
    await lab.record(ADD_MOVEMENT, app);
    const [agent, csv] = [await lab.connect(), lab.table(numbers(1, 100).map(ADD_MOVEMENT.row))];
    const operator = new Operator(agent);
    for (let from = 1; from; ) from = (await operator.call("recipe", { op: "run", name: ADD_MOVEMENT.name, csv, from })).next;
    await agent.close();
    const [[stored]] = app.sql("SELECT count(*) FROM shop_movement WHERE quantity > 1000");
    console.log(`An agent ran 100 rows from a file in ${operator.calls} calls and ${operator.tokens} tokens. ${stored} are stored.\n`);
    return stored === 100 && operator.tokens < 500;
  },

  async kills(lab) {
    const { kills, unknown, misreported, lost, doubled, memory } = await endure(lab, 20 * ROWS);
    const series = (part) => memory.map((sample) => sample[part].toFixed(0)).join(", ");
    console.log(`${20 * ROWS} rows and ${kills} kills: ${lost} lost, ${doubled} doubled, ${misreported} misreported, ${unknown} unknown until looked up.`);
    console.log(`Memory at 60, 80 and 98% of the rows: the command ${series("command")} MB, the extension ${series("extension")} MB.\n`);
    return lost + doubled + misreported === 0;
  },
};

const named = words.filter((word) => !APPS.includes(word));
// Only `rows` has applications other than Django.
const wanted = named.length > 0 ? named : apps.includes("django") ? Object.keys(PARTS) : ["rows"];
if (wanted.some((part) => !Object.hasOwn(PARTS, part))) {
  console.error(`Usage: ./dev bench recipes [${Object.keys(PARTS).join("|")}]... [${APPS.join("|")}]...\n  JOB=WORDS does only the jobs with those words\n  ROWS=N runs N rows in place of 50`);
  process.exit(2);
}
const lab = await Lab.start();
try {
  for (const part of wanted) if (!(await PARTS[part](lab))) process.exitCode = 1;
} finally {
  await lab.stop();
}
