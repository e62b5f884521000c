// A read is exact, or says that it is not, and `changes` says each thing once.

import { expect, test } from "../../support";
import { body, repeat } from "../read/outline";

const CASES = {
  "code keeps its spaces and line ends": [
    `<pre>  a\n\n    b</pre><pre><div>  c</div><div><br></div><div>d</div></pre><div contenteditable aria-label=Code style="font-family:monospace;white-space:pre"><div>if a:</div><div><br></div><div>    b</div></div>`,
    ['"  a\\n\\n    b"', '"  c\\n\\nd"', 'textbox "Code" @ = "if a:\\n\\n    b"'],
  ],
  "a canvas gives its fallback": [`<canvas><table><tr><td>May<td>12</table></canvas>`, ["canvas @", " table", '  "May | 12"']],
  "a control with no name has a hint": [
    `<button><i class="fa fa-trash"></i></button><button><svg><use href="#icon-pencil"/></svg></button><a href=/ data-tooltip='Go "home"]'></a>
     <table><tr><td>Status<td><select><option>Open</select></table><div><input type=checkbox> Urgent</div>`,
    ["button @ [hint trash]", "button @ [hint pencil]", "link @ [hint Go home]", "table", ' row "Status"', '  combobox @ [hint Status] = "Open"', "checkbox @ [hint Urgent]", '"Urgent"'],
  ],
};
for (const [title, [html, expected]] of Object.entries(CASES)) {
  test(title, async ({ open, agent }) => {
    await open(html);
    expect(body(await agent.read()).split("\n")).toEqual(expected);
  });
}

test("a query for a label gives its control too", async ({ open, agent }) => {
  await open(`<table><tr><td>Status<td><select aria-label=Choose><option>Open</select><tr><td>Owner<td><input></table>`);
  expect(body(await agent.read({ query: "Status" }))).toBe('table\n row "Status"\n  combobox "Choose" @ = "Open"');
});

test("a list that draws only part of its rows says so, and a whole one does not", async ({ open, agent }) => {
  const area = (id, inner) => `<div id=${id} style="height:200px;overflow:auto">${inner}</div>`;
  const rows = (count) => repeat(count, (row) => `<div style=height:20px>Row ${row}</div>`);
  await open(`${area("part", `<div style=height:9000px>${rows(12)}</div>`)}${area("whole", rows(400))}<table id=counted aria-rowcount=900><tr><td>1</table>`);
  const saysSo = async (params) => /\n?# @\w+ draws only part/.test(await agent.read(params));
  expect([await saysSo({ selector: "#part" }), await saysSo({ selector: "#whole" }), await saysSo({ selector: "#counted", format: "csv" })]).toEqual([true, false, true]);
});

test("changes leave out what only a screen reader gets, an echo, and what the result says itself", async ({ open, agent }) => {
  await open(`<input id=a oninput="n.textContent = value.length + ' letters'; r.textContent = t.textContent = 'Draft'; s.textContent = 'Spoken'"><p id=n></p><p id=t></p>
    <p id=r role=status></p><p id=s aria-live=polite style="position:absolute;width:1px;height:1px;overflow:hidden"></p>`);
  expect((await agent.call("browser_type", { selector: "#a", text: "hi" })).changes).toBe('+ status "Draft"\n+ "2 letters"');
});

for (const [name, [top, end]] of Object.entries({ landmarks: ["header", "footer"], "plain boxes": ["div", "div"] })) {
  test(`after a navigation, the menus of the page before are left out, with ${name}`, async ({ open, agent, site }) => {
    const page = (content) => `<${top}><a href=/next>Next</a><a href=/>Home</a></${top}><div>${content}</div><${end}>Small print</${end}>`;
    site.page(page("<h1>Second</h1><p>Text"), { path: "/next" });
    await open(page("<h1>First</h1>"));
    expect((await agent.call("browser_click", { text: "Next" })).changes).toBe('+ heading "Second"\n+ "Text"');
  });
}

test("a field in a table takes its column's heading as a hint", async ({ open, agent }) => {
  await open(`<table><thead><tr><th>Product<th>Quantity<tbody><tr><td>Pump<td><input type=number></table>`);
  expect(await agent.read()).toMatch(/spinbutton @\w+ \[hint Quantity\]/);
});

const LABEL_PARTS = {
  control: "<input id=target value=own>",
  text: "text",
  menu: "<div role=menu><div role=menuitem>item</div></div>",
  list: "<div role=listbox><div role=option aria-selected=true>chosen</div><div role=option>other</div></div>",
  owner: "<span role=combobox aria-owns=owned></span>",
  holder: "<span aria-owns=owned>holder</span>",
  presentational: "<span role=presentation aria-label=labelled>content</span>",
  picture: "<img role=none aria-label=labelled alt=picture>",
  hidden: "<span hidden>hidden</span>",
  block: "<div>block</div>",
};

test("generated labels get the names of Chromium's accessibility tree", async ({ open, agent, user }) => {
  const [page, names] = [await open("<p>Names"), Object.keys(LABEL_PARTS)];
  const session = await user.context.newCDPSession(page);
  const labels = names.flatMap((first) => ["control", "text"].filter((second) => second !== first).flatMap((second) => [[first, second, ""], [second, first, "around"]]));
  for (const [first, second, style] of labels) {
    const inner = LABEL_PARTS[first] + LABEL_PARTS[second];
    await page.evaluate((html) => (document.body.innerHTML = html), `<style>.around::before { content: "before" } .around::after { content: "after" }</style>
      <label for=target class="${style}">${inner}</label>${inner.includes("id=target") ? "" : "<input id=target>"}
      <ul id=owned role=listbox><li role=option aria-selected=true>owned<li role=option>spare</ul>`);
    const { result } = await session.send("Runtime.evaluate", { expression: "target" });
    const { nodes } = await session.send("Accessibility.getPartialAXTree", { objectId: result.objectId, fetchRelatives: false });
    const ours = body(await agent.read({ selector: "#target" })).match(/^textbox (".*?") @/)?.[1] ?? '""';
    expect.soft(JSON.parse(ours), `${first} ${second} ${style}`).toBe(nodes[0].name.value.trim().replace(/\s+/g, " "));
  }
});
