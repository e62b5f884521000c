// Typing in the middle of a text, reading it exactly, and the clipboard.

import { expect, test } from "../../support";

const FIELDS = { input: `<input id=f value="é😀 one two two">`, email: `<input id=f type=email value="x.one.two.two@a.example">`, textarea: "<textarea id=f>é😀 one\n  two two</textarea>", editor: "<div id=f contenteditable>é😀 o<b>ne</b><div>two two</div></div>" };
for (const [name, html] of Object.entries(FIELDS)) {
  test(`replace and at edit just their part of an ${name}`, async ({ agent, openHidden }) => {
    const page = await openHidden(html);
    const held = () => page.evaluate("(f.value ?? f.innerText).replaceAll('\\xa0', ' ')");
    const original = await held();
    expect(await agent.fails("browser_type", { selector: "#f", text: "x", replace: "two" })).toContain("more than once");
    expect(await agent.fails("browser_type", { selector: "#f", text: "x", replace: "three" })).toContain("nowhere");
    await agent.call("browser_type", { selector: "#f", text: "uno", replace: "one" });
    await agent.call("browser_type", { selector: "#f", text: "A", at: "start" });
    if (name !== "email") await agent.call("browser_type", { selector: "#f", text: "B", at: "caret" });
    expect(await held()).toBe((name === "email" ? "A" : "AB") + original.replace("one", "uno"));
    expect(await agent.read({ selector: "#f", format: "text" })).toBe(await held());
  });
}

test("each client has its own clipboard, and the user's is left alone", { tag: "@quick" }, async ({ agent, newAgent, open, user }) => {
  const page = await open(`<input id=a value=First><input id=b><input id=secret type=password value=hush>
    <button onclick="navigator.clipboard.writeText('Second')">Copy link</button><button onclick="a.select(); document.execCommand('copy')">Old copy</button>
    <button onclick="navigator.clipboard.readText().then((text) => (b.value += text))">Paste it</button>`);
  await user.context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("The user's"));
  const press = (key, selector) => agent.call("browser_press", { key, selector });
  await press("Control+a", "#a");
  expect((await press("Control+x")).copied).toBe("First");
  await press("Control+v", "#b");
  expect((await agent.call("browser_click", { text: "Copy link" })).copied).toBe("Second");
  await press("Meta+v", "#a");
  await agent.call("browser_click", { text: "Paste it" });
  expect((await agent.call("browser_click", { text: "Old copy" })).copied).toBe("Second");
  await press("Control+a", "#secret");
  expect(await agent.fails("browser_press", { key: "Control+c" })).toContain("nothing was copied");
  expect(await (await newAgent()).fails("browser_press", { key: "Control+v", selector: "#b" })).toContain("clipboard is empty");
  expect(await page.evaluate(async () => [a.value, b.value, await navigator.clipboard.readText()])).toEqual(["Second", "FirstSecond", "The user's"]);
  await user.context.clearPermissions();
});
