// What there is to see at one tick, built up from the feed's frames. It knows nothing of drawing.

import { CUE_TICKS, cueOf } from "viewer/cues.js";
import { NO_LOOKS } from "viewer/looks.js";
import { isPoint, remember } from "viewer/maths.js";
import { advance, atRest } from "viewer/motion.js";
import { Terrain } from "viewer/terrain.js";

/** @import { Cue } from "viewer/cues.js" */
/** @import { LooksByName } from "viewer/looks.js" */
/** @import { Vec } from "viewer/maths.js" */
/** @import { Motion } from "viewer/motion.js" */
/** @import { Block } from "viewer/terrain.js" */
/** @typedef {{event: string, [key: string]: any}} FeedEvent */
/** @typedef {{tick: number, events: FeedEvent[]}} Frame */
/** @typedef {{id: string, kind: string, world: string, at: Vec, yaw: number, [attribute: string]: any}} State */
/** @typedef {{ground: string, time: number, cycle: boolean, moon: string, rain: boolean}} Sky */
/** @typedef {{sky: Sky, blocks: Terrain}} World */
/** @typedef {{name?: string, width: number, height: number, like?: string, hostile?: boolean}} Species */
/** @typedef {{cause?: string, killer?: string, state?: State}} Death The state is the last that was seen. */
/**
 * @typedef {object} Moment Something that an entity did.
 * @property {number} tick
 * @property {string} story
 * @property {string} [activity]
 * @property {string} [why]
 */

export const TICKS_A_SECOND = 20;
export const TICKS_A_DAY = 24000;
const MOMENTS_KEPT = 6;
const CUES_KEPT = 400;
const DEATHS_KEPT = 200;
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
  /** What each entity did lately, oldest first. @type {Map<string, Moment[]>} */
  moments = new Map();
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
    copy.moments = new Map(this.moments);
    copy.deaths = new Map(this.deaths);
    copy.worlds = new Map([...this.worlds].map(([name, { sky, blocks }]) => [name, { sky, blocks: blocks.clone() }]));
    return copy;
  }

  /** The block at a point, as `{block: "door", open: true}`. @param {string} world @param {Vec} at @returns {Block} */
  blockAt(world, at) {
    const known = this.worlds.get(world);
    const ground = at[1] < 0 && known && known.sky.ground !== "none" ? known.sky.ground : "air";
    return known?.blocks.at(at.map(Math.floor)) ?? { block: ground };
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
        return [this.entities, this.motions, this.moments].forEach((map) => map.delete(event.id));
      case "block": {
        const block = fieldsOf(event, "world", "at", "to", "guest");
        return this.#world(event.world).blocks.fill(event.at, event.to ?? event.at, block);
      }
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
      case "spawn":
        return void this.deaths.delete(event.id);
      default:
        return this.#recount(event);
    }
  }

  /** @param {FeedEvent} event */
  #noteDeath({ id, cause, killer }) {
    this.deaths.delete(id);
    remember(this.deaths, id, () => ({ cause, killer, state: this.entities.get(id) }), DEATHS_KEPT);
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
    this.motions.set(after.id, before && motion && !isJump ? advance(motion, before, after, this.tick) : atRest(after));
  }

  /** Any guest's event with an `id` and a `story` is part of that entity's story. @param {FeedEvent} event */
  #recount({ id, story, activity, why }) {
    if (typeof id !== "string" || typeof story !== "string") return;
    const earlier = (this.moments.get(id) ?? []).filter((moment) => moment.story).slice(1 - MOMENTS_KEPT);
    const moment = { tick: this.tick, story, why: typeof why === "string" ? why : undefined };
    this.moments.set(id, [...earlier, typeof activity === "string" ? { ...moment, activity } : moment]);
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
