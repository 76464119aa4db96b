// Words for an entity that isn't there: why it went, and where it was last.

import { clockOf, deathIn, nameIn, textOf } from "viewer/account.js";
import { lookUp } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { Scene } from "viewer/scene.js" */

/** By the `reason` of a `remove` event. A guest may give any other. */
const DEPARTURES = {
  "unloaded": "is in a chunk that has been unloaded",
  "removed": "was removed",
  "despawned": "despawned",
  "exploded": "exploded",
  "picked-up": "was picked up",
  "bucketed": "was scooped up in a bucket",
  "void": "fell into the void",
  "restart": "was lost in a restart",
  "reset": "was forgotten in a reset",
  "dismissed": "was dismissed",
  "owner-offline": "is away while its owner is offline",
  "owner-dead": "is away while its owner is dead",
  "owner-vanished": "is away while its owner is vanished",
  "owner-spectating": "is away while its owner is a spectator",
  "disabled-here": "is away while its owner is where pets aren't allowed",
};

/** @param {Scene} scene @param {string} id @param {string} [name] @returns {string[]} A sentence or two. */
export function absenceOf(scene, id, name = nameIn(scene, id)) {
  const departure = scene.departures.get(id);
  if (!departure) return [`${name} ${deathIn(scene, id) ?? "isn't here"}.`];
  const { tick, reason, state } = departure;
  const went = reason ? (lookUp(DEPARTURES, reason) ?? `is gone (${wordsOf(reason)})`) : "is out of sight";
  return [
    `${name} ${deathIn(scene, id) ?? went}.`,
    `Last seen at ${clockOf(tick)}, at [${textOf(state.at)}] in ${state.world}.`,
  ];
}
