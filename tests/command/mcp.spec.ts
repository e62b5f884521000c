// What MCP clients do, with the official one.

import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import { Agent } from "../support";
import { expect, run, test } from "./support";

test("every schema compiles as draft-07 and as 2020-12, and `tools` prints the same list", async ({ home }) => {
  const agent = await Agent.connect(home);
  const { tools } = await agent.client.listTools();
  await agent.close();
  expect(tools).toHaveLength(26);
  for (const { inputSchema, annotations } of tools) {
    for (const Validator of [Ajv, Ajv2020]) expect(() => new Validator().compile(inputSchema)).not.toThrow();
    expect(inputSchema).not.toHaveProperty("anyOf");
    expect(annotations.readOnlyHint).toEqual(expect.any(Boolean));
  }
  expect(JSON.parse((await run(home, "tools")).stdout)).toEqual(tools);
});

test("arguments sent as strings act as what they spell", async ({ agent, open }) => {
  const page = await open(`<form onsubmit="window.sent = true; return false"><input></form>
    <script>for (let line = 0; line < 9; line++) console.log(line)</script>`);
  await agent.call("browser_type", { selector: "input", text: "tea", submit: "false" });
  expect(await page.evaluate(() => [document.querySelector("input").value, window.sent])).toEqual(["tea", undefined]);
  expect((await agent.call("browser_console", { limit: "5" })).messages).toHaveLength(5);
  expect(await agent.fails("browser_console", { limit: "many" })).toMatch(/^Invalid params: 'limit' must be/);
});

test("a cancelled batch stops before its next input", async ({ user, agent, open }) => {
  const page = await open(`<button onclick="window.clicks = (window.clicks ?? 0) + 1">Buy</button>`);
  const click = { tool: "browser_click", params: { text: "Buy" } };
  const steps = [click, { tool: "browser_wait", params: { text: "Ready", timeout: 45_000 } }, click];
  const stop = new AbortController();
  const batch = agent.raw("browser_batch", { steps }, { signal: stop.signal });
  const entry = async (name) => (await user.audit()).find(({ action }) => action === name);
  await expect.poll(() => entry("browser_wait")).toBeTruthy();
  stop.abort();
  await expect(batch).rejects.toThrow();
  await expect.poll(async () => (await entry("browser_wait")).reason).toMatch(/^Cancelled/);
  await page.evaluate(() => document.body.append("Ready"));
  await agent.read();
  expect(await page.evaluate(() => window.clicks)).toBe(1);
});

test("a text far over its limit is refused by name, and logged", async ({ user, agent, open }) => {
  await open("<input>");
  expect(await agent.fails("browser_type", { selector: "input", text: "a".repeat(30 << 20) })).toMatch(/^Invalid params: .*1 MB/);
  expect((await user.audit()).at(-1)).toMatchObject({ action: "browser_type", outcome: "error" });
});
