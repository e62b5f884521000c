// `sent`: the writes that a call caused, as the server got them.

import { WebSocketServer } from "ws";
import { expect, test } from "../../support";
import { buttonPage, GO } from "../page/helpers";

const answer = (status, headers = {}, body = "") => (_, response) => response.writeHead(status, { "content-type": "text/html", ...headers }).end(body);

test("requests that write are listed in order, and reads and the page's own polls are not", { tag: "@quick" }, async ({ open, agent, site, newSite }) => {
  const other = await newSite();
  const theirs = other.route("/log", answer(200, { "access-control-allow-origin": "*" }));
  for (const [path, handler] of Object.entries({ "/orders": answer(201), "/old": answer(303, { location: "/thanks" }), "/thanks": answer(200), "/poll": answer(200) })) site.route(path, handler);
  await open(buttonPage(
    `await fetch("/orders?token=hush", { method: "post" }); await fetch("/thanks"); await fetch("/old", { method: "PUT" }); await fetch("${theirs}", { method: "POST" });
     navigator.sendBeacon("/poll"); const xhr = new XMLHttpRequest(); xhr.open("DELETE", "/orders"); xhr.send()`,
    `setInterval(() => fetch("/poll", { method: "POST" }), 20)`,
  ));
  const { sent, rejected } = await agent.call("browser_click", GO);
  expect(sent).toEqual(["POST /orders?token=*** 201", "PUT /old → /thanks 200", `POST ${theirs} 200`, "POST /poll", "DELETE /orders 201"]);
  expect(rejected).toBeUndefined();
  expect(site.requests.filter((request) => request === "POST /poll").length).toBeGreaterThan(1);
});

const FORMS = {
  "a button": `<form method=post action=/orders><button id=go>Go</button></form>`,
  "form.submit()": `<form id=f method=post action=/orders><input name=action></form><p id=go onclick="f.submit()">Go</p>`,
  "a form in a shadow root": `<div><template shadowrootmode=open><form><button id=go formmethod=post formaction=/orders>Go</button></form></template></div>`,
};
for (const [name, html] of Object.entries(FORMS)) {
  test(`a post by ${name} is told with where it led, in sent and in the log`, async ({ openHidden, agent, site }) => {
    site.route("/orders", answer(302, { location: "/thanks" }));
    site.page("<h1>Thanks</h1>", { path: "/thanks" });
    const first = (await openHidden(`${html}<script>console.warn("Before")</script>`)).url();
    expect((await agent.call("browser_click", GO)).sent).toEqual(["POST /orders → /thanks 200"]);
    expect(site.requests.filter((request) => request.startsWith("POST"))).toEqual(["POST /orders"]);
    expect((await agent.call("browser_network")).requests).toMatchObject([
      { type: "document", method: "GET", url: first, status: 200, page: first },
      { type: "document", method: "POST", url: `${site.origin}/orders`, redirectedTo: `${site.origin}/thanks`, status: 200 },
    ]);
    expect((await agent.call("browser_console")).messages).toMatchObject([{ message: "Before", page: first }]);
    expect(await agent.call("browser_info")).toMatchObject({ networkRequests: 2, consoleMessages: 1 });
  });
}

test("a post that the page calls off is not told, and one into a frame is", async ({ open, agent, site }) => {
  site.route("/orders", answer(200));
  await open(`<form method=post action=/orders onsubmit="return false"><button>Stay</button></form>
    <form method=post action=/orders target=inner><button>Send</button></form><iframe name=inner></iframe>`);
  expect((await agent.call("browser_click", { text: "Stay" })).sent).toBeUndefined();
  expect((await agent.call("browser_click", { text: "Send" })).sent).toEqual(["POST /orders"]);
  await expect.poll(() => site.requests.filter((request) => request.startsWith("POST"))).toEqual(["POST /orders"]);
});

test("a write before a load, one with no answer and one before a failure are all told", async ({ open, agent, site }) => {
  site.route("/orders", answer(201));
  site.route("/never", () => {});
  const next = site.page(buttonPage("await fetch('/orders', { method: 'POST' }); confirm('More?')", "out.onclick = () => fetch('/never', { method: 'POST' })"));
  await open(buttonPage(`await fetch("/orders", { method: "POST" }); location = "${next}"`));
  expect(await agent.call("browser_click", GO)).toMatchObject({ url: next, sent: ["POST /orders 201"] });
  expect((await agent.call("browser_click", { selector: "#out" })).sent).toEqual(["POST /never unanswered"]);
  expect(await agent.fails("browser_click", GO)).toMatch(/^Dialog dismissed: .*It had sent: POST \/orders 201/);
});

test("a WebSocket's messages are one line", async ({ open, agent }) => {
  const [server, got] = [new WebSocketServer({ host: "127.0.0.1", port: 0 }), []];
  await new Promise((resolve) => server.on("listening", resolve));
  server.on("connection", (socket) => socket.on("message", (data) => socket.send(got.push(`${data}`))));
  const url = `ws://127.0.0.1:${server.address().port}/live`;
  const page = await open(buttonPage("socket.send('a'); socket.send('b')", `window.socket = new WebSocket("${url}")`));
  await page.waitForFunction("socket.readyState === 1");
  expect((await agent.call("browser_click", GO)).sent).toEqual([`WebSocket ${url} 2 messages`]);
  await expect.poll(() => got).toEqual(["a", "b"]);
  server.clients.forEach((socket) => socket.terminate());
  server.close();
});

test("a site's earlier logs reach no other site, and go when it is switched off", async ({ open, agent, user, site, newSite }) => {
  const other = await newSite();
  await user.switchOn(other.origin);
  const page = await open("<script>console.log('Ours')</script>");
  const ours = site.page("<p>Back");
  await page.goto(other.page("<p>Theirs"));
  expect((await agent.call("browser_console")).messages).toEqual([]);
  await page.goto(ours);
  expect((await agent.call("browser_console")).messages).toMatchObject([{ message: "Ours" }]);
  await user.switchOff(site.origin);
  await user.switchOn(site.origin);
  expect((await agent.call("browser_console")).messages).toEqual([]);
});

test("a download that is told as saved is on disk", async ({ open, agent }) => {
  await open(`<a download=a.txt href="data:text/plain,a">Save</a>`);
  expect(await agent.call("browser_click", { text: "Save" })).toMatchObject({ download: { filename: "a.txt", bytes: 1 } });
  expect(agent.savedFiles()).toEqual(["a.txt"]);
});
