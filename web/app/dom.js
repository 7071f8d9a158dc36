// The parts of index.html.

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Has the visitor choose files through one of the page's inputs.
 * @param {string} id
 * @param {(files: File[]) => void} take
 */
export function pickFiles(id, take) {
  const input = /** @type {HTMLInputElement} */ (part(id));
  input.onchange = () => {
    const files = [...(input.files ?? [])];
    // The same file may be chosen again, after it has been edited.
    input.value = "";
    if (files.length) take(files);
  };
  input.click();
}
