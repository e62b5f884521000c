// A script's row is done only if it was saved, and failed only if it never will be.
import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { setSending } from "../consent/writes";
import { command, file } from "../recipes/shelf";
import { told } from "../saves/small-jobs";
import { answer } from "../ui/screens";

const post = (body) => `fetch('/save', { method: 'POST', body: ${body} })`;
const form = (site, type = "text") => site.page(`<form method=post action=/save><label>Name <input name=name type=${type}></label><button>Save</button></form>`);
const autosaving = (site, ms) => site.page(`<label>Name <input oninput="clearTimeout(window.timer); window.timer = setTimeout(() => ${post("value")}, ${ms})"></label>`);

/** Runs the code for one row. */
async function run(user, code, ...more) {
  const report = join(user.folder, `${randomUUID()}.csv`);
  const { stderr } = await command(user, "run", file(user, "row.js", code), "--csv", file(user, "row.csv", "Name\nAda Byron"), "--report", report, ...more);
  const text = readFileSync(report, "utf8");
  return { status: text.split("\n")[1].split(",")[1], said: text + stderr };
}

test("an output does not make a row done, and a search is done when its value is in the address", async ({ user, site }) => {
  const stored = accepting(site, "/save");
  const slow = site.page(`<label>Name <input></label><button onclick="setTimeout(() => ${post("'x'")}, 60000)">Save</button>`);
  const search = site.page(`<form><label>Name <input name=q></label><button>Find</button></form>`);
  const statuses = [];
  for (const code of [
    `await navigate("${form(site, "email")}"); try { await fill({ Name: row.Name }, "Save") } catch { console.log(await text()) }`,
    `await navigate("${slow}"); await fill({ Name: row.Name }, "Save"); console.log("saved")`,
    `await navigate("${autosaving(site, 60000)}"); await fill({ Name: row.Name }); return await text()`,
    `await navigate("${search}"); await fill({ Name: row.Name }, "Find"); return await text()`,
  ]) statuses.push((await run(user, code)).status);
  expect([statuses, stored]).toEqual([["failed", "unknown", "unknown", "done"], []]);
});

test("a save that Sending blocks, at once or late, is not done", async ({ user, site }) => {
  const stored = accepting(site, "/save");
  await setSending(user, site, "never");
  const archive = site.page(`<button onclick="setTimeout(() => ${post("'x'")}, 2500)">Archive</button>`);
  const caught = await run(user, `await navigate("${form(site)}"); try { await fill({ Name: row.Name }, "Save") } catch { console.log("went on") }`);
  const late = await run(user, `await navigate("${archive}"); await click("Archive"); await wait(6000); return await text()`);
  expect([caught.status, late.status, stored]).toEqual(["failed", "failed", []]);
  expect(late.said).toContain("POST /save");
});

test("the user's no to a save cannot be caught", async ({ user, site, agent }) => {
  await setSending(user, site, "ask");
  const result = told(agent, "browser_script", { code: `await navigate("${form(site)}"); try { await fill({ Name: "Ada" }, "Save") } catch {} return "went on"` });
  await answer(user, "Don't send");
  expect(await result).toMatch(/^Script stopped: .*Sending blocked/);
});

test("a tab that the script has left still counts, and is sealed with its row", async ({ user, site, agent }) => {
  const stored = accepting(site, "/save");
  const leaving = (ms) => `await navigate("${autosaving(site, ms)}"); await fill({ Name: "Ada Byron" }); await tabs({ op: "open", url: "${site.page("<p>List")}" })`;
  expect(await told(agent, "browser_script", { code: `${leaving(3000)}; await wait(6000)` })).toContain("Sent: POST /save");
  const { status } = await run(user, `${leaving(4000)}; throw new Error("no")`);
  await new Promise((resolve) => setTimeout(resolve, 5000));
  // On a slow machine the page may save before the row stops.
  expect([status, stored.length]).toEqual(status === "failed" ? ["failed", 1] : ["unknown", 2]);
});

test("a value from the environment is not in the last address", async ({ user, site }) => {
  const url = site.page(`<form><label>Member <input name=member></label><button>Look up</button></form>`);
  const { said } = await run(user, `await navigate("${url}"); await fill({ Member: row.pin }, "Look up"); return await text()`, "--set-env", "pin=THE_PIN");
  expect(said).toContain("member=[filled]");
  expect(said).not.toContain("hush2");
});

test("a report is not resumed with another value for every row", async ({ user, site }) => {
  const stored = accepting(site, "/save");
  const script = file(user, "team.js", `await navigate("${form(site)}"); await fill({ Name: row.Name + row.team }, "Save")`);
  const args = ["run", script, "--csv", file(user, "team.csv", "Name\nAda"), "--report", join(user.folder, `${randomUUID()}.csv`)];
  await command(user, ...args, "--set", "team=Red");
  expect((await command(user, ...args, "--set", "team=Blue", "--resume")).stderr).toContain("no row with the values");
  expect(stored).toHaveLength(1);
});

test("Send all like this covers one operation until its script, or its table, ends", async ({ user, site, agent }) => {
  const stored = accepting(site, "/save");
  await setSending(user, site, "ask");
  const save = (name) => `await navigate("${form(site)}"); await fill({ Name: ${name} }, "Save");`;
  const script = (code) => told(agent, "browser_script", { code });
  await Promise.all([script(`for (const name of ["A", "B"]) { ${save("name")} }`), answer(user, "Send all like this, until this job ends")]);
  await Promise.all([script(save("'C'")), answer(user, "Don't send")]);
  const rows = command(user, "run", file(user, "all.js", save("row.Name")), "--csv", file(user, "all.csv", "Name\nD\nE"));
  await Promise.all([rows, answer(user, "Send all like this, for 2 rows")]);
  expect(stored).toEqual(["name=A", "name=B", "name=D", "name=E"]);
});
