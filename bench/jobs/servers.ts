// Starts and stops the processes that serve an application.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { openSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const START_MS = 180_000;

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Waits until `isReady` says so, and gives the function that stops it. */
export async function serve([program, ...args], folder, env, isReady) {
  const log = join(folder, "server.log");
  const server = spawn(program, args, { cwd: folder, env, stdio: ["ignore", openSync(log, "a"), openSync(log, "a")] });
  const exited = once(server, "exit");
  const stop = async () => {
    // PHP's server leaves its workers running when it ends.
    if (server.exitCode === null) spawnSync("pkill", ["-P", `${server.pid}`]);
    server.kill("SIGTERM");
    await exited;
  };
  for (const deadline = Date.now() + START_MS; !(await isReady()); await sleep(200)) {
    if (server.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${basename(folder)} did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
    }
  }
  return stop;
}
