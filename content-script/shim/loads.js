// The writes whose answer is a page: a form's post, and a link that carries a token. One that is held is called off,
// and after a yes a stand-in sends the same again.

import { tellRelatives } from "./bridge.js";
import { tellCall } from "./calls.js";
import { listed, shown } from "./contents.js";
import { afterThePage } from "./defaults.js";
import { hold, isHolding, wholeUrl } from "./hold.js";
import { attempt, listen, native, wrap } from "./natives.js";
import { isWrite } from "./tokens.js";
import { causeNow, isCaused } from "./work.js";
import { isWatched, newWrite, tell } from "./writes.js";

/** @import { Write } from "./writes.js" */
/**
 * @typedef {object} Load
 * @property {"GET" | "POST"} method
 * @property {string} url
 * @property {Record<string, string>} settings The attributes of its form or link, such as `target`.
 * @property {() => Iterable<[string, any]>} entries
 * @property {HTMLElement | null} [submitter]
 */

/** A form may post into another frame, which must not hold the write again. */
const RELEASED = "wu-browser:released";

const { navigation } = /** @type {any} */ (window);
/** @type {WeakSet<Element>} */
const standIns = new WeakSet();
/** @type {WeakMap<HTMLFormElement, Load>} The load that each form began in this task. A later one replaces it. */
const begun = new WeakMap();
/** @type {{write: Write, url: string} | undefined} The write that a stand-in is sending. */
let released;
/** @type {string | undefined} The address of a write that another frame is sending, until this one next loads. */
let releasedElsewhere;
/** @type {{load: Load, write?: Write, event?: Event} | undefined} The last load, which the page may yet call off. */
let latest;
/** @type {{load: Load, event?: Event} | undefined} The Navigation API names no form that is in a shadow root. */
let lastSubmit;

export function wrapForms() {
  wrap(window.HTMLFormElement?.prototype, "submit", (original, form, args) => {
    const load = attempt(() => loadOfForm(form));
    if (load && mustWait(form, load)) return holdForm(form, load);
    if (load) noteSubmit(load);
    return native.apply(original, form, args);
  });
  wrap(window.HTMLFormElement?.prototype, "requestSubmit", (original, form, args) => {
    const root = attempt(() => native.apply(Node.prototype.getRootNode, form, []));
    if (root instanceof ShadowRoot) listen(root, "submit", hearSubmit);
    return native.apply(original, form, args);
  });
  if (!navigation) return;
  listen(native.performance, RELEASED, ({ detail: { target, url } }) => isThisFrame(target) && (releasedElsewhere = url));
  listen(navigation, "navigate", hearNavigate);
  listen(navigation, "navigateerror", noteIfCalledOff);
  // A router has taken the load over, and sends what it likes.
  listen(navigation, "currententrychange", () => navigation.transition && callOff());
}

/** @param {SubmitEvent} event */
export function hearSubmit(event) {
  if (!event.isTrusted) return;
  // The browser forgets a target in a shadow root once the event is over.
  const [form, { submitter }] = [/** @type {HTMLFormElement} */ (event.target), event];
  const load = () => loadOfForm(form, submitter);
  attempt(() => noteSubmit(load(), event));
  if (isHolding()) afterThePage(event, () => mustWait(form, load()), () => holdForm(form, load()), isSeenLater(load()));
}

/** @param {MouseEvent} event A script that sends a form by itself puts the pressed button among its fields. */
export function noteSubmitter(event) {
  const cause = causeNow();
  const button = cause && event.composedPath().find((node) => node instanceof Element && node.matches(":is(button,input[type=submit])[name]"));
  if (cause && button) cause.button = ["name", "value"].map((part) => `${/** @type {any} */ (button)[part]}`);
}

/** @param {MouseEvent} event */
export function hearClick(event) {
  const link = /** @type {HTMLAnchorElement | undefined} */ (event.composedPath().find((node) => node instanceof HTMLAnchorElement));
  if (!link || !isWrite("GET", link.href, true)) return;
  /** @type {() => Load} */
  const load = () => ({ method: "GET", url: link.href, settings: settingsOf(link, null, ["target", "rel", "download"]), entries: () => [] });
  if (event.ctrlKey || event.metaKey || isSeenLater(load())) return;
  if (isHolding() && !standIns.has(link)) afterThePage(event, () => mustWait(link, load()), () => holdLoad(load()), false);
  else begin(load(), event);
}

/** @param {any} event The Navigation API tells of every load into this document, from scripts and other frames too. */
function hearNavigate(event) {
  const submitted = lastSubmit?.event?.defaultPrevented ? undefined : lastSubmit?.load;
  const [url, { sourceElement: source, formData }] = [event.destination.url, event];
  const isReleased = released?.url === url || releasedElsewhere === url;
  lastSubmit = releasedElsewhere = undefined;
  if (event.destination.sameDocument || event.navigationType === "traverse") return;
  // Chromium goes by the form's own method, which its button can override.
  const own = submitted?.url.split(/[?#]/)[0] === url.split(/[?#]/)[0] ? submitted : undefined;
  const method = own?.method ?? (formData || source?.formMethod === "post" ? "POST" : "GET");
  const hasFile = [...(formData ?? [])].some(([, value]) => typeof value !== "string");
  const guessed = { ...(hasFile && { enctype: "multipart/form-data" }), ...(event.downloadRequest !== null && { download: event.downloadRequest }) };
  /** @type {Load} */
  const load = { ...own, method, url, settings: own?.settings ?? guessed, entries: () => formData ?? own?.entries() ?? [] };
  if (latest?.load.method === "POST" && !latest.write) latest = undefined;
  if (!isWrite(method, url, true)) return;
  if (isHolding() && !isReleased && event.cancelable) {
    event.preventDefault();
    holdLoad(load);
  } else {
    begin(load, event);
  }
}

/** @type {(load: Load, event?: SubmitEvent) => void} `form.submit()` fires no event. */
function noteSubmit(load, event) {
  lastSubmit = { load, event };
  if (isSeenLater(load) || load.settings.method === "dialog") return;
  // A second submit in one task takes the place of the first.
  if (latest?.event && latest.event.eventPhase !== Event.NONE) callOff();
  if (isWrite(load.method, load.url, true) && !(event && isHolding())) begin(load, event);
  if (!event && /^_blank$/i.test(load.settings.target ?? "") && isCaused()) tellCall("popups", { url: load.url, state: "unknown", asked: native.date() });
}

/** @type {(load: Load, event?: Event) => void} */
function begin(load, event) {
  noteIfCalledOff();
  const resumed = released?.url === load.url ? released.write : undefined;
  const write = resumed ?? (isWatched() ? newWrite("load", load.method, load.url) : undefined);
  [released, latest] = [undefined, { load, write, event }];
  if (!write) return;
  const replacesPage = isHere(load) && !("download" in load.settings);
  tell(write, { state: replacesPage ? "loading" : "unseen" }, { content: resumed ? undefined : contentOf(load), before: replacesPage ? shown() : undefined });
  native.setTimeout(noteIfCalledOff);
}

export function noteIfCalledOff() {
  // The content script calls a download off too, and then has it fetched.
  if (latest?.event?.defaultPrevented && !("download" in latest.load.settings)) callOff();
}

function callOff() {
  if (latest?.write) tell(latest.write, { state: "unsent" });
  latest = undefined;
}

/** The address that this document's form is posting to, if it is. */
export function postingTo() {
  noteIfCalledOff();
  return latest?.load.method === "POST" && isHere(latest.load) ? latest.load.url : undefined;
}

/** @type {(form: HTMLFormElement, submitter?: HTMLElement | null) => Load} */
function loadOfForm(form, submitter) {
  const settings = settingsOf(form, submitter, ["method", "action", "enctype", "target", "accept-charset", "rel"]);
  settings.method = settings.method?.toLowerCase();
  const [method, url] = /** @type {const} */ ([settings.method === "post" ? "POST" : "GET", wholeUrl(settings.action || location.href)]);
  /** @type {FormData | undefined} Making it fires `formdata`, so it is made once, and only where it is needed. */
  let data;
  const entries = () => (data ??= new FormData(form, submitter));
  const hasToken = () => [...form.querySelectorAll("input[type=hidden]")].some((field) => isWrite("GET", `${url.split("?")[0]}?${/** @type {any} */ (field).name}=1`, true));
  const query = () => new URLSearchParams(listed(entries()));
  return { method, url: method === "GET" ? `${url.split(/[?#]/)[0]}?${(isHolding() || !navigation) && hasToken() ? query() : ""}` : url, settings, entries, submitter };
}

/** @type {(element: Element, submitter: Element | null | undefined, names: string[]) => Record<string, string>} */
function settingsOf(element, submitter, names) {
  // A form's fields can shadow its properties.
  const valueOf = (/** @type {string} */ name) => submitter?.getAttribute(`form${name}`) ?? native.apply(Element.prototype.getAttribute, element, [name]);
  const target = document.querySelector("base[target]")?.getAttribute("target");
  return Object.fromEntries([["target", target], ...names.map((name) => [name, valueOf(name)])].filter(([, value]) => typeof value === "string"));
}

/** @param {Load} load */
function isHere(load) {
  return isThisFrame(targetOf(load));
}

/** @type {(target: Window | string) => boolean} */
const isThisFrame = (target) => target === window || target === window.name;

/** @type {(load: Load) => Window | string} The window that it goes to, or the name of that. */
function targetOf({ settings: { target = "" } }) {
  if (/^_parent$/i.test(target)) return window.parent;
  if (/^_top$/i.test(target)) return window.top ?? window;
  return /^(_self|)$/i.test(target) ? window : target;
}

/** @param {Load} load Whether a `navigate` event will tell of it. A document with no entry gets none. */
function isSeenLater(load) {
  return Boolean(navigation?.currentEntry) && isHere(load);
}

/** @param {Load} load */
function contentOf({ method, entries, submitter }) {
  const { name = "", value = "" } = /** @type {any} */ (submitter) ?? {};
  return { fields: method === "POST" ? listed(entries()) : [], submitter: name ? [name, value] : undefined };
}

/** @type {(source: Element, load: Load) => boolean} */
function mustWait(source, load) {
  return isHolding() && !standIns.has(source) && source.isConnected && load.settings.method !== "dialog" && isWrite(load.method, load.url, true);
}

/** @type {(form: HTMLFormElement, load: Load) => void} */
function holdForm(form, load) {
  load.entries();
  begun.set(form, load);
  queueMicrotask(() => begun.get(form) === load && holdLoad(load));
}

/** @param {Load} load */
function holdLoad(load) {
  const [write, entries] = [newWrite("load", load.method, load.url), [...load.entries()]];
  hold(write, contentOf({ ...load, entries: () => entries }), (goes) => {
    if (!goes) return;
    released = { write, url: load.url };
    if (!isHere(load)) tellRelatives(RELEASED, { target: targetOf(load), url: load.url });
    sendStandIn(load, entries);
  });
}

/** @type {(load: Load, entries: [string, any][]) => void} In a shadow root, the page's own listeners do not add to it again. */
function sendStandIn({ method, url, settings }, entries) {
  const [host, standIn] = [document.createElement("span"), document.createElement(method === "POST" ? "form" : "a")];
  for (const [name, value] of Object.entries({ ...settings, method: "post", action: url, href: url })) standIn.setAttribute(name, value);
  standIns.add(standIn);
  host.style.display = "none";
  document.documentElement.appendChild(host).attachShadow({ mode: "closed" }).append(standIn);
  native.setTimeout(() => host.remove(), 1000);
  if (standIn instanceof HTMLAnchorElement) {
    /** @type {Load} */
    const load = { method, url, settings, entries: () => [] };
    listen(standIn, "click", (event) => event.stopPropagation());
    if (isSeenLater(load)) lastSubmit = { load };
    else begin(load);
    return standIn.click();
  }
  // The browser fills this field with the encoding that it uses.
  standIn.append(Object.assign(document.createElement("input"), { type: "hidden", name: "_charset_" }));
  listen(standIn, "formdata", ({ formData }) => {
    const charset = formData.get("_charset_");
    formData.delete("_charset_");
    for (const [name, value] of entries) formData.append(name, name === "_charset_" ? charset : value);
  });
  standIn.submit();
}
