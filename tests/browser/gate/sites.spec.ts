// What the gate lets through, and what it tells a caller that it refuses.

import { expect, test } from "../../support";

const COUNTER = `<title>Counter</title><script>clicks = 0</script><button onclick="clicks++">Add</button>`;

test("nothing about a site that is off reaches a caller, and nothing is injected there", { tag: "@quick" }, async ({ user, site, newSite, agent }) => {
  const off = await newSite();
  // The browser may grant more than the policy does.
  await user.switchOn(off.origin);
  await user.switchOff(off.origin);
  await user.grantHost(off.origin);
  await (await user.ownPage()).evaluate((host) => chrome.permissions.request({ origins: [host] }), `${off.origin}/*`);
  await user.ui({ request: "clearLog" });
  const page = await user.open(off.page(COUNTER, { path: "/private" }));

  const reason = await agent.fails("browser_click", { text: "Add" });
  const list = await agent.call("browser_tabs", { op: "list" });

  expect(reason).toMatch(/^Site not enabled\n.*popup/);
  expect(reason).toContain(site.origin);
  expect(list.tabs).toEqual([]);
  expect(list.hidden).toBeGreaterThan(0);
  expect(JSON.stringify([reason, await user.audit()])).not.toContain(off.origin);
  expect(await page.evaluate(() => [clicks, typeof wu])).toEqual([0, "undefined"]);
  expect((await user.ui({ request: "overview" })).refusals).toMatchObject([{ origin: off.origin, permission: null }]);
});

test("a site is an origin: another port of the same host stays off", async ({ site, newSite, agent }) => {
  const other = await newSite();
  expect(new URL(other.origin).hostname).toBe(new URL(site.origin).hostname);
  expect(await agent.fails("browser_tabs", { op: "open", url: other.page("") })).toMatch(/^Site not enabled/);
  expect(other.requests).toEqual([]);
});

test("a tab that was open before its site was switched on works with no reload", async ({ user, newSite, agent }) => {
  const site = await newSite();
  const page = await user.open(site.page(COUNTER));
  await user.switchOn(site.origin);
  await agent.call("browser_click", { text: "Add" });
  expect(await page.evaluate(() => [clicks, typeof wu])).toEqual([1, "object"]);
  expect(site.requests.filter((request) => request.includes("/page"))).toHaveLength(1);
});

test("a change of permission holds from the next call", async ({ user, site, open, agent }) => {
  const page = await open(COUNTER);
  await user.setPermission(site.origin, "emitEvents", false);
  await user.setPermission(site.origin, "readStore", false);

  expect(await agent.fails("browser_click", { text: "Add" })).toMatch(/^Permission denied: emitEvents\n.*turn on emitEvents/);
  expect(await agent.fails("browser_navigate", { route: "/" })).toMatch(/^Permission denied: emitEvents\n/);
  expect(await agent.fails("browser_info")).toMatch(/^Permission denied: readStore\n/);
  expect(await agent.fails("browser_tabs", { op: "open", url: site.origin })).toMatch(/^Permission denied: emitEvents/);
  expect(await agent.read()).toContain("Add");
  expect(await page.evaluate(() => clicks)).toBe(0);

  await user.setPermission(site.origin, "emitEvents", true);
  await agent.call("browser_click", { text: "Add" });
  expect(await page.evaluate(() => clicks)).toBe(1);
});

test("a refusal puts a badge on the icon until it is mended", async ({ user, site, open, agent }) => {
  await open(COUNTER);
  const badge = async () => (await user.ownPage()).evaluate(() => chrome.action.getBadgeText({}));
  await expect.poll(badge).toBe("");

  expect(await agent.fails("browser_navigate", { route: "/" })).toMatch(/^Permission denied: writeStore\n.*browser_tabs/);
  await expect.poll(badge).toBe("!");
  await user.setPermission(site.origin, "writeStore", true);
  await expect.poll(badge).toBe("");

  const waiting = agent.raw("browser_wait", { text: "Never", timeout: 2000 });
  await expect.poll(badge).toBe("AI");
  await waiting;
});

test("the checks come in order: site, permissions, parameters", async ({ user, site, open, agent }) => {
  await open(COUNTER);
  expect(await agent.fails("browser_nothing")).toMatch(/^Action 'browser_nothing' not registered/);
  expect(await agent.fails("browser_click", { count: "many" })).toBe("Invalid params: 'count' must be number, got string");
  expect(await agent.fails("browser_navigate", { rout: "/" })).toMatch(/^Permission denied: writeStore/);
  await user.switchOff(site.origin);
  expect(await agent.fails("browser_navigate", { rout: "/" })).toMatch(/^Site not enabled/);
});

test("browser_navigate goes to no site that is off", async ({ user, site, newSite, open, agent }) => {
  const [page, off] = [await open(COUNTER), await newSite()];
  await user.setPermission(site.origin, "writeStore", true);
  for (const route of [off.origin, off.origin.replace("http:", "")]) {
    expect(await agent.fails("browser_navigate", { route })).toMatch(/^Site not enabled/);
  }
  expect(await agent.fails("browser_navigate", { route: "javascript:clicks++" })).toMatch(/^Invalid params: 'route'/);
  expect(off.requests).toEqual([]);
  expect(await page.evaluate(() => clicks)).toBe(0);
});

const STOPS = {
  "switching the site off": [({ user, site }) => user.switchOff(site.origin), /^Site not enabled/],
  "taking the site away in the browser's settings": [
    async ({ user, site }) => {
      const settings = await user.settingsPage();
      await settings.evaluate((args) => chrome.developerPrivate.removeHostPermission(...args), [user.extensionId, `${site.origin}/*`]);
    },
    /^Site not enabled/,
  ],
  pausing: [({ user }) => user.change({ change: "setPaused", paused: true }), /^Paused/],
};

for (const [name, [stop, reason]] of Object.entries(STOPS)) {
  test(`${name} stops a running call, and the next`, async ({ user, site, open, agent }) => {
    const page = await open(COUNTER);
    const click = { tool: "browser_click", params: { text: "Add" } };
    const running = agent.fails("browser_batch", { steps: [click, { tool: "browser_wait", params: { text: "Go on", timeout: 40_000 } }, click] });
    await expect.poll(async () => (await user.audit()).at(-1).action).toBe("browser_wait");

    await stop({ user, site });

    expect(await running).toMatch(reason);
    expect(await agent.fails("browser_read")).toMatch(reason);
    expect(await page.evaluate(() => clicks)).toBe(1);
  });
}

// The worker keeps the forged message as a problem, which later tests would see.
test.describe(() => {
  test.use({ ownBrowser: {} });

  test("a content script can neither read nor change the policy", async ({ user, site, open, agent }) => {
    await open(COUNTER);
    const [{ tab }] = (await agent.call("browser_tabs", { op: "list" })).tabs;
    const attempt = async (origin) => {
      const grant = { request: "change", change: "setPermission", origin, permission: "writeStore", granted: true };
      const tries = [chrome.runtime.sendMessage(grant), chrome.runtime.sendMessage({ request: "overview" }), chrome.storage.local.get()];
      return (await Promise.allSettled(tries)).map(({ value }) => value ?? null);
    };
    const worker = await user.worker();
    const [{ result }] = await worker.evaluate(
      `chrome.scripting.executeScript({ target: { tabId: ${tab} }, args: ["${site.origin}"], func: ${attempt} })`,
    );
    expect(result).toEqual([null, null, null]);
    expect((await agent.call("browser_info")).permissions.writeStore).toBe(false);
  });
});

test("the content script is loaded ahead only where an agent works, and only while the site is on", async ({ user, site, newSite, agent }) => {
  await user.switchOn((await newSite()).origin);
  const loadedAhead = async () => {
    const scripts = await (await user.ownPage()).evaluate(() => chrome.scripting.getRegisteredContentScripts());
    return scripts.filter(({ js }) => js.some((file) => file.includes("content"))).flatMap(({ matches }) => matches);
  };
  await agent.call("browser_tabs", { op: "open", url: site.page("<p>Work") });
  await agent.read();
  await expect.poll(loadedAhead).toEqual([`${site.origin}/*`]);
  await user.switchOff(site.origin);
  await expect.poll(loadedAhead).toEqual([]);
});
