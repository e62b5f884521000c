// Holds the page's writes for the worker's ruling, while an agent has this tab under Ask or Never, or a recipe's step
// limits them.

import { tellLoader } from "./bridge.js";
import { attempt, native } from "./natives.js";
import { beginWork, finishWork } from "./work.js";
import { tell } from "./writes.js";

/** @import { Content } from "./contents.js" */
/** @import { Write } from "./writes.js" */

export const holding = {
  isOn: false,
  /** Whether the last call was a recipe's step that may send only what it was recorded with. */
  isLimited: false,
  /** Whether a recipe's row has stopped here, after which nothing of the row may go but by the user's own press. */
  isSealed: false,
  /** Whether the user has edited a field since the last call. */
  hasUserEdited: false,
  /** When the user first gave input after the last call. The worker takes a moment to lift the browser's rules then. */
  userInputAt: -Infinity,
  /** How many held writes a call has set off. It waits for them for as long as the user takes. */
  awaited: 0,
};

/** @type {Map<number, (goes: boolean) => void>} */
const held = new native.Map();
let lastRuling = 0;

export function isHolding() {
  return holding.isOn || holding.isLimited;
}

/** @param {Pick<Write, "channel" | "cause">} write A beacon that waits is lost if its page is left, so one waits only where it must. */
export function mustHold({ channel, cause }) {
  if (channel === "beacon" && cause?.isUsers) return false;
  return holding.isOn || holding.isSealed || (holding.isLimited && channel !== "beacon" && channel !== "socket");
}

/** @param {unknown} address */
export function wholeUrl(address) {
  return attempt(() => new native.URL(`${address}`, document.baseURI).href) ?? "";
}

/**
 * @param {Write} write
 * @param {Content | Promise<Content>} carried
 * @param {(goes: boolean) => unknown} then It runs as part of the write's own cause.
 */
export async function hold(write, carried, then) {
  const [id, { isLimited, hasUserEdited }, work] = [++lastRuling, holding, beginWork({ trace: 0, due: 0 })];
  const [isAwaited, isFirst] = [work.trace > 0, write.state === "unsent"];
  holding.awaited += +isAwaited;
  work.cause = write.cause;
  if (isFirst) tell(write, { state: "held", wasHeld: true });
  const content = await native.Promise.resolve(carried).catch(() => ({}));
  const goes = await new native.Promise((resolve) => {
    held.set(id, resolve);
    // With the extension gone, there is no agent either.
    if (!tellLoader({ held: { told: { write, content }, isLimited, hasUserEdited }, id })) ruled({ id, goes: true });
  });
  holding.awaited -= +isAwaited;
  finishWork(work);
  if (!goes && write.state === "held") tell(write, { state: "unsent" });
  then(goes);
}

/** @param {{id: number, goes: boolean}} ruling */
export function ruled({ id, goes }) {
  held.get(id)?.(goes);
  held.delete(id);
}
