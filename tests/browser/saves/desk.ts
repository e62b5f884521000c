// An application that saves one field in any of the ordinary ways, and whose server can give a save any fate.
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocketServer } from "ws";

const post = (url, body = "JSON.stringify({ name: field.value })", method = "POST") => `fetch(${url}, { method: "${method}", body: ${body} })`;
const script = (code) => `<button onclick="save().then(tell, () => {})">Save</button><script>async function save() { ${code} }</script>`;
const MUTATION = `JSON.stringify({ query: "mutation Add($name: String) { add(name: $name) { id } }", variables: { name: field.value } })`;

/** Each gives what follows the field, from the addresses of the other origin and the socket. */
export const WAYS = {
  form: () => "<button form=own>Save</button>",
  link: () => `<a id=link href=/>Save</a><script>field.oninput = () => (link.href = "/save?_token=k&name=" + field.value)</script>`,
  fetch: () => script(`return (await ${post('"/save"')}).json()`),
  XHR: () => script(`const request = new XMLHttpRequest(); request.open("POST", "/save"); request.send(JSON.stringify({ name: field.value }));
    await new Promise((done) => (request.onload = done)); return JSON.parse(request.response)`),
  GraphQL: () => script(`return (await ${post('"/graphql"', MUTATION)}).json()`),
  autosave: () => `<script>let timer; field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => ${post('"/save"')}.catch(() => {}), 1500) }</script>`,
  "several requests": () => script(`await ${post('"/save"', undefined, "PUT")}; return (await ${post('"/line"', undefined, "PUT")}).json()`),
  "another origin": ({ other }) => script(`return (await ${post(`"${other}/save"`)}).json()`),
  WebSocket: ({ socket }) => `<script>var live = new WebSocket("${socket}"), opened = new Promise((done) => (live.onopen = done))</script>
    ${script("await opened; live.send(JSON.stringify({ name: field.value })); return new Promise((done) => (live.onmessage = ({ data }) => done(JSON.parse(data))))")}`,
  worker: () => `<script>var worker = new Worker("/worker.js")</script>${script("worker.postMessage(field.value); return {}")}`,
};

/** `stores` says whether the server keeps the save. `status` is that of a script's answer. */
export const FATES = {
  fine: { stores: true },
  slow: { stores: true, delay: 4000 },
  "refused loudly": { status: 422, body: { error: "That name is taken." }, says: "<p role=alert class=error>That name is taken.</p>" },
  "refused quietly": { body: { ok: false }, says: "<p class=message>That name is taken.</p>" },
  "4xx": { status: 403, body: { error: "No" } },
  "5xx": { status: 500, body: {} },
  "5xx after storing": { stores: true, status: 500, body: {} },
  "signed out": { redirect: "/login" },
  "stored, then cut off": { stores: true, isCut: true },
  "killed before storing": { kills: true, status: 503, body: {} },
  "killed after storing": { kills: true, stores: true },
};

/** Only the name in `state.struck` meets `state.fate`. `state.stored` lists a name once for each part that was stored. */
export async function desk(site, other, way, hasHeartbeat) {
  const state = { stored: [], parts: way === "several requests" ? 2 : 1, struck: "", fate: FATES.fine, kill() {} };
  const sockets = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  await new Promise((resolve) => sockets.on("listening", resolve));
  const page = (says = "") => `<!doctype html><form id=own method=post action=/save></form>${says}<p id=out role=alert></p>
    <label>Name <input id=field name=name form=own></label><script>var tell = ({ error }) => (out.textContent = error ?? "")</script>
    ${WAYS[way]({ other: other.origin, socket: `ws://127.0.0.1:${sockets.address().port}/live` })}
    ${hasHeartbeat ? `<script>setInterval(() => ${post('"/save"', '"{}"')}.catch(() => {}), 300)</script>` : ""}`;
  const meet = async (name, isStruck) => {
    const fate = isStruck && name === state.struck ? state.fate : FATES.fine;
    await sleep(fate.delay ?? 0);
    if (fate.stores && name) state.stored.push(name);
    if (fate.kills) await state.kill();
    return fate;
  };
  const record = (name) => (way === "GraphQL" ? { data: { add: { id: 1 } } } : { id: 1, name, size: 2 });
  const save = async (request, response) => {
    const text = `${request.url} ${Buffer.concat(await request.toArray())}`;
    const name = text.match(/Row\d+/)?.[0];
    const fate = await meet(name, request.url !== "/line");
    const [isPage, open] = [request.headers["sec-fetch-mode"] === "navigate", { "access-control-allow-origin": "*", "cache-control": "no-store" }];
    // Chromium repeats a request whose connection ends before any byte of the answer.
    if (fate.isCut) return response.socket.end("HTT");
    if (fate.redirect || (isPage && !fate.body)) return response.writeHead(303, { ...open, location: fate.redirect ?? "/list" }).end();
    if (!isPage) return response.writeHead(fate.status ?? 200, { ...open, "content-type": "application/json" }).end(JSON.stringify(fate.body ?? record(name)));
    return response.writeHead(fate.says ? 200 : fate.status, { ...open, "content-type": "text/html" }).end(fate.says ? page(fate.says) : "<h1>Sorry</h1>");
  };
  sockets.on("connection", (socket) => socket.on("message", async (data) => {
    const { name } = JSON.parse(data);
    const fate = await meet(name, true);
    if (fate.isCut || fate.redirect || fate.status >= 500) socket.terminate();
    else socket.send(JSON.stringify(fate.body ?? record(name)));
  }));
  for (const server of [site, other]) {
    for (const path of ["/save", "/line", "/graphql"]) server.route(path, save);
    server.page("<form><input name=user><input type=password></form>", { path: "/login", headers: { "access-control-allow-origin": "*" } });
  }
  site.page("<h1>Pumps</h1>", { path: "/list" });
  site.file("/worker.js", `onmessage = ({ data }) => ${post('"/save"', "data")}.catch(() => {})`);
  const stop = () => {
    for (const socket of sockets.clients) socket.terminate();
    sockets.close();
  };
  return Object.assign(state, { url: site.file("/", page()), stop });
}
