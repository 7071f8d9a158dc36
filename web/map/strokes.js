// The shape of each edge on the screen, as straight pieces.

import { mix } from "./color.js";

/** @import { Polylines } from "./points.js" */
/** @import { Scene } from "./scene.js" */

/**
 * Takes a piece whose colour runs from one end's to the other's. An arrowhead narrows to a point at its second end.
 * @typedef {(x0: number, y0: number, x1: number, y1: number, from: number, to: number, width: number,
 *   isArrowhead: boolean) => void} Pen
 */

const LOOP_PIECES = 24;

export class Strokes {
  /**
   * @param {Scene} scene
   * @param {number} width of an edge of mean weight
   * @param {boolean} arrows
   * @param {Pen} pen
   */
  constructor(scene, width, arrows, pen) {
    this.scene = scene;
    this.width = width;
    this.arrows = arrows;
    this.pen = pen;
    this.colors = scene.appearance.colors.mixed;
    this.edgeColors = scene.appearance.edgeColors?.mixed;
    this.factors = scene.graph.header.edges.widths?.factors ?? [];
  }

  /** @param {number} edge */
  trace(edge) {
    const { scene, colors, edgeColors } = this;
    const { ends, widthSteps, bends } = scene.graph;
    const source = ends[2 * edge];
    const target = ends[2 * edge + 1];
    const from = edgeColors ? edgeColors[edge] : colors[source];
    const to = edgeColors ? from : colors[target];
    if (from < 0 || colors[source] < 0 || colors[target] < 0) return;
    const width = widthSteps ? this.width * this.factors[widthSteps[edge]] : this.width;
    if (source === target) this.#loop(source, from, width);
    else if (bends) this.#curve(edge, bends, from, to, width);
    else this.#last(scene.x(source), scene.y(source), scene.radius(source), target, from, to, width);
  }

  /**
   * @param {number} edge
   * @param {Polylines} bends
   * @param {number} from
   * @param {number} to
   * @param {number} width
   */
  #curve(edge, { starts, x, y }, from, to, width) {
    const { scene } = this;
    const { left, top, scale } = scene.view;
    const [source, target] = scene.graph.ends.subarray(2 * edge, 2 * edge + 2);
    const [start, count] = [starts[edge], starts[edge + 1] - starts[edge]];
    // The last piece must be long enough for the arrowhead.
    const clear = this.arrows ? scene.radius(target) + this.#headLength(width) / 0.6 : 0;
    let [x0, y0, color, bend] = [scene.x(source), scene.y(source), from, 0];
    for (; bend < count; bend++) {
      const [x1, y1] = [left + x[start + bend] * scale, top + y[start + bend] * scale];
      if (!Number.isNaN(x0) && Math.hypot(x1 - scene.x(target), y1 - scene.y(target)) < clear) break;
      const next = mix(from, to, (bend + 1) / (count + 1));
      if (!Number.isNaN(x0 + x1)) this.#piece(x0, y0, x1, y1, color, next, width, false);
      [x0, y0, color] = [x1, y1, next];
    }
    this.#last(x0, y0, bend ? 0 : scene.radius(source), target, color, to, width);
  }

  /** @param {number} width */
  #headLength(width) {
    return 6 * this.width + 2.5 * width;
  }

  /**
   * The piece that ends at `target`, with the arrowhead if there is room for one.
   * @param {number} x0
   * @param {number} y0
   * @param {number} covered how much of its start lies under a node
   * @param {number} target
   * @param {number} from
   * @param {number} to
   * @param {number} width
   */
  #last(x0, y0, covered, target, from, to, width) {
    let x1 = this.scene.x(target);
    let y1 = this.scene.y(target);
    if (this.arrows) {
      const [radius, length] = [this.scene.radius(target), Math.hypot(x0 - x1, y0 - y1)];
      const head = Math.min(this.#headLength(width), 0.6 * (length - covered - radius));
      if (head > 0) {
        const [backX, backY] = [(x0 - x1) / length, (y0 - y1) / length];
        const [tipX, tipY] = [x1 + backX * radius, y1 + backY * radius];
        [x1, y1] = [tipX + backX * head, tipY + backY * head];
        this.#piece(x1, y1, tipX, tipY, to, to, 0.76 * head, true);
      }
    }
    this.#piece(x0, y0, x1, y1, from, to, width, false);
  }

  /**
   * A ring that the node partly covers.
   * @param {number} node
   * @param {number} color
   * @param {number} width
   */
  #loop(node, color, width) {
    const radius = 0.75 * this.scene.radius(node);
    const x = (/** @type {number} */ at) => this.scene.x(node) + radius * (1 + Math.cos(at));
    const y = (/** @type {number} */ at) => this.scene.y(node) - radius * (1 + Math.sin(at));
    for (let piece = 0, step = (2 * Math.PI) / LOOP_PIECES; piece < LOOP_PIECES; piece++) {
      const at = piece * step;
      this.#piece(x(at), y(at), x(at + step), y(at + step), color, color, width, false);
    }
  }

  /** @type {Pen} */
  #piece(x0, y0, x1, y1, from, to, width, isArrowhead) {
    const { view } = this.scene;
    if (Math.max(x0, x1) < -width || Math.min(x0, x1) > view.width + width) return;
    if (Math.max(y0, y1) < -width || Math.min(y0, y1) > view.height + width) return;
    this.pen(x0, y0, x1, y1, from, to, width, isArrowhead);
  }
}
