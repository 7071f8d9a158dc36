// All that the visitor has chosen, and the request that it stands for. Settings are never changed in place.

/** @import { Catalog, Kind, Request, Value, Values } from "../engine/springfield_web.js" */

/**
 * @typedef {object} Source
 * @property {string} name
 * @property {File[]} files the graph, and then its table of nodes
 * @property {string} [generator] in place of files, as a scene has it
 * @property {string} [credit]
 */

/**
 * @typedef {object} Settings
 * @property {Source} source
 * @property {Values} read
 * @property {Values} view `layout`, `color` and `size`
 * @property {Values} picture the picture's other options
 * @property {string[]} measures the kinds that have been computed, which stay until they are removed
 * @property {Record<string, Values>} options of each kind of job
 */

/** The `layout` that places nodes by their latitudes and longitudes. */
export const GEOGRAPHIC = "geographic";
/** A file is in the module's memory twice, beside its graph, and that memory has 4 GiB. */
const MOST_BYTES = 1e9;
const NODE_TABLE = /(^|[^a-z])(nodes?|vertices|nodelist|members|people|attributes)([^a-z]|$)|\.v(\.gz|\.zst)?$/i;
const ENDS = /\b(source|src|from)\b.*\b(target|dst|to)\b/i;
const EDGE_TABLE = /edge|link|\.(e|gexf|graphml|gml|dot|gv|json|net|mtx|npz)(\.gz|\.zst)?$/i;

/**
 * @param {Source} source
 * @param {Partial<Settings>} chosen
 * @returns {Settings}
 */
export function settingsFor(source, chosen = {}) {
  return { source, read: {}, view: {}, picture: {}, measures: [], options: {}, ...chosen };
}

/**
 * The first file is the graph.
 * @param {File[]} files
 * @returns {Source}
 */
export function sourceOf(files) {
  const large = files.find((file) => file.size > MOST_BYTES);
  if (large) throw new Error(`${large.name} is over this page's limit of 1 GB; springfield's command line reads it`);
  if (files.length > 2) throw new Error(`these are ${files.length} files; open one graph, and at most one node table`);
  if (files[0].name === files[1]?.name) throw new Error(`both files are called ${files[0].name}; rename one`);
  return { name: files[0].name, files };
}

/**
 * With the likelier graph first: by their names and their first lines, or else the larger.
 * @param {File[]} files
 */
export async function graphFirst(files) {
  const ranked = files.map(async (file) => {
    // The engine says why a file cannot be read.
    const [line] = (
      await file
        .slice(0, 500)
        .text()
        .catch(() => "")
    ).split("\n");
    const signs = [EDGE_TABLE.test(file.name), !NODE_TABLE.test(file.name), ENDS.test(line), !/^\W*id\b/i.test(line)];
    return { file, rank: signs.filter(Boolean).length };
  });
  return (await Promise.all(ranked)).sort((a, b) => b.rank - a.rank || b.file.size - a.file.size).map((it) => it.file);
}

/** @param {File} file */
export function isNodeTable({ name }) {
  return NODE_TABLE.test(name) && !EDGE_TABLE.test(name);
}

/**
 * @param {Values} values
 * @param {string} name
 * @param {Value | undefined} value none for the default
 * @returns {Values}
 */
export function withValue(values, name, value) {
  const { [name]: _, ...others } = values;
  return value === undefined ? others : { ...others, [name]: value };
}

/**
 * @param {Catalog} catalog
 * @param {Value | undefined} column
 */
export function measureOf(catalog, column) {
  return catalog.measures.find((kind) => kind.columns.some(({ name }) => name === column));
}

/**
 * The layout, if one is named, and then the measures.
 * @param {Catalog} catalog
 * @param {Settings} settings
 * @returns {Kind[]}
 */
export function jobsOf(catalog, { view, measures }) {
  const shown = [view.color, view.size].map((column) => measureOf(catalog, column)?.name);
  const kinds = [...catalog.layouts, ...catalog.measures];
  const names = new Set([view.layout, ...measures, ...shown]);
  return [...names].flatMap((name) => kinds.filter((kind) => kind.name === name));
}

/**
 * @param {Catalog} catalog
 * @param {Settings} settings
 * @param {string} output
 * @returns {Request}
 */
export function requestFor(catalog, settings, output) {
  const { source, read, view, picture, options } = settings;
  const { layout, ...columns } = view;
  const [graph, nodes] = source.files;
  // The reader finds the vertices of an LDBC file itself.
  const bare = (/** @type {File} */ { name }) => name.replace(/\.(gz|zst)$/, "");
  const hasTable = nodes && !(/\.e$/.test(bare(graph)) && bare(nodes) === bare(graph).replace(/e$/, "v"));
  return {
    graph: source.generator ? { generator: source.generator } : { file: graph.name },
    read: hasTable ? { ...read, nodes: nodes.name } : read,
    jobs: jobsOf(catalog, settings).map(({ name }) => ({ kind: name, options: options[name] ?? {} })),
    picture: { ...picture, ...columns, ...(layout === GEOGRAPHIC && { projection: "Auto" }) },
    output,
  };
}

/**
 * Whether every node stays where it is, so that the view can too.
 * @param {Settings} a
 * @param {Settings} b
 */
export function placesAlike(a, b) {
  const causes = (/** @type {Settings} */ { source, read, view, options, picture }) => [
    source,
    read,
    view.layout,
    options[String(view.layout)],
    picture.latitude,
    picture.longitude,
  ];
  return causes(a).every((cause, index) => cause === causes(b)[index]);
}
