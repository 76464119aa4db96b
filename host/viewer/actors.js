// Turns the entities of a scene into what is drawn of them: where each is at this instant, and how it looks.

import { propOf } from "viewer/art/furniture.js";
import { AT_EASE, figureOf } from "viewer/art/species.js";
import { add, clamp, distance, isPoint, noiseOf, TURN } from "viewer/maths.js";
import { atRest, placeAt, yawAt } from "viewer/motion.js";
import { activityOf } from "viewer/needs.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Figure, Pose } from "viewer/art/species.js" */
/** @import { Cue } from "viewer/cues.js" */
/** @import { Looks } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Scene, State } from "viewer/scene.js" */
/**
 * @typedef {object} Actor
 * @property {string} id
 * @property {State} state
 * @property {Vec} at
 * @property {number} yaw In radians, as a model turns.
 * @property {number} width
 * @property {number} height As it is drawn, which is lower when it lies down.
 * @property {number} scale Blocks to a unit of its figure.
 * @property {Figure} figure
 * @property {Pose} pose
 */

const SLEEPING_POSES = new Set([
  "sleep", "chin-on-paws", "curled", "legs-folded", "roost", "head-in", "hunkered", "flat", "wings-folded", "ball",
]);
/** The host treats no hit box as larger. */
const LARGEST = 128;
/** A lead is never longer, nor a light wider. */
const LEAD_REACH = 12;
/** How long a pat shows, in ticks. A held one is renewed sooner than this. */
const PAT_TICKS = 16;

/** @param {State} state */
export const isAsleep = ({ pose, asleep, sleeping, activity }) =>
  asleep === true || sleeping === true || activity === "sleep" || SLEEPING_POSES.has(pose);

/** What to call an entity. @param {State} state @param {Looks} looks */
export function nameOf({ id, kind, name, item }, looks) {
  return String(name || (kind === "item" && item ? looks.wordsFor("item", item) : id));
}

/** The scene's clock between two frames, in ticks. @param {Scene} scene @param {number} fraction */
export const timeIn = ({ tick, previousTick }, fraction) => tick - Math.max(0, tick - previousTick) * (1 - fraction);

/** An entity's pose, but for its motion. @param {State} state @param {Looks} looks @returns {Pose} */
export function poseOf(state, looks) {
  const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : "");
  const carried = state.kind === "player" ? state.holding : (state.item ?? Object.keys(state.inventory ?? {})[0]);
  const isDown = state.kind === "player" && state.health <= 0;
  return {
    ...AT_EASE,
    name: isDown ? "lying" : state.sneaking ? "crouch" : text(state.pose),
    activity: activityOf(state) ?? "",
    holding: text(carried),
    heldLook: looks.of("item", text(carried)),
    dye: text(state.dye),
    variant: Math.floor(noiseOf(state.id) * 60),
    vigour: typeof state.heat === "number" ? clamp(Math.round(state.heat / 10) / 10, 0, 1) : 1,
    isAsleep: isDown || isAsleep(state),
    isBaby: state.baby === true,
    isWagging: state.wagging === true,
  };
}

/**
 * @param {Scene} scene @param {string} world @param {number} fraction
 * @param {(state: State, reach: number) => boolean} isWanted Given how far off it could still matter, in blocks.
 */
export function actorsIn(scene, world, fraction, isWanted) {
  const time = timeIn(scene, fraction);
  const pats = scene.cues.filter((cue) => cue.type === "pat" && time - cue.tick < PAT_TICKS);
  /** @type {Map<string, Actor>} */
  const actors = new Map();
  for (const state of scene.entities.values()) {
    if (state.world !== world || state.online === false) continue;
    const { width, height } = scene.speciesOf(state.kind);
    const reach = LEAD_REACH + ((width + height) * (state.scale ?? 100)) / 100;
    if (isWanted(state, reach)) actors.set(state.id, actorOf(scene, state, fraction, pats));
  }
  for (const actor of actors.values()) {
    const mount = actors.get(actor.state.riding);
    if (mount) seat(actor, mount);
  }
  return actors;
}

/** @param {Scene} scene @param {State} state @param {number} fraction @param {Cue[]} pats @returns {Actor} */
function actorOf(scene, state, fraction, pats) {
  const { id, kind } = state;
  const [species, motion] = [scene.speciesOf(kind), scene.motions.get(id) ?? atRest(state)];
  const figure = figureOf(kind, species, scene.looks);
  const growth = ((state.baby ? 0.6 : 1) * (state.scale ?? 100)) / 100;
  const size = Math.min(growth, LARGEST / Math.max(species.width, species.height));
  const { at, isWalking, walked } = placeAt(motion, state.at, scene.tick, fraction);
  const time = timeIn(scene, fraction);

  const pose = poseOf(state, scene.looks);
  pose.time = time / TICKS_A_SECOND + pose.variant * 0.37;
  pose.gait = isWalking ? ((walked / (0.9 + 0.6 * species.height * size)) * TURN) % TURN : null;
  pose.isPatted = pats.some((pat) => pat.id === id);
  const patted = scene.entities.get(pats.findLast((pat) => pat.name === id)?.id ?? "");
  pose.isPatting = patted !== undefined;
  const [east, , south] = add(patted?.at ?? at, at, -1);
  const heading = patted ? Math.atan2(east, south) : (-yawAt(motion, state.yaw, time) * TURN) / 360;
  // It makes no odds which way round a sleeper lies, so it lies with its face in view.
  const yaw = heading + (pose.isAsleep && Math.sin(heading) + Math.cos(heading) < -0.01 ? Math.PI : 0);

  const scale = figure.scaleFor(species) * size;
  const height = figure.height * scale * (pose.isAsleep ? (kind === "player" ? 0.35 : 0.65) : 1);
  const width = species.width * size;
  return { id, state, at: settled(scene, state.world, at, yaw), yaw, width, height, scale, figure, pose };
}

/**
 * Fits a body to the furniture: on a cushion, down onto what is drawn lower than its cell, or back from a bowl.
 * @param {Scene} scene @param {string} world @param {Vec} at @param {number} yaw
 */
function settled(scene, world, at, yaw) {
  if (at[1] % 1 !== 0) return at;
  const [inside, under] = [0, -1].map((y) => propOf(scene.blockAt(world, add(at, [0, y, 0])).block, scene.looks));
  if (inside?.isDish) {
    const gap = distance(at, add(at.map(Math.floor), [0.5, 0, 0.5]));
    return add(at, [Math.sin(yaw), 0, Math.cos(yaw)], Math.min(0, gap - 0.5));
  }
  const sink = under?.seat !== undefined && under.seat > 0.5 ? 1 - under.seat : 0;
  return add(at, [0, inside?.seat ?? -sink, 0]);
}

/** @param {Actor} rider @param {Actor} mount */
function seat(rider, mount) {
  const isOnShoulder = mount.state.kind === "player" && rider.height < mount.height;
  // It takes the side of the head that the face is turned from, where neither hides the other.
  const aside = isOnShoulder ? mount.width * (Math.sin(mount.yaw) > Math.cos(mount.yaw) ? -0.48 : 0.48) : 0;
  rider.at = add(mount.at, [aside + 0.02, mount.height * 0.5, 0.02 - aside]);
  rider.yaw = mount.yaw;
  rider.pose.gait = null;
  if (isOnShoulder) [rider.scale, rider.height] = [rider.scale * 0.8, rider.height * 0.8];
  else if (rider.pose.name === "stand") rider.pose.name = "sit";
}

/** The other end of an actor's lead, if it has one. @param {Actor} actor @param {Map<string, Actor>} actors */
export function tetherOf({ state }, actors) {
  if (isPoint(state.tied_to)) return add(state.tied_to.map(Math.floor), [0.5, 0.8, 0.5]);
  const holder = actors.get(state.leash);
  if (!holder) return undefined;
  const [angle, reach] = [holder.yaw - 0.9, holder.width * 0.7];
  return add(holder.at, [Math.sin(angle) * reach, holder.height * 0.34, Math.cos(angle) * reach]);
}
