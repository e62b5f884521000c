// An answer reaches no further than its words, and the words are those of what will happen.
import { expect, test } from "../../support";
import { answer } from "../ui/screens";
import { accepting, asked, log, POST } from "./asked";
import { setSending } from "./writes";

const askFirst = (user, site) => user.change({ change: "setAskFirst", origin: site.origin, on: true });

test("letting a search through for good is no yes to the save behind it", async ({ user, site, agent, open }) => {
  const [searches, saves] = [accepting(site, "/search"), accepting(site, "/save")];
  await setSending(user, site, "ask");
  await open(`${POST}<button onclick="post('/search', { q: 'Bo' }).then(() => post('/save', { role: 'admin' }))">Next</button>`);
  const call = agent.raw("browser_click", { text: "Next" });
  await answer(user, "If this only searches or previews, always let it through");
  expect((await asked(user, call)).unshown).toEqual(["role: admin"]);
  expect([searches.length, saves]).toEqual([1, []]);
});

for (const [one, other] of [["approve", "delete"], ["1001", "1002"]]) {
  test(`a yes to all like the bulk action ${one} does not cover ${other}`, async ({ user, site, agent }) => {
    const saves = accepting(site, "/save");
    await setSending(user, site, "ask");
    const url = site.page(`<form method=post action=/save><label>Action <select name=action><option><option>${one}<option>${other}</select></label><button>Apply</button></form>`);
    const code = [one, one, other].map((act) => `await navigate("${url}"); await fill({ Action: "${act}" }, "Apply");`).join("");
    const call = agent.raw("browser_script", { code });
    await answer(user, "Send all like this, until this job ends");
    expect((await asked(user, call)).changes).toEqual([`Action: empty → ${other}`]);
    expect(saves).toEqual([`action=${one}`, `action=${one}`]);
  });
}

test("Ask first and the log name the option that is chosen, and not its value", async ({ user, site, agent, open }) => {
  await open("<label>Nights <select><option value=0>1<option value=1>2<option value=2>3<option value=9>A week</select></label>");
  await askFirst(user, site);
  const shown = async (tool, params) => (await asked(user, agent.call(tool, params), "Allow")).steps[0];
  expect(await shown("browser_select", { label: "Nights", value: "2" })).toMatch(/from .1. to .3.$/);
  expect(await shown("browser_fill", { fields: { Nights: "2" } })).toMatch(/from .3. to .2.$/);
  expect(await shown("browser_select", { label: "Nights", value: "9" })).toContain("A week");
  expect((await log(user))[0]).toMatch(/Choose .A week/);
});

test("Ask first says that a text is added only where it is", async ({ user, site, agent, open }) => {
  await open("<input aria-label=Due type=date value=2031-01-05><input aria-label=Note value=Old>");
  await askFirst(user, site);
  const typing = [{ label: "Due", text: "2031-03-04" }, { label: "Note", text: "A", at: "caret" }, { label: "Note", text: "B" }];
  const call = agent.raw("browser_batch", { steps: typing.map((params) => ({ tool: "browser_type", params })) });
  const { steps } = await asked(user, call, "Deny");
  expect(steps).toEqual([/^Replace .2031-01-05/, /over any text that is selected$/, /^Type .B. into/].map((words) => expect.stringMatching(words)));
});

test("a question has the value that the page has put over the agent's", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(`${POST}<label>Count <input id=count value=1></label><label>Price <input id=price value=10></label><button onclick="price.value = 25">List price</button>
    <button onclick="post('/save', { count: +count.value, price: +price.value })">Save</button>`);
  // The agent's value may be sent too, by chance.
  for (const price of ["7", "5"]) {
    await agent.call("browser_fill", { fields: { Count: "5", Price: price } });
    await agent.call("browser_click", { text: "List price" });
    expect((await asked(user, agent.raw("browser_click", { text: "Save" }))).changes).toEqual(["Count: 1 → 5", `Price: 10 → ${price}The page has since changed this to: 25`]);
    await agent.call("browser_tabs", { op: "reload" });
  }
});

for (const attribute of ["name", "data-name"]) {
  test(`the edits of a dialog that was removed are not the next record's, with ${attribute}`, async ({ user, site, agent, open }) => {
    await setSending(user, site, "ask");
    await open(`${POST}<button onclick="edit('Porto')">Edit Ada</button><button onclick="edit('Lisbon')">Edit Bo</button><div id=app></div><script>
      const edit = (home) => (app.innerHTML = \`<div role=dialog><label><input type=checkbox id=active ${attribute}=active checked> Active</label>
        <label>Town <input id=town ${attribute}=town value=\${home}></label><button onclick="app.replaceChildren()">Cancel</button>
        <button onclick="post('/save', { active: active.checked, town: town.value })">Save</button></div>\`)</script>`);
    await agent.call("browser_click", { text: "Edit Ada" });
    await agent.call("browser_fill", { fields: { Active: false } });
    for (const text of ["Cancel", "Edit Bo"]) await agent.call("browser_click", { text });
    const call = agent.raw("browser_fill", { fields: { Town: "Faro" }, submit: "Save" });
    expect((await asked(user, call)).changes).toEqual(["Town: Lisbon → Faro"]);
  });
}

test("a dialog that closes as it saves, and a field that shows the next record, keep their changes", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(`${POST}<label><input type=checkbox> Active</label><label>Count <input id=count value=3></label>
    <div role=dialog id=box><label><input type=checkbox id=active checked> Active</label>
    <button onclick="post('/save', { id: 1, count: +count.value, active: active.checked }); box.remove(); count.value = 1">Save</button></div>`);
  const call = agent.raw("browser_fill", { fields: { Count: "5", "#active": false }, submit: "Save" });
  expect((await asked(user, call)).changes).toEqual([expect.stringContaining("Count: 3 → 5"), expect.stringContaining("Active: ticked → not ticked")]);
});

test("Ask first says that a text is erased after a click, and asks again about a list that has other options by then", async ({ user, site, agent, open }) => {
  await open(`<input id=note aria-label=Note value=Old><select aria-label=Country onchange="city.options[1].text = 'Seville'"><option>Portugal<option>Spain</select>
    <select id=city aria-label=City><option>None<option value=2>Faro</select>`);
  await askFirst(user, site);
  const steps = [["click", { selector: "#note" }], ["type", { selector: "#note", text: "New", clear: true }],
    ["select", { label: "Country", value: "Spain" }], ["select", { label: "City", value: "2" }]];
  const call = agent.raw("browser_batch", { steps: steps.map(([tool, params]) => ({ tool: `browser_${tool}`, params })) });
  expect((await asked(user, undefined, "Allow")).steps[1]).toMatch(/^Replace .Old/);
  expect((await asked(user, call, "Deny")).steps).toEqual([expect.stringContaining("Seville")]);
});

test("a fill's later list is named by its label too", async ({ user, site, agent, open }) => {
  await open("<label>Name <input></label><label>Role <select><option value=0>Guest<option value=1>Administrator</select></label>");
  await askFirst(user, site);
  const { steps } = await asked(user, agent.raw("browser_fill", { fields: { Name: "Bo", Role: "1" } }), "Deny");
  expect(steps[1]).toMatch(/to .Administrator. \(or, if the list changes first/);
});

test("a dialog that was cancelled, or replaced by the next record's, leaves no change behind", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(`${POST}<button onclick="post('/archive', { who: 'Bo' })">Archive</button><div id=app></div><script>
    const edit = () => (app.innerHTML = \`<div role=dialog><label><input type=checkbox checked> Active</label><label>Town <input value=Porto></label>
      <button onclick="edit()">Next</button><button onclick="app.replaceChildren()">Cancel</button></div>\`); edit()</script>`);
  await agent.call("browser_fill", { fields: { Active: false } });
  await agent.call("browser_click", { text: "Next" });
  await agent.call("browser_fill", { fields: { Town: "Coimbra" } });
  await agent.call("browser_click", { text: "Cancel" });
  expect((await asked(user, agent.raw("browser_click", { text: "Archive" }))).changes).toEqual([]);
});
