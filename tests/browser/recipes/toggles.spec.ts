// A click flips a toggle, and each row's record may have it either way.
import { expect, test } from "../../support";
import { accepting } from "../consent/asked";
import { html, record, run } from "../saves/small-jobs";
import { recordByHand, saveRecipe, vary } from "./desk";

const FLIP = (name) => `onclick="this.${name} = isOn = !isOn"`;
const list = (state, more = "") => `<ul role=listbox aria-multiselectable=true><li role=option id=it aria-selected=${state} ${more}>Urgent<li role=option id=other aria-selected=false>Late</ul>`;
const TOGGLES = {
  "a drawn box": (state) => `<div id=it role=checkbox tabindex=0 aria-checked=${state} ${FLIP("ariaChecked")} onkeydown="event.key == ' ' && this.click()">Urgent</div>`,
  "a switch": (state) => `<button id=it role=switch aria-checked=${state} ${FLIP("ariaChecked")}><span>Urgent</span></button>`,
  "a toggle button": (state) => `<button id=it aria-pressed=${state} ${FLIP("ariaPressed")}>Urgent</button>`,
  "a toggle button among others": (state) => `<button id=it aria-pressed=${state} ${FLIP("ariaPressed")}>Urgent</button><button aria-pressed=true>Late</button>`,
  "a toggle button that is drawn anew": (state) => `<button id=it aria-pressed=${state} onclick="const twin = this.cloneNode(true); twin.ariaPressed = isOn = !isOn; this.replaceWith(twin)">Urgent</button><button aria-pressed=true>Dark</button>`,
  "a menu's box": (state) => `<ul role=menu><li id=it role=menuitemcheckbox aria-checked=${state} onclick="isOn = !isOn; this.remove()">Urgent</ul>`,
  "an option": (state) => list(state, `onclick="isOn = !isOn; this.parentNode.remove()"`),
};

/** Each record is opened with the next of `states`, and is saved with the state that it has then. */
function records(site, toggle, states) {
  const sent = accepting(site, "/send");
  const url = site.route("/record", (_, response) => {
    const state = states.shift() ?? false;
    html(response, `<script>var isOn = ${state}</script><label>Note <input id=note></label>${toggle(state)}
      <button onclick="fetch('/send', { method: 'POST', body: note.value + ' ' + isOn })">Send</button>`);
  });
  return { url, sent };
}

async function byHand(user, { url, sent }, press = (page) => page.locator("#it").click()) {
  const page = await user.open(url);
  const manager = await recordByHand(user, page, async () => {
    await page.getByLabel("Note").pressSequentially("First");
    await press(page);
    await page.getByRole("button", { name: "Send" }).click({ delay: 100 });
    await expect.poll(() => sent).toHaveLength(1);
  });
  await vary(manager, "Note");
  return manager;
}

const byAgent = (agent, { url }) =>
  record(agent, url, async () => {
    await agent.call("browser_type", { label: "Note", text: "First" });
    for (const text of ["Urgent", "Send"]) await agent.call("browser_click", { text });
  }, { note: "First" });

for (const [name, toggle] of Object.entries(TOGGLES))
  for (const by of ["hand", "an agent"])
    for (const ends of name === "an option" ? [true] : [true, false])
      test(`${name} ends ${ends ? "on" : "off"} in every row, as in a recording by ${by}`, async ({ user, site, agent }) => {
        const app = records(site, toggle, [!ends, true, false]);
        await (by === "hand" ? saveRecipe(await byHand(user, app), "job") : byAgent(agent, app));
        expect(await run(user, "note\nOne\nTwo\n")).toEqual(["done", "done"]);
        expect(app.sent).toEqual([`First ${ends}`, `One ${ends}`, `Two ${ends}`]);
      });

test("a drawn box that is ticked by Space is recorded, and can vary", async ({ user, site }) => {
  const app = records(site, TOGGLES["a drawn box"], [false, true, false, true]);
  const manager = await byHand(user, app, (page) => page.locator("#it").press("Space"));
  await vary(manager, "Urgent");
  await saveRecipe(manager, "job");
  expect(await run(user, "note,urgent\nOne,no\nTwo,yes\nThree,yes\n")).toEqual(["done", "done", "done"]);
  expect(app.sent.slice(1)).toEqual(["One false", "Two true", "Three true"]);
});

test("an option that is only highlighted is clicked", async ({ user, site, agent }) => {
  const highlighting = (isFirst) => `${list(isFirst, `onclick="chosen = true"`)}<script>var chosen = false; isOn = { valueOf: () => chosen };
    for (const option of [it, other]) option.onmouseover = () => [it, other].forEach((each) => each.ariaSelected = each == option)</script>`;
  const app = records(site, highlighting, [false, true]);
  await byAgent(agent, app);
  expect(await run(user, "note\nOne\n")).toEqual(["done"]);
  expect(app.sent).toEqual(["First true", "One true"]);
});

test("a pressed button among others is pressed again in every row", async ({ user, site, agent }) => {
  const choice = (state) => `<ul><li><button id=it aria-pressed=${state} onclick="this.ariaPressed = isOn = true">Urgent</button><li><button aria-pressed=${!state}>Late</button></ul>`;
  const app = records(site, choice, [true, false, true]);
  await byAgent(agent, app);
  expect(await run(user, "note\nOne\nTwo\n")).toEqual(["done", "done"]);
  expect(app.sent).toEqual(["First true", "One true", "Two true"]);
});

test("a click that took the choice from another option stops a row in which both are chosen", async ({ user, site, agent }) => {
  const replacing = (state) => `${list(state, `onclick="this.ariaSelected = isOn = true; other.ariaSelected = false"`)}<script>other.ariaSelected = true</script>`;
  const app = records(site, replacing, [false, false, true]);
  await byAgent(agent, app);
  expect(await run(user, "note\nOne\nTwo\n")).toEqual(["done", "failed"]);
  expect(app.sent).toEqual(["First true", "One true"]);
});

test("an option that is chosen beside others stays chosen, where a click only adds or takes out", async ({ user, site, agent }) => {
  const app = records(site, (state) => `${list(state, FLIP("ariaSelected"))}<script>other.ariaSelected = true</script>`, [false, true]);
  await byAgent(agent, app);
  expect(await run(user, "note\nOne\n")).toEqual(["done"]);
  expect(app.sent).toEqual(["First true", "One true"]);
});

const drawn = (role, state, name) => (isOn) => `<div id=it role=${role} tabindex=0 ${state}=${isOn} ${FLIP(name)} onkeydown="this.click()">Urgent</div>`;
for (const [how, toggle, press, ends] of [
  ["Enter on a drawn switch", drawn("switch", "aria-checked", "ariaChecked"), (it) => it.press("Enter"), true],
  ["Space on a drawn button", drawn("button", "aria-pressed", "ariaPressed"), (it) => it.press("Space"), true],
  ["Enter on a menu's box", drawn("menuitemcheckbox", "aria-checked", "ariaChecked"), (it) => it.press("Enter"), true],
  ["Space on an option", (state) => list(state, `tabindex=0 ${FLIP("ariaSelected")} onkeydown="this.click()"`), (it) => it.press("Space"), true],
  ["a double click on an option", () => list(false, `ondblclick="isOn = true"`), (it) => it.dblclick({ delay: 90 }), true],
  ["a double click on a switch", TOGGLES["a switch"], (it) => it.dblclick({ delay: 90 }), false],
])
  test(`${how} leaves every row as it left the recording`, async ({ user, site }) => {
    const app = records(site, toggle, [false, true, false]);
    await saveRecipe(await byHand(user, app, (page) => press(page.locator("#it"))), "job");
    expect(await run(user, "note\nOne\nTwo\n")).toEqual(["done", "done"]);
    expect(app.sent).toEqual([`First ${ends}`, `One ${ends}`, `Two ${ends}`]);
  });

test("an agent's Space leaves a switch on, and a row that finds it partly on stops", async ({ user, site, agent }) => {
  const app = records(site, (state) => TOGGLES["a switch"](state === 1 ? "mixed" : state), [false, true, 1]);
  await record(agent, app.url, async () => {
    await agent.call("browser_type", { label: "Note", text: "First" });
    await agent.call("browser_press", { selector: "#it", key: "Space" });
    await agent.call("browser_click", { text: "Send" });
  }, { note: "First" });
  expect(await run(user, "note\nOne\nTwo\n")).toEqual(["done", "failed"]);
  expect(app.sent).toEqual(["First true", "One true"]);
});

test("an agent's Space leaves one of several toggle buttons off", async ({ user, site, agent }) => {
  const app = records(site, TOGGLES["a toggle button among others"], [true, false]);
  await record(agent, app.url, async () => {
    await agent.call("browser_type", { label: "Note", text: "First" });
    await agent.call("browser_press", { selector: "#it", key: "Space" });
    await agent.call("browser_click", { text: "Send" });
  }, { note: "First" });
  expect(await run(user, "note\nOne\n")).toEqual(["done"]);
  expect(app.sent).toEqual(["First false", "One false"]);
});

test("a double click is two clicks", async ({ user, site }) => {
  const app = records(site, () => `<button id=it onclick="isOn++">More</button>`, []);
  await saveRecipe(await byHand(user, app, (page) => page.locator("#it").dblclick({ delay: 90 })), "job");
  expect(await run(user, "note\nOne\n")).toEqual(["done"]);
  expect(app.sent).toEqual(["First 2", "One 2"]);
});
