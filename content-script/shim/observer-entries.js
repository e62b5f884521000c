// The entries that the browser would give resize and intersection observers, from the layout as it is.

import { native } from "./natives.js";

/** @import { Measurement, ObserverKind } from "./observers.js" */

/** @type {ObserverKind["measure"]} */
export function measureSize(observer, target) {
  const style = getComputedStyle(target);
  const padding = (/** @type {string} */ side) => parseFloat(style.getPropertyValue(`padding-${side}`)) || 0;
  const [left, top] = [padding("left"), padding("top")];
  const width = Math.max(0, target.clientWidth - left - padding("right"));
  const height = Math.max(0, target.clientHeight - top - padding("bottom"));
  const { offsetWidth = width, offsetHeight = height } = /** @type {HTMLElement} */ (target);
  const size = (/** @type {number} */ inlineSize, /** @type {number} */ blockSize) => [{ inlineSize, blockSize }];
  const entry = {
    __proto__: ResizeObserverEntry.prototype,
    target,
    contentRect: new DOMRectReadOnly(left, top, width, height),
    contentBoxSize: size(width, height),
    borderBoxSize: size(offsetWidth, offsetHeight),
    devicePixelContentBoxSize: size(Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)),
  };
  return { entry, state: sizeState(observer, entry) };
}

/** @type {ObserverKind["stateOf"]} */
export function sizeState(_observer, { contentRect }) {
  return `${Math.round(contentRect.width)} ${Math.round(contentRect.height)}`;
}

/** @type {(observer: IntersectionObserver, target: Element) => Measurement} */
export function measureIntersection(observer, target) {
  const root = observer.root instanceof Element ? observer.root : undefined;
  const page = document.scrollingElement ?? document.documentElement;
  const port = root?.getBoundingClientRect() ?? new DOMRectReadOnly(0, 0, page.clientWidth, page.clientHeight);
  const rootBounds = grown(port, observer.rootMargin);
  const box = target.getBoundingClientRect();
  const clips = [box, rootBounds, ...clipsBetween(target, root)];
  const [left, top] = [Math.max(...clips.map((clip) => clip.left)), Math.max(...clips.map((clip) => clip.top))];
  const width = Math.min(...clips.map((clip) => clip.right)) - left;
  const height = Math.min(...clips.map((clip) => clip.bottom)) - top;
  const isIntersecting = width >= 0 && height >= 0 && target.getClientRects().length > 0;
  const area = box.width * box.height;
  const entry = {
    __proto__: IntersectionObserverEntry.prototype,
    target,
    time: native.now(),
    rootBounds,
    boundingClientRect: box,
    intersectionRect: isIntersecting ? new DOMRectReadOnly(left, top, width, height) : new DOMRectReadOnly(),
    intersectionRatio: isIntersecting && area > 0 ? (width * height) / area : Number(isIntersecting),
    isIntersecting,
    isVisible: false,
  };
  return { entry, state: intersectionState(observer, entry) };
}

/** @type {(observer: IntersectionObserver, entry: {isIntersecting: boolean, intersectionRatio: number}) => string} */
export function intersectionState({ thresholds }, { isIntersecting, intersectionRatio }) {
  return `${isIntersecting ? thresholds.findLastIndex((threshold) => threshold <= intersectionRatio) : -1}`;
}

/** @type {(box: DOMRectReadOnly, margin: string) => DOMRectReadOnly} `margin` has four lengths, in px or %. */
function grown({ x, y, width, height }, margin) {
  const [top, right, bottom, left] = margin.split(" ").map((length, side) => {
    return parseFloat(length) * (length.endsWith("%") ? (side % 2 ? width : height) / 100 : 1);
  });
  return new DOMRectReadOnly(x - left, y - top, width + left + right, height + top + bottom);
}

/** @type {(target: Element, root: Element | undefined) => DOMRectReadOnly[]} */
function clipsBetween(target, root) {
  const clips = [];
  for (let inner = target; getComputedStyle(inner).position !== "fixed"; ) {
    const outer = inner.assignedSlot ?? inner.parentElement ?? /** @type {ShadowRoot} */ (inner.parentNode)?.host;
    if (!outer || outer === root || outer === document.body || outer === document.documentElement) break;
    if (getComputedStyle(outer).overflow !== "visible") clips.push(outer.getBoundingClientRect());
    inner = outer;
  }
  return clips;
}
