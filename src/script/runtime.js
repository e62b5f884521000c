// Runs a script's code in the engine, one step at a time, and tells the command how it has ended.

import { functionsOf } from "./functions.js";

/**
 * @typedef {object} Host What the engine gives this module. A script cannot reach it.
 * @property {(message: string) => string} ask Sends the command a message, and waits for its answer.
 * @property {(source: string) => any} compile
 * @property {(json: string) => string} show
 *
 * @typedef {{code: string, row: object | null, mostChars: number, tools: {name: string, looks: boolean}[], kinds: import("./functions.js").Kinds}} Start
 */

const INSTEAD = {
  "document window page browser $ $$": "find(css) gives elements, text(css) their text, and click and fill act on them",
  "fetch XMLHttpRequest": "navigate(url) loads a page, and download(url) saves a file",
  location: "each action gives url, and so does info()",
  "URL URLSearchParams": "use encodeURIComponent, and a regular expression",
  "require process": "load(name) and save(name, value) read and write files",
};

/**
 * @param {Host} host
 * @param {string} json A `Start`.
 */
export function prepare(host, json) {
  const { code, row, mostChars, tools, kinds } = /** @type {Start} */ (JSON.parse(json));
  const { parse, stringify } = JSON;
  /** @type {Map<Promise<unknown>, unknown>} */
  const unhandled = new Map();
  /** @type {{value: unknown} | undefined} */
  let ended;
  /** @type {{looks: boolean} | undefined} The step whose result the script has yet to get. */
  let pending;

  /** @param {object} message */
  const ask = (message) => {
    const { Ok: value, Err: error } = parse(host.ask(stringify({ ...message, line: lineOf(new Error()) }, wellFormed)));
    if (error) throw Object.assign(new Error(error.message), { kind: error.kind });
    return value;
  };
  /** @param {unknown} value */
  const show = (value) => (typeof value === "object" ? host.show(stringify(value instanceof Error ? String(value) : value, wellFormed)) : String(value));
  /** @param {any} error The command does not answer this, and ends the engine. */
  const stop = (error) => host.ask(stringify({ stop: reasonOf(error).slice(0, 4000), line: lineOf(error) }, wellFormed));
  const stopIfFailed = () => unhandled.forEach(stop);

  for (const [name, run] of Object.entries(functionsOf(ask, tools.map((tool) => tool.name), kinds))) {
    const looks = tools.find((tool) => tool.name === name)?.looks ?? ["text", "load", "save"].includes(name);
    define(name, (/** @type {any[]} */ ...given) => {
      stopIfFailed();
      // Side by side, one row's step would land on another row's page.
      if (pending && !(pending.looks && looks)) stop(new Error("steps run one at a time: await each, and loop with for, not forEach or map"));
      const own = (pending = { looks });
      Promise.resolve().then(() => pending === own && (pending = undefined));
      return new Promise((resolve) => resolve(run(...given)));
    });
  }
  const log = (/** @type {unknown[]} */ ...values) => void ask({ log: values.map(show).join(" ").slice(0, mostChars) });
  define("console", { log, info: log, warn: log, error: log, debug: log, table: log });
  define("setTimeout", (/** @type {() => void} */ then, ms = 0) => void Promise.resolve(ask({ sleep: Math.max(0, ms | 0) })).then(then));
  if (row) define("row", row);
  for (const [names, advice] of Object.entries(INSTEAD)) names.split(" ").forEach((name) => refuse(name, advice));
  String.prototype.localeCompare = compareAsWords; // oxlint-disable-line no-extend-native
  refuseLocales();

  return {
    async run() {
      const value = await compiled(host, code)();
      ended = { value: typeof value === "function" ? await value() : value };
    },
    /** @type {(promise: Promise<unknown>, reason: unknown, isHandled: boolean) => unknown} */
    track: (promise, reason, isHandled) => (isHandled ? unhandled.delete(promise) : unhandled.set(promise, reason)),
    finish() {
      stopIfFailed();
      try {
        if (!ended) throw new Error("it waits for a promise that nothing will settle");
        if (ended.value !== undefined) log(ended.value);
      } catch (error) {
        stop(error);
      }
      ask({ end: null });
    },
  };
}

/**
 * Code that is one expression gives its value, and one function is called.
 * @param {Host} host
 * @param {string} code
 */
function compiled(host, code) {
  const body = code.replace(/^\s*```\w*([^]*)```\s*$/, "$1");
  try {
    return host.compile(`(async () => (${body.replace(/;\s*$/, "")}\n))`);
  } catch {
    return host.compile(`(async () => {${body}\n})`);
  }
}

/** @type {(name: string, value: unknown) => void} */
const define = (name, value) => void Object.defineProperty(globalThis, name, { value, writable: true, configurable: true });

/** @type {(name: string, advice: string) => void} */
function refuse(name, advice) {
  const get = () => {
    throw new Error(`a script has no ${name}: ${advice}`);
  };
  Object.defineProperty(globalThis, name, { get, set: define.bind(null, name), configurable: true });
}

/**
 * The engine's own goes by code, which puts "Zoe" before "ada" and "Émile". Here accents, and then case, only break a tie.
 * @this {string}
 * @param {unknown} other
 */
function compareAsWords(other) {
  const [mine, theirs] = [this, other].map((text) => {
    const whole = `${text}`.normalize("NFD");
    return [whole.toLowerCase().replace(/\p{M}/gu, ""), whole.toLowerCase(), whole];
  });
  const level = mine.findIndex((key, place) => key !== theirs[place]);
  if (level < 0) return 0;
  // A small letter comes before its capital, though its code is higher.
  return mine[level] < theirs[level] === level < 2 ? -1 : 1;
}

/** The engine has no `Intl`, and would pass over a locale in silence. */
function refuseLocales() {
  /** @type {[any, string, number][]} Each with the place of its locale. */
  const methods = [[Date, "toLocaleString", 0], [Date, "toLocaleDateString", 0], [Date, "toLocaleTimeString", 0], [Number, "toLocaleString", 0], [String, "localeCompare", 1]];
  for (const [{ prototype }, name, place] of methods) {
    const own = prototype[name];
    prototype[name] = function (/** @type {unknown[]} */ ...given) {
      if (given.length > place) throw new Error(`a script's ${name} takes no locale: use getDate, getMonth, padStart, toFixed or toLowerCase`);
      return own.apply(this, given);
    };
  }
}

/** @type {(name: string, value: unknown) => unknown} JSON would spell these as `{}`, or as half a character. */
function wellFormed(_, value) {
  if (typeof value === "string") return value.toWellFormed();
  if (value instanceof Promise) throw new Error("a step's result was used without await");
  if (value instanceof Map) return Object.fromEntries(value);
  return value instanceof Set ? [...value] : typeof value === "bigint" || value instanceof Error ? String(value) : value;
}

/** @param {any} error */
const lineOf = (error) => Number(/\bscript:(\d+)/.exec(error?.stack)?.[1] ?? 0);

/** @param {any} error With no memory left, the engine may throw null. */
function reasonOf(error) {
  if (error === null || (error?.name === "InternalError" && error.message === "out of memory")) return "it is over the limit of 128 MB of memory";
  return error?.name === "Error" ? String(error.message) : error instanceof Error || typeof error !== "object" ? String(error) : JSON.stringify(error);
}
