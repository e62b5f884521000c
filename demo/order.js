// The demo: in a browser of its own, an MCP client places orders in the bundled shop by a script, by single calls and by a recipe.
// Its arguments go to `wu-browser mcp --launch`.

import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

import { serveShop } from "./server.js";

const built = fileURLToPath(new URL("../target/release/wu-browser", import.meta.url));
const command = process.env.WU_BROWSER_BIN ?? built;
// A home of its own keeps the demo away from an installed wu-browser.
const env = { ...process.env, WU_BROWSER_HOME: mkdtempSync(join(tmpdir(), "wu-demo-")) };
const client = new Client({ name: "demo", version: "1" });
const shop = await serveShop();

/** @param {string} title */
const heading = (title) => console.log(`\n== ${title}`);

/**
 * Makes a call, prints it with its answer, and stops the demo if the outcome is not the expected one.
 * @param {string} name
 * @param {Record<string, unknown>} params
 */
async function call(name, params = {}, { refused = false } = {}) {
  console.log(`\n> ${name} ${params.code ? `\n${params.code}\n` : JSON.stringify(params)}`);
  const result = await client.callTool({ name, arguments: params });
  const text = /** @type {{text: string}[]} */ (result.content).map((block) => block.text).join("\n");
  console.log(text.replace(/^/gm, "  "));
  assert.equal(Boolean(result.isError), refused, `${name} did not go as the demo expects`);
  return text;
}

async function runScript() {
  heading("One script orders each tea that costs under €10, and returns only what it needs");
  const code = `await navigate("${shop.origin}");
for (const item of await find("li")) {
  const [, tea, price] = item.text.match(/(\\w+), €(\\d+)/);
  if (price >= 10) continue;
  await navigate("${shop.origin}");
  await click("Add " + tea);
  await fill({ Address: "5 Tin Street", "Card number": "5555555555554444" }, "Place order");
  console.log(await text("[role=status]"));
}`;
  await call("browser_script", { code });
  assert.deepEqual(shop.orders.map(({ teas }) => teas), [["Sencha"], ["Rooibos"]]);
}

async function placeOrder() {
  heading("Open the shop and read it");
  await call("browser_tabs", { op: "open", url: shop.origin });
  const outline = await call("browser_read");
  /** @param {string} name */
  const ref = (name) => outline.match(new RegExp(`"${name}" (@\\w+)`))?.[1];

  heading("Place an order by ref, and record it; each action says what changed");
  await call("browser_recipe", { op: "record" });
  await call("browser_click", { selector: ref("Add Oolong") });
  await call("browser_type", { selector: ref("Address"), text: "1 Kettle Lane" });
  await call("browser_select", { selector: ref("Delivery"), value: "text:Express" });
  await call("browser_type", { selector: ref("Card number"), text: "4242424242424242" });
  await call("browser_click", { selector: ref("Gift wrap"), checked: true });
  await call("browser_click", { text: "Place order" });
  const order = { address: "1 Kettle Lane", delivery: "express", card: "4242424242424242", gift: "on" };
  assert.deepEqual(shop.orders.slice(2), [{ ...order, teas: ["Oolong"], number: 1003 }]);

  await call("browser_read", { selector: "[role=status]" });
  await call("browser_recipe", { op: "save", name: "order", params: { tea: "Oolong", address: order.address, delivery: "Express" } });

  heading("The page offers an action of its own, which the user would have to confirm");
  await call("browser_page_tools");

  heading("What the user has not allowed is refused, with advice");
  const refusal = await call("browser_navigate", { route: "/account" }, { refused: true });
  assert.match(refusal, /^Permission denied: writeStore/);
}

async function runRecipe() {
  heading("Rehearse the recorded order for each row of a file: it shows what would change, and saves nothing");
  const [csv, rows] = [join(env.WU_BROWSER_HOME, "orders.csv"), "Tea,Address,Delivery\nSencha,2 Cup Row,Standard\nRooibos,3 Pot Hill,Express\nOolong,4 Leaf Way,Standard\n"];
  writeFileSync(csv, rows);
  console.log(rows);
  /** @param {string[]} more */
  const run = async (...more) => {
    console.log(["> wu-browser run order --csv orders.csv --set-env card_number=CARD", ...more].join(" "));
    const args = ["run", "order", "--csv", csv, "--set-env", "card_number=CARD", ...more];
    const ran = await promisify(execFile)(command, args, { env: { ...env, CARD: "4000056655665556" } });
    console.log(ran.stdout + ran.stderr);
  };
  await run("--dry-run");
  assert.equal(shop.orders.length, 3);

  heading("Run it for those rows, with no model");
  await run();
  const stored = shop.orders.slice(3).map(({ teas, address, delivery }) => `${teas},${address},${delivery}\n`);
  assert.equal(stored.join("").toLowerCase(), rows.slice(rows.indexOf("\n") + 1).toLowerCase());
}

try {
  const args = ["mcp", "--launch", "--allow", shop.origin, ...process.argv.slice(2)];
  await client.connect(new StdioClientTransport({ command, args, env }));
  await runScript();
  await placeOrder();
  heading("The audit log has every call, and not the card number");
  const log = execFileSync(command, ["audit"], { env, encoding: "utf8" });
  console.log(log);
  assert.doesNotMatch(log, /42424242|55555555/);
  await runRecipe();
  console.log("The shop's server received orders 1001 to 1006.");
} finally {
  await client.close();
  shop.close();
  await rm(env.WU_BROWSER_HOME, { recursive: true, force: true, maxRetries: 5 });
}
