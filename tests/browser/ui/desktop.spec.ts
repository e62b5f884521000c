// What only a browser with a real window has: its own prompt for a host, and keyboard shortcuts.
// These run on a virtual X display, where xdotool is the user.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test as base } from "../../support";
import { button, clicksOn, COUNTER, openManager, openPopup, policyOf, toggle } from "./screens";

const test = base.extend({
  // oxlint-disable-next-line no-empty-pattern
  display: async ({}, use) => {
    const server = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1400x1000x24", "-nolisten", "tcp"], { stdio: ["ignore", "pipe", "ignore"] });
    const [number] = await once(server.stdout, "data");
    await use(`:${String(number).trim()}`);
    server.kill();
  },
  ownBrowser: ({ display }, use) => use({ headless: false, args: ["--ozone-platform=x11"], env: { DISPLAY: display } }),
  xdotool: ({ display }, use) => use((...args) => execFileSync("xdotool", args.map(String), { env: { ...process.env, DISPLAY: display }, encoding: "utf8" })),
});

/** Flips the site's switch, and answers the browser's prompt, which closes the popup and starts on Deny. */
async function switchOnInPopup(user, page, xdotool, keys) {
  const popup = await openPopup(user, page);
  const closed = popup.waitForEvent("close");
  await Promise.all([closed, popup.getByRole("switch").click().catch(() => closed)]);
  // Chromium ignores input to a prompt that has just appeared, and nothing tells when it stops.
  await sleep(2000);
  xdotool("mousemove", 600, 130, "key", "--delay", 200, ...keys);
}

test("one yes to the browser's prompt lasts through a restart, until the user removes the site", async ({ user, newSite, agent, xdotool }) => {
  const site = await newSite();
  const url = site.page(COUNTER);
  const clickTenTimes = async () => {
    for (let count = 0; count < 10; count += 1) await agent.call("browser_click", { text: "Count" });
    expect(await clicksOn(await user.pageAt(url))).toBe(10);
  };
  await switchOnInPopup(user, await user.open(url), xdotool, ["Tab", "space"]);
  await expect.poll(() => policyOf(user, site.origin)).toBeDefined();
  await clickTenTimes();

  await user.restart();
  await agent.call("browser_tabs", { op: "open", url });
  await clickTenTimes();
  expect((await user.audit()).filter(({ action }) => action === "policy")).toHaveLength(1);

  const manager = await openManager(user);
  await toggle(manager, `Enable ${site.origin}`).click();
  await expect(manager.getByText("No site is on.")).toBeVisible();
  expect(await agent.fails("browser_click", { text: "Count" })).toMatch(/^Site not enabled/);
  await expect.poll(() => manager.evaluate(async () => (await chrome.permissions.getAll()).origins)).toEqual([]);
});

test("a no to the browser's prompt leaves the site off, and the page says why", async ({ user, newSite, agent, xdotool }) => {
  const site = await newSite();
  const manager = await openManager(user);
  await manager.getByLabel("Address of a site").fill(site.origin);
  await button(manager, "Add site").click();
  await expect(async () => {
    xdotool("mousemove", 600, 130, "key", "Escape");
    await expect(manager.getByRole("alert")).toContainText("did not give access", { timeout: 1000 });
  }).toPass();
  expect(await agent.fails("browser_tabs", { op: "open", url: site.origin })).toMatch(/^Site not enabled/);
});

test("the shortcut pauses and resumes", async ({ user, agent, open, xdotool }) => {
  const page = await open(COUNTER);
  const pressShortcut = async (paused) => {
    xdotool("mousemove", 600, 500, "click", 1, "key", "alt+shift+u");
    await expect.poll(async () => (await user.ui({ request: "overview" })).policy.paused).toBe(paused);
  };
  await pressShortcut(true);
  expect(await agent.fails("browser_click", { text: "Count" })).toMatch(/^Paused/);
  await pressShortcut(false);
  await agent.call("browser_click", { text: "Count" });
  expect(await clicksOn(page)).toBe(1);
});
