// The body plan of whatever has feathers.

import { WHITE } from "viewer/art/colour.js";
import { breath, drawEyes, sway, swing } from "viewer/art/face.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Pose, Plan } from "viewer/art/species.js" */
/** @import { Trim } from "viewer/art/trims.js" */
/**
 * @typedef {object} Bird
 * @property {string} plumage
 * @property {string[]} wing Its colours, from the shoulder to the tip.
 * @property {string} crest
 * @property {boolean} [isFowl] A fowl is plump, walks, and has a comb and a short tail.
 * @property {string} [face]
 * @property {string} [feet]
 * @property {number} [legs] Their length.
 * @property {keyof typeof TAILS} [tail]
 * @property {Eyes} [eyes]
 * @property {Trim} [onBack]
 * @property {Trim} [onHead]
 */

/** Where each feather is in the fan, from the outside in, and how long and wide they are beside the usual. */
const TAILS = {
  usual: { fan: [-1, 1, 0], length: 1, width: 1 },
  thin: { fan: [0], length: 1.3, width: 0.7 },
  bushy: { fan: [-3, 3, -1.5, 1.5, 0], length: 1.1, width: 1.4 },
  thick: { fan: [-1, 1, 0], length: 1, width: 1.7 },
  stub: { fan: [-1, 1, 0], length: 0.7, width: 1 },
  none: { fan: [], length: 0, width: 0 },
};

/** @param {...Bird} kinds Each entity is one of them. @returns {Plan} */
export function bird(...kinds) {
  return {
    made: { plan: "bird", traits: kinds[0] },
    variants: kinds.length,
    boost: 1.2,
    build: (m, pose) => build(m, pose, kinds[pose.variant % kinds.length]),
  };
}

/** @param {Model} m @param {Pose} pose @param {Bird} bird */
function build(m, pose, bird) {
  const { plumage, wing, isFowl, feet = isFowl ? "#f0a93c" : "#8b8189" } = bird;
  const [isFlying, isPecking] = [!isFowl && pose.gait !== null, pose.name === "head-down"];
  const legs = pose.isAsleep ? 0.02 : (bird.legs ?? 0.11);
  const lean = isPecking ? 0.9 + 0.2 * sway(pose, 14) : isFlying ? 0.7 : 0.18;
  const fluff = breath(pose) * (pose.isAsleep ? 1.12 : 1);

  m.pair((side) => {
    const foot = [side * 0.07, isFlying ? 0.1 : 0.02, isFowl ? side * swing(pose) * 0.1 : 0];
    m.cord([[foot[0], legs + 0.06, 0], foot, [foot[0], foot[1], foot[2] + 0.07]], 0.02, feet);
  });
  m.within({ at: [0, legs + 0.18, 0], pitch: lean }, () => {
    m.within({ scale: (isFowl ? [0.21, 0.2, 0.25] : [0.16, 0.22, 0.16]).map((radius) => radius * fluff) }, () => {
      const mark = m.ball([0, 0, 0], 1, plumage);
      bird.onBack?.(m, pose, mark);
    });
    drawTail(m, bird);
    m.pair((side) => {
      const roll = side * (isFlying ? 1.5 + 0.8 * sway(pose, 24) : pose.isPatted ? 0.5 + 0.2 * sway(pose, 16) : 0.1);
      m.within({ at: [side * (isFowl ? 0.2 : 0.15), 0.1, 0], roll, pitch: isFlying ? 0 : isFowl ? 1 : 0.35 }, () => {
        const mark = m.ball([0, -0.14, 0], [0.05, isFlying ? 0.24 : 0.19, 0.115], wing[0]);
        for (const u of [1.57, -1.57]) mark(u, -0.25, [1.1, 0.4], wing[1]);
        for (const u of [1.57, -1.57]) mark(u, -0.95, [1.1, 0.65], wing[2]);
      });
    });
    const at = [0, pose.isAsleep ? 0.21 : 0.29, isFowl ? 0.13 : 0.03];
    const pitch = pose.isAsleep ? 0.1 : isPecking ? 0 : -lean - 0.15;
    const scale = (isFowl ? 0.145 : 0.175) * (pose.isBaby ? 1.2 : 1);
    const roll = pose.isAsleep ? 0 : 0.2 * sway(pose, 1.1);
    m.within({ at, yaw: m.glance(0.25), pitch, roll, scale }, () => drawHead(m, pose, bird));
  });
}

/** @param {Model} m @param {Bird} bird */
function drawTail(m, { wing, isFowl, tail = "usual" }) {
  const { fan, length, width } = TAILS[tail];
  for (const place of fan) {
    const end = isFowl ? [place * 0.07, 0.24, -0.32] : [place * 0.06, -0.27, place ? -0.3 : -0.42];
    const [root, tip] = [[0, isFowl ? 0.05 : -0.1, -0.14], end.map((value) => value * length)];
    m.rod(root, tip, 0.055 * width, wing[place ? 2 : 0], (isFowl ? 0.045 : 0.022) * width);
  }
}

/** @param {Model} m @param {Pose} pose @param {Bird} bird */
function drawHead(m, pose, { plumage, face = plumage, crest, isFowl, eyes, onHead }) {
  const mark = m.ball([0, 0, 0], 1, face);
  onHead?.(m, pose, mark);
  if (!isFowl) m.pair((side) => mark(side * 0.68, 0.05, [0.38, 0.42], WHITE));
  drawEyes(mark, pose, isFowl ? face : WHITE, { spread: 0.68, size: 0.17, ...eyes });
  if (isFowl) {
    m.rod([0, -0.1, 0.9], [0, -0.18, 1.45], 0.26, "#f5b73f", 0.05);
    m.rod([0, -0.55, 0.85], [0, -0.75, 0.85], 0.14, crest, 0.2);
    for (const z of [-0.35, 0.05, 0.45]) m.rod([0, 0.85, z * 0.7], [0, 1.15, z], 0.2, crest);
  } else {
    m.rod([0, -0.42, 0.85], [0, -0.48, 0.98], 0.2, "#57484f");
    m.rod([0, -0.08, 1], [0, -0.6, 1.34], 0.32, "#f7dfa8", 0.05);
    for (const z of [0, 1, 2]) m.rod([0, 0.85, 0.15 - z * 0.2], [0, 1.55 - z * 0.16, -z * 0.45], 0.16, crest, 0.09);
  }
}
