// Values that outlast the world, shared with every host that uses the same database. It needs the grant `store`.
// Nothing waits for the database: using a key watches it, and the event `stored` follows once it has loaded.

import * as check from "./check.js";
import * as host from "./host.js";

/** @import { Json, NotAsync } from "./types.js" */

/**
 * While it is `loading`, `value` holds only what has been merged here.
 * @param {string} key
 * @returns {{value: Json, version: number, loading: boolean}}
 */
export function get(key) {
  const { value, version, loading } = host.store.get(check.text(key, "key"));
  return { value: JSON.parse(value ?? "null"), version: Number(version), loading };
}

/**
 * Sets some keys of an object, and removes those that are null. It works while loading, and keeps other hosts' edits.
 * @param {string} key
 * @param {Record<string, Json>} patch
 */
export function merge(key, patch) {
  host.store.merge(check.text(key, "key"), check.jsonObject(patch, "patch"));
}

/**
 * Replaces a value. It is refused with `unavailable` while loading, and with `conflict` at another version.
 * @param {string} key
 * @param {Json} value Null removes it.
 * @param {number} expected
 */
export function put(key, value, expected) {
  const text = check.json(value, "value");
  host.store.put(check.text(key, "key"), text === "null" ? null : text, BigInt(check.u53(expected, "expected")));
}

/**
 * Replaces a value with one worked out from it. It is refused as `put` is.
 * @param {string} key
 * @param {(value: Json) => NotAsync} change
 */
export function update(key, change) {
  const { value, version } = get(key);
  const changed = check.notAsync(check.callable(change, "change")(value));
  // A forgotten `return` would otherwise delete the value.
  if (changed === undefined) throw new TypeError("`change` must return the new value, or null to remove it");
  put(key, changed, version);
}

/**
 * Stops watching a key. Its writes are still saved.
 * @param {string} key
 */
export function unwatch(key) {
  host.store.unwatch(check.text(key, "key"));
}
