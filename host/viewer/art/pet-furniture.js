// The furniture of living pets, in each of its states.

import { darker, lighter, mix, WHITE, WOOD } from "viewer/art/colour.js";
import { countOf, range, spiral } from "viewer/maths.js";

/** @import { Prop } from "viewer/art/furniture.js" */
/** @import { Model } from "viewer/art/model.js" */

const [KIBBLE, WATER, DIRT] = ["#a8683a", "#62bdee", "#7d5238"];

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

/**
 * An open box, and what lies in it.
 * @param {Model} m @param {number[]} size @param {string} colour @param {string} floor
 */
function tray(m, [width, height, depth], colour, floor) {
  m.box([0, height / 2, 0], [width, height / 2, depth], colour);
  const [x, z] = [width - 0.06, depth - 0.06];
  m.sheet([[x, height, z], [x, height, -z], [-x, height, -z], [-x, height, z]], floor);
}

/** @param {Model} m @param {number[]} at @param {number} size */
function droppings(m, at, size) {
  m.within({ at, scale: size }, () => {
    for (const tier of range(3)) m.ball([0, 0.3 + tier * 0.42, 0], [1 - tier * 0.3, 0.4, 1 - tier * 0.3], DIRT);
  });
}

/** @type {Record<string, Prop>} */
export const PET_FURNITURE = {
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
};
