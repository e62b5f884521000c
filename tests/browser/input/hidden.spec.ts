// Input in a tab that is really hidden, where the browser withholds focus and scroll events.

import { expect, test } from "../../support";

const LOG = `<script>log = []; for (const type of ["focus", "blur", "focusin", "focusout", "change", "scroll"])
  addEventListener(type, (e) => e.target !== window && log.push(type + " " + (e.target.id ?? "page")), true)</script>`;

/** The page is told that it is visible, so ask with a getter that the shim has not wrapped. */
const IS_HIDDEN = `(() => { const frame = document.body.appendChild(document.createElement("iframe"));
  return frame.contentDocument.hidden })()`;

test("each move of the focus is told once", { tag: "@quick" }, async ({ agent, openHidden }) => {
  const page = await openHidden(`<input id=a><input id=b><button id=c onclick="requestAnimationFrame(() => a.focus())">Back</button>${LOG}`);
  await agent.call("browser_type", { selector: "#a", text: "hi" });
  await agent.call("browser_press", { key: "Tab" });
  await agent.call("browser_click", { selector: "#c" });
  const move = (from, to) => [`blur ${from}`, `focusout ${from}`, `focus ${to}`, `focusin ${to}`];
  expect(await page.evaluate(`[${IS_HIDDEN}, a.value, log]`)).toEqual([true, "hi", ["focus a", "focusin a", "change a", ...move("a", "b"), ...move("b", "c"), ...move("c", "a")]]);
});

test("each scroll is told once", async ({ agent, openHidden }) => {
  const page = await openHidden(`<div id=area style="height:100px;overflow:auto"><p style=height:900px></p></div><p style=height:4000px></p><p id=far>Far</p>${LOG}`);
  await agent.call("browser_scroll", { direction: "down", selector: "#area" });
  await agent.call("browser_scroll", { direction: "down" });
  await agent.call("browser_click", { selector: "#far" });
  expect(await page.evaluate(`[${IS_HIDDEN}, log]`)).toEqual([true, ["scroll area", "scroll page", "scroll page"]]);
});

test("code boxes that pass the focus on in a frame callback are filled", async ({ agent, openHidden }) => {
  const page = await openHidden(`${"<input maxlength=1>".repeat(4)}<script>oninput = ({ target }) => requestAnimationFrame(() => target.nextElementSibling?.focus())</script>`);
  await agent.call("browser_type", { selector: "input", text: "1234" });
  expect(await page.evaluate("[...document.querySelectorAll('input')].map((box) => box.value).join()")).toBe("1,2,3,4");
});

test("an overlay that leaves when its animation ends does leave, and a long animation goes on", async ({ agent, openHidden }) => {
  const page = await openHidden(`<style>@keyframes fade { to { opacity: 0 } }</style><button id=b onclick="ends.push('click')">Go</button>
    <p style="animation: fade 60s">Toast</p><div id=veil style="position:fixed;inset:0" onclick="style.animation = 'fade .2s'"></div>
    <script>ends = []; onanimationend = (e) => { ends.push(e.animationName); e.target.remove() }</script>`);
  await agent.call("browser_click", { selector: "#veil" });
  await agent.call("browser_click", { selector: "#b" });
  expect(await page.evaluate("ends")).toEqual(["fade", "click"]);
});

test("an endless list grows when its end is scrolled into view, and only then", async ({ agent, openHidden }) => {
  const page = await openHidden(`<div id=area style="height:200px;overflow:auto"><div id=rows></div><p id=end>More</p></div><script>
    const more = () => rows.insertAdjacentHTML("beforeend", "<p style=height:300px>Part</p>");
    class Sentinel extends IntersectionObserver {}
    sentinel = new Sentinel(([entry]) => entry.isIntersecting && more()); more(); sentinel.observe(end)</script>`);
  const partsAfter = async (direction) => {
    await agent.call("browser_scroll", { direction, selector: "#area" });
    return page.evaluate("rows.children.length");
  };
  expect([await partsAfter("top"), await partsAfter("bottom"), await partsAfter("bottom")]).toEqual([1, 2, 3]);
  await page.evaluate("sentinel.disconnect()");
  expect(await partsAfter("bottom")).toBe(3);
  expect(await page.evaluate(`[${IS_HIDDEN}, sentinel.constructor.name]`)).toEqual([true, "Sentinel"]);
});

test("a resize observer hears each size once", async ({ agent, openHidden }) => {
  const page = await openHidden(`<div id=box style="width:100px;padding:5px" onclick="style.width = '200px'">Grow</div><script>sizes = [];
    new ResizeObserver(([entry]) => sizes.push([entry.contentRect.width, entry.borderBoxSize[0].inlineSize])).observe(box)</script>`);
  await agent.call("browser_click", { text: "Grow" });
  await agent.call("browser_click", { text: "Grow" });
  expect(await page.evaluate("sizes")).toEqual([[100, 110], [200, 210]]);
});

test("a transition that a release starts ends within the call", async ({ agent, openHidden }) => {
  const page = await openHidden(`<p id=card style="transition:transform .3s" onmouseup="style.transform = 'translateY(9px)'">Card</p>
    <script>ends = []; ontransitionend = (e) => ends.push(e.propertyName)</script>`);
  await agent.call("browser_click", { selector: "#card" });
  expect(await page.evaluate("ends")).toEqual(["transform"]);
});
