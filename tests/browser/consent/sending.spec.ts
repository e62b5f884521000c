// The Sending setting, judged by what the server got.
import { addressOf, expect, STRICT_CSP, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { answer, button, closePopup, confirmation, confirmations, openPopup } from "../ui/screens";
import { BODY, FETCH, page, setSending, WRITES } from "./writes";

const SAVE = { text: "Save" };

for (const [way, html] of Object.entries(WRITES)) {
  test(`${way} is blocked, refused, then sent once and unchanged`, async ({ user, site, agent, open }) => {
    const bodies = bodiesAt(site, "/save");
    await setSending(user, site, "never");
    const tab = await open(page(html));
    const url = tab.url();
    expect(await agent.fails("browser_click", SAVE)).toMatch(/^Sending blocked: (POST|PUT|PATCH) \/save\n/);
    if (html.includes("document.title")) await expect(tab).toHaveTitle("TypeError");

    await setSending(user, site, "ask");
    await tab.reload();
    const [refusal] = await Promise.all([agent.fails("browser_click", SAVE), answer(user, "Don't send")]);
    expect(refusal).toMatch(/^Sending blocked: \w+ \/save. The user said no/);
    expect([bodies, await addressOf(tab)]).toEqual([[], url]);

    await tab.reload();
    const call = agent.call("browser_click", SAVE);
    await expect((await confirmation(user)).locator("#raw")).toContainText(/\/save[^]*aZoë 1/);
    await answer(user, "Send");
    expect((await call).sent).toEqual([expect.stringMatching(/^\w+ \/save( 200)?$/)]);
    await expect.poll(() => bodies).toEqual([BODY]);
  });
}

test.describe("never", () => {
  let bodies;
  test.beforeEach(async ({ user, site }) => {
    bodies = bodiesAt(site, "/save");
    await setSending(user, site, "never");
  });

  test("an agent searches and pages, by GET, by GraphQL and by what the user lets through", { tag: "@quick" }, async ({ user, site, agent, open }) => {
    const [queries, searches] = [bodiesAt(site, "/graphql"), bodiesAt(site, "/search")];
    const tab = await open(`<form><button name=page value=2>Next</button></form><button onclick="fetch('/search?q=1', { method: 'POST', body: 'q' })">Find</button>
      ${["query", "mutation"].map((kind) => `<button onclick="fetch('/graphql', { method: 'POST', body: JSON.stringify({ query: '${kind} { a }' }) })">${kind}</button>`)}`);
    expect((await agent.call("browser_click", { text: "Next" })).url).toContain("page=2");
    await agent.call("browser_click", { text: "query" });
    expect(await agent.fails("browser_click", { text: "mutation" })).toMatch(/^Sending blocked: POST \/graphql/);
    await agent.fails("browser_click", { text: "Find" });
    const popup = await openPopup(user, tab);
    await button(popup.locator(".offer", { hasText: "POST /search" }), "Always let through").click();
    await expect(popup.getByText("Lets through POST /search")).toBeVisible();
    await closePopup(popup);
    await agent.call("browser_click", { text: "Find" });
    expect([queries, searches]).toEqual([['{"query":"query { a }"}'], ["q"]]);
  });

  test("a late autosave is blocked and logged, and the user's own work goes", async ({ user, agent, open }) => {
    const tab = await open(`<input oninput="window.autosave = () => fetch('/save', { method: 'POST', body: value }).then(() => 'went', () => 'failed')"><form method=post action=/save><input name=a></form>`);
    const url = tab.url();
    await agent.call("browser_type", { selector: "input", text: "Draft" });
    expect(await tab.evaluate("autosave()")).toBe("failed");
    expect((await user.audit()).at(-1)).toMatchObject({ action: "send", caller: "mcp:test", params: { write: "POST /save" }, outcome: "denied" });
    await tab.locator("[name=a]").press("Enter");
    await expect.poll(() => bodies).toEqual(["a="]);
    await tab.waitForURL(/save/);
    await tab.goto(url);
    await agent.call("browser_type", { selector: "input", text: "b" });
    expect(await tab.evaluate("autosave()")).toBe("failed");
  });

  test("a tab in which an agent has only read is the user's", async ({ agent, open }) => {
    const tab = await open("<p>Text");
    await agent.read();
    await tab.evaluate(FETCH);
    expect(bodies).toEqual(["x"]);
  });

  test("a synchronous request fails for an agent, and goes for the user", async ({ agent, open }) => {
    const tab = await open(`<button onclick="const request = new XMLHttpRequest(); request.open('POST', '/save', false); request.send('x')">Save</button>`);
    expect(await agent.fails("browser_click", SAVE)).toMatch(/^Sending blocked: POST \/save/);
    expect(bodies).toEqual([]);
    await tab.getByRole("button").click();
    await expect.poll(() => bodies).toEqual(["x"]);
  });

  test("frames, new tabs, a page's first script, beacons and workers send nothing until the user takes over", async ({ user, site, newSite, agent, open }) => {
    const stranger = await newSite("localhost");
    const foreign = bodiesAt(stranger, "/hit");
    const loading = site.page(`<script nonce=test>window.outcome = ${FETCH}.then(() => "went", () => "failed")</script>`, { headers: STRICT_CSP });
    const worker = site.file("/worker.js", `${FETCH}.then(() => "went", () => "failed").then(postMessage)`);
    const tab = await open(`<a href=${loading} target=_blank>Open</a><iframe src=${site.page(WRITES["a form"])}></iframe><button onclick="window.outcomes = others()">Others</button>
      <script>const others = () => Promise.all([navigator.sendBeacon("/save", "b"), fetch("${stranger.origin}/hit", { method: "POST", mode: "no-cors" }).then(() => "went", () => "failed"),
        new Promise((resolve) => new Worker("${worker}").onmessage = ({ data }) => resolve(data))])</script>`);
    expect(await agent.fails("browser_click", SAVE)).toMatch(/^Sending blocked: POST \/save/);
    await agent.call("browser_click", { text: "Others" });
    expect(await tab.evaluate("outcomes")).toEqual([true, "failed", "failed"]);
    await agent.call("browser_click", { text: "Open" });
    expect(await (await user.pageAt(loading)).evaluate("outcome")).toBe("failed");
    expect([bodies, foreign]).toEqual([[], []]);

    await tab.bringToFront();
    await tab.getByText("Others").click({ delay: 100 });
    await expect.poll(() => [bodies.toSorted(), foreign]).toEqual([["b", "x"], [""]]);
  });

  test("it holds after the worker was killed", async ({ user, agent, open }) => {
    const tab = await open("<button>Count</button>");
    await agent.call("browser_click", { text: "Count" });
    const session = await user.context.newCDPSession(await user.ownPage());
    await session.send("ServiceWorker.enable");
    await session.send("ServiceWorker.stopAllWorkers");
    expect(await tab.evaluate(`${FETCH}.then(() => "went", () => "failed")`)).toBe("failed");
    await tab.getByRole("button").click();
    await tab.evaluate(FETCH);
    expect(bodies).toEqual(["x"]);
  });
});

test.describe("ask", () => {
  test.beforeEach(({ user, site }) => setSending(user, site, "ask"));

  test("a form of twenty fields and a file costs one question, with its secrets masked", async ({ user, site, agent, openHidden }) => {
    const bodies = bodiesAt(site, "/save");
    const names = Array.from({ length: 20 }, (_, place) => `f${place}`);
    await openHidden(`<form method=post action=/save enctype=multipart/form-data onformdata="event.formData.append('file', new File([new Uint8Array([0, 255])], 'a.bin'))">
      ${names.map((name) => `<input name=${name} aria-label=${name} type=${name === "f3" ? "password" : "text"}>`).join("")}<button name=go value=1>Save</button></form>`);
    const fields = Object.fromEntries(names.map((name) => [name, `value of ${name}.`]));
    const call = agent.call("browser_fill", { fields, submit: true });
    const window = await confirmation(user);
    await expect(window.locator("#raw dd")).toHaveText([...names.map((name) => (name === "f3" ? "[filled]" : fields[name])), "1", "a.bin"]);
    await answer(user, "Send");
    expect(await call).toMatchObject({ sent: ["POST /save 200"] });

    await user.change({ change: "setSending", origin: site.origin, sending: "allow" });
    await agent.call("browser_tabs", { op: "back" });
    await agent.call("browser_fill", { fields, submit: true });
    const [held, plain] = bodies.map((body) => body.replaceAll(body.split("\r\n")[0], ""));
    expect([bodies.length, held]).toEqual([2, plain]);
    expect((await user.audit()).filter(({ action }) => action === "send")).toMatchObject([{ outcome: "ok", params: { write: "POST /save" } }]);
  });

  test("a form that the page takes over is asked about only for what it really sends", async ({ user, site, agent, open }) => {
    const bodies = bodiesAt(site, "/save");
    await open(`<form method=post action=/never onsubmit="event.stopImmediatePropagation(); event.preventDefault(); ${FETCH}"><button>Save</button></form>`);
    await Promise.all([agent.call("browser_click", SAVE), answer(user, "If this only searches or previews, always let it through")]);
    await agent.call("browser_click", SAVE);
    expect([bodies, confirmations(user)]).toEqual([["x", "x"], []]);
    expect(site.requests).not.toContain("POST /never");
  });

  test("no answer fails the write, and is logged as that", async ({ user, site, agent, open }) => {
    const bodies = bodiesAt(site, "/save");
    const tab = await open(page(WRITES.fetch));
    expect(await agent.fails("browser_click", SAVE)).toMatch(/^Sending blocked: POST \/save\n.*no answer/);
    await expect(tab).toHaveTitle("TypeError");
    expect(bodies).toEqual([]);
    expect((await user.audit()).slice(-2)).toMatchObject([{ action: "browser_click", unanswered: true }, { action: "send", unanswered: true }]);
  });
});
