// A script's writes by `fetch`, `XMLHttpRequest` and beacons. One that is held is copied as it stands, so that what goes
// is what was shown.

import { calls } from "./calls.js";
import { alerts, asksForPassword, contentOf, digestOf, readAnswer, shown } from "./contents.js";
import { hold, holding, isHolding, mustHold, wholeUrl } from "./hold.js";
import { attempt, listen, native, wrap } from "./natives.js";
import { absolute, kindOf } from "./serialize.js";
import { afterReaction } from "./timers.js";
import { isWrite } from "./tokens.js";
import { beginWork, finishWork } from "./work.js";
import { isWatched, newWrite, tell, tellSent } from "./writes.js";

/** @import { Content } from "./contents.js" */
/** @import { Write } from "./writes.js" */

/** How long after the user's input the browser's rules may still stand. */
const LIFTING_MS = 150;
const OVERRIDE = "x-http-method-override";
/** A browser would follow a real redirect, so a server sends a page's script on by a header of its own. */
const SENDS_ON = /^(?!content-|onion-)[\w-]+-(?:location|redirect): *((?:\/|https?:)[^\s;]*)/im;

/** @type {WeakMap<XMLHttpRequest, Write>} The write that each request is waiting with. */
const heldSends = new WeakMap();

/** @type {(channel: Write["channel"], method: unknown, address: unknown) => Write | undefined} */
function writeOf(channel, method, address) {
  if (!isWatched() && !isHolding()) return undefined;
  const [verb, url] = [`${method ?? "GET"}`.toUpperCase(), wholeUrl(address)];
  return isWrite(verb, url) ? newWrite(channel, verb, url) : undefined;
}

/** @type {(content: Content | Promise<Content>, method?: string | null) => Content | Promise<Content>} */
function withOverride(content, method) {
  if (!method) return content;
  return native.Promise.resolve(content).then((known) => ({ ...known, fields: [["_method", method], ...(known.fields ?? [])] }));
}

/** @type {(original: Function, self: unknown, args: any[]) => Promise<Response>} */
export function sendFetch(original, self, args) {
  const [input, init] = args;
  const given = kindOf(input) === "Request" ? input : { url: input };
  const isBlind = () => (init?.mode ?? given.mode) === "no-cors" && !wholeUrl(given.url).startsWith(`${window.origin}/`);
  const write = attempt(() => writeOf(isBlind() ? "beacon" : "request", init?.method ?? given.method, given.url));
  if (!write) return native.apply(original, self, args);
  if (!mustHold(write) || (write.cause?.isUsers && init?.keepalive)) {
    tellSent(write, "unanswered", () => {
      const headers = new Headers(init?.headers ?? given.headers);
      return withOverride(contentOf(init?.body ?? given.clone?.(), headers.get("content-type")), headers.get(OVERRIDE));
    });
    return followAnswer(write, native.apply(original, self, args));
  }
  return new native.Promise((resolve, reject) => {
    const request = new Request(input, init);
    request.signal.throwIfAborted();
    listen(request.signal, "abort", () => {
      if (write.state === "held") tell(write, { state: "unsent" });
      reject(request.signal.reason);
    });
    hold(write, withOverride(contentOf(request.clone()), request.headers.get(OVERRIDE)), (goes) => {
      if (!goes || request.signal.aborted) return reject(new TypeError("Failed to fetch"));
      tell(write, { state: "unanswered" });
      resolve(followAnswer(write, native.apply(original, self, [request])));
    });
  });
}

/** @type {(write: Write, answer: Promise<Response>) => Promise<Response>} */
function followAnswer(write, answer) {
  const work = beginWork({ trace: 0, due: 0 });
  const read = async (/** @type {Response} */ response) => {
    if (response.status === 0) return tell(write, { state: "unseen" });
    const type = response.headers.get("content-type") ?? "";
    const before = /html/.test(type) ? shown() : undefined;
    const text = /json|html|xml|^text\/(?!event-stream|javascript)|^$/.test(type) ? await readAnswer(response.clone()) : "…";
    const headers = [...response.headers].map((header) => header.join(": ")).join("\n");
    const redirectedTo = response.redirected ? absolute(response.url) : sentOnTo(response.status, headers);
    tellAnswer(write, { status: response.status, redirectedTo }, { type, text, before });
  };
  // This comes before the page's own reaction, which may use the body up.
  // A window that closes cuts off the reading of an answer that may be fine.
  answer.then(read).catch(() => tell(write, { state: window.closed ? "unseen" : "failed" })).then(() => finishWork(work));
  return answer;
}

/** @type {(status: number, headers: string) => string | undefined} Where a lapsed session leads is no part of its refusal. */
function sentOnTo(status, headers) {
  const address = status === 401 || status === 403 ? undefined : SENDS_ON.exec(headers)?.[1];
  return address && absolute(address);
}

/** @type {(write: Write, outcome: Partial<Write>, answer: {type: string, text: string, before?: import("./contents.js").Shown}) => void} */
function tellAnswer(write, outcome, { type, text, before }) {
  const [changes, reply] = [/** @type {const} */ ({ ...outcome, state: "answered" }), { type, bodies: [digestOf(text)] }];
  if (before && /^\s*</.test(text)) {
    return afterAnswer(true, () => {
      const after = shown();
      after.asksForPassword ||= Boolean(outcome.redirectedTo) && asksForPassword(text);
      tell(write, changes, { before, reply: { ...reply, shown: after } });
    });
  }
  const plain = before && text ? { ...reply, type: "text/plain" } : reply;
  // A call that is still running looks for errors after its own press.
  if (before || (calls.length > 0 && write.cause?.commits)) return tell(write, changes, { reply: plain });
  const earlier = { alerts: alerts() };
  afterAnswer(Boolean(write.cause), () => tell(write, changes, { before: earlier, reply: { ...plain, shown: { alerts: alerts() } } }));
}

/** @type {(isAwaited: boolean, look: () => void) => void} It looks once the page has drawn the answer, or as it leaves instead. */
function afterAnswer(isAwaited, look) {
  let hasLooked = false;
  const once = () => {
    window.removeEventListener("beforeunload", once);
    if (!hasLooked) look();
    hasLooked = true;
  };
  window.addEventListener("beforeunload", once);
  afterReaction(once, isAwaited);
}

export function wrapBeacons() {
  wrap(window.Navigator?.prototype, "sendBeacon", (original, self, args) => {
    const send = (/** @type {unknown} */ body) => native.apply(original, self, args.length > 1 ? [args[0], body] : args);
    return sendBlindly(attempt(() => writeOf("beacon", "POST", args[0])), args[1], send) ?? true;
  });
  wrap(window, "fetchLater", (original, self, [input, init]) => {
    const given = kindOf(input) === "Request" ? input : { url: input };
    const send = (/** @type {unknown} */ body) => native.apply(original, self, [input, init?.body ? { ...init, body } : init]);
    return sendBlindly(attempt(() => writeOf("beacon", init?.method ?? given.method, given.url)), init?.body, send) ?? { activated: false };
  });
}

/** @type {(write: Write | undefined, body: unknown, send: (body: unknown) => unknown) => unknown} It gives nothing for one that is held. */
function sendBlindly(write, body, send) {
  if (write && mustHold(write)) {
    const copy = copied(body);
    return void hold(write, contentOf(copy), (goes) => goes && tell(write, { state: send(copy) ? "unseen" : "unsent" }));
  }
  const queued = send(body);
  if (write && queued) tellSent(write, "unseen", () => contentOf(body));
  return queued;
}

/**
 * @param {XMLHttpRequest} request
 * @param {{method: unknown, address: unknown, isAsync: boolean, headers: Record<string, string>, write?: Write}} opened
 * @param {any} body
 * @param {(body: unknown) => void} send
 */
export function sendXhr(request, opened, body, send) {
  const write = (opened.write = attempt(() => writeOf("request", opened.method, opened.address)));
  if (!write) return send(body);
  const copy = copied(body);
  const read = () => withOverride(contentOf(copy, opened.headers["content-type"]), opened.headers[OVERRIDE]);
  if (mustHold(write) && opened.isAsync) {
    heldSends.set(request, write);
    return void hold(write, read(), (goes) => {
      if (heldSends.get(request) !== write) return;
      if (!goes) return endHeldXhr(request, "error");
      heldSends.delete(request);
      tell(write, { state: "unanswered" });
      send(copy);
    });
  }
  // A synchronous request cannot wait.
  if (mustHold(write) && (holding.isOn || holding.isSealed ? holding.userInputAt === -Infinity : write.cause?.commits)) {
    hold(Object.assign(write, { channel: "synchronous" }), read(), () => write.state === "held" && tell(write, { state: "unsent" }));
    throw new DOMException(`Failed to load '${write.url}'.`, "NetworkError");
  }
  if (holding.isOn) while (native.now() < holding.userInputAt + LIFTING_MS);
  tellSent(write, "unanswered", read);
  send(copy);
}

/** @type {(write: Write | undefined, request?: XMLHttpRequest) => void} With no request, it got no answer. */
export function endXhr(write, request) {
  if (write?.state !== "unanswered") return;
  if (!request) return tell(write, { state: window.closed ? "unseen" : "failed" });
  const [type, url] = [request.getResponseHeader("content-type") ?? "", absolute(request.responseURL)];
  const text = attempt(() => (request.responseType === "json" ? native.json.stringify(request.response) : request.responseText)) ?? "…";
  const redirectedTo = request.responseURL && url !== write.url.split("#")[0] ? url : sentOnTo(request.status, request.getAllResponseHeaders());
  tellAnswer(write, { status: request.status, redirectedTo }, { type, text, before: /html/.test(type) ? shown() : undefined });
}

/** @type {(request: XMLHttpRequest, cause: "error" | "abort") => void} With the events of one that had been sent. */
export function endHeldXhr(request, cause) {
  if (!callOff(request)) return;
  Object.defineProperty(request, "readyState", { value: request.DONE, configurable: true });
  for (const type of ["readystatechange", cause, "loadend"]) request.dispatchEvent(new ProgressEvent(type));
}

/** @param {XMLHttpRequest} request One that is opened anew. */
export function forgetXhr(request) {
  callOff(request);
  Reflect.deleteProperty(request, "readyState");
}

/** @param {XMLHttpRequest} request */
function callOff(request) {
  const write = heldSends.get(request);
  if (write?.state === "held") tell(write, { state: "unsent" });
  return heldSends.delete(request);
}

/** @param {any} body Whatever is no body by itself is sent as its text. */
export function copied(body) {
  const kind = kindOf(body);
  if (kind === "URLSearchParams") return new URLSearchParams(body);
  if (/^(HTML|XML|)Document$/.test(kind)) return body.cloneNode(true);
  if (kind === "ArrayBuffer" || ArrayBuffer.isView(body)) return structuredClone(body);
  if (kind !== "FormData") return /^(Undefined|Null|Blob|File)$/.test(kind) ? body : `${body}`;
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}
