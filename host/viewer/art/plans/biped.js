// The body plan of players, and of whatever else walks like them.

import { darker, INK, mix } from "viewer/art/colour.js";
import { breath, drawEyes, drawSquareEyes, sway, swing } from "viewer/art/face.js";
import { buildItem } from "viewer/art/items.js";
import { add, between } from "viewer/maths.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Pose, Plan } from "viewer/art/species.js" */
/** @import { Trim } from "viewer/art/trims.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Biped
 * @property {string} skin
 * @property {string} [shirt] Each colour is the skin's by default.
 * @property {string} [trousers]
 * @property {string} [shoes]
 * @property {string} [hands]
 * @property {string} [face]
 * @property {string} [hair]
 * @property {{sort: keyof typeof TAILS, tip?: string}} [tail]
 * @property {number} [legs] Their length. With 0 it floats.
 * @property {number} [limbs] Their radius.
 * @property {number} [girth] The radius of its chest.
 * @property {number} [head] Its radius.
 * @property {"ahead" | "folded" | "long"} [arms]
 * @property {string} [wields] An item.
 * @property {boolean} [hasRobe]
 * @property {boolean} [hasSquareHead]
 * @property {Eyes} [eyes]
 * @property {Trim} [onBack]
 * @property {Trim} [onHead]
 */

/** A tail's radius at each joint, from the hips down and back. */
const TAILS = {
  thin: [0.04, 0.04, 0.04, 0.04],
  bushy: [0.06, 0.13, 0.14, 0.05],
  thick: [0.14, 0.11, 0.07, 0.025],
  stub: [0.08, 0.09],
};
const TAIL_JOINTS = [[0, 0.1, -0.18], [0, 0.04, -0.34], [0, 0.04, -0.54], [0, 0.2, -0.72]];

/** @param {...Biped} kinds Each entity is one of them. @returns {Plan} */
export function biped(...kinds) {
  return {
    made: { plan: "biped", traits: kinds[0] },
    variants: kinds.length,
    build(m, pose) {
      const draw = () => build(m, pose, kinds[pose.variant % kinds.length]);
      if (pose.isAsleep || pose.name === "lying") m.within({ at: [0, 0.24, 0.8], pitch: -Math.PI / 2 + 0.08 }, draw);
      else draw();
    },
  };
}

/** @param {Model} m @param {Pose} pose @param {Biped} biped */
function build(m, pose, biped) {
  const { skin, shirt = skin, trousers = shirt, legs = 0.46, limbs = 0.085, girth = 0.25 } = biped;
  const head = (biped.head ?? 0.35) * (pose.isBaby ? 1.25 : 1);
  const [isSeated, isLow] = [pose.name === "sit", pose.name === "crouch" || pose.isPatting];
  const standing = legs * (isLow ? 0.72 : 1) + 0.04 * Math.abs(swing(pose));
  const hip = legs ? (isSeated ? 0.12 : standing) : 0.3 + 0.05 * sway(pose, 3);

  m.pair((side) => {
    if (!legs) return;
    const lift = Math.max(0, side * swing(pose, Math.PI / 2)) * 0.12;
    const foot = [side * girth * 0.5, limbs + lift, isSeated ? legs : side * swing(pose) * legs * 0.55];
    m.rod([foot[0], hip, 0], foot, limbs * 1.15, trousers, limbs);
    m.nearer(hip * 0.26, () => m.rod(foot, add(foot, [0, 0, 0.08]), limbs * 1.08, biped.shoes ?? darker(trousers)));
  });
  m.within({ at: [0, hip, 0], pitch: isLow ? 0.25 : 0, roll: 0.04 * swing(pose) }, () => {
    if (biped.hasRobe) m.drum([0, -legs * 0.55, 0], girth * 1.12, legs * 0.55 + 0.15, shirt, girth * 0.9);
    if (!legs) m.rod([0, 0.15, 0], [0, -0.2, -0.12], girth * 0.8, shirt, 0.03);
    m.within({ at: [0, 0.26, 0], scale: [girth * breath(pose), 0.34, girth * 0.82] }, () => {
      const mark = m.ball([0, 0, 0], 1, shirt);
      biped.onBack?.(m, pose, mark);
    });
    drawTail(m, pose, biped);
    m.pair((side) => drawArm(m, pose, biped, side));
    const turn = pose.gait === null && !pose.isAsleep ? 0.14 * sway(pose, 0.5) : 0;
    const neck = { at: [0, 0.52 + head * 0.85, 0.02], yaw: turn + m.glance(0.4), scale: head };
    m.within({ ...neck, pitch: pose.isAsleep ? 0.2 : -0.3 }, () => drawHead(m, pose, biped));
  });
}

/** @param {Model} m @param {Pose} pose @param {Biped} biped */
function drawTail(m, pose, { skin, tail }) {
  if (!tail) return;
  const radii = TAILS[tail.sort];
  m.within({ yaw: pose.isWagging || pose.isPatted ? 0.4 * sway(pose, 15) : 0.15 * sway(pose, 2) }, () => {
    for (let joint = 1; joint < radii.length; joint++) {
      const colour = (joint === radii.length - 1 && tail.tip) || darker(skin, 0.07);
      m.rod(TAIL_JOINTS[joint - 1], TAIL_JOINTS[joint], radii[joint - 1], colour, radii[joint]);
    }
  });
}

/** @param {Model} m @param {Pose} pose @param {Biped} biped @param {number} side */
function drawArm(m, pose, biped, side) {
  const { skin, shirt = skin, hands = skin, limbs = 0.085, girth = 0.25, legs = 0.46, arms, wields } = biped;
  const shoulder = [side * girth * 0.92, 0.44, 0];
  const item = side < 0 && !pose.isPatting && (pose.holding || wields);
  const hang = arms === "long" ? 0.3 + legs * 0.6 : 0.38;
  /** @type {Vec} */
  let reach = [side * 0.09, -hang, -side * swing(pose) * 0.24];
  if (pose.isPatting && side < 0) reach = [0, 0.04 + 0.08 * sway(pose, 12), 0.58];
  else if (arms === "ahead" && !pose.isAsleep) reach = [0, 0.03 * sway(pose, 2, side), 0.46];
  else if (arms === "folded") reach = [-side * girth * 0.75, -0.2, 0.26];
  else if (item) reach = [-0.08, -0.24, 0.26];
  const hand = add(shoulder, reach);
  m.rod(shoulder, between(shoulder, hand, 0.8), limbs * 1.05, darker(shirt, 0.12), limbs * 0.95);
  m.nearer(0.1, () => m.rod(hand, hand, limbs, hands));
  const grip = { at: add(hand, [0, -0.1, 0.1]), yaw: m.glance(1.1), scale: 0.52 };
  if (item) m.within(grip, () => m.nearer(0.1, () => buildItem(m, item, pose.heldLook)));
}

/** @param {Model} m @param {Pose} pose @param {Biped} biped */
function drawHead(m, pose, biped) {
  const { face: skin = biped.skin, hair, eyes, hasSquareHead, onHead } = biped;
  if (hasSquareHead) {
    const mark = m.box([0, 0, 0], 0.82, skin);
    drawSquareEyes(mark, pose, eyes?.iris ?? eyes?.colour ?? INK);
    return onHead?.(m, pose, mark);
  }
  const mark = m.head([0, 0, 0], [1.04, 0.96, 1], hair ?? skin);
  if (hair) {
    // The face is painted on the hair, in patches that each follow the curve of the head.
    for (const u of [-0.62, 0, 0.62]) mark(u, -0.3, [0.58, 0.66], skin);
    mark(0.3, 0.62, [0.55, 0.3], hair);
    m.pair((side) => mark(side * 0.72, -0.36, [0.17, 0.11], mix(skin, "#f0707c", 0.4)));
  }
  drawEyes(mark, pose, skin, { spread: 0.4, level: -0.08, size: 0.125, ...eyes });
  if (hair) {
    mark(0, -0.4, [0.14, 0.09], darker(skin, 0.6));
    mark(0, -0.34, [0.17, 0.08], skin);
  }
  onHead?.(m, pose, mark);
}
