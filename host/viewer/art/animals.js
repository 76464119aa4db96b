// The species that go on four legs, or have feathers.

import { darker, INK, lighter, WHITE } from "viewer/art/colour.js";
import { drawWings, sway } from "viewer/art/face.js";
import { beast } from "viewer/art/plans/beast.js";
import { bird } from "viewer/art/plans/bird.js";
import { all, blaze, horns, lump, saddle, spots, stripes } from "viewer/art/trims.js";

/** @import { Beast } from "viewer/art/plans/beast.js" */
/** @import { Plan } from "viewer/art/species.js" */
/** @import { Trim } from "viewer/art/trims.js" */

const [CREAM, IVORY, HOOF, ROSE] = ["#fdf3e1", "#efe2c4", "#5a4848", "#ee8f9b"];

/** @param {string} [brow] The colour of a tabby's markings. @returns {Trim} */
const whiskers = (brow) => (m, _pose, mark) => {
  if (brow) for (const u of [-0.3, 0, 0.3]) mark(u, 0.72, [0.07, 0.24], brow);
  m.pair((side) => [-0.18, -0.36].forEach((v) => mark(side * 0.95, v, [0.26, 0.025], "#7d6a6c")));
};

/** @param {number} y */
const gills = (y) => horns([0.85, y * 0.6, -0.2], [1.6 - y * 0.4, y * 1.3, -0.3], 0.12, "#e8608f", 0.14);

/** @type {Trim} */
const toadstools = (m) => {
  for (const z of [-0.5, 0.1]) {
    m.rod([0, 0.9, z], [0, 1.25, z], 0.08, CREAM);
    m.ball([0, 1.35, z], [0.3, 0.17, 0.2], "#e2483f")(0.5, 0.8, 0.3, WHITE);
  }
};

/** @type {Beast} */
const CAT = {
  coat: "#f3a552", bib: CREAM, paws: CREAM, nose: ROSE, tip: CREAM, ears: "pointed", tail: "whip",
  body: [0.16, 0.165, 0.26], legs: [0.17, 0.05], snout: [0.06, 0.26], eyes: { size: 0.165 },
  onBack: stripes("#d67c34"), onHead: whiskers("#d67c34"),
};
/** @type {Beast} */
const COW = {
  coat: "#7d5a44", body: [0.29, 0.28, 0.42], legs: [0.24, 0.08], head: 0.25, snout: [0.15, 0.58], muzzle: "#f3bdb4",
  paws: HOOF, ears: "out", tail: "tuft", onBack: spots(CREAM, 6, 0.36),
  onHead: all(blaze(CREAM), horns([0.55, 0.7, 0], [0.8, 1.2, 0], 0.15, IVORY)), eyes: { level: 0.25 },
};
/** @type {Beast} */
const HORSE = {
  coat: "#b97a48", mane: "#553a32", body: [0.22, 0.23, 0.42], legs: [0.42, 0.062], head: 0.19, neck: 0.22,
  snout: [0.7, 0.6], paws: HOOF, ears: "small", tail: "hair", eyes: { spread: 0.75, level: 0.3, size: 0.17 },
};
/** @type {Beast} */
const LLAMA = {
  coat: "#f0e2c6", body: [0.24, 0.25, 0.34], legs: [0.32, 0.07], head: 0.19, neck: 0.42, snout: [0.3, 0.44],
  paws: HOOF, ears: "long", tail: "puff",
};
/** @type {Beast} */
const CAMEL = { ...LLAMA, coat: "#e2b46c", body: [0.27, 0.26, 0.44], legs: [0.55, 0.065], ears: "round", tail: "tuft" };
/** @type {Beast} */
const HOG = {
  coat: "#c98c6c", body: [0.31, 0.3, 0.42], legs: [0.18, 0.09], head: 0.3, snout: [0.3, 0.55], paws: HOOF, ears: "out",
  tail: "curl", eyes: { level: 0.3, size: 0.11 }, onHead: horns([0.55, -0.4, 0.9], [0.85, 0.35, 1.15], 0.14, IVORY),
};
/** @type {Beast} */
const BEAR = { coat: "#f6f4ee", body: [0.32, 0.31, 0.42], legs: [0.19, 0.115], head: 0.27, ears: "round" };

/** @type {Record<string, Plan>} */
export const ANIMALS = {
  wolf: beast(
    {
      coat: "#bfc2cc", bib: WHITE, paws: WHITE, tip: WHITE, points: "#7f8290", collar: "#e2483f", ears: "pointed",
      tail: "plume", snout: [0.4, 0.38], onBack: saddle("#8d909e"), onHead: blaze(WHITE),
    },
    { coat: "#e6b673", points: "#a86e3c", ears: "floppy", onBack: saddle("#c58d4e") },
    { coat: "#a3775a", bib: CREAM, points: "#64473a", collar: "#3f9bd6", ears: "floppy", onBack: spots(CREAM, 3, 0.4) },
  ),
  cat: beast(
    CAT,
    { coat: "#a3a3ad", onBack: stripes("#73737f"), onHead: whiskers("#73737f") },
    { coat: CREAM, points: "#e8953f", tip: "#574b52", onBack: all(spots("#574b52", 4, 0.4), spots("#e8953f", 2, 0.5)) },
  ),
  ocelot: beast({ ...CAT, coat: "#f2cf72", tip: INK, onBack: spots("#7a5636", 16, 0.13), onHead: whiskers("#7a5636") }),
  fox: beast({
    coat: "#ee7d33", bib: WHITE, tip: WHITE, limbs: "#59414a", points: "#59414a", ears: "tall", tail: "brush",
    body: [0.165, 0.165, 0.29], legs: [0.17, 0.046], head: 0.22, snout: [0.5, 0.28], eyes: { size: 0.13, level: 0.15 },
  }),
  rabbit: beast(
    {
      coat: "#c9a583", bib: CREAM, paws: CREAM, tip: WHITE, nose: ROSE, ears: "long", tail: "puff",
      body: [0.2, 0.19, 0.22], legs: [0.07, 0.055], head: 0.2, snout: [0.08, 0.28],
    },
    { coat: "#f7f2ea" },
  ),
  cow: beast(COW),
  mooshroom: beast({ ...COW, coat: "#cf4a42", onBack: all(spots(CREAM, 7, 0.26), toadstools) }),
  pig: beast({ ...HOG, coat: "#f7b5b5", muzzle: "#f0929c", nose: "#a8525f", ears: "small", onHead: undefined }),
  hoglin: beast({ ...HOG, mane: "#6b4636", onBack: horns([0.05, 0.9, 0.3], [0.05, 1.3, 0.1], 0.3, "#6b4636") }),
  zoglin: beast({ ...HOG, coat: "#e5a09c", mane: "#7f9f62", onBack: spots("#7f9f62", 6, 0.32) }),
  sheep: beast({
    ...COW, coat: "#fbf7ec", face: "#d9b99c", limbs: "#d9b99c", muzzle: "#e8cfb8", head: 0.22, snout: [0.15, 0.4],
    tail: "puff", hasFleece: true, onBack: undefined, onHead: undefined,
  }),
  goat: beast({
    ...LLAMA, coat: "#f1ece2", neck: 0.1, legs: [0.27, 0.06], head: 0.21, ears: "out",
    onHead: all(horns([0.35, 0.8, 0], [0.5, 1.7, -0.6], 0.2, "#9a8b7c"), lump([0, -0.9, 0.8], [0.2, 0.45, 0.2], IVORY)),
  }),
  horse: beast({ ...HORSE, onHead: blaze(CREAM) }, { coat: "#efe9df", mane: "#b9b0a6" }),
  donkey: beast({ ...HORSE, coat: "#a09792", muzzle: CREAM, ears: "long", tail: "tuft", legs: [0.32, 0.062] }),
  mule: beast({ ...HORSE, coat: "#77503c", muzzle: "#d6b394", mane: INK, ears: "long" }),
  skeleton_horse: beast({ ...HORSE, coat: "#e6e3da", mane: undefined, tail: "tuft", onBack: stripes("#58525c") }),
  zombie_horse: beast({ ...HORSE, coat: "#6f9f62", mane: "#39503c", onBack: spots("#4c7549", 5, 0.28) }),
  llama: beast(LLAMA),
  trader_llama: beast({ ...LLAMA, coat: "#d9bf98", collar: "#e9b63e", onBack: saddle("#4a6fc4") }),
  camel: beast({ ...CAMEL, onBack: lump([0, 0.85, -0.2], [0.7, 0.9, 0.55], "#d9a75c") }),
  camel_husk: beast({ ...CAMEL, coat: "#94806a", onBack: all(stripes(HOOF), lump([0, 1.1, -0.3], 0.6, "#77644f")) }),
  polar_bear: beast(BEAR),
  panda: beast({
    ...BEAR, limbs: "#48424c", points: "#48424c", head: 0.31, snout: [0.12, 0.34], eyes: { size: 0.09, colour: WHITE },
    onBack: (m, _pose, mark) => m.pair((side) => mark(side * 0.9, 0.4, [0.35, 1], "#48424c")),
    onHead: (m, _pose, mark) => m.pair((side) => mark(side * 0.52, 0.04, [0.24, 0.3], "#48424c")),
  }),
  ravager: beast({
    ...BEAR, coat: "#78736f", ears: undefined, snout: [0.2, 0.62], legs: [0.28, 0.12], eyes: { colour: "#59c48c" },
    onBack: saddle("#6b4636"), onHead: horns([0.8, 0.4, 0], [1.25, 1.3, 0.3], 0.26, IVORY),
  }),
  sniffer: beast({
    ...BEAR, coat: "#a8453f", body: [0.36, 0.32, 0.5], ears: "floppy", snout: [0.55, 0.62], muzzle: "#f0c545",
    eyes: { level: 0.35 }, onBack: lump([0, 0.5, -0.05], [0.98, 0.68, 0.92], "#4fa880"),
  }),
  armadillo: beast({
    coat: "#c48a80", face: "#e6b3a4", body: [0.24, 0.23, 0.28], legs: [0.08, 0.05], head: 0.15, snout: [0.6, 0.32],
    ears: "tall", tail: "tuft", onBack: stripes("#8f5d5c"),
  }),
  turtle: beast({
    coat: "#4f9a5c", face: "#b5d68c", limbs: "#b5d68c", body: [0.36, 0.18, 0.4], legs: [0.05, 0.075], head: 0.16,
    snout: [0, 0], onBack: spots("#86bd6a", 9, 0.24),
  }),
  axolotl: beast({
    coat: "#f9bfd3", body: [0.15, 0.12, 0.27], legs: [0.06, 0.04], head: 0.2, snout: [0, 0], tail: "taper",
    eyes: { spread: 0.65, size: 0.12 }, onHead: all(gills(0), gills(0.5), gills(1)),
  }),
  ender_dragon: beast({
    ...HORSE, coat: "#453f52", mane: "#8d8799", legs: [0.16, 0.08], ears: undefined, tail: "taper",
    eyes: { ...HORSE.eyes, colour: "#df8cf7" }, onHead: horns([0.45, 0.7, -0.2], [0.6, 1.5, -0.7], 0.2, "#b9b4c4"),
    onBack: (m, pose) => drawWings(m, [0.6, 0.6, 0.2], 3.2, 0.5 + 0.4 * sway(pose, 3), darker("#7a6a99"), lighter(INK)),
  }),
  parrot: bird(
    { plumage: "#ea4b41", wing: ["#ea4b41", "#fbcf3f", "#3b82dc"], crest: "#ea4b41" },
    { plumage: "#62c24d", wing: ["#3fa04a", "#fbcf3f", "#ea4b41"], crest: "#fbcf3f" },
    { plumage: "#3f97e6", wing: ["#2f74cf", "#74cdf0", "#fbcf3f"], crest: "#fbcf3f" },
  ),
  chicken: bird({ plumage: WHITE, wing: [IVORY, IVORY, CREAM], crest: "#e2483f", isFowl: true }),
};
