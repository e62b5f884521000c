// Whose a write is, and what a yes, an exemption or the user's own input frees.
import { expect, test } from "../../support";
import { bodiesAt } from "../jobs/forms";
import { answer, confirmation, confirmations } from "../ui/screens";
import { FETCH, setSending } from "./writes";

const SAVE = { text: "Save" };
const outcome = (request) => `${request}.then(() => "went", () => "failed")`;
const writesOf = (site) => site.requests.filter((request) => request.includes(" /save"));

const ODD_WRITES = {
  "a link with a token": "<a href=/save?_wpnonce=1f>Save</a>",
  "a form that gets, with a token": "<form action=/save><input type=hidden name=csrf_token value=1f><button>Save</button></form>",
  "a form in a closed shadow root": `<button onclick="inner.requestSubmit()">Save</button><p id=host></p>
    <script>const root = host.attachShadow({ mode: "closed" }); root.innerHTML = "<form method=post action=/save></form>"; var inner = root.firstChild</script>`,
  "a form after document.open()": `<script>onload = () => { document.open(); document.write("<form method=post action=/save><button>Save</button></form>"); document.close() }</script>`,
  "a text that looks like a query": `<button onclick="fetch('/save', { method: 'POST', body: JSON.stringify({ query: '{ a }' }) })">Save</button>`,
};
for (const [way, html] of Object.entries(ODD_WRITES)) {
  test(`${way} is held, and goes once after a yes`, async ({ user, site, agent, open }) => {
    bodiesAt(site, "/save");
    await setSending(user, site, "never");
    await open(html);
    expect([await agent.fails("browser_click", SAVE), writesOf(site)]).toEqual([expect.stringMatching(/^Sending blocked: \w+ \/save/), []]);
    await setSending(user, site, "ask");
    await Promise.all([agent.call("browser_click", SAVE), answer(user, "Send")]);
    await expect.poll(() => writesOf(site)).toHaveLength(1);
  });
}

test("under never, the page's own writes and a form's refresh are dropped and named once", async ({ user, site, agent, open }) => {
  await setSending(user, site, "never");
  await open(`<label>Size <select onchange="fetch('/refresh', { method: 'POST' })"><option>Small<option>Large</select></label>
    <a href=${site.page("<script>fetch('/beat', { method: 'POST', body: new URLSearchParams({ action: 'tick' }) })</script>")}>Next</a>`);
  expect((await agent.call("browser_fill", { fields: { Size: "Large" } })).held).toEqual(["POST /refresh"]);
  expect((await agent.call("browser_fill", { fields: { Size: "Small" } })).held).toBeUndefined();
  expect((await agent.call("browser_click", { text: "Next" })).held).toEqual(["POST /beat?action=tick"]);
  expect(await agent.fails("browser_tabs", { op: "open", url: "/save?_wpnonce=1f" })).toMatch(/^Sending blocked: GET \/save/);
  expect(site.requests.filter((request) => /^POST|save/.test(request))).toEqual([]);
});

test("under never, fetchLater and a service worker send nothing", async ({ user, site, agent, open }) => {
  await setSending(user, site, "never");
  site.file("/service.js", `onmessage = ({ source }) => ${outcome(FETCH)}.then((said) => source.postMessage(said))`);
  const tab = await open(`<button onclick="fetchLater('/save', { method: 'POST', activateAfter: 0 }); service.postMessage(1)">Save</button>
    <script>navigator.serviceWorker.register("/service.js"); navigator.serviceWorker.ready.then(({ active }) => (window.service = active));
      navigator.serviceWorker.onmessage = ({ data }) => (document.title = data)</script>`);
  await tab.waitForFunction("window.service");
  await agent.call("browser_click", SAVE);
  await expect(tab).toHaveTitle("failed");
  expect(writesOf(site)).toEqual([]);
});

test("the user's input frees neither a running call's write nor values that were refused", async ({ user, site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  await setSending(user, site, "ask");
  const tab = await open(`<label>Title <input id=field></label><button onclick="save()">Save</button><p>Elsewhere</p>
    <script>var save = () => ${outcome("fetch('/save', { method: 'POST', body: field.value })")}</script>`);
  const call = agent.fails("browser_fill", { fields: { Title: "Not for you" }, submit: "Save" });
  await confirmation(user);
  await tab.keyboard.press("PageDown");
  await answer(user, "Don't send");
  await call;
  await tab.getByText("Elsewhere").click();
  const [autosave] = await Promise.all([tab.evaluate("save()"), answer(user, "Don't send")]);
  expect([autosave, bodies]).toEqual(["failed", []]);
  await tab.getByRole("button").click();
  await expect.poll(() => bodies).toEqual(["Not for you"]);
});

test("an exemption covers one operation, and a yes opens nothing for a worker", async ({ user, site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  await setSending(user, site, "ask");
  const worker = site.file("/worker.js", `${outcome(FETCH)}.then(postMessage)`);
  const tab = await open(["Preview", "Save"].map((name) => `<button onclick="fetch('/save', { method: 'POST', body: new URLSearchParams({ action: '${name}' }) })">${name}</button>`).join(""));
  await Promise.all([agent.call("browser_click", { text: "Preview" }), answer(user, "If this only searches or previews, always let it through")]);
  await Promise.all([agent.call("browser_click", SAVE), answer(user, "Send")]);
  expect(await tab.evaluate(`new Promise((done) => (new Worker("${worker}").onmessage = ({ data }) => done(data)))`)).toBe("failed");
  expect(bodies).toEqual(["action=Preview", "action=Save"]);
});

test("a write whose page leaves or gives up fails by name, and its question goes", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(`<button onclick="fetch('/save', { method: 'POST', signal: AbortSignal.timeout(1500) })">Hurry</button>
    <button onclick="fetch('/save', { method: 'POST', keepalive: true }); location = '${site.page("Next")}'">Save</button>`);
  expect(await agent.fails("browser_click", { text: "Hurry" })).toMatch(/^Sending blocked: POST \/save/);
  expect(await agent.fails("browser_click", SAVE)).toMatch(/^Sending blocked: POST \/save/);
  await expect.poll(() => confirmations(user)).toEqual([]);
  expect(writesOf(site)).toEqual([]);
});

test("no question stays for a write of a frame that was left, or one that a page makes as it goes", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  const frame = site.page(`<button onclick="fetch('/save', { method: 'POST' })">Save</button>`);
  const tab = await open(`<iframe src=${frame}></iframe><input aria-label=Note id=note><a href=${site.page("Next")}>Next</a>
    <script>onpagehide = () => fetch("/save", { method: "POST", body: note.value, keepalive: true })</script>`);
  const call = agent.fails("browser_click", SAVE);
  await confirmation(user);
  await tab.frames()[1].goto(site.page("Another"));
  await expect.poll(() => confirmations(user)).toEqual([]);
  expect(await call).toMatch(/^Sending blocked: POST \/save/);
  await agent.call("browser_type", { label: "Note", text: "Parting words" });
  await tab.goto(site.page("Elsewhere"));
  await expect.poll(async () => JSON.stringify(await user.audit())).toMatch(/Parting words[^]*gave it up|gave it up[^]*Parting words/);
  await expect.poll(() => confirmations(user)).toEqual([]);
  expect(writesOf(site)).toEqual([]);
});

test("a form that posts into a frame goes after each yes", async ({ user, site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  await setSending(user, site, "ask");
  await open("<form method=post action=/save target=sink><input type=hidden name=a value=1><button>Save</button></form><iframe name=sink></iframe>");
  for (const count of [1, 2]) {
    await Promise.all([agent.call("browser_click", SAVE), answer(user, "Send")]);
    await expect.poll(() => bodies).toHaveLength(count);
  }
  await open(`<iframe src=${site.page(`<iframe src=${site.page("<form method=post action=/save target=_parent><button>Save</button></form>")}></iframe>`)}></iframe>`);
  await Promise.all([agent.call("browser_click", SAVE), answer(user, "Send")]);
  await expect.poll(() => bodies).toHaveLength(3);
});

test("a write that was held is the one that the page would have sent", async ({ user, site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  const url = site.page(`<form method=post action=/save accept-charset=Shift_JIS><input type=hidden name=_charset_><input name=a value=&#x65e5;><button>Post</button></form>
    <button onclick="const request = new XMLHttpRequest(); request.open('POST', '/save'); request.send({ toString: () => 'own text' })">Send</button>`);
  for (const sending of ["allow", "ask"]) {
    await setSending(user, site, sending);
    await open(url);
    for (const text of ["Send", "Post"]) await Promise.all([agent.call("browser_click", { text }), sending === "ask" && answer(user, "Send")]);
  }
  expect(bodies).toEqual([0, 1].flatMap(() => ["own text", "_charset_=Shift_JIS&a=%93%FA"]));
});

test("a write that comes after its call is told in the next result", async ({ site, agent, open }) => {
  const bodies = bodiesAt(site, "/save");
  const tab = await open(`<input aria-label=Note id=note><button>Idle</button>`);
  await agent.call("browser_type", { label: "Note", text: "Late words" });
  await tab.evaluate("fetch('/save', { method: 'POST', body: note.value }).then((answer) => answer.text())");
  expect([(await agent.call("browser_click", { text: "Idle" })).sent, bodies]).toEqual([["POST /save 200 (of an earlier call)"], ["Late words"]]);
});
