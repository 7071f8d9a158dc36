// The large part of the page: the map or the running layout, and over them the progress or what went wrong.

import { element } from "../map/dom.js";
import { mount } from "../map/mount.js";
import { part } from "./dom.js";
import { Preview } from "./preview.js";

/** @import { Bytes } from "../engine/springfield_web.js" */
/** @import { LiveMap } from "../map/mount.js" */
/** @import { MapState } from "../map/state.js" */

export class Stage {
  preview = new Preview(/** @type {HTMLCanvasElement} */ (part("preview")));
  /** @type {{map: LiveMap, holder: HTMLElement} | null} */
  #mounted = null;
  /** @type {MapState["theme"]} */
  theme = "dark";

  get selection() {
    return this.#mounted?.map.state().selection ?? [];
  }

  /**
   * Puts a map in the place of the last one, with what the visitor has set there.
   * @param {Bytes} bytes
   * @param {{name: string, keepsView: boolean, signal: AbortSignal}} options
   */
  async showMap(bytes, { name, keepsView, signal }) {
    const { x, y, zoom = 1, selection, edges, labels } = this.#mounted?.map.state() ?? {};
    const state = { theme: this.theme, selection, edges, labels, ...(keepsView && zoom !== 1 && { x, y, zoom }) };
    const holder = part("maps").appendChild(element("div"));
    const onChange = (/** @type {MapState} */ { theme }) => {
      this.theme = document.documentElement.dataset.theme = theme;
    };
    const mounting = mount(holder, bytes, { name, state, onChange, hasMenus: false });
    const map = await mounting.finally(() => holder.hasChildNodes() || holder.remove());
    const hadFocus = this.#mounted?.holder.matches(":focus-within");
    const unwanted = signal.aborted ? { map, holder } : this.#mounted;
    unwanted?.map.remove();
    unwanted?.holder.remove();
    signal.throwIfAborted();
    this.#mounted = { map, holder };
    if (hadFocus) map.focus();
  }

  removeMap() {
    this.#mounted?.map.remove();
    this.#mounted?.holder.remove();
    this.#mounted = null;
  }

  /**
   * @param {string} doing
   * @param {number | null} share of it that is done, if that is known
   */
  showProgress(doing, detail = "", share = null) {
    this.#hide("problem");
    part("status").hidden = false;
    // A screen reader would repeat it.
    if (part("doing").textContent !== doing) part("doing").textContent = doing;
    part("detail").textContent = detail;
    if (share === null) part("progress").removeAttribute("value");
    else part("progress").setAttribute("value", String(share));
  }

  showRest() {
    this.preview.hide();
    this.#hide("status");
    this.#hide("problem");
  }

  /**
   * @param {(Node | string)[]} reason
   * @param {{isFault: boolean, canUndo: boolean}} options
   */
  showProblem(reason, { isFault, canUndo }) {
    this.showRest();
    part("problem").hidden = false;
    part("problem").classList.toggle("fault", isFault);
    part("reason").replaceChildren(...reason);
    part("undo").hidden = !canUndo;
  }

  /** @param {string} id */
  #hide(id) {
    if (part(id).matches(":focus-within")) part("name").focus();
    part(id).hidden = true;
  }
}
