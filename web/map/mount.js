// The entry point: a live map in any element, from the bytes that springfield writes.

import { readAppearance } from "./appearance.js";
import { Archive } from "./archive.js";
import { readGraph } from "./graph.js";
import { stillState } from "./state.js";
import { MapView } from "./view.js";

/** @import { MapState } from "./state.js" */
/** @import { MapOptions } from "./view.js" */

/**
 * @typedef {object} LiveMap
 * @property {MapState} start the state of the still picture
 * @property {() => MapState} state
 * @property {(change: Partial<MapState>) => Promise<void>} set ignores what the map has not, such as an unknown id
 * @property {(id: string) => {x: number, y: number} | null} locate where a node is, from the element's corner
 * @property {() => Promise<void>} drawn resolves once all edges are on the screen
 * @property {() => Promise<Blob>} png
 * @property {() => void} focus
 * @property {() => void} remove
 */

const FAMILIES = 'Inter, "Inter Variable", system-ui, Helvetica, Arial, sans-serif';

/**
 * Adds a map that fills `parent`, which needs a height. It resolves with the first frame. If it cannot, it leaves
 * `parent` as it was, and the error says why.
 * @param {HTMLElement} parent
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @param {MapOptions} options
 * @returns {Promise<LiveMap>}
 */
export async function mount(parent, bytes, options = {}) {
  const archive = await Archive.open(bytes);
  const [graph, font] = await Promise.all([readGraph(archive), loadFont(archive)]);
  const appearance = await readAppearance(archive, graph, stillState(archive.header));
  const view = new MapView(archive, graph, appearance, font ? `${font.family}, ${FAMILIES}` : FAMILIES, options);
  const remove = () => {
    view.remove();
    if (font) document.fonts.delete(font);
  };
  try {
    view.panels.host.style.opacity = "0";
    view.attach(parent);
    if (options.state) await view.set(options.state);
    await view.frames.shown(false);
    view.panels.host.style.opacity = "";
  } catch (error) {
    remove();
    throw error;
  }
  return {
    start: structuredClone(view.start),
    state: () => structuredClone(view.state),
    set: (change) => view.set(change),
    locate(id) {
      const [node, { left, top, scale }] = [graph.ids.find(id), view.camera.view];
      return node < 0 ? null : { x: left + graph.x[node] * scale, y: top + graph.y[node] * scale };
    },
    drawn: () => view.drawn(),
    png: () => view.png(),
    focus: () => view.panels.stage.focus({ focusVisible: false }),
    remove,
  };
}

/**
 * The font that the picture was given, if the browser takes it.
 * @param {Archive} archive
 */
async function loadFont(archive) {
  if (!archive.header.font) return null;
  const font = new FontFace(
    `springfield${Math.random().toString(36).slice(2)}`,
    await archive.bytes(archive.header.font),
  );
  document.fonts.add(font);
  return font.loaded.catch(() => null);
}
