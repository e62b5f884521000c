// What a screenshot promises besides likeness: its size, its secrecy, and leaving the page alone.

import { expect, STRICT_CSP, test } from "../../support";
import { colourAt, differingShare, screenshot } from "./pixels";

const [RED, BLUE, GREEN] = [[255, 0, 0], [0, 0, 255], [0, 128, 0]];
const SQUARE = `<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9H0z" fill="green"/></svg>`;

test("the result describes the picture, in the page as over MCP", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(`<div style="width: 120px; height: 45px; background: red"></div>`);
  const { picture, ...facts } = await screenshot(agent, { selector: "div" });
  expect(facts).toMatchObject({ width: 120, height: 45, format: "png", omitted: [] });
  expect([picture.width, picture.height, colourAt(picture, 0, 0), colourAt(picture, 119, 44)]).toEqual([120, 45, RED, RED]);
  const { result } = await page.evaluate(() => wu.ai.execute("browser_screenshot", {}));
  expect(Object.keys(result).toSorted()).toEqual(["base64", "format", "height", "omitted", "sizeKB", "width"]);
  expect(result.sizeKB).toBeCloseTo(Buffer.from(result.base64, "base64").length / 1024, 0);
});

test("a large element is drawn whole, scaled down to fit, without scrolling the page", async ({ agent, open }) => {
  const page = await open(`<div style="height: 3000px"></div>
    <main style="width: 2000px"><div style="height: 2160px; background: red"></div><div style="height: 2160px; background: blue"></div></main>`);
  const { picture } = await screenshot(agent, { selector: "main" });
  expect([picture.width, picture.height, colourAt(picture, 499, 5), colourAt(picture, 499, 1075)]).toEqual([500, 1080, RED, BLUE]);
  expect(await page.evaluate("scrollY")).toBe(0);
});

test("an element is drawn on its ancestors' background, even if it is covered or scrolled away", async ({ agent, open }) => {
  await open(`<div style="height: 50px; overflow: auto; background: blue"><div style="height: 500px"></div><p style="height: 40px"></p></div>
    <div style="position: fixed; inset: 0; background: red"></div>`);
  expect(colourAt((await screenshot(agent, { selector: "p" })).picture, 5, 5)).toEqual(BLUE);
});

test("a missing or hidden element is a failure", async ({ agent, open }) => {
  await open("<p hidden>Gone</p>");
  expect(await agent.fails("browser_screenshot", { selector: "h1" })).toMatch(/^Element not found: /);
  expect(await agent.fails("browser_screenshot", { selector: "p" })).toMatch(/^Not actionable: .*hidden/);
});

test("a tab behind gives its own picture, never that of the tab in front", async ({ user, site, agent, openHidden }) => {
  site.file("/square.svg", SQUARE);
  await openHidden(`<body style="margin: 0; background: red"><img src="/square.svg" width="50">
    <div style="content-visibility: auto"><div style="height: 50px; background: green"></div></div>`);
  const [{ picture }] = await Promise.all([screenshot(agent), user.open(site.page(`<body style="background: blue">`))]);
  expect((await agent.call("browser_tabs", { op: "list" })).tabs.find(({ current }) => current).active).toBe(false);
  expect([colourAt(picture, 300, 300), colourAt(picture, 20, 20), colourAt(picture, 300, 80)]).toEqual([RED, GREEN, GREEN]);
});

test("a secret field shows as [filled], whatever it holds and even once revealed", async ({ agent, open }) => {
  const page = await open(`<style>input, select, textarea { width: 200px; font: 16px monospace }</style>
    <input type="password"><input id="revealed" type="password"><input autocomplete="cc-number">
    <input type="number" autocomplete="one-time-code"><textarea autocomplete="cc-csc"></textarea><p><input id="plain" value="[filled]">`);
  const fill = (value) =>
    page.evaluate((secret) => {
      for (const field of document.querySelectorAll("input:not(#plain), textarea")) field.value = secret;
      document.querySelector("#revealed").type = "text";
    }, value);
  await fill("4242424242424242");
  const first = await screenshot(agent);
  await fill("17");
  expect((await screenshot(agent)).picture.data.equals(first.picture.data)).toBe(true);
  const [revealed, plain] = [await screenshot(agent, { selector: "#revealed" }), await screenshot(agent, { selector: "#plain" })];
  expect(differingShare(revealed.picture, plain.picture)).toBe(0);
});

test("what cannot be drawn is named, with no address, and the rest is drawn", async ({ agent, open, newSite }) => {
  const off = await newSite();
  const [image, frame] = [off.file("/private.svg", SQUARE), off.page(`<body style="background: blue">`)];
  await open(`<body style="margin: 0; background: red"><iframe title="Payment" src="${frame}"></iframe>
    <img alt="Avatar" src="${image}" onload="document.querySelector('canvas').getContext('2d').drawImage(this, 0, 0)">
    <canvas id="tainted"></canvas><img alt="Lost" src="/lost.png"><p style="background: url(${image})">Text</p>
    <iframe title="Out of view" style="margin-top: 3000px"></iframe>`);
  const before = off.requests.length;
  const { picture, omitted } = await screenshot(agent);
  expect(omitted).toEqual([
    'iframe "Payment": its site is off, or it did not answer',
    'image "Avatar": it is cross-origin',
    'canvas "tainted": it is cross-origin',
    'image "Lost": it has not loaded',
    "background or linked image: it is cross-origin",
  ]);
  expect(colourAt(picture, 100, 100)).not.toEqual(BLUE);
  expect(colourAt(picture, 100, 500)).toEqual(RED);
  expect(off.requests).toHaveLength(before);
});

test("under a strict policy the page sees no report, request or mutation", async ({ site, agent, open }) => {
  const policy = `${STRICT_CSP["content-security-policy"]}; connect-src 'none'; report-uri /report`;
  site.file("/square.svg", SQUARE, { "cache-control": "no-store" });
  site.file("/look.css", "body { margin: 0; background: red } p { margin: 0; height: 50px; background: url(square.svg) }");
  const page = await open(`<link rel="stylesheet" href="/look.css"><p></p><img src="/square.svg" width="50"><input value="Text">`, {
    headers: { "content-security-policy": policy },
  });
  await page.evaluate(() => {
    window.seen = [];
    addEventListener("securitypolicyviolation", (event) => seen.push(event.violatedDirective));
    new PerformanceObserver((list) => seen.push(...list.getEntries().map(({ name }) => name))).observe({ type: "resource" });
    new MutationObserver(() => seen.push("mutation")).observe(document, { subtree: true, childList: true, attributes: true });
  });
  const { picture, omitted } = await screenshot(agent);
  expect([omitted, colourAt(picture, 20, 20), colourAt(picture, 20, 70), colourAt(picture, 20, 300)]).toEqual([[], GREEN, GREEN, RED]);
  expect((await agent.call("browser_network")).requests.map(({ type }) => type)).toEqual(["document"]);
  expect((await page.evaluate("seen")).filter((what) => !what.endsWith("favicon.ico"))).toEqual([]);
  expect(site.requests).not.toContain("POST /report");

  // The probes work: what the policy forbids is seen, and reported.
  await page.evaluate(() => document.body.append(Object.assign(new Image(), { src: "data:image/svg+xml,<svg/>" })));
  await expect.poll(() => page.evaluate("seen")).toEqual(expect.arrayContaining(["mutation", "img-src"]));
  await expect.poll(() => site.requests).toContain("POST /report");
});

test("a page nested very deeply is drawn as far as it can be, and says so", async ({ agent, open }) => {
  await open(`<body style="background: red"><script>
    let parent = document.body;
    for (let depth = 0; depth < 900; depth += 1) parent = parent.appendChild(document.createElement("div"));
    parent.append("Deep");
  </script>`);
  const { picture, omitted } = await screenshot(agent);
  expect([omitted, colourAt(picture, 300, 300)]).toEqual([["content: it is nested too deeply"], RED]);
});
