// Starts the applications and one MCP server, and answers the bridge until it says to quit.

import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { ROOT } from "../../tests/support/paths";
import { startApp } from "../jobs/apps";
import { type App, type Desk, loadJobs, type Office } from "./job";
import { SERVERS } from "./servers";
import { Stage } from "./stage";

const COMMANDS = `Commands:
  tools                print the server's instructions and tools
  next [ANSWER]        end the present job, and print the next one
  call TOOL            call a tool, with its JSON arguments on standard input
  read PATH [PATTERN]  print a file that a job or a result names, or its lines that match; counts as a call
  write PATH           save standard input as a file; counts as a call
  quit                 stop everything`;

async function obey(stage: Stage, [command, ...args]: string[], input: string): Promise<string> {
  if (command === "tools") return stage.tools();
  if (command === "next") return stage.next(args.join(" "));
  if (command === "call" && args.length === 1) return stage.call(args[0], JSON.parse(input.trim() || "{}"));
  if (command === "read" && args[0]) return stage.read(args[0], args[1]);
  if (command === "write" && args[0]) return stage.write(args[0], input);
  if (command === "quit") return stage.endJob(args.join(" ")).then(() => "Stopping.");
  throw new Error(COMMANDS);
}

/** Commands take turns, so that no call's time is counted twice. */
async function listen(stage: Stage, socket: string, quit: () => void): Promise<() => void> {
  let turn = Promise.resolve();
  const listener = createServer({ requestTimeout: 0 }, (request, response) => {
    turn = turn.then(async () => {
      const { words, input } = (await json(request)) as { words: string[]; input: string };
      if (words[0] === "quit") response.on("close", quit);
      response.end(await obey(stage, words, input));
    }).catch((error: Error) => void response.writeHead(400).end(error.message));
  });
  await once(listener.listen(socket), "listening");
  return () => listener.close();
}

export async function serve(server: string, set: string): Promise<void> {
  const jobs = await loadJobs(set, new RegExp(process.env.JOB ?? ""));
  // The model is told of the desk alone, so the applications' storage and the verdicts lie elsewhere.
  const [folder, backstage] = ["desk-", "bench-model-"].map((prefix) => mkdtempSync(join(tmpdir(), prefix)));
  const desk: Desk = { folder, files: join(folder, "files"), downloads: join(folder, "downloads") };
  const results = process.env.RESULTS ?? mkdtempSync(join(tmpdir(), `results-${server}-${set}-`));
  const home = join(backstage, "home");
  for (const path of [desk.files, desk.downloads, results, home]) mkdirSync(path, { recursive: true });
  const stops: (() => unknown)[] = [];
  const quitting = new AbortController();
  const ended = once(quitting.signal, "abort");
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => quitting.abort());
  try {
    const apps: Record<string, App> = {};
    for (const name of new Set(jobs.flatMap((job) => job.apps))) {
      apps[name] = await startApp(name, backstage);
      stops.push(apps[name].stop);
    }
    const started = await SERVERS[server](Object.values(apps), desk, home);
    stops.push(() => started.client.close());
    const stage = await Stage.start(started, { ...apps, ...desk } as Office, jobs, results, { server, set });
    copyFileSync(join(ROOT, "bench/model/bridge.mjs"), join(folder, "bridge.mjs"));
    stops.push(await listen(stage, join(folder, "socket"), () => quitting.abort()));
    console.log(`bridge: ${join(folder, "bridge.mjs")}\npid: ${process.pid}\nresults: ${results}\n${COMMANDS}`);
    await ended;
  } finally {
    await Promise.allSettled(stops.map((stop) => stop()));
    for (const path of [folder, backstage]) rmSync(path, { recursive: true, force: true, maxRetries: 10 });
  }
}
