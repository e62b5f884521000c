// Sending holds a socket's message however the page comes to send it.
import { WebSocketServer } from "ws";
import { expect, test } from "../../support";
import { told } from "../saves/small-jobs";
import { answer, confirmation } from "../ui/screens";
import { setSending } from "./writes";

const FIELD = "<label>Name <input id=field></label>";
let server, address, heard, connected, handshake;

test.beforeEach(async ({ user, site }) => {
  [heard, handshake] = [[], Promise.resolve()];
  server = new WebSocketServer({ host: "127.0.0.1", port: 0, verifyClient: (_, admit) => void handshake.then(() => admit(true)) });
  await new Promise((resolve) => server.on("listening", resolve));
  address = `ws://127.0.0.1:${server.address().port}/live`;
  connected = new Promise((resolve) => server.on("connection", (socket) => resolve(socket.on("message", (data) => heard.push(`${data}`)))));
  await setSending(user, site, "never");
});
test.afterEach(() => server.close());

async function heardAtClose() {
  const socket = await connected;
  await expect.poll(() => socket.readyState).toBe(socket.CLOSED);
  return heard;
}

for (const [last, wanted] of [["text", ["pong"]], ["binary", ["pong"]], ["goodbye", ["pong", "bye"]]]) {
  test(`a socket's own messages go, but for one that carries a typed text: ${last}`, async ({ site, agent, open }) => {
    await open(site.page(`${FIELD}<script>const live = new WebSocket("${address}");
      live.onmessage = ({ data }) => {
        live.send({ ping: "pong", text: field.value, binary: new TextEncoder().encode("\\x016" + field.value + "B"), goodbye: "bye" }[data]);
        if (data === "goodbye") live.close() }</script>`));
    const socket = await connected;
    await agent.call("browser_type", { label: "Name", text: "First draft" });
    socket.send("ping");
    await expect.poll(() => heard).toEqual(["pong"]);
    socket.send(last);
    expect(await heardAtClose()).toEqual(wanted);
  });
}

for (const [format, head, text] of [["Protocol Buffers", "10, bytes.length", "Please deliver the pump to the back door before noon"], ["CBOR", "0x81, 0x60 + bytes.length", "Alice"]])
  test(`a typed text is known in ${format}, where its length reads as a letter`, async ({ site, agent, open }) => {
    await open(site.page(`${FIELD}<script>const live = new WebSocket("${address}");
      live.onmessage = () => { const bytes = new TextEncoder().encode(field.value); live.send(new Uint8Array([${head}, ...bytes])) }</script>`));
    await agent.call("browser_type", { label: "Name", text });
    (await connected).send("tick");
    expect(await heardAtClose()).toEqual([]);
  });

test("a press that opens a socket sends nothing after the server's greeting", async ({ site, agent, open }) => {
  await open(site.page(`<button onclick="new Socket('${address}').onmessage = ({ target }) => target.send('7')">Delete</button><script>var Socket = WebSocket</script>`));
  connected.then((socket) => setTimeout(() => socket.send("hello"), 100));
  expect(await told(agent, "browser_click", { text: "Delete" })).toContain("Sending blocked: WebSocket");
  expect(await heardAtClose()).toEqual([]);
});

test("a message that is blocked after its call is named in the next result", async ({ site, agent, open }) => {
  await open(site.page(`<button onclick="new WebSocket('${address}').onmessage = ({ target }) => target.send('7')">Delete</button>`));
  await agent.call("browser_click", { text: "Delete" });
  (await connected).send("hello");
  expect(await heardAtClose()).toEqual([]);
  expect((await agent.call("browser_hover", { text: "Delete" })).held).toEqual([expect.stringContaining("WebSocket")]);
});

test("a method that the page bound as it loaded is held too", async ({ site, agent, open }) => {
  const page = await open(site.page(`<button onclick="send('7')">Delete</button><script>var live = new WebSocket("${address}"), send = live.send.bind(live)</script>`));
  await page.waitForFunction("live.readyState === 1");
  expect(await told(agent, "browser_click", { text: "Delete" })).toContain("Sending blocked: WebSocket");
  expect(await heardAtClose()).toEqual([]);
});

test("a message that the page gives up while the user is asked does not go", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  const page = await open(site.page(`<button onclick="live.send('7')">Delete</button><script>var live = new WebSocket("${address}")</script>`));
  await page.waitForFunction("live.readyState === 1");
  const call = told(agent, "browser_click", { text: "Delete" });
  await confirmation(user);
  await page.evaluate("setTimeout(() => { live.send('bye'); live.close() }, 1000)");
  expect(await heardAtClose()).toEqual([]);
  expect(await call).toContain("Sending blocked: WebSocket");
});

for (const closing of ["live.close()", "await null; live.close()", "setInterval(() => live.bufferedAmount || live.close(), 1200)"])
  test(`a message goes once after a yes, where its page then does ${closing}`, async ({ user, site, agent, open }) => {
    await setSending(user, site, "ask");
    const page = await open(site.page(`<button onclick="remove7()">Delete</button><script>function remove7() {
      const live = new WebSocket("${address}"); live.onopen = async () => { live.send("7"); setTimeout(() => window.isLate = true, 1500); ${closing} } }</script>`));
    const call = agent.call("browser_click", { text: "Delete" });
    await page.waitForFunction("window.isLate");
    await answer(user, "Send");
    expect((await call).sent).toEqual([expect.stringContaining("WebSocket")]);
    expect(await heardAtClose()).toEqual(["7"]);
  });

test("a press's socket sends nothing, though it opens only after the next input", async ({ site, agent, open }) => {
  let accept;
  await open(site.page(`<button onclick="new WebSocket('${address}').onopen = ({ target }) => target.send('7')">Delete</button><button>More</button>`));
  handshake = new Promise((resolve) => (accept = resolve));
  for (const text of ["Delete", "More"]) await agent.call("browser_click", { text });
  accept();
  expect(await heardAtClose()).toEqual([]);
  expect((await agent.call("browser_hover", { text: "More" })).held).toEqual([expect.stringContaining("WebSocket")]);
});

const FLUSH = "waiting.splice(0).forEach((each) => live.send(each))";
const queueing = (flushes) => `<button onclick="queue('7')">Seven</button><button onclick="queue('8')">Eight</button><script>var live, waiting = [];
  function queue(text) { waiting.push(text); if (!live) { live = new WebSocket("${address}"); ${flushes} } }</script>`;

for (const [when, flushes] of [["as it opens", `live.onopen = () => ${FLUSH}`], ["in a later task", `live.onopen = () => setTimeout(() => ${FLUSH})`], ["by the last press's timer", `const first = queue; queue = (text) => (first(text), setInterval(() => live.readyState == 1 && ${FLUSH}, 50))`], ["by a timer", `setInterval(() => live.readyState == 1 && ${FLUSH}, 50)`]])
  test(`each message is asked about that waited for a press's socket, and goes ${when}`, async ({ user, site, agent, open }) => {
    let accept;
    await setSending(user, site, "ask");
    await open(site.page(queueing(flushes)));
    handshake = new Promise((resolve) => (accept = resolve));
    for (const text of ["Seven", "Eight"]) await agent.call("browser_click", { text });
    accept();
    await answer(user, "Send");
    await expect.poll(() => heard).toEqual(["7"]);
    await answer(user, "Don't send");
    expect(await heardAtClose()).toEqual(["7"]);
  });

for (const [how, retries] of [["after a wait", "setTimeout(connect, 50, (isRetried = true))"], ["at once", "connect((isRetried = true))"]])
  test(`a press's message stays held when another socket is tried ${how}`, async ({ site, agent, open }) => {
    let accept;
    const page = await open(site.page(`<button onclick="connect()">Delete</button><button>More</button><script>var live;
      function connect() { live = Object.assign(new WebSocket("${address}/" + Math.random()), { onopen: () => live.send("7"), onerror: () => window.isRetried || ${retries} }) }</script>`));
    handshake = new Promise((resolve) => (accept = resolve));
    for (const text of ["Delete", "More"]) await agent.call("browser_click", { text });
    await page.evaluate("live.close()");
    await page.waitForFunction("window.isRetried && live.readyState === 0");
    let closed = 0;
    server.on("connection", (socket) => socket.on("close", () => closed++));
    accept();
    await page.waitForFunction("live.readyState === 3");
    await expect.poll(() => closed).toBeGreaterThan(0);
    expect(heard).toEqual([]);
  });

test("what the user types goes, while the socket of an agent's press still opens", async ({ site, agent, open }) => {
  const page = await open(site.page(`<button onclick="live = new WebSocket('${address}')">Edit</button>${FIELD}
    <script>var live, waits; field.oninput = () => (waits ??= setTimeout(() => live.send(field.value), 400))</script>`));
  await agent.call("browser_click", { text: "Edit" });
  await page.getByLabel("Name").click();
  await page.keyboard.type("ab");
  await expect.poll(() => heard).toEqual([expect.stringMatching(/^a/)]);
});

test("the user's typing does not free what a wrapper sends as a press's socket opens", async ({ site, agent, open }) => {
  let accept;
  const page = await open(site.page(`<button onclick="(live = new WebSocket('${address}')).onopen = () => relay.dispatchEvent(new Event('open'))">Delete</button>${FIELD}
    <script>var live, relay = new EventTarget(); relay.addEventListener("open", () => live.send("7"))</script>`));
  handshake = new Promise((resolve) => (accept = resolve));
  await agent.call("browser_type", { label: "Name", text: "Ada" });
  await agent.call("browser_click", { text: "Delete" });
  await page.getByLabel("Name").pressSequentially("ab");
  accept();
  expect(await heardAtClose()).toEqual([]);
});

test("a yes to a message on one of a press's sockets does not cover one on another", async ({ user, site, agent, open }) => {
  let accept;
  await setSending(user, site, "ask");
  await open(site.page(`<button onclick="for (const text of '78') new WebSocket('${address}').onopen = ({ target }) => target.send(text)">Delete</button><button>More</button>`));
  handshake = new Promise((resolve) => (accept = resolve));
  for (const text of ["Delete", "More"]) await agent.call("browser_click", { text });
  accept();
  await answer(user, "Send");
  await expect.poll(() => heard).toHaveLength(1);
  await answer(user, "Don't send");
  expect(heard).toHaveLength(1);
});

test("a yes to a socket's first message does not cover a later press's, which waits for the answer to that", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(site.page(queueing(`live.onopen = () => live.send("init"); live.onmessage = () => ${FLUSH}`)));
  await Promise.all([agent.call("browser_click", { text: "Seven" }), answer(user, "Send")]);
  await agent.call("browser_click", { text: "Eight" });
  (await connected).send("ack");
  await answer(user, "Don't send");
  expect(await heardAtClose()).toEqual(["init"]);
});

test("a yes to the press that opened a socket does not cover what is typed next", async ({ user, site, agent, open }) => {
  await setSending(user, site, "ask");
  await open(site.page(`${FIELD}<button onclick="new WebSocket('${address}').onmessage = ({ target }) => target.send(field.value || 'join')">Edit</button>`));
  connected.then((socket) => socket.send("hello"));
  await Promise.all([agent.call("browser_click", { text: "Edit" }), answer(user, "Send")]);
  await agent.call("browser_type", { label: "Name", text: "First draft" });
  (await connected).send("tick");
  await answer(user, "Don't send");
  expect(await heardAtClose()).toEqual(["join"]);
});
