// Runs in the isolated world from the start of each document. It starts the content script
// when that is first needed, tells the worker when the page is left or blocked, and remembers what
// fields were before the content script came.

(() => {
  if (globalThis.wuLoader?.isAlive()) return;

  // Reloading the extension orphans this script, and a new one takes over.
  if (globalThis.wuLoader) globalThis.wuBrowserStart = undefined;
  const { runtime } = chrome;
  const isAlive = () => {
    try {
      return Boolean(runtime.id && chrome.runtime?.id);
    } catch {
      return false;
    }
  };

  /** @type {(op: string, args?: unknown) => boolean} Whether there is a shim to hear it. */
  const tellShim = (op, args) =>
    !window.performance.dispatchEvent(new CustomEvent("wu-browser:shim", { detail: JSON.stringify({ op, args }), cancelable: true }));

  // A content script that is running answers for itself.
  runtime.onMessage.addListener((message, _sender, respond) => {
    if (message !== "connect" || globalThis.wuBrowserRunning || !tellShim("revive")) return;
    globalThis.wuBrowserStart?.();
    respond(Boolean(globalThis.wuBrowserRunning));
  });

  /** @param {object} message A `FromLoader`. */
  const tellWorker = (message) => void (isAlive() && runtime.sendMessage(message).catch(() => {}));
  /** @param {string} blocker What is about to stop the page. The next task runs once that is over. */
  const tellBlocked = (blocker) => {
    tellWorker({ blocked: blocker });
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => tellWorker({ blocked: null });
    port2.postMessage(null);
  };
  // The browser only asks a user who has used the page whether to leave it.
  window.addEventListener("beforeunload", (event) => event.isTrusted && navigator.userActivation.hasBeenActive && tellBlocked("leavePrompt"));
  document.addEventListener("freeze", (event) => event.isTrusted && !isPutAway && tellWorker({ blocked: "frozen" }));
  document.addEventListener("resume", (event) => event.isTrusted && tellWorker({ blocked: null }));
  // A page also freezes as it goes into the back/forward cache.
  let isPutAway = false;
  for (const type of ["pagehide", "pageshow"]) window.addEventListener(type, (event) => event.isTrusted && (isPutAway = type === "pagehide"));

  /** @type {Set<{id: number}>} The writes on which the worker has yet to rule. A socket's messages share an id. */
  const unruled = new Set();
  /** @param {{id: number}} write */
  const abandon = (write) => unruled.delete(write) && tellWorker({ abandoned: write.id });
  window.addEventListener("pagehide", (event) => event.isTrusted && unruled.forEach(abandon));
  /** @param {{told: {write: {id: number}}}} held */
  const mayGo = (held) => {
    const ruling = askWorker({ held: JSON.stringify({ ...held, typed: typedSecrets() }) }, false);
    unruled.add(held.told.write);
    if (isPutAway) abandon(held.told.write);
    return ruling.finally(() => unruled.delete(held.told.write));
  };
  /** @param {number} id */
  const tellEnded = (id) => {
    unruled.forEach((write) => write.id === id && abandon(write));
    tellWorker({ ended: id });
  };

  window.performance.addEventListener("wu-browser:loader", async (event) => {
    if (!isAlive()) return;
    event.preventDefault();
    const { parting, blocked, held, id, ended, opening, closing, started } = JSON.parse(/** @type {CustomEvent<string>} */ (event).detail) ?? {};
    if (started) tellShim("hold", isHolding);
    else if (held) tellShim("ruled", { id, goes: await mayGo(held) });
    else if (ended) tellEnded(ended);
    else if (opening) tellWorker({ opening: null });
    else if (closing) tellWorker({ closing: null });
    else if (parting) tellWorker({ parting: JSON.stringify(parting) });
    else if (blocked) tellBlocked("dialog");
    else tellShim("woken", (await runtime.sendMessage("wake").catch(() => false)) === true);
  });

  /** @type {(message: object, otherwise: boolean) => Promise<boolean>} */
  const askWorker = async (message, otherwise) => (await runtime.sendMessage(message).catch(() => undefined)) ?? otherwise;

  let isHolding = false;
  /** Whether the worker would learn something from the user's next input. */
  let awaitsUser = true;
  /** @param {boolean} isOn */
  const setHolding = (isOn) => tellShim("hold", (isHolding = isOn));
  const hasServiceWorker = () => {
    try {
      return Boolean(navigator.serviceWorker?.controller);
    } catch {
      // A sandboxed frame may not look.
      return false;
    }
  };
  const followWorker = async () => {
    awaitsUser = true;
    setHolding(await askWorker({ mustHold: hasServiceWorker() }, isHolding));
  };
  /** @param {Event & {key?: string}} event A modifier alone may be on its way to another window. */
  const hearInput = ({ isTrusted, key = "" }) => {
    if (!isTrusted || !awaitsUser || /^(Alt|Control|Meta|Shift)$/.test(key)) return;
    awaitsUser = false;
    tellWorker({ userInput: null });
    tellShim("userInput");
  };
  for (const type of ["pointerdown", "keydown", "drop"]) window.addEventListener(type, hearInput, { capture: true, passive: true });
  window.addEventListener("pageshow", (event) => event.persisted && isAlive() && followWorker());
  runtime.onMessage.addListener((message) => void (message === "changedHands" && followWorker()));

  /** The worker masks these wherever they stand in a write. */
  const typedSecrets = () =>
    [...document.querySelectorAll("input")]
      .map((field) => [globalThis.wuLoader?.hintsOf(field) ?? "", field.value])
      .filter(([hints, value]) => value && /password|cc-|one-time/i.test(hints));

  /** @param {boolean} isAtStart */
  const retireIfOff = async (isAtStart) => {
    if ((await runtime.sendMessage("check").catch(() => true)) === false) tellShim("retire", isAtStart);
  };
  // The worker sends this after a site is switched off.
  runtime.onMessage.addListener((message) => void (message === "check" && retireIfOff(false)));
  // Firefox's match patterns name no port, so this may be a site that is off.
  if (runtime.getURL("").startsWith("moz-extension:")) retireIfOff(true);

  /** @type {WeakMap<EventTarget, Set<string>>} The `type` and `autocomplete` that each field has had. */
  const hints = new WeakMap();
  /** @type {(field: EventTarget, hint: string | null) => void} */
  const remember = (field, hint) => {
    if (hint) hints.set(field, (hints.get(field) ?? new Set()).add(hint));
  };
  /** @param {MutationRecord[]} records */
  const rememberChanges = (records) => records.forEach((record) => remember(record.target, record.oldValue));
  const observer = new MutationObserver(rememberChanges);
  const watched = { subtree: true, attributeFilter: ["type", "autocomplete"], attributeOldValue: true };
  observer.observe(document, watched);

  // The observer does not see into shadow roots, so it follows the user into them.
  /** @param {Event} event */
  const watchRoots = (event) => {
    for (const node of event.composedPath()) if (node instanceof ShadowRoot) observer.observe(node, watched);
  };
  for (const type of ["focusin", "click"]) window.addEventListener(type, watchRoots, true);

  globalThis.wuLoader = {
    isAlive,
    hold() {
      setHolding(true);
      followWorker();
    },
    hintsOf(field) {
      rememberChanges(observer.takeRecords());
      for (const name of watched.attributeFilter) remember(field, field.getAttribute(name));
      return [...(hints.get(field) ?? [])].join(" ");
    },
  };
})();
