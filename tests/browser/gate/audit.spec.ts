// What the audit log holds, and when.

import { expect, test } from "../../support";

test("every call and policy change has its entry, refused ones too", { tag: "@quick" }, async ({ user, site, open, agent }) => {
  await open(`<input id="name"><input id="pin" type="password">`);
  await agent.call("browser_type", { selector: "#name", text: "Ann" });
  await agent.call("browser_type", { selector: "#pin", text: "hunter2" });
  await agent.fails("browser_navigate", { route: "/next?token=hunter2" });
  await agent.fails("browser_click", { selector: "<" });

  const log = await user.audit();
  const call = { caller: "mcp:test", origin: site.origin, tab: expect.any(Number), ms: expect.any(Number) };
  expect(log[0]).toMatchObject({ caller: "user", action: "policy", origin: site.origin, params: { change: "switchOn" } });
  expect(log.slice(-4)).toMatchObject([
    { ...call, action: "browser_type", params: { text: "Ann" }, outcome: "ok" },
    { ...call, action: "browser_type", params: { selector: "#pin" }, outcome: "ok" },
    { ...call, action: "browser_navigate", outcome: "denied", reason: "Permission denied: writeStore" },
    { ...call, action: "browser_click", outcome: "error", reason: expect.stringMatching(/^Invalid params/) },
  ]);
  expect(JSON.stringify(log)).not.toContain("hunter2");
  expect(log.at(-3).params).not.toHaveProperty("textLength");
  expect(log.map(({ time }) => time)).toEqual(log.map(({ time }) => new Date(time).toISOString()).toSorted());
});

test("the entry is stored before the action runs", async ({ user, site, open, agent }) => {
  let seen;
  // The click's handler blocks until the log has been read.
  site.route("/clicked", async (_, response) => {
    seen = (await user.audit()).at(-1);
    response.end();
  });
  await open(`<button onclick="const r = new XMLHttpRequest(); r.open('GET', '/clicked', false); r.send()">Pay</button>`);
  await agent.call("browser_click", { text: "Pay" });
  expect(seen).toMatchObject({ action: "browser_click", outcome: "interrupted" });
  expect((await user.audit()).at(-1)).toMatchObject({ time: seen.time, outcome: "ok" });
});

test.describe("when it is full", () => {
  test.use({ ownBrowser: {} });

  test("the oldest entries go, and a page pushes out only pages' entries", async ({ user, site, newAgent }) => {
    test.slow();
    await (await user.ownPage()).evaluate(async () => {
      const opening = indexedDB.open("audit");
      await new Promise((resolve) => (opening.onsuccess = resolve));
      const transaction = opening.result.transaction(["calls", "pageCalls"], "readwrite");
      for (let key = 1; key <= 60_000; key++) {
        const caller = key <= 50_000 ? "cli" : "page";
        const entry = { time: "", caller, origin: null, tab: key, action: "old", params: {}, outcome: "ok", ms: 0 };
        transaction.objectStore(key <= 50_000 ? "calls" : "pageCalls").put(entry, key);
      }
      await new Promise((resolve) => (transaction.oncomplete = resolve));
    });
    await user.restart();

    const page = await user.open(site.page(""));
    await page.evaluate(async () => {
      for (let count = 0; count < 5; count++) await wu.ai.execute("browser_console");
    });
    await (await newAgent()).call("browser_info");

    const log = await user.audit();
    const [pages, others] = [log.filter(({ caller }) => caller === "page"), log.filter(({ caller }) => caller !== "page")];
    expect([others.length, others[0].tab, pages.length, pages[0].tab]).toEqual([50_000, 2, 10_000, 50_006]);
    expect(log.at(-1).action).toBe("browser_info");
  });
});
