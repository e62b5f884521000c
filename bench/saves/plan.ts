// Chooses, from a seed, which rows meet which fate.

import { createHash } from "node:crypto";

export const ONE_IN = 5;

/** A number from 0 to 1 that depends only on these words. */
const chanceOf = (...words) => createHash("sha256").update(words.join(" ")).digest().readUInt32BE() / 2 ** 32;

/** One row of each five has a fault. The fates are shuffled and dealt in turn, so that each comes as often as another. */
export function planFaults(seed, count, fates) {
  const faults = new Map();
  for (let turn = 0; turn * ONE_IN < count; turn++) {
    const round = Math.floor(turn / fates.length);
    const dealt = fates.toSorted((a, b) => chanceOf(seed, round, a) - chanceOf(seed, round, b));
    const row = 1 + turn * ONE_IN + Math.floor(ONE_IN * chanceOf(seed, "row", turn));
    if (row <= count) faults.set(row, { fate: dealt[turn % fates.length], chance: chanceOf(seed, "chance", row) });
  }
  return faults;
}

/** Each fate once, with an untouched row after it. */
export const planEach = (seed, fates) => new Map(fates.map((fate, place) => [2 * place + 1, { fate, chance: chanceOf(seed, "chance", place) }]));
