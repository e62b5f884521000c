// Takes a workbook of each job to its end, from the manager and from the command. docs/benchmarks.md gives the method.
import { parseArgs } from "node:util";
import { startApp } from "../jobs/apps";
import { Lab } from "../recipes/lab";
import { JOBS } from "./jobs";
import { large } from "./large";
import { Sheet } from "./sheet";
import { byCommand, byManager, record } from "./trial";

const USAGE = `Usage: ./dev bench runs [large|${JOBS.map(({ name }) => name).join("|")}]... [--rows N]`;
const UPSETS = ["manager closed", "browser restarted", "sheet sorted"];

const { values, positionals } = parseArgs({ allowPositionals: true, options: { rows: { type: "string", default: "50" } } });
const isWanted = (name) => positionals.length === 0 || positionals.includes(name);
if (positionals.some((name) => name !== "large" && JOBS.every((job) => job.name !== name))) throw new Error(USAGE);

/** Each job is rehearsed once: in the manager if it was recorded by hand, and else by the command. */
async function tryJob(lab, job, apps) {
  await record(lab, job, apps);
  const place = JOBS.indexOf(job);
  const ways = [["manager", byManager, UPSETS[place % 3], job.byHand], ["command", byCommand, UPSETS[1 + (place % 2)], job.byAgent]];
  for (const [turn, [way, run, upset, rehearses]] of ways.entries()) {
    const sheet = new Sheet(job, apps, lab.folder, 1 + turn * values.rows, +values.rows);
    const { good, once, strays, misreported, settled, rehearsal, reasons } = await run(lab, sheet, { upset, rehearses });
    const rehearsed = rehearsal ? `${rehearsal.touched} | ${rehearsal.unshown}` : " | ";
    console.log(`| ${job.name} | ${way} | ${upset} | ${once} of ${good} | ${strays} | ${misreported} | ${settled} | ${rehearsed} |`);
    const isWrong = once < good || strays + misreported + (rehearsal ? rehearsal.touched + rehearsal.unshown : 0) > 0;
    if (isWrong) console.log([...new Set(reasons)].join("\n"));
    if (isWrong) process.exitCode = 1;
    await lab.closeTabs();
  }
}

const [lab, started] = [await Lab.start(), {}];
try {
  console.log("| Job | From | Midway | Stored once | Other records | Wrong statuses | Settled by hand | Tables that the rehearsal changed | Rows that it showed wrongly |");
  for (const job of JOBS.filter(({ name }) => isWanted(name))) {
    for (const name of job.apps) started[name] ??= await startApp(name, lab.folder);
    await tryJob(lab, job, Object.fromEntries(job.apps.map((name) => [name, started[name]]))).catch((error) => {
      console.log(`${job.name} broke off: ${error.stack} ${error.cause ?? ""}`);
      process.exitCode = 1;
    });
  }
  if (isWanted("large")) await large(lab);
} finally {
  await Promise.all(Object.values(started).map((app) => app.stop()));
  await lab.stop();
}
