// Whose store and events the tools use: those of an embedded wu framework, else the shim's own.

import { events } from "./events.js";
import { attempt, native } from "./natives.js";
import { kindOf } from "./serialize.js";
import { store } from "./store.js";

/** The name under which an embedded wu's event bus knows the extension. */
const APP_NAME = "wu-browser";
const OWN_EVENTS = ["browser:*", "ai:action:*", "shell:navigate"];

/** @type {(holder?: any) => any} */
export function embeddedWu(holder = window) {
  // oxlint-disable-next-line no-underscore-dangle -- the framework's own marker
  return attempt(() => (holder.wu._isWuFramework ? holder.wu : undefined));
}

/** @returns {{name: string, mounted: boolean}[]} */
export function embeddedApps() {
  const wu = embeddedWu();
  const entriesOf = (/** @type {any} */ apps) => (kindOf(apps) === "Map" ? [...apps] : Object.entries(apps ?? {}));
  const mounted = new native.Map(entriesOf(wu?.mounted));
  // An app can be mounted without having been registered.
  const apps = new native.Map([...entriesOf(wu?.apps ?? wu?.["_apps"]), ...mounted]);
  return [...apps].map(([name, app]) => ({ name: `${name}`, mounted: mounted.has(name) || !!(app?.mounted || app?.isMounted) }));
}

/** @returns {Wu.Events & {store: Wu.Store}} */
export function currentWu() {
  return embeddedWu() ?? { ...events, store };
}

/** @type {(name: string, data: unknown) => void} */
export function emitOwnEvent(name, data) {
  const bus = embeddedWu()?.eventBus;
  if (!bus?.config?.strictMode) return void currentWu().emit(name, data);
  // A strict bus drops the events of an app that it does not know.
  if (!bus.authorizedApps.has(APP_NAME)) bus.registerApp(APP_NAME, { permissions: OWN_EVENTS });
  bus.emit(name, data, { appName: APP_NAME });
}
