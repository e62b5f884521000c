// What programs and users rely on in a release, taken from the running build.

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PAGE = `<title>Shop</title><div data-wu-app="cart"></div>
  <button id="go" onclick="fetch('/missing'); console.error(new Error('Oh')); out.textContent = confirm('Sure?')">Go</button>
  <p id="out"></p><a href="/next" target="_blank">Next</a><input id="name"><input id="file" type="file">
  <input id="agree" type="checkbox"><select id="size"><option>S<option>L</select>
  <form><input id="needed" required><button>Send</button></form><div style="height: 3000px"></div>
  <p id="edits">0</p><script>oninput = () => edits.textContent++; wu.store.set("cart", 1); wu.ai.action("add", { parameters: { a: "number" }, handler: ({ a }) => ({ sum: a + 1 }) })</script>`;

const CALLS = {
  info: ["browser_info"],
  click: ["browser_click", { selector: "#go", dialog: "accept" }],
  "click to check": ["browser_click", { selector: "#agree", checked: true }],
  "click on a form that is not valid": ["browser_click", { text: "Send" }],
  "click on a link to a new tab": ["browser_click", { text: "Next" }],
  type: ["browser_type", { selector: "#name", text: "Ann", clear: true }],
  select: ["browser_select", { selector: "#size", value: "L" }],
  press: ["browser_press", { key: "Tab", selector: "#name" }],
  hover: ["browser_hover", { selector: "#go" }],
  drag: ["browser_drag", { selector: "#out", to: "#name" }],
  upload: ["browser_upload", { selector: "#file", paths: ["note.txt"] }],
  scroll: ["browser_scroll", { direction: "bottom" }],
  wait: ["browser_wait", { text: "Go" }],
  batch: ["browser_batch", { steps: [{ tool: "browser_scroll", params: { direction: "top" } }] }],
  screenshot: ["browser_screenshot"],
  network: ["browser_network", { status: "4", bodies: true }],
  console: ["browser_console"],
  "page tools": ["browser_page_tools"],
  "page call": ["browser_page_call", { name: "add", params: { a: 1 } }],
  "list tabs": ["browser_tabs", { op: "list" }],
  navigate: ["browser_navigate", { route: "/next" }],
  back: ["browser_tabs", { op: "back" }],
  "open a tab": ["browser_tabs", { op: "open", url: "/next" }],
  close: ["browser_tabs", { op: "close" }],
};

/** A value with type names in place of its strings, numbers and booleans, and each list cut to one item. */
function shapeOf(value) {
  if (Array.isArray(value)) return value.slice(0, 1).map(shapeOf);
  if (typeof value !== "object" || value === null) return typeof value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, shapeOf(field)]));
}

/** The shape of each tool's result, of `wu`, and of what a page's own calls give. */
export async function shapes({ user, site, newAgent }) {
  const files = join(user.folder, "files");
  mkdirSync(files, { recursive: true });
  writeFileSync(join(files, "note.txt"), "Hello");
  await user.setPermission(site.origin, "writeStore", true);
  site.page("<title>Next</title><h1>Next</h1>", { path: "/next" });
  const agent = await newAgent({ args: ["--files", files] });
  const page = await user.open(site.page(PAGE));
  await agent.selectFrontTab();
  const found = await page.evaluate(async () => {
    const [wuMembers, ai, store] = [wu, wu.ai, wu.store].map((owner) => Object.keys(owner).map((name) => [name, typeof owner[name] === "function" ? "" : {}]));
    const heard = {};
    wu.on("*", ({ name, data }) => (heard[name] = data));
    await wu.ai.execute("browser_tabs");
    return {
      wu: Object.fromEntries(wuMembers),
      "wu.ai": Object.fromEntries(ai),
      "wu.store": Object.fromEntries(store),
      "wu.ai.tools": wu.ai.tools().map(({ name, description }) => ({ name, description })),
      read: await wu.ai.execute("browser_read"),
      snapshot: await wu.ai.execute("browser_snapshot"),
      "own type": await wu.ai.execute("browser_type", { selector: "#name", text: "a" }),
      refused: await wu.ai.execute("browser_tabs"),
      events: heard,
    };
  });
  for (const [name, [tool, params]] of Object.entries(CALLS)) found[name] = await agent.call(tool, params);
  return shapeOf(found);
}

/** Each command, with the flags that its help names. */
export async function flags(user) {
  const commands = (await user.command("--help")).split("Commands:")[1].split("Options:")[0].match(/(?<=^ {2})(?!help)\w+/gm);
  const flagsOf = async (command) => [command, (await user.command(command, "--help")).match(/(?<=^ +(-\w, )?)--[\w-]+( <\S+>)?/gm)];
  return Object.fromEntries(await Promise.all(commands.map(flagsOf)));
}
