/** The content script's module, as wasm2js writes it. Returns its exports. */
declare function instantiate(imports: object): object;

interface Uint8Array {
  setFromBase64?(base64: string): { written: number };
}
