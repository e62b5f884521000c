// The writes that a call causes: forms, beacons, WebSocket messages, and requests that are not for reading.

import { tellCall } from "./calls.js";
import { listen, native } from "./natives.js";
import { absolute } from "./serialize.js";
import { isCaused, tracing } from "./work.js";

/** @import { RequestEntry } from "./network.js" */
/**
 * @typedef {object} Write
 * @property {string} method
 * @property {string} url
 * @property {string} from
 * @property {"answered" | "unanswered" | "failed" | "unseen" | "loading" | {messages: number}} state
 * @property {number} status
 * @property {string} [redirectedTo]
 */

/** @type {{url: string, event?: Event} | undefined} The form post that is about to replace this document. */
let post;
/** @type {{submitter?: HTMLButtonElement, defaultPrevented: boolean} | undefined} The Navigation API does not name a button that is in a shadow root. */
let lastSubmit;
/** @type {WeakMap<WebSocket, {trace: number, messages: number}>} */
const socketCounts = new WeakMap();

/** @type {(method: string, url: string, state: Write["state"]) => Write} */
function writeOf(method, url, state) {
  return { method, url, from: window.origin, state, status: 0 };
}

/** @type {(entry: RequestEntry, isPending: () => boolean) => void} */
export function tellRequest(entry, isPending) {
  if (/^(GET|HEAD|OPTIONS)$/.test(entry.method) || !entry.url.startsWith("http")) return;
  tellCall("sent", () => {
    const { method, url, status, error, redirectedTo } = entry;
    const state = isPending() ? "unanswered" : error ? "failed" : status ? "answered" : "unseen";
    return { ...writeOf(method, url, state), status, redirectedTo };
  });
}

/** @param {string} url */
export function tellBeacon(url) {
  tellCall("sent", () => writeOf("POST", url, "unseen"));
}

/** @param {WebSocket} socket */
export function tellSocketMessage(socket) {
  const earlier = socketCounts.get(socket);
  const count = earlier?.trace === tracing.id ? earlier : { trace: tracing.id, messages: 0 };
  socketCounts.set(socket, count);
  // A socket's query holds its session, and nothing of what was sent.
  if (++count.messages === 1) tellCall("sent", () => writeOf("WebSocket", socket.url.split("?")[0], { messages: count.messages }));
}

/** The address that this document's form is posting to, if it is. */
export function postingTo() {
  return post?.event?.defaultPrevented ? undefined : post?.url;
}

/** @type {(url: string, event?: Event) => void} */
function beginPost(url, event) {
  const begun = (post = { url, event });
  if (isCaused()) tellCall("sent", () => (post === begun && postingTo() ? writeOf("POST", url, "loading") : undefined));
}

/** The Navigation API tells of every form that loads into this document, from shadow roots and other frames too. */
export function watchOwnPosts() {
  const { navigation } = /** @type {any} */ (window);
  if (!navigation) return;
  listen(navigation, "navigate", (event) => {
    // Chromium goes by the form's own method, which its button can override.
    const overriding = event.sourceElement?.formMethod ?? (lastSubmit?.defaultPrevented ? null : lastSubmit?.submitter)?.formMethod;
    lastSubmit = undefined;
    if (overriding ? overriding === "post" : event.formData) beginPost(event.destination.url, event);
    else if (!event.destination.sameDocument) post = undefined;
  });
  // A router has taken the post over, and sends what it likes.
  listen(navigation, "currententrychange", () => {
    if (navigation.transition) post = undefined;
  });
}

/**
 * Covers the forms that load into another window, and all of them where there is no Navigation API.
 * @param {HTMLFormElement} form
 * @param {SubmitEvent} [event] `form.submit()` fires none.
 */
export function noteSubmit(form, event) {
  // The browser forgets a target in a shadow root once the event is over.
  const submitter = event?.submitter;
  lastSubmit = event && /** @type {any} */ ({ submitter, get defaultPrevented() { return event.defaultPrevented; } });
  const setting = (/** @type {string} */ name) => formSetting(form, submitter, name);
  const [method, url] = [setting("method").toLowerCase(), absolute(setting("action") || location.href)];
  const target = setting("target") || document.querySelector("base[target]")?.getAttribute("target") || "_self";
  const isHere = /^_self$/i.test(target) || target === window.name || (/^_(top|parent)$/i.test(target) && window === window.top);
  if (method === "post" && isHere && !("navigation" in window)) beginPost(url, event);
  if (isHere || method === "dialog" || !isCaused()) return;
  if (method === "post") tellCall("sent", () => (event?.defaultPrevented ? undefined : writeOf("POST", url, "unseen")));
  if (!event && /^_blank$/i.test(target)) tellCall("popups", { url, state: "unknown", asked: native.date() });
}

/** @type {(form: HTMLFormElement, submitter: Element | null | undefined, name: string) => string} */
export function formSetting(form, submitter, name) {
  // A form's fields can shadow its properties.
  return submitter?.getAttribute(`form${name}`) ?? native.apply(Element.prototype.getAttribute, form, [name]) ?? "";
}
