// The cells of a column. They stay as bytes, since a million strings would fill the heap.

/** @import { Archive } from "./archive.js" */
/** @import { StoredCells } from "./format.js" */
/** @typedef {TextCells | WholeCells} Cells */

const CELL_END = 255;
const cellDecoder = new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * @param {Archive} archive
 * @param {StoredCells} stored
 * @returns {Promise<Cells>}
 */
export async function readCells(archive, stored) {
  if ("text" in stored) return new TextCells(await archive.bytes(stored.text));
  return new WholeCells(await archive.integers(stored.whole));
}

export class TextCells {
  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    const starts = [0];
    for (let at = 0; at < bytes.length; at++) if (bytes[at] === CELL_END) starts.push(at + 1);
    this.bytes = bytes;
    this.starts = Uint32Array.from(starts);
  }

  /** @param {number} row */
  text(row) {
    return cellDecoder.decode(this.bytes.subarray(this.starts[row], this.starts[row + 1] - 1));
  }

  /**
   * The first row that holds `text`, or -1.
   * @param {string} text
   */
  find(text) {
    const [wanted, { bytes, starts }] = [new TextEncoder().encode(text), this];
    const fits = (/** @type {number} */ start) => wanted.every((byte, at) => bytes[start + at] === byte);
    return starts.findIndex((start, row) => starts[row + 1] - start === wanted.length + 1 && fits(start));
  }

  /** A line for each cell. */
  lines() {
    return cellDecoder.decode(this.bytes.map((byte) => (byte === CELL_END ? 10 : byte === 10 ? 32 : byte)));
  }

  /** NaN is a missing cell. */
  numbers() {
    return Float64Array.from(this.lines().split("\n").slice(0, -1), Number.parseFloat);
  }
}

export class WholeCells {
  /** @param {Uint32Array} values one more than each cell's number, or 0 */
  constructor(values) {
    this.values = values;
  }

  /** @param {number} row */
  text(row) {
    return this.values[row] ? String(this.values[row] - 1) : "";
  }

  /** @param {string} text */
  find(text) {
    return /^(0|[1-9]\d*)$/.test(text) ? this.values.indexOf(Number(text) + 1) : -1;
  }

  lines() {
    return `${Array.from(this.values, (value) => (value ? value - 1 : "")).join("\n")}\n`;
  }

  numbers() {
    const numbers = new Float64Array(this.values.length);
    for (let row = 0; row < numbers.length; row++) numbers[row] = this.values[row] ? this.values[row] - 1 : Number.NaN;
    return numbers;
  }
}
