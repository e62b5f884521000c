// Our input against Playwright's real input: the same steps on the same page must give the same
// events in the same order, and the same end state.

import { expect, test } from "../../support";
import { KNOWN_DIFFERENCES } from "./known-differences";

const TYPES = `pointerover pointerenter pointermove pointerdown pointerup pointerout pointerleave pointercancel mouseover mouseenter
  mousemove mousedown mouseup mouseout mouseleave click auxclick dblclick contextmenu focus blur focusin focusout keydown keypress keyup
  beforeinput textInput input change submit invalid cancel`.split(/\s+/);
const FIELDS = `type bubbles cancelable composed button buttons detail pointerType key code keyCode charCode inputType data
  altKey ctrlKey metaKey shiftKey`.split(/\s+/);

const RECORDER = `<script>
  events = [];
  for (const type of ${JSON.stringify(TYPES)}) addEventListener(type, (event) => {
    const target = event.composedPath()[0];
    if (!target.id) return;
    const fields = ${JSON.stringify(FIELDS)}.map((name) => [name, event[name]]).filter(([, value]) => value);
    events.push({ target: target.id, related: event.relatedTarget?.id || undefined, isTextField: target.matches(":read-write"), ...Object.fromEntries(fields) });
  }, true);
  // Chromium sends these only to an element that listens for them.
  for (const element of document.querySelectorAll("[id]")) element.onpointerenter = element.onpointerleave = element.onmouseenter = element.onmouseleave = () => {};
  addEventListener("submit", (event) => event.preventDefault());
  state = () => ({
    focus: (document.activeElement.shadowRoot?.activeElement ?? document.activeElement).id,
    selected: String(getSelection()),
    controls: [...document.querySelectorAll("[id]")].map((e) => [e.id, e.value, e.checked, e.open, e.isContentEditable && e.innerHTML, e.matches(":focus") && [e.selectionStart, e.selectionEnd], e.matches(":popover-open")]),
  });
</script>`;

const click = (selector, options = {}) => ({
  ours: ["browser_click", { selector, ...options }],
  real: (page) => page.click(selector, { ...options, clickCount: options.count }),
});
const hover = (selector) => ({ ours: ["browser_hover", { selector }], real: (page) => page.hover(selector) });
const type = (selector, text) => ({ ours: ["browser_type", { selector, text }], real: (page) => page.locator(selector).pressSequentially(text) });
const keys = (...chords) => chords.map((key) => ({ ours: ["browser_press", { key }], real: (page) => page.keyboard.press(key) }));

const TWO = "<input id=a><p id=box><button id=b>Go <b id=inner>now</b></button></p>";
const SCENARIOS = {
  "clicks that move the focus": [TWO, click("#a"), click("#inner"), click("#box")],
  "a double click on a word": ["<span id=w>word</span>", click("#w", { count: 2 })],
  "the right and middle buttons": [`${TWO}<script>oncontextmenu = () => false</script>`, click("#inner", { button: "right" }), click("#inner", { button: "middle" })],
  "a label and its checkbox": ["<label id=l for=c>Agree</label><input type=checkbox id=c>", click("#l"), click("#c")],
  "a prevented pointerdown": [`${TWO}<script>b.onpointerdown = () => false</script>`, click("#a"), click("#inner")],
  "a prevented mousedown": [`${TWO}<script>b.onmousedown = () => false</script>`, click("#a"), click("#inner")],
  "hovering in and out": [TWO, hover("#inner"), hover("#box"), hover("#a")],
  "typing, then leaving": [TWO, type("#a", "Hi 5%"), ...keys("Tab")],
  "keys that are prevented at each step": [
    `${TWO}<script>a.onkeydown = (e) => e.key !== "x"; a.onkeypress = (e) => e.key !== "y"; a.onbeforeinput = (e) => e.data !== "z"</script>`,
    type("#a", "w"), ...keys("x", "y", "z", "Tab"),
  ],
  "editing keys in an input": [TWO, ...keys("Tab", ..."one two three", "Control+Backspace", "ArrowLeft", "Backspace", "Home", "Delete", "Shift+ArrowRight", "x", "End", "Control+a", "Tab", "Shift+Tab")],
  "editing keys in a textarea": ["<textarea id=t></textarea><input id=a>", ...keys("Tab", "a", "b", "Enter", "c", "ArrowUp", "d", "Control+End", "Shift+Home", "Delete", "Tab")],
  "editing keys in rich text": ["<div id=r contenteditable></div>", type("#r", "ab"), ...keys("Enter", "c", "Shift+Enter", "d", "Backspace", "Control+a", "Control+b")],
  "Enter in a form": ["<form id=f><input id=a><button id=b>Go</button></form>", type("#a", "x"), ...keys("Enter")],
  "Enter in a form that is invalid": ["<form id=f><input id=a required></form>", click("#a"), ...keys("Enter")],
  "Enter and Space on controls": [
    "<button id=b>Go</button><input type=checkbox id=c><a id=l href=#x onclick='return false'>Link</a><details id=d><summary id=s>More</summary></details>",
    ...keys("Tab", "Enter", "Space", "Tab", "Space", "Tab", "Enter", "Tab", "Space"),
  ],
  "the order of Tab": [
    `<input id=a><input id=first tabindex=1><input disabled><input hidden><input tabindex=-1><p inert><input></p>
     <input type=radio name=r id=r1><input type=radio name=r id=r2 checked><div id=host><input id=slotted></div><input id=z>
     <script>host.attachShadow({ mode: "open" }).innerHTML = "<slot></slot><input id=deep>"</script>`,
    ...keys("Tab", "Tab", "Tab", "Tab", "Tab", "Tab", "Shift+Tab"),
  ],
  "arrows on native controls": [
    "<input type=radio name=r id=r1 checked><input type=radio name=r id=r2><select id=s><option>a<option disabled>b<option>c</select><input type=range id=g>",
    ...keys("Tab", "ArrowDown", "ArrowDown", "Tab", "ArrowDown", "Home", "Tab", "ArrowRight", "PageDown", "End"),
  ],
  "Escape on a dialog and a popover": [
    "<button id=b onclick=d.showModal()>Open</button><dialog id=d><button id=c popovertarget=p>Tip</button><p id=p popover>Hi</p></dialog>",
    ...keys("Tab", "Enter", "Enter", "Escape", "Escape"),
  ],
};

async function outcome(page) {
  const events = KNOWN_DIFFERENCES.reduce((rest, { apply }) => apply(rest), await page.evaluate("events"));
  return { events: events.map((event) => JSON.stringify(event)), state: await page.evaluate("state()") };
}

for (const [name, [html, ...steps]] of Object.entries(SCENARIOS)) {
  test(`as real input: ${name}`, async ({ agent, open }) => {
    const realPage = await open(html + RECORDER);
    for (const step of steps) await step.real(realPage);
    const real = await outcome(realPage);
    const page = await open(html + RECORDER);
    for (const step of steps) await agent.call(...step.ours);
    expect(real.events.length).toBeGreaterThan(3);
    expect(await outcome(page)).toEqual(real);
  });
}
