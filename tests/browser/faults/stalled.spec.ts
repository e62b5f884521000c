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

test("a tab that freezes before a call or during one is woken, and the user's tab stays in front", async ({ user, openHidden, agent }) => {
  const page = await openHidden("<p>Asleep</p><script>wakes = 0; document.onresume = () => document.body.append(`Wake ${++wakes}. `)</script>");
  const inFront = async () => (await user.ownPage()).evaluate(async () => (await chrome.tabs.query({ active: true }))[0].id);
  const before = await inFront();
  const session = await user.context.newCDPSession(page);
  const freeze = () => session.send("Page.setWebLifecycleState", { state: "frozen" });
  await freeze();
  await expect.poll(() => agent.read()).toContain("Wake 1.");
  await expect.poll(inFront).toBe(before);

  const waiting = agent.call("browser_wait", { text: "Wake 2.", timeout: 20_000 });
  await expect.poll(async () => (await user.audit()).at(-1).action).toBe("browser_wait");
  await freeze();
  await waiting;
  expect(await page.evaluate("wakes")).toBe(2);
  await expect.poll(inFront).toBe(before);
});

test("a page that comes out of the back/forward cache is not taken for frozen", async ({ user, site, openHidden, agent }) => {
  const own = await user.ownPage();
  await openHidden(`<a href="${site.page("Second")}">On</a><script>onpageshow = (event) => (document.title = event.persisted)</script>`);
  await own.evaluate(() => chrome.tabs.onActivated.addListener(() => (window.activations = (window.activations ?? 0) + 1)));
  let restored = 0;
  // The browser may drop a page from that cache, so only the rounds in which it came back count.
  for (let round = 0; round < 15 && restored < 5; round++) {
    await agent.call("browser_click", { text: "On" });
    await agent.call("browser_tabs", { op: "back" });
    if ((await agent.read()).startsWith("# true")) restored++;
  }
  expect(restored).toBe(5);
  // This one activation shows that the listener hears them.
  await own.evaluate(() => chrome.tabs.create({ url: "about:blank" }));
  await expect.poll(() => own.evaluate("window.activations")).toBe(1);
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
