// An application marks a link that changes things by putting its anti-forgery token in the address.

import { attempt, native } from "./natives.js";

/** `core/src/write/token.rs` has the same names. */
const ANTI_FORGERY = /^(?!nonce$).*(?<!an)nonce(?![a-z])|csrf|xsrf|^(_token|authenticity_token|sesskey|form_key|__requestverificationtoken)$/i;
const LOOSE = /^(nonce|sec_?tok|((form|security|action|request)_?)?token)$/i;

/** @type {(method: string, url: string, isLoad?: boolean) => boolean} */
export function isWrite(method, url, isLoad = false) {
  if (!url.startsWith("http") || /^(HEAD|OPTIONS)$/.test(method)) return false;
  if (method !== "GET") return true;
  if (!url.includes("?")) return false;
  // A name such as `token` is as often a key to read with, in a script's request or at another site.
  const isOwnLoad = isLoad && url.startsWith(`${window.origin}/`);
  const isToken = (/** @type {[string, string]} */ [name, value]) => value && (ANTI_FORGERY.test(name) || (isOwnLoad && LOOSE.test(name)));
  return attempt(() => [...new native.URL(url).searchParams].some(isToken)) === true;
}
