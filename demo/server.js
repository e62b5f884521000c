// The demo shop's server: its files, under a strict content security policy, and its orders.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const FILES = new Map([
  ["/", ["index.html", "text/html; charset=utf-8"]],
  ["/shop.js", ["shop.js", "text/javascript"]],
  ["/shop.css", ["shop.css", "text/css"]],
]);

// The demo's quick build has the content script only as wasm.
const POLICY = "default-src 'self' 'wasm-unsafe-eval'";

/** Serves the shop on a free loopback port. */
export async function serveShop() {
  /** @type {Record<string, unknown>[]} */
  const orders = [];

  /** @type {(...exchange: Parameters<import("node:http").RequestListener>) => Promise<unknown>} */
  async function respond(request, response) {
    const [file, type] = FILES.get(request.url ?? "") ?? [];
    const order = orders.find(({ number }) => request.url === `/orders/${number}`);
    if (file) {
      response.writeHead(200, { "content-type": type, "content-security-policy": POLICY });
      return response.end(await readFile(new URL(`shop/${file}`, import.meta.url)));
    }
    if (request.method === "POST" && request.url === "/orders") {
      orders.push({ .../** @type {object} */ (await json(request)), number: 1001 + orders.length });
      return response.end(JSON.stringify(orders.at(-1)));
    }
    if (request.method === "DELETE" && order) {
      order.cancelled = true;
      return response.end(JSON.stringify(order));
    }
    return response.writeHead(request.url === "/favicon.ico" ? 204 : 404).end();
  }

  const server = createServer((request, response) => {
    respond(request, response).catch(() => response.writeHead(400).end());
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  return { origin: `http://127.0.0.1:${port}`, orders, close: () => server.close().closeAllConnections() };
}
