// browser_batch, and browser_wait across documents.

import { addressOf, expect, test } from "../../support";

const FORM = `<input><button onclick="saved = document.querySelector('input').value">Save</button>`;
const type = { tool: "browser_type", params: { selector: "input", text: "hello" } };
const save = { tool: "browser_click", params: { text: "Save" } };

test("steps run in order, each with its own entry", async ({ user, site, agent }) => {
  const url = site.page(FORM);
  const { steps } = await agent.call("browser_batch", { steps: [{ tool: "browser_tabs", params: { op: "open", url } }, type, save] });
  expect(steps).toHaveLength(3);
  expect(await (await user.pageAt(url)).evaluate(() => saved)).toBe("hello");
  const actions = (await user.audit()).map(({ action, outcome }) => `${action} ${outcome}`);
  expect(actions.slice(-4)).toEqual(["browser_batch ok", "browser_tabs ok", "browser_type ok", "browser_click ok"]);
});

test("a batch stops at the first refusal, and says which steps ran", { tag: "@quick" }, async ({ open, agent }) => {
  const page = await open(FORM);
  const reason = await agent.fails("browser_batch", { steps: [type, { tool: "browser_navigate", params: { route: "/" } }, save] });
  expect(reason).toMatch(/^Permission denied: writeStore.*step 2 of 3.*1 browser_type/);
  expect(await page.inputValue("input")).toBe("hello");
  expect(await page.evaluate(() => window.saved)).toBeUndefined();
  await agent.call("browser_batch", { steps: [save] });
  expect(await page.evaluate(() => window.saved)).toBe("hello");
});

test("a batch past its limits runs no step", async ({ open, agent }) => {
  const page = await open(FORM);
  expect(await agent.fails("browser_batch", { steps: Array(51).fill(type) })).toMatch(/^Invalid params: .*50/);
  const nested = { tool: "browser_batch", params: { steps: [type] } };
  expect(await agent.fails("browser_batch", { steps: [type, nested] })).toMatch(/^Invalid params: .*nested/);
  expect(await page.inputValue("input")).toBe("");
});

test("a wait goes on through a navigation, by way of a site that is off", async ({ user, site, newSite, open, agent }) => {
  const back = site.page("<h1>Welcome back</h1>");
  const signIn = (await newSite()).page(`<script>setTimeout(() => (location = "${back}"), 600)</script>`);
  const page = await open("<h1>Signed out</h1>");
  const waiting = agent.call("browser_wait", { text: "Welcome back", timeout: 30_000 });
  await expect.poll(async () => (await user.audit()).at(-1).action).toBe("browser_wait");
  await page.evaluate((url) => (location.href = url), signIn);
  await waiting;
  expect(await addressOf(page)).toBe(back);
});
