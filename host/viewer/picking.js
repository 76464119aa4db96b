// Finds what is under a pixel.

import { TO_EYE } from "viewer/camera.js";
import { add, distance } from "viewer/maths.js";

/** @import { Camera } from "viewer/camera.js" */
/** @import { Landscape } from "viewer/landscape.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Hit
 * @property {string} [entity]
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
 * @param {Vec} pixel @param {Camera} camera @param {Landscape} landscape @param {Body[]} bodies
 * @param {(cell: Vec) => boolean} isEmpty
 * @returns {Hit}
 */
export function pick(pixel, camera, landscape, bodies, isEmpty) {
  const hasGround = landscape.ground !== "none";
  const origin = camera.unproject(pixel, hasGround ? landscape.surface : landscape.floor);
  const [x, y, z] = origin.map(Math.floor);
  const isOverHole = landscape.holes.some((hole) => hole[0] === x && hole[2] === z);
  /** @type {{nearness: number, axis: number, cell: Vec} | undefined} */
  let first = hasGround && !isOverHole ? { nearness: -1e-6, axis: 1, cell: [x, y - 1, z] } : undefined;
  for (const box of [...landscape.cubesInLine(origin, 0).flat(), ...landscape.pieces]) {
    const met = meet(origin, box);
    const cell = "cell" in box ? box.cell : box.min;
    if (met && met.nearness > (first?.nearness ?? -Infinity)) first = { ...met, cell };
  }

  // Bodies show through walls, so only furniture shields one, and only its middle, since little of it fills a cell.
  const shield = landscape.pieces.reduce((nearest, { min, max }) => {
    const met = meet(origin, { min: add(min, INSET), max: add(max, INSET, -1) });
    return Math.max(nearest, met?.nearness ?? -Infinity);
  }, -Infinity);
  const touched = bodies.flatMap(({ id, at, width, height }) => {
    const radius = Math.max(width * 0.65, LEAST_REACH / camera.unit);
    const [min, max] = [add(at, [-radius, 0, -radius]), add(at, [radius, Math.max(height, radius), radius])];
    const met = meet(origin, { min, max });
    if (!met || shield > met.nearness) return [];
    const miss = distance(pixel, camera.project(add(at, [0, height / 2, 0])));
    return [{ entity: id, point: add(origin, TO_EYE, met.nearness), miss }];
  });
  // Where bodies overlap, the one that is best aimed at wins.
  const [best] = touched.sort((a, b) => a.miss - b.miss);
  if (best) return { entity: best.entity, point: best.point };
  if (!first) return { point: origin };

  const { cell, axis, nearness } = first;
  const free = cell.map((value, index) => value + Number(index === axis));
  const point = add(origin, TO_EYE, nearness).map((value) => Math.round(value * 1000) / 1000 + 0);
  return { block: cell, ...(isEmpty(free) && { free }), point };
}
