// A web server on loopback, with a port and so an origin of its own.

import { existsSync, readFileSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { buildSync } from "esbuild";
import { ROOT } from "./paths";

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".woff2": "font/woff2",
};

/** No inline script but with the nonce `test`, no wasm, no eval, and Trusted Types. */
export const STRICT_CSP = {
  "content-security-policy":
    "default-src 'self'; script-src 'self' 'nonce-test'; require-trusted-types-for 'script'; trusted-types 'none'",
};

export class Site {
  origin = "";
  /** Every request so far, as `METHOD /path?query`. */
  requests = [];
  #routes = new Map();
  #folders = new Map();
  #server = createServer((request, response) => this.#serve(request, response));

  /** `localhost` is another site to the browser than `127.0.0.1`, with a process of its own. */
  static async start(host = "127.0.0.1") {
    const site = new Site();
    await new Promise((resolve) => site.#server.listen(0, "127.0.0.1", resolve));
    site.origin = `http://${host}:${site.#server.address().port}`;
    return site;
  }

  /** Each of these serves something at a path, and returns its URL. */
  route(path, handler) {
    this.#routes.set(path, handler);
    return this.origin + path;
  }

  file(path, body, headers = {}) {
    const type = TYPES[extname(path)] ?? TYPES[".html"];
    return this.route(path, (_, response) => response.writeHead(200, { "content-type": type, ...headers }).end(body));
  }

  page(html, { path = `/page${this.#routes.size}`, headers = {} } = {}) {
    return this.file(path, /^\s*<!doctype/i.test(html) ? html : `<!doctype html>${html}`, headers);
  }

  /** Bundles a module, JSX allowed, with packages from `resolveDir`. Its CSS is at the URL plus `.css`. */
  bundle(contents, { resolveDir = ROOT, ...options } = {}) {
    const path = `/bundle${this.#routes.size}.js`;
    const { outputFiles } = buildSync({
      stdin: { contents, resolveDir, loader: "jsx" },
      bundle: true,
      write: false,
      outfile: "bundle.js",
      jsx: "automatic",
      loader: { ".ttf": "dataurl", ".woff": "dataurl", ".woff2": "dataurl", ".svg": "dataurl", ".png": "dataurl" },
      define: { "process.env.NODE_ENV": '"production"', global: "globalThis" },
      logLevel: "error",
      ...options,
    });
    const output = (extension) => outputFiles.find((file) => file.path.endsWith(extension))?.text ?? "";
    this.file(`${path}.css`, output(".css"));
    return this.file(path, output(".js"));
  }

  /** `prefix` starts and ends with a slash. */
  folder(prefix, directory, headers = {}) {
    this.#folders.set(prefix, { directory, headers });
    return this.origin + prefix;
  }

  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
  }

  #serve(request, response) {
    this.requests.push(`${request.method} ${request.url}`);
    const { pathname } = new URL(request.url, this.origin);
    const handler = this.#routes.get(pathname);
    if (handler) return handler(request, response);
    for (const [prefix, { directory, headers }] of this.#folders) {
      const file = join(directory, pathname.slice(prefix.length));
      if (pathname.startsWith(prefix) && existsSync(file) && statSync(file).isFile()) {
        const type = TYPES[extname(file)] ?? "application/octet-stream";
        return response.writeHead(200, { "content-type": type, ...headers }).end(readFileSync(file));
      }
    }
    // A missing icon would show up among a page's errors.
    if (pathname === "/favicon.ico") return response.writeHead(204).end();
    response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
  }
}
