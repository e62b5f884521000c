/** The built-in tools as JSON. The build defines it, from the catalogue. */
declare const BUILT_IN_TOOLS: string;

/** What the loader leaves in the isolated world for the content script. */
declare var wuLoader: { isAlive(): boolean; hold(): void; hintsOf(field: Element): string } | undefined;
/** All that either form of the content script does at first is to define this. */
declare var wuBrowserStart: (() => void) | undefined;
/** The content script as wasm, for this document and its frames. */
declare var wuBrowserModule: WebAssembly.Module | undefined;
/** Is there while the content script runs in this document. */
declare var wuBrowserRunning: object | undefined;

interface Uint8ArrayConstructor {
  fromBase64(base64: string): Uint8Array<ArrayBuffer>;
}
