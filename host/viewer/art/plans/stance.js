// How a four-legged body holds itself in each pose.

import { sway, swing } from "viewer/art/face.js";
import { lookUp } from "viewer/maths.js";

/** @import { Pose } from "viewer/art/species.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Stance
 * @property {number} rise How much of their length its legs lift it.
 * @property {number} [pitch] Of its back. Less than 0 raises its chest.
 * @property {number} [roll]
 * @property {number} [yaw]
 * @property {number} [stoop] How far its head has sunk to the ground, from 0 to 1.
 * @property {Vec} [gaze] Its head's yaw, pitch and roll.
 * @property {(side: number) => Vec} [fore] How far up and ahead a front paw is, in lengths of its leg.
 * @property {(side: number) => Vec} [hind]
 * @property {boolean} [hasHaunches] Whether its hind legs are folded under it.
 * @property {boolean} [isCurled]
 */

/** @param {Pose} pose @returns {Stance} */
function standing(pose) {
  /** @param {number} offset */
  const step = (offset) => [Math.max(0, swing(pose, offset + Math.PI / 2)) * 0.3, swing(pose, offset) * 0.55];
  const kick = (/** @type {number} */ side) => [0.25, -0.5 + side * 0.5 * sway(pose, 16)];
  const isChasing = pose.activity === "chase-tail";
  return {
    rise: 1 + 0.1 * Math.abs(swing(pose)),
    gaze: isChasing ? [1.3, 0.1, 0.2] : [pose.gait === null ? 0.18 * sway(pose, 0.6) : 0, 0, 0],
    fore: (side) => step(side > 0 ? 0 : Math.PI),
    hind: pose.activity === "scratch-ground" ? kick : (side) => step(side > 0 ? Math.PI : 0),
  };
}

/** @param {Pose} pose @returns {Stance} */
function sitting(pose) {
  const seated = { rise: 0.45, pitch: -0.85, hasHaunches: true, gaze: [0, -0.05, 0.14 * sway(pose, 0.8)] };
  switch (pose.activity) {
    case "groom": {
      const washing = [1.5 + 0.25 * sway(pose, 9), 1.2];
      return { ...seated, gaze: [0.2, 0.3, 0.2], fore: (side) => (side > 0 ? washing : [0, 0]) };
    }
    case "knead":
      return { ...seated, pitch: -0.5, fore: (side) => [Math.max(0, side * sway(pose, 7)) * 0.5, 0.3] };
    case "scratch-ear":
      return { ...seated, gaze: [0.4, 0.1, -0.45], hind: (side) => [side > 0 ? 1.7 + 0.25 * sway(pose, 30) : 0, 1] };
    default:
      return seated;
  }
}

/** @param {Pose} pose @returns {Stance} */
const lying = ({ isAsleep }) => ({ rise: 0, stoop: isAsleep ? 0.9 : 0, hasHaunches: true, fore: () => [0, 1.15] });

/** @type {Record<string, (pose: Pose) => Stance>} */
const STANCES = {
  "sit": sitting,
  "perched": sitting,
  "lying": lying,
  "curled": () => ({ rise: 0, stoop: 0.92, isCurled: true, gaze: [0.2, -0.15, -0.2] }),
  "legs-folded": () => ({ rise: 0, stoop: 0.35, hasHaunches: true, gaze: [0.2, 0.25, 0], fore: () => [0, 0.3] }),
  "head-down": (pose) => ({ rise: 0.85, pitch: 0.22, stoop: 0.72 + 0.08 * sway(pose, 11), gaze: [0, 0.45, 0] }),
  "squat": () => ({ rise: 0.6, pitch: -0.42, hind: () => [0, 0.45], gaze: [0, -0.2, 0] }),
  "leap": () => ({ rise: 1.3, pitch: -0.25, fore: () => [1.2, 1.1], hind: () => [0.4, -1] }),
  "crouch": (pose) => ({
    ...standing(pose),
    rise: 0.5,
    pitch: 0.28,
    stoop: 0.55,
    yaw: pose.activity === "wiggle" ? 0.2 * sway(pose, 18) : 0,
  }),
  "rolling": (pose) => ({
    rise: 0.3,
    roll: 2.3 + 0.6 * sway(pose, 5),
    stoop: 0.4,
    fore: (side) => [-0.5, side * 0.4 * sway(pose, 12)],
    hind: (side) => [-0.5, -side * 0.4 * sway(pose, 12)],
  }),
  "hind-legs": (pose) => ({ rise: 1.2, pitch: -1.2, fore: (side) => [2.6 + side * 0.4 * sway(pose, 10), 1.2] }),
};

/** A pose that isn't known is drawn as lying if the creature is asleep, and else as standing. @param {Pose} pose */
export const stanceOf = (pose) => (lookUp(STANCES, pose.name) ?? (pose.isAsleep ? lying : standing))(pose);
