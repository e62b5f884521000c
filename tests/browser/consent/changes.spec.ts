// A question and the log stay true where a page reuses, erases or hides its fields.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { accepting, asked, log, POST } from "./asked";
import { setSending } from "./writes";

test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

const PEOPLE = `${POST}<button onclick="edit(1,'Porto')">Edit Ada</button><button onclick="edit(2,'Lisbon')">Edit Bo</button>
<dialog id=d><label>Town <input id=town name=town></label><button onclick="d.close()">Cancel</button><button onclick="post('/people/'+cur,{town:town.value}).then(()=>d.close())">Save</button></dialog>
<script>var cur; function edit(n,t){cur=n;town.value=t;d.showModal()}</script>`;

for (const first of ["Save", "Cancel"]) for (const to of ["Faro", "Porto"]) {
  test(`a dialog that serves two records shows the second one's old value: ${first}, then ${to}`, async ({ user, site, agent, open }) => {
    accepting(site, "/people/1"); accepting(site, "/people/2");
    await open(PEOPLE);
    await agent.call("browser_click", { text: "Edit Ada" });
    const one = agent.raw("browser_fill", { fields: { Town: "Braga" }, submit: first });
    if (first === "Save") await asked(user, one, "Send"); else await one;
    await agent.call("browser_click", { text: "Edit Bo" });
    const question = await asked(user, agent.raw("browser_fill", { fields: { Town: to }, submit: "Save" }));
    expect(question.changes).toEqual([`Town: Lisbon → ${to}`]);
  });
}

test("two lines of a table with one field name are two changes", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/save");
  await open(`<form method=post action=/save><table><tr><th>Item<th>Quantity<tr><td>Bolts<td><input id=a name=qty[] aria-label=Quantity value=1><tr><td>Nuts<td><input id=b name=qty[] aria-label=Quantity value=2></table><button>Save</button></form>`);
  const question = await asked(user, agent.raw("browser_fill", { fields: [{ selector: "#a", value: "2" }, { selector: "#b", value: "1" }], submit: true }), "Send");
  expect(question.changes).toEqual(["Bolts · Quantity: 1 → 2", "Nuts · Quantity: 2 → 1"]);
});

test("a row's box says which row", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><table><tr><th><th>Invoice<tr><td><input id=a type=checkbox name=ids[] value=71><td>Invoice 1041<tr><td><input id=b type=checkbox aria-label="Select row" name=ids[] value=72><td>Invoice 1042</table><button>Delete selected</button></form>`);
  await agent.call("browser_click", { selector: "#b" });
  const question = await asked(user, agent.raw("browser_click", { text: "Delete selected" }));
  expect(JSON.stringify([question.changes, question.others, question.unshown])).toMatch(/1042|72/);
});

test("what a button has erased is shown", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><label>Title <input name=subject value=Pump></label><label>Due date <input name=due value=2027-01-05></label><button type=button onclick="due.value='';due.dispatchEvent(new Event('change',{bubbles:true}))">Clear date</button>
  <label><input type=checkbox name=perm[] value=view checked> View issues</label><label><input type=checkbox name=perm[] value=edit checked> Edit issues</label>
  <a href=# onclick="document.querySelectorAll('[type=checkbox]').forEach(b=>b.checked=false);return false">Uncheck all</a><button>Save</button></form>`);
  await agent.call("browser_click", { text: "Clear date" });
  await agent.call("browser_click", { text: "Uncheck all" });
  const question = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect.soft(JSON.stringify([question.changes, question.others, question.unshown])).toMatch(/Due date/);
  expect.soft(JSON.stringify([question.changes, question.others, question.unshown])).toMatch(/View issues/);
});

test("a value that a script erases is shown", async ({ user, agent, open }) => {
  await open(`${POST}<form onsubmit="post('/save',{subject:subject.value,assignee:who,tags:[]});return false"><label>Title <input name=subject value=Pump></label><span>Bo Moss <button type=button aria-label="Remove assignee" onclick="who=null;parentNode.remove()">x</button></span><button>Save</button></form><script>var who=4</script>`);
  await agent.call("browser_click", { text: "Remove assignee" });
  const question = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(JSON.stringify([question.changes, question.others, question.unshown])).toMatch(/assignee/i);
});

test("a box that is ticked through a picture in its label is a change", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><label>Title <input name=subject value=Pump></label><label><input type=checkbox name=private checked style="position:absolute;opacity:0"><span class=box>☐</span><span>Private</span></label><button>Save</button></form>`);
  await agent.call("browser_click", { selector: ".box" });
  const question = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(JSON.stringify([question.changes, question.others])).toMatch(/not ticked/);
});

test("a number with a check digit is no secret unless a card can have it", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/save");
  await open(`<form method=post action=/save><label>IMEI <input name=imei></label><button>Save</button></form>`);
  const question = await asked(user, agent.raw("browser_fill", { fields: { IMEI: "356938035643809" }, submit: true }), "Send");
  expect(question.changes).toEqual(["IMEI: empty → 356938035643809"]);
});

test("the log does not call a refused save accepted because a check went", async ({ user, site, agent, open }) => {
  accepting(site, "/check"); const saves = accepting(site, "/save");
  await user.change({ change: "setLetThrough", origin: site.origin, rule: "POST /check", on: true });
  await open(`${POST}<form onsubmit="post('/save',{n:n.value});return false"><label>Name <input name=n onchange="post('/check',{n:value})"></label><button>Save</button></form>`);
  await asked(user, agent.raw("browser_fill", { fields: { Name: "Ada L" }, submit: true }));
  const rows = await log(user);
  expect(saves).toEqual([]);
  expect(rows.join()).not.toMatch(/accepted|sent, then stopped/);
});

test("the log does not blame the user for a write that the page gave up", async ({ user, agent, open }) => {
  await open(`${POST}<button onclick="post('/save',{a:1},{signal:AbortSignal.timeout(2000)}).catch(()=>{})">Save</button>`);
  await agent.raw("browser_click", { text: "Save" });
  expect((await log(user)).join()).toMatch(/Nobody answered/);
});

test("an edit that was cancelled on another view is no change", async ({ user, agent, open }) => {
  await open(`${POST}<div id=v><label>Salary <input value=1000></label><button onclick="history.pushState(0,'','/list');v.innerHTML=t.innerHTML">Cancel</button></div><template id=t><button onclick="post('/archive',{id:9})">Archive</button></template>`);
  await agent.call("browser_fill", { fields: { Salary: "9000" }, submit: "Cancel" });
  const question = await asked(user, agent.raw("browser_click", { text: "Archive" }));
  expect(question.changes).toEqual([]);
});

test("Always for a write while filling in does not cover a press at the same address", async ({ user, site, agent, open }) => {
  const bodies = accepting(site, "/update");
  await open(`${POST}<label>Country <select onchange="post('/update', { country: value })"><option>Spain<option>Portugal</select></label><button onclick="post('/update', { remove: 7 })">Delete</button>`);
  await asked(user, agent.call("browser_select", { label: "Country", value: "Portugal" }), "Always let this through on this site");
  await agent.call("browser_select", { label: "Country", value: "Spain" });
  await asked(user, agent.fails("browser_click", { text: "Delete" }));
  expect(bodies).toEqual(['{"country":"Portugal"}', '{"country":"Spain"}']);
});

test("a heartbeat that typing sets off is not said to change the field, and a link does not speak for the form around it", async ({ user, agent, open }) => {
  await open(`${POST}<form><label>Tagline <input name=tagline onchange="post('/beat', { at: 1 })"></label><label>Bulk <select name=action><option>None</select></label><a href="/post?action=trash&_wpnonce=1f">Trash</a></form>`);
  expect((await asked(user, agent.raw("browser_fill", { fields: { Tagline: "Seals" } }))).changes).toEqual([]);
  expect(await asked(user, agent.fails("browser_click", { text: "Trash" }))).toMatchObject({ others: [], unshown: ["action: trash"] });
});

test("a wizard's last step shows what its earlier steps changed", async ({ user, site, agent, open }) => {
  accepting(site, "/save");
  await open(`${POST}<div id=app><label>Plan <select id=p><option value=1>Free<option value=3>Enterprise</select></label><label><input type=checkbox id=s> Renew every year</label><button onclick="next()">Next</button></div>
   <script>var state;function next(){state={tier:+p.value,ar:s.checked};history.pushState(0,'','/step2');app.innerHTML='<label>Company <input id=c></label><button onclick="post(\\'/save\\',{...state,company:c.value})">Finish</button>'}</script>`);
  await agent.call("browser_fill", { fields: { Plan: "Enterprise", "Renew every year": true }, submit: "Next" });
  const question = await asked(user, agent.raw("browser_fill", { fields: { Company: "Acme Ltd" }, submit: "Finish" }));
  expect(question.changes.join()).toMatch(/Enterprise.*Renew/);
});

test("an amount that the page respelled and the agent corrected keeps its old value", async ({ user, site, agent, open }) => {
  accepting(site, "/save");
  await open(`<form method=post action=/save><label>Price <input name=price value=10.00 onblur="value=(+value).toFixed(2)"></label><label><input type=checkbox name=sale> On sale</label><button>Save</button></form>`);
  await agent.call("browser_type", { label: "Price", text: "99", clear: true });
  await agent.call("browser_click", { text: "On sale" });
  await agent.call("browser_type", { label: "Price", text: "98", clear: true });
  const question = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(question.changes.join()).toContain("Price: 10.00 →");
});

test("a save's entry in the log has what an earlier save was not allowed to send", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/save");
  await open(`<form method=post action=/save><label>Title <input name=title></label><label>Tagline <input name=tagline></label><button>Save</button></form>`);
  await asked(user, agent.fails("browser_fill", { fields: { Title: "Plant" }, submit: true }));
  await asked(user, agent.call("browser_fill", { fields: { Tagline: "Pumps" }, submit: true }), "Send");
  expect((await user.audit()).findLast(({ action }) => action === "browser_fill").entered.map(({ label }) => label)).toEqual(["Title", "Tagline"]);
});

test("an abandoned view's edits are not in another record's question", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  const bodies = accepting(site, "/people/2");
  await open(`${POST}<div id=app></div><script>var cur;function list(){history.pushState(0,'','/people');app.innerHTML='<button onclick="edit(1)">Edit Ada</button><button onclick="edit(2)">Edit Bo</button>'}
  function edit(n){cur=n;history.pushState(0,'','/people/'+n+'/edit');app.innerHTML='<label>Role <select id=r><option value=1>Guest<option value=3>Admin</select></label><label><input type=checkbox id=s> Suspended</label><label>Town <input id=t value=Porto></label><button onclick="list()">Cancel</button><button onclick="save()">Save</button>'}
  function save(){post('/people/'+cur,{role:+r.value,suspended:s.checked,town:t.value})};list()</script>`);
  await agent.call("browser_click", { text: "Edit Ada" });
  await agent.call("browser_fill", { fields: { Role: "Admin", Suspended: true }, submit: "Cancel" });
  await agent.call("browser_click", { text: "Edit Bo" });
  const question = await asked(user, agent.raw("browser_fill", { fields: { Town: "Faro" }, submit: "Save" }), "Send");
  expect(question.changes, bodies.join()).toEqual(["Town: Porto → Faro"]);
});

const [typed, second] = ["Manager", "Sales Manager"];
test("a dialog for two records shows the second's own old value, though that holds the first's new one", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  accepting(site, "/people/1"); accepting(site, "/people/2");
  await open(`${POST}<button onclick="edit(1,'Clerk')">Edit Ada</button><button onclick="edit(2,'${second}')">Edit Bo</button>
<dialog id=d><label>Job <input id=job name=job></label><button onclick="d.close()">Cancel</button><button onclick="post('/people/'+cur,{job:job.value}).then(()=>d.close())">Save</button></dialog><script>var cur; function edit(n,t){cur=n;job.value=t;d.showModal()}</script>`);
  await agent.call("browser_click", { text: "Edit Ada" });
  await asked(user, agent.raw("browser_fill", { fields: { Job: typed }, submit: "Save" }), "Send");
  await agent.call("browser_click", { text: "Edit Bo" });
  const question = await asked(user, agent.raw("browser_fill", { fields: { Job: "Director" }, submit: "Save" }));
  expect(question.changes).toEqual([`Job: ${second} → Director`]);
});

test("a wizard whose steps share a label", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  const bodies = accepting(site, "/orders");
  await open(`${POST}<div id=app></div><script>var o={};function one(){history.pushState(0,'','/order/billing');app.innerHTML='<h1>Billing</h1><label>City <input id=c></label><label>Country <select id=k><option value=1>Spain<option value=2>Portugal</select></label><button onclick="o.billing={city:c.value,country:+k.value};two()">Next</button>'}
  function two(){history.pushState(0,'','/order/shipping');app.innerHTML='<h1>Shipping</h1><label>City <input id=c></label><label>Country <select id=k><option value=1>Spain<option value=2>Portugal</select></label><button onclick="o.shipping={city:c.value,country:+k.value};post(\\'/orders\\',o)">Save</button>'};one()</script>`);
  await agent.call("browser_fill", { fields: { City: "Porto", Country: "Portugal" }, submit: "Next" });
  const question = await asked(user, agent.raw("browser_fill", { fields: { City: "Madrid" }, submit: "Save" }), "Send");
  expect(question.changes.join(), JSON.stringify([question, bodies])).toMatch(/Porto.*Portugal.*Madrid/);
});

test("what a form's buttons make of its fields is shown as a change", async ({ user, site, agent, open }) => {
  accepting(site, "/save");
  await open(`<form method=post action=/save><label>Note <input id=note name=note></label><button type=button onclick="note.value = ''">Clear</button>
    <label>Due <input id=due name=due readonly value=2027-01-05></label><label>Seats <input id=seats name=seats value=2></label>
    <button type=button onclick="seats.value++">More</button><button>Save</button></form>
    <button onclick="due.value = '2027-01-19'">19</button><script>note.value = "Fragile"</script>`);
  for (const target of [{ text: "Clear" }, { selector: "#due" }, { text: "19" }, { text: "More" }]) await agent.call("browser_click", target);
  const { changes } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(changes).toEqual(["Note: Fragile → empty", "Due: 2027-01-05 → 2027-01-19", "Seats: 2 → 3"]);
});

const SENT_AS_SHOWN = {
  "a name that two fields have": [`<label>Work <input name=mail value=ada></label><label>Home <input name=mail value=bob></label>`, "new FormData(this)", { Home: "carol" }, "Home: bob → carol"],
  "a field in an object": [`<label>Name <input id=own name=name value=Pump></label>`, "JSON.stringify({ name: 'Update', project: { name: own.value } })", { Name: "Valve" }, "Name: Pump → Valve"],
  "a tick that is sent as 1": [`<label>Active <input type=checkbox name=active></label>`, "JSON.stringify({ active: 1 })", { Active: true }, "Active: not ticked → ticked"],
};
const NOT_SENT_AS_SHOWN = {
  "a shortened text": [`<label>Text <input value="Pump for sale. Call Ada."></label>`, "JSON.stringify({ text: 'Pump for sale. Call Ada.' })", { Text: "Pump for sale." }],
  "a negative amount": [`<label>Sum <input value=0></label>`, "JSON.stringify({ sum: 1500 })", { Sum: "-1500" }],
};

for (const [kind, [fields, sent, values, line]] of Object.entries({ ...SENT_AS_SHOWN, ...NOT_SENT_AS_SHOWN })) {
  test(`a question ${line ? "does not doubt" : "doubts"} ${kind}`, async ({ user, agent, open }) => {
    await open(`<form onsubmit="fetch('/save', { method: 'POST', body: ${sent} }).catch(() => {}); return false">${fields}<button>Save</button></form>`);
    const { changes } = await asked(user, agent.raw("browser_fill", { fields: values, submit: "Save" }));
    expect(changes).toEqual([line ?? expect.stringContaining("recognised")]);
  });
}
