// `wu-browser run`: no row is lost, and none is done twice.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BIN, expect, test } from "../../support";
import { killHost, killWorker } from "../faults/support";
import { command, file, recordAdd, shelf } from "./shelf";

const table = (...names) => `\ufeffPumps\r\n\r\nNAME;Size\r\n${names.map((name) => `${name};Large\r\n`).join("")}`;

function runner(user, ...names) {
  const [csv, report] = [file(user, "rows.csv", table(...names)), join(user.folder, "report.csv")];
  rmSync(report, { force: true });
  return {
    run: (...more) => command(user, "run", "add", "--csv", csv, "--report", report, "--set-env", "pin=THE_PIN", ...more),
    report: () => readFileSync(report, "utf8"),
    statuses: () => readFileSync(report, "utf8").trim().split("\n").slice(1).map((line) => line.split(",", 2).join(" ")),
  };
}

test("a table runs with a report, goes on past a failed row, and resumes with just that", async ({ user, site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  const { run, report, statuses } = runner(user, "One", "Taken", '"=Three; 3"');
  const first = await run("--keep-going");
  expect(first).toMatchObject({ code: 1, stderr: expect.stringMatching(/row 2, step 2: Rejected[^]*2 of 3 done, 1 failed/) });
  expect(first.stdout.trim().split("\n").map((line) => JSON.parse(line).row)).toEqual([1, 3]);
  expect(statuses()).toEqual(["1 done", "2 failed", "3 done"]);
  expect(report()).not.toContain("hush");
  expect((await run()).stderr).toMatch(/earlier run. Add --resume/);

  file(user, "rows.csv", table("One", "Two", '"=Three; 3"'));
  expect((await run("--resume")).code).toBe(0);
  expect(statuses()).toEqual(["1 done", "2 done", "3 done"]);
  expect(app.added).toEqual(["One", "=Three; 3", "Two"].map((name) => ({ name, size: "l", pin: "hush2" })));
});

test("a report that ran out of room in the middle of a line is resumed", async ({ user, site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  const { run, statuses } = runner(user, "One", "Two");
  // A limit on the size of files stands in for a full disk. It falls within the line that marks the second row.
  const report = file(user, "report.csv", `row,status,reason\n1,done,${"x".repeat(350)}\n`);
  const args = ["run", "add", "--csv", join(user.folder, "rows.csv"), "--report", report, "--resume", "--set-env", "pin=THE_PIN"];
  const env = { ...process.env, WU_BROWSER_HOME: user.home, THE_PIN: "hush2" };
  const [code] = await once(spawn("/bin/sh", ["-c", `trap '' XFSZ; ulimit -f 1; exec "$@"`, "sh", BIN, ...args], { env, stdio: "ignore" }), "exit");
  expect([code, readFileSync(report).length, app.names()]).toEqual([1, 512, []]);
  expect((await run("--resume")).code).toBe(0);
  expect([statuses(), app.names()]).toEqual([["1 done", "2 done"], ["Two"]]);
});

const KILLS = {
  command: (_, running) => running.child.kill("SIGKILL"),
  host: killHost,
  worker: killWorker,
  tab: async (user) => (await user.ownPage()).evaluate(async () => chrome.tabs.remove((await chrome.tabs.query({ url: "http://*/*" })).map(({ id }) => id))),
};
for (const [part, kill] of Object.entries(KILLS)) {
  test(`a row that had sent when the ${part} was killed is unknown, and is not run again`, async ({ user, site, agent }) => {
    const app = shelf(site);
    await recordAdd(agent, app);
    const { run, statuses } = runner(user, "One", "Two", "Three");
    const running = run();
    app.onPost = ({ name }) => name === "Two" && kill(user, running);
    expect((await running).code).not.toBe(0);
    expect(statuses()).toEqual(["1 done", "2 unknown"]);
    await expect.poll(async () => (await user.ui({ request: "overview" })).host).toBe("connected");
    expect(await run("--resume")).toMatchObject({ code: 1, stderr: expect.stringContaining("2 of 3 done, 1 unknown") });
    expect(app.names()).toEqual(["One", "Two", "Three"]);
  });
}

test("a recipe runs from a file, and a bad file or table runs nothing", async ({ user, site, agent }) => {
  const app = shelf(site);
  await recordAdd(agent, app);
  expect((await command(user, "recipes")).stdout).toBe(`add\t${site.origin}\tname, size, pin\n`);
  const { stdout: json } = await command(user, "recipes", "add");
  const values = ["--set", "Name=a=b", "--set", "size=Small", "--set", "pin=1"];
  const refusals = [
    [[file(user, "newer.json", json.replace(/"version": \d+/, '"version": 99')), ...values], /newer.json: .*from a newer wu-browser/],
    [[file(user, "cut.json", json.slice(0, 200)), ...values], /cut.json: it is not JSON/],
    [["add", "--csv", file(user, "few.csv", "name,pin\na,b\n")], /few.csv: it has no column "size"/],
    [["add", "--set", "nme=a"], /no parameter "nme"/],
    [["nothing"], /no recipe "nothing"/],
  ];
  for (const [args, reason] of refusals) expect(await command(user, "run", ...args)).toMatchObject({ code: 1, stderr: expect.stringMatching(reason) });
  expect((await command(user, "run", file(user, "add.json", `\ufeff${json}`), ...values)).code).toBe(0);
  expect(app.names()).toEqual(["a=b"]);
});
