// Counts what a job's calls cost, in the same way for each server.

import { milliseconds, timed, tokens } from "../measure";

export class Meter {
  calls = 0;
  tokens = 0;
  lastTokens = 0;
  transcript = [];

  /** `send` makes the call. Gives its result, with all its text as `told`. */
  async measure(name, params, send) {
    const { ms, result } = await timed(() => send(name, params));
    const [asked, told] = [`${name} ${JSON.stringify(params)}`, result.content.map((block) => block.text).join("\n")];
    this.calls += 1;
    this.lastTokens = tokens(asked) + tokens(told);
    this.tokens += this.lastTokens;
    this.transcript.push(`> ${milliseconds(ms)}: ${asked}`, told);
    return { ...result, told };
  }
}
