// The actions of an embedded wu framework.

import { embeddedWu } from "./current-wu.js";
import { attempt, native } from "./natives.js";
import { schemaOf } from "./schema.js";

/** @import { Action } from "./actions.js" */

/** @type {Set<string>} Actions whose last outcome the embedded wu has announced by itself. */
export const selfAnnounced = new native.Set();

/** @returns {Action[]} */
export function embeddedActions() {
  const list = () => {
    const wu = embeddedWu();
    // Listing its tools would start a `wu.ai` that the page has not started.
    if (!wu || wu.ai["_initialized"] === false) return [];
    // `tools()` leaves out what an action needs.
    const registry = wu.ai["_modules"]?.actions?.["_actions"];
    return wu.ai.tools().map((/** @type {any} */ tool) => {
      const { permissions, confirm } = registry?.get(tool.name) ?? tool;
      const { name, description, parameters } = tool;
      const run = (/** @type {unknown} */ params) => runEmbedded(wu, name, params, !!confirm);
      return { name, description, parameters: schemaOf(parameters), permissions, confirm: !!confirm, run };
    });
  };
  return attempt(list) ?? [];
}

/** @type {(wu: any, name: string, params: unknown, isConfirmed: boolean) => Promise<unknown>} */
async function runEmbedded(wu, name, params, isConfirmed) {
  // The user has said yes in the extension's window, and is not asked twice.
  const answer = (/** @type {any} */ { data }) => {
    if (!isConfirmed || (data.action ?? name) !== name) return;
    isConfirmed = false;
    wu.ai.confirmTool(data.callId);
  };
  const unsubscribe = isConfirmed ? wu.on("ai:tool:confirm", answer) : undefined;
  try {
    const outcome = await wu.ai.execute(name, params);
    selfAnnounced.add(name);
    if (!outcome.success) throw outcome.reason;
    return outcome.result;
  } finally {
    isConfirmed = false;
    if (typeof unsubscribe === "function") unsubscribe();
  }
}


