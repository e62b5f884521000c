// Tells the work that a call set off from the page's own, so that settling waits for a debounce
// or a request, and not for a clock, a poll or an animation loop that was already running.
//
// Work is the call's unless it is begun by a callback of work that is not. It also keeps the input that caused it, for a
// while after the call, so that a late write is still known as that input's.

import { calls } from "./calls.js";
import { native } from "./natives.js";

/**
 * @typedef {object} Work Something that will call the page back.
 * @property {number} trace The trace that caused it, or 0.
 * @property {number} due When, by `performance.now()`; 0 if that is up to a server.
 * @property {boolean} [isSlow] Too far off to be a reaction, like the end of a toast.
 * @property {Cause} [cause]
 *
 * @typedef {object} Cause One input to the page. It is the `Cause` of `core/src/write`.
 * @property {number} id
 * @property {number} at
 * @property {boolean} commits
 * @property {boolean} isUsers
 * @property {number} began By `performance.now()`, as `until` is.
 * @property {string[]} [button] The name and value of the button that it pressed.
 * @property {number} until What begins later is the page's own doing.
 */

/** Timers and frames are followed for this long after the last input or response. */
export const HORIZON_MS = 1000;
/** How many promise continuations still count as part of the callback that released them. */
const CONTINUATIONS = 24;

/** An autosave comes within this long of its input, or of the last answer that the input brought. A poll comes later. */
export const FOLLOWED_MS = 5000;
const LONGEST_FOLLOWED_MS = 60_000;
/** A framework may pass the user's press on through tasks that cannot be traced. */
const PRESS_MS = 1000;

export const tracing = {
  /** Numbers each stretch of time in which calls are running. */
  id: 0,
  /** Until when timers and frames are followed. */
  horizon: 0,
  /** Counts the signs that the page is still reacting. */
  activity: 0,
  /** Counts the changes to the DOM that calls caused. */
  mutations: 0,
  /** Whether a call has sent a message, after which the messages that arrive may be its doing. */
  hasMessaged: false,
};
/** @type {{isCaused: boolean, cause?: Cause} | undefined} The callback that is running, where that is known. */
let running;
/** @type {Set<Work>} */
export const awaited = new native.Set();
/** @type {WeakMap<object, Work>} Work that calls back through events at this target. */
export const workOfTarget = new WeakMap();

export function isCaused() {
  if (calls.length === 0) return false;
  if (running) return running.isCaused;
  const event = window.event;
  const work = event?.target && workOfTarget.get(event.target);
  if (work) return work.trace === tracing.id;
  // While a call gives input, the current event can be a message of the content script's own.
  const isMessage = event?.type === "message" && event.target !== window;
  return !isMessage || tracing.hasMessaged || calls.some((call) => !call.isSettling);
}

/** @type {Cause | undefined} The last input. */
let input;
let followedUntil = 0;

/** @param {{at: number, commits: boolean, isUsers?: boolean} | undefined} given A page's arrival is no input. */
export function beginInput(given) {
  const began = native.now();
  input = given && { isUsers: false, ...given, id: newCauseId(), began, until: 0 };
  prolong(input);
}

/** A yes covers all that has one id. */
export function newCauseId() {
  return Math.floor(Math.random() * 2 ** 48);
}

/** @param {Cause | undefined} cause */
export function prolong(cause = input) {
  if (!cause) return;
  cause.until = Math.min(native.now() + FOLLOWED_MS, cause.began + LONGEST_FOLLOWED_MS);
  followedUntil = Math.max(followedUntil, cause.until);
}

/** @param {Cause} cause */
export function isLastInput(cause) {
  return cause === input;
}

export function isFollowing() {
  return calls.length > 0 || native.now() < followedUntil;
}

/** The input that the running code is a reaction to, if any. */
export function causeNow() {
  if (!isFollowing()) return undefined;
  const target = window.event?.target;
  const traced = running ?? (target ? workOfTarget.get(target) : undefined);
  const isCurrent = (/** @type {Cause} */ cause) => native.now() < cause.until || (calls.length > 0 && cause === input);
  if (traced) return traced.cause && isCurrent(traced.cause) ? traced.cause : undefined;
  if (calls.length > 0) return isCaused() ? input : undefined;
  return input?.isUsers && native.now() < input.began + PRESS_MS ? input : undefined;
}

/** Whether the running code answers an input from before the running call's own. */
export function answersEarlierInput() {
  const cause = causeNow();
  return !isCaused() && cause !== undefined && cause !== input;
}

/**
 * @template {Work} Begun
 * @param {Begun} work
 * @returns {Begun & Work}
 */
export function beginWork(work) {
  if (isCaused()) adoptWork(work);
  return Object.assign(work, { cause: causeNow() });
}

/** @param {Work} work */
export function adoptWork(work) {
  work.trace = tracing.id;
  awaited.add(work);
}

/**
 * Notes that `work` is about to call the page back.
 * @param {Work} work
 */
export async function resumeWork(work) {
  const callback = { isCaused: work.trace === tracing.id, cause: work.cause };
  running = callback;
  if (callback.isCaused) tracing.activity += 1;
  // oxlint-disable-next-line no-await-in-loop -- each turn lets one more continuation run
  for (let turn = 0; turn < CONTINUATIONS; turn++) await undefined;
  if (running === callback) running = undefined;
}

/**
 * Ends work whose answer the page will now react to.
 * @param {Work} work
 */
export function finishWork(work) {
  if (work.cause && work.due === 0) prolong(work.cause);
  if (!isFollowing()) return;
  if (awaited.delete(work) && work.due === 0) tracing.horizon = native.now() + HORIZON_MS;
  resumeWork(work);
}
