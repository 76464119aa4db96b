// Finds the figure for a species: by its look, or its own, or that of what it is like, or else a plain one.

import { ANIMALS } from "viewer/art/animals.js";
import { colourOf, darker, INK, lighter, WHITE } from "viewer/art/colour.js";
import { breath, drawEyes, sway, swing } from "viewer/art/face.js";
import { FOLK } from "viewer/art/folk.js";
import { buildItem } from "viewer/art/items.js";
import { modelOf } from "viewer/art/model.js";
import { ODDITIES } from "viewer/art/plans/oddities.js";
import { cube, drawSpines, drifter, fish, grub, spider } from "viewer/art/plans/small-fry.js";
import { restyle } from "viewer/art/restyle.js";
import { all, horns, lump, spots, stripes } from "viewer/art/trims.js";
import { UP } from "viewer/camera.js";
import { clamp, lookUp, remember } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Trim } from "viewer/art/trims.js" */
/** @import { Looks, SpeciesLook, ThingLook } from "viewer/looks.js" */
/** @import { Species } from "viewer/scene.js" */
/**
 * @typedef {object} Pose All that a figure's shape depends on at one instant.
 * @property {string} name Such as `sit`.
 * @property {string} activity
 * @property {string} holding
 * @property {ThingLook} [heldLook] The look of what it is holding.
 * @property {string} dye
 * @property {number} variant Picks among a species' coats.
 * @property {number} vigour From 0 to 1: how brightly it burns.
 * @property {boolean} isAsleep
 * @property {boolean} isBaby
 * @property {boolean} isWagging
 * @property {boolean} isPatted
 * @property {boolean} isPatting
 * @property {number} time In seconds.
 * @property {number | null} gait How far through a stride it is, in radians, if it is moving.
 */
/**
 * @typedef {object} Plan How to build a species, at any size.
 * @property {(m: Model, pose: Pose) => void} build
 * @property {{plan: NonNullable<SpeciesLook["plan"]> | "oddity", traits: object}} [made] For a look to start from.
 * @property {number} [variants]
 * @property {number} [boost] How much taller than its hit box it is drawn.
 * @property {number} [bestSide] The yaw of its portrait.
 * @property {boolean} [isThing] Whether it is an item or a missile, and no creature.
 */
/**
 * @typedef {Plan & {name: string, height: number, scaleFor: (species: Species) => number}} Figure
 *   A plan that has been measured. `scaleFor` gives the blocks to one of its units.
 */

/** @type {Pose} */
export const AT_EASE = {
  name: "stand", activity: "", holding: "", dye: "", variant: 0, vigour: 1, time: 1, gait: null,
  isAsleep: false, isBaby: false, isWagging: false, isPatted: false, isPatting: false,
};
const SIDE_ON = (3 * Math.PI) / 4;

/** @param {string} colour @returns {Trim} */
const spines = (colour) => (m) => drawSpines(m, colour);

/** @param {string} skin @param {string} fins */
function guardian(skin, fins) {
  /** @type {Trim} */
  const eye = (_m, _pose, mark) => [0.45, 0.2].forEach((size, ring) => mark(0, 0.15, size, ring ? "#c43a48" : WHITE));
  return fish({ skin, fins, body: [0.28, 0.28, 0.3], eyes: { size: 0 }, onBack: all(eye, spines(fins)) });
}

/** @param {string} skin @param {string} shell @param {string} bands */
const nautilus = (skin, shell, bands) =>
  drifter({ skin, onBack: (m, pose) => stripes(bands)(m, pose, m.ball([0, 0.5, -0.65], [1, 1.3, 1.3], shell)) });

/** @param {string} skin @param {boolean} isHappy */
const ghast = (skin, isHappy) =>
  drifter({
    skin,
    isSquare: true,
    onBack(m, _pose, mark) {
      m.pair((side) => mark(side * 0.45, 0.2, [0.2, isHappy ? 0.12 : 0.05], INK));
      m.pair((side) => mark(side * 0.6, -0.15, isHappy ? [0.18, 0.09] : [0.06, 0.28], isHappy ? "#f7b3c6" : "#b5bfd0"));
      mark(0, -0.4, isHappy ? [0.28, 0.06] : [0.14, 0.14], INK);
    },
  });

/** @param {string} [name] The item, unless it is the entity's own. @returns {Plan} */
const thing = (name) => ({
  isThing: true,
  boost: name ? 0.8 : 2.2,
  build(m, pose) {
    // An item turns its broad side to the viewer, and a missile points where it goes.
    const placing = name ? {} : { yaw: m.glance(1.1), roll: swing(pose) * 0.6 };
    const draw = () => (name ? buildItem(m, name) : buildItem(m, pose.holding, pose.heldLook));
    m.within({ at: [0, 0.04 + 0.04 * sway(pose, 3), 0], ...placing }, draw);
  },
});
const MISSILES = [
  "arrow", "trident", "snowball", "fireball", "small_fireball", "dragon_fireball", "wither_skull", "wind_charge",
  "splash_potion", "shulker_bullet",
];

/** @type {Record<string, Plan>} */
const PLANS = {
  ...ANIMALS,
  ...FOLK,
  ...ODDITIES,
  ...Object.fromEntries(MISSILES.map((name) => [name, thing(name)])),
  item: thing(),
  cod: fish({ skin: "#c9b08a", onBack: spots("#9a805c", 8, 0.1) }),
  salmon: fish({ skin: "#d9665c", fins: "#5f8a78", body: [0.12, 0.16, 0.38] }),
  tropical_fish: fish({ skin: "#f58a33", fins: WHITE, body: [0.1, 0.21, 0.25], onBack: stripes(WHITE) }),
  pufferfish: fish({ skin: "#f5c845", fins: "#62b8d9", body: [0.26, 0.26, 0.27], onBack: spines(WHITE) }),
  tadpole: fish({ skin: "#77604c", body: [0.17, 0.15, 0.19] }),
  dolphin: fish({ skin: "#93b3d1", body: [0.18, 0.19, 0.46], onBack: lump([0, -0.25, 1.05], 0.3, "#dbe6f0") }),
  guardian: guardian("#68ab9c", "#ee8a45"),
  elder_guardian: guardian("#d3cfbd", "#857cab"),
  squid: drifter({ skin: "#55779c" }),
  glow_squid: drifter({ skin: "#2fa3a0", onBack: spots("#b8ffe6", 10, 0.12) }),
  nautilus: nautilus("#eab3a0", "#f7ecd9", "#c4623f"),
  zombie_nautilus: nautilus("#7fb069", "#a9b39a", "#4c7066"),
  ghast: ghast("#f1f1f4", false),
  happy_ghast: ghast("#fff9ee", true),
  slime: cube({ skin: "#8fd97a" }),
  sulfur_cube: cube({ skin: "#e9dd66" }),
  magma_cube: cube({
    skin: "#6e3535",
    eyes: { colour: "#ffd23f" },
    onBack: (_m, _pose, mark) => [-0.7, 0.65].forEach((v) => mark(0, v, [1, 0.07], "#f5762e")),
  }),
  shulker: cube({ skin: "#a578ad", onBack: (_m, _pose, mark) => mark(0, -0.05, [0.8, 0.48], "#efe8b5") }),
  spider: spider({ skin: "#75626a" }),
  cave_spider: spider({ skin: "#2f6670" }),
  silverfish: grub({ skin: "#aeb3ba" }),
  endermite: grub({ skin: "#6a5088", eyes: { colour: "#f0b8ff" } }),
};

/**
 * A friendly bean in a colour of its own.
 * @param {string} kind @param {number} width Beside a height of 1. @returns {Plan}
 */
function stranger(kind, width) {
  const [skin, radius] = [colourOf(kind), width / 2];
  const feelers = horns([0.3, 0.85, 0], [0.5, 1.15, 0], 0.05, darker(skin), 0.13);
  /** @type {Plan["build"]} */
  const build = (m, pose) => {
    const height = (pose.isAsleep || pose.name === "lying" ? 0.32 : pose.name === "sit" ? 0.4 : 0.46) * breath(pose);
    m.pair((side) => m.ball([side * radius * 0.5, 0.05, side * swing(pose) * 0.5 * radius], 0.08, darker(skin)));
    m.within({ at: [0, height + 0.05, 0], roll: 0.08 * swing(pose), scale: [radius, height, radius] }, () => {
      const mark = m.ball([0, 0, 0], 1, skin);
      mark(0, -0.4, [0.6, 0.42], lighter(skin, 0.5));
      drawEyes(mark, pose, skin, { spread: 0.4, level: 0.35, size: 0.12 });
      feelers(m, pose, mark);
    });
  };
  return { build };
}

/** @type {Map<string, Figure>} */
const figures = new Map();
/** Each look as text, for the names of its figures. @type {WeakMap<SpeciesLook, string>} */
const lookTexts = new WeakMap();

export const BUILT_IN_SPECIES = Object.keys(PLANS).filter((kind) => !PLANS[kind].isThing);

/** @param {string} kind */
export const isSpecies = (kind) => Object.hasOwn(PLANS, kind);

/** @param {string} kind @param {Species | undefined} species @param {Looks} looks @returns {Figure} */
export function figureOf(kind, species, looks) {
  const known = [kind, species?.like ?? ""].find(isSpecies);
  const look = looks.species.get(kind) ?? looks.species.get(species?.like ?? "");
  if (look && !lookTexts.has(look)) lookTexts.set(look, JSON.stringify(look));
  const width = species ? clamp(species.width / species.height || 1, 0.3, 3) : 1;
  const name = look ? `${kind} ${known} ${lookTexts.get(look)}` : (known ?? `${width} ${kind}`);
  return remember(figures, name, () => {
    const builtIn = lookUp(PLANS, known ?? "");
    const plan = look ? restyle(look, builtIn, colourOf(kind)) : (builtIn ?? stranger(kind, width));
    const [left, top, right] = modelOf((m) => plan.build(m, AT_EASE), { yaw: SIDE_ON }).bounds;
    const [height, length] = [-top / UP, right - left];
    /** @param {Species} box */
    const scaleFor = (box) => {
      // The small ones are drawn larger than life, or their faces would be lost at a room's scale.
      const boost = plan.boost ?? clamp(1.85 - box.height * 0.5, 1.06, 1.5);
      return Math.min(box.height / height, Math.max(box.width * 1.9, box.height) / length) * boost;
    };
    return { ...plan, name, height, scaleFor };
  });
}
