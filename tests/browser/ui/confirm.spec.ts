// The confirmation window, for Ask first and for a page's own `confirm: true`.

import { serveShop } from "../../../demo/server.js";
import { expect, test } from "../../support";
import { answer, button, clicksOn, confirmation, confirmations, COUNTER } from "./screens";

const COUNT = { text: "Count" };
const WIPE = `${COUNTER}<script>wu.ai.action("wipe", { description: "Wipe", confirm: true, handler: () => (clicks += 1) })</script>`;

test.describe("Ask first", () => {
  test.beforeEach(({ user, site }) => user.change({ change: "setAskFirst", origin: site.origin, on: true }));

  test("names the call, and Allow runs that one call", { tag: "@quick" }, async ({ user, site, agent, open }) => {
    const page = await open(COUNTER);
    const call = agent.call("browser_click", COUNT);
    const window = await confirmation(user);
    await expect(window.getByRole("definition")).toContainText(["Counter", site.origin, "test"]);
    await expect(window.locator("#action")).toHaveText('Click the button "Count"');
    expect(await clicksOn(page)).toBe(0);
    await answer(user, "Allow");
    await call;
    expect(await clicksOn(page)).toBe(1);

    const again = agent.fails("browser_click", COUNT);
    await answer(user, "Deny");
    expect(await again).toMatch(/^User denied action/);
    expect(await clicksOn(page)).toBe(1);
  });

  test("reading asks nothing", async ({ user, agent, open }) => {
    await open(COUNTER);
    expect(await agent.text("browser_snapshot")).toContain("Count");
    expect(confirmations(user)).toEqual([]);
  });

  const noes = {
    "closing the window": (window) => window.close(),
    Escape: (window) => window.keyboard.down("Escape").catch(() => {}),
    "thirty seconds of silence": (window) => expect(window.getByRole("timer")).toContainText(/2\d s/),
  };
  for (const [name, sayNo] of Object.entries(noes)) {
    test(`${name} is a no`, async ({ user, agent, open }) => {
      const page = await open(COUNTER);
      const call = agent.fails("browser_click", COUNT);
      await sayNo(await confirmation(user));
      expect(await call).toMatch(/^User denied action/);
      expect(await clicksOn(page)).toBe(0);
      await expect.poll(() => confirmations(user)).toEqual([]);
      expect((await user.audit()).at(-1)).toMatchObject({ action: "browser_click", outcome: "denied" });
      expect((await user.audit()).at(-1).unanswered).toBe(name.includes("silence") || undefined);
    });
  }

  test("a yes for ten minutes holds for ten minutes", async ({ user, agent, open }) => {
    const page = await open(COUNTER);
    const worker = await user.worker();
    const skip = (minutes) =>
      worker.evaluate((ms) => {
        globalThis.realNow ??= Date.now;
        Date.now = () => globalThis.realNow() + ms;
      }, minutes * 60_000);
    await Promise.all([agent.call("browser_click", COUNT), answer(user, "Allow for ten minutes")]);
    try {
      await skip(9.5);
      await agent.call("browser_click", COUNT);
      await skip(10.1);
      await Promise.all([agent.fails("browser_click", COUNT), answer(user, "Deny")]);
    } finally {
      await skip(0);
    }
    expect(await clicksOn(page)).toBe(2);
  });

  test("keys meant for another window answer nothing, and deliberate ones do", async ({ user, agent, open }) => {
    const page = await open(COUNTER);
    const call = agent.call("browser_click", COUNT);
    const window = await confirmation(user);
    const allow = button(window, "Allow");
    await expect(allow).toBeEnabled();
    await window.evaluate(() => {
      window.disabledAtKey = [];
      addEventListener("keydown", () => disabledAtKey.push(document.querySelector("#allow").disabled));
    });
    for (const key of ["Enter", "Space", "y"]) await window.keyboard.press(key);
    expect(await window.evaluate("disabledAtKey")).toEqual([false, false, true]);
    await expect(allow).toBeEnabled();
    expect(await clicksOn(page)).toBe(0);

    await button(window, "Deny").focus();
    await window.keyboard.press("Tab");
    await window.keyboard.down("Enter").catch(() => {});
    await call;
    expect(await clicksOn(page)).toBe(1);
  });

  test("markup and reordering characters in parameters stay visible text", async ({ user, agent, open }) => {
    await open("<input>");
    const call = agent.fails("browser_type", { selector: "input", text: `<img src=x>\u202egpj.exe${" long".repeat(5000)}` });
    const window = await confirmation(user);
    await expect(window.locator("#params")).toContainText("<img src=x>\\u{202e}gpj.exe");
    await expect(window.locator("#action")).toContainText("<img src=x>\\u{202e}gpj.exe");
    await expect(window.locator("#params *, #action li *")).toHaveCount(0);
    for (const part of [window.locator("#site"), button(window, "Deny")]) await expect(part).toBeInViewport({ ratio: 1 });
    await answer(user, "Deny");
    await call;
  });
});

test("neither the page nor an agent can answer, nor a scripted click", async ({ user, agent, newAgent, open }) => {
  const page = await open(WIPE);
  const call = agent.fails("browser_page_call", { name: "wipe" });
  const window = await confirmation(user);
  await expect(button(window, "Allow")).toBeEnabled();
  await expect(button(window, "Allow for ten minutes")).toHaveCount(0);

  const other = await newAgent();
  const { tabs } = await other.call("browser_tabs", { op: "list" });
  expect(tabs.map(({ url }) => url)).toEqual([page.url()]);
  const tab = await window.evaluate(async () => (await chrome.tabs.getCurrent()).id);
  expect(await other.fails("browser_tabs", { op: "select", tab })).toMatch(/^Site not enabled/);
  expect(await other.fails("browser_tabs", { op: "open", url: window.url() })).toMatch(/^(Site not enabled|Invalid params)/);

  const reached = await page.evaluate(async (url) => {
    const fetched = await fetch(url).then(() => true, () => false);
    return { fetched, canMessage: Boolean(globalThis.chrome?.runtime) };
  }, window.url());
  expect(reached).toEqual({ fetched: false, canMessage: false });
  await button(window, "Allow").evaluate((allow) => allow.click());

  await answer(user, "Deny");
  expect(await call).toMatch(/^User denied action/);
  expect(await clicksOn(page)).toBe(0);
});

test("a page has one confirmation open at most", async ({ user, open }) => {
  const page = await open(WIPE);
  const calls = page.evaluate(() => Promise.all([1, 2, 3].map(() => wu.ai.execute("wipe"))));
  await expect((await confirmation(user)).locator("#caller")).toHaveText("the page itself");
  await answer(user, "Allow");
  expect((await calls).map(({ success }) => success).toSorted()).toEqual([false, false, true]);
  expect(await clicksOn(page)).toBe(1);
  expect(confirmations(user)).toEqual([]);
});

test("a window whose question is gone offers no answer", async ({ user }) => {
  const window = await user.open(user.extensionUrl("confirm.html#gone"));
  await expect(window.getByRole("alert")).toHaveText("This question is no longer open.");
  await expect(window.getByRole("button")).toHaveCount(0);
});

test("an agent lists and calls the demo shop's confirmed action, and the log shows it", async ({ user, agent, open }) => {
  const shop = await serveShop();
  try {
    shop.orders.push({ number: 1001 });
    await user.switchOn(shop.origin);
    await open(shop.origin);
    expect(await agent.text("browser_page_tools")).toContain('"cancelOrder"');
    const call = agent.call("browser_page_call", { name: "cancelOrder", params: { number: 1001 } });
    await expect((await confirmation(user)).getByRole("alertdialog")).toContainText(/cancelOrder[^]*1001/);
    expect(shop.orders).toEqual([{ number: 1001 }]);
    await answer(user, "Allow");
    await call;
    expect(shop.orders).toEqual([{ number: 1001, cancelled: true }]);
    const entry = (await user.audit()).at(-1);
    expect(entry).toMatchObject({ caller: "mcp:test", origin: shop.origin, outcome: "ok" });
    expect(JSON.stringify(entry)).toContain("cancelOrder");
  } finally {
    shop.close();
  }
});
