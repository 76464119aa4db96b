// Attributes' names and values, to and from the WIT's.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import * as host from "./host.js";

/** @import { Value } from "./types.js" */

/** @type {Map<string, number>} */
const handles = new Map();

/** @param {string} attribute */
export function handleOf(attribute) {
  let handle = handles.get(attribute);
  if (handle === undefined) {
    handle = host.entity.attribute(check.text(attribute, "attribute"));
    handles.set(attribute, handle);
  }
  return handle;
}

/** @type {(value: Value, name: string) => Wit.Value} */
export function toWit(value, name) {
  if (value === null) return { tag: "none" };
  if (typeof value === "boolean") return { tag: "flag", val: value };
  if (typeof value === "number") return { tag: "number", val: value };
  if (typeof value === "string") return { tag: "text", val: check.text(value, name) };
  if (value instanceof Entity) return { tag: "entity", val: value.id };
  if (value instanceof Map) return { tag: "counts", val: countsToWit(value, name) };
  if (Array.isArray(value)) return { tag: "words", val: check.list(value, name, check.text) };
  if (typeof value?.x === "number") return { tag: "position", val: check.position(value, name) };
  return check.fail(value, name, "null, a boolean, number, string, Entity, position, array of strings or Map of counts");
}

/** @type {(counts: Map<string, number>, name: string) => [string, number][]} */
function countsToWit(counts, name) {
  return Array.from(counts, ([item, count]) => [check.text(item, `${name}'s key`), check.u32(count, `${name}.${item}`)]);
}

/** @type {(value: Wit.Value) => Value} */
export function fromWit(value) {
  if (value.tag === "none") return null;
  if (value.tag === "entity") return new Entity(value.val);
  return value.tag === "counts" ? new Map(value.val) : value.val;
}

/** @type {(numbers: Record<string, number>, name: string) => Wit.Value} */
export function numbersToWit(numbers, name) {
  for (const [key, number] of Object.entries(check.object(numbers, name))) check.number(number, `${name}.${key}`);
  return { tag: "text", val: check.json(numbers, name) };
}

/**
 * They travel as JSON text, so only the caller knows that they aren't just text.
 * @type {(value: Wit.Value, attribute: string) => Record<string, number>}
 */
export function numbersFromWit(value, attribute) {
  if (value.tag === "none") return {};
  if (value.tag === "text" && value.val.startsWith("{")) return JSON.parse(value.val);
  return check.fail(attribute, "attribute", "one that holds numbers");
}
