// The browser crashes, discards or freezes the tab, or the page waits for its user.

import { expect, test } from "../../support";
import { counter } from "./support";

test.use({ ownBrowser: {} });

test("a crash stops a batch, and no later step runs on the page that is loaded again", async ({ user, site, open, agent }) => {
  let clicks = 0;
  const session = await user.context.newCDPSession(await open(`<button onclick="fetch('/count')">Add</button>`));
  site.route("/count", (_, response) => (++clicks === 5 ? session.send("Page.crash").catch(() => {}) : response.end()));
  const steps = Array(12).fill({ tool: "browser_click", params: { text: "Add" } });
  expect(await agent.fails("browser_batch", { steps })).toMatch(/^Interrupted: .*step 5 of 12/);
  expect(clicks).toBe(5);
  expect((await user.audit()).filter(({ action }) => action === "browser_click").map(({ outcome }) => outcome)).toEqual([...Array(4).fill("ok"), "interrupted"]);
});

test("a tab that is discarded is loaded again, under either id", async ({ user, site, agent }) => {
  const page = counter(site);
  const { tab } = await agent.call("browser_tabs", { op: "open", url: page.url });
  await (await user.ownPage()).evaluate((id) => void setTimeout(() => chrome.tabs.discard(id), 1000), tab);
  // Chromium does not survive discarding a tab that a debugger is attached to.
  await user.unwatched(async () => {
    const loads = () => site.requests.filter((request) => page.url.endsWith(request.slice(4))).length;
    // The discard may fall within a read.
    await expect.poll(async () => (await agent.raw("browser_read")).content[0].text.includes("Add") && loads()).toBe(2);
    await agent.call("browser_tabs", { op: "select", tab });
    await agent.call("browser_click", { text: "Add" });
  });
  expect(page.clicks).toBe(1);
});

test("a frozen tab is woken, and the user's tab stays in front", async ({ user, openHidden, agent }) => {
  const page = await openHidden("<p>Asleep</p><script>document.onresume = () => (window.hasResumed = true)</script>");
  const inFront = async () => (await user.ownPage()).evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  const before = await inFront();
  await (await user.context.newCDPSession(page)).send("Page.setWebLifecycleState", { state: "frozen" });
  await expect.poll(async () => (await agent.read()).includes("Asleep") && page.evaluate("window.hasResumed")).toBe(true);
  expect(await inFront()).toBe(before);
});

for (const [cause, code] of Object.entries({ "leave-page prompt": "onbeforeunload = (e) => e.preventDefault(); location.reload()", dialog: "alert('Hi')" })) {
  test(`a ${cause} that the user left open is named, and the tab works afterwards`, async ({ open, agent }) => {
    const page = await open(`<button onclick="${code}">Raise</button>`);
    const raised = page.waitForEvent("dialog");
    const clicking = page.click("button", { noWaitAfter: true });
    const dialog = await raised;
    expect(await agent.fails("browser_read")).toMatch(new RegExp(`^The page .* ${cause}.*only the user can answer`));
    await dialog.dismiss();
    await clicking;
    await expect.poll(async () => (await agent.raw("browser_read")).content[0].text).toContain("Raise");
  });
}
