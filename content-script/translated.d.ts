/** Starts the content script's module, and returns its exports. */
declare function instantiate(imports: object): object;
/** The addresses of its read-only data. */
declare const CONSTANTS: { start: number; end: number };

interface Uint8Array {
  setFromBase64?(base64: string): { written: number };
}
