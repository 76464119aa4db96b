// Puts entities' names into the host's words for events and expectations, which have their ids.

import { speciesName } from "viewer/account.js";

/** @import { Names } from "viewer/report/names.js" */
/** @import { Event, Recording, Subject } from "viewer/report/recording.js" */

/** The keys whose text may happen to be an id, and never means that entity. */
const NOT_ENTITIES = new Set([
  "event", "guest", "kind", "item", "block", "world", "activity", "sound", "particle", "reason", "what", "cause",
  "state", "level", "key", "command", "name",
]);

/** The ids in an event, at any depth. @param {unknown} value @param {Names} names @returns {string[]} */
export function entitiesIn(value, names) {
  if (names.isId(value)) return [value];
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => (NOT_ENTITIES.has(key) ? [] : entitiesIn(inner, names)));
}

/**
 * @param {Event} event
 * @param {string | undefined} narration The terminal's words, with a NUL on each side of an id.
 * @param {Recording} recording @param {number} frame
 */
export function wordsForEvent(event, narration, { names, lastScene }, frame) {
  // By the end of the frame, the id may be another's.
  const nameOf = (/** @type {string} */ id) => names.at(id, event.event === "remove" ? frame - 1 : frame);
  if (narration === undefined) return listKeys(event, nameOf);
  const parts = narration.split("\0");
  if (event.event === "spawn") parts[2] = parts[2].replace(event.kind, () => speciesName(lastScene, event.kind));
  return parts.map((part, index) => (index % 2 ? nameOf(part) : part)).join("");
}

/**
 * For an event that the terminal would pass over, and so has no words for.
 * @param {Event} event @param {(id: string) => string} nameOf
 */
function listKeys({ id, ...event }, nameOf) {
  const isWorthSaying = (/** @type {string} */ key) => !["tick", "event", "guest"].includes(key) && event[key] !== "";
  const parts = Object.keys(event).filter(isWorthSaying).map((key) => {
    const value = event[key];
    const text = typeof value !== "string" ? JSON.stringify(value) : NOT_ENTITIES.has(key) ? value : nameOf(value);
    return key === event.event || key === "command" ? text : `${key === "why" ? "because" : key} ${text}`;
  });
  const subject = id === undefined ? event.guest : nameOf(String(id));
  return `${subject === undefined ? "" : `${subject}: `}${parts.join(", ")}`;
}

/**
 * What a step wanted or found. Its ids stay beside the names, since they are what its file says.
 * @param {string} text @param {Subject} subject @param {Names} names @param {number} frame
 */
export function wordsForStep(text, { entity, near }, names, frame) {
  let words = text;
  if (near !== undefined) words = words.replace(` from ${near}`, () => ` from ${names.withId(near, frame)}`);
  if (entity === undefined) return words;
  const name = names.withId(entity, frame);
  if (words.startsWith(`${entity} `)) return name + words.slice(entity.length);
  if (name === entity) return words;
  return words.replace(`\`${entity}\``, () => name).replace(` ${JSON.stringify(entity)}`, () => ` ${name}`);
}
