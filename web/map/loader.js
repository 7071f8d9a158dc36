// The only code that an HTML file has as plain text. It unpacks and starts the rest, or says why it cannot.

import { fromBase64, inflate } from "./unpack.js";

/** @import { startPage } from "./page.js" */

const part = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Takes bytes out of the document, which frees their text.
 * @param {string} id
 */
function takeBytes(id) {
  const holder = part(id);
  holder.remove();
  return fromBase64(holder.textContent);
}

async function load() {
  if (typeof DecompressionStream === "undefined") throw new Error("this browser is too old to unpack it");
  const code = new TextDecoder().decode(await inflate(takeBytes("code")));
  /** @type {HTMLScriptElement & {start?: typeof startPage}} */
  const script = document.createElement("script");
  script.text = `document.currentScript.start = (() => { "use strict"; ${code} return startPage; })();`;
  document.head.append(script);
  if (!script.start) throw new Error("this browser is too old to run it");
  const map = await script.start(part("map"), takeBytes("data"));
  part("still").remove();
  return map;
}

const loaded = load();
Object.assign(window, { springfield: loaded });
loaded.catch((error) => {
  part("reason").textContent = `This is a still picture. The live map cannot start, as ${error.message}.`;
});
