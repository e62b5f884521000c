// The built-ins that the shim needs, taken before the page can replace them, and the one way in
// which it wraps the page's own.

export const native = {
  apply: Reflect.apply,
  construct: Reflect.construct,
  describe: Object.getOwnPropertyDescriptor,
  keys: Object.keys,
  hasOwn: Object.hasOwn,
  isArray: Array.isArray,
  tagOf: Object.prototype.toString,
  json: { parse: intact("JSON", "parse").parse, stringify: intact("JSON", "stringify").stringify },
  Map: intact("Map"),
  Set: intact("Set"),
  Promise: /** @type {PromiseConstructor} */ ((async () => {})().constructor),
  Proxy,
  WeakMap,
  WeakRef,
  URL: intact("URL"),
  Node,
  MessageChannel,
  CustomEvent,
  addEventListener: EventTarget.prototype.addEventListener,
  dispatchEvent: EventTarget.prototype.dispatchEvent,
  setTimeout: setTimeout.bind(window),
  clearTimeout: clearTimeout.bind(window),
  reportError: reportError.bind(window),
  performance,
  now: performance.now.bind(performance),
  date: Date.now,
};

/**
 * A shim that is injected late may find a global replaced. A new frame has it intact.
 * @template {"JSON" | "Map" | "Set" | "URL"} Name
 * @param {Name} name
 * @param {string[]} methods Those that must be the browser's own; with none, the global itself.
 * @returns {(typeof globalThis)[Name]}
 */
function intact(name, ...methods) {
  const found = /** @type {any} */ (window[name]);
  const functions = methods.length > 0 ? methods.map((method) => found?.[method]) : [found];
  if (functions.every((each) => typeof each === "function" && `${each}`.includes("[native code]"))) return found;
  const frame = document.documentElement.appendChild(document.createElement("iframe"));
  const fresh = attempt(() => /** @type {any} */ (frame.contentWindow)[name]);
  frame.remove();
  return fresh ?? found;
}

/**
 * Puts `around` in the way of a method, if the browser has it. A proxy keeps the method's name and
 * length, and its source still reads as native code.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  try {
    const traps = { __proto__: null, apply: around };
    if (typeof owner?.[name] === "function") owner[name] = new native.Proxy(owner[name], traps);
  } catch {
    // The page has frozen it.
  }
}

/**
 * Listens in the capture phase, ahead of the page. Adding the same listener again does nothing.
 * @param {EventTarget} target
 * @param {string} type
 * @param {(event: any) => void} listener
 * @param {boolean} [once]
 */
export function listen(target, type, listener, once = false) {
  native.apply(native.addEventListener, target, [type, listener, { capture: true, once }]);
}

/**
 * Looks at something of the page's, which may throw where the page itself would never have looked.
 * @template T
 * @param {() => T} look
 */
export function attempt(look) {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/**
 * Adds to a list that keeps only its last entries.
 * @template T
 * @param {T[]} log
 * @param {T} entry
 * @param {number} capacity
 */
export function keep(log, entry, capacity) {
  if (log.push(entry) > capacity) log.shift();
}
