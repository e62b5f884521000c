// From install to a resumed run, in a home whose name a batch file could misread.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { accepting } from "../browser/consent/asked";
import { recordAdd, shelf } from "../browser/recipes/shelf";
import { Agent, expect, test } from "../support";

const EXE = process.env.WU_BROWSER_EXE;
const DRIVE = join(process.env.WINEPREFIX, "drive_c");
const onWindows = (path) => `C:${path.slice(DRIVE.length).replaceAll("/", "\\")}`;
const onLinux = (path) => join(DRIVE, path.slice(2).replaceAll("\\", "/"));

test.use({ ownBrowser: { install: false, seesDownloads: true } });

// Wine's services inherit the output of the program that starts them, and the host would keep that open for ever.
let shell;
test.beforeAll(() => once((shell = spawn("wine", ["cmd"], { stdio: ["pipe", "pipe", "ignore"] })).stdout, "data"));
test.afterAll(() => void shell.stdin.end("exit\r\n"));

test("the Windows command does each kind of job", async ({ user, site }) => {
  const folder = mkdtempSync(join(DRIVE, "Ana María & co "));
  const [home, app] = [onWindows(join(folder, "home")), shelf(site)];
  const run = (...args) => new Promise((resolve) => {
    execFile("wine", [EXE, ...args], { cwd: folder, env: { ...process.env, WU_BROWSER_HOME: home } }, (error, stdout, stderr) => resolve({ code: error?.code ?? 0, said: stdout + stderr }));
  });

  await test.step("install, and doctor", async () => {
    expect(await run("install", "--browser", "chromium")).toMatchObject({ code: 0 });
    expect((await run("doctor")).said).toMatch(/ok +registration[^]*FAIL +browser/);
    // Linux Chromium cannot start a batch file, so a shell script stands between them.
    const manifest = JSON.parse(readFileSync(join(folder, "home/chromium-host/ai.wu.browser.json"), "utf8"));
    const starter = join(user.folder, "host.sh");
    writeFileSync(starter, `#!/bin/sh\ncd '${join(folder, "home")}' && exec wine cmd /c '${manifest.path.split("\\").at(-1)}' "$@"\n`, { mode: 0o700 });
    mkdirSync(join(user.profile, "NativeMessagingHosts"), { recursive: true });
    writeFileSync(join(user.profile, "NativeMessagingHosts/ai.wu.browser.json"), JSON.stringify({ ...manifest, path: starter }));
    await user.open(app.url);
    await expect(async () => expect(await run("doctor")).toMatchObject({ code: 0, said: expect.stringMatching(/ok +page/) })).toPass({ timeout: 60_000 });
    expect((await run("browsers")).said).toMatch(/^chromium-\w{4}\s*$/);
  });

  const agent = await Agent.connect(home, { command: "wine", before: [EXE], downloads: onWindows(join(folder, "saved")), args: ["--files", onWindows(folder)] });
  await test.step("MCP, a script, and files both ways", async () => {
    writeFileSync(join(folder, "nota é.txt"), "hola");
    const uploads = accepting(site, "/upload");
    site.route("/receipt", (_, response) => response.writeHead(200, { "content-disposition": "attachment; filename=receipt.csv" }).end("a,b"));
    const url = site.page(`<a href=/receipt>Receipt</a><label>Note <input type=file onchange="fetch('/upload', { method: 'POST', body: files[0] })"></label>`);
    const told = await agent.text("browser_script", { code: `await navigate("${url}"); await upload("Note", "nota é.txt"); return save("rows.csv", [{ a: 1 }])` });
    expect([uploads, readFileSync(onLinux(told.split("\n")[0]), "utf8")]).toEqual([["hola"], "a\n1\n"]);
    const { download } = await user.unwatched(() => agent.call("browser_click", { text: "Receipt" }));
    expect(readFileSync(onLinux(download.path), "utf8")).toBe("a,b");
    expect(await agent.fails("browser_script", { code: "const down = () => down() + 1; down()" })).toContain("RangeError");
  });

  await test.step("an upload from a share, as WSL's folders are", async () => {
    const [shares, uploads] = [join(process.env.WINEPREFIX, "dosdevices/unc/wsl.localhost"), accepting(site, "/upload")];
    mkdirSync(join(shares, "Debian"), { recursive: true });
    writeFileSync(join(shares, "Debian/note.txt"), "shared");
    const share = String.raw`\\wsl.localhost\Debian`;
    const url = site.page(`<input type=file onchange="fetch('/upload', { method: 'POST', body: files[0] })">`);
    await run("call", "browser_tabs", JSON.stringify({ op: "open", url }));
    const params = JSON.stringify({ selector: "input", paths: [`${share}\\note.txt`] });
    expect(await run("call", "browser_upload", params, "--files", share)).toEqual({ code: 0, said: expect.stringContaining("note.txt") });
    expect(uploads).toEqual(["shared"]);
    rmSync(shares, { recursive: true });
  });

  await test.step("a run with a report, and its resume", async () => {
    await recordAdd(agent, app);
    const rows = (second) => writeFileSync(join(folder, "rows.csv"), `name,size,pin\r\nA,Small,1234\r\n${second},Large,1234\r\nC,Small,1234\r\n`);
    rows("Taken");
    expect((await run("run", "Add", "--csv", "rows.csv", "--report", "done.csv")).said).toContain("1 of 3 done, 1 failed");
    rows("B");
    expect(await run("run", "Add", "--csv", "rows.csv", "--report", "done.csv", "--resume")).toMatchObject({ code: 0 });
    expect(app.names()).toEqual(["A", "B", "C"]);
  });

  await agent.close();
  await user.quit();
  expect(await run("uninstall")).toMatchObject({ code: 0 });
  rmSync(folder, { recursive: true });
});
