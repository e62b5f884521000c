// Every action of the page, from whichever source, and running one.

import { actions } from "./actions.js";
import { embeddedActions } from "./embedded-actions.js";
import { native } from "./natives.js";
import { serialize } from "./serialize.js";
import { webMcpActions } from "./web-mcp.js";

/** More than a caller is ever sent. */
const RESULT_CHARS = 500_000;

/** Of two with one name, the first counts. */
async function allActions() {
  return [...embeddedActions(), ...actions.values(), ...(await webMcpActions())];
}

/** @param {{name?: string | null, withSchemas: boolean}} wanted */
export async function declarations({ name, withSchemas }) {
  const found = (await allActions()).filter((action) => action.name === (name ?? action.name));
  return found.map((action) => (withSchemas ? { ...action, run: undefined } : { name: action.name }));
}

/** @param {{name: string, params: unknown, granted: Wu.Permissions}} call */
export async function runAction({ name, params, granted }) {
  const action = (await allActions()).find((each) => each.name === name);
  if (!action) throw new Error(`Action '${name}' not registered`);
  return native.json.parse(serialize(await action.run(params, granted), RESULT_CHARS).text);
}
