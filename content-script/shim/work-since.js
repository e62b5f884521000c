// Tells what became of a scroll, a press or typing, which may be long after that call has ended.

import { native } from "./natives.js";
import { pendingRequests, requests } from "./network.js";
import { timers } from "./timers.js";
import { tracing } from "./work.js";

/** @import { RequestEntry } from "./network.js" */

/** Timers of earlier traces were set before the extract began. */
let firstTrace = 1;

/** @param {{since: number, patience: number, isStart: boolean}} move */
export function workSince({ since, patience, isStart }) {
  if (isStart) firstTrace = tracing.id + 1;
  const leastTrace = isStart ? Math.max(tracing.id, 1) : firstTrace;
  const lastDue = native.now() + (isStart ? patience : since + patience - native.date());
  const ended = requests.filter(({ type, timestamp }) => type !== "resource" && timestamp >= since);
  const failed = ended.find((entry) => wentWrong(entry) && ended.findLast(({ url }) => url === entry.url) === entry);
  return {
    isRequesting: [...pendingRequests].some(({ entry }) => entry.timestamp >= since),
    isWaiting: [...timers.values()].some(({ trace, period, due }) => trace >= leastTrace && period === undefined && due < lastDue),
    wasAnswered: native.performance.timeOrigin >= since || ended.some(({ status }) => status >= 200 && status < 300),
    failed: failed && `${failed.method} ${failed.url} ${failed.error ?? (failed.status >= 400 ? failed.status : `led to ${failed.redirectedTo}`)}`,
  };
}

/**
 * Whether an earlier call has left a timer that is due soon, or a request that is still young.
 * @param {{patience: number}} limits
 */
export function isAtWork({ patience }) {
  return [...timers.values()].some(({ trace, period, due }) => trace > 0 && period === undefined && due < native.now() + patience)
    || [...pendingRequests].some(({ entry }) => entry.timestamp > native.date() - patience);
}

/**
 * A session that has ended may show only as a redirect. Another origin that cannot be reached is as a rule a blocked tracker.
 * @param {RequestEntry} entry
 */
function wentWrong({ url, status, error, redirectedTo }) {
  const pathOf = (/** @type {string} */ address) => address.replace(/\/?([?#].*)?$/, "");
  const isLost = error !== undefined && !/abort/i.test(error) && url.startsWith(`${location.origin}/`);
  return status >= 400 || isLost || (redirectedTo !== undefined && pathOf(redirectedTo) !== pathOf(url));
}
