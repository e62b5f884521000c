// The log of the page's requests: its own load, `fetch`, `XMLHttpRequest`, and resources that failed to load.

import { tellCall } from "./calls.js";
import { capture } from "./capture.js";
import { attempt, keep, listen, native, wrap } from "./natives.js";
import { endHeldXhr, endXhr, forgetXhr, sendFetch, sendXhr } from "./sent-requests.js";
import { absolute, kindOf, label, reasonOf } from "./serialize.js";
import { isAttended } from "./visibility.js";
import { beginWork, finishWork, tracing, workOfTarget } from "./work.js";

/** @import { Work } from "./work.js" */

/**
 * @typedef {object} RequestEntry
 * @property {"document" | "fetch" | "xhr" | "resource"} type
 * @property {string} method
 * @property {string} url
 * @property {number} status 0 when there was no answer.
 * @property {string} statusText
 * @property {number} duration
 * @property {number} size
 * @property {number} timestamp
 * @property {string} [error]
 * @property {string} [body]
 * @property {string} [redirectedTo]
 *
 * @typedef {Work & {entry: RequestEntry, began: number}} PendingRequest A request that has no answer yet.
 */

const REQUESTS = 300;
const BODY_BYTES = 4096;
/** A page's first requests are answered before it can be told that its tab is a client's. */
const EARLY = { answers: 20, ms: 3000 };
/** A copy of a body keeps its connection open, even after the page has cancelled its own. */
const BODY_MS = 300;

/** @type {RequestEntry[]} */
export const requests = [];
/** @type {Set<PendingRequest>} */
export const pendingRequests = new native.Set();
/** @type {WeakMap<XMLHttpRequest, {method: unknown, url: string, address: unknown, isAsync: boolean, headers: Record<string, string>, pending?: PendingRequest, write?: import("./writes.js").Write}>} */
const openedRequests = new WeakMap();

let isLoadListed = true;
/** @type {Set<RequestEntry>} Those whose body is shown only if the load turns out to be a client's. */
const earlyAnswers = new native.Set();

export function wrapNetwork() {
  wrap(window, "fetch", (original, self, args) => {
    const answer = sendFetch(original, self, args);
    const pending = attempt(() => {
      const [input, init] = args;
      const request = kindOf(input) === "Request" ? input : { url: input };
      return beginRequest("fetch", init?.method ?? request.method, absolute(request.url));
    });
    return pending ? followFetch(answer, pending) : answer;
  });
  wrap(XMLHttpRequest.prototype, "open", (original, request, args) => {
    const replaced = openedRequests.get(request)?.pending;
    if (replaced) endRequest(replaced, { error: "Aborted" });
    if (replaced) forgetXhr(request);
    endXhr(openedRequests.get(request)?.write);
    const result = native.apply(original, request, args);
    const [method, address] = args;
    attempt(() => openedRequests.set(request, { method, address, headers: {}, url: absolute(address), isAsync: args.length < 3 || Boolean(args[2]) }));
    return result;
  });

  wrap(XMLHttpRequest.prototype, "setRequestHeader", (original, request, args) => {
    const opened = openedRequests.get(request);
    if (opened && /^(content-type|x-http-method-override)$/i.test(args[0])) opened.headers[`${args[0]}`.toLowerCase()] = `${args[1]}`;
    return native.apply(original, request, args);
  });

  wrap(XMLHttpRequest.prototype, "abort", (original, request, args) => {
    endHeldXhr(request, "abort");
    return native.apply(original, request, args);
  });
  wrap(XMLHttpRequest.prototype, "send", (original, request, args) => {
    const opened = openedRequests.get(request);
    if (!opened || opened.pending) return native.apply(original, request, args);
    opened.pending = beginRequest("xhr", opened.method, opened.url);
    workOfTarget.set(request, opened.pending);
    for (const type of ["readystatechange", "error", "abort", "timeout"]) listen(request, type, followXhr);
    try {
      return sendXhr(request, opened, args[0], (body) => native.apply(original, request, [body]));
    } catch (thrown) {
      endRequest(opened.pending, { error: reasonOf(thrown) });
      endXhr(opened.write);
      throw thrown;
    }
  });
}

/** @type {(type: RequestEntry["type"], method: unknown, url: string) => PendingRequest} */
function beginRequest(type, method, url) {
  const unanswered = { status: 0, statusText: "", duration: 0, size: 0, timestamp: native.date() };
  const entry = { type, method: `${method ?? "GET"}`.toUpperCase(), url, ...unanswered };
  const pending = beginWork({ trace: 0, due: 0, entry, began: native.now() });
  pendingRequests.add(pending);
  return pending;
}

/** @type {(pending: PendingRequest, outcome: Partial<RequestEntry>) => void} */
function endRequest(pending, outcome) {
  if (!pendingRequests.delete(pending)) return;
  const entry = Object.assign(pending.entry, { duration: (native.now() - pending.began + 0.5) | 0 }, outcome);
  if (capture.isOn) keep(requests, entry, REQUESTS);
  if (hasFailed(entry) && pending.trace === tracing.id) tellFailure(entry);
  finishWork(pending);
}

/** Another site's picture, such as an avatar, says nothing of a call's fate. */
const foreignImages = new WeakSet();

/** @param {RequestEntry} entry */
export function tellFailure(entry) {
  if (!foreignImages.has(entry)) tellCall("failedRequests", { ...entry, isResource: entry.type === "resource" });
}

/** @param {RequestEntry} entry */
export function hasFailed(entry) {
  return entry.error !== undefined || entry.status >= 400;
}

/**
 * The page gets a promise that ends as the real one does, so that a rejection which it does not
 * handle is still reported as such.
 * @type {(answer: Promise<Response>, pending: PendingRequest) => Promise<Response>}
 */
async function followFetch(answer, pending) {
  try {
    const response = await answer;
    const outcome = attempt(() => {
      const { status, statusText } = response;
      if (response.type === "basic" && wantsBody(pending.entry, status, () => response.headers.get("content-type"))) keepBody(response.clone(), pending.entry);
      const redirectedTo = response.redirected ? absolute(response.url) : undefined;
      return { status, statusText, redirectedTo, size: +(response.headers.get("content-length") ?? 0) || 0 };
    });
    endRequest(pending, outcome ?? {});
    return response;
  } catch (thrown) {
    endRequest(pending, { error: reasonOf(thrown) });
    throw thrown;
  }
}

/** @type {(entry: RequestEntry, status: number, typeOf: () => string | null) => boolean} */
function wantsBody(entry, status, typeOf) {
  if (status >= 400) return true;
  const isEarly = !isAttended() && earlyAnswers.size < EARLY.answers && native.now() < EARLY.ms;
  if (!(isEarly || isAttended()) || !/^text\/(?!event-stream)|json/i.test(typeOf() ?? "")) return false;
  if (isEarly) earlyAnswers.add(entry);
  return true;
}

export function adoptBodies() {
  earlyAnswers.clear();
}

/** @type {(copy: Response, entry: RequestEntry) => Promise<void>} */
async function keepBody(copy, entry) {
  const reader = copy.body?.getReader();
  if (!reader) return;
  const stop = () => reader.cancel().catch(() => {});
  native.setTimeout(stop, BODY_MS);
  try {
    const decoder = new TextDecoder();
    for (let room = BODY_BYTES; room > 0; ) {
      // oxlint-disable-next-line no-await-in-loop
      const { value: chunk } = await reader.read();
      if (!chunk) return;
      entry.body = (entry.body ?? "") + decoder.decode(chunk.subarray(0, room), { stream: true });
      room -= chunk.length;
    }
    stop();
  } catch {
    // The page aborted the request: what has come is kept.
  }
}

/** @param {Event & {target: XMLHttpRequest}} event */
function followXhr({ type, target: request }) {
  const { pending, write } = openedRequests.get(request) ?? {};
  if (!pending || request.readyState !== request.DONE) return;
  const { status, statusText } = request;
  if (status === 0) {
    // The event that says why follows this one.
    const error = { error: "Network error", abort: "Aborted", timeout: "Timed out" }[type];
    if (error) endRequest(pending, { error });
    if (error) endXhr(write);
    return;
  }
  attempt(() => endXhr(write, request));
  const isOwn = request.responseURL.startsWith(`${location.origin}/`) && wantsBody(pending.entry, status, () => request.getResponseHeader("content-type"));
  const body = isOwn ? attempt(() => xhrText(request).slice(0, BODY_BYTES)) : undefined;
  const size = attempt(() => +(request.getResponseHeader("content-length") ?? 0)) || 0;
  const isRedirected = request.responseURL && absolute(request.responseURL) !== pending.entry.url.split("#")[0];
  endRequest(pending, { status, statusText, size, body, redirectedTo: isRedirected ? absolute(request.responseURL) : undefined });
}

/** @param {XMLHttpRequest} request */
function xhrText(request) {
  return request.responseType === "json" ? label(request.response) : request.responseText;
}

/** @param {any} element One that has fired `error`. */
export function noteFailedResource(element) {
  const address = element.currentSrc || element.src || element.href?.baseVal || element.href || element.data;
  // An empty `src` reads as the page's own address, and asks for nothing.
  const isEmpty = !element.currentSrc && ["src", "href", "data"].some((name) => element.getAttribute(name)?.trim() === "");
  if (typeof address !== "string" || !address || isEmpty) return;
  const pending = beginRequest("resource", "GET", absolute(address));
  if (element.localName === "img" && !pending.entry.url.startsWith(`${location.origin}/`)) foreignImages.add(pending.entry);
  const timing = timingsOf(pending.entry).at(-1);
  const duration = (timing?.duration ?? 0) | 0;
  endRequest(pending, { status: timing?.responseStatus ?? 0, duration, error: `Failed to load <${element.localName}>` });
}

/** @param {RequestEntry} entry */
function timingsOf(entry) {
  return /** @type {PerformanceResourceTiming[]} */ (native.performance.getEntriesByName(entry.url, "resource"));
}

/** The log, oldest first. An answer that came in chunks gave no size, but the browser has measured it. */
export function listRequests() {
  for (const entry of requests) entry.size ||= attempt(() => timingsOf(entry).at(-1)?.encodedBodySize) ?? 0;
  const shown = requests.map((entry) => (earlyAnswers.has(entry) ? { ...entry, body: undefined } : entry));
  return [...ownLoad(), ...shown.toSorted((a, b) => a.timestamp - b.timestamp)].slice(-REQUESTS);
}

export function forgetRequests() {
  requests.length = 0;
  isLoadListed = false;
}

/** @returns {RequestEntry[]} The worker knows whether it was a post. */
function ownLoad() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (native.performance.getEntriesByType("navigation"));
  if (!isLoadListed || !timing?.name.startsWith("http")) return [];
  const { name, responseStatus: status = 0, responseEnd, encodedBodySize: size } = timing;
  const timestamp = Math.floor(native.performance.timeOrigin);
  return [{ type: "document", method: "GET", url: absolute(name), status, statusText: "", duration: responseEnd | 0, size, timestamp }];
}
