// Naming an element by what is around it, its role or its label, in the page and in its frames.

import { addressOf, expect, test } from "../../support";

const LOG = `<script>log = []; onclick = (e) => e.target.dataset.id && log.push(e.target.dataset.id)</script>`;
const remove = (id) => `<button data-id="${id}">Delete</button>`;
const LAYOUTS = {
  "a table": (rows) => `<table>${rows.map(([name, button]) => `<tr><td>${name}<td>${button}`).join("")}</table>`,
  cards: (rows) => rows.map(([name, button]) => `<div class=card><div><b>${name}</b></div><div>${button}</div></div>`).join(""),
  "a grid of divs": (rows) => rows.map(([name, button]) => `<div class=row><div class=cell>${name}</div><div class=cell>${button}</div></div>`).join(""),
  headings: (rows) => rows.map(([name, button]) => `<h2>${name}</h2><p>${button}</p>`).join(""),
};

for (const [layout, draw] of Object.entries(LAYOUTS)) {
  test(`within picks its own row of ${layout}, and never a neighbour's`, async ({ agent, openHidden }) => {
    const rows = [["Invoice 1042", remove(1042)], ["Invoice 104", remove(104)], ["Invoice 7", "Paid"], ["Invoice 88 of May", remove(88)]];
    const page = await openHidden(`<section>${remove("all")}<div>${draw(rows)}</div></section>${LOG}`);
    await agent.call("browser_click", { text: "Delete", within: "invoice 104" });
    await agent.call("browser_click", { selector: "button", within: "Invoice 88" });
    await agent.call("browser_click", { role: "Button", within: "1042" });
    expect(await agent.fails("browser_click", { text: "Delete", within: "Invoice" })).toMatch(/^Ambiguous/);
    const missing = await Promise.all(["Invoice 7", "Invoice 8"].map((within) => agent.fails("browser_wait", { text: "Delete", within, timeout: 1 })));
    expect(missing).toEqual([expect.stringMatching(/^Timed out/), expect.stringMatching(/^Timed out/)]);
    expect(await page.evaluate("log")).toEqual(["104", "88", "1042"]);
  });
}

test("within takes a selector, role tells look-alikes apart, and label names a field", { tag: "@quick" }, async ({ agent, open }) => {
  const page = await open(`<a href=#a data-id=link>Save</a><button data-id=button>Save</button><address><input aria-label=City></address>
    ${["Billing", "Address"].map((name) => `<fieldset id=${name}><legend>${name}</legend><label>City: * <input></label><label>Size <select><option>S<option>L</select></label></fieldset>`).join("")}${LOG}`);
  await agent.call("browser_click", { text: "Save", role: "link" });
  await agent.call("browser_type", { label: "city", within: "Address", text: "Porto" });
  await agent.call("browser_select", { label: "Size", within: "#Billing", value: "L" });
  expect(await page.evaluate("[log, ...[...document.querySelectorAll('input,select')].map((field) => field.value)]")).toEqual([["link"], "", "", "L", "Porto", "S"]);
  expect(await agent.read({ within: "Billing" })).toMatch(/group "Billing"[^]*= "L"$/);
});

test("text, labels, CSS, points and waits reach a frame that is on, and no other", async ({ agent, openHidden, user, newSite }) => {
  const [on, off] = [await newSite("localhost"), await newSite()];
  await user.switchOn(on.origin);
  const inner = on.page(`<body style=margin:0><button id=pay data-id=pay style="width:99px" onclick="setTimeout(() => document.body.append('Paid'), 1200)">Pay</button><label>Card <input></label>${LOG}`);
  const page = await openHidden(`<body style=margin:0><iframe title=Payment style="margin:50px" src="${inner}"></iframe><iframe src="${off.page("<button>Hidden away</button>")}"></iframe><p>Pay by card below`);
  await agent.call("browser_click", { text: "Pay" });
  await agent.call("browser_wait", { text: "Paid" });
  await agent.call("browser_click", { selector: "#pay", within: "Payment" });
  await agent.call("browser_click", { x: 70, y: 60 });
  await agent.call("browser_type", { label: "Card", text: "42" });
  expect(await page.frame({ url: inner }).evaluate("[log, document.querySelector('input').value]")).toEqual([["pay", "pay", "pay"], "42"]);
  expect(await agent.fails("browser_click", { text: "Hidden away" })).toMatch(/^Element not found/);
  await user.setPermission(on.origin, "emitEvents", false);
  expect(await agent.fails("browser_click", { selector: "#pay" })).toMatch(/^Permission denied: emitEvents/);
  expect((await user.audit()).at(-1).origin).toBe(on.origin);
});

test("an image map's areas are links", async ({ agent, open, site }) => {
  const picture = site.file("/map.svg", `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="200"/>`);
  const page = await open(`<p style=height:2000px></p><img src=${picture} usemap=#m alt=Regions><map name=m><area alt=North shape=poly coords="0,0,200,0,0,200" href=#north><area alt=South shape=circle coords="160,160,20" href=#south></map>`);
  await agent.call("browser_click", { selector: await agent.ref('link "South"') });
  expect(await addressOf(page)).toContain("#south");
  await agent.call("browser_click", { text: "North" });
  expect(await addressOf(page)).toContain("#north");
});
