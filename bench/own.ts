// The measurements of wu-browser alone, against fixed goals.

import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { PNG } from "pngjs";
import { ssim } from "ssim.js";
import { Agent } from "../tests/support/agent";
import { scriptBytes } from "../tests/support/devtools";
import { BIN } from "../tests/support/paths";
import { Site } from "../tests/support/site";
import { check, median, milliseconds, table, timed, whole } from "./measure";

const under = (measure, value, format, limit) => ({ measure, ours: format(value), goal: `under ${format(limit)}`, met: value < limit });
const megabytes = (value) => `${value.toFixed(1)} MB`;

async function medianOf(rounds, measure) {
  const values = [];
  for (let round = 0; round < rounds; round++) values.push(await measure());
  return median(values);
}

/** Runs `work` on a tab with a process of its own, which has neither compiled our script nor kept another page's garbage. */
async function inNewTab({ user, agent, page }, url, work) {
  const fresh = await user.open(url);
  await agent.selectFrontTab();
  const result = await work(fresh);
  await fresh.close();
  await page.bringToFront();
  await agent.selectFrontTab();
  return result;
}

/** The extension's scripts in the browser's trace of a load, compiling included. */
async function scriptTime({ user, page: agentsPage }, site, rounds) {
  const url = site.page("<p>Idle</p>");
  // An agent's own tab is not idle: each of its pages gets the tools as it loads.
  const page = await user.open(url);
  const added = await medianOf(3 * rounds, async () => {
    await user.cdp.startTracing(page, { categories: ["devtools.timeline"] });
    await page.goto(url);
    await page.waitForTimeout(200);
    const { traceEvents } = JSON.parse(await user.cdp.stopTracing());
    const isScript = ({ name, args }) => ["EvaluateScript", "FunctionCall"].includes(name) && /^(chrome-extension:|wu-browser-shim)/.test(args.data?.url);
    const pageProcess = traceEvents.find(({ name, args }) => name === "ParseHTML" && args.beginData?.url === url).pid;
    const scripts = traceEvents.filter((event) => event.pid === pageProcess && isScript(event));
    check(scripts.length > 0, "the trace has no script of the extension's");
    const isNested = (inner) => scripts.some((outer) => outer.ts < inner.ts && inner.ts < outer.ts + outer.dur);
    return scripts.filter((script) => !isNested(script)).reduce((sum, { dur }) => sum + dur / 1000, 0);
  });
  await page.close();
  await agentsPage.bringToFront();
  return added;
}

export async function idle({ ours, site, rounds }) {
  const unused = await Site.start();
  await ours.user.switchOn(unused.origin);
  const added = await scriptTime(ours, unused, rounds).finally(() => unused.stop());
  await ours.agent.text("browser_info");
  const inUse = { measure: "The same, within five minutes of an agent's call on that site", ours: milliseconds(await scriptTime(ours, site, rounds)) };
  return { rows: [under("Script time added to loading an idle page", added, milliseconds, 3), inUse] };
}

/** What a busy page does, timed by the page itself. */
const CHORES = [
  { chore: "2,000 fetches", most: 1.1, script: `for (let n = 0; n < 2000; n++) await (await fetch("/item?n=" + n)).json();` },
  { chore: "20,000 logged objects", most: 1.5, script: `for (let n = 0; n < 20000; n++) console.log("row", { n, user: { name: "Row " + n, tags: ["a", "b"] } });` },
];

/** The same pages on a site that is on and on one that is off, in one browser, with no debugger attached. */
export async function busy({ site, rounds }) {
  const plain = await Site.start();
  const home = mkdtempSync(join(tmpdir(), "bench-"));
  const turns = CHORES.flatMap((chore) => Array.from({ length: 2 * rounds + 1 }, () => [site, plain].map((server) => ({ ...chore, server }))).flat());
  const { promise: ended, resolve: end } = deferred();
  // Each page reports its time as it asks for the next one.
  const addresses = turns.map((turn, index) => turn.server.route(`/turn${index}`, (request, response) => {
    if (index > 0) turns[index - 1].ms = Number(request.url.split("?")[1]);
    response.writeHead(200, { "content-type": "text/html" }).end(`<script type="module">await new Promise((go) => setTimeout(go, 300));
      const began = performance.now(); ${turn.script} location = "${addresses[index + 1] ?? last}?" + (performance.now() - began)</script>`);
  }));
  const last = plain.route("/last", (request, response) => end(response.end() && (turns.at(-1).ms = Number(request.url.split("?")[1]))));
  for (const server of [site, plain]) server.file("/item", '{"name":"Pump","price":12}', { "content-type": "application/json" });
  const start = plain.page(`<script>setTimeout(() => (location = "${addresses[0]}"), 3000)</script>`);
  const agent = await Agent.connect(home, { args: ["--launch", "--headless", "--allow", site.origin, "--", "--disable-gpu", start] });
  try {
    await agent.text("browser_tabs", { op: "list" });
    await ended;
  } finally {
    await Promise.all([agent.close(), plain.stop()]);
    await rm(home, { recursive: true, force: true, maxRetries: 10 });
  }
  const rows = CHORES.map(({ chore, most }) => {
    const [on, off] = [site, plain].map((server) => median(turns.filter((turn) => turn.chore === chore && turn.server === server).map(({ ms }) => ms)));
    const ours = `${milliseconds(on)}, ${(on / off).toFixed(2)} times`;
    return { measure: `A page that is on, with no agent: ${chore}`, ours, goal: `at most ${most} times a page that is off`, met: on / off <= most };
  });
  return { rows };
}

function deferred() {
  let resolve;
  return { promise: new Promise((settle) => (resolve = settle)), resolve };
}

/** Five elements a row. */
const listing = (elements) =>
  `<button onclick="this.textContent++">0</button><main>${Array.from({ length: elements / 5 }, (_, row) =>
    `<div><span>Order ${row}</span> <b>paid</b> <a href="/${row}">Open <i>${row}</i></a></div>`).join("")}</main>`;

async function costsOfSize({ agent }, page, elements, rounds) {
  const heap = async () => (await scriptBytes(page)) / 2 ** 20;
  await page.screenshot();
  await agent.text("browser_info");
  const before = await heap();
  const time = (tool, params) => medianOf(rounds, async () => (await timed(() => agent.text(tool, params))).ms);
  const [part, all] = [await time("browser_read", {}), await time("browser_read", { budget: 0 })];
  const kept = (await heap()) - before;
  check((await agent.read({ budget: 0 })).includes(`"Open ${elements / 5 - 1}"`), "the read lacks the last row");
  return { elements, part, all, memory: kept, click: await time("browser_click", { selector: "button" }) };
}

export async function scale({ ours, site, rounds }) {
  const sizes = [];
  for (const elements of [20_000, 200_000]) {
    sizes.push(await inNewTab(ours, site.page(listing(elements)), (page) => costsOfSize(ours, page, elements, rounds)));
  }
  const growth = (measure, key) => {
    const times = sizes[1][key] / sizes[0][key];
    return { measure, ours: `${times.toFixed(1)} times`, goal: "at most 12 times", met: times <= 12 };
  };
  const cells = ({ elements, part, all, memory, click }) => [whole(elements), milliseconds(part), milliseconds(all), megabytes(memory), milliseconds(click)];
  return {
    rows: [
      growth("Ten times the page: time of a whole read", "all"),
      growth("Ten times the page: memory that it keeps", "memory"),
      under("A default read of 200,000 elements", sizes[1].part, milliseconds, 300),
    ],
    details: table(["Elements", "Default read", "Whole read", "Memory kept", "Click"], sizes.map(cells)),
  };
}

/** Controls cost more than text: each has a name, a ref and perhaps a label to find. */
export async function controls({ ours, site, rounds }) {
  const kinds = {
    buttons: (n) => `<button>Open ${n}</button>`,
    "labelled fields": (n) => `<label for=f${n}>Field ${n}</label><input id=f${n}>`,
    links: (n) => `<a href=/${n}>Item ${n}</a> `,
    rows: (n) => `${n === 0 ? "<table>" : ""}<tr><td>Order ${n}<td><input type=checkbox><td><button>Open</button>`,
  };
  const rows = [];
  for (const [kind, html] of Object.entries(kinds)) {
    const times = [];
    for (const length of [1500, 15_000]) {
      const url = site.page(Array.from({ length }, (_, n) => html(n)).join(""));
      times.push(await inNewTab(ours, url, () => medianOf(rounds, async () => (await timed(() => ours.agent.read({ budget: 0 }))).ms)));
    }
    const growth = times[1] / times[0];
    rows.push({ measure: `Ten times the page: a whole read of 15,000 ${kind}, against 1,500`, ours: `${milliseconds(times[1])}, ${growth.toFixed(1)} times`, goal: "at most 12 times", met: growth <= 12 });
  }
  return { rows };
}

/** The same clicks as calls of their own and as a script's steps, in turns. */
export async function script({ ours: { agent, page }, site, rounds }) {
  const steps = 50;
  await page.goto(site.page("<button>Go</button>"));
  const resident = () => execFileSync("ps", ["-axo", "pid=,ppid=,rss="], { encoding: "utf8" }).trim().split("\n").map((line) => line.trim().split(/\s+/).map(Number))
    .filter((ids) => ids.slice(0, 2).includes(agent.transport.pid)).reduce((sum, [, , kilobytes]) => sum + kilobytes / 1024, 0);
  const alone = async () => {
    for (let step = 0; step < steps; step++) await agent.call("browser_click", { selector: "form, button" });
  };
  const scripted = (more = "") => agent.text("browser_script", { code: `for (let n = 0; n < ${steps}; n++) await click("form, button"); ${more}` });
  const duration = async (work) => {
    const began = performance.now();
    await work();
    return performance.now() - began;
  };
  await alone();
  const before = resident();
  const added = await medianOf(2 * rounds, async () => ((await duration(scripted)) - (await duration(alone))) / steps);
  let [most, isRunning] = [before, true];
  const pausing = scripted("await wait(500)").finally(() => (isRunning = false));
  for (; isRunning; await page.waitForTimeout(100)) most = Math.max(most, resident());
  await pausing;
  return { rows: [under("Time that a script adds to a step", added, milliseconds, 2), under("Memory that a script adds to the server, its engine included", most - before, megabytes, 10)] };
}

export async function memory({ ours: { agent, page, user }, pages }) {
  for (const { url } of pages) await page.goto(url).then(() => agent.read({ budget: 0 }));
  const processes = execFileSync("ps", ["-axo", "pid=,ppid=,rss=,command="], { encoding: "utf8" }).trim().split("\n").map((line) => {
    const [pid, parent, kilobytes, command] = line.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), megabytes: kilobytes / 1024, command };
  });
  const descends = (child) => child && (child.pid === user.process.pid || descends(processes.find(({ pid }) => pid === child.parent)));
  const host = processes.find((each) => basename(each.command) === basename(BIN) && descends(each));
  const server = processes.find(({ pid }) => pid === agent.transport.pid);
  return { rows: [under("Memory of the host", host.megabytes, megabytes, 15), under("Memory of the MCP server", server.megabytes, megabytes, 15)] };
}

export async function screenshot({ ours: { agent, page }, pages, rounds }) {
  const measured = [];
  for (const { kind, url } of pages) {
    await page.goto(url);
    await page.evaluate(() => document.fonts.ready.then(() => {}));
    let drawn;
    const ms = await medianOf(rounds, async () => (drawn = await timed(() => agent.raw("browser_screenshot"))).ms);
    const image = drawn.result.content.find(({ type }) => type === "image");
    check(image, drawn.result.content[0].text);
    const [ours, real] = [Buffer.from(image.data, "base64"), await page.screenshot()].map((png) => PNG.sync.read(png));
    measured.push({ kind, ms, likeness: ssim(ours, real).mssim });
  }
  const least = Math.min(...measured.map(({ likeness }) => likeness));
  return {
    rows: [
      { measure: "Screenshot: SSIM to the browser's, worst page", ours: least.toFixed(3), goal: "0.95 or more", met: least >= 0.95 },
      under("Screenshot: time, slowest page", Math.max(...measured.map(({ ms }) => ms)), milliseconds, 1000),
    ],
    details: table(["Screenshot", "SSIM", "Time"], measured.map(({ kind, ms, likeness }) => [kind, likeness.toFixed(3), milliseconds(ms)])),
  };
}
