// What each pet did and needed, over the whole run.

import { activityOf, needsOf } from "viewer/needs.js";
import { attributeName } from "viewer/words.js";

/** @import { Scene, State } from "viewer/scene.js" */
/** @import { Frame } from "viewer/report/recording.js" */

/**
 * @typedef {object} Level A need, or any other number that a pet has.
 * @property {string} label
 * @property {boolean} isNeed
 * @property {{ tick: number, value: number | null }[]} changes Null is absence.
 */
/**
 * @typedef {object} Track
 * @property {string} id
 * @property {State} first As it first appeared.
 * @property {{ tick: number, doing: string | null }[]} activities Each lasts until the next. Null is absence.
 * @property {Map<string, Level>} levels
 */

/** A run in which pets keep coming and going could have any number. */
const MAX_TRACKS = 400;
/** The numbers that aren't levels of anything: how it is drawn, and timers. */
const NOT_A_LEVEL = /^(yaw|scale|light_.*|.*_until|.*_for)$/;

export class Tracks {
  /** @type {Map<string, Track>} */
  byId = new Map();
  isCutShort = false;

  /**
   * @param {Frame} frame
   * @param {Scene} scene With that frame applied.
   */
  note({ tick, events }, scene) {
    for (const event of events) {
      if (!["state", "remove", "hide"].includes(event.event)) continue;
      const state = scene.entities.get(event.id);
      const track = this.byId.get(event.id) ?? (state && this.#begin(state));
      if (!track) continue;

      const doing = state ? doingOf(state) : null;
      if (track.activities.at(-1)?.doing !== doing) track.activities.push({ tick, doing });
      noteLevels(track, tick, state);
    }
  }

  /** @param {State} state */
  #begin(state) {
    const { id, kind, owner, activity } = state;
    if (kind === "item" || !(owner || activity)) return undefined;
    this.isCutShort ||= this.byId.size === MAX_TRACKS;
    if (this.isCutShort) return undefined;
    /** @type {Track} */
    const track = { id, first: state, activities: [], levels: new Map() };
    this.byId.set(id, track);
    return track;
  }
}

/**
 * A pet whose guest names no activity can still be seen to be doing something.
 * @param {State} state
 */
function doingOf(state) {
  const [activity, { asleep, path, pose }] = [activityOf(state), state];
  if (activity) return activity;
  if (asleep) return "sleep";
  if (path) return "go";
  return !pose || pose === "stand" ? "idle" : String(pose);
}

/**
 * Each number that is worth following, by its key.
 * @param {State} state
 */
export function readingsOf(state) {
  const readings = new Map(needsOf(state).map(({ key, label, value }) => [key, { label, value, isNeed: true }]));
  for (const [key, value] of Object.entries(state)) {
    if (typeof value !== "number" || readings.has(key) || NOT_A_LEVEL.test(key)) continue;
    readings.set(key, { label: attributeName(key), value, isNeed: false });
  }
  return readings;
}

/**
 * @param {Track} track
 * @param {number} tick
 * @param {State | undefined} state Unless the pet is gone.
 */
function noteLevels({ levels }, tick, state) {
  const readings = state && readingsOf(state);
  for (const [key, { label, isNeed }] of readings ?? []) {
    if (!levels.has(key)) levels.set(key, { label, isNeed, changes: [] });
  }
  for (const [key, { changes }] of levels) {
    const value = readings?.get(key)?.value ?? null;
    if (changes.at(-1)?.value !== value) changes.push({ tick, value });
  }
}
