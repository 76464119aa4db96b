// The boxes that a block is made of when it isn't a cube. They are written in sixteenths, for a block that faces north.

import { lookUp } from "viewer/maths.js";

/** @import { Material } from "viewer/art/materials.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Form } from "viewer/block-forms.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Block } from "viewer/terrain.js" */
/** @typedef {{key: string, build: (m: Model) => void}} Ornament A model that stands in the middle of a box's floor. */
/**
 * @typedef {object} Box In blocks, from the least corner of its cell.
 * @property {Vec} min
 * @property {Vec} max
 * @property {Material} material
 * @property {Ornament} [ornament] What is drawn in its place.
 */
/**
 * @typedef {object} Subject A block to make boxes for.
 * @property {Block} block
 * @property {Form} form
 * @property {Material} material
 * @property {boolean[]} joins Whether there is something to join to the north, east, south and west.
 * @property {boolean} isOnItsLike Whether the block below has the same name.
 */
/** @typedef {(subject: Subject) => Box[]} Maker */

export const COMPASS = ["north", "east", "south", "west"];
const QUARTERS = { north: 0, east: 1, south: 2, west: 3 };

/** @param {Material} material @param {Vec} min @param {Vec} max @returns {Box} */
export const box = (material, min, max) => ({ material, min: min.map((n) => n / 16), max: max.map((n) => n / 16) });

/**
 * A box in the middle of its cell.
 * @param {Material} material @param {number} width @param {number} bottom @param {number} top
 */
export const column = (material, width, bottom, top) =>
  box(material, [8 - width / 2, bottom, 8 - width / 2], [8 + width / 2, top, 8 + width / 2]);

/** A block's bottom and top, in sixteenths. @param {Form} form */
export const heightsOf = ({ bottom, top }) => [bottom * 16, Math.min(top, 1) * 16];

/** How many quarter turns clockwise from north a block faces. @param {Block} block */
export function facingOf({ facing, rotation }, usual = 0) {
  if (typeof rotation === "number") return (Math.round(rotation / 4) + 2) & 3;
  return lookUp(QUARTERS, String(facing).toLowerCase()) ?? usual;
}

/** @param {number} quarters Clockwise, as seen from above. @param {Box[]} boxes @returns {Box[]} */
export function turned(quarters, boxes) {
  if (!quarters) return boxes;
  const once = boxes.map(({ min, max, ...rest }) => ({
    ...rest,
    min: [1 - max[2], min[1], min[0]],
    max: [1 - min[2], max[1], max[0]],
  }));
  return turned(quarters - 1, once);
}

/** Turns what a maker makes to face as its block does. @param {Maker} make @returns {Maker} */
export const facing = (make) => (subject) => turned(facingOf(subject.block), make(subject));

/** The order to paint boxes in, if they don't run through each other. @param {Box[]} boxes */
export function farFirst(boxes) {
  const isBehind = (/** @type {Box} */ a, /** @type {Box} */ b) => a.max.some((high, axis) => high <= b.min[axis]);
  const [left, sorted] = [[...boxes], /** @type {Box[]} */ ([])];
  while (left.length) {
    const next = left.findIndex((one) => !left.some((other) => isBehind(other, one) && !isBehind(one, other)));
    sorted.push(...left.splice(Math.max(0, next), 1));
  }
  return sorted;
}
