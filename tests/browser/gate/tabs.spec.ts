// browser_tabs and the current tab.

import { expect, test } from "../../support";

const title = async (agent) => (await agent.call("browser_info")).title;
const list = async (agent) => (await agent.call("browser_tabs", { op: "list" })).tabs;

test("the current tab is the active one at the first call, and does not follow the user", async ({ user, site, agent }) => {
  await user.open(site.page("<title>First</title>"));
  expect(await title(agent)).toBe("First");
  await user.open(site.page("<title>Second</title>"));
  expect(await title(agent)).toBe("First");
  expect(await list(agent)).toMatchObject([
    { title: "First", active: false, current: true },
    { title: "Second", active: true, current: false },
  ]);
});

test("each client has a current tab of its own, and opening one leaves the user's in front", async ({ user, site, agent, newAgent }) => {
  const users = await user.open(site.page("<title>User's</title>"));
  const other = await newAgent();
  const url = site.page("<title>A</title>");
  expect(await agent.call("browser_tabs", { op: "open", url })).toMatchObject({ tab: expect.any(Number), url, title: "A" });
  await other.call("browser_tabs", { op: "OPEN", url: site.page("<title>B</title>") });
  expect([await title(agent), await title(other)]).toEqual(["A", "B"]);
  expect(await users.evaluate(() => document.hidden)).toBe(false);
});

test("a link's new tab opens behind, and its opener is current again when it closes", { tag: "@quick" }, async ({ site, open, agent }) => {
  const url = site.page("<title>Help</title>");
  const page = await open(`<title>Opener</title><a href="${url}" target="_blank">Help</a>`);
  const { opened } = await agent.call("browser_click", { text: "Help" });
  expect(opened.url).toBe(url);
  expect(await page.evaluate(() => document.hidden)).toBe(false);

  await agent.call("browser_tabs", { op: "select", tab: String(opened.tab) });
  expect(await title(agent)).toBe("Help");
  await agent.call("browser_tabs", { op: "close" });
  expect(await title(agent)).toBe("Opener");
  expect(await list(agent)).toHaveLength(1);
});

test("with no opener, a client whose tab closed must choose another", async ({ user, site, openHidden, agent }) => {
  await user.open(site.page("<title>User's</title>"));
  await (await openHidden("<title>Agent's</title>")).close();
  expect(await agent.fails("browser_info")).toMatch(/^No current tab.*\n.*browser_tabs/);
  expect(await agent.fails("browser_tabs", { op: "select", tab: 1 })).toMatch(/^Invalid params: there is no tab 1/);
});

test("back, forward and reload use the page's history", async ({ site, openHidden, agent }) => {
  const second = site.page("<title>Second</title>");
  const page = await openHidden(`<title>First</title><a href="${second}">Next</a>`);
  expect(await agent.call("browser_click", { text: "Next" })).toMatchObject({ url: second, title: "Second", status: 200 });

  expect(await agent.call("browser_tabs", { op: "back" })).toMatchObject({ title: "First" });
  expect(await title(agent)).toBe("First");
  expect(await agent.call("browser_tabs", { op: "forward" })).toMatchObject({ title: "Second" });
  await agent.fails("browser_tabs", { op: "forward" });

  site.page("<title>Newer</title>", { path: new URL(second).pathname });
  expect(await agent.call("browser_tabs", { op: "reload" })).toMatchObject({ title: "Newer" });
  expect(await page.title()).toBe("Newer");
});

test("a tab that wanders to a site that is off can be brought back, or closed", async ({ newSite, openHidden, agent }) => {
  const off = await newSite();
  const away = off.page("<title>Private</title>");
  const page = await openHidden(`<title>Home</title><a href="${away}">Leave</a>`);

  expect(JSON.stringify(await agent.call("browser_click", { text: "Leave" }))).not.toMatch(/Private|"url"/);
  await expect(page).toHaveURL(away);
  expect(await agent.fails("browser_read")).toMatch(/^Site not enabled\n.*"back"/);
  expect(await agent.fails("browser_tabs", { op: "reload" })).toMatch(/^Site not enabled/);
  expect(await agent.call("browser_tabs", { op: "back" })).toMatchObject({ title: "Home" });

  await agent.call("browser_click", { text: "Leave" });
  await agent.call("browser_tabs", { op: "close" });
  await expect.poll(() => page.isClosed()).toBe(true);
});

test("open follows redirects, and fails if no page comes of it", async ({ site, newSite, agent }) => {
  const redirect = (path, location) => site.route(path, (_, response) => response.writeHead(302, { location }).end());
  const end = site.page("<title>End</title>");
  const scripted = site.page(`<script>location.replace("${end}")</script>`);
  expect(await agent.call("browser_tabs", { op: "open", url: redirect("/a", scripted) })).toMatchObject({ url: end, title: "End" });

  const broken = site.route("/broken", (request) => request.socket.destroy());
  expect(await agent.fails("browser_tabs", { op: "open", url: broken })).toMatch(/^The page did not load/);
  expect(await title(agent)).toBe("End");

  const off = (await newSite()).page("");
  expect(await agent.fails("browser_tabs", { op: "open", url: redirect("/b", off) })).toMatch(/^Site not enabled/);
  expect(await agent.fails("browser_tabs", { op: "open", url: "chrome://settings" })).toMatch(/^Invalid params: 'url'/);
});

test("open waits for a slow server", async ({ site, agent }) => {
  const url = site.route("/slow", (_, response) => setTimeout(() => response.end("<!doctype html><title>Slow</title>"), 4000));
  expect(await agent.call("browser_tabs", { op: "open", url })).toMatchObject({ title: "Slow" });
});

test("a tab on an error page can go back", async ({ site, openHidden, agent }) => {
  const broken = site.route("/broken", (request) => request.socket.destroy());
  await openHidden(`<title>Home</title><a href="${broken}">Break</a>`);
  expect((await agent.call("browser_click", { text: "Break" })).note).toMatch(/^The page did not load/);
  expect(await agent.fails("browser_read")).toMatch(/^The page did not load/);
  expect(await agent.call("browser_tabs", { op: "back" })).toMatchObject({ title: "Home" });
});

test("two clients' acting calls to one tab do not interleave", async ({ open, agent, newAgent }) => {
  const page = await open("<input>");
  const other = await newAgent();
  const type = (client, letter) => client.call("browser_type", { selector: "input", text: letter.repeat(100) });
  await Promise.all([type(agent, "a"), type(other, "b")]);
  expect(await page.inputValue("input")).toMatch(/^(a{100}b{100}|b{100}a{100})$/);
});

test("a ref is never given to another element, in another tab or after a load", async ({ open, agent }) => {
  const html = `<script>clicks = 0</script><button onclick="clicks++">Add</button>`;
  await open(html);
  const first = await agent.ref("Add");
  const page = await open(html);
  const second = await agent.ref("Add");
  await page.reload();
  const third = await agent.ref("Add");

  expect(new Set([first, second, third]).size).toBe(3);
  for (const selector of [first, second]) expect(await agent.fails("browser_click", { selector })).toMatch(/^Stale ref: /);
  expect(await page.evaluate(() => clicks)).toBe(0);
});

test("a first call settles the current tab, unless it names another", async ({ user, site, agent, newAgent }) => {
  await user.open(site.page("<title>Spare</title>"));
  await user.open(site.page("<title>First</title>"));
  const [spare] = await list(agent);
  await user.open(site.page("<title>Second</title>"));
  expect(await title(agent)).toBe("First");

  const [naming, closing] = [await newAgent(), await newAgent()];
  await naming.call("browser_tabs", { op: "close", tab: spare.tab });
  expect(await title(naming)).toBe("Second");
  await closing.call("browser_tabs", { op: "close" });
  expect(await closing.fails("browser_info")).toMatch(/^No current tab/);
});
