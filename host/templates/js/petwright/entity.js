// Entities, one at a time. For many on every tick, use `table` and `Intents`.

import { fromWit, handleOf, numbersFromWit, numbersToWit, toWit } from "./attributes.js";
import * as check from "./check.js";
import * as host from "./host.js";
import { World } from "./world.js";

/** @import { Body, Form, Hazard, Json, Pattern, Value, Vec3 } from "./types.js" */

/** Only its driver may move an entity. Compare two with `equals`. */
export class Entity {
  /** @param {number | bigint} id */
  constructor(id) {
    /**
     * What the raw imports take.
     * @readonly
     */
    this.id = typeof id === "bigint" ? id : BigInt(check.u53(id, "id"));
  }

  /**
   * The entity that scenarios and traces call this, or null.
   * @param {string} label
   */
  static find(label) {
    const id = host.entity.find(check.text(label, "label"));
    return id ? new Entity(id) : null;
  }

  /** @param {Pattern} pattern */
  static all(pattern) {
    return host.entity.all(check.jsonObject(pattern, "pattern")).map((id) => new Entity(id));
  }

  /** @param {unknown} other */
  equals(other) {
    return other instanceof Entity && other.id === this.id;
  }

  /** What scenarios and traces call it. */
  label() {
    return host.entity.label(this.id);
  }

  toJSON() {
    return this.label();
  }

  /** The id of its species. */
  kind() {
    return host.entity.kind(this.id);
  }

  /** @returns {Body} */
  body() {
    const body = host.entity.bodyOf(this.id);
    return { ...body, world: World.fromId(body.world) };
  }

  /** @returns {Vec3} The middle of its feet. */
  at() {
    return host.entity.bodyOf(this.id).at;
  }

  world() {
    return World.fromId(host.entity.bodyOf(this.id).world);
  }

  /**
   * @param {string} attribute
   * @returns {any} A `Value`, of the sort that the attribute holds.
   */
  get(attribute) {
    return fromWit(host.entity.get(this.id, handleOf(attribute)));
  }

  /**
   * @param {string} attribute
   * @param {Value} value `null` restores the default.
   */
  set(attribute, value) {
    host.entity.set(this.id, handleOf(attribute), toWit(value, "value"));
  }

  /** @param {string} attribute One that holds `numbers`. */
  getNumbers(attribute) {
    return numbersFromWit(host.entity.get(this.id, handleOf(attribute)), attribute);
  }

  /**
   * @param {string} attribute One that holds `numbers`.
   * @param {Record<string, number>} numbers
   */
  setNumbers(attribute, numbers) {
    host.entity.set(this.id, handleOf(attribute), numbersToWit(numbers, "numbers"));
  }

  /** @param {Pattern} pattern */
  matches(pattern) {
    return host.entity.matches(this.id, check.jsonObject(pattern, "pattern"));
  }

  /**
   * The matching entities within `range` of it, nearest first. It is among them if it matches.
   * @param {number} range
   * @param {Pattern} pattern
   * @returns {Entity[]}
   */
  nearest(range, pattern, limit = 16) {
    const { world, at } = this.body();
    return world.nearest(at, range, pattern, limit);
  }

  /**
   * The entities that its line of sight meets before any block, nearest first.
   * @param {number} range
   */
  inLine(range) {
    return host.sight.inLine(this.id, check.number(range, "range")).map((id) => new Entity(id));
  }

  /** @param {string} permission */
  hasPermission(permission) {
    return host.entity.hasPermission(this.id, check.text(permission, "permission"));
  }

  /**
   * Adds items to its inventory, or takes them if `count` is negative.
   * @param {string} item
   */
  give(item, count = 1) {
    host.entity.give(this.id, check.text(item, "item"), check.s32(count, "count"));
  }

  /** @param {string} reason It shows in the trace. */
  remove(reason) {
    host.entity.remove(this.id, check.text(reason, "reason"));
  }

  /** @param {string} sound */
  sound(sound) {
    host.events.sound(this.id, check.text(sound, "sound"));
  }

  /** @param {string} particle */
  particle(particle) {
    host.events.particle(this.id, check.text(particle, "particle"));
  }

  /**
   * Sends a player text.
   * @param {string} key Stable, for translation.
   * @param {string} text
   */
  message(key, text) {
    host.events.message(this.id, check.text(key, "key"), check.text(text, "text"));
  }

  /**
   * Shows a player a form. The answer comes as a call of its `command`, or for a bare list of fields, of `edit`.
   * @param {Form | Json[]} form
   */
  dialog(form) {
    host.events.dialog(this.id, Array.isArray(form) ? check.json(form, "form") : check.jsonObject(form, "form"));
  }

  /**
   * Takes over as its driver, or renews the lease. False if another holds it at this priority number or a lower one.
   * @param {number} priority
   * @param {number} ticks
   */
  borrow(priority, ticks) {
    return host.leases.take(this.id, check.s32(priority, "priority"), check.u32(ticks, "ticks"));
  }

  giveBack() {
    host.leases.giveBack(this.id);
  }

  /** @param {number | null} [priority] Holds it at this against borrowers, or with null at its claim's. */
  insist(priority = null) {
    host.leases.insist(this.id, priority === null ? null : check.s32(priority, "priority"));
  }

  /**
   * Leaves it out of this guest's tables before that tick. Events about it still come.
   * @param {number} tick
   */
  skipUntil(tick) {
    host.tables.skip(this.id, BigInt(check.u53(tick, "tick")));
  }

  /**
   * Sets off along a path. The event `arrived` or `blocked` tells how it ended.
   * @param {Vec3} to
   * @param {number} speed In blocks a second.
   */
  go(to, speed, within = 0) {
    host.motion.go(this.id, check.position(to, "to"), check.number(speed, "speed"), check.number(within, "within"));
  }

  halt() {
    host.motion.halt(this.id);
  }

  /** @param {Vec3} at */
  look(at) {
    host.motion.look(this.id, check.position(at, "at"));
  }

  /**
   * Puts it somewhere, with no path and no event.
   * @param {Vec3} at
   * @param {number} yaw
   */
  place(at, yaw) {
    host.motion.place(this.id, check.position(at, "at"), check.number(yaw, "yaw"));
  }

  /**
   * @param {Vec3} to
   * @param {World} world
   */
  teleport(to, world = this.world()) {
    host.motion.teleport(this.id, check.instance(world, "world", World).id, check.position(to, "to"));
  }

  /**
   * Jumps up to 8 blocks, with no path and no event. False if there is no room to.
   * @param {Vec3} to
   */
  leap(to) {
    return host.motion.leap(this.id, check.position(to, "to"));
  }

  /**
   * Whether it could get there in a straight line.
   * @param {Vec3} to
   */
  isClear(to) {
    return host.motion.isClear(this.id, check.position(to, "to"));
  }

  /**
   * The goal with the shortest path, or null. It is refused with `limit` once this tick's searches are spent.
   * @template {Vec3} Goal
   * @param {Goal[]} goals
   * @returns {Goal | null}
   */
  nearestReachable(goals, within = 0) {
    const positions = check.list(goals, "goals", check.position);
    const index = host.motion.nearestReachable(this.id, positions, check.number(within, "within"));
    return index === null ? null : goals[index];
  }

  /**
   * The place with the shortest path that has nothing overhead, and one of these kinds of block as its floor.
   * @param {string[]} floors
   * @param {Vec3} around
   * @param {number} range
   * @returns {Vec3 | null}
   */
  nearestOutdoors(floors, around, range) {
    const kinds = check.list(floors, "floors", check.text);
    return host.motion.nearestOutdoors(this.id, kinds, check.position(around, "around"), check.number(range, "range"));
  }

  /**
   * What would be wrong with a place for it, or null. Any guest may ask.
   * @param {Vec3} at
   */
  hazard(at) {
    return /** @type {Hazard | null} */ (host.motion.hazard(this.id, check.position(at, "at")));
  }

  /**
   * The place with the shortest path that has no hazard, within `range` of `around`. It may be where it is. If someone
   * stands there, it is a free place close by. It can be refused as `nearestReachable` can.
   * @param {Vec3} around
   * @param {number} range
   * @param {{maySwim?: boolean}} options With `maySwim`, a place where it would be swimming will do.
   * @returns {Vec3 | null}
   */
  nearestSafe(around, range, options = {}) {
    const { maySwim = false } = check.options(options, "options", ["maySwim"]);
    return host.motion.nearestSafe(
      this.id,
      check.position(around, "around"),
      check.number(range, "range"),
      check.flag(maySwim, "maySwim"),
    );
  }

  /**
   * Where it could stand at a point, a little above it, or up to 32 blocks below.
   * @param {Vec3} near
   * @returns {Vec3 | null}
   */
  foothold(near) {
    return host.motion.foothold(this.id, check.position(near, "near"));
  }

  /**
   * The place beside it, closest to `preferred`, where such a body fits.
   * @param {Vec3} preferred
   * @param {{width: number, height: number, airborne?: boolean}} needs Another entity's `body()` will do.
   * @returns {Vec3 | null}
   */
  spotBeside(preferred, needs) {
    const { width, height, airborne = false } = check.object(needs, "needs");
    return host.motion.spotBeside(this.id, check.position(preferred, "preferred"), {
      width: check.number(width, "needs.width"),
      height: check.number(height, "needs.height"),
      airborne: check.flag(airborne, "needs.airborne"),
    });
  }
}
