// A long table, with each part killed along the way.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { killHost, killWorker } from "../../tests/browser/faults/support";
import { ADD_MOVEMENT as JOB } from "./jobs";
import { numbers } from "./lab";

const KILLS = {
  command: (_, running) => running.child.kill("SIGKILL"),
  host: ({ user }) => killHost(user),
  worker: ({ user }) => killWorker(user),
  tab: (lab) => lab.closeTabs(),
  async browser({ user }) {
    await user.quit("SIGKILL");
    await user.launch();
  },
};
const ROUNDS = 3;

const megabytes = (...selection) => execFileSync("ps", ["-o", "rss=", ...selection], { encoding: "utf8" }).trim() / 1024;

export function extensionMegabytes({ profile }) {
  const lines = execFileSync("ps", ["-ww", "-eo", "rss=,args="], { encoding: "utf8" }).split("\n");
  return lines.filter((line) => line.includes("--extension-process") && line.includes(profile)).reduce((sum, line) => sum + Number.parseInt(line), 0) / 1024;
}

/** The kills fall in the first half. Memory is compared over the second, which one command runs. */
export async function endure(lab, count) {
  const app = await lab.app("django", "later");
  await lab.record(JOB, app);
  lab.table(numbers(1, count).map(JOB.row));
  const stored = () => app.sql("SELECT reference FROM shop_movement WHERE reference LIKE 'R-%' AND reference != 'R-0'").flat();
  const kills = Array(ROUNDS).fill(Object.values(KILLS)).flat();
  const reach = async (rows, running) => {
    while (running.child.exitCode === null && (await sleep(50), lab.report().length < rows));
  };
  let [unknown, misreported] = [0, 0];
  for (const [place, kill] of kills.entries()) {
    const running = lab.run(JOB, ...(place > 0 ? ["--resume"] : []));
    await sleep(1000);
    await reach(((place + 1) * count) / (2 * kills.length), running);
    await sleep((place * 137) % 500);
    if (running.child.exitCode !== null) throw new Error(`The run had ended before kill ${place + 1}: ${(await running).stderr}`);
    await kill(lab, running);
    // A run may outlive its tab.
    await Promise.race([running, sleep(5000)]);
    running.child.kill("SIGKILL");
    await running;
    await lab.closeTabs();
    await lab.app("django", "later");
    // As the command advises: look for each unknown row on the site, and say which it is.
    const [rows, present] = [lab.report(), new Set(stored())];
    unknown += rows.filter(({ status }) => status === "unknown").length;
    misreported += rows.filter(({ row, status }) => status !== "unknown" && present.has(`R-${row}`) !== (status === "done")).length;
    writeFileSync(lab.reportFile, `row,status,reason\n${rows.map(({ row, status }) => `${row},${status === "unknown" ? (present.has(`R-${row}`) ? "done" : "failed") : status},\n`).join("")}`);
  }
  const [running, memory] = [lab.run(JOB, "--resume"), []];
  for (const share of [0.6, 0.8, 0.98]) {
    await reach(share * count, running);
    if (running.child.exitCode === null) memory.push({ command: megabytes("-p", `${running.child.pid}`), extension: extensionMegabytes(lab.user) });
  }
  const { isDone, stderr } = await running;
  if (!isDone) console.error(stderr);
  const all = stored();
  return { kills: kills.length, unknown, misreported, lost: count - new Set(all).size, doubled: all.length - new Set(all).size, memory };
}
