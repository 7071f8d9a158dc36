// Starts the map of an HTML file, and keeps its state in the address.

import { mount } from "./mount.js";
import { fromFragment, toFragment } from "./state.js";

/** Browsers refuse more frequent changes of the address. */
const ADDRESS_DELAY = 300;

/**
 * @param {HTMLElement} parent
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export async function startPage(parent, bytes) {
  let timer = 0;
  let link = () => location.href;
  const map = await mount(parent, bytes, {
    state: fromFragment(location.hash.slice(1)),
    name: new URLSearchParams(`path=${location.pathname}`).get("path")?.match(/([^/]+)\.html?$/i)?.[1],
    link: () => link(),
    onChange() {
      clearTimeout(timer);
      timer = window.setTimeout(() => link(), ADDRESS_DELAY);
    },
  });
  link = () => {
    const address = Object.assign(new URL(location.href), { hash: toFragment(map.state(), map.start) }).href;
    try {
      history.replaceState(null, "", address);
    } catch {
      // A frame with no address of its own, such as a notebook's, refuses.
    }
    return address;
  };
  addEventListener("hashchange", () => {
    map.set(map.start);
    map.set(fromFragment(location.hash.slice(1)));
  });
  if (window.top === window) map.focus();
  return map;
}
