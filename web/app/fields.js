// The options that the page has controls for. Those of jobs come from the catalogue.

import { GEOGRAPHIC, measureOf } from "./settings.js";

/** @import { Catalog, Column, Kind, Loaded, Value, Values } from "../engine/springfield_web.js" */
/** @import { Choice, Field } from "./form.js" */

const FORMATS = {
  Csv: "CSV",
  EdgeList: "edge list",
  AdjacencyList: "adjacency list",
  Metis: "METIS",
  Dimacs: "DIMACS",
  Pajek: "Pajek",
  MatrixMarket: "Matrix Market",
  GraphMl: "GraphML",
  Gexf: "GEXF",
  Gml: "GML",
  Dot: "DOT",
  Json: "JSON",
  Sif: "SIF",
  Gdf: "GDF",
  Dl: "UCINET DL",
  Xgmml: "XGMML",
  Lgl: "LGL",
};
const DELIMITERS = { ",": "comma", ";": "semicolon", "\t": "tab", " ": "space", "|": "bar" };
const ENCODINGS = ["utf-8", "windows-1252", "windows-1251", "utf-16le", "shift_jis", "gb18030", "macintosh"];

/** @type {(name: string, label: string, choices: Choice[], unset?: string) => Field} */
const choice = (name, label, choices, unset) => ({ name, label, type: "choice", choices, unset });
/** @type {(name: string, label: string, suggestions?: string[], unset?: string | null) => Field} */
const text = (name, label, suggestions = [], unset = null) => {
  return { name, label, type: "text", choices: plain(suggestions), unset: unset ?? "" };
};
/** @type {(name: string, label: string) => Field} */
const flag = (name, label) => ({ name, label, type: "flag" });
/** @type {(names: string[]) => Choice[]} */
const plain = (names) => names.map((name) => [name, name]);
/** @type {(yes: string, no: string) => Choice[]} */
const either = (yes, no) => [true, false].map((value) => [value, value ? yes : no]);
/** @type {(columns?: Column[]) => string[]} */
const namesOf = (columns = []) => columns.map((column) => column.name);
/** @type {(columns?: Column[]) => Column[]} */
const numeric = (columns = []) => columns.filter((column) => column.isNumeric);

/**
 * @param {Loaded | null} loaded
 * @returns {Field[]}
 */
export function readFields(loaded) {
  const { source_column: source, target_column: target, weight_column: weight } = loaded?.summary ?? {};
  const columns = [source, target, weight, ...namesOf(loaded?.edgeColumns)].flatMap((name) => name ?? []);
  return [
    choice("directed", "Direction", either("directed", "undirected"), "as in the file"),
    choice("format", "Format", Object.entries(FORMATS)),
    choice("header", "First row", either("column names", "data")),
    choice("delimiter", "Delimiter", Object.entries(DELIMITERS)),
    text("encoding", "Encoding", ENCODINGS),
    flag("decimal_comma", "Decimal comma"),
    text("source_column", "Source column", columns, source),
    text("target_column", "Target column", columns, target),
    text("weight", "Weight column", columns, weight),
    choice("weights_are", "Weights are", Object.entries({ Strengths: "strengths", Lengths: "lengths" })),
    flag("no_weights", "Drop the weights"),
    flag("merge_edges", "Merge repeated edges"),
    flag("two_mode", "Two kinds of node"),
    text("nodes_are", "Kind in the node table"),
    text("sheet", "Sheet of edges"),
    text("nodes_sheet", "Sheet of nodes"),
  ];
}

/**
 * @param {Loaded | null} loaded
 * @returns {Field[]}
 */
export function pictureFields(loaded) {
  const [columns, weight] = [plain(namesOf(loaded?.columns)), loaded?.isWeighted ? ["weight"] : []];
  return [
    text("title", "Title"),
    choice(
      "label",
      "Labels",
      // Without the prefix, a column such as `degree` would be taken for the measure.
      namesOf(loaded?.columns).map((name) => [`column:${name}`, name]),
    ),
    flag("label_groups", "Name the groups"),
    choice("color_scale", "Colour scale", Object.entries({ Groups: "groups", Linear: "linear", Log: "logarithmic" })),
    choice("edge_color", "Edge colour", plain([...weight, ...namesOf(loaded?.edgeColumns)])),
    choice("edge_size", "Edge width", plain([...weight, ...namesOf(numeric(loaded?.edgeColumns))])),
    flag("arrows", "Arrows"),
    choice("framing", "Framing", [["All", "all nodes"]]),
    choice("overlap", "Overlap", Object.entries({ Move: "move apart", Allow: "allow" })),
    choice("latitude", "Latitude", columns),
    choice("longitude", "Longitude", columns),
  ];
}

/**
 * @param {Catalog} catalog
 * @param {Loaded | null} loaded
 * @param {Values} view
 * @returns {Field[]}
 */
export function viewFields(catalog, loaded, view) {
  const measures = catalog.measures.flatMap((kind) => kind.columns);
  /** @type {(name: string, label: string, own: Column[] | undefined, computed: {name: string}[]) => Field} */
  const byColumn = (name, label, own, computed) => ({
    ...choice(name, label, [
      ...namesOf(own).map((name) => /** @type {Choice} */ ([`column:${name}`, name, "Columns"])),
      ...computed.map(({ name }) => /** @type {Choice} */ ([name, name, "Measures"])),
    ]),
    hint: firstSentence(measureOf(catalog, view[name])?.doc ?? ""),
  });
  const layouts = plain(catalog.layouts.map((kind) => kind.name));
  const quantities = measures.filter((column) => !column.hasGroups);
  return [
    choice("layout", "Layout", [...layouts, [GEOGRAPHIC, "latitude and longitude"]]),
    byColumn("color", "Colour", loaded?.columns, measures),
    byColumn("size", "Size", numeric(loaded?.columns), quantities),
  ];
}

/**
 * @param {Kind} kind
 * @returns {Field[]}
 */
export function jobFields({ options }) {
  const spelled = (/** @type {Value} */ value) => (typeof value === "boolean" ? ["no", "yes"][+value] : String(value));
  return options.map(({ name, doc, type, choices, default: value }) => ({
    name,
    label: name[0].toUpperCase() + name.slice(1).replaceAll("_", " "),
    type: type === "flag" ? "choice" : type,
    choices: type === "flag" ? either("yes", "no") : plain(choices),
    unset: value === null ? undefined : `${spelled(value)} (default)`,
    hint: withoutMarkdown(doc),
  }));
}

/** @param {string} doc */
function firstSentence(doc) {
  return withoutMarkdown(doc).match(/^.*?\.(?= |$)/)?.[0] ?? "";
}

/** @param {string} doc */
function withoutMarkdown(doc) {
  return doc
    .replace(/\[([^\]]*)\](\([^)]*\))?/g, "$1")
    .replaceAll("`", "")
    .replace(/\s+/g, " ");
}
