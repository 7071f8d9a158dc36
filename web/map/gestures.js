// Turns the mouse, fingers and keys into moves of the camera and choices of nodes.

/** @import { Camera } from "./camera.js" */
/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} GestureHooks
 * @property {() => void} moved
 * @property {(point: Point | null) => void} hover
 * @property {(point: Point, reach: number, adds: boolean) => void} choose
 * @property {(outline: Point[], isFinished: boolean) => void} lasso
 */

/** In pixels: how far a click may slip, and how far it may miss its node. */
const CLICK_SLIP = 5;
export const MOUSE_REACH = 6;
const FINGER_REACH = 18;
const KEY_STEP = 80;

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {GestureHooks} hooks
 * @param {() => boolean} hasWheel whether a plain turn of the wheel is for the map, and not for the page
 */
export function followPointers(stage, camera, hooks, hasWheel) {
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travelled = 0;
  /** @type {Point[] | null} */
  let outline = null;
  const pointOf = (/** @type {MouseEvent} */ event) => {
    const { left, top } = stage.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };
  const zoom = (/** @type {number} */ factor, /** @type {MouseEvent} */ event) => {
    camera.zoomBy(factor, pointOf(event));
    hooks.moved();
  };

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    stage.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, pointOf(event));
    travelled = pressed.size > 1 ? Number.POSITIVE_INFINITY : 0;
    outline = event.shiftKey ? [pointOf(event)] : null;
  });
  stage.addEventListener("pointermove", (event) => {
    const [was, now] = [pressed.get(event.pointerId), pointOf(event)];
    if (!was) return hooks.hover(event.pointerType === "touch" ? null : now);
    const moved = Math.hypot(now.x - was.x, now.y - was.y);
    if (travelled + moved < CLICK_SLIP) return;
    travelled += moved;
    if (outline) {
      outline.push(now);
      return hooks.lasso(outline, false);
    }
    const [other] = [...pressed.values()].filter((point) => point !== was);
    if (other) {
      const [before, after] = [was, now].map(({ x, y }) => Math.max(Math.hypot(x - other.x, y - other.y), 1));
      camera.zoomBy(after / before, { x: (was.x + other.x) / 2, y: (was.y + other.y) / 2 });
    }
    camera.pan((now.x - was.x) / pressed.size, (now.y - was.y) / pressed.size);
    pressed.set(event.pointerId, now);
    hooks.moved();
  });
  stage.addEventListener("pointerup", (event) => {
    if (!pressed.delete(event.pointerId)) return;
    if (travelled > 0) return outline && hooks.lasso(outline, true);
    hooks.choose(pointOf(event), event.pointerType === "touch" ? FINGER_REACH : MOUSE_REACH, event.shiftKey);
  });
  stage.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    hooks.lasso([], false);
  });
  stage.addEventListener("pointerleave", () => hooks.hover(null));
  stage.addEventListener("dblclick", (event) => zoom(event.shiftKey ? 0.5 : 2, event));
  stage.addEventListener(
    "wheel",
    (event) => {
      if (!(event.ctrlKey || event.metaKey || hasWheel())) return;
      event.preventDefault();
      // A pinch on a touchpad comes as small turns of the wheel with Ctrl held.
      const pixels = event.deltaY * [1, 30, 300][event.deltaMode];
      zoom(Math.exp(-pixels * (event.ctrlKey && Math.abs(pixels) < 50 ? 0.01 : 0.002)), event);
    },
    { passive: false },
  );
}

/**
 * @param {HTMLElement} stage
 * @param {Camera} camera
 * @param {GestureHooks} hooks
 * @param {boolean} isEmbedded leaves Shift+Enter to the page, where it may run a notebook's cell
 */
export function followKeys(stage, camera, hooks, isEmbedded) {
  /** @type {Record<string, (() => void) | undefined>} */
  const moves = {
    ArrowLeft: () => camera.pan(KEY_STEP, 0),
    ArrowRight: () => camera.pan(-KEY_STEP, 0),
    ArrowUp: () => camera.pan(0, KEY_STEP),
    ArrowDown: () => camera.pan(0, -KEY_STEP),
    "+": () => camera.zoomBy(Math.SQRT2),
    "=": () => camera.zoomBy(Math.SQRT2),
    "-": () => camera.zoomBy(Math.SQRT1_2),
    0: () => camera.home(),
  };
  stage.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || (isEmbedded && event.shiftKey && event.key === "Enter"))
      return;
    if (event.key === "Enter") return hooks.choose(camera.anchor, Number.POSITIVE_INFINITY, event.shiftKey);
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    move();
    hooks.moved();
  });
}
