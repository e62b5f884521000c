// Connects Playwright to a running Chromium, as a watcher.

import { once } from "node:events";
import { chromium } from "@playwright/test";
import { WebSocket } from "ws";

/** The address that a starting Chromium prints. */
export function devtoolsEndpoint(child) {
  return new Promise((resolve, reject) => {
    let log = "";
    child.stderr.on("data", (chunk) => {
      log = log.slice(-2000) + chunk;
      const endpoint = log.match(/DevTools listening on (ws:\S+)\s/)?.[1];
      if (endpoint) resolve(endpoint);
    });
    child.on("error", reject).on("exit", () => reject(new Error(`Chromium did not start:\n${log}`)));
  });
}

/** Playwright makes every tab that it attaches to look visible and focused. This takes that out. */
export async function watch(endpoint) {
  const socket = new WebSocket(endpoint, { maxPayload: 0 });
  await once(socket, "open");
  const transport = {
    send(message) {
      const emulatesFocus = message.method === "Emulation.setFocusEmulationEnabled";
      socket.send(JSON.stringify(emulatesFocus ? { ...message, params: { enabled: false } } : message));
    },
    close: () => socket.close(),
  };
  socket.on("message", (data) => transport.onmessage?.(JSON.parse(data)));
  socket.on("close", () => transport.onclose?.()).on("error", () => socket.terminate());
  return chromium.connectOverCDP(transport, { noDefaults: true });
}

/** What a page's scripts keep after garbage collection: the JavaScript heap, array buffers and wasm memories. */
export async function scriptBytes(page) {
  const session = await page.context().newCDPSession(page);
  const worlds = [];
  session.on("Runtime.executionContextCreated", ({ context }) => worlds.push(context.id));
  await session.send("Runtime.enable");
  await session.send("HeapProfiler.collectGarbage");
  const { usedSize, backingStorageSize } = await session.send("Runtime.getHeapUsage");
  let bytes = usedSize + backingStorageSize;
  for (const contextId of worlds) {
    const { result: prototype } = await session.send("Runtime.evaluate", { expression: "WebAssembly.Memory.prototype", contextId });
    const { objects } = await session.send("Runtime.queryObjects", { prototypeObjectId: prototype.objectId });
    const functionDeclaration = "function () { return this.reduce((sum, memory) => sum + memory.buffer.byteLength, 0) }";
    bytes += (await session.send("Runtime.callFunctionOn", { objectId: objects.objectId, functionDeclaration })).result.value;
  }
  await session.detach();
  return bytes;
}
