// The `changes` of an action, on a page that is compared whole and on one too large for that.

import { expect, test } from "../../support";
import { body, repeat } from "./outline";

const FILLER = `<div>${repeat(3000, (row) => `<p>Filler ${row}</p>`)}</div>`;

/** What the button does, what it does that to, and the changes. */
const CASES = {
  "nothing": ["", "<p>Same</p>", undefined],
  "text that is set again": ["x.textContent = 'Same'", '<p id="x">Same</p>', undefined],
  "new text": ["x.textContent = '2 items'", '<p id="x">1 item</p>', '~ "2 items"'],
  "a control's new name": ["x.firstChild.data = 'Stop'", '<button><b id="x">Play</b></button>', '~ button "Stop" @'],
  "a new control": ["x.innerHTML = '<a href=/>Next</a>'", '<div id="x"></div>', '+ link "Next" @'],
  "a removal": ["x.remove()", '<div id="x"><h2>Old</h2><p hidden>Unseen</p></div>', '- heading "Old"'],
  "a state": ["x.disabled = true", '<button id="x">Save</button>', '~ button "Save" @ [disabled]'],
  "a value set by script": ["x.value = 'Porto'", '<input id="x" aria-label="City">', '~ textbox "City" @ = "Porto"'],
  "a secret set by script": ["x.value = 'hunter2'", '<input id="x" type="password">', '~ textbox @ = "[filled]"'],
  "a class that shows": ["x.className = ''", '<style>.off { display: none }</style><p id="x" class="off">Shown</p>', '+ "Shown"'],
  "a class that hides": ["x.className = 'off'", '<style>.off { display: none }</style><p id="x">Hidden</p>', '- "Hidden"'],
  "a class on the body": ["document.body.className = 'on'", "<style>body:not(.on) #x { display: none }</style><p id=x>Menu</p>", '+ "Menu"'],
  "a popover": ["x.showPopover()", '<div id="x" popover>Tip</div>', '+ "Tip"'],
  "a dialog": ["x.showModal()", '<dialog id="x"><button>Yes</button></dialog>', '+ dialog\n+ button "Yes" @'],
  "an alert": ["x.textContent = 'Saved'", '<div role="alert" id="x"></div>', /^[+~] alert "Saved"$/],
  "text in a shadow root": [
    "x.shadowRoot.firstChild.textContent = 'After'",
    '<x-box id="x"><template shadowrootmode="open"><p>Before</p></template></x-box>',
    '~ "After"',
  ],
};

for (const [size, between] of [["small", ""], ["large", FILLER]]) {
  for (const [title, [script, html, expected]] of Object.entries(CASES)) {
    test(`on a ${size} page: ${title}`, async ({ open, agent }) => {
      await open(`<button id="go" onclick="${script}">Go</button>${between}${html}`);
      const { changes } = await agent.call("browser_click", { selector: "#go" });
      expect(changes && body(changes)).toEqual(expected instanceof RegExp ? expect.stringMatching(expected) : expected);
    });
  }

  test(`on a ${size} page, what only CSS shows beside the control is told`, { tag: "@quick" }, async ({ open, agent }) => {
    await open(`<style>:not(:checked) + p { display: none }</style>${between}
      ${"<div>".repeat(3)}<input type="checkbox" aria-label="More"><p>Details</p>`);
    const { changes } = await agent.call("browser_click", { selector: "input" });
    expect(body(changes)).toBe('~ checkbox "More" @ [checked]\n+ "Details"');
  });

  test(`on a ${size} page, a flood is cut, with alerts and invalid fields first`, async ({ open, agent }) => {
    await open(`<button>Go</button><input aria-label="Email">${between}<main>Results</main><script>
      document.querySelector("button").onclick = () => {
        for (let row = 0; row < 5000; row++) document.querySelector("main").insertAdjacentHTML("beforeend", "<p>Result " + row);
        document.querySelector("input").ariaInvalid = true;
        document.body.insertAdjacentHTML("beforeend", "<p role=alert>Not saved");
      }</script>`);
    const { changes } = await agent.call("browser_click", { selector: "button" });
    expect(body(changes)).toMatch(/^\+ alert "Not saved"\n~ textbox "Email" @ \[invalid\]\n\+ "Result 0"\n/);
    expect(changes).toMatch(/\n# .*more lines: use browser_read$/);
    expect(changes.length).toBeLessThan(400 * 3);
  });
}

test("after a navigation, alerts and main content come before a long menu", async ({ open, agent, site }) => {
  const next = site.page(`<nav>${repeat(2000, (item) => `<a href="/">Item ${item}</a>`)}</nav><main><h1>Order</h1></main><p role="alert">Late</p>`);
  await open(`<a href="${next}">Next</a>`);
  const { changes } = await agent.call("browser_click", { text: "Next" });
  expect(changes).toMatch(/^\+ alert "Late"\n\+ main\n\+ heading "Order"\n\+ navigation\n/);
});

test("after a navigation to a long page, an alert at its end comes first, and more lines are announced", async ({ open, agent, site }) => {
  const next = site.page(`<main>${repeat(2000, (row) => `<p>Row ${row}</p>`)}</main><p role="alert">Late</p>`);
  await open(`<a href="${next}">Next</a>`);
  const { changes } = await agent.call("browser_click", { text: "Next" });
  expect(changes).toMatch(/^\+ alert "Late"\n\+ main\n\+ "Row 0"\n[^]*\n# more lines: use browser_read$/);
});

test("on a large page, a distant control with several changed attributes is told once", async ({ open, agent }) => {
  await open(`<div><button onclick="far.ariaExpanded = true; far.ariaPressed = true; far.className = 'on'">Go</button></div>
    ${repeat(2000, (row) => `<p>Row ${row}</p>`)}<button id="far" aria-expanded="false">Far</button>`);
  const { changes } = await agent.call("browser_click", { text: "Go" });
  expect(changes).toMatch(/^~ button "Far" @\w+ \[[^\n]*expanded[^\n]*$/);
});
