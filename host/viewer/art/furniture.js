// Blocks that have a shape of their own.

import { darker, dyeOf, lighter, mix, WHITE } from "viewer/art/colour.js";
import { clamp, lookUp, range } from "viewer/maths.js";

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
 * @property {boolean} [isDish] Whether a creature in its cell is drawn at its edge.
 * @property {boolean} [isFlat] Whether it has no outline.
 * @property {boolean} [isAlight]
 */

const [WOOD, KIBBLE, WATER, DIRT] = ["#c4915a", "#a8683a", "#62bdee", "#7d5238"];
const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]];

/** A state's value as a count. @param {unknown} value @param {number} most */
const countOf = (value, most) => clamp(Math.ceil(Number(value) || 0), 0, most);

/** Points that spread outward evenly. @param {number} count @param {number} gap */
const spiral = (count, gap) =>
  range(count).map((index) => [Math.sin(index * 2.4), Math.cos(index * 2.4)].map((n) => n * gap * Math.sqrt(index)));

/** @param {string} colour @param {(m: Model, servings: number) => void} fill @returns {Prop} */
const bowl = (colour, fill) => ({
  height: 0.25,
  isDish: true,
  build: (m, { servings }) =>
    m.stacked(() => {
      m.drum([0, 0, 0], 0.36, 0.18, colour, 0.3);
      m.disc([0, 0.18, 0], 0.25, mix(colour, "#d9cfc8", 0.7));
      m.disc([0, 0.145, 0], 0.19, WHITE);
      if (countOf(servings, 4)) fill(m, countOf(servings, 4));
    }),
});

/** @param {Model} m @param {number} servings */
function kibble(m, servings) {
  spiral(servings * 5, 0.046).reverse().forEach(([x, z], index) => {
    const height = 0.16 + servings * (0.036 - Math.hypot(x, z) * 0.14);
    m.ball([x, height, z], 0.052, index % 3 ? KIBBLE : lighter(KIBBLE, 0.25));
  });
}

/** @param {Model} m @param {number} servings */
function water(m, servings) {
  m.disc([0, 0.14 + servings * 0.01, 0], 0.13 + servings * 0.03, WATER);
  m.rod([-0.08, 0.18, 0.03], [-0.03, 0.18, -0.05], 0.014, WHITE);
}

/** An open box, and what lies in it. @param {Model} m @param {number[]} size @param {string} colour
 * @param {string} floor */
function tray(m, [width, height, depth], colour, floor) {
  m.box([0, height / 2, 0], [width, height / 2, depth], colour);
  const [x, z] = [width - 0.06, depth - 0.06];
  m.sheet([[x, height, z], [x, height, -z], [-x, height, -z], [-x, height, z]], floor);
}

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

/** @param {Model} m @param {number[]} at @param {number} size */
function droppings(m, at, size) {
  m.within({ at, scale: size }, () => {
    for (const tier of range(3)) m.ball([0, 0.3 + tier * 0.42, 0], [1 - tier * 0.3, 0.4, 1 - tier * 0.3], DIRT);
  });
}

/** @type {Record<string, Prop>} */
const PROPS = {
  food_bowl: bowl("#e8604f", kibble),
  water_bowl: bowl("#4f8fd9", water),
  trough: {
    height: 0.5,
    build: (m, { servings }) =>
      m.stacked(() => {
        tray(m, [0.48, 0.45, 0.38], WOOD, darker(WOOD, 0.5));
        for (const [x, z] of spiral(countOf(servings, 12) * 2, 0.07).sort((a, b) => a[0] + a[1] - b[0] - b[1])) {
          m.ball([x, 0.48, z * 0.72], [0.1, 0.06, 0.09], "#ebc85e");
        }
      }),
  },
  pet_bed: {
    height: 0.25,
    seat: 0.12,
    build: (m) =>
      m.stacked(() => {
        m.drum([0, 0, 0], 0.5, 0.2, "#8f86d6", 0.56);
        m.disc([0, 0.2, 0], 0.44, darker("#8f86d6", 0.3));
        m.ball([0, 0.16, 0], [0.41, 0.07, 0.41], "#fbead3");
        m.disc([0.02, 0.21, 0.02], 0.085, "#e9c4a8");
        for (const [x, z] of [[-0.15, 0.03], [-0.11, -0.11], [0.03, -0.15]]) m.disc([x, 0.21, z], 0.045, "#e9c4a8");
      }),
  },
  cat_tree: {
    height: 1,
    seat: 1,
    build: (m, _block, { below }) =>
      m.stacked(() => {
        if (!below) m.drum([0, 0, 0], 0.44, 0.09, "#7fb8b0");
        for (const turn of range(7)) m.drum([0, 0.09 + turn * 0.11, 0], 0.12, 0.11, turn % 2 ? "#ecd3a0" : "#dcbd84");
        m.rod([0.34, 0.88, -0.2], [0.34, 0.5, -0.2], 0.008, WHITE);
        m.ball([0.34, 0.46, -0.2], 0.07, "#f2607d");
        m.drum([0, 0.86, 0], 0.44, 0.14, "#7fb8b0", 0.48);
        m.disc([0, 1, 0], 0.38, lighter("#7fb8b0", 0.4));
      }),
  },
  bird_perch: {
    height: 1,
    seat: 1,
    build: (m, _block, { below }) =>
      m.stacked(() => {
        if (!below) m.drum([0, 0, 0], 0.3, 0.07, darker(WOOD, 0.15), 0.26);
        m.rod([0, 0.08, 0], [0, 0.95, 0], 0.04, WOOD);
        m.rod([-0.28, 0.96, 0.28], [0.28, 0.96, -0.28], 0.042, lighter(WOOD));
        m.rod([0.22, 0.9, -0.22], [0.22, 0.74, -0.22], 0.008, WHITE);
        m.drum([0.22, 0.64, -0.22], 0.07, 0.11, "#ffd45e", 0.03);
      }),
  },
  litter_box: {
    height: 0.25,
    seat: 0.14,
    build: (m, { waste, litter = 3 }) =>
      m.stacked(() => {
        tray(m, [0.45, 0.2, 0.42], "#6fb0d6", darker("#6fb0d6", 0.35));
        for (const [x, z] of spiral(countOf(litter, 3) * 9, 0.055)) m.disc([x, 0.2, z], 0.11, "#eee2c6");
        for (const [x, z] of spiral(countOf(waste, 5), 0.125)) droppings(m, [x, 0.2, z], 0.075);
      }),
  },
  pee_pad: {
    height: 0.08,
    seat: 0.02,
    build: (m, { stain }) =>
      m.stacked(() => {
        tray(m, [0.45, 0.025, 0.45], "#8fc4ea", "#fbfdff");
        const share = countOf(stain, 100) / 100;
        for (const [x, z] of spiral(Math.ceil(share * 4), 0.11)) {
          m.disc([x, 0.03, z], 0.1 + share * 0.09, mix("#f9ec9a", "#e6bd3f", share));
        }
      }),
  },
  pet_mess: {
    height: 0.2,
    seat: 0,
    build: (m, { type }) =>
      m.stacked(() => {
        if (type !== "puddle") return droppings(m, [0, 0, 0], 0.19);
        for (const [x, z] of spiral(4, 0.13)) m.disc([x, 0, z], 0.24 - Math.hypot(x, z) * 0.4, "#f2dc6a");
        m.rod([-0.1, 0, 0.05], [-0.02, 0, -0.08], 0.016, WHITE);
      }),
  },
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

/** @param {string} name */
export const propOf = (name) => lookUp(PROPS, name);

/** Builds a piece as a catalogue would show it. @param {Model} m @param {string} name @param {Prop} prop */
export function sampleOf(m, name, prop) {
  const joins = { alike: name === "fence" ? [true, true] : [], walls: [], rising: [], above: true, below: false };
  prop.build(m, { block: name, servings: 12, age: 7 }, joins, 0);
}
