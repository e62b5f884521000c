// No setting is lost except by a clear act, and that can be undone.
import { expect, test } from "../../support";
import { button, closePopup, COUNTER, openManager, openPopup, policyOf, toggle } from "./screens";

async function customise(user, { origin }) {
  await user.change({ change: "setAskFirst", origin, on: true });
  await user.change({ change: "setSending", origin, sending: "never" });
  await user.setPermission(origin, "emitEvents", false);
  return policyOf(user, origin);
}

test("adding a site again, clicking its name, switching it off and forgetting it all leave a way back", async ({ user, site }) => {
  const settings = await customise(user, site);
  const manager = await openManager(user);
  await manager.getByLabel("Address of a site").fill(site.origin);
  await button(manager, "Add site").click();
  await manager.getByText(site.origin, { exact: true }).click();
  await expect(manager.getByLabel("Address of a site")).toBeEmpty();
  expect(await policyOf(user, site.origin)).toEqual(settings);

  await toggle(manager, `Enable ${site.origin}`).click();
  await button(manager, "Forget").press("Enter");
  await expect(button(manager, "Undo")).toBeFocused();
  expect((await user.ui({ request: "overview" })).policy.off).toEqual({});
  await manager.keyboard.press("Enter");
  await expect(button(manager, "Forget")).toBeVisible();
  await user.grantHost(site.origin);
  await toggle(manager, `Enable ${site.origin}`).click();
  await expect.poll(() => policyOf(user, site.origin)).toEqual(settings);
});

test("a site comes back as it was when the browser gives its access back", async ({ user, site }) => {
  const settings = await customise(user, site);
  const own = await user.ownPage();
  await own.evaluate((host) => chrome.permissions.remove({ origins: [host] }), `${site.origin}/*`);
  await expect.poll(() => policyOf(user, site.origin)).toBeUndefined();
  await user.grantHost(site.origin);
  await own.evaluate((host) => chrome.permissions.request({ origins: [host] }), `${site.origin}/*`);
  await expect.poll(() => policyOf(user, site.origin)).toEqual(settings);
});

test("the second click of a double click grants nothing", async ({ user, agent, newSite }) => {
  const sites = [await newSite(), await newSite()];
  for (const { origin } of sites) {
    await user.grantHost(origin);
    await agent.fails("browser_tabs", { op: "open", url: origin });
  }
  const manager = await openManager(user);
  await button(manager, "Allow this site").first().click();
  await expect(manager.locator(".offer")).toHaveCount(1);
  await manager.mouse.down({ clickCount: 2 });
  await manager.mouse.up({ clickCount: 2 });
  await button(manager, "Dismiss").click();
  expect(Object.keys((await user.ui({ request: "overview" })).policy.sites)).toEqual([sites[1].origin]);
});

test.describe(() => {
  test.use({ ownBrowser: {} });

  test("a call that Pause refused is found under its site, and a pause that cannot be stored holds and says so", async ({ user, site, agent, open }) => {
    const page = await open(COUNTER);
    const worker = await user.worker();
    await worker.evaluate(() => (chrome.storage.local.set = () => Promise.reject(new Error("Disk full"))));
    try {
      const popup = await openPopup(user, page);
      await button(popup, "Pause").click();
      await expect(popup.getByRole("alert")).toContainText(/store the pause.*Disk full/);
      expect(await agent.fails("browser_read")).toMatch(/^Paused/);
      await closePopup(popup);
    } finally {
      await worker.evaluate(() => delete chrome.storage.local.set);
    }
    expect((await user.ui({ request: "log", filter: { origin: site.origin }, limit: 1 })).entries).toMatchObject([{ reason: "Paused" }]);
  });
});
