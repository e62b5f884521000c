// Puts a job's sample records into the applications, by SQL or by their own commands.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { App, Cell, Row } from "./job";

export const numbered = <T>(count: number, make: (n: number) => T): T[] => Array.from({ length: count }, (_, place) => make(place + 1));
export const csv = (rows: Cell[][]): string => rows.map((row) => `${row.map((cell) => (`${cell}`.includes(",") ? `"${cell}"` : cell))}\n`).join("");

const literal = (cell: Cell | undefined): string => (typeof cell === "string" ? `'${cell.replaceAll("'", "''")}'` : `${cell ?? "NULL"}`);

/** For the applications on SQLite. */
export function insert(app: App, table: string, rows: Row[]): void {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  app.sql(`INSERT INTO ${table} (${names}) VALUES ${rows.map((row) => `(${names.map((name) => literal(row[name]))})`)}`);
}

export function addFiles(folder: string, texts: Record<string, string>): void {
  for (const [path, text] of Object.entries(texts)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}

export const addProducts = (django: App, rows: Row[]): void => insert(django, "shop_product", rows.map((row) => ({ in_stock: 1, datasheet: "", ...row })));

/** The ids of Redmine's default data. */
export const TRACKER = { bug: 1, feature: 2, support: 3 };
export const STATUS = { new: 1, inProgress: 2, resolved: 3, feedback: 4, closed: 5 };
export const PRIORITY = { low: 1, normal: 2, high: 3, urgent: 4 };
const STAMPS = { created_on: "2024-03-01 09:00:00", updated_on: "2024-03-01 09:00:00" };

/** Makes a project with these issues, and with the same modules, trackers and members as the first. */
export function addProject(redmine: App, name: string, issues: Row[]): void {
  const [[id, edge, last]] = redmine.sql("SELECT max(id) + 1, max(rgt), (SELECT max(id) FROM issues) FROM projects") as number[][];
  insert(redmine, "projects", [{ id, name, identifier: name.toLowerCase(), lft: edge + 1, rgt: edge + 2, ...STAMPS }]);
  for (const [table, field] of [["enabled_modules", "name"], ["projects_trackers", "tracker_id"], ["members", "user_id"]]) {
    redmine.sql(`INSERT INTO ${table} (project_id, ${field}) SELECT ${id}, ${field} FROM ${table} WHERE project_id = 1`);
  }
  redmine.sql(`INSERT INTO member_roles (member_id, role_id) SELECT id, (SELECT role_id FROM member_roles WHERE id = 1) FROM members WHERE project_id = ${id}`);
  const usual = { project_id: id, tracker_id: TRACKER.bug, status_id: STATUS.new, priority_id: PRIORITY.normal, author_id: 1, lft: 1, rgt: 2, ...STAMPS };
  if (issues.length > 0) insert(redmine, "issues", issues.map((issue, place) => ({ id: last + place + 1, root_id: last + place + 1, ...usual, ...issue })));
}

/** Runs PHP inside WordPress as its administrator, once for each `$row`. */
export function inWordpress(wordpress: App, code: string, rows: unknown[]): void {
  const script = `require 'site/wp-load.php'; wp_set_current_user(1); foreach (json_decode($argv[1], true) as $row) { ${code}; }`;
  execFileSync("php", ["-r", script, JSON.stringify(rows)], { cwd: wordpress.folder, stdio: "pipe" });
}

export function addPosts(wordpress: App, posts: Row[]): void {
  inWordpress(wordpress, "wp_insert_post($row + ['post_status' => 'publish', 'post_content' => 'Sample text.', 'post_date' => '2021-03-01 09:00:00'])", posts);
}

export function addPages(mediawiki: App, texts: Record<string, string>): void {
  const folder = mkdtempSync(join(mediawiki.folder, "pages-"));
  addFiles(folder, texts);
  const env = { ...process.env, MW_CONFIG_FILE: join(mediawiki.folder, "LocalSettings.php") };
  // The queued work fills the categories and the search index.
  for (const [script, ...args] of [["importTextFiles.php", "--user=Admin", "--overwrite", ...Object.keys(texts)], ["runJobs.php"]]) {
    execFileSync("php", [join("/usr/share/mediawiki/maintenance", script), ...args], { cwd: folder, env, stdio: "pipe" });
  }
}
