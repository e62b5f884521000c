// The toolbar popup, by mouse and by keyboard.

import { addressOf, expect, test } from "../../support";
import { button, clicksOn, closePopup, COUNTER, openPopup, policyOf, toggle } from "./screens";

test("a site is switched on and off by keyboard alone", { tag: "@quick" }, async ({ user, newSite }) => {
  const site = await newSite();
  await user.grantHost(site.origin);
  const popup = await openPopup(user, await user.open(site.page(COUNTER)));
  const enable = toggle(popup, `Enable ${site.origin}`);
  await expect(enable).not.toBeChecked();
  await expect(toggle(popup, "readStore")).toBeHidden();

  await button(popup, "Pause").focus();
  await popup.keyboard.press("Tab");
  await popup.keyboard.press("Space");
  await expect(toggle(popup, "readStore")).toBeChecked();
  for (const name of ["readStore", "emitEvents", "writeStore", "Ask first"]) {
    await popup.keyboard.press("Tab");
    await expect(toggle(popup, name)).toBeFocused();
    await popup.keyboard.press("Space");
  }
  await popup.keyboard.press("Tab");
  await popup.keyboard.press("ArrowRight");
  const flipped = { permissions: { readStore: false, emitEvents: false, writeStore: true }, askFirst: true, sending: "ask", letThrough: [] };
  await expect.poll(() => policyOf(user, site.origin)).toEqual(flipped);
  await expect(popup.getByRole("radio", { name: "Ask" })).toBeFocused();
  await expect(popup.getByRole("radiogroup")).toHaveAccessibleDescription(/Some links that change things/);

  await enable.press("Space");
  await expect.poll(() => policyOf(user, site.origin)).toBeUndefined();
  await expect(enable).toBeFocused();
  await closePopup(popup);
});

test("the labels say what a switch does not prevent", async ({ user, open }) => {
  const popup = await openPopup(user, await open(COUNTER));
  await expect(toggle(popup, "readStore")).toHaveAccessibleDescription(/can still read the page/);
  await expect(toggle(popup, "emitEvents")).toHaveAccessibleDescription(/Click, type/);
  await expect(toggle(popup, "writeStore")).toHaveAccessibleDescription(/can still follow links and open tabs/);
  await closePopup(popup);
});

test("a refusal badges the icon, and one click grants what was missing", async ({ user, site, agent, open }) => {
  const page = await open(COUNTER);
  const route = site.page("<h1>There</h1>", { path: "/there" });
  const badge = async () => (await user.ownPage()).evaluate(() => chrome.action.getBadgeText({}));
  expect(await agent.fails("browser_navigate", { route })).toMatch(/^Permission denied: writeStore/);
  await expect.poll(badge).toBe("!");

  const popup = await openPopup(user, page);
  await expect(popup.locator("#offers")).toContainText(`test tried “Go to an address” on ${site.origin}`);
  await button(popup, "Allow going to addresses (writeStore)").click();
  await expect(toggle(popup, "writeStore")).toBeChecked();
  await expect(popup.locator("#offers")).toBeEmpty();
  await expect.poll(badge).not.toBe("!");
  await closePopup(popup);
  await agent.call("browser_navigate", { route });
  expect(await addressOf(page)).toBe(route);
});

test("a refused site is offered from any tab, and a newer refusal does not take its place", async ({ user, agent, open, newSite }) => {
  const [first, second] = [await newSite(), await newSite()];
  const page = await open(COUNTER);
  await user.grantHost(first.origin);
  await agent.fails("browser_tabs", { op: "open", url: first.origin });
  const popup = await openPopup(user, page);
  const offers = popup.locator(".offer");
  await expect(offers).toHaveCount(1);
  await agent.fails("browser_tabs", { op: "open", url: second.origin });
  await expect(offers).toContainText([first.origin, second.origin]);

  await button(offers.first(), "Allow this site").click();
  await expect(offers).toHaveText([new RegExp(second.origin)]);
  await button(popup, "Dismiss").click();
  await expect(offers).toHaveCount(0);
  expect((await policyOf(user, first.origin)).permissions).toEqual({ readStore: true, emitEvents: true, writeStore: false });
  expect(await policyOf(user, second.origin)).toBeUndefined();
  await closePopup(popup);
});

test("a page's init grants nothing, and shows as a request", async ({ user, site, open }) => {
  const page = await open(COUNTER);
  await page.evaluate(async () => (await wu.aiReady()).init({ permissions: { writeStore: true } }));
  const popup = await openPopup(user, page);
  await expect(popup.locator("#offers")).toContainText(`${site.origin} asks for the switch for going to addresses (writeStore)`);
  await expect(toggle(popup, "writeStore")).not.toBeChecked();
  await button(popup, "Allow going to addresses (writeStore)").click();
  await expect(toggle(popup, "writeStore")).toBeChecked();
  await closePopup(popup);
});

test("agents and their calls show as they come and go", async ({ user, site, newAgent }) => {
  const popup = await openPopup(user, await user.open(site.page(COUNTER)));
  await expect(popup.locator("#agents")).toHaveText("No agent connected");
  await expect(popup.getByText("No calls yet.")).toBeVisible();

  const agent = await newAgent({ name: "shopper" });
  await agent.call("browser_info");
  await agent.fails("browser_navigate", { route: "/" });
  await expect(popup.locator("#agents")).toHaveText("Agent connected: mcp:shopper");
  await button(popup, "Dismiss").click();
  await expect(popup.getByRole("listitem")).toHaveText([/Go to "\/".*denied$/, /Get the page's address.*ok$/]);
  await agent.close();
  await expect(popup.locator("#agents")).toHaveText("No agent connected");
  await closePopup(popup);
});

test("Pause stops a running call and refuses new ones until Resume", async ({ user, agent, open }) => {
  const page = await open(COUNTER);
  const click = { tool: "browser_click", params: { text: "Count" } };
  const popup = await openPopup(user, page);
  const running = agent.fails("browser_batch", { steps: [click, { tool: "browser_wait", params: { text: "Never", timeout: 40_000 } }, click] });
  await expect.poll(() => clicksOn(page)).toBe(1);

  await button(popup, "Pause").click();
  expect(await running).toMatch(/^Paused/);
  expect(await agent.fails(click.tool, click.params)).toMatch(/^Paused/);
  await expect(popup.getByText("Paused. Every call fails")).toBeVisible();
  await expect(popup.getByText("Alt+Shift+U")).toBeVisible();

  await button(popup, "Resume").click();
  await expect(button(popup, "Pause")).toBeVisible();
  await agent.call(click.tool, click.params);
  expect(await clicksOn(page)).toBe(2);
  await closePopup(popup);
});

test("a page that is no site has no switch, and the link opens the manager", async ({ user }) => {
  const popup = await openPopup(user, await user.open("data:text/html,No site"));
  await expect(popup.getByText("No site to switch on here")).toBeVisible();
  await expect(popup.getByRole("switch")).toHaveCount(0);
  await popup.evaluate(() => setTimeout(() => document.querySelector("footer a").click()));
  await expect((await user.pageAt(user.extensionUrl("manage.html"))).getByRole("link", { name: "Audit log" })).toBeVisible();
});
