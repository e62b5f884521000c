// Actions that come from an embedded wu framework, and from WebMCP.

import { expect, test } from "../../support";

/** As much of the wu framework's interface as the extension uses. */
function embedStandIn() {
  const listeners = [];
  const state = { cart: { count: 0 } };
  const actions = new Map([["browser_click", { description: "Its own", handler: () => "theirs" }]]);
  const confirmations = new Map();
  const wu = {
    _isWuFramework: true,
    _apps: { cart: { mounted: true }, search: { isMounted: false } },
    heard: [],
    store: { get: (path) => (path ? state[path] : state), set: (path, value) => (state[path] = value) },
    on: (name, listener) => void listeners.push({ name, listener }),
    emit(name, data) {
      wu.heard.push(name);
      for (const each of listeners) if (each.name === name) each.listener({ name, data });
    },
    ai: {
      _modules: { actions: { _actions: actions } },
      action: (name, config) => actions.set(name, config),
      tools: () => [...actions].map(([name, { description, parameters }]) => ({ name, description, parameters })),
      confirmTool: (callId) => confirmations.get(callId)(),
      async execute(action, params) {
        if (actions.get(action).confirm) {
          await new Promise((resolve) => {
            confirmations.set("c1", resolve);
            wu.emit("ai:tool:confirm", { callId: "c1", action });
          });
        }
        try {
          const result = actions.get(action).handler(params);
          wu.emit("ai:action:executed", { action });
          return { success: true, result };
        } catch (error) {
          return { success: false, reason: error.message };
        }
      },
    },
  };
  window.wu = wu;
}

const EMBEDDING = `<button>Buy</button><script>
  (${embedStandIn})();
  const parameters = { type: "object", properties: { count: { type: "number" } }, required: ["count"] };
  wu.ai.action("add", { description: "Add", parameters, handler: ({ count }) => wu.store.set("cart", { count }) });
  wu.ai.action("write", { permissions: ["writeStore"], handler() {} });
  wu.ai.action("fail", { handler() { throw new Error("Sold out"); } });
  wu.ai.action("pay", { confirm: true, handler: () => (window.paid = true) });
  wu.on("shell:navigate", ({ data }) => history.pushState(0, "", data.route));
</script>`;

test("an embedded wu is left alone, and the tools use its apps, store and events", async ({ open, agent, user, site }) => {
  const page = await open(EMBEDDING);
  await user.setPermission(site.origin, "writeStore", true);
  expect(await agent.call("browser_info")).toMatchObject({
    apps: [{ name: "cart", mounted: true }, { name: "search", mounted: false }],
    storeKeys: ["cart"],
  });
  await agent.call("browser_click", { text: "Buy" });
  await agent.call("browser_navigate", { route: "/cart" });
  expect(await page.evaluate("[wu._isWuFramework, location.pathname, wu.store.get('currentPath')]")).toEqual([true, "/cart", "/cart"]);
  expect(await page.evaluate("wu.heard")).toEqual(expect.arrayContaining(["browser:clicked", "shell:navigate"]));
});

test("an embedded wu's actions pass the gate, and are announced once", async ({ open, agent }) => {
  const page = await open(EMBEDDING);
  expect(await agent.call("browser_page_call", { name: "add", params: { count: "3" } })).toEqual({ count: 3 });
  expect(await agent.fails("browser_page_call", { name: "write" })).toMatch(/^Permission denied: writeStore/);
  await expect.poll(() => page.evaluate("wu.heard")).toEqual(["ai:action:executed", "ai:action:denied"]);
  expect(await page.evaluate("wu.store.get('cart')")).toEqual({ count: 3 });
  expect(await agent.fails("browser_page_call", { name: "fail" })).toBe("Sold out");
  expect((await agent.call("browser_page_tools")).tools.map(({ name }) => name)).toEqual(["add", "write", "fail", "pay"]);
});

test("an embedded wu's confirmed action asks once, in the extension's window", async ({ open, agent, user }) => {
  const page = await open(EMBEDDING);
  const paying = agent.call("browser_page_call", { name: "pay" });
  const window = await user.pageAt(user.extensionUrl("confirm.html"));
  expect(await page.evaluate("window.paid")).toBeUndefined();
  await window.getByRole("button", { name: "Allow", exact: true }).click();
  await paying;
  expect(await page.evaluate("window.paid")).toBe(true);
});

test("a wu that the page had before the site was switched on stays", async ({ newSite, user, open, agent }) => {
  const late = await newSite();
  const page = await user.open(late.page(EMBEDDING));
  await user.switchOn(late.origin);
  expect((await agent.call("browser_info")).pageActions).toBe(4);
  expect(await page.evaluate("wu._isWuFramework")).toBe(true);

  const own = await open(`<script>let wu = "mine"; window.declared = wu</script>`);
  expect(await own.evaluate("declared")).toBe("mine");
});

test.describe("WebMCP", () => {
  test.use({ ownBrowser: { args: ["--enable-features=WebMCP"] } });

  test("the document's own tools are listed, validated and called", async ({ open, agent, site }) => {
    const frame = site.page(`<script>document.modelContext.registerTool({ name: "framed", description: "d", execute() {} })</script>`);
    const page = await open(`<iframe src="${frame}"></iframe><script>
      const inputSchema = { type: "object", properties: { item: { type: "string" } }, required: ["item"] };
      const execute = ({ item }) => (item === "none" ? { isError: true, content: [{ text: "No such item" }] } : { added: (window.item = item) });
      document.modelContext.registerTool({ name: "todo", description: "Add a to-do", inputSchema, execute });
    </script>`);
    expect((await agent.call("browser_page_tools")).tools).toEqual([
      { name: "todo", description: "Add a to-do", parameters: await page.evaluate("inputSchema") },
    ]);
    expect(await agent.fails("browser_page_call", { name: "todo" })).toBe("Invalid params: 'item' is required");
    expect(await agent.fails("browser_page_call", { name: "todo", params: { item: "none" } })).toBe("No such item");
    expect(await agent.call("browser_page_call", { name: "todo", params: { item: "milk" } })).toEqual({ added: "milk" });
    expect(await page.evaluate("window.item")).toBe("milk");
  });

  test("a form that waits for its user is filled in, and the call says so", async ({ open, agent }) => {
    const page = await open(`<form toolname=book tooldescription="Book a table"><input name=guest><button>Book</button></form>`);
    expect(await agent.call("browser_page_call", { name: "book", params: { guest: "Two" } })).toMatchObject({ submitted: false });
    await expect(page.locator("input")).toHaveValue("Two");
  });

  test("an earlier release's interface, which takes JSON text, works too", async ({ open, agent }) => {
    const page = await open(`<script>
      for (const holder of [document, navigator]) Object.defineProperty(holder, "modelContext", { value: {} });
      const listTools = () => [{ name: "todo", description: "Add", inputSchema: '{"type":"object","properties":{"item":{"type":"string"}}}' }];
      Object.defineProperty(navigator, "modelContextTesting", { value: { listTools, executeTool: async (name, input) => (window.got = String(input)) } });
    </script>`);
    expect(await agent.call("browser_page_call", { name: "todo", params: { item: "milk" } })).toEqual({ item: "milk" });
    expect(await page.evaluate("got")).toBe('{"item":"milk"}');
  });
});
