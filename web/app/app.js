// Keeps the map in step with the settings: each change runs their scene again, and the engine repeats no work.

import { part } from "./dom.js";
import { EngineError } from "./engine.js";
import { notesOnJob, notesOnReading, showNote } from "./notes.js";
import { jobsOf, placesAlike, requestFor, settingsFor, sourceOf } from "./settings.js";
import { Sidebar } from "./sidebar.js";
import { Stage } from "./stage.js";

/** @import { Bytes, Catalog } from "../engine/springfield_web.js" */
/** @import { Engine, Observer } from "./engine.js" */
/** @import { Settings } from "./settings.js" */
/** @import { Findings } from "./sidebar.js" */

/** The arrow keys pass through the choices of a menu, and only the one that they rest on should run. */
const CHANGE_DELAY = 200;

export class App {
  stage = new Stage();
  /** @type {Settings} */
  settings = settingsFor({ name: "", files: [] });
  /** @type {Findings} */
  #findings = { loaded: null, notes: [], reports: [] };
  /**
   * What the map on the stage is of.
   * @type {{settings: Settings, findings: Findings} | null}
   */
  #shown = null;
  /** @type {AbortController | null} */
  #running = null;
  /**
   * The extension of the file that could not be saved, if that is the problem on show.
   * @type {string | null}
   */
  #unsaved = null;

  /**
   * @param {Engine} engine
   * @param {Catalog} catalog
   */
  constructor(engine, catalog) {
    this.engine = engine;
    this.catalog = catalog;
    this.sidebar = new Sidebar(catalog, {
      change: (change) => this.#draw(this.#withSources({ ...this.settings, ...change(this.settings) }), CHANGE_DELAY),
      changeFiles: (choose) => this.changeFiles(choose),
      save: (extension) => this.#save(extension),
    });
    part("cancel").onclick = () => this.#cancel();
    part("again").onclick = () => (this.#unsaved ? this.#save(this.#unsaved) : this.#draw(this.settings));
    part("undo").onclick = () => this.#undo();
  }

  /** @param {Settings} settings */
  open(settings) {
    this.#running?.abort();
    this.engine.insist();
    this.stage.removeMap();
    this.stage.showRest();
    [this.#shown, this.#findings] = [null, { loaded: null, notes: [], reports: [] }];
    this.#draw(settings);
  }

  /**
   * Keeps the settings that do not depend on the table of nodes, if the graph stays.
   * @param {(files: File[]) => File[]} choose
   */
  changeFiles(choose) {
    const { source, read, view, picture, measures, options } = this.settings;
    const isNoColumn = (/** @type {[string, unknown]} */ [, value]) => !String(value).startsWith("column:");
    try {
      const next = sourceOf(choose(source.files));
      const { label, latitude, longitude, ...drawn } = picture;
      const { nodes_are, nodes_sheet, ...reading } = read;
      const kept = { view: Object.fromEntries(Object.entries(view).filter(isNoColumn)), measures, options };
      const isSameGraph = next.files[0] === source.files[0];
      this.open(settingsFor(next, isSameGraph ? { ...kept, read: reading, picture: drawn } : {}));
    } catch (error) {
      this.#fail(error);
    }
  }

  /**
   * Has a search that was given no source start from the selected node.
   * @param {Settings} settings
   */
  #withSources(settings) {
    const [[source], options] = [this.stage.selection, { ...settings.options }];
    // The automatic layout has only its defaults, on the stage and in saved files alike.
    if (!settings.view.layout) for (const { name } of this.catalog.layouts) delete options[name];
    for (const kind of jobsOf(this.catalog, settings)) {
      const needsSource = source !== undefined && kind.options.some((option) => option.name === "source");
      if (needsSource) options[kind.name] = { source, ...options[kind.name] };
    }
    return { ...settings, options };
  }

  /** @param {Settings} settings */
  #draw(settings, delay = 0) {
    this.settings = settings;
    return this.#run(settings, "map.mapdata", delay, async (bytes, signal) => {
      const keepsView = this.#shown !== null && placesAlike(this.#shown.settings, settings);
      await this.stage.showMap(bytes, { name: `${stemOf(settings)}-view`, keepsView, signal });
      const measures = jobsOf(this.catalog, settings).filter((kind) => this.catalog.measures.includes(kind));
      this.settings = { ...settings, measures: measures.map((kind) => kind.name) };
      this.#shown = { settings: this.settings, findings: this.#findings };
    });
  }

  /** @param {string} extension */
  #save(extension) {
    if (!this.#canSave) return;
    const { settings } = this;
    const hasRun = (/** @type {{job: string}} */ { job }) => this.#findings.reports.some(({ name }) => name === job);
    // Only a picture would bring the automatic layout along.
    const layout = this.catalog.layouts.find(hasRun);
    const view = layout ? { ...settings.view, layout: layout.name } : settings.view;
    const picture = { ...settings.picture, theme: this.stage.theme === "dark" ? "Dark" : "Light" };
    const download = `${stemOf(settings)}-${extension === "csv" ? "nodes" : "map"}.${extension}`;
    this.#run({ ...settings, view, picture }, `map.${extension}`, 0, async (bytes) => {
      const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
      Object.assign(document.createElement("a"), { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  /**
   * Runs a scene in place of any that is running.
   * @param {Settings} settings
   * @param {string} output
   * @param {number} delay
   * @param {(bytes: Bytes, signal: AbortSignal) => Promise<void>} finish
   */
  async #run(settings, output, delay, finish) {
    this.#running?.abort();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const lastStep = output.endsWith(".mapdata") ? "Drawing" : "Saving";
    this.stage.showProgress(settings.source.generator ? "Making the graph" : `Reading ${settings.source.name}`);
    this.#showSidebar();
    try {
      await new Promise((resolve) => setTimeout(resolve, delay));
      const request = requestFor(this.catalog, settings, output);
      await finish(await this.engine.run(request, settings.source.files, this.#observer(lastStep), signal), signal);
      this.stage.showRest();
    } catch (error) {
      if (!signal.aborted) this.#fail(error, lastStep === "Saving" ? output.slice("map.".length) : null);
    }
    if (signal.aborted) return;
    this.#running = null;
    this.#showSidebar();
  }

  /**
   * @param {string} lastStep what the engine does once no job is left
   * @returns {Observer}
   */
  #observer(lastStep) {
    /** @type {string | undefined} */
    let job;
    return (event) => {
      if (event.type === "preview") return this.stage.preview.show(event.points, event.ends);
      if (event.type === "progress") {
        const { phase, iteration, share } = event;
        job = event.job;
        const doing = this.catalog.layouts.some((kind) => kind.job === job) ? "Laying out" : `Computing ${job}`;
        const steps = [phase && `phase ${phase + 1}`, iteration && `iteration ${iteration}`].filter(Boolean).join(", ");
        return this.stage.showProgress(doing, share === null ? steps : `${Math.floor(100 * share)}%`, share);
      }
      if (event.type === "loaded") this.#findings = { loaded: event, notes: notesOnReading(event), reports: [] };
      if (event.type === "note") this.#findings.notes.push({ parts: event.parts, job });
      if (event.type === "finished") {
        job = event.report.name;
        this.#findings.reports.push(event.report);
        this.#findings.notes.push(...notesOnJob(event.report));
      }
      if (event.type !== "note") this.stage.showProgress(lastStep);
      this.#showSidebar();
    };
  }

  #cancel() {
    this.#unsaved = null;
    this.engine.insist();
    this.#undo();
    if (!this.#shown) this.stage.showProblem(["It was cancelled."], { isFault: false, canUndo: false });
  }

  #undo() {
    this.#running?.abort();
    this.#running = null;
    if (this.#shown) [this.settings, this.#findings] = [this.#shown.settings, this.#shown.findings];
    this.stage.showRest();
    this.#showSidebar();
  }

  /**
   * @param {unknown} error
   * @param {string | null} unsaved
   */
  #fail(error, unsaved = null) {
    this.#unsaved = unsaved;
    const parts = error instanceof EngineError ? error.parts : [{ text: /** @type {Error} */ (error).message }];
    this.stage.showProblem(showNote({ parts }, this.sidebar.actions), { isFault: true, canUndo: !!this.#shown });
  }

  get #canSave() {
    return !this.#running && this.#shown?.settings === this.settings;
  }

  #showSidebar() {
    this.sidebar.show(this.settings, this.#findings, this.#canSave);
  }
}

/** @param {Settings} settings */
function stemOf({ source }) {
  return source.name.replace(/(\.\w+)?(\.gz|\.zst)?$/i, "") || "graph";
}
