// browser_select.

import { expect, test } from "../../support";

const FRUIT = "<option value=a>Apple pie<option value=b>Apple<option value=c>Pear<option value=d disabled>Fig<option value=e>Pear tart";
const EVENTS = "<script>events = []; oninput = onchange = (e) => events.push(e.type)</script>";

test("picks by value or by label, exact before partial", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(`<select id=s>${FRUIT}</select>${EVENTS}`);
  for (const [value, selected, text] of [["c", "c", "Pear"], ["text:Apple", "b", "Apple"], ["text:tart", "e", "Pear tart"], ["pear", "c", "Pear"]]) {
    expect(await agent.call("browser_select", { selector: "#s", value })).toMatchObject({ selected, text });
    expect(await page.evaluate("[s.value, events.splice(0)]")).toEqual([selected, ["input", "change"]]);
  }
});

test("a choice that cannot be made changes nothing", async ({ agent, open }) => {
  const page = await open(`<select id=s>${FRUIT}</select><p id=p>x</p>${EVENTS}`);
  const reason = (value, selector = "#s") => agent.fails("browser_select", { selector, value });
  expect(await reason("text:Plum")).toMatch(/^Option not found: .*"Apple pie" \(value "a"\).*"Pear tart"/);
  expect(await reason("text:pl")).toMatch(/^Ambiguous: /);
  expect(await reason("d")).toMatch(/^Not actionable: .*disabled/);
  expect(await reason(["b", "c"])).toMatch(/^Invalid params: /);
  expect(await reason("a", "#p")).toMatch(/^Not actionable: /);
  expect(await page.evaluate("[s.value, events]")).toEqual(["a", []]);
});

test("a multiple select ends up with just the list", async ({ agent, open }) => {
  const page = await open(`<select id=s multiple>${FRUIT}</select><script>s.value = "a"</script>`);
  const values = () => page.evaluate("[...s.selectedOptions].map((option) => option.value)");
  expect(await agent.call("browser_select", { selector: "#s", value: ["b", "text:Pear"] })).toMatchObject({ selected: ["b", "c"] });
  expect(await values()).toEqual(["b", "c"]);
  await agent.call("browser_select", { selector: "#s", value: [] });
  expect(await values()).toEqual([]);
});

test("a choice that the page puts back is a failure", async ({ agent, open }) => {
  await open(`<select id=s onchange="value = 'a'">${FRUIT}</select>`);
  expect(await agent.fails("browser_select", { selector: "#s", value: "c" })).toContain("did not keep the choice");
});

test("picks from an input's suggestions", async ({ agent, open }) => {
  const page = await open("<input id=i list=l value=old><datalist id=l><option value=Porto><option value=Faro></datalist>");
  await agent.call("browser_select", { selector: "#i", value: "Faro" });
  expect(await page.inputValue("#i")).toBe("Faro");
});

const combobox = (onPick) => `<ul role=listbox><li role=option onclick="wrong = true">Pear</ul><div style=height:200px></div>
  <div id=c role=combobox tabindex=0 aria-expanded=false>Choose</div><script>wrong = false;
  const shut = () => { window.popup?.remove(); c.ariaExpanded = false };
  onkeydown = (e) => e.key === "Escape" && shut();
  c.onclick = () => setTimeout(() => {
    c.ariaExpanded = true;
    document.body.insertAdjacentHTML("beforeend", "<div id=popup role=listbox><div role=option>Apple</div><div role=option data-value=p>Pear</div></div>");
    popup.onclick = (e) => { ${onPick}; shut() };
  }, 50)</script>`;

test("opens an ARIA combobox and picks from its own list", async ({ agent, open }) => {
  const page = await open(combobox("c.textContent = e.target.textContent"));
  expect(await agent.call("browser_select", { selector: "#c", value: "text:Pear" })).toMatchObject({ selected: "p", text: "Pear" });
  expect(await agent.fails("browser_select", { selector: "#c", value: "text:Plum" })).toMatch(/^Option not found: .*"Apple", "Pear"/);
  expect(await page.evaluate("[c.textContent, c.ariaExpanded, wrong]")).toEqual(["Pear", "false", false]);
});

test("a combobox that ignores the pick is a failure", async ({ agent, open }) => {
  await open(combobox(""));
  expect(await agent.fails("browser_select", { selector: "#c", value: "Apple" })).toContain("does not show it as chosen");
});

test("a multiple listbox ends up with just the list", async ({ agent, open }) => {
  const page = await open(`<ul id=l role=listbox aria-multiselectable=true onclick="event.target.ariaSelected = event.target.ariaSelected !== 'true'">
    <li role=option aria-selected=true>A<li role=option aria-selected=true>B<li role=option>C</ul>`);
  await agent.call("browser_select", { selector: "#l", value: ["text:B", "text:C"] });
  expect(await page.evaluate("[...l.children].map((option) => option.ariaSelected)")).toEqual(["false", "true", "true"]);
});

test("scrolls through a list that draws only what is in view", async ({ agent, open }) => {
  const page = await open(`<div id=l role=listbox style="height:200px;overflow:auto"><div id=rows style="height:4000px;position:relative"></div></div><script>
    l.onscroll = () => { const first = Math.floor(l.scrollTop / 20); rows.innerHTML = Array.from({ length: 11 }, (_, i) => first + i).filter((n) => n < 200)
      .map((n) => '<div role=option style="position:absolute;left:0;right:0;height:20px;top:' + n * 20 + 'px">Row ' + n + "</div>").join("") };
    l.onscroll(); l.onclick = (e) => { picked = e.target.textContent; e.target.ariaSelected = true }</script>`);
  await agent.call("browser_select", { selector: "#l", value: "text:Row 150" });
  expect(await page.evaluate("picked")).toBe("Row 150");
});

const spokenList = (names) => `<input id=c role=combobox readonly aria-controls=l aria-expanded=false>
    <div id=l role=listbox style="width:0;height:0;overflow:hidden"></div><script>
    const names = ${JSON.stringify(names)}; let at = 0;
    const speak = () => { l.innerHTML = "<div role=option id=o" + at + ">" + names[at] + "</div>"; c.setAttribute("aria-activedescendant", "o" + at) };
    c.onclick = () => { c.ariaExpanded = true; speak() };
    c.onkeydown = ({ key }) => {
      if (key === "ArrowDown") return speak(at = (at + 1) % names.length);
      if (key === "Enter") c.value = names[at];
      c.ariaExpanded = false; l.innerHTML = "";
    }</script>`;

test("in a list for screen readers, a whole label wins over the longer ones before it", async ({ agent, open }) => {
  const page = await open(spokenList(["Item 10", "Item 11", "Item 1"]));
  await agent.call("browser_select", { selector: "#c", value: "text:Item 1" });
  expect(await page.inputValue("#c")).toBe("Item 1");
});

test("a list that only screen readers can find is worked with keys", async ({ agent, open }) => {
  const page = await open(spokenList(["Apple", "Banana", "Sour cherry", "Damson"]));
  await agent.call("browser_select", { selector: "#c", value: "text:cherry" });
  expect(await agent.fails("browser_select", { selector: "#c", value: "text:Plum" })).toMatch(/^Option not found: .*"Damson", "Apple", "Banana"$/);
  expect(await page.inputValue("#c")).toBe("Sour cherry");
});

test("a combobox that wants no keyboard is not typed into", async ({ agent, open }) => {
  const page = await open(`<input id=c role=combobox inputmode=none aria-controls=l aria-expanded=true><ul id=l role=listbox><li role=option>Apple</ul>
    <script>typed = false; oninput = () => typed = true</script>`);
  expect(await agent.fails("browser_select", { selector: "#c", value: "text:Plum" })).toMatch(/^Option not found/);
  expect(await page.evaluate("typed")).toBe(false);
});
