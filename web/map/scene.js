// What one frame shows: a graph with its appearance, in a view.

import { clamp } from "./camera.js";

/** @import { Appearance } from "./appearance.js" */
/** @import { View } from "./camera.js" */
/** @import { Level, Tone } from "./format.js" */
/** @import { Graph } from "./graph.js" */

export class Scene {
  /**
   * @param {Graph} graph
   * @param {Appearance} appearance
   * @param {View} view
   * @param {number} ratio the pixels of the canvas for each CSS pixel
   */
  constructor(graph, appearance, view, ratio) {
    this.graph = graph;
    this.appearance = appearance;
    this.view = view;
    this.ratio = ratio;
    this.palette = graph.header.palettes[appearance.theme];
    this.zoom = view.scale / view.homeScale;

    const { levels } = graph.header;
    const place = clamp(Math.log2(this.zoom), 0, levels.length - 1);
    const between = (/** @type {(level: Level) => number} */ pick) =>
      pick(levels[Math.floor(place)]) * (1 - (place % 1)) + pick(levels[Math.ceil(place)]) * (place % 1);
    const kind = appearance.colors.coloring.ticks ? "onRamp" : "plain";
    const tone = (/** @type {keyof Tone} */ part) => between((level) => level[kind][appearance.theme][part]);
    const shrunk = Math.min(view.scale, view.homeScale);
    /** What a node's radius is multiplied by on the screen. */
    this.nodeScale = shrunk * between((level) => level.growth);
    /** @type {Tone} */
    this.tone = {
      width: shrunk * tone("width"),
      ceiling: tone("ceiling"),
      gain: tone("gain"),
      contrast: tone("contrast"),
      lean: tone("lean"),
    };

    /** 1 for each node that is on the screen and not hidden. */
    this.visible = new Uint8Array(graph.nodeCount);
    this.visibleCount = 0;
    for (let node = 0; node < graph.nodeCount; node++) {
      const [x, y, radius] = [this.x(node), this.y(node), this.radius(node)];
      if (x < -radius || y < -radius || x > view.width + radius || y > view.height + radius) continue;
      this.visible[node] = appearance.colors.mixed[node] < 0 ? 0 : 1;
      this.visibleCount += this.visible[node];
    }
  }

  /** @param {number} node */
  x(node) {
    return this.view.left + this.graph.x[node] * this.view.scale;
  }

  /** @param {number} node */
  y(node) {
    return this.view.top + this.graph.y[node] * this.view.scale;
  }

  /** @param {number} node */
  radius(node) {
    return this.appearance.sizes.radii[node] * this.nodeScale;
  }

  /**
   * The top node under a point of the screen, else the one whose rim is nearest within `reach`, else -1.
   * @param {{x: number, y: number}} point
   * @param {number} reach
   */
  pick(point, reach) {
    const { visible, graph } = this;
    let [best, nearest, top] = [-1, reach, 0];
    for (let node = 0; node < visible.length; node++) {
      if (!visible[node]) continue;
      const [across, down, radius] = [this.x(node) - point.x, this.y(node) - point.y, this.radius(node)];
      const gap = Math.max(Math.sqrt(across * across + down * down) - radius, 0);
      const height = graph.strengths ? graph.strengths[node] : graph.ground ? 1 / radius : radius;
      if (gap < nearest || (gap === nearest && height > top)) [best, nearest, top] = [node, gap, height];
    }
    return best;
  }

  /**
   * The visible nodes whose centres lie within an outline on the screen.
   * @param {{x: number, y: number}[]} outline
   */
  within(outline) {
    /** Where the outline crosses each row of pixels. A point is inside if an odd number of those lie to its left. */
    const crossings = Array.from({ length: Math.ceil(this.view.height) }, (_, row) =>
      outline.flatMap((from, at) => {
        const to = outline[(at + 1) % outline.length];
        return from.y > row === to.y > row ? [] : [from.x + ((to.x - from.x) * (row - from.y)) / (to.y - from.y)];
      }),
    );
    const nodes = [];
    for (let node = 0; node < this.visible.length; node++) {
      const left = this.visible[node] && crossings[Math.round(this.y(node))]?.filter((x) => x < this.x(node));
      if (left && left.length % 2) nodes.push(node);
    }
    return nodes;
  }
}
