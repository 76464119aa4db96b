// Blocks that have a shape of their own.

import { dyeOf, lighter, mix, WHITE, WOOD } from "viewer/art/colour.js";
import { PET_FURNITURE } from "viewer/art/pet-furniture.js";
import { shapeOf } from "viewer/art/shapes.js";
import { countOf, lookUp, spiral } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Looks } from "viewer/looks.js" */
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
 * @property {boolean} [isDish] Whether a creature in its cell is drawn at its edge.
 * @property {boolean} [isFlat] Whether it has no outline.
 * @property {boolean} [isAlight]
 */

const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/** @type {Prop["build"]} */
function door(m, { open }, { walls, above, below }) {
  // The lower half draws both, so that no line runs between them.
  if (below) return;
  const isAlongZ = walls[2] || walls[3] || !(walls[0] || walls[1]);
  m.within({ yaw: isAlongZ ? Math.PI / 2 : 0 }, () => {
    const half = above ? 0.98 : 0.48;
    const hinge = isAlongZ ? 1 : -1;
    m.within({ at: [hinge * 0.45, half, 0], yaw: open ? hinge * 1.4 : 0 }, () => {
      for (const yaw of [0, Math.PI]) {
        m.within({ at: [-hinge * 0.45, 0, 0], yaw }, () => {
          const mark = m.box([0, 0, 0.02], [0.46, half, 0.035], "#4f9a94");
          mark(0, 0.48, [0.62, 0.3], WHITE);
          m.pair((x) => m.pair((y) => mark(x * 0.28, 0.48 + y * 0.135, [0.24, 0.115], "#bfe6f5")));
          mark(0, -0.52, [0.62, 0.3], "#3f817f");
          mark((yaw ? 0.72 : -0.72) * hinge, -0.04, [0.11, 0.05], "#ffd45e");
        });
      }
    });
  });
}

/** @type {Prop["build"]} */
function fence(m, _block, { alike, walls }) {
  SIDES.forEach(([x, z], side) => {
    for (const y of alike[side] || walls[side] ? [0.35, 0.72] : []) {
      m.box([x * 0.28, y, z * 0.28], [x ? 0.22 : 0.03, 0.055, z ? 0.22 : 0.03], lighter(WOOD, 0.2));
    }
  });
  m.box([0, 0.5, 0], [0.085, 0.5, 0.085], WOOD);
}

/** @type {Prop["build"]} */
function stairs(m, _block, { rising, walls }) {
  const side = [0, 1, 2, 3].find((way) => rising[way]) ?? [1, 3, 0, 2].find((way) => walls[way]) ?? 1;
  const [x, z] = SIDES[side];
  m.stacked(() => {
    m.box([0, 0.25, 0], [0.5, 0.25, 0.5], "#e2b67e");
    m.box([x * 0.25, 0.75, z * 0.25], [x ? 0.25 : 0.5, 0.25, z ? 0.25 : 0.5], "#e2b67e");
  });
}

/** @type {Prop["build"]} */
function bed(m, { block }, { alike }) {
  const hasPillow = !alike[1] && !alike[3];
  m.within({ yaw: alike[0] || alike[1] ? Math.PI / 2 : 0 }, () =>
    m.stacked(() => {
      m.box([0, 0.16, 0], [0.48, 0.16, 0.5], WOOD);
      m.box([0, 0.43, 0], [0.45, 0.11, 0.5], WHITE);
      if (hasPillow) m.ball([0, 0.6, -0.27], [0.32, 0.1, 0.18], WHITE);
      m.box([0, 0.45, hasPillow ? 0.25 : 0], [0.47, 0.13, hasPillow ? 0.25 : 0.5], dyeOf(block) ?? "#e2706a");
    }),
  );
}

/** @param {string} colour Of the ripe crop. @returns {Prop} */
const crop = (colour) => ({
  height: 0.6,
  build(m, { age }) {
    const growth = countOf(age, 7) / 7;
    for (const [x, z] of spiral(7, 0.15)) {
      m.rod([x, 0, z], [x * 1.15, 0.15 + growth * 0.5, z * 1.15], 0.02, mix("#72bd5a", colour, growth ** 2), 0.05);
    }
  },
});

/** @type {Record<string, Prop>} */
const PROPS = {
  ...PET_FURNITURE,
  fire: {
    height: 0.8,
    isAlight: true,
    build: (m, _block, _joins, beat) =>
      m.stacked(() =>
        ["#ee5a2c", "#ff9a3c", "#ffe07a"].forEach((colour, layer) => {
          spiral(5 - layer, 0.15 - layer * 0.03).forEach(([x, z], index) => {
            const height = (0.9 - layer * 0.22) * (index ? 0.7 : 1) + 0.1 * Math.sin(beat + index * 2);
            m.rod([x, 0.16, z], [x + 0.06 * Math.cos(beat + index), height, z], 0.2 - layer * 0.045, colour, 0.01);
          });
        }),
      ),
  },
  snow: { height: 0.1, seat: 0.06, isFlat: true, build: (m) => void m.box([0, 0.04, 0], [0.5, 0.04, 0.5], "#f5f8fb") },
  door: { height: 1, build: door },
  fence: { height: 1, build: fence },
  stairs: { height: 1, seat: 1, build: stairs },
  bed: { height: 0.6, seat: 0.58, build: bed },
  wheat: crop("#e9c455"),
  carrots: crop("#e9a040"),
  potatoes: crop("#a9b85a"),
};

/** A plain block has none. @param {string} name @param {Looks} looks @returns {Prop | undefined} */
export function propOf(name, looks) {
  const shape = shapeOf(name, looks.of("block", name));
  if (!shape) return lookUp(PROPS, name === "soul_fire" ? "fire" : name);
  return shape.isCube ? undefined : { ...shape, build: (m, { servings }) => shape.build(m, shape.colour, servings) };
}

/** Builds a piece as a catalogue would show it. @param {Model} m @param {string} name @param {Prop} prop */
export function sampleOf(m, name, prop) {
  const joins = { alike: name === "fence" ? [true, true] : [], walls: [], rising: [], above: true, below: false };
  prop.build(m, { block: name, servings: 12, age: 7 }, joins, 0);
}
