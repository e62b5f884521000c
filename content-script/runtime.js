// Stands in for the engine's WebAssembly, so that wasm-bindgen's glue starts either form of the module.
// The build puts this between the module, which defines `instantiate`, and the glue.

/** Exists while an instance is alive in this document. Rust keeps its port here. */
const running = /** @type {{ port?: { disconnect(): void } }} */ ({});
/**
 * A panic, or an exception that passes through Rust, leaves its state half changed. So the instance
 * falls silent and drops its port: the worker fails the calls in flight, and injects a new instance
 * for the next one.
 * @param {(...args: unknown[]) => unknown} entry
 */
function fused(entry) {
  return (/** @type {unknown[]} */ ...args) => {
    // The glue reads anything but 0 as true, which from a message listener promises an answer.
    if (Reflect.get(globalThis, "wuBrowserRunning") !== running) return 0;
    try {
      return entry(...args);
    } catch (error) {
      Reflect.set(globalThis, "wuBrowserRunning", undefined);
      running.port?.disconnect();
      throw error;
    }
  };
}

// The glue names these for each node of a page, and a window's own properties are slow to look up.
// oxlint-disable-next-line no-unused-vars
const { Element, Node } = globalThis;

const PAGE_BYTES = 65_536;
/** Enough for most documents. The system gives a page of it only once that is used. */
const SPARE_BYTES = 64 * PAGE_BYTES;

/** The build has the translated module call these, and the glue `textAt`. */
// oxlint-disable-next-line no-unused-vars
const linearMemory = {
  pagesInUse: 0,
  /** @type {Map<number, {length: number, text: string}>} By their address. */
  texts: new Map(),

  /** @param {number} bytes */
  create(bytes) {
    this.pagesInUse = bytes / PAGE_BYTES;
    return new ArrayBuffer(bytes + SPARE_BYTES);
  },

  /**
   * A new buffer costs the engine all the code that it has optimised. The glue notices one by the old one being detached.
   * @param {ArrayBuffer} buffer @param {number} bytes
   */
  grow(buffer, bytes) {
    const grown = bytes <= buffer.byteLength ? buffer : buffer.transferToFixedLength(bytes + (bytes >> 2));
    this.pagesInUse = bytes / PAGE_BYTES;
    return grown;
  },

  /** @type {(memory: Uint8Array, start: number, base64: string) => boolean} False where the engine is too old to decode it. */
  loadConstants(memory, start, base64) {
    return Boolean(memory.subarray(start).setFromBase64?.(base64));
  },

  /**
   * Most texts that go to the browser are the names of properties and events, which need decoding only once.
   * @type {(start: number, length: number, decode: (start: number, length: number) => string) => string}
   */
  textAt(start, length, decode) {
    if (start < CONSTANTS.start || start + length > CONSTANTS.end) return decode(start, length);
    let known = this.texts.get(start);
    if (known?.length !== length) this.texts.set(start, (known = { length, text: decode(start, length) }));
    return known.text;
  },
};

// oxlint-disable-next-line no-unused-vars
const WebAssembly = {
  Module: Object,
  Instance: class {
    /** @param {unknown} _module @param {object} imports */
    constructor(_module, imports) {
      /** @type {Record<string, any>} */
      this.exports = { ...instantiate(imports) };
      Reflect.set(globalThis, "wuBrowserRunning", running);
      for (const [name, value] of Object.entries(this.exports)) {
        // The allocator is only called from within another entry, and too often to be wrapped.
        if (typeof value === "function" && !/alloc|free/.test(name)) this.exports[name] = fused(value);
      }
    }
  },
};
