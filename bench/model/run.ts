// A benchmark in which a language model is the MCP client, and does an office's jobs in real applications.

import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { report } from "./report";
import { serve } from "./serve";
import { SERVERS } from "./servers";
import type { Result } from "./stage";

/** npm has left the folder in which the command was given. */
const result = (path: string): Result => JSON.parse(readFileSync(resolve(process.env.INIT_CWD ?? "", path), "utf8"));

const [command, first, second] = process.argv.slice(2);
if (command === "serve" && Object.hasOwn(SERVERS, first) && ["tuning", "final"].includes(second)) {
  await serve(first, second);
} else if (command === "report" && second) {
  console.log(report(result(first), result(second)));
} else {
  console.error(`Usage: ./dev bench model serve ${Object.keys(SERVERS).join("|")} tuning|final
       ./dev bench model report A.json B.json
  JOB=PATTERN  serves only the jobs whose names match
  RESULTS=DIR  keeps transcript.txt and result.json in this folder, given by its full path`);
  process.exitCode = 2;
}
