// Creatures that are each a body plan of their own.

import { darker, INK, lighter, mix, WHITE } from "viewer/art/colour.js";
import { breath, drawEyes, drawSquareEyes, drawWings, sway, swing } from "viewer/art/face.js";
import { add, between, range, TURN } from "viewer/maths.js";

/** @import { Model } from "viewer/art/model.js" */
/** @import { Pose, Plan } from "viewer/art/species.js" */
/** @typedef {{build: (m: Model, pose: Pose, skin: string) => void, skin: string}} Oddity */

/** A look can change only its main colour. @param {Oddity["build"]} build @param {string} skin @returns {Plan} */
const oddity = (build, skin) => ({
  made: { plan: "oddity", traits: { build, skin } },
  build: (m, pose) => build(m, pose, skin),
});

/** A drop of living flame, which sinks and reddens as it goes hungry. @type {Oddity["build"]} */
function lavae(m, pose, flame) {
  const blaze = (0.35 + 0.65 * pose.vigour) * (pose.isAsleep ? 0.55 : 1);
  const skin = mix("#d9542e", flame, pose.vigour);
  const core = mix("#f59a4a", "#ffe07a", pose.vigour);
  const trail = pose.gait === null ? 0 : 0.12;
  m.pair((side) => {
    const foot = [side * 0.12, 0.045, 0.06 + side * swing(pose) * 0.1];
    if (!pose.isAsleep) m.rod(foot, add(foot, [0, 0, 0.04]), 0.05, "#6b3a35");
  });
  const height = pose.isAsleep ? 0.2 : 0.27 + Math.abs(swing(pose)) * 0.07;
  const yaw = m.glance(0.68, pose.gait === null);
  m.within({ at: [0, height, 0], yaw, pitch: -0.3, scale: [1, pose.isAsleep ? 0.85 : 1, 1] }, () => {
    [[0, 0.4, 0.15], [0.14, 0.25, 0.09], [-0.14, 0.28, 0.09]].forEach(([x, tall, girth], index) => {
      const lick = sway(pose, 8, index * 2);
      const root = [x, 0.13, 0];
      const tip = [x * 1.45 + lick * 0.04, 0.2 + tall * blaze + lick * 0.02, 0.07 - trail];
      m.nearer(-0.16, () => m.rod(root, tip, girth, mix(skin, "#ee4a2c", 0.45), 0.012));
      m.nearer(-0.07, () => m.rod(root, between(root, tip, 0.68), girth * 0.66, index ? skin : core, 0.01));
    });
    const mark = m.ball([0, 0, 0], [0.27 * breath(pose), 0.235, 0.25], skin);
    for (const u of [-0.35, 0.35]) mark(u, -0.05, [0.62, 0.62], core);
    m.pair((side) => mark(side * 0.78, -0.22, [0.15, 0.1], "#ff7a52"));
    drawEyes(mark, pose, core, { spread: 0.4, size: 0.14 });
    mark(0, -0.2, [0.1, pose.vigour < 0.4 ? 0.03 : 0.07], "#a8372a");
    m.pair((side) => m.rod([side * 0.25, -0.04, 0.05], [side * 0.32, -0.06 + 0.02 * sway(pose, 4), 0.08], 0.04, skin));
  });
}

/** @type {Oddity["build"]} */
function creeper(m, pose, green) {
  m.pair((side) => {
    for (const end of [1, -1]) {
      const foot = [side * 0.13, 0.13, end * (0.21 + side * swing(pose) * 0.08)];
      m.box(foot, [0.115, 0.13, 0.11], darker(green, 0.14));
    }
  });
  m.within({ at: [0, 0.24, 0], roll: 0.05 * swing(pose) + 0.015 * sway(pose, 2) }, () => {
    const chest = m.box([0, 0.38, 0], [0.2, 0.38, 0.14], green);
    [[-0.5, 0.3], [0.4, -0.1], [-0.2, -0.6]].forEach(([u, v], index) => {
      chest(u, v, [0.28, 0.14], (index % 2 ? lighter : darker)(green, 0.25));
    });
    m.within({ at: [0, 1.05, 0], yaw: m.glance(0.3) + 0.15 * sway(pose, 0.7) }, () => {
      const face = m.box([0, 0, 0], 0.31, green);
      drawSquareEyes(face, pose, INK, 0.28, 0.22);
      if (!pose.isAsleep) m.pair((side) => face(side * 0.45 - 0.08, 0.37, 0.07, WHITE));
      face(0, -0.28, [0.2, 0.2], INK);
      m.pair((side) => face(side * 0.27, -0.5, [0.1, 0.2], INK));
    });
  });
}

/** @type {Oddity["build"]} */
function frog(m, pose, skin) {
  m.within({ at: [0, Math.abs(swing(pose)) * 0.2, 0], scale: [1, pose.isAsleep ? 0.75 : 1, 1] }, () => {
    const mark = m.ball([0, 0.2, 0], [0.26, 0.19 * breath(pose), 0.26], skin);
    mark(0, -0.3, [0.8, 0.45], "#f3ecc0");
    mark(0, 0.17, [0.4, 0.03], INK);
    m.pair((side) => {
      m.ball([side * 0.24, 0.1, -0.1], [0.09, 0.1, 0.15], darker(skin, 0.1));
      m.rod([side * 0.16, 0.12, 0.15], [side * 0.2, 0.03, 0.23], 0.04, skin);
      const eye = m.ball([side * 0.13, 0.38, 0.11], 0.085, pose.isAsleep ? skin : WHITE);
      eye(0, 0.2, [0.55, pose.isAsleep ? 0.12 : 0.55], INK);
    });
  });
}

/** @type {Oddity["build"]} */
function bee(m, pose, fur) {
  m.within({ at: [0, pose.isAsleep ? 0.2 : 0.3 + 0.03 * sway(pose, 5), 0] }, () => {
    m.rod([0, 0, -0.3], [0, 0, -0.45], 0.04, INK, 0.008);
    [-0.18, -0.1, -0.02, 0.06].forEach((z, index) => {
      m.ball([0, 0, z], [0.19 + index * 0.01, 0.19 + index * 0.01, 0.17], index % 2 ? "#54403c" : fur);
    });
    drawEyes(m.ball([0, 0, 0.15], [0.21, 0.21, 0.18], fur), pose, fur, { size: 0.18 });
    m.pair((side) => {
      m.cord([[side * 0.06, 0.2, 0.22], [side * 0.1, 0.31, 0.3]], 0.014, INK);
      const roll = side * (pose.isAsleep ? 0 : 0.7 + 0.4 * sway(pose, 45));
      const wing = () => m.ball([side * 0.14, 0, 0], [0.15, 0.02, 0.1], "#e6f5fb");
      m.within({ at: [side * 0.04, 0.22, -0.04], roll }, wing);
    });
  });
}

/** @param {string} eyes @param {number} length Of its tail. @returns {Oddity["build"]} */
const flitter = (eyes, length) => (m, pose, skin) => {
  m.within({ at: [0, 0.3, 0] }, () => {
    drawWings(m, [0.1, 0, 0], 0.5, pose.isAsleep ? -1.2 : 0.3 + 0.5 * sway(pose, 12), darker(skin), lighter(skin));
    m.rod([0, 0, 0], [0, -0.14, -length], 0.12, skin, length > 0.2 ? 0.02 : 0.08);
    drawEyes(m.ball([0, 0.1, 0.1], 0.16, skin), pose, skin, { colour: eyes, level: 0.25, size: 0.18 });
    if (length < 0.2) m.pair((side) => m.rod([side * 0.08, 0.2, 0.08], [side * 0.14, 0.37, 0.08], 0.06, skin, 0.012));
  });
};

/**
 * A head over a whirl of rods or of wind.
 * @param {string} whirl @param {boolean} isWind @returns {Oddity["build"]}
 */
const elemental = (whirl, isWind) => (m, pose, skin) => {
  for (const index of range(isWind ? 5 : 8)) {
    const [angle, tier] = [pose.time * 2.5 + (index * TURN) / 4.5, Math.floor(index / 4)];
    const at = [Math.sin(angle) * (0.24 + tier * 0.16), 0.15 + tier * 0.48, Math.cos(angle) * (0.24 + tier * 0.16)];
    if (!isWind) m.rod(at, add(at, [0, 0.34, 0]), 0.06, index % 2 ? whirl : skin);
    else m.drum([at[0] * 0.15, index * 0.21, at[2] * 0.15], 0.06 + index * 0.06, 0.15, whirl, 0.12 + index * 0.07);
  }
  drawSquareEyes(m.box([0, 1.35 + 0.03 * sway(pose, 3), 0], 0.27, skin), pose, INK, 0);
};

/** @type {Oddity["build"]} */
function wither(m, pose, bone) {
  m.cord([[0, 1.1, 0], [0, 0.5, 0], [0, 0.15, -0.15]], 0.07, bone);
  for (const rib of range(4)) {
    const [x, y] = [0.42 - rib * 0.07, 1.05 - rib * 0.17];
    m.rod([x, y, 0], [-x, y, 0], 0.05, bone);
  }
  for (const side of [-1, 0, 1]) {
    m.within({ at: [side * 0.5, side ? 1.22 : 1.38, 0.04], yaw: 0.3 * sway(pose, 1, side * 2) }, () => {
      const face = m.box([0, 0, 0], side ? 0.17 : 0.24, bone);
      drawSquareEyes(face, pose, "#e4ecff");
      face(0, -0.45, [0.5, 0.08], "#e4ecff");
    });
  }
}

/** @type {Oddity["build"]} */
function snowGolem(m, pose, snow) {
  m.within({ roll: 0.07 * swing(pose) }, () => {
    m.ball([0, 0.36, 0], [0.42, 0.37, 0.42], snow);
    const chest = m.ball([0, 0.9, 0], 0.31, snow);
    for (const v of [-0.2, 0.25]) chest(0, v, 0.1, INK);
    m.pair((side) => m.rod([side * 0.3, 1, 0], [side * 0.68, 1.2, 0], 0.028, "#8b5e3c"));
    const face = m.ball([0, 1.42, 0], [0.35, 0.3, 0.33], "#f09336");
    drawEyes(face, pose, "#f09336", { isHollow: true, level: 0.25 });
    face(0, -0.2, [0.45, 0.1], INK);
    m.rod([0, 1.7, 0], [0.03, 1.82, 0], 0.04, "#5d8f3e");
  });
}

/** @type {Oddity["build"]} */
function strider(m, pose, skin) {
  const hip = pose.isAsleep ? 0.1 : 0.8;
  m.pair((side) => {
    m.rod([side * 0.2, hip, 0], [side * 0.2, 0.08, side * swing(pose) * 0.3], 0.085, "#6e5560");
    for (const y of range(3)) {
      m.rod([side * 0.38, hip + 0.35 + y * 0.14, 0], [side * 0.7, hip + 0.3 + y * 0.24, 0], 0.022, "#e6cfc4");
    }
  });
  const face = m.box([0, hip + 0.33, 0], [0.4, 0.35, 0.38], skin);
  drawSquareEyes(face, pose, INK, 0.15, 0.13);
  face(0, -0.4, [0.65, 0.05], INK);
}

/** @type {Record<string, Plan>} */
export const ODDITIES = {
  lavae: { ...oddity(lavae, "#ff9330"), boost: 2.3 },
  creeper: oddity(creeper, "#74c365"),
  frog: oddity(frog, "#8fbf5a"),
  bee: oddity(bee, "#f8cd46"),
  bat: oddity(flitter(INK, 0.05), "#7a5f52"),
  phantom: oddity(flitter("#a5f56b", 0.55), "#56689f"),
  blaze: oddity(elemental("#f08a2e", false), "#f9cb45"),
  breeze: oddity(elemental("#dde6fa", true), "#a3a6e6"),
  wither: oddity(wither, "#55505c"),
  snow_golem: oddity(snowGolem, "#f7fafd"),
  strider: oddity(strider, "#b8484c"),
};
