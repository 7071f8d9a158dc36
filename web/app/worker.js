// Runs the WebAssembly module, away from the page's thread.

import { catalog, initSync, Runner, reportPanics } from "../engine/springfield_web.js";
import * as unpacker from "../unpack/springfield_unpack.js";

/** @import { Bytes, Catalog, Failure, Request, SceneEvent } from "../engine/springfield_web.js" */

/**
 * @typedef {{type: "start", module: WebAssembly.Module | null} | {type: "run", request: Request, files: File[] | null}
 *   | {type: "cancel"}} Command `files` take the place of the earlier ones
 * @typedef {{type: "preview", points: Float32Array, ends: Uint32Array | null}} Preview
 * @typedef {{type: "started", catalog: Catalog, module: WebAssembly.Module} | {type: "done", bytes?: Bytes}
 *   | {type: "failed", failure: Failure} | {type: "crashed", reason: string} | SceneEvent | Preview} Answer
 */

/** @type {Runner} */
let runner;
let cancel = () => {};

/**
 * @param {Answer} answer
 * @param {Transferable[]} transfer
 */
function send(answer, transfer = []) {
  postMessage(answer, { transfer });
}

/** @param {string} path */
async function download(path) {
  const response = await fetch(new URL(path, import.meta.url));
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${response.url}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function compile() {
  const paths = ["../unpack/springfield_unpack_bg.wasm", "../engine/springfield_web_bg.wasm.xz"];
  const [module, packed] = await Promise.all(paths.map(download));
  unpacker.initSync({ module });
  return WebAssembly.compile(unpacker.unpack(packed));
}

/** @param {WebAssembly.Module | null} known an earlier worker's */
async function start(known) {
  const module = known ?? (await compile());
  initSync({ module });
  reportPanics((reason) => send({ type: "crashed", reason }));
  runner = new Runner((points, ends) => send({ type: "preview", points, ends }, [points.buffer]));
  send({ type: "started", catalog: JSON.parse(catalog()), module });
}

/**
 * @param {Request} request
 * @param {File[] | null} files
 */
async function run(request, files) {
  const cancelled = new Promise((resolve) => {
    cancel = () => resolve(null);
  });
  try {
    if (files) {
      const names = files.map((file) => file.name);
      runner.setFiles(names, await Promise.all(files.map(contentOf)));
    }
    const bytes = await runner.run(JSON.stringify(request), (event) => send(JSON.parse(event)), cancelled);
    send({ type: "done", bytes }, bytes && [bytes.buffer]);
  } catch (error) {
    if (typeof error !== "string") throw error;
    send({ type: "failed", failure: JSON.parse(error) });
  }
}

/** @param {File} file */
async function contentOf(file) {
  try {
    return new Uint8Array(await file.arrayBuffer());
  } catch {
    const text = `${file.name} cannot be read: it is a folder, or has changed since it was chosen; open it again`;
    throw JSON.stringify({ parts: [{ text }], needsRestart: true });
  }
}

addEventListener("message", (/** @type {MessageEvent<Command>} */ { data }) => {
  if (data.type === "run") run(data.request, data.files);
  if (data.type === "cancel") cancel();
  if (data.type === "start") start(data.module);
});

// The module can end in any of its callbacks, and then no run would ever answer.
addEventListener("unhandledrejection", (event) => {
  event.preventDefault();
  send({ type: "crashed", reason: String(event.reason) });
});
