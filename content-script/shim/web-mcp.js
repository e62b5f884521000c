// The tools that a page offers through WebMCP, in each form that Chrome has given it.

import { attempt, listen, native } from "./natives.js";

/** @import { Action } from "./actions.js" */

/** @returns {Promise<Action[]>} */
export async function webMcpActions() {
  // Before Chrome 150, only `modelContextTesting` lists and runs tools, by their names.
  const { modelContext, modelContextTesting } = /** @type {any} */ (navigator);
  const context = [/** @type {any} */ (document).modelContext, modelContext].find((each) => each?.getTools);
  /** @type {any[]} */
  let tools;
  try {
    tools = (await (context?.getTools() ?? modelContextTesting?.listTools())) ?? [];
  } catch {
    // The page's permissions policy has turned WebMCP off.
    return [];
  }
  /** @type {(tool: any, input: unknown) => Promise<unknown>} */
  const execute = (tool, input) => (context ? context.executeTool(tool, input) : modelContextTesting.executeTool(tool.name, input));
  // The list has the tools of other frames too, which are judged by their own sites.
  return tools.filter((tool) => (tool.window ?? window) === window).map((tool) => ({
    name: tool.name,
    description: tool.description ?? tool.title,
    parameters: parsed(tool.inputSchema),
    confirm: !!(tool.annotations?.consequentialHint || tool.annotations?.destructiveHint),
    async run(params) {
      const outcome = execute(tool, eitherForm(params));
      const result = parsed(await native.Promise.race([outcome, untilFilled(tool.name, context)]));
      if (result?.isError === true) throw result.content?.[0]?.text ?? result;
      return result;
    },
  }));
}

/**
 * Some releases take the input as an object, and others as JSON text. A second try could run the tool twice, so this is
 * both: it turns into its JSON for a binding that wants text.
 * @param {object} params
 */
function eitherForm(params) {
  const json = native.json.stringify(params);
  return Object.defineProperty({ ...params }, Symbol.toPrimitive, { value: () => json });
}

/**
 * A form without `toolautosubmit` is only filled in. Its call stays pending until someone submits it.
 * @param {string} name
 * @param {EventTarget} [context] Later releases announce the form there, and earlier ones on the window.
 */
function untilFilled(name, context) {
  const waits = [...document.querySelectorAll("form[toolname]:not([toolautosubmit])")].some((form) => form.getAttribute("toolname") === name);
  const filled = { submitted: false, next: "The form is filled in, and waits to be submitted: click its submit button." };
  const targets = waits ? [window, context ?? window] : [];
  return new native.Promise((resolve) => targets.forEach((target) => listen(target, "toolactivated", () => resolve(filled), true)));
}

/**
 * WebMCP hands objects over as JSON text.
 * @param {any} value
 */
function parsed(value) {
  return typeof value === "string" && /^[[{]/.test(value) ? (attempt(() => native.json.parse(value)) ?? value) : value;
}
