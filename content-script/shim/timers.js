// The page's timers and animation frames: traced for settling, and kept so that a hidden tab's can be run by hand.

import { attempt, native, wrap } from "./natives.js";
import { adoptWork, awaited, beginWork, causeNow, FOLLOWED_MS, isFollowing, resumeWork, tracing } from "./work.js";

/** @import { Work } from "./work.js" */

/**
 * @typedef {object} JobFields
 * @property {(time?: number) => void} run Calls the page back.
 * @property {() => void} cancel Withdraws it from the browser.
 * @property {number} [period] Of an interval.
 * @property {boolean} [wasPumped]
 *
 * @typedef {Work & JobFields} Job
 */

/** Debounces and hover delays are shorter than this; toasts and polls are longer. */
const SLOW_TIMER_MS = 750;
/** A loop of frames that leaves the DOM alone for this long is drawing, not about to show something. */
const IDLE_FRAMES = 10;
const REACTION_MS = 40;
/** A script that waits for another to be ready looks at least this often. */
const WATCHING_MS = 100;

/** @type {Map<number, Job>} */
export const timers = new native.Map();
/** @type {Map<number, Job>} */
export const frameJobs = new native.Map();
const idle = { frames: 0, mutations: 0, trace: 0, time: 0 };
/** @type {(callback: FrameRequestCallback) => number} */
let requestFrame;
/** @type {(callback: () => void, ms: number) => number} */
let setTracedTimer;
/** @type {Set<Job>} */
export const pumped = new native.Set();

export function wrapTimers() {
  const cancelFrame = cancelAnimationFrame.bind(window);
  wrap(window, "setTimeout", (original, self, args) => setTimer(original, self, args, false));
  wrap(window, "setInterval", (original, self, args) => setTimer(original, self, args, true));
  wrap(window, "requestAnimationFrame", (original, self, args) => {
    if (!isOwnCallback(self, args)) return native.apply(original, self, args);
    const run = (time = native.now()) => {
      forgetJob(frameJobs, id);
      countFrame(job, time);
      if (isFollowing()) resumeWork(job);
      native.apply(args[0], undefined, [time]);
    };
    const id = native.apply(original, self, [run]);
    const isSlow = idle.trace === tracing.id && idle.mutations === tracing.mutations && idle.frames > IDLE_FRAMES;
    const job = beginWork({ trace: 0, due: native.now(), isSlow, run, cancel: () => cancelFrame(id) });
    frameJobs.set(id, job);
    return id;
  });
  requestFrame = requestAnimationFrame.bind(window);
  setTracedTimer = setTimeout.bind(window);
  for (const name of ["clearTimeout", "clearInterval", "cancelAnimationFrame"]) {
    const jobs = name === "cancelAnimationFrame" ? frameJobs : timers;
    wrap(window, name, (original, self, args) => {
      if ((self ?? window) === window) forgetJob(jobs, attempt(() => +args[0]) ?? 0);
      return native.apply(original, self, args);
    });
  }
}

/** @type {(self: unknown, args: unknown[]) => boolean} */
function isOwnCallback(self, args) {
  return (self ?? window) === window && typeof args[0] === "function";
}

/** @type {(original: Function, self: unknown, args: any[], repeats: boolean) => number} */
function setTimer(original, self, args, repeats) {
  if (!isOwnCallback(self, args)) return native.apply(original, self, args);
  const delay = args[1] | 0;
  const run = () => {
    if (repeats) job.due = native.now() + delay;
    else forgetJob(timers, id);
    if (isFollowing()) resumeWork(job);
    native.apply(args[0], window, args.slice(2));
  };
  const tick = () => {
    const isSpent = job.wasPumped && native.now() < job.due;
    job.wasPumped = false;
    if (!isSpent) run();
  };
  const id = native.apply(original, self, [tick, delay]);
  const cancel = () => native.clearTimeout(id);
  const due = native.now() + (delay > 0 ? delay : 0);
  /** @type {Job} */
  const job = { trace: 0, due, isSlow: delay > SLOW_TIMER_MS, period: repeats ? delay : undefined, run, cancel };
  // A page that is arriving sets up its polls, and those never end.
  const isPoll = repeats && delay > WATCHING_MS && !causeNow();
  timers.set(id, isPoll ? job : beginWork(job));
  if (delay > FOLLOWED_MS) job.cause = undefined;
  return id;
}

/** @type {(jobs: Map<number, Job>, id: number) => void} */
function forgetJob(jobs, id) {
  const job = jobs.get(id);
  if (!job) return;
  jobs.delete(id);
  awaited.delete(job);
  pumped.delete(job);
}

/** @type {(job: Job, time: number) => void} */
function countFrame(job, time) {
  if (job.trace !== tracing.id || time === idle.time) return;
  idle.frames = idle.trace === tracing.id && idle.mutations === tracing.mutations ? idle.frames + 1 : 0;
  idle.trace = tracing.id;
  idle.mutations = tracing.mutations;
  idle.time = time;
}

/** @type {(then: () => void, isAwaited: boolean) => void} It runs once the page has had a moment to react, also in a hidden tab. */
export function afterReaction(then, isAwaited) {
  const job = timers.get(setTracedTimer(then, REACTION_MS));
  if (job && isAwaited) adoptWork(job);
}

export function awaitFrame() {
  requestFrame(() => {});
}

/** What a page that has just loaded has scheduled is part of its arrival. */
export function adoptJobs() {
  for (const job of [...timers.values(), ...frameJobs.values()]) {
    if (job.period === undefined) adoptWork(job);
  }
}
