// What is behind the page: answers and store values. And asking the user for help.

import { expect, test } from "../../support";

test("bodies and store values need readStore, and hide what is named like a secret", async ({ agent, openHidden, site, user }) => {
  site.file("/orders.json", JSON.stringify({ id: 7, accessToken: "hush", rest: "x".repeat(5000) }));
  await openHidden(`<button onclick="fetch('/orders.json?later')">Load</button><script>fetch("/orders.json"); wu.store.set("user", { name: "Ann", apiKey: "hush" })</script>`);
  await agent.call("browser_click", { text: "Load" });
  const bodies = async () => (await agent.call("browser_network", { url: "orders", bodies: true })).requests.map(({ body }) => body && [body.slice(0, 28), body.length <= 4096]);
  expect(await bodies()).toEqual(Array(2).fill(['{"id":7,"accessToken":"***",', true]));
  const value = async (path) => (await agent.call("browser_info", { path })).value;
  expect([await value("user"), await value("user.apiKey"), await value("none")]).toEqual([{ name: "Ann", apiKey: "***" }, "***", null]);
  await user.setPermission(site.origin, "readStore", false);
  expect(await bodies()).toEqual([undefined, undefined]);
});

test("an answer that came before the tab was a client's is not kept", async ({ agent, site, user }) => {
  const page = await user.open(site.page("<p>Mine"));
  await page.evaluate((url) => fetch(url).then((response) => response.text()), site.file("/mine.json", "[1]"));
  await agent.selectFrontTab();
  await page.evaluate(() => fetch("/mine.json").then((response) => response.text()));
  await expect.poll(async () => (await agent.call("browser_network", { url: "mine", bodies: true })).requests.map(({ body }) => body)).toEqual([undefined, "[1]"]);
});

for (const [button, done] of [["Done", true], ["Cancel", false]]) {
  test(`ask_user brings the tab forward, shows the message as text, and hears ${button}`, async ({ agent, openHidden, user }) => {
    await openHidden("<p>Sign in");
    const asking = agent.call("browser_ask_user", { message: "Enter the <b>code</b>" });
    const window = await user.pageAt(user.extensionUrl("confirm.html"));
    await expect(window.locator("blockquote")).toHaveText("Enter the <b>code</b>");
    expect((await agent.call("browser_tabs", { op: "list" })).tabs).toMatchObject([{ active: true, current: true }]);
    await window.getByRole("button", { name: button }).click({ noWaitAfter: true });
    expect(await asking).toEqual({ done });
  });
}

test("ask_user says that it is waiting, and the same call waits on in the same window", async ({ agent, open, user }) => {
  test.setTimeout(120_000);
  await open("<p>Sign in");
  expect(await agent.call("browser_ask_user", { message: "Sign in" })).toEqual({ waiting: true });
  await (await user.pageAt(user.extensionUrl("confirm.html"))).getByRole("button", { name: "Done" }).click({ noWaitAfter: true });
  expect(await agent.call("browser_ask_user", { message: "Sign in" })).toEqual({ done: true });
});
