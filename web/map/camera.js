// Which part of the map is on the screen. Screen lengths are CSS pixels.

/** @import { Graph } from "./graph.js" */
/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/**
 * A point of the map lies at `left + x * scale` and `top + y * scale`. `homeScale` is the scale at a zoom of 1.
 * @typedef {{left: number, top: number, scale: number, homeScale: number, width: number, height: number}} View
 */

const LEAST_ZOOM = 0.25;
const MOST_ZOOM = 4096;

export class Camera {
  zoom = 1;
  width = 1;
  height = 1;
  homeScale = 1;
  /** Where on the screen the point `x`, `y` of the map is. */
  anchor = { x: 0, y: 0 };

  /** @param {Graph} graph */
  constructor(graph) {
    const { header, ground } = graph;
    const shown = ground ? [graph, ground] : [graph];
    const [left, right] = extent(shown.map(({ x }) => x));
    const [top, bottom] = extent(shown.map(({ y }) => y));
    const margin = 0.04 * Math.min(header.width, header.height);
    this.bounds = { left: left - margin, top: top - margin, right: right + margin, bottom: bottom + margin };
    this.picture = header;
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2;
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {Box} free the part of the screen that the whole map should fit
   */
  resize(width, height, free) {
    const { bounds, picture } = this;
    const fit = (/** @type {number} */ across, /** @type {number} */ down) =>
      Math.min(Math.max(free.right - free.left, 1) / across, Math.max(free.bottom - free.top, 1) / down);
    const across = bounds.right - bounds.left;
    this.width = width;
    this.height = height;
    this.homeScale = Math.min(fit(across, bounds.bottom - bounds.top), 1.3 * fit(picture.width, picture.height));
    this.anchor = {
      x: Math.max(width / 2, free.left + (across * this.homeScale) / 2),
      y: (free.top + free.bottom) / 2,
    };
  }

  /** @returns {View} */
  get view() {
    const { anchor, homeScale, width, height } = this;
    const scale = homeScale * this.zoom;
    return { left: anchor.x - this.x * scale, top: anchor.y - this.y * scale, scale, homeScale, width, height };
  }

  /**
   * The middle of the view stays near the graph, so that it cannot be lost.
   * @param {number} x
   * @param {number} y
   * @param {number} zoom
   */
  moveTo(x, y, zoom) {
    const { left, top, right, bottom } = this.bounds;
    this.zoom = clamp(zoom, LEAST_ZOOM, MOST_ZOOM);
    const slack = Math.max(this.picture.width, this.picture.height) / this.zoom;
    this.x = clamp(x, left - slack, right + slack);
    this.y = clamp(y, top - slack, bottom + slack);
  }

  home() {
    const { left, top, right, bottom } = this.bounds;
    this.moveTo((left + right) / 2, (top + bottom) / 2, 1);
  }

  /**
   * @param {number} right
   * @param {number} down
   */
  pan(right, down) {
    const { scale } = this.view;
    this.moveTo(this.x - right / scale, this.y - down / scale, this.zoom);
  }

  /**
   * @param {number} factor
   * @param {{x: number, y: number}} point of the screen, which stays where it is
   */
  zoomBy(factor, point = this.anchor) {
    const zoom = clamp(this.zoom * factor, LEAST_ZOOM, MOST_ZOOM);
    const change = (1 / this.zoom - 1 / zoom) / this.homeScale;
    this.moveTo(this.x + (point.x - this.anchor.x) * change, this.y + (point.y - this.anchor.y) * change, zoom);
  }
}

/**
 * @param {number} value
 * @param {number} low
 * @param {number} high
 */
export function clamp(value, low, high) {
  return Math.min(Math.max(value, low), high);
}

/** @param {Float32Array[]} lists */
function extent(lists) {
  let [low, high] = [lists[0][0] ?? 0, lists[0][0] ?? 0];
  for (const values of lists) {
    for (let index = 0; index < values.length; index++) {
      low = Math.min(low, values[index]);
      high = Math.max(high, values[index]);
    }
  }
  return [low, high];
}
