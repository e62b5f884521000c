// As a page is left, it hands its logs to the worker, which keeps them for the tab.

import { tellLoader } from "./bridge.js";
import { capture } from "./capture.js";
import { forgetMessages, listMessages } from "./console.js";
import { forgetRequests, listRequests } from "./network.js";
import { cut, MESSAGE_CHARS } from "./serialize.js";
import { postingTo } from "./loads.js";

/** @param {PageTransitionEvent} event */
export function handLogsOver(event) {
  if (!event.isTrusted || !capture.isOn || window !== window.top) return;
  tellLoader({ parting: { url: cut(location.href, MESSAGE_CHARS), requests: listRequests(), messages: listMessages(), posting: postingTo() } });
  // The page may come back from the back/forward cache.
  forgetRequests();
  forgetMessages();
}
