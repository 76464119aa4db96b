// Things for a newcomer to try, each ticked off when it happens.

import { el } from "viewer/dom.js";
import { icon } from "viewer/icons.js";
import { glyph } from "viewer/playground/glyphs.js";
import { byId } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @import { FeedEvent } from "viewer/scene.js" */
/**
 * @typedef {object} Hint
 * @property {string} text
 * @property {string} guest It is given only if this guest is loaded.
 * @property {() => HTMLElement} picture
 * @property {(event: FeedEvent, session: Session) => boolean} isDoneBy
 */

const SIZE = 28;
/** @type {Hint[]} */
const HINTS = [
  {
    text: "Click a pet to pat it",
    guest: "petting",
    picture: () => icon("species", "wolf", SIZE),
    isDoneBy: ({ event, patter }, { you }) => event === "pet-start" && patter === you,
  },
  {
    text: "Take the meat, and fill a bowl",
    guest: "life",
    picture: () => icon("block", "food_bowl", SIZE),
    isDoneBy: ({ event, who, item, count }, { you }) => event === "item" && who === you && item === "meat" && count < 0,
  },
  {
    text: "Open the door for the dog",
    guest: "life",
    picture: () => icon("block", "door", SIZE),
    isDoneBy: ({ event, block, open }) => event === "block" && block === "door" && open === true,
  },
  {
    text: "Choose any mob as a pet",
    guest: "pets",
    picture: () => icon("species", "creeper", SIZE),
    isDoneBy: ({ event, id }, { you }) => event === "spawn" && id === `${you}/pet`,
  },
  {
    text: "At night, press Z to lie down",
    guest: "life",
    picture: () => glyph("moon", SIZE),
    isDoneBy: (_, { me }) => me?.sleeping === true,
  },
];

/** @param {Session} session */
export function giveHints(session) {
  const card = byId("hints");
  const rows = HINTS.map((hint) => ({ hint, row: el("li", null, hint.picture(), hint.text) }));
  card.querySelector("ul")?.append(...rows.map(({ row }) => row));
  session.on("status", ({ guests }) => {
    for (const { hint, row } of rows) row.hidden = !guests.includes(hint.guest);
    card.hidden = rows.every(({ row }) => row.hidden);
  });
  /** @param {FeedEvent} event */
  function tickOff(event) {
    for (const { hint, row } of rows) if (hint.isDoneBy(event, session)) row.classList.add("done");
  }
  session.on("event", tickOff);
  session.on("frame", () => tickOff({ event: "frame" }));
}
