// The tab goes away, or stops answering, during a call.

import { expect, test } from "../../support";
import { breakNextCall } from "../../support/break-call";
import { counter } from "./support";

const started = (user, action) => expect.poll(async () => (await user.audit()).at(-1).action).toBe(action);

test("the tab navigates while a call waits for its element: the call does not land on the next page", async ({ user, site, open, agent }) => {
  const next = counter(site);
  const page = await open("<p>Loading</p>");
  await agent.read();
  const running = agent.fails("browser_click", { text: "Add" });
  await started(user, "browser_click");
  await page.goto(next.url);

  expect(await running).toMatch(/^The page was replaced.*Nothing was done|^Element not found/);
  expect(next.clicks).toBe(0);
  await agent.call("browser_click", { text: "Add" });
  expect(next.clicks).toBe(1);
});

test("the tab closes during an action", async ({ user, site, open, openHidden, agent }) => {
  const page = counter(site);
  const tab = await open(page.url);
  const running = agent.fails("browser_click", { text: "Hold" });
  await page.held();
  await tab.close();

  expect(await running).toMatch(/^Interrupted: .*outcome is unknown/);
  expect((await user.audit()).at(-1).outcome).toBe("interrupted");
  await openHidden(page.url);
  await agent.call("browser_click", { text: "Add" });
  expect(page.clicks).toBe(2);
});

test("the tab crashes during an action, and the next call loads it again", async ({ user, site, open, agent }) => {
  const page = counter(site);
  const session = await user.context.newCDPSession(await open(page.url));
  const running = agent.fails("browser_click", { text: "Hold" });
  await page.held();
  session.send("Page.crash").catch(() => {});

  expect(await running).toMatch(/^Interrupted: .*outcome is unknown/);
  await agent.call("browser_click", { text: "Add" });
  expect(page.clicks).toBe(2);
});

test("a frozen page times out, and does not act when it thaws", async ({ user, site, open, agent }) => {
  const page = counter(site);
  const tab = await open(page.url);
  await agent.read();
  const frozen = tab.evaluate(() => tell("/hold"));
  await page.held();

  expect(await agent.fails("browser_click", { text: "Add" })).toMatch(/^Timed out: .*dialog.*Nothing was done/);
  expect((await user.audit()).at(-1).outcome).toBe("error");
  page.release();
  await frozen;

  await agent.call("browser_click", { text: "Add" });
  expect(page.clicks).toBe(2);
});

test.describe("in a browser of its own", () => {
  test.use({ ownBrowser: {} });

  test("a click that sends the page into a loop has an unknown outcome, and the tab can be closed", async ({ user, open, agent }) => {
    const url = (await open(`<button onclick="for (;;);">Spin</button>`)).url();
    // Chromium waits for ever for a stuck page that a debugger is attached to.
    await user.unwatched(async () => {
      expect(await agent.fails("browser_click", { text: "Spin" })).toMatch(/^Timed out: .*outcome is unknown/);
      expect((await user.audit()).at(-1).outcome).toBe("interrupted");
      await agent.call("browser_tabs", { op: "close" });
    });
    expect(user.context.pages().map((page) => page.url())).not.toContain(url);
  });
});

test("a page that comes back from the back/forward cache keeps its refs", async ({ user, site, open, agent }) => {
  const next = site.page("<title>Next</title>");
  await open(`<script>onpageshow = (event) => (document.title = event.persisted ? "Restored" : "Fresh")</script>
    <button onclick="this.textContent = 'Pressed'">Press</button><a href="${next}">Next</a>`);
  let selector, title;
  // The browser may drop a page from that cache, as it does now and then on a busy machine. Its refs are then stale.
  for (let round = 0; round < 8 && title !== "Restored"; round++) {
    if (selector) expect(await agent.fails("browser_click", { selector })).toMatch(/^Stale ref/);
    selector = await agent.ref("Press");
    await agent.call("browser_click", { text: "Next" });
    const tab = await user.pageAt(next);
    const waiting = agent.call("browser_wait", { text: "Press" });
    await started(user, "browser_wait");
    await tab.evaluate(() => history.back());
    await waiting;
    ({ title } = await agent.call("browser_info"));
  }

  expect(title).toBe("Restored");
  await agent.call("browser_click", { selector });
  expect(await agent.read()).toContain("Pressed");
});

test("the content script breaks during a call, and a new one takes the next", async ({ user, site, open, agent }) => {
  const page = counter(site);
  await open(page.url);
  await agent.read();
  const [{ tab }] = (await agent.call("browser_tabs", { op: "list" })).tabs;
  await (await user.worker()).evaluate(`chrome.scripting.executeScript({ target: { tabId: ${tab} }, func: ${breakNextCall} })`);

  expect(await agent.fails("browser_click", { text: "Add" })).toMatch(/Nothing was done/);
  await agent.call("browser_click", { text: "Add" });
  expect(page.clicks).toBe(1);
});

test("a call that was paused while the page was blocked does not act when it thaws", async ({ user, site, open, agent }) => {
  const page = counter(site);
  const tab = await open(page.url);
  // By ref, so that the order to click itself is what waits in the page.
  const selector = await agent.ref("Add");
  const frozen = tab.evaluate(() => tell("/hold"));
  await page.held();
  const running = agent.fails("browser_click", { selector });
  await started(user, "browser_click");

  await user.change({ change: "setPaused", paused: true });
  expect(await running).toMatch(/^Paused/);
  page.release();
  await frozen;

  await user.change({ change: "setPaused", paused: false });
  await agent.call("browser_click", { text: "Add" });
  expect(page.clicks).toBe(2);
});
