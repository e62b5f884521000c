// A table's rows as objects, each of which can name itself to a later step.

/** @typedef {{headings: string[], rows: string[][], taken?: number[]}} Table */

const LONGEST_NAME = 200;
/** Code asks any object for these. */
const PROBED = new Set(["then", "toJSON", "ref", "fields", "length"]);
/** @type {WeakMap<object, {table: Table, cells: string[]}>} */
const sources = new WeakMap();

/** @type {(text: string) => string} */
const plain = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim();

/**
 * A column with no heading goes by its number. `remark` hears of a heading that no column has.
 * @param {Table} table
 * @param {(remark: string) => void} remark
 */
export function rowsOf(table, remark) {
  const { headings, rows, taken } = table;
  const width = rows.reduce((most, cells) => Math.max(most, cells.length), headings.length);
  const places = taken?.length ? taken : Array.from({ length: width }, (_, place) => place);
  const names = places.map((place) => {
    const heading = headings[place] || `column ${place + 1}`;
    return headings.indexOf(heading) < place && headings[place] ? `${heading} ${place + 1}` : heading;
  });
  const missed = new Set();
  /** @type {ProxyHandler<any>} */
  const lenient = {
    get(row, name) {
      if (typeof name !== "string" || name in row || PROBED.has(name)) return row[name];
      const alike = names.filter((own) => plain(own).replaceAll(" ", "") === plain(name).replaceAll(" ", ""));
      if (alike.length === 1 && plain(name)) return row[alike[0]];
      if (missed.size === 0) remark(`The rows have no ${JSON.stringify(name)}, but: ${names.join(", ")}`);
      missed.add(name);
    },
  };
  return rows.map((cells) => {
    const row = new Proxy(Object.fromEntries(places.map((place, at) => [names[at], cells[place] ?? ""])), lenient);
    sources.set(row, { table, cells });
    return row;
  });
}

/**
 * A ref would not outlast the page, so a row goes by a cell whose words are in no other row.
 * @param {object} row
 */
export function nameOfRow(row) {
  const source = sources.get(row);
  if (!source) return undefined;
  const { table, cells } = source;
  const others = table.rows.filter((other) => other !== cells).map((other) => ` ${plain(other.join(" "))} `);
  const isOwn = (/** @type {string} */ cell, /** @type {number} */ place) =>
    table.headings[place] !== "url" && !/^(?:https?:|\[.\])/.test(cell) && plain(cell) && cell.length <= LONGEST_NAME && !others.some((other) => other.includes(` ${plain(cell)} `));
  const own = cells.filter(isOwn);
  // A number may stand elsewhere in the page too.
  const name = own.find((cell) => /\p{L}{3}/u.test(cell)) ?? own[0];
  if (!name) throw Object.assign(new Error("Ambiguous: no cell tells this row from the others. Use find, or the row's url"), { kind: "Ambiguous" });
  return name;
}
