// Paints the grid of a geographic map, and the route.

import { hex } from "./color.js";

/** @import { Polylines } from "./points.js" */
/** @import { Scene } from "./scene.js" */

/** On a longer route of small nodes, rings would hide the line. */
const MOST_RINGS = 30;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {string} family
 */
export function paintGround(context, { graph, view, palette }, family) {
  const { ground } = graph.header;
  if (!ground || !graph.ground) return;
  for (const [line, [width, opacity]] of ground.styles.entries()) {
    context.globalAlpha = opacity;
    strokeLines(context, view, graph.ground, [line], Math.max(width * view.homeScale, 0.6), palette.text);
  }
  Object.assign(context, {
    globalAlpha: 1,
    fillStyle: hex(palette.quietText),
    textAlign: "center",
    textBaseline: "middle",
  });
  for (const { text, x, y, size } of ground.texts) {
    // Any smaller, they would run into each other.
    if (size * view.scale < 5) continue;
    context.font = `${Math.max(size * view.homeScale, 10)}px ${family}`;
    context.fillText(text, view.left + x * view.scale, view.top + y * view.scale);
  }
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
    strokeLines(context, view, graph.route, graph.route.starts.subarray(1).keys(), width + 2 * casing, color);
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
 * @param {Iterable<number>} chosen
 * @param {number} width
 * @param {number} color
 */
function strokeLines(context, { left, top, scale }, { starts, x, y }, chosen, width, color) {
  context.beginPath();
  for (const line of chosen) {
    for (let point = starts[line]; point < starts[line + 1]; point++) {
      context[point === starts[line] ? "moveTo" : "lineTo"](left + x[point] * scale, top + y[point] * scale);
    }
  }
  Object.assign(context, { lineWidth: width, strokeStyle: hex(color), lineJoin: "round" });
  context.stroke();
}
