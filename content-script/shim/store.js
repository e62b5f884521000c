// `wu.store`: one tree of state, addressed by dotted paths.

import { notify } from "./events.js";
import { native } from "./natives.js";
import { isObject } from "./serialize.js";

/** @type {Record<string, any>} */
let state = {};
/** @type {Set<{keys: string[], listener: Function}>} */
export const watchers = new native.Set();

/** @param {unknown} path */
function keysOf(path) {
  const keys = `${path ?? ""}`.split(".").filter((key) => key !== "");
  if (keys.includes("__proto__")) throw new TypeError("wu.store: a path cannot hold '__proto__'");
  return keys;
}

/** @type {(owner: any, key: string) => any} */
function ownMember(owner, key) {
  return owner !== null && owner !== undefined && native.hasOwn(owner, key) ? owner[key] : undefined;
}

/** @type {Wu.Store} */
export const store = {
  get: (path) => keysOf(path).reduce(ownMember, state),

  set(path, value) {
    const keys = keysOf(path);
    const last = keys.at(-1);
    if (last !== undefined) {
      let owner = state;
      for (const key of keys.slice(0, -1)) {
        if (!isObject(ownMember(owner, key))) owner[key] = {};
        owner = owner[key];
      }
      owner[last] = value;
    } else if (isObject(value)) {
      state = value;
    } else {
      throw new TypeError("wu.store: the whole state must be an object");
    }
    // A change reaches the watchers of the path, of its parents and of what it replaced.
    const isTouched = (/** @type {string[]} */ watched) =>
      watched.every((key, index) => index >= keys.length || key === keys[index]);
    for (const watcher of [...watchers].filter((each) => isTouched(each.keys))) {
      notify(watcher.listener, watcher.keys.reduce(ownMember, state), keys.join("."));
    }
  },

  on(path, listener) {
    const watcher = { keys: keysOf(path).filter((key) => key !== "*"), listener };
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  },
};
