// A client's current tab tells its page that it is visible, so that the page polls and draws as it would in front.

import { listen, native, wrapGetter } from "./natives.js";

const readHidden = /** @type {Function} */ (native.describe(Document.prototype, "hidden")?.get);
/** In milliseconds since 1970. It lapses by itself, in case the content script dies. */
let attendedUntil = 0;
/** What the page was last told. */
let isToldHidden = false;
let isWrapped = false;

export function isReallyHidden() {
  return /** @type {boolean} */ (native.apply(readHidden, document, []));
}

export function isAttended() {
  return native.date() < attendedUntil;
}

/** @param {number} until 0 ends it. */
export function attend(until) {
  if (!isWrapped) wrapVisibility();
  attendedUntil = until;
  if (isToldHidden === (isReallyHidden() && !isAttended())) return;
  isToldHidden = !isToldHidden;
  native.apply(native.dispatchEvent, document, [new Event("visibilitychange", { bubbles: true })]);
}

function wrapVisibility() {
  isWrapped = true;
  isToldHidden = isReallyHidden();
  const shown = { hidden: false, webkitHidden: false, visibilityState: "visible", webkitVisibilityState: "visible" };
  for (const [name, value] of Object.entries(shown)) {
    wrapGetter(Document.prototype, name, (original, self) => (self === document && isAttended() ? value : native.apply(original, self, [])));
  }
  listen(window, "visibilitychange", (event) => {
    if (!event.isTrusted) return;
    const wasHidden = isToldHidden;
    isToldHidden = isReallyHidden() && !isAttended();
    if (isToldHidden === wasHidden) event.stopImmediatePropagation();
  });
  // Pages save their work when they are hidden for the last time.
  listen(window, "pagehide", (event) => event.isTrusted && attend(0));
}
