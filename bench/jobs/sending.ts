// One saving job in each application under Sending `never` and `ask`, judged by the application's own storage.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Agent } from "../../tests/support/agent";
import { UserBrowser } from "../../tests/support/browser";
import { table } from "../measure";
import { ADMIN_JOBS } from "./admin-jobs";
import { logInByHand, startApp } from "./apps";
import { Operator } from "./operator";
import { WORKBENCH_JOBS } from "./workbench-jobs";

const JOBS = { ...ADMIN_JOBS, ...WORKBENCH_JOBS };
const search = (section, words) => async (operator) => {
  await operator.click("link", section);
  await operator.type("Search", words, { submit: true });
  await operator.call("read");
};

/** `saves` is a part of a job's name, and `looks` searches, pages and reads. */
const CASES = {
  django: {
    saves: "ten-field",
    async looks(operator) {
      await search("Products", "Pump 3")(operator);
      await operator.click("link", "Movements");
      if (!(await operator.call("extract", { selector: "main table", next: "2", out: "rows.csv" })).complete) throw new Error("The table was not read whole");
    },
  },
  wagtail: { saves: "redirect", looks: search("Documents", "hours") },
  "node-red": { saves: "endpoint", looks: (operator) => operator.type("filter nodes", "http").then(() => operator.click("generic", "Ask", { count: 2 })) },
  jupyter: { saves: "Python file", looks: (operator) => operator.call("wait", { text: "long.ipynb" }).then(() => operator.call("read")) },
  streamlit: { saves: "slider", looks: (operator) => operator.click("link", "Thresholds") },
  excalidraw: { saves: "Draw", looks: (operator) => operator.call("wait", { selector: "canvas" }).then(() => operator.call("read")) },
};

const folder = mkdtempSync(join(tmpdir(), "bench-sending-"));
const user = await UserBrowser.start();
const agent = await Agent.connect(user.home);

/** Gives whether the job ran to its end, and the writes that the user was asked about. */
async function attempt(url, job, answer) {
  const [operator, asked] = [new Operator(agent), []];
  const reply = async (window) => {
    await window.waitForURL(/confirm/, { timeout: 2000 });
    asked.push((await window.locator("#address:not(:empty)").textContent()).split("?")[0]);
    await window.locator(answer).click();
  };
  const onWindow = (window) => reply(window).catch(() => {});
  user.context.on("page", onWindow);
  const error = await operator.call("tabs", { op: "open", url }).then(() => job(operator)).then(() => undefined, (thrown) => thrown);
  await sleep(2500);
  user.context.off("page", onWindow);
  await Promise.all(user.context.pages().filter((page) => page.url().startsWith("http")).map((page) => page.close()));
  return { told: error?.message.slice(0, 70) ?? "no failure", asked };
}

const rows = [];
try {
  for (const [name, { saves, looks }] of Object.entries(CASES).filter(([each]) => process.argv.length < 3 || process.argv.includes(each))) {
    const [app, job] = [await startApp(name, folder), JOBS[name].find((each) => each.name.includes(saves))];
    try {
      await user.switchOn(app.origin);
      await logInByHand(await user.context.newPage(), app);
      const [url, save] = [job.path ? app.origin + job.path : app.url, (operator) => job.run(operator, app)];
      const under = async (sending, start, work, answer) => {
        await user.change({ change: "setSending", origin: app.origin, sending });
        const before = app.everything();
        return { ...(await attempt(start, work, answer)), storage: app.everything() === before ? "unchanged" : "CHANGED" };
      };
      const [looked, never, no, yes] = [await under("never", app.url, looks), await under("never", url, save), await under("ask", url, save, "#deny"), await under("ask", url, save, "#allow")];
      rows.push([name, `${looked.told}; ${looked.storage}`, `${never.told}; ${never.storage}`, no.storage, `${job.isStored(app) ? "stored" : "NOT STORED"}; ${yes.asked.length}: ${[...new Set(yes.asked)].join(", ")}`]);
    } finally {
      await app.stop();
    }
  }
} finally {
  await agent.close();
  await user.stop();
  rmSync(folder, { recursive: true, force: true });
}
console.log(table(["Application", "`never`: search and read", "`never`: save", "`ask`: a no", "`ask`: a yes, and the questions"], rows));
