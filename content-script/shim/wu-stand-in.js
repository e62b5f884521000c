// A micro-app of the wu framework may load before its shell, and takes whatever `window.wu` is for the framework.
// So the shim's own stands in until the real one comes.

import { embeddedWu } from "./current-wu.js";
import { events, hasSubscribers, notify } from "./events.js";
import { attempt, native } from "./natives.js";

/** As long as the framework's adapters wait for it, before they run an app by itself. */
const PATIENCE_MS = 3000;

/** @type {((real: any) => void)[]} */
const awaitingReal = [];
/** A page that uses `wu.ai` knows what it has, and is kept waiting for nothing. */
let isKnownToPage = false;

export function noteOwnUse() {
  isKnownToPage = true;
}

/** Adapters also look in the windows around a frame. */
function realWu() {
  return [window, window.parent, window.top].map((holder) => holder && embeddedWu(holder)).find(Boolean);
}

/** @param {(real: any) => void} use */
function whenReal(use) {
  const real = realWu();
  if (real) use(real);
  else awaitingReal.push(use);
}

/**
 * A page may overwrite it, or declare a `wu` of its own with `let`.
 * @param {Wu.Wu} own
 */
export function exposeWu(own) {
  if (native.hasOwn(window, "wu")) return;
  const standIn = Object.defineProperties(own, {
    define: { configurable: true, writable: true, value: (/** @type {unknown[]} */ ...args) => whenReal((real) => real.define(...args)) },
    // An adapter resolves a promise with it, and so asks this what it is to wait for.
    // oxlint-disable-next-line unicorn/no-thenable
    then: {
      configurable: true,
      writable: true,
      value(/** @type {(wu: unknown) => void} */ resolve) {
        whenReal(resolve);
        const wasKnown = isKnownToPage;
        const plain = { ...own, __proto__: null };
        // Copying reads `ai`, which is no use of it by the page.
        isKnownToPage = wasKnown;
        if (isKnownToPage) resolve(plain);
        else native.setTimeout(() => resolve(realWu() ?? plain), PATIENCE_MS);
      },
    },
  });
  Object.defineProperty(window, "wu", { configurable: true, get: () => standIn, set: replace });
}

/** @param {unknown} value */
async function replace(value) {
  Object.defineProperty(window, "wu", { value, writable: true, enumerable: true, configurable: true });
  // The framework finishes itself after it has taken the name.
  await undefined;
  const real = embeddedWu();
  if (!real) return;
  if (hasSubscribers()) attempt(() => real.on("*", (/** @type {any} */ { name, data }) => events.emit(name, data)));
  for (const use of awaitingReal.splice(0)) notify(use, real);
}
