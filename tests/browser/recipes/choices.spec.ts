// A row stores the choice that its cell names, and nothing of another row's.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { body, html, record, run } from "../saves/small-jobs";
import { button } from "../ui/screens";
import { recordByHand, saveRecipe, vary } from "./desk";
import * as oneForm from "./one-form";
import { command, file } from "./shelf";

function form(site, fields, script = "") {
  const saved = [];
  site.route("/done", (_, response) => html(response, "<h1>Created</h1>"));
  site.route("/save", async (request, response) => {
    saved.push(Object.fromEntries(new URLSearchParams(await body(request))));
    response.writeHead(303, { location: "/done" }).end();
  });
  const page = `<form method=post action=/save><label>Subject <input name=subject></label>${fields}<button>Create</button></form><script>${script}</script>`;
  return { saved, url: site.route("/new", (_, response) => html(response, page)) };
}

const doing = (agent, steps) => async () => {
  for (const [tool, params] of [["type", { label: "Subject", text: "First" }], ...steps, ["click", { text: "Create" }]]) await agent.call(`browser_${tool}`, params);
};
const rehearse = async (user, csv) => (await command(user, "run", "job", "--csv", file(user, "rows.csv", csv), "--dry-run")).stdout;
const TWINS = `<label>Category <select name=kind><optgroup label=Hardware><option value=1>Printer<option value=2>Other</optgroup>
  <optgroup label=Software><option value=3>Mail<option value=4>Other</optgroup></select></label>`;

test("a label that two options have is ambiguous, and a recipe keeps the one that was chosen", async ({ user, site, agent, open }) => {
  const { url, saved } = form(site, TWINS);
  await open(url);
  expect(await agent.fails("browser_select", { label: "Category", value: "Other" })).toMatch(/^Ambiguous.*"2".*"4"/);
  await record(agent, url, doing(agent, [["select", { label: "Category", value: "4" }]]), { subject: "First" });
  expect(await run(user, "subject\nOne\n")).toEqual(["done"]);
  expect(saved[1]).toEqual({ subject: "One", kind: "4" });
});

test("so does a recording by hand", async ({ user, site }) => {
  const { url, saved } = form(site, TWINS);
  const page = await user.open(url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Subject").pressSequentially("First");
    await page.getByLabel("Category").press("End");
    await button(page, "Create").click();
    await page.getByText("Created").waitFor();
  });
  await vary(manager, "Subject");
  await saveRecipe(manager, "job");
  expect(await run(user, "subject\nOne\n")).toEqual(["done"]);
  expect(saved[1]).toEqual({ subject: "One", kind: "4" });
});

const suggesting = (site) => form(
  site,
  "<input type=hidden name=owner><label>Owner <input id=who role=combobox aria-expanded=false aria-controls=people></label><ul id=people role=listbox></ul>",
  `const pick = (option) => { who.value = who.form.owner.value = option.textContent; who.ariaExpanded = false; people.replaceChildren() };
  who.onclick = who.oninput = () => {
    who.ariaExpanded = true;
    people.innerHTML = ["Bo Moss Jr", "Bo Moss", "Cy Young"].filter((name) => name.includes(who.value)).map((name) => "<li role=option>" + name).join("");
  };
  people.onclick = (event) => pick(event.target);
  who.onkeydown = (event) => { if (event.key == "Enter") event.preventDefault(), people.firstChild && pick(people.firstChild) }`,
);

test("Enter takes the suggestion that the cell names, or none", async ({ user, site, agent }) => {
  const { url, saved } = suggesting(site);
  const steps = [["click", { selector: "#who" }], ["type", { selector: "#who", text: "Cy Young" }], ["press", { key: "Enter" }]];
  await record(agent, url, doing(agent, steps), { subject: "First", owner: "Cy Young" });
  expect(await run(user, "subject,owner\nEmpty,\nPrefix,Bo Moss\nAbsent,Zed\nPart,Bo Mo\n", "--keep-going")).toEqual(["done", "done", "failed", "failed"]);
  expect(saved.slice(1)).toEqual([{ subject: "Empty", owner: "" }, { subject: "Prefix", owner: "Bo Moss" }]);
});

test("after a fixed text, Enter takes what it took in the recording", async ({ user, site, agent }) => {
  const { url, saved } = suggesting(site);
  await record(agent, url, doing(agent, [["type", { selector: "#who", text: "Bo Moss" }], ["press", { key: "Enter" }]]), { subject: "First" });
  expect(await run(user, "subject\nOne\n")).toEqual(["done"]);
  expect(saved.map(({ owner }) => owner)).toEqual(["Bo Moss Jr", "Bo Moss Jr"]);
});

test("a field's default is no draft, though a rehearsed row has that value", async ({ user, site, agent }) => {
  const { url, saved } = form(site, "<label>Count <input name=count value=1></label>");
  await record(agent, url, doing(agent, [["type", { label: "Count", text: "120", clear: true }]]), { subject: "First", count: "120" });
  const csv = "subject,count\nBolts,\nNuts,1\n";
  await rehearse(user, csv);
  expect(await run(user, csv)).toEqual(["done", "done"]);
  expect(saved.slice(1).map(({ count }) => count)).toEqual(["1", "1"]);
});

test("a rehearsal shows a clicked option, and a click that ticked a box never unticks one", async ({ user, site, agent }) => {
  const { url, saved } = form(
    site,
    `<input type=hidden name=priority><button type=button aria-haspopup=listbox aria-expanded=false onclick="levels.hidden = false">Priority</button>
    <ul id=levels role=listbox hidden onclick="document.forms[0].priority.value = event.target.textContent; hidden = true"><li role=option>High<li role=option>Urgent</ul>
    <label><input type=checkbox name=editors checked> Editors</label><label><input type=checkbox name=admins> Admins</label>`,
  );
  await record(agent, url, doing(agent, ["Priority", "High", "Admins"].map((text) => ["click", { text }])), { subject: "First", priority: "High", group: "Admins" });
  const csv = "subject,priority,group\nOne,Urgent,Editors\n";
  expect(await rehearse(user, csv)).toContain("Priority: not known → Urgent");
  expect(await run(user, csv)).toEqual(["done"]);
  expect(saved[1]).toEqual({ subject: "One", priority: "Urgent", editors: "on" });
});

test("a row with an empty cell does not store another row's draft", async ({ user, site, agent }) => {
  const { url, saved } = form(
    site,
    "<label>Notes <textarea id=notes name=notes></textarea></label>",
    `notes.value = localStorage.draft ?? ""; notes.oninput = () => localStorage.draft = notes.value; onsubmit = () => localStorage.clear()`,
  );
  await record(agent, url, doing(agent, [["type", { label: "Notes", text: "A note" }]]), { subject: "First", notes: "A note" });
  const csv = "subject,notes\nOne,\nTwo,Only for two\n";
  await rehearse(user, csv);
  expect(await run(user, csv, "--keep-going")).toEqual(["failed", "done"]);
  expect(await run(user, csv, "--resume")).toEqual(["done", "done"]);
  expect(saved.slice(1)).toEqual([{ subject: "Two", notes: "Only for two" }, { subject: "One", notes: "" }]);
});

const SIZES = `<input type=hidden name=more><div id=list role=combobox tabindex=0 aria-label=More aria-expanded=false aria-controls=sizes onclick="sizes.hidden = false; this.ariaExpanded = true">Choose</div>
  <ul id=sizes role=listbox hidden onclick="f.more.value = event.target.dataset.value; list.textContent = event.target.textContent; hidden = true; list.ariaExpanded = false">
  <li role=option data-value=1>36<li role=option data-value=2>38<li role=option data-value=3>40</ul>`;

for (const [kind, field, recorded, label, id] of [
  ["a group of numbers", oneForm.group("radio", ["1", "5", "10"]), "1", "5", "3"],
  ["a list that is not native", SIZES, "36", "38", "3"],
])
  test(`in ${kind}, a cell that is no label is not taken for an id`, async ({ site, agent }) => {
    const got = accepting(site, "/send");
    await oneForm.recordFill(agent, site.page(oneForm.form(oneForm.SUBJECT + field)), { Subject: "First", More: recorded });
    expect(await oneForm.run(agent, { rows: [{ subject: "Alpha", more: label }, { subject: "Beta", more: id }] })).toMatch(/row 2.*Option not found/);
    expect(got.slice(1)).toEqual(["subject=Alpha&more=2"]);
  });

test("a list that was filled by an id goes on taking ids", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  await oneForm.recordFill(agent, site.page(oneForm.form(oneForm.SUBJECT + SIZES)), { Subject: "First", More: "2" });
  expect(await oneForm.run(agent, { rows: [{ subject: "Alpha", more: "3" }] })).toContain('"done":1');
  expect(got.slice(1)).toEqual(["subject=Alpha&more=3"]);
});

test("so does one whose id is the label of another list's choice", async ({ site, agent }) => {
  const got = accepting(site, "/send");
  const guests = "<label>Guests <select name=guests><option>1<option>2<option>3</select></label>";
  const url = site.page(oneForm.form(SIZES + guests));
  await record(agent, url, () => agent.call("browser_fill", { fields: { More: "2", Guests: "2" }, submit: "Send" }), { more: "2" });
  expect(await oneForm.run(agent, { rows: [{ more: "3" }] })).toContain('"done":1');
  expect(new URLSearchParams(got[1]).get("more")).toBe("3");
});
