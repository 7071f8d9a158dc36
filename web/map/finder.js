// Finds nodes by their names, ids and other text, whatever its case and accents.

import { TextCells } from "./cells.js";

/** @import { Cells } from "./cells.js" */
/** @import { Graph } from "./graph.js" */

/** A whole cell, its start, the start of a word, or any part. */
const KINDS_OF_MATCH = 4;

export class Finder {
  /** @type {Map<Cells, {lines: string, ends: number[]}>} */
  #folded = new Map();

  /** @param {Graph} graph */
  constructor({ header, ids, cells, nodeCount }) {
    const isText = (/** @type {number} */ index) => cells[index] instanceof TextCells && !header.columns[index].sizing;
    const others = cells.filter((_, index) => index !== header.label && isText(index));
    this.nodeCount = nodeCount;
    /** Names and ids match better than other text. */
    this.tiers = [[header.label === null ? null : cells[header.label], ids], others];
  }

  /**
   * The best matches, with the larger of two nodes first, and the number of all.
   * @param {string} query
   * @param {Uint32Array} ranking
   * @param {number} most
   */
  find(query, ranking, most) {
    const [wanted, scores] = [fold(query.trim()), new Uint8Array(this.nodeCount)];
    for (const [tier, columns] of this.tiers.entries()) {
      const best = (this.tiers.length - tier) * KINDS_OF_MATCH;
      for (const cells of columns) if (cells && wanted) this.#score(cells, wanted, best, scores);
    }
    /** @type {number[][]} */
    const byScore = Array.from({ length: this.tiers.length * KINDS_OF_MATCH + 1 }, () => []);
    let count = 0;
    for (const node of ranking) {
      if (!scores[node]) continue;
      if (byScore[scores[node]].length < most) byScore[scores[node]].push(node);
      count++;
    }
    return { nodes: byScore.reverse().flat().slice(0, most), count };
  }

  /**
   * @param {Cells} cells
   * @param {string} wanted
   * @param {number} best
   * @param {Uint8Array} scores
   */
  #score(cells, wanted, best, scores) {
    const { lines, ends } = this.#folded.get(cells) ?? this.#fold(cells);
    for (let at = lines.indexOf(wanted), row = 0; at >= 0; at = lines.indexOf(wanted, at + 1)) {
      while (ends[row] < at) row++;
      const before = lines[at - 1] ?? "\n";
      const kind = before === "\n" ? Number(at + wanted.length < ends[row]) : before === " " ? 2 : 3;
      scores[row] = Math.max(scores[row], best - kind);
    }
  }

  /** @param {Cells} cells */
  #fold(cells) {
    const [lines, ends] = [fold(cells.lines()), /** @type {number[]} */ ([])];
    for (let at = lines.indexOf("\n"); at >= 0; at = lines.indexOf("\n", at + 1)) ends.push(at);
    this.#folded.set(cells, { lines, ends });
    return { lines, ends };
  }
}

/** @param {string} text */
function fold(text) {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase();
}
