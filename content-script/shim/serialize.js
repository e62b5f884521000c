// Any value as JSON text of bounded size. `JSON.stringify` would throw on cycles, run on without
// end, and obey a `toJSON` that the page put on every array.

import { attempt, native } from "./natives.js";

/** A console message or a URL. */
export const MESSAGE_CHARS = 2000;
/** Past the depth that parameters may have, and within what the content script parses. */
const DEEPEST = 48;

/**
 * @param {unknown} root
 * @param {number} room How many characters to write, not counting escapes.
 * @param {boolean} [untouched] Runs no getter and no `toJSON`, as the real console runs none.
 */
export function serialize(root, room, untouched = false) {
  /** @type {object[]} */
  const ancestors = [];
  let isCut = false;
  let isCyclic = false;

  /** @param {string} text */
  function quote(text) {
    isCut ||= text.length > room;
    const kept = cut(text, room > 1 ? room : 1);
    room -= kept.length + 2;
    return native.json.stringify(kept.toWellFormed());
  }

  /** @type {(owner: any, key: string | number) => unknown} */
  function member(owner, key) {
    try {
      return untouched && native.describe(owner, key)?.get ? "[Getter]" : owner[key];
    } catch {
      return "[Unreadable]";
    }
  }

  /** @type {(value: any) => string} */
  function write(value) {
    room -= 1;
    if (value === null || value === undefined) return "null";
    if (typeof value === "number" || typeof value === "boolean") return native.json.stringify(value);
    if (typeof value !== "object") return quote(label(value));
    if (ancestors.includes(value)) {
      isCyclic = true;
      return quote("[Circular]");
    }
    if (ancestors.length >= DEEPEST) return quote("[Too deep]");
    ancestors.push(value);
    const text = attempt(() => writeObject(plain(value, untouched))) ?? quote("[Unreadable]");
    ancestors.pop();
    return text;
  }

  /** @type {(value: any) => string} */
  function writeObject(value) {
    if (typeof value !== "object" || value === null) return write(value);
    const keys = native.isArray(value) ? undefined : native.keys(value);
    let text = "";
    for (let index = 0; index < (keys ?? value).length; index++) {
      if (room <= 0) {
        isCut = true;
        break;
      }
      const item = member(value, keys ? keys[index] : index);
      if (keys && item === undefined) continue;
      text += `${text && ","}${keys ? `${quote(keys[index])}:` : ""}${write(item)}`;
    }
    return keys ? `{${text}}` : `[${text}]`;
  }

  return { text: write(root), isCut, isCyclic };
}

/**
 * What stands for an object that JSON has no form for, else the object.
 * @param {any} value
 * @param {boolean} untouched
 * @returns {unknown}
 */
function plain(value, untouched) {
  if (native.isArray(value)) return value;
  const kind = kindOf(value);
  if (kind === "Map" || kind === "Set") return [...value];
  if (kind === "Date" || kind === "URL") return value.toJSON();
  if (kind === "RegExp" || isError(value)) return `${value}`;
  if (kind === "Window") return "[Window]";
  if (ArrayBuffer.isView(value)) return `[${kind} of ${value.byteLength} bytes]`;
  // A node is named and never opened: it may be a password field.
  if (kind !== "Object" && value instanceof native.Node) return `[${kind}]`;
  const hasOwnForm = !untouched && typeof value.toJSON === "function" && value.toJSON !== plainToJson();
  return hasOwnForm ? value.toJSON() : value;
}

function plainToJson() {
  return /** @type {{toJSON?: unknown}} */ ({}).toJSON;
}

/** @param {unknown} value */
export function kindOf(value) {
  return native.apply(native.tagOf, value, []).slice("[object ".length, -1);
}

/** @type {(value: unknown) => value is Error} */
export function isError(value) {
  return kindOf(value) === "Error" || kindOf(value) === "DOMException";
}

/**
 * A value as a line of text: objects as JSON, and the rest as the console shows them.
 * @param {unknown} value
 * @returns {string}
 */
export function label(value) {
  if (typeof value === "function") return `[Function ${value.name || "anonymous"}]`;
  if (typeof value === "symbol") return value.toString();
  if (typeof value !== "object" || value === null) return `${value}`;
  const { text } = serialize(value, MESSAGE_CHARS, true);
  return text.startsWith('"') ? native.json.parse(text) : text;
}

/**
 * Why something failed, from whatever was thrown.
 * @param {any} thrown
 */
export function reasonOf(thrown) {
  const message = attempt(() => thrown.message);
  return cut(typeof message === "string" && message ? message : label(thrown), MESSAGE_CHARS);
}

/** @type {(text: string, chars: number) => string} */
export function cut(text, chars) {
  return text.length > chars ? `${text.slice(0, chars - 1)}…` : text;
}

/** @type {(value: unknown) => value is Record<string, any>} */
export function isObject(value) {
  return typeof value === "object" && value !== null;
}

/** @param {unknown} address */
export function absolute(address) {
  return cut(attempt(() => new native.URL(`${address}`, document.baseURI).href) ?? `${address}`, MESSAGE_CHARS);
}
