// The guest's own keyed state, kept with the world. One call's writes commit together, and a fault undoes them.

import * as check from "./check.js";
import * as host from "./host.js";

/** @import { Json } from "./types.js" */

/**
 * @param {string} key
 * @returns {Json} Null if there is no such row.
 */
export function get(key) {
  return JSON.parse(host.rows.get(check.text(key, "key")) ?? "null");
}

/**
 * @param {string} key
 * @param {Json} value Null removes the row.
 */
export function set(key, value) {
  const text = check.json(value, "value");
  host.rows.set(check.text(key, "key"), text === "null" ? null : text);
}

/**
 * The rows whose keys start with `prefix`, in key order.
 * @param {string} prefix
 * @returns {[string, Json][]}
 */
export function scan(prefix) {
  return host.rows.scan(check.text(prefix, "prefix")).map(([key, text]) => [key, JSON.parse(text)]);
}
