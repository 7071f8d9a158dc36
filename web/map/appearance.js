// The colour and radius of each node and the colour of each edge, for a choice of columns.

import { clamp } from "./camera.js";
import { mix } from "./color.js";

/** @import { Archive } from "./archive.js" */
/** @import { Coloring, Sizing, Theme } from "./format.js" */
/** @import { Graph } from "./graph.js" */
/** @import { MapState } from "./state.js" */
/** @typedef {ReturnType<typeof sizeNodes>} Sizes */
/** @typedef {Awaited<ReturnType<typeof readAppearance>>} Appearance */

/**
 * @param {Archive} archive
 * @param {Graph} graph
 * @param {Omit<MapState, "x" | "y" | "zoom">} state
 * @param {Sizes} [known] sizes that may still hold
 */
export async function readAppearance(
  archive,
  graph,
  { theme, color, size, hidden, hiddenEdges, edges, labels },
  known,
) {
  const { header } = graph;
  const [colored, sized] = [color, size].map((name) => header.columns.findIndex((column) => column.name === name));
  const colors = await readColors(archive, header.columns[colored].coloring, theme, hidden, graph.strengths);
  const edgeColors =
    header.edges.coloring && (await readColors(archive, header.edges.coloring, theme, hiddenEdges, null));
  return { theme, colors, edgeColors, sizes: known?.name === size ? known : sizeNodes(graph, sized), edges, labels };
}

/**
 * @param {Archive} archive
 * @param {Coloring} coloring
 * @param {Theme} theme
 * @param {number[]} hidden rows of the legend
 * @param {Uint32Array | null} strengths
 */
async function readColors(archive, coloring, theme, hidden, strengths) {
  const stored = [coloring.classes, coloring.colors[theme], coloring.rowOfClass];
  const [classes, table, rowOfClass] = await Promise.all(stored.map((integers) => archive.integers(integers)));
  const { background } = archive.header.palettes[theme];
  const alphaOfClass = table.map((color, index) => (hidden.includes(rowOfClass[index] - 1) ? 0 : color >>> 24));
  const [own, mixed] = [new Int32Array(classes.length), new Int32Array(classes.length)];
  const alphas = new Uint8Array(classes.length);
  for (let index = 0; index < classes.length; index++) {
    const [color, alpha] = [table[classes[index]] & 0xffffff, alphaOfClass[classes[index]]];
    own[index] = strengths ? mix(background, color, strengths[index] / 255) : color;
    mixed[index] = alpha === 255 ? own[index] : alpha ? mix(background, own[index], alpha / 255) : -1;
    alphas[index] = alpha;
  }
  return {
    coloring,
    own,
    alphas,
    /** As they look on the background, or -1 if hidden. */
    mixed,
    rowOf: (/** @type {number} */ index) => rowOfClass[classes[index]] - 1,
  };
}

/**
 * @param {Graph} graph
 * @param {number} column one that has a sizing
 */
function sizeNodes(graph, column) {
  const sizing = /** @type {Sizing} */ (graph.header.columns[column].sizing);
  const values = graph.cells[column]?.numbers() ?? [];
  const [[low, high], [smallest, largest]] = [sizing.range, sizing.radii];
  const [radii, shares] = [new Float32Array(graph.nodeCount), new Float32Array(graph.nodeCount)];
  for (let node = 0; node < radii.length; node++) {
    const share = clamp((values[node] / 2 - low / 2) / (high / 2 - low / 2), 0, 1) || 0;
    shares[node] = share;
    radii[node] = (Math.sqrt(smallest * smallest * (1 - share) + largest * largest * share) * graph.shares[node]) / 256;
  }
  const ranking = descending(shares);
  return {
    name: graph.header.columns[column].name,
    sizing,
    radii,
    /** The nodes from the largest value down. */
    ranking,
    /** The nodes from the top of the picture down. On a geographic map, large ones must not hide the small. */
    stacking: graph.strengths
      ? descending(Float32Array.from(graph.strengths))
      : graph.ground
        ? ranking.toReversed()
        : ranking,
    byValue: (/** @type {number} */ a, /** @type {number} */ b) => shares[b] - shares[a] || a - b,
  };
}

/**
 * The indices from the largest key down, by a radix sort. Ties are shuffled, or one corner would get all their labels.
 * @param {Float32Array} keys none negative
 */
function descending(keys) {
  const PRIME = 2_654_435_761;
  const [count, bits] = [keys.length, new Uint32Array(keys.buffer)];
  let [order, next] = [new Uint32Array(count), new Uint32Array(count)];
  for (let at = 0, index = 0, step = PRIME % count; at < count; at++, index = (index + step) % count) order[at] = index;
  for (const shift of [0, 16]) {
    const starts = new Uint32Array(65537);
    for (let at = 0; at < count; at++) starts[((~bits[at] >>> shift) & 65535) + 1]++;
    for (let digit = 1; digit < 65536; digit++) starts[digit] += starts[digit - 1];
    for (let at = 0; at < count; at++) next[starts[(~bits[order[at]] >>> shift) & 65535]++] = order[at];
    [order, next] = [next, order];
  }
  return order;
}
