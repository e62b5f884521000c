// Runs a recipe in each application while a proxy gives its saves their fates, and compares the report with what was stored.
// docs/benchmarks.md gives the method.

import { parseArgs } from "node:util";
import { FATES } from "./fates";
import { JOBS } from "./jobs";
import { planEach, planFaults } from "./plan";
import { explain, summarise } from "./tally";
import { tryApp } from "./trial";

function refuse() {
  console.error(`Usage: ./dev bench saves [${JOBS.map(({ app }) => app).join("|")}]... [--rows N | --each] [--seed WORD]
  --rows N      shares N rows among the applications, in place of each one's part of 1,000
  --each        gives each fate once, with an untouched row after it
  --seed WORD   chooses other rows and fates
  FATE=PATTERN  gives only the fates whose names match
  TRANSCRIPT=1  explains every row, and not only the wrong ones`);
  process.exit(2);
}

function readArguments() {
  try {
    return parseArgs({ allowPositionals: true, options: { rows: { type: "string" }, each: { type: "boolean" }, seed: { type: "string", default: "1" } } });
  } catch {
    return refuse();
  }
}

const { values: options, positionals: names } = readArguments();
const fates = Object.keys(FATES).filter((fate) => new RegExp(process.env.FATE ?? "").test(fate));
if (names.some((name) => !JOBS.some(({ app }) => app === name)) || !/^[1-9]\d*$/.test(options.rows ?? "1") || fates.length === 0) refuse();
const jobs = JOBS.filter(({ app }) => names.length === 0 || names.includes(app));

/** Rounding the running total makes the parts add up to the whole. */
function rowsOf(place) {
  const upTo = (end) => jobs.slice(0, end).reduce((sum, { share }) => sum + share, 0);
  const scale = options.rows ? options.rows / upTo(jobs.length) : 1;
  return Math.round(scale * upTo(place + 1)) - Math.round(scale * upTo(place));
}

const results = [];
for (const [place, job] of jobs.entries()) {
  const [seed, count] = [`${options.seed} ${job.app}`, options.each ? 2 * fates.length : rowsOf(place)];
  if (count === 0) continue;
  try {
    results.push(await tryApp(job, count, options.each ? planEach(seed, fates) : planFaults(seed, count, fates)));
    explain(results.at(-1));
  } catch (error) {
    console.error(`\n== ${job.app} was not measured\n`, error);
    process.exitCode = 1;
  }
}
if (results.length > 0 && !summarise(results)) process.exitCode = 1;
