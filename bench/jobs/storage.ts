// Reads what an application has stored, without going through the application.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

const output = (program, ...args) => JSON.parse(execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28 }));

/** `sql` gives the rows of a query, and `tables` the names of all tables. */
export function sqlite(file) {
  const script = `import json, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None, timeout=30)
db.text_factory = lambda text: text.decode(errors="replace")
print(json.dumps([db.execute(query).fetchall() for query in sys.argv[2:]], default=db.text_factory))`;
  return database((queries) => output("python3", "-c", script, file, ...queries), "SELECT name FROM sqlite_master WHERE type = 'table'");
}

export function mariadb(socket, name) {
  const script = `$db = new mysqli(null, "root", "", $argv[2], null, $argv[1]);
    $db->set_charset("utf8mb4");
    $db->options(MYSQLI_OPT_INT_AND_FLOAT_NATIVE, 1);
    echo json_encode(array_map(fn ($query) => $db->query($query)->fetch_all(), array_slice($argv, 3)));`;
  return database((queries) => output("php", "-r", script, socket, name, ...queries), "SHOW TABLES");
}

function database(ask, listing) {
  const sql = (query) => ask([query])[0];
  /** `kept` has, for a table of bookkeeping, the condition of those rows that are someone's data. */
  function tables(kept = {}) {
    const names = sql(listing).flat();
    const contents = ask(names.map((name) => `SELECT * FROM \`${name}\` WHERE ${kept[name] ?? 1}`));
    return Object.fromEntries(names.map((name, place) => [name, JSON.stringify(contents[place])]));
  }
  return { sql, tables };
}

/** The text of each of these files, and of each file under these folders. */
export function files(folder, paths) {
  const under = (path) => {
    if (!existsSync(join(folder, path))) return [];
    if (statSync(join(folder, path)).isDirectory()) return readdirSync(join(folder, path)).flatMap((name) => under(join(path, name)));
    return [[path, readFileSync(join(folder, path), "latin1")]];
  };
  return Object.fromEntries(paths.flatMap(under));
}

/** The names of the tables and files that differ between two of an application's `everything`. */
export const changed = (before, after) => Object.keys({ ...before, ...after }).filter((name) => before[name] !== after[name]);
