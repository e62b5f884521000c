// Runs a hidden page's timers, frames and observers while it is a client's. The browser gives such a page no
// frames, and one tick a second.

import { listen, native } from "./natives.js";
import { tellObservers } from "./observers.js";
import { frameJobs, pumped, timers } from "./timers.js";

/** @type {MessagePort | undefined} */
let pumpPort;

/** Runs what is due, each in a task of its own, as the browser would in a visible tab. */
export function pump() {
  if (!pumpPort) {
    const { port1, port2 } = new native.MessageChannel();
    listen(port1, "message", runPumped);
    port1.start();
    pumpPort = port2;
  }
  const now = native.now();
  const dueTimers = [...timers.values()].filter((job) => job.due <= now).toSorted((a, b) => a.due - b.due);
  for (const job of [...dueTimers, ...frameJobs.values()]) {
    if (pumped.has(job)) continue;
    pumped.add(job);
    pumpPort.postMessage(null);
  }
  pumpPort.postMessage("observers");
}

/** @param {MessageEvent} message */
function runPumped({ data }) {
  if (data === "observers") return tellObservers();
  const [job] = pumped;
  if (!job) return;
  pumped.delete(job);
  job.wasPumped = true;
  if (job.period === undefined) job.cancel();
  job.run();
}

/** @param {unknown} port */
export function isPumpPort(port) {
  return port === pumpPort;
}
