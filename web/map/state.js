// All that a reader can change about a map, and its spelling in a link.

/** @import { Header, Theme } from "./format.js" */

/**
 * @typedef {object} MapState
 * @property {number} x the point in the middle of the view, in pixels of the still picture
 * @property {number} y
 * @property {number} zoom 1 shows the whole map
 * @property {Theme} theme
 * @property {string} color the name of a column
 * @property {string} size the name of a numeric column
 * @property {number[]} hidden rows of the legend
 * @property {number[]} hiddenEdges rows of the legend of the edges' colours
 * @property {boolean} edges
 * @property {boolean} labels
 * @property {string[]} selection ids
 */

/**
 * The state of the still picture, but for the view.
 * @param {Header} header
 */
export function stillState({ theme, columns, color, size, edges }) {
  const names = { color: columns[color].name, size: columns[size].name };
  return { theme, ...names, hidden: [], hiddenEdges: [], edges: edges.shown, labels: true, selection: [] };
}

/**
 * `state` with those parts of `change` that this map can show. A link may have been edited, or be for another map.
 * @param {Header} header
 * @param {MapState} state
 * @param {Partial<MapState>} change
 * @returns {MapState}
 */
export function changed({ columns }, state, change) {
  /** @type {<Part extends keyof MapState>(part: Part, fits?: (value: MapState[Part]) => boolean) => MapState[Part]} */
  const take = (part, fits = () => true) => {
    const value = change[part];
    return value !== undefined && fits(value) ? value : state[part];
  };
  const color = take("color", (name) => columns.some((column) => column.name === name));
  return {
    x: take("x", Number.isFinite),
    y: take("y", Number.isFinite),
    zoom: take("zoom", (zoom) => zoom > 0),
    theme: take("theme", (theme) => theme === "dark" || theme === "light"),
    color,
    size: take("size", (name) => columns.some((column) => column.name === name && column.sizing)),
    hidden: (change.hidden ?? (color === state.color ? state.hidden : [])).filter((row) => row >= 0),
    hiddenEdges: take("hiddenEdges").filter((row) => row >= 0),
    edges: take("edges"),
    labels: take("labels"),
    selection: take("selection"),
  };
}

/**
 * The parts of `state` that differ from `start`.
 * @param {MapState} state
 * @param {MapState} start
 */
export function toFragment(state, start) {
  const fields = new URLSearchParams();
  if (state.x !== start.x || state.y !== start.y || state.zoom !== start.zoom) {
    const digits = Math.max(Math.ceil(Math.log10(state.zoom)), 0) + 1;
    for (const axis of /** @type {const} */ (["x", "y"])) fields.set(axis, state[axis].toFixed(digits));
    fields.set("zoom", String(Number(state.zoom.toPrecision(5))));
  }
  for (const part of /** @type {const} */ (["theme", "color", "size", "edges", "labels"])) {
    if (state[part] !== start[part]) fields.set(part, String(state[part]));
  }
  for (const row of state.hidden) fields.append("hide", String(row));
  for (const row of state.hiddenEdges) fields.append("hide-edges", String(row));
  for (const id of state.selection) fields.append("node", id);
  return fields.toString();
}

/**
 * @param {string} fragment
 * @returns {Partial<MapState>}
 */
export function fromFragment(fragment) {
  const fields = new URLSearchParams(fragment);
  const [hidden, hiddenEdges] = ["hide", "hide-edges"].map((name) => fields.getAll(name).map(Number));
  /** @type {Record<string, unknown>} */
  const state = { hidden, hiddenEdges, selection: fields.getAll("node") };
  for (const [part, value] of fields) {
    if (["x", "y", "zoom"].includes(part)) state[part] = Number.parseFloat(value);
    if (["theme", "color", "size"].includes(part)) state[part] = value;
    if (["edges", "labels"].includes(part)) state[part] = value !== "false";
  }
  return state;
}
