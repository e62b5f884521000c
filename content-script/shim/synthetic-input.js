// What the browser denies to input that no user gave. The content script hears of the page's
// attempts through the events below, and stands in for the browser.

import { calls, tellCall } from "./calls.js";
import { listen, native, wrap } from "./natives.js";
import { absolute } from "./serialize.js";
import { isCaused } from "./work.js";

/** @type {Element | undefined} What has captured the synthetic pointer. */
let captor;

export function wrapSyntheticInput() {
  /** @type {(name: string, instead: (element: Element) => unknown) => void} */
  const duringCalls = (name, instead) =>
    wrap(window.Element?.prototype, name, (original, element, args) =>
      calls.some((call) => !call.isUsers) && !window.event?.isTrusted ? instead(element) : native.apply(original, element, args),
    );
  duringCalls("hasPointerCapture", (element) => captor === element);
  duringCalls("setPointerCapture", (element) => {
    captor = element;
    listen(window, "lostpointercapture", forgetCaptor);
    signal(element, "wu-capture");
  });
  duringCalls("releasePointerCapture", (element) => {
    if (captor !== element) return;
    forgetCaptor();
    signal(element, "wu-release");
  });
  wrap(window.HTMLElement?.prototype, "click", (original, link, args) => {
    if (link?.target === "_blank" && link.href && isCaused()) expectTabOf(link);
    return native.apply(original, link, args);
  });
}

/**
 * Only a listener ahead of all the page's can hold back a `change` that a call has already sent.
 * @param {Event & {target: EventTarget}} event
 */
export function holdBackSecondChange(event) {
  if (event.isTrusted && !signal(event.target, "wu-change")) event.stopImmediatePropagation();
}

/** @param {HTMLAnchorElement} link One that the page's script clicks. */
function expectTabOf(link) {
  if (!link.hasAttribute("download")) tellCall("popups", { url: absolute(link.href), state: "unknown", asked: native.date() });
}

export function forgetCaptor() {
  captor = undefined;
}

/** @type {(target: EventTarget, type: string) => boolean} False if the content script objects. */
export function signal(target, type) {
  const event = new native.CustomEvent(type, { composed: true, cancelable: true });
  return native.apply(native.dispatchEvent, target, [event]);
}
