// A page learns nothing that was not meant for it, and works as it would without the extension.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { expect, ROOT, test } from "../../support";
import { execute } from "../page/helpers";

const LISTENING = `<script>heard = []; wu.on("ai:action:*", ({ data }) => heard.push(data))</script>`;

test("a denied call tells the page its name and reason, and only the page's own keeps its parameters", async ({ open, agent }) => {
  const page = await open(LISTENING);
  await agent.fails("browser_navigate", { route: "/private" });
  await execute(page, "browser_navigate", { route: "/own" });
  const denied = { action: "browser_navigate", reason: "Permission denied: writeStore" };
  await expect.poll(() => page.evaluate("heard")).toEqual([denied, { ...denied, params: { route: "/own" } }]);
});

test("a frame hears nothing of what covers it", async ({ open, agent, user, newSite }) => {
  const other = await newSite();
  await user.switchOn(other.origin);
  const page = await open(`<iframe src="${other.page(`<button>Pay</button>${LISTENING}`)}"></iframe><div style="position:fixed;inset:0">Hello Ana</div>`);
  expect(await agent.fails("browser_click", { selector: await agent.ref("Pay") })).toContain("Hello Ana");
  await expect.poll(() => page.frames()[1].evaluate("heard")).toEqual([{ action: "browser_click", error: "Not actionable: the frame is out of reach" }]);
});

test("every function has the source text that it has without the extension", { tag: "@quick" }, async ({ open, agent, user, newSite }) => {
  const sources = (page) => page.evaluate(() => {
    const classes = Object.getOwnPropertyNames(window).filter((name) => /^[A-Z]/.test(name)).map((name) => window[name]?.prototype);
    const members = [window, console, ...classes].filter(Boolean).flatMap((owner) => Object.entries(Object.getOwnPropertyDescriptors(owner)));
    const functions = members.filter(([name]) => !/^(wu|__)/.test(name)).flatMap(([, { value, get }]) => [value, get]);
    return functions.filter((each) => typeof each === "function").map((each) => Function.prototype.toString.call(each));
  });
  const plain = await sources(await user.open((await newSite()).page("<p>Off")));
  const page = await open("<button>Go</button>");
  await agent.call("browser_click", { text: "Go" });
  expect(plain).toContain("function fetch() { [native code] }");
  expect((await sources(page)).toSorted()).toEqual(plain.toSorted());
});

test("a failed response that the page cancels is closed", async ({ open, site }) => {
  let isClosed = false;
  site.route("/open", (_, response) => response.on("close", () => (isClosed = true)).writeHead(500, { "content-type": "text/event-stream" }).write("part"));
  const page = await open("<p>Page");
  await page.evaluate(async () => (await fetch("/open")).body.cancel());
  await expect.poll(() => isClosed).toBe(true);
});

test("an empty src is no failed request", async ({ open, agent, site }) => {
  await open(`<img src=""><script src=""></script><img src="/gone.png">`);
  expect((await agent.call("browser_network", { status: "error" })).requests.map(({ url }) => url)).toEqual([`${site.origin}/gone.png`]);
});

test.describe("the real wu", () => {
  const source = process.env.WU_BROWSER_WU ?? resolve(ROOT, "../shared/wu-framework/src");
  test.skip(!existsSync(source), "The source of wu-framework is not at hand: set WU_BROWSER_WU to its src folder");
  const microApp = (base) => `<div id=app></div><script type=module>import { wuVanilla } from "${base}adapters/vanilla/index.js";
    window.registered = wuVanilla.register("cart", { render: (container) => (container.textContent = "Cart") }, { standalone: true, standaloneContainer: "#app" })</script>`;

  test("a micro-app that loads before its shell registers with it", async ({ open, site }) => {
    const base = site.folder("/wu/", source);
    // The app waits 3 s for its shell, so that is fetched beside it, and runs right after it.
    const shell = site.bundle(`import "./index.js"`, { resolveDir: source, format: "esm" });
    const page = await open(`${microApp(base)}<script type=module src="${shell}"></script>`);
    expect(await page.evaluate("registered.then(() => [wu.definitions.has('cart'), app.textContent])")).toEqual([true, ""]);
  });

  test("one with no shell runs by itself", async ({ open, site }) => {
    await expect((await open(microApp(site.folder("/wu/", source)))).locator("#app")).toHaveText("Cart");
  });

  test("a shell's apps are listed, and its strict bus hears shell:navigate", async ({ open, agent, user, site }) => {
    await user.setPermission(site.origin, "writeStore", true);
    const page = await open(`<div id=slot></div><script type=module>import wu from "${site.folder("/wu/", source)}index.js";
      await wu.init({ apps: ["cart", "search"].map((name) => ({ name, url: location.origin + "/" + name })) });
      wu.define("cart", { mount: (container) => (container.textContent = "Cart"), unmount() {} });
      await wu.mount("cart", "#slot");
      wu.eventBus.enableStrictMode();
      wu.on("shell:navigate", ({ data }) => history.pushState(0, "", (window.heard = data.route)));
      window.isReady = true</script>`);
    await page.waitForFunction("window.isReady");
    expect((await agent.call("browser_info")).apps).toEqual([{ name: "cart", mounted: true }, { name: "search", mounted: false }]);
    await agent.call("browser_navigate", { route: "/orders" });
    expect(await page.evaluate("heard")).toBe("/orders");
  });
});
