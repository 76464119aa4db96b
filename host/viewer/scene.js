// What there is to see at one tick, built up from the feed's frames. It knows nothing of drawing.

import { CUE_TICKS, cueOf } from "viewer/cues.js";
import { NO_LOOKS } from "viewer/looks.js";
import { isPoint, remember } from "viewer/maths.js";
import { advance, atRest } from "viewer/motion.js";
import { continued, isPartOfStory } from "viewer/stories.js";
import { Terrain } from "viewer/terrain.js";

/** @import { Cue } from "viewer/cues.js" */
/** @import { LooksByName } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Motion } from "viewer/motion.js" */
/** @import { Story } from "viewer/stories.js" */
/** @import { Block } from "viewer/terrain.js" */
/** @typedef {{event: string, [key: string]: any}} FeedEvent */
/** @typedef {{tick: number, events: FeedEvent[]}} Frame */
/** @typedef {{id: string, kind: string, world: string, at: Vec, yaw: number, [attribute: string]: any}} State */
/** @typedef {{world: string, at: Vec}} Spot */
/**
 * @typedef {{ground: string, time: number, night?: boolean, cycle: boolean, moon: string, rain: boolean, unsent?: true}
 * } Sky
 */
/** @typedef {{sky: Sky, blocks: Terrain}} World */
/** @typedef {{name?: string, width: number, height: number, like?: string, hostile?: boolean}} Species */
/** @typedef {{cause?: string, killer?: string}} Death */
/**
 * @typedef {object} Departure
 * @property {number} tick
 * @property {string} [reason] None, if it only went out of sight.
 * @property {State} state The last that was seen.
 * @property {Story} [story]
 */

export const TICKS_A_SECOND = 20;
export const TICKS_A_DAY = 24000;
const CUES_KEPT = 400;
const DEATHS_KEPT = 200;
const DEPARTURES_KEPT = 2000;
/** @type {Sky} */
const PLAIN_SKY = { ground: "grass", time: 6000, cycle: false, moon: "new", rain: false };
/** @type {Species} */
const PLAIN_SPECIES = { width: 0.6, height: 1.8 };

/** @param {FeedEvent} event @param {...string} keys @returns {any} Its own keys, but for these. */
function fieldsOf(event, ...keys) {
  const isWanted = (/** @type {string} */ key) => key !== "event" && key !== "tick" && !keys.includes(key);
  return Object.fromEntries(Object.entries(event).filter(([key]) => isWanted(key)));
}

/** The values in its maps are replaced and never changed, so that a clone can share them. */
export class Scene {
  tick = 0;
  /** The tick of the frame before this one. */
  previousTick = 0;
  /** How many frames it has taken in. */
  revision = 0;
  /** @type {Map<string, State>} */
  entities = new Map();
  /** @type {Map<string, World>} */
  worlds = new Map();
  /** @type {Map<string, Species>} */
  species = new Map();
  looks = NO_LOOKS;
  /** @type {Map<string, Motion>} */
  motions = new Map();
  /** @type {Map<string, Story>} */
  stories = new Map();
  /** The latest of those that have gone, and aren't back. @type {Map<string, Departure>} */
  departures = new Map();
  /** The latest deaths, by who died. @type {Map<string, Death>} */
  deaths = new Map();
  /** @type {Cue[]} */
  cues = [];

  /** @param {Frame} frame */
  applyFrame({ tick, events }) {
    if (tick !== this.tick) this.#passTime(tick);
    this.revision++;
    this.cues = this.cues.filter((cue) => tick - cue.tick <= CUE_TICKS);
    for (const event of events) {
      const cue = this.cues.length < CUES_KEPT && cueOf(event, tick, this.entities);
      if (cue) this.cues.push(cue);
      this.#apply(event);
    }
  }

  clone() {
    const copy = Object.assign(new Scene(), this);
    copy.entities = new Map(this.entities);
    copy.species = new Map(this.species);
    copy.motions = new Map(this.motions);
    copy.stories = new Map(this.stories);
    copy.departures = new Map(this.departures);
    copy.deaths = new Map(this.deaths);
    copy.worlds = new Map([...this.worlds].map(([name, { sky, blocks }]) => [name, { sky, blocks: blocks.clone() }]));
    return copy;
  }

  /** The block at a point, as `{block: "door", open: true}`. @param {string} world @param {Vec} at @returns {Block} */
  blockAt(world, at) {
    const known = this.worlds.get(world);
    const ground = at[1] < 0 && known && known.sky.ground !== "none" ? known.sky.ground : "air";
    return known?.blocks.at(at.map(Math.floor)) ?? { block: ground, ...(known?.sky.unsent && { unsent: true }) };
  }

  /** An entity as it is, or else as it was last seen. @param {string} id */
  lastSeen(id) {
    return this.entities.get(id) ?? this.departures.get(id)?.state;
  }

  /** @param {string} kind */
  speciesOf(kind) {
    return this.species.get(kind) ?? PLAIN_SPECIES;
  }

  /** @param {number} tick */
  #passTime(tick) {
    [this.previousTick, this.tick] = [this.tick, tick];
    for (const world of this.worlds.values()) {
      const time = (world.sky.time + tick - this.previousTick) % TICKS_A_DAY;
      if (world.sky.cycle) world.sky = { ...world.sky, time };
    }
  }

  /** @param {FeedEvent} event */
  #apply(event) {
    switch (event.event) {
      case "state":
        return this.#update(event);
      case "teleport":
        return this.#update({ event: "state", id: event.id, world: event.world, at: event.at }, true);
      case "remove":
      case "hide":
        return this.#noteDeparture(event);
      case "block": {
        const block = fieldsOf(event, "world", "at", "to", "guest");
        return this.#world(event.world).blocks.fill(event.at, event.to ?? event.at, block);
      }
      case "petwright:terrain-reset":
        return this.worlds.forEach((world) => (world.blocks = new Terrain()));
      case "sky": {
        const world = this.#world(event.world);
        return void (world.sky = { ...world.sky, ...fieldsOf(event, "world") });
      }
      case "species":
        return void this.species.set(event.id, fieldsOf(event, "id"));
      case "petwright:looks":
        return void (this.looks = this.looks.with(/** @type {LooksByName} */ (event)));
      case "petwright:died":
        return this.#noteDeath(event);
      case "guest":
        return this.#forgetReasonsOfStopped(event);
      case "spawn":
        return this.#noteArrival(event);
      default:
        return this.#recount(event);
    }
  }

  /** @param {FeedEvent} event */
  #noteDeath({ id, cause, killer }) {
    this.deaths.delete(id);
    remember(this.deaths, id, () => ({ cause, killer }), DEATHS_KEPT);
  }

  /** @param {FeedEvent} event */
  #noteDeparture({ id, reason, at }) {
    const [seen, story] = [this.entities.get(id), this.stories.get(id)];
    for (const map of [this.entities, this.motions, this.stories]) map.delete(id);
    if (!seen) return;
    const state = isPoint(at) ? { ...seen, at } : seen;
    remember(this.departures, id, () => ({ tick: this.tick, reason, state, story }), DEPARTURES_KEPT);
  }

  /** One whose chunk is loaded again carries on with its story. @param {FeedEvent} event */
  #noteArrival({ id }) {
    const { reason, story } = this.departures.get(id) ?? {};
    if (reason === "unloaded" && story) this.stories.set(id, story);
    this.deaths.delete(id);
  }

  /** @param {string} name */
  #world(name) {
    return remember(this.worlds, name, () => ({ sky: PLAIN_SKY, blocks: new Terrain() }));
  }

  /** @param {FeedEvent} changes @param {boolean} [isJump] */
  #update(changes, isJump = false) {
    const before = this.entities.get(changes.id);
    /** @type {State} */
    const after = { yaw: 0, ...before, ...fieldsOf(changes) };
    for (const key in changes) if (changes[key] === null) delete after[key];
    // Changes to an entity that was never shown whole are nothing to draw.
    if (typeof after.kind !== "string" || !isPoint(after.at)) return;
    const motion = this.motions.get(after.id);
    this.entities.set(after.id, after);
    this.departures.delete(after.id);
    this.motions.set(after.id, before && motion && !isJump ? advance(motion, before, after, this.tick) : atRest(after));
  }

  /** @param {FeedEvent} event */
  #forgetReasonsOfStopped({ guest, state }) {
    if (state !== "unloaded" && state !== "quarantined") return;
    for (const [id, story] of this.stories) if (story.guest === guest) this.stories.set(id, { moments: story.moments });
  }

  /** @param {FeedEvent} event */
  #recount(event) {
    if (isPartOfStory(event)) this.stories.set(event.id, continued(this.stories.get(event.id), event, this.tick));
  }
}

/**
 * Parses what the host sent. An object with a key `toString` would throw wherever it became text or a number, so it is
 * given another way to. The key stays, since a form's context must go back as it came.
 * @param {string} text
 * @returns {any}
 */
export function parse(text) {
  if (!text.includes('"toString":')) return JSON.parse(text);
  return JSON.parse(text, (_, value) => {
    if (!Object.hasOwn(Object(value), "toString")) return value;
    return Object.defineProperty(value, Symbol.toPrimitive, { value: () => JSON.stringify(value) });
  });
}
