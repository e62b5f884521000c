// Every way of saving, crossed with every fate and each Sending setting. The native tests take a model through these; this
// shows that real pages behave as that model does. It runs a seeded sample, and with WU_BROWSER_WHOLE_MATRIX=1 every case.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { setSending } from "../consent/writes";
import { command, file, recipe } from "../recipes/shelf";
import { desk, FATES, WAYS } from "./desk";

// A save that is not let go meets no fate.
const SETTINGS = { allow: Object.keys(FATES), "ask, with a yes": Object.keys(FATES), "ask, with a no": ["fine"], never: ["fine"] };
const CASES = Object.keys(WAYS).flatMap((way) => Object.entries(SETTINGS).flatMap(([setting, fates]) =>
  fates.flatMap((fate) => ["alone", "beside a heartbeat"].map((company) => ({ way, company, fate, setting })))));
const nameOf = (each) => Object.values(each).join(", ");

/** The first cases in a fixed shuffle that between them have every way under every kind of setting, and every fate. */
function sample() {
  const rank = (each) => createHash("sha256").update(nameOf(each)).digest("hex");
  const met = new Set();
  return CASES.toSorted((a, b) => rank(a).localeCompare(rank(b))).filter(({ way, fate, setting }) => met.size < met.add(way + goes(setting)).add(fate).add(setting).size);
}

function goes(setting) {
  return /allow|yes/.test(setting);
}

/** The status that a row must have, where the answer leaves no doubt. */
function owed({ way, fate, setting }) {
  if (way === "worker") return undefined;
  if (!goes(setting)) return "failed";
  if (fate === "fine" || fate === "slow") return "done";
  const isPlain = fate === "4xx" || (fate.startsWith("refused") && way !== "link");
  return isPlain && way !== "several requests" ? "failed" : undefined;
}

for (const each of process.env.WU_BROWSER_WHOLE_MATRIX ? CASES : sample()) {
  test(`a row's status agrees with the server: ${nameOf(each)}`, async ({ user, site, newSite, agent }) => {
    const app = await desk(site, await newSite("localhost"), each.way, each.company !== "alone");
    await recipe(agent, "record");
    await agent.call("browser_tabs", { op: "open", url: app.url });
    await agent.call("browser_type", { label: "Name", text: "Row100" });
    if (each.way !== "autosave") await agent.call("browser_click", { text: "Save" });
    await recipe(agent, "save", "add", { params: { name: "Row100" } });
    await expect.poll(() => app.stored).toHaveLength(app.parts);

    await setSending(user, site, each.setting.split(",")[0]);
    const reply = (window) => window.locator(goes(each.setting) ? "#allow" : "#deny").click().catch(() => {});
    user.context.on("page", reply);
    const report = join(user.folder, `${test.info().testId}.csv`);
    const run = async (...more) => {
      const running = command(user, "run", "add", "--csv", file(user, "rows.csv", "name\nRow101\n"), "--report", report, ...more);
      app.kill = () => running.child.kill("SIGKILL");
      await running;
      const [, status, ...reason] = readFileSync(report, "utf8").trim().split("\n")[1].split(",");
      return { status, reason: reason.join(), stored: app.stored.filter((name) => name === "Row101").length };
    };
    Object.assign(app, { struck: "Row101", fate: FATES[each.fate] });
    const first = await run();
    app.fate = FATES.fine;
    const second = first.status === "failed" && goes(each.setting) ? await run("--resume") : first;
    user.context.off("page", reply);
    app.stop();

    if (first.status !== "unknown") expect(first.stored, first.reason).toBe(first.status === "done" ? app.parts : 0);
    if (!goes(each.setting)) expect(first.stored).toBe(0);
    expect(first.status, first.reason).toBe(owed(each) ?? first.status);
    if (second !== first) expect(second).toMatchObject({ status: "done", stored: app.parts });
  });
}
