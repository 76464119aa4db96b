// What there is to draw in a cell: a cube, a piece of furniture, or the boxes of one of Minecraft's blocks.

import { blockShapeOf } from "viewer/art/block-shapes.js";
import { farFirst } from "viewer/art/boxes.js";
import { propOf } from "viewer/art/furniture.js";
import { laidAlong, materialOf } from "viewer/art/materials.js";
import { formOf, isDoor, isInvisible } from "viewer/block-forms.js";
import { remember } from "viewer/maths.js";

/** @import { Box } from "viewer/art/boxes.js" */
/** @import { Prop } from "viewer/art/furniture.js" */
/** @import { Material } from "viewer/art/materials.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Block } from "viewer/terrain.js" */
/**
 * @typedef {object} Filling It has one of `material`, `prop` and `boxes`.
 * @property {Block} block
 * @property {Material} [material] That of a cube.
 * @property {Prop} [prop]
 * @property {(joins: boolean[], isOnItsLike: boolean) => Box[]} [boxes] Far ones first.
 * @property {boolean} [isWall] Whether it makes walls and roofs.
 * @property {boolean} [isJoined] Whether fences and panes reach for it.
 * @property {boolean} [isDoor]
 */

const STATES_KEPT = 4000;
/** A build has thousands of blocks in a few hundred states. @type {WeakMap<Looks, Map<string, Filling>>} */
const known = new WeakMap();

/** @param {Block} block @param {Looks} looks */
export function fillingOf(block, looks) {
  if (isInvisible(block)) return undefined;
  const states = known.get(looks) ?? new Map();
  known.set(looks, states);
  return /** @type {Filling} */ (remember(states, JSON.stringify(block), () => workOut(block, looks), STATES_KEPT));
}

/** @param {Block} block @param {Material} material @returns {Filling} */
export function cubeOf(block, material) {
  return { block, material, isWall: !material.isLoose, isJoined: !material.isLoose };
}

/** @param {Block} block @param {Looks} looks @returns {Filling} */
function workOut(block, looks) {
  const name = block.block;
  const form = looks.of("block", name)?.shape ? undefined : formOf(block);
  // Deep snow is stood on, so it has the host's height instead of the prop's.
  const prop = form?.shape === "solid" ? undefined : propOf(name, looks);
  if (prop) return { block, prop, isWall: name === "door", isDoor: name === "door", isJoined: name === "fence" };
  const material = materialOf(form?.shape === "water" && !looks.of("block", name) ? "water" : name, looks);
  const shape = form && blockShapeOf(name, form);
  if (!shape) return cubeOf(block, laidAlong(material, block.axis));

  /** @type {Map<string, Box[]>} */
  const made = new Map();
  /** @type {Filling["boxes"]} */
  const boxes = (joins, isOnItsLike) => {
    const make = () => farFirst(shape.make({ block, form, material, joins, isOnItsLike }));
    return remember(made, `${joins} ${isOnItsLike}`, make);
  };
  return { block, boxes, isWall: shape.isWall, isJoined: shape.isJoined, isDoor: isDoor(block) };
}
