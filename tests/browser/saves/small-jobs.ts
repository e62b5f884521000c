// Records a job in a small page, and runs it for a table.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { command, file, recipe } from "../recipes/shelf";

export const body = async (request) => `${Buffer.concat(await request.toArray())}`;
export const html = (response, text) => response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(`<!doctype html>${text}`);
export const json = (response, value, status = 200) =>
  response.writeHead(status, { "content-type": "application/json", "access-control-allow-origin": "*", "access-control-allow-methods": "*" }).end(JSON.stringify(value));

export async function record(agent, url, job, params) {
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url });
  await job();
  await recipe(agent, "save", "job", { params });
}

let report;

/** Gives each row's status. With `--resume` it goes on from the last run's report. */
export async function run(user, csv, ...more) {
  if (!more.includes("--resume")) report = join(user.folder, `${randomUUID()}.csv`);
  await command(user, "run", "job", "--csv", file(user, "rows.csv", csv), "--report", report, ...more);
  return readFileSync(report, "utf8").trim().split("\n").slice(1).map((line) => line.split(",")[1]);
}

/** A call's result or its failure, as text. */
export const told = async (agent, name, params) => (await agent.raw(name, params)).content[0].text;
