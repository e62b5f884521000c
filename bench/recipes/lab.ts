// A user's browser with the applications on, in their earlier or their later release, and the ways to record and run there.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Agent } from "../../tests/support/agent";
import { UserBrowser } from "../../tests/support/browser";
import { BIN } from "../../tests/support/paths";
import { startApp } from "../jobs/apps";
import { logInByHand } from "../jobs/login";
import { Operator } from "../jobs/operator";

/** Where `./dev bench recipes` has installed them. */
const RELEASES = process.env.WU_BROWSER_RELEASES;
const INSTALLED = {
  earlier: { django: ["python", "django-3"], wagtail: ["python", "wagtail-4"], "node-red": ["modules", "node-red-3/node_modules"] },
  later: { django: ["python", "wagtail-7"], wagtail: ["python", "wagtail-7"] },
};

/** Debian has one release of each of its applications. */
export const hasUpgrade = (name) => name in INSTALLED.earlier;

export class Lab {
  folder = mkdtempSync(join(tmpdir(), "bench-recipes-"));
  user;
  #apps = new Map();

  static async start() {
    return Object.assign(new Lab(), { user: await UserBrowser.start() });
  }

  /** Logs in each time, since releases on one host share their cookies. */
  async app(name, release) {
    if (!this.#apps.has(name + release)) {
      mkdirSync(join(this.folder, release), { recursive: true });
      const [kind, path] = INSTALLED[release][name] ?? [];
      this.#apps.set(name + release, await startApp(name, join(this.folder, release), kind && { [kind]: join(RELEASES, path) }));
    }
    return this.admit(this.#apps.get(name + release));
  }

  async admit(app) {
    await this.user.switchOn(app.origin);
    await logInByHand(await this.user.context.newPage(), app);
    return app;
  }

  connect() {
    return Agent.connect(this.user.home, { args: ["--files", this.folder] });
  }

  /** Does the job once through MCP, with the values of row 0. */
  async record(job, app) {
    const agent = await this.connect();
    const operator = new Operator(agent);
    try {
      await operator.call("recipe", { op: "record" });
      await operator.call("tabs", { op: "open", url: app.origin + job.path });
      await job.record(operator, job.row(0));
      const saved = await operator.call("recipe", { op: "save", name: job.name, params: job.row(0), replace: true });
      return { ...saved, transcript: operator.transcript };
    } catch (error) {
      throw new Error(`${operator.transcript.join("\n")}\n${job.name} was not recorded`, { cause: error });
    } finally {
      await agent.close();
      await this.closeTabs();
    }
  }

  /** A new table, which has no report yet. */
  table(rows) {
    rmSync(this.reportFile, { force: true });
    return this.writeRows(rows);
  }

  writeRows(rows) {
    const line = (cells) => `${cells.map((cell) => `"${cell.replaceAll('"', '""')}"`).join(",")}\r\n`;
    writeFileSync(join(this.folder, "rows.csv"), [Object.keys(rows[0]), ...rows.map(Object.values)].map(line).join(""));
    return join(this.folder, "rows.csv");
  }

  get reportFile() {
    return join(this.folder, "report.csv");
  }

  report() {
    if (!existsSync(this.reportFile)) return [];
    return readFileSync(this.reportFile, "utf8").split("\n").slice(1).filter((line) => /^\d+,/.test(line)).map((line) => line.trimEnd().split(",")).map(([row, status, ...reason]) => ({ row: +row, status, reason: reason.join() }));
  }

  /** `wu-browser run`, to its end. The promise has the process as `child`. */
  run(job, ...args) {
    let child;
    const ended = new Promise((resolve) => {
      const all = ["run", job.name, "--csv", join(this.folder, "rows.csv"), "--report", this.reportFile, ...args];
      child = execFile(BIN, all, { env: { ...process.env, WU_BROWSER_HOME: this.user.home } }, (error, stdout, stderr) => resolve({ isDone: !error, stdout, stderr }));
    });
    return Object.assign(ended, { child });
  }

  /** Through the extension's API, since Playwright's `close` can be lost in a navigation. */
  async closeTabs() {
    const page = await this.user.ownPage();
    await page.evaluate(async () => {
      const tabs = await chrome.tabs.query({ url: "http://*/*" });
      await Promise.allSettled(tabs.map(({ id }) => chrome.tabs.remove(id)));
    });
  }

  async stop() {
    await Promise.all([...this.#apps.values()].map((app) => app.stop()));
    await this.user.stop();
    rmSync(this.folder, { recursive: true, force: true });
  }
}

export const numbers = (from, count) => Array.from({ length: count }, (_, place) => from + place);
