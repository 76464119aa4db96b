// Ticks, as a person reads them and as they are looked up.

import { clockOf } from "viewer/account.js";
import { TICKS_A_SECOND } from "viewer/scene.js";

/** @import { Moment } from "viewer/report/recording.js" */

/**
 * As the terminal shows it, such as `1:02.35`.
 * @param {number} tick
 */
export function clock(tick) {
  return clockOf(tick) + ((tick % TICKS_A_SECOND) / TICKS_A_SECOND).toFixed(2).slice(1);
}

/**
 * The index of the last item at or before a limit, or -1. The items are in order of their keys.
 * @template T
 * @param {T[]} items
 * @param {number} limit
 * @param {(item: T) => number} key
 */
export function lastUpTo(items, limit, key) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (key(items[middle]) <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The last item at or before a tick.
 * @template {{ tick: number }} T
 * @param {T[]} items
 * @param {number} tick
 * @returns {T | undefined}
 */
export function latest(items, tick) {
  return items[lastUpTo(items, tick, (item) => item.tick)];
}

/** Negative if the first moment is the earlier, and 0 if they are one. @param {Moment} a @param {Moment} b */
export const compare = (a, b) => a.tick - b.tick || a.frame - b.frame;
