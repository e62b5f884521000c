// Runs after the loader on sites whose Sending is `ask` or `never`. Writes wait from the document's first
// moment, until the worker has said whether an agent has the tab.
globalThis.wuLoader?.hold();
