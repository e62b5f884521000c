// A whole form in one call.

import { expect, test } from "../../support";
import { bodiesAt, FORM, POSTED, VALUES } from "./forms";

test("ten fields of every kind are set and sent in one call, and logged without the secret", { tag: "@quick" }, async ({ agent, openHidden, site, user }) => {
  const bodies = bodiesAt(site, "/save");
  await openHidden(FORM);
  expect(await agent.call("browser_fill", { fields: VALUES, submit: true })).toMatchObject({ filled: 10, submitted: true, sent: ["POST /save 200"] });
  expect(bodies).toEqual([POSTED]);
  expect((await user.audit()).at(-1).params.fields.slice(0, 2)).toEqual([{ label: "name", value: "Zoë" }, { label: "Password" }]);
});

test("a list of fields takes refs, and submit takes a button's text", async ({ agent, open, site }) => {
  const bodies = bodiesAt(site, "/save");
  await open(FORM);
  await agent.call("browser_fill", { fields: [{ selector: await agent.ref('"Name'), value: "Ann" }, { selector: "[name=plan]", value: "Pro" }], submit: "Save and add another" });
  expect(bodies).toEqual([expect.stringMatching(/^name=Ann&.*plan=p&.*more=1$/)]);
});

test("a fill that fails says which fields were set, and sends nothing", async ({ agent, open, site }) => {
  const bodies = bodiesAt(site, "/save");
  const page = await open(FORM);
  const reason = await agent.fails("browser_fill", { fields: { Name: "Ann", Age: 3, Plan: "Gold", Notes: "Late" }, submit: true });
  expect(reason).toMatch(/^Option not found: .*"Plan".*Nothing was submitted.*were set: "Name", "Age"\.$/);
  await page.evaluate("document.forms[0].age.onchange = () => (document.forms[0].elements.name.value = '')");
  expect(await agent.fails("browser_fill", { fields: { Name: "Bo", Age: 4 }, submit: true })).toMatch(/"Name.* has changed it since.*were set: "Age"\.$/);
  expect(await agent.fails("browser_fill", { fields: { Name: "" }, submit: true })).toMatch(/^Rejected: "Name"/);
  expect(bodies).toEqual([]);
  await agent.call("browser_fill", { fields: { Name: "Cy" }, submit: true });
  expect(bodies).toHaveLength(1);
});

test("a field in a frame is judged by the frame's own site", async ({ agent, open, user, newSite }) => {
  const other = await newSite("localhost");
  await user.switchOn(other.origin);
  const inner = other.page("<label>Holder <input></label>");
  const page = await open(`<label>Email <input></label><iframe src="${inner}"></iframe>`);
  await agent.call("browser_fill", { fields: { Email: "a@b.example", Holder: "Ann" } });
  await user.setPermission(other.origin, "emitEvents", false);
  expect(await agent.fails("browser_fill", { fields: { Email: "c@d.example", Holder: "Bo" } })).toMatch(/^Permission denied/);
  expect([await page.inputValue("input"), await page.frame({ url: inner }).inputValue("input")]).toEqual(["a@b.example", "Ann"]);
});

test("radio buttons are found by the words that stand before them", async ({ agent, open }) => {
  const page = await open(`<div><label>Terms:</label><div><label><input type=radio name=t> Cash</label><label><input type=radio name=t id=net> Net</label></div></div>`);
  await agent.call("browser_fill", { fields: { Terms: "Net" } });
  await expect(page.locator("#net")).toBeChecked();
});

test("a write that follows the submit by a promise is the fill's", async ({ agent, openHidden, site }) => {
  bodiesAt(site, "/save");
  await openHidden(`<form onsubmit="event.preventDefault(); Promise.resolve().then(() => fetch('/save', { method: 'POST' }))"><input aria-label=Name><button>Save</button></form>`);
  expect((await agent.call("browser_fill", { fields: { Name: "Ada" }, submit: true })).sent).toEqual(["POST /save 200"]);
});

test("a fill waits for the refresh that a field sets off, which the log does not take for a save", async ({ user, site, agent, open }) => {
  site.route("/refresh", (_, response) => setTimeout(() => response.writeHead(200, { "content-type": "text/javascript" }).end("kind.value = 'None'"), 200));
  const page = await open(`<label>Issue <input onchange="fetch('/refresh', { method: 'POST' }).then((answer) => answer.text()).then(eval)"></label>
    <label>Kind <select id=kind><option>None<option>Design</select></label>
    <fieldset><legend>Notes</legend><textarea></textarea><label><input type=checkbox> Private notes</label></fieldset>`);
  expect(await agent.fails("browser_fill", { fields: { Issue: "17", Kind: "Design", Notes: "Begun", Missing: "x" } })).toContain("Missing");
  expect(await page.evaluate("[kind.value, document.querySelector('textarea').value]")).toEqual(["Design", "Begun"]);
  expect((await user.audit()).at(-1)).toEqual(expect.not.objectContaining({ answer: "accepted" }));
});
