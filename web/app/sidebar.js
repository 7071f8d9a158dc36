// The panel beside the map: the graph, its notes, and every setting.

import { button, element } from "../map/dom.js";
import { part, pickFiles } from "./dom.js";
import { jobFields, pictureFields, readFields, viewFields } from "./fields.js";
import { Form } from "./form.js";
import { describeGraph, describeJob, showNote } from "./notes.js";
import { GEOGRAPHIC, jobsOf, measureOf, withValue } from "./settings.js";

/** @import { Catalog, JobReport, Kind, Loaded, Value } from "../engine/springfield_web.js" */
/** @import { Actions, Note } from "./notes.js" */
/** @import { Settings } from "./settings.js" */

/**
 * What a run has told so far.
 * @typedef {object} Findings
 * @property {Loaded | null} loaded
 * @property {Note[]} notes
 * @property {JobReport[]} reports
 *
 * @typedef {object} Hooks
 * @property {(change: (settings: Settings) => Partial<Settings>) => void} change
 * @property {(choose: (files: File[]) => File[]) => void} changeFiles
 * @property {(extension: string) => void} save
 */

const SAVES = {
  png: "A picture of the whole graph",
  svg: "The same as a vector drawing",
  html: "The live map as one file, with all its data",
  gexf: "The graph with positions, colours and measures, for Gephi",
  csv: "A table of the nodes, with positions and measures",
};

export class Sidebar {
  /** @type {Map<Kind, {root: HTMLElement, form: Form, result: HTMLElement}>} */
  #jobs = new Map();
  /** @type {Settings["source"] | null} */
  #source = null;
  #hasGraph = false;

  /**
   * @param {Catalog} catalog
   * @param {Hooks} hooks
   */
  constructor(catalog, hooks) {
    const form = (/** @type {"read" | "view" | "picture"} */ group) =>
      new Form((name, value) => hooks.change((now) => ({ [group]: withValue(now[group], name, value) })));
    const folded = (/** @type {string} */ title, /** @type {Form} */ { root }) =>
      element("details", {}, element("summary", {}, title), root);
    this.catalog = catalog;
    this.hooks = hooks;
    this.forms = { read: form("read"), view: form("view"), picture: form("picture") };
    this.reading = folded("How the file is read", this.forms.read);
    this.saves = Object.entries(SAVES).map(([extension, title]) =>
      button({ title }, () => hooks.save(extension), extension.toUpperCase()),
    );
    part("view").append(this.forms.view.root);
    part("saves").append(...this.saves);
    part("more").append(this.reading, folded("How it is drawn", this.forms.picture));
  }

  /**
   * @param {Settings} settings
   * @param {Findings} findings
   * @param {boolean} canSave
   */
  show(settings, { loaded, notes, reports }, canSave) {
    const { catalog, forms } = this;
    if (settings.source !== this.#source) this.#showSource(settings.source);
    this.#hasGraph = loaded !== null;
    part("counts").textContent = loaded ? describeGraph(loaded) : "";
    forms.read.show(readFields(loaded), settings.read);
    forms.view.show(viewFields(catalog, loaded, settings.view), settings.view);
    forms.picture.show(pictureFields(loaded), settings.picture);
    for (const save of this.saves) save.ariaDisabled = String(!canSave);

    const reportOf = (/** @type {Kind} */ kind) => reports.find((report) => report.name === kind.job);
    const kinds = [...new Set([...catalog.layouts.filter(reportOf), ...jobsOf(catalog, settings)])];
    for (const [kind, { root }] of this.#jobs) if (!kinds.includes(kind)) root.remove();
    for (const kind of kinds) {
      const [{ root, form, result }, report] = [this.#job(kind), reportOf(kind)];
      form.show(jobFields(kind), settings.options[kind.name] ?? {});
      result.textContent = report ? describeJob(report) : "";
      if (!root.isConnected) part("jobs")[catalog.layouts.includes(kind) ? "prepend" : "append"](root);
    }
    part("notes").replaceChildren(...notes.map((note) => element("li", {}, ...showNote(note, this.actions))));
  }

  /** @type {Actions} */
  actions = (option, value, job) => {
    if (option === "nodes" && this.#hasGraph) return { label: "Add a node table", act: () => this.#pickTable() };
    if (option === "nodes") return { label: "the node table of another file", act: () => this.#takeAsTable() };
    if (option === "projection") return this.actions("layout", GEOGRAPHIC);
    const jobs = [...this.#jobs].filter(([kind, { root }]) => root.isConnected && kind.job === (job ?? kind.job));
    const forms = [...Object.values(this.forms), ...jobs.reverse().map(([, { form }]) => form)];
    const control = forms.map((form) => form.controls.get(option)).find(Boolean);
    if (!control) return null;
    const act = () => {
      control.reveal();
      if (value !== null && value !== undefined) control.change(value);
    };
    return { label: control.describe(value), act };
  };

  /** @param {Settings["source"]} source */
  #showSource(source) {
    const [graph, table] = source.files;
    const link = (/** @type {string} */ text, /** @type {() => void} */ act) => button({ class: "link" }, act, text);
    const { changeFiles } = this.hooks;
    const hadFocus = part("table").matches(":focus-within");
    this.#source = source;
    this.reading.hidden = !graph;
    part("name").textContent = source.name;
    part("credit").textContent = source.credit ?? "";
    part("table").replaceChildren();
    if (table) {
      const swap = link("Swap the files", () => changeFiles((files) => files.toReversed()));
      const remove = link("Remove", () => changeFiles(([graph]) => [graph]));
      part("table").append("Nodes from ", element("bdi", {}, table.name), ". ", remove, swap);
    } else if (graph) {
      part("table").append(link("Add a node table…", () => this.#pickTable()));
    }
    if (hadFocus) part("name").focus();
  }

  #pickTable() {
    pickFiles("node-file", ([table]) => this.hooks.changeFiles(([graph]) => [graph, table]));
  }

  /** For a file that was opened as the graph. */
  #takeAsTable() {
    const { changeFiles } = this.hooks;
    if (this.#source?.files.length === 2) changeFiles((files) => files.toReversed());
    else pickFiles("node-file", ([graph]) => changeFiles(([table]) => [graph, table]));
  }

  /** @param {Kind} kind */
  #job(kind) {
    const known = this.#jobs.get(kind);
    if (known) return known;
    const { change } = this.hooks;
    const isLayout = this.catalog.layouts.includes(kind);
    const form = new Form((name, value) =>
      change(({ options, view }) => ({
        options: { ...options, [kind.name]: withValue(options[kind.name] ?? {}, name, value) },
        // A layout that was chosen automatically has only its defaults.
        view: isLayout ? { ...view, layout: kind.name } : view,
      })),
    );
    const isOther = (/** @type {[string, Value]} */ [, column]) => measureOf(this.catalog, column) !== kind;
    const remove = () => {
      part("name").focus();
      change(({ measures, options, view }) => ({
        options: { ...options, [kind.name]: {} },
        measures: measures.filter((name) => name !== kind.name),
        view: Object.fromEntries(Object.entries(view).filter(isOther)),
      }));
    };
    const result = element("small");
    const summary = element("summary", {}, isLayout ? kind.name : kind.job, " ", result);
    const root = element(
      "details",
      {},
      summary,
      form.root,
      isLayout ? "" : button({ class: "link" }, remove, "Remove"),
    );
    this.#jobs.set(kind, { root, form, result });
    return { root, form, result };
  }
}
