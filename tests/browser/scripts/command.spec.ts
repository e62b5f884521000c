// `wu-browser run FILE.js`, and the declarations for editors.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, ROOT, test } from "../../support";
import { command, file, shelf } from "../recipes/shelf";

const code = (app) => `await navigate("${app.url}new");
await fill({ Name: row.Name, Size: row.size }, "Save");
if (row.Name === "Odd") throw new Error("after the save");`;
const statuses = (report) => readFileSync(report, "utf8").trim().split("\n").slice(1).map((line) => line.split(",")[1]);

test("a script runs for each row, and a resume repeats only those that stored nothing", async ({ user, site }) => {
  const [app, report] = [shelf(site), join(user.folder, "script-report.csv")];
  const run = (names, ...more) =>
    command(user, "run", file(user, "add.js", `\ufeff${code(app)}`), "--csv", file(user, "rows.csv", ["Name", ...names].join("\n")), "--set", "size=Large", "--report", report, ...more);
  expect(await run(["A", "Taken", "Odd", "B"], "--keep-going")).toMatchObject({ code: 1, stderr: expect.stringContaining("2 of 4 done, 1 failed, 1 unknown") });
  expect(statuses(report)).toEqual(["done", "failed", "unknown", "done"]);
  await run(["B", "Odd", "Mended", "A"], "--resume");
  expect(app.names()).toEqual(["A", "Odd", "B", "Mended"]);
});

test("a row that is cut off during its save is unknown", async ({ user, site }) => {
  const [app, report] = [shelf(site), join(user.folder, "cut-report.csv")];
  const running = command(user, "run", file(user, "add.js", code(app)), "--csv", file(user, "rows.csv", "Name,size\nA,Large\nB,Large"), "--report", report);
  app.onPost = () => running.child.kill("SIGKILL");
  expect((await running).stderr).toBe("");
  expect(statuses(report)).toEqual(["unknown"]);
});

test("a row that only types is not done", async ({ user, site }) => {
  const typing = file(user, "type.js", `await navigate("${shelf(site).url}new"); await fill({ Name: "A" });`);
  expect(await command(user, "run", typing)).toMatchObject({ code: 1, stderr: expect.stringContaining("1 unknown") });
});

test("a script's output is printed as it is", async ({ user }) => {
  expect(await command(user, "run", file(user, "rows.js", `console.log("two", 2); return [{ a: 1 }, { b: "x,y" }]`))).toMatchObject({ code: 0, stdout: 'two 2\na,b\n1,\n,"x,y"\n' });
});

test("the declarations check the manual's script", async ({ user }) => {
  const [, example] = /```js\n([^]*?)```/.exec(readFileSync(join(ROOT, "docs/scripts.md"), "utf8"));
  const files = [file(user, "wu.d.ts", (await command(user, "tools", "--types")).stdout), file(user, "job.mts", example)];
  expect(execFileSync(join(ROOT, "node_modules/.bin/tsc"), ["--noEmit", "--strict", "--target", "esnext", "--lib", "esnext,dom", ...files], { cwd: user.folder, encoding: "utf8" })).toBe("");
});
