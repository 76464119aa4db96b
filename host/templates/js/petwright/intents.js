// Moving many entities in one call. `steer`, in wit/motion.wit, gives the layout.

import * as check from "./check.js";
import { Entity } from "./entity.js";
import * as host from "./host.js";

/** @import { Failure, Vec3 } from "./types.js" */

const [GO, HALT, LOOK, PLACE, SKIP] = [0, 1, 2, 3, 4];
const NUMBERS_PER_INTENT = 7;
const NUMBERS_PER_BATCH = 1024 * NUMBERS_PER_INTENT;
const NOWHERE = { x: 0, y: 0, z: 0 };

/** Gathers `Entity.go` and its like into batches, which is quicker for a tick that moves many entities. */
export class Intents {
  #numbers = new Float64Array(NUMBERS_PER_BATCH);
  #used = 0;
  /** @type {(Failure & {who: Entity})[]} */
  #refused = [];

  /**
   * @param {Entity} who
   * @param {Vec3} to
   * @param {number} speed In blocks a second.
   */
  go(who, to, speed, within = 0) {
    this.#add(GO, who, to, speed, within);
  }

  /** @param {Entity} who */
  halt(who) {
    this.#add(HALT, who, NOWHERE, 0, 0);
  }

  /**
   * @param {Entity} who
   * @param {Vec3} at
   */
  look(who, at) {
    this.#add(LOOK, who, at, 0, 0);
  }

  /**
   * Puts it somewhere, with no path and no event.
   * @param {Entity} who
   * @param {Vec3} at
   * @param {number} yaw
   */
  place(who, at, yaw) {
    this.#add(PLACE, who, at, yaw, 0);
  }

  /**
   * @param {Entity} who
   * @param {number} tick
   */
  skipUntil(who, tick) {
    this.#add(SKIP, who, NOWHERE, check.u53(tick, "tick"), 0);
  }

  /** Call this last. It has every intent done, in order, and returns those that were refused. */
  finish() {
    this.#send();
    return this.#refused.splice(0);
  }

  /** @type {(verb: number, who: Entity, point: Vec3, first: number, second: number) => void} */
  #add(verb, who, point, first, second) {
    // Calls are costly, and this runs for each entity on each tick.
    const isSound =
      who instanceof Entity &&
      typeof point?.x === "number" &&
      typeof point.y === "number" &&
      typeof point.z === "number" &&
      typeof first === "number" &&
      typeof second === "number";
    if (!isSound) nameTheMistake(verb, who, point, first, second);
    this.#numbers.set([verb, Number(who.id), point.x, point.y, point.z, first, second], this.#used);
    this.#used += NUMBERS_PER_INTENT;
    if (this.#used === NUMBERS_PER_BATCH) this.#send();
  }

  #send() {
    const batch = this.#numbers.slice(0, this.#used);
    this.#used = 0;
    for (const [index, error] of host.motion.steer(new Uint8Array(batch.buffer))) {
      this.#refused.push({ who: new Entity(batch[index * NUMBERS_PER_INTENT + 1]), ...error });
    }
  }
}

/** @type {(verb: number, who: unknown, point: unknown, first: unknown, second: unknown) => void} */
function nameTheMistake(verb, who, point, first, second) {
  check.instance(who, "who", Entity);
  check.position(point, verb === GO ? "to" : "at");
  check.number(first, verb === GO ? "speed" : "yaw");
  check.number(second, "within");
}
