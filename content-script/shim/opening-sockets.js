// While the socket of an agent's press opens, that press and later ones may queue their messages, which then cannot be traced.

import { holding } from "./hold.js";
import { listen, native } from "./natives.js";
import { causeNow, HORIZON_MS, isLastInput, newCauseId, workOfTarget } from "./work.js";

/** @import { Cause } from "./work.js" */
/** @typedef {{cause: Cause, heard: number, until: number, hasSent: boolean, isRetry: boolean, event?: Event}} Opening */
/** @typedef {{server: string, socket: WebSocket, cause: Cause, closedAt: number}} Attempt */

/** A client may wait for so many messages of its server before it sends what it has queued, and for so long on each. */
const GREETINGS = 2;
const PATIENCE_MS = 10_000;
/** A client that has lost such a socket tries again within this long, perhaps by another path. */
const RETRY_MS = 60_000;

/** @type {WeakMap<WebSocket, Opening>} */
const openings = new WeakMap();
/** @type {Attempt[]} The sockets that have not got through their opening. */
let attempts = [];

/** @type {(socket: WebSocket, opener?: Cause) => void} */
export function followOpening(socket, opener) {
  const server = new URL(socket.url).origin;
  attempts = attempts.filter(isUnfinished);
  // A page may try again before it has heard that the last socket closed.
  const retried = attempts.findLast((other) => other.server === server && other.socket.readyState !== socket.OPEN);
  const cause = opener?.commits ? (opener.isUsers ? undefined : opener) : retried?.cause;
  if (!cause) return;
  /** @type {[Opening, Attempt]} */
  const [opening, attempt] = [{ cause, heard: 0, until: Infinity, hasSent: false, isRetry: retried !== undefined && retried.cause !== opener }, { server, socket, cause, closedAt: Infinity }];
  openings.set(socket, opening);
  attempts.push(attempt);
  // Its events are no reaction to what the user does meanwhile.
  if (!workOfTarget.has(socket)) workOfTarget.set(socket, { trace: 0, due: 0 });
  listen(socket, "open", (event) => Object.assign(opening, { event, until: native.now() + PATIENCE_MS }));
  listen(socket, "message", (event) => {
    opening.event = event;
    if (openingOf(socket) && ++opening.heard <= GREETINGS) opening.until = native.now() + (opening.heard < GREETINGS ? PATIENCE_MS : HORIZON_MS);
  });
  listen(socket, "close", () => (attempt.closedAt = openingOf(socket) && opening.heard < GREETINGS ? native.now() : -Infinity));
}

/** @param {Attempt} attempt */
function isUnfinished({ socket, closedAt }) {
  return closedAt === Infinity ? openingOf(socket) !== undefined : native.now() < closedAt + RETRY_MS;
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

/** @param {WebSocket} socket While it opens, each message that may be one of several presses' is an action of its own. */
export function causeOfMessage(socket) {
  const [cause, opening] = [causeNow(), openingOf(socket)];
  // The user's typing has no cause that could be traced. A wrapper may pass the socket's event on as one of its own.
  const mayBeTyped = !cause && holding.hasUserEdited && !opening?.event?.eventPhase;
  if (!opening || mayBeTyped || cause?.isUsers) return cause;
  // The last input may send what an earlier press has queued.
  if (cause && isLastInput(cause)) return cause === opening.cause && !opening.isRetry ? cause : { ...cause, id: newCauseId() };
  return { ...opening.cause, id: newCauseId() };
}
