// Every kind of table, crossed with every fate of a page. The native tests walk a model through these; this shows that real
// pages behave as that model does. It runs a seeded sample, and with WU_BROWSER_WHOLE_MATRIX=1 every case.

import { createHash } from "node:crypto";
import { expect, test } from "../../support";

const [PAGES, PAGE_ROWS, LATE_MS] = [3, 20, 3500];
const LASTS = {
  links: ["disabled", "missing", "numbered"],
  buttons: ["disabled", "missing", "numbered"],
  "load more": ["disabled", "missing"],
  endless: ["missing"],
  virtual: ["missing"],
};
const FATES = ["fine", "slow", "late", "500", "signed out", "like rows", "alike page", "inserted"];

const CASES = Object.entries(LASTS).flatMap(([kind, lasts]) => lasts.flatMap((last) => ["no", "text", "aria"].flatMap((count) =>
  FATES.flatMap((fate) => (fate === "fine" ? [2] : [2, 3]).map((at) => ({ kind, last, count, fate, at }))))));
const nameOf = ({ kind, last, count, fate, at }) => `${kind}, ${last} last pager, ${count} count: page ${at} ${fate}`;

/** The first cases in a fixed shuffle that between them have every kind and every fate, and the pair that only a count tells apart. */
function sample() {
  const rank = (each) => createHash("sha256").update(nameOf(each)).digest("hex");
  const met = new Set();
  const isHardest = ({ kind, count, fate, at }) => kind === "virtual" && count === "text" && ["inserted", "like rows"].includes(fate) && at === 2;
  return CASES.toSorted((a, b) => rank(a).localeCompare(rank(b))).filter((each) => met.size < met.add(each.kind).add(each.fate).size || isHardest(each));
}

/** Runs in the page. `first` is the answer for the page that it opens at. */
function application({ kind, last, count }, first, pageRows) {
  const [table, list, pager, counter, area] = ["table", "tbody", "nav", "p", "div"].map((tag) => document.querySelector(tag));
  const isPaged = kind === "links" || kind === "buttons";
  let [shown, rows, isAsking] = [first, [], false];
  const control = (name, page) => kind === "links" ? `<a href="?page=${page}">${name}</a>` : `<button value=${page}>${name}</button>`;
  const markup = (some) => some.map((row) => `<tr><td>${row}<td>In stock`).join("");
  const hasNext = () => shown.page * pageRows < shown.total;
  function drawWindow() {
    const top = Math.max(0, Math.min(rows.length - 12, Math.floor(area.scrollTop / 20)));
    table.parentNode.style.height = `${rows.length * 20 + 20}px`;
    table.style.top = `${top * 20}px`;
    list.innerHTML = markup(rows.slice(top, top + 12));
  }
  function draw(answer) {
    [shown, rows, isAsking] = [answer, isPaged ? answer.rows : [...rows, ...answer.rows], false];
    const { page, total } = answer;
    if (kind === "virtual") drawWindow();
    else if (isPaged) list.innerHTML = markup(rows);
    else list.insertAdjacentHTML("beforeend", markup(answer.rows));
    const before = isPaged ? (page - 1) * pageRows : 0;
    if (count === "text") counter.textContent = `${before + 1}–${before + rows.length} of ${total}`;
    if (count === "aria") table.ariaRowCount = total + 1;
    const numbers = Array.from({ length: Math.ceil(total / pageRows) }, (_, place) => place + 1);
    if (last === "numbered") pager.innerHTML = numbers.map((each) => (each === page ? `<b aria-current=page>${each}</b>` : control(each, each))).join(" ");
    else if (isPaged || kind === "load more") pager.innerHTML = hasNext() ? control("Next", page + 1) : last === "disabled" ? "<button disabled>Next</button>" : "";
  }
  const receive = (answer) => (answer.delay ? setTimeout(draw, answer.delay, answer) : draw(answer));
  async function ask(page) {
    isAsking = true;
    for (const button of pager.querySelectorAll("button")) button.disabled = true;
    receive(await (await fetch(`/rows?page=${page}`)).json());
  }
  pager.onclick = ({ target }) => target.value && ask(target.value);
  if (kind === "endless" || kind === "virtual") {
    area.style.cssText = "height: 200px; overflow: auto";
    area.onscroll = () => {
      if (kind === "virtual") drawWindow();
      if (hasNext() && !isAsking && area.scrollTop + 230 > area.scrollHeight) ask(shown.page + 1);
    };
  }
  receive(first);
}

/** Gives the table's address, and its rows as they were at first and as they are stored. */
function serve(site, each) {
  const { fate, at } = each;
  const stored = Array.from({ length: PAGES * PAGE_ROWS }, (_, place) => `Item ${place}`);
  const start = (at - 1) * PAGE_ROWS;
  if (fate === "like rows") stored[start] = stored[start - 1];
  if (fate === "alike page") stored.copyWithin(start, start - PAGE_ROWS, start);
  const before = [...stored];
  const signIn = site.page("<table><tr><td>Name<td><input><tr><td>Password<td><input type=password></table>");
  const route = (path, type, body) => site.route(path, (request, response) => {
    const page = Number(new URL(request.url, site.origin).searchParams.get("page") ?? 1);
    const now = page === at ? fate : "fine";
    if (now === "500") return response.writeHead(500).end("Sorry");
    if (now === "signed out") return response.writeHead(302, { location: signIn }).end();
    if (now === "inserted") stored.unshift("New");
    const answer = { page, total: stored.length, rows: stored.slice((page - 1) * PAGE_ROWS, page * PAGE_ROWS), delay: now === "late" ? LATE_MS : 0 };
    setTimeout(() => response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(body(JSON.stringify(answer))), now === "slow" ? LATE_MS : 0);
  });
  route("/rows", "application/json", String);
  const url = route("/list", "text/html", (answer) => `<!doctype html>
    <style>td, th { height: 20px; padding: 0 } table { border-spacing: 0; position: relative } div { overflow-anchor: none }</style>
    <div><section><table><thead><tr><th>Name<th>State<tbody></table></section></div><p></p><nav></nav>
    <script>(${application})(${JSON.stringify(each)}, ${answer}, ${PAGE_ROWS})</script>`);
  return { url, before, stored };
}

/** A table that states more rows than it draws may only have drawn the same ones again, or its server may have ignored the page's number. */
function mayBeRedrawn({ kind, last, count, fate }) {
  return fate === "alike page" && ["links", "buttons"].includes(kind) && count === "aria" && last !== "numbered";
}

function canBeKnownWhole({ kind, last, count, fate, at }) {
  // Without a count, like rows look just like rows that were pushed along.
  if (fate === "like rows") return count !== "no";
  if (mayBeRedrawn({ kind, last, count, fate })) return false;
  if (fate === "alike page") return count !== "no" || kind === "links" || last === "numbered" || (kind === "buttons" && at > 2);
  return ["fine", "slow", "late"].includes(fate);
}

for (const each of process.env.WU_BROWSER_WHOLE_MATRIX ? CASES : sample()) {
  test(`an extract tells the truth of ${nameOf(each)}`, async ({ agent, openHidden, site }) => {
    const { url, before, stored } = serve(site, each);
    await openHidden(url);
    const next = ["endless", "virtual"].includes(each.kind) ? undefined : each.last === "numbered" ? "2" : "Next";
    const { complete, csv, note } = await agent.call("browser_extract", { selector: "table", next });
    const rows = csv.split("\n").slice(1).map((line) => line.split(",")[0]);
    if (canBeKnownWhole(each)) expect(complete, note).toBe(true);
    if (complete || (each.fate.includes("like") && !mayBeRedrawn(each))) expect([before, stored]).toContainEqual(rows);
    if (!complete) expect(note).toBeTruthy();
  });
}

for (const mark of ["", "<b aria-current=page>1</b>"]) {
  test(`a link that leads back to the first page fills no count, ${mark ? "with" : "without"} a page's number`, async ({ agent, openHidden, site }) => {
    await openHidden(site.route("/list", (request, response) => response.writeHead(200, { "content-type": "text/html" }).end(`<table aria-rowcount=7>
      <tr><th>Name<tr><td>Ann<tr><td>Bo</table><nav>${mark} <a href="?page=${request.url.length}${"0".repeat(request.url.length)}">Next</a></nav>`)));
    expect(await agent.call("browser_extract", { selector: "table", next: "Next" })).toMatchObject({ complete: false });
  });
}
