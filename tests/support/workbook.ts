// Writes an .xlsx workbook, with no library. A cell is a text, a number, a `Date`, a boolean, `{ error }`, or nothing.

import { crc32, deflateRawSync } from "node:zlib";

const MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main";
const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const PACKAGE = "http://schemas.openxmlformats.org/package/2006";
const DAY_OF_1970 = 25_569;
const escaped = (text) => text.replace(/[&<"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

/** `sheets` has each sheet's rows under its name. */
export function workbook(sheets) {
  const [names, texts] = [Object.keys(sheets), new Map()];
  const cell = (value, place) => {
    if (value === undefined || value === "") return "";
    if (value instanceof Date) return `<c r="${place}" s="1"><v>${DAY_OF_1970 + value / 86_400_000}</v></c>`;
    if (value.error) return `<c r="${place}" t="e"><v>${value.error}</v></c>`;
    if (typeof value !== "string") return `<c r="${place}"${typeof value === "boolean" ? ' t="b"' : ""}><v>${+value}</v></c>`;
    if (!texts.has(value)) texts.set(value, texts.size);
    return `<c r="${place}" t="s"><v>${texts.get(value)}</v></c>`;
  };
  const row = (cells, place) => `<row r="${place + 1}">${cells.map((value, column) => cell(value, String.fromCharCode(65 + column) + (place + 1))).join("")}</row>`;
  const relations = (targets) =>
    `<Relationships xmlns="${PACKAGE}/relationships">${targets.map(([type, target], id) => `<Relationship Id="r${id}" Type="${OFFICE}/${type}" Target="${target}"/>`).join("")}</Relationships>`;
  return zip({
    "[Content_Types].xml": `<Types xmlns="${PACKAGE}/content-types"><Default Extension="xml" ContentType="application/xml"/></Types>`,
    "_rels/.rels": relations([["officeDocument", "xl/workbook.xml"]]),
    "xl/workbook.xml": `<workbook xmlns="${MAIN}" xmlns:r="${OFFICE}"><sheets>${names.map((name, id) => `<sheet name="${escaped(name)}" sheetId="${id + 1}" r:id="r${id}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relations([...names.map((_, id) => ["worksheet", `worksheets/sheet${id}.xml`]), ["styles", "styles.xml"], ["sharedStrings", "sharedStrings.xml"]]),
    "xl/styles.xml": `<styleSheet xmlns="${MAIN}"><cellXfs count="2"><xf numFmtId="0"/><xf numFmtId="14" applyNumberFormat="1"/></cellXfs></styleSheet>`,
    ...Object.fromEntries(names.map((name, id) => [`xl/worksheets/sheet${id}.xml`, `<worksheet xmlns="${MAIN}"><sheetData>${sheets[name].map(row).join("")}</sheetData></worksheet>`])),
    "xl/sharedStrings.xml": `<sst xmlns="${MAIN}">${[...texts.keys()].map((text) => `<si><t xml:space="preserve">${escaped(text)}</t></si>`).join("")}</sst>`,
  });
}

/** Each number is written in the count of bytes that follows it. */
function numbers(...pairs) {
  return Buffer.concat(pairs.map(([value, bytes]) => Buffer.from(Array.from({ length: bytes }, (_, place) => Math.floor(value / 256 ** place) % 256))));
}

/** See PKWARE's APPNOTE.TXT, section 4.3. */
function zip(files) {
  const [parts, directory] = [[], []];
  let offset = 0;
  for (const [path, content] of Object.entries(files)) {
    const [name, plain] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(plain);
    const facts = numbers([20, 2], [0, 2], [8, 2], [0, 2], [33, 2], [crc32(plain), 4], [packed.length, 4], [plain.length, 4], [name.length, 2], [0, 2]);
    directory.push(Buffer.concat([numbers([0x02014b50, 4], [20, 2]), facts, numbers([0, 6], [0, 4], [offset, 4]), name]));
    parts.push(Buffer.concat([numbers([0x04034b50, 4]), facts, name, packed]));
    offset += parts.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  return Buffer.concat([...parts, listing, numbers([0x06054b50, 4], [0, 4], [parts.length, 2], [parts.length, 2], [listing.length, 4], [offset, 4], [0, 2])]);
}
