// The surroundings: time, weather, blocks, species, attempts and the guards against them.

import { handleOf, numbersToWit, toWit } from "./attributes.js";
import * as check from "./check.js";
import { Entity } from "./entity.js";
import * as host from "./host.js";

/** @import { Attempt, Json, Pattern, Sky, SpawnOptions, Species, Vec3 } from "./types.js" */

/** @type {(a: Vec3, b: Vec3) => number} */
export function distance(a, b) {
  const gap = a && b ? Math.hypot(a.x - b.x, a.y - b.y, a.z - b.z) : NaN;
  // It is called too often to check first.
  if (gap >= 0) return gap;
  check.position(a, "a");
  check.position(b, "b");
  return NaN;
}

/** The clock, in ticks. There are 20 in a second. */
export const now = () => Number(host.world.now());

/** The next number of this guest's seeded stream, from 0 up to but not including 1. */
export const random = () => host.world.random();

/** @type {() => Species[]} */
export const species = () => JSON.parse(host.world.species());

/**
 * Whether an item is of one of these kinds, which may include the trait `#food`.
 * @param {string} item
 * @param {string[]} kinds
 */
export function itemMatches(item, kinds) {
  return host.world.itemMatches(check.text(item, "item"), check.list(kinds, "kinds", check.text));
}

/** @type {World[]} */
const worlds = [];

/** One of the host's named worlds. There is one object for each, so `===` compares them. */
export class World {
  /**
   * @private
   * @param {number} id
   */
  constructor(id) {
    /**
     * What the raw imports take.
     * @readonly
     */
    this.id = id;
  }

  /** @param {number} id */
  static fromId(id) {
    return (worlds[id] ??= new World(check.u32(id, "id")));
  }

  static all() {
    return host.world.names().map((_, id) => World.fromId(id));
  }

  /** @param {string} name */
  static find(name) {
    const id = host.world.names().indexOf(check.text(name, "name"));
    return id < 0 ? null : World.fromId(id);
  }

  name() {
    return host.world.names()[this.id];
  }

  toJSON() {
    return this.name();
  }

  /** @returns {Sky} */
  sky() {
    return JSON.parse(host.world.sky(this.id));
  }

  /**
   * @param {Vec3} at
   * @returns {{block: string, [key: string]: Json}} Its kind, and the keys of its state.
   */
  block(at) {
    return JSON.parse(host.world.block(this.id, check.cell(at, "at")));
  }

  /**
   * @param {Vec3} at
   * @param {string} kind
   * @param {Record<string, Json>} state It overlays the kind's defaults.
   */
  setBlock(at, kind, state = {}) {
    host.world.setBlock(this.id, check.cell(at, "at"), check.text(kind, "kind"), check.jsonObject(state, "state"));
  }

  /**
   * Whether a block is of one of these kinds. Wherever kinds are listed, one may be a trait that many names have:
   * `#door`, `#fence`, `#soil`, `#flammable` or `#harmful`.
   * @param {Vec3} at
   * @param {string[]} kinds
   */
  blockMatches(at, kinds) {
    return host.world.blockMatches(this.id, check.cell(at, "at"), check.list(kinds, "kinds", check.text));
  }

  /**
   * Placed blocks of these kinds, nearest first.
   * @param {Vec3} near
   * @param {number} range
   * @param {string[]} kinds
   * @returns {Vec3[]}
   */
  findBlocks(near, range, kinds, limit = 16) {
    return host.world.findBlocks(
      this.id,
      check.position(near, "near"),
      check.number(range, "range"),
      check.list(kinds, "kinds", check.text),
      check.u32(limit, "limit"),
    );
  }

  /** @param {Vec3} at */
  isUnderSky(at) {
    return host.world.isUnderSky(this.id, check.cell(at, "at"));
  }

  /**
   * The matching entities within `range` of a point, nearest first.
   * @param {Vec3} near
   * @param {number} range
   * @param {Pattern} pattern
   * @returns {Entity[]}
   */
  nearest(near, range, pattern, limit = 16) {
    const ids = host.entity.nearest(
      this.id,
      check.position(near, "near"),
      check.number(range, "range"),
      check.jsonObject(pattern, "pattern"),
      check.u32(limit, "limit"),
    );
    return ids.map((id) => new Entity(id));
  }

  /**
   * Adds an entity, with its attributes in place before anything can see it.
   * @param {string} label
   * @param {string} kind
   * @param {Vec3} at
   * @param {SpawnOptions} options
   * @returns {Entity}
   */
  spawn(label, kind, at, options = {}) {
    check.options(options, "options", ["attributes", "numbers", "driven", "bound"]);
    const { attributes = {}, numbers = {}, driven = false, bound = false } = options;
    /** @type {[number, Wit.Value][]} */
    const values = [];
    for (const [name, value] of Object.entries(check.object(attributes, "attributes"))) {
      values.push([handleOf(name), toWit(value, `attributes.${name}`)]);
    }
    for (const [name, value] of Object.entries(check.object(numbers, "numbers"))) {
      values.push([handleOf(name), numbersToWit(value, `numbers.${name}`)]);
    }
    const id = host.entity.spawn(
      check.text(label, "label"),
      check.text(kind, "kind"),
      this.id,
      check.position(at, "at"),
      values,
      { driven: check.flag(driven, "driven"), bound: check.flag(bound, "bound") },
    );
    return new Entity(id);
  }
}

/**
 * Makes an attempt, such as `damage`, which is carried out unless a guard refuses it. Returns whether it was allowed.
 * @param {string} what
 * @param {Attempt} details
 */
export function attempt(what, details = {}) {
  const { who = null, target = null, at, ...rest } = check.object(details, "details");
  if (at !== undefined) check.position(at, "at");
  return host.world.attempt(
    check.text(what, "what"),
    who === null ? null : check.instance(who, "who", Entity).id,
    target === null ? null : check.instance(target, "target", Entity).id,
    check.json({ ...rest, at: at && [at.x, at.y, at.z] }, "details"),
  );
}

/**
 * Refuses these attempts whenever the entity in that role matches. Using a key again replaces its guard.
 * @param {string} key
 * @param {string[]} attempts
 * @param {"actor" | "target"} role
 * @param {Pattern} pattern
 */
export function guard(key, attempts, role, pattern) {
  host.rules.guard(
    check.text(key, "key"),
    check.list(attempts, "attempts", check.text),
    check.oneOf(role, "role", ["actor", "target"]),
    check.jsonObject(pattern, "pattern"),
  );
}

/** @param {string} key */
export function unguard(key) {
  host.rules.unguard(check.text(key, "key"));
}
