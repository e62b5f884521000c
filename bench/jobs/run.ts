// Does whole jobs in real applications, and compares what the tools said with what each application stored.
// docs/benchmarks.md gives the method.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../tests/support/agent";
import { UserBrowser } from "../../tests/support/browser";
import { table } from "../measure";
import { ADMIN_JOBS, STOCK } from "./admin-jobs";
import { startApp } from "./apps";
import { Operator, ReportedFailure } from "./operator";
import { WORKBENCH_JOBS } from "./workbench-jobs";

const JOBS = { ...ADMIN_JOBS, ...WORKBENCH_JOBS };
/** How long an application may take to store what it was sent. */
const STORING_MS = 3000;
const [DONE, REFUSED, FALSE_SUCCESS, FALSE_FAILURE, NOT_DONE] = ["done", "refused", "FALSE SUCCESS", "FALSE FAILURE", "NOT DONE"];

async function isStoredSoon(job, app) {
  for (const deadline = Date.now() + STORING_MS; Date.now() < deadline; await sleep(200)) {
    if (job.isStored(app)) return true;
  }
  return false;
}

function verdict(job, error, isStored) {
  if (error && !(error instanceof ReportedFailure)) return NOT_DONE;
  if (isStored) return error ? FALSE_FAILURE : job.mustFail ? FALSE_SUCCESS : DONE;
  if (!error) return FALSE_SUCCESS;
  // A job that must fail counts only if it got as far as the application's refusal.
  return job.mustFail && /^rejected: /i.test(error.message) ? REFUSED : NOT_DONE;
}

async function attempt(job, app, agent) {
  if (job.isStored(app)) throw new Error(`"${job.name}" is judged done before it has begun`);
  const [operator, began] = [new Operator(agent), performance.now()];
  const { tab } = await operator.call("tabs", { op: "open", url: job.path ? app.origin + job.path : app.url });
  const error = await job.run(operator, app).then(() => undefined, (thrown) => thrown);
  const seconds = (performance.now() - began) / 1000;
  const outcome = verdict(job, error, await isStoredSoon(job, app));
  if (![DONE, REFUSED].includes(outcome) || process.env.TRANSCRIPT) console.error(`\n== ${job.name}: ${outcome}\n${operator.transcript.join("\n")}\n${error ?? ""}`);
  await agent.raw("browser_tabs", { op: "close", tab });
  return { outcome, calls: operator.calls, tokens: operator.tokens, seconds, told: error?.message ?? "" };
}

const names = process.argv.length > 2 ? process.argv.slice(2).map((name) => name.toLowerCase()) : Object.keys(JOBS);
if (names.some((name) => !Object.hasOwn(JOBS, name))) {
  console.error(`Usage: ./dev bench jobs [${Object.keys(JOBS).join("|")}]...\n  JOB=WORDS does only the jobs with those words\n  TRANSCRIPT=1 prints every call and its result`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "bench-jobs-"));
const stockFile = join(folder, "files/stock.csv");
mkdirSync(join(folder, "files"));
writeFileSync(stockFile, STOCK);
const user = await UserBrowser.start();
const [results, running] = [[], new Map()];

async function started(name) {
  if (!running.has(name)) {
    running.set(name, { ...(await startApp(name, folder)), stockFile });
    await user.switchOn(running.get(name).origin, { writeStore: true });
  }
  return running.get(name);
}

try {
  const agent = await Agent.connect(user.home, { args: ["--files", join(folder, "files"), "--files", user.home] });
  for (const name of names) {
    const app = await started(name);
    for (const job of JOBS[name].filter((each) => each.name.includes(process.env.JOB ?? ""))) {
      results.push({ app: name, job: job.name, ...(await attempt(job, Object.assign(app, { other: job.needs && (await started(job.needs)) }), agent)) });
    }
  }
  await agent.close();
} finally {
  await Promise.all([...running.values()].map((app) => app.stop()));
  await user.stop();
  rmSync(folder, { recursive: true, force: true });
}

const count = (wanted) => results.filter(({ outcome }) => outcome === wanted).length;
const sum = (field) => results.reduce((total, result) => total + result[field], 0);
const cells = ({ app, job, outcome, calls, tokens, seconds }) => [app, job, outcome, calls, tokens, seconds.toFixed(1)];
console.log(table(["Application", "Job", "Outcome", "Calls", "Tokens", "Seconds"], results.map(cells)));
console.log(`\n${results.length} jobs: ${count(DONE)} done, ${count(REFUSED)} refused as they must be, ${count(NOT_DONE)} not done,`
  + ` ${count(FALSE_SUCCESS)} false successes, ${count(FALSE_FAILURE)} false failures. ${sum("calls")} calls, ${sum("tokens")} tokens.`);
for (const { job, told } of results.filter(({ outcome }) => outcome === REFUSED)) console.log(`${job}: ${told}`);
process.exitCode = count(DONE) + count(REFUSED) === results.length ? 0 : 1;
