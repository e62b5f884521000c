// Resize and intersection observers in a hidden tab. The browser tells them nothing there, so a
// virtual list would stay empty and an endless one would not grow. While the tab is a client's, this tells them.

import { calls } from "./calls.js";
import { attempt, disguised, native, wrap } from "./natives.js";
import { intersectionState, measureIntersection, measureSize, sizeState } from "./observer-entries.js";
import { awaitFrame } from "./timers.js";
import { resumeWork, tracing } from "./work.js";

/**
 * @typedef {object} Measurement What an observer would be told of a target now.
 * @property {object} entry
 * @property {string} state Equal for two measurements that the observer would not tell apart.
 *
 * @typedef {object} ObserverKind
 * @property {(observer: any, target: Element) => Measurement} measure
 * @property {(observer: any, entry: any) => string} stateOf
 *
 * @typedef {object} Observed
 * @property {ObserverKind} kind
 * @property {Function} callback
 * @property {WeakMap<Element, string>} told The last state of each target.
 * @property {Set<WeakRef<Element>>} targets Some may have left `told`, and are no longer observed.
 * @property {number} sweepAt The size of `targets` at which those are next dropped.
 */

/** @type {WeakMap<object, Observed>} */
const observed = new WeakMap();
/** @type {Set<WeakRef<object>>} */
const observers = new native.Set();
const FEW_TO_SWEEP = 64;
let sweepObserversAt = FEW_TO_SWEEP;

export function wrapObservers() {
  wrapObserver("ResizeObserver", { measure: measureSize, stateOf: sizeState });
  wrapObserver("IntersectionObserver", { measure: measureIntersection, stateOf: intersectionState });
}

/** @type {(name: "ResizeObserver" | "IntersectionObserver", kind: ObserverKind) => void} */
function wrapObserver(name, kind) {
  const original = window[name];
  if (!original) return;
  /** @type {(Observer: any, args: any[], subclass: Function) => object} */
  const construct = (Observer, [callback, ...options], subclass) => {
    if (typeof callback !== "function") return new Observer(callback, ...options);
    /** @type {(entries: {target: Element}[], observer: object) => void} */
    const hear = (entries, observer) => {
      const { told } = record;
      for (const entry of entries) if (told.has(entry.target)) told.set(entry.target, kind.stateOf(observer, entry));
      native.apply(callback, observer, [entries, observer]);
    };
    /** @type {Observed} */
    const record = { kind, callback, told: new native.WeakMap(), targets: new native.Set(), sweepAt: FEW_TO_SWEEP };
    const observer = native.construct(Observer, [hear, ...options], subclass);
    observed.set(observer, record);
    observers.add(new native.WeakRef(observer));
    if (observers.size >= sweepObserversAt) sweepObserversAt = FEW_TO_SWEEP + 2 * sweep(observers, () => true).length;
    return observer;
  };
  attempt(() => (original.prototype.constructor = window[name] = /** @type {any} */ (disguised(original, { construct }))));

  /** @type {(method: string, note: (record: Observed, target: Element) => void) => void} */
  const after = (method, note) =>
    wrap(original.prototype, method, (call, observer, args) => {
      native.apply(call, observer, args);
      const record = observed.get(observer);
      if (record) note(record, args[0]);
    });
  after("observe", noteTarget);
  after("unobserve", (record, target) => record.told.delete(target));
  after("disconnect", (record) => (record.told = new native.WeakMap()));
}

/** @type {(record: Observed, target: Element) => void} */
function noteTarget(record, target) {
  if (record.told.has(target)) return;
  record.told.set(target, "");
  record.targets.add(new native.WeakRef(target));
  if (record.targets.size >= record.sweepAt) record.sweepAt = FEW_TO_SWEEP + 2 * targetsOf(record).length;
  if (calls.length > 0) awaitFrame();
}

/** @param {Observed} record */
function targetsOf({ targets, told }) {
  return sweep(targets, (target) => told.has(target));
}

/**
 * Drops what is gone, unwanted or repeated, and gives the rest.
 * @template {object} T
 * @param {Set<WeakRef<T>>} references
 * @param {(each: T) => boolean} isWanted
 */
function sweep(references, isWanted) {
  /** @type {Set<T>} */
  const kept = new native.Set();
  for (const reference of references) {
    const each = reference.deref();
    if (each && isWanted(each) && !kept.has(each)) kept.add(each);
    else references.delete(reference);
  }
  return [...kept];
}

/** Gives each observer what has changed, as a frame would. */
export function tellObservers() {
  for (const observer of sweep(observers, () => true)) {
    const record = /** @type {Observed} */ (observed.get(observer));
    const entries = [];
    for (const target of targetsOf(record)) {
      const measurement = attempt(() => record.kind.measure(observer, target));
      if (!measurement || measurement.state === record.told.get(target)) continue;
      record.told.set(target, measurement.state);
      entries.push(measurement.entry);
    }
    if (entries.length === 0) continue;
    resumeWork({ trace: tracing.id, due: 0 });
    awaitFrame();
    try {
      native.apply(record.callback, observer, [entries, observer]);
    } catch (error) {
      native.reportError(error);
    }
  }
}
