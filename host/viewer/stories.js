// What guests have told of an entity: what it did lately, and what it is doing and why.

/** @import { FeedEvent } from "viewer/scene.js" */
/**
 * @typedef {object} Story
 * @property {{tick: number, story: string}[]} moments The latest, oldest first.
 * @property {string} [activity] The last that it took up.
 * @property {string} [doing] The words for that.
 * @property {string} [why] The last reason given for it.
 * @property {string} [guest] The one that gave it.
 */

const MOMENTS_KEPT = 6;
/** @type {Story} */
const UNTOLD = { moments: [] };

/** Any guest's event with an `id` and a `story` is part of that entity's story. @param {FeedEvent} event */
export const isPartOfStory = ({ id, story }) => typeof id === "string" && typeof story === "string";

/** @param {Story | undefined} earlier @param {FeedEvent} event @param {number} now @returns {Story} */
export function continued(earlier = UNTOLD, { tick, guest, story, activity, why }, now) {
  const moments = story ? [...earlier.moments.slice(1 - MOMENTS_KEPT), { tick: tick ?? now, story }] : earlier.moments;
  const reason = typeof why === "string" ? why : undefined;
  if (typeof activity === "string") return { moments, activity, doing: story, why: reason, guest };
  // With a story, the reason would be that story's.
  return story || reason === undefined ? { ...earlier, moments } : { ...earlier, why: reason, guest };
}
