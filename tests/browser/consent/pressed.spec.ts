// A question tells what a press did to other fields, and which of several like fields it means.
import { expect, test } from "../../support";
import { accepting, asked, log, POST } from "./asked";
import { setSending } from "./writes";

test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

const click = (agent, text, within) => agent.raw("browser_click", { text, within });
const gone = (row) => `${row} → fields taken away by "Remove"`;
/** It draws its lines by their places, so the last element goes whichever line is removed. */
const ORDER = `${POST}<form onsubmit="post('/save', { lines }); return false"><div id=list></div>
  <button type=button onclick="lines = [...first]; draw()">Undo</button><button>Save</button></form>
  <script>var first = [["Bolts", 5], ["Nuts", 7], ["Washers", 9]], lines = [...first];
    function draw() {
      while (list.children.length > lines.length) list.lastChild.remove();
      lines.forEach((line, place) => {
        if (!list.children[place]) list.insertAdjacentHTML("beforeend", \`<p><input aria-label=Item><input aria-label=Count oninput="lines[\${place}] = [lines[\${place}][0], value]">
          <button type=button onclick="lines.splice(\${place}, 1); draw()">Remove</button></p>\`);
        list.children[place].querySelectorAll("input").forEach((field, column) => (field.value = line[column]));
      });
    }
    draw()</script>`;

test("each row that a button removed is shown, until it is back", async ({ user, agent, open }) => {
  await open(ORDER);
  for (let left = 2; left > 0; left--) await agent.call("browser_click", { selector: "#list p:first-child button" });
  expect((await asked(user, click(agent, "Save"))).changes).toEqual([gone("Bolts: Bolts · 5"), gone("Nuts: Nuts · 7")]);
  await click(agent, "Undo");
  expect((await asked(user, click(agent, "Save"))).changes).toEqual([]);
  expect((await log(user, 6)).join()).toContain('took away the fields of the row "Nuts"');
});

test("a row that its own request removed, or a step that was left, is no change of a later save", async ({ user, site, agent, open }) => {
  accepting(site, "/remove");
  const row = (name) => `<tr><td>${name}<td><input aria-label=Count value=1><td><button onclick="post('/remove', {}).then(() => this.closest('tr').remove())">Remove</button>`;
  await open(`${POST}<table>${row("Bolts")}${row("Nuts")}</table><main><div><input aria-label=Town value=Porto><button onclick="parentNode.remove()">Next</button></div>
    <div><input aria-label=Note></div></main><button onclick="post('/save', { town: 'Porto' })">Save</button>`);
  await asked(user, click(agent, "Remove", "Bolts"), "Send");
  await click(agent, "Next");
  expect((await asked(user, click(agent, "Save"))).changes).toEqual([]);
});

test("fields with one label are told apart by their section or column", async ({ user, agent, open }) => {
  const part = (name) => `<fieldset><legend>${name}</legend><label>Town <input id=${name} name=${name} value=Porto></label></fieldset>`;
  const row = (name) => `<tr><td>${name}${["Read", "Write"].map((right) => `<td><input type=checkbox id=${name}${right} name=${name}${right} aria-label=Allow>`).join("")}`;
  await open(`<form method=post action=/save>${part("Billing")}${part("Shipping")}<fieldset><legend>Other</legend><label>Note <input name=note></label></fieldset>
    <table><thead><tr><th>Who<th>Read<th>Write<tbody>${row("Ada")}${row("Bo")}</table><button>Save</button></form>`);
  const { changes, others } = await asked(user, agent.raw("browser_fill", { fields: { "#Shipping": "Faro", Note: "Soon", "#BoWrite": true }, submit: "Save" }));
  expect(changes).toEqual(["Shipping · Town: Porto → Faro", "Note: empty → Soon", "Write · Bo · Allow: not ticked → ticked"]);
  expect(others).toEqual(["Billing · Town: Porto"]);
});

const form = (fields) => `<form onsubmit="post('/save', Object.fromEntries(new FormData(this))); return false">${fields}<button>Save</button></form>`;
const remover = (name, does) => `<button type=button id=no${name} onclick="${does}">Remove</button>`;
const line = (name, count, does = "this.closest('tr').remove()") => `<tr><td>${name}<td><input aria-label=Count id=${name} name=${name} value=${count}><td>${remover(name, does)}`;
const card = (place, name) => `<div><h3>Passenger ${place}</h3><label>Name <input name=${name} value=${name}></label>${remover(name, "parentNode.remove()")}</div>`;
const boxes = (name) => ["Read", "Write"].map((right) => `<td><input type=checkbox id=${name}${right} name=${name}${right} aria-label=Allow>`).join("");
const [BOLTS, NUTS] = [line("Bolts", 2), line("Nuts", 1)];
const town = (name) => `<p><label>Town <input id=${name} name=${name}></label></p>`;
const foldable = (place) => `<div><h3>Passenger ${place}</h3><button type=button id=fold${place} onclick="nextSibling.hidden = true">Fold</button><label>Name <input id=name${place} name=name${place}></label></div>`;
const recipient = (name) => `<tr><td><input aria-label=To readonly name=${name} value=${name}><td>${remover(name, "this.closest('tr').remove()")}`;
const DONE = "this.closest('tr').innerHTML = `<td>Nuts<td>${Nuts.value}<input type=hidden name=Nuts value=${Nuts.value}><input type=hidden name=edited value=1><td><button type=button>Edit</button>`";
const numbered = (undo) => `<form onsubmit="post('/save', { lines }); return false"><table><tbody id=list></table><button type=button id=undo onclick="${undo}; draw()">Undo</button><button>Save</button></form>
  <script>var first = [["Bolts", "5"], ["Nuts", "7"]], lines = structuredClone(first), bin, draw = () => (list.innerHTML = lines.map(([item, count], at) => \`<tr><td>\${at + 1}<td>\${item}
    <td><input id=count\${at} aria-label=Count value=\${count} oninput="lines[\${at}][1] = value"><td><button type=button id=no\${at} onclick="[bin] = lines.splice(\${at}, 1); draw()">Remove</button>\`).join("")); draw()</script>`;
const HIDES = "this.closest('tr').hidden = true";

// A step is the selector of what is clicked, or the fields that are filled.
for (const [name, page, steps, changes] of [
  ["a row takes the values of a removed one", form(`<table>${BOLTS}${NUTS}</table>`), ["#noBolts", { "#Nuts": "2" }], [gone("Bolts: 2"), "Count: 1 → 2"]],
  ["an edited row is removed", form(`<table>${BOLTS}${NUTS}</table>`), [{ "#Nuts": "44" }, "#noNuts"], [expect.stringMatching(/^Nuts · Count: 1 → 44.*not be recognised/), gone("Nuts: 44")]],
  ["the last row gives way to a sentence", form(`<table>${line("Bolts", 2, "this.closest('tbody').innerHTML = '<tr><td>No items'")}</table>`), ["#noBolts"], [gone("Bolts: 2")]],
  ["a total follows a removal", form(`<table>${line("Bolts", 2, "total.value = 1; this.closest('tr').remove()")}${NUTS}<tr><td><input readonly id=total aria-label=Total value=3></table>`), ["#noBolts"], [gone("Bolts: 2")]],
  ["every card is removed", form(`<div>${card(1, "Ada")}${card(2, "Bruno")}</div>`), ["#noBruno", "#noAda"], [gone("Passenger 2: Bruno"), gone("Passenger 1: Ada")]],
  ["a row is only folded away", form(`<table>${line("Bolts", 2, HIDES)}${NUTS}</table>`), ["#noBolts"], []],
  ["a hidden row is marked as removed", form(`<table>${line("Bolts", 2, `mark.value = 1; ${HIDES}`)}<input type=hidden id=mark>${NUTS}</table>`), ["#noBolts"], [gone("Bolts: 2")]],
  ["another form is saved", `<form><table>${BOLTS}${NUTS}</table></form>${form("<input name=note>")}`, ["#noBolts"], []],
  ["a row's dialog was closed", `<dialog open id=lines><table>${BOLTS}${NUTS}</table><button id=cancel onclick="lines.close()">Cancel</button></dialog>${form("<input name=note>")}`, ["#noBolts", "#cancel"], [expect.stringMatching(/taken away.*not be recognised/)]],
  ["a later row is drawn into other fields", ORDER, [{ "#list p:nth-child(2) [aria-label=Count]": "70" }, "#list button"], ["Count: 7 → 70", gone("Bolts: Bolts · 5")]],
  ["a row that was edited in place shows as text again", form(`<table>${line("Nuts", 7, DONE).replace("Remove", "Done")}</table>`), [{ "#Nuts": "70" }, "#noNuts"], [expect.stringMatching(/^Count: 7 → 70.*not be recognised/), 'Nuts: 70 → fields taken away by "Done"']],
  ["a row gives way to an offer to undo", form(`<table>${NUTS}${line("Bolts", 2, "this.closest('tr').innerHTML = '<td>Gone. <button>Undo</button>'")}</table>`), ["#noBolts"], [gone("Bolts: 2")]],
  ["another row takes the value of an edited row that was removed", form(`<table>${BOLTS}${NUTS}</table>`), [{ "#Nuts": "250" }, "#noNuts", { "#Bolts": "250" }], [expect.stringMatching(/^Nuts · Count: 1 → 250.*not be recognised/), expect.stringContaining(gone("Nuts: 250")), "Count: 2 → 250"]],
  ["a later button outside a row removes it", form(`<table>${line("Bolts", 2, "")}${NUTS}</table><button type=button id=drop onclick="Bolts.closest('tr').remove()">Drop</button>`), ["#noBolts", "#drop"], []],
  ["a question comes before a removal", `${form(`<table>${line("Bolts", 2, "sure.showModal()")}${NUTS}</table>`)}<dialog id=sure><button id=yes onclick="Bolts.closest('tr').remove(); sure.close()">Yes</button></dialog>`, ["#noBolts", "#yes"], ['Bolts: 2 → fields taken away by "Remove › Yes"']],
  ["a bare popup comes before a removal", `${form(`<table>${line("Bolts", 2, "sure.hidden = false")}${NUTS}</table>`)}<p hidden id=sure style="position:fixed; top:200px"><button id=yes onclick="Bolts.closest('tr').remove()">Yes</button>`, ["#noBolts", "#yes"], ['Bolts: 2 → fields taken away by "Remove › Yes"']],
  ["a row is back with a field that was blank at first", numbered("lines = structuredClone(first)").replace('"7"', '""').replace("value=${count}", 'value="${count}"'), [{ "#count1": "70" }, "#no1", "#undo"], []],
  ["two rows are back as they first were", numbered("lines = structuredClone(first)"), ["#no0", { "#count0": "70" }, "#no0", "#undo"], []],
  ["a standing bar takes a row away", `${form(`<table>${line("Bolts", 2, "")}${NUTS}</table>`)}<p style="position:fixed; top:200px"><button id=only onclick="Bolts.closest('tr').remove()">In stock</button>`, ["#noBolts", "#only"], []],
  ["a block has a card with a heading", form(`${town("bill")}<div><h2>Shipping</h2><div><h5>Billing</h5></div></div>${town("ship")}`), [{ "#ship": "Faro" }], ["Town: empty → Faro"]],
  ["two rows come back above an edited one", ORDER.replace("lines = [...first];", "lines = [...first.slice(0, 2), ...lines];").replace(">Undo", " id=undo>Undo"), [{ "#list p:nth-child(3) [aria-label=Count]": "90" }, "#list button", "#list button", "#undo"], ["Count: 9 → 90"]],
  ["a question was transparent before a removal", `${form(`<table>${line("Bolts", 2, "sure.style.opacity = 1")}${NUTS}</table>`)}<p id=sure style="position:fixed; top:200px; opacity:0"><button id=yes onclick="Bolts.closest('tr').remove()">Yes</button>`, ["#noBolts", "#yes"], ['Bolts: 2 → fields taken away by "Remove › Yes"']],
  ["a block has two headings", form(`${town("ship")}<div><h2>Shipping</h2><p>Collected.</p><h3>Billing</h3></div>${town("bill")}`), [{ "#bill": "Faro" }], ["Billing · Town: empty → Faro"]],
  ["a heading with a box has a subtitle", form(`<h2>Billing</h2>${town("bill")}<div><h2>Shipping</h2><h6>Where it goes</h6><input type=checkbox></div>${town("ship")}`), [{ "#ship": "Faro" }], ["Town: empty → Faro"]],
  ["a total has a button", form(`<table>${line("Bolts", 2, "total.value = 1; this.closest('tr').remove()")}${NUTS}<tr><td><a href=#>Add</a><td><input readonly id=total aria-label=Total value=3></table>`), ["#noBolts"], [gone("Bolts: 2")]],
  ["a part has a lower heading", form(`<h2>Billing</h2>${town("bill")}<h2>Shipping</h2><div><h3>Contact</h3><input aria-label=Phone></div>${town("ship")}`), [{ "#ship": "Faro" }], ["Shipping · Town: empty → Faro"]],
  ["a card is folded to its title", form(`<div>${foldable(1)}${foldable(2)}</div>`), [{ "#name1": "Carla" }, "#fold1"], ["Passenger 1 · Name: empty → Carla"]],
  ["a row of fixed values is removed", form(`<table>${recipient("ada")}${recipient("bo")}</table>`), ["#nobo"], [gone("bo: bo")]],
  ["an edited row is back as it first was", numbered("lines = structuredClone(first)"), [{ "#count1": "70" }, "#no1", "#undo"], []],
  ["a row is back under another number", numbered("lines.push(bin)"), ["#no0", "#undo"], []],
  ["a heading stands with a box", form(`<h2>Billing</h2>${town("bill")}<div><h2>Shipping</h2><label><input type=checkbox> The same</label></div>${town("ship")}`), [{ "#ship": "Faro" }], ["Town: empty → Faro"]],
  ["a section's header has a box", form(`<h2>Billing</h2>${town("bill")}<section><header><h2>Shipping</h2><label><input type=checkbox> The same</label></header>${town("ship")}</section>`), [{ "#ship": "Faro" }], ["Shipping · Town: empty → Faro"]],
  ["a heading is hidden", form(`${town("bill")}<fieldset><legend>Shipping</legend><div hidden><h4>Not found</h4></div>${town("ship")}</fieldset>`), [{ "#ship": "Faro" }], ["Shipping · Town: empty → Faro"]],
  ["headings part one form", form("<h2>Billing</h2><p><label>Town <input name=bill></label></p><h2>Shipping</h2><p><label>Town <input id=ship name=ship></label></p>"), [{ "#ship": "Faro" }], ["Shipping · Town: empty → Faro"]],
  ["a cell spans two rows", form(`<table><thead><tr><th>Team<th>Who<th>Read<th>Write<tbody><tr><td rowspan=2>Sales<td>Ada${boxes("Ada")}<tr><td>Bo${boxes("Bo")}</table>`), [{ "#BoWrite": true }], ["Bo · Allow: not ticked → ticked"]],
])
  test(`a question is true where ${name}`, async ({ user, agent, open }) => {
    await open(POST + page);
    for (const step of steps) await (typeof step === "string" ? agent.call("browser_click", { selector: step }) : agent.call("browser_fill", { fields: step }));
    expect((await asked(user, click(agent, "Save"))).changes).toEqual(changes);
  });

const LISTS = {
  "its own text": `<div role=combobox tabindex=0 id=control aria-label=Owner><span id=shown>Ada</span></div>`,
  "a text beside its search field": `<div><span id=shown>Ada</span><input role=combobox id=control aria-label=Owner></div>`,
  "its button": `<button aria-haspopup=listbox id=control aria-label=Owner><span id=shown>Ada</span></button>`,
};
for (const [where, control] of Object.entries(LISTS)) {
  test(`a list that is opened and chosen in by two clicks is a change, where its choice is ${where}`, async ({ user, agent, open }) => {
    await open(`${POST}${control}<ul role=listbox id=list hidden><li role=option>Ada<li role=option>Bo Moss</ul>
      <button onclick="post('/save', { owner: shown.textContent })">Save</button>
      <script>const show = (isOpen) => ([control.ariaExpanded, list.hidden] = [isOpen, !isOpen]);
        control.onclick = () => show(true);
        list.onclick = ({ target }) => ((shown.textContent = target.textContent), show(false))</script>`);
    await agent.call("browser_click", { selector: "#control" });
    await click(agent, "Bo Moss");
    expect((await asked(user, click(agent, "Save"))).changes).toEqual(["Owner: Ada → Bo Moss"]);
  });
}
