// A script that stops says what it had saved, and harms nothing else.
import { expect, test } from "../../support";
import { setSending } from "../consent/writes";
import { command, shelf } from "../recipes/shelf";
import { openManager } from "../ui/screens";
import { adding, output, ran, stopped } from "./script";

test("a refused save stops the script with its line, its output, its writes and the page", async ({ site, agent }) => {
  const app = shelf(site);
  const told = await stopped(agent, `console.log("begun");\n${adding(app, ["First pump", "Second pump", "Taken", "Last"])}`);
  expect(app.names()).toEqual(["First pump", "Second pump"]);
  expect(told).toMatch(/^Script stopped: line 4: Rejected: .*That name is taken/);
  expect(told).toMatch(/\nbegun\n# 6 steps.*\("First pump"\), .*\("Second pump"\).*Answers: 2 accepted, 1 refused\n[^]*textbox "Name"/);
});

test("a failure can be caught by its kind, and a caught refusal is still told", async ({ site, agent }) => {
  const told = await ran(agent, `try { ${adding(shelf(site), ["Taken"])} } catch (error) { return error.kind }`);
  expect(told).toMatch(/^Rejected\n# 2 steps.*Answers: 1 refused$/);
});

test("a save that went wrong is not called accepted", async ({ site, agent, open }) => {
  site.route("/save", (_, response) => response.writeHead(502).end());
  await open(`<button onclick="fetch('/save', { method: 'POST' })">Save</button>`);
  expect(await stopped(agent, `await click("Save")`)).toMatch(/outcome is unknown[^]*Answers: 1 unverified/);
});

for (const [code, reason] of [
  ["while (true) { try { for (;;); } catch {} }", "5 s of computing"],
  ["const all = []; for (;;) all.push('x'.repeat(1e7))", "128 MB of memory"],
  ["const down = () => down() + 1;\ndown()", "line 1: RangeError"],
  ["for (;;) console.log('many words '.repeat(100))", "20,000 tokens"],
  ["let a;\nlet b = ;", "line 2: SyntaxError"],
  ["document.title", "find(css)"],
  ["await fetch('/x')", "navigate(url)"],
  ["await new Promise(() => {})", "nothing will settle"],
  ["throw { odd: '\\ud800' }", "odd"],
  ["load('absent.csv'); return 1", "--files"],
  [`// ${"x".repeat(70_000)}`, "64 KB"],
])
  test(`a script stops alone: ${reason}`, async ({ agent }) => {
    expect(await stopped(agent, code)).toContain(reason);
    expect(await output(agent, "return [typeof std, typeof os, 1 + 1].join()")).toBe("undefined,undefined,2");
  });

test("steps that would run side by side are stopped before any lands on the wrong page", async ({ site, agent }) => {
  const app = shelf(site);
  expect(await stopped(agent, `["A", "B"].forEach(async (Name) => { await navigate("${app.url}new"); await fill({ Name }, "Save") })`)).toContain("one at a time");
  expect(app.names()).toEqual([]);
});

test("Never holds a script's writes, and a site that is off stays shut", async ({ user, site, newSite, agent }) => {
  const [app, off] = [shelf(site), await newSite()];
  await setSending(user, site, "never");
  expect(await stopped(agent, adding(app, ["A"]))).toContain("line 3: Sending blocked");
  expect(await stopped(agent, `await navigate("${off.origin}/")`)).toContain("Site not enabled");
  expect(app.names()).toEqual([]);
});

const endless = (app) => `for (let n = 0; ; n++) { try { ${adding(app, ["A"])} } catch {} await wait(300) }`;

test("Pause ends a script that catches every error", async ({ user, site, agent }) => {
  const app = shelf(site);
  const told = stopped(agent, endless(app));
  await expect.poll(() => app.added.length).toBeGreaterThan(0);
  await user.change({ change: "setPaused", paused: true });
  expect(await told).toMatch(/^Script stopped: after line \d: Paused/);
  expect(await agent.fails("browser_script", { code: "return 1" })).toMatch(/^Paused/);
});

for (const how of ["a cancellation", "the client's exit"])
  test(`${how} ends a script, and its entry says so`, async ({ user, site, newAgent }) => {
    const [app, agent, abort] = [shelf(site), await newAgent(), new AbortController()];
    agent.raw("browser_script", { code: endless(app) }, { signal: abort.signal }).catch(() => {});
    await expect.poll(() => app.added.length).toBeGreaterThan(0);
    await (how === "a cancellation" ? abort.abort() : agent.close());
    const own = async () => (await command(user, "audit")).stdout.trim().split("\n").map((line) => JSON.parse(line)).findLast(({ action }) => action === "browser_script");
    await expect.poll(async () => (await own()).reason).toMatch(/Cancelled|disconnected/);
  });

test("a long script gives its id and progress, keeps other actions off its tab, and is waited for", async ({ site, agent }) => {
  test.setTimeout(120_000);
  const [app, progress] = [shelf(site), []];
  const code = `${adding(app, ["A"])} await wait(50_000); ${adding(app, ["B"])} return "both"`;
  const { content } = await agent.raw("browser_script", { code }, { onprogress: (told) => progress.push(told.progress) });
  expect(JSON.parse(content[0].text)).toEqual({ running: 1, progress: expect.stringContaining("Answers: 1 accepted") });
  expect(progress.at(-1)).toBe(2);
  expect(await stopped(agent, code)).toContain("script 1 is still running");
  expect(await agent.fails("browser_click", { text: "Add pump" })).toContain("script 1 is still running");
  expect(await agent.fails("browser_read")).toContain("script 1 is still running");
  expect(await agent.text("browser_script", { id: 1 })).toMatch(/^both\n/);
  expect(app.names()).toEqual(["A", "B"]);
  expect(await agent.fails("browser_script", { id: 1 })).toContain("no script with that 'id'");
});

test("stop ends a running script", async ({ site, agent }) => {
  const app = shelf(site);
  const told = stopped(agent, endless(app));
  await expect.poll(() => app.added.length).toBeGreaterThan(0);
  await agent.raw("browser_script", { id: 1, stop: true });
  expect(await told).toMatch(/Cancelled by the caller[^]*Sent: POST/);
});

test("the log shows a script as one job with its steps, and has neither its code nor its secret", async ({ user, site, agent }) => {
  const app = shelf(site);
  await agent.call("browser_tabs", { op: "open", url: app.url });
  await stopped(agent, `await navigate("/new"); await fill({ Name: "A", PIN: "hush77" }, "Save"); throw "hush77"`);
  const job = (await openManager(user, "log")).locator("tbody:has(.run)").first();
  await expect(job.locator(".run")).toContainText("Script");
  await expect(job.locator(".entry").last()).toContainText("Run a script");
  await expect(job.locator(".entry")).toHaveCount(4);
  expect((await command(user, "audit")).stdout).not.toContain("hush77");
});

test("neither a page nor a batch can run one", async ({ agent, open }) => {
  const page = await open("<p>Hello");
  expect(JSON.stringify(await page.evaluate(() => wu.ai.execute("browser_script", { code: "return 1" }).catch(String)))).toContain("not registered");
  expect(await agent.fails("browser_batch", { steps: [{ tool: "browser_script", params: { code: "return 1" } }] })).toContain("cannot be a step here");
});
