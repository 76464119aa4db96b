// Items. Each stands on its origin, fits a cube of about 1, and shows its broad side along z.

import { colourOf, darker, dyeOf, lighter, WHITE, WOOD } from "viewer/art/colour.js";
import { isMaterial, lookUpByWord, materialOf } from "viewer/art/materials.js";
import { shapeOf } from "viewer/art/shapes.js";
import { range, TURN } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { ThingLook } from "viewer/looks.js" */
/** @typedef {(m: Model, name: string) => void} Item */

const [STEEL, LEAF] = ["#c3cad3", "#62ad52"];

/** @param {string} colour @param {string} grain @returns {Item} */
const heap = (colour, grain) => (m) => {
  const mark = m.ball([0, 0.2, 0], [0.42, 0.24, 0.38], colour);
  for (const index of range(9)) mark(index * 2.4, 0.25 + (index % 3) * 0.4, 0.12, grain);
};

/** @param {string} colour @param {string} [shine] @returns {Item} */
const orb = (colour, shine = lighter(colour, 0.6)) => (m) => m.ball([0, 0.33, 0], 0.33, colour)(0.5, 0.7, 0.35, shine);

/** @param {string} colour @returns {Item} */
const fruit = (colour) => (m, name) => {
  orb(colour)(m, name);
  m.rod([0, 0.68, 0], [0.18, 0.8, 0], 0.03, LEAF, 0.08);
};

/** @param {string} colour @returns {Item} */
const loaf = (colour) => (m) => {
  const mark = m.ball([0, 0.22, 0], [0.46, 0.22, 0.27], colour);
  for (const u of [-0.7, 0, 0.7]) mark(u, 0.7, [0.07, 0.35], lighter(colour, 0.5));
};

/** @type {Item} */
const meat = (m, name) => {
  m.rod([0, 0.35, 0], [-0.38, 0.15, 0], 0.06, WHITE, 0.09);
  const colour = name.includes("cooked") ? "#a8623a" : "#e5766f";
  m.nearer(0.3, () => m.rod([-0.05, 0.32, 0], [0.2, 0.46, 0], 0.15, colour, 0.26));
};

/** @type {Item} */
const fish = (m, name) => {
  const skin = name.includes("cooked") ? "#c99557" : name === "salmon" ? "#e5867a" : "#7fb5d6";
  m.pair((side) => m.rod([-0.22, 0.3, 0], [-0.44, 0.3 + side * 0.14, 0], 0.05, darker(skin), 0.07));
  const mark = m.ball([0.08, 0.3, 0], [0.38, 0.22, 0.12], skin);
  for (const u of [0.6, Math.PI - 0.6]) mark(u, 0.2, [0.12, 0.17], "#3a2b33");
};

/** @param {string} contents @returns {Item} */
const bucket = (contents) => (m) =>
  m.stacked(() => {
    m.drum([0, 0, 0], 0.25, 0.52, STEEL, 0.35);
    m.disc([0, 0.52, 0], 0.28, contents);
    m.cord([[-0.35, 0.52, 0], [-0.22, 0.85, 0], [0.22, 0.85, 0], [0.35, 0.52, 0]], 0.022, darker(STEEL, 0.4));
  });

/** @param {string} colour @param {string} label @returns {Item} */
const sack = (colour, label) => (m) => {
  const mark = m.ball([0, 0.32, 0], [0.34, 0.34, 0.28], colour);
  for (const u of [0, Math.PI]) mark(u, 0.1, 0.45, label);
  m.pair((side) => m.rod([0, 0.64, 0], [side * 0.14, 0.8, 0], 0.05, darker(colour, 0.1), 0.08));
};

/**
 * A handle, and a head of this radius at each end.
 * @param {number} from @param {number} to @param {number} start @returns {Item}
 */
const tool = (from, to, start = 0.6) => (m) => {
  m.rod([-0.25, 0.05, 0], [0.2, 0.8, 0], 0.045, WOOD);
  m.nearer(0.1, () => m.rod([start * 0.6 - 0.25, 0.05 + start, 0], [0.29, 0.95, 0], from, STEEL, to));
};

/** @param {string} colour @returns {Item} */
const flask = (colour) => (m, name) => {
  m.rod([0, 0.55, 0], [0, 0.82, 0], 0.1, "#dcedf2");
  m.nearer(0.3, () => orb(dyeOf(name) ?? colour)(m, name));
};

/** @param {string} colour @returns {Item} */
const gem = (colour) => (m) =>
  m.within({ at: [0, 0.38, 0], roll: 0.78 }, () => m.box([0, 0, 0], [0.24, 0.24, 0.1], colour));

/** @type {Item} */
const sheaf = (m) => {
  for (const lean of [-1, 1, 0]) m.rod([-lean * 0.1, 0.03, 0], [lean * 0.24, 0.78, 0], 0.03, "#e9c455", 0.09);
};

/** @type {Record<string, Item>} */
const ITEMS = {
  bone(m) {
    m.rod([-0.32, 0.32, 0], [0.32, 0.44, 0], 0.075, WHITE);
    m.pair((end) => m.pair((side) => m.ball([end * 0.36, 0.38 + end * 0.07 + side * 0.08, 0], 0.11, WHITE)));
  },
  stick: (m) => [0.42, 0.7].forEach((y) => m.cord([[-0.45, 0.25, 0], [0.05, 0.4, 0], [0.8 - y, y, 0]], 0.05, WOOD)),
  carrot(m) {
    m.rod([0.15, 0.55, 0], [-0.3, 0.06, 0], 0.16, "#f28c33", 0.03);
    m.pair((side) => m.rod([0.24, 0.66, 0], [0.36 + side * 0.1, 0.84 - side * 0.08, 0], 0.04, LEAF, 0.07));
  },
  lead(m) {
    const angles = range(11).map((step) => (step * TURN) / 10);
    const loop = angles.map((angle) => [Math.sin(angle) * 0.27, 0.55 - Math.cos(angle) * 0.27, 0]);
    m.cord([[0.3, 0.06, 0], [0.05, 0.1, 0], ...loop], 0.05, "#e2574c");
    m.ball([0.36, 0.07, 0], 0.08, "#ffd45e");
  },
  whistle(m) {
    m.box([-0.2, 0.5, 0], [0.26, 0.07, 0.1], "#f2c14b");
    m.ball([0.14, 0.35, 0], [0.25, 0.25, 0.16], "#f2c14b")(0, 0, 0.35, "#a87a24");
  },
  shears: (m) =>
    m.pair((side) => {
      m.rod([side * 0.14, 0.25, 0], [-side * 0.2, 0.85, 0], 0.07, STEEL, 0.02);
      m.ball([side * 0.19, 0.15, 0], [0.13, 0.13, 0.05], "#e2574c");
    }),
  bow(m) {
    m.rod([-0.1, 0, 0], [-0.1, 1, 0], 0.012, WHITE);
    m.cord([[-0.1, 0, 0], [0.15, 0.28, 0], [0.15, 0.72, 0], [-0.1, 1, 0]], 0.045, WOOD);
  },
  arrow(m) {
    m.rod([0, 0.4, -0.5], [0, 0.4, 0.4], 0.025, WOOD);
    m.rod([0, 0.4, 0.36], [0, 0.4, 0.58], 0.08, STEEL, 0.01);
    m.rod([0, 0.4, -0.52], [0, 0.4, -0.32], 0.08, WHITE, 0.03);
  },
  egg: (m) => void m.ball([0, 0.33, 0], [0.25, 0.33, 0.25], "#f7e8cd"),
  cookie: heap("#d9a05f", "#5f3d2e"), seeds: heap("#d6c070", "#7f9f4a"), ash: heap("#aaa5a8", "#6e686e"),
  charcoal: heap("#4c454c", "#7a6f6c"), coal: heap("#3f3b44", "#66626e"), berries: heap("#c43a5c", "#f08aa0"),
  ball: orb("#c9e04a", WHITE), snowball: orb("#f2f7fb"), fireball: orb("#f5762e", "#ffe07a"), skull: orb("#55505c"),
  dragon_fireball: orb("#a352d1"), charge: orb("#cfdcf7"), bullet: orb("#efe8b5"), slime_ball: orb("#8fd97a"),
  apple: fruit("#e2483f"), bread: loaf("#d9a05f"), potato: loaf("#d9bb7a"), saddle: loaf("#8b5434"),
  meat, beef: meat, chicken: meat, mutton: meat, porkchop: meat, rabbit: meat, fish, cod: fish, salmon: fish,
  bucket: bucket("#7f8792"), water_bucket: bucket("#58b2e2"), milk_bucket: bucket(WHITE),
  food: sack("#e58a4a", "#fdf3e1"), litter: sack("#7fb5d6", "#fdf3e1"), bag: sack("#6a9a62", "#6a9a62"),
  shovel: tool(0.17, 0.12, 0.68), sword: tool(0.09, 0.04, 0.25), axe: tool(0.1, 0.2, 0.75), trident: tool(0.13, 0.02),
  potion: flask("#d96ad1"), honey: flask("#f2b43f"), dye: flask("#d96ad1"),
  emerald: gem("#45cf85"), diamond: gem("#7fe3ee"), scute: gem("#c48a80"), wheat: sheaf, hay: sheaf,
};

/**
 * An item that has no look and isn't known is a block of its material, or else a parcel.
 * @param {Model} m @param {string} name @param {ThingLook} [look]
 */
export function buildItem(m, name, look) {
  const shape = shapeOf(name, look);
  if (shape) return m.within({ scale: shape.inHand }, () => shape.build(m, shape.colour));
  const item = lookUpByWord(ITEMS, name);
  if (item) return item(m, name);
  const mark = m.box([0, 0.28, 0], 0.28, isMaterial(name) ? materialOf(name).colour : colourOf(name));
  if (!isMaterial(name)) for (const ribbon of [[0.16, 1], [1, 0.16]]) mark(0, 0, ribbon, WHITE);
}
