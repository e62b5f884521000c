// The JSON Schema of an action's parameters.

import { native } from "./natives.js";
import { isObject } from "./serialize.js";

/**
 * Expands the shorthand. It is done here because `wu.ai.tools()` answers at once.
 * @param {any} parameters
 */
export function schemaOf(parameters) {
  const entries = Object.entries(parameters ?? {});
  // In the shorthand, `type` and `properties` may be the names of parameters.
  const keywords = /^(\$\w+|type|properties|required|additionalProperties|description|title|(any|one|all)Of)$/;
  const hasKeywords = entries.every(([key]) => keywords.test(key));
  const hasMembers = isObject(parameters?.properties) && typeof parameters.properties.type !== "string";
  if (parameters?.type === "object" ? hasKeywords || hasMembers : hasKeywords && hasMembers) {
    return { type: "object", properties: {}, ...parameters };
  }
  const properties = entries.map(([name, given]) => {
    const { required, ...schema } = typeof given === "string" ? { type: given, required: false } : { ...given };
    return [name, native.isArray(required) ? { ...schema, required } : schema];
  });
  const required = entries.filter(([, given]) => given?.required === true).map(([name]) => name);
  return { type: "object", properties: Object.fromEntries(properties), required };
}
