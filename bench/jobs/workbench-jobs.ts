// Jobs in JupyterLab, Streamlit and Node-RED. `isStored` asks the application's files.

import { logIn, openProduct, STOCK } from "./admin-jobs";
import { LONG_CELL } from "./apps";
import { excalidraw, wireFlow } from "./drawing-jobs";

export const CODE = "def total(rows):\n    if rows:\n        return sum(row['n'] for row in rows)\n    return 0\nprint('total is', total([{'n': 40}, {'n': 2}]))";
export const FUNCTION = "if (msg.payload.n) {\n    msg.payload = { total: 2 * msg.payload.n };\n}\nreturn msg;";

/** Opens the editor that a launcher's card makes, and types in it. */
async function writeIn(operator, card, text) {
  await operator.click("button", card);
  await operator.call("wait", { selector: "[role=main] [role=textbox]" });
  await operator.call("type", { selector: await operator.findLine(/textbox/, { selector: "[role=main]" }), text });
}

async function saveAs(operator, name) {
  await operator.call("press", { key: "Control+s" });
  await operator.call("wait", { selector: "dialog input" });
  await operator.call("type", { selector: await operator.findLine(/textbox/, { selector: "dialog" }), text: name, clear: true });
  await operator.save("button", "Rename");
}

const jupyter = [
  {
    name: "Write a Python file, and save it under a name",
    run: (operator) => writeIn(operator, "Python File", CODE).then(() => saveAs(operator, "total.py")),
    isStored: ({ file }) => file("work/total.py") === CODE,
  },
  {
    name: "Write a notebook cell, run it and save",
    async run(operator) {
      await operator.click("button", "Python 3");
      await operator.call("wait", { text: "| Idle", timeout: 45_000 });
      await operator.call("type", { selector: await operator.findLine(/textbox/, { selector: "[role=main]" }), text: CODE });
      await operator.call("press", { key: "Control+Enter" });
      await operator.call("wait", { text: "total is 42" });
      await saveAs(operator, "total.ipynb");
    },
    isStored({ file }) {
      const cell = JSON.parse(file("work/total.ipynb") ?? "{}").cells?.[0];
      return cell?.source.join("") === CODE && cell.outputs[0]?.text[0] === "total is 42\n";
    },
  },
  {
    name: "Run a command in a terminal",
    async run(operator) {
      await operator.call("click", { text: "File", role: "menuitem" });
      await operator.click("listitem", "New\"");
      await operator.call("click", { text: "Terminal", role: "menuitem" });
      await operator.call("wait", { selector: "[role=main] textarea" });
      await operator.type("Terminal input", "echo 'It ran' > ~/ran.txt", { clear: false, submit: true });
    },
    isStored: ({ file }) => file("ran.txt") === "It ran\n",
  },
  {
    name: "Change one line of a notebook cell of 600 lines, and run it",
    path: "/lab/tree/long.ipynb?reset",
    async run(operator) {
      await operator.call("wait", { text: "total = 0" });
      const selector = await operator.findLine(/textbox/, { selector: "[role=main]" });
      const line = (await operator.call("read", { selector, format: "text", query: "[250]" })).text.split("\n").at(-1);
      await operator.call("type", { selector, replace: line, text: "    total += 1001" });
      await operator.call("wait", { text: "| Idle" });
      await operator.call("press", { key: "Control+Enter" });
      await operator.call("wait", { text: "total is 1300" });
      await operator.call("press", { key: "Control+s" });
    },
    isStored({ file }) {
      const [cell] = JSON.parse(file("work/long.ipynb")).cells;
      return [cell.source].flat().join("") === LONG_CELL.replace("len([250])", "1001") && cell.outputs[0]?.text[0] === "total is 1300\n";
    },
  },
  {
    name: "Drop a file on the file list",
    async run(operator, { stockFile }) {
      await operator.call("wait", { text: "long.ipynb" });
      // A region has no ref, so it is named by the label that the read gives.
      const label = (await operator.call("read", { query: "long.ipynb" })).text.match(/region (".*")\n(?: +listitem\n)? +(?:button )?"long\.ipynb"/)[1];
      await operator.call("upload", { selector: `[aria-label=${label}]`, paths: [stockFile] });
    },
    isStored: ({ file }) => file("work/stock.csv") === STOCK,
  },
];

async function saveRule(operator, name) {
  await operator.click("link", "Thresholds");
  await operator.submit({ "Rule name": name ?? "", "Reorder level": name ? 40 : 77, Region: "West", Urgent: true }, "Save rule");
}

const savedLines = (text = "") => text.split("\n").filter(Boolean).map((line) => JSON.stringify(JSON.parse(line)));

const streamlit = [
  {
    name: "Save a form with a slider, a list and a tick box",
    run: (operator) => saveRule(operator, "Low pumps"),
    isStored: ({ file }) => savedLines(file("rules.jsonl")).includes(JSON.stringify({ name: "Low pumps", level: 40, region: "West", urgent: true })),
  },
  {
    name: "The same with no name",
    mustFail: true,
    run: (operator) => saveRule(operator),
    isStored: ({ file }) => savedLines(file("rules.jsonl")).some((line) => line.includes("77")),
  },
  {
    name: "Upload a file, tag it and import it",
    async run(operator, { stockFile }) {
      await operator.click("link", "Imports");
      await operator.call("wait", { text: "Stock file" });
      await operator.call("upload", { selector: await operator.find("region", "Stock file"), paths: [stockFile] });
      await operator.call("select", { selector: await operator.findLine(/combobox/, { query: "Tags" }), value: ["Fragile", "Heavy"] });
      await operator.save("button", "Import");
    },
    isStored: ({ file }) => savedLines(file("imports.jsonl")).includes(JSON.stringify({ name: "stock.csv", text: STOCK, tags: ["Fragile", "Heavy"] })),
  },
  {
    name: "Download a report, and attach it to a product in Django",
    needs: "django",
    async run(operator, { other }) {
      const { download } = await operator.click("button", "Download report");
      if ((await operator.call("tabs", { op: "open", url: other.url })).url.includes("login")) await logIn(operator);
      await openProduct(operator, "Pump 9");
      await operator.call("upload", { label: "Datasheet", paths: [download.path] });
      await operator.save("button", "Save\"");
    },
    isStored: ({ other }) => other.file(`media/${other.sql("SELECT datasheet FROM shop_product WHERE sku = 'P-9'")[0][0] || "none"}`) === "sku,sold\nP-9,120\n",
  },
];

const deployed = ({ file }, id) => JSON.parse(file("flows.json")).find((node) => node.id === id);

const nodeRed = [
  {
    name: "Rewrite a function in its code editor, and deploy",
    async run(operator) {
      await operator.click("generic", "Total", { count: 2 });
      await operator.type("Editor content", FUNCTION);
      await operator.click("button", "Done");
      await operator.save("link", "Deploy");
    },
    isStored: (app) => deployed(app, "total").func === FUNCTION,
  },
  {
    name: "Change an endpoint's method and address, and deploy",
    async run(operator) {
      await operator.call("wait", { text: "Ask" });
      await operator.call("click", { text: "Ask", count: 2 });
      await operator.select("Method", "POST");
      await operator.type("URL", "/sum");
      await operator.click("button", "Done");
      await operator.save("link", "Deploy");
    },
    isStored: (app) => deployed(app, "ask").method === "post" && deployed(app, "ask").url === "/sum",
  },
];

export const WORKBENCH_JOBS = { jupyter, streamlit, "node-red": [...nodeRed, wireFlow], excalidraw };
