// `--launch`: a browser of the command's own.

import { existsSync, readdirSync, readFileSync, readlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { PNG } from "pngjs";
import { watch } from "../support/devtools";
import { descendants, expect, run, stillRunning, test } from "./support";

const permissionsOf = async (agent, url) => {
  await agent.call("browser_tabs", { op: "open", url });
  return (await agent.call("browser_info")).permissions;
};

function listeningPorts(processes) {
  const sockets = processes.flatMap(({ pid }) => {
    try {
      return readdirSync(`/proc/${pid}/fd`).map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`));
    } catch {
      return []; // It has ended, or is sandboxed.
    }
  });
  const tables = ["/proc/net/tcp", "/proc/net/tcp6"].filter(existsSync).map((table) => readFileSync(table, "utf8"));
  const rows = tables.flatMap((table) => table.split("\n")).map((row) => row.trim().split(/ +/));
  return rows.filter((row) => row[3] === "0A" && sockets.includes(`socket:[${row[9]}]`)).map((row) => row[1]);
}

for (const browser of ["chromium", "firefox"]) {
  test.describe(browser, () => {
    test("--allow switches on just those sites, with just those permissions", async ({ launch, newSite }) => {
      const [usual, exact, off] = [await newSite(), await newSite(), await newSite()];
      const agent = await launch(
        "--browser", browser, "--allow", `${usual.origin}/`, "--allow", `${exact.origin}=READSTORE, emitEvents,writeStore`,
      );
      expect(await permissionsOf(agent, usual.page("Usual"))).toEqual({ readStore: true, emitEvents: true, writeStore: false });
      expect(await permissionsOf(agent, exact.page("Exact"))).toEqual({ readStore: true, emitEvents: true, writeStore: true });
      expect(await agent.fails("browser_tabs", { op: "open", url: off.page("Off") })).toMatch(/^Site not enabled/);
      expect(off.requests).toEqual([]);
      expect(listeningPorts(descendants(agent.transport.pid))).toEqual([]);
    });

    for (const ending of ["close", "SIGKILL"]) {
      test(`the browser and its profile go with the command (${ending})`, async ({ home, launch }) => {
        const agent = await launch("--browser", browser);
        await agent.call("browser_tabs", { op: "list" });
        const started = descendants(agent.transport.pid);
        expect(started.length).toBeGreaterThan(2);
        if (ending === "close") await agent.close();
        else process.kill(agent.transport.pid, ending);
        await expect.poll(() => stillRunning(started)).toEqual([]);
        await expect.poll(() => readdirSync(join(home, "launched"))).toEqual([]);
        expect(readdirSync(join(home, "run"))).toEqual(["lock"]);
      });
    }

    test("--sending never lets an agent fill in, and not save", async ({ launch, newSite }) => {
      const site = await newSite();
      const agent = await launch("--browser", browser, "--allow", site.origin, "--sending", "Never");
      await agent.call("browser_tabs", { op: "open", url: site.page("<form method=post action=/orders><input name=a></form>") });
      expect(await agent.fails("browser_type", { selector: "input", text: "a", submit: true })).toMatch(/^Sending blocked: POST \/orders/);
      expect(site.requests.filter((request) => !request.includes("favicon"))).toEqual(["GET /page0"]);
    });

    test("a page can open a pop-up", async ({ launch, newSite }) => {
      const site = await newSite();
      const agent = await launch("--browser", browser, "--allow", site.origin);
      const popup = site.page("Receipt");
      await agent.call("browser_tabs", { op: "open", url: site.page(`<button onclick="window.open('${popup}')">Open</button>`) });
      expect((await agent.call("browser_click", { text: "Open" })).opened).toMatchObject({ url: popup });
    });

    test("--profile keeps the log, and a site is on only while it is allowed", async ({ home, launch, newSite }) => {
      const site = await newSite();
      const options = ["--browser", browser, "--profile", join(home, "kept")];
      const first = await launch(...options, "--allow", site.origin);
      await first.call("browser_tabs", { op: "open", url: site.page("First") });
      await first.close();

      const second = await launch(...options);
      expect(await second.fails("browser_tabs", { op: "open", url: site.origin })).toMatch(/^Site not enabled/);
      const log = (await run(home, "audit")).stdout.trim().split("\n").map((line) => JSON.parse(line));
      expect(log.filter(({ action }) => action === "browser_tabs").map(({ outcome }) => outcome)).toEqual(["ok", "denied"]);
    });

    test("a browser that has died is started again", async ({ launch, newSite }) => {
      const site = await newSite();
      const agent = await launch("--browser", browser, "--allow", site.origin);
      await agent.call("browser_tabs", { op: "list" });
      const started = descendants(agent.transport.pid).filter(({ args }) => !args.includes("watchdog"));
      process.kill(started[0].pid, "SIGKILL");
      await expect.poll(() => stillRunning(started)).toEqual([]);
      expect(await agent.call("browser_tabs", { op: "open", url: site.page("<title>Back</title>") })).toMatchObject({ title: "Back" });
    });

    test("call --launch works on the page that the browser is given", async ({ home, newSite }) => {
      const site = await newSite();
      const options = ["--launch", "--headless", "--browser", browser, "--allow", site.origin];
      const { stdout, stderr, code } = await run(home, "call", "browser_read", ...options, "--", site.page("<h1>Hello</h1>"));
      expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
      expect(stdout).toContain('heading "Hello"');
      expect(readdirSync(join(home, "launched"))).toEqual([]);
    });
  });
}

test("Chromium's first pages load once their site is on, the first of them in front", async ({ newAgent, newSite }) => {
  const site = await newSite();
  const pages = ["First", "Second"].map((name) => site.page(`<script>document.title = "${name}: " + typeof wu</script>`));
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin, "--", ...pages] });
  expect(await agent.read()).toMatch(/^# First: object/);
  await expect.poll(async () => (await agent.call("browser_tabs", { op: "list" })).tabs.map(({ title }) => title)).toEqual(["First: object", "Second: object"]);
});

test("a file that Chromium is given keeps its tab beside a first page", async ({ home, newAgent, newSite }) => {
  const site = await newSite();
  writeFileSync(join(home, "note.html"), "A note");
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", site.origin, "--", `file://${home}/note.html`, site.page("<title>Page</title>")] });
  expect(await agent.read()).toMatch(/^# Page/);
  expect(await agent.call("browser_tabs", { op: "list" })).toMatchObject({ tabs: [{ title: "Page" }], hidden: 1 });
});

test("it talks only to its own browser, which other commands of its home reach", async ({ user, site, newAgent, newSite }) => {
  const own = await newSite();
  const agent = await newAgent({ args: ["--launch", "--headless", "--allow", own.origin] });
  await user.open(site.page("The user's"));
  await agent.call("browser_tabs", { op: "open", url: own.page("<title>Launched</title>") });
  expect((await agent.call("browser_tabs", { op: "list" })).tabs.map(({ title }) => title)).toEqual(["Launched"]);
  expect(Object.keys((await user.ui({ request: "overview" })).policy.sites)).toEqual([site.origin]);
});

test("calls from a shell share a tab, upload files and save a screenshot", async ({ home, launch, newSite }) => {
  const site = await newSite();
  await (await launch("--allow", site.origin, "--", "--window-size=900,700")).call("browser_tabs", { op: "list" });
  const call = (name, params, ...options) => run(home, "call", name, JSON.stringify(params), ...options);
  const url = site.page(`<body style="background: red"><input type="file" onchange="this.files[0].text().then((text) => fetch('/got/' + text))">`);
  await call("browser_tabs", { op: "open", url });

  writeFileSync(join(home, "note.txt"), "hello");
  const upload = { selector: "input", paths: [join(home, "note.txt")] };
  expect(await call("browser_upload", upload)).toMatchObject({ code: 1, stderr: expect.stringContaining("--files") });
  expect(await call("browser_upload", upload, "--files", home)).toMatchObject({ code: 0 });
  await expect.poll(() => site.requests).toContain("GET /got/hello");

  await call("browser_screenshot", {}, "--out", join(home, "page.png"));
  const { width, data } = PNG.sync.read(readFileSync(join(home, "page.png")));
  expect([width, ...data.subarray(0, 3)]).toEqual([900, 255, 0, 0]);
  expect((await run(home, "audit")).stdout).toMatch(/"browser_upload".*"denied"[^]*"browser_upload".*"ok"/);
});

test("--profile keeps what the user granted, while the site's --allow stays the same", async ({ home, launch, newSite }) => {
  const [site, profile] = [await newSite(), join(home, "kept")];
  const start = (allow, ...more) => launch("--browser", "chromium", "--profile", profile, "--allow", allow, ...more);
  const first = await start(site.origin, "--", "--remote-debugging-port=0");
  await first.call("browser_tabs", { op: "list" });
  const portFile = readdirSync(profile, { recursive: true }).find((path) => path.endsWith("DevToolsActivePort"));
  const browser = await watch(`ws://127.0.0.1:${readFileSync(join(profile, portFile), "utf8").replace("\n", "")}`);
  const [context] = browser.contexts();
  const manager = await context.newPage();
  await manager.goto(new URL("manage.html", context.serviceWorkers()[0].url()).href);
  await manager.getByRole("button", { name: /^Settings/ }).click();
  await manager.getByRole("switch", { name: "writeStore" }).click();
  await expect.poll(async () => (await permissionsOf(first, site.page("First"))).writeStore).toBe(true);
  await browser.close();
  await first.close();

  const second = await start(site.origin);
  expect((await permissionsOf(second, site.page("Second"))).writeStore).toBe(true);
  await second.close();

  const narrower = await start(`${site.origin}=readStore`);
  expect(await narrower.fails("browser_tabs", { op: "open", url: site.page("Third") })).toMatch(/^Permission denied: emitEvents/);
});
