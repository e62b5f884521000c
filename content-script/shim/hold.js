// Holds the page's writes for the worker's ruling, while an agent has this tab under Ask or Never, or a recipe's step limits them.
import { tellLoader } from "./bridge.js";
import { attempt, native } from "./natives.js";
import { kindOf } from "./serialize.js";
import { beginWork, finishWork, isCaused } from "./work.js";

/** @typedef {{channel: "request" | "form" | "beacon" | "synchronous", method: string, url: string}} WriteToHold */

/** A longer body is shown by its size alone. */
const SHOWN_BYTES = 500_000;
const FIELD_CHARS = 2000;
const MOST_FIELDS = 1000;

export const holding = {
  isOn: false,
  /** Whether the last call was a recipe's step that may send only what it was recorded with. */
  isLimited: false,
  /** When the user last gave input here. The worker takes a moment to lift the browser's rules after that. */
  userInputAt: -Infinity,
  /** How many held writes a call has set off. It waits for them for as long as the user takes. */
  awaited: 0,
};

/** @type {Map<number, (goes: boolean) => void>} */
const held = new native.Map();
let lastId = 0;

export function isHolding() {
  return holding.isOn || holding.isLimited;
}

/** @type {(method: unknown, url: string) => boolean} */
export function mustHold(method, url) {
  return isHolding() && !/^(GET|HEAD|OPTIONS)$/i.test(`${method ?? "GET"}`) && url.startsWith("http");
}

/** @param {unknown} address */
export function wholeUrl(address) {
  return attempt(() => new native.URL(`${address}`, document.baseURI).href) ?? "";
}

/**
 * Gives what `then` makes of the ruling.
 * @template T
 * @param {WriteToHold} write
 * @param {Request | Response | FormData} body A copy, which is used up.
 * @param {(goes: boolean) => T} then
 * @returns {Promise<T>}
 */
export async function hold(write, body, then) {
  const [id, caused, isLimited, work] = [++lastId, isCaused(), holding.isLimited, beginWork({ trace: 0, due: 0 })];
  holding.awaited += +caused;
  const content = await describe(body).catch(() => ({}));
  const goes = await new native.Promise((resolve) => {
    held.set(id, resolve);
    // With the extension gone, there is no agent either.
    if (!tellLoader({ held: { write: { ...write, from: window.origin, content, isCaused: caused }, isLimited }, id })) ruled({ id, goes: true });
  });
  holding.awaited -= +caused;
  finishWork(work);
  return then(goes);
}

/** @param {{id: number, goes: boolean}} ruling */
export function ruled({ id, goes }) {
  held.get(id)?.(goes);
  held.delete(id);
}

/** @param {any} body */
async function describe(body) {
  if (kindOf(body) === "FormData") return { fields: listed(body) };
  const contentType = body.headers.get("content-type") ?? "";
  if (contentType.startsWith("multipart/form-data")) return { fields: listed(await body.formData()) };
  const blob = await body.blob();
  return { type: contentType, bytes: blob.size, body: blob.size > SHOWN_BYTES ? "" : await blob.text() };
}

/** @param {FormData} data */
function listed(data) {
  const shown = (/** @type {string | File} */ value) => (typeof value === "string" ? value.slice(0, FIELD_CHARS) : value.name);
  return [...data].slice(0, MOST_FIELDS).map(([name, value]) => [name.slice(0, FIELD_CHARS), shown(value)]);
}
