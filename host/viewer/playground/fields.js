// The controls of a form or of a command's arguments: one for each sort of value.

import { el } from "viewer/dom.js";

/** @typedef {{value: unknown, label: string, group?: string}} Choice */
/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {keyof typeof INPUTS} sort
 * @property {any} [value] What it holds at first.
 * @property {"left out" | "refused"} [ifBlank] Without this, a blank is read like anything else.
 * @property {string} [help]
 * @property {string} [example]
 * @property {Choice[]} [choices] For text, these are only suggestions.
 * @property {number} [min]
 * @property {number} [max]
 * @property {number} [step]
 * @property {number} [maxLength]
 */
/**
 * @typedef {object} Input
 * @property {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} element
 * @property {() => unknown} read Throws what is wrong with it, to follow its label.
 * @property {() => string} [gauge] What to show beside it.
 */
/** @typedef {{key: string, row: HTMLElement, read: () => unknown}} Control It reads as undefined if left out. */

/** For the ids that tie a control to its label. */
let made = 0;

/** The host counts characters, where `length` would count an emoji twice. @param {string} text */
const lengthOf = (text) => [...text].length;

/** @param {Field} field @returns {Input} */
function flag({ value }) {
  const element = el("input", { type: "checkbox", checked: value === true });
  return { element, read: () => element.checked };
}

/** @param {Field} field @returns {Input} */
function choice({ value, choices = [] }) {
  const chosen = choices.findIndex((each) => each.value === value);
  const element = el("select", null, chosen < 0 && el("option", { value: "" }));
  /** @type {HTMLOptGroupElement | undefined} */
  let list;
  choices.forEach(({ label, group }, index) => {
    if (group && group !== list?.label) list = element.appendChild(el("optgroup", { label: group }));
    (list ?? element).append(el("option", { value: index, selected: index === chosen }, label));
  });
  return { element, read: () => choices[Number(element.value)].value };
}

/** @param {Field} field @returns {Input} */
function number({ value, min, max, step, sort, example }) {
  const type = sort === "slider" ? "range" : "number";
  // With no `min`, steps count from the `value` attribute, which is what `defaultValue` sets.
  const element = el("input", { type, min, max, step: step ?? "any", defaultValue: value, placeholder: example });
  const read = () => {
    const { rangeUnderflow, rangeOverflow, stepMismatch } = element.validity;
    if (Number.isNaN(element.valueAsNumber)) throw new Error("must be a number");
    if (rangeUnderflow) throw new Error(`must be at least ${min}`);
    if (rangeOverflow) throw new Error(`must be at most ${max}`);
    if (stepMismatch) throw new Error(`must go in steps of ${step} from ${min ?? value ?? 0}`);
    return element.valueAsNumber;
  };
  return { element, read, gauge: sort === "slider" ? () => element.value : undefined };
}

/** @param {Field} field @returns {Input} */
function text({ value, maxLength = Infinity, example }) {
  const element = el("input", { value: String(value ?? ""), autocomplete: "off", placeholder: example });
  const read = () => {
    if (lengthOf(element.value) > maxLength) throw new Error(`may have at most ${maxLength} characters`);
    return element.value;
  };
  return { element, read, gauge: maxLength < Infinity ? () => `${lengthOf(element.value)}/${maxLength}` : undefined };
}

/** @param {Field} field @returns {Input} */
function json({ value, example = "JSON" }) {
  const element = el("textarea", { value: JSON.stringify(value), rows: 2, spellcheck: false, placeholder: example });
  const read = () => {
    try {
      return JSON.parse(element.value);
    } catch (cause) {
      throw new Error(`must be JSON: ${/** @type {Error} */ (cause).message}`, { cause });
    }
  };
  return { element, read };
}

const INPUTS = { flag, choice, number, slider: number, text, json };

/** @param {Field} field @returns {Control} */
export function controlFor(field) {
  const { key, label, sort, value, ifBlank, help, choices } = field;
  const isRequired = ifBlank === "refused";
  const { element, read, gauge } = INPUTS[sort](field);
  const id = `field-${++made}`;
  Object.assign(element, { id, ariaRequired: String(isRequired) });
  const reading = el("output", { "aria-hidden": true }, gauge?.());
  if (gauge) element.addEventListener("input", () => (reading.value = gauge()));
  const caption = el("label", { htmlFor: id, class: isRequired ? "required" : "" }, label);
  const row = el("div", { class: "field" }, caption, element, reading);
  if (help) {
    row.append(el("small", { id: `${id}-help` }, help));
    element.setAttribute("aria-describedby", `${id}-help`);
  }
  if (sort === "text" && choices) {
    row.append(el("datalist", { id: `${id}-list` }, choices.map((each) => el("option", each))));
    element.setAttribute("list", `${id}-list`);
  }

  const atFirst = element.value;
  /** @param {string} problem */
  const complain = (problem) => {
    element.focus();
    return new Error(`${label} ${problem}`);
  };
  const readChecked = () => {
    if (ifBlank && element.value.trim() === "" && !element.validity.badInput) {
      if (isRequired) throw complain("is required");
      return undefined;
    }
    // A control may have rounded or tidied what it was given, which is no change of the player's.
    if (sort !== "flag" && element.value === atFirst) return value;
    try {
      return read();
    } catch (error) {
      throw complain(/** @type {Error} */ (error).message);
    }
  };
  return { key, row, read: readChecked };
}

/** What some controls hold, by key, without those left out. @param {Control[]} controls */
export function valuesOf(controls) {
  const entries = controls.map(({ key, read }) => /** @type {const} */ ([key, read()]));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
