// Finds the figure for a species.

import { colourOf, INK } from "viewer/art/colour.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Species } from "viewer/scene.js" */
/**
 * @typedef {object} Look All that a figure's shape depends on.
 * @property {string} pose
 * @property {string} activity
 * @property {string} holding
 * @property {string} dye
 * @property {number} variant Picks among a species' coats.
 * @property {number} vigour From 0 to 1: how brightly it burns.
 * @property {boolean} isAsleep
 * @property {boolean} isBaby
 * @property {boolean} isWagging
 * @property {boolean} isPatted
 * @property {boolean} isPatting
 * @property {number} time In seconds.
 * @property {number | null} gait How far through a stride it is, in radians, if it is moving.
 */
/**
 * @typedef {object} Figure
 * @property {string} name
 * @property {(m: Model, look: Look) => void} build
 * @property {number} height In its own units.
 * @property {number} variants
 * @property {boolean} isThing Whether it is an item or a missile, and no creature.
 * @property {(species: Species) => number} scaleFor
 */

/** @param {string} kind */
export const isSpecies = (kind) => kind === "player";

/** @param {string} kind @param {Species} [species] @returns {Figure} */
export function figureOf(kind, { width, height } = { width: 0.6, height: 0.6 }) {
  /** @param {Model} m */
  const build = (m) => {
    const mark = m.ball([0, height / 2, 0], [width / 2, height / 2, width / 2], colourOf(kind));
    m.pair((side) => mark(side * 0.4, 0.3, 0.12, INK));
  };
  return { name: kind, build, height, variants: 1, isThing: kind === "item", scaleFor: () => 1 };
}
