/**
 * Runs beside the content script, and throws through its Rust once, as a panic does. Each call begins by reading the title,
 * and nothing reads it between calls, so the exception meets the next call.
 */
export function breakNextCall() {
  Object.defineProperty(document, "title", {
    configurable: true,
    get() {
      delete document.title;
      throw new Error("broken");
    },
  });
}
