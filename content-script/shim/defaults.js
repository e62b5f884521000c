// Stands in for the default action of an event.

import { native } from "./natives.js";

/**
 * Takes an event's default over once the page's listeners have all had it, wherever they stop it.
 * @type {(event: Event, isWanted: () => boolean, instead: () => void, hasBackstop: boolean) => void}
 */
export function afterThePage(event, isWanted, instead, hasBackstop) {
  const [path, listening] = [event.composedPath(), new AbortController()];
  const cancel = event.preventDefault.bind(event);
  const takeOver = () => !event.defaultPrevented && isWanted() && (cancel(), true);
  /** @param {Event} heard */
  const atEachStop = (heard) => {
    const isLast = event.cancelBubble || (event.currentTarget === path.at(-1) && event.eventPhase === event.BUBBLING_PHASE);
    if (heard === event && isLast && takeOver()) instead();
  };
  for (const target of path) {
    for (const capture of [true, false]) native.apply(native.addEventListener, target, [event.type, atEachStop, { capture, signal: listening.signal }]);
  }
  native.setTimeout(() => listening.abort());
  // Only the browser can tell whether a listener that stopped all others has also cancelled the event.
  if (hasBackstop) return;
  event.stopImmediatePropagation = () => {
    Event.prototype.stopImmediatePropagation.call(event);
    // The listener may still cancel the event itself.
    let isOurs = takeOver();
    event.preventDefault = () => void ((isOurs = false), cancel());
    queueMicrotask(() => isOurs && instead());
  };
}
