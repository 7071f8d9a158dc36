// Paints what lies over the map: the labels, and the nodes in focus with their edges and neighbours.

import { hex, mix } from "./color.js";
import { Labeler } from "./labels.js";
import { fillDisc, paintGround, paintRoute } from "./marks.js";
import { Strokes } from "./strokes.js";

/** @import { Box } from "./camera.js" */
/** @import { Scene } from "./scene.js" */
/** @typedef {{node: number, edges: number[]}} Focus */

const LABELLED_NEIGHBOURS = 60;
const LABELLED_IN_CROWD = 12;

export class Overlay {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {string} family
   */
  constructor(canvas, family) {
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    this.labeler = new Labeler(this.context, family);
    this.focusLabeler = new Labeler(this.context, family);
  }

  /**
   * Returns the labels' text.
   * @param {Scene} scene
   * @param {Focus[]} focus
   * @param {number[]} crowd selected nodes that are too many to show their edges
   * @param {Box[]} taken the parts of the screen that controls cover
   */
  paint(scene, focus, crowd, taken) {
    const { context } = this;
    const { view, ratio, appearance } = scene;
    Object.assign(context.canvas, { width: Math.round(view.width * ratio), height: Math.round(view.height * ratio) });
    context.scale(ratio, ratio);
    paintGround(context, scene, this.labeler.family);
    paintRoute(context, scene);
    const shown = this.#paintCrowd(scene, crowd);
    const painted = focus.length ? this.#paintFocus(scene, focus) : shown;
    const lit = focus.length || crowd.length ? painted.slice(0, focus.length + LABELLED_NEIGHBOURS) : null;
    if (!appearance.labels) return [];
    const labels = lit ? this.focusLabeler.place(scene, lit, lit, taken) : this.labeler.forView(scene, taken);
    this.labeler.paint(scene, labels);
    return labels.map((label) => label.text);
  }

  /**
   * Returns the nodes to label.
   * @param {Scene} scene
   * @param {number[]} crowd
   */
  #paintCrowd(scene, crowd) {
    const { colors, sizes } = scene.appearance;
    const nodes = crowd.filter((node) => scene.visible[node]).sort(sizes.byValue);
    for (const node of nodes.toReversed()) {
      fillDisc(this.context, scene.x(node), scene.y(node), Math.max(scene.radius(node), 1.5), colors.mixed[node]);
    }
    return nodes.slice(0, LABELLED_IN_CROWD);
  }

  /**
   * Returns the nodes that it has painted, from the top down.
   * @param {Scene} scene
   * @param {Focus[]} focus
   */
  #paintFocus(scene, focus) {
    const { context } = this;
    const { graph, palette, appearance } = scene;
    const edges = new Set(focus.flatMap((one) => one.edges));
    const neighbours = new Set([...edges].flatMap((edge) => [graph.ends[2 * edge], graph.ends[2 * edge + 1]]));
    context.globalAlpha = Math.max(0.85 / (1 + edges.size / 600), 0.12);
    this.#paintEdges(scene, edges, Math.max(scene.tone.width, 1.2));
    context.globalAlpha = 1;

    const chosen = focus.map((one) => one.node);
    const order = new Set([...chosen, ...[...neighbours].sort(appearance.sizes.byValue)]);
    const nodes = [...order].filter((node) => scene.visible[node]);
    for (const node of nodes.toReversed()) {
      const [color, isChosen] = [appearance.colors.mixed[node], chosen.includes(node)];
      const radius = Math.max(scene.radius(node), isChosen ? 4 : 2);
      fillDisc(context, scene.x(node), scene.y(node), radius, color);
      context.strokeStyle = hex(isChosen ? palette.text : mix(color, palette.background, 0.7));
      context.lineWidth = isChosen ? 2 : 0.11 * radius;
      context.stroke();
    }
    return nodes;
  }

  /**
   * @param {Scene} scene
   * @param {Iterable<number>} edges
   * @param {number} width
   */
  #paintEdges(scene, edges, width) {
    const { context } = this;
    const strokes = new Strokes(
      scene,
      width,
      scene.graph.header.edges.directed,
      (x0, y0, x1, y1, from, to, wide, head) => {
        const color = hex(mix(mix(from, to, 0.5), scene.palette.text, 0.25));
        context.beginPath();
        context.moveTo(x1, y1);
        if (head) {
          const side = wide / 2 / Math.hypot(x1 - x0, y1 - y0);
          for (const sign of [side, -side]) context.lineTo(x0 + sign * (y1 - y0), y0 - sign * (x1 - x0));
          context.fillStyle = color;
          context.fill();
        } else {
          context.lineTo(x0, y0);
          context.strokeStyle = color;
          context.lineWidth = wide;
          context.stroke();
        }
      },
    );
    for (const edge of edges) strokes.trace(edge);
  }
}
