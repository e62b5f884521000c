// Sets the results of two stages side by side.

import { table, whole } from "../measure";
import type { JobResult, Result } from "./stage";

type Pair = [JobResult, JobResult];
const COSTS = ["calls", "tokens", "seconds"] as const;

const shown = (cost: string, value: number): string => (cost === "seconds" ? value.toFixed(1) : whole(value));
const ratio = (first: number, second: number): string => (second > 0 ? (first / second).toFixed(2) : "");

function costs(pairs: Pair[]): string[] {
  return COSTS.flatMap((cost) => {
    const [first, second] = [0, 1].map((side) => pairs.reduce((sum, pair) => sum + pair[side][cost], 0));
    return [`${shown(cost, first)} / ${shown(cost, second)}`, ratio(first, second)];
  });
}

function total(name: string, pairs: Pair[]): string[] {
  return [`**${name}**`, [0, 1].map((side) => pairs.filter((pair) => pair[side].right).length).join(" / "), ...costs(pairs)];
}

export function report(first: Result, second: Result): string {
  const pairs = first.jobs.flatMap((own) => second.jobs.filter(({ job }) => job === own.job).map((other): Pair => [own, other]));
  const bothRight = pairs.filter((pair) => pair.every(({ right }) => right));
  const rows = pairs.map((pair) => [pair[0].job, pair.map(({ right }) => (right ? "right" : "WRONG")).join(" / "), ...costs([pair])]);
  const totals = [total(`All ${pairs.length} jobs`, pairs), total(`The ${bothRight.length} that both got right`, bothRight)];
  const unpaired = first.jobs.length + second.jobs.length - 2 * pairs.length;
  return [
    `Each cell is ${first.server} / ${second.server}. Seconds are the server's, and an image counts as ${whole(first.imageTokens)} tokens.`,
    table(["Job", "Outcome", "Calls", "Ratio", "Tokens", "Ratio", "Seconds", "Ratio"], [...rows, ...totals]),
    `The instructions and tool list, counted apart: ${whole(first.toolTokens)} / ${whole(second.toolTokens)} tokens (${ratio(first.toolTokens, second.toolTokens)}).`,
    ...(unpaired > 0 ? [`Jobs left out because only one side has them: ${unpaired}.`] : []),
  ].join("\n\n");
}
