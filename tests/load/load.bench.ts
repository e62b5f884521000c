// 10,000 calls. The faults fall in the first half, so that the second shows memory with no restart.

import { execFileSync } from "node:child_process";
import { hostPid } from "../browser/faults/support";
import { test } from "../support";
import { scriptBytes } from "../support/devtools";
import { runLoad } from "./scenario";

test.use({ ownBrowser: {} });

/** Megabytes, resident but for the scripts', after the browser has collected its garbage. */
async function memory(user, site) {
  const pages = user.context.pages().filter((page) => page.url().startsWith(site.origin));
  await (await user.ownPage()).requestGC();
  const scripts = await Promise.all(pages.map((page) => scriptBytes(page)));
  const { processInfo } = await (await user.cdp.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const pids = [hostPid(user), ...processInfo.map(({ id }) => id)].join();
  const lines = execFileSync("ps", ["-ww", "-o", "rss=,args=", "-p", pids], { encoding: "utf8" }).split("\n");
  const sum = (matches) => +(lines.filter(matches).reduce((total, line) => total + Number.parseInt(line), 0) / 1024).toFixed(1);
  return {
    host: sum((line) => line.includes(" host ")),
    "worker's process": sum((line) => line.includes("--extension-process")),
    "pages' scripts": +(scripts.reduce((total, bytes) => total + bytes) / 2 ** 20).toFixed(1),
    "pages' processes": sum((line) => line.includes("--type=renderer") && !line.includes("--extension-process")),
  };
}

test("load", async ({ user, site, newAgent }) => {
  const samples = {};
  const onProgress = async (ended) => {
    if (ended >= 5000 && ended % 1000 === 0) samples[`${ended} calls`] = await memory(user, site);
  };
  const faultsAt = Array.from({ length: 15 }, (_, index) => 300 * (index + 1));
  console.table([await runLoad({ user, site, newAgent }, { calls: 10_000, faultsAt, onProgress })]);
  console.table(samples);
});
