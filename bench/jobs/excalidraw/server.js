// Serves the editor on the port that is its argument, and keeps the scene in the working folder.

import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buildSync } from "esbuild";

const FONTS = join(import.meta.dirname, "../../node_modules/@excalidraw/excalidraw/dist/prod");
const PAGE = `<!doctype html><title>Excalidraw</title><link rel=stylesheet href=/editor.css><body style=margin:0><main style=height:100vh></main>
  <script>window.EXCALIDRAW_ASSET_PATH = "/"</script><script type=module src=/editor.js></script>`;
const TYPES = { js: "text/javascript", css: "text/css" };

buildSync({
  entryPoints: [join(import.meta.dirname, "editor.jsx")],
  outdir: "built",
  bundle: true,
  splitting: true,
  format: "esm",
  jsx: "automatic",
  conditions: ["production"],
  loader: { ".woff2": "dataurl" },
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "error",
});

createServer(async (request, response) => {
  const { pathname } = new URL(request.url, "http://localhost");
  if (request.method === "PUT") return response.end(writeFileSync("scene.json", Buffer.concat(await request.toArray())));
  if (pathname === "/") return response.writeHead(200, { "content-type": "text/html" }).end(PAGE);
  try {
    const file = readFileSync(join(pathname.startsWith("/fonts/") ? FONTS : "built", pathname));
    return response.writeHead(200, { "content-type": TYPES[pathname.split(".").pop()] ?? "font/woff2" }).end(file);
  } catch {
    return response.writeHead(404).end();
  }
}).listen(Number(process.argv[2]), "127.0.0.1");
