// A page that writes over what a row has entered, before the row's save.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { html, record, run } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { recordByHand, saveRecipe, vary } from "./desk";
import { recipe, stopped } from "./shelf";

const FIELDS = `<label>Status <select name=status><option value=1>New<option value=2>Doing<option value=3>Done</select></label>
  <label>Hours <input name=hours value=8></label><label><input type=checkbox name=open checked> Open</label>`;
const tracker = (code) => `<label>Tracker <select name=tracker onchange="${code}"><option value=1>Bug<option value=2>Feature<option value=3>Support</select></label>`;

async function recordTriage(agent, site, markup, order) {
  const bodies = bodiesAt(site, "/save");
  const fields = { Status: "Done", Hours: "5", Open: false, Tracker: "Support" };
  await record(agent, site.page(`<form method=post action=/save>${markup}<button>Save</button></form>`), async () => {
    for (const label of order) await agent.call("browser_fill", { fields: { [label]: fields[label] } });
    await agent.call("browser_click", { text: "Save" });
  }, { status: "Done", tracker: "Support" });
  bodies.length = 0;
  return bodies;
}

for (const [label, undo] of Object.entries({ Status: "form.status.value = 1", Hours: "form.hours.value = 8", Open: "form.open.checked = true" })) {
  test(`a row is not done if its save has the old value of ${label}`, async ({ site, agent }) => {
    await recordTriage(agent, site, FIELDS + tracker(`if (value == 2) ${undo}`), ["Status", "Hours", "Open", "Tracker"]);
    expect(await recipe(agent, "run", "job", { rows: [{ status: "Doing", tracker: "Support" }] })).toMatchObject({ done: 1 });
    const failure = await stopped(agent, "job", { rows: [{ status: "Doing", tracker: "Feature" }] });
    expect(failure).toContain(`without the value of "${label}"`);
    expect(failure).toContain("It may be saved");
  });
}

test("a value that the form had already must be in the save too", async ({ site, agent }) => {
  await recordTriage(agent, site, FIELDS + tracker("if (value == 2) form.status.value = 2"), ["Status", "Tracker"]);
  expect(await recipe(agent, "run", "job", { rows: [{ status: "New", tracker: "Bug" }] })).toMatchObject({ done: 1 });
  expect(await stopped(agent, "job", { rows: [{ status: "New", tracker: "Feature" }] })).toContain('without the value of "Status"');
});

test("a row of a job that was recorded by hand is not done with an old choice either", async ({ user, site }) => {
  bodiesAt(site, "/save");
  const page = await user.open(site.page(`<form method=post action=/save>${FIELDS}${tracker("if (value == 2) form.status.value = 1")}<button>Save</button></form>`));
  const manager = await recordByHand(user, page, async () => {
    for (const label of ["Status", "Tracker"]) await page.getByLabel(label).press("End");
    await button(page, "Save").click();
    await page.getByText("Saved").waitFor();
  });
  await vary(manager, "Tracker");
  await saveRecipe(manager, "job");
  expect(await run(user, "tracker\nSupport\nFeature\n")).toEqual(["done", "unknown"]);
});

test("a choice that a press hands on, and whose list is then reset, is not lost", async ({ site, agent }) => {
  const bodies = bodiesAt(site, "/save");
  const url = site.page(`<form method=post action=/save>${tracker("")}<input type=hidden name=added>
    <button type=button onclick="form.added.value = form.tracker.value; form.tracker.value = 1">Add</button><button>Save</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_select", { label: "Tracker", value: "Support" });
    for (const text of ["Add", "Save"]) await agent.call("browser_click", { text });
  }, { tracker: "Support" });
  expect(await recipe(agent, "run", "job", { rows: [{ tracker: "Feature" }] })).toMatchObject({ done: 1 });
  expect(bodies.at(-1)).toBe("tracker=1&added=2");
});

test("an edit stays with its field when that goes and the focus moves on", async ({ user, agent, open }) => {
  await open(`<input aria-label=Barcode oninput="if (value.length == 8) { this.replaceWith(value); qty.focus() }"><input id=qty aria-label=Quantity value=7>`);
  await agent.call("browser_type", { label: "Barcode", text: "40123455" });
  await expect.poll(async () => (await user.audit()).at(-1).entered?.map(({ label }) => label)).toEqual(["Barcode"]);
});

test("a row waits for a slow refresh of its form before it enters more", async ({ site, agent }) => {
  let delay = 0;
  site.route("/refresh", (_, response) => sleep(delay).then(() => response.end()));
  const refresh = "fetch('/refresh', { method: 'POST' }).then(() => (form.status.value = 1))";
  const slowLookup = `<script>addEventListener("input", ({ target }) => target.name === "hours" && fetch("/refresh"))</script>`;
  const bodies = await recordTriage(agent, site, FIELDS + tracker(refresh) + slowLookup, ["Tracker", "Status", "Hours"]);
  delay = 5000;
  await recipe(agent, "run", "job", { rows: [{ status: "Doing", tracker: "Feature" }] });
  expect(bodies).toEqual(["status=2&hours=5&open=on&tracker=2"]);
});

test("a paragraph that its editor draws anew at the first letter is in the rehearsal and the log, and must be in the save", async ({ user, site, agent }) => {
  const bodies = bodiesAt(site, "/save");
  const url = site.page(`<p contenteditable role=document aria-label="Empty block" oninput="const next = document.createElement('p');
      Object.assign(next, { contentEditable: true, role: 'document', ariaLabel: 'Paragraph', textContent });
      this.replaceWith(next); next.focus(); getSelection().collapse(next, 1)"></p>
    <form method=post action=/save onsubmit="body.value = document.querySelector('p').textContent.replace(/Lost.*/, '')"><input type=hidden name=body><button>Save</button></form>`);
  await record(agent, url, async () => {
    await agent.call("browser_type", { selector: "p", text: "First words" });
    await agent.call("browser_click", { text: "Save" });
  }, { body: "First words" });
  expect((await user.audit()).flatMap(({ entered }) => entered ?? [])).toEqual([{ label: "Paragraph", was: { text: "" }, now: { text: "First words" } }]);
  expect((await recipe(agent, "run", "job", { dryRun: true, rows: [{ body: "Other words" }] })).rehearsed[0].changes).toEqual(["Paragraph: empty → Other words"]);
  expect(await stopped(agent, "job", { rows: [{ body: "Lost words" }] })).toContain('without the value of "body"');
  expect(bodies).toEqual(["body=First+words", "body="]);
});

test("a filter's field is not held against a form that has one of the same name", async ({ user, site, agent }) => {
  const bodies = bodiesAt(site, "/save");
  const filter = "<form><label>Show <select name=status><option value=all>All<option value=open>Open ones</select></label></form>";
  await record(agent, site.page(`${filter}<form method=post action=/save onsubmit="if (hours.value == 9) elements.status.value = 1">${FIELDS}<button>Save</button></form>`), async () => {
    await agent.call("browser_select", { label: "Show", value: "Open ones" });
    await agent.call("browser_fill", { fields: { Hours: "5", Status: "Doing" }, submit: "Save" });
  }, { hours: "5", status: "Doing" });
  expect(await run(user, "hours,status\n6,Done\n7,\n9,Done\n")).toEqual(["done", "done", "unknown"]);
  expect(bodies.slice(-2)).toEqual(["status=1&hours=7&open=on", "status=1&hours=9&open=on"]);
});

test("a record's own choice is not taken for the draft of a row that was refused", async ({ user, site, agent }) => {
  const bodies = bodiesAt(site, "/save");
  const url = site.route("/edit", (request, response) => html(response, `<form method=post action=/save><label>Hours <input name=hours pattern=[0-9]+></label>
    <label>Priority <select name=priority><option>Normal<option>Low<option ${request.url.endsWith("=1003") ? "selected" : ""}>High</select></label><button>Save</button></form>`));
  await record(agent, `${url}?id=1001`, () => agent.call("browser_fill", { fields: { Priority: "Low", Hours: "5" }, submit: "Save" }), { id: "1001", priority: "Low", hours: "5" });
  expect(await run(user, "id,priority,hours\n1002,High,abc\n1003,,7\n", "--keep-going")).toEqual(["failed", "done"]);
  expect(bodies.at(-1)).toBe("hours=7&priority=High");
});
