// Players, and the species that walk like them.

import { darker, INK, WHITE } from "viewer/art/colour.js";
import { sway } from "viewer/art/face.js";
import { biped } from "viewer/art/plans/biped.js";
import { all, horns, lump, spots } from "viewer/art/trims.js";
import { range } from "viewer/maths.js";

/** @import { Biped } from "viewer/art/plans/biped.js" */
/** @import { Plan } from "viewer/art/species.js" */
/** @import { Trim } from "viewer/art/trims.js" */

const SKINS = ["#f8d2b0", "#dba577", "#a9714b", "#f2c29b"];
const HAIR = ["#7a4a32", "#3f3340", "#d9853b", "#57392e", "#a8432c"];
const SHIRTS = ["#3fa7b5", "#ee7a5c", "#f2c14b", "#8d7be0", "#5fb56b", "#ec86ab"];

/** @param {string} colour @param {number} brim @param {number} height @param {number} top @returns {Trim} */
const hat = (colour, brim, height, top) => (m) =>
  m.nearer(0.12, () => {
    m.drum([0, 0.6, 0], brim, 0.08, colour);
    m.nearer(0.05, () => m.drum([0, 0.68, 0], 0.78, height, colour, top));
  });

/** @param {string} skin @returns {Trim} */
const bigNose = (skin) => (m, _pose, mark) => {
  mark(0, 0.18, [0.6, 0.06], darker(skin, 0.6));
  m.rod([0, -0.15, 1.05], [0, -0.6, 1.15], 0.14, darker(skin, 0.26), 0.21);
};

/** @param {string} colour @returns {Trim} */
const ribs = (colour) => (_m, _pose, mark) => [-0.3, 0.05, 0.4].forEach((v) => mark(0, v, [0.7, 0.07], colour));

/** @param {string} colour @returns {Trim} */
const flutter = (colour) => (m, pose) =>
  m.pair((side) =>
    m.within({ at: [0, 0.3, -0.8], yaw: side * (0.5 + 0.4 * sway(pose, 18)), roll: side * 0.5 }, () =>
      m.ball([side * 1.5, 0, 0], [1.4, 0.5, 0.1], colour),
    ),
  );

/** @param {string} skin @param {string} shirt @param {...Trim} trims @returns {Biped} */
const robed = (skin, shirt, ...trims) => ({
  skin, shirt, hasRobe: true, arms: "folded", eyes: { colour: "#2f7a4c" }, onHead: all(bigNose(skin), ...trims),
});

/** @param {string} skin @param {string} shirt @param {string} trousers @returns {Biped} */
const zombie = (skin, shirt, trousers) => ({
  skin, shirt, trousers, arms: "ahead", eyes: { isHollow: true, size: 0.15 },
  onHead: (_m, _pose, mark) => mark(0.1, -0.5, [0.22, 0.08], darker(skin, 0.6)),
});

/** @param {string} skin @param {Partial<Biped>} [rest] @returns {Biped} */
const skeleton = (skin, rest) => ({
  skin, limbs: 0.048, girth: 0.2, wields: "bow", eyes: { isHollow: true, size: 0.2 }, onBack: ribs(darker(skin, 0.6)),
  onHead: (_m, _pose, mark) => [-0.2, 0, 0.2].forEach((u) => mark(u, -0.58, [0.035, 0.12], INK)), ...rest,
});

/** @param {string} skin @param {string} shirt @param {string} wields @returns {Biped} */
const piglin = (skin, shirt, wields) => ({
  skin, shirt, wields, girth: 0.28,
  onHead: all(
    lump([0, -0.32, 0.95], [0.4, 0.28, 0.2], "#f7bdb4"),
    horns([0.9, 0.4, 0], [1.35, -0.15, 0], 0.2, darker(skin, 0.1), 0.26),
    horns([0.5, -0.55, 0.8], [0.58, -0.2, 0.95], 0.09, WHITE),
  ),
});

/** @param {number} index @returns {Biped} */
function player(index) {
  const hair = HAIR[index % HAIR.length];
  const bunches = horns([0.9, 0.1, -0.4], [1.15, -0.6, -0.45], 0.3, hair, 0.2);
  const styles = [lump([0, 0.95, -0.45], 0.42, hair), undefined, bunches];
  const [skin, shirt] = [SKINS[index % SKINS.length], SHIRTS[index % SHIRTS.length]];
  return { skin, hair, shirt, trousers: "#4f5f94", shoes: "#6b4636", onHead: styles[Math.floor(index / 4) % 3] };
}

const [TAN, ASHEN, ROTTEN] = ["#d6a27c", "#a9adab", "#7fb069"];
/** @type {Partial<Biped>} */
const SPRITE = { legs: 0, head: 0.42, girth: 0.2, limbs: 0.06 };
/** @type {Partial<Biped>} */
const LANKY = { legs: 1.15, limbs: 0.05, girth: 0.19, head: 0.3, arms: "long", hasSquareHead: true };
/** @type {Partial<Biped>} */
const HULK = { girth: 0.42, limbs: 0.14, head: 0.26, arms: "long", hasSquareHead: true };

/** @type {Record<string, Plan>} */
export const FOLK = {
  player: biped(...range(60).map(player)),
  zombie: biped(zombie(ROTTEN, "#48a9ad", "#5a57a0")),
  giant: biped({ ...zombie(ROTTEN, "#3f8f9c", "#4c4a88"), head: 0.27, legs: 0.6 }),
  husk: biped(zombie("#b9a27a", "#7d6a52", "#5f5040")),
  drowned: biped({ ...zombie("#62aba6", "#8a7454", "#3f7480"), wields: "trident", onBack: spots("#4c8a4a", 5, 0.3) }),
  zombie_villager: biped({ ...robed(ROTTEN, "#7d5a44"), arms: "ahead", eyes: { colour: "#b8322f" } }),
  skeleton: biped(skeleton("#e9e6dd")),
  stray: biped(skeleton("#cfdfe2", { shirt: "#62808a", hasRobe: true })),
  bogged: biped(skeleton("#a9b88a", { onHead: lump([0.3, 0.95, 0], [0.5, 0.25, 0.5], "#cf4a42") })),
  parched: biped(skeleton("#dcc590", { shirt: "#a8854f", onHead: hat("#a8854f", 0.9, 0.3, 0.55) })),
  wither_skeleton: biped(skeleton("#57525e", { wields: "sword", legs: 0.65, eyes: { colour: "#e4ecff" } })),
  villager: biped(robed(TAN, "#8f6647")),
  wandering_trader: biped(robed(TAN, "#4a6fc4", hat("#4a6fc4", 0.95, 0.4, 0.5), lump([0, 0.8, 0.9], 0.16, "#e9b63e"))),
  witch: biped(robed(TAN, "#6f4a9c", hat("#463d55", 1.45, 1.4, 0.06))),
  evoker: biped({ ...robed(ASHEN, "#453f4c"), onBack: (_m, _pose, mark) => mark(0, 0, [0.16, 1], "#e9b63e") }),
  illusioner: biped({ ...robed(ASHEN, "#356bb0"), onBack: spots("#f5e6a0", 9, 0.1) }),
  pillager: biped({ ...robed(ASHEN, "#7a3f4c"), hasRobe: false, arms: undefined, wields: "bow" }),
  vindicator: biped({ ...robed(ASHEN, "#35707a"), hasRobe: false, arms: undefined, wields: "axe" }),
  piglin: biped(piglin("#eea590", "#8f6647", "sword")),
  piglin_brute: biped(piglin("#e0937f", "#453f4c", "axe")),
  zombified_piglin: biped({ ...piglin("#e5a09c", ROTTEN, "sword"), onBack: ribs(WHITE) }),
  enderman: biped({ ...LANKY, skin: "#3f384a", eyes: { colour: "#df8cf7" } }),
  creaking: biped({
    ...LANKY, skin: "#6e5f58", limbs: 0.075, eyes: { colour: "#ffa23c" },
    onHead: horns([0.45, 0.8, 0], [0.8, 1.7, 0], 0.22, "#57494a"),
  }),
  iron_golem: biped({
    ...HULK, skin: "#dcd6cc", eyes: { colour: "#b8322f" }, onBack: spots("#6aa552", 6, 0.18),
    onHead: horns([0, -0.1, 0.9], [0, -0.7, 0.95], 0.18, "#b8a898", 0.2),
  }),
  copper_golem: biped({
    skin: "#dd8557", legs: 0.2, head: 0.42, hasSquareHead: true, eyes: { colour: "#fff0a8" },
    onBack: spots("#62bfa3", 4, 0.25), onHead: horns([0, 0.85, 0], [0, 1.45, 0], 0.08, "#b8643f", 0.2),
  }),
  warden: biped({
    ...HULK, skin: "#24505c", head: 0.34, eyes: { colour: "#24505c" }, onBack: ribs("#5fe6e0"),
    onHead: all(
      horns([0.85, 0.4, 0], [1.6, 1.2, 0], 0.2, "#3fc4c9"),
      (_m, _pose, mark) => mark(0, -0.3, [0.6, 0.28], "#16232e"),
    ),
  }),
  allay: biped({ ...SPRITE, skin: "#74d4f5", onBack: flutter("#ddf6ff") }),
  vex: biped({ ...SPRITE, skin: "#a3b3cc", wields: "sword", eyes: { colour: "#c43a48" }, onBack: flutter("#cfd6e6") }),
};
