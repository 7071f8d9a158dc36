// Describes a node: its attributes and its neighbours.

import { hex } from "./color.js";
import { button, counted, element, swatch } from "./dom.js";
import { shorten } from "./labels.js";

/** @import { Appearance } from "./appearance.js" */
/** @import { Graph } from "./graph.js" */
/** @import { Focus } from "./overlay.js" */

const BRIEF_ATTRIBUTES = 10;
const BRIEF_NEIGHBOURS = 6;
const LISTED_AT_ONCE = 200;

/**
 * A few lines to show beside the pointer.
 * @param {Graph} graph
 * @param {Appearance} appearance
 * @param {Focus} focus
 */
export function briefCard(graph, appearance, focus) {
  const attributes = attributesOf(graph, focus.node)
    .filter(([name]) => !/^[xyz]$/i.test(name))
    .slice(0, BRIEF_ATTRIBUTES);
  const lists = neighbourLists(graph, appearance, focus).map(({ heading, neighbours }) => {
    const names = neighbours.slice(0, BRIEF_NEIGHBOURS).map(([node]) => shorten(graph.name(node), 30));
    const rest = neighbours.length > names.length ? ", …" : "";
    return element("div", {}, element("h3", {}, heading), element("p", {}, names.join(", "), rest));
  });
  const table = attributeTable(attributes.map(([name, value]) => [name, shorten(value, 80)]));
  return [element("h2", {}, shorten(graph.name(focus.node), 80)), table, ...lists];
}

/**
 * Every attribute, and a button for every neighbour.
 * @param {Graph} graph
 * @param {Appearance} appearance
 * @param {Focus} focus
 * @param {(node: number) => void} choose
 */
export function fullCard(graph, appearance, focus, choose) {
  const row = (/** @type {[number, number[]]} */ [node, edges]) => {
    const parts = [swatch(hex(appearance.colors.own[node])), element("bdi", {}, graph.name(node))];
    return button({ class: "row" }, () => choose(node), ...parts, element("small", {}, describeEdges(graph, edges)));
  };
  const lists = neighbourLists(graph, appearance, focus).map(({ heading, neighbours }) => {
    const list = element("div", { role: "group", "aria-label": heading }, element("h3", {}, heading));
    const extend = (/** @type {number} */ start) => {
      const rows = neighbours.slice(start, start + LISTED_AT_ONCE).map(row);
      const end = start + rows.length;
      const more = button({ class: "row more" }, () => {
        more.remove();
        extend(end)[0].focus();
      });
      more.append(`Show more of the other ${(neighbours.length - end).toLocaleString("en")}`);
      list.append(...rows, end < neighbours.length ? more : "");
      return rows;
    };
    extend(0);
    return list;
  });
  return [element("h2", {}, graph.name(focus.node)), attributeTable(attributesOf(graph, focus.node)), ...lists];
}

/**
 * @param {Graph} graph
 * @param {number} node
 */
function attributesOf({ header, cells, ids }, node) {
  const all = header.columns.map(({ name }, index) => [name, index === header.label ? "" : cells[index]?.text(node)]);
  return /** @type {string[][]} */ ([["id", ids.text(node)], ...all].filter(([, value]) => value));
}

/** @param {string[][]} attributes */
function attributeTable(attributes) {
  return element(
    "dl",
    {},
    ...attributes.flatMap(([name, value]) => [element("dt", {}, name), element("dd", {}, value)]),
  );
}

/**
 * Each neighbour with the edges that join it, from the largest down. A directed graph has a list for each direction.
 * @param {Graph} graph
 * @param {Appearance} appearance
 * @param {Focus} focus
 */
function neighbourLists({ header, ends }, { sizes }, { node, edges }) {
  const list = (/** @type {number[]} */ sides, /** @type {(count: number) => string} */ heading) => {
    /** @type {Map<number, number[]>} */
    const joined = new Map();
    for (const edge of edges) {
      const side = sides.find((side) => ends[2 * edge + side] === node);
      if (side === undefined) continue;
      const other = ends[2 * edge + 1 - side];
      if (!joined.get(other)?.push(edge)) joined.set(other, [edge]);
    }
    return { heading: heading(joined.size), neighbours: [...joined].sort(([a], [b]) => sizes.byValue(a, b)) };
  };
  if (!header.edges.directed) return [list([0, 1], (count) => counted(count, "neighbour"))];
  return [list([0], (count) => `To ${counted(count, "node")}`), list([1], (count) => `From ${counted(count, "node")}`)];
}

/**
 * @param {Graph} graph
 * @param {number[]} edges between the same two nodes
 */
function describeEdges({ header, edgeCells }, edges) {
  const parts = edgeCells.map((cells, index) => {
    const values = edges.map((edge) => cells.text(edge)).filter(Boolean);
    const { name } = header.edges.columns[index];
    return values.length && name !== "id" ? `${name} ${shorten(values.join(", "), 60)}` : "";
  });
  return [edges.length > 1 ? counted(edges.length, "edge") : "", ...parts].filter(Boolean).join(" · ");
}
