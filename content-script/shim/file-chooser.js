// A file chooser opens only for a person. When a call makes the page ask for one, the content script is told of its input.

import { calls } from "./calls.js";
import { listen, native, wrap } from "./natives.js";

export function wrapFileChoosers() {
  for (const [owner, name] of /** @type {const} */ ([[window.HTMLElement, "click"], [window.HTMLInputElement, "showPicker"]])) {
    wrap(owner?.prototype, name, (original, input, args) => {
      // A click on an input that is in the document can be seen without help.
      const isUnseen = calls.length > 0 && input?.type === "file" && (name !== "click" || !input.isConnected);
      return isUnseen && offer(input) ? undefined : native.apply(original, input, args);
    });
  }
  wrap(window, "showOpenFilePicker", (original, self, args) => {
    const input = Object.assign(document.createElement("input"), { type: "file", multiple: !!args[0]?.multiple });
    if (calls.length === 0 || !offer(input)) return native.apply(original, self, args);
    return new native.Promise((resolve) => listen(input, "change", () => resolve([...(input.files ?? [])].map(handleOf)), true));
  });
}

/**
 * @param {HTMLInputElement} input
 * @returns {boolean} Whether the call has files for it.
 */
function offer(input) {
  // An event from an input that is in no document would go nowhere.
  const [target, relatedTarget] = input.isConnected ? [input, null] : [window, input];
  return !native.apply(native.dispatchEvent, target, [new FocusEvent("wu-chooser", { relatedTarget, composed: true, cancelable: true })]);
}

/** @param {File} file */
export function handleOf(file) {
  return { kind: "file", name: file.name, getFile: async () => file };
}
