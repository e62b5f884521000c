// Holds the handlers of the page's actions, which can only live in its world. The content script
// decides what is listed, and the worker what may run and with which parameters.

import { currentWu } from "./current-wu.js";
import { native } from "./natives.js";
import { schemaOf } from "./schema.js";
import { label, serialize } from "./serialize.js";

/**
 * @typedef {object} Declaration
 * @property {string} name
 * @property {unknown} description
 * @property {unknown} parameters JSON Schema.
 * @property {unknown} [permissions]
 * @property {boolean} confirm
 *
 * @typedef {Declaration & {run(params: any, granted: Wu.Permissions): unknown}} Action
 */

const MOST_ACTIONS = 200;
export const NAME_CHARS = 128;
/** A declaration may be as large as parameters may. */
const DECLARATION_CHARS = 65_536;

/** @type {Map<string, Action>} */
export const actions = new native.Map();

/** @type {(name: string, config: Wu.ActionConfig) => void} */
export function register(name, config) {
  const refuse = (/** @type {string} */ why) => new TypeError(`wu.ai.action: '${label(name)}' ${why}`);
  if (typeof name !== "string" || !name.trim() || name.length > NAME_CHARS) {
    throw refuse(`must be a name of 1 to ${NAME_CHARS} characters`);
  }
  if (/^\s*browser_/i.test(name)) throw refuse("is reserved: a page cannot replace a browser_* action");
  if (typeof config?.handler !== "function") throw refuse("must have a handler function");
  if (!actions.has(name) && actions.size >= MOST_ACTIONS) {
    throw refuse(`is over the limit of ${MOST_ACTIONS} actions a page`);
  }
  const { handler, description, parameters, permissions, confirm } = config;
  const declared = serialize(
    {
      name,
      description: description || `Execute: ${name}`,
      parameters: schemaOf(parameters),
      permissions: [permissions ?? []].flat(),
      confirm: !!confirm,
    },
    DECLARATION_CHARS,
  );
  if (declared.isCut) throw refuse("is over the limit of 64 KB for a declaration");
  actions.set(name, { ...native.json.parse(declared.text), run: (params, granted) => handler(params, apiFor(granted)) });
}

/**
 * @param {Wu.Permissions} granted
 * @returns {Wu.Api}
 */
function apiFor(granted) {
  return {
    ...(granted.readStore && { getState: (path) => currentWu().store.get(path) }),
    ...(granted.writeStore && { setState: (path, value) => currentWu().store.set(path, value) }),
    ...(granted.emitEvents && { emit: (name, data) => currentWu().emit(name, data) }),
  };
}
