// `wu.emit` and `wu.on`: named events, to which `*` in a name subscribes in bulk.

import { native } from "./natives.js";

/** @type {Set<{name: string, pattern: RegExp, listener: Function, isOnce: boolean}>} */
const subscriptions = new native.Set();

/** @type {(name: string, listener: Function, isOnce: boolean) => () => void} */
function subscribe(name, listener, isOnce) {
  if (typeof listener !== "function") throw new TypeError("wu.on: the listener must be a function");
  const source = `${name}`.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  const subscription = { name, pattern: new RegExp(`^${source}$`), listener, isOnce };
  subscriptions.add(subscription);
  return () => void subscriptions.delete(subscription);
}

export function hasSubscribers() {
  return subscriptions.size > 0;
}

/** @param {string} name */
export function subscribersOf(name) {
  return [...subscriptions].filter(({ pattern }) => pattern.test(name));
}

/**
 * A listener that throws is reported like any uncaught error, and the others still run.
 * @param {Function} listener
 * @param {unknown[]} args
 */
export function notify(listener, ...args) {
  try {
    listener(...args);
  } catch (thrown) {
    native.reportError(thrown);
  }
}

/** @type {Wu.Events} */
export const events = {
  emit(name, data) {
    for (const subscription of subscribersOf(name)) {
      if (subscription.isOnce) subscriptions.delete(subscription);
      notify(subscription.listener, { name, data });
    }
  },
  on: (name, listener) => subscribe(name, listener, false),
  once: (name, listener) => subscribe(name, listener, true),
  off(name, listener) {
    for (const subscription of subscriptions) {
      if (subscription.name === name && subscription.listener === listener) subscriptions.delete(subscription);
    }
  },
};
