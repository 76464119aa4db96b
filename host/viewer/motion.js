// How an entity got to where it is, for drawing it between two frames.

import { between, clamp, distance } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { State } from "viewer/scene.js" */
/**
 * @typedef {object} Motion
 * @property {Vec} from Where its last step began.
 * @property {number} movedAt The tick at which that step ended.
 * @property {number} walked The length of all its steps before that one, which drives its legs.
 * @property {number} fromYaw
 * @property {number} turnedAt
 */

/** A turn is instant in the world, and is drawn over this many ticks. */
const TURN_TICKS = 3;

/** @param {State} state @returns {Motion} */
export const atRest = ({ at, yaw }) => ({ from: at, movedAt: -Infinity, walked: 0, fromYaw: yaw, turnedAt: -Infinity });

/** @param {Motion} motion @param {State} before @param {State} after @param {number} tick @returns {Motion} */
export function advance(motion, before, after, tick) {
  if (before.world !== after.world) return atRest(after);
  const next = { ...motion };
  if (after.at !== before.at && motion.movedAt !== tick && distance(after.at, before.at) > 0) {
    Object.assign(next, { from: before.at, movedAt: tick, walked: motion.walked + distance(motion.from, before.at) });
  }
  if (after.yaw !== before.yaw) {
    Object.assign(next, { fromYaw: yawAt(motion, before.yaw, tick - 1), turnedAt: tick - 1 });
  }
  return next;
}

/**
 * The yaw to draw, part of the way round by the shorter side.
 * @param {Motion} motion @param {number} yaw @param {number} time
 */
export function yawAt({ fromYaw, turnedAt }, yaw, time) {
  const turn = ((((yaw - fromYaw) % 360) + 540) % 360) - 180;
  return yaw - turn * (1 - clamp((time - turnedAt) / TURN_TICKS, 0, 1));
}

/**
 * Where to draw it, `fraction` of the way through the frame that ends at `tick`.
 * @param {Motion} motion @param {Vec} to @param {number} tick @param {number} fraction
 */
export function placeAt({ from, movedAt, walked }, to, tick, fraction) {
  const at = movedAt === tick ? between(from, to, fraction) : to;
  const isWalking = tick - movedAt <= 1 && Math.hypot(to[0] - from[0], to[2] - from[2]) > 0.005;
  return { at, isWalking, walked: walked + distance(from, at) };
}
