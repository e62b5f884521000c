// What a new user does, from the first load of the extension to a restart of the browser.

import { addressOf, expect, test } from "../../support";
import { button, clicksOn, closePopup, COUNTER, openManager, openPopup, toggle } from "./screens";

test.describe("with the host installed", () => {
  test.use({ ownBrowser: {} });

  test("refused, switched on, granted more, and all still there after a restart", async ({ user, newSite, agent }) => {
    const site = await newSite();
    const [start, next] = [site.page(COUNTER), site.page("<title>Next</title>", { path: "/next" })];
    await user.pageAt(user.extensionUrl("welcome.html"));
    const page = await user.open(start);
    expect(await agent.fails("browser_click", { text: "Count" })).toMatch(/^Site not enabled/);

    await user.grantHost(site.origin);
    const popup = await openPopup(user, page);
    await toggle(popup, `Enable ${site.origin}`).click();
    await expect(toggle(popup, "emitEvents")).toBeChecked();
    await agent.call("browser_click", { text: "Count" });
    expect(await clicksOn(page)).toBe(1);

    expect(await agent.fails("browser_navigate", { route: "/next" })).toMatch(/^Permission denied: writeStore\n/);
    expect(await addressOf(page)).toBe(start);
    await toggle(popup, "writeStore").click();
    await expect(popup.locator("#offers")).toBeEmpty();
    await closePopup(popup);
    await agent.call("browser_navigate", { route: "/next" });
    expect(await addressOf(page)).toBe(next);

    const log = await user.audit();
    expect(log.map(({ action, outcome }) => `${action} ${outcome}`)).toEqual([
      "browser_click denied",
      "policy ok",
      "browser_click ok",
      "browser_navigate denied",
      "policy ok",
      "browser_navigate ok",
    ]);
    await user.restart();
    expect(await user.audit()).toEqual(log);
    const manager = await openManager(user);
    await button(manager, "Settings").click();
    await expect(toggle(manager.getByRole("group", { name: site.origin }), "writeStore")).toBeChecked();
    await agent.call("browser_tabs", { op: "open", url: start });
    await agent.call("browser_navigate", { route: "/next" });
    await expect(await user.pageAt(next)).toHaveTitle("Next");
  });
});

test.describe("with nothing installed", () => {
  test.use({ ownBrowser: { install: false } });

  test("the welcome page ticks each step off as it is done", async ({ user, newSite }) => {
    const welcome = await user.pageAt(user.extensionUrl("welcome.html"));
    const states = welcome.getByRole("listitem").getByRole("status");
    await expect(states).toHaveText(["Done", "To do", "To do", "To do"]);
    await expect(welcome.getByText(/The browser says: .*host not found/)).toBeVisible();
    await expect(welcome.locator("pre").first()).toHaveText(/^"?\/.+\/wu-browser"? install$/);

    await user.command("install", "--profile", user.profile);
    await expect(states).toHaveText(["Done", "Done", "To do", "To do"]);
    await user.switchOn((await newSite()).origin);
    await expect(states).toHaveText(["Done", "Done", "Done", "To do"]);
    await user.command("call", "browser_tabs", '{"op": "list"}');
    await welcome.reload();
    await expect(states).toHaveText(["Done", "Done", "Done", "Done"]);
    await expect(welcome.getByText("All set.")).toBeVisible();
  });
});
