// Things for a newcomer to try, each ticked off when it happens.

import { isDoor } from "viewer/block-forms.js";
import { el } from "viewer/dom.js";
import { icon } from "viewer/icons.js";
import { glyph } from "viewer/playground/glyphs.js";
import { byId } from "viewer/playground/widgets.js";

/** @import { Click, Session } from "viewer/playground/session.js" */
/** @import { FeedEvent } from "viewer/scene.js" */
/**
 * @typedef {object} Hint
 * @property {string} text
 * @property {string} guest It is given only if this guest is loaded.
 * @property {() => HTMLElement} picture
 * @property {(event: FeedEvent, session: Session) => boolean} [isDoneBy]
 * @property {(event: FeedEvent, click: Click) => boolean} [isDoneByClick] Given a change to the clicked block.
 */

const SIZE = 28;
/** The host has no event for it, so the hints are given this one. */
const LIE_DOWN = "petwright:lie-down";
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
    isDoneByClick: ({ servings }, { item }) => servings > 0 && item !== undefined && item !== "water_bucket",
  },
  {
    text: "Open the door for the dog",
    guest: "life",
    picture: () => icon("block", "door", SIZE),
    isDoneByClick: ({ block, half, open }) => isDoor({ block, half }) && open === true,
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
    isDoneBy: ({ event }, { me, scene }) => event === LIE_DOWN && scene.worlds.get(me?.world ?? "")?.sky.night === true,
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

  /** @param {(hint: Hint) => boolean | undefined} isDone */
  function tickOff(isDone) {
    for (const { hint, row } of rows) {
      if (row.classList.contains("done") || !isDone(hint)) continue;
      row.classList.add("done");
      session.keep(hint.text, true);
    }
  }
  session.on("event", (event) => tickOff((hint) => hint.isDoneBy?.(event, session)));
  let wasLying = true;
  session.on("frame", ({ isFirst }) => {
    if (isFirst) tickOff((hint) => session.recall(hint.text));
    const isLying = session.me?.sleeping === true;
    if (isLying && !wasLying) tickOff((hint) => hint.isDoneBy?.({ event: LIE_DOWN }, session));
    wasLying = isLying;
  });
  session.on("click", (click) => tickOff((hint) => click.changes.some((each) => hint.isDoneByClick?.(each, click))));
}
