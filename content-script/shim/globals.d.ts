/** The built-in tools as JSON. The build defines it, from the catalogue. */
declare const BUILT_IN_TOOLS: string;

/** What the loader leaves in the isolated world for the content script. */
declare var wuLoader: { isAlive(): boolean; guard(): void; hintsOf(field: Element): string } | undefined;
/** All that `content.js` does is to define this. */
declare var wuBrowserStart: (() => void) | undefined;
/** Is there while the content script runs in this document. */
declare var wuBrowserRunning: object | undefined;
