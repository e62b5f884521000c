// Budgets, cursors and the map, on long, huge and deep pages.

import { expect, test } from "../../support";
import { body, cursorOf, lines, parts, repeat } from "./outline";

const rows = (count) => `<table>${repeat(count, (row) => `<tr><td>Item ${row}<td><a href="/${row}">Open ${row}</a>`)}</table>`;

test("5,000 rows are cut, with a map, and the cursors yield every line once", async ({ open, agent }) => {
  await open(`<main>${rows(5000)}<form aria-label="Subscribe"><button>Join</button></form></main><footer>End</footer>`);
  const read = await parts(agent);
  expect(Math.max(...read.map((part) => part.length))).toBeLessThan(4000 * 4);
  const [, form] = read[0].match(/\n# ahead: form "Subscribe" (@\w+)\n# ahead: contentinfo @\w+\n# at least \d+ more lines: cursor "\w+"$/);
  expect(body(await agent.read({ selector: form }))).toBe('form "Subscribe"\n button "Join" @');
  const whole = lines(await agent.read({ budget: 0 }));
  expect(whole.filter((line) => line.includes("link"))).toHaveLength(5000);
  expect(read.flatMap(lines)).toEqual(whole);
});

test("a cut read counts the lines that are left", { tag: "@quick" }, async ({ open, agent }) => {
  await open(repeat(200, (row) => `<p>Row ${row}</p>`));
  const first = await agent.read({ budget: 200 });
  expect(first).toContain(`\n# ${200 - lines(first).length} more lines: cursor "`);
  expect((await parts(agent, { budget: 1 })).flatMap(lines)).toHaveLength(200);
});

test("a cursor keeps its place when lines come above it, and needs no other parameter", async ({ open, agent }) => {
  const page = await open(`<p>Outside</p><div id="list">${repeat(300, (row) => `<p>Row ${row}</p>`)}</div>`);
  const first = await agent.read({ selector: "#list", budget: 300 });
  await page.evaluate(() => document.querySelector("#list").insertAdjacentHTML("afterbegin", "<p>New</p><p>Newer</p>"));
  const rest = lines(await agent.read({ cursor: cursorOf(first), budget: 0 }));
  expect([...lines(first), ...rest]).toEqual(["generic", ...Array.from({ length: 300 }, (_, row) => ` "Row ${row}"`)]);
});

test("a cursor that is unknown, of another read or of another page is refused", async ({ open, agent }) => {
  const page = await open(rows(100));
  const cursor = cursorOf(await agent.read({ budget: 100 }));
  expect(await agent.fails("browser_read", { cursor: "nonsense" })).toMatch(/^Invalid params: 'cursor' "nonsense" is unknown/);
  expect(await agent.fails("browser_read", { cursor, query: "Item" })).toMatch(/^Invalid params: .*another selector, query/);
  await page.reload();
  expect(await agent.fails("browser_read", { cursor })).toMatch(/^Invalid params: .*another page/);
});

test("queries and CSV are cut and continued too", async ({ open, agent }) => {
  await open(rows(1500));
  for (const params of [{ query: "open" }, { format: "csv" }]) {
    const read = await parts(agent, params);
    expect(read.length).toBeGreaterThan(1);
    expect(read.flatMap(lines)).toEqual(lines(await agent.read({ ...params, budget: 0 })));
  }
});

test("a vast text or value is given whole, in lines that fit, and no budget passes 20,000 tokens", async ({ open, agent }) => {
  const words = repeat(9000, (word) => `語${word} `);
  await open(`<p>${words}</p><textarea>${words}</textarea>`);
  const read = await parts(agent, { budget: 1_000_000 });
  expect(Math.max(...read.map((part) => part.match(/語/g).length))).toBeLessThan(20_000 / 3);
  expect(read.join("\n").match(/語\d+/g).join(" ")).toBe((words + words).trim());
});

test("a page of 200,000 elements is read, searched and acted on", async ({ open, agent }) => {
  await open(`<button onclick="out.textContent = 'Done'">Go</button>
    <div style="content-visibility: auto">${repeat(50_000, (row) => `<p><b>Row</b> <i>${row}</i> <a href="/">Open</a></p>`)}</div><p id="out"></p>`);
  const first = await agent.read();
  expect(body(first)).toMatch(/^button "Go" @\n"Row 0"\nlink "Open" @\n/);
  expect(cursorOf(first)).toBeTruthy();
  expect(body(await agent.read({ query: "row 49999" }))).toBe('"Row 49999"');
  expect((await agent.call("browser_click", { selector: "button" })).changes).toMatch(/^[+~] "Done"$/);
});

test("depth costs no stack", async ({ open, agent }) => {
  const page = await open("<body>");
  await page.evaluate(() => {
    let inner = document.body.appendChild(document.createElement("article"));
    for (let depth = 0; depth < 1500; depth++) inner = inner.appendChild(document.createElement(depth % 2 ? "article" : "div"));
    inner.innerHTML = "<button>Deepest</button>";
  });
  expect(body(await agent.read({ budget: 0 }))).toMatch(/\n {24}button "Deepest" @$/);
  expect(await agent.text("browser_snapshot", { depth: 5000 })).toMatch(/\n… cut at the limit of 20,000 tokens/);
});
