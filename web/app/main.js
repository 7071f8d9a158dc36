// Starts the app, or says why it cannot, and takes the files and the samples that the visitor opens.

import { button, element } from "../map/dom.js";
import { App } from "./app.js";
import { part, pickFiles } from "./dom.js";
import { Engine } from "./engine.js";
import { showNote } from "./notes.js";
import { fetchSample, SAMPLES } from "./samples.js";
import { graphFirst, isNodeTable, settingsFor, sourceOf } from "./settings.js";

/** @import { Settings } from "./settings.js" */

const INSTEAD = "springfield's command line and Python package work without it";

/** @param {"welcome" | "work"} page */
function turnTo(page) {
  part("welcome").hidden = page !== "welcome";
  part("work").hidden = part("open").hidden = page !== "work";
  part("back").hidden = page === "work" || !part("name").textContent;
  part(page).querySelector("h1")?.focus();
}

/** @param {unknown} error */
function showObstacle(error) {
  part("obstacle").hidden = false;
  part("obstacle").replaceChildren(
    ...showNote({ parts: [{ text: /** @type {Error} */ (error).message }] }, () => null),
  );
}

async function describeAdapter() {
  if (!isSecureContext) throw new Error("this page needs WebGPU, which browsers give only to https:// and localhost");
  if (!navigator.gpu) {
    throw new Error(`this browser has no WebGPU, which the page computes with. Try a newer one; ${INSTEAD}`);
  }
  const adapter = await navigator.gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) {
    throw new Error(`this browser has WebGPU turned off, or not for this GPU. Look in its settings; ${INSTEAD}`);
  }
  const { description, vendor, architecture, isFallbackAdapter } = adapter.info ?? {};
  if (isFallbackAdapter) return "Running on a software driver, far slower than a GPU";
  return `Running on ${description || [vendor, architecture].join(" ").trim() || "your GPU"}`;
}

async function start() {
  const adapter = await describeAdapter();
  part("adapter").textContent = "Loading the engine…";
  const engine = new Engine();
  const app = new App(engine, await engine.start());
  part("adapter").textContent = adapter;
  return app;
}

/** @param {() => Settings | Promise<Settings>} choose */
async function open(choose) {
  try {
    part("welcome").ariaBusy = "true";
    const [settings, app] = await Promise.all([choose(), started]);
    part("obstacle").hidden = true;
    app.open(settings);
    turnTo("work");
  } catch (error) {
    turnTo("welcome");
    showObstacle(error);
  }
  part("welcome").ariaBusy = "false";
}

/** @param {File[]} files */
async function openFiles(files) {
  const app = part("work").hidden ? null : await started;
  if (app?.settings.source.files.length && files.length === 1 && isNodeTable(files[0])) {
    app.changeFiles(([graph]) => [graph, files[0]]);
  } else {
    open(async () => settingsFor(sourceOf(await graphFirst(files))));
  }
}

function followDrops() {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    part("drop").hidden = false;
  });
  addEventListener("dragleave", (event) => {
    part("drop").hidden ||= !event.relatedTarget;
  });
  addEventListener("drop", (event) => {
    part("drop").hidden = true;
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles([...event.dataTransfer.files]);
  });
}

const started = start();
part("obstacle").hidden = true;
part("ways").removeAttribute("disabled");
started.catch((error) => {
  part("ways").setAttribute("disabled", "");
  part("adapter").textContent = "";
  showObstacle(error);
});
for (const sample of SAMPLES) {
  const content = [element("b", {}, sample.name), element("small", {}, sample.about)];
  part("samples").append(button({}, () => open(() => fetchSample(sample)), ...content));
}
part("home").onclick = () => turnTo("welcome");
part("back").onclick = () => turnTo("work");
part("open").onclick = part("choose").onclick = () => pickFiles("files", openFiles);
followDrops();
