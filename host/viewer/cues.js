// Picks out the events that leave something to see for a moment: a heart, a bark, a puff of smoke.

import { clamp, isPoint } from "viewer/maths.js";

/** @import { Vec } from "viewer/maths.js" */
/** @import { FeedEvent, State } from "viewer/scene.js" */
/**
 * @typedef {object} Cue
 * @property {"particle" | "sound" | "pat" | "puff" | "hurt" | "fuse" | "blast" | "refusal" | "twitch"} type
 * @property {number} tick
 * @property {string} world
 * @property {Vec} at Where it began. It moves with the entity `id`, while that is there.
 * @property {string} [id]
 * @property {string} [name] The particle, the sound, the item refused, or who pats.
 */

/** No cue shows for longer than this, in ticks. */
export const CUE_TICKS = 30;

/** How much of its time a cue has had, from 0 to 1, and how far it has faded. @param {Cue} cue @param {number} time */
export function ageOf({ tick }, time) {
  const age = clamp((time - tick) / CUE_TICKS, 0, 1);
  return { age, alpha: Math.min(1, (1 - age) * 4) };
}

/**
 * @param {FeedEvent} event @param {number} tick @param {Map<string, State>} entities
 * @returns {Cue | undefined}
 */
export function cueOf(event, tick, entities) {
  /** @param {Cue["type"]} type @param {string} id @param {unknown} [name] */
  const on = (type, id, name = "") => {
    const state = entities.get(id);
    return state && { type, tick, id, name: String(name), world: state.world, at: state.at };
  };
  /** @param {Cue["type"]} type @param {Record<string, any> | undefined} place */
  const at = (type, place) => (isPoint(place?.at) ? { type, tick, world: place.world, at: place.at } : undefined);

  switch (event.event) {
    case "particle":
    case "sound":
      return on(event.event, event.id, event[event.event]);
    case "pet-start":
    case "pet-hold":
      return on("pat", event.target, event.patter);
    case "twitch":
      return on("twitch", event.id);
    case "offer":
      return event.accepted ? on("particle", event.id, "sparkle") : on("refusal", event.id, event.item);
    case "spawn":
      return tick > 0 ? at("puff", event) : undefined;
    case "remove":
    case "teleport":
      return at("puff", entities.get(event.id));
    case "attempt":
      if (!event.allowed) return undefined;
      if (event.what === "damage") return on("hurt", event.target);
      if (event.what === "fuse") return on("fuse", event.who);
      return event.what === "explode" ? (at("blast", entities.get(event.who)) ?? at("blast", event)) : undefined;
    default:
      return undefined;
  }
}
