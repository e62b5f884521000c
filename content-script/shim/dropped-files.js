// A real drop also offers its files as entries of the file system, and many drop zones read nothing else. A made-up
// one has none, so they are made here. The content script is told whether the page took the files at all.

import { calls } from "./calls.js";
import { handleOf } from "./file-chooser.js";
import { native, wrap, wrapGetter } from "./natives.js";
import { signal } from "./synthetic-input.js";

export function wrapDroppedFiles() {
  const prototype = window.DataTransferItem?.prototype;
  /** @type {(original: Function, self: unknown, args: unknown[]) => unknown} */
  const tellTaken = (original, self, args) => {
    if (calls.length > 0) signal(window, "wu-files-taken");
    return native.apply(original, self, args);
  };
  wrap(prototype, "getAsFile", tellTaken);
  wrapGetter(window.DataTransfer?.prototype, "files", tellTaken);
  wrap(prototype, "webkitGetAsEntry", (original, item, args) => {
    const entry = native.apply(original, item, args);
    const file = entry || calls.length === 0 ? null : item.getAsFile();
    return file ? entryOf(file) : entry;
  });
  wrap(prototype, "getAsFileSystemHandle", (original, item, args) => {
    const file = calls.length > 0 && !window.event?.isTrusted && item.getAsFile();
    if (!file) return native.apply(original, item, args);
    return native.Promise.resolve(handleOf(file));
  });
}

/** @param {File} file */
function entryOf(file) {
  const give = (/** @type {(file: File) => void} */ take) => void setTimeout(() => take(file));
  return { isFile: true, isDirectory: false, name: file.name, fullPath: `/${file.name}`, file: give };
}
