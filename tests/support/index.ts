// The fixtures of every browser test. Playwright sets pages up and judges them; only the product acts.

import { test as base } from "@playwright/test";
import { Agent } from "./agent";
import { UserBrowser } from "./browser";
import { Site } from "./site";

export { expect } from "@playwright/test";
export { Agent } from "./agent";
export { UserBrowser } from "./browser";
export { BIN, CHROMIUM, EXTENSION, ROOT } from "./paths";
export { Site, STRICT_CSP } from "./site";

/** Where the page itself says it is. Playwright's `url()` is a copy, which can lag behind the answer to a call. */
export const addressOf = (page) => page.evaluate("location.href");

/** A fixture that is a function to start things, which are stopped after the test. */
async function starting(use, start, stop) {
  const started = [];
  await use(async (...args) => started[started.push(await start(...args)) - 1]);
  await Promise.all(started.map(stop));
}

export const test = base.extend({
  sharedBrowser: [
    // oxlint-disable-next-line no-empty-pattern
    async ({}, use) => {
      const shared = { browser: undefined };
      await use(shared);
      await shared.browser?.stop();
    },
    { scope: "worker" },
  ],

  /** `test.use({ ownBrowser: options })` gives each test a new browser, to restart or break. */
  ownBrowser: [undefined, { option: true }],

  /** The user's browser. */
  user: async ({ sharedBrowser, ownBrowser }, use) => {
    const browser = ownBrowser ? await UserBrowser.start(ownBrowser) : (sharedBrowser.browser ??= await UserBrowser.start());
    await use(browser);
    await (ownBrowser ? browser.stop() : browser.reset());
  },

  /** Starts a site that is off. */
  // oxlint-disable-next-line no-empty-pattern
  newSite: ({}, use) => starting(use, Site.start, (site) => site.stop()),

  /** A site that is on, without `writeStore`. */
  site: async ({ user, newSite }, use) => {
    const site = await newSite();
    await user.switchOn(site.origin);
    await use(site);
  },

  /** Connects another client. Options: `args` and `env` for `wu-browser mcp`, and `name`. */
  newAgent: ({ user }, use) => starting(use, (options) => Agent.connect(user.home, options), (agent) => agent.close()),

  agent: async ({ newAgent }, use) => use(await newAgent()),

  /** Shows HTML or a URL in a tab in front, makes that the agent's, and gives Playwright's page. */
  open: ({ user, site, agent }, use) =>
    use(async (content, options) => {
      const page = await user.open(content.startsWith("http") ? content : site.page(content, options));
      await agent.selectFrontTab();
      return page;
    }),

  /** The same in a tab that the agent opens behind, which is really hidden. */
  openHidden: ({ user, site, agent }, use) =>
    use(async (content, options) => {
      const url = content.startsWith("http") ? content : site.page(content, options);
      await agent.call("browser_tabs", { op: "open", url });
      return user.pageAt(url);
    }),
});
