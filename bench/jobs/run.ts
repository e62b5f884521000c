// Does whole jobs in real applications, and compares what the tools said with what each application stored.
// docs/benchmarks.md gives the method.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../tests/support/agent";
import { UserBrowser } from "../../tests/support/browser";
import { playwright } from "../contenders";
import { table, whole } from "../measure";
import { STOCK } from "./admin-jobs";
import { JOBS } from "./all-jobs";
import { startApp } from "./apps";
import { LOGIN } from "./login";
import { Operator, ReportedFailure } from "./operator";
import { PEER_JOBS } from "./peer-jobs";
import { PeerOperator } from "./peer-operator";

/** How long an application may take to store what it was sent. */
const STORING_MS = 3000;
const [DONE, REFUSED, FALSE_SUCCESS, FALSE_FAILURE, NOT_DONE] = ["done", "refused", "FALSE SUCCESS", "FALSE FAILURE", "NOT DONE"];
const isRight = ({ outcome }) => [DONE, REFUSED].includes(outcome);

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
  return job.mustFail && /^(rejected|unverified): /i.test(error.message) ? REFUSED : NOT_DONE;
}

async function attempt(job, app, operator, run) {
  if (job.isStored(app)) throw new Error(`"${job.name}" is judged done before it has begun`);
  const began = performance.now();
  await operator.open(job.path ? app.origin + job.path : app.url);
  const error = await run(operator, app).then(() => undefined, (thrown) => thrown);
  const seconds = (performance.now() - began) / 1000;
  const outcome = verdict(job, error, await isStoredSoon(job, app));
  if (!isRight({ outcome }) || process.env.TRANSCRIPT) console.error(`\n== ${job.name}: ${outcome}\n${operator.transcript.join("\n")}\n${error ?? ""}`);
  const result = { outcome, calls: operator.calls, tokens: operator.tokens, seconds, told: error?.message ?? "" };
  await operator.closeTabs();
  return result;
}

const logInAndRun = (job) => async (operator, app) => {
  await job.logIn?.(operator);
  await job.run?.(operator, app);
};

/** An installed extension, with no debugger attached while it works. */
async function startOurs(folder) {
  const user = await UserBrowser.start();
  const [agents, args] = [[], ["--files", join(folder, "files"), "--files", user.home]];
  return {
    files: join(folder, "files"),
    async admit(app) {
      await user.switchOn(app.origin, { writeStore: true });
      args.push("--secret", `BENCH_PASSWORD@${app.origin}`);
      agents.push(await Agent.connect(user.home, { args, env: { BENCH_PASSWORD: LOGIN.password } }));
    },
    async attempt(job, app) {
      const operator = new Operator(agents.at(-1));
      const result = await user.unwatched(() => attempt(job, app, operator, logInAndRun(job)));
      if (job.logIn && JSON.stringify([operator.transcript, await user.audit()]).includes(LOGIN.password)) throw new Error(`"${job.name}" has leaked the password`);
      return result;
    },
    stop: () => Promise.all(agents.map((agent) => agent.close())).then(() => user.stop()),
  };
}

async function startPeer() {
  const peer = await playwright();
  await peer.open("about:blank");
  return {
    files: peer.folder,
    admit() {},
    attempt: (job, app) => PEER_JOBS[job.name] && attempt(job, app, new PeerOperator(peer.client), PEER_JOBS[job.name]),
    stop: peer.stop,
  };
}

/** Each contender has applications of its own, newly started. */
async function doJobs(names, start) {
  const folder = mkdtempSync(join(tmpdir(), "bench-jobs-"));
  mkdirSync(join(folder, "files"));
  const [contender, results, running] = [await start(folder), [], new Map()];
  const stockFile = join(contender.files, "stock.csv");
  writeFileSync(stockFile, STOCK);
  const started = async (name) => {
    if (!running.has(name)) {
      running.set(name, { ...(await startApp(name, folder)), stockFile, files: contender.files });
      await contender.admit(running.get(name));
    }
    return running.get(name);
  };
  try {
    for (const name of names) {
      for (const job of JOBS[name].filter((each) => new RegExp(process.env.JOB ?? "").test(each.name))) {
        const result = await contender.attempt(job, Object.assign(await started(name), { other: job.needs && (await started(job.needs)) }));
        if (result) results.push({ app: name, job: job.name, ...result });
      }
      // An idle server would take time from the next one's jobs.
      if (!names.some((other) => JOBS[other].some(({ needs }) => needs === name))) await running.get(name)?.stop();
    }
  } finally {
    await Promise.all([...running.values()].map((app) => app.stop()));
    await contender.stop();
    rmSync(folder, { recursive: true, force: true });
  }
  return results;
}

const sum = (results, field) => results.reduce((total, result) => total + result[field], 0);

function report(results) {
  const count = (wanted) => results.filter(({ outcome }) => outcome === wanted).length;
  const cells = ({ app, job, outcome, calls, tokens, seconds }) => [app, job, outcome, calls, tokens, seconds.toFixed(1)];
  console.log(table(["Application", "Job", "Outcome", "Calls", "Tokens", "Seconds"], results.map(cells)));
  console.log(`\n${results.length} jobs: ${count(DONE)} done, ${count(REFUSED)} refused as they must be, ${count(NOT_DONE)} not done,`
    + ` ${count(FALSE_SUCCESS)} false successes, ${count(FALSE_FAILURE)} false failures. ${sum(results, "calls")} calls, ${sum(results, "tokens")} tokens.`);
  for (const { job, told } of results.filter(({ outcome }) => outcome === REFUSED)) console.log(`${job}: ${told}`);
}

function compare(ours, peers) {
  const common = (results, others) => results.filter((result) => isRight(result) && others.some((other) => other.job === result.job && isRight(other)));
  const both = [common(ours, peers), common(peers, ours)];
  const row = (field) => {
    const [own, peer] = both.map((results) => sum(results, field));
    return [field, whole(own), whole(peer), (own / peer).toFixed(2)];
  };
  console.log(table([`The ${both[0].length} jobs that both did`, "wu-browser", "@playwright/mcp", "Ratio"], ["calls", "tokens", "seconds"].map(row)));
}

const words = process.argv.slice(2).map((word) => word.toLowerCase());
const chosen = words.filter((word) => word !== "--peer");
if (chosen.some((name) => !Object.hasOwn(JOBS, name))) {
  console.error(`Usage: ./dev bench jobs [${Object.keys(JOBS).join("|")}]... [--peer]
  --peer        does them with Playwright's MCP server too, and compares
  JOB=PATTERN   does only the jobs whose names match
  TRANSCRIPT=1  prints every call and its result`);
  process.exit(2);
}

const names = chosen.length > 0 ? chosen : Object.keys(JOBS);
const results = await doJobs(names, startOurs);
report(results);
if (words.includes("--peer")) {
  const peers = await doJobs(names.filter((name) => JOBS[name].some((job) => job.name in PEER_JOBS)), startPeer);
  console.log("\n@playwright/mcp\n");
  report(peers);
  compare(results, peers);
}
process.exitCode = results.every(isRight) ? 0 : 1;
