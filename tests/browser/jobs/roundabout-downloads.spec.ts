// A file that comes by a new tab, a reused one or a page that then moves on is saved like any other.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../../support";
import { command, file, recipe } from "../recipes/shelf";
import { html, json } from "../saves/small-jobs";

const attach = (response, text, name = "all.csv") => response.writeHead(200, { "content-disposition": `attachment; filename=${name}` }).end(text);
const BLOB = `Object.assign(document.createElement('a'), { href: window.URL.createObjectURL(new Blob(['a,b'])), download: 'all.csv' }).click()`;

for (const [kind, page, title] of [
  ["a blob", `<button onclick="fetch('/codes', { method: 'POST' }).then(() => { ${BLOB}; location.href = '/thanks' })">Export</button>`, "Thanks"],
  ["a blob before a reload", `<title>Same</title><button onclick="${BLOB}; location.reload()">Export</button>`, "Same"],
  ["a link", `<a href=/export download onclick="setTimeout(() => location.href = '/thanks', 300)">Export</a>`, "Thanks"],
]) test(`${kind} is saved though the page then moves on`, async ({ user, site, agent }) => {
  site.route("/export", (_, response) => attach(response, "a,b"));
  site.route("/codes", (_, response) => json(response, {}));
  site.page("<title>Thanks</title><h1>Thanks</h1>", { path: "/thanks" });
  await agent.call("browser_tabs", { op: "open", url: site.page(page) });
  const result = await user.unwatched(() => agent.call("browser_click", { text: "Export" }));
  expect([readFileSync(result.download.path, "utf8"), result.title]).toEqual(["a,b", title]);
});

test("a file that goes with its page is said to be lost", async ({ user, site, agent }) => {
  site.route("/codes", (_, response) => json(response, {}));
  const codes = site.page(`<button onclick="fetch('/codes', { method: 'POST' }).then(() => { ${BLOB}; history.back() })">Export</button>`);
  await agent.call("browser_tabs", { op: "open", url: site.page(`<a href="${codes}">Codes</a>`) });
  await agent.call("browser_click", { text: "Codes" });
  expect(await user.unwatched(() => agent.fails("browser_click", { text: "Export" }))).toContain("No file was saved");
});

test("a load that a later one replaces while a file is held is told", async ({ site, agent }) => {
  const thanks = site.page("<h1>Thanks</h1>");
  await agent.call("browser_tabs", { op: "open", url: site.page(`<button onclick="${BLOB}; location.href = '/export'; setTimeout(() => location.href = '${thanks}', 100)">Export</button>`) });
  expect(await agent.call("browser_click", { text: "Export" })).toMatchObject({ url: thanks, note: expect.stringContaining("/export, which was not loaded") });
});

test("two files in two tabs, and one before a thank-you page, are all saved", async ({ newSite, newAgent }) => {
  const site = await newSite();
  site.route("/export", (request, response) => attach(response, request.url));
  // The page waits, so that its next load cannot cancel the file's.
  site.route("/asked", (_, response) => sleep(1000).then(() => json(response, {})));
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin] });
  const url = site.page(`<button onclick="window.open('/export?1'); window.open('/export?2')">Both</button>
    <button onclick="location.href = '/export?3'; fetch('/asked').finally(() => location.href = '${site.page("<h1>Thanks</h1>")}')">One</button>`);
  await agent.call("browser_tabs", { op: "open", url });
  for (const text of ["Both", "One"]) await agent.call("browser_click", { text });
  expect(agent.savedFiles()).toHaveLength(3);
});

test("a file whose tab closes at once is saved", async ({ newSite, newAgent }) => {
  const site = await newSite();
  site.route("/export", (request, response) => attach(response, `${request.method} ${request.url}`));
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin] });
  const url = site.page(`<form method=post action=/export target=_blank><button>Post</button></form>
    <form action=/export target=_blank><input type=hidden name=month value=may><button>Get</button></form><button onclick="window.open('/export?all')">Open</button>`);
  await agent.call("browser_tabs", { op: "open", url });
  const saved = [];
  for (const text of ["Post", "Get", "Open"]) saved.push(readFileSync((await agent.call("browser_click", { text })).download.path, "utf8"));
  expect(saved).toEqual(["POST /export", "GET /export?month=may", "GET /export?all"]);
});

test("a link does not take the file of the same client's post into a frame", async ({ newSite, newAgent }) => {
  const site = await newSite();
  site.route("/export", (request, response) => sleep(request.method === "POST" ? 6000 : 8000).then(() => attach(response, request.method)));
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin] });
  const url = site.page(`<iframe name=sink hidden></iframe><form method=post action=/export target=sink><button>Selected</button></form><a download href=/export>Everything</a>`);
  await agent.call("browser_tabs", { op: "open", url });
  await agent.call("browser_click", { text: "Selected" });
  const { download } = await agent.call("browser_click", { text: "Everything" });
  expect(download?.path && readFileSync(download.path, "utf8")).not.toBe("POST");
});

for (const [kind, attribute, answerBadly, statuses] of [
  ["a sign-in page in the place of its file", "download", (response) => html(response, "<h1>Sign in</h1>"), ["done", "failed"]],
  ["no file that can be seen", "", (response) => response.writeHead(204).end(), ["unknown", "unknown"]],
]) test(`a row is not done with ${kind}`, async ({ user, site, agent }) => {
  site.route("/invoice.pdf", (request, response) => (request.url.endsWith("1003") ? answerBadly(response) : attach(response, "%PDF-1", "invoice.pdf")));
  site.route("/order", (request, response) => html(response, `<a ${attribute} href="/invoice.pdf?${request.url.split("?")[1]}">Invoice</a>`));
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: site.page("<form action=/order><label>Order <input name=id></label><button>Find</button></form>") });
  await agent.call("browser_fill", { fields: { Order: "1001" }, submit: "Find" });
  await agent.call("browser_click", { text: "Invoice" });
  await recipe(agent, "save", "invoice", { params: { order: "1001" } });
  const [report, out] = [join(user.folder, `invoices${attribute}.csv`), join(user.folder, `invoices${attribute}`)];
  await command(user, "run", "invoice", "--csv", file(user, "rows.csv", "order\n1002\n1003\n"), "--report", report, "--downloads", out, "--keep-going");
  expect(readFileSync(report, "utf8").match(/(?<=^\d,)\w+/gm)).toEqual(statuses);
});

test.describe("with Allow downloads", () => {
  test.use({ ownBrowser: { seesDownloads: true } });

  test("a script's second navigate gives its file", async ({ user, site, agent }) => {
    const address = site.route("/export", (_, response) => attach(response, "a,b"));
    const code = `await navigate("${site.page("<h1>Reports</h1>")}"); await navigate("${address}")`;
    await user.unwatched(() => agent.raw("browser_script", { code }));
    expect(agent.savedFiles()).toEqual(["all.csv"]);
  });
});

test("a file that comes late is not the next click's", async ({ site, agent, open }) => {
  let answerFirst;
  site.route("/pdf", async (request, response) => {
    if (request.url.endsWith("1")) return void (answerFirst = () => response.end("first"));
    answerFirst();
    await sleep(500);
    response.end("second");
  });
  await open(`<script>const get = (n) => fetch("/pdf?" + n).then((answer) => answer.blob())
    .then((blob) => Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: "invoice.txt" }).click())</script>
    <button onclick="get(1)">First</button><button onclick="get(2)">Second</button>`);
  expect((await agent.call("browser_click", { text: "First" })).download).toBeUndefined();
  const { download, downloads, note } = await agent.call("browser_click", { text: "Second" });
  expect([readFileSync(download.path, "utf8"), downloads, readFileSync(note.split("earlier action's: ")[1], "utf8")]).toEqual(["second", undefined, "first"]);
});

test("a script's row is not done with a sign-in page for its file, or while its file is on the way", async ({ user, site }) => {
  site.route("/invoice.pdf", (request, response) => request.url.endsWith("2") ? html(response, "<h1>Sign in</h1>") : response.end("%PDF-1"));
  site.route("/slow", () => {});
  site.route("/order", (request, response) => html(response, request.url.endsWith("3") ? `<button onclick="fetch('/slow')">Invoice</button>` : `<a download href="/invoice.pdf?${request.url.at(-1)}">Invoice</a>`));
  const [script, report] = [file(user, "get.js", `await navigate("${site.origin}/order?" + row.order); await click("Invoice")`), join(user.folder, "report.csv")];
  await command(user, "run", script, "--csv", file(user, "rows.csv", "order\n1\n2\n3\n"), "--report", report, "--keep-going", "--downloads", join(user.folder, "out"));
  expect(readFileSync(report, "utf8").match(/(?<=^\d,)\w+/gm)).toEqual(["done", "unknown", "unknown"]);
});

for (const [when, frame, hear] of [
  ["during a wait", "", (agent, making) => Promise.all([agent.text("browser_wait", { text: "Ready" }), sleep(1500).then(making)]).then(([text]) => text)],
  ["during a wait that searches frames", "<iframe srcdoc=Help></iframe>", (agent, making) => Promise.all([agent.text("browser_wait", { text: "Ready" }), sleep(1500).then(making)]).then(([text]) => text)],
  ["before another tab is opened", "", (agent, making, site) => making().then(() => agent.text("browser_tabs", { op: "open", url: site.page("Next") }))],
  ["before a table is paged", `<table><tr><th>Name<tr><td id=cell>Ann</table><button onclick="cell.textContent = 'Bo'; this.disabled = true">Next</button>`,
    (agent, making) => making().then(() => agent.text("browser_extract", { selector: "table", next: "Next" }))],
  ["between two calls", "", (agent, making) => making().then(() => agent.text("browser_read"))],
]) {
  test(`a file that comes ${when} is told of, once`, async ({ site, agent, open }) => {
    let makeFile;
    site.route("/made", (_, response) => void (makeFile = () => response.end()));
    const page = await open(`<button onclick="fetch('/made').then(() => { ${BLOB}; this.after('Ready') })">Export</button>${frame}`);
    await agent.call("browser_click", { text: "Export" });
    expect(await hear(agent, () => (makeFile(), page.getByText("Ready").waitFor()), site)).toContain("left to the browser");
    expect(await agent.text("browser_read")).not.toContain("left to the browser");
  });
}

test("a row that saves is not done without the file that its recording brought", async ({ user, site, agent }) => {
  site.route("/issue", async (request, response) => json(response, { ok: true, pages: `${Buffer.concat(await request.toArray())}` === "1003" ? 0 : 1 }));
  await recipe(agent, "record");
  await agent.call("browser_tabs", { op: "open", url: site.page(`<label>Order <input id=order></label>
    <button onclick="fetch('/issue', { method: 'POST', body: order.value }).then((answer) => answer.json()).then(({ pages }) => pages && ${BLOB})">Issue</button>`) });
  await agent.call("browser_fill", { fields: { Order: "1001" } });
  await agent.call("browser_click", { text: "Issue" });
  await recipe(agent, "save", "issue", { params: { order: "1001" } });
  const report = join(user.folder, "issued.csv");
  await command(user, "run", "issue", "--csv", file(user, "rows.csv", "order\n1002\n1003\n"), "--report", report, "--downloads", join(user.folder, "issued"), "--keep-going");
  expect(readFileSync(report, "utf8").match(/(?<=^\d,)\w+/gm)).toEqual(["done", "unknown"]);
});
