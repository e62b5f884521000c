// Tells the worker which site a frame is on, before anything else is injected there. A sandboxed `srcdoc` is on none,
// and gives that of the parent, which wrote it.
// oxlint-disable-next-line no-unused-expressions
self.origin === "null" && location.href === "about:srcdoc" ? location.ancestorOrigins?.[0] : self.origin;
