// Code written for wu.ai's browser actions runs in a page that does not embed wu.

import { addressOf, expect, STRICT_CSP, test } from "../../support";
import { execute } from "./helpers";

const TEN = ["info", "snapshot", "screenshot", "click", "type", "select", "scroll", "navigate", "network", "console"];

test("wu is there before the first script, and lists the ten actions at once", async ({ open }) => {
  const page = await open(`<script nonce="test">window.early = wu.ai.tools()</script>`);
  const names = await page.evaluate(async () => {
    const ai = await wu.aiReady();
    return ai === wu.ai && ai.tools().map((t) => t.name);
  });
  expect(names).toEqual(expect.arrayContaining(TEN.map((name) => `browser_${name}`)));
  const early = await page.evaluate("early");
  expect(early.map((tool) => tool.name)).toEqual(names);
  expect(early.find((tool) => tool.name === "browser_type").parameters.required).toEqual(["text"]);
});

test("the registry works under a strict CSP with Trusted Types", async ({ open, agent }) => {
  const page = await open(
    `<script nonce="test">
      window.violations = [];
      addEventListener("securitypolicyviolation", (event) => violations.push(event.violatedDirective));
      wu.ai.action("ping", { handler: () => ({ pong: true }) });
    </script>`,
    { headers: STRICT_CSP },
  );
  expect(await execute(page, "ping")).toEqual({ success: true, result: { pong: true } });
  expect(await agent.call("browser_page_call", { name: "ping" })).toEqual({ pong: true });
  expect(await page.evaluate(() => window.violations)).toEqual([]);
});

test("init asks for writeStore, and only the user's grant lets the page navigate", async ({ open, user, site }) => {
  const page = await open(`<script>wu.on("shell:navigate", ({ data }) => history.pushState(0, "", data.route))</script>`);
  await page.evaluate(() => void wu.ai.init({ permissions: { writeStore: true } }));
  expect(await execute(page, "browser_navigate", { route: "/cart" })).toEqual({
    success: false,
    reason: "Permission denied: writeStore",
    hint: expect.stringContaining("popup"),
  });
  const { requests } = await user.ui({ request: "overview" });
  expect(JSON.stringify(requests)).toContain(site.origin);

  await user.setPermission(site.origin, "writeStore", true);
  expect(await execute(page, "browser_navigate", { route: "/cart" })).toMatchObject({
    success: true,
    result: { navigated: "/cart", url: `${site.origin}/cart` },
  });
  expect(await page.evaluate(() => [location.pathname, wu.store.get("currentPath")])).toEqual(["/cart", "/cart"]);
});

test("an action of the page's own navigates without writeStore", async ({ open }) => {
  const page = await open(`<script>
    const router = { push: (route) => history.pushState(0, "", route) };
    wu.ai.action('goTo', {
      description: 'Navigate to a route in the app',
      parameters: { route: { type: 'string', required: true } },
      handler: (p) => { router.push(p.route); return { navigated: p.route }; },
    });
  </script>`);
  expect(await execute(page, "goTo", { route: "/users" })).toEqual({ success: true, result: { navigated: "/users" } });
  expect(new URL(await addressOf(page)).pathname).toBe("/users");
  expect(await execute(page, "goTo", {})).toEqual({ success: false, reason: "Invalid params: 'route' is required" });
});

test("a snapshot can be narrowed to one app", async ({ open }) => {
  const page = await open(`<h1>Shop</h1><div data-wu-app="cart"><template shadowrootmode="open"><b>Two items</b></template></div>`);
  const { result } = await page.evaluate(() =>
    wu.ai.execute("browser_snapshot", { selector: '[data-wu-app="cart"]', depth: 3 }),
  );
  expect(result.snapshot).toContain('<b> "Two items"');
  expect(result.snapshot).not.toContain("Shop");
});

test("browser_info describes the page, its apps, store, rings and permissions", async ({ open, agent }) => {
  const page = await open(`<title>Shop</title><div data-wu-app="cart"></div><script>
    wu.store.set("user.name", "Ana"); console.log("a"); console.error("b"); window.loaded = fetch("/missing");
  </script>`);
  const viewport = await page.evaluate(() => window.loaded.then(() => ({ width: innerWidth, height: innerHeight })));
  expect(await agent.call("browser_info")).toEqual({
    url: page.url(),
    title: "Shop",
    viewport,
    apps: [{ name: "cart", mounted: true }],
    storeKeys: ["user"],
    networkRequests: 2,
    consoleMessages: 2,
    consoleErrors: 1,
    permissions: { readStore: true, emitEvents: true, writeStore: false },
  });
});

test("init takes emitEvents from every caller, and nothing gives it back", async ({ open, agent }) => {
  const page = await open(`<button onclick="window.clicked = true">Buy</button>
    <script>wu.ai.init({ permissions: { emitEvents: false } }).init({ permissions: { emitEvents: true } })</script>`);
  expect(await agent.fails("browser_click", { text: "Buy" })).toMatch(/^Permission denied: emitEvents\n.*wu\.ai\.init/);
  expect((await execute(page, "browser_click", { text: "Buy" })).reason).toBe("Permission denied: emitEvents");
  expect(await page.evaluate("window.clicked")).toBeUndefined();
  await page.click("button");
  expect(await page.evaluate("window.clicked")).toBe(true);

  await page.evaluate(() => void wu.ai.init({ permissions: { readStore: false } }));
  expect((await execute(page, "browser_info")).reason).toBe("Permission denied: readStore");
});

test("the page hears of each action and how it ended", async ({ open, agent }) => {
  const page = await open(`<button>Buy</button><input><select><option>a<option>b</select>
    <script>window.heard = []; wu.on("*", (event) => heard.push(event))</script>`);
  await agent.call("browser_click", { selector: "button" });
  await agent.call("browser_type", { selector: "input", text: "hello" });
  await agent.call("browser_select", { selector: "select", value: "b" });
  await agent.fails("browser_navigate", { route: "/x" });
  await agent.fails("browser_click", { selector: "<" });
  await expect.poll(() => page.evaluate("heard")).toMatchObject([
    { name: "browser:clicked", data: { selector: "button" } },
    { name: "ai:action:executed", data: { action: "browser_click", result: { clicked: "button" } } },
    { name: "browser:typed", data: { selector: "input", length: 5 } },
    { name: "ai:action:executed", data: { action: "browser_type" } },
    { name: "browser:selected", data: { selector: "select", value: "b" } },
    { name: "ai:action:executed", data: { action: "browser_select" } },
    { name: "ai:action:denied", data: { action: "browser_navigate", reason: "Permission denied: writeStore" } },
    { name: "ai:action:error", data: { action: "browser_click", error: expect.stringMatching(/^Invalid params/) } },
  ]);
});

test("the store tells the watchers of a path, its parents and its children", async ({ open }) => {
  const page = await open("<p>Store");
  const seen = await page.evaluate(() => {
    const calls = [];
    const stops = ["cart", "cart.count", "user"].map((path) =>
      wu.store.on(path, (value, changed) => calls.push([path, JSON.stringify(value), changed])),
    );
    wu.store.set("cart.count", 1);
    wu.store.set("cart", { count: 2 });
    stops.forEach((stop) => stop());
    wu.store.set("cart.count", 3);
    wu.store.set("constructor.prototype.polluted", true);
    return { calls, cart: wu.store.get().cart, missing: wu.store.get("a.b.c"), polluted: {}.polluted };
  });
  expect(seen).toEqual({
    calls: [
      ["cart", '{"count":1}', "cart.count"],
      ["cart.count", "1", "cart.count"],
      ["cart", '{"count":2}', "cart"],
      ["cart.count", "2", "cart"],
    ],
    cart: { count: 3 },
  });
});

test("a listener that throws stops no other, and once and off unsubscribe", async ({ open }) => {
  const page = await open("<p>Events");
  const heard = await page.evaluate(() => {
    const log = [];
    const removed = () => log.push("removed");
    wu.on("user:in", () => JSON.parse("{"));
    wu.once("user:in", () => log.push("once"));
    wu.on("user:*", ({ name, data }) => log.push(`${name} ${data}`));
    wu.on("user:in", removed);
    wu.off("user:in", removed);
    wu.emit("user:in", 1);
    wu.emit("user:in", 2);
    wu.emit("other", 3);
    return log;
  });
  expect(heard).toEqual(["once", "user:in 1", "user:in 2"]);
});
