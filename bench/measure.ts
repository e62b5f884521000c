// Clocks, averages and the shape of a result.

import { setTimeout as sleep } from "node:timers/promises";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";

export const tokens = (text) => countTokens(text, { disallowedSpecial: new Set() });

export async function timed(work) {
  const start = performance.now();
  const result = await work();
  return { ms: performance.now() - start, result };
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const geometricMean = (values) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

/**
 * Each contender's median time and last result. They take turns, so that noise falls on all alike.
 * `before` and `after` are not timed.
 */
export async function race(contenders, rounds, work, { before, after } = {}) {
  const runs = contenders.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      await before?.(contender);
      runs[index].push(await timed(() => work(contender, round)));
      await after?.(contender);
    }
  }
  return runs.map((own) => ({ ms: median(own.map(({ ms }) => ms)), result: own.at(-1).result }));
}

/** A browser goes on drawing and collecting garbage after its answer, which would fall on the next contender. */
export const rest = () => sleep(250);

export function check(holds, message) {
  if (!holds) throw new Error(`The measurement is void: ${message}`);
}

export const whole = (value) => Math.round(value).toLocaleString("en");
export const milliseconds = (value) => `${value < 10 ? value.toFixed(1) : whole(value)} ms`;

/** A row of the summary that compares the first value, ours, with the best of the others. */
export function against(measure, [ours, ...peers], format, most) {
  const best = Math.min(...peers);
  const goal = `at most ${most} of the best peer`;
  if (peers.length === 0) return { measure, ours: format(ours), goal };
  return { measure, ours: `${format(ours)} (${(ours / best).toFixed(2)})`, peer: format(best), goal, met: ours / best <= most };
}

export function table(head, rows) {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}
