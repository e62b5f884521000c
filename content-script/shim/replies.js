// Work other than timers and requests that a page waits for before it shows a result. These are
// prototype methods, which pages look up at each use, so they are only wrapped at the first call.

import { attempt, listen, native, wrap } from "./natives.js";
import { isPumpPort } from "./pump.js";
import { awaited, beginWork, finishWork, HORIZON_MS, isCaused, isFollowing, tracing } from "./work.js";

/** How long to wait for an answer that may never have been meant to come. */
const REPLY_MS = 300;

export function wrapReplies() {
  const globals = /** @type {any} */ (window);
  for (const name of ["arrayBuffer", "blob", "bytes", "formData", "json", "text"]) {
    wrap(globals.Response?.prototype, name, tracePromise);
    wrap(globals.Blob?.prototype, name, tracePromise);
  }
  for (const name of ["readAsArrayBuffer", "readAsDataURL", "readAsText"]) {
    after(globals.FileReader, name, (reader) => awaitEvent(reader, ["loadend"]));
  }
  for (const name of ["back", "forward", "go"]) {
    after(globals.History, name, () => awaitEvent(window, ["popstate"], REPLY_MS));
  }
  after(globals.Worker, "postMessage", awaitMessage);
  // Frameworks yield to the browser through a port of their own.
  after(globals.MessagePort, "postMessage", (port) => {
    if (isPumpPort(port)) return;
    tracing.hasMessaged = true;
    tracing.activity += 1;
  });
  after(globals.IDBDatabase, "transaction", (_, transaction) => awaitEvent(transaction, ["complete", "abort"]));
  after(globals.Document, "startViewTransition", (_, transition) => {
    const work = beginWork({ trace: 0, due: 0 });
    const finish = () => finishWork(work);
    transition.updateCallbackDone.then(finish, finish);
  });
}

/**
 * Has `then` follow each use of a method that a call caused.
 * @param {{prototype: unknown} | undefined} type
 * @param {string} name
 * @param {(self: any, result: any) => void} then
 */
function after(type, name, then) {
  wrap(type?.prototype, name, (original, self, args) => {
    const result = native.apply(original, self, args);
    if (isCaused()) attempt(() => then(self, result));
    return result;
  });
}

/** @type {(original: Function, self: unknown, args: unknown[]) => unknown} */
function tracePromise(original, self, args) {
  const promise = native.apply(original, self, args);
  if (!isFollowing()) return promise;
  const work = beginWork({ trace: 0, due: 0 });
  return (async () => {
    try {
      return await promise;
    } finally {
      finishWork(work);
    }
  })();
}

/** @param {EventTarget} target */
export function awaitMessage(target) {
  tracing.hasMessaged = true;
  awaitEvent(target, ["message"], REPLY_MS);
}

/**
 * @param {EventTarget} target
 * @param {string[]} types Any of them ends the wait.
 * @param {number} [patience] In ms.
 */
export function awaitEvent(target, types, patience) {
  const work = beginWork({ trace: 0, due: 0 });
  for (const type of types) listen(target, type, () => awaited.has(work) && finishWork(work), true);
  if (patience) native.setTimeout(() => awaited.delete(work), patience);
}

/**
 * Bundlers load the code of a new view by adding a script or a link.
 * @param {any} node
 */
export function awaitLoad(node) {
  const isScript = node.localName === "script" && node.src && /^$|module|javascript/.test(node.type);
  const isLink = node.localName === "link" && node.href && /^(stylesheet|modulepreload)$/.test(node.rel);
  // One that came through `innerHTML` never loads, hence the limit.
  if (isScript || isLink) awaitEvent(node, ["load", "error"], HORIZON_MS);
}
