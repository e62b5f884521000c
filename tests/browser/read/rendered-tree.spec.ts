// The outline through shadow roots, frames and modal dialogs, and in a hidden tab.

import { expect, test } from "../../support";
import { body, lines, parts, repeat, text } from "./outline";

for (const mode of ["open", "closed"]) {
  test(`controls two ${mode} shadow roots deep are read and reached by ref`, async ({ open, agent }) => {
    const page = await open(`<nav><a href="/">Menu</a></nav><x-outer><template shadowrootmode="${mode}"><div><template shadowrootmode="${mode}">
      <h1>Inner</h1><input aria-label="Name" oninput="window.typed = this.value"><button onclick="window.clicked = true">Save</button>
      </template></div></template></x-outer>`);
    expect(body(await agent.read())).toBe('navigation\n link "Menu" @\nheading "Inner"\ntextbox "Name" @\nbutton "Save" @');
    await agent.call("browser_type", { selector: await agent.ref("Name"), text: "Ana" });
    await agent.call("browser_click", { selector: await agent.ref("Save") });
    expect(await page.evaluate(() => [window.typed, window.clicked])).toEqual(["Ana", true]);
  });

  test(`${mode} slots give the rendered order`, async ({ open, agent }) => {
    await open(`<x-card><template shadowrootmode="${mode}"><h2><slot name="title"></slot></h2><button><slot></slot></button>
      <slot name="none">Fallback</slot></template>Buy<span slot="title">Tea</span><p slot="nowhere">Unslotted</p></x-card>`);
    expect(body(await agent.read())).toBe('heading "Tea"\nbutton "Buy" @\n"Fallback"');
  });
}

test("frames that are on are read in place, and the others are marked", { tag: "@quick" }, async ({ open, agent, site, newSite, user }) => {
  const [other, off] = [await newSite("localhost"), await newSite("localhost")];
  await user.switchOn(other.origin);
  const inner = other.page(`<input aria-label="Card holder"><iframe title="Deep" src="${site.page("<p>Deepest</p>")}"></iframe>`);
  const page = await open(`<main><iframe title="Own" src="${site.page('<input aria-label="Street">')}"></iframe>
    <iframe title="Other" src="${inner}"></iframe><iframe title="Payment" src="${off.page("<title>Private</title>Private")}"></iframe>
    <iframe title="Boxed" sandbox srcdoc="Private"></iframe><iframe title="Inline" srcdoc="Written"></iframe><p>After</p></main>`);
  const outline = await agent.read({ urls: true });
  expect(body(outline)).toBe(text`
    main
     iframe "Own" @
      textbox "Street" @
     iframe "Other" @
      textbox "Card holder" @
      iframe "Deep" @
       "Deepest"
     iframe "Payment" [site not enabled]
     iframe "Boxed" [site not enabled]
     iframe "Inline" @
      "Written"
     "After"`);
  expect(outline).not.toContain(off.origin);
  for (const [frame, name] of [["Own", "Street"], ["Other", "Card holder"]]) {
    await agent.call("browser_type", { selector: await agent.ref(name), text: frame });
    await expect(page.frameLocator(`[title=${frame}]`).getByLabel(name)).toHaveValue(frame);
  }
  expect(body(await agent.read({ selector: "[title=Own]" }))).toBe('iframe "Own" @\n textbox "Street" @ = "Own"');
  await user.switchOff(other.origin);
  expect(await agent.read()).toContain('iframe "Other" [site not enabled]\n iframe "Payment"');
});

test("cursors go through a long frame and out of it", async ({ open, agent, site }) => {
  await open(`<p>Before</p><iframe src="${site.page(repeat(5000, (row) => `<p>Row ${row}</p>`))}"></iframe><p>After</p>`);
  const read = (await parts(agent, { budget: 6000 })).flatMap(lines);
  expect(read).toHaveLength(5003);
  expect(read).toEqual(lines(await agent.read({ budget: 0 })));
});

const FLOATING_LIST = `<ul role="listbox" style="position: fixed; top: 0; z-index: 9; background: white"><li role="option">Pear</ul>`;
const BACKDROP = `<div style="position: fixed; inset: 0"></div>`;
const BOX = `style="position: fixed; inset: 40%" aria-label="Ask"`;
const MODALS = {
  "aria-modal": `<main><button>Behind</button><ul role="listbox"><li role="option">Old</ul></main>${BACKDROP}
    <div role="dialog" aria-modal="true" ${BOX}><button>Yes</button></div>${FLOATING_LIST}`,
  "aria-hidden on the rest": `<main aria-hidden="true"><button>Behind</button></main>${BACKDROP}
    <div role="dialog" ${BOX}><button>Yes</button></div>${FLOATING_LIST}`,
};

for (const [way, html] of Object.entries(MODALS)) {
  test(`behind a dialog made modal by ${way}, only it and its list are given`, async ({ open, agent }) => {
    await open(html);
    const outline = await agent.read();
    expect(outline).toMatch(/^# A modal dialog is open/m);
    expect(body(outline)).toBe('dialog "Ask"\n button "Yes" @\nlistbox @\n option "Pear" @');
  });
}

test("of native modal dialogs, in a shadow root too, the one on top is given", async ({ open, agent }) => {
  await open(`<p>Behind</p><x-box><template shadowrootmode="open"><dialog><button>Top</button></dialog></template></x-box>
    <dialog id="under"><button>Under</button></dialog>
    <script>under.showModal(); document.querySelector("x-box").shadowRoot.firstChild.showModal()</script>`);
  expect(body(await agent.read())).toBe('dialog\n button "Top" @');
});

test("a dialog that is not modal, or is shut away out of view, hides nothing", async ({ open, agent }) => {
  await open(`<p>Page</p><dialog open>Tip</dialog><div role="dialog" aria-modal="true" style="position: fixed; left: 100%">Drawer</div>`);
  const outline = await agent.read();
  expect(outline).toContain('"Page"');
  expect(outline).not.toContain("A modal dialog");
});

test("a hidden tab says that it may not have drawn", async ({ openHidden, agent }) => {
  await openHidden(`<p>Static</p><script>requestAnimationFrame(() => document.body.append("Drawn"))</script>`);
  const outline = await agent.read();
  expect(outline).toContain('"Static"');
  expect(outline).toMatch(/^# This tab is hidden, and may not have drawn/m);
});
