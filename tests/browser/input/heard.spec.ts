// Typing sends as much as the page could hear: keys, single edits, or one edit.

import { expect, test } from "../../support";

const HEAR = "<script>heard = []; hear = (event) => { heard.push(event.type) }</script>";

const KEY_LISTENERS = {
  "on the field": "field.addEventListener('keydown', hear)",
  "as the field's handler": "field.onkeyup = hear",
  "on an ancestor, capturing": "box.addEventListener('keypress', hear, true)",
  "on the window": "addEventListener('keydown', hear)",
  "added as the field gets the focus": "field.onfocus = () => document.addEventListener('keyup', hear)",
};

test("a page that listens for keys gets each one", async ({ open, agent }) => {
  for (const [where, script] of Object.entries(KEY_LISTENERS)) {
    const page = await open(`${HEAR}<div id=box><input id=field></div><script>${script}</script>`);
    await agent.call("browser_type", { selector: "input", text: "abc" });
    expect.soft(await page.evaluate("[heard.length, field.value]"), where).toEqual([3, "abc"]);
  }
});

test("so does a listener in a closed shadow root, and one from before the site was on", async ({ open, user, newSite, agent }) => {
  const slotted = await open(`${HEAR}<div id=box><input></div><script>
    const root = box.attachShadow({ mode: "closed" }); root.innerHTML = "<p><slot></slot>"; root.firstChild.onkeydown = hear</script>`);
  await agent.call("browser_type", { selector: "input", text: "abc" });
  expect(await slotted.evaluate("heard.length")).toBe(3);

  const late = await newSite();
  const page = await user.open(late.page(`${HEAR}<input><script>addEventListener("keydown", hear)</script>`));
  await user.switchOn(late.origin);
  await agent.selectFrontTab();
  await agent.call("browser_type", { selector: "input", text: "abc" });
  expect(await page.evaluate("heard.length")).toBe(3);
});

test("a page that listens for edits sees the text grow", async ({ open, agent }) => {
  const page = await open("<input id=field><script>values = []; field.addEventListener('input', () => values.push(field.value))</script>");
  await agent.call("browser_type", { selector: "input", text: "abc" });
  expect(await page.evaluate("values")).toEqual(["a", "ab", "abc"]);
});

test("a page that listens for neither gets the text, its change and its limits", async ({ open, agent }) => {
  const page = await open(`${HEAR}<input id=field value=x onchange=hear(event)><input id=short maxlength=2><input id=count type=number>`);
  await agent.call("browser_type", { selector: "#field", text: "abc" });
  expect(await page.evaluate("[heard, field.value]")).toEqual([["change"], "xabc"]);
  expect(await agent.fails("browser_type", { selector: "#short", text: "abc" })).toContain("is full");
  expect(await agent.fails("browser_type", { selector: "#count", text: "1x2" })).toContain('"12"');
});
