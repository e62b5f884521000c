// A script's writes while the page holds its writes. Each is copied as it stands, so that what goes is what was shown.
import { holding, hold, isHolding, mustHold, wholeUrl } from "./hold.js";
import { attempt, listen, native } from "./natives.js";
import { kindOf } from "./serialize.js";
import { isCaused } from "./work.js";

/** How long after the user's input the browser's rules may still stand. */
const LIFTING_MS = 150;

/** @type {WeakMap<XMLHttpRequest, object>} A mark of the send that each request is waiting with. */
const heldSends = new WeakMap();

/** @type {(original: Function, self: unknown, args: any[]) => Promise<Response>} */
export function sendFetch(original, self, args) {
  const [input, init] = args;
  const { url, method } = kindOf(input) === "Request" ? input : { url: input, method: "GET" };
  if (!isHolding() || !mustHold(init?.method ?? method, wholeUrl(url))) return native.apply(original, self, args);
  return new native.Promise((resolve, reject) => {
    const request = new Request(input, init);
    request.signal.throwIfAborted();
    listen(request.signal, "abort", () => reject(request.signal.reason));
    hold({ channel: "request", method: request.method.toUpperCase(), url: request.url }, request.clone(), (goes) =>
      goes ? resolve(native.apply(original, self, [request])) : reject(new TypeError("Failed to fetch")),
    );
  });
}

/** @type {(address: unknown, body: any, send: (body: unknown) => boolean) => boolean} */
export function sendBeacon(address, body, send) {
  const url = isHolding() ? wholeUrl(address) : "";
  if (!mustHold("POST", url)) return send(body);
  const copy = copied(body);
  hold({ channel: "beacon", method: "POST", url }, new Response(copy), (goes) => goes && send(copy));
  return true;
}

/**
 * @param {XMLHttpRequest} request
 * @param {{method: unknown, address: unknown, isAsync: boolean, type?: string}} opened
 * @param {any} body
 * @param {(body: unknown) => void} send
 */
export function sendXhr(request, { method, address, isAsync, type }, body, send) {
  const url = isHolding() ? wholeUrl(address) : "";
  if (!mustHold(method, url)) return send(body);
  const [write, copy, mark] = [{ method: `${method}`.toUpperCase(), url }, copied(body), {}];
  const shown = new Response(copy instanceof Node ? new XMLSerializer().serializeToString(copy) : copy, type ? { headers: { "content-type": type } } : {});
  if (!isAsync) return sendAtOnce(write, shown, () => send(body));
  heldSends.set(request, mark);
  hold({ channel: "request", ...write }, shown, (goes) => {
    if (heldSends.get(request) !== mark) return;
    if (goes && heldSends.delete(request)) send(copy);
    else endHeldXhr(request, "error");
  });
}

/** @type {(write: {method: string, url: string}, shown: Response, send: () => void) => void} A synchronous request cannot wait. */
function sendAtOnce(write, shown, send) {
  if (holding.isOn ? holding.userInputAt === -Infinity : isCaused()) {
    hold({ channel: "synchronous", ...write }, shown, () => {});
    throw new DOMException(`Failed to load '${write.url}'.`, "NetworkError");
  }
  while (native.now() < holding.userInputAt + LIFTING_MS);
  send();
}

/** @type {(request: XMLHttpRequest, cause: "error" | "abort") => void} With the events of one that had been sent. */
export function endHeldXhr(request, cause) {
  if (!heldSends.delete(request)) return;
  Object.defineProperty(request, "readyState", { value: request.DONE, configurable: true });
  for (const type of ["readystatechange", cause, "loadend"]) request.dispatchEvent(new ProgressEvent(type));
}

/** @param {XMLHttpRequest} request One that is opened anew. */
export function forgetXhr(request) {
  heldSends.delete(request);
  Reflect.deleteProperty(request, "readyState");
}

/** @param {any} body */
function copied(body) {
  if (kindOf(body) === "URLSearchParams") return new URLSearchParams(body);
  if (kindOf(body) !== "FormData") return body instanceof Node ? body.cloneNode(true) : (attempt(() => structuredClone(body)) ?? body);
  const copy = new FormData();
  for (const [name, value] of body) copy.append(name, value);
  return copy;
}
