// Secrets planted in fields and addresses appear in no result, event or log entry.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";

const SECRET = /hush/i;
const QUERY = "?access_token=hush1&page=2#code=hush2";

const FORM = `<title>Account</title><form onsubmit="return false">
  <label>Password <input id="password" type="password" value="hush3"></label>
  <label>Shown <input id="shown" type="password"></label>
  <label>Card <input id="card" autocomplete="billing cc-number" value="hush4"></label>
  <label>Code <input id="code" autocomplete="one-time-code" required pattern="[0-9]+"></label>
  <select id="size"><option>S<option>L</select><input id="file" type="file"><button id="save">Save</button>
</form>
<div id="host"><template shadowrootmode="open"><input type="password" aria-label="Inner"></template></div>
<table id="table"><tr><td><input type="password" value="hush5"><td>Key</table>
<a id="link" href="/next${QUERY}">Next</a> <a href="https://ana:hush6@example.test/">Away</a>
<img src="/gone.png?signature=hush7" alt="Logo"><iframe src="/gone?session=hush8"></iframe>
<p id="drag" draggable="true">Drag</p><p id="drop" ondragover="return false">Drop</p>
<script>
  wu.on("*", (event) => (sessionStorage.heard += JSON.stringify(event) + "\\n"));
  wu.ai.action("where", { handler: () => ({ at: location.href }) });
  save.onclick = () => { console.log(password, location.href); fetch("/api?api_key=hush9"); alert(location.href); null.fail(); };
  file.onchange = () => confirm("Send to /help?auth=hush10");
</script>`;

test("no tool, event or log entry gives a secret away", { tag: "@quick" }, async ({ site, user, newAgent }) => {
  await user.setPermission(site.origin, "writeStore", true);
  const upload = join(user.folder, "notes.txt");
  writeFileSync(upload, "notes");
  const next = site.page(FORM, { path: "/next" });
  const page = await user.open(site.page(FORM) + QUERY);
  // The user reveals two passwords before the agent's first call.
  for (const field of [page.locator("#shown"), page.getByLabel("Inner")]) {
    await field.fill("hush11");
    await field.evaluate((input) => (input.type = "text"));
  }

  const agent = await newAgent({ args: ["--files", user.folder] });
  const typing = { selector: "#code", text: "hush12", submit: true };
  const calls = [
    ["browser_info"],
    ["browser_read", { urls: true }],
    ["browser_read", { selector: "#table", format: "csv" }],
    ["browser_snapshot", { depth: 9 }],
    ["browser_screenshot"],
    ["browser_click", { selector: "#save" }],
    ["browser_click", { selector: "#shown" }],
    ["browser_type", { selector: "#password", text: "hush13", clear: true }],
    ["browser_type", { selector: "#shown", text: "hush14" }],
    ["browser_type", typing],
    ["browser_type", { selector: "#absent", text: "hush15" }],
    ["browser_fill", { fields: { Password: "hush17", Card: "hush18" } }],
    ["browser_extract", { selector: "#table" }],
    ["browser_download", { url: next + QUERY }],
    ["browser_ask_user", { message: "" }],
    ["browser_press", { selector: "#card", key: "Backspace" }],
    ["browser_select", { selector: "#size", value: "L" }],
    ["browser_hover", { selector: "#link" }],
    ["browser_drag", { selector: "#drag", to: "#drop" }],
    ["browser_upload", { selector: "#file", paths: [upload] }],
    ["browser_scroll", { direction: "down" }],
    ["browser_wait", { selector: "#password" }],
    ["browser_batch", { steps: [{ tool: "browser_type", params: typing }, { tool: "browser_read" }] }],
    ["browser_script", { code: "return [await find('input, a'), await text('body'), await text('#password'), await extract('#table', { next: false })]" }],
    ["browser_network", { bodies: true }],
    ["browser_console"],
    ["browser_page_tools"],
    ["browser_page_call", { name: "where" }],
    ["browser_click", { selector: "#link" }],
    ["browser_navigate", { route: "/next?password=hush16" }],
    ["browser_recipe", { op: "record" }],
    ["browser_tabs", { op: "open", url: next + QUERY }],
    ["browser_fill", { fields: { Password: "hush19" } }],
    ["browser_recipe", { op: "save", name: "sign-in" }],
    ["browser_recipe", { op: "show", name: "sign-in" }],
    ["browser_tabs", { op: "list" }],
  ];
  const { tools } = await agent.client.listTools();
  expect(new Set(calls.map(([name]) => name))).toEqual(new Set(tools.map(({ name }) => name)));

  const failed = [];
  for (const [name, params] of calls) {
    const { isError, content } = await agent.raw(name, params);
    if (isError) failed.push(content[0].text.split(":")[0]);
    expect.soft(content.map(({ text }) => text).join("\n"), name).not.toMatch(SECRET);
  }
  expect(failed).toEqual(["Element not found", "Invalid params", "Dialog dismissed", "Rejected"]);

  const heard = await page.evaluate(() => sessionStorage.heard);
  expect(heard).toContain("browser:typed");
  // The page's router is given the real route, or it could not go there.
  expect(heard.split("\n").filter((event) => SECRET.test(event))).toEqual([
    JSON.stringify({ name: "shell:navigate", data: { route: "/next?password=hush16" } }),
  ]);
  const log = await user.command("audit");
  expect(log).toContain("browser_upload");
  expect(log).not.toMatch(SECRET);
});
