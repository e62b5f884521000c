// The log of the page's console messages, uncaught errors and unhandled rejections.

import { tellCall } from "./calls.js";
import { capture } from "./capture.js";
import { attempt, keep, native, wrap } from "./natives.js";
import { noteFailedResource } from "./network.js";
import { cut, isError, label, MESSAGE_CHARS } from "./serialize.js";
import { isCaused } from "./work.js";

/** @typedef {{level: string, message: string, timestamp: number, stack?: string}} ConsoleEntry */

const MESSAGES = 500;
const LEVELS = { log: "log", info: "log", debug: "log", warn: "warn", error: "error" };

/** Past this many in a second, messages are put into words later, since most will have left the log by then. */
const FLOOD = 200;
const SECOND_MS = 1000;
const LATER_MS = 50;

/** @type {ConsoleEntry[]} */
const messages = [];
/** @type {{level: string, args: unknown[], timestamp: number}[]} Those of a flood, which follow the others. */
const unworded = [];
const rate = { since: 0, count: 0 };
/** Reading a logged proxy runs the page's code, which may log. */
let isFormatting = false;

export function wrapConsole() {
  for (const [name, level] of Object.entries(LEVELS)) {
    wrap(console, name, (original, self, args) => {
      noteMessage(level, args);
      return native.apply(original, self, args);
    });
  }
  wrap(console, "assert", (original, self, args) => {
    if (!args[0]) noteMessage("error", ["Assertion failed:", ...args.slice(1)]);
    return native.apply(original, self, args);
  });
}

/**
 * @param {string} level
 * @param {unknown[]} args
 * @param {string} [place] Stands in for a stack when no argument has one.
 */
function noteMessage(level, args, place) {
  if (!capture.isOn || isFormatting) return;
  const timestamp = native.date();
  if (timestamp - rate.since > SECOND_MS) Object.assign(rate, { since: timestamp, count: 0 });
  rate.count += 1;
  if (rate.count > FLOOD && level !== "error") {
    if (unworded.length === 0) native.setTimeout(listMessages, LATER_MS);
    return keep(unworded, { level, args, timestamp }, MESSAGES);
  }
  listMessages();
  const message = keepMessage({ level, args, timestamp }, place);
  if (level === "error" && isCaused()) tellCall("errors", message);
}

/** @type {(logged: {level: string, args: unknown[], timestamp: number}, place?: string) => string} */
function keepMessage({ level, args, timestamp }, place) {
  isFormatting = true;
  const message = cut(attempt(() => format(args)) ?? "[Unreadable]", MESSAGE_CHARS);
  const stack = attempt(() => cut(args.find(isError)?.stack ?? place ?? "", MESSAGE_CHARS)) || undefined;
  isFormatting = false;
  keep(messages, { level, message, timestamp, stack }, MESSAGES);
  return message;
}

/** The log, oldest first. */
export function listMessages() {
  for (let index = 0; index < unworded.length; index++) keepMessage(unworded[index]);
  unworded.length = 0;
  return messages;
}

export function forgetMessages() {
  messages.length = unworded.length = 0;
}

/**
 * Joins the arguments, after filling in `%s` and its kin as the console does.
 * @param {unknown[]} args
 */
function format([first = "", ...rest]) {
  const fill = (/** @type {string} */ specifier) => {
    if (rest.length === 0) return specifier;
    const value = rest.shift();
    return specifier === "%c" ? "" : label(value);
  };
  const opening = typeof first === "string" ? cut(first, MESSAGE_CHARS).replace(/%[sdifoOc]/g, fill) : label(first);
  return [opening, ...rest.map((value) => cut(label(value), MESSAGE_CHARS))].join(" ");
}

/** @param {ErrorEvent} event */
export function noteError(event) {
  if (event.target !== window) return attempt(() => noteFailedResource(event.target));
  const place = event.filename ? `at ${event.filename}:${event.lineno}:${event.colno}` : undefined;
  return noteMessage("error", event.error ? ["Uncaught", event.error] : [event.message], place);
}

/** @param {PromiseRejectionEvent} event */
export function noteRejection(event) {
  noteMessage("error", ["Uncaught (in promise)", event.reason]);
}
