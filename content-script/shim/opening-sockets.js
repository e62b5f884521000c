// While the socket of an agent's press opens, that press and later ones may queue their messages, which then cannot be traced.

import { listen, native } from "./natives.js";
import { causeNow, HORIZON_MS, isLastInput } from "./work.js";

/** @import { Cause } from "./work.js" */
/** @typedef {{cause: Cause, heard: number, until: number, hasSent: boolean}} Opening */

/** A client may wait for so many messages of its server before it sends what it has queued, and for so long on each. */
const GREETINGS = 2;
const PATIENCE_MS = 10_000;

/** @type {WeakMap<WebSocket, Opening>} */
const openings = new WeakMap();
/** @type {Map<string, Cause>} The press of each socket that broke as it opened, by its address. The page may try again. */
const broken = new Map();

/** @param {WebSocket} socket Its query holds its session, and nothing of what is sent. */
export function addressOf(socket) {
  return socket.url.split("?")[0];
}

/** @type {(socket: WebSocket, opener?: Cause) => void} */
export function followOpening(socket, opener) {
  const address = addressOf(socket);
  const cause = broken.get(address) ?? (opener?.commits && !opener.isUsers ? { ...opener } : undefined);
  if (!cause) return;
  broken.delete(address);
  const opening = { cause, heard: 0, until: Infinity, hasSent: false };
  openings.set(socket, opening);
  listen(socket, "open", () => (opening.until = native.now() + PATIENCE_MS));
  listen(socket, "message", () => {
    if (openingOf(socket) && ++opening.heard <= GREETINGS) opening.until = native.now() + (opening.heard < GREETINGS ? PATIENCE_MS : HORIZON_MS);
  });
  listen(socket, "close", (event) => {
    const hasEnded = opening.hasSent && /** @type {CloseEvent} */ (event).wasClean;
    if (openingOf(socket) && opening.heard < GREETINGS && !hasEnded) broken.set(address, cause);
  });
}

/** @param {WebSocket} socket */
export function openingOf(socket) {
  const opening = openings.get(socket);
  return opening && native.now() <= opening.until ? opening : undefined;
}

/** @param {Opening} opening Its server could not answer the first message while the user was asked about that. */
export function noteSent(opening) {
  if (!opening.hasSent && opening.heard < GREETINGS) opening.until = native.now() + PATIENCE_MS;
  opening.hasSent = true;
}

/** @param {WebSocket} socket While it opens, each message that is neither the user's nor the last input's is an action of its own. */
export function causeOfMessage(socket) {
  const [cause, opening] = [causeNow(), openingOf(socket)];
  if (!opening || (cause && (cause.isUsers || isLastInput(cause)))) return cause;
  return { ...opening.cause, id: ++opening.cause.id };
}
