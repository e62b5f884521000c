// Files that reach the disk, in an installed browser, which holds back a page's second download.

import { createHash, randomBytes } from "node:crypto";
import { existsSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "../../support";

const attachment = (name, body) => (_, response) => response.writeHead(200, { "content-disposition": `attachment; ${name}` }).end(body);
const BLOB = `<button onclick="const url = window.URL.createObjectURL(new Blob(['copy ' + ++count])); Object.assign(document.createElement('a'), { href: url, download: '../../a.txt' }).click();
  window.URL.revokeObjectURL(url)">Export</button><script>count = 0</script>`;

test("the tenth blob is saved as the first, under a safe name that replaces nothing", { tag: "@quick" }, async ({ agent, openHidden }) => {
  await openHidden(BLOB);
  for (let count = 1; count <= 10; count++) {
    const { download, unverified } = await agent.call("browser_click", { text: "Export" });
    expect([readFileSync(download.path, "utf8"), download.bytes, unverified]).toEqual([`copy ${count}`, 5 + `${count}`.length, undefined]);
    expect(download.path).toBe(join(agent.downloads, download.filename));
  }
  expect(agent.savedFiles()).toHaveLength(10);
});

/** A file that is served once, and only with a `Referer`. */
function oneTime(site, path) {
  let isUsed = false;
  return site.route(path, (request, response) => {
    if (isUsed || !request.headers.referer) return response.writeHead(200, { "content-type": "text/html" }).end("<h1>Expired</h1>");
    isUsed = true;
    attachment(`filename=${basename(path)}.csv`, "a,b")(request, response);
  });
}

/** Links of each kind, on a page whose service worker answers one of them. */
function links(site, elsewhere) {
  site.route("/nothing", (_, response) => response.writeHead(204).end());
  const far = elsewhere.route("/far", attachment("filename=far.csv", "a,b"));
  site.route("/away", (_, response) => response.writeHead(302, { location: far }).end());
  site.file("/may.pdf", "<!doctype html><h1>Sign in</h1>");
  site.file("/worker.js", `onfetch = (event) => event.respondWith(new Response("a,b", { headers: { "content-disposition": "attachment; filename=made.csv" } }))`);
  return site.page(`<a href=${oneTime(site, "/once/plain")}>Plain</a> <a href=${oneTime(site, "/once/marked")} download>Marked</a> <a href=/nothing>Empty</a>
    <a href=/made>Made</a> <a href=/away download>Away</a> <a href=/gone download>Gone</a> <a href=/may.pdf download>May</a> <a href=${far} target=_blank>Tab</a>
    <script>navigator.serviceWorker.register("/worker.js", { scope: "/made" }).then(({ installing }) =>
      (installing.onstatechange = ({ target }) => target.state === "activated" && document.body.append("Controlled")))</script>`);
}
const asked = (site) => site.requests.filter((request) => !/page|worker|favicon/.test(request));
const WEB_PAGE = { unverified: true, note: expect.stringContaining("is a web page") };

test("without the permission, each link is asked for once, and only a file that was seen is claimed", async ({ agent, open, site, newSite, user }) => {
  const elsewhere = await newSite();
  await open(links(site, elsewhere));
  await agent.call("browser_wait", { text: "Controlled" });
  const click = (text) => agent.call("browser_click", { text });
  for (const text of ["Plain", "Made", "Empty"]) {
    const { download, unverified, note } = await click(text);
    expect([download.path, unverified, note], text).toEqual([undefined, true, expect.stringMatching(/a file or was empty\. Only the browser/)]);
  }
  await expect.poll(() => existsSync(join(user.downloads, "plain.csv"))).toBe(true);
  expect(readFileSync((await click("Marked")).download.path, "utf8")).toBe("a,b");
  expect(await agent.fails("browser_click", { text: "Away" })).toContain("only the browser can get it");
  expect(await agent.fails("browser_click", { text: "Gone" })).toContain("answered 404");
  expect(await click("May")).toMatchObject(WEB_PAGE);
  expect(agent.savedFiles()).toEqual(["marked.csv", "may.html"]);
  expect(asked(site)).toEqual(["/once/plain", "/nothing", "/once/marked", "/away", "/gone", "/may.pdf"].map((path) => `GET ${path}`));
  expect(asked(elsewhere)).toEqual(["GET /far"]);
});

test("with the permission, each link is asked for once, and gives the browser's own file", async ({ newAgent, newSite }) => {
  const [site, elsewhere] = [await newSite(), await newSite()];
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin] });
  await agent.call("browser_tabs", { op: "open", url: links(site, elsewhere) });
  await agent.call("browser_wait", { text: "Controlled" });
  const click = (text) => agent.call("browser_click", { text });
  for (const text of ["Plain", "Made", "Marked", "Away", "Tab"]) {
    const { download, downloads, unverified } = await click(text);
    expect([readFileSync(download.path, "utf8"), downloads, unverified], text).toEqual(["a,b", undefined, undefined]);
  }
  expect(await click("Empty")).not.toHaveProperty("download");
  expect(await agent.fails("browser_click", { text: "Gone" })).toContain("No file was saved");
  expect(await click("May")).toMatchObject(WEB_PAGE);
  expect(agent.savedFiles()).toEqual(["far (1).csv", "far.csv", "made.csv", "marked.csv", "may.html", "plain.csv"]);
  expect(asked(site)).toEqual(["/once/plain", "/once/marked", "/away", "/nothing", "/gone", "/may.pdf"].map((path) => `GET ${path}`));
  expect(asked(elsewhere)).toEqual(["GET /far", "GET /far"]);
});

test("a file has the name that the browser gives it", async ({ agent, site, user }) => {
  const names = ["filename*=UTF-8''%E5%A0%B1%E5%91%8A.csv; filename=__.csv", Buffer.from('filename="Año.csv"').toString("latin1"), 'filename="Ni%C3%B1o.csv"',
    'filename="Sales; Q1.csv"', 'filename="2024/05 \\"final\\".csv"', "filename=two words.csv", 'filename="=?UTF-8?B?w7FiLmNzdg==?="', "filename=bare"];
  const urls = names.map((name, index) => site.file(`/named${index}`, "a,b", { "content-type": "text/csv", "content-disposition": `attachment; ${name}` }));
  urls.push(...["/caf%C3%A9", "/folder/", "/chart.png", "/export.php"].map((path) => site.file(path, "a,b", { "content-type": "text/csv" })));
  const listed = () => (existsSync(user.downloads) ? readdirSync(user.downloads) : []);
  const before = listed();
  for (const url of urls) {
    await agent.call("browser_download", { url });
    await (await user.ownPage()).evaluate((address) => chrome.tabs.create({ url: address, active: false }), url);
  }
  await expect.poll(() => listed().filter((name) => !before.includes(name)).sort()).toEqual(agent.savedFiles());
  expect(agent.savedFiles()).toHaveLength(urls.length);
});

test("browser_download says when a file is a web page, going by its content, and needs emitEvents", async ({ agent, site, user }) => {
  const download = (...file) => agent.call("browser_download", { url: site.file(...file) });
  expect(await download("/may.pdf", "<h1>Sign in</h1>")).toMatchObject({ ...WEB_PAGE, filename: "may.html" });
  expect(await download("/all.zip", "\n<!DOCTYPE html><p>Sign in")).toMatchObject({ ...WEB_PAGE, filename: "all.zip" });
  expect(Object.keys(await download("/export", "a,b", { "content-disposition": "attachment; filename=a.csv" }))).toEqual(["filename", "path", "bytes"]);
  expect(await download("/about", "<h1>About</h1>")).not.toHaveProperty("note");
  await user.setPermission(site.origin, "emitEvents", false);
  expect(await agent.fails("browser_download", { url: `${site.origin}/denied` })).toMatch(/^Permission denied: emitEvents/);
  expect(site.requests).not.toContain("GET /denied");
});

test("a command that is interrupted during a download leaves no file", async ({ agent, site }) => {
  const url = site.route("/slow.bin", (_, response) => response.write(randomBytes(2 << 20)));
  const call = agent.raw("browser_download", { url }).catch(() => {});
  await expect.poll(() => existsSync(agent.downloads)).toBe(true);
  process.kill(agent.transport.pid, "SIGINT");
  await call;
  expect(agent.savedFiles()).toEqual([]);
});

const EXPORT_FORM = "<form method=post action=/export><button>Export</button></form>";

test("a form's answer is not claimed while only the browser has it, and the popup offers the permission", async ({ agent, open, site, user }) => {
  site.route("/export", attachment("filename=a.csv", "a,b"));
  await open(EXPORT_FORM);
  const result = await agent.call("browser_click", { text: "Export" });
  expect(result).toMatchObject({ unverified: true, note: expect.stringContaining("Only the browser") });
  expect([result.download.path, site.requests.filter((request) => request.endsWith("/export"))]).toEqual([undefined, ["POST /export"]]);
  const popup = await user.open(user.extensionUrl("popup.html"));
  await expect(popup.getByRole("button", { name: "Allow downloads" })).toBeVisible();
  await popup.getByRole("button", { name: "Dismiss" }).click();
  await expect(popup.getByRole("button", { name: "Allow downloads" })).toBeHidden();
});

test("with that permission, as under --launch, each of a form's answers is saved", async ({ newAgent, newSite }) => {
  const site = await newSite();
  site.route("/export", attachment("filename=a.csv", "a,b"));
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin] });
  await agent.call("browser_tabs", { op: "open", url: site.page(EXPORT_FORM) });
  for (let count = 0; count < 3; count++) expect(readFileSync((await agent.call("browser_click", { text: "Export" })).download.path, "utf8")).toBe("a,b");
  expect([agent.savedFiles().length, site.requests.filter((request) => request.endsWith("/export"))]).toEqual([3, Array(3).fill("POST /export")]);
});

test("browser_download has the user's login, and a file that is cut off, too large or elsewhere leaves nothing", async ({ agent, open, site, newSite }) => {
  const [bytes, off] = [randomBytes(6 << 20), await newSite()];
  const digest = (buffer) => createHash("sha256").update(buffer).digest("hex");
  site.route("/big.bin", (request, response) => (request.headers.cookie?.includes("login=1") ? response.end(bytes) : response.writeHead(403).end()));
  site.route("/cut.bin", (_, response) => response.writeHead(200, { "content-length": 9 << 20 }).write(bytes, () => response.destroy()));
  site.route("/huge.bin", (_, response) => response.writeHead(200, { "content-length": 501 << 20 }).write(bytes));
  site.route("/away", (_, response) => response.writeHead(302, { location: off.file("/secret.json", "{}", { "access-control-allow-origin": "*" }) }).end());
  await open("<script>document.cookie = 'login=1; SameSite=Strict'</script>");
  const reasons = { "/cut.bin": "cut off", "/huge.bin": "500 MB", "/away": "off", [`${off.origin}/secret.json`]: "Site not enabled" };
  for (const [url, reason] of Object.entries(reasons)) expect(await agent.fails("browser_download", { url: new URL(url, site.origin).href })).toContain(reason);
  expect(agent.savedFiles()).toEqual([]);
  const saved = await agent.call("browser_download", { url: `${site.origin}/big.bin` });
  expect([saved.filename, saved.bytes, digest(readFileSync(saved.path))]).toEqual(["big.bin", bytes.length, digest(bytes)]);
});

test("a PDF says what it is", async ({ agent, site }) => {
  const url = site.file("/a.pdf", "%PDF-1.4\n%%EOF", { "content-type": "application/pdf" });
  expect(JSON.stringify(await agent.raw("browser_tabs", { op: "open", url }))).toContain("browser_download");
  expect(JSON.stringify(await agent.raw("browser_read"))).toMatch(/PDF.*browser_download/);
});

const CHOOSERS = {
  "an input that is in no document": "const input = Object.assign(document.createElement('input'), { type: 'file', onchange: () => take(input.files[0]) }); input.click()",
  "the second of two hidden inputs": "setTimeout(() => second.click(), 50)",
  showOpenFilePicker: "showOpenFilePicker().then(([handle]) => handle.getFile()).then(take)",
};
for (const [name, code] of Object.entries(CHOOSERS)) {
  test(`upload takes a button that opens the chooser of ${name}`, async ({ user, newAgent, site }) => {
    writeFileSync(join(user.folder, "note.txt"), "Hello");
    const agent = await newAgent({ args: ["--files", user.folder] });
    const page = await user.open(site.page(`<input type=file hidden><input id=second type=file hidden onchange="take(files[0])"><button onclick="${code}">Attach</button>
      <script>take = async (file) => (document.title = await file.text())</script>`));
    await agent.call("browser_upload", { label: "Attach", paths: ["note.txt"] });
    expect(await page.title()).toBe("Hello");
  });
}
