// browser_drag and browser_upload.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "../../support";

const BOARD = `<div id=card draggable=true ondragstart="event.dataTransfer.setData('text/x-card', 'seven')" ondragend="ends++">Card</div>
  <div id=wall style=height:50px>Wall</div><div style=height:2000px></div>
  <button id=done style=height:50px ondragover="return false" ondrop="dropped.push(event.dataTransfer.getData('text/x-card'))">Done</button><script>dropped = []; ends = 0</script>`;

test("drags and drops by refs, onto a target that is out of view", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(BOARD);
  await agent.call("browser_drag", { selector: await agent.ref("Card"), to: await agent.ref("Done") });
  expect(await page.evaluate("[dropped, ends]")).toEqual([["seven"], 1]);
});

test("a drop that nothing takes is a failure", async ({ agent, open }) => {
  const page = await open(BOARD);
  expect(await agent.fails("browser_drag", { selector: "#card", to: "#wall" })).toContain("does not take the drop");
  expect(await agent.fails("browser_drag", { selector: "#card" })).toMatch(/^Invalid params: /);
  expect(await page.evaluate("[dropped, ends]")).toEqual([[], 1]);
});

test("drags the pointer in steps, with capture", async ({ agent, open }) => {
  const page = await open(`<div id=knob style="width:20px;height:20px"></div><script>moves = [];
    knob.onpointerdown = (e) => { knob.setPointerCapture(e.pointerId); start = e };
    knob.onpointermove = (e) => knob.hasPointerCapture(e.pointerId) && e.buttons === 1 && moves.push(e.clientX);
    knob.onpointerup = (e) => end = [e.clientX - start.clientX, e.clientY - start.clientY]</script>`);
  await agent.call("browser_drag", { selector: "#knob", dx: 200, dy: 50 });
  expect(await page.evaluate("[end, new Set(moves).size > 5]")).toEqual([[200, 50], true]);
});

test("drags a native slider", async ({ agent, open }) => {
  const page = await open("<input type=range id=r style=width:216px onchange=changes++><script>changes = 0</script>");
  await agent.call("browser_drag", { selector: "#r", dx: 50 });
  expect(await page.evaluate("[r.value, changes]")).toEqual(["75", 1]);
});

test.describe("upload", () => {
  let folder;
  const paths = (...names) => names.map((name) => join(folder, name));
  test.beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "wu-upload-"));
    writeFileSync(join(folder, "año.txt"), "one");
    writeFileSync(join(folder, "b.png"), Buffer.from([0, 255, 128]));
  });
  test.afterAll(() => rmSync(folder, { recursive: true }));
  test.use({ agent: async ({ newAgent }, use) => use(await newAgent({ args: ["--files", folder] })) });

  const READ = `<script>got = []; read = (files) => got = Promise.all([...files].map(async (file) => [file.name, file.type, [...await file.bytes()]]))</script>`;
  const BOTH = [["año.txt", "text/plain", [111, 110, 101]], ["b.png", "image/png", [0, 255, 128]]];

  for (const [name, html] of [
    ["a hidden file input", "<input id=t type=file multiple hidden onchange=read(files)>"],
    ["a file input's label", "<label id=t for=f>Pick</label><input id=f type=file multiple hidden onchange=read(files)>"],
    ["a drop zone", "<div id=t ondragover='return false' ondrop='read(event.dataTransfer.files); return false'>Drop here</div>"],
  ]) {
    test(`gives files to ${name}`, async ({ agent, open }) => {
      const page = await open(html + READ);
      await agent.call("browser_upload", { selector: "#t", paths: paths("año.txt", "b.png") });
      expect(await page.evaluate("got")).toEqual(BOTH);
    });
  }

  test("refuses what the element would not take", async ({ agent, open }) => {
    const page = await open(`<input id=f type=file accept="image/*" onchange=read(files)><input id=d type=file disabled><p id=p>Text</p>${READ}`);
    const reason = (selector, ...names) => agent.fails("browser_upload", { selector, paths: paths(...names) });
    expect(await reason("#f", "b.png", "b.png")).toContain("takes one file");
    expect(await reason("#f", "año.txt")).toContain('accepts "image/*"');
    expect(await reason("#d", "b.png")).toMatch(/^Not actionable: .*disabled/);
    expect(await reason("#p", "b.png")).toMatch(/^Not actionable: .*input#f/);
    expect(await page.evaluate("got")).toEqual([]);
  });
});
