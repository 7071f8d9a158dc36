// The elements of a map, and where they lie.

import { hex } from "./color.js";
import { button, counted, element } from "./dom.js";
import { STYLES } from "./styles.js";

/** @import { Box } from "./camera.js" */
/** @import { Theme } from "./format.js" */
/** @import { Point } from "./gestures.js" */
/** @import { Graph } from "./graph.js" */

/**
 * @typedef {object} Actions
 * @property {(factor: number) => void} zoom
 * @property {() => void} home
 * @property {() => void} switchTheme
 * @property {() => void} save
 * @property {(() => void) | undefined} copyLink
 * @property {() => void} clear
 */

/** Up to this width the controls lie above and below the map, as the style sheet has it. */
const NARROW = 700;
const KEYS = "Arrows move, + and − zoom, 0 shows all, Enter picks the middle node, / searches, Esc clears.";

export class Panels {
  #noticeTimer = 0;

  /**
   * @param {Graph} graph
   * @param {{search: HTMLElement, legend: HTMLDetailsElement, family: string}} parts
   * @param {Actions} actions
   */
  constructor({ header, nodeCount, edgeCount }, { search, legend, family }, actions) {
    const tool = (/** @type {string} */ text, /** @type {string} */ title, /** @type {() => void} */ action) =>
      button({ title, "aria-label": title, class: text.length > 1 ? "" : "step" }, action, text);
    const summary = `A map of ${counted(nodeCount, "node")} and ${counted(edgeCount, "edge")}`;
    this.header = header;
    this.legend = legend;
    this.canvas = element("canvas");
    this.overlay = element("canvas", { role: "img" });
    this.lasso = element("div", { class: "lasso", hidden: "" });
    this.layers = element("div", { class: "layers" }, this.canvas, this.overlay);
    this.stage = element(
      "div",
      { class: "stage", tabindex: "0", role: "application", "aria-label": summary, "aria-describedby": "keys" },
      this.layers,
      this.lasso,
      element("p", { class: "panel keys", id: "keys" }, KEYS),
    );
    this.head = element("div", { class: "head" }, header.title ? element("h1", {}, header.title) : "", search);
    this.themeButton = tool("Theme", "Switch the theme", actions.switchTheme);
    this.tools = element(
      "div",
      { class: "panel tools" },
      tool("+", "Zoom in", () => actions.zoom(2)),
      tool("−", "Zoom out", () => actions.zoom(0.5)),
      tool("Fit", "Fit the whole map", actions.home),
      this.themeButton,
      actions.copyLink ? tool("Link", "Copy a link to this view", actions.copyLink) : "",
      tool("PNG", "Save as PNG", actions.save),
    );
    this.close = button({ class: "close", "aria-label": "Clear the selection" }, actions.clear, "×");
    this.card = element("section", { class: "panel card", "aria-label": "Selected node", hidden: "" });
    this.brief = element("div", { class: "panel brief", role: "tooltip", hidden: "" });
    this.notice = element("p", { class: "panel notice", role: "status" });
    this.progress = element("div", { class: "progress" });
    const caption = element("p", { class: "caption" }, nodeCount ? (header.caption ?? "") : "The graph has no nodes.");
    const panels = [this.stage, this.head, this.card, legend, this.tools, caption, this.brief, this.notice];
    this.root = element("div", { class: "map" }, ...panels, this.progress);
    this.root.style.setProperty("--family", family);
    /** Its shadow root keeps the styles of the map and of the page around it apart. */
    this.host = element("div", { class: "springfield-map" });
    this.host.style.height = "100%";
    this.host.attachShadow({ mode: "open" }).append(element("style", {}, STYLES), this.root);
  }

  get isNarrow() {
    return this.root.clientWidth <= NARROW;
  }

  /**
   * The part of the screen that the whole map is fitted to.
   * @returns {Box}
   */
  get free() {
    const { clientWidth: right, clientHeight: bottom } = this.root;
    if (this.isNarrow) return { left: 0, top: 12 + this.head.offsetHeight, right, bottom: bottom - 46 };
    const title = this.head.querySelector("h1")?.offsetHeight;
    return {
      left: this.header.legend ? 12 + Math.max(this.legend.offsetWidth, 224) : 0,
      top: title ? title + 12 : 0,
      right,
      bottom,
    };
  }

  /**
   * The parts of the screen that labels keep out of.
   * @returns {Box[]}
   */
  get taken() {
    const { x, y } = this.root.getBoundingClientRect();
    return [...this.head.children, this.tools, this.legend, this.card].map((panel) => {
      const { left, top, right, bottom } = panel.getBoundingClientRect();
      return { left: left - x, top: top - y, right: right - x, bottom: bottom - y };
    });
  }

  /** @param {Theme} theme */
  showTheme(theme) {
    const { background, text, quietText } = this.header.palettes[theme];
    for (const [name, color] of Object.entries({ background, text, quiet: quietText })) {
      this.root.style.setProperty(`--${name}`, hex(color));
    }
    this.root.style.colorScheme = theme;
    this.themeButton.textContent = theme === "dark" ? "Light" : "Dark";
  }

  /** @param {HTMLElement[]} content none to close it */
  showCard(content) {
    const hadFocus = this.card.matches(":focus-within");
    this.card.replaceChildren(this.close, ...content);
    this.card.hidden = content.length === 0;
    this.card.scrollTop = 0;
    if (hadFocus) (this.card.hidden ? this.stage : this.close).focus();
  }

  /**
   * Moves the brief card beside `point`, on the side where it fits.
   * @param {Point} point
   */
  placeBrief({ x, y }) {
    const { brief, root } = this;
    const left = x + 16 + brief.offsetWidth < root.clientWidth ? x + 16 : x - 16 - brief.offsetWidth;
    const top = Math.min(y + 16, root.clientHeight - brief.offsetHeight - 4);
    Object.assign(brief.style, { left: `${Math.max(left, 0)}px`, top: `${Math.max(top, 0)}px` });
  }

  /** @param {Point[]} outline none to hide it */
  showLasso(outline) {
    this.lasso.hidden = outline.length === 0;
    this.lasso.style.clipPath = `polygon(evenodd, ${outline.map(({ x, y }) => `${x}px ${y}px`)})`;
  }

  /** @param {number} share of the edges that is drawn */
  showProgress(share) {
    this.progress.style.width = share < 1 ? `${100 * share}%` : "0";
    this.host.ariaBusy = String(share < 1);
  }

  /** @param {string} text */
  say(text) {
    this.notice.textContent = text;
    clearTimeout(this.#noticeTimer);
    this.#noticeTimer = window.setTimeout(() => this.notice.replaceChildren(), 3000);
  }
}
