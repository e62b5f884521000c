// What the page listens for as the user types. Keys that it cannot hear need not be sent.

import { capture } from "./capture.js";
import { attempt, listen, native, wrap } from "./natives.js";
import { signal } from "./synthetic-input.js";

/** @typedef {"keys" | "edits"} Input */

/** @type {Record<string, Input>} */
const INPUT_OF_EVENT = {
  keydown: "keys",
  keypress: "keys",
  keyup: "keys",
  beforeinput: "edits",
  textInput: "edits",
  input: "edits",
  selectionchange: "edits",
};
const PROBE = "wu-listeners";

/** @type {WeakMap<object, Input>} The most that each target has ever listened for. */
const listening = new native.WeakMap();

export function wrapListeners() {
  wrap(EventTarget.prototype, "addEventListener", (original, self, args) => {
    const [target, type] = [self ?? window, args[0]];
    if (typeof type === "string" && native.hasOwn(INPUT_OF_EVENT, type)) {
      attempt(() => listening.get(target) === "keys" || listening.set(target, INPUT_OF_EVENT[type]));
    }
    return native.apply(original, self, args);
  });
}

/** @returns {Input | "nothing"} The most that is listened for on the way to the element with the focus. */
export function heardInput() {
  const field = document.activeElement;
  if (capture.isLate || !field) return "keys";
  /** @type {any[]} */
  let path = [];
  listen(field, PROBE, (event) => (path = event.composedPath()), true);
  signal(field, PROBE);
  const heard = path.flatMap((target) => [
    listening.get(target),
    ...native.keys(INPUT_OF_EVENT).filter((type) => target[`on${type}`]).map((type) => INPUT_OF_EVENT[type]),
  ]);
  if (path.length === 0 || heard.includes("keys")) return "keys";
  return heard.includes("edits") ? "edits" : "nothing";
}
