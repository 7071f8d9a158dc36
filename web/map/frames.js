// Decides what each frame draws, so that the map follows the hand however large it is and however slow the GPU.

import { clamp } from "./camera.js";
import { Renderer } from "./renderer.js";

/** @import { View } from "./camera.js" */
/** @import { Scene } from "./scene.js" */

/**
 * @typedef {object} FrameHooks
 * @property {() => View} view
 * @property {() => Scene} scene
 * @property {(scene: Scene) => void} paintOverlay
 * @property {(progress: number) => void} report
 */

/** The milliseconds that a scene's first frame should take, and those that a later one should. */
const FRAME_TIMES = [35, 120];
/** Where a first frame takes longer than this, the old picture is moved until the view has rested for as long. */
const SLOW_FRAME = 140;
const LEAST_SLICES = 4;

export class Frames {
  /** @type {Scene | null} */
  scene = null;
  #isStale = true;
  #isOverlayStale = false;
  #isStopped = false;
  #isSlow = false;
  #movedAt = Number.NEGATIVE_INFINITY;
  #request = 0;
  /** The slices of edges in a first frame and in a later one. */
  #slices = [2 * LEAST_SLICES, 2 * LEAST_SLICES];
  /** @type {{kind: number, start: number} | null} */
  #pending = null;
  /** @type {{isWhole: boolean, resolve: () => void, reject: (error: unknown) => void}[]} */
  #waiting = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} layers holds the canvas and the overlay
   * @param {FrameHooks} hooks
   */
  constructor(canvas, layers, hooks) {
    this.renderer = new Renderer(canvas);
    this.layers = layers;
    this.hooks = hooks;
    canvas.addEventListener("webglcontextlost", (event) => this.#isStopped || event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.renderer = new Renderer(canvas);
      this.redraw();
    });
  }

  redraw() {
    this.#isStale = true;
    this.#schedule();
  }

  /** The view has changed, and may well do so again at once. */
  moved() {
    this.#movedAt = performance.now();
    this.redraw();
  }

  redrawOverlay() {
    this.#isOverlayStale = true;
    this.#schedule();
  }

  /**
   * Resolves once the screen shows the latest scene.
   * @param {boolean} isWhole whether to wait for all of its edges
   * @returns {Promise<void>}
   */
  shown(isWhole) {
    this.#schedule();
    return new Promise((resolve, reject) => this.#waiting.push({ isWhole, resolve, reject }));
  }

  stop() {
    this.#isStopped = true;
    cancelAnimationFrame(this.#request);
    this.renderer.device.gl.getExtension("WEBGL_lose_context")?.loseContext();
    for (const { reject } of this.#waiting.splice(0)) reject(new Error("the map was removed"));
  }

  #schedule() {
    if (this.#request || this.#isStopped) return;
    this.#request = requestAnimationFrame(() => {
      this.#request = 0;
      try {
        if (this.#frame()) this.#schedule();
      } catch (error) {
        for (const { reject } of this.#waiting.splice(0)) reject(error);
        throw error;
      }
    });
  }

  /** Returns whether there is more to do. */
  #frame() {
    const { renderer, hooks } = this;
    if (renderer.device.gl.isContextLost()) return false;
    const [isBusy, start] = [renderer.device.isBusy, performance.now()];
    if (!isBusy) this.#account(start);
    if (this.#isStale && this.scene && (isBusy || (this.#isSlow && start - this.#movedAt < SLOW_FRAME))) {
      const [was, now] = [this.scene.view, hooks.view()];
      const factor = now.scale / was.scale;
      const [left, top] = [now.left - factor * was.left, now.top - factor * was.top];
      this.layers.style.transform = `translate(${left}px, ${top}px) scale(${factor})`;
      return true;
    }
    const isFirst = this.#isStale;
    if (isFirst || !this.scene) {
      this.scene = hooks.scene();
      this.layers.style.transform = "";
      renderer.begin(this.scene);
    }
    if (isFirst || this.#isOverlayStale) hooks.paintOverlay(this.scene);
    this.#isStale = false;
    this.#isOverlayStale = false;
    if (isBusy) return true;
    if (!isFirst) this.#tell();
    if (!isFirst && renderer.progress === 1) return false;
    this.#pending = { kind: isFirst ? 0 : 1, start };
    renderer.advance(this.scene, this.#slices[this.#pending.kind]);
    return true;
  }

  #tell() {
    const { progress } = this.renderer;
    this.hooks.report(progress);
    const isServed = (/** @type {{isWhole: boolean}} */ { isWhole }) => progress === 1 || !isWhole;
    for (const { resolve } of this.#waiting.filter(isServed)) resolve();
    this.#waiting = this.#waiting.filter((waiter) => !isServed(waiter));
  }

  /**
   * Learns from the frame that has ended.
   * @param {number} now
   */
  #account(now) {
    if (!this.#pending) return;
    const [{ kind }, time] = [this.#pending, now - this.#pending.start];
    const spare = FRAME_TIMES[kind] / time;
    // A frame that ran out of edges says nothing about a larger one.
    const factor = clamp(spare, 0.5, this.renderer.progress < 1 ? 1.5 : 1);
    // Steady counts keep the sample, and so the picture, from flickering.
    if (spare < 0.7 || spare > 1.4)
      this.#slices[kind] = Math.max(this.#slices[kind] * factor, LEAST_SLICES * (1 + 3 * kind));
    if (kind === 0) this.#isSlow = time > SLOW_FRAME;
    this.#pending = null;
  }
}
