// Writes down what this build offers and stores, in a folder named after its version.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { command, recordAdd, shelf } from "../browser/recipes/shelf";
import { BIN, test } from "../support";
import { copyOut } from "./storage";
import { flags, shapes } from "./surface";

const extension = mkdtempSync(join(tmpdir(), "wu-release-"));
execFileSync(BIN, ["unpack", extension]);
test.use({ ownBrowser: { extension } });

/** Leaves a report with a row of each status, and one that was not reached. */
async function cutOffRun(user, app, folder) {
  const [rows, report] = ["rows.csv", "report.csv"].map((name) => join(folder, name));
  writeFileSync(rows, "name,size\nOne,Large\nTaken,Large\nCut off,Large\nFour,Large\n");
  rmSync(report, { force: true });
  const running = command(user, "run", "add", "--csv", rows, "--report", report, "--set-env", "pin=THE_PIN", "--keep-going");
  app.onPost = ({ name }) => name === "Cut off" && running.child.kill("SIGKILL");
  await running;
}

test("record this release", async ({ user, site, newAgent }) => {
  const folder = join(import.meta.dirname, (await user.command("--version")).trim().split(" ")[1]);
  const write = (name, value) => writeFileSync(join(folder, name), `${JSON.stringify(value, null, 1)}\n`);
  mkdirSync(folder, { recursive: true });
  write("tools.json", JSON.parse(await user.command("tools")));
  write("flags.json", await flags(user));
  write("shapes.json", await shapes({ user, site, newAgent }));

  const [app, agent] = [shelf(site), await newAgent()];
  await recordAdd(agent, app);
  await cutOffRun(user, app, folder);
  await user.change({ change: "setSending", origin: site.origin, sending: "never" });
  await agent.call("browser_tabs", { op: "open", url: `${site.origin}/new` });
  await agent.fails("browser_click", { text: "Save" });

  await user.switchOn("https://shop.example", { writeStore: true });
  await user.change({ change: "setSending", origin: "https://shop.example", sending: "ask" });
  await user.change({ change: "setLetThrough", origin: "https://shop.example", rule: "POST /search", on: true });
  await user.switchOn("http://localhost:3000", { readStore: false, emitEvents: false });
  await user.change({ change: "setAskFirst", origin: "https://shop.example", on: true });
  await (await newAgent()).fails("browser_tabs", { op: "open", url: "https://off.example/?token=secret" });
  await user.switchOff(site.origin);
  await user.change({ change: "setPaused", paused: true });
  const { policy } = await user.ui({ request: "overview" });
  const recipes = await Promise.all((await user.ui({ request: "recipes" })).map(({ name }) => user.ui({ request: "recipes", name })));
  write("stored.json", { policy, recipes, log: await user.audit(), storage: await copyOut(user) });
});
