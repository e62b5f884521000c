// Records one application's job through the proxy, and runs its rows through their faults.

import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { startApp } from "../jobs/apps";
import { Lab, numbers } from "../recipes/lab";
import { isBadRow } from "./fates";
import { Interceptor } from "./interceptor";
import { killWorker } from "./kills";
import { Ledger } from "./ledger";
import { startProxy } from "./proxy";

/** How long the tabs of a command that has ended are given to send something late. */
const SETTLE_MS = 1500;

/** Runs the command until it has reached every row, and then once more. A row meets its fault only the first time that it runs. */
async function runRows(lab, job, rows, faults, { proxy, interceptor, ledger }) {
  const pending = (interceptor.faults = new Map(faults));
  // A report knows a row that may have been stored by its values, so only one that has failed is mended.
  const isSpoilt = (row) => isBadRow(job, faults.get(row)) && (ledger.accounts.get(row) ?? []).every(({ status }) => status !== "failed");
  const values = (row) => (isSpoilt(row) ? job.spoil(job.row(row)) : job.row(row));
  const command = async (...args) => {
    lab.writeRows(rows.map(values));
    await expect.poll(async () => (await lab.user.ui({ request: "overview" })).host, { timeout: 60_000 }).toBe("connected");
    const ended = await lab.user.unwatched(async () => {
      const running = lab.run(job, "--keep-going", ...args);
      interceptor.kill = (part) => (part === "command" ? running.child.kill("SIGKILL") : killWorker(lab.user));
      const result = await running;
      do await sleep(SETTLE_MS);
      while (proxy.busy > 0 || interceptor.busy > 0);
      return result;
    });
    ledger.judge(rows, lab.report());
    for (const row of ledger.accounts.keys()) pending.delete(row);
    return ended;
  };
  for (let reached = 0; reached < rows.length; reached = ledger.accounts.size) {
    const { stderr } = await command(...(reached > 0 ? ["--resume"] : []));
    if (ledger.accounts.size === reached) throw new Error(`The run does not get past row ${reached}: ${stderr}`);
  }
  await command("--resume");
}

/** Each application has a browser of its own, since the tabs that stopped runs leave are kept open to its end. */
export async function tryApp(job, count, faults) {
  const stops = [];
  try {
    const lab = await Lab.start();
    stops.push(() => lab.stop());
    const app = await startApp(job.app, lab.folder);
    stops.push(app.stop);
    const ledger = new Ledger(job, app);
    const interceptor = new Interceptor(job, app, ledger);
    const proxy = await startProxy(app.origin, interceptor);
    stops.push(proxy.stop);
    const proxied = { ...app, origin: proxy.origin };
    await lab.admit(proxied);
    const { transcript } = await lab.record(job, proxied);
    ledger.look();
    if (!ledger.isWhole(0) || !interceptor.saved.has(0)) throw new Error(`The recording's own row was not stored, or its save was not seen:\n${transcript.join("\n")}\n${interceptor.log.map(({ line }) => line).join("\n")}`);
    const [rows, recipe, began] = [numbers(1, count), await lab.user.command("recipes", job.name), performance.now()];
    await runRows(lab, job, rows, faults, { proxy, interceptor, ledger });
    return { job, rows, faults, ledger, recipe, log: interceptor.log, struck: interceptor.struck, seconds: (performance.now() - began) / 1000 };
  } finally {
    for (const stop of stops.toReversed()) await stop();
  }
}
