// Gets the player about: to a place, up to something, or the way that the keys point.

import { isPassable } from "viewer/block-forms.js";
import { add, distance } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { Session } from "viewer/playground/session.js" */

/** In blocks: how near counts as within reach, and how far off to stop. */
const [REACH, ELBOW_ROOM] = [2.2, 1.3];
/** In ticks: how often to aim again at something that moves, and when to give up. */
const [RETHINK, PATIENCE] = [10, 400];
/** Steering aims this many blocks ahead, and again after this many ticks. */
const [STRIDE, STRIDE_TICKS] = [2, 6];
const SIDES = [[1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]];
const NO_WAY = "There is no way there. Is a door shut?";

/** So that a recording is readable. @param {Vec} point */
export const tidy = (point) => point.map((value) => Math.round(value * 100) / 100);

export class Legs {
  #session;
  /** Counts the player's orders, so that a later one ends an earlier. */
  #order = 0;
  /** @type {Vec | null} */
  #heading = null;
  #steeredAt = 0;
  /** @type {(() => void)[]} */
  #awaitingFrame = [];

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    session.on("frame", () => {
      this.#awaitingFrame.splice(0).forEach((resume) => resume());
      if (session.scene.tick - this.#steeredAt >= STRIDE_TICKS) this.#stride();
    });
  }

  /** Says so if the player is dead, or if nothing will move for now. Orders are still taken in a pause. */
  checkCanAct() {
    const { me, status } = this.#session;
    const isDead = me?.health <= 0;
    if (isDead) this.#session.announce("You are dead. Start again first.");
    else if (status.paused) this.#session.announce("The world is paused, so nothing moves until you press Resume.");
    return !isDead;
  }

  /** @param {Vec} point */
  async walkTo(point) {
    this.#order++;
    if (!(await this.#walk(point))) this.#session.refuse(NO_WAY);
  }

  /**
   * Walks until something is in reach, and returns whether it got there.
   * @param {() => Vec | undefined} place Where it is now, unless it has gone.
   */
  async approach(place) {
    const [order, { scene }] = [++this.#order, this.#session];
    let aim = [Infinity, 0, 0];
    for (let began = scene.tick, aimedAt = -Infinity; scene.tick - began < PATIENCE; ) {
      const [here, there] = [this.#session.me?.at, place()];
      if (!here || !there || order !== this.#order) return false;
      if (distance(here, there) <= REACH) return true;
      const isOnCourse = this.#session.me?.path && distance(there, aim) < 0.5;
      if (!isOnCourse && scene.tick - aimedAt >= RETHINK) {
        [aimedAt, aim] = [scene.tick, there];
        if (!(await this.#walkBeside(here, there))) break;
      }
      await new Promise((resume) => this.#awaitingFrame.push(() => resume(null)));
    }
    this.#session.refuse(NO_WAY);
    return false;
  }

  /** Keeps walking one way, or with null stops. @param {Vec | null} heading One block long. */
  steer(heading) {
    const [here, last] = [this.#session.me?.at, this.#heading];
    this.#order++;
    this.#heading = heading;
    if (heading) this.#stride();
    // The server is a little ahead of the picture, so to stop just here would mean turning back.
    else if (here && last) this.#walk(add(here, last, Math.min(0.4, this.#clearance(last))));
  }

  /** Against a wall, it slides along it. */
  #stride() {
    const [here, heading] = [this.#session.me?.at, this.#heading];
    if (!here || !heading) return;
    this.#steeredAt = this.#session.scene.tick;
    const ways = [heading, [Math.sign(heading[0]), 0, 0], [0, 0, Math.sign(heading[2])]];
    const way = ways.find((each) => each.some(Boolean) && this.#clearance(each) > 0);
    if (way) this.#walk(add(here, way, this.#clearance(way)));
  }

  /** How far ahead there is nothing at head height. A path would go round it, which keys shouldn't. @param {Vec} way */
  #clearance(way) {
    const { scene, me } = this.#session;
    const isClear = (/** @type {number} */ ahead) => {
      const cell = me && scene.blockAt(me.world, add(add(me.at, [0, 1.5, 0]), way, ahead));
      return cell && isPassable(cell);
    };
    let clear = 0;
    while (clear < STRIDE && isClear(clear + 0.5) && isClear(clear + 1)) clear += 0.5;
    return clear;
  }

  /** @param {Vec} here @param {Vec} there */
  async #walkBeside(here, there) {
    const nearest = add(there, add(here, there, -1), ELBOW_ROOM / distance(here, there));
    const sides = SIDES.map((side) => add(there, side)).sort((a, b) => distance(a, here) - distance(b, here));
    for (const spot of [nearest, ...sides]) if (await this.#walk(spot)) return true;
    return false;
  }

  /** @param {Vec} point */
  #walk(point) {
    if (this.#session.me?.sleeping) this.#session.act({ do: "posture", sneaking: false, sleeping: false });
    return this.#session.manages({ do: "walk", to: tidy(point) });
  }
}
