// Draws a scene's nodes at once, and its edges in slices. Each slice is an even sample, so any number give a fair picture.

import { clamp } from "./camera.js";
import { Batch, Device } from "./device.js";
import { Strokes } from "./strokes.js";

/** @import { Scene } from "./scene.js" */

const SLICE_EDGES = 16_384;
/** A slice takes this many edges in a row, which spares cache misses. */
const SLICE_RUN = 4;
/** In pixels of the canvas. Smaller nodes add up to a density, where larger ones cover each other. */
const SPECK_RADIUS = 1.2;
/** Among this many edges nobody sees that thin ones are not smoothed, which is several times faster. */
const MANY_EDGES = 150_000;

export class Renderer {
  #slices = 0;
  #drawn = 0;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.device = new Device(canvas);
    this.lines = new Batch(this.device, "line", "edges", 6);
    this.hairlines = new Batch(this.device, "hairline", "edges", 2);
    this.specks = new Batch(this.device, "speck", "specks", 1);
    this.discs = new Batch(this.device, "disc", "discs", 6);
  }

  /** The share of the edges that is drawn. */
  get progress() {
    return this.#slices ? this.#drawn / this.#slices : 1;
  }

  /** @param {Scene} scene */
  begin(scene) {
    const { view, ratio, graph, appearance, visible } = scene;
    const { own, alphas } = appearance.colors;
    const { stacking } = appearance.sizes;
    this.device.clear(Math.max(Math.round(view.width * ratio), 1), Math.max(Math.round(view.height * ratio), 1));
    for (const batch of [this.lines, this.hairlines, this.specks, this.discs]) {
      batch.uniforms = { ratio, background: scene.palette.background };
    }
    const add = (/** @type {Batch} */ batch, /** @type {number} */ node) =>
      batch.add(scene.x(node), scene.y(node), scene.radius(node), 0, own[node], alphas[node] / 255);
    const isDisc = new Uint8Array(visible.length);
    for (let node = 0; node < visible.length; node++) {
      if (!visible[node]) continue;
      if (scene.radius(node) * ratio < SPECK_RADIUS) add(this.specks, node);
      else isDisc[node] = 1;
    }
    for (let at = stacking.length - 1; at >= 0; at--) if (isDisc[stacking[at]]) add(this.discs, stacking[at]);
    this.specks.flush();
    this.discs.flush();
    this.#slices = appearance.edges ? Math.ceil(graph.edgeCount / SLICE_EDGES) : 0;
    this.#drawn = 0;
  }

  /**
   * Adds slices of edges, and shows the result.
   * @param {Scene} scene
   * @param {number} slices
   */
  advance(scene, slices) {
    const { edgeCount, nodeCount, header } = scene.graph;
    const hairline = (edgeCount * scene.visibleCount) / nodeCount > MANY_EDGES ? 1.2 / scene.ratio : 0;
    const strokes = new Strokes(scene, scene.tone.width, header.edges.arrows, (x0, y0, x1, y1, from, to, width, head) =>
      (width <= hairline && !head ? this.hairlines : this.lines).add(x0, y0, x1, y1, from, to, width, head ? 1 : 0),
    );
    const end = Math.min(this.#drawn + Math.ceil(slices), this.#slices);
    for (let start = 0; start < edgeCount && end > this.#drawn; start += this.#slices * SLICE_RUN) {
      const last = Math.min(start + end * SLICE_RUN, edgeCount);
      for (let edge = start + this.#drawn * SLICE_RUN; edge < last; edge++) strokes.trace(edge);
    }
    this.#drawn = end;
    this.lines.flush();
    this.hairlines.flush();
    this.#compose(scene);
  }

  /** @param {Scene} scene */
  #compose({ palette: { background, haze, glow }, tone, appearance, nodeScale, view, ratio }) {
    const { typical, peakCover } = appearance.sizes.sizing;
    const cover = peakCover * (Math.max(typical * nodeScale, 0.4 / ratio) / (typical * view.scale)) ** 2;
    const specks = { peak: clamp(2 * cover, 6, 1e6), lone: 0.5 + 0.5 / (1 + cover / 4) };
    this.device.use("compose", null, { background, haze, glow, ...tone, ...specks, share: this.progress || 1 });
    this.device.gl.drawArrays(this.device.gl.TRIANGLES, 0, 3);
    this.device.submit();
  }
}
