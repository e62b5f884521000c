// Points, paths, the wheel, and the page's :hover rules.

import { addressOf, expect, test } from "../../support";

const CANVAS = `<body style=margin:0><p style="height:1500px;margin:0"></p><canvas id=c width=400 height=2000 style=margin-left:30px></canvas><script>log = [];
  const note = (e) => log.push([e.type, Math.round(e.offsetX), Math.round(e.offsetY), e.shiftKey && "shift", e.deltaY].filter((part) => part).join(" "));
  c.onclick = note; c.onwheel = (e) => { e.preventDefault(); note(e) }; c.onpointermove = (e) => e.buttons && note(e)</script>`;

test("a click, a path and the wheel land at their points", { tag: "@quick" }, async ({ agent, openHidden }) => {
  const page = await openHidden(CANVAS);
  const taken = () => page.evaluate("log.splice(0)");
  await agent.call("browser_click", { selector: "#c", x: 25, y: 1800 });
  expect(await taken()).toEqual(["click 25 1800"]);
  await agent.call("browser_drag", { selector: "#c", path: [[10, 1700], [110, 1700], [110, 1750]], modifiers: ["shift"] });
  expect([...new Set(await taken())].slice(1, 3)).toEqual(["pointermove 110 1700 shift", "pointermove 110 1750 shift"]);
  const before = await page.evaluate("scrollY");
  expect(await agent.call("browser_scroll", { direction: "up", amount: 120, selector: "#c", x: 5, y: 1790 })).toMatchObject({ moved: 0, unverified: true });
  expect([await taken(), await page.evaluate("scrollY")]).toEqual([["wheel 5 1790 -120"], before]);
  await agent.call("browser_click", { x: 40, y: 10 });
  expect(await taken()).toEqual([`click 10 ${before - 1490}`]);
  expect(await agent.fails("browser_click", { selector: "#c", x: 401, y: 1 })).toContain("400 by 2000");
  expect(await agent.fails("browser_click", { x: 9000, y: 1 })).toContain("outside the viewport");
});

const MENU = `<nav><div class=menu>Products<ul><li><a href=#pumps>Pumps</a></ul></div></nav><p id=away>Away</p>`;
const RULES = ".menu ul { display: none } @media screen { .menu:hover > ul { display: block } }";
const SHEETS = {
  "the page": () => `<style>${RULES}</style>${MENU}`,
  "a closed shadow root": () => `<div><template shadowrootmode=closed><style>${RULES}</style>${MENU}</template></div>`,
  "another site's sheet": (other) => `<link rel=stylesheet href="${other.file("/menu.css", RULES, { "access-control-allow-origin": "*" })}">${MENU}`,
};
for (const [name, html] of Object.entries(SHEETS)) {
  test(`a menu opens by the :hover rules of ${name}, and closes when the pointer leaves`, async ({ agent, openHidden, newSite }) => {
    const page = await openHidden(html(await newSite()));
    expect((await agent.call("browser_hover", { text: "Products" })).changes).toMatch(/\+ link "Pumps"/);
    await agent.call("browser_click", { text: "Pumps" });
    expect(await addressOf(page)).toContain("#pumps");
    expect((await agent.call("browser_hover", { text: "Away" })).changes).toMatch(/- link "Pumps"/);
  });
}

test("a screenshot draws a frame that is on, and gives its scale", async ({ agent, open, site, newSite }) => {
  const green = "<body style='margin:0;background:#00ff00'>";
  const page = await open(`<div id=all style="width:3840px;display:flex"><iframe style=border:0 src="${site.page(green)}"></iframe><iframe style=border:0 src="${(await newSite()).page(green)}"></iframe></div>`);
  const { content: [text, image] } = await agent.raw("browser_screenshot", { selector: "#all" });
  expect(JSON.parse(text.text)).toMatchObject({ scale: 0.5, omitted: [expect.stringContaining("site is off")] });
  const isGreen = await page.evaluate(async (png) => {
    const context = new OffscreenCanvas(400, 99).getContext("2d");
    context.drawImage(await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob()), 0, 0);
    return [70, 220].map((x) => `${context.getImageData(x, 30, 1, 1).data}` === "0,255,0,255");
  }, image.data);
  expect(isGreen).toEqual([true, false]);
});
