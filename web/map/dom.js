// Builds elements. Children that are strings become text, so nothing from a graph is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * @param {Record<string, string>} attributes
 * @param {(event: MouseEvent) => void} action
 * @param {(Node | string)[]} children
 */
export function button(attributes, action, ...children) {
  const made = element("button", { type: "button", ...attributes }, ...children);
  made.addEventListener("click", action);
  return made;
}

/**
 * A disc or a line with round ends, centred in a column of some width.
 * @param {string} color
 */
export function swatch(color, width = 10, height = 10, column = 10) {
  const made = element("i");
  const [across, down, margin] = [width, height, (column - width) / 2].map((length) => `${length}px`);
  Object.assign(made.style, { background: color, width: across, height: down, marginInline: margin });
  return made;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun, plural = `${noun}s`) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;
}
