// Paints the grid of a geographic map, and the route.

import { hex } from "./color.js";

/** @import { Polylines } from "./points.js" */
/** @import { Scene } from "./scene.js" */

/** On a longer route of small nodes, rings would hide the line. */
const MOST_RINGS = 30;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
export function paintGround(context, { graph, view, palette }) {
  const { ground } = graph.header;
  if (!ground || !graph.ground) return;
  context.globalAlpha = ground.opacity;
  strokeLines(context, view, graph.ground, Math.max(ground.width * view.homeScale, 0.6), palette.text);
  context.globalAlpha = 1;
}

/** @param {Scene} scene */
export function routeWidth({ graph, view }) {
  return Math.max((graph.header.route?.width ?? 0) * view.homeScale, 2);
}

/**
 * In the colour of the text, cased in the background's.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 */
export function paintRoute(context, scene) {
  const { graph, view, palette, appearance } = scene;
  const { route } = graph.header;
  if (!route || !graph.route) return;
  const width = routeWidth(scene);
  const stops = route.nodes.flatMap((node, step) => {
    const isEnd = step === 0 || step === route.nodes.length - 1;
    const least = (isEnd ? 1.7 : 0.9) * width;
    const isShown =
      scene.visible[node] && (isEnd || route.nodes.length <= MOST_RINGS || scene.radius(node) >= 3 * width);
    return isShown ? [{ node, radius: Math.max(scene.radius(node), least) }] : [];
  });
  for (const [casing, color] of [
    [0.55 * width, palette.background],
    [0, palette.text],
  ]) {
    strokeLines(context, view, graph.route, width + 2 * casing, color);
    for (const { node, radius } of stops)
      fillDisc(context, scene.x(node), scene.y(node), radius + 0.55 * width + casing, color);
  }
  for (const { node, radius } of stops)
    fillDisc(context, scene.x(node), scene.y(node), radius, appearance.colors.mixed[node]);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 * @param {number} color
 */
export function fillDisc(context, x, y, radius, color) {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = hex(color);
  context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene["view"]} view
 * @param {Polylines} lines without breaks
 * @param {number} width
 * @param {number} color
 */
function strokeLines(context, { left, top, scale }, { starts, x, y }, width, color) {
  context.beginPath();
  for (let line = 0; line + 1 < starts.length; line++) {
    for (let point = starts[line]; point < starts[line + 1]; point++) {
      context[point === starts[line] ? "moveTo" : "lineTo"](left + x[point] * scale, top + y[point] * scale);
    }
  }
  Object.assign(context, { lineWidth: width, strokeStyle: hex(color), lineJoin: "round" });
  context.stroke();
}
