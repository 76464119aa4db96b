// The body plan of anything on four legs.

import { darker, dyeOf, INK, lighter } from "viewer/art/colour.js";
import { breath, drawEyes, sway } from "viewer/art/face.js";
import { buildItem } from "viewer/art/items.js";
import { stanceOf } from "viewer/art/plans/stance.js";
import { ears } from "viewer/art/trims.js";
import { add, between, range } from "viewer/maths.js";

/** @import { Eyes } from "viewer/art/face.js" */
/** @import { Model } from "viewer/art/model.js" */
/** @import { Stance } from "viewer/art/plans/stance.js" */
/** @import { Pose, Plan } from "viewer/art/species.js" */
/** @import { EARS, Trim } from "viewer/art/trims.js" */
/** @import { Vec } from "viewer/maths.js" */
/**
 * @typedef {object} Beast
 * @property {string} coat
 * @property {Vec} [body] Its radii.
 * @property {number} [head] Its radius.
 * @property {number} [neck] How far its head is lifted.
 * @property {Vec} [legs] Their length and radius.
 * @property {Vec} [snout] Its length and radius, in radii of the head.
 * @property {keyof typeof EARS} [ears]
 * @property {keyof typeof TAILS} [tail]
 * @property {string} [face] The colour of its head. Each colour from here on is the coat's by default.
 * @property {string} [bib] Of its chest and cheeks.
 * @property {string} [muzzle]
 * @property {string} [nose]
 * @property {string} [limbs]
 * @property {string} [paws]
 * @property {string} [points] Of its ears.
 * @property {string} [tip] Of the end of its tail.
 * @property {string} [collar]
 * @property {string} [mane]
 * @property {string} [spines] Of those along its tail.
 * @property {boolean} [hasFleece] It is the colour of the coat, unless it has been dyed.
 * @property {Eyes} [eyes]
 * @property {Trim} [onBack]
 * @property {Trim} [onHead]
 */

/** A tail's length in lengths of the body, its radius along the way, and the angles at which it starts and ends. */
const TAILS = {
  plume: { length: 1.15, radii: [0.045, 0.065, 0.075, 0.068, 0.04], angles: [0.5, 1.9] },
  whip: { length: 1.7, radii: [0.04, 0.04, 0.04, 0.04, 0.042, 0.044], angles: [0.4, 1.9] },
  brush: { length: 1.6, radii: [0.05, 0.1, 0.125, 0.105, 0.035], angles: [0, 0.8] },
  puff: { length: 0.15, radii: [0.07, 0.085], angles: [0.5, 0.5] },
  tuft: { length: 0.8, radii: [0.022, 0.02, 0.02, 0.045], angles: [-0.7, -1.4] },
  hair: { length: 0.95, radii: [0.045, 0.07, 0.075, 0.04], angles: [-0.3, -1.4] },
  curl: { length: 0.55, radii: [0.025, 0.025, 0.025, 0.025, 0.025], angles: [0, 4] },
  taper: { length: 1.5, radii: [0.11, 0.085, 0.06, 0.04, 0.02], angles: [-0.3, 0.2] },
};

/** @param {...Beast} coats An entity has one of them. Those after the first list what differs. @returns {Plan} */
export function beast(...coats) {
  const kinds = coats.map((coat) => ({ ...coats[0], ...coat }));
  return {
    made: { plan: "beast", traits: kinds[0] },
    variants: kinds.length,
    build: (m, pose) => build(m, pose, kinds[pose.variant % kinds.length]),
  };
}

/** @param {Model} m @param {Pose} pose @param {Beast} beast */
function build(m, pose, beast) {
  const { coat, body = [0.19, 0.19, 0.29], legs: [leg, girth] = [0.2, 0.062], neck = 0 } = beast;
  const stance = stanceOf(pose);
  const { rise, pitch = 0, stoop = 0, isCurled, gaze: [yaw, nod, roll] = [0, 0, 0] } = stance;
  const [width, height, length] = isCurled ? [body[2] * 0.95, body[1] * 0.95, body[2] * 0.98] : body;
  const head = (beast.head ?? 0.23) * (pose.isBaby ? 1.22 : 1);
  const level = height * 0.85 + (leg - height * 0.15) * rise + Math.max(0, -Math.sin(pitch)) * (length - height) * 0.7;
  /** A point on its spine, from -1 at the rump to 1 at the chest. @param {number} along */
  const spine = (along) => [0, -Math.sin(pitch) * length * along, Math.cos(pitch) * length * along];
  const isWithdrawn = pose.name === "head-in" || pose.name === "ball";

  m.within({ at: [0, level, isCurled ? -0.05 : -head * 0.3], roll: stance.roll, yaw: stance.yaw }, () => {
    m.within({ pitch, scale: [width * breath(pose), height * breath(pose), length] }, () => {
      const mark = m.ball([0, 0, 0], 1, coat);
      if (beast.bib && !isCurled) mark(0, -0.3, [0.7, 0.75], beast.bib);
      if (beast.hasFleece) drawFleece(m, dyeOf(pose.dye) ?? coat);
      beast.onBack?.(m, pose, mark);
    });
    if (isWithdrawn) return;

    m.pair((side) => {
      for (const end of isCurled ? [] : [1, -1]) {
        const top = add(spine(end * 0.58), [side * width * 0.56, -height * 0.3, 0]);
        const isFolded = end < 0 && stance.hasHaunches;
        const [up, ahead] = (end > 0 ? stance.fore : stance.hind)?.(side) ?? [0, isFolded ? 0.12 / leg : 0];
        const reach = rise ? leg : Math.min(0.2, leg + 0.05);
        const paw = [top[0] * (isFolded ? 1.6 : 1), girth - level + up * leg, top[2] + ahead * reach];
        if (isFolded) m.ball([side * width * 0.68, height * 0.62 - level, top[2]], height * 0.62, coat);
        if (!isFolded || up) m.rod(top, paw, girth * 1.12, darker(beast.limbs ?? coat, 0.08), girth);
        const toes = beast.paws ?? beast.limbs ?? coat;
        const bias = isFolded ? 0 : (top[1] - paw[1]) * 0.26;
        m.nearer(bias, () => m.rod(paw, add(paw, [0, 0, 0.025]), girth * 1.06, toes));
      }
    });
    if (beast.tail) drawTail(m, pose, beast, stance, add(spine(-0.9), [0, height * 0.3, 0]), [width, level, length]);

    const chest = spine(0.68);
    const raised = add(chest, [0, height * 0.45 + head * 0.55 + neck, (head * 0.55 + neck * 0.25) * Math.cos(pitch)]);
    const sunk = [isCurled ? -width * 0.3 : 0, head * 0.95 - level, isCurled ? length * 0.72 : length + head * 0.4];
    const skull = between(raised, sunk, stoop);
    if (neck) m.rod(chest, skull, width * 0.6, coat, head * 0.62);
    if (beast.mane) {
      const crest = [0, head * 0.4, -head * 0.6];
      m.rod(add(chest, crest), add(skull, crest, 1.3), head * 0.32, beast.mane);
    }
    if (beast.collar && !stoop) {
      const throat = add(between(chest, skull, 0.42), [0, -0.01, 0.01]);
      m.within({ at: throat, pitch: 0.55 + pitch * 0.4 }, () => {
        m.ball([0, 0, 0], [head * 0.78, 0.05, head * 0.78], beast.collar ?? coat);
        m.ball([0, -0.035, head * 0.8], 0.035, "#ffd45e");
      });
    }
    const tilt = roll + (pose.isPatted ? 0.22 * sway(pose, 6) : 0);
    const glance = m.glance(0.45, pose.gait === null && !stoop && ["", "idle", "lounge"].includes(pose.activity));
    const turned = { at: skull, yaw: yaw + glance, pitch: nod - 0.26, roll: tilt, scale: head };
    m.within(turned, () => drawHead(m, pose, beast));
  });
}

/** @param {Model} m @param {string} colour */
function drawFleece(m, colour) {
  for (const index of range(11)) {
    const at = [Math.sin(index * 2.4) * 0.62, 0.65 - index * 0.085, Math.cos(index * 2.4) * 0.68];
    m.ball(at, [0.52, 0.52, 0.42], colour);
  }
}

/** @param {Model} m @param {Pose} pose @param {Beast} beast */
function drawHead(m, pose, beast) {
  const { coat, face = coat, bib, muzzle = bib ?? lighter(face, 0.25), points = face, nose = INK } = beast;
  const [reach, girth] = beast.snout ?? [0.3, 0.38];
  const mark = m.head([0, 0, 0], [1.08, 0.95, 0.98], face);
  if (bib) m.pair((side) => mark(side * 0.55, -0.62, [0.62, 0.45], bib));
  if (beast.hasFleece) m.ball([0, 0.8, -0.1], [0.75, 0.42, 0.7], coat);
  beast.onHead?.(m, pose, mark);
  drawEyes(mark, pose, face, beast.eyes);

  const tip = [0, -0.3, 0.72 + reach];
  if (girth) m.rod([0, -0.3, 0.72], tip, girth, muzzle, girth * 0.86);
  if (girth > 0.48) m.pair((side) => m.ball(add(tip, [side * 0.2, girth * 0.3, girth * 0.72]), 0.08, nose));
  else if (girth) m.ball(add(tip, [0, girth * 0.42, girth * 0.72]), [girth * 0.42, girth * 0.32, girth * 0.3], nose);
  if (pose.holding) {
    const jaws = { at: add(tip, [0, -1.05, 0.1]), scale: 1.7 };
    m.within(jaws, () => m.nearer(0.06, () => buildItem(m, pose.holding, pose.heldLook)));
  } else if (beast.tail === "plume" && (pose.isWagging || pose.isPatted)) {
    m.rod(add(tip, [0, -0.3, 0.1]), add(tip, [0, -0.55 - 0.05 * sway(pose, 14), 0.16]), 0.15, "#f2798a");
  }
  if (beast.ears) ears(beast.ears, points)(m, pose, mark);
}

/**
 * @param {Model} m @param {Pose} pose @param {Beast} beast @param {Stance} stance @param {Vec} root
 * @param {Vec} size The body's half width, height off the ground and half length.
 */
function drawTail(m, pose, { tail = "puff", coat, mane, tip, spines }, stance, root, [width, level, length]) {
  const { radii, angles, length: share } = TAILS[tail];
  const isGlad = pose.isWagging || pose.isPatted;
  const wag = pose.isAsleep ? 0 : isGlad ? 0.75 * sway(pose, 17) : 0.3 * sway(pose, 2.2);
  let from = root;
  for (const index of range(radii.length - 1)) {
    const along = (index + 1) / (radii.length - 1);
    const lift = stance.rise ? angles[0] + (angles[1] - angles[0]) * along : -0.45;
    const turn = stance.rise ? wag * (0.5 + along) : along * 1.4 + wag;
    const heading = [Math.sin(turn) * Math.cos(lift), Math.sin(lift), -Math.cos(turn) * Math.cos(lift)];
    const round = 0.7 + along * 1.9;
    const to = stance.isCurled
      ? [Math.sin(round) * width * 1.15, -level * 0.4, -Math.cos(round) * length * 1.2]
      : add(from, heading, (length * share) / (radii.length - 1));
    to[1] = Math.max(to[1], radii[index + 1] - level);
    m.rod(from, to, radii[index], along === 1 && tip ? tip : (mane ?? darker(coat, 0.07)), radii[index + 1]);
    const top = add(to, [0, radii[index + 1], 0]);
    if (spines && along < 1) m.rod(top, add(top, [0, 0.07, -0.02]), 0.028, spines, 0.005);
    from = to;
  }
}
