// What the legend says of sizes, widths and the route, on the screen and in a saved PNG.

import { routeWidth } from "./marks.js";

/** @import { Scene } from "./scene.js" */

/**
 * A disc or a short line, and what it stands for.
 * @typedef {{width: number, height: number, color: number, label: string}} Sample
 */

const LINE_LENGTH = 24;

/**
 * From the largest down. There are none if nodes are too small to compare.
 * @param {Scene} scene
 * @returns {Sample[]}
 */
export function sizeKey({ appearance, nodeScale, palette }) {
  const samples = appearance.sizes.sizing.key.toReversed().map(([radius, label]) => {
    const width = 2 * radius * nodeScale;
    return { width, height: width, color: palette.quietText, label };
  });
  return samples[0]?.width >= 5 ? samples : [];
}

/**
 * @param {Scene} scene
 * @returns {{title: string, rows: Sample[]}[]}
 */
export function lineKeys(scene) {
  const { graph, tone, palette } = scene;
  const [{ widthKey }, { route }] = [graph.header.edges, graph.header];
  const keys = [];
  if (widthKey?.rows.length) {
    const line = { width: LINE_LENGTH, color: palette.quietText };
    const rows = widthKey.rows.map(([factor, label]) => ({ ...line, height: Math.max(factor * tone.width, 1), label }));
    keys.push({ title: `edges: ${widthKey.title}`, rows: rows.reverse() });
  }
  if (route?.description) {
    const row = { width: LINE_LENGTH, height: routeWidth(scene), color: palette.text, label: route.description };
    keys.push({ title: "route", rows: [row] });
  }
  return keys;
}
