// What there is to say about one entity, as plain data: its needs, what it is doing and why, and all the rest.

import { isAsleep, nameOf } from "viewer/actors.js";
import { isPoint, lookUp } from "viewer/maths.js";
import { activityOf, needsOf } from "viewer/needs.js";
import { TICKS_A_SECOND } from "viewer/scene.js";
import { attributeName, rounded, wordsOf } from "viewer/words.js";

/** @import { Need } from "viewer/needs.js" */
/** @import { Scene, State } from "viewer/scene.js" */
/** @typedef {Need & {level: "good" | "fair" | "poor"}} GradedNeed */

/** The host's attributes, with the values that aren't worth a line. @type {Record<string, unknown>} */
const USUAL = {
  pose: "stand", baby: false, scale: 100, glowing: false, visible_to_others: true, silent: false, collides: true,
  persistent: true, burning: false, boss_bar: false, online: true, locale: "en_us", mode: "survival", vanished: false,
  sneaking: false, sleeping: false, status: "GENERIC",
};
/** Keys that are told in other ways. */
const TOLD = new Set([
  "id", "kind", "name", "owner", "world", "at", "yaw", "path", "activity", "inventory",
  "life:activity", "life:needs", "life:legend",
]);
const LONGEST_VALUE = 200;
/** A Lavae's `status`. */
const STATUSES = {
  STARVING: "it is starving", HUNGRY: "it is hungry", CONTENT: "it is content", GENERIC: "it is well fed",
};

/** A tick as minutes and seconds. @param {number} tick */
export function clockOf(tick) {
  const seconds = Math.floor(tick / TICKS_A_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {unknown} value @returns {string} */
export function textOf(value) {
  if (typeof value === "number") return rounded(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  const plain = Array.isArray(value) ? value.map(textOf).join(", ") : value;
  const text = typeof plain === "string" ? plain : JSON.stringify(plain);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** @param {Need} need @returns {GradedNeed} */
function graded(need) {
  const lack = Math.abs(need.best - need.value);
  return { ...need, value: Math.round(need.value), level: lack >= 70 ? "poor" : lack > 50 ? "fair" : "good" };
}

/** What to call whoever has an id, here or not. @param {Scene} scene @param {string} id */
export function nameIn(scene, id) {
  const state = scene.lastSeen(id);
  return state ? nameOf(state, scene.looks) : id;
}

/** A species' own name, unless that only repeats its id. @param {Scene} scene @param {string} kind */
export function speciesName(scene, kind) {
  const [name, plain] = [scene.species.get(kind)?.name, wordsOf(kind)];
  return name && wordsOf(name).toLowerCase() !== plain ? name : plain;
}

/** How an entity died, if it has. @param {Scene} scene @param {string} id */
export function deathIn(scene, id) {
  const death = scene.deaths.get(id);
  if (!death) return undefined;
  const what = death.killer ? `was killed by ${nameIn(scene, death.killer)}` : "died";
  return death.cause ? `${what} (${wordsOf(death.cause)})` : what;
}

/** What its guest has told, unless that was of some other activity. @param {Scene} scene @param {State} state */
function currentStoryOf(scene, state) {
  const story = scene.stories.get(state.id);
  const told = story?.activity ?? activityOf(state);
  return (activityOf(state) ?? told) === told ? story : undefined;
}

/** @param {Scene} scene @param {State} state */
export function doingOf(scene, state) {
  if (state.health <= 0) return deathIn(scene, state.id) ?? "dead";
  const story = currentStoryOf(scene, state)?.doing;
  if (story) return story;
  const activity = activityOf(state) ?? "idle";
  if (activity !== "idle") return lookUp({ go: "on its way", follow: "following" }, activity) ?? wordsOf(activity);
  if (state.online === false) return "offline";
  if (isAsleep(state)) return "asleep";
  const isMoving = state.path || scene.tick - (scene.motions.get(state.id)?.movedAt ?? -Infinity) <= 2;
  return isMoving ? "on the move" : "idle";
}

/**
 * The reason that its guest gave, and then whatever its state shows that bears on it.
 * @param {Scene} scene @param {State} state @param {GradedNeed[]} needs
 */
function reasonsOf(scene, state, needs) {
  /** @param {Need} need */
  const tell = ({ label, best, value }) => `${label.toLowerCase()} is ${best === 0 ? "up" : "down"} to ${value}`;
  const goal = Array.isArray(state.path) ? state.path.at(-1) : undefined;
  const there = isPoint(goal) && scene.blockAt(state.world, goal).block;
  const why = currentStoryOf(scene, state)?.why ?? "";
  const signs = [
    typeof state.status === "string" && lookUp(STATUSES, state.status),
    ...needs.filter(({ level }) => level === "poor").map(tell),
    (state.order === "follow" || state.order === "stay") && `told to ${state.order}`,
    state.leash && `on a lead held by ${nameIn(scene, state.leash)}`,
    state.tied_to && "tied to a post",
    state.riding && `riding on ${nameIn(scene, state.riding)}`,
    there === "air" && `heading for [${textOf(goal.map(Math.floor))}]`,
    there && there !== "air" && `heading for the ${scene.looks.wordsFor("block", there)}`,
  ].filter((sign) => typeof sign === "string" && !why.includes(sign));
  const reasons = why ? [why, ...signs] : signs;
  return reasons.length || !needs.length ? reasons : ["no need is pressing"];
}

/** @param {Scene} scene @param {State} state */
export function accountOf(scene, state) {
  const needs = needsOf(state).map(graded);
  /** @param {[string, unknown]} entry */
  const isNotable = ([key, value]) =>
    !TOLD.has(key) && !needs.some((need) => need.key === key) && value !== lookUp(USUAL, key) && textOf(value) !== "";
  const notable = Object.entries(state).filter(isNotable);
  const details = notable.sort(([, a], [, b]) => Number(typeof a === "object") - Number(typeof b === "object"));
  details.push(["at", state.at]);
  if (state.name) details.push(["id", state.id]);
  const whose = state.owner ? `${nameIn(scene, state.owner)}'s ` : "";
  return {
    name: nameOf(state, scene.looks),
    about: `${whose}${state.baby ? "baby " : ""}${speciesName(scene, state.kind)}`,
    doing: doingOf(scene, state),
    reasons: reasonsOf(scene, state, needs),
    needs,
    inventory: Object.entries(state.inventory ?? {}).slice(0, 40),
    story: scene.stories.get(state.id)?.moments.toReversed() ?? [],
    details: details.map(([key, value]) => [attributeName(key), textOf(value)]),
  };
}
