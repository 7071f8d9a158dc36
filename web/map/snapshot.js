// Puts the map, its labels and a legend together as a PNG.

import { hex } from "./color.js";
import { lineKeys, sizeKey } from "./keys.js";
import { shorten } from "./labels.js";

/** @import { Coloring } from "./format.js" */
/** @import { Sample } from "./keys.js" */
/** @import { Scene } from "./scene.js" */
/** @import { MapState } from "./state.js" */

const KEY_MARGIN = 20;
const KEY_LINE = 19;
const RAMP_WIDTH = 160;

/**
 * @param {Scene} scene
 * @param {{map: HTMLCanvasElement, overlay: HTMLCanvasElement, opacity: number}} layers
 * @param {{family: string, legend: boolean, state: MapState}} options
 * @returns {Promise<Blob>}
 */
export function snapshot(scene, { map, overlay, opacity }, { family, legend, state }) {
  const { palette, view, graph } = scene;
  const canvas = Object.assign(document.createElement("canvas"), { width: map.width, height: map.height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { alpha: false }));
  context.fillStyle = hex(palette.background);
  context.fillRect(0, 0, map.width, map.height);
  context.globalAlpha = opacity;
  context.drawImage(map, 0, 0);
  context.globalAlpha = 1;
  context.drawImage(overlay, 0, 0);
  context.scale(scene.ratio, scene.ratio);

  /** @type {Write} */
  const write = (text, x, y, color, align = "left", size = 13) => {
    Object.assign(context, { font: `500 ${size}px ${family}`, textAlign: align, textBaseline: "middle" });
    Object.assign(context, { strokeStyle: hex(palette.background), lineWidth: 0.34 * size, lineJoin: "round" });
    context.fillStyle = hex(color);
    context.strokeText(text, x, y, view.width - 2 * KEY_MARGIN);
    context.fillText(text, x, y, view.width - 2 * KEY_MARGIN);
  };
  write(graph.header.title ?? "", KEY_MARGIN, KEY_MARGIN + 10, palette.text, "left", 20);
  write(graph.header.caption ?? "", view.width / 2, view.height - 14, palette.quietText, "center", 12);
  if (legend) paintKey(context, scene, state, write);
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("the browser cannot make the PNG")))),
  );
}

/** @typedef {(text: string, x: number, y: number, color: number, align?: string, size?: number) => void} Write */

/**
 * The legend, from the bottom left corner up.
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {MapState} state
 * @param {Write} write
 */
function paintKey(context, scene, state, write) {
  const { palette, appearance } = scene;
  let bottom = scene.view.height - KEY_MARGIN;
  const line = (/** @type {number} */ height) => {
    bottom -= height;
    return bottom + height / 2;
  };
  const heading = (/** @type {string} */ title) => {
    write(shorten(title, 40), KEY_MARGIN, line(1.2 * KEY_LINE), palette.text);
    line(0.6 * KEY_LINE);
  };
  const rows = (/** @type {Sample[]} */ samples) => {
    const column = Math.max(10, ...samples.map((sample) => sample.width));
    for (const { width, height, color, label } of samples.toReversed()) {
      const middle = line(Math.max(KEY_LINE, height + 6));
      context.beginPath();
      context.roundRect(KEY_MARGIN + (column - width) / 2, middle - height / 2, width, height, height / 2);
      context.fillStyle = hex(color);
      if (color >= 0) context.fill();
      write(shorten(label, 44), KEY_MARGIN + column + 8, middle, palette.quietText);
    }
  };
  const colors = (/** @type {Coloring} */ coloring, /** @type {number[]} */ hidden, prefix = "") => {
    const [{ title, ticks }, stops] = [coloring, coloring.ramp[appearance.theme]];
    const shown = coloring.rows.filter((_, row) => !hidden.includes(row));
    rows(shown.map(({ label, color }) => ({ width: 10, height: 10, color: color?.[appearance.theme] ?? -1, label })));
    if (ticks) {
      const middle = line(KEY_LINE);
      for (const [index, align] of ["left", "center", "right"].entries()) {
        write(ticks[index], KEY_MARGIN + (index * RAMP_WIDTH) / 2, middle, palette.quietText, align);
      }
      const ramp = context.createLinearGradient(KEY_MARGIN, 0, KEY_MARGIN + RAMP_WIDTH, 0);
      for (const [stop, color] of stops.entries()) ramp.addColorStop(stop / (stops.length - 1), hex(color));
      context.fillStyle = ramp;
      context.fillRect(KEY_MARGIN, line(12) - 4, RAMP_WIDTH, 8);
    }
    if (ticks || shown.length) heading(prefix + title);
  };

  for (const key of lineKeys(scene).reverse()) {
    rows(key.rows);
    heading(key.title);
  }
  if (appearance.edgeColors && state.edges) colors(appearance.edgeColors.coloring, state.hiddenEdges, "edges: ");
  const key = sizeKey(scene);
  rows(key);
  if (key.length) heading(appearance.sizes.name);
  colors(appearance.colors.coloring, state.hidden);
}
