// An application marks a link that changes things by putting its anti-forgery token in the address.

import { attempt, native } from "./natives.js";

/** `core/src/write/token.rs` has the same names. */
const ANTI_FORGERY = /.nonce$|csrf|xsrf|^(_token|authenticity_token|sesskey|form_key|__requestverificationtoken)$/i;

/** @type {(method: string, url: string, isLoad?: boolean) => boolean} */
export function isWrite(method, url, isLoad = false) {
  if (!url.startsWith("http") || /^(HEAD|OPTIONS)$/.test(method)) return false;
  if (method !== "GET") return true;
  if (!url.includes("?") || !url.startsWith(`${window.origin}/`)) return false;
  // A script's bare `token` is as often a key to read with.
  const isToken = (/** @type {[string, string]} */ [name, value]) => value && (ANTI_FORGERY.test(name) || (isLoad && name === "token"));
  return attempt(() => [...new native.URL(url).searchParams].some(isToken)) === true;
}
