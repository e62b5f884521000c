// Measures wu-browser beside its peers and prints the tables. docs/benchmarks.md gives the method.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, totalmem, type } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { RUST_PAGES, rustDocs } from "../tests/browser/read/real-pages";
import { ROOT } from "../tests/support/paths";
import { Site } from "../tests/support/site";
import * as compared from "./compared";
import { CHROMIUM_PATH, PEERS, startOurs } from "./contenders";
import { table } from "./measure";
import * as own from "./own";

// Memory comes before the pages of 200,000 elements, which are not what it is quoted for.
const MEASURES = {
  read: compared.read,
  tools: compared.tools,
  act: compared.act,
  idle: own.idle,
  first: own.first,
  memory: own.memory,
  screenshot: own.screenshot,
  controls: own.controls,
  scale: own.scale,
};
const DOCUMENT = join(ROOT, "docs/benchmarks.md");
const USAGE = `Usage: ./dev bench [${Object.keys(MEASURES).join("|")}]... [--ours] [--rounds N] [--page NAME] [--write]
  --ours    leaves the peers out
  --page    keeps the real pages whose name holds this
  --write   puts the results of a whole run in docs/benchmarks.md`;

function refuse(message) {
  console.error(message);
  process.exit(2);
}

function options() {
  const flag = { type: "boolean" };
  const known = { ours: flag, write: flag, rounds: { type: "string", default: "5" }, page: { type: "string" } };
  try {
    return parseArgs({ options: known, allowPositionals: true });
  } catch {
    return refuse(USAGE);
  }
}

function machine(peers) {
  const chromium = execFileSync(CHROMIUM_PATH, ["--version"], { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] }).match(/^\D*[\d.]+/)[0];
  const tools = [chromium, `Node ${process.versions.node}`, ...peers.map(({ name, version }) => `${name} ${version}`)];
  return `${type()}, ${availableParallelism()} cores of ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GB; ${tools.join(", ")}.`;
}

function report(results, peers) {
  const cells = ({ measure, ours, peer = "", goal, met }) => [measure, ours, peer, goal, { true: "yes", false: "**no**" }[met] ?? ""];
  const summary = table(["Measure", "wu-browser", "Best peer", "Goal", "Met"], results.flatMap(({ rows }) => rows).map(cells));
  return [summary, machine(peers), ...results.flatMap(({ details }) => details ?? [])].join("\n\n");
}

const { values, positionals } = options();
const names = Object.keys(MEASURES).filter((name) => positionals.length === 0 || positionals.includes(name));
const rounds = Number(values.rounds);
const chosen = Object.entries(RUST_PAGES).filter(([kind]) => kind.toLowerCase().includes(values.page?.toLowerCase() ?? ""));
const isPart = positionals.length > 0 || values.ours || values.page;
if (positionals.some((name) => !names.includes(name)) || !(rounds >= 1) || chosen.length === 0 || (values.write && isPart)) refuse(USAGE);
const docs = rustDocs() ?? refuse("The real pages are Rust's documentation. Install it: rustup component add rust-docs");

const site = await Site.start();
const pages = chosen.map(([kind, path]) => [kind, site.folder("/docs/", docs) + path]);
const ours = await startOurs(site);
const [results, started] = [[], []];
const peers = [];
const stopPeers = () => Promise.all(peers.splice(0).map((peer) => peer.stop()));
try {
  for (const name of names) {
    console.error(`Measuring: ${name}`);
    if (!(name in compared)) await stopPeers();
    else if (!values.ours && peers.length === 0) for (const start of PEERS) started.push(peers[peers.push(await start()) - 1]);
    results.push(await MEASURES[name]({ contenders: [ours, ...peers], ours, site, pages, rounds }));
  }
} finally {
  await Promise.all([stopPeers(), ours.stop(), site.stop()]);
}

const text = report(results, started);
console.log(text);
if (values.write) {
  const between = /(?<=<!-- results -->\n).*(?=<!-- end of results -->)/s;
  writeFileSync(DOCUMENT, readFileSync(DOCUMENT, "utf8").replace(between, () => `${text}\n`));
}
