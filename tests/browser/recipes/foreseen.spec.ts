// A rehearsal shows what a field holds at its save, whatever the page has made of it.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { record } from "../saves/small-jobs";
import { recipe } from "./shelf";

const SEND = "fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) })";
const FORM = `<form onsubmit="${SEND}; return false">`;
const product = (forValve) => `<label>Product <select name=product onchange="if (value == 'Valve') { ${forValve} }"><option>None<option>Pipe<option>Valve</select></label>`;
const changesOf = async (agent, row) => (await recipe(agent, "run", "job", { dryRun: true, rows: [row] })).rehearsed[0].changes;

test("a rehearsal shows the value that a later choice has put into a field", async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`<form onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); return false"><label>Price <input name=price></label>
    <label>Product <select name=product onchange="if (value == 'Valve') price.value = '99.00'"><option>None<option>Pump<option>Valve</select></label><button>Send</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_type", { label: "Price", text: "12.50" });
    await agent.call("browser_select", { label: "Product", value: "Pump" });
    await agent.call("browser_click", { text: "Send" });
  }, { price: "12.50", product: "Pump" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, rows: [{ price: "45.10", product: "Valve" }] });
  expect(rehearsed[0].changes).toEqual(["Price: empty → 99.00", "Product: None → Valve"]);
});

test("a rehearsal shows that a later choice has emptied a field", async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`<form onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); return false"><label>City <input name=city></label>
    <label>Country <select name=country onchange="if (value == 'Spain') city.value = ''"><option>None<option>France<option>Spain</select></label><button>Send</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_type", { label: "City", text: "Lyon" });
    await agent.call("browser_select", { label: "Country", value: "France" });
    await agent.call("browser_click", { text: "Send" });
  }, { city: "Lyon", country: "France" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, rows: [{ city: "Vigo", country: "Spain" }] });
  expect(rehearsed[0].changes).toEqual(["City: empty → Vigo", "Country: None → Spain", "City: Vigo → empty"]);
});

test("a rehearsal puts a value that the page wrote on its own line", async ({ site, agent }) => {
  accepting(site, "/send");
  const line = (n) => `<fieldset><legend>Line ${n}</legend><label>Price <input id=p${n} name=p${n}></label>
    <label>Product <select id=s${n} name=s${n} onchange="if (value == 'Valve') p${n}.value = '99'"><option>None<option>Pipe<option>Valve</select></label></fieldset>`;
  const url = site.page(`<form onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); return false">${line(1)}${line(2)}<button>Send</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_type", { selector: "#p1", text: "11" });
    await agent.call("browser_select", { selector: "#s1", value: "Pipe" });
    await agent.call("browser_type", { selector: "#p2", text: "12" });
    await agent.call("browser_click", { text: "Send" });
  }, { first: "11", second: "12", product: "Pipe" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, rows: [{ first: "45", second: "45", product: "Valve" }] });
  expect(rehearsed[0].changes).toEqual(["Line 1 · Price: empty → 99", "Line 1 · Product: None → Valve", "Line 2 · Price: empty → 45"]);
});

test("a rehearsal reads a drawn list's choice where the page shows it", async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`<label for=search>Country</label><div><div><span id=chosen>Choose</span><input id=search role=combobox aria-controls=countries onclick="countries.hidden = false"></div></div>
    <ul id=countries role=listbox hidden onclick="chosen.textContent = event.target.textContent; search.value = ''; hidden = true"><li role=option>France<li role=option>Spain</ul>
    <button onclick="fetch('/send', { method: 'POST', body: chosen.textContent })">Send</button>`);
  await record(agent, url, async () => {
    await agent.call("browser_select", { label: "Country", value: "France" });
    await agent.call("browser_click", { text: "Send" });
  }, { country: "France" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, rows: [{ country: "Spain" }] });
  expect(rehearsed[0].changes).toEqual(["Country: Choose → Spain"]);
});

test("a rehearsal shows that the page wrote over a field that had the row's value already", async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`<form onsubmit="fetch('/send', { method: 'POST', body: new URLSearchParams(new FormData(this)) }); return false"><label>Price <input id=price name=price value=10></label>
    <label>Product <select name=product onchange="if (value == 'Valve') price.value = '99'"><option>None<option>Pipe<option>Valve</select></label><button>Send</button></form>`);
  await record(agent, url, () => agent.call("browser_fill", { fields: { Price: "11" } }).then(() => agent.call("browser_fill", { fields: { Product: "Pipe" }, submit: "Send" })), { price: "11", product: "Pipe" });
  const { rehearsed } = await recipe(agent, "run", "job", { dryRun: true, rows: [{ price: "10", product: "Valve" }] });
  expect(rehearsed[0].changes).toEqual(["Product: None → Valve", "Price: 10 → 99"]);
});

test("a price that the page enters is shown from the record's own, with or without the row's", async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`${FORM}<label>Price <input name=price value=10></label>${product("price.value = '99.00'")}<button>Send</button></form>`);
  await record(agent, url, () => agent.call("browser_fill", { fields: { Product: "Pipe", Price: "12.50" }, submit: "Send" }), { price: "12.50", product: "Pipe" });
  for (const [price, stored] of [["", "99.00"], ["99.00", "99.00"], ["45.10", "45.10"]])
    expect(await changesOf(agent, { price, product: "Valve" })).toEqual(["Product: None → Valve", `Price: 10 → ${stored}`]);
});

for (const [kind, forValve, last, expected] of [
  ["a wizard's step that is gone at the save", "price.value = '99.00'", "this.remove()", ["Price: 10 → 99.00", "Product: None → Valve"]],
  ["a field that is drawn anew", "zone.innerHTML = '<label>Price <input name=price value=99></label>'", "", ["Price: 10 → 99", "Product: None → Valve"]],
  ["a field that is removed", "zone.remove()", "", ["Price: 10 → 45.10", "Product: None → Valve", "Price: 45.10 → empty"]],
]) test(`a rehearsal follows ${kind}`, async ({ site, agent }) => {
  accepting(site, "/send");
  const url = site.page(`<form onsubmit="self.kept = new URLSearchParams(new FormData(this)); ${last}; return false"><div id=zone><label>Price <input name=price value=10></label></div>
    ${product(forValve)}<button>Next</button></form><button onclick="fetch('/send', { method: 'POST', body: kept })">Send</button>`);
  await record(agent, url, async () => {
    await agent.call("browser_fill", { fields: { Price: "12.50" } });
    await agent.call("browser_select", { label: "Product", value: "Pipe" });
    for (const text of ["Next", "Send"]) await agent.call("browser_click", { text });
  }, { price: "12.50", product: "Pipe" });
  expect(await changesOf(agent, { price: "45.10", product: "Valve" })).toEqual(expected);
});

test("a group of radio buttons is one field of a rehearsal", async ({ site, agent }) => {
  accepting(site, "/send");
  const ways = ["Post", "Express", "Freight"].map((way, place) => `<label><input type=radio name=ship value=${way} ${place ? "" : "checked"}> ${way}</label>`);
  const url = site.page(`${FORM}<fieldset><legend>Shipping</legend>${ways.join("")}</fieldset>${product("ship.value = 'Freight'")}<button>Send</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_click", { text: "Express" });
    await agent.call("browser_select", { label: "Product", value: "Pipe" });
    await agent.call("browser_click", { text: "Send" });
  }, { product: "Pipe" });
  expect(await changesOf(agent, { product: "Valve" })).toEqual(["Shipping: Post → Freight", "Product: None → Valve"]);
});
