// What can be added to a body or a head of any plan: markings, ears, horns and the like.

import { darker, lighter, mix } from "viewer/art/colour.js";
import { drawWings, sway } from "viewer/art/face.js";
import { add, between, noise, range, TURN } from "viewer/maths.js";

/** @import { Marker, Model } from "viewer/art/model.js" */
/** @import { Pose } from "viewer/art/species.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @typedef {(m: Model, pose: Pose, mark: Marker) => void} Trim Adds to a part, in a space where its radii are 1. */

const PINK = "#f2a9ad";

/** Where the left ear starts and ends on the head, and its radius at each end. */
export const EARS = {
  pointed: { from: [0.52, 0.62, -0.05], to: [0.78, 1.42, 0], radii: [0.36, 0.06] },
  tall: { from: [0.5, 0.62, -0.05], to: [0.8, 1.55, 0], radii: [0.4, 0.06] },
  long: { from: [0.32, 0.8, -0.15], to: [0.5, 2, -0.35], radii: [0.17, 0.25] },
  small: { from: [0.48, 0.7, -0.25], to: [0.6, 1.3, -0.25], radii: [0.22, 0.08] },
  round: { from: [0.66, 0.74, -0.1], to: [0.7, 0.8, -0.1], radii: [0.3, 0.3] },
  floppy: { from: [0.74, 0.62, 0], to: [1.1, -0.15, 0.05], radii: [0.24, 0.33] },
  out: { from: [0.85, 0.4, -0.1], to: [1.35, 0.3, -0.1], radii: [0.16, 0.22] },
};

/** @param {...(Trim | undefined | false)} trims @returns {Trim} */
export const all = (...trims) => (m, pose, mark) => trims.forEach((trim) => trim && trim(m, pose, mark));

/** A trim's solid parts, without what it paints. @param {Trim | undefined} trim @returns {Trim} */
export const unpainted = (trim) => (m, pose) => trim?.(m, pose, () => {});

/** @param {number} u @param {number} v @param {number | Vec} size @param {string} colour @returns {Trim} */
export const patch = (u, v, size, colour) => (_m, _pose, mark) => mark(u, v, size, colour);

/** @param {string} colour @param {number} count @param {number} size @returns {Trim} */
export const spots = (colour, count, size) => (_m, _pose, mark) =>
  range(count).forEach((index) => mark(1 + index * 2.4, noise(index) * 1.2 - 0.1, size, colour));

/** Stripes over the back. @param {string} colour @returns {Trim} */
export const stripes = (colour) => (m, _pose, mark) =>
  m.pair((side) => [1.15, 1.65, 2.15].forEach((u) => mark(side * u, 0.65, [0.1, 0.62], colour)));

/** @param {string} colour */
export const saddle = (colour) => patch(Math.PI, 1.3, [1, 0.8], colour);

/** @param {string} colour */
export const blaze = (colour) => patch(0, 0.2, [0.16, 0.6], colour);

/**
 * A pair of horns, tusks or feelers.
 * @param {Vec} from @param {Vec} to @param {number} radius @param {string} colour @returns {Trim}
 */
export const horns = ([x, y, z], [X, Y, Z], radius, colour, tip = 0.05) => (m) =>
  m.pair((side) => m.rod([side * x, y, z], [side * X, Y, Z], radius, colour, tip));

/** @param {Vec} at @param {number | Vec} size @param {string} colour @returns {Trim} */
export const lump = (at, size, colour) => (m) => void m.ball(at, size, colour);

/** They droop in sleep, and at a pat. @param {keyof typeof EARS} sort @param {string} colour @returns {Trim} */
export const ears = (sort, colour) => (m, pose) => {
  const { from, to, radii } = EARS[sort];
  const droop = pose.isAsleep || pose.isPatted ? [0.12, -0.05, -0.08] : [0, 0, 0];
  m.pair((side) => {
    const [root, end] = [from, add(to, droop)].map(([x, y, z]) => [x * side, y, z]);
    m.rod(root, end, radii[0], colour, radii[1]);
    if (sort === "floppy" || sort === "out" || sort === "round") return;
    const [low, high] = [0.25, 0.75].map((share) => add(between(root, end, share), [0, 0, 0.1]));
    m.rod(low, high, radii[0] * 0.5, mix(colour, PINK, 0.75), radii[1] * 0.5);
  });
};

/**
 * A row of spikes down the middle of the back.
 * @param {string} colour @param {number[]} angles Where each is, in radians back from the top. @returns {Trim}
 */
export const ridge = (colour, angles) => (m) => {
  for (const angle of angles) {
    const out = [0, Math.cos(angle), -Math.sin(angle)];
    m.rod(add(out, out, 0.02), add(out, [0, out[1], out[2] * 0.7 - 0.15], 0.5), 0.19, colour, 0.03);
  }
};

/** A ring of fur round a face. @param {string} colour @returns {Trim} */
export const ruff = (colour) => (m) => {
  for (const index of range(10)) {
    const angle = (index * TURN) / 10;
    m.ball([Math.sin(angle) * 0.92, Math.cos(angle) * 0.88, -0.4], 0.44, index % 2 ? colour : lighter(colour, 0.08));
  }
};

/**
 * Leathery wings, which beat on the move and fold in sleep.
 * @param {string} skin @param {string} bone @param {Vec} root @param {number} span @returns {Trim}
 */
export const wings = (skin, bone, root, span) => (m, pose) => {
  const beat = pose.gait === null && !pose.isPatted ? 0.08 * sway(pose, 2) : 0.3 * sway(pose, 11);
  if (pose.isAsleep) drawWings(m, root, span * 0.6, 0.35, skin, darker(bone), 1.1);
  else drawWings(m, root, span, 0.55 + beat, skin, darker(bone), 0.35);
};
