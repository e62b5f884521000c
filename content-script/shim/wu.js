// `window.wu`, as wu.d.ts describes it.

import { actions, NAME_CHARS, register } from "./actions.js";
import { deliver } from "./bridge.js";
import { LONGEST_CALL_MS } from "./calls.js";
import { events } from "./events.js";
import { native } from "./natives.js";
import { cut, label, serialize } from "./serialize.js";
import { store } from "./store.js";
import { noteOwnUse } from "./wu-stand-in.js";

/** 1 MB of text and 64 KB of the rest. The worker applies the exact limits. */
const PARAMS_CHARS = 1_200_000;

/** @type {{withheld: Partial<Wu.Permissions>, requested: Partial<Wu.Permissions>}} */
export const initState = { withheld: {}, requested: {} };
/** @type {Map<number, (outcome: Wu.Outcome) => void>} */
export const executions = new native.Map();
let lastExecution = 0;

/** @type {Wu.Ai} */
const ai = {
  tools() {
    const own = [...actions.values()].map(({ name, description, parameters }) => ({ name, description, parameters }));
    return [...native.json.parse(BUILT_IN_TOOLS), ...native.json.parse(serialize(own, Infinity).text)];
  },

  async execute(name, params) {
    const { text, isCut, isCyclic } = serialize(params, PARAMS_CHARS);
    if (isCut) return refusal("Invalid params: over the limit of 1 MB for 'text', or 64 KB for the rest");
    if (isCyclic) return refusal("Invalid params: they contain themselves, and must be JSON");
    const id = ++lastExecution;
    const outcome = new native.Promise((resolve) => executions.set(id, resolve));
    const call = { id, name: cut(label(name), NAME_CHARS + 1), params: native.json.parse(text) };
    if (!(await deliver({ Execute: call }))) {
      const hint = "Check that wu-browser is running, and switch this site on in its popup.";
      executed({ id, outcome: { ...refusal("Site not enabled"), hint } });
    }
    // The content script answers every call, unless it breaks.
    const lost = { id, outcome: refusal("Timed out: the extension did not answer") };
    const timer = native.setTimeout(() => executed(lost), LONGEST_CALL_MS + 1000);
    try {
      return await outcome;
    } finally {
      native.clearTimeout(timer);
    }
  },

  action(name, config) {
    register(name, config);
    return ai;
  },

  removeAction(name) {
    actions.delete(name);
    return ai;
  },

  init(config) {
    for (const name of /** @type {const} */ (["readStore", "emitEvents", "writeStore"])) {
      const wanted = config?.permissions?.[name];
      if (wanted !== undefined) initState[wanted ? "requested" : "withheld"][name] = true;
    }
    deliver({ Init: initState });
    return ai;
  },
};

/** @type {Wu.Wu} */
export const ownWu = {
  ...events,
  get ai() {
    noteOwnUse();
    return ai;
  },
  store,
  async aiReady() {
    noteOwnUse();
    await deliver({ Init: initState });
    return ai;
  },
};

/** @type {(reason: string) => {success: false, reason: string}} */
function refusal(reason) {
  return { success: false, reason };
}

/** @param {{id: number, outcome: Wu.Outcome}} answer */
export function executed({ id, outcome }) {
  executions.get(id)?.(outcome);
  executions.delete(id);
}

