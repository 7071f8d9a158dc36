// The search box and its list of matches.

import { counted, element } from "./dom.js";
import { Finder } from "./finder.js";

/** @import { Graph } from "./graph.js" */

const MOST_MATCHES = 10;

/**
 * @param {Graph} graph
 * @param {() => Uint32Array} ranking
 * @param {(node: number) => void} choose
 */
export function searchBox(graph, ranking, choose) {
  const finder = new Finder(graph);
  const input = element("input", {
    type: "search",
    role: "combobox",
    placeholder: `Search ${counted(graph.nodeCount, "node")}`,
    "aria-label": "Search",
    "aria-controls": "matches",
    "aria-expanded": "false",
    autocomplete: "off",
    spellcheck: "false",
  });
  const list = element("div", { id: "matches", role: "listbox", "aria-label": "Matches" });
  const total = element("p", { role: "status" });
  const panel = element("div", { class: "panel matches", hidden: "" }, list, total);
  let [matches, active] = [/** @type {number[]} */ ([]), 0];

  const open = (/** @type {boolean} */ isOpen) => {
    panel.hidden = !isOpen;
    input.ariaExpanded = String(isOpen);
  };
  const activate = (/** @type {number} */ index) => {
    active = (index + matches.length) % matches.length || 0;
    for (const [at, option] of [...list.children].entries()) option.ariaSelected = String(at === active);
    input.setAttribute("aria-activedescendant", `match${active}`);
  };
  const take = (/** @type {number} */ node) => {
    open(false);
    choose(node);
  };
  const option = (/** @type {number} */ node, /** @type {number} */ index) => {
    const [name, id] = [graph.name(node), graph.ids.text(node)];
    const made = element("div", { id: `match${index}`, role: "option", class: "row" }, element("bdi", {}, name));
    if (name !== id) made.append(element("small", {}, id));
    made.addEventListener("click", () => take(node));
    return made;
  };
  const update = () => {
    const { nodes, count } = finder.find(input.value, ranking(), MOST_MATCHES);
    matches = nodes;
    list.replaceChildren(...nodes.map(option));
    total.textContent = counted(count, "match", "matches");
    activate(0);
    open(input.value.trim() !== "");
  };

  input.addEventListener("input", update);
  input.addEventListener("click", update);
  input.addEventListener("blur", () => open(false));
  // The box keeps the focus, or the list would close before the click.
  panel.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (panel.hidden) update();
    else if (step) activate(active + step);
    if (!step && matches.length) take(matches[active]);
  });
  return { root: element("div", { class: "search", role: "search" }, input, panel), input };
}
