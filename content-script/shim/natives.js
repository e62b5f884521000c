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

/** @type {WeakMap<object, Function>} What each of the shim's proxies stands for. */
const originals = new WeakMap();
const originalOf = originals.get.bind(originals);
const setOriginal = originals.set.bind(originals);

/**
 * A proxy keeps a function's name and length.
 * @template {Function} Original
 * @param {Original} original
 * @param {ProxyHandler<Original>} traps
 */
export function disguised(original, traps) {
  const proxy = new native.Proxy(original, /** @type {ProxyHandler<Original>} */ ({ __proto__: null, ...traps }));
  setOriginal(proxy, originalOf(original) ?? original);
  return proxy;
}

/** A proxy's own source lacks the function's name, by which libraries tell the browser's functions from polyfills. */
export function wrapSourceText() {
  wrap(Function.prototype, "toString", (original, self, args) => native.apply(original, originalOf(self) ?? self, args));
}

/**
 * Puts `around` in the way of a method, if the browser has it.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, self: any, args: any[]) => unknown} around
 */
export function wrap(owner, name, around) {
  try {
    if (typeof owner?.[name] === "function") owner[name] = disguised(owner[name], { apply: around });
  } catch {
    // The page has frozen it.
  }
}

/** @type {typeof wrap} */
export function wrapGetter(owner, name, around) {
  /** @type {any} */
  const original = native.describe(owner, name)?.get;
  if (original) Reflect.defineProperty(owner, name, { get: disguised(original, { apply: around }) });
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
