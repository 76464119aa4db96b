// Grass, flowers, saplings and vines, in the ground or in a pot.

import { box, COMPASS, heightsOf, turned } from "viewer/art/boxes.js";
import { darker, dyeOf, WHITE, WOOD } from "viewer/art/colour.js";
import { paintOf } from "viewer/art/materials.js";
import { ornament } from "viewer/art/ornament.js";
import { range, spiral, TURN } from "viewer/maths.js";

/** @import { Maker } from "viewer/art/boxes.js" */
/** @import { Model } from "viewer/art/model.js" */

const GREEN = "#62a850";
/** @type {[RegExp, string][]} */
const PETALS = [
  [/wither/, "#3d3942"],
  [/poppy|rose|berry|beetroot/, "#dc4a42"],
  [/dandelion|sunflower|wildflowers/, "#f7d440"],
  [/cornflower|pitcher/, "#5b7de0"],
  [/allium|lilac/, "#c48ae0"],
  [/peony|spore|cactus_flower|flowering/, "#f2a8cc"],
  [/torchflower|eyeblossom/, "#f09a3e"],
  [/daisy|bluet|valley/, WHITE],
];
/** @type {[RegExp, string][]} */
const LEAVES = [
  [/dead|dry|hanging_roots|litter/, "#b08d55"],
  [/crimson|weeping|nether_wart|fire/, "#b23c44"],
  [/warped|twisting|sprouts|sculk/, "#2fa598"],
  [/cherry/, "#f3b3d0"],
  [/spruce|fern/, "#4f9160"],
  [/pale|lichen/, "#a3ae9b"],
  [/cobweb|snow|frogspawn/, "#eef1f5"],
];

/** @param {[RegExp, string][]} table @param {string} name */
const colourIn = (table, name) => table.find(([words]) => words.test(name))?.[1];

/** @param {Model} m @param {string} name @param {number} height */
function grow(m, name, height) {
  const [leaf, petal] = [colourIn(LEAVES, name) ?? GREEN, colourIn(PETALS, name) ?? dyeOf(name)];
  if (/mushroom|fungus/.test(name)) {
    m.rod([0, 0.04, 0], [0, 0.22, 0], 0.05, WHITE);
    m.ball([0, 0.28, 0], [0.18, 0.1, 0.18], petal ?? leaf);
  } else if (/sapling|propagule|azalea|cactus$/.test(name)) {
    m.rod([0, 0.03, 0], [0, height * 0.6, 0], 0.035, darker(WOOD, 0.3));
    for (const [x, z] of spiral(4, 0.1)) m.ball([x, height - Math.hypot(x, z) * 1.3, z], 0.14, leaf);
  } else if (petal) {
    m.rod([0, 0, 0], [0, height, 0], 0.02, GREEN);
    m.pair((side) => m.rod([0, 0.08, 0], [side * 0.11, height * 0.5, -side * 0.11], 0.015, GREEN, 0.04));
    for (const step of range(5)) {
      const [x, z] = [Math.sin((step * TURN) / 5) * 0.09, Math.cos((step * TURN) / 5) * 0.09];
      m.ball([x, height, z], 0.065, petal);
    }
    m.nearer(0.2, () => m.ball([0, height + 0.03, 0], 0.04, "#f0b43c"));
  } else {
    spiral(8, 0.1).forEach(([x, z], index) => {
      const tip = [x * 1.6, height * (1 - (index % 3) * 0.18), z * 1.6];
      m.rod([x, 0.02, z], tip, 0.035, darker(leaf, (index % 3) * 0.08), 0.008);
    });
  }
}

/** @type {Maker} */
export function plant({ block: { block: name, half } }) {
  // The lower half of a tall plant is all leaves, and reaches the upper.
  const isStalk = half === "lower" || /cane|vines|_stem$/.test(name);
  const height = isStalk ? 1.1 : 0.5;
  const build = (/** @type {Model} */ m) => grow(m, half === "lower" ? "grass" : name, height);
  return [ornament(`plant ${name} ${isStalk}`, [7, 0, Math.min(height, 1) * 16], build)];
}

/** @type {Maker} */
export function pot({ block: { block: name }, form, material }) {
  /** @param {Model} m */
  const build = (m) => {
    m.nearer(-1, () => m.drum([0, 0, 0], 0.15, form.top, material.colour, 0.2));
    m.nearer(-0.9, () => m.disc([0, form.top, 0], 0.15, "#5f4433"));
    if (name === "flower_pot") return;
    m.within({ at: [0, form.top, 0], scale: 0.8 }, () => grow(m, name.replace("potted_", ""), 0.5));
  };
  return [ornament(`pot ${name} ${material.colour}`, [6, ...heightsOf(form)], build)];
}

/** Petals, leaves or dust, strewn on the floor. @type {Maker} */
export function litter({ block: { block: name } }) {
  const colour = name === "redstone_wire" ? "#c23c34" : (colourIn(PETALS, name) ?? dyeOf(name));
  /** @param {Model} m */
  const build = (m) => {
    for (const [x, z] of spiral(9, 0.14)) m.disc([x, 0, z], 0.08, colour ?? colourIn(LEAVES, name) ?? GREEN);
  };
  return [ornament(`litter ${name}`, [14, 0, 1], build)];
}

/** Strands on each side that it clings to. @type {Maker} */
export function vine({ block, joins }) {
  const leaf = paintOf(colourIn(LEAVES, block.block) ?? "#559848");
  const isStated = COMPASS.some((side) => block[side] !== undefined);
  const strands = [[1, 3], [6, 0], [11, 6]].map(([x, y]) => box(leaf, [x, y, 0], [x + 3, 16, 0.6]));
  const clings = COMPASS.map((side, index) => (isStated ? String(block[side]) === "true" : joins[index]));
  return clings.includes(true) ? clings.flatMap((does, index) => (does ? turned(index, strands) : [])) : strands;
}
