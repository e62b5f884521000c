// Runs after the content script while the user records a job.
if (!globalThis.wuBrowserRunning) globalThis.wuBrowserStart?.();
