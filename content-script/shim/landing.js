// How this document came, for the write that it may be the answer to.

import { shown } from "./contents.js";
import { native } from "./natives.js";
import { absolute } from "./serialize.js";

/** Its address is the one that the server gave, whatever the page has made of it since. */
export function landing() {
  const [timing] = /** @type {PerformanceNavigationTiming[]} */ (native.performance.getEntriesByType("navigation"));
  const url = absolute(timing?.name.startsWith("http") ? timing.name : location.href);
  return { url, status: timing?.responseStatus ?? 0, wasRedirected: timing?.redirectCount > 0, shown: shown() };
}
