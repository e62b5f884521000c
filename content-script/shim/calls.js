// The acting calls that are running in this document, and what the page does during each. There
// can be several, since a page's action may itself make calls.

import { tellLoader } from "./bridge.js";
import { keep, native } from "./natives.js";

/**
 * @typedef {{type: string, message: string, answer: string, text?: string, unasked: boolean}} AnsweredDialog
 *
 * @typedef {object} CallReport
 * @property {AnsweredDialog[]} dialogs
 * @property {{url: string, state: "opened" | "blocked" | "unknown", asked: number}[]} popups
 * @property {import("./writes.js").Write[]} writes
 * @property {[type: string, text: string][][]} copied
 * @property {string[]} errors
 * @property {{method: string, url: string, status: number, error?: string, isResource: boolean}[]} failedRequests
 *
 * @typedef {object} RunningCall
 * @property {number} id
 * @property {number} at When its step began.
 * @property {number} expires In case the content script dies before it ends the call.
 * @property {"accept" | "dismiss" | null} dialog
 * @property {string | null} promptText
 * @property {boolean} isAgents
 * @property {boolean} isUsers It only follows what the user does, for a recording.
 * @property {boolean} isSettling Its own input is over.
 * @property {CallReport} report
 */

export const LONGEST_CALL_MS = 55_000;
export const REPORTED = 10;
const REPORTED_WRITES = 50;

/** @type {RunningCall[]} */
export let calls = [];
/** What happens as the first call begins, and as the last one ends. */
export const callHooks = { onFirst() {}, onLast() {} };

/** The innermost call, if any is running. */
export function currentCall() {
  while (calls.length > 0 && calls[0].expires < native.now()) endCall(calls[0].id);
  return calls.at(-1);
}

/** @param {Pick<RunningCall, "id" | "at" | "dialog" | "promptText" | "isAgents"  | "isUsers">} call */
export function beginCall(call) {
  if (!currentCall()) callHooks.onFirst();
  const report = { dialogs: [], popups: [], writes: [], copied: [], errors: [], failedRequests: [] };
  calls.push({ ...call, report, isSettling: false, expires: native.now() + LONGEST_CALL_MS });
}

/** @param {number} ms */
export function prolongCalls(ms) {
  for (const call of calls) call.expires += ms;
}

/** @param {number} id */
export function findCall(id) {
  return calls.find((call) => call.id === id);
}

/** @param {number} id */
export function reportOf(id) {
  const report = findCall(id)?.report;
  if (!report) return undefined;
  const sent = report.writes.filter(({ state, channel }) => state !== "unsent" && state !== "held" && channel !== "worker");
  const writes = {
    hasSent: sent.length > 0,
    isLoading: sent.some(({ state }) => state === "loading"),
    hasWritten: sent.some(({ state, channel }) => state !== "unseen" && channel !== "beacon"),
    hasFailed: sent.some(({ state, status, channel }) => channel !== "beacon" && (state === "failed" || status >= 400)),
  };
  return { ...report, writes, unanswered: report.dialogs.find((dialog) => dialog.unasked) };
}

/** @param {number} id */
export function endCall(id) {
  calls = calls.filter((call) => call.id !== id);
  if (calls.length === 0) callHooks.onLast();
}

/**
 * @template {keyof CallReport} Kind
 * @param {Kind} kind
 * @param {CallReport[Kind][number]} entry
 */
export function tellCall(kind, entry) {
  if (kind === "popups") tellLoader({ opening: true });
  /** @type {unknown[] | undefined} */
  const entries = currentCall()?.report[kind];
  if (entries) keep(entries, entry, REPORTED);
}

/** @param {import("./writes.js").Write} write What a page's action sends through calls of its own is its doing too. */
export function noteWrite(write) {
  if (write.cause) for (const { report, at } of calls) if (write.cause.at >= at) keep(report.writes, write, REPORTED_WRITES);
  return write;
}
