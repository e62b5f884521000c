// An action's success rests on what the page did, and never on what the call did itself.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { addressOf, expect, test } from "../../support";
import { execute } from "../page/helpers";

test("a value that the page puts back a moment later is a failure", async ({ open, agent }) => {
  await open(`<input id=a value=old onchange="setTimeout(() => value = 'old', 100)"><input id=b type=checkbox onclick="setTimeout(() => checked = false, 100)">
    <select id=c onchange="setTimeout(() => value = 'B', 100)"><option>A<option selected>B<option>C</select><input id=d type=range oninput="value = Math.min(value, 60)">`);
  expect(await agent.fails("browser_type", { selector: "#a", text: "new", clear: true })).toContain("put its old value back");
  expect(await agent.fails("browser_click", { selector: "#b", checked: true })).toContain("put its old state back");
  expect(await agent.fails("browser_select", { selector: "#c", value: "C" })).toContain("did not keep the choice");
  expect(await agent.fails("browser_type", { selector: "#d", text: "80" })).toContain("dropped the value");
});

test("a textarea that closes brackets by itself ends up with the text as given", async ({ open, agent }) => {
  const page = await open(`<textarea id=a onkeydown="if (event.key === '(') setRangeText(')')">x</textarea>`);
  await agent.call("browser_type", { selector: "#a", text: "f(1)" });
  expect(await page.inputValue("#a")).toBe("xf(1)");
});

test("a slider that commits when the hand lets go gets its value once", async ({ open, agent }) => {
  const page = await open(`<input id=a type=range onmouseup="got.push(value)"><input id=b type=range style="position:absolute;clip:rect(0,0,0,0)" onkeyup="got.push(value)"><script>got = []</script>`);
  await agent.call("browser_type", { selector: "#a", text: "37" });
  await agent.call("browser_type", { selector: "#b", text: "0" });
  expect(await page.evaluate("got")).toEqual(["37", "0"]);
});

const searchBox = (onPick) => `<div><input id=c role=combobox aria-expanded=false aria-controls=l></div><ul id=l role=listbox></ul><script>
  c.oninput = () => { c.ariaExpanded = true; l.innerHTML = c.value.length > 2 ? "<li role=option>Porto" : "" };
  l.onclick = (e) => { ${onPick}; c.ariaExpanded = false; l.innerHTML = "" }</script>`;

test("text that the call typed itself is no sign that an option was taken", async ({ open, agent }) => {
  await open(searchBox(""));
  expect(await agent.fails("browser_select", { selector: "#c", value: "Porto" })).toContain("does not show it as chosen");
  const page = await open(searchBox("c.value = window.city = e.target.textContent"));
  expect(await agent.call("browser_select", { selector: "#c", value: "Porto" })).not.toHaveProperty("unverified");
  expect(await page.evaluate("city")).toBe("Porto");
});

test("a list of links is picked from, open or behind a button", async ({ open, agent, site }) => {
  const [paid, late] = [site.page(`<a href="/">Late</a><button id=b aria-expanded=false onclick="ariaExpanded = true; m.hidden = false">More</button>
    <ul id=m hidden><li><a href="/late">Late</a></ul>`), site.page("<h1>Late</h1>", { path: "/late" })];
  const page = await open(`<ul id=l><li><a href="/open">Open</a><li><a href="${paid}">Paid</a></ul>`);
  expect(await agent.call("browser_select", { selector: "#l", value: "text:Paid" })).toMatchObject({ text: "Paid", url: paid });
  await agent.call("browser_select", { selector: "#b", value: "Late" });
  expect(await addressOf(page)).toBe(late);
});

test("a drop zone that reads entries gets the file, and one that takes none is a failure", async ({ user, open, newAgent }) => {
  writeFileSync(join(user.folder, "a.txt"), "Hello");
  const page = await open(`<body ondragover="return false"><p id=none ondrop="return false">None</p>
    <p id=quiet ondrop="kept = event.dataTransfer.files[0]; return false">Quiet</p>
    <p id=entries ondrop="event.dataTransfer.items[0].webkitGetAsEntry().file(async (file) => textContent = file.name + await file.text()); return false">Entries</p>`);
  const agent = await newAgent({ args: ["--files", user.folder] });
  const drop = (selector) => ["browser_upload", { selector, paths: ["a.txt"] }];
  expect(await agent.fails(...drop("#none"))).toContain("takes no dropped files");
  expect((await agent.call(...drop("#quiet"))).unverified).toBe(true);
  expect(await agent.call(...drop("#entries"))).not.toHaveProperty("unverified");
  expect(await page.textContent("#entries")).toBe("a.txtHello");
});

test("a button stands for the file input that hides beside it or over it", async ({ open, newAgent, user }) => {
  writeFileSync(join(user.folder, "a.txt"), "Hello");
  const picker = (id, style) => `<div style="position:relative"><button id=${id} onclick="${id === "beside" ? "this.nextSibling.click()" : ""}">Choose</button><input type=file style="${style}"></div>`;
  const page = await open(picker("over", "position:absolute;left:0;opacity:0") + picker("beside", "display:none"));
  const agent = await newAgent({ args: ["--files", user.folder] });
  for (const selector of ["#over", "#beside"]) await agent.call("browser_upload", { selector, paths: ["a.txt"] });
  expect(await page.locator("input").evaluateAll((inputs) => inputs.map(({ files }) => files[0]?.name))).toEqual(["a.txt", "a.txt"]);
});

test("calls that overlap each get the keyboard to themselves", { tag: "@quick" }, async ({ open, agent }) => {
  const page = await open("<input id=a><input id=b><input id=c>");
  const typing = (name) => ["browser_type", { selector: `#${name}`, text: name.repeat(30) }];
  await Promise.all([agent.call(...typing("a")), execute(page, ...typing("b")), execute(page, ...typing("c"))]);
  expect(await page.evaluate("[a.value, b.value, c.value]")).toEqual([..."abc"].map((name) => name.repeat(30)));
});

test("a double click by text selects that word", async ({ open, agent }) => {
  const page = await open(`<div contenteditable role=textbox style="font-family:monospace"><div>total = subtotal + a + shipping + taxes</div><div>rate</div></div>`);
  for (const text of ["shipping", "total", "a", "rate"]) {
    await agent.call("browser_click", { text, count: 2 });
    expect(await page.evaluate("`${getSelection()}`")).toBe(text);
  }
});

test("a click on the caption of a drawn shape presses the shape, and not one that covers it", async ({ open, agent }) => {
  const shape = (name, x) => `<g onclick="pressed.push('${name}')"><rect x=${x} width=90 height=40 fill=tan /><g><text x=${x + 9} y=25 pointer-events=none>${name}</text></g></g>`;
  const page = await open(`<svg>${shape("Total", 0)}${shape("Under", 100)}<g><rect x=100 width=90 height=40 /></g></svg><script>pressed = []</script>`);
  await agent.call("browser_click", { text: "Total" });
  expect(await agent.fails("browser_click", { text: "Under" })).toContain("covered");
  expect(await page.evaluate("pressed")).toEqual(["Total"]);
});

test("opened names only a tab that this page opened", async ({ open, agent, newAgent, user, site }) => {
  const [theirs, other] = [site.page("<title>Theirs</title>"), await newAgent()];
  site.route("/busy", async (_, response) => {
    await (await user.ownPage()).evaluate(async (url) => chrome.tabs.create({ url, active: false, openerTabId: (await chrome.tabs.query({ active: true }))[0].id }), theirs);
    await other.call("browser_tabs", { op: "open", url: theirs });
    response.end();
  });
  await open(`<button onclick="fetch('/busy')">Busy</button><a href="${site.page("Ours")}" target=_blank>Ours</a>`);
  expect(await agent.call("browser_click", { text: "Busy" })).not.toHaveProperty("opened");
  await expect.poll(() => user.context.pages().filter((page) => page.url() === theirs).length).toBe(2);
  expect(await agent.call("browser_click", { text: "Ours" })).toHaveProperty("opened");
});

test("a click with every optional parameter filled in is a plain click", async ({ open, agent }) => {
  const page = await open(`<body onclick="clicks++"><button>Go</button><p role=tab aria-selected=false>Tab</p><script>clicks = 0</script>`);
  const fillers = { selector: "", button: "", count: 0, modifiers: [], checked: false, dialog: "", promptText: "" };
  for (const text of ["Go", "Tab"]) await agent.call("browser_click", { text, ...fillers });
  expect(await page.evaluate("clicks")).toBe(2);
});
