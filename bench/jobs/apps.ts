// The real applications. Each is started on loopback in a folder of its own, and gives ways to read its own storage.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, openSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "../../tests/support/paths";

/** The Python environment that `./dev bench jobs` has installed. */
const PYTHON_HOME = process.env.WU_BROWSER_JOBS_PYTHON;
const OWN = join(ROOT, "bench/jobs");
const START_MS = 120_000;
export const LOGIN = { username: "admin", password: "bench-password" };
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

/** The rows of a query on the application's database. */
function sqlIn(folder) {
  const script = "import json, sqlite3, sys; db = sqlite3.connect('db.sqlite3', isolation_level=None); print(json.dumps(db.execute(sys.argv[1]).fetchall(), default=bytes.hex))";
  return (query) => JSON.parse(run(folder, "python", "-c", script, query));
}

/** Each prepares its folder, and gives its command, its first address and what else a job needs. */
export const APPS = {
  django(folder, port) {
    const manage = join(OWN, "django/manage.py");
    run(folder, "python", manage, "migrate", "--run-syncdb");
    run(folder, "python", manage, ...SUPERUSER);
    const sql = sqlIn(folder);
    const numbers = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 60)";
    sql(`${numbers} INSERT INTO shop_customer (name, email) SELECT 'Customer ' || i, 'c' || i || '@example.org' FROM n`);
    sql(`${numbers} INSERT INTO shop_product (sku, name, price, in_stock, datasheet) SELECT 'P-' || i, 'Pump ' || i, i, i % 20 > 0, '' FROM n`);
    sql(`${numbers.replace("60", "1000")} INSERT INTO shop_movement (reference, quantity) SELECT 'M-' || i, i % 7 - 3 FROM n`);
    return { command: [tool(folder, "python"), manage, "runserver", "--noreload", `127.0.0.1:${port}`], path: "/admin/", sql };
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
    return { command: [tool(folder, "python"), "manage.py", "runserver", "--noreload", `127.0.0.1:${port}`], path: "/admin/", sql: sqlIn(folder) };
  },

  jupyter(folder, port) {
    mkdirSync(join(folder, "work"));
    const cell = { cell_type: "code", id: "long", metadata: {}, execution_count: null, outputs: [], source: LONG_CELL };
    const metadata = { kernelspec: { name: "python3", display_name: "Python 3", language: "python" } };
    writeFileSync(join(folder, "work/long.ipynb"), JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells: [cell] }));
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
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The options name another release of it. */
export async function startApp(name, parent, { python = PYTHON_HOME, modules = join(ROOT, "bench/node_modules") } = {}) {
  const [folder, port] = [join(parent, name), await freePort()];
  mkdirSync(folder);
  pythons.set(folder, python);
  const { command: [program, ...args], path, ...more } = APPS[name](folder, port, modules);
  const log = join(folder, "server.log");
  const server = spawn(program, args, { cwd: folder, env: environment(folder), stdio: ["ignore", openSync(log, "a"), openSync(log, "a")] });
  const [origin, exited] = [`http://127.0.0.1:${port}`, once(server, "exit")];
  const stop = async () => {
    server.kill("SIGTERM");
    await exited;
  };
  for (const deadline = Date.now() + START_MS; !(await fetch(origin + path, { redirect: "manual" }).catch(() => false)); await sleep(200)) {
    if (server.exitCode !== null || Date.now() > deadline) {
      await stop();
      throw new Error(`${name} did not start:\n${readFileSync(log, "utf8").slice(-2000)}`);
    }
  }
  /** A file of the application's, or nothing if there is none. */
  const file = (relative) => (existsSync(join(folder, relative)) ? readFileSync(join(folder, relative), "utf8") : undefined);
  /** All that it stores of a user's work, to compare. */
  const everything = () => JSON.stringify(more.sql
    ? more.sql("SELECT name FROM sqlite_master WHERE type = 'table'").map(([table]) => more.sql(`SELECT * FROM "${table}"`))
    : [...["flows.json", "rules.jsonl", "scene.json"].map(file), existsSync(join(folder, "work")) && readdirSync(join(folder, "work"))]);
  return { origin, url: origin + path, folder, file, everything, stop, ...more };
}

/** Logs in as the user would, where the application asks for that, and closes the page. */
export async function logInByHand(page, app) {
  if (app.sql && (await page.goto(app.url)).url().includes("login")) {
    for (const [name, value] of Object.entries(LOGIN)) await page.fill(`[name=${name}]`, value);
    await Promise.all([page.waitForURL(app.url), page.keyboard.press("Enter")]);
  }
  await page.close();
}
