// The nodes and edges of a map.

import { readCells, WholeCells } from "./cells.js";
import { readLines, readPoints } from "./points.js";

/** @import { Archive } from "./archive.js" */
/** @import { Cells } from "./cells.js" */
/** @import { Integers } from "./format.js" */
/** @typedef {Awaited<ReturnType<typeof readGraph>>} Graph */

/** @param {Archive} archive */
export async function readGraph(archive) {
  const { header } = archive;
  const { edges } = header;
  const optional = (/** @type {Integers | null | undefined} */ stored) => (stored ? archive.integers(stored) : null);
  const [{ x, y }, shares, strengths, counts, gaps, reversed, widthSteps, ids] = await Promise.all([
    readPoints(archive, header.centers),
    archive.integers(header.shares),
    optional(header.strengths),
    archive.integers(edges.counts),
    archive.integers(edges.gaps),
    optional(edges.reversed),
    optional(edges.widths?.steps),
    readCells(archive, header.ids),
  ]);
  const { ends, degrees } = joinEnds(counts, gaps, reversed);
  const [cells, edgeCells] = await Promise.all([
    Promise.all(header.columns.map(({ cells }) => (cells === "degree" ? degrees : cells && readCells(archive, cells)))),
    Promise.all(edges.columns.map(({ cells }) => readCells(archive, cells))),
  ]);
  const labels = header.label === null ? null : cells[header.label];
  return {
    header,
    nodeCount: x.length,
    edgeCount: ends.length / 2,
    x,
    y,
    shares,
    strengths,
    /** The source and the target of each edge. */
    ends,
    widthSteps,
    bends: await readLines(archive, edges.bends),
    route: await readLines(archive, header.route?.lines),
    ground: await readLines(archive, header.ground?.lines),
    ids,
    /** @type {(Cells | null)[]} */
    cells,
    edgeCells,
    name: (/** @type {number} */ node) => labels?.text(node).trim() || ids.text(node),
  };
}

/** Up to this many ids, a search for each is faster than reading all the others. */
const FEW_IDS = 16;

/**
 * The nodes that have these ids, in their order and once each. Unknown ids are left out.
 * @param {Graph} graph
 * @param {string[]} wanted
 */
export function nodesCalled({ ids, nodeCount }, wanted) {
  const nodes = new Map(wanted.map((id) => [id, wanted.length > FEW_IDS ? -1 : ids.find(id)]));
  for (let node = 0; node < nodeCount && wanted.length > FEW_IDS; node++) {
    const id = ids.text(node);
    if (nodes.has(id)) nodes.set(id, node);
  }
  return [...nodes.values()].filter((node) => node >= 0);
}

/**
 * Every edge at `node`, and a loop once. A scan takes milliseconds, where an index would double the memory.
 * @param {Graph} graph
 * @param {number} node
 */
export function edgesAt({ ends }, node) {
  const edges = [];
  for (let at = ends.indexOf(node); at >= 0; at = ends.indexOf(node, (at | 1) + 1)) edges.push(at >>> 1);
  return edges;
}

/**
 * @param {Uint32Array} counts
 * @param {Uint32Array} gaps
 * @param {Uint32Array | null} reversed
 */
function joinEnds(counts, gaps, reversed) {
  const ends = new Uint32Array(2 * gaps.length);
  const degrees = counts.map((count) => count + 1);
  for (let node = 0, edge = 0; node < counts.length; node++) {
    for (let other = node, end = edge + counts[node]; edge < end; edge++) {
      const side = reversed ? reversed[edge] : 0;
      other += gaps[edge];
      ends[2 * edge + side] = node;
      ends[2 * edge + 1 - side] = other;
      degrees[other]++;
    }
  }
  return { ends, degrees: new WholeCells(degrees) };
}
