// Picks each row's save out of all that passes the proxy, gives it its fate, and notes what went by.

import { setTimeout as sleep } from "node:timers/promises";
import { FATES, isBadRow, SIGN_IN, SIGN_IN_PAGE } from "./fates";
import { rowOf } from "./marks";

const STORING_MS = 10_000;

export class Interceptor {
  /** The faults that are still to come, by row. */
  faults = new Map();
  /** Kills the "command" or the "worker". */
  kill;
  /** The rows whose save came, and those whose fault came about. */
  saved = new Set();
  struck = new Set();
  /** Each page, write and save, with the row whose mark was seen last. */
  log = [];
  /** Counts the messages that are being held. */
  busy = 0;
  #row = 0;
  /** Where a save that was signed out has been redirected. The session comes back at the end of that chain. */
  #signedOutAt;
  #job;
  #app;
  #ledger;

  constructor(job, app, ledger) {
    [this.#job, this.#app, this.#ledger] = [job, app, ledger];
  }

  onRequest = async (exchange) => {
    const { method, url, headers, body } = exchange;
    const name = `${method} ${url}`;
    const { row, fault } = this.#identify(name, body);
    const entry = (method !== "GET" || headers["sec-fetch-mode"] === "navigate") && this.#note(name, row, fault);
    if (row !== undefined && this.#job.isReplaced) {
      // The next save replaces this one, so the storage is read before the browser can go on.
      const forward = exchange.forward.bind(exchange);
      exchange.forward = (changes) => forward(changes).finally(() => this.#ledger.look());
    }
    if (fault) await this.#strike("request", exchange, row, fault);
    else if (url === SIGN_IN) exchange.answer(SIGN_IN_PAGE);
    else if (url === this.#signedOutAt) await this.#signOut(exchange);
    else exchange.answer(await exchange.forward());
    if (entry) entry.line += `: ${exchange.outcome}`;
  };

  onMessage = async (message) => {
    const name = `WebSocket ${message.url}`;
    const { row, fault } = this.#identify(name, message.body);
    if (row !== undefined) this.#note(name, row, fault);
    // A page that reconnects sends its widgets' values again, and failing those too would keep it from ever reconnecting.
    if (!fault || this.struck.has(row)) return message.forward();
    this.busy++;
    return this.#strike("message", message, row, fault).finally(() => this.busy--);
  };

  /** Gives the row only if this is its save, and the fault only if it is the proxy's to bring about. */
  #identify(name, body) {
    const marked = rowOf(body.toString("latin1"));
    this.#row = marked ?? this.#row;
    if (marked === undefined || !this.#job.save.test(name)) return {};
    this.saved.add(marked);
    const fault = this.faults.get(marked);
    return { row: marked, fault: isBadRow(this.#job, fault) ? undefined : fault };
  }

  #note(name, row, fault) {
    const remark = row === undefined ? "" : ` (save of row ${row}${fault ? `, ${fault.fate}` : ""})`;
    const entry = { row: this.#row, line: `${new Date().toISOString().slice(11, 23)} ${name.slice(0, 120)}${remark}` };
    this.log.push(entry);
    return entry;
  }

  async #strike(way, save, row, { fate, chance }) {
    const isFirst = !this.struck.has(row);
    this.struck.add(row);
    await FATES[fate][way](save, {
      chance,
      hasLogin: Boolean(this.#app.loginPath),
      kill: (part) => isFirst && this.kill(part),
      signOut: (exchange) => this.#signOut(exchange),
      stored: () => this.#stored(row),
    });
  }

  async #signOut(exchange) {
    const answer = await exchange.forwardSignedOut();
    const next = answer.headers.location && new URL(answer.headers.location, `http://host${exchange.url}`);
    this.#signedOutAt = next && next.pathname + next.search;
    exchange.answer(answer);
  }

  async #stored(row) {
    for (const deadline = Date.now() + STORING_MS; Date.now() < deadline && !this.#ledger.isWhole(row); await sleep(50)) this.#ledger.look();
  }
}
