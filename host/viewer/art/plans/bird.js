// The body plan of parrots and chickens.

import { WHITE } from "viewer/art/colour.js";
import { breath, drawEyes, sway, swing } from "viewer/art/face.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Pose, Plan } from "viewer/art/species.js" */
/**
 * @typedef {object} Bird
 * @property {string} plumage
 * @property {string[]} wing Its colours, from the shoulder to the tip.
 * @property {string} crest
 * @property {boolean} [isFowl] A fowl is plump, walks, and has a comb and a short tail.
 */

/** @param {...Bird} kinds Each entity is one of them. @returns {Plan} */
export function bird(...kinds) {
  return { variants: kinds.length, boost: 1.2, build: (m, pose) => build(m, pose, kinds[pose.variant % kinds.length]) };
}

/** @param {Model} m @param {Pose} pose @param {Bird} bird */
function build(m, pose, bird) {
  const { plumage, wing, isFowl } = bird;
  const [isFlying, isPecking] = [!isFowl && pose.gait !== null, pose.name === "head-down"];
  const legs = pose.isAsleep ? 0.02 : 0.11;
  const lean = isPecking ? 0.9 + 0.2 * sway(pose, 14) : isFlying ? 0.7 : 0.18;
  const fluff = breath(pose) * (pose.isAsleep ? 1.12 : 1);

  m.pair((side) => {
    const foot = [side * 0.07, isFlying ? 0.1 : 0.02, isFowl ? side * swing(pose) * 0.1 : 0];
    m.cord([[foot[0], legs + 0.06, 0], foot, [foot[0], foot[1], foot[2] + 0.07]], 0.02, isFowl ? "#f0a93c" : "#8b8189");
  });
  m.within({ at: [0, legs + 0.18, 0], pitch: lean }, () => {
    m.ball([0, 0, 0], (isFowl ? [0.21, 0.2, 0.25] : [0.16, 0.22, 0.16]).map((radius) => radius * fluff), plumage);
    for (const fan of [-1, 1, 0]) {
      const end = isFowl ? [fan * 0.07, 0.24, -0.32] : [fan * 0.06, -0.27, fan ? -0.3 : -0.42];
      m.rod([0, isFowl ? 0.05 : -0.1, -0.14], end, 0.055, wing[fan ? 2 : 0], isFowl ? 0.045 : 0.022);
    }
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

/** @param {Model} m @param {Pose} pose @param {Bird} bird */
function drawHead(m, pose, { plumage, crest, isFowl }) {
  const mark = m.ball([0, 0, 0], 1, plumage);
  if (!isFowl) m.pair((side) => mark(side * 0.68, 0.05, [0.38, 0.42], WHITE));
  drawEyes(mark, pose, isFowl ? plumage : WHITE, { spread: 0.68, size: 0.17 });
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
