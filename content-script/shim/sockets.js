// The messages that an action sends on a WebSocket, or to one of the page's workers.

import { contentOf, digestOf } from "./contents.js";
import { hold, mustHold } from "./hold.js";
import { attempt, disguised, listen, native, wrap, wrapGetter } from "./natives.js";
import { causeOfMessage, followOpening, noteSent, openingOf } from "./opening-sockets.js";
import { awaitEvent, awaitMessage } from "./replies.js";
import { copied } from "./sent-requests.js";
import { causeNow, HORIZON_MS, isCaused, isLastInput, prolong, tracing, workOfTarget } from "./work.js";
import { newWrite, tell, tellSent } from "./writes.js";

/** @import { Cause } from "./work.js" */
/** @import { Write } from "./writes.js" */
/** @typedef {{write: Write, sent: number, replies: string[]}} Exchange One action's messages on one socket. */
/** @typedef {{end: Promise<unknown>, began: number, writes: Write[]}} Line The messages that wait, since their order must hold. */

const MOST_REPLIES = 20;
/** A page that closes this soon after a message takes that as delivered. Later, it has given it up and may send it again. */
const FLUSHING_MS = 1000;

/** @type {WeakMap<WebSocket, Exchange>} */
const exchanges = new WeakMap();
/** @type {WeakMap<WebSocket, Line>} */
const lines = new WeakMap();
/** @type {WeakSet<MessagePort>} */
const workerPorts = new WeakSet();
/** A page that reconnected would send the refused state again by itself. */
let hasRefused = false;
/** @type {number | undefined} */
let lastToWorker;

/** Pages take the class, and bind its methods, as they start. */
export function wrapSockets() {
  const globals = /** @type {any} */ (window);
  attempt(() => (globals.WebSocket = WebSocket.prototype.constructor = disguised(WebSocket, { construct })));
  wrap(globals.WebSocket?.prototype, "send", (original, socket, args) => {
    const [cause, opening] = [causeOfMessage(socket), openingOf(socket)];
    if (socket.readyState !== socket.OPEN || args.length === 0) return native.apply(original, socket, args);
    if (hasRefused && !exchanges.has(socket)) return socket.close();
    if (isCaused()) awaitMessage(socket);
    const exchange = cause && !cause.isUsers ? exchangeOn(socket, cause) : undefined;
    // A message with no known cause may carry what an agent has entered, which only the worker can tell.
    const write = exchange?.write ?? (!cause && tracing.id > 0 && mustHold({ channel: "socket" }) ? writeOn(socket) : undefined);
    const isHeld = write && mustHold(write);
    const data = isHeld || lines.has(socket) ? copied(args[0]) : args[0];
    const send = () => {
      if (opening) noteSent(opening);
      native.apply(original, socket, [data]);
      if (exchange) tellSent(exchange.write, { messages: ++exchange.sent }, () => contentOf(data));
      else if (write) tell(write, { state: "unseen" });
    };
    if (!isHeld && !lines.has(socket)) return send();
    const ruling = isHeld ? new native.Promise((resolve) => hold(write, contentOf(data), resolve)) : true;
    joinLine(socket, ruling, send, write);
  });
  wrap(globals.WebSocket?.prototype, "close", (original, socket, args) => {
    const [line, close] = [lines.get(socket), () => native.apply(original, socket, args)];
    if (line && native.now() < line.began + FLUSHING_MS) return void line.end.then(close);
    close();
    giveUp(socket);
  });
  // A page may wait for this to fall to 0 before it closes.
  attempt(() => wrapGetter(WebSocket.prototype, "bufferedAmount", (original, socket) => native.apply(original, socket, []) + +lines.has(socket)));
}

/** @type {(socket: WebSocket, ruling: unknown, send: () => void, write?: Write) => void} */
function joinLine(socket, ruling, send, write) {
  const before = lines.get(socket);
  const end = native.Promise.all([ruling, before?.end]).then(([goes]) => {
    if (lines.get(socket)?.end === end) lines.delete(socket);
    if (!goes) refuse(socket);
    else if (socket.readyState === socket.OPEN) send();
    else if (write?.state === "held") tell(write, { state: "unsent" });
  });
  const writes = before?.writes ?? [];
  if (write) writes.push(write);
  if (!before) listen(socket, "close", hearLineClose);
  lines.set(socket, { end, began: before?.began ?? native.now(), writes });
}

/** @param {Event} event */
function hearLineClose({ target }) {
  giveUp(/** @type {WebSocket} */ (target));
}

/** @param {WebSocket} socket It has closed, so nobody is to be asked about what still waits on it. */
function giveUp(socket) {
  for (const write of lines.get(socket)?.writes ?? []) if (write.state === "held") tell(write, { state: "unsent" });
  lines.delete(socket);
}

export function wrapWorkerMessages() {
  const globals = /** @type {any} */ (window);
  for (const type of [globals.Worker, globals.ServiceWorker, globals.MessagePort]) {
    wrap(type?.prototype, "postMessage", (original, target, args) => {
      if (type !== globals.MessagePort || workerPorts.has(target)) attempt(noteWorkerMessage);
      return native.apply(original, target, args);
    });
  }
}

/**
 * A page may open a socket for a press, and send only after its server's greeting.
 * @type {(type: Function, args: unknown[], newTarget: Function) => WebSocket}
 */
function construct(type, args, newTarget) {
  const [socket, cause] = [native.construct(type, args, newTarget), causeNow()];
  if (!mustHold({ channel: "socket" })) return socket;
  if (cause?.commits) {
    if (isCaused()) awaitEvent(socket, ["message", "close"], HORIZON_MS);
    workOfTarget.set(socket, { trace: isCaused() ? tracing.id : 0, due: 0, get cause() { return isLastInput(cause) ? cause : undefined; } });
    listen(socket, "open", () => prolong(cause));
  }
  followOpening(socket, cause);
  return socket;
}

/** A shared worker's port looks like any other, and is taken as the page starts. */
export function watchSharedWorkers() {
  const prototype = /** @type {any} */ (window).SharedWorker?.prototype;
  if (!prototype) return;
  wrapGetter(prototype, "port", (original, worker) => {
    const port = native.apply(original, worker, []);
    workerPorts.add(port);
    return port;
  });
}

function noteWorkerMessage() {
  const cause = causeNow();
  if (!cause?.commits || cause.id === lastToWorker) return;
  lastToWorker = cause.id;
  tell(newWrite("worker", "Worker", `${window.origin}/`), { state: "unseen" });
}

/** @type {(socket: WebSocket, cause?: Cause) => Write} Its query holds its session, and nothing of what was sent. */
function writeOn(socket, cause) {
  return newWrite("socket", "WebSocket", socket.url.split("?")[0], cause);
}

/** @type {(socket: WebSocket, cause: Cause) => Exchange} */
function exchangeOn(socket, cause) {
  const last = exchanges.get(socket);
  if (last?.write.cause?.id === cause.id) return last;
  const exchange = { write: writeOn(socket, cause), sent: 0, replies: [] };
  exchanges.set(socket, exchange);
  listen(socket, "message", hearReply);
  listen(socket, "close", hearClose);
  return exchange;
}

/** @param {MessageEvent} message */
function hearReply({ target, data }) {
  const exchange = exchanges.get(/** @type {WebSocket} */ (target));
  if (!exchange?.sent || exchange.replies.length >= MOST_REPLIES) return;
  exchange.replies.push(typeof data === "string" ? digestOf(data) : "binary");
  tell(exchange.write, {}, { reply: { type: "", bodies: exchange.replies } });
}

/** @param {CloseEvent} event */
function hearClose({ target }) {
  const exchange = exchanges.get(/** @type {WebSocket} */ (target));
  if (exchange?.sent && exchange.replies.length === 0) tell(exchange.write, { state: window.closed ? "unseen" : "failed" });
}

/** @param {WebSocket} socket */
function refuse(socket) {
  // What waits behind the refused message must not go before the socket closes.
  lines.delete(socket);
  socket.close();
  if (hasRefused) return;
  hasRefused = true;
  const refusing = { construct: () => { throw new DOMException("The Sending setting has closed this page's sockets.", "SecurityError"); } };
  attempt(() => (window.WebSocket = new native.Proxy(window.WebSocket, refusing)));
}
