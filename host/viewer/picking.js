// Finds what is under a pixel.

import { TO_EYE } from "viewer/camera.js";
import { add, distance } from "viewer/maths.js";

/** @import { Camera } from "viewer/camera.js" */
/** @import { Drawn } from "viewer/cast.js" */
/** @import { Landscape } from "viewer/landscape.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Hit
 * @property {string} [entity]
 * @property {string} [tagged] Whose name tag is there, if no figure is.
 * @property {Vec} [block]
 * @property {Vec} [free] The empty cell in front of the face that was hit.
 * @property {Vec} point
 */
/** @typedef {{id: string, at: Vec, width: number, height: number}} Body */

/** Even a tadpole can be hit from this many pixels away. */
const LEAST_REACH = 9;
const INSET = [0.25, 0, 0.25];

/**
 * Where the line of sight through `origin` first meets a box: how near the viewer, and on which axis's face.
 * @param {Vec} origin @param {{min: Vec, max: Vec}} box
 */
function meet(origin, { min, max }) {
  const [far, near] = [min, max].map((corner) => corner.map((value, axis) => (value - origin[axis]) / TO_EYE[axis]));
  const nearness = Math.min(...near);
  return nearness >= Math.max(...far) ? { nearness, axis: near.indexOf(nearness) } : undefined;
}

/**
 * A figure that is seen at the pixel comes first, then a creature that was narrowly missed, and then a block.
 * @param {Vec} pixel @param {Camera} camera @param {Landscape} landscape @param {Body[]} bodies
 * @param {(cell: Vec) => boolean} isEmpty
 * @param {Drawn[]} [drawn] The figures that cover the pixel, the nearest first.
 * @returns {Hit}
 */
export function pick(pixel, camera, landscape, bodies, isEmpty, drawn = []) {
  const origin = camera.unproject(pixel, landscape.ground === "none" ? landscape.floor : landscape.surface);
  const seen = figureSeen(origin, drawn);
  const entity = seen ? seen.entity : nearMiss(pixel, origin, camera, landscape, bodies);
  const body = bodies.find(({ id }) => id === entity);
  if (body) {
    const nearness = meet(origin, reachOf(body, camera))?.nearness;
    return { entity, point: nearness === undefined ? body.at : add(origin, TO_EYE, nearness) };
  }

  const first = firstBlock(origin, landscape);
  // An open door stands outside its cell, and an empty corner of a nearer cell may lie over furniture.
  const foot = seen?.piece?.min;
  if (foot && !isOfPiece(first?.cell, foot, seen.height)) return { block: foot, point: seen.at };
  if (!first) return { point: origin };
  const { cell, axis, nearness } = first;
  const free = cell.map((value, index) => value + Number(index === axis));
  const point = add(origin, TO_EYE, nearness).map((value) => Math.round(value * 1000) / 1000 + 0);
  return { block: cell, ...(isEmpty(free) && { free }), point };
}

/** Creatures show through walls, and through a faint door. @param {Vec} origin @param {Drawn[]} drawn */
function figureSeen(origin, drawn) {
  const unhidden = drawn.filter(({ part, walls }) => !part.piece || !walls.some((wall) => meet(origin, wall)));
  return (unhidden.find(({ part }) => !part.piece || part.alpha === 1) ?? unhidden.at(0))?.part;
}

/** @param {Vec | undefined} cell @param {Vec} foot @param {number} height */
function isOfPiece(cell, [x, y, z], height) {
  return cell?.[0] === x && cell[2] === z && cell[1] >= y && cell[1] < y + height;
}

/** @param {Vec} origin @param {Landscape} landscape */
function firstBlock(origin, landscape) {
  const [x, y, z] = origin.map(Math.floor);
  const isOverGround = landscape.ground !== "none" && !landscape.holes.some((hole) => hole[0] === x && hole[2] === z);
  /** @type {{nearness: number, axis: number, cell: Vec} | undefined} */
  let first = isOverGround ? { nearness: -1e-6, axis: 1, cell: [x, y - 1, z] } : undefined;
  for (const box of [...landscape.cubesInLine(origin, 0).flat(), ...landscape.pieces]) {
    const met = meet(origin, box);
    const cell = "cell" in box ? box.cell : box.min;
    if (met && met.nearness > (first?.nearness ?? -Infinity)) first = { ...met, cell };
  }
  return first;
}

/** The box within which a click is near enough. @param {Body} body @param {Camera} camera */
function reachOf({ at, width, height }, camera) {
  const radius = Math.max(width * 0.65, LEAST_REACH / camera.unit);
  return { min: add(at, [-radius, 0, -radius]), max: add(at, [radius, Math.max(height, radius), radius]) };
}

/**
 * Of the creatures that a click is near enough, the one that is best aimed at.
 * @param {Vec} pixel @param {Vec} origin @param {Camera} camera @param {Landscape} landscape @param {Body[]} bodies
 */
function nearMiss(pixel, origin, camera, landscape, bodies) {
  // Only furniture shields one, and only its middle, since little of it fills a cell.
  const shield = landscape.pieces.reduce((nearest, { min, max }) => {
    const met = meet(origin, { min: add(min, INSET), max: add(max, INSET, -1) });
    return Math.max(nearest, met?.nearness ?? -Infinity);
  }, -Infinity);
  const near = bodies.filter((body) => (meet(origin, reachOf(body, camera))?.nearness ?? NaN) >= shield);
  const missOf = (/** @type {Body} */ { at, height }) => distance(pixel, camera.project(add(at, [0, height / 2, 0])));
  return near.sort((a, b) => missOf(a) - missOf(b)).at(0)?.id;
}
