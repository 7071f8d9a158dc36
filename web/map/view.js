// One live map: its state, and the parts that show and change it.

import { readAppearance } from "./appearance.js";
import { Camera, clamp } from "./camera.js";
import { briefCard, fullCard } from "./card.js";
import { counted, element } from "./dom.js";
import { Frames } from "./frames.js";
import { followKeys, followPointers, MOUSE_REACH } from "./gestures.js";
import { edgesAt, nodesCalled } from "./graph.js";
import { Legend } from "./legend.js";
import { Overlay } from "./overlay.js";
import { Panels } from "./panels.js";
import { Scene } from "./scene.js";
import { searchBox } from "./search.js";
import { snapshot } from "./snapshot.js";
import { changed, stillState } from "./state.js";

/** @import { Appearance } from "./appearance.js" */
/** @import { Archive } from "./archive.js" */
/** @import { GestureHooks, Point } from "./gestures.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Focus } from "./overlay.js" */
/** @import { MapState } from "./state.js" */

/**
 * @typedef {object} MapOptions
 * @property {Partial<MapState>} [state] what to show first
 * @property {(ids: string[]) => void} [onSelect]
 * @property {(state: MapState) => void} [onChange]
 * @property {() => string} [link] the address of the present view. Without it there is no button to copy one
 * @property {string} [name] of a saved PNG, without the extension
 * @property {boolean} [hasMenus] false for a page with its own: the legend then only names its columns
 * @property {boolean} [embedded] for a page that scrolls: the wheel and a finger move the map only while it has the focus
 */

/** The least pixels on the longer side of a saved PNG, and the most on that of the canvas. */
const SAVED_SIDE = 2048;
const CANVAS_SIDE = 4096;
/** What is left of the rest of the map under a hovered node, and under a selection. */
const HOVER_OPACITY = 0.5;
const SELECTION_OPACITY = 0.25;
/** The edges and neighbours of more selected nodes would hide the selection itself. */
const MOST_IN_FOCUS = 16;

export class MapView {
  /** @type {Focus[]} */
  #selected = [];
  /**
   * The selection instead, if it is large.
   * @type {number[]}
   */
  #crowd = [];
  /** @type {Focus | null} */
  #hovered = null;
  #isSaving = false;
  /** The changes of appearance that are under way. */
  #restyled = Promise.resolve();

  /**
   * @param {Archive} archive
   * @param {Graph} graph
   * @param {Appearance} appearance
   * @param {string} family
   * @param {MapOptions} options
   */
  constructor(archive, graph, appearance, family, options) {
    const { header } = graph;
    this.archive = archive;
    this.graph = graph;
    this.appearance = appearance;
    this.family = family;
    this.options = options;
    const camera = new Camera(graph);
    this.camera = camera;
    /** @type {MapState} */
    this.start = { x: camera.x, y: camera.y, zoom: 1, ...stillState(header) };
    this.state = this.start;

    const reveal = (/** @type {number} */ node) => this.#reveal(node);
    this.search = searchBox(graph, () => this.appearance.sizes.ranking, reveal);
    this.legend = new Legend(header, (change) => this.set(change), options.hasMenus ?? true);
    const parts = { search: this.search.root, legend: this.legend.root, family };
    this.panels = new Panels(graph, parts, {
      zoom: (factor) => this.set({ zoom: camera.zoom * factor }),
      home: () => this.set({ x: this.start.x, y: this.start.y, zoom: 1 }),
      switchTheme: () => this.set({ theme: this.state.theme === "dark" ? "light" : "dark" }),
      save: () => this.#save(),
      copyLink: options.link && (() => this.#copyLink()),
      clear: () => this.set({ selection: [] }),
    });
    this.overlay = new Overlay(this.panels.overlay, family);
    this.frames = new Frames(this.panels.canvas, this.panels.layers, {
      view: () => camera.view,
      scene: () => this.#scene(),
      paintOverlay: (scene) => this.#paintOverlay(scene),
      report: (share) => this.panels.showProgress(share),
    });
    this.observer = new ResizeObserver(() => this.#resize());
  }

  /** @param {HTMLElement} parent */
  attach(parent) {
    const { panels, legend, camera } = this;
    const { embedded = false } = this.options;
    panels.root.classList.toggle("embedded", embedded);
    panels.showTheme(this.state.theme);
    parent.append(panels.host);
    legend.root.open = this.graph.header.legend && !panels.isNarrow;
    // The map is fitted beside the legend, so that needs its rows first.
    legend.colors.show(this.appearance.theme, this.appearance.colors.coloring, []);
    legend.root.addEventListener("toggle", () => this.frames.redrawOverlay());
    this.#resize();
    this.observer.observe(panels.root);
    /** @type {GestureHooks} */
    const hooks = {
      moved: () => this.set({ x: camera.x, y: camera.y, zoom: camera.zoom }),
      hover: (point) => this.#hover(point),
      choose: (point, reach, adds) => this.#choose(this.#currentScene().pick(point, reach), adds),
      lasso: (outline, isFinished) => this.#lasso(outline, isFinished),
    };
    followPointers(panels.stage, camera, hooks, () => !embedded || panels.root.matches(":focus-within"));
    followKeys(panels.stage, camera, hooks, embedded);
    panels.root.addEventListener("keydown", (event) => {
      const isTyping = event.target === this.search.input;
      if (event.key === "Escape" && isTyping) panels.stage.focus();
      else if (event.key === "Escape") this.set({ selection: [] });
      if (event.key !== "/" || isTyping) return;
      event.preventDefault();
      this.search.input.focus();
      this.search.input.select();
    });
  }

  /**
   * Resolves once the map has taken the change, which it shows in the next frames.
   * @param {Partial<MapState>} change
   */
  set(change) {
    const { camera, graph, options, state: was } = this;
    const state = changed(graph.header, was, change);
    const differs = (/** @type {(keyof MapState)[]} */ ...parts) =>
      parts.some((part) => state[part] !== was[part] && JSON.stringify(state[part]) !== JSON.stringify(was[part]));
    camera.moveTo(state.x, state.y, state.zoom);
    this.state = Object.assign(state, { x: camera.x, y: camera.y, zoom: camera.zoom });
    if (differs("selection")) {
      const nodes = nodesCalled(graph, state.selection);
      this.#crowd = nodes.length > MOST_IN_FOCUS ? nodes : [];
      this.#selected = this.#crowd.length ? [] : nodes.map((node) => this.#focusOn(node));
      state.selection = nodes.map((node) => graph.ids.text(node));
      this.#showSelection();
    }
    if (differs("x", "y", "zoom")) {
      this.#hover(null);
      this.panels.showProgress(0);
      this.frames.moved();
    }
    if (differs("theme", "color", "size", "hidden", "hiddenEdges", "edges", "labels")) {
      this.panels.showProgress(0);
      this.#restyled = this.#restyled.then(() => this.#restyle());
    }
    if (differs("selection")) options.onSelect?.([...state.selection]);
    options.onChange?.(structuredClone(state));
    return this.#restyled;
  }

  /** Resolves once the screen shows the present state with all its edges. */
  async drawn() {
    await this.#restyled;
    await this.frames.shown(true);
  }

  async png() {
    const { panels, frames, family } = this;
    this.#isSaving = true;
    this.#hover(null);
    frames.redraw();
    try {
      await this.drawn();
      const layers = { map: panels.canvas, overlay: panels.overlay, opacity: Number(panels.canvas.style.opacity) };
      const options = { family, legend: this.legend.root.open, state: this.state };
      return await snapshot(/** @type {Scene} */ (frames.scene), layers, options);
    } finally {
      this.#isSaving = false;
      frames.redraw();
    }
  }

  remove() {
    this.observer.disconnect();
    this.frames.stop();
    this.panels.host.remove();
  }

  #resize() {
    const { root, free } = this.panels;
    const [width, height] = [root.clientWidth || 1, root.clientHeight || 1];
    if (this.frames.scene && width === this.camera.width && height === this.camera.height) return;
    this.camera.resize(width, height, free);
    this.frames.redraw();
  }

  #scene() {
    const { view } = this.camera;
    const side = Math.max(view.width, view.height);
    const ratio = Math.min(Math.max(devicePixelRatio, this.#isSaving ? SAVED_SIDE / side : 0), CANVAS_SIDE / side);
    const scene = new Scene(this.graph, this.appearance, view, ratio);
    this.legend.show(scene, this.state);
    return scene;
  }

  async #restyle() {
    this.appearance = await readAppearance(this.archive, this.graph, this.state, this.appearance.sizes);
    this.panels.showTheme(this.appearance.theme);
    this.#showSelection();
    this.frames.redraw();
  }

  /** @param {Scene} scene */
  #paintOverlay(scene) {
    const { panels } = this;
    const [focus, hasSelection] = [[...this.#selected], this.state.selection.length > 0];
    if (this.#hovered && !focus.includes(this.#hovered)) focus.unshift(this.#hovered);
    panels.canvas.style.opacity = String(hasSelection ? SELECTION_OPACITY : focus.length ? HOVER_OPACITY : 1);
    panels.overlay.ariaLabel = `Labels: ${this.overlay.paint(scene, focus, this.#crowd, panels.taken).join(", ")}`;
  }

  #showSelection() {
    const last = this.#selected.at(-1);
    const count = this.#crowd.length ? [element("h2", {}, `${counted(this.#crowd.length, "node")} selected`)] : [];
    this.panels.showCard(last ? fullCard(this.graph, this.appearance, last, (node) => this.#reveal(node)) : count);
    this.frames.redrawOverlay();
  }

  /**
   * @param {number} node
   * @returns {Focus}
   */
  #focusOn(node) {
    const known = [this.#hovered, ...this.#selected].find((focus) => focus?.node === node);
    return known ?? { node, edges: edgesAt(this.graph, node) };
  }

  /** The scene of the present view, which the screen may not show yet. */
  #currentScene() {
    const [{ view }, { scene }] = [this.camera, this.frames];
    const isCurrent = scene && scene.view.left === view.left && scene.view.top === view.top;
    return isCurrent ? scene : new Scene(this.graph, this.appearance, view, 1);
  }

  /** @param {Point | null} point */
  #hover(point) {
    const { brief, stage } = this.panels;
    const node = point && !this.#isSaving ? this.#currentScene().pick(point, MOUSE_REACH) : -1;
    if (node !== (this.#hovered?.node ?? -1)) {
      this.#hovered = node < 0 ? null : this.#focusOn(node);
      brief.replaceChildren(...(this.#hovered ? briefCard(this.graph, this.appearance, this.#hovered) : []));
      stage.classList.toggle("on-node", node >= 0);
      this.frames.redrawOverlay();
    }
    brief.hidden = node < 0 || this.#hovered === this.#selected.at(-1);
    if (point && !brief.hidden) this.panels.placeBrief(point);
  }

  /**
   * @param {number} node
   * @param {boolean} adds whether it joins the selection, or leaves it if it is there
   */
  #choose(node, adds) {
    const kept = adds ? this.state.selection : [];
    const id = node < 0 ? null : this.graph.ids.text(node);
    const others = kept.filter((other) => other !== id);
    this.set({ selection: id === null || others.length < kept.length ? others : [...kept, id] });
    this.panels.brief.hidden = true;
  }

  /**
   * Shows an outline, or adds the nodes within it to the selection.
   * @param {Point[]} outline
   * @param {boolean} isFinished
   */
  #lasso(outline, isFinished) {
    this.#hover(null);
    this.panels.showLasso(isFinished ? [] : outline);
    if (!isFinished) return;
    const nodes = this.#currentScene().within(outline);
    this.set({ selection: [...this.state.selection, ...nodes.map((node) => this.graph.ids.text(node))] });
  }

  /**
   * Selects a node, shows its group, and moves to where most of its neighbours are in view.
   * @param {number} node
   */
  #reveal(node) {
    const { graph, camera } = this;
    const { x, y, ends } = graph;
    const others = this.#focusOn(node).edges.map((edge) => ends[2 * edge] + ends[2 * edge + 1] - node);
    const distances = Float64Array.from(others, (other) => Math.hypot(x[other] - x[node], y[other] - y[node])).sort();
    const reach = distances[Math.floor(0.8 * distances.length)] * camera.homeScale;
    const fitting = (0.36 * Math.min(camera.width, camera.height)) / reach || camera.zoom;
    const zoom = clamp(fitting, 1, Math.max(Math.sqrt(graph.nodeCount) / 6, 1));
    const hidden = this.state.hidden.filter((row) => row !== this.appearance.colors.rowOf(node));
    // On a phone the card covers the bottom.
    const lift = this.panels.isNarrow ? (0.14 * camera.height) / (zoom * camera.homeScale) : 0;
    this.set({ x: x[node], y: y[node] + lift, zoom, hidden, selection: [graph.ids.text(node)] });
    // A phone's keyboard would cover the node.
    if (this.panels.isNarrow) this.search.input.blur();
  }

  async #save() {
    if (this.#isSaving) return;
    this.panels.say("Drawing the PNG…");
    const href = URL.createObjectURL(await this.png());
    Object.assign(document.createElement("a"), { href, download: `${this.options.name ?? "map"}.png` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.panels.say("");
  }

  async #copyLink() {
    const link = this.options.link?.() ?? "";
    try {
      await navigator.clipboard.writeText(link);
      this.panels.say("The link to this view is copied.");
    } catch {
      this.panels.say("The address bar has the link to this view.");
    }
  }
}
