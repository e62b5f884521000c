// browser_type.

import { expect, test } from "../../support";

test("appends unless it clears, in every kind of field", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(`<input id=text value=12><input id=email type=email value=12><input id=number type=number value=12>
    <textarea id=area>12</textarea><div id=rich contenteditable>\n <p>12</p>\n</div>`);
  for (const selector of ["#text", "#email", "#number", "#area", "#rich"]) {
    const held = () => page.$eval(selector, (field) => field.value ?? field.innerText.trim());
    expect(await agent.call("browser_type", { selector, text: "3.5" })).toMatchObject({ selector, typed: "3.5", currentValue: "123.5", submitted: false });
    expect(await held()).toBe("123.5");
    await agent.call("browser_type", { selector, text: "-7", clear: true });
    expect(await held()).toBe("-7");
    expect(await agent.call("browser_type", { selector, text: "", clear: true })).toMatchObject({ currentValue: "" });
    expect(await held()).toBe("");
  }
});

test("gives one change, keeps the focus, and gives no second change at the blur", async ({ agent, open }) => {
  const page = await open(`<input id=a onfocus=select() value=x><input id=b><script>changes = []; a.onchange = () => changes.push(a.value)</script>`);
  await agent.call("browser_type", { selector: "#a", text: "é😀" });
  expect(await page.evaluate("[changes, document.activeElement.id]")).toEqual([["xé😀"], "a"]);
  await agent.call("browser_click", { selector: "#b" });
  expect(await page.evaluate("changes")).toEqual(["xé😀"]);
  await page.locator("#a").fill("by the user");
  await page.locator("#b").focus();
  expect(await page.evaluate("changes")).toEqual(["xé😀", "by the user"]);
});

test("a line break is a new line, and never sends", async ({ agent, open }) => {
  const page = await open(`<form onsubmit="sent++; return false"><input id=line></form><textarea id=area></textarea><div id=rich contenteditable></div>
    <script>sent = 0; onkeydown = (e) => { if (e.key === "Enter") sent++ }</script>`);
  await agent.call("browser_type", { selector: "#area", text: "a\r\n\tb\n" });
  await agent.call("browser_type", { selector: "#rich", text: "a\nb" });
  expect(await agent.fails("browser_type", { selector: "#line", text: "a\nb" })).toMatch(/^Invalid params: .*line break/);
  expect(await page.evaluate("[area.value, rich.innerText, line.value, sent]")).toEqual(["a\n\tb\n", "a\nb", "", 0]);
});

test("a long text goes in at once, up to the limit", async ({ agent, open }) => {
  const page = await open(`<textarea id=area></textarea><div id=rich contenteditable></div><input id=line maxlength=250>
    <script>inputs = 0; oninput = () => inputs++</script>`);
  const text = "a line of some length, to fill the field\n".repeat(20_000) + "end";
  expect((await agent.call("browser_type", { selector: "#area", text })).currentValue).toHaveLength(200);
  expect(await page.evaluate("[area.value.length, inputs]")).toEqual([text.length, 1]);
  await agent.call("browser_type", { selector: "#rich", text: text.slice(-41_003) });
  expect(await page.evaluate("rich.innerText")).toBe(text.slice(-41_003));
  expect(await agent.fails("browser_type", { selector: "#line", text: "x".repeat(300) })).toContain("is full");
  expect(await page.evaluate("line.value.length")).toBe(250);
});

test("dates, times, colours and ranges take their standard value, and keep theirs on a bad one", async ({ agent, open }) => {
  const values = { date: "2031-02-28", time: "17:45", month: "2031-02", week: "2031-W09", "datetime-local": "2031-02-28T17:45", color: "#3366ff", range: "70" };
  const page = await open(`${Object.keys(values).map((type) => `<input type=${type}>`).join("")}<script>events = []; oninput = onchange = (e) => events.push(e.type)</script>`);
  for (const [type, text] of Object.entries(values)) {
    const selector = `[type=${type}]`;
    await agent.call("browser_type", { selector, text });
    expect(await agent.fails("browser_type", { selector, text: "2031/02/30" })).toMatch(/^Invalid params: 'text' must be /);
    expect(await page.inputValue(selector)).toBe(text);
    expect(await page.evaluate("events.splice(0)")).toEqual(["input", "change"]);
  }
});

for (const [when, move] of [["at once", "next()"], ["in a timer", "setTimeout(next, 20)"]]) {
  test(`follows the focus through code boxes that pass it on ${when}`, async ({ agent, open }) => {
    const page = await open(`<div id=code>${"<input maxlength=1>".repeat(4)}</div><script>changes = 0; onchange = () => changes++;
      oninput = ({ target }) => { const next = () => target.value && target.nextElementSibling?.focus(); ${move} }</script>`);
    const code = () => page.$$eval("input", (boxes) => boxes.map((box) => box.value).join());
    await agent.call("browser_type", { selector: "#code", text: "1234" });
    expect([await code(), await page.evaluate("changes")]).toEqual(["1,2,3,4", 4]);
    await agent.call("browser_type", { selector: "input", text: "5678", clear: true });
    expect(await code()).toBe("5,6,7,8");
  });
}

test("stops when the focus leaves for a button, and says how far it got", async ({ agent, open }) => {
  const page = await open("<input id=a oninput='value.length > 1 && b.focus()'><button id=b onclick='pressed = true'>x</button><script>pressed = false</script>");
  expect(await agent.fails("browser_type", { selector: "#a", text: "ab c" })).toContain("2 of 4 characters were typed");
  expect(await page.evaluate("pressed")).toBe(false);
});

test("an editor that keeps its own text gets it exactly once, and one that drops it is an error", async ({ agent, open }) => {
  const page = await open(`<div id=keeps contenteditable></div><div id=drops contenteditable></div><script>model = "";
    keeps.onbeforeinput = (e) => { e.preventDefault(); model += e.data; keeps.textContent = model };
    new MutationObserver(() => keeps.textContent !== model && (keeps.textContent = model)).observe(keeps, { childList: true, characterData: true, subtree: true });
    drops.oninput = () => requestAnimationFrame(() => drops.textContent = "")</script>`);
  await agent.call("browser_type", { selector: "#keeps", text: "hello" });
  expect(await page.evaluate("model")).toBe("hello");
  expect(await agent.fails("browser_type", { selector: "#drops", text: "hello" })).toContain("dropped the text");
});

test("an editor on EditContext gets its updates", async ({ agent, open }) => {
  const page = await open(`<div id=e style=height:50px></div><script>model = "old"; e.editContext = new EditContext({ text: model });
    e.editContext.ontextupdate = (u) => e.textContent = model = model.slice(0, u.updateRangeStart) + u.text + model.slice(u.updateRangeEnd)</script>`);
  await agent.call("browser_type", { selector: "#e", text: " a\nb" });
  expect(await page.evaluate("model")).toBe("old a\nb");
  await agent.call("browser_type", { selector: "#e", text: "new", clear: true });
  expect(await page.evaluate("model")).toBe("new");
});

test("text that is dropped, wholly or in part, fails, while a tag made of it does not", async ({ agent, open }) => {
  const page = await open(`<input id=digits oninput="value = value.replace(/\\D/g, '')"><input id=full maxlength=2 value=ab><input id=number type=number>
    <input id=fixed value=keep oninput="value = 'keep'"><p id=tags></p><input id=tag oninput="if (value.endsWith(',')) { tags.append(value.slice(0, -1)); value = '' }">`);
  for (const selector of ["#digits", "#full", "#number"]) expect(await agent.fails("browser_type", { selector, text: "xyz" })).toContain("dropped the text");
  expect(await agent.fails("browser_type", { selector: "#fixed", text: "", clear: true })).toContain("could not be cleared");
  expect(await agent.fails("browser_type", { selector: "#digits", text: "a1b2" })).toContain('holds "12"');
  await agent.call("browser_type", { selector: "#tag", text: "rust," });
  expect(await page.textContent("#tags")).toBe("rust");
});

test("refuses a field that cannot be typed in, but not one that is covered", async ({ agent, open }) => {
  const page = await open(`<input id=r readonly><input id=d disabled><input id=h hidden><button id=b>x</button><p id=two><input><input></p>
    <label for=c>Covered</label><input id=c><div style="position:fixed;inset:0"></div>`);
  for (const [selector, why] of [["#r", "read-only"], ["#d", "disabled"], ["#h", "hidden"], ["#b", "takes no text"], ["#two", "several fields"]]) {
    expect(await agent.fails("browser_type", { selector, text: "x" })).toMatch(new RegExp(`^Not actionable: .*${why}`));
  }
  await agent.call("browser_type", { selector: "label", text: "x" });
  expect(await page.$$eval("input", (inputs) => inputs.map((input) => input.value).join(""))).toBe("x");
});

test("submit goes through key handlers, validation and the default button", async ({ agent, open }) => {
  const page = await open(`<form id=f><input id=a><input id=mail aria-label=Mail required><input name=submit hidden><button id=go>Go</button></form>
    <form><input id=handled onkeydown="if (event.key === 'Enter') { log.push('key'); return false }"></form>
    <form><input id=lone><input></form><form><textarea id=area></textarea></form>
    <script>log = []; go.onclick = () => log.push("click"); onsubmit = (e) => { e.preventDefault(); log.push("submit"); mail.value = "" }</script>`);
  const submit = async (selector) => [await agent.call("browser_type", { selector, text: "x", submit: true }), await page.evaluate("log.splice(0)")];
  expect(await submit("#a")).toMatchObject([{ submitted: false, invalid: [expect.stringContaining('"Mail"')] }, ["click"]]);
  expect(await submit("#mail")).toMatchObject([{ submitted: true, currentValue: "x" }, ["click", "submit"]]);
  expect(await submit("#handled")).toMatchObject([{ submitted: true }, ["key"]]);
  expect(await submit("#lone")).toMatchObject([{ submitted: false, note: expect.stringContaining("no submit button") }, []]);
  expect(await submit("#area")).toMatchObject([{ submitted: true }, ["submit"]]);
});

test("a secret is in no result, nor in a failure", async ({ agent, open }) => {
  const page = await open("<input id=p type=password maxlength=7>");
  expect(await agent.call("browser_type", { selector: "#p", text: "hunter2" })).toMatchObject({ typed: "[filled]", currentValue: "[filled]" });
  expect(await agent.fails("browser_type", { selector: "#p", text: "more" })).not.toMatch(/hunter2|more/);
  expect(await agent.call("browser_press", { key: "z" })).toMatchObject({ key: "[filled]" });
  expect(await page.inputValue("#p")).toBe("hunter2");
});

test("types and clicks by ref two shadow roots deep", async ({ agent, open }) => {
  const page = await open(`<div id=outer></div><script>const root = outer.attachShadow({ mode: "open" }).appendChild(document.createElement("div")).attachShadow({ mode: "closed" });
    root.innerHTML = "<input aria-label=City><div contenteditable aria-label=Notes role=textbox>a</div><button>Save</button>";
    root.lastChild.onclick = () => saved = [root.firstChild.value, root.children[1].textContent]</script>`);
  await agent.call("browser_type", { selector: await agent.ref("City"), text: "Porto" });
  await agent.call("browser_type", { selector: await agent.ref("Notes"), text: "bc" });
  await agent.call("browser_click", { selector: await agent.ref("Save") });
  expect(await page.evaluate("saved")).toEqual(["Porto", "abc"]);
});

test("a listener's microtask can still prevent a key's default", async ({ agent, open }) => {
  const page = await open(`<input id=a onkeydown="Promise.resolve().then(() => event.key === 'x' && event.preventDefault())">`);
  expect(await agent.fails("browser_type", { selector: "#a", text: "axb" })).toContain("did not take the text as given");
  expect(await page.inputValue("#a")).toBe("ab");
});

test("an editor that turns the text into a tag beside it has not dropped it", async ({ agent, open }) => {
  const page = await open(`<div id=tags><span id=e contenteditable style="display:inline-block;min-width:50px"></span></div><script>
    e.oninput = () => { if (e.textContent.endsWith(",")) { e.before(e.textContent.slice(0, -1)); e.textContent = "" } }</script>`);
  await agent.call("browser_type", { selector: "#e", text: "red," });
  expect(await page.textContent("#tags")).toBe("red");
});

test("an editor that catches pastes in a box of its own still gets its new line", async ({ agent, open }) => {
  const page = await open(`<div id=e contenteditable><div>a</div></div><script>e.onpaste = () => {
    const [caret, box] = [getSelection().getRangeAt(0), e.appendChild(document.createElement("div"))];
    box.textContent = "-";
    getSelection().selectAllChildren(box);
    setTimeout(() => { while (e.children.length > 1) e.lastChild.remove(); getSelection().collapse(caret.endContainer, caret.endOffset) });
  }</script>`);
  await agent.call("browser_type", { selector: "#e", text: "\nb" });
  expect(await page.evaluate("e.innerText")).toBe("a\nb");
});

test("an amount that the page makes another is not sent", async ({ agent, open }) => {
  const page = await open(`<form onsubmit="sent.push(cents.value); return false"><input id=cents oninput="value = (value.replace(/\\D/g, '') / 100).toFixed(2)">
    <input id=late onchange="value = (value / 100).toFixed(2)"><input id=number type=number><button>Pay</button></form><script>sent = []</script>`);
  for (const [selector, text, held] of [["#cents", "250", "2.50"], ["#late", "250", "2.50"], ["#number", "(40)", "40"], ["#number", "1,250", "1250"]]) {
    expect(await agent.fails("browser_type", { selector, text, clear: true, submit: true })).toContain(`holds "${held}"`);
  }
  await agent.call("browser_type", { selector: "#cents", text: "250.00", clear: true, submit: true });
  expect(await page.evaluate("sent")).toEqual(["250.00"]);
});

test("a line break starts a block editor's next block, and Enter is not tried in a box that might send", async ({ user, agent, open }) => {
  const page = await open(`<main id=doc><p contenteditable></p></main><form><div id=chat contenteditable></div></form><script>sent = 0;
    onpaste = (e) => e.preventDefault();
    addEventListener("beforeinput", (e) => e.inputType === "insertParagraph" && e.preventDefault());
    chat.onkeydown = (e) => { if (e.key === "Enter") sent++ };
    doc.onkeydown = (e) => { if (e.key === "Enter") { e.preventDefault(); setTimeout(() => doc.appendChild(e.target.cloneNode()).focus(), 20) } }</script>`);
  const long = "Long. ".repeat(40).trim();
  expect(await agent.call("browser_type", { selector: "p", text: "One.\nTwo." })).toMatchObject({ currentValue: "One.\nTwo." });
  await expect.poll(async () => (await user.audit()).at(-1).entered?.map(({ now }) => now.text)).toEqual(["One.\nTwo."]);
  await agent.call("browser_type", { selector: "p:last-child", text: `\n${long}\nEnd.` });
  expect(await page.locator("p").allTextContents()).toEqual(["One.", "Two.", long, "End."]);
  expect(await agent.fails("browser_type", { selector: "#chat", text: "One.\nTwo." })).toContain("takes no line break");
  expect(await page.evaluate("sent")).toBe(0);
});
