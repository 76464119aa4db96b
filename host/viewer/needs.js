// A pet's needs and its activity, whether they are built in or a mod registered them.

import { lookUp, remember } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { State } from "viewer/scene.js" */
/**
 * @typedef {object} Need
 * @property {string} key Its attribute, or for a registered one, its place in `life:needs`.
 * @property {string} label
 * @property {number} best The end at which it is met: 0 or 100.
 * @property {number} value
 */

/** The built-in guests' needs, and the end at which each is best. */
const BUILT_IN = { energy: 100, hunger: 100, thirst: 100, bladder: 0, mood: 100, hygiene: 100 };
const LEGENDS_KEPT = 64;

/** @type {Map<string, [name: string, entry: any][]>} */
const legends = new Map();

/** @param {unknown} value @returns {value is Record<string, any>} */
const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Any guest that drives the pet may have written it, so it could be anything. @param {string} text */
function readLegend(text) {
  try {
    const legend = JSON.parse(text);
    return isTable(legend) ? Object.entries(legend).filter(([, entry]) => isTable(entry)) : [];
  } catch {
    return [];
  }
}

/** A value that the legend lacks is left over from a mod that isn't loaded. @param {State} state @returns {Need[]} */
function registeredNeeds({ "life:needs": values, "life:legend": legend }) {
  if (!isTable(values) || typeof legend !== "string") return [];
  return remember(legends, legend, () => readLegend(legend), LEGENDS_KEPT).map(([name, { label, best }]) => ({
    key: `life:needs.${name}`,
    label: typeof label === "string" && label ? label : wordsOf(name),
    best: best === 0 ? 0 : 100,
    value: lookUp(values, name),
  }));
}

/** @param {State} state @returns {Need[]} */
export function needsOf(state) {
  const builtIn = Object.entries(BUILT_IN).map(([key, best]) => ({ key, label: key, best, value: state[key] }));
  const all = [...builtIn, ...registeredNeeds(state)];
  return all.filter(({ value }) => typeof value === "number" && value >= 0 && value <= 100);
}

/** What its guest says it is doing. `activity` can't name a mod's, and is `idle` meanwhile. @param {State} state */
export function activityOf({ "life:activity": registered, activity }) {
  if (typeof registered === "string" && registered) return registered;
  return typeof activity === "string" ? activity : undefined;
}
