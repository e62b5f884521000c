// Tells the worker of each write from its start to its end, once a client has been in this document.

import { tellContentScript, tellLoader } from "./bridge.js";
import { noteWrite } from "./calls.js";
import { attempt } from "./natives.js";
import { cut, kindOf, MESSAGE_CHARS } from "./serialize.js";
import { isAttended } from "./visibility.js";
import { causeNow, tracing } from "./work.js";

/** @import { Content, Shown } from "./contents.js" */
/** @import { Cause } from "./work.js" */
/**
 * @typedef {object} Write It is the `Write` of `core/src/write`.
 * @property {number} id
 * @property {number} revision
 * @property {"request" | "load" | "beacon" | "socket" | "synchronous" | "worker"} channel
 * @property {string} method
 * @property {string} url
 * @property {string} from
 * @property {Cause} [cause]
 * @property {string[]} [button]
 * @property {"held" | "unsent" | "unanswered" | "answered" | "failed" | "unseen" | "loading" | {messages: number}} state
 * @property {number} status
 * @property {string} [redirectedTo]
 * @property {boolean} [wasHeld]
 *
 * @typedef {{content?: Content, before?: Shown, reply?: {type: string, bodies: string[], shown?: Shown}}} News
 */

/** The frames of a tab share one list, so each starts elsewhere. */
let lastId = Math.floor(Math.random() * 2 ** 40) * 4096;

export function isWatched() {
  return tracing.id > 0 || isAttended();
}

/** @type {(channel: Write["channel"], method: string, url: string, cause?: import("./work.js").Cause) => Write} */
export function newWrite(channel, method, url, cause = causeNow()) {
  const write = { id: ++lastId, revision: 0, channel, method, url: cut(url, MESSAGE_CHARS), from: window.origin, cause, status: 0 };
  return noteWrite({ ...write, button: write.cause?.button, state: "unsent" });
}

/** @type {(write: Write, changes: Partial<Write>, news?: News) => void} */
export function tell(write, changes, news = {}) {
  Object.assign(write, changes).revision += 1;
  tellContentScript({ Write: { write, ...news } });
  // The browser's rules were opened for it, and a question may still be open.
  if (write.wasHeld && /^(unsent|answered|failed)$/.test(`${changes.state}`)) tellLoader({ ended: write.id });
}

/** @type {(write: Write, state: Write["state"], read: () => Content | Promise<Content>, news?: News) => void} */
export function tellSent(write, state, read, news) {
  const content = /** @type {any} */ (attempt(read));
  const isLate = kindOf(content) === "Promise";
  tell(write, { state }, isLate ? news : { ...news, content });
  if (isLate) content.then((/** @type {Content} */ known) => tell(write, {}, { content: known })).catch(() => {});
}
