// The shim's end of its link to the isolated world: synchronous DOM events that carry JSON text.
// They travel on `performance`, which both worlds share and whose listeners, unlike those of the
// window, outlive `document.open()`. A page can forge any of them, and gains nothing by it.

import { attempt, listen, native } from "./natives.js";
import { kindOf, reasonOf, serialize } from "./serialize.js";

const TO_SHIM = "wu-browser:shim";
const TO_CONTENT_SCRIPT = "wu-browser:content-script";
const TO_LOADER = "wu-browser:loader";
/** Room for both logs when they are full. */
const BRIDGE_CHARS = 3_000_000;

/** @type {((isOn: boolean) => void)[]} */
const sleepers = [];

/**
 * Whoever takes a message cancels its event.
 * @param {string} type
 * @param {unknown} message
 * @returns {boolean} Whether it was taken.
 */
function post(type, message) {
  const detail = serialize(message, BRIDGE_CHARS).text;
  const event = new native.CustomEvent(type, { detail, cancelable: true });
  return !native.apply(native.dispatchEvent, native.performance, [event]);
}

/**
 * Sends a message to the content script, which is only loaded once something needs it.
 * @param {object} message
 * @returns {Promise<boolean>} False if the site is off, or the extension is gone.
 */
export async function deliver(message) {
  if (post(TO_CONTENT_SCRIPT, message)) return true;
  const isOn = await new native.Promise((resolve) => {
    if (sleepers.length > 0 || post(TO_LOADER, "wake")) sleepers.push(resolve);
    else resolve(false);
  });
  return isOn && post(TO_CONTENT_SCRIPT, message);
}

/** @param {object} message It is dropped unless the content script is running. */
export function tellContentScript(message) {
  post(TO_CONTENT_SCRIPT, message);
}

/** @type {(message: object) => boolean} Whether there is a loader to pass it on to the worker. */
export function tellLoader(message) {
  return post(TO_LOADER, message);
}

/** @type {(type: string, detail: unknown) => boolean} Goes to the shims of the frames that share this origin, until one takes it. */
export function tellRelatives(type, detail) {
  const relatives = new native.Set([window.top]);
  for (const relative of relatives) {
    // A page's global variable can take the place of `length`.
    for (let index = 0; attempt(() => relative?.[index]); index++) relatives.add(relative?.[index] ?? null);
    const event = new native.CustomEvent(type, { detail, cancelable: true });
    if (attempt(() => relative?.performance.dispatchEvent(event)) === false) return true;
  }
  return false;
}

/** @param {boolean} isOn */
export function woken(isOn) {
  for (const resolve of sleepers.splice(0)) resolve(isOn);
}

/**
 * Serves `{op, args, id?}`. A message with an id gets a reply: at once, or when its promise ends.
 * @param {Record<string, (args: any) => unknown>} operations
 */
export function serve(operations) {
  listen(native.performance, TO_SHIM, async (/** @type {CustomEvent<string>} */ event) => {
    const { op, args, id } = attempt(() => native.json.parse(event.detail)) ?? {};
    if (!native.hasOwn(operations, op)) return;
    event.preventDefault();
    let reply;
    try {
      const value = operations[op](args);
      reply = { Ok: (kindOf(value) === "Promise" ? await value : value) ?? null };
    } catch (thrown) {
      reply = { Err: reasonOf(thrown) };
    }
    if (id !== undefined) post(TO_CONTENT_SCRIPT, { Reply: { id, reply } });
  });
}
