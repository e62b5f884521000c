// What the worker cannot read or store, with no caller there to be told, is shown to the user.

import { expect, test } from "../../support";

test.use({ ownBrowser: {} });

test("a failure to store shows in the manager and in doctor", async ({ user, open, site }) => {
  const manager = await user.open(user.extensionUrl("manage.html"));
  await expect(manager.getByText(site.origin).first()).toBeVisible();
  await expect(manager.locator("#problem")).toBeHidden();
  await (await user.worker()).evaluate(() => {
    chrome.storage.session.set = () => Promise.reject(new Error("Quota exceeded"));
  });
  await open("<p>Page");
  await expect(manager.locator("#problem")).toHaveText(/Could not store .*Quota exceeded/);
  expect(await user.command("doctor")).toMatch(/note +extension: Could not store .*Quota exceeded/);
});
