// The body plans of what swims, drifts, scuttles and bounces.

import { darker, INK, lighter, WHITE } from "viewer/art/colour.js";
import { drawEyes, drawSquareEyes, sway, swing } from "viewer/art/face.js";
import { add, range, TURN } from "viewer/maths.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Trim } from "viewer/art/plans/beast.js" */
/** @import { Plan } from "viewer/art/species.js" */
/** @import { Vec } from "viewer/maths.js" */

/** Spines all over a ball of radius 1. @param {Model} m @param {string} colour */
export function drawSpines(m, colour) {
  for (const index of range(14)) {
    const [y, angle] = [0.95 - index * 0.115, index * 2.4];
    const out = [Math.sin(angle) * Math.sqrt(1 - y * y), y, Math.cos(angle) * Math.sqrt(1 - y * y)];
    if (out[2] < 0.7) m.rod(out, add(out, out, 0.35), 0.1, colour, 0.02);
  }
}

/** @param {{skin: string, fins?: string, body?: Vec, eyes?: Eyes, trim?: Trim}} fish @returns {Plan} */
export const fish = ({ skin, fins = darker(skin), body = [0.13, 0.18, 0.3], eyes, trim }) => ({
  bestSide: body[0] < 0.2 ? -0.6 : undefined,
  build(m, pose) {
    const [width, height, length] = body;
    m.within({ at: [0, height + 0.05 + 0.02 * sway(pose, 3), 0.08], yaw: 0.1 * sway(pose, 7) }, () => {
      m.within({ scale: body }, () => {
        const mark = m.ball([0, 0, 0], 1, skin);
        mark(0, -1.1, [0.9, 0.8], lighter(skin, 0.5));
        drawEyes(mark, pose, skin, { spread: 0.8, level: 0.2, size: 0.17, ...eyes });
        trim?.(m, pose, mark);
      });
      m.sheet([[0, height * 0.7, 0.1], [0, height + 0.1, -0.08], [0, height * 0.6, -0.16]], fins);
      m.pair((side) => m.rod([side * width, -0.04, 0.03], [side * (width + 0.05), -0.08, -0.05], 0.025, fins, 0.035));
      m.within({ at: [0, 0, -length * 0.85], yaw: 0.5 * sway(pose, 7, 1) }, () =>
        m.pair((side) => m.rod([0, 0, 0], [0, side * 0.11, -0.18], 0.04, fins, 0.06)),
      );
    });
  },
});

/** @param {{skin: string, eyes?: Eyes, isSquare?: boolean, trim?: Trim}} drifter @returns {Plan} */
export const drifter = ({ skin, eyes, isSquare, trim }) => ({
  build(m, pose) {
    for (const index of range(7)) {
      const [x, z] = [Math.sin((index * TURN) / 7), Math.cos((index * TURN) / 7)];
      const bend = (/** @type {number} */ y) => (0.4 - y) * 0.16 * sway(pose, 3, index + y * 6);
      const points = [0.42, 0.24, 0.06].map((y) => [x * 0.21 + bend(y), y, z * 0.21 + bend(y)]);
      m.cord(points, 0.048, darker(skin, 0.12));
    }
    m.within({ at: [0, 0.66 + 0.02 * sway(pose, 2), 0], scale: 0.31 }, () =>
      m.nearer(0.1, () => {
        const mark = isSquare ? m.box([0, 0, 0], 0.95, skin) : m.ball([0, 0, 0], [1, 1.2, 1], skin);
        if (!isSquare) drawEyes(mark, pose, skin, { level: -0.1, ...eyes });
        trim?.(m, pose, mark);
      }),
    );
  },
});

/** @param {{skin: string, eyes?: string, trim?: Trim}} cube @returns {Plan} */
export const cube = ({ skin, eyes = INK, trim }) => ({
  build(m, pose) {
    const [hop, squash] = [Math.abs(swing(pose)) * 0.3, 1 + 0.06 * sway(pose, 4) + 0.1 * swing(pose)];
    m.within({ at: [0, 0.4 * squash + hop, 0], scale: [0.4 / squash, 0.4 * squash, 0.4 / squash] }, () => {
      const mark = m.box([0, 0, 0], 1, skin);
      trim?.(m, pose, mark);
      drawSquareEyes(mark, pose, eyes);
      mark(0, -0.35, [0.16, 0.07], eyes);
    });
  },
});

/** @param {string} skin @returns {Plan} */
export const spider = (skin) => ({
  build(m, pose) {
    m.pair((side) => {
      for (const index of range(4)) {
        const z = (1.5 - index) * 0.26 + side * swing(pose, index * Math.PI) * 0.1;
        const joints = [[side * 0.12, 0.25, z * 0.3], [side * 0.42, 0.44, z * 0.8], [side * 0.62, 0.03, z * 1.25]];
        m.cord(joints, 0.032, darker(skin, 0.15));
      }
    });
    m.ball([0, 0.36, -0.27], [0.28, 0.26, 0.32], skin)(Math.PI, 1.1, [0.25, 0.5], lighter(skin, 0.25));
    const mark = m.ball([0, 0.3, 0.2], 0.21, lighter(skin, 0.06));
    drawEyes(mark, pose, skin, { spread: 0.36, level: 0.2, size: 0.2, colour: "#ee4f4a" });
    m.pair((side) => mark(side * 0.85, 0.45, 0.11, "#ee4f4a"));
    m.pair((side) => m.rod([side * 0.06, 0.22, 0.39], [side * 0.04, 0.13, 0.41], 0.025, WHITE, 0.008));
  },
});

/** @param {string} skin @param {Eyes} [eyes] @returns {Plan} */
export const grub = (skin, eyes) => ({
  build(m, pose) {
    [0.15, 0.17, 0.14, 0.1, 0.06].forEach((radius, index) => {
      const at = [0.04 * sway(pose, 6, index * 1.3), radius, 0.28 - index * 0.15];
      const mark = m.ball(at, radius, index % 2 ? darker(skin, 0.12) : skin);
      if (index) m.rod(add(at, [0, radius, 0]), add(at, [0, radius + 0.07, -0.05]), 0.02, darker(skin), 0.008);
      else drawEyes(mark, pose, skin, eyes);
    });
  },
});
