// Prints the counts of the benchmark of saves, and the evidence for each row that went wrong.

import { table } from "../measure";
import { FATES, isBadRow } from "./fates";

const UNTOUCHED_GOAL = 0.98;
const STATUSES = ["done", "failed", "unknown"];
const share = (part, all) => (all > 0 ? `${part} of ${all} (${((100 * part) / all).toFixed(1)}%)` : "none");

/** A row that stopped before its save never met its fault, and so counts as untouched. */
function rowsOf({ job, rows, faults, struck, ledger }) {
  return rows.map((row) => ({
    app: job.app,
    row,
    fate: struck.has(row) || isBadRow(job, faults.get(row)) ? faults.get(row).fate : undefined,
    first: ledger.firstStatus(row),
    last: ledger.lastStatus(row),
    isFalseDone: ledger.falseDone.has(row),
    isFalseFailed: ledger.falseFailed.has(row),
    isDoubled: ledger.recordsOf(row).length > 1,
  }));
}

const wrongs = ({ fate, first, last, isFalseDone, isFalseFailed, isDoubled }) => [
  isFalseDone && "FALSE DONE",
  isFalseFailed && "FALSE FAILED",
  isDoubled && "STORED TWICE",
  !fate && first !== "done" && "untouched, and not done",
  last === "failed" && "still failed at the end",
].filter(Boolean);

export function explain(result) {
  const { job, ledger, log, recipe, seconds } = result;
  const shown = rowsOf(result).filter((each) => process.env.TRANSCRIPT || wrongs(each).length > 0);
  console.error(`\n== ${job.app}: ${result.rows.length} rows in ${seconds.toFixed(0)} s`);
  if (shown.length > 0) console.error(JSON.stringify(JSON.parse(recipe)));
  for (const each of shown) {
    console.error(`\nRow ${each.row}, ${each.fate ?? "no fault"}: ${wrongs(each).join(", ") || "right"}. It has ${JSON.stringify(ledger.recordsOf(each.row))}`);
    for (const { status, reason, stored } of ledger.accounts.get(each.row) ?? []) console.error(`  called ${status}, with ${stored} stored: ${reason}`);
    for (const { line } of log.filter(({ row }) => row === each.row).slice(0, 20)) console.error(`  ${line}`);
  }
}

function counts(rows) {
  const count = (test) => rows.filter(test).length;
  return {
    wrong: ["isFalseDone", "isFalseFailed", "isDoubled"].map((field) => count((row) => row[field])),
    faulted: count(({ fate }) => fate),
    untouched: count(({ fate }) => !fate),
    untouchedDone: count(({ fate, first }) => !fate && first === "done"),
    unknown: count(({ last }) => last === "unknown"),
    called: STATUSES.map((status) => count(({ first }) => first === status)),
  };
}

/** Gives whether every goal was met. */
export function summarise(results) {
  const all = results.flatMap(rowsOf);
  const byApp = (name, rows, seconds) => {
    const { wrong, faulted, untouched, untouchedDone, unknown } = counts(rows);
    return [name, rows.length, faulted, ...wrong, share(untouchedDone, untouched), share(unknown, rows.length), seconds.toFixed(0)];
  };
  const byFate = (fate) => {
    const { faulted, called, wrong } = counts(all.filter((row) => row.fate === fate));
    return [fate, faulted, ...called, ...wrong];
  };
  const wrongHeads = ["False `done`", "False `failed`", "Stored twice"];
  console.log(table(["Application", "Rows", "With a fault", ...wrongHeads, "Untouched rows `done`", "`unknown`", "Seconds"], [
    ...results.map((result) => byApp(result.job.app, rowsOf(result), result.seconds)),
    byApp("All", all, results.reduce((sum, { seconds }) => sum + seconds, 0)),
  ]));
  console.log(`\n${table(["Fate", "Rows", ...STATUSES.map((status) => `\`${status}\``), ...wrongHeads], Object.keys(FATES).map(byFate))}`);
  const { wrong, untouched, untouchedDone } = counts(all);
  return wrong.every((count) => count === 0) && untouchedDone >= UNTOUCHED_GOAL * untouched;
}
