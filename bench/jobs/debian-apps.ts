// Redmine, WordPress and MediaWiki, from Debian's packages. Each keeps its data in the folder that it is given.

import { execFileSync, spawnSync } from "node:child_process";
import { createHash, randomBytes } from "node:crypto";
import { copyFileSync, existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import { ROOT } from "../../tests/support/paths";
import { LOGIN } from "./login";
import { serve } from "./servers";
import { mariadb, sqlite } from "./storage";

const OWN = join(ROOT, "bench/jobs");
const BASE = { PATH: `${process.env.PATH}:/usr/sbin`, LANG: "C.UTF-8", BENCH_PASSWORD: LOGIN.password };
const runner = (cwd, env) => (program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });
const php = (port, root) => ["php", "-S", `127.0.0.1:${port}`, "-t", root];
const PHP = { ...BASE, PHP_CLI_SERVER_WORKERS: "3" };
const NO_ROWS = "0";

function redmine(folder, port) {
  const [home, seed, data] = ["/usr/share/redmine", join(OWN, "redmine/seed.rb"), join(folder, "db.sqlite3")];
  for (const part of ["config", "log", "tmp"]) mkdirSync(join(folder, part));
  writeFileSync(join(folder, "config/database.yml"), JSON.stringify({ production: { adapter: "sqlite3", database: data, timeout: 20_000 } }));
  writeFileSync(join(folder, "config/secret_key.txt"), randomBytes(32).toString("hex"));
  const webrick = runner(folder, BASE)("ruby", "-e", "print Gem::Specification.find_by_name('webrick').full_require_paths[0]");
  // Debian's Redmine keeps an instance's settings, files and logs under its `instances` folder, and this name leads out of it.
  const env = { ...BASE, HOME: folder, REDMINE_INSTANCE: `../../../..${folder}`, RAILS_ENV: "production", RAILS_SERVE_STATIC_FILES: "1", RUBYLIB: webrick };
  // Its migrations are slow, so the seeded database is kept.
  const version = createHash("sha1").update(readFileSync(seed)).update(readFileSync(join(home, "lib/redmine/version.rb"))).digest("hex");
  const fresh = join(process.env.WU_BROWSER_JOBS_PYTHON, `redmine-${version}.sqlite3`);
  if (!existsSync(fresh)) {
    const run = runner(home, { ...env, SCHEMA: join(folder, "schema.rb") });
    run("bin/rails", "db:migrate");
    run("bin/rails", "runner", seed);
    copyFileSync(data, `${fresh}.part`);
    renameSync(`${fresh}.part`, fresh);
  }
  copyFileSync(fresh, data);
  const command = ["env", "-C", home, "bin/rails", "server", "-u", "webrick", "-b", "127.0.0.1", "-p", `${port}`, "--pid", join(folder, "server.pid")];
  // Any visit touches the session's token, and notes the project among the user's recent ones.
  const bookkeeping = { tokens: "action != 'session'", user_preferences: NO_ROWS };
  return { command, env, path: "/projects/plant/issues", loginPath: "/login", bookkeeping, ...sqlite(data) };
}

async function wordpress(folder, port) {
  const [site, socket, run] = [join(folder, "site"), join(folder, "db.sock"), runner(folder, BASE)];
  // Some of its links lead to packages that it only recommends, so `cp` may complain.
  spawnSync("cp", ["-rL", "/usr/share/wordpress", site]);
  copyFileSync(join(OWN, "wordpress/wp-config.php"), join(site, "wp-config.php"));
  const options = ["--no-defaults", `--datadir=${join(folder, "db")}`, `--user=${userInfo().username}`, "--innodb-log-file-size=8M", "--innodb-flush-log-at-trx-commit=0"];
  run("mariadb-install-db", ...options, "--auth-root-authentication-method=normal", "--skip-test-db");
  const create = () => spawnSync("mariadb", ["--no-defaults", "-S", socket, "-u", "root", "-e", "CREATE DATABASE wordpress"]).status === 0;
  const stopDatabase = await serve(["mariadbd", ...options, "--skip-networking", `--socket=${socket}`], folder, BASE, create);
  try {
    run("php", join(OWN, "wordpress/seed.php"));
  } catch (error) {
    await stopDatabase();
    throw error;
  }
  // Merely opening a screen makes an empty draft, takes a lock, fills a cache or notes how the screen was left.
  const bookkeeping = {
    wp_posts: "post_status != 'auto-draft'",
    wp_postmeta: "meta_key != '_edit_lock'",
    wp_options: "option_name NOT REGEXP '_transient_|^cron$|^can_compress_scripts$|^theme_mods_|^recently_activated$'",
    wp_usermeta: "meta_key NOT REGEXP 'session_tokens|quick_press|user-settings|community-events'",
  };
  return { command: php(port, site), env: PHP, path: "/wp-admin/edit.php", loginPath: "/wp-login.php", bookkeeping, stopDatabase, ...mariadb(socket, "wordpress") };
}

function mediawiki(folder, port) {
  const [home, settings] = ["/usr/share/mediawiki", join(folder, "LocalSettings.php")];
  const env = { ...PHP, MW_CONFIG_FILE: settings };
  const maintain = (script, ...args) => runner(folder, env)("php", join(home, "maintenance", script), ...args);
  maintain("install.php", "--dbtype=sqlite", `--dbpath=${folder}`, "--dbname=wiki", `--confpath=${folder}`, "--scriptpath=", "--extensions=VisualEditor",
    `--pass=${LOGIN.password}`, "Plant", LOGIN.username);
  writeFileSync(settings, `\nrequire ${JSON.stringify(join(OWN, "mediawiki/settings.php"))};\n`, { flag: "a" });
  mkdirSync(join(folder, "pages"));
  const pages = Array.from({ length: 30 }, (_, place) => join(folder, `pages/Pump ${place + 1}.txt`));
  for (const [place, page] of pages.entries()) writeFileSync(page, `This pump stands in hall ${place + 1}.`);
  maintain("importTextFiles.php", "--user=Admin", ...pages);
  maintain("runJobs.php");
  // A page that is shown fills caches, and may queue work.
  const bookkeeping = { objectcache: NO_ROWS, module_deps: NO_ROWS, l10n_cache: NO_ROWS, job: NO_ROWS, sqlite_sequence: NO_ROWS };
  return { command: php(port, home), env, path: "/index.php?title=Main_Page", loginPath: "/index.php?title=Special:UserLogin", bookkeeping, ...sqlite(join(folder, "wiki.sqlite")) };
}

export const DEBIAN_APPS = { redmine, wordpress, mediawiki };
