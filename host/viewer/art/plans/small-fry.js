// The body plans of what swims, drifts, scuttles and bounces.

import { darker, INK, lighter, WHITE } from "viewer/art/colour.js";
import { drawEyes, drawSquareEyes, sway, swing } from "viewer/art/face.js";
import { Model } from "viewer/art/model.js";
import { all } from "viewer/art/trims.js";
import { add, range, TURN } from "viewer/maths.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Plan, Pose } from "viewer/art/species.js" */
/** @import { Trim } from "viewer/art/trims.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Fry What these plans are made from. Each takes the parts that it has.
 * @property {string} skin
 * @property {string} [belly]
 * @property {string} [face]
 * @property {string} [fins] Also the colour of tentacles, bristles, and the mark on a spider's back.
 * @property {string} [feet]
 * @property {Vec} [body] A fish's radii.
 * @property {number} [legs] The length of legs or tentacles, beside the usual.
 * @property {keyof typeof FISH_TAILS} [tail]
 * @property {boolean} [isSquare] Whether a drifter is a box, whose face is left to its trim.
 * @property {Eyes} [eyes]
 * @property {Trim} [onBack]
 * @property {Trim} [onHead]
 */

/** Where each lobe of the tail ends, up and back, and its radius there. */
const FISH_TAILS = {
  forked: [[0.11, 0.18, 0.06], [-0.11, 0.18, 0.06]],
  thin: [[0, 0.4, 0.012]],
  bushy: [[0.2, 0.22, 0.08], [-0.2, 0.22, 0.08], [0.08, 0.3, 0.09], [-0.08, 0.3, 0.09]],
  thick: [[0, 0.2, 0.12]],
  stub: [[0, 0.08, 0.06]],
  none: [],
};

/** Spines all over a ball of radius 1. @param {Model} m @param {string} colour */
export function drawSpines(m, colour) {
  for (const index of range(14)) {
    const [y, angle] = [0.95 - index * 0.115, index * 2.4];
    const out = [Math.sin(angle) * Math.sqrt(1 - y * y), y, Math.cos(angle) * Math.sqrt(1 - y * y)];
    if (out[2] < 0.7) m.rod(out, add(out, out, 0.35), 0.1, colour, 0.02);
  }
}

/**
 * @param {"fish" | "drifter" | "cube" | "spider" | "grub"} plan
 * @param {(m: Model, pose: Pose, fry: Fry) => void} build @returns {(fry: Fry) => Plan}
 */
const planOf = (plan, build) => (fry) => ({
  made: { plan, traits: fry },
  bestSide: plan === "fish" && (fry.body?.[0] ?? 0) < 0.2 ? -0.6 : undefined,
  build: (m, pose) => build(m, pose, fry),
});

export const fish = planOf("fish", (m, pose, fry) => {
  const { skin, belly = lighter(skin, 0.5), face, fins = darker(skin), body = [0.13, 0.18, 0.3] } = fry;
  const [width, height, length] = body;
  m.within({ at: [0, height + 0.05 + 0.02 * sway(pose, 3), 0.08], yaw: 0.1 * sway(pose, 7) }, () => {
    m.within({ scale: body }, () => {
      const mark = m.ball([0, 0, 0], 1, skin);
      if (face) m.pair((side) => mark(side * 0.45, 0.15, [0.65, 0.8], face));
      mark(0, -1.1, [0.9, 0.8], belly);
      if (fry.belly) m.pair((side) => mark(side * 1.4, -0.7, [0.9, 0.5], belly));
      fry.onBack?.(m, pose, mark);
      m.within({ at: [0, 0.1, 0.4], scale: [0.9, 0.8, 0.5] }, () => fry.onHead?.(m, pose, mark));
      drawEyes(mark, pose, face ?? skin, { spread: 0.8, level: 0.2, size: 0.17, ...fry.eyes });
    });
    m.sheet([[0, height * 0.7, 0.1], [0, height + 0.1, -0.08], [0, height * 0.6, -0.16]], fins);
    m.pair((side) => m.rod([side * width, -0.04, 0.03], [side * (width + 0.05), -0.08, -0.05], 0.025, fins, 0.035));
    m.within({ at: [0, 0, -length * 0.85], yaw: 0.5 * sway(pose, 7, 1) }, () => {
      for (const [up, back, end] of FISH_TAILS[fry.tail ?? "forked"]) m.rod([0, 0, 0], [0, up, -back], 0.04, fins, end);
    });
  });
});

export const drifter = planOf("drifter", (m, pose, fry) => {
  const { skin, belly, face, fins = darker(skin, 0.12), feet, legs = 1, isSquare } = fry;
  const reach = 0.36 * legs;
  for (const index of range(7)) {
    const [x, z] = [Math.sin((index * TURN) / 7), Math.cos((index * TURN) / 7)];
    const bend = (/** @type {number} */ y) => (0.4 - y) * 0.16 * sway(pose, 3, index + y * 6);
    const points = [0.42, 0.24, 0.06].map((y) => [x * 0.21 + bend(y), 0.06 + (y - 0.06) * legs, z * 0.21 + bend(y)]);
    m.cord(points, 0.048, fins);
    if (feet) m.nearer(0.06, () => m.ball(points[2], 0.055, feet));
  }
  m.within({ at: [0, reach + 0.3 + 0.02 * sway(pose, 2), 0], scale: 0.31 }, () =>
    m.nearer(0.1, () => {
      const mark = isSquare ? m.box([0, 0, 0], 0.95, skin) : m.ball([0, 0, 0], [1, 1.2, 1], skin);
      if (belly) mark(0, -0.7, [1, 0.3], belly);
      if (face) mark(0, 0, [0.85, 0.42], face);
      m.within({ scale: isSquare ? 1 : [1, 1.2, 1] }, () => all(fry.onBack, fry.onHead)(m, pose, mark));
      if (!isSquare) drawEyes(mark, pose, face ?? skin, { level: -0.1, ...fry.eyes });
    }),
  );
});

export const cube = planOf("cube", (m, pose, { skin, belly, face, eyes, onBack, onHead }) => {
  const [hop, squash] = [Math.abs(swing(pose)) * 0.3, 1 + 0.06 * sway(pose, 4) + 0.1 * swing(pose)];
  const features = eyes?.iris ?? eyes?.colour ?? INK;
  m.within({ at: [0, 0.4 * squash + hop, 0], scale: [0.4 / squash, 0.4 * squash, 0.4 / squash] }, () => {
    const mark = m.box([0, 0, 0], 1, skin);
    if (belly) mark(0, -0.78, [1, 0.22], belly);
    if (face) mark(0, 0, [0.8, 0.52], face);
    all(onBack, onHead)(m, pose, mark);
    drawSquareEyes(mark, pose, features);
    mark(0, -0.35, [0.16, 0.07], features);
  });
});

export const spider = planOf("spider", (m, pose, fry) => {
  const { skin, belly, face = lighter(skin, 0.06), fins = lighter(skin, 0.25), feet, legs = 1 } = fry;
  const [eyes, lift] = [fry.eyes?.iris ?? "#ee4f4a", (legs - 1) * 0.2];
  m.pair((side) => {
    for (const index of range(4)) {
      const z = (1.5 - index) * 0.26 + side * swing(pose, index * Math.PI) * 0.1;
      const foot = [side * (0.62 + lift), 0.03, z * 1.25];
      const knee = [side * (0.42 + lift / 2), 0.44 + lift * 1.5, z * 0.8];
      m.cord([[side * 0.12, 0.25 + lift, z * 0.3], knee, foot], 0.032, darker(skin, 0.15));
      if (feet) m.nearer(0.15, () => m.ball(foot, 0.048, feet));
    }
  });
  m.within({ at: [0, 0.36 + lift, -0.27], scale: [0.28, 0.26, 0.32] }, () => {
    const mark = m.ball([0, 0, 0], 1, skin);
    if (belly) m.pair((side) => mark(side * 1.3, -0.55, [1, 0.6], belly));
    fry.onBack?.(m, pose, mark);
    mark(Math.PI, 1.1, [0.25, 0.5], fins);
  });
  m.within({ at: [0, 0.3 + lift, 0.2], scale: 0.21 }, () => {
    const mark = m.ball([0, 0, 0], 1, face);
    fry.onHead?.(m, pose, mark);
    drawEyes(mark, pose, face, { spread: 0.36, level: 0.2, size: 0.2, colour: eyes });
    m.pair((side) => mark(side * 0.85, 0.45, 0.11, eyes));
    m.pair((side) => m.rod([side * 0.29, -0.38, 0.9], [side * 0.19, -0.81, 1], 0.12, WHITE, 0.04));
  });
});

export const grub = planOf("grub", (m, pose, fry) => {
  const { skin, belly, face = skin, fins = darker(skin) } = fry;
  [0.15, 0.17, 0.14, 0.1, 0.06].forEach((radius, index) => {
    const at = [0.04 * sway(pose, 6, index * 1.3), radius, 0.28 - index * 0.15];
    if (index) m.rod(add(at, [0, radius, 0]), add(at, [0, radius + 0.07, -0.05]), 0.02, fins, 0.008);
    m.within({ at, scale: radius }, () => {
      const mark = m.ball([0, 0, 0], 1, index % 2 ? darker(skin, 0.12) : index ? skin : face);
      if (belly) m.pair((side) => mark(side * 1.3, -0.6, [1, 0.55], belly));
      // Each segment is painted, but only the largest has wings or spines.
      if (index === 1) fry.onBack?.(m, pose, mark);
      else if (index) fry.onBack?.(new Model(), pose, mark);
      else {
        fry.onHead?.(m, pose, mark);
        drawEyes(mark, pose, face, fry.eyes);
      }
    });
  });
});
