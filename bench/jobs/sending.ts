// Does every job under Sending `never`, and one or two in each application under `ask`, judged by the application's own storage.
// docs/benchmarks.md gives the method.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../tests/support/agent";
import { UserBrowser } from "../../tests/support/browser";
import { table } from "../measure";
import { STOCK } from "./admin-jobs";
import { JOBS } from "./all-jobs";
import { startApp } from "./apps";
import { logInByHand } from "./login";
import { Operator } from "./operator";
import { CASES } from "./sending-cases";
import { changed } from "./storage";

/** How long a tab stays open after its job, for an autosave. */
const LINGER_MS = 2500;

let pictures = 0;

const chosen = process.argv.slice(2);
if (chosen.some((name) => !Object.hasOwn(CASES, name))) {
  console.error(`Usage: ./dev bench sending [${Object.keys(CASES).join("|")}]...
  SETTING=ask   leaves out the jobs under never
  JOB=PATTERN   does only the jobs whose names match
  TRANSCRIPT=1  prints every call and its result
  SCREENSHOTS=DIR  saves a picture of each question there`);
  process.exit(2);
}
const isChosen = ({ name }) => new RegExp(process.env.JOB ?? "").test(name);

const folder = mkdtempSync(join(tmpdir(), "bench-sending-"));
const stockFile = join(folder, "stock.csv");
writeFileSync(stockFile, STOCK);
const user = await UserBrowser.start();
const agent = await Agent.connect(user.home, { args: ["--files", folder] });

/** Gives how the job ended, the writes that the user was asked about, and the tables and files that it changed. */
async function attempt(app, job, sending, answer) {
  const [operator, asked] = [new Operator(agent), []];
  const reply = async (window) => {
    await window.waitForURL(/confirm/, { timeout: 2000 });
    const rule = (await window.locator("#rule:not(:empty)").textContent()).replace(/^.* cover /, "");
    const isDraft = (await window.title()).includes("filling");
    asked.push(isDraft ? `${rule} (while filling in)` : rule);
    if (process.env.SCREENSHOTS) await window.screenshot({ path: join(process.env.SCREENSHOTS, `${app.name}-${++pictures}.png`) });
    await window.locator(answer(isDraft)).click();
  };
  const onWindow = (window) => reply(window).catch(() => {});
  const set = (setting) => user.change({ change: "setSending", origin: app.origin, sending: setting });
  const open = () => operator.open(job.path ? app.origin + job.path : app.url);
  if (job.prepare) await set("allow").then(open).then(() => job.prepare(operator));
  await set(sending);
  if (job.letThrough) await user.change({ change: "setLetThrough", origin: app.origin, rule: job.letThrough, on: true });
  const before = app.everything();
  user.context.on("page", onWindow);
  const error = await Promise.resolve(job.prepare || open()).then(() => job.run(operator, app)).then(() => undefined, (thrown) => thrown);
  await sleep(LINGER_MS);
  user.context.off("page", onWindow);
  await Promise.all(user.context.pages().filter((page) => page.url().startsWith("http")).map((page) => page.close()));
  return { job, error, asked, changes: changed(before, app.everything()), transcript: operator.transcript };
}

/** Prints the calls of an attempt that went wrong. */
function judged(result, setting, isRight) {
  const { job, error, changes, transcript } = result;
  if (!isRight) process.exitCode = 1;
  if (!isRight || process.env.TRANSCRIPT) console.error(`\n== ${job.name}, under ${setting}. Changed: ${changes.join(", ") || "nothing"}\n${transcript.join("\n")}\n${error ?? ""}`);
  return result;
}

const storage = ({ changes }) => (changes.length > 0 ? `CHANGED: ${changes.join(", ")}` : "unchanged");
const told = ({ error }) => error?.message.slice(0, 90).replaceAll("|", "\\|") ?? "no failure";

async function underNever(name, app) {
  const { looks, more = [] } = CASES[name];
  const rows = [];
  for (const job of [...looks, ...JOBS[name].filter(({ run, needs }) => run && !needs), ...more].filter(isChosen)) {
    const result = await attempt(app, job, "never");
    const isBroken = looks.includes(job) && result.error;
    judged(result, "never", result.changes.length === 0 && !isBroken);
    rows.push([name, job.name, `${isBroken ? "DID NOT WORK: " : ""}${told(result)}`, storage(result)]);
  }
  return rows;
}

async function underAsk(name, app, job) {
  if (!isChosen(job)) return [];
  const no = await attempt(app, job, "ask", (isDraft) => (isDraft && CASES[name].hasDrafts ? "#allow-always" : "#deny"));
  judged(no, "ask, with a no", no.changes.length === 0);
  const yes = await attempt(app, job, "ask", () => "#allow");
  judged(yes, "ask, with a yes", job.isStored(app));
  const listed = ({ asked }) => `${asked.length}: ${[...new Set(asked)].join(", ")}`;
  return [[name, job.name, storage(no), listed(no), job.isStored(app) ? "stored" : "NOT STORED", listed(yes)]];
}

const [never, ask] = [[], []];
try {
  for (const name of chosen.length > 0 ? chosen : Object.keys(CASES)) {
    const app = { ...(await startApp(name, folder)), name, stockFile };
    try {
      await user.switchOn(app.origin);
      await logInByHand(await user.context.newPage(), app);
      if (process.env.SETTING !== "ask") never.push(...(await underNever(name, app)));
      const { saves, once = [] } = CASES[name];
      for (const job of [once, JOBS[name].find((each) => each.name.includes(saves))].flat()) ask.push(...(await underAsk(name, app, job)));
    } finally {
      await app.stop();
    }
  }
} finally {
  await agent.close();
  await user.stop();
  rmSync(folder, { recursive: true, force: true });
}
console.log(table(["Application", "Under `never`", "The agent was told", "Storage"], never));
console.log(`\n${table(["Application", "Job", "`ask`: after a no", "Questions at first", "After a yes", "Questions then"], ask)}`);
