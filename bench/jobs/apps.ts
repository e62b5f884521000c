// The real applications. Each is started on loopback in a folder of its own, and gives ways to read its own storage.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../tests/support/paths";
import { DEBIAN_APPS } from "./debian-apps";
import { LOGIN } from "./login";
import { freePort, serve } from "./servers";
import { files, sqlite } from "./storage";

/** The Python environment that `./dev bench jobs` has installed. */
const PYTHON_HOME = process.env.WU_BROWSER_JOBS_PYTHON;
const OWN = join(ROOT, "bench/jobs");
/** Where the applications keep a user's work, apart from their databases. */
const STORED = ["flows.json", "rules.jsonl", "imports.jsonl", "scene.json", "ran.txt", "work", "media", "files", "site/wp-content/uploads"];
export const LONG_CELL = `total = 0\n${Array.from({ length: 300 }, (_, line) => `if True:\n    total += len([${line}])\n`).join("")}print('total is', total)`;
const SUPERUSER = ["createsuperuser", "--noinput", "--username", LOGIN.username, "--email", "admin@example.org"];

/** The Python environment of the application in each folder. */
const pythons = new Map();
const tool = (folder, name) => join(pythons.get(folder), "bin", name);
const environment = (folder) => ({
  PATH: `${tool(folder, "")}:${process.env.PATH}`,
  HOME: folder,
  SHELL: "/bin/sh",
  PYTHONDONTWRITEBYTECODE: "1",
  DJANGO_SUPERUSER_PASSWORD: LOGIN.password,
});
const run = (folder, name, ...args) => execFileSync(tool(folder, name), args, { cwd: folder, env: environment(folder), encoding: "utf8" });

const djangoAdmin = (folder) => ({ path: "/admin/", loginPath: "/admin/login/", ...sqlite(join(folder, "db.sqlite3")) });

/** Each prepares its folder, and gives its command, its first address and what else a job needs. */
export const APPS = {
  django(folder, port) {
    const manage = join(OWN, "django/manage.py");
    run(folder, "python", manage, "migrate", "--run-syncdb");
    run(folder, "python", manage, ...SUPERUSER);
    const { sql } = djangoAdmin(folder);
    const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)";
    sql(`${numbers} INSERT INTO shop_customer (name, email) SELECT 'Customer ' || i, 'c' || i || '@example.org' FROM n`);
    sql(`${numbers} INSERT INTO shop_product (sku, name, price, in_stock, datasheet) SELECT 'P-' || i, 'Pump ' || i, i, i % 20 > 0, '' FROM n`);
    sql(`${numbers.replace("60", "1000")} INSERT INTO shop_movement (reference, quantity) SELECT 'M-' || i, i % 7 - 3 FROM n`);
    return { command: [tool(folder, "python"), manage, "runserver", "--noreload", `127.0.0.1:${port}`], ...djangoAdmin(folder) };
  },

  wagtail(folder, port) {
    // Its migrations take half a minute, so the new site is kept.
    const fresh = join(pythons.get(folder), "wagtail-site");
    if (!existsSync(fresh)) {
      const making = `${fresh}.part`;
      rmSync(making, { recursive: true, force: true });
      mkdirSync(making);
      pythons.set(making, pythons.get(folder));
      run(making, "wagtail", "start", "cms", ".");
      run(making, "python", "manage.py", "migrate");
      run(making, "python", "manage.py", ...SUPERUSER);
      renameSync(making, fresh);
    }
    cpSync(fresh, folder, { recursive: true });
    writeFileSync(join(folder, "cms/settings/local.py"), "WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n");
    return { command: [tool(folder, "python"), "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`], ...djangoAdmin(folder) };
  },

  jupyter(folder, port) {
    mkdirSync(join(folder, "work"));
    const cell = { cell_type: "code", id: "long", metadata: {}, execution_count: null, outputs: [], source: LONG_CELL };
    const metadata = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
    writeFileSync(join(folder, "work/long.ipynb"), JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells: [cell] }));
    writeFileSync(join(folder, "work/note.txt"), "Nothing yet");
    const options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", `--port=${port}`, "--IdentityProvider.token=", "--ServerApp.root_dir=work",
      "--LabApp.news_url=", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly"];
    return { command: [tool(folder, "jupyter-lab"), ...options], path: "/lab?reset" };
  },

  streamlit(folder, port) {
    const options = ["--server.address=127.0.0.1", `--server.port=${port}`, "--server.headless=true", "--browser.gatherUsageStats=false", "--server.fileWatcherType=none"];
    return { command: [tool(folder, "streamlit"), "run", join(OWN, "streamlit/app.py"), ...options], path: "/" };
  },

  excalidraw: (_, port) => ({ command: [process.execPath, join(OWN, "excalidraw/server.js"), `${port}`], path: "/" }),

  "node-red"(folder, port, modules) {
    const editorTheme = { tours: false, palette: { catalogues: [] } };
    const settings = { uiHost: "127.0.0.1", flowFile: "flows.json", credentialSecret: false, telemetry: { enabled: false }, editorTheme };
    writeFileSync(join(folder, "settings.js"), `module.exports = ${JSON.stringify(settings)};`);
    const flows = [
      { id: "main", type: "tab", label: "Orders" },
      { id: "ask", z: "main", type: "http in", name: "Ask", url: "/total", method: "get", x: 120, y: 80, wires: [["total"]] },
      { id: "total", z: "main", type: "function", name: "Total", func: "return msg;", outputs: 1, x: 300, y: 80, wires: [["answer"]] },
      { id: "answer", z: "main", type: "http response", name: "Answer", x: 480, y: 80, wires: [] },
      { id: "ping", z: "main", type: "http in", name: "Ping", url: "/ping", method: "get", x: 120, y: 200, wires: [[]] },
      { id: "pong", z: "main", type: "http response", name: "Pong", x: 480, y: 200, wires: [] },
    ];
    writeFileSync(join(folder, "flows.json"), JSON.stringify(flows));
    return { command: [process.execPath, join(modules, "node-red/red.js"), "--userDir", folder, "--port", `${port}`], path: "/" };
  },

  ...DEBIAN_APPS,
};

/** The options name another release of it. */
export async function startApp(name, parent, { python = PYTHON_HOME, modules = join(ROOT, "bench/node_modules") } = {}) {
  const [folder, port] = [join(parent, name), await freePort()];
  mkdirSync(folder);
  pythons.set(folder, python);
  const { command, env = environment(folder), stopDatabase, tables, bookkeeping, ...more } = await APPS[name](folder, port, modules);
  const [origin, url] = [`http://127.0.0.1:${port}`, `http://127.0.0.1:${port}${more.path}`];
  const stopServer = await serve(command, folder, env, () => fetch(url, { redirect: "manual" }).catch(() => false)).catch(async (error) => {
    await stopDatabase?.();
    throw error;
  });
  /** A file of the application's, or nothing if there is none. */
  const file = (relative) => (existsSync(join(folder, relative)) ? readFileSync(join(folder, relative), "utf8") : undefined);
  /** All that it stores of a user's work, by table or file, to compare. */
  const everything = () => ({ ...tables?.(bookkeeping), ...files(folder, STORED) });
  return { origin, url, folder, file, everything, stop: () => stopServer().then(stopDatabase), ...more };
}
