// Compiles the content script as wasm at the start of a document, where the page's CSP allows that.

/**
 * Where it does not, the worker is told, and gives the site the translated script.
 * @param {string} base64
 * @returns {WebAssembly.Module | undefined}
 */
// oxlint-disable-next-line no-unused-vars
function compileOrDecline(base64) {
  try {
    return (globalThis.wuBrowserModule = parentsModule() ?? new (detachedWindow().WebAssembly.Module)(Uint8Array.fromBase64(base64)));
  } catch {
    chrome.runtime.sendMessage({ declinesWasm: null }).catch(() => {});
  }
}

/** Only a parent of the same origin can be reached. */
function parentsModule() {
  return window.frameElement ? /** @type {typeof window} */ (window.parent).wuBrowserModule : undefined;
}

/**
 * The window of a frame that has been removed obeys the page's CSP, but has nowhere to report a violation.
 * No script of the page has run yet, so none sees the frame.
 */
function detachedWindow() {
  const frame = /** @type {HTMLIFrameElement} */ (document.createElementNS("http://www.w3.org/1999/xhtml", "iframe"));
  // A frame with no source would load at once, and run the extension's scripts.
  frame.srcdoc = "";
  document.documentElement.append(frame);
  const { contentWindow } = frame;
  frame.remove();
  return /** @type {typeof window} */ (contentWindow);
}
