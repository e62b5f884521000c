// Whose store and events the tools use: those of an embedded wu framework, else the shim's own.

import { events } from "./events.js";
import { attempt } from "./natives.js";
import { kindOf } from "./serialize.js";
import { store } from "./store.js";

/** @returns {any} */
export function embeddedWu() {
  // oxlint-disable-next-line no-underscore-dangle -- the framework's own marker
  return attempt(() => (/** @type {any} */ (window).wu._isWuFramework ? window.wu : undefined));
}

/** @returns {{name: string, mounted: boolean}[]} */
export function embeddedApps() {
  const apps = embeddedWu()?.["_apps"] ?? {};
  const entries = kindOf(apps) === "Map" ? [...apps] : Object.entries(apps);
  return entries.map(([name, app]) => ({ name: `${name}`, mounted: !!(app?.mounted || app?.isMounted) }));
}

/** @returns {Wu.Events & {store: Wu.Store}} */
export function currentWu() {
  return embeddedWu() ?? { ...events, store };
}
