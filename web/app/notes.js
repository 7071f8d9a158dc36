// The engine's notes and errors in the page's words, with a button for each option that they name.

import { button, counted } from "../map/dom.js";

/** @import { JobReport, Loaded, Part, Value } from "../engine/springfield_web.js" */

/**
 * @typedef {object} Note
 * @property {Part[]} parts
 * @property {string} [job] the job that it is about
 *
 * @typedef {(option: string, value: Value | null | undefined, job?: string) => {label: string, act: () => void} | null} Actions
 */

/** What the library says to a programmer or on a command line, where it ends a piece of a message. */
const REWORDINGS = /** @type {const} */ ([
  [/\bpass( for example)? $/, "choose$1 "],
  [/\bpass (it|this) with $/, "use $1 as "],
  [/needs springfield's Cargo feature `\w+`, which is off$/, "is not read by this page; save the table as CSV"],
  [/use `springfield run`$/, "springfield's command line runs it"],
  [/open a new one and run the job again$/, "trying again opens a new one"],
]);

/**
 * @param {Note} note
 * @param {Actions} actions
 * @returns {(Node | string)[]}
 */
export function showNote({ parts, job }, actions) {
  const pieces = parts.flatMap(({ text, option, value }) => {
    const words = REWORDINGS.reduce((text, [old, better]) => text.replace(old, better), text);
    if (!option) return [words];
    const action = actions(option, value, job);
    const flag = `the command line's --${option.replaceAll("_", "-")}${typeof value === "number" ? ` ${value}` : ""}`;
    return [words, action ? button({ class: "link" }, action.act, action.label) : flag];
  });
  // The name of a file or of a column keeps its case.
  pieces[0] = String(pieces[0]).replace(/^(the|this|these|both|no|nodes|invalid|unknown|read|a) /, capitalised);
  return /[.?]\s*$/.test(String(pieces.at(-1))) ? pieces : [...pieces, "."];
}

/** @param {string} word */
function capitalised(word) {
  return word[0].toUpperCase() + word.slice(1);
}

/**
 * @param {Loaded} loaded
 * @returns {Note[]}
 */
export function notesOnReading({ summary, notes }) {
  const text = "the file does not say whether its edges have a direction, so they lead as listed; if not, choose ";
  const direction = summary?.direction_assumed ? [[{ text, option: "directed", value: false }]] : [];
  return [...direction, ...notes].map((parts) => ({ parts }));
}

/**
 * @param {JobReport} report
 * @returns {Note[]}
 */
export function notesOnJob({ name, stop, iterations }) {
  const text = `${name} was still changing after ${counted(iterations, "iteration")}; to go on, raise `;
  return stop === "iteration-cap" ? [{ parts: [{ text, option: "max_iterations" }], job: name }] : [];
}

/** @param {Loaded} loaded */
export function describeGraph({ nodes, edges, isDirected, summary }) {
  const counts = [counted(nodes, "node"), counted(edges, isDirected ? "directed edge" : "edge")];
  if (summary?.self_loops) counts.push(counted(summary.self_loops, "self-loop"));
  if (summary?.duplicate_edges) counts.push(counted(summary.duplicate_edges, "duplicate"));
  if (summary?.weights_are) counts.push(`weighted by ${summary.weights_are}`);
  return counts.join(", ");
}

/** @param {JobReport} report */
export function describeJob({ stop, iterations, remark }) {
  if (remark || stop === "completed") return remark ?? "";
  return `${stop === "iteration-cap" ? "stopped" : stop} after ${counted(iterations, "iteration")}`;
}
