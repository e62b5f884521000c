// A row that leaves a field alone does not store what another row left there.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { record } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { recordByHand, saveRecipe, vary } from "./desk";
import { form, group, recordFill, run, SUBJECT } from "./one-form";

const PEOPLE = ["Ada Byron", "Bo Moss", "Cy Lee"];
const KEEPS_TICKS = `<script>for (const box of f.more) box.checked = localStorage.more?.includes(box.value);
  f.oninput = () => localStorage.more = new FormData(f).getAll("more")</script>`;

for (const [kind, field, first, second] of [
  ["number", "<input name=more type=number>", "125", "500"],
  ["date", "<input name=more type=date>", "2031-01-02", "2031-05-05"],
  ["list", "<select name=more><option value=''>nobody<option>Ada Byron<option>Bo Moss</select>", "Ada Byron", "bo moss"],
  ["date and time", "<input name=more type=datetime-local>", "2031-01-02T10:00", "2031-05-05 09:30"],
  ["masked", `<input name=more oninput="value = value.replace(/^(\\d{3})(\\d)/, '$1-$2')">`, "555-1234", "5559876"],
])
  test(`a rehearsed row's draft in a ${kind} field stops a row that leaves it alone`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    const url = site.page(`${form(`${SUBJECT}<label>More ${field}</label>`, "localStorage.clear()")}
      <script>f.more.value = localStorage.more ?? ""; f.oninput = () => localStorage.more = f.more.value</script>`);
    await recordFill(agent, url, { Subject: "First", More: first });
    await run(agent, { rows: [{ subject: "Beta", more: second }], dryRun: true });
    expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
    expect(got).toHaveLength(1);
  });

test("so does a draft in a field that takes two cells", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const url = site.page(`${form(`${SUBJECT}<label>Contact <input name=more></label>`, "localStorage.clear()")}
    <script>f.more.value = localStorage.more ?? ""; f.oninput = () => localStorage.more = f.more.value</script>`);
  const fill = () => agent.call("browser_fill", { fields: { Subject: "First", Contact: "Cy Young" }, submit: "Send" });
  await record(agent, url, fill, { subject: "First", given: "Cy", family: "Young" });
  await run(agent, { rows: [{ subject: "Beta", given: "Bo", family: "Moss" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", given: "", family: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("a draft's tick stops a row that ticks another box of its group, and not its own row", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await record(agent, site.page(form(SUBJECT + group("checkbox", PEOPLE), "localStorage.clear()") + KEEPS_TICKS), async () => {
    await agent.call("browser_type", { label: "Subject", text: "First" });
    for (const text of ["Ada Byron", "Send"]) await agent.call("browser_click", { text });
  }, { subject: "First", more: "Ada Byron" });
  await run(agent, { rows: [{ subject: "Beta", more: "Cy Lee" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "Bo Moss" }] })).toContain("which another row typed");
  await run(agent, { rows: [{ subject: "Beta", more: "Cy Lee" }] });
  expect(got.slice(1)).toEqual(["subject=Beta&more=3"]);
});

test("a draft of several choices stops a row too", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const url = site.page(`${form(`${SUBJECT}<label>More <select name=more multiple><option>Red<option>Green<option>Blue</select></label>`, "localStorage.clear()")}
    <script>for (const option of f.more) option.selected = localStorage.more?.includes(option.text); f.oninput = () => localStorage.more = new FormData(f).getAll("more")</script>`);
  await recordFill(agent, url, { Subject: "First", More: "Red" });
  await run(agent, { rows: [{ subject: "Beta", more: "Green; Blue" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test.describe(() => {
  test.use({ ownBrowser: {} });

  test("so does one from before a restart, in a field that the row's own choice brings up", async ({ user, site, agent }) => {
    const got = accepting(site, "/send");
    const fields = `<label>Kind <select name=kind onchange="box.hidden = value != 'Bug'"><option>Task<option>Bug</select></label><label id=box hidden>More <input name=more></label>`;
    const url = site.page(`${form(`${SUBJECT}${fields}`, "localStorage.clear()")}
      <script>f.more.value = localStorage.more ?? ""; f.oninput = () => localStorage.more = f.more.value</script>`);
    await recordFill(agent, url, { Subject: "First", Kind: "Bug", More: "One text" });
    await run(agent, { rows: [{ subject: "Beta", kind: "Bug", more: "Only for Beta" }], dryRun: true });
    await user.restart();
    expect(await run(agent, { rows: [{ subject: "Alpha", kind: "Bug", more: "" }] })).toContain("which another row typed");
    await (await user.open(url)).evaluate("localStorage.clear()");
    expect(await run(agent, { rows: [{ subject: "Alpha", kind: "Bug", more: "" }] })).toContain('"done":1');
    expect(got.slice(1)).toEqual(["subject=Alpha&kind=Bug&more="]);
  });
});

for (const [type, cell] of [["radio", "bo moss"], ["checkbox", "Bo Moss; Cy Lee"]])
  test(`so does one in a group of type ${type}, and its own row is done`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    await recordFill(agent, site.page(form(SUBJECT + group(type, PEOPLE), "localStorage.clear()") + KEEPS_TICKS), { Subject: "First", More: "Ada Byron" });
    await run(agent, { rows: [{ subject: "Beta", more: cell }], dryRun: true });
    expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
    expect(await run(agent, { rows: [{ subject: "Beta", more: cell }, { subject: "Alpha", more: "" }] })).toContain('"done":2');
    expect(got.slice(2)).toEqual(["subject=Alpha"]);
  });

test("so does one in radio buttons that were recorded by hand", async ({ user, site, agent }) => {
  const got = accepting(site, "/send");
  const page = await user.open(site.page(form(SUBJECT + group("radio", PEOPLE), "localStorage.clear()") + KEEPS_TICKS));
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("First");
    await page.getByLabel("Ada Byron").click();
    await button(page, "Send").click();
    await expect.poll(() => got).toHaveLength(1);
  });
  await vary(manager, "Subject");
  const review = manager.locator("#review");
  await review.getByRole("checkbox", { name: "Varies", checked: false }).first().click();
  await review.getByRole("textbox", { name: "Column" }).nth(1).fill("more");
  await saveRecipe(manager, "job");
  await run(agent, { rows: [{ subject: "Beta", more: "Bo Moss" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("so does one that comes with a choice of the same fill", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const fields = `<label>Kind <select name=kind onchange="f.more.value = localStorage[value] ?? ''"><option>None<option>Bug<option>Task</select></label>
    <label>More <input name=more oninput="localStorage[f.kind.value] = value"></label>`;
  await recordFill(agent, site.page(form(SUBJECT + fields, "localStorage.clear()")), { Subject: "First", Kind: "Bug", More: "One text" });
  await run(agent, { rows: [{ subject: "Beta", kind: "Task", more: "Only for Beta" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", kind: "Task", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("looking for a draft enters no value twice", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const fields = `<label>Item <select onchange="lines.insertAdjacentHTML('beforeend', value + '<input type=hidden name=item value=' + value + '>'); selectedIndex = 0">
    <option>Add<option>Pump<option>Valve</select></label><p id=lines></p>
    <label>Kind <select name=kind onchange="box.hidden = value != 'Gift'"><option>Plain<option>Gift</select></label><label id=box hidden>More <input name=more></label>`;
  await recordFill(agent, site.page(form(fields)), { Item: "Pump", Kind: "Gift", More: "One text" });
  await run(agent, { rows: [{ item: "Pump", kind: "Gift", more: "Happy day" }], dryRun: true });
  expect(await run(agent, { rows: [{ item: "Valve", kind: "Plain", more: "" }] })).toContain('"done":1');
  expect(got.slice(1)).toEqual(["item=Valve&kind=Plain&more="]);
});

const recordSteps = (agent, url, steps, params) =>
  record(agent, url, async () => {
    for (const [tool, given] of [...steps, ["click", { text: "Send" }]]) await agent.call(`browser_${tool}`, given);
  }, params);

test("a draft that a later step brings up stops the row before its save", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const fields = `<label>More <input name=more></label><label>Kind <select name=kind onchange="localStorage[value] = f.more.value ||= localStorage[value] ?? ''"><option>None<option>Bug<option>Task</select></label>`;
  const steps = [["type", { label: "More", text: "One text" }], ["select", { label: "Kind", value: "Bug" }]];
  await recordSteps(agent, site.page(form(fields, "localStorage.clear()")), steps, { kind: "Bug", more: "One text" });
  await run(agent, { rows: [{ kind: "Task", more: "Only for Beta" }], dryRun: true });
  expect(await run(agent, { rows: [{ kind: "Task", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("so does a box that another row has clicked", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const url = site.page(form(SUBJECT + group("checkbox", PEOPLE), "localStorage.clear()") + KEEPS_TICKS);
  await recordSteps(agent, url, [["type", { label: "Subject", text: "First" }], ["click", { text: "Ada Byron" }]], { subject: "First", more: "Ada Byron" });
  await run(agent, { rows: [{ subject: "Beta", more: "Cy Lee" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("a record's own choice is no draft of the row for another record", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const links = ["Pump", "Valve", "Hose"].map((name, place) => {
    const owners = PEOPLE.map((person, own) => `<option ${own === place ? "selected" : ""}>${person}`).join("");
    return `<p><a href="${site.page(form(`${SUBJECT}<label>Owner <select name=owner>${owners}</select></label>`), { path: `/items/${place}` })}">${name}</a>`;
  });
  const steps = [["click", { text: "Pump" }], ["fill", { fields: { Subject: "First", Owner: "Bo Moss" } }]];
  await recordSteps(agent, site.page(links.join("")), steps, { item: "Pump", subject: "First", owner: "Bo Moss" });
  const rows = [{ item: "Hose", subject: "Alpha", owner: "" }, { item: "Valve", subject: "Beta", owner: "Cy Lee" }];
  await run(agent, { rows, dryRun: true });
  expect(await run(agent, { rows })).toContain('"done":2');
  expect(got.slice(1)).toEqual(["subject=Alpha&owner=Cy+Lee", "subject=Beta&owner=Cy+Lee"]);
});

test("a box that the row's other cell ticks is no draft", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const steps = [["click", { text: "Ada Byron" }], ["click", { text: "Bo Moss" }]];
  await recordSteps(agent, site.page(form(group("checkbox", PEOPLE))), steps, { first: "Ada Byron", second: "Bo Moss" });
  const rows = [{ first: "Cy Lee", second: "" }, { first: "Ada Byron", second: "Cy Lee" }];
  await run(agent, { rows, dryRun: true });
  expect(await run(agent, { rows })).toContain('"done":2');
  expect(got.slice(1)).toEqual(["more=3", "more=1&more=3"]);
});

test("a draft stops a row whose other cell has the same word", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const urgent = group("radio", ["Yes", "No"]).replace("More", "Urgent").replaceAll("name=more", "name=urgent");
  await recordFill(agent, site.page(form(urgent + group("radio", ["Yes", "No"]), "localStorage.clear()") + KEEPS_TICKS), { Urgent: "No", More: "Yes" });
  await run(agent, { rows: [{ urgent: "No", more: "Yes" }], dryRun: true });
  expect(await run(agent, { rows: [{ urgent: "Yes", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});

test("so does one on a numbered page that every row passes", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const second = site.page(form(group("radio", PEOPLE), "localStorage.clear()") + KEEPS_TICKS, { path: "/new/step/2" });
  const steps = [["fill", { fields: { Subject: "First" }, submit: "Next" }], ["fill", { fields: { More: "Ada Byron" } }]];
  await recordSteps(agent, site.page(`${SUBJECT}<button onclick="location = '${second}'">Next</button>`), steps, { subject: "First", more: "Ada Byron" });
  await run(agent, { rows: [{ subject: "Beta", more: "Bo Moss" }], dryRun: true });
  expect(await run(agent, { rows: [{ subject: "Alpha", more: "" }] })).toContain("which another row typed");
  expect(got).toHaveLength(1);
});
