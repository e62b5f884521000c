// The page of all sites and the audit log.

import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../../support";
import { button, COUNTER, openManager, policyOf, toggle } from "./screens";

const rows = (manager) => manager.locator("tr.entry");
const choose = (manager, name, label) => manager.getByRole("combobox", { name }).selectOption({ label });

async function exported(user, manager) {
  const file = join(user.downloads, "wu-browser-audit.jsonl");
  rmSync(file, { force: true });
  await button(manager, "Export as JSON Lines").click();
  await expect.poll(() => existsSync(file), { timeout: 60_000 }).toBe(true);
  return readFileSync(file, "utf8");
}

test("each site has its own switches, and switching one off stops it at once", async ({ user, site, newSite, agent, open }) => {
  const other = await newSite();
  await user.switchOn(other.origin);
  await open(COUNTER);
  const manager = await openManager(user);
  const card = (origin) => manager.getByRole("group", { name: origin, exact: true });

  for (const { origin } of [site, other]) await button(card(origin), "Settings").click();
  await toggle(card(other.origin), "writeStore").click();
  await expect.poll(async () => (await policyOf(user, other.origin)).permissions.writeStore).toBe(true);
  await expect(toggle(card(site.origin), "writeStore")).not.toBeChecked();

  const waiting = agent.fails("browser_wait", { text: "Never", timeout: 40_000 });
  await manager.getByRole("link", { name: "Audit log" }).click();
  await expect(rows(manager).first()).toContainText('Wait for "Never"');
  await manager.getByRole("link", { name: "Sites" }).click();
  await toggle(manager, `Enable ${site.origin}`).press("Space");
  expect(await waiting).toMatch(/^Site not enabled/);
  await expect(card(site.origin)).toContainText("Off.");
  await expect(toggle(manager, `Enable ${site.origin}`)).toBeFocused();
  await manager.getByRole("searchbox").fill(new URL(other.origin).port);
  await expect(manager.getByRole("group")).toHaveText([new RegExp(other.origin)]);
});

test("a site is added as people type its address", async ({ user, newSite }) => {
  const site = await newSite("localhost");
  await user.grantHost(site.origin);
  const manager = await openManager(user);
  await expect(manager.getByText("No site is on.")).toBeVisible();
  const add = async (typed) => {
    await manager.getByLabel("Address of a site").fill(typed);
    await manager.keyboard.press("Enter");
  };
  await add("https://*.example.com");
  await expect(manager.getByRole("alert")).toContainText("is not a site");
  await add(` ${site.origin.replace("http://localhost", "LocalHost")}/cart?a=1 `);
  await expect(toggle(manager, `Enable ${site.origin}`)).toBeChecked();
  await expect(manager.getByRole("alert")).toBeHidden();
});

test("what callers and pages wrote stays text, and exports as the command prints it", async ({ user, site, newAgent }) => {
  const hostile = `<img src=x onerror=alert(1)>"$1`;
  await user.open(site.page(COUNTER));
  const agent = await newAgent({ name: "<b>bold</b>" });
  await agent.fails("browser_page_call", { name: hostile });
  await agent.fails("browser_snapshot", { selector: `${hostile}\n` });
  const manager = await openManager(user, "log");
  await expect(rows(manager).nth(1)).toContainText(JSON.stringify(hostile));
  await expect(manager.locator("main :is(img, b), #agents *")).toHaveCount(0);
  expect(await exported(user, manager)).toBe(await user.command("audit"));
});

test.describe("a full log", () => {
  test.use({ ownBrowser: {} });

  /** Writes straight into the worker's database, which it reads at its next start. */
  function seed(count) {
    return new Promise((resolve, reject) => {
      indexedDB.open("audit").addEventListener("success", ({ target: { result: database } }) => {
        const transaction = database.transaction("calls", "readwrite");
        for (let n = 1; n <= count; n += 1) {
          const time = new Date(Date.UTC(2030, 0, 1, 0, 0, n)).toISOString();
          const [origin, action] = [`https://site${n % 5}.example`, n % 2 ? "browser_read" : "browser_click"];
          const outcome = n % 1000 === 0 ? "denied" : "ok";
          transaction.objectStore("calls").put({ time, caller: "cli", origin, tab: 1, action, params: { n }, outcome, ms: 3 }, n);
        }
        transaction.addEventListener("complete", () => resolve(database.close()));
        transaction.addEventListener("abort", () => reject(transaction.error));
      });
    });
  }

  test("50,000 entries are paged, filtered, exported and cleared", async ({ user }) => {
    test.slow();
    await user.ui({ request: "logSummary" });
    await (await user.ownPage()).evaluate(seed, 50_000);
    await user.restart();
    const manager = await openManager(user, "log");
    const startsAt = (n) => expect(rows(manager).first()).toContainText(`{"n":${n}}`);
    const numbers = (text) => text.trimEnd().split("\n").map((line) => JSON.parse(line).params.n);
    await expect(manager.getByText("Entries: 50,000")).toBeVisible();
    await expect(rows(manager)).toHaveCount(100);
    await startsAt(50_000);
    await button(manager, "Older").click();
    await startsAt(49_900);
    await button(manager, "Newer").click();
    await startsAt(50_000);
    expect(numbers(await exported(user, manager))).toEqual(Array.from({ length: 50_000 }, (_, n) => n + 1));

    await manager.getByRole("searchbox").fill("SITE2 :17}");
    // This search reads every entry, and the test is not about its speed.
    await expect(rows(manager)).toHaveText([/"n":17\}/], { timeout: 60_000 });
    await manager.getByRole("searchbox").clear();
    await choose(manager, "Site", "https://site3.example");
    await startsAt(49_998);
    await choose(manager, "Action", "Read the page");
    await startsAt(49_993);
    await choose(manager, "Outcome", "denied");
    await expect(manager.getByText("No entries to show.")).toBeVisible();
    await choose(manager, "Site", "All");
    await choose(manager, "Action", "All");
    await expect(rows(manager)).toHaveCount(50);
    await expect(button(manager, "Older")).toBeDisabled();
    expect(numbers(await exported(user, manager))).toEqual(Array.from({ length: 50 }, (_, n) => (n + 1) * 1000));

    await button(manager, "Clear log").click();
    await button(manager, "Cancel").click();
    expect((await user.ui({ request: "logSummary" })).entries).toBe(50_000);
    await button(manager, "Clear log").click();
    await button(manager, "Delete all entries").click();
    await expect(rows(manager)).toHaveCount(0);
    expect((await user.audit()).filter(({ caller }) => caller === "cli")).toEqual([]);
    expect(JSON.parse(await user.command("audit"))).toMatchObject({ caller: "user", action: "clearLog" });
  });
});
