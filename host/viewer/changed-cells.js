// Compares two versions of the landscape, so that a door that opens doesn't repaint a whole village.

/** @import { Cube } from "viewer/cutaway.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @typedef {{cubes: Cube[], holes: Vec[]}} Blocks */

/** @param {Cube} cube */
const describe = ({ min, max, material, ornament, faces, isCut, shaded }) =>
  `${min} ${max} ${material.name} ${ornament?.key} ${faces} ${isCut} ${shaded}`;

/** What is in only one of two lists. @template T @param {T[]} a @param {T[]} b @param {(item: T) => unknown} keyOf */
function unshared(a, b, keyOf) {
  const [inA, inB] = [new Set(a.map(keyOf)), new Set(b.map(keyOf))];
  return [a.filter((item) => !inB.has(keyOf(item))), b.filter((item) => !inA.has(keyOf(item)))];
}

/** The cells that look different. @param {Blocks} before @param {Blocks} after */
export function changedCells(before, after) {
  // Most chunks keep their very cubes, so few need describing.
  const [gone, come] = unshared(before.cubes, after.cubes, (cube) => cube);
  const cubes = unshared(gone, come, describe).flat();
  return [...cubes.map(({ cell }) => cell), ...unshared(before.holes, after.holes, String).flat()];
}
