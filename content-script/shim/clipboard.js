// During an agent's call the page gets that agent's clipboard, and the user's is neither read nor written.

import { currentCall, tellCall } from "./calls.js";
import { listen, native, wrap } from "./natives.js";
import { signal } from "./synthetic-input.js";
import { beginWork, finishWork } from "./work.js";

/** @typedef {[type: string, text: string][]} Clip */

/** @type {Clip} What the content script has lent, for as long as it takes to read it. */
let lent = [];

/** @param {Clip} clip */
export function lendClipboard(clip) {
  lent = clip;
}

function isAgents() {
  return currentCall()?.isAgents && !window.event?.isTrusted;
}

export function wrapClipboard() {
  /** @type {(name: string, instead: (given: any) => Promise<unknown>) => void} */
  const replace = (name, instead) =>
    wrap(window.Clipboard?.prototype, name, (original, self, args) => (isAgents() ? instead(args[0]) : native.apply(original, self, args)));
  replace("writeText", async (text) => tellCall("copied", [["text/plain", `${text}`]]));
  replace("write", async (/** @type {ClipboardItem[]} */ [item]) => {
    const work = beginWork({ trace: 0, due: 0 });
    /** @type {(type: string) => Promise<Clip[number]>} */
    const read = async (type) => [type, await (await item.getType(type)).text()];
    const clip = await native.Promise.all(item.types.filter((type) => type.includes("text/")).map(read)).finally(() => finishWork(work));
    if (clip.length === 0) throw new DOMException("An agent's clipboard holds only text.", "NotAllowedError");
    tellCall("copied", clip);
  });
  listen(window, "paste", ({ clipboardData: data }) => {
    if (isAgents() && data?.types.length === 0) for (const [type, text] of borrow()) data.setData(type, text);
  });
  replace("readText", async () => borrow().find(([type]) => type === "text/plain")?.[1] ?? "");
  replace("read", async () => {
    const blobs = borrow().filter(([type]) => type.startsWith("text/")).map(([type, text]) => [type, new Blob([text], { type })]);
    return blobs.length > 0 ? [new ClipboardItem(Object.fromEntries(blobs))] : [];
  });
  wrap(window.Document?.prototype, "execCommand", (original, self, args) => {
    const command = `${args[0]}`.toLowerCase();
    if (!isAgents() || (command !== "copy" && command !== "cut")) return native.apply(original, self, args);
    if (copySelection(command) && command === "cut") native.apply(original, self, ["delete"]);
    return true;
  });
}

function borrow() {
  signal(window, "wu-clipboard");
  const clip = currentCall()?.report.copied.at(-1) ?? lent;
  lent = [];
  return clip;
}

/**
 * @param {string} type
 * @returns {boolean} Whether the page left it to the browser.
 */
function copySelection(type) {
  /** @type {any} */
  let target = document.activeElement ?? document.body;
  while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  const event = new ClipboardEvent(type, { bubbles: true, cancelable: true, composed: true, clipboardData: new DataTransfer() });
  const isLeft = target.dispatchEvent(event);
  const data = /** @type {DataTransfer} */ (event.clipboardData);
  const selected = typeof target.selectionStart === "number" ? target.value.slice(target.selectionStart, target.selectionEnd) : `${getSelection()}`;
  if (target.type !== "password") tellCall("copied", isLeft ? [["text/plain", selected]] : data.types.map((each) => [each, data.getData(each)]));
  return isLeft;
}
