// Starts the shim, and lists what the isolated world can ask of it.

import { declarations, runAction } from "./action-list.js";
import { serve, tellLoader, woken } from "./bridge.js";
import { beginCall, callHooks, calls, endCall, findCall, prolongCalls, reportOf, tellCall } from "./calls.js";
import { capture } from "./capture.js";
import { lendClipboard } from "./clipboard.js";
import { forgetMessages, listMessages, noteError, noteRejection, wrapConsole } from "./console.js";
import { currentWu, embeddedApps, embeddedWu, emitOwnEvent } from "./current-wu.js";
import { adoptDialogs, expectArrival, wrapDialogs } from "./dialogs.js";
import { selfAnnounced } from "./embedded-actions.js";
import { subscribersOf } from "./events.js";
import { holding, isHolding, ruled } from "./hold.js";
import { heardInput, wrapListeners } from "./input-listeners.js";
import { landing } from "./landing.js";
import { hearClick, hearSubmit, noteIfCalledOff, noteSubmitter, wrapForms } from "./loads.js";
import { attempt, listen, native, wrapSourceText } from "./natives.js";
import { adoptBodies, forgetRequests, hasFailed, listRequests, pendingRequests, requests, tellFailure, wrapNetwork } from "./network.js";
import { wrapObservers } from "./observers.js";
import { handLogsOver } from "./parting.js";
import { pump } from "./pump.js";
import { awaitEvent } from "./replies.js";
import { wrapBeacons } from "./sent-requests.js";
import { kindOf } from "./serialize.js";
import { beginTracing, endTracing, pendingWork } from "./settling.js";
import { watchSharedWorkers, wrapSockets } from "./sockets.js";
import { watchers } from "./store.js";
import { holdBackSecondChange } from "./synthetic-input.js";
import { adoptJobs, wrapTimers } from "./timers.js";
import { attend } from "./visibility.js";
import { adoptWork, answersEarlierInput, beginInput } from "./work.js";
import { isAtWork, workSince } from "./work-since.js";
import { exposeWu } from "./wu-stand-in.js";
import { executed, executions, initState, ownWu } from "./wu.js";

/** When the document last came back from the back/forward cache. */
let shownAt = 0;

/** @param {PageTransitionEvent} event */
function noteShown(event) {
  if (event.persisted) shownAt = native.date();
}

/** @param {Event} event A form's `submit` does not leave its shadow root. */
function listenToRoots(event) {
  for (const node of event.composedPath()) if (kindOf(node) === "ShadowRoot") listen(node, "submit", hearSubmit);
}

const PRESSED = "button,a[href],input:is([type=submit],[type=button],[type=image]),[role=button],[role=menuitem],[onclick]";

/** @param {Element} element */
function isDrawnAsButton(element) {
  return getComputedStyle(element).cursor === "pointer";
}

/** @param {Event} event A user who edits a field has made the form their own. */
function hearUserEdit(event) {
  if (event.isTrusted && isHolding() && calls.length === 0) Object.assign(holding, { hasUserEdited: true, isLimited: false, isSealed: false });
}

/** @param {KeyboardEvent} event The user sends what they see by pressing a button, Enter, or the keys that save. */
function hearUserPress(event) {
  if (!event.isTrusted || !isHolding() || calls.length > 0) return;
  const isOnButton = () => event.composedPath().some((node) => node instanceof Element && (node.matches(PRESSED) || isDrawnAsButton(node)));
  const saves = event.key === "Enter" || (event.key === "s" && (event.ctrlKey || event.metaKey));
  if (saves || ((event.type === "pointerup" || event.key === " ") && isOnButton())) beginInput({ at: native.date(), commits: true, isUsers: true });
}

/** @param {Parameters<typeof beginCall>[0] & {commits: boolean | null, isLimited: boolean, holds: boolean, liftsSeal: boolean}} call */
function startCall(call) {
  const isSealed = holding.isSealed && !call.liftsSeal;
  if (call.isAgents) Object.assign(holding, { isOn: holding.isOn || call.holds, isLimited: call.isLimited || isSealed, isSealed, hasUserEdited: false, userInputAt: -Infinity });
  beginCall(call);
  beginInput(call.commits === null ? undefined : { at: call.at, commits: call.commits });
}

/** @param {{id: number, commits: boolean}} next */
function resumeInput({ id, commits }) {
  const call = findCall(id);
  if (!call) return;
  call.isSettling = false;
  beginInput({ at: call.at, commits });
}

function listenToWindow() {
  listen(window, "pointerup", hearUserPress);
  listen(window, "keydown", hearUserPress);
  listen(window, "input", hearUserEdit);
  listen(window, "click", noteSubmitter);
  listen(window, "click", hearClick);
  listen(window, "click", listenToRoots);
  listen(window, "keydown", listenToRoots);
  listen(window, "error", noteError);
  listen(window, "unhandledrejection", noteRejection);
  listen(window, "pageshow", noteShown);
  listen(window, "pagehide", handLogsOver);
  listen(window, "change", holdBackSecondChange);
  listen(window, "submit", hearSubmit);
}

/** The shim was injected again: the site was switched on anew, or the extension reloaded. */
function revive() {
  capture.isLate ||= !capture.isOn;
  capture.isOn = true;
  listenToWindow();
  exposeWu(ownWu);
}

/**
 * The site is off. A page that may already rely on `wu` keeps it, and its calls are refused.
 * @param {boolean} wasNeverOn Firefox injects by host, and so on a host's other ports too.
 */
function retire(wasNeverOn) {
  capture.isOn = holding.isOn = holding.isLimited = holding.isSealed = false;
  forgetRequests();
  forgetMessages();
  if (wasNeverOn && window.wu === ownWu) Reflect.deleteProperty(window, "wu");
}

/** Makes the loading of this document part of the call that has just begun. */
function adoptLoad() {
  pendingRequests.forEach(adoptWork);
  adoptJobs();
  adoptBodies();
  adoptDialogs();
  const isNew = (/** @type {{timestamp: number}} */ entry) => entry.timestamp >= shownAt;
  requests.filter(isNew).filter(hasFailed).forEach(tellFailure);
  for (const { level, message } of listMessages().filter(isNew)) if (level === "error") tellCall("errors", message);
}

function summary() {
  const messages = listMessages();
  return {
    apps: attempt(embeddedApps) ?? [],
    storeKeys: attempt(() => native.keys(currentWu().store.get(""))) ?? [],
    networkRequests: listRequests().length,
    consoleMessages: messages.length,
    consoleErrors: messages.filter(({ level }) => level === "error").length,
  };
}

/** @param {string} route */
function setCurrentPath(route) {
  currentWu().store.set("currentPath", route);
}

/**
 * @param {string} route
 * @returns {boolean} Whether the page may have a listener that goes there.
 */
function announceRoute(route) {
  emitOwnEvent("shell:navigate", { route });
  setCurrentPath(route);
  const isWatched = [...watchers].some(({ keys }) => keys[0] === "currentPath");
  return isWatched || embeddedWu() !== undefined || subscribersOf("shell:navigate").some(({ name }) => name !== "*");
}

// The build has a second injection call this, and do nothing else.
Object.defineProperty(window, "wuBrowserRevive", { value: revive });
callHooks.onFirst = beginTracing;
callHooks.onLast = endTracing;
wrapSourceText();
wrapTimers();
wrapObservers();
wrapDialogs();
wrapNetwork();
wrapForms();
wrapListeners();
wrapConsole();
wrapBeacons();
watchSharedWorkers();
wrapSockets();
revive();
// `document.open()` drops the window's listeners along with the document's children.
new MutationObserver(listenToWindow).observe(document, { childList: true });
serve({
  retire,
  revive,
  heardInput,
  hold: (isOn) => void (holding.isOn = isOn),
  seal: () => void Object.assign(holding, { isLimited: true, isSealed: true }),
  userInput: () => void (calls.some((call) => call.isAgents) || Object.assign(holding, { userInputAt: native.now(), isLimited: holding.isSealed })),
  ruled,
  woken,
  executed,
  pump,
  attend,
  summary,
  declarations,
  runAction,
  announceRoute,
  setCurrentPath,
  beginCall: startCall,
  landing,
  // A page's own call ends with its document.
  expectArrival: () => executions.size === 0 && expectArrival(),
  adoptLoad,
  pendingWork,
  answersEarlierInput,
  resumeInput,
  prolongCalls,
  endCall,
  lendClipboard,
  storeValue: (path) => currentWu().store.get(path),
  workSince,
  isAtWork,
  report: (id) => (noteIfCalledOff(), reportOf(id)),
  init: () => initState,
  requests: () => ({ entries: listRequests(), isLate: capture.isLate }),
  messages: () => ({ entries: listMessages(), isLate: capture.isLate }),
  emit: ({ name, data }) => emitOwnEvent(name, data),
  conclude: ({ name, data }) => void (selfAnnounced.delete(data.action) || emitOwnEvent(name, data)),
  // The script runs in a later task, for which the call waits a moment.
  followScript(url) {
    location.assign(url);
    awaitEvent(window, [], 1);
  },
});
// The loader may have run first, and know that this site's writes must wait.
tellLoader({ started: true });
