// Dialogs and pop-ups. During a call a dialog is answered without being shown, since it would
// freeze the page and the call with it. Outside calls it is the user's.

import { tellLoader, tellRelatives } from "./bridge.js";
import { calls, currentCall, REPORTED, tellCall } from "./calls.js";
import { holding } from "./hold.js";
import { attempt, keep, listen, native, wrap } from "./natives.js";
import { absolute, cut, MESSAGE_CHARS } from "./serialize.js";
import { isFollowing } from "./work.js";

/** @import { CallReport, RunningCall } from "./calls.js" */

/** @typedef {{type: string, message: string, suggested: string, answer?: unknown}} Question */

/** A call in one frame can raise a dialog in another, as with `parent.confirm()`. */
const TO_RELATIVES = "wu-browser:dialog";
/** In `sessionStorage` while a call leads from one document to the next, with its expiry. */
const ARRIVAL_KEY = "wu-browser:arrival";
const ARRIVAL_MS = 10_000;

/** @type {CallReport["dialogs"]} Raised by this document's first scripts, before the call got here. */
const arrivalDialogs = [];

export function wrapDialogs() {
  for (const type of ["alert", "confirm", "prompt", "print"]) {
    wrap(window, type, (original, self, args) => {
      const [message = "", suggested = ""] = args;
      /** @type {Question} */
      const question = { type, message: cut(`${message}`, MESSAGE_CHARS), suggested: `${suggested}` };
      const isAnswered = answerInCall(question) || tellRelatives(TO_RELATIVES, question) || answerOnArrival(question);
      if (isAnswered) return question.answer;
      if (type === "alert" && isFollowing()) tellRecorder("wu-alerted", question.message);
      tellLoader({ blocked: "dialog" });
      const answer = native.apply(original, self, args);
      const isYes = type === "confirm" ? answer === true : typeof answer === "string";
      if (isYes && calls.length > 0) tellRecorder("wu-accepted", answer);
      return answer;
    });
  }
  listen(native.performance, TO_RELATIVES, (event) => answerInCall(event.detail) && event.preventDefault());
  wrap(window, "close", (original, self, args) => {
    tellLoader({ closing: true });
    return native.apply(original, self, args);
  });
  wrap(window, "open", (original, self, args) => {
    if (holding.isOn) tellLoader({ opening: true });
    const asked = native.date();
    const opened = native.apply(original, self, args);
    if (calls.length > 0) attempt(() => notePopup(opened, asked, args));
    return opened;
  });
}

/** @type {(name: string, detail: unknown) => void} */
function tellRecorder(name, detail) {
  native.apply(native.dispatchEvent, window, [new native.CustomEvent(name, { detail })]);
}

/**
 * Sets the question's answer, and gives what the caller is told of it.
 * @param {Question} question
 * @param {Partial<RunningCall>} call
 */
function answerDialog(question, { dialog, promptText }) {
  const { type, message, suggested } = question;
  const isAccepted = type === "alert" || (type !== "print" && dialog === "accept");
  const text = type === "prompt" && isAccepted ? (promptText ?? suggested) : undefined;
  if (type === "confirm") question.answer = isAccepted;
  if (type === "prompt") question.answer = text ?? null;
  const unasked = !isAccepted && (type === "print" || !dialog);
  return { type, message, answer: isAccepted ? "accepted" : "dismissed", text, unasked };
}

/** @param {Question} question */
function answerInCall(question) {
  const call = currentCall();
  if (!call || call.isUsers) return false;
  tellCall("dialogs", answerDialog(question, call));
  return true;
}

/** The next document's first script runs before the extension can tell it that a call is running. */
export function expectArrival() {
  const until = native.date() + ARRIVAL_MS;
  const leaveNote = () => native.date() < until && attempt(() => sessionStorage.setItem(ARRIVAL_KEY, `${until}`));
  if (window === window.top) listen(window, "pagehide", leaveNote, true);
}

/** @param {Question} question */
function answerOnArrival(question) {
  if (navigator.userActivation.isActive) return false;
  const isArriving = native.date() < +(attempt(() => sessionStorage.getItem(ARRIVAL_KEY)) ?? 0);
  if (isArriving) keep(arrivalDialogs, answerDialog(question, {}), REPORTED);
  return isArriving;
}

export function adoptDialogs() {
  attempt(() => sessionStorage.removeItem(ARRIVAL_KEY));
  for (const dialog of arrivalDialogs.splice(0)) tellCall("dialogs", dialog);
}

/** @type {(opened: Window | null, asked: number, args: unknown[]) => void} */
function notePopup(opened, asked, [address = "", target = "", features = ""]) {
  const isHere = /^_(self|parent|top)$/i.test(`${target}`) || (opened && opened.top === window.top);
  if (isHere) return;
  // With these features `open` gives null, whether or not it was blocked.
  const isDetached = /\bno(opener|referrer)\b/i.test(`${features}`);
  const url = address ? absolute(address) : "about:blank";
  tellCall("popups", { url, asked, state: opened ? "opened" : isDetached ? "unknown" : "blocked" });
}
