// Questions and the log in the page's own words, and a yes that holds for one element.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { answer, button, closePopup, confirmation, confirmations, openManager, openPopup } from "../ui/screens";

const INVOICES = `<table>${[1041, 1042, 1043].map((number) => `<tr><td>Invoice ${number}<td>9.50<td><button id=d${number} onclick="deleted.push(this.id); fetch('/delete', { method: 'POST' })">Delete</button>`).join("")}</table>
  <script>var deleted = []</script>`;
const SENTENCE = 'Click the button "Delete" in the row "Invoice 1042"';
const askFirst = (user, site) => user.change({ change: "setAskFirst", origin: site.origin, on: true });

test("the log has a call's element and writes, and tells it in one sentence", async ({ user, site, agent, open }) => {
  bodiesAt(site, "/delete");
  await open(INVOICES);
  await agent.call("browser_click", { selector: "#d1042" });
  await agent.read();
  const { target, sent } = (await user.audit()).at(-2);
  expect([target, sent]).toEqual([{ role: "button", name: "Delete", within: "Invoice 1042" }, ["POST /delete 200"]]);
  const manager = await openManager(user, "log");
  await expect(manager.locator("tbody").first()).toContainText(/test.*Writes: 1.*Read the page/);
  await manager.getByRole("checkbox", { name: "Only writes" }).check();
  await expect(manager.locator("#log-view summary")).toHaveText([SENTENCE]);
  await expect(manager.getByText("#d1042")).toBeHidden();
  await manager.getByText(SENTENCE).click();
  await expect(manager.getByText("#d1042")).toBeVisible();
});

test("the question names and marks the element, and its selector is one click away", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  const page = await open(INVOICES);
  const call = agent.call("browser_click", { selector: "#d1042" });
  const window = await confirmation(user);
  await expect(window.locator("#action")).toContainText(SENTENCE);
  await expect(window.getByText("#d1042")).toBeHidden();
  await expect(page.locator("#d1042")).toHaveCSS("outline-color", "rgb(232, 113, 10)");
  await window.getByText("Technical details").filter({ visible: true }).click();
  await expect(window.getByText("#d1042")).toBeVisible();
  await answer(user, "Allow");
  await call;
  expect(await page.evaluate("[deleted, document.getAnimations().length]")).toEqual([["d1042"], 0]);
});

const changes = {
  "is drawn anew": "d1042.replaceWith(d1042.cloneNode(true))",
  "has another name": "d1042.textContent = 'Delete all'",
  "is in another row": "d1042.closest('tr').cells[0].textContent = 'Invoice 7'",
};
for (const [name, change] of Object.entries(changes)) {
  test(`a yes does not hold for an element that ${name}`, async ({ user, site, agent, open }) => {
    await askFirst(user, site);
    const page = await open(INVOICES);
    const call = agent.fails("browser_click", { selector: "#d1042" });
    await confirmation(user);
    await page.evaluate(change);
    await answer(user, "Allow");
    expect(await call).toMatch(/^Not actionable: the element that the user said yes to/);
    expect(await page.evaluate("deleted")).toEqual([]);
  });
}

test("the question names the element that will be pressed, whatever text the caller gave", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  await open(INVOICES);
  const call = agent.fails("browser_click", { selector: "#d1042", text: "Cancel" });
  await expect((await confirmation(user)).locator("#action")).toContainText(SENTENCE);
  await answer(user, "Deny");
  await call;
  expect((await user.audit()).at(-1)).toMatchObject({ outcome: "denied", target: { within: "Invoice 1042" } });
  expect((await user.audit()).at(-1).unanswered).toBeUndefined();
  expect(await agent.fails("browser_click", { text: "Missing" })).toMatch(/^Element not found/);
});

test("a batch asks once for the steps that can be described, with no secret", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  const next = site.page(`<button onclick="document.title = 'Done'">Finish</button>`);
  const page = await open(`<form action=${next}><label>Name <input name=a></label><label>Word <input type=password></label><label>Card <input></label><button>Go on</button></form>`);
  const steps = [
    { tool: "browser_type", params: { label: "Card", text: "4111 1111 1111 1111" } },
    { tool: "browser_fill", params: { fields: { Name: "Ada", Word: "hush" }, submit: "Go on" } },
    { tool: "browser_click", params: { text: "Finish" } },
  ];
  const call = agent.raw("browser_batch", { steps });
  const window = await confirmation(user);
  await expect(window.getByRole("listitem")).toHaveText([
    'Type a secret into the field "Card"', 'Set the field "Name" to "Ada"', 'Set the field "Word" to a secret', 'Click the button "Go on"',
  ]);
  expect(await window.content()).not.toMatch(/hush|4111/);
  await answer(user, "Allow");
  await expect((await confirmation(user)).locator("#action")).toHaveText('Click the button "Finish"');
  await answer(user, "Allow");
  expect((await call).isError).toBeFalsy();
  await expect(page).toHaveTitle("Done");
  expect(confirmations(user)).toEqual([]);
  expect(JSON.stringify(await user.audit())).not.toMatch(/hush|4111/);
});

test("an allowance shows in the popup, and is ended there", async ({ user, site, agent, open }) => {
  await askFirst(user, site);
  const page = await open(INVOICES);
  await Promise.all([agent.call("browser_click", { selector: "#d1041" }), answer(user, "Allow for ten minutes")]);
  const popup = await openPopup(user, page);
  await button(popup, "Ask again").click();
  await expect(popup.getByText("Not asking until")).toBeHidden();
  await closePopup(popup);
  await Promise.all([agent.fails("browser_click", { selector: "#d1042" }), answer(user, "Deny")]);
  expect(await page.evaluate("deleted")).toEqual(["d1041"]);
});
