// A job's workbook for one run, and the judge of what that run stored.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { workbook } from "../../tests/support/workbook";
import { numbers } from "../recipes/lab";
import { spelled } from "./jobs";

export class Sheet {
  /** Three rows are spoilt, and two are ones that the application refuses. They are spread over the table. */
  constructor(job, apps, folder, first, count) {
    const [key] = Object.keys(job.row(0));
    const flaws = [{ [key]: { error: "#N/A" } }, job.refused, { [key]: "1,23E+15" }, job.refused, { [key]: { error: "#REF!" } }];
    const flawAt = (place) => flaws.find((_, which) => place === Math.floor(((which + 0.5) * count) / flaws.length));
    this.rows = numbers(first, count).map((n, place) => ({ cells: { ...job.row(n), ...flawAt(place) }, isGood: !flawAt(place) }));
    Object.assign(this, { job, apps, path: join(folder, `${job.name}-${first}.xlsx`), before: job.records(apps) });
    this.#write();
  }

  sortBackwards() {
    this.rows.reverse();
    this.#write();
  }

  get storedCount() {
    return this.job.records(this.apps).length - this.before.length;
  }

  /** What a user finds on the site of the row with this number in the sheet. They finish one that is half done. */
  looksSaved(line) {
    const { cells } = this.rows[line - 2];
    this.job.finish?.(this.apps, cells);
    return this.job.records(this.apps).includes(this.job.stored(cells));
  }

  /** The rows whose rehearsal does not show a value that they have, of those that come before the first save. */
  unshown(changesAt) {
    const isBox = (value) => ["yes", "x"].includes(value);
    const lacks = (changes) => ([name, value]) => value !== "" && name !== "Quantity" && !isBox(value) && !changes.some((change) => change.endsWith(`→ ${spelled(value)}`));
    return this.rows.filter(({ cells, isGood }, place) => isGood && Object.entries(cells).some(lacks(changesAt(place + 2)))).length;
  }

  /** `statusAt` gives the status of the row with a number in the sheet. */
  judge(statusAt) {
    const records = this.job.records(this.apps);
    const times = this.rows.map(({ cells, isGood }) => (isGood ? records.filter((record) => record === this.job.stored(cells)).length : 0));
    return {
      good: this.rows.filter(({ isGood }) => isGood).length,
      once: times.filter((count) => count === 1).length,
      strays: this.storedCount - times.filter(Boolean).length,
      misreported: this.rows.filter(({ isGood }, place) => statusAt(place + 2) !== (isGood ? "done" : "failed")).length,
    };
  }

  #write() {
    writeFileSync(this.path, workbook({ Rows: [Object.keys(this.rows[0].cells), ...this.rows.map(({ cells }) => Object.values(cells))] }));
  }
}
