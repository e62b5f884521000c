// A form's post while the page holds its writes. It is called off, and after a yes a stand-in posts the same entries.
import { hold, isHolding, mustHold, wholeUrl } from "./hold.js";
import { attempt, listen, native, wrap } from "./natives.js";
import { formSetting, noteSubmit } from "./writes.js";

/** @type {WeakSet<HTMLFormElement>} */
const standIns = new WeakSet();
/** @type {WeakMap<HTMLFormElement, object>} A mark of the post that each form began in this task. A later one replaces it. */
const begun = new WeakMap();

export function wrapForms() {
  wrap(window.HTMLFormElement?.prototype, "submit", (original, form, args) => {
    if (isPostToHold(form)) return holdPost(form);
    attempt(() => noteSubmit(form));
    return native.apply(original, form, args);
  });
  wrap(window.HTMLFormElement?.prototype, "requestSubmit", (original, form, args) => {
    const root = attempt(() => native.apply(Node.prototype.getRootNode, form, []));
    if (root instanceof ShadowRoot) listen(root, "submit", hearSubmit);
    return native.apply(original, form, args);
  });
}

/** @param {SubmitEvent} event */
export function hearSubmit(event) {
  if (!event.isTrusted) return;
  const form = /** @type {HTMLFormElement} */ (event.target);
  attempt(() => noteSubmit(form, event));
  if (isHolding()) afterThePage(event, () => isPostToHold(form, event.submitter), () => holdPost(form, event.submitter));
}

/** @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => boolean} */
function isPostToHold(form, submitter) {
  const isPost = () => formSetting(form, submitter, "method").toLowerCase() === "post" && mustHold("POST", addressOf(form, submitter));
  return isHolding() && !standIns.has(form) && form.isConnected && attempt(isPost) === true;
}

/** @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => string} */
function addressOf(form, submitter) {
  return wholeUrl(formSetting(form, submitter, "action") || location.href);
}

/**
 * Takes an event's default over once the page's listeners have all had it, wherever they stop it.
 * @type {(event: Event, isWanted: () => boolean, instead: () => void) => void}
 */
function afterThePage(event, isWanted, instead) {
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
  event.stopImmediatePropagation = () => {
    Event.prototype.stopImmediatePropagation.call(event);
    // The listener may still cancel the event itself.
    let isOurs = takeOver();
    event.preventDefault = () => void ((isOurs = false), cancel());
    queueMicrotask(() => isOurs && instead());
  };
}

/** @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => void} */
function holdPost(form, submitter) {
  const [entries, url, standIn, mark] = [new FormData(form, submitter), addressOf(form, submitter), document.createElement("form"), {}];
  for (const name of ["enctype", "target", "accept-charset", "rel"]) {
    const value = formSetting(form, submitter, name);
    if (value) standIn.setAttribute(name, value);
  }
  Object.assign(standIn, { method: "post", action: url });
  listen(standIn, "formdata", ({ formData }) => entries.forEach((value, name) => formData.append(name, value)));
  standIns.add(standIn);
  begun.set(form, mark);
  queueMicrotask(() => begun.get(form) === mark && hold({ channel: "form", method: "POST", url }, entries, (goes) => goes && post(standIn)));
}

/** @param {HTMLFormElement} standIn In a shadow root, the page's own `formdata` listeners do not add to it again. */
function post(standIn) {
  const host = document.documentElement.appendChild(document.createElement("span"));
  host.style.display = "none";
  host.attachShadow({ mode: "closed" }).append(standIn);
  standIn.submit();
  native.setTimeout(() => host.remove(), 1000);
}
