// Minecraft's furniture, made of boxes.

import { box, column, COMPASS, facing, heightsOf, turned } from "viewer/art/boxes.js";
import { WHITE, WOOD } from "viewer/art/colour.js";
import { paintOf, regrained } from "viewer/art/materials.js";

/** @import { Maker } from "viewer/art/boxes.js" */

const [TIMBER, LINEN, BRASS, SOOT] = [WOOD, WHITE, "#e9c455", "#3d3942"].map((colour) => paintOf(colour));
const CONTENTS = { water: paintOf("#58b2e2"), lava: paintOf("#f5802e", "#ff8a30"), powder: LINEN };

/** As high as the host has it. @param {number} width In sixteenths. @returns {Maker} */
export const ofWidth = (width) => ({ form, material }) => {
  const [bottom, top] = heightsOf(form);
  return [column(material, width, bottom, top)];
};

/** What lies on the floor, and is walked over. @param {number} width @returns {Maker} */
export const mat = (width) => ({ material }) => [column(material, width, 0, 0.5)];

/** @type {Maker} */
export const bed = facing(({ block, form, material }) => {
  const [isHead, [, top]] = [block.part === "head", heightsOf(form)];
  const legs = [0, 13].map((x) => box(TIMBER, [x, 0, isHead ? 0 : 13], [x + 3, 3, isHead ? 3 : 16]));
  const blanket = box(material, [0, 5, isHead ? 8 : 0], [16, top, 16]);
  const pillow = [box(LINEN, [0, 5, 0], [16, top - 1, 8]), box(LINEN, [2, top - 1, 1], [14, top + 1, 7])];
  return [...legs, column(TIMBER, 16, 3, 5), blanket, ...(isHead ? pillow : [])];
});

/** @type {Maker} */
export const chest = facing(({ block: { type }, form, material }) => {
  const [from, to, [, top]] = [type === "right" ? 0 : 1, type === "left" ? 16 : 15, heightsOf(form)];
  /** @type {[typeof material, number, number][]} */
  const layers = [[material, 0, 9], [SOOT, 9, 9.7], [material, 9.7, top]];
  const body = layers.map(([layer, low, high]) => box(layer, [from, low, 1], [to, high, 15]));
  return [...body, box(BRASS, [7, 7, 0], [9, 11, 1])];
});

/** @type {Maker} */
export const sign = facing(({ block: { block: name }, material }) => {
  const [board, wood] = [regrained(material, "writing"), regrained(material, "plain")];
  if (name.endsWith("hanging_sign")) {
    return [box(board, [1, 0, 7], [15, 10, 9]), ...[3, 12].map((x) => box(SOOT, [x, 10, 7.5], [x + 1, 16, 8.5]))];
  }
  if (name.endsWith("wall_sign")) return [box(board, [0, 4, 14], [16, 12, 16])];
  return [column(wood, 2, 0, 8), box(board, [0, 8, 7], [16, 16, 9])];
});

/** @type {Maker} */
export const banner = facing(({ block, material }) => {
  const z = block.block.endsWith("wall_banner") ? 14 : 6;
  const cloth = [box(material, [2, 1, z], [14, 14.5, z + 1]), box(TIMBER, [1, 14.5, z], [15, 16, z + 2])];
  return z === 14 ? cloth : [...cloth, column(TIMBER, 2, 0, 14.5)];
});

/** A button, a lever or a hook. @type {Maker} */
export const button = facing(({ block: { face }, material }) => {
  if (face !== "floor" && face !== "ceiling") return [box(material, [5, 6, 14], [11, 10, 16])];
  const y = face === "floor" ? 0 : 14;
  return [box(material, [5, y, 6], [11, y + 2, 10])];
});

/** @type {Maker} */
export const shelf = facing(({ material }) => [
  box(material, [0, 0, 13], [16, 16, 16]),
  ...[0, 13].map((y) => box(material, [0, y, 10], [16, y + 3, 13])),
]);

/** A chain or a rod, along whichever axis it lies. @type {Maker} */
export function rod({ block, form, material }) {
  if (form.bottom === 0) return [column(material, 2, 0, 16)];
  const isAlongX = block.axis === "x" || block.facing === "east" || block.facing === "west";
  return turned(Number(isAlongX), [box(material, [7, 7, 0], [9, 9, 16])]);
}

/** A top on a stem, such as an anvil or a lectern. @type {Maker} */
export const pedestal = facing(({ form, material }) => {
  const [, top] = heightsOf(form);
  const head = box(material, [2, top - 5, 0], [14, top, 16]);
  return [column(material, 12, 0, 3), column(material, 5, 3, top - 5), head];
});

/** @type {Maker} */
export function tub({ block, form, material }) {
  const [bottom, top] = heightsOf(form);
  const contents = Object.entries(CONTENTS).find(([name]) => block.block.startsWith(name))?.[1] ?? SOOT;
  const rim = COMPASS.flatMap((_, side) => turned(side, [box(material, [0, top - 3, 0], [14, top, 2])]));
  return [column(material, 16, bottom, top - 3), column(contents, 12, top - 3, top - 2), ...rim];
}

/** @type {Maker} */
export function scaffolding({ material }) {
  const legs = COMPASS.flatMap((_, side) => turned(side, [box(material, [0, 0, 0], [2, 14, 2])]));
  return [...legs, column(material, 16, 14, 16)];
}

/** @type {Maker} */
export function rail({ block: { shape } }) {
  const sleepers = [1, 6.5, 12].map((z) => box(TIMBER, [1, 0, z], [15, 0.5, z + 3]));
  const rails = [3, 11.5].map((x) => box(paintOf("#9c9ca3"), [x, 0.5, 0], [x + 1.5, 1.2, 16]));
  return turned(Number(/(east_west|ing_east|ing_west)$/.test(String(shape))), [...sleepers, ...rails]);
}

/** @type {Maker} */
export function portal({ block }) {
  const glow = { ...paintOf("#9a55e0", "#b580f0"), alpha: 0.6 };
  return turned(Number(block.axis === "z"), [box(glow, [0, 0, 7], [16, 16, 9])]);
}
