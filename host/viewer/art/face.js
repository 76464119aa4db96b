// What every body plan shares: eyes, wings, and the rhythm of legs and breath.

import { INK, mix, WHITE } from "viewer/art/colour.js";

/** @import { Marker, Model } from "viewer/art/model.js" */
/** @import { Pose } from "viewer/art/species.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Eyes
 * @property {number} [spread]
 * @property {number} [level]
 * @property {number} [size]
 * @property {string} [colour]
 * @property {string} [iris] A ring of colour round a dark pupil, which shows against any face.
 * @property {boolean} [isHollow]
 */

/**
 * Eyes on a round head. They blink, shut in sleep, and smile at a pat.
 * @param {Marker} mark @param {Pose} pose @param {string} skin What is round them. @param {Eyes} [eyes]
 */
export function drawEyes(mark, pose, skin, eyes = {}) {
  const { spread = 0.5, level = 0.08, size = 0.15, iris, isHollow } = eyes;
  const colour = iris ? INK : (eyes.colour ?? INK);
  const isShut = pose.isAsleep || pose.isPatted || pose.time % 4.3 < 0.13;
  for (const u of [spread, -spread]) {
    if (pose.isPatted) mark(u * 1.55, level - 0.3, [0.2, 0.13], mix(skin, "#ff7d93", 0.7));
    if (isShut) {
      mark(u, level - 0.02, [size * 1.3, size * 0.9], colour);
      mark(u, level + (pose.isPatted ? -0.12 : 0.09), [size * 1.35, size * 0.9], skin);
    } else {
      if (iris) mark(u, level, [size * 1.3, size * 1.5], iris);
      mark(u, level, [size * (iris ? 0.7 : 1), size * (iris ? 1.05 : 1.25)], colour);
      if (!isHollow) mark(u - size * 0.25, level + size * 0.45, size * 0.38, WHITE);
    }
  }
}

/** Eyes on a square head. @param {Marker} mark @param {Pose} pose @param {string} colour */
export function drawSquareEyes(mark, pose, colour, level = 0.15, size = 0.18) {
  for (const u of [0.45, -0.45]) mark(u, level, [size, pose.isAsleep || pose.isPatted ? 0.05 : size], colour);
}

/** From -1 to 1 and back with each stride, and 0 at rest. @param {Pose} pose */
export const swing = ({ gait }, offset = 0) => (gait === null ? 0 : Math.sin(gait + offset));

/** From -1 to 1 and back, `rate` radians a second. @param {Pose} pose @param {number} rate */
export const sway = ({ time }, rate, offset = 0) => Math.sin(time * rate + offset);

/** How much a chest has swelled. @param {Pose} pose */
export const breath = (pose) => 1 + (pose.isAsleep ? 0.035 * sway(pose, 2) : 0.012 * sway(pose, 3));

/**
 * A pair of leathery wings.
 * @param {Model} m @param {Vec} root Where the left one joins. @param {number} span @param {number} lift In radians.
 * @param {string} skin @param {string} bone @param {number} [sweep] How far back they point, in radians.
 */
export function drawWings(m, [x, y, z], span, lift, skin, bone, sweep = 0) {
  m.pair((side) => {
    const joint = { at: [side * x, y, z], yaw: side * sweep, roll: side * lift, pitch: 0.2 };
    m.within({ ...joint, scale: [side * span, span, span] }, () => {
      const edge = [[0, 0.1, 0], [0.5, 0.28, 0], [1, 0, 0]];
      m.sheet([...edge, [0.72, -0.12, 0], [0.6, -0.42, 0], [0.36, -0.24, 0], [0, -0.4, 0]], skin);
      m.nearer(0.08 * span, () => m.cord(edge, 0.035, bone));
    });
  });
}
