// The parts of a building: stairs, doors, fences, walls and panes.

import { box, column, COMPASS, facing, facingOf, heightsOf, turned } from "viewer/art/boxes.js";
import { regrained } from "viewer/art/materials.js";

/** @import { Box, Maker, Subject } from "viewer/art/boxes.js" */

/** @type {Maker} */
export const stairs = facing(({ block: { half, shape }, material }) => {
  const [base, step] = half === "top" ? [8, 0] : [0, 8];
  const corner = String(shape);
  const x = corner.endsWith("left") ? 0 : 8;
  const [from, to] = corner.startsWith("outer") ? [x, x + 8] : [0, 16];
  const boxes = [box(material, [0, base, 0], [16, base + 8, 16]), box(material, [from, step, 0], [to, step + 8, 8])];
  if (corner.startsWith("inner")) boxes.push(box(material, [x, step, 8], [x + 8, step + 8, 16]));
  return boxes;
});

/** What has no `facing` lines up with its wall. @param {Subject} subject */
const facingInWall = ({ block, joins }) => facingOf(block, (joins[0] || joins[2]) && !(joins[1] && joins[3]) ? 1 : 0);

/** @type {Maker} */
export function door(subject) {
  const { block: { half, hinge, open }, material, isOnItsLike } = subject;
  const isUpper = half === undefined ? isOnItsLike : half === "upper";
  const leaf = regrained(material, isUpper ? "lattice" : "panel");
  const x = hinge === "right" ? 13 : 0;
  const [min, max] = open === true ? [[x, 0, 0], [x + 3, 16, 16]] : [[0, 0, 13], [16, 16, 16]];
  return turned(facingInWall(subject), [box(leaf, min, max)]);
}

/** @type {Maker} */
export const trapdoor = facing(({ block, form, material }) => {
  const [leaf, [bottom, top]] = [regrained(material, "panel"), heightsOf(form)];
  return [block.open === true ? box(leaf, [0, 0, 13], [16, 16, 16]) : column(leaf, 16, bottom, top)];
});

/** @type {Maker} */
export function gate(subject) {
  const wood = regrained(subject.material, "plain");
  /** @param {number} x Where its post is. @param {number} edge Where it ends when shut. */
  const leaf = (x, edge) => {
    const post = box(wood, [x, 4, 7], [x + 2, 16, 9]);
    if (subject.block.open === true) {
      const rails = [6, 12].map((y) => box(wood, [x, y, 2], [x + 2, y + 3, 7]));
      return [post, ...rails, box(wood, [x, 6, 0], [x + 2, 15, 2])];
    }
    const rails = [6, 12].map((y) => box(wood, [x ? 10 : 2, y, 7], [x ? 14 : 6, y + 3, 9]));
    return [post, ...rails, box(wood, [edge, 6, 7], [edge + 2, 15, 9])];
  };
  return turned(facingInWall(subject), [...leaf(0, 6), ...leaf(14, 8)]);
}

/** Which ways it reaches: as its state says, or else toward its neighbours. @param {Subject} subject */
function reachesOf({ block, joins }) {
  if (COMPASS.every((side) => block[side] === undefined)) return joins;
  return COMPASS.map((side) => ["true", "low", "tall", "side", "up"].includes(String(block[side])));
}

/** @param {boolean[]} reaches @param {(side: string) => Box[]} arm As it is to the north. */
const armsOf = (reaches, arm) => COMPASS.flatMap((side, index) => (reaches[index] ? turned(index, arm(side)) : []));

/** It stops a jump at a block and a half, but is drawn a block high, as in the game. @type {Maker} */
export function fence(subject) {
  const wood = regrained(subject.material, "plain");
  const rails = () => [6, 12].map((y) => box(wood, [7, y, 0], [9, y + 3, 6]));
  return [column(wood, 4, 0, 16), ...armsOf(reachesOf(subject), rails)];
}

/** @type {Maker} */
export function wall(subject) {
  const { block, material } = subject;
  const hasPost = String(block.up) !== "false";
  const arm = (/** @type {string} */ side) =>
    [box(material, [5, 0, 0], [11, block[side] === "tall" ? 16 : 14, hasPost ? 4 : 8])];
  return [...(hasPost ? [column(material, 8, 0, 16)] : []), ...armsOf(reachesOf(subject), arm)];
}

/** @type {Maker} */
export function pane(subject) {
  const [{ material }, reaches] = [subject, reachesOf(subject)];
  if (!reaches.includes(true)) return [column(material, 2, 0, 16)];
  // A straight run is one sheet, so that no seam shows through the glass.
  const sheet = [box(material, [7, 0, 0], [9, 16, 16])];
  if (reaches[0] === reaches[2] && reaches[1] === reaches[3] && reaches[0] !== reaches[1]) {
    return turned(Number(reaches[1]), sheet);
  }
  return armsOf(reaches, () => [box(material, [7, 0, 0], [9, 16, 8])]);
}

/** @type {Maker} */
export function bars(subject) {
  const metal = regrained(subject.material, "plain");
  const arm = () => [box(metal, [7.5, 0, 2], [8.5, 15, 3.5]), box(metal, [7.5, 15, 0], [8.5, 16, 7])];
  return [column(metal, 1.5, 0, 16), ...armsOf(reachesOf(subject), arm)];
}

/** @type {Maker} */
export const ladder = facing(({ material }) => {
  const wood = regrained(material, "plain");
  const rungs = [1, 5, 9, 13].map((y) => box(wood, [4, y, 14.5], [12, y + 1.5, 16]));
  return [...[2, 12].map((x) => box(wood, [x, 0, 14], [x + 2, 16, 16])), ...rungs];
});
