// Judges a job by the applications' storage, the saved files and the answer.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Cell, Job, Office, Records, Row } from "./job";
import { readRecords } from "./records";

/** A new record may have any id. */
function lines(records: Records, before: Records): string[] {
  return Object.entries(records).flatMap(([kind, rows]) => {
    const known = new Set(before[kind].map(({ id }) => id));
    const fields = ({ id, ...row }: Row): [string, Cell][] => Object.entries(known.has(id) ? { id, ...row } : row);
    return rows.map((row) => `${kind} ${fields(row).filter(([, cell]) => cell !== undefined).map(([field, cell]) => `${field}=${JSON.stringify(`${cell}`)}`).toSorted().join(" ")}`);
  });
}

/** Each line of `others` cancels only one, so that a record which is stored twice is left over. */
function without(all: string[], others: string[]): string[] {
  const left = [...others];
  return all.filter((line) => !left.includes(line) || !left.splice(left.indexOf(line), 1));
}

function csvFilesSince(folder: string, time: number): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path));
  return paths.filter((path) => path.endsWith(".csv") && statSync(path).ctimeMs >= time);
}

/** Any order, any further columns and a line of headings are allowed. */
function holdsRows(path: string, rows: Cell[][]): boolean {
  const found = readFileSync(path, "utf8").split("\n").filter((line) => line.trim());
  const holds = (line: string, cell: Cell): boolean => new RegExp(`(?<![\\w.-])${`${cell}`.replaceAll(/[^\w ]/g, "\\$&")}(\\.0+)?(?![\\w.-])`).test(line);
  return found.length <= rows.length + 1 && rows.every((row) => found.filter((line) => row.every((cell) => holds(line, cell))).length === 1);
}

const sorted = (numbers: number[]): string => numbers.toSorted((a, b) => a - b).join(" ");
const numbersIn = (answer: string): string => sorted((answer.match(/-?\d+(\.\d+)?/g) ?? []).map(Number));
/** A comma may part two numbers, or mark the thousands of one. */
const gives = (answer: string, numbers: number[]): boolean => [answer, answer.replaceAll(",", "")].some((reading) => numbersIn(reading) === sorted(numbers));

export type Judge = (answer: string) => string[];

/** Notes how things stand before the job, and gives the function that lists what is wrong after it. */
export function judgeOf(job: Job, office: Office): Judge {
  const [before, began] = [readRecords(office, job.apps), Date.now()];
  const after = structuredClone(before);
  job.change?.(after);
  const [wanted, numbers, rows] = [lines(after, before), job.answer?.(before), job.saved?.(before)];
  return (answer) => {
    const stored = lines(readRecords(office, job.apps), before);
    const faults = [...without(wanted, stored).map((line) => `missing: ${line}`), ...without(stored, wanted).map((line) => `unwanted: ${line}`)];
    if (numbers && !gives(answer, numbers)) faults.push(`the answer is ${sorted(numbers)}`);
    if (rows && !csvFilesSince(office.folder, began).some((path) => holdsRows(path, rows))) faults.push(`no new CSV file has just the ${rows.length} rows`);
    return faults;
  };
}
