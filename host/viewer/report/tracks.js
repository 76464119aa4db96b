// What each pet did and needed, over the whole run.

/** @import { Scene } from "viewer/scene.js" */
/** @import { Frame } from "viewer/report/recording.js" */

/**
 * @typedef {object} Track
 * @property {string} id
 * @property {string} kind
 * @property {string} name The last that it had.
 * @property {{ tick: number, doing: string | null }[]} activities Each lasts until the next. Null is absence.
 * @property {Map<string, { tick: number, value: number | null }[]>} levels Each numeric attribute's changes.
 */

/** A run in which pets keep coming and going could have any number. */
const MAX_TRACKS = 400;
/** The numbers that aren't levels of anything: looks, timers, and a guest's own bookkeeping, which a colon marks. */
const NOT_A_LEVEL = /^(yaw|scale|light_.*|.*_until|.*_for)$|:/;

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

      const doing = state ? activityOf(state) : null;
      if (track.activities.at(-1)?.doing !== doing) track.activities.push({ tick, doing });
      if (state) track.name = state.name ?? state.id;
      else track.levels.forEach((changes) => changes.push({ tick, value: null }));
      if (event.event === "state") noteLevels(track, tick, event);
    }
  }

  /** @param {Record<string, any>} state */
  #begin({ id, kind, owner, activity }) {
    if (kind === "item" || !(owner || activity)) return undefined;
    this.isCutShort ||= this.byId.size === MAX_TRACKS;
    if (this.isCutShort) return undefined;
    /** @type {Track} */
    const track = { id, kind, name: id, activities: [], levels: new Map() };
    this.byId.set(id, track);
    return track;
  }
}

/**
 * A pet whose guest names no activity can still be seen to be doing something.
 * @param {Record<string, any>} state
 */
function activityOf({ activity, asleep, path, pose }) {
  if (activity) return String(activity);
  if (asleep) return "sleep";
  if (path) return "go";
  return !pose || pose === "stand" ? "idle" : String(pose);
}

/**
 * @param {Track} track
 * @param {number} tick
 * @param {Record<string, any>} changes
 */
function noteLevels({ levels }, tick, changes) {
  for (const [key, value] of Object.entries(changes)) {
    if (typeof value === "number" && !levels.has(key) && !NOT_A_LEVEL.test(key)) levels.set(key, []);
    levels.get(key)?.push({ tick, value: typeof value === "number" ? value : null });
  }
}
