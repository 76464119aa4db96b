// Tells the player why a click did nothing.

import { nameIn } from "viewer/account.js";
import { isPoint } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { Click, Session } from "viewer/playground/session.js" */
/** @import { FeedEvent } from "viewer/scene.js" */

/** @param {Session} session */
export function explainIdleClicks(session) {
  session.on("click", (click) => {
    const reason = whyNothingHappened(click, session);
    if (reason) session.announce(reason);
  });
}

/** A guest's own words come first. @param {Click} click @param {Session} session */
function whyNothingHappened({ on, item, isTaken, events, changes }, { you, me, scene, status }) {
  const yours = events.filter(({ who, patter, to }) => [who, patter, to].includes(you));
  const isRefusal = (/** @type {FeedEvent} */ { accepted, allowed }) => accepted === false || allowed === false;
  if (!me || changes.length || !yours.every(isRefusal)) return undefined;

  const told = yours.find(({ text }) => typeof text === "string");
  if (told) return String(told.text);
  const { looks } = scene;
  const target = isPoint(on) ? `the ${looks.wordsFor("block", scene.blockAt(me.world, on).block)}` : nameIn(scene, on);
  const refused = yours.find(({ event }) => event === "attempt");
  if (refused) return `A guest won't let you ${wordsOf(refused.what)} ${target}.`;
  const isPat = !item && !isPoint(on);
  if (isPat && !status.guests.includes("petting")) return "Pats need the guest petting, which isn't loaded.";
  // A guest that takes a click may act on it in a way that no event shows.
  if (isTaken && !yours.length) return undefined;
  return `Nothing happens when you use ${item ? `the ${looks.wordsFor("item", item)}` : "your hand"} on ${target}.`;
}
