// A word in each row's values, by which the proxy knows the row's save, and the judge its records.

export const mark = (row) => `row${`${row}`.padStart(4, "0")}x`;

/** The last row whose mark is in the text, or nothing. */
export function rowOf(text) {
  const rows = [...text.matchAll(/row(\d{4,})x/g)].map(([, digits]) => Number(digits));
  return rows.length > 0 ? Math.max(...rows) : undefined;
}
