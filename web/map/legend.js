// The legend, which also picks the columns and hides groups.

import { hex } from "./color.js";
import { button, element, swatch } from "./dom.js";
import { lineKeys, sizeKey } from "./keys.js";

/** @import { Coloring, Header, Theme } from "./format.js" */
/** @import { Sample } from "./keys.js" */
/** @import { Scene } from "./scene.js" */
/** @import { MapState } from "./state.js" */

export class Legend {
  /**
   * @param {Header} header
   * @param {(change: Partial<MapState>) => void} change
   * @param {boolean} hasMenus
   */
  constructor(header, change, hasMenus) {
    const menu = (/** @type {"color" | "size"} */ part, /** @type {{name: string}[]} */ columns) => {
      const made = element("select", {}, ...columns.map(({ name }) => element("option", { value: name }, name)));
      made.addEventListener("change", () => change({ [part]: made.value }));
      return Object.assign(made, { disabled: !hasMenus });
    };
    const check = (/** @type {"edges" | "labels"} */ part) => {
      const made = element("input", { type: "checkbox" });
      made.addEventListener("change", () => change({ [part]: made.checked }));
      return made;
    };
    const numeric = header.columns.filter((column) => column.sizing);
    this.menus = { color: menu("color", header.columns), size: menu("size", numeric) };
    this.checks = { edges: check("edges"), labels: check("labels") };
    this.colors = new ColorKey("Groups", (hidden) => change({ hidden }));
    this.edgeColors = new ColorKey("Groups of edges", (hiddenEdges) => change({ hiddenEdges }));
    this.sizes = element("div");
    this.lines = element("div");
    const { edges, labels } = this.checks;
    this.root = element(
      "details",
      { class: "panel legend" },
      element("summary", {}, "Legend"),
      element("label", { class: "menu" }, element("span", {}, "Colour"), this.menus.color),
      this.colors.root,
      element("label", { class: "menu" }, element("span", {}, "Size"), this.menus.size),
      this.sizes,
      header.edges.coloring?.title ? element("p", {}, `edges: ${header.edges.coloring.title}`) : "",
      this.edgeColors.root,
      this.lines,
      element("p", {}, element("label", {}, edges, "Edges"), element("label", {}, labels, "Labels")),
    );
  }

  /**
   * @param {Scene} scene
   * @param {MapState} state
   */
  show(scene, state) {
    const { theme, colors, edgeColors } = scene.appearance;
    for (const part of /** @type {const} */ (["color", "size"])) this.menus[part].value = state[part];
    for (const part of /** @type {const} */ (["edges", "labels"])) this.checks[part].checked = state[part];
    this.colors.show(theme, colors.coloring, state.hidden);
    if (edgeColors) this.edgeColors.show(theme, edgeColors.coloring, state.hiddenEdges);
    this.sizes.replaceChildren(...sampleRows(sizeKey(scene)));
    this.lines.replaceChildren(
      ...lineKeys(scene).flatMap(({ title, rows }) => [element("p", {}, title), ...sampleRows(rows)]),
    );
  }
}

/** A ramp, and a button for each group. */
class ColorKey {
  /** @type {[Coloring, Theme] | null} */
  #listed = null;
  /** @type {number[]} */
  #hidden = [];

  /**
   * @param {string} name
   * @param {(rows: number[]) => void} hide
   */
  constructor(name, hide) {
    this.root = element("div", { role: "group", "aria-label": name });
    this.hide = hide;
  }

  /**
   * @param {Theme} theme
   * @param {Coloring} coloring
   * @param {number[]} hidden
   */
  show(theme, coloring, hidden) {
    this.#hidden = hidden;
    // The buttons are kept where they can be, and with them the focus.
    if (this.#listed?.[0] !== coloring || this.#listed[1] !== theme) {
      const rows = coloring.rows.map((_, row) => this.#row(coloring, row, theme));
      this.root.replaceChildren(...rampOf(coloring, theme), ...rows);
      this.#listed = [coloring, theme];
    }
    for (const [row, made] of this.root.querySelectorAll("button").entries()) {
      made.ariaPressed = String(!hidden.includes(row));
    }
  }

  /**
   * @param {Coloring} coloring
   * @param {number} row
   * @param {Theme} theme
   */
  #row({ rows }, row, theme) {
    const { label, color } = rows[row];
    const toggle = (/** @type {MouseEvent} */ event) => {
      const others = [...rows.keys()].filter((other) => other !== row);
      const rest = this.#hidden.filter((other) => other !== row);
      if (event.shiftKey) this.hide(rest.length === others.length ? [] : others);
      else this.hide(this.#hidden.includes(row) ? rest : [...rest, row]);
    };
    const title = `${label}\nClick to hide or show. With Shift, show only this.`;
    return button(
      { class: "row", title },
      toggle,
      swatch(color ? hex(color[theme]) : "none"),
      element("bdi", {}, label),
    );
  }
}

/** @param {Sample[]} samples */
function sampleRows(samples) {
  const column = Math.max(10, ...samples.map((sample) => sample.width));
  const row = (/** @type {Sample} */ { width, height, color, label }) =>
    element(
      "div",
      { class: "row", title: label },
      swatch(hex(color), width, height, column),
      element("bdi", {}, label),
    );
  return samples.map(row);
}

/**
 * @param {Coloring} coloring
 * @param {Theme} theme
 */
function rampOf({ ticks, ramp }, theme) {
  if (!ticks) return [];
  const bar = element("div", { class: "ramp" });
  bar.style.background = `linear-gradient(90deg, ${ramp[theme].map(hex)})`;
  return [bar, element("div", { class: "ticks" }, ...ticks.map((tick) => element("span", {}, tick)))];
}
