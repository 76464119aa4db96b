// Reads a command's JSON Schema as fields to fill in. It is a guest's, so it may hold anything. The host does the
// checking: this only helps, and falls back on typed JSON.

import { lookUp } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { Choice, Field } from "viewer/playground/fields.js" */
/** @typedef {Record<string, any>} Schema */
/** @typedef {{entities: Choice[], species: Choice[], chosen?: string}} Offers What the world has to pick from. */

/** References may go round in a circle, and alternatives may multiply. */
const [MOST_STEPS, MOST_FIELDS] = [200, 40];
const SCALARS = ["string", "number", "integer", "boolean"];
/** The property in which a form's context comes back. It isn't a player's to give. */
const CONTEXT = "context";

/** @param {unknown} value @returns {Schema} */
const tableOf = (value) => (typeof value === "object" && value !== null && !Array.isArray(value) ? value : {});

/** @param {unknown} value @returns {any[]} */
const listOf = (value) => (Array.isArray(value) ? value : []);

/** @param {unknown} value */
const textOf = (value) => (typeof value === "string" && value ? value : undefined);

/** @param {unknown} value */
const numberOf = (value) => (typeof value === "number" ? value : undefined);

/** @param {Schema} schema */
const typesOf = ({ type }) => [type ?? []].flat().filter((name) => name !== "null");

/** @param {Schema} schema */
const isOnlyNull = (schema) => schema.const === null || (schema.type !== undefined && !typesOf(schema).length);

/** @param {unknown} root @param {string} pointer Such as `#/$defs/pet`. */
function follow(root, pointer) {
  const steps = pointer.split("/").slice(1).map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));
  return steps.reduce((place, step) => lookUp(Object(place), step), root);
}

/**
 * The plain schemas of which a value must fit one, with references followed. Null is left out: a blank stands for it.
 * @param {unknown} root @param {unknown} start @returns {Schema[]}
 */
function alternativesOf(root, start) {
  let steps = 0;
  /** @param {unknown} given @returns {Schema[]} */
  const expand = (given) => {
    if (++steps > MOST_STEPS) return [{}];
    const { $ref, allOf, anyOf, oneOf, ...own } = tableOf(given);
    if (listOf(allOf).length > 1) return [{}];
    const inner = textOf($ref) ? [follow(root, $ref)] : listOf(allOf ?? anyOf ?? oneOf);
    if (!inner.length) return isOnlyNull(own) ? [] : [own];
    return inner.flatMap(expand).map((each) => ({ ...own, ...each }));
  };
  return expand(start);
}

/** @param {Schema[]} alternatives @returns {Choice[] | undefined} Unless some other value would do. */
function choicesOf(alternatives) {
  if (!alternatives.every((schema) => "const" in schema || Array.isArray(schema.enum))) return undefined;
  const values = alternatives.flatMap((schema) => ("const" in schema ? [schema.const] : schema.enum));
  return values.flatMap((value) => (value === null ? [] : { value, label: textOf(value) ?? JSON.stringify(value) }));
}

/** @param {Schema} schema @returns {Partial<Field>} */
function numberInput({ minimum, maximum }, isWhole = false) {
  const [min, max] = [numberOf(minimum), numberOf(maximum)];
  const example = [min !== undefined && `from ${min}`, max !== undefined && `up to ${max}`].filter(Boolean).join(" ");
  return { sort: "number", min: min && isWhole ? Math.ceil(min) : min, max, step: isWhole ? 1 : undefined, example };
}

/** @param {Schema[]} alternatives @param {boolean} isRequired @param {Offers} offers @returns {Partial<Field>} */
function inputOf(alternatives, isRequired, offers) {
  const [first = {}] = alternatives;
  const choices = choicesOf(alternatives);
  if (choices?.length) return { sort: "choice", choices };

  const types = new Set(alternatives.flatMap((schema) => (typesOf(schema).length ? typesOf(schema) : ["any"])));
  /** @param {string[]} names */
  const isOnly = (names) => types.size > 0 && [...types].every((type) => names.includes(type));
  if (isOnly(["boolean"])) {
    // A box can't be left blank.
    if (isRequired) return { sort: "flag" };
    return { sort: "choice", choices: [{ value: true, label: "yes" }, { value: false, label: "no" }] };
  }
  if (isOnly(["integer", "number"])) return numberInput(alternatives.length > 1 ? {} : first, isOnly(["integer"]));
  if (!isOnly(SCALARS) || !types.has("string")) {
    return { sort: "json", example: isOnly(["array"]) ? "JSON: [ … ]" : isOnly(["object"]) ? "JSON: { … }" : "JSON" };
  }
  if (first.format === "petwright:entity") {
    return { sort: "choice", choices: offers.entities, ...(isRequired && { value: offers.chosen }) };
  }
  if (first.format === "species") return { sort: "text", choices: offers.species };
  return { sort: "text", maxLength: alternatives.length > 1 ? undefined : numberOf(first.maxLength) };
}

/** Whether a control can show a value. @param {Partial<Field>} input @param {unknown} value */
function canHold({ sort, choices = [] }, value) {
  if (sort === "choice") return choices.some((choice) => choice.value === value);
  return typeof value === lookUp({ flag: "boolean", number: "number", text: "string", json: "object" }, sort ?? "");
}

/** @param {unknown} schema */
export const takesNothing = (schema) => alternativesOf(schema, schema).length === 0;

/** Whether it is the answer to a form, and so of no use without one. @param {unknown} schema */
export function needsContext(schema) {
  return alternativesOf(schema, schema).some(({ required }) => listOf(required).includes(CONTEXT));
}

/**
 * The fields of a command's arguments, or undefined if they can only be typed as JSON.
 * @param {unknown} root @param {Offers} offers @returns {Field[] | undefined}
 */
export function fieldsOf(root, offers) {
  const shapes = alternativesOf(root, root);
  if (takesNothing(root)) return [];
  const [{ properties, required, additionalProperties }] = shapes;
  const entries = Object.entries(tableOf(properties));
  const isListed = properties !== undefined || additionalProperties === false;
  if (shapes.length > 1 || !isListed || entries.length > MOST_FIELDS) return undefined;

  return entries.filter(([key]) => key !== CONTEXT).map(([key, schema]) => {
    const alternatives = alternativesOf(root, schema);
    const about = { ...(alternatives.length === 1 && alternatives[0]), ...tableOf(schema) };
    const isRequired = listOf(required).includes(key);
    const input = inputOf(alternatives, isRequired, offers);
    const value = canHold(input, about.default) ? (about.default ?? undefined) : input.value;
    const label = textOf(about.title) ?? wordsOf(key);
    const ifBlank = isRequired ? "refused" : "left out";
    return { sort: "json", ...input, key, label, value, ifBlank, help: textOf(about.description) };
  });
}
