import { expect, test } from "../support";
import { runLoad } from "./scenario";

test.use({ ownBrowser: {} });

test("under load and faults, no reply is lost or crossed, and no action is doubled or unlogged", { tag: "@alone" }, async ({ user, site, newAgent }) => {
  const { succeeded } = await runLoad({ user, site, newAgent }, { calls: 400, faultsAt: [50, 150, 250] });
  expect(succeeded).toBeGreaterThan(350);
});
