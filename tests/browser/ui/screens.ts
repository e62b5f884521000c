// Reaching the extension's pages as a user does.

import { expect } from "../../support";
import { watch } from "../../support/devtools";

/** Clicks the toolbar icon over `page`, and gives the popup. Playwright only sees it on a new connection. */
export async function openPopup(user, page) {
  await page.bringToFront();
  const session = await user.cdp.newBrowserCDPSession();
  const { targetInfos } = await session.send("Target.getTargets", { filter: [{ type: "tab" }] });
  const { targetId } = targetInfos.find((target) => target.url === page.url());
  await session.send("Extensions.triggerAction", { id: user.extensionId, targetId });
  const isOpen = async () => (await session.send("Target.getTargets")).targetInfos.some(({ url }) => url.endsWith("/popup.html"));
  await expect.poll(isOpen).toBe(true);
  await session.detach();

  const connection = await watch(user.endpoint);
  const popup = connection.contexts()[0].pages().find((each) => each.url().endsWith("/popup.html"));
  popup.on("close", () => connection.close());
  await expect(popup.locator("#agents")).not.toBeEmpty();
  return popup;
}

export async function closePopup(popup) {
  const closed = popup.waitForEvent("close");
  await popup.evaluate(() => setTimeout(close));
  await closed;
}

export const openManager = (user, view = "sites") => user.open(user.extensionUrl(`manage.html#${view}`));

export const confirmations = (user) => user.context.pages().filter((page) => page.url().includes("/confirm.html"));

/** The confirmation window, once it shows its question. */
export async function confirmation(user) {
  await expect.poll(() => confirmations(user)).toHaveLength(1);
  const [window] = confirmations(user);
  await expect(window.locator("#site")).not.toBeEmpty();
  return window;
}

/** Clicks a button of the confirmation, which may close before Playwright hears that the click ended. */
export async function answer(user, name) {
  const window = await confirmation(user);
  const closed = window.waitForEvent("close");
  await Promise.all([closed, button(window, name).click().catch(() => closed)]);
}

export const button = (scope, name) => scope.getByRole("button", { name, exact: true });
export const toggle = (scope, name) => scope.getByRole("switch", { name, exact: true });

export const policyOf = async (user, origin) => (await user.ui({ request: "overview" })).policy.sites[origin];

export const COUNTER = `<title>Counter</title><button onclick="clicks += 1">Count</button><script>var clicks = 0</script>`;
export const clicksOn = (page) => page.evaluate("clicks");
