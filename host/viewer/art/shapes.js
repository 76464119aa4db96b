// The simple shapes that a look may give a block or an item. Each stands on its origin, at a block's size.

import { colourOf, darker, lighter, mix, WHITE } from "viewer/art/colour.js";
import { countOf, range, TURN } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { ThingLook } from "viewer/looks.js" */
/**
 * @typedef {object} Shape
 * @property {(m: Model, colour: string, servings?: unknown) => void} build
 * @property {number} height
 * @property {number} [seat] As for a prop.
 * @property {boolean} [isDish] As for a prop.
 * @property {number} [inHand] Its scale as an item.
 */

/** @type {Shape["build"]} */
function ball(m, colour) {
  const mark = m.ball([0, 0.27, 0], 0.27, colour);
  // Seams, which tell a ball from a blob.
  for (const tilt of [-0.25, 0.2, 0.65]) {
    for (const step of range(40)) {
      const u = (step * TURN) / 40;
      mark(u, tilt + 0.4 * Math.sin(u - 0.6), 0.075, darker(colour, 0.22));
    }
  }
}

/** @type {Shape["build"]} */
function bowl(m, colour, servings) {
  m.stacked(() => {
    m.drum([0, 0, 0], 0.36, 0.18, colour, 0.3);
    m.disc([0, 0.18, 0], 0.25, mix(colour, "#d9cfc8", 0.7));
    m.disc([0, 0.145, 0], 0.19, WHITE);
    const fullness = countOf(servings, 4);
    if (fullness) m.disc([0, 0.14 + fullness * 0.01, 0], 0.13 + fullness * 0.03, darker(colour, 0.4));
  });
}

/** @type {Shape["build"]} */
function cushion(m, colour) {
  m.stacked(() => {
    m.ball([0, 0.11, 0], [0.5, 0.14, 0.5], darker(colour, 0.1));
    m.ball([0, 0.16, 0], [0.45, 0.1, 0.45], colour);
    m.disc([0, 0.24, 0], 0.06, darker(colour, 0.3));
  });
}

/** @type {Shape["build"]} */
function post(m, colour) {
  m.stacked(() => {
    m.drum([0, 0, 0], 0.32, 0.08, darker(colour));
    for (const turn of range(7)) m.drum([0, 0.08 + turn * 0.13, 0], 0.14, 0.13, turn % 2 ? lighter(colour) : colour);
  });
}

/** @type {Shape["build"]} */
function gem(m, colour) {
  const girdle = (/** @type {number} */ step, radius = 0.3, y = 0.42) =>
    [Math.sin((step * TURN) / 6) * radius, y, Math.cos((step * TURN) / 6) * radius];
  const table = range(7).map((step) => girdle(step, 0.17, 0.58));
  for (const step of range(6)) {
    const edge = [girdle(step), girdle(step + 1)];
    m.sheet([...edge, [0, 0, 0]], darker(colour, 0.12 * (step % 3)));
    m.sheet([...edge, table[step + 1], table[step]], lighter(colour, 0.14 * (step % 3)));
  }
  m.nearer(0.2, () => m.sheet(table, lighter(colour, 0.45)));
}

/** @type {Record<NonNullable<ThingLook["shape"]>, Shape>} */
const SHAPES = {
  cube: { height: 1, inHand: 0.56, build: (m, colour) => m.box([0, 0.5, 0], 0.5, colour) },
  slab: { height: 0.3, seat: 0.3, inHand: 0.7, build: (m, colour) => m.box([0, 0.15, 0], [0.5, 0.15, 0.5], colour) },
  ball: { height: 0.55, isDish: true, inHand: 1.2, build: ball },
  bowl: { height: 0.25, isDish: true, inHand: 1.2, build: bowl },
  cushion: { height: 0.25, seat: 0.18, inHand: 0.85, build: cushion },
  post: { height: 1, isDish: true, inHand: 0.85, build: post },
  stick: {
    height: 0.35,
    build: (m, colour) => m.rod([-0.4, 0.08, 0.1], [0.4, 0.3, -0.1], 0.08, colour, 0.065),
  },
  gem: { height: 0.6, isDish: true, inHand: 1.2, build: gem },
};

/**
 * How a look has something drawn. One with only a label leaves that to the name.
 * @param {string} name @param {ThingLook} [look]
 */
export function shapeOf(name, { shape, colour } = {}) {
  if (!shape && !colour) return undefined;
  return { ...SHAPES[shape ?? "cube"], isCube: (shape ?? "cube") === "cube", colour: colour ?? colourOf(name) };
}
