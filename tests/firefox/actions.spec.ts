// The ten actions in Firefox.

import { PNG } from "pngjs";
import { expect, flip, STRICT_CSP, test } from "./support";

test("info and snapshot", async ({ agent, open }) => {
  await open(`<title>Shop</title><main id="app" data-wu-app="cart"><p class="note">Hello</p></main>`);
  expect(await agent.call("browser_info")).toMatchObject({ title: "Shop", apps: [{ name: "cart", mounted: true }] });
  expect(await agent.text("browser_snapshot")).toBe(`<body>\n  <main id="app">\n    <p class="note"> "Hello"`);
});

test("screenshot", async ({ agent, open }) => {
  await open(`<body style="margin: 0; background: blue"><div style="width: 40px; height: 30px; background: red"></div>`);
  const { content } = await agent.raw("browser_screenshot");
  expect(content[1], content[0].text).toBeDefined();
  const { width, data } = PNG.sync.read(Buffer.from(content[1].data, "base64"));
  const pixel = (x, y) => [...data.subarray((y * width + x) * 4, (y * width + x) * 4 + 3)];
  expect([pixel(10, 10), pixel(100, 10)]).toEqual([[255, 0, 0], [0, 0, 255]]);
});

test("click sends a real click's events, and refuses a covered button", async ({ firefox, agent, open }) => {
  await open(`<button id="save">Save</button>
    <p style="position: relative"><button>Under</button><span id="veil" style="position: absolute; inset: -9px"></span></p>
    <script>
      window.events = [];
      for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"])
        addEventListener(type, (event) => events.push(type + " " + event.target.id + " " + event.button));
    </script>`);
  expect(await agent.call("browser_click", { text: "Save" })).toMatchObject({ clicked: "button#save" });
  expect(await agent.fails("browser_click", { text: "Under" })).toMatch(/^Not actionable: .*veil/);
  expect(await firefox.inPage(() => [...window.events, document.activeElement.id])).toEqual([
    "pointerdown save 0", "mousedown save 0", "pointerup save 0", "mouseup save 0", "click save 0", "save",
  ]);
});

test("click answers a dialog", async ({ firefox, agent, open }) => {
  await open(`<button onclick="document.title = confirm('Sure?')">Delete</button>`);
  await agent.call("browser_click", { text: "Delete", dialog: "accept" });
  expect(await firefox.inPage(() => document.title)).toBe("true");
  expect(await agent.fails("browser_click", { text: "Delete" })).toMatch(/^Dialog dismissed: .*Sure\?/);
});

test("type reaches React's state, and a page can prevent a key", async ({ firefox, agent, site, open }) => {
  const app = site.bundle(`
    import { useState } from "react";
    import { createRoot } from "react-dom/client";
    function Field() {
      const [text, setText] = useState("");
      window.state = text;
      const noDigits = (event) => /\\d/.test(event.key) && event.preventDefault();
      return <input value={text} onKeyDown={noDigits} onChange={(event) => setText(event.target.value)} />;
    }
    createRoot(document.querySelector("main")).render(<Field />);`);
  await open(`<main></main><script src="${app}"></script>`);
  expect(await agent.fails("browser_type", { selector: "input", text: "hel1" })).toContain('holds "hel"');
  await agent.call("browser_type", { selector: "input", text: "lo" });
  expect(await firefox.inPage(() => window.state)).toBe("hello");
  await agent.call("browser_type", { selector: "input", text: "", clear: true });
  expect(await firefox.inPage(() => window.state)).toBe("");
});

test("type works in a textarea, an editor, an email field and a date", async ({ firefox, agent, open }) => {
  await open(`<textarea></textarea><div contenteditable>Dear </div><input type="email" value="a@"><input type="date">
    <script>window.changes = 0; addEventListener("change", () => changes++)</script>`);
  await agent.call("browser_type", { selector: "textarea", text: "one\ntwo" });
  await agent.call("browser_type", { selector: "div", text: "team", clear: true });
  await agent.call("browser_type", { selector: "[type=email]", text: "b.example" });
  await agent.call("browser_type", { selector: "[type=date]", text: "2031-02-28" });
  const values = () => [...document.querySelectorAll("textarea, div, input")].map((field) => field.value ?? field.textContent);
  expect(await firefox.inPage(values)).toEqual(["one\ntwo", "team", "a@b.example", "2031-02-28"]);
  expect(await firefox.inPage(() => window.changes)).toBe(3);
});

test("select", async ({ firefox, agent, open }) => {
  await open(`<select onchange="document.title = value"><option value="a">Apple<option value="p">Pear</select>`);
  expect(await agent.call("browser_select", { selector: "select", value: "text:Pear" })).toMatchObject({ selected: "p" });
  expect(await firefox.inPage(() => document.title)).toBe("p");
  expect(await agent.fails("browser_select", { selector: "select", value: "Fig" })).toMatch(/^Option not found: /);
});

test("scroll", async ({ firefox, agent, open }) => {
  await open(`<div style="height: 5000px"></div>`);
  expect(await agent.call("browser_scroll", { direction: "down" })).toMatchObject({ currentScroll: 500, atEnd: false });
  expect(await firefox.inPage(() => window.scrollY)).toBe(500);
});

test("navigate", async ({ firefox, agent, site, open }) => {
  await open("Start");
  await flip(firefox, "writeStore");
  const url = site.page("Cart", { path: "/cart" });
  expect(await agent.call("browser_navigate", { route: "/cart" })).toMatchObject({ url });
  expect(await firefox.inPage(() => [location.href, window.wu.store.get("currentPath")])).toEqual([url, "/cart"]);
});

test("network and console hold what happened while the page loaded", async ({ agent, open }) => {
  await open(`<script>console.warn("early", { a: 1 }); fetch("/missing?token=abc"); throw new Error("boom")</script>`);
  await expect.poll(async () => (await agent.call("browser_network")).requests).toMatchObject([
    { type: "document", status: 200 },
    { status: 404, url: expect.stringMatching(/\/missing\?token=(?!abc)/) },
  ]);
  expect((await agent.call("browser_console")).messages).toMatchObject([
    { level: "warn", message: 'early {"a":1}' },
    { level: "error", message: expect.stringContaining("boom") },
  ]);
});

test("the actions work under a strict CSP with Trusted Types", async ({ firefox, agent, open }) => {
  await open("<input>", { headers: STRICT_CSP });
  await agent.call("browser_type", { selector: "input", text: "tea" });
  expect(await firefox.inPage(() => document.querySelector("input").value)).toBe("tea");
  expect((await agent.raw("browser_screenshot")).content[1]).toMatchObject({ type: "image" });
});

test("a page calls the actions through wu.ai, and offers its own", async ({ firefox, agent, open }) => {
  await open(`<button onclick="document.title = 'clicked'">Go</button>
    <script>wu.ai.action("double", { parameters: { n: "number" }, handler: async ({ n }) => n * 2 })</script>`);
  expect(await firefox.inPage(() => window.wu.ai.execute("browser_click", { text: "Go" }))).toMatchObject({ success: true });
  expect(await firefox.inPage(() => document.title)).toBe("clicked");
  expect(await agent.text("browser_page_call", { name: "double", params: { n: 21 } })).toContain("42");
});
