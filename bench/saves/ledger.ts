// Keeps what each row was called beside what the application stored, and finds where the two disagree.

import { rowOf } from "./marks";

export class Ledger {
  /** For each row, what it was called after each command that changed its line in the report. */
  accounts = new Map();
  falseDone = new Set();
  falseFailed = new Set();
  /** Every record that the storage has been seen to hold, by its id. */
  #records = new Map();
  #job;
  #app;

  constructor(job, app) {
    [this.#job, this.#app] = [job, app];
  }

  look() {
    for (const [id, ...values] of this.#job.records(this.#app)) this.#records.set(id, values.map(String));
  }

  /** The records that bear this row's mark, even if only a part of the row is in them. */
  recordsOf(row) {
    return [...this.#records.values()].filter((values) => rowOf(values.join()) === row);
  }

  isWhole(row) {
    const wanted = JSON.stringify((this.#job.stored ?? Object.values)(this.#job.row(row)));
    return this.recordsOf(row).some((values) => JSON.stringify(values) === wanted);
  }

  /** A row with no line in the report will be run again, as a `failed` one is, so it too must have stored nothing. */
  judge(rows, report) {
    this.look();
    const lines = new Map(report.map((line) => [line.row, line]));
    for (const row of rows) {
      const [{ status = "failed", reason } = {}, stored] = [lines.get(row), this.recordsOf(row).length];
      if (status === "done" && !this.isWhole(row)) this.falseDone.add(row);
      if (status === "failed" && stored > 0) this.falseFailed.add(row);
      const earlier = this.accounts.get(row) ?? [];
      if (lines.has(row) && earlier.at(-1)?.status !== status) this.accounts.set(row, [...earlier, { status, reason, stored }]);
    }
  }

  firstStatus(row) {
    return this.accounts.get(row)?.[0].status ?? "not reached";
  }

  lastStatus(row) {
    return this.accounts.get(row)?.at(-1).status ?? "not reached";
  }
}
