// Tells the content script whether the page is still doing what a call set off.

import { findCall } from "./calls.js";
import { wrapClipboard } from "./clipboard.js";
import { wrapDroppedFiles } from "./dropped-files.js";
import { wrapFileChoosers } from "./file-chooser.js";
import { holding } from "./hold.js";
import { native } from "./natives.js";
import { tellObservers } from "./observers.js";
import { awaitLoad, wrapReplies } from "./replies.js";
import { wrapWorkerMessages } from "./sockets.js";
import { forgetCaptor, wrapSyntheticInput } from "./synthetic-input.js";
import { awaitFrame } from "./timers.js";
import { isReallyHidden } from "./visibility.js";
import { awaited, HORIZON_MS, isCaused, prolong, tracing } from "./work.js";

/** @import { Work } from "./work.js" */

const mutationObserver = new MutationObserver(noteMutations);

export function beginTracing() {
  tracing.id += 1;
  tracing.hasMessaged = false;
  if (tracing.id === 1) {
    wrapReplies();
    wrapWorkerMessages();
    wrapSyntheticInput();
    wrapDroppedFiles();
    wrapFileChoosers();
    wrapClipboard();
  }
  mutationObserver.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
}

export function endTracing() {
  mutationObserver.disconnect();
  awaited.clear();
  prolong();
  forgetCaptor();
}

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  if (!isCaused()) return;
  tracing.mutations += 1;
  let hasNewElements = false;
  for (const record of records) {
    for (const node of record.addedNodes) {
      hasNewElements ||= node.nodeType === node.ELEMENT_NODE;
      awaitLoad(node);
    }
  }
  // Resize and intersection observers hear of new elements with the next frame.
  if (hasNewElements) awaitFrame();
}

/**
 * What a call would still be waiting for.
 * @param {{id: number, isFirst: boolean}} poll
 */
export function pendingWork({ id, isFirst }) {
  const call = findCall(id);
  if (call) call.isSettling = true;
  const now = native.now();
  if (isFirst) tracing.horizon = now + HORIZON_MS;
  if (isFirst && isReallyHidden()) tellObservers();
  const isNear = (/** @type {Work} */ work) => work.due === 0 || (!work.isSlow && work.due < tracing.horizon && now < tracing.horizon);
  return {
    isBusy: [...awaited].some(isNear),
    isHolding: holding.awaited > 0,
    hasWrites: Boolean(call?.report.writes.length),
    hasSlowWork: awaited.size > 0,
    activity: now < tracing.horizon ? tracing.activity : 0,
    mutations: tracing.mutations,
  };
}
