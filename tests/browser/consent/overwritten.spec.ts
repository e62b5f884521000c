// A page may write over a field after an agent has filled it, or reset it after sending it.
import { expect, test } from "../../support";
import { accepting, asked, POST } from "./asked";
import { setSending } from "./writes";

const DOUBTED = "This could not be recognised in what is sent.";

test.beforeEach(async ({ user, site }) => {
  accepting(site, "/save");
  await setSending(user, site, "ask");
});

test("a value that the page has emptied is doubted, though another field has it too", async ({ user, agent, open }) => {
  await open(`${POST}<label>Billing city <input id=bill></label><label>Delivery city <input id=city></label>
    <label>Country <select id=country onchange="city.value = ''"><option>None<option>France</select></label>
    <button onclick="post('/save', { billTo: bill.value, shipTo: city.value, country: country.value })">Save</button>`);
  await agent.call("browser_fill", { fields: { "Billing city": "Lyon", "Delivery city": "Lyon" } });
  await agent.call("browser_select", { label: "Country", value: "France" });
  const { changes } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(changes.filter((change) => change.includes(DOUBTED))).toEqual([expect.stringContaining("Delivery city")]);
});

test("a number that the page has put back is doubted", async ({ user, agent, open }) => {
  await open(`${POST}<label>Count <input id=count value=1></label><label>Price <input id=price value=10></label><button onclick="price.value = 10">List price</button>
    <button onclick="post('/save', { count: +count.value, price: +price.value })">Save</button>`);
  await agent.call("browser_fill", { fields: { Count: "5", Price: "5" } });
  await agent.call("browser_click", { text: "List price" });
  const { changes } = await asked(user, agent.raw("browser_click", { text: "Save" }));
  expect(changes.filter((change) => change.includes(DOUBTED))).toEqual([expect.stringContaining("Price")]);
});

test("what a form is reset to after sending is not shown as saved", async ({ user, agent, open }) => {
  await open(`${POST}<label>Hours <input id=hours></label><button onclick="post('/save', { minutes: hours.value * 60, pause: 0 }); hours.value = 0">Save</button>`);
  const { changes } = await asked(user, agent.raw("browser_fill", { fields: { Hours: "2" }, submit: "Save" }));
  expect(changes).toEqual([expect.stringMatching(/^Hours: empty → 2/)]);
});
