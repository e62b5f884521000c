// Ask first and the log say just what is done.
import { expect, test } from "../../support";
import { answer, confirmation, openManager } from "../ui/screens";
import { asked, log } from "./asked";

const askFirst = (user, site) => user.change({ change: "setAskFirst", origin: site.origin, on: true });

const step = (tool, params) => ({ tool: `browser_${tool}`, params });

test("a typed text is quoted whole, whatever it begins with", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  await open(`<label>Filter <input></label>`);
  const question = await asked(user, agent.raw("browser_type", { label: "Filter", text: "label:bug is:open" }), "Allow");
  expect(question.steps[0]).toContain("label:bug");
});

test("every choice is listed", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  const names = [..."ABCDEFGHIJKL"].map((l) => `Team ${l}`);
  await open(`<label>Share with <select multiple>${names.map((n) => `<option>${n}`).join("")}</select></label>`);
  const question = await asked(user, agent.raw("browser_select", { label: "Share with", value: names }), "Allow");
  expect(question.steps[0]).toContain("Team L");
});

test("the log knows what a call with long parameters did", async ({ user, site, agent }) => {
  await agent.call("browser_tabs", { op: "open", url: site.page("hi") + "?filter=" + "abc,".repeat(600) });
  expect((await log(user, 1))[0]).toContain("new tab");
});

test("the page's words in the log hold no selector", async ({ user, agent, open }) => {
  await open(`<form method=post action=/save><label>Name <input name=n></label><div><div><input id=fld_x7 required></div></div><button>Save</button></form>`);
  await agent.raw("browser_fill", { fields: { Name: "Ada" }, submit: true });
  expect((await log(user, 1))[0]).toContain('The page said "Please');
});

test("the log says that a wait was for a text to go", async ({ user, agent, open }) => {
  await open(`<p>Hi</p>`);
  await agent.raw("browser_wait", { text: "Saving", gone: true });
  expect((await log(user, 1))[0]).toContain('Wait until "Saving" is gone');
});

test("the log is searched by the time that it shows", async ({ user, agent, open }) => {
  await open("<p>Hi"); await agent.read();
  const manager = await openManager(user, "log");
  const time = await manager.locator(".entry time").first().textContent();
  await manager.getByRole("searchbox").fill("qqqq");
  await expect(manager.locator(".entry")).toHaveCount(0);
  await manager.getByRole("searchbox").fill(time);
  await expect(manager.locator(".entry").first()).toContainText(time);
});

const LATER = {
  "a field that holds another text": [`<label>Note <input id=note value=Ada></label><button onclick="note.value = 'Bo'">Next</button>`, step("type", { label: "Note", text: "New", clear: true }), 'Replace "Bo"'],
  "a dialog that says something else": [`<button onclick="what.textContent = 'Invoice 2 goes.'">Next</button><dialog open aria-label=Sure><p id=what>Invoice 1 goes.</p><button>Yes</button></dialog>`, step("click", { text: "Yes" }), "Invoice 2 goes."],
};
for (const [name, [html, later, words]] of Object.entries(LATER)) {
  test(`a batch asks again when it reaches ${name}`, async ({ user, site, agent, open }) => {
    await askFirst(user, site);
    await open(html);
    const call = agent.fails("browser_batch", { steps: [step("click", { text: "Next" }), later] });
    await answer(user, "Allow");
    await expect((await confirmation(user)).locator("#action")).toContainText(words);
    await answer(user, "Deny");
    await call;
  });
}

const ELSEWHERE = {
  "another route": [`<button onclick="history.pushState(0, '', '/bob')">Next</button><button>Delete</button>`, step("click", { text: "Delete" })],
  "a field that has gone": [`<button onclick="note.remove()">Next</button><label id=note>Note <input></label>`, step("fill", { fields: { Note: "New" } })],
};
for (const [name, [html, later]] of Object.entries(ELSEWHERE)) {
  test(`a batch's yes does not reach ${name}`, async ({ user, site, agent, open }) => {
    await askFirst(user, site);
    await open(html);
    const call = agent.fails("browser_batch", { steps: [step("click", { text: "Next" }), later] });
    for (const reply of ["Allow", "Deny"]) await answer(user, reply);
    expect(await call).toMatch(/^User denied/);
  });
}

test("a yes does not hold for a frame's field whose row has changed", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  const page = await open(`<label>Name <input></label><iframe src=${site.page("<table><tr><td id=row>Invoice 1<td><input id=amount aria-label=Amount></table>")}></iframe>`);
  const call = agent.fails("browser_fill", { fields: { Name: "Ada", Amount: "5" } });
  await confirmation(user);
  await page.frames()[1].evaluate("row.textContent = 'Invoice 7'");
  await answer(user, "Allow");
  expect([await call, await page.frames()[1].evaluate("amount.value")]).toEqual([expect.stringMatching(/^Not actionable/), ""]);
});
