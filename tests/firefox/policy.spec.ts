// The popup's policy in Firefox.

import { expect, flip, test } from "./support";

test("an agent fills in a form only once its site is switched on in the popup", async ({ firefox, agent, newSite }) => {
  const site = await newSite();
  site.page("Thanks", { path: "/thanks" });
  await firefox.open(site.page(`<form action="/thanks"><input name="tea"></form>`));
  const order = { selector: "input", text: "Sencha", submit: true };
  expect(await agent.fails("browser_type", order)).toMatch(/^Site not enabled/);

  await flip(firefox, `Enable ${site.origin}`);
  await agent.call("browser_type", order);
  expect(site.requests).toContain("GET /thanks?tea=Sencha");

  const route = site.page("Account");
  expect(await agent.fails("browser_navigate", { route })).toMatch(/^Permission denied: writeStore\n/);
  await flip(firefox, "writeStore");
  await agent.call("browser_navigate", { route });
  expect(await firefox.inPage(() => location.href)).toBe(route);

  await flip(firefox, `Enable ${site.origin}`);
  expect(await agent.fails("browser_read")).toMatch(/^Site not enabled/);
  const calls = firefox.audit().filter(({ caller }) => caller === "mcp:test").slice(-5);
  expect(calls.map(({ outcome }) => outcome)).toEqual(["denied", "ok", "denied", "ok", "denied"]);
});

test("another port of a host that is on stays off, though Firefox's grant covers it", async ({ firefox, agent, site, newSite }) => {
  const other = await newSite();
  await firefox.open(other.page("<title>Private</title>"));
  await expect.poll(() => firefox.inPage(() => typeof window.wu)).toBe("undefined");
  expect(await agent.fails("browser_read")).toMatch(/^Site not enabled/);
  expect(await agent.text("browser_tabs", { op: "list" })).not.toMatch(new RegExp(`Private|${other.origin}`));

  await firefox.open(site.page("<script>window.seen = typeof wu</script>"));
  expect(await firefox.inPage(() => window.seen)).toBe("object");
});

test("a frame that was refused while its top page was off works once that is switched on", async ({ firefox, agent, site, newSite }) => {
  const top = await newSite();
  const frame = site.page(`<p>Framed</p><script>wu.ai.execute("browser_info").then((outcome) => parent.postMessage(outcome.success, "*"))</script>`);
  await firefox.open(top.page(`<script>onmessage = ({ data }) => (window.hasRun = data)</script><iframe src="${frame}"></iframe>`));
  await expect.poll(() => firefox.inPage(() => window.hasRun)).toBe(false);
  await flip(firefox, `Enable ${top.origin}`);
  await expect.poll(() => agent.read()).toContain("Framed");
});
