// The page's own actions: declaring, listing, validating and running them.

import { expect, test } from "../../support";
import { execute } from "./helpers";

test("an agent learns of the page's actions, lists them and calls one", { tag: "@quick" }, async ({ open, agent, user, site }) => {
  const page = await open(`<p id="cart">Empty</p><script>
    wu.ai.action("add", {
      description: "Add to the cart",
      parameters: { count: { type: "number", required: true }, size: { type: "string", enum: ["S", "L"] }, type: "string" },
      handler: (params) => { window.given = params; cart.textContent = "Full"; return { added: params.count }; },
    });
  </script>`);
  expect(await agent.call("browser_info")).toMatchObject({ pageActions: 1, note: expect.stringContaining("browser_page_tools") });
  const properties = { count: { type: "number" }, size: { type: "string", enum: ["S", "L"] }, type: { type: "string" } };
  const tool = { name: "add", description: "Add to the cart", parameters: { type: "object", properties, required: ["count"] } };
  expect(await agent.call("browser_page_tools")).toEqual({ tools: [tool] });
  expect(await page.evaluate(() => wu.ai.tools().at(-1))).toEqual(tool);

  const call = (params) => ({ name: "add", params });
  expect(await agent.fails("browser_page_call", call({ count: "many" }))).toBe("Invalid params: 'count' must be number, got string");
  expect(await agent.fails("browser_page_call", call({ count: 1, size: "M" }))).toMatch(/^Invalid params: 'size' must be one of/);
  expect(await agent.call("browser_page_call", call({ count: "2", size: "l" }))).toEqual({
    added: 2,
    changes: expect.stringContaining("Full"),
  });
  expect(await page.evaluate("given")).toEqual({ count: 2, size: "L" });

  await execute(page, "add", { count: 1 });
  expect((await user.audit()).at(-1)).toMatchObject({ caller: "page", origin: site.origin, action: "add", outcome: "ok" });

  await page.evaluate(() => void wu.ai.removeAction("add"));
  expect(await agent.fails("browser_page_call", call({}))).toBe("Action 'add' not registered");
  expect(await execute(page, "add")).toEqual({ success: false, reason: "Action 'add' not registered" });
});

test("JSON Schema is kept as it is, and shorthand may name a parameter like a keyword", async ({ open, agent }) => {
  await open(`<script>
    const handler = () => {};
    wu.ai.action("full", { parameters: { type: "object", properties: { type: { type: "string" } }, required: ["type"] }, handler });
    wu.ai.action("short", { parameters: { type: "string", title: "string", properties: { type: "array" } }, handler });
    wu.ai.action("none", { handler });
  </script>`);
  const { tools } = await agent.call("browser_page_tools");
  expect(tools.map(({ parameters }) => [Object.keys(parameters.properties), parameters.required])).toEqual([
    [["type"], ["type"]],
    [["type", "title", "properties"], []],
    [[], []],
  ]);
  expect(tools[2].description).toBe("Execute: none");
});

test("parameters are checked against pattern and $ref before the handler runs", async ({ open, agent }) => {
  const parameters = {
    type: "object",
    properties: { sku: { type: "string", pattern: "^[A-Z]{2}-\\d+$" }, to: { $ref: "#/$defs/address" } },
    $defs: { address: { type: "object", properties: { floor: { type: "integer" } }, required: ["floor"] } },
  };
  const page = await open(`<script>window.got = []; wu.ai.action("ship", { parameters: ${JSON.stringify(parameters)}, handler: (params) => got.push(params) })</script>`);
  expect(await agent.fails("browser_page_call", { name: "ship", params: { sku: "tea" } })).toMatch(/^Invalid params: 'sku' does not match/);
  expect(await agent.fails("browser_page_call", { name: "ship", params: { to: {} } })).toMatch(/^Invalid params: 'to.floor' is required/);
  await agent.call("browser_page_call", { name: "ship", params: { sku: "TE-1", to: { floor: "3" } } });
  expect(await page.evaluate("got")).toEqual([{ sku: "TE-1", to: { floor: 3 } }]);
});

test("api.setState needs the site's writeStore and the action's declaration", async ({ open, user, site }) => {
  const page = await open(`<script>
    const handler = (_, api) => { api.setState?.("touched", true); return Object.keys(api).sort(); };
    wu.ai.action("declares", { permissions: ["writeStore"], handler }).action("silent", { handler });
  </script>`);
  expect((await execute(page, "declares")).reason).toBe("Permission denied: writeStore");
  await user.setPermission(site.origin, "writeStore", true);
  expect((await execute(page, "silent")).result).toEqual(["emit", "getState"]);
  expect(await page.evaluate(() => wu.store.get("touched"))).toBeUndefined();
  await user.setPermission(site.origin, "readStore", false);
  expect((await execute(page, "declares")).result).toEqual(["emit", "setState"]);
  expect(await page.evaluate(() => wu.store.get("touched"))).toBe(true);
});

test("whatever a handler returns or throws gives a clear result", async ({ open, agent }) => {
  const page = await open(`<script>
    const cycle = { n: 1n, f() {}, node: document.head, map: new Map([["a", 1]]), when: new Date(0), half: "\\ud800" };
    cycle.self = cycle;
    let deep = {};
    for (let level = 0; level < 100000; level++) deep = { deep };
    const handlers = {
      later: () => new Promise((resolve) => setTimeout(resolve, 100, 7)),
      nothing() {},
      cycle: () => cycle,
      deep: () => deep,
      huge: () => Array(5e6).fill("row"),
      clash: () => ({ url: "mine", changes: "mine" }),
      throws() { throw new Error("Out of stock"); },
      rejects: () => Promise.reject({ code: 7 }),
    };
    for (const [name, handler] of Object.entries(handlers)) wu.ai.action(name, { handler });
  </script>`);
  expect(await execute(page, "later")).toEqual({ success: true, result: 7 });
  expect(await agent.call("browser_page_call", { name: "later" })).toEqual({ result: 7 });
  expect(await execute(page, "nothing")).toEqual({ success: true, result: null });
  expect((await execute(page, "cycle")).result).toEqual({
    n: "1",
    f: "[Function f]",
    node: "[HTMLHeadElement]",
    map: [["a", 1]],
    when: "1970-01-01T00:00:00.000Z",
    half: "\ufffd",
    self: "[Circular]",
  });
  expect(await agent.text("browser_page_call", { name: "deep" })).toContain("[Too deep]");
  const huge = await agent.text("browser_page_call", { name: "huge" });
  expect(huge.length).toBeLessThan(80_000);
  expect(huge).toContain("cut");
  expect((await execute(page, "clash")).result).toEqual({ url: "mine", changes: "mine" });
  expect(await execute(page, "throws")).toEqual({ success: false, reason: "Out of stock" });
  expect(await agent.fails("browser_page_call", { name: "rejects" })).toBe('{"code":7}');
});

test("a handler that never returns times out, and the tab stays usable", async ({ open, agent }) => {
  await open(`<script>wu.ai.action("hang", { handler: () => new Promise(() => {}) }).action("ok", { handler: () => 1 })</script>`);
  expect(await agent.fails("browser_page_call", { name: "hang" })).toMatch(/^Timed out: .*handler/);
  expect(await agent.call("browser_page_call", { name: "ok" })).toEqual({ result: 1 });
});

test("Pause ends a call whose handler is still running", async ({ open, agent, user }) => {
  const page = await open(`<script>wu.ai.action("hang", { handler: () => new Promise(() => { window.began = true; }) })</script>`);
  const reason = agent.fails("browser_page_call", { name: "hang" });
  await page.waitForFunction("window.began");
  await user.change({ change: "setPaused", paused: true });
  expect(await reason).toMatch(/^Paused/);
});

test("a handler may call tools and other actions", async ({ open, agent }) => {
  const page = await open(`<input><script>
    wu.ai.action("fill", { handler: () => wu.ai.execute("browser_type", { selector: "input", text: "Ana" }) });
    wu.ai.action("outer", { handler: async () => ({ inner: (await wu.ai.execute("fill")).result.success }) });
  </script>`);
  expect(await agent.call("browser_page_call", { name: "outer" })).toMatchObject({ inner: true });
  expect(await page.inputValue("input")).toBe("Ana");
});

test("a declaration is refused for a built-in's name, without a handler, and past 200", async ({ open, agent }) => {
  const page = await open("<p>Limits");
  const refusals = await page.evaluate(() => {
    const refusal = (name, config = { handler: () => 1 }) => {
      try {
        return void wu.ai.action(name, config);
      } catch (error) {
        return error.message;
      }
    };
    const first = [refusal("browser_click"), refusal(" Browser_x"), refusal("a", {})];
    for (let number = 0; number < 200; number++) refusal(`a${number}`);
    wu.ai.removeAction("browser_info");
    return [...first, refusal("extra"), refusal("a0")];
  });
  expect(refusals).toEqual([...["reserved", "reserved", "handler", "limit of 200"].map((why) => expect.stringContaining(why)), undefined]);
  expect((await agent.call("browser_info")).pageActions).toBe(200);
});

test("a page's calls are refused past their limits, and work again afterwards", async ({ open }) => {
  const page = await open(`<script>wu.ai.action("echo", { handler: () => 1 })</script>`);
  const reasons = await page.evaluate(async () => {
    const cycle = {};
    cycle.self = cycle;
    const deep = JSON.parse(`${'{"a":'.repeat(200)}1${"}".repeat(200)}`);
    const params = [{ a: "x".repeat(70_000) }, { a: "x".repeat(50_000_000) }, deep, cycle];
    return (await Promise.all(params.map((each) => wu.ai.execute("echo", each)))).map(({ reason }) => reason);
  });
  expect(reasons).toEqual(["64 KB", "1 MB", "32 levels", "JSON"].map((limit) => expect.stringMatching(`^Invalid params: .*${limit}`)));

  const flood = await page.evaluate(() => Promise.all(Array.from({ length: 300 }, () => wu.ai.execute("browser_console"))));
  expect(flood.find(({ success }) => !success).reason).toContain("100 calls a second");
  await expect.poll(() => execute(page, "echo")).toEqual({ success: true, result: 1 });
});

test("after its site is switched off, a page's calls are refused", async ({ open, user, site }) => {
  const page = await open(`<script>window.runs = 0; wu.ai.action("run", { handler: () => ++runs })</script>`);
  await execute(page, "run");
  await user.switchOff(site.origin);
  expect((await execute(page, "run")).reason).toBe("Site not enabled");
  expect(await page.evaluate("runs")).toBe(1);
  await page.reload();
  expect(await page.evaluate("typeof wu")).toBe("undefined");
});
