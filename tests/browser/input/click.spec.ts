// browser_click and browser_hover.

import { expect, test } from "../../support";

const COUNT = `<script>hits = []; for (const type of ["pointerdown", "mousedown", "click"]) addEventListener(type, (e) => hits.push(type + " " + e.target.id), true)</script>`;
const OVERLAY = "position:fixed;inset:0;background:#0003";

const REFUSED = [
  ["covered", `<button id=b>Go</button><div id=veil style="${OVERLAY}"></div>`, /covered by .*veil/],
  ["a covered checkbox", `<div><input type=checkbox id=b></div><div id=veil style="${OVERLAY}"></div>`, /covered by .*veil/],
  ["disabled", "<button id=b disabled>Go</button>", /disabled/],
  ["in a disabled fieldset", "<fieldset disabled><button><b id=b>Go</b></button></fieldset>", /disabled/],
  ["disabled by ARIA", "<div role=button id=b aria-disabled=true>Go</div>", /disabled/],
  ["inert", "<div inert><button id=b>Go</button></div>", /inert/],
  ["behind a modal", "<button id=b>Go</button><dialog id=d>Hi</dialog><script>d.showModal()</script>", /dialog#d/],
  ["hidden", "<button id=b hidden>Go</button>", /hidden/],
  ["collapsed", "<div style='height:0;overflow:hidden'><button id=b>Go</button></div>", /hidden/],
];
for (const [name, html, why] of REFUSED) {
  test(`refuses what is ${name}`, async ({ agent, open }) => {
    const page = await open(html + COUNT);
    const reason = await agent.fails("browser_click", { selector: "#b" });
    expect(reason).toMatch(/^Not actionable: /);
    expect(reason).toMatch(why);
    expect(await page.evaluate("hits")).toEqual([]);
  });
}

const REACHED = [
  ["far below, in a page that scrolls smoothly", "<style>html{scroll-behavior:smooth}</style><div style=height:3000px></div><button id=b>Go</button>"],
  ["under a sticky bar", "<div style='position:fixed;top:0;left:0;right:0;height:60vh;background:red'></div><div style=height:1000px></div><button id=b>Go</button><div style=height:2000px></div><script>scrollTo(0, 990)</script>"],
  ["in nested scrolling areas", "<div style='height:90px;width:200px;overflow:auto'><div style='margin:900px;height:50px;width:90px;overflow:auto'><p style=height:500px></p><button id=b>Go</button></div></div>"],
  ["covered in its middle", "<button id=b style='position:fixed;left:0;top:0;width:200px;height:50px'>Go</button><i style='position:fixed;left:30px;top:0;width:140px;height:50px'></i>"],
  ["a link broken over two lines", "<p style=width:150px>some words first <a id=b href=#x>then a link</a></p>"],
  ["a row with a button in its middle", "<div id=b style='cursor:pointer;text-align:center'><button id=inner>x</button></div>"],
  ["moved by the blur of a field", "<input autofocus onblur='gap.style.height=`90px`'><div id=gap></div><button id=b>Go</button>"],
];
for (const [name, html] of REACHED) {
  test(`reaches what is ${name}`, async ({ agent, open }) => {
    const page = await open(html + COUNT);
    await agent.call("browser_click", { selector: "#b" });
    expect(await page.evaluate("hits")).toEqual(["pointerdown b", "mousedown b", "click b"]);
  });
}

test("a menu that opens on pointerdown opens once, and stays", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(`<button id=b>Menu</button><div role=menu id=m hidden><div role=menuitem>Rename</div></div>
    <script>opens = 0; b.onpointerdown = (e) => { if (e.button === 0 && e.pointerType === "mouse") { opens++; m.hidden = !m.hidden } }</script>`);
  const { rect } = await agent.call("browser_click", { text: "Menu" });
  expect(rect.width).toBe(Math.round((await page.locator("#b").boundingBox()).width));
  expect(await page.evaluate("[opens, m.hidden]")).toEqual([1, false]);
  expect(await agent.read()).toContain('menuitem "Rename"');
});

const RESTYLED = [
  ["its label", "<input type=checkbox id=b hidden><label for=b>Agree</label>"],
  ["a label around it", "<label><input type=checkbox id=b style='position:absolute;clip:rect(0 0 0 0)'><span>Agree</span></label>"],
  ["a drawing on top", "<span style=position:relative><input type=checkbox id=b><i style='position:absolute;inset:-4px;background:red'></i></span>"],
  ["a drawing with a handler", "<span><input type=checkbox id=b hidden><i style='display:inline-block;width:20px;height:20px' onclick='b.checked = !b.checked'></i></span>"],
];
for (const [name, html] of RESTYLED) {
  test(`ticks a checkbox that is hidden behind ${name}`, async ({ agent, open }) => {
    const page = await open(html);
    await agent.call("browser_click", { selector: "#b" });
    expect(await page.evaluate("b.checked")).toBe(true);
  });
}

test("checked clicks only when the state differs, and fails if it stays wrong", async ({ agent, open }) => {
  const page = await open(`<input type=checkbox id=a><input type=checkbox id=stuck onclick="return false"><button id=plain>x</button>
    <button role=switch id=s aria-checked=false onclick="setTimeout(() => s.ariaChecked = true, 50)">S</button>${COUNT}`);
  for (const selector of ["#a", "#a", "#s", "#s"]) await agent.call("browser_click", { selector, checked: true });
  expect(await page.evaluate("[a.checked, s.ariaChecked, hits.filter((hit) => hit.startsWith('click'))]")).toEqual([true, "true", ["click a", "click s"]]);
  expect(await agent.fails("browser_click", { selector: "#stuck", checked: true })).toMatch(/was clicked, but is still not checked/);
  expect(await agent.fails("browser_click", { selector: "#plain", checked: true })).toMatch(/no checked state/);
});

for (const [name, link, params] of [
  ["target=_blank", "target=_blank", {}],
  ["a handler that stops the click's way", "target=_blank onclick=event.stopPropagation()", {}],
  ["the middle button", "", { button: "middle" }],
  ["Control", "", { modifiers: ["Control"] }],
]) {
  test(`a link opens one tab, behind, with ${name}`, async ({ agent, open, site }) => {
    const url = site.page("<title>Other</title>");
    await open(`<a href="${url}" ${link}>Go</a>`);
    const { opened } = await agent.call("browser_click", { text: "Go", ...params });
    const { tabs } = await agent.call("browser_tabs", { op: "list" });
    expect(tabs.filter((tab) => tab.url === url)).toMatchObject([{ tab: opened.tab, active: false }]);
  });
}

test("a link that the page prevents opens no tab, and a javascript: link runs once", async ({ agent, open }) => {
  const page = await open(`<a href=/x target=_blank>Go</a> <a href="javascript:void runs++">Run</a>
    <script>runs = 0; addEventListener("click", (e) => { if (e.target.target) { seen = e.defaultPrevented; e.preventDefault() } })</script>`);
  expect(await agent.call("browser_click", { text: "Go" })).not.toHaveProperty("opened");
  await agent.call("browser_click", { text: "Run" });
  expect(await page.evaluate("[seen, runs]")).toEqual([false, 1]);
});

test("a click that asks for a file chooser points to browser_upload", async ({ agent, open }) => {
  await open(`<input type=file id=f><button id=b onclick=f.click()>Pick</button>
    <button id=c onclick="Object.assign(document.createElement('input'), { type: 'file' }).click()">Detached</button>`);
  for (const selector of ["#f", "#b", "#c"]) expect(await agent.fails("browser_click", { selector })).toMatch(/^Not actionable: .*browser_upload/);
});

test("a submit button names the fields that stop its form, and an option is picked", async ({ agent, open }) => {
  const page = await open("<form><input aria-label=Name required><select id=s><option>A<option id=o>B</select><button>Send</button></form>");
  expect((await agent.call("browser_click", { text: "Send" })).invalid).toEqual([expect.stringContaining('"Name"')]);
  await agent.call("browser_click", { selector: "#o" });
  expect(await page.evaluate("s.value")).toBe("B");
});

test("hover shows what a script shows, and what CSS does, and says when there is nothing", async ({ agent, open }) => {
  const page = await open(`<style>#css:hover + p { display: block }</style><button id=js disabled>Why</button><p id=tip hidden>Because</p>
    <div id=css>Menu</div><p hidden>Items</p><script>js.onpointerenter = () => tip.hidden = false</script>`);
  expect(await agent.call("browser_hover", { text: "Why" })).not.toHaveProperty("note");
  expect(await page.evaluate("tip.hidden")).toBe(false);
  await agent.call("browser_hover", { selector: "#css" });
  await expect(page.getByText("Items")).toBeVisible();
  expect((await agent.call("browser_hover", { selector: "#css" })).note).toBe("The page shows nothing new.");
});

test("a caption that leaves the pointer to its box is clicked through, and a disabled part of a row is not", async ({ agent, open }) => {
  const page = await open(`<style>div { cursor: pointer } span { pointer-events: none }</style>
    <div id=box><span>Choose</span></div><div id=row>Order 7 <span>Delete</span></div><script>clicks = []; onclick = (e) => clicks.push(e.target.id)</script>`);
  await agent.call("browser_click", { text: "Choose" });
  expect(await agent.fails("browser_click", { text: "Delete" })).toMatch(/^Not actionable: .*pointer-events/);
  expect(await page.evaluate("clicks")).toEqual(["box"]);
});
