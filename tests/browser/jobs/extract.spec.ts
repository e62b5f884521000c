// Tables and lists as CSV, across pages and scrolls.

import { readFileSync } from "node:fs";
import { expect, test } from "../../support";

const numbers = (count, from = 1) => Array.from({ length: count }, (_, place) => from + place);
const csvOf = (count) => ["Id,Name", ...numbers(count).map((id) => `${id},Item ${id}`)].join("\n");
const ROW = "const row = (id) => `<tr><td>${id}<td>Item ${id}`; const rows = (from, count) => Array.from({ length: count }, (_, at) => row(from + at)).join('');";
const TABLE = "<table><thead><tr><th>Id<th>Name<tbody id=list></table>";

/** Four pages of 25 rows, each a document. */
function paged(site, { broken } = {}) {
  return site.route("/list", (request, response) => {
    const page = Number(new URL(request.url, site.origin).searchParams.get("p") ?? 1);
    response.writeHead(page === broken ? 500 : 200, { "content-type": "text/html" });
    response.end(`<!doctype html>${TABLE}${page < 4 ? `<a href="?p=${page + 1}">Next</a>` : "<span>Next</span>"}<script>${ROW} list.innerHTML = rows(${page * 25 - 24}, 25)</script>`);
  });
}

test("a bare table is the one with data, and not a menu or a row of filters", async ({ agent, open }) => {
  const others = "<nav><table><tr><th>Menu<th>Add<tr><td>Items<td>+</table></nav><fieldset><table><tr><th>Status<td><select><option>any</select></table></fieldset>";
  await open(`${others}${TABLE}<script>${ROW} list.innerHTML = rows(1, 2)</script>`);
  expect((await agent.call("browser_extract", { selector: "table" })).csv).toBe(csvOf(2));
  expect((await agent.call("browser_extract", { selector: "html table" })).csv).toBe("Menu,Add\nItems,+");
  await open(`<table><tr><td>Acme<td>Signed in</table><aside><table><tr><th>Tag<th>Count<tr><td>red<td>2</table></aside>
    <fieldset><table><tr><td>Name<td>Paid<tr><td>Ada<td><input type=checkbox></table></fieldset>`);
  expect((await agent.call("browser_extract", { selector: "table" })).csv).toContain("Ada");
  await open(others);
  expect(await agent.fails("browser_extract", { selector: "table" })).toMatch(/^Element not found/);
});

test("a pager that goes by keys is found by its first words, and is complete only from its first page", async ({ agent, open, site }) => {
  await open(site.route("/list", (request, response) => {
    const from = Number(new URL(request.url, site.origin).searchParams.get("from")?.slice(1) ?? 1);
    const link = (name, key) => (key > 0 && key < 15 ? `<a href="?from=k${key}">${name} page (Item ${key})</a>` : "");
    response.writeHead(200, { "content-type": "text/html" });
    response.end(`<!doctype html>${TABLE}${link("Previous", from - 5)} ${link("Next", from + 5)}<script>${ROW} list.innerHTML = rows(${from}, 5)</script>`);
  }));
  expect(await agent.call("browser_extract", { selector: "table", next: true })).toMatchObject({ complete: true, csv: csvOf(15) });
  expect(await agent.call("browser_extract", { selector: "table", next: true })).toMatchObject({ complete: false, note: "It began after the first page." });
});

test("a list that is split under headings is read whole", async ({ agent, open }) => {
  const group = (from, count) => `<h3>From ${from}</h3><ul>${numbers(count, from).map((id) => `<li>Item ${id}`).join("")}</ul>`;
  await open(`<div id=flat>${group(1, 1)}${group(2, 2)}${group(4, 2)}${group(6, 2)}</div>
    <section id=boxed><div class=group>${group(1, 3)}</div><div class=group>${group(4, 4)}</div><div><ul><li>Export</ul></div></section>
    <section id=records>${"<ul><li>Ada<li>Leeds</ul>".repeat(5)}</section>`);
  for (const selector of ["#flat", "#flat ul", "#boxed", "#boxed ul"]) {
    expect((await agent.call("browser_extract", { selector })).csv, selector).toBe(numbers(7).map((id) => `Item ${id}`).join("\n"));
  }
  expect((await agent.call("browser_extract", { selector: "#boxed .group:first-child ul" })).rows).toBe(3);
  expect((await agent.call("browser_extract", { selector: "#records" })).rows).toBe(5);
});

const CURRENT = { "an element": (page) => `<b>${page}</b>`, "a bare text": (page) => page, "a link like the others": (page) => `<a href="?p=${page}">${page}</a>` };
for (const [way, current] of Object.entries(CURRENT)) {
  test(`a pager of numbers whose current page is ${way} is complete only from its first page`, async ({ agent, open, site }) => {
    const url = site.route("/list", (request, response) => {
      const page = Number(new URL(request.url, site.origin).searchParams.get("p") ?? 1);
      const links = numbers(4).map((each) => (each === page ? current(each) : `<a href="?p=${each}">${each}</a>`));
      response.writeHead(200, { "content-type": "text/html" });
      response.end(`<!doctype html>${TABLE}<p class=paginator>${links.join(" ")} 20 items</p><script>${ROW} list.innerHTML = rows(${page * 5 - 4}, 5)</script>`);
    });
    const all = () => agent.call("browser_extract", { selector: "table", next: true });
    await open(url);
    expect(await all()).toMatchObject({ complete: true, csv: csvOf(20) });
    expect(await all()).toMatchObject({ complete: false });
    await open(`${url}?p=3`);
    expect(await all()).toMatchObject({ complete: false, note: expect.stringMatching(/began after the first page|later page/) });
  });
}

test("an extract that begins where its pager no longer shows the first page is not complete", async ({ agent, open }) => {
  await open(`${TABLE}<p class=paginator><a href=/page/8>8</a> <a href=/page/9>9</a> <b>10</b></p><script>${ROW} list.innerHTML = rows(46, 5)</script>`);
  expect(await agent.call("browser_extract", { selector: "table", next: true })).toMatchObject({ complete: false });
});

test("items of one text are one column however they are styled, and No results is no row under stacked headings", async ({ agent, open }) => {
  await open(`<ul><li><a href=/1>Ada</a><li><a class=moved href=/2>Bo</a><li><a href=/3>Cy</a></ul>
    <table><thead><tr><th rowspan=2>Name<th>Default<tr><th>Current<tbody><tr><td colspan=2>No results</table>`);
  expect((await agent.call("browser_extract", { selector: "ul" })).csv).toBe("Ada\nBo\nCy");
  expect(await agent.call("browser_extract", { selector: "table" })).toMatchObject({ rows: 0, complete: true });
});

test("a paged table goes to a file, by a ref that goes stale on the way", { tag: "@quick" }, async ({ agent, openHidden, site }) => {
  await openHidden(paged(site));
  const result = await agent.call("browser_extract", { selector: "table", next: await agent.ref("Next"), out: "items" });
  expect(result).toMatchObject({ rows: 100, pages: 4, complete: true, csv: csvOf(5) });
  expect([agent.savedFiles(), readFileSync(result.path, "utf8")]).toEqual([["items.csv"], `${csvOf(100)}\n`]);
});

test("an extract says when it is not complete, and why", async ({ agent, open, site, user }) => {
  const url = paged(site, { broken: 3 });
  const page = await open(url);
  const short = async (params) => {
    await page.goto(url);
    const { complete, rows, note } = await agent.call("browser_extract", { selector: "table", ...params });
    return [complete, rows, note];
  };
  expect(await short({ next: "Next" })).toEqual([false, 50, expect.stringContaining("500")]);
  expect(await short({ next: "Next", max: 30 })).toEqual([false, 30, expect.stringContaining("'max'")]);
  expect(await short({ next: "Onwards" })).toEqual([false, 25, expect.stringContaining("'next'")]);
  await user.setPermission(site.origin, "emitEvents", false);
  expect(await short({})).toEqual([false, 25, expect.stringContaining('give next, such as "Next"')]);
  expect(await agent.fails("browser_extract", { selector: "table", next: "Next" })).toMatch(/^Permission denied/);
});

const PAGES = {
  "a pager that fetches and redraws": [{ next: "Next" }, `${TABLE}<button id=b>Next</button><script>${ROW} let at = 1; list.innerHTML = rows(1, 30);
    b.onclick = async () => { list.innerHTML = "<tr><td>Loading"; await fetch("/slow"); list.innerHTML = rows(at += 30, 30); b.disabled = at > 90 }</script>`],
  "a pager that has only numbers": [{ next: "2" }, `${TABLE}<p>${[1, 2, 3].map((page) => `<button onclick="list.innerHTML = rows(${page * 40 - 39}, 40)">${page}</button>`).join("")}
    <script>${ROW} list.innerHTML = rows(1, 40)</script>`],
  "a button that adds more": [{ next: "#b" }, `${TABLE}<button id=b>More</button><script>${ROW} let count = 40; list.innerHTML = rows(1, count);
    b.onclick = () => { list.innerHTML = rows(1, count += 40); if (count === 120) b.remove() }</script>`],
  "a button in the last row, whose number changes": [{ next: "Load 60 more" }, `${TABLE}<script>${ROW} let count = 40; list.innerHTML = rows(1, count) + "<tr id=more><td colspan=2><button id=b>Load 60 more</button>";
    b.onclick = () => { const size = Math.min(60, 120 - count); more.insertAdjacentHTML("beforebegin", rows(count + 1, size)); count += size; b.textContent = "Load 20 more"; if (count === 120) more.remove() }</script>`],
  "a pager that stays on at its last page": [{ next: "Next" }, `${TABLE}<p id=at></p><button id=b>Next</button><script>${ROW} let page = 0;
    (b.onclick = () => { page = Math.min(3, page + 1); list.innerHTML = rows(page * 40 - 39, 40); at.textContent = "Page " + page + " of 3" })()</script>`],
  "an endless list": [{}, `${TABLE}<p id=end>End</p><script>${ROW} list.innerHTML = rows(1, 60);
    new IntersectionObserver(async ([entry]) => entry.isIntersecting && list.rows.length < 120 && (await fetch("/slow"), list.insertAdjacentHTML("beforeend", rows(list.rows.length + 1, 20)))).observe(end)</script>`],
  "a virtual list that starts scrolled": [{}, `<style>td { height: 20px; padding: 0 } table { border-spacing: 0; position: relative }</style>
    <div id=area style="height:200px;overflow:auto"><div style=height:2430px>${TABLE}</div></div><script>${ROW}
    area.onscroll = () => { const first = Math.min(108, area.scrollTop / 20 | 0); list.parentNode.style.top = first * 20 + "px"; list.innerHTML = rows(first + 1, 12) }; area.scrollTop = 900; area.onscroll()</script>`],
};
for (const [name, [params, html]] of Object.entries(PAGES)) {
  test(`each row comes once from ${name}`, async ({ agent, openHidden, site }) => {
    site.route("/slow", (_, response) => setTimeout(() => response.end(), 150));
    await openHidden(html);
    expect(await agent.call("browser_extract", { selector: "table", ...params })).toMatchObject({ rows: 120, complete: true, csv: csvOf(120) });
  });
}

test("cards become columns, and a formula stays text", async ({ agent, open }) => {
  const card = (name, badge, price) => `<div class=card><h3>${name}</h3>${badge && `<b>${badge}</b>`}<p>${price}</p></div>`;
  await open(`<div id=all><h2>Stock</h2><div>${card("Pump", "", "1,5") + card("=cmd()", "New", "-2") + card("Pump", "", "1,5")}</div></div>`);
  for (const selector of ["#all", ".card"]) expect((await agent.call("browser_extract", { selector })).csv).toBe(`Pump,,"1,5"\n'=cmd(),New,-2\nPump,,"1,5"`);
});

test("rows that do not fit one result come from the same call again", async ({ agent, open }) => {
  await open(`${TABLE}<script>${ROW} list.innerHTML = rows(1, 3000)</script>`);
  const lines = [];
  for (let result; !result?.complete; ) {
    result = await agent.call("browser_extract", { selector: "table" });
    lines.push(...result.csv.split("\n").slice(lines.length ? 1 : 0));
    expect(result.complete || result.note.includes("same call")).toBe(true);
  }
  expect(lines.join("\n")).toBe(csvOf(3000));
});

test("an extract that paused starts anew on a table that has changed", async ({ agent, open }) => {
  const page = await open(`${TABLE}<script>${ROW} list.innerHTML = rows(1, 3000)</script>`);
  expect(await agent.call("browser_extract", { selector: "table" })).toMatchObject({ complete: false });
  await page.evaluate(() => document.querySelectorAll("tbody tr").forEach((row, place) => (row.hidden = place >= 3)));
  expect(await agent.call("browser_extract", { selector: "table" })).toMatchObject({ complete: true, csv: csvOf(3), note: expect.stringContaining("anew") });
});

test("a file has the cells as shown, and a result says what it masked or left out", async ({ agent, open }) => {
  const link = "https://shop.example/?zipcode=90210&sort_key=name";
  await open(`<table><tr><th>Link<th>Name<tr><td>${link}<td>Zoë<tr><th colspan=2>Others<tr><td>x;=1+1<td>-$12.50<tfoot><tr><td>Sum<td>7</table>`);
  const { path, note } = await agent.call("browser_extract", { selector: "table", out: "links" });
  expect(readFileSync(path, "utf8")).toBe(`\ufeffLink,Name\n${link},Zoë\nOthers,\nx;'=1+1,-$12.50\n`);
  expect(note).toContain('"Sum 7"');
  expect(await agent.call("browser_extract", { selector: "table" })).toMatchObject({
    csv: expect.stringContaining('sort_key=***","Zoë"'),
    note: expect.stringContaining("masked"),
  });
});

test("a cell that spans rows keeps the columns of a long table", async ({ agent, open }) => {
  await open(`${TABLE}<script>${ROW} list.innerHTML = rows(1, 999) + "<tr><td rowspan=2>Both<td>One<tr><td>Two"</script>`);
  const { path } = await agent.call("browser_extract", { selector: "table", out: "items" });
  expect(readFileSync(path, "utf8")).toBe(`${csvOf(999)}\nBoth,One\n,Two\n`);
});

test("a client is not told that an extract destroys nothing", async ({ agent }) => {
  const { tools } = await agent.client.listTools();
  expect(tools.find(({ name }) => name === "browser_extract").annotations).toEqual({ readOnlyHint: false });
});

test("an extract that runs out of time goes on in the same file, with each row once", async ({ agent, open, site }) => {
  let delay = 2000;
  await open(site.route("/list", (request, response) => {
    const page = Number(new URL(request.url, site.origin).searchParams.get("p") ?? 1);
    const html = `<!doctype html>${TABLE}${page < 30 ? `<a href="?p=${page + 1}">Next</a>` : ""}<script>${ROW} list.innerHTML = rows(${page * 5 - 4}, 5)</script>`;
    setTimeout(() => response.writeHead(200, { "content-type": "text/html" }).end(html), delay);
  }));
  const extract = () => agent.call("browser_extract", { selector: "table", next: "Next", out: "items" });
  expect(await extract()).toMatchObject({ complete: false, note: expect.stringContaining("ran out of time") });
  delay = 0;
  const result = await extract();
  expect(result).toMatchObject({ rows: 150, complete: true });
  expect([agent.savedFiles(), readFileSync(result.path, "utf8")]).toEqual([["items.csv"], `${csvOf(150)}\n`]);
});
