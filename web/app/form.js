// Controls for a set of options.

import { element } from "../map/dom.js";

/** @import { Value, Values } from "../engine/springfield_web.js" */

/**
 * @typedef {[value: Value, label: string, group?: string]} Choice
 *
 * @typedef {object} Field
 * @property {string} name the option's
 * @property {string} label
 * @property {"flag" | "number" | "choice" | "text"} type
 * @property {Choice[]} [choices] for text, they are suggestions
 * @property {string} [unset] what it shows without a value
 * @property {string} [hint]
 */

let lastId = 0;

export class Form {
  root = element("div");
  /** @type {Map<string, Control>} */
  controls = new Map();

  /** @param {(name: string, value: Value | undefined) => void} change */
  constructor(change) {
    this.change = change;
  }

  /**
   * Controls that it has already are kept, and with them the focus.
   * @param {Field[]} fields
   * @param {Values} values
   */
  show(fields, values) {
    for (const field of fields) {
      let control = this.controls.get(field.name);
      if (!control) {
        control = new Control(field, (value) => this.change(field.name, value));
        this.controls.set(field.name, control);
        this.root.append(control.root);
      }
      control.show(field, values[field.name]);
    }
  }
}

export class Control {
  #shownChoices = "";
  /** @type {Value | undefined} */
  #value;

  /**
   * @param {Field} field
   * @param {(value: Value | undefined) => void} change
   */
  constructor(field, change) {
    const id = `field${++lastId}`;
    const type = { flag: "checkbox", number: "number", text: "text", choice: "" }[field.type];
    const common = { id, "aria-describedby": `${id}-hint` };
    this.field = field;
    this.change = change;
    this.input = type ? element("input", { ...common, type, step: "any" }) : element("select", common);
    this.hint = element("small", { id: `${id}-hint` });
    this.list = type ? element("datalist", { id: `${id}-list` }) : this.input;
    this.root = element("div", { class: "field" }, element("label", { for: id }, field.label), this.input, this.hint);
    if (field.type === "text") {
      this.input.setAttribute("list", this.list.id);
      this.root.append(this.list);
    }
    this.input.addEventListener("change", () => change(this.#read()));
  }

  /**
   * @param {Field} field
   * @param {Value | undefined} value
   */
  show(field, value) {
    const { input } = this;
    this.field = field;
    this.hint.textContent = field.hint ?? "";
    const choices = JSON.stringify([field.choices, field.unset]);
    if (choices !== this.#shownChoices) this.list.replaceChildren(...this.#options());
    this.#shownChoices = choices;
    if (input instanceof HTMLSelectElement) {
      input.value = value === undefined ? "" : JSON.stringify(value);
    } else {
      Object.assign(input, { checked: value === true, placeholder: field.unset ?? "" });
      // What is being typed stays.
      if (value !== this.#value || !input.matches(":focus")) input.value = String(value ?? "");
    }
    this.#value = value;
  }

  /**
   * What to call it, with this value or without one.
   * @param {Value | null | undefined} value
   */
  describe(value) {
    const { label, type, choices } = this.field;
    if (value === null || value === undefined || type === "flag") return label;
    return `${label}: ${choices?.find((choice) => choice[0] === value)?.[1] ?? value}`;
  }

  reveal() {
    this.root.closest("details")?.setAttribute("open", "");
    this.input.focus();
  }

  #options() {
    const { type, choices = [], unset = "automatic" } = this.field;
    if (type !== "choice") return choices.map(([value]) => element("option", { value: String(value) }));
    const inGroup = (/** @type {string | undefined} */ name) =>
      choices.flatMap(([value, label, group]) =>
        group === name ? [element("option", { value: JSON.stringify(value) }, label)] : [],
      );
    const groups = [...new Set(choices.map((choice) => choice[2]))];
    const listed = groups.flatMap((label) =>
      label ? [/** @type {HTMLElement} */ (element("optgroup", { label }, ...inGroup(label)))] : inGroup(label),
    );
    return [element("option", { value: "" }, unset), ...listed];
  }

  /** @returns {Value | undefined} */
  #read() {
    const { input } = this;
    if (input.type === "checkbox") return /** @type {HTMLInputElement} */ (input).checked || undefined;
    if (input.value === "") return undefined;
    if (input.type === "number") return Number(input.value);
    return input.type === "text" ? input.value : JSON.parse(input.value);
  }
}
