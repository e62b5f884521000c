// A question and the log tell only the edits that a save really has, and none that a page has taken back.
import { expect, test } from "../../support";
import { accepting, asked, log, POST } from "./asked";
import { setSending } from "./writes";

test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

const click = (agent, text) => agent.raw("browser_click", { text });

test("an edit that was cancelled is not shown for the dialog's next record", async ({ user, agent, open }) => {
  await open(`${POST}<button onclick="edit('Porto', 'admin')">Edit Ada</button><button onclick="edit('Lisbon', 'guest')">Edit Bo</button>
    <dialog id=box><label>Town <input id=town name=town></label><label>Role <select id=rank name=role><option value=guest>Guest<option value=admin>Admin</select></label>
    <button onclick="box.close()">Cancel</button><button onclick="post('/save', { town: town.value, role: rank.value })">Save</button></dialog>
    <script>var edit = (...values) => ([town.value, rank.value] = values, box.showModal())</script>`);
  await click(agent, "Edit Ada");
  await agent.call("browser_fill", { fields: { Role: "Guest" }, submit: "Cancel" });
  await click(agent, "Edit Bo");
  const { changes, others } = await asked(user, agent.raw("browser_fill", { fields: { Town: "Faro" }, submit: "Save" }));
  expect([changes, others]).toEqual([["Town: Lisbon → Faro"], ["Role: Guest"]]);
});

test("a dialog that keeps its edits may be opened again", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><button type=button onclick="box.showModal()">Sharing</button><button>Save</button>
    <dialog id=box><label>Owner <input name=owner value=Ada></label><button type=button onclick="box.close()">Done</button></dialog></form>`);
  await click(agent, "Sharing");
  await agent.call("browser_fill", { fields: { Owner: "Mallory" }, submit: "Done" });
  for (const text of ["Sharing", "Done"]) await click(agent, text);
  expect((await asked(user, click(agent, "Save"))).changes).toEqual(["Owner: Ada → Mallory"]);
});

test("a form that shows its next record has lost nothing, and sends all its rows", async ({ user, agent, open }) => {
  const row = (name) => `<tr><td>${name}<td><input id=${name} name=count aria-label=Count value=1><td><button id=save${name}>Save</button>`;
  await open(`<button onclick="document.forms[0].assignee.value = ''">Next</button>
    <form method=post action=/save><input type=hidden name=assignee value=4><table>${row("Bolts")}${row("Nuts")}</table></form>`);
  await click(agent, "Next");
  await agent.call("browser_fill", { fields: { "#Bolts": "500" } });
  const { changes } = await asked(user, agent.raw("browser_click", { selector: "#saveNuts" }));
  expect(changes).toEqual([expect.stringContaining("Bolts · Count: 1 → 500")]);
});

test("a tick that Reset undid is no change, and one that is taken back after a save is", async ({ user, site, agent, open }) => {
  accepting(site, "/save");
  await open(`${POST}<form onsubmit="post('/save', { shared: shared.checked }); return false"><label><input type=checkbox name=shared checked> Public</label>
    <button type=reset>Reset</button><button>Save</button></form>`);
  const changes = [];
  for (const before of [["Public", "Reset"], ["Public"], ["Public"]]) {
    for (const text of before) await click(agent, text);
    changes.push((await asked(user, click(agent, "Save"), "Send")).changes);
  }
  expect(changes).toEqual([[], ["Public: ticked → not ticked"], ["Public: not ticked → ticked"]]);
});

test("radio buttons that a script draws are one field", async ({ user, agent, open }) => {
  await open(`${POST}<div role=radiogroup aria-label=Plan onclick="for (const each of children) each.ariaChecked = each == event.target; window.plan = event.target.textContent">
    <button role=radio aria-checked=true>Free</button><button role=radio>Team</button><button role=radio>Enterprise</button></div>
    <button onclick="post('/save', { plan })">Save</button>`);
  for (const plan of ["Enterprise", "Team"]) await click(agent, plan);
  expect((await asked(user, click(agent, "Save"))).changes).toEqual(["Plan: Free → Team"]);
});

test("what a button has removed from a form is shown", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><input type=hidden name=assignee value=4><input type=password name=word value=unchanged9 aria-label=Password>
    <label>Groups <select multiple name=groups><option selected>Admins<option selected>Staff</select></label>
    <button type=button onclick="form.assignee.value = ''; form.groups.selectedIndex = -1">Remove all</button><button>Save</button></form>`);
  await agent.call("browser_click", { selector: "[type=password]" });
  await click(agent, "Remove all");
  expect((await asked(user, click(agent, "Save"))).changes).toEqual(["Groups: Admins, Staff → empty", "assignee: 4 → empty"]);
});

test("a row's values stand under that row's labels, and a booked session is no secret", async ({ user, agent, open }) => {
  const row = (name, price) => `<tr><td>${name}<td><input name=price aria-label=Price value=${price}><td><button onclick="post('/save', { price: '${price}', session: { time: '14:00' } })">Save</button>`;
  await open(`${POST}<table><tr><th>Item<th>Price<th>${row("Bolts", "2.00")}${row("Nuts", "95.00")}</table>`);
  const { others, unshown } = await asked(user, agent.raw("browser_click", { text: "Save", within: "Nuts" }));
  expect([others, unshown]).toEqual([["Nuts · Price: 95.00"], ["session.time: 14:00"]]);
});

test("a long text whose end is not sent is doubted", async ({ user, agent, open }) => {
  const terms = [...Array(40).keys()].map((number) => `term${number}`).join(" ");
  await open(`${POST}<div contenteditable role=textbox aria-label=Terms>${terms}</div><button onclick="post('/save', { html: '<p>${terms}</p>' })">Save</button>`);
  const { changes } = await asked(user, agent.raw("browser_fill", { fields: { Terms: `${terms} unsent` }, submit: "Save" }));
  expect(changes[0]).toContain("recognised");
});

test("a question names the button that Enter, or a fill with no button's name, presses", async ({ user, site, agent, open }) => {
  await open(`<form method=post action=/save><label>Title <input name=title></label><button name=op value=1>Publish</button><button>Keep as draft</button></form>`);
  const typing = agent.raw("browser_type", { label: "Title", text: "Seal", submit: true });
  await expect((await user.pageAt(user.extensionUrl("confirm.html"))).locator("#cause")).toContainText("Publish");
  await asked(user, typing);
  await user.change({ change: "setAskFirst", origin: site.origin, on: true });
  const { steps } = await asked(user, agent.raw("browser_fill", { fields: { Title: "Pump" }, submit: true }), "Deny");
  expect(steps.at(-1)).toContain("Publish");
});

test("the log does not credit a refused edit to another form's save", async ({ user, site, agent, open }) => {
  accepting(site, "/comments");
  const form = (path, label) => `<form onsubmit="post('${path}', [this[0].value]); return false"><label>${label} <input></label><button>Save</button></form>`;
  await open(POST + form("/salary", "Salary") + form("/comments", "Comment"));
  await asked(user, agent.raw("browser_fill", { fields: { Salary: "9000" }, submit: true }));
  await asked(user, agent.raw("browser_fill", { fields: { Comment: "Please review" }, submit: true }), "Send");
  expect((await log(user, 4)).find((entry) => entry.includes("Please review"))).not.toContain("9000");
});
