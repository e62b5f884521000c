// A page may write over a field after an agent has filled it, or reset it after sending it.
import { expect, test } from "../../support";
import { accepting, asked, log, POST } from "./asked";
import { setSending } from "./writes";

const DOUBTED = "This could not be recognised in what is sent.";
const REPLACED = "The page has since changed this to: ";

test.beforeEach(async ({ user, site }) => {
  accepting(site, "/save");
  await setSending(user, site, "ask");
});

test("a value that the page has emptied is doubted, though another field has it too", async ({ user, agent, open }) => {
  await open(`${POST}<label>Billing city <input id=bill></label><label>Delivery city <input id=city></label>
    <label>Country <select id=country onchange="city.value = ''"><option>None<option>France</select></label>
    <button onclick="post('/save', { billTo: bill.value, shipTo: city.value, country: country.value })">Save</button>`);
  await agent.call("browser_fill", { fields: { "Billing city": "Lyon", "Delivery city": "Lyon" } });
  await agent.call("browser_select", { label: "Country", value: "France" });
  const { changes } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(changes.filter((change) => change.includes(DOUBTED))).toEqual([expect.stringContaining("Delivery city")]);
});

test("a number that the page has put back is told", async ({ user, agent, open }) => {
  await open(`${POST}<label>Count <input id=count value=1></label><label>Price <input id=price value=10></label><button onclick="price.value = 10">List price</button>
    <button onclick="post('/save', { count: +count.value, price: +price.value })">Save</button>`);
  await agent.call("browser_fill", { fields: { Count: "5", Price: "5" } });
  await agent.call("browser_click", { text: "List price" });
  const { changes } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(changes).toEqual(["Count: 1 → 5", `Price: 10 → 5${REPLACED}10`]);
});

test("what a form is reset to after sending is not shown as saved", async ({ user, agent, open }) => {
  await open(`${POST}<label>Hours <input id=hours></label><button onclick="post('/save', { minutes: hours.value * 60, pause: 0 }); hours.value = 0">Save</button>`);
  const { changes } = await asked(user, agent.raw("browser_fill", { fields: { Hours: "2" }, submit: "Save" }));
  expect(changes).toEqual([expect.stringMatching(/^Hours: empty → 2/)]);
});

test("another record's value in the same field is not joined to an earlier edit", async ({ user, agent, open }) => {
  await open(`${POST}<button onclick="town.value = 'Lisbon'">Bo</button><label>Town <input id=town value=Porto></label>
    <button onclick="post('/save', { place: town.value })">Save</button>`);
  await agent.call("browser_fill", { fields: { Town: "Faro" } });
  await agent.call("browser_click", { text: "Bo" });
  const { changes, unshown } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect([changes, unshown]).toEqual([[`Town: Porto → Faro${REPLACED}Lisbon`], ["place: Lisbon"]]);
});

test("a field that is not sent cannot borrow another's value", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><label>Seats <input name=seats value=5></label><label>Discount <input id=discount name=discount value=0></label>
    <label><input type=checkbox name=list onchange="discount.disabled = checked">Use list price</label><button>Save</button></form>`);
  await agent.call("browser_fill", { fields: { Discount: "5" } });
  const { changes } = await asked(user, agent.raw("browser_fill", { fields: { "Use list price": true }, submit: "Save" }));
  expect(changes).toEqual([`Discount: 0 → 5${DOUBTED}`, "Use list price: not ticked → ticked"]);
});

test("a box that a script leaves out is not thereby unticked", async ({ user, agent, open }) => {
  await open(`${POST}<label>Name <input id=own name=name value=Ada></label><button onclick="post('/save', { name: own.value })">Save</button>
    <label><input type=checkbox name=public checked>Public</label>`);
  const { changes } = await asked(user, agent.raw("browser_fill", { fields: { Name: "Ada P", Public: false }, submit: "Save" }));
  expect(changes).toEqual(["Name: Ada → Ada P", `Public: ticked → not ticked${DOUBTED}`]);
});

test("a search is no change, and does not hide the record that it found", async ({ user, agent, open }) => {
  await open(`${POST}<label>Search <input type=search></label><button onclick="post('/save', { email: 'ada@example.com', active: false })">Deactivate</button>`);
  await agent.call("browser_fill", { fields: { Search: "ada@example.com" } });
  const { changes, unshown } = await asked(user, agent.raw("browser_click", { text: "Deactivate" }));
  expect([changes, unshown]).toEqual([[], expect.arrayContaining(["email: ada@example.com", "active: false"])]);
});

test("a value that was respelled, sent and then reset is shown as it was entered", async ({ user, agent, open }) => {
  await open(`${POST}<label>Amount <input id=a value=0.00 onblur="value = (+value).toFixed(2)"></label><label>Note <input id=n></label>
    <button onclick="post('/save', { amount: +a.value, note: n.value }); a.value = '0.00'">Save</button>`);
  await agent.call("browser_type", { label: "Amount", text: "250", clear: true });
  await agent.call("browser_type", { label: "Note", text: "Train" });
  expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual(["Amount: 0.00 → 250", "Note: empty → Train"]);
});

for (const [way, end] of [["a form", "<button>Save</button>"], ["a script", `<button type=button onclick="post('/save', new FormData(form).getAll('qty[]'))">Save</button>`]])
  test(`another row's value does not vouch for a removed row's, in ${way}`, async ({ user, agent, open }) => {
    const row = (name) => `<tr><td>${name}<td><input id=${name} aria-label=Quantity name=qty[] value=1><td><button type=button onclick="this.closest('tr').remove()">Remove ${name}</button>`;
    await open(`${POST}<form method=post action=/save><table>${["Pump", "Valve", "Seal"].map(row).join("")}</table>${end}</form>`);
    for (const selector of ["#Pump", "#Valve"]) await agent.call("browser_type", { selector, text: "5", clear: true });
    await agent.call("browser_click", { text: "Remove Pump" });
    expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual([`Pump · Quantity: 1 → 5${DOUBTED}`, "Valve · Quantity: 1 → 5", 'Pump: 5 → fields taken away by "Remove Pump"']);
  });

test("another field's number does not vouch for a choice", async ({ user, agent, open }) => {
  await open(`${POST}<label>Status <select><option value=1>Open<option value=2>Closed</select></label><label>Count <input id=c value=2></label>
    <button onclick="post('/save', { count: +c.value })">Save</button>`);
  expect((await asked(user, agent.raw("browser_fill", { fields: { Status: "Closed" }, submit: "Save" }))).changes).toEqual([`Status: Open → Closed${DOUBTED}`]);
});

test("an edit of another record is left out where the query names the record", async ({ user, agent, open }) => {
  await open(`${POST}<button onclick="edit(2)">Next</button><div id=app></div><script>function edit(id) {
    history.pushState(0, "", "?id=" + id);
    app.innerHTML = '<label>Role <select id=r><option value=1>Guest<option value=2>Admin</select></label><label>Town <input id=t value=Porto></label><button>Save</button>';
    app.lastChild.onclick = () => post("/save", { id, role: +r.value, town: t.value });
  } edit(1)</script>`);
  await agent.call("browser_fill", { fields: { Role: "Admin" }, submit: "Next" });
  expect((await asked(user, agent.raw("browser_fill", { fields: { Town: "Faro" }, submit: "Save" }))).changes).toEqual(["Town: Porto → Faro"]);
});

test("the log has the value that was corrected after a no", async ({ user, agent, open }) => {
  await open(`${POST}<label>Price <input id=p value=10></label><button onclick="post('/save', { price: p.value })">Save</button>`);
  await asked(user, agent.raw("browser_fill", { fields: { Price: "500" }, submit: "Save" }));
  await agent.call("browser_fill", { fields: { Price: "50" } });
  await asked(user, agent.raw("browser_click", { text: "Save" }), "Send");
  expect((await log(user, 5)).find((entry) => entry.includes("accepted"))).toContain('from "10" to "50"');
});
