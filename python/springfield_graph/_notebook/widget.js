// Shows a map in a notebook. Python puts the modules of web/map in place of the import.

import { mount } from "../../../web/map/mount.js";

/** @import { LiveMap } from "../../../web/map/mount.js" */
/** @import { MapState } from "../../../web/map/state.js" */

/**
 * The part of anywidget's model that this uses.
 * @typedef {object} Model
 * @property {((name: "_data" | "_png") => DataView<ArrayBuffer>) & ((name: "selection") => string[]) & ((name: "_ends_with_view") => boolean)} get
 * @property {(name: "selection", ids: string[]) => void} set
 * @property {() => void} save_changes
 * @property {(content: string) => void} send
 * @property {(event: string, listener: () => void) => void} on
 * @property {(event: string, listener: () => void) => void} off
 */

/** A browser gives a page about 16 WebGL contexts, and takes the oldest away for a further one. */
const MOST_LIVE_MAPS = 8;
/** Each widget loads its own copy of this code. */
const LIVE_OUTPUTS = Symbol.for("springfield.liveOutputs");
Reflect.set(globalThis, LIVE_OUTPUTS, Reflect.get(globalThis, LIVE_OUTPUTS) ?? new Set());
/**
 * From the one that was seen longest ago.
 * @type {Set<MapOutput>}
 */
const liveOutputs = Reflect.get(globalThis, LIVE_OUTPUTS);

/** The still picture, and over it the live map from when it scrolls into view. */
class MapOutput {
  isInView = false;
  /** @type {LiveMap | null} */
  #map = null;
  /** @type {Partial<MapState>} */
  #state = {};
  /** The starts and stops that are under way. */
  #changes = Promise.resolve();

  /**
   * @param {Model} model
   * @param {HTMLElement} parent
   */
  constructor(model, parent) {
    this.model = model;
    const src = URL.createObjectURL(new Blob([model.get("_png")], { type: "image/png" }));
    this.still = Object.assign(document.createElement("img"), { src, alt: "The map, as a still picture" });
    this.still.style.cssText = "flex: 1; min-height: 0; object-fit: contain";
    this.reason = document.createElement("div");
    this.holder = document.createElement("div");
    this.holder.style.cssText = "position: absolute; inset: 0";
    this.root = document.createElement("div");
    this.root.style.cssText = "position: relative; isolation: isolate; height: 100%; display: flex; flex-flow: column";
    this.root.append(this.still, this.reason, this.holder);
    parent.append(this.root);
    this.observer = new IntersectionObserver((entries) => {
      this.isInView = entries[entries.length - 1].isIntersecting;
      if (this.isInView) this.#start();
    });
    this.observer.observe(this.root);
  }

  showSelection = () => {
    this.#map?.set({ selection: this.model.get("selection") });
  };

  /** Frees the map's memory, and keeps its view for the next start. */
  stop() {
    liveOutputs.delete(this);
    this.#changes = this.#changes.then(() => {
      this.#state = this.#map?.state() ?? this.#state;
      this.#map?.remove();
      this.#map = null;
    });
  }

  remove() {
    this.observer.disconnect();
    this.stop();
    URL.revokeObjectURL(this.still.src);
    this.root.remove();
  }

  #start() {
    liveOutputs.delete(this);
    const unseen = [...liveOutputs].filter((output) => !output.isInView);
    for (const output of unseen.slice(0, Math.max(liveOutputs.size + 1 - MOST_LIVE_MAPS, 0))) output.stop();
    liveOutputs.add(this);
    this.#changes = this.#changes.then(() => this.#mount());
  }

  async #mount() {
    if (this.#map) return;
    const { model } = this;
    const data = model.get("_data");
    try {
      this.#map = await mount(this.holder, new Uint8Array(data.buffer, data.byteOffset, data.byteLength), {
        state: this.#state,
        embedded: true,
        onSelect: (ids) => this.#tell(ids),
      });
      this.showSelection();
    } catch (error) {
      const cause = error instanceof Error ? error.message : error;
      this.reason.textContent = `This is a still picture. The live map cannot start, as ${cause}.`;
    }
  }

  /** @param {string[]} ids */
  #tell(ids) {
    // A map that is starting reports the selection that it had when it stopped.
    if (!this.#map) return;
    this.model.set("selection", ids);
    this.model.save_changes();
  }
}

/**
 * Keeps the notebook from taking what is typed in the map as commands, such as "d d" to delete the cell. Those that
 * run a cell or save stay the notebook's. Returns how to undo this.
 * @param {HTMLElement} root
 */
function shareKeys(root) {
  const route = (/** @type {KeyboardEvent} */ event) => {
    const { key, altKey, ctrlKey, metaKey, shiftKey } = event;
    const isCommand = key === "Enter" ? altKey || ctrlKey || metaKey || shiftKey : key === "s" && (ctrlKey || metaKey);
    root.toggleAttribute("data-lm-suppress-shortcuts", !isCommand);
  };
  // JupyterLab listens on the document, and heeds that attribute.
  window.addEventListener("keydown", route, true);
  root.addEventListener("keydown", (event) => {
    if (root.hasAttribute("data-lm-suppress-shortcuts")) event.stopPropagation();
  });
  return () => window.removeEventListener("keydown", route, true);
}

export default {
  /** @param {{model: Model, el: HTMLElement}} view */
  render({ model, el }) {
    const output = new MapOutput(model, el);
    const restoreKeys = shareKeys(output.root);
    model.on("change:selection", output.showSelection);
    return () => {
      model.off("change:selection", output.showSelection);
      restoreKeys();
      output.remove();
      if (model.get("_ends_with_view")) model.send("removed");
    };
  },
};
