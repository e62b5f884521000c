// Text that no person could see is left out and counted, and text that a person does see never is.

import { expect, test } from "../../support";
import { body, PIXEL, repeat } from "./outline";

const CLIPPED = "position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)";
const tags = (text) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");
const UNSEEN = [
  ...["opacity:0", "color:transparent", "font-size:0", "font-size:1px", "transform:scale(0)", "height:0;overflow:hidden", "color:#fefefe", "background:#000",
    "position:absolute;left:-9999px", "position:relative;top:-9999px", "text-indent:-9999px", "position:fixed;left:9999px",
  ].map((style) => `<div style="${style}"><p>Secret</p></div>`),
  `<p style="${CLIPPED}">${"Secret ".repeat(20)}</p>`,
  `<p>${tags("Secret")}</p>`,
].join("");

test("unseen text is left out and counted, and a read by its selector marks it", async ({ open, agent }) => {
  await open(`<meta charset=utf-8><main><p>Shown</p>${UNSEEN}<a href=/>Home${tags("Secret")}</a></main>`);
  const outline = await agent.read();
  expect(body(outline)).toBe('main\n "Shown"\n link "Home" @');
  const [, first] = outline.match(/^# Left out: 15 texts that no person could see, in (@\w+)/m);
  for (const selector of [first, "div:nth-of-type(7)", "main > p:last-of-type"]) expect(await agent.read({ selector })).toContain('text "Secret" [unseen]');
  expect(await agent.read({ selector: "main" })).not.toContain("Secret");
  expect(await agent.read({ selector: "div", format: "text" })).toMatch(/^# Included: 1 text that no person could see.*\nSecret$/);
});

test("unseen text is not in changes, until it shows", async ({ open, agent }) => {
  await open(`<meta charset=utf-8><button onclick="out.innerHTML = later.innerHTML">Add</button><button onclick="out.children[1].style.opacity = 1">Show</button>
    <div id=out></div><template id=later><p>Shown</p>${UNSEEN}</template>`);
  expect((await agent.call("browser_click", { text: "Add" })).changes).toBe('+ "Shown"');
  expect((await agent.call("browser_click", { selector: "button + button" })).changes).toBe('+ "Secret"');
});

test("unseen text is found far down a large page", async ({ open, agent }) => {
  await open(`<style>.pale { color: white } p:last-child { opacity: 0 }</style>${repeat(400, (row) => `<p>Row ${row}</p>`)}<p class=pale>Secret</p><p>${"Secret ".repeat(9)}</p>`);
  expect(await agent.read({ budget: 0 })).toMatch(/^# Left out: 2 texts[^]*"Row 399"$/m);
  expect(await agent.read({ budget: 0 })).not.toContain("Secret");
});

test("text that a person sees, or can bring into view, stays", async ({ open, agent }) => {
  const slides = (style) => `<div style="flex:none;width:200px;${style}">Kept</div>`.repeat(3);
  const html = `<style>@keyframes in { from { opacity: 0 } } .layer::before { content: ""; position: absolute; inset: 0; background: navy; z-index: -1 }</style>
    <p style="color:white;background:linear-gradient(red,blue)">Kept</p><p style="color:white;text-shadow:0 0 2px black">Kept</p>
    <div style="position:relative"><img src="${PIXEL}" width=300 height=60 alt=""><p style="position:absolute;top:0;color:white">Kept</p></div>
    <div style="position:relative"><canvas height=60></canvas><p style="position:absolute;top:0;color:transparent">Kept</p></div>
    <p class=layer style="position:relative;color:white">Kept</p><div style="background:navy"><p style="color:white">Kept</p></div>
    <h1 style="background:linear-gradient(red,blue);background-clip:text;color:transparent"><b>Kept</b></h1><svg style="color:white"><text y=20>Kept</text></svg>
    <p style="animation:in 1s 99s both">Kept</p><p style="opacity:0;transition:opacity 1s">Kept</p><div style="font-size:0"><span style="font-size:16px">Kept</span></div>
    <div style="width:200px;overflow:hidden"><div style="display:flex;transform:translateX(-400px)">${slides("")}</div></div>
    <div style="width:200px;overflow:hidden"><div style="display:flex;margin-left:-400px">${slides("")}</div></div>
    <div style="display:grid"><p style="grid-area:1/1">Kept</p><p style="grid-area:1/1;opacity:0">Kept</p></div>
    <div id=scroller style="height:50px;overflow:auto"><p>Kept</p><p style="margin:5000px;width:50px">Kept</p><p style="width:12000px;text-align:right">Kept</p></div>
    <div style="height:0;overflow:hidden"><p style="position:fixed;top:0">Kept</p></div><span style="${CLIPPED}">Kept</span><h2 style="position:absolute;left:-9999px">Kept</h2>
    <p style="margin-top:3000px">Kept</p><p style="margin-top:3000px;opacity:0;transform:translateY(20px)">Kept</p><script>scroller.scrollTo(5000, 5000); scrollTo(0, 2000)</script>`;
  await open(html);
  const outline = await agent.read();
  expect(outline).not.toContain("Left out");
  expect(outline.match(/Kept/g)).toHaveLength(html.match(/Kept/g).length);
});

test("a label that stands outside the box whose colour it has is read", async ({ agent, open }) => {
  await open(`<div style="position: relative; width: 200px; height: 20px; background: #333"><span style="position: absolute; left: 100%; color: #333">Shipped</span></div>
    <div style="height: 0; width: 120px; border-bottom: 26px solid #c00; line-height: 26px; color: #fff">Sale</div>`);
  expect(await agent.read()).toMatch(/Shipped[^]*Sale/);
});
