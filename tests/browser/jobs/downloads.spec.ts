// Files that reach the disk, in an installed browser, which holds back a page's second download.

import { createHash, randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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

test("a link's file is saved each time, whether the link or the server calls it a download", async ({ agent, open, site }) => {
  site.route("/report", attachment("filename*=UTF-8''informe%20%C3%A9.csv", "a,b"));
  site.route("/nothing", (_, response) => response.writeHead(204).end());
  await open(`<a href=/report>Plain</a><a href=${site.file("/notes.json", "{}")} download>Marked</a><a href="data:text/plain,hi" download=hi>Inline</a>
    <a href=/gone download>Gone</a><a href=/nothing>Empty</a><a href=/report target=_blank>Tab</a>`);
  for (const text of ["Plain", "Plain", "Marked", "Inline", "Tab"]) expect((await agent.call("browser_click", { text })).download.path).toContain(agent.downloads);
  expect(await agent.fails("browser_click", { text: "Gone" })).toContain("answered 404");
  expect((await agent.call("browser_click", { text: "Empty" })).download).toBeUndefined();
  expect(agent.savedFiles()).toEqual(["hi.txt", "informe é (1).csv", "informe é (2).csv", "informe é.csv", "notes.json"]);
  expect(site.requests.filter((request) => request === "GET /nothing")).toHaveLength(1);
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
