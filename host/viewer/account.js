// What there is to say about one entity, as plain data: its needs, what it is doing and why, and all the rest.

import { isAsleep, nameOf, wordsOf } from "viewer/actors.js";
import { isPoint, lookUp } from "viewer/maths.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Scene, State } from "viewer/scene.js" */
/** @typedef {{name: string, value: number, level: "good" | "fair" | "poor"}} Need */

/** The built-in guests' needs, which run from 0 to 100, and the end at which each is best. */
const NEEDS = { energy: 100, hunger: 100, thirst: 100, bladder: 0, mood: 100, hygiene: 100 };
/** The host's attributes, with the values that aren't worth a line. @type {Record<string, unknown>} */
const USUAL = {
  pose: "stand", baby: false, scale: 100, glowing: false, visible_to_others: true, silent: false, collides: true,
  persistent: true, burning: false, boss_bar: false, online: true, locale: "en_us", mode: "survival", vanished: false,
  sneaking: false, sleeping: false,
};
/** Keys that are told in other ways. */
const TOLD = new Set(["id", "kind", "name", "owner", "world", "at", "yaw", "path", "activity", "inventory"]);
const LONGEST_VALUE = 200;

/** A tick as minutes and seconds. @param {number} tick */
export function clockOf(tick) {
  const seconds = Math.floor(tick / TICKS_A_SECOND);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** @param {unknown} value @returns {string} */
function textOf(value) {
  if (typeof value === "number") return String(Math.round(value * 100) / 100);
  if (typeof value === "boolean") return value ? "yes" : "no";
  const plain = Array.isArray(value) ? value.map(textOf).join(", ") : value;
  const text = typeof plain === "string" ? plain : JSON.stringify(plain);
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}

/** @param {State} state @returns {Need[]} */
function needsOf(state) {
  return Object.entries(NEEDS).flatMap(([name, best]) => {
    const value = state[name];
    if (typeof value !== "number" || value < 0 || value > 100) return [];
    const lack = Math.abs(best - value);
    return [{ name, value: Math.round(value), level: lack >= 70 ? "poor" : lack > 50 ? "fair" : "good" }];
  });
}

/** When it took up what it is doing now. @param {Scene} scene @param {State} state */
function outsetOf(scene, state) {
  const latest = scene.moments.get(state.id)?.findLast((moment) => moment.activity !== undefined);
  return (state.activity ?? latest?.activity) === latest?.activity ? latest : undefined;
}

/** @param {Scene} scene @param {State} state */
function doingOf(scene, state) {
  const story = outsetOf(scene, state)?.story;
  if (story) return story;
  if (typeof state.activity === "string" && state.activity !== "idle") {
    return lookUp({ go: "on its way", follow: "following" }, state.activity) ?? wordsOf(state.activity);
  }
  if (state.online === false) return "offline";
  if (isAsleep(state)) return "asleep";
  const isMoving = state.path || scene.tick - (scene.motions.get(state.id)?.movedAt ?? -Infinity) <= 2;
  return isMoving ? "on the move" : "idle";
}

/**
 * The reason that its guest gave, and then whatever its state shows that bears on it.
 * @param {Scene} scene @param {State} state @param {Need[]} needs
 */
function reasonsOf(scene, state, needs) {
  /** @param {Need} need */
  const tell = ({ name, value }) => `${name} is ${name === "bladder" ? "up" : "down"} to ${value}`;
  const goal = Array.isArray(state.path) ? state.path.at(-1) : undefined;
  const there = isPoint(goal) && scene.blockAt(state.world, goal).block;
  const reasons = [
    outsetOf(scene, state)?.why,
    ...needs.filter(({ level }) => level === "poor").map(tell),
    (state.order === "follow" || state.order === "stay") && `told to ${state.order}`,
    typeof state.status === "string" && `status: ${wordsOf(state.status).toLowerCase()}`,
    state.leash && `on a lead held by ${state.leash}`,
    state.tied_to && "tied to a post",
    state.riding && `riding on ${state.riding}`,
    there && `heading for ${there === "air" ? `[${textOf(goal.map(Math.floor))}]` : `the ${wordsOf(there)}`}`,
  ].filter((reason) => typeof reason === "string" && reason !== "");
  return reasons.length || !needs.length ? reasons : ["no need is pressing"];
}

/** @param {Scene} scene @param {State} state */
export function accountOf(scene, state) {
  const needs = needsOf(state);
  /** @param {[string, unknown]} entry */
  const isNotable = ([key, value]) =>
    !TOLD.has(key) && !needs.some(({ name }) => name === key) && value !== lookUp(USUAL, key) && textOf(value) !== "";
  const notable = Object.entries(state).filter(isNotable);
  const owner = scene.entities.get(state.owner);
  const kind = wordsOf(state.kind);
  return {
    name: nameOf(state),
    about: `${state.owner ? `${owner ? nameOf(owner) : state.owner}'s ` : ""}${state.baby ? "baby " : ""}${kind}`,
    doing: doingOf(scene, state),
    reasons: reasonsOf(scene, state, needs),
    needs,
    inventory: Object.entries(state.inventory ?? {}).slice(0, 40),
    story: (scene.moments.get(state.id) ?? []).flatMap(({ tick, story }) => (story ? [{ tick, story }] : [])).reverse(),
    details: [
      ...notable.sort(([, a], [, b]) => Number(typeof a === "object") - Number(typeof b === "object")),
      ["at", state.at],
      ...(state.name ? [["id", state.id]] : []),
    ].map(([key, value]) => [key, textOf(value)]),
  };
}
