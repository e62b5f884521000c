// Stands between the browser and an application, and hands each request and each WebSocket message to whoever decides its fate.

import { once } from "node:events";
import { createServer, request as send } from "node:http";
import { WebSocket, WebSocketServer } from "ws";

const without = (headers, ...names) => Object.fromEntries(Object.entries(headers).filter(([name]) => !names.includes(name)));

/** One request of the browser's, read whole, and the things that can be done with it. */
class Exchange {
  /** What the browser was given, for the log. */
  outcome = "unanswered";
  #port;
  #response;

  constructor(port, { method, url, headers }, body, response) {
    Object.assign(this, { method, url, headers: without(headers, "connection", "transfer-encoding"), body });
    [this.#port, this.#response] = [port, response];
  }

  /** Gives the application's whole answer. `changes` replaces parts of the request. */
  async forward(changes = {}) {
    const { method, url, headers, body } = { ...this, ...changes };
    const length = body.length > 0 || "content-length" in headers ? { "content-length": body.length } : {};
    const [answer] = await once(send({ host: "127.0.0.1", port: this.#port, method, path: url, headers: { ...headers, ...length }, agent: false }).end(body), "response");
    return { status: answer.statusCode, headers: without(answer.headers, "connection", "transfer-encoding"), body: Buffer.concat(await answer.toArray()) };
  }

  /** As `forward`, for a browser that has no session, and is not given a new one. */
  async forwardSignedOut() {
    const cookie = (this.headers.cookie ?? "").split("; ").filter((each) => /^\w*csrf\w*=/.test(each)).join("; ");
    const answer = await this.forward({ headers: { ...this.headers, cookie } });
    return { ...answer, headers: { ...without(answer.headers, "set-cookie"), "cache-control": "no-store" } };
  }

  answer({ status, headers, body }) {
    this.outcome = [status, headers.location].filter(Boolean).join(" → ");
    this.#response.writeHead(status, headers).end(body);
  }

  /** Chromium repeats a request whose connection ends before any byte of the answer, so the first three are sent. */
  cutOff() {
    this.outcome = "cut off";
    this.#response.socket?.end("HTT");
  }
}

/** Joins a page's socket to the application's. Messages keep their order, however long one is held. */
function relay(page, application, url, onMessage) {
  const close = (code) => {
    page.close(code);
    application.close();
  };
  let [queue, isDeaf] = [Promise.resolve(), false];
  page.on("message", (body, binary) => {
    const message = { url, body, close, forward: () => application.send(body, { binary }), deafen: () => (isDeaf = true), cutOff: () => page.terminate() };
    queue = queue.then(() => onMessage(message));
  });
  application.on("message", (body, binary) => isDeaf || page.send(body, { binary }));
  page.on("close", () => queue.then(() => application.close())).on("error", () => page.terminate());
  application.on("close", () => page.close());
}

/** The application sees the proxy's address as its own. `busy` counts the requests that are under way. */
export async function startProxy(origin, { onRequest, onMessage }) {
  const { port } = new URL(origin);
  const [proxy, sockets] = [{ busy: 0 }, new Set()];
  const server = createServer(async (request, response) => {
    proxy.busy++;
    try {
      await onRequest(new Exchange(port, request, Buffer.concat(await request.toArray()), response));
    } catch (error) {
      if (error.code !== "ECONNRESET") console.error(`The proxy lost ${request.method} ${request.url}: ${error}`);
      response.destroy();
    } finally {
      proxy.busy--;
    }
  });
  // An idle connection that the proxy closed could make Chromium repeat a request.
  server.keepAliveTimeout = 0;
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  server.on("upgrade", (request, socket, head) => {
    const headers = Object.fromEntries(Object.entries(request.headers).filter(([name]) => !name.startsWith("sec-websocket-")));
    const protocols = [...new Set(request.headers["sec-websocket-protocol"]?.split(/, */))];
    const application = new WebSocket(`ws://127.0.0.1:${port}${request.url}`, protocols, { headers, perMessageDeflate: false });
    socket.on("error", () => application.terminate());
    application.on("error", () => socket.destroy()).on("open", () => {
      const acceptor = new WebSocketServer({ noServer: true, handleProtocols: () => application.protocol || false });
      acceptor.handleUpgrade(request, socket, head, (page) => relay(page, application, request.url, onMessage));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const stop = () => {
    for (const socket of sockets) socket.destroy();
    return once(server.close(), "close");
  };
  return Object.assign(proxy, { origin: `http://127.0.0.1:${server.address().port}`, stop });
}
