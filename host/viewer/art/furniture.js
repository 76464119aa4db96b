// Blocks that have a shape of their own.

import { lookUp } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Block } from "viewer/terrain.js" */
/**
 * @typedef {object} Joins What is next to a block. The lists go +x, -x, +z, -z.
 * @property {boolean[]} alike
 * @property {boolean[]} walls
 * @property {boolean[]} rising Whether more of it climbs that way.
 * @property {boolean} above
 * @property {boolean} below
 */
/**
 * @typedef {object} Prop
 * @property {(m: Model, block: Block, joins: Joins, beat: number) => void} build About the middle of the cell's floor.
 * @property {number} height
 * @property {number} [seat] How high a creature in it, or on it, is drawn.
 * @property {boolean} [isFlat]
 * @property {boolean} [isAlight]
 */

/** @type {Prop} */
const LOW = { height: 0.25, seat: 0, build: (m) => m.drum([0, 0, 0], 0.35, 0.2, "#e2574c") };
/** @type {Record<string, Prop>} */
const PROPS = {
  food_bowl: LOW, water_bowl: LOW, pet_bed: LOW, litter_box: LOW, pee_pad: LOW, pet_mess: LOW,
  door: { height: 1, build: (m, { open }) => m.box([0, 0.5, 0], open ? [0.5, 0.5, 0.06] : [0.06, 0.5, 0.5], "#b98756") },
};

/** @param {string} name */
export const propOf = (name) => lookUp(PROPS, name);

/** @param {Model} m @param {string} name @param {Prop} prop */
export function sampleOf(m, name, prop) {
  prop.build(m, { block: name }, { alike: [], walls: [], rising: [], above: false, below: false }, 0);
}
