// A frame is judged by its own origin, and by its top page's too.

import { addressOf, expect, test } from "../../support";

const FORM = `<label>Card holder <input></label><script>keys = []; onkeydown = (event) => keys.push(event.key)</script>`;

async function framed({ user, newSite, open }, html = FORM, attributes = "") {
  const inner = await newSite("localhost");
  await user.switchOn(inner.origin);
  const page = await open(`<h1>Shop</h1><iframe title="Pay" src="${inner.page(html)}" ${attributes}></iframe>`);
  return { inner, page, frame: page.frames()[1] };
}

test("acting in a frame needs the permission of its site and of the top page's", { tag: "@quick" }, async ({ user, site, newSite, open, agent }) => {
  const { inner, frame } = await framed({ user, newSite, open });
  const typing = { selector: await agent.ref("textbox"), text: "A" };
  for (const { origin } of [inner, site]) {
    await user.setPermission(origin, "emitEvents", false);
    expect(await agent.fails("browser_type", typing)).toMatch(new RegExp(`^Permission denied: emitEvents\n.*${origin}`));
    await user.setPermission(origin, "emitEvents", true);
  }
  await agent.call("browser_type", typing);
  expect(await frame.inputValue("input")).toBe("A");
  expect((await user.audit()).at(-1).origin).toBe(inner.origin);

  await user.switchOff(inner.origin);
  expect(await agent.fails("browser_type", typing)).toMatch(/^Site not enabled/);
  expect(await agent.read()).toContain(`[site not enabled]`);
  expect(await frame.inputValue("input")).toBe("A");
});

test("a key press follows the focus into a frame, under that frame's permission", async ({ user, newSite, open, agent }) => {
  const { inner, frame } = await framed({ user, newSite, open });
  await frame.focus("input");
  await agent.call("browser_press", { key: "x" });
  await user.setPermission(inner.origin, "emitEvents", false);
  expect(await agent.fails("browser_press", { key: "y" })).toMatch(/^Permission denied: emitEvents/);
  expect(await frame.evaluate(() => keys)).toEqual(["x"]);
});

test("a sandboxed srcdoc is read with its parent, and is off for all else", async ({ user, newSite, open, agent }) => {
  const off = await newSite();
  await user.grantHost(off.origin);
  await (await user.ownPage()).evaluate((host) => chrome.permissions.request({ origins: [host] }), `${off.origin}/*`);
  // This site hands on what its own frame says, so as to pass for that frame.
  const relay = off.page(`<iframe sandbox="allow-scripts" srcdoc="Private"></iframe><script>onmessage = ({ data }) => parent.postMessage(data, "*")</script>`);
  const page = await open(`<iframe id=preview sandbox="allow-scripts"></iframe><iframe src="${relay}"></iframe>
    <script>preview.srcdoc = "<button onclick='this.remove()'>Draft</button>"</script>`);
  const button = page.frameLocator("#preview").getByRole("button");
  await expect(button).toBeVisible();
  const outline = await agent.read();
  expect(outline).toMatch(/sandboxed[^]*button "Draft"/);
  expect(outline).not.toContain("Private");
  expect(await agent.fails("browser_click", { selector: await agent.ref("Draft") })).toMatch(/^Site not enabled/);
  expect(await button.evaluate(() => wu.ai.execute("browser_snapshot"))).toMatchObject({ success: false, reason: expect.stringMatching(/^Site not enabled/) });
  await expect(button).toBeVisible();
  await page.evaluate((url) => (preview.contentWindow.location = url), off.page("<p>Private"));
  await expect(page.frameLocator("#preview").getByText("Private")).toBeVisible();
  expect(await agent.read()).not.toContain("Private");
});

test("a sandboxed frame is off, even on a site that is on", async ({ site, open, agent }) => {
  await open(`<iframe title="Ad" sandbox="allow-scripts" src="${site.page("Private")}"></iframe><iframe src="${site.page("Public")}"></iframe>`);
  const outline = await agent.read();
  expect(outline).toMatch(/iframe "Ad".*\[site not enabled\]/);
  expect(outline).toContain("Public");
  expect(outline).not.toContain("Private");
});

test("a frame under an overlay cannot be clicked in", async ({ user, newSite, open, agent }) => {
  const { page, frame } = await framed({ user, newSite, open }, `<button onclick="paid = true">Pay now</button>`);
  const selector = await agent.ref("Pay now");
  await page.evaluate(() => document.body.insertAdjacentHTML("beforeend", `<div id="veil" style="position:fixed;inset:0"></div>`));
  expect(await agent.fails("browser_click", { selector })).toMatch(/^Not actionable: .*veil/);
  expect(await frame.evaluate(() => window.paid)).toBeUndefined();
  await page.evaluate(() => veil.remove());
  await agent.call("browser_click", { selector });
  expect(await frame.evaluate(() => window.paid)).toBe(true);
});

test("a link in a frame reports the frame's next page, or the tab's", async ({ site, open, agent }) => {
  const top = site.page("<title>Done</title>");
  const second = site.page(`<h1>Step two</h1><a href="${top}" target="_top">Finish</a>`);
  const page = await open(`<iframe src="${site.page(`<a href="${second}">Next</a>`)}"></iframe>`);

  const next = await agent.call("browser_click", { selector: await agent.ref("Next") });
  expect(next).toMatchObject({ frame: { url: second }, changes: expect.stringContaining("Step two") });
  expect(await agent.call("browser_click", { selector: await agent.ref("Finish") })).toMatchObject({ url: top, title: "Done" });
  expect(await addressOf(page)).toBe(top);
});
