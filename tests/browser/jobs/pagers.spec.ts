// Pagers in many styles, none of which an extract may take for the end of a table.
import { expect, test } from "../../support";

const table = `<table><thead><tr><th>Name<th>Size<tbody>${[...Array(10)].map((_, i) => `<tr><td>Pump ${i}<td>big`).join("")}</table>`;

for (const [name, pager] of Object.entries({
  "Django admin": `<p class=paginator><span class=this-page>1</span> <a href="?p=2">2</a> <a href="?p=3" class=end>3</a> 25 pumps</p>`,
  "Page 1 of 3 with arrows": `<div><button disabled>‹</button> <span>Page 1 of 3</span> <button>›</button></div>`,
  "German": `<nav class=pagination><span>Seite 1 von 3</span> <a href="?p=2">Weiter</a></nav>`,
  "an input named Next": `<form><input type=hidden name=p value=2><input type=submit value=Next></form>`,
  "an anchor with no href": `<div class=dataTables_paginate><a class="paginate_button previous disabled" role=link>Previous</a><a class="paginate_button next" role=link tabindex=0>Next</a></div>`,
  "Showing 10 of 25": `<p>Showing 10 of 25</p><button>View more</button>`,
  "View more alone": "<button>View more</button>",
  "capitals": "<div><span>PAGE 1 OF 3</span> <button>›</button></div>",
  "Indonesian": "<div><span>Halaman 1 dari 3</span> <button>Berikutnya</button></div>",
  "Older": `<ul class=pager><li class=next><a href="?p=2">Older →</a></ul>`,
  "Older alone": "<a href=?before=9>Older</a>",
  "a list of pages": "<label>Page <select><option>1<option>2<option>3</select></label>",
  "Show all": "<a href=?all=1>Show all 240</a>",
  "arrows with no names": "<div class=pagination><button disabled><i>&nbsp;</i></button><button><i>&nbsp;</i></button></div>",
  "ranges": "<p><b>1-10</b> <a href=?s=10>11-20</a> <a href=?s=20>21-30</a></p>",
})) {
  test(`the first page is not complete beside this pager: ${name}`, async ({ agent, open }) => {
    await open(`<meta charset=utf-8>${table}${pager}`);
    expect((await agent.call("browser_extract", { selector: "table" })).complete).toBe(false);
  });
}

test("a date or a count beside a whole table is no pager", async ({ agent, open }) => {
  await open(`${table}<p>Updated 1 March 2026</p><p>10 results in 12 ms</p><aside><a href=/news>View more</a></aside>
    <div class=pagination><button disabled>&lt;</button><button disabled>&gt;</button><button>&#10227;</button></div>`);
  expect((await agent.call("browser_extract", { selector: "table" })).complete).toBe(true);
});

test("a filter row with a button stays out of the headings", async ({ agent, open }) => {
  await open(`<table><thead><tr><th>Name<th>Role<th>Age<th>Actions<tr><td><input placeholder=Search><td><select><option>All<option>Admin</select><td>From <input size=3> to <input size=3><td><button>Filter</button> <a href=?>Reset</a><tbody><tr><td>Bobby<td>Admin<td>31<td>x<tr><td>Carla<td>Guest<td>44<td>x</table>`);
  const { csv } = await agent.call("browser_extract", { selector: "table" });
  expect(csv.trim().split(/\r?\n/)[0], csv).toBe("Name,Role,Age,Actions");
});

const pagedInPlace = (back, on, beside = "") => `<table><thead><tr><th>Name<th>Size<tbody id=rows></table>${beside}<button id=back onclick="draw(--page)">${back}</button><button id=on onclick="draw(++page)">${on}</button>
  <script>var page = 0; const draw = () => { rows.innerHTML = ["Pump", "Valve"].map((name) => "<tr><td>" + name + page + "<td>big").join(""); back.disabled = page == 0; on.disabled = page == 2 }; draw()</script>`;

test("a page that can be turned back is not the whole table, whoever has turned to it", async ({ agent, open }) => {
  await open(pagedInPlace("Previous", "Next"));
  const extract = (more) => agent.call("browser_extract", { selector: "table", ...more });
  expect(await extract({ next: "Next" })).toMatchObject({ rows: 6, complete: true });
  for (const more of [{ next: "Next", out: "all.csv" }, {}]) expect(await extract(more)).toMatchObject({ rows: 2, complete: false, note: "It began after the first page." });
});

test("nor is one at which an extract has left a pager that shows no way back", async ({ agent, open }) => {
  const page = await open(`<aside><ul><li>Tools<li>Parts</ul></aside><main>${pagedInPlace("Newer", "Older")}</main>`);
  const extract = () => agent.call("browser_extract", { selector: "table", next: "Older" });
  expect(await extract()).toMatchObject({ rows: 6, complete: true });
  for (const size of ["big", "small"]) {
    await page.evaluate(`rows.rows[0].cells[1].textContent = "${size}"`);
    expect(await agent.call("browser_extract", { selector: "li" })).toMatchObject({ rows: 2 });
    expect(await extract()).toMatchObject({ rows: 2, complete: false, note: "It began after the first page." });
  }
  await page.evaluate("draw(page = 0)");
  expect(await extract()).toMatchObject({ rows: 6, complete: true });
  await agent.call("browser_click", { text: "Newer" });
  await page.evaluate("draw(page = 0); rows.rows[0].cells[1].textContent = 'found'");
  expect(await extract()).toMatchObject({ rows: 6, complete: true });
});

test("a later page is known under another selector after all its rows change, and a like table beside it is whole", async ({ agent, open }) => {
  const page = await open(`<aside><table><thead><tr><th>Name<th>Size<tbody><tr><td>Fan<td>big<tr><td>Belt<td>small</table></aside><main>${pagedInPlace("Newer", "Older")}</main>`);
  expect(await agent.call("browser_extract", { selector: "main table", next: "Older" })).toMatchObject({ rows: 6, complete: true });
  await page.evaluate(`for (const row of rows.rows) row.cells[1].textContent = "huge"`);
  expect(await agent.call("browser_extract", { selector: "aside table" })).toMatchObject({ rows: 2, complete: true });
  expect(await agent.call("browser_extract", { selector: "#rows", next: "Older" })).toMatchObject({ rows: 2, complete: false });
});

test("nor is a page that did not come, once it has been reloaded", async ({ user, site, agent }) => {
  let isDown = true;
  const url = site.route("/orders", (request, response) => {
    const at = request.url.split("?")[1] ?? "";
    if (at === "x" && isDown) return response.writeHead(502, { "content-type": "text/html" }).end("Bad gateway");
    const older = at.length < 2 ? `<a href="?${at}x">Older</a>` : "";
    response.writeHead(200, { "content-type": "text/html" }).end(`<table><thead><tr><th>Name<th>Size<tbody><tr><td>Pump ${at}<td>big<tr><td>Valve ${at}<td>big</table>${older}`);
  });
  await agent.call("browser_tabs", { op: "open", url });
  const extract = () => agent.call("browser_extract", { selector: "table", next: "Older" });
  expect(await extract()).toMatchObject({ rows: 2, complete: false });
  isDown = false;
  await agent.call("browser_tabs", { op: "reload" });
  expect(await extract()).toMatchObject({ rows: 4, complete: false });
  await user.setPermission(site.origin, "writeStore", true);
  await agent.call("browser_navigate", { route: "/orders" });
  expect(await extract()).toMatchObject({ rows: 6, complete: true });
});

test("nor is an empty page after the last", async ({ site, agent }) => {
  const url = site.route("/orders", (request, response) => {
    const at = request.url.split("?")[1] ?? "";
    const rest = at.length < 2 ? `<tr><td>Pump ${at}<td>big<tr><td>Valve ${at}<td>big</table><a href="?${at}x">Older</a>` : "</table>";
    response.writeHead(200, { "content-type": "text/html" }).end(`<table><thead><tr><th>Name<th>Size<tbody>${rest}`);
  });
  await agent.call("browser_tabs", { op: "open", url });
  expect(await agent.call("browser_extract", { selector: "table", next: "Older" })).toMatchObject({ rows: 4 });
  expect(await agent.call("browser_extract", { selector: "table", next: "Older", out: "all.csv" })).toMatchObject({ rows: 0, complete: false });
});

test("a later page stays one after a click elsewhere, and a like table at another address is whole", async ({ site, agent, open }) => {
  const page = await open(`<p>Cookies <button onclick="parentNode.remove()">Dismiss</button></p><main>${pagedInPlace("Newer", "Older")}</main>`);
  const extract = () => agent.call("browser_extract", { selector: "table", next: "Older" });
  const header = await page.locator("thead").innerHTML();
  await extract();
  await agent.call("browser_click", { text: "Dismiss" });
  await page.evaluate(`rows.rows[0].cells[1].textContent = "big"; document.querySelector("th").append(" (2)")`);
  expect(await extract()).toMatchObject({ rows: 2, complete: false });
  await page.goto(site.page(`<table><thead>${header}<tbody><tr><td>Fan<td>big<tr><td>Belt<td>small</table>`));
  expect(await extract()).toMatchObject({ rows: 2, complete: true });
});

test("a count of its own rows does not make a later page the whole table", async ({ agent, open }) => {
  await open(`<table><thead><tr><th>Name<th>Size<tbody><tr><td>Pump<td>big<tr><td>Valve<td>big</table><p>Showing 1 to 2 of 2 entries</p>
    <nav><a href="?page=1">Previous</a> <a href="?page=1">1</a> <a aria-current=page>2</a></nav>`);
  expect(await agent.call("browser_extract", { selector: "table" })).toMatchObject({ complete: false, note: "It began after the first page." });
});

for (const [name, status, draws, looks] of [["pager", 502, "="], ["pager that is answered with an error", 200, "="], ["growing list", 502, "+="], ["pager that is then looked at", 502, "=", true]])
  test(`a ${name} has counted a failed press, and gives no whole table until it is reloaded`, async ({ site, agent, open }) => {
    let loads = 0;
    const fails = draws === "=" ? 2 : 3;
    site.route("/rows", (request, response) => (++loads === fails ? response.writeHead(status).end() : response.end(`<tr><td>Pump ${request.url.at(-1)}<td>big<tr><td>Valve ${request.url.at(-1)}<td>big`)));
    await open(`<table><thead><tr><th>Name<th>Size<tbody id=rows></table><button id=on onclick="draw(++page)">Older</button><script>var page = 0;
      const draw = async () => { const got = await (await fetch("/rows?" + page)).text(); if (got) rows.innerHTML ${draws} got; on.disabled = page == 3 }; draw()</script>`);
    const extract = () => agent.call("browser_extract", { selector: "table", next: "Older" });
    expect(await extract()).toMatchObject({ complete: false });
    if (looks) await agent.call("browser_extract", { selector: "table" });
    expect(await extract()).toMatchObject({ rows: 6, complete: false, note: expect.stringContaining("may have skipped") });
    expect(await extract()).toMatchObject({ complete: false });
    await agent.call("browser_tabs", { op: "reload" });
    expect(await extract()).toMatchObject({ rows: 8, complete: true });
  });

test("nor does a count make a whole table of the page at which an extract has stopped", async ({ agent, open }) => {
  await open(pagedInPlace("Newer", "Older", "<p>Showing 1 to 2 of 2 entries</p>"));
  const extract = () => agent.call("browser_extract", { selector: "table", next: "Older" });
  expect(await extract()).toMatchObject({ rows: 6 });
  expect(await extract()).toMatchObject({ rows: 2, complete: false });
});

test("a count of selected rows marks no page as the first", async ({ agent, open }) => {
  await open(pagedInPlace("Previous", "Next", "<span>1 of 6 row(s) selected.</span>"));
  await agent.call("browser_click", { text: "Next" });
  expect(await agent.call("browser_extract", { selector: "table", next: "Next" })).toMatchObject({ rows: 4, complete: false });
});

test("a link to the previous chapter, or a slide show elsewhere, is no pager", async ({ agent, open }) => {
  await open(`<header><button>Previous</button>${"<i></i>".repeat(120)}</header><main>${table}<a rel=prev href=/one>Previous</a></main>`);
  expect((await agent.call("browser_extract", { selector: "table" })).complete).toBe(true);
});
