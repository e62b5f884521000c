// The content script runs as wasm where a page allows that, and as JavaScript elsewhere. A page can tell neither.

import { expect, STRICT_CSP, test } from "../../support";
import { breakNextCall } from "../../support/break-call";

const WATCHER = `<script nonce="test">
  window.seen = [];
  addEventListener("securitypolicyviolation", (event) => seen.push(event.violatedDirective));
  new MutationObserver((records) => seen.push(...records.flatMap(({ removedNodes }) => [...removedNodes].map(({ nodeName }) => nodeName))))
    .observe(document, { subtree: true, childList: true });
</script>`;
const REPORTED = "script-src 'nonce-test'; report-uri /report";

const loadedAhead = async (user) => {
  const scripts = await (await user.ownPage()).evaluate(() => chrome.scripting.getRegisteredContentScripts());
  return scripts.map(({ id }) => id).filter((id) => id.startsWith("content"));
};

/** Opens a page on a site where the agent is at work already. */
async function openNext({ user, site, agent }, html, options) {
  await agent.call("browser_tabs", { op: "open", url: site.page("First") });
  await expect.poll(() => loadedAhead(user)).toEqual(["content-wasm.js"]);
  const url = site.page(html, options);
  const { tab } = await agent.call("browser_tabs", { op: "open", url });
  return { tab, page: await user.pageAt(url) };
}

/** Runs a function beside the content script, in each frame of a tab. */
async function beside(user, tab, func) {
  const injection = `{ target: { tabId: ${tab}, allFrames: true }, func: ${func} }`;
  return (await (await user.worker()).evaluate(`chrome.scripting.executeScript(${injection})`)).map(({ result }) => result);
}

/** The form that does a read in each frame, by the stack at its call of a built-in. */
async function forms(user, agent, tab) {
  await beside(user, tab, () => {
    const builtIn = getComputedStyle;
    window.getComputedStyle = (...args) => ((globalThis.stack = new Error().stack), builtIn(...args));
  });
  await agent.read();
  return (await beside(user, tab, () => globalThis.stack)).map((stack) => (stack.includes("wasm://") ? "wasm" : "JavaScript"));
}

test("a page with no CSP gets wasm, in its frames too, and sees nothing of how", async ({ user, site, agent }) => {
  const frames = `<iframe srcdoc="<p>Inline"></iframe><iframe src="${site.page("<p>Loaded")}"></iframe>`;
  const { tab, page } = await openNext({ user, site, agent }, `${WATCHER}<p>Top</p>${frames}`);
  expect(await forms(user, agent, tab)).toEqual(["wasm", "wasm", "wasm"]);
  expect(await agent.read()).toMatch(/Top[^]*Inline[^]*Loaded/);
  expect(await page.evaluate("[seen, frames.length, history.length]")).toEqual([[], 2, 1]);

  await page.evaluate(() => document.querySelector("iframe").remove());
  expect(await page.evaluate("seen")).toEqual(["IFRAME"]);
});

for (const [name, headers, form] of [
  ["forbids wasm", { "content-security-policy": `${STRICT_CSP["content-security-policy"]}; frame-src 'none'; report-uri /report` }, "JavaScript"],
  ["only reports wasm", { "content-security-policy-report-only": REPORTED }, "wasm"],
]) {
  test(`a page whose CSP ${name} gets ${form}, and no violation`, async ({ user, site, agent }) => {
    const { tab, page } = await openNext({ user, site, agent }, `${WATCHER}<p>Guarded</p>`, { headers });
    expect(await forms(user, agent, tab)).toEqual([form]);
    await expect.poll(() => loadedAhead(user)).toEqual([form === "wasm" ? "content-wasm.js" : "content.js"]);
    expect(await page.evaluate("seen")).toEqual([]);
    expect(site.requests).not.toContain("POST /report");

    await beside(user, tab, () => WebAssembly.compile(new Uint8Array([0, 97, 115, 109, 1, 0, 0, 0])).catch(() => {}));
    await expect.poll(() => page.evaluate("seen")).toEqual(["script-src"]);
    await expect.poll(() => site.requests).toContain("POST /report");
  });
}

test("a CSP in a meta element comes after the wasm is compiled", async ({ user, site, agent }) => {
  const policy = `<meta http-equiv="content-security-policy" content="script-src 'nonce-test'">`;
  const { tab, page } = await openNext({ user, site, agent }, `${policy}${WATCHER}<p>Guarded</p>`);
  expect(await forms(user, agent, tab)).toEqual(["wasm"]);
  expect(await page.evaluate("seen")).toEqual([]);
});

for (const [form, headers] of [["wasm", {}], ["JavaScript", STRICT_CSP]]) {
  test(`as ${form}, the script reads a page that makes its memory grow, and is replaced after an exception`, async ({ user, site, agent }) => {
    const rows = Array.from({ length: 8000 }, (_, row) => `<p>Row ${row} ${"of many words ".repeat(30)}</p>`).join("");
    const { tab, page } = await openNext({ user, site, agent }, `<input type="checkbox" aria-label="Agree">${rows}`, { headers });
    expect((await agent.read({ budget: 0 })).match(/Row \d+ of/g)).toHaveLength(8000);

    await beside(user, tab, breakNextCall);
    expect(await agent.fails("browser_click", { selector: "input" })).toMatch(/Nothing was done/);
    await agent.call("browser_click", { selector: "input" });
    await expect(page.locator("input")).toBeChecked();
    expect(await forms(user, agent, tab)).toEqual([form]);
  });
}
