// What a job is, and where the jobs of a set are found.

import { readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tests/support/paths";

export type Cell = string | number | null;
export type Row = Record<string, any>;
/** What the applications store, by kind of record. records.ts names the kinds and their fields. */
export type Records = Record<string, Row[]>;
export type AppName = "django" | "redmine" | "wordpress" | "mediawiki" | "jupyter";

export interface App {
  origin: string;
  url: string;
  folder: string;
  loginPath?: string;
  sql(query: string): Cell[][];
  stop(): Promise<void>;
}

/** The user's folders, which are laid out alike for each server. */
export interface Desk {
  folder: string;
  files: string;
  downloads: string;
}

export type Office = Record<AppName, App> & Desk;

export interface Job {
  apps: AppName[];
  /** It runs just before the job, so that no earlier job can have spoiled its records. */
  seed?(office: Office): void;
  words(office: Office): string;
  /** Turns the records from before the job into those that must be stored after it. Any other difference is wrong. */
  change?(records: Records): void;
  /** The numbers that the answer must hold, and no others. */
  answer?(records: Records): number[];
  /** The rows of the CSV file that must be saved, each with the cells that its line must hold. */
  saved?(records: Records): Cell[][];
}

export type NamedJob = Job & { name: string };

export function loadJobs(set: string, pattern: RegExp): Promise<NamedJob[]> {
  const folder = join(ROOT, "bench/model", set);
  const names = readdirSync(folder).map((file) => file.replace(/\.ts$/, "")).filter((name) => pattern.test(name));
  return Promise.all(names.toSorted().map(async (name) => ({ name, ...(await import(join(folder, `${name}.ts`))).default })));
}

/** Changes each row that has all the values in `where`. A job that matches nothing is written wrongly. */
export function update(rows: Row[], where: Row | ((row: Row) => boolean), values: Row | ((row: Row) => Row)): void {
  for (const row of matching(rows, where)) Object.assign(row, typeof values === "function" ? values(row) : values);
}

export function remove(rows: Row[], where: Row | ((row: Row) => boolean)): void {
  for (const row of matching(rows, where)) rows.splice(rows.indexOf(row), 1);
}

export function matching(rows: Row[], where: Row | ((row: Row) => boolean)): Row[] {
  const found = rows.filter((row) => (typeof where === "function" ? where(row) : Object.entries(where).every(([field, value]) => row[field] === value)));
  if (found.length === 0) throw new Error(`No record matches ${typeof where === "function" ? where : JSON.stringify(where)}`);
  return found;
}
