// What a write carries, what its answer says, and what the page shows: each in a form that is small enough for the worker.

import { attempt, native } from "./natives.js";
import { isObject, kindOf } from "./serialize.js";

/**
 * @typedef {{type?: string, body?: string, bytes?: number, fields?: string[][], submitter?: string[]}} Content
 * @typedef {{text?: string, fields?: string[], asksForPassword?: boolean, alerts: string[], warning?: string, notice?: string, success?: string}} Shown
 */

/** A longer body is known by its size alone. */
const CONTENT_BYTES = 500_000;
const FIELD_CHARS = 100_000;
const MOST_FIELDS = 1000;
const ANSWER_BYTES = 5_000_000;
/** A stream may never end. One of results is waited for longer, since its verdict comes last. */
const ANSWER_MS = 3000;
const RESULTS_MS = 30_000;
const OUTLINE = { depth: 4, members: 60, items: 20, chars: 300 };
/** A stream of results may number its lines. */
const OBJECT_LINES = /^(?:[\da-f]+:)?\{.*\}$/gm;
const LINE_CHARS = 10_000;
const SHOWN_CHARS = 20_000;
const GOOD = "[class*=success i]";
const ALERT = `:is([role=alert],:is(div,p,li):is([class*=error i],[class*=danger i],.alert,#alert)):not(${GOOD},${GOOD} *,:has(${GOOD}))`;
const MESSAGES = ":is([class*=message i],[class*=flash i])";

/** @type {(body: any, type?: string | null) => Content | Promise<Content>} */
export function contentOf(body, type) {
  const kind = kindOf(body);
  if (body === undefined || body === null) return {};
  if (kind === "FormData") return { fields: listed(body) };
  if (kind === "URLSearchParams") return ofText(`${body}`, "application/x-www-form-urlencoded");
  if (kind === "Request") return ofRequest(body);
  if (kind === "Blob" || kind === "File") return ofBlob(body, type ?? body.type);
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(body)) {
    return body.byteLength > CONTENT_BYTES ? { bytes: body.byteLength } : ofText(new TextDecoder().decode(body), type);
  }
  if (body instanceof native.Node) return ofText(new XMLSerializer().serializeToString(body), type);
  return typeof body === "string" ? ofText(body, type) : {};
}

/** @type {(text: string, type?: string | null) => Content} */
function ofText(text, type) {
  return { type: type ?? "", bytes: text.length, body: text.length > CONTENT_BYTES ? "" : text };
}

/** @type {(blob: Blob, type: string) => Promise<Content>} */
async function ofBlob(blob, type) {
  return { type, bytes: blob.size, body: blob.size > CONTENT_BYTES ? "" : await blob.text() };
}

/** @param {Request} copy It is used up. */
async function ofRequest(copy) {
  const type = copy.headers.get("content-type") ?? "";
  return type.startsWith("multipart/form-data") ? { fields: listed(await copy.formData()) } : ofBlob(await copy.blob(), type);
}

/** @param {Iterable<[string, string | File]>} entries */
export function listed(entries) {
  let room = CONTENT_BYTES;
  const kept = (/** @type {string} */ text) => text.slice(0, (room -= Math.min(text.length, FIELD_CHARS)) > 0 ? FIELD_CHARS : OUTLINE.chars);
  return [...entries].slice(0, MOST_FIELDS).map(([name, value]) => [kept(name), kept(typeof value === "string" ? value : value.name)]);
}

/**
 * The text of an answer. It fails if the answer was cut off.
 * @param {Response} copy
 */
export async function readAnswer(copy) {
  const reader = copy.body?.getReader();
  if (!reader) return "";
  let [text, isUnfinished] = ["", false];
  // A copy keeps the connection open, even after the page has cancelled its own.
  const stop = () => reader.cancel().catch(() => {});
  const giveUp = () => {
    isUnfinished = true;
    stop();
  };
  let timer = native.setTimeout(() => (/^([\da-f]+:)?\{/.test(text) ? (timer = native.setTimeout(giveUp, RESULTS_MS)) : stop()), ANSWER_MS);
  const decoder = new TextDecoder();
  try {
    // oxlint-disable-next-line no-await-in-loop
    for (let read = await reader.read(); read.value && text.length < ANSWER_BYTES; read = await reader.read()) {
      text += decoder.decode(read.value, { stream: true });
    }
  } finally {
    native.clearTimeout(timer);
    stop();
  }
  if (isUnfinished) throw new Error("The answer did not end");
  return text;
}

/** @param {string} text JSON keeps its shape. Any other text keeps its start, and the last of its lines that are JSON objects. */
export function digestOf(text) {
  // Some protocols put a number in front, and some servers a line that keeps JSON from running as a script.
  const json = attempt(() => ({ value: native.json.parse(text.replace(/^(\d+(?=[[{])|\)\]\}',?)/, "")) }));
  if (json) return native.json.stringify(pruned(json.value, OUTLINE.depth));
  const objects = text.length > OUTLINE.chars && !/^\s*</.test(text) ? (text.match(OBJECT_LINES) ?? []) : [];
  return [text.slice(0, OUTLINE.chars), ...objects.filter((line) => line.length < LINE_CHARS).slice(-OUTLINE.items)].join("\n").toWellFormed();
}

/** @type {(value: unknown, depth: number) => unknown} */
function pruned(value, depth) {
  if (typeof value === "string") return value.slice(0, OUTLINE.chars).toWellFormed();
  if (!isObject(value)) return value;
  const names = native.keys(value).slice(0, native.isArray(value) ? OUTLINE.items : OUTLINE.members);
  const kept = names.map((name) => [name, depth > 0 ? pruned(value[name], depth - 1) : "…"]);
  return native.isArray(value) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
}

/** @param {string} html */
export function asksForPassword(html) {
  return /<input[^>]{0,300}type=["']?password/i.test(html);
}

/** @returns {string[]} */
export function alerts() {
  const marked = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(ALERT)]).slice(0, MOST_FIELDS);
  return marked.filter((alert) => alert.checkVisibility()).map((alert) => alert.innerText).filter((text) => text?.length < OUTLINE.chars);
}

/** @param {string} css */
function firstText(css) {
  const all = /** @type {HTMLElement[]} */ ([...document.querySelectorAll(css)]);
  return all.find((each) => each.checkVisibility() && each.innerText?.trim())?.innerText.slice(0, OUTLINE.chars);
}

/** @param {string} kind Finds a message of the sort that a server leaves for the next page. */
function message(kind) {
  return firstText(`${MESSAGES}${kind},${MESSAGES} > ${kind}`);
}

/** @returns {Shown} */
export function shown() {
  const fields = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll("input,select,textarea")]);
  const visible = fields.slice(0, MOST_FIELDS).filter((field) => !/^(submit|button|image|search)$/.test(field.type) && field.checkVisibility());
  return {
    alerts: alerts(),
    warning: message(GOOD) ? undefined : (message(":is(.warning,.error)") ?? firstText("#alert")),
    notice: firstText("[class*=flash i],[role=status]"),
    success: firstText(`:is([role=alert],[role=status],.alert)${GOOD}`) ?? message(GOOD),
    text: document.body?.innerText.slice(0, SHOWN_CHARS) ?? "",
    fields: [...new native.Set(visible.map(({ name }) => name).filter(Boolean))],
    asksForPassword: visible.some(({ type }) => type === "password"),
  };
}
