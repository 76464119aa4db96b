// Tells the player why a click did nothing.

import { nameIn } from "viewer/account.js";
import { isPoint } from "viewer/maths.js";
import { wordsOf } from "viewer/words.js";

/** @import { Click, Session } from "viewer/playground/session.js" */
/** @import { FeedEvent, State } from "viewer/scene.js" */

/** These change by themselves, as numbers do. */
const RESTLESS = new Set(["at", "path", "activity", "pose", "life:needs"]);

/** @param {Session} session */
export function explainIdleClicks(session) {
  session.on("click", (click) => {
    const reason = whyNothingHappened(click, session);
    if (reason) session.announce(reason);
  });
}

/** @param {State} before @param {State | undefined} after */
function isAltered(before, after) {
  if (!after) return true;
  const keys = Object.keys({ ...before, ...after }).filter((key) => !RESTLESS.has(key));
  return keys.some((key) => typeof after[key] !== "number" && after[key] !== before[key]);
}

/** A guest's own words come first. @param {Click} click @param {Session} session */
function whyNothingHappened({ on, item, isTaken, before, events, changes }, { you, me, scene, status }) {
  // An attempt may be allowed and still change nothing, as a bucket does on a dog.
  const yours = events.filter(({ who, patter, to, allowed }) => [who, patter, to].includes(you) && allowed !== true);
  const isRefusal = (/** @type {FeedEvent} */ { accepted, allowed }) => accepted === false || allowed === false;
  const isChanged = before ? isAltered(before, scene.entities.get(before.id)) : changes.length > 0;
  if (!me || isChanged || !yours.every(isRefusal)) return undefined;

  const told = yours.find(({ text }) => typeof text === "string");
  if (told) return String(told.text);
  const { looks } = scene;
  const target = isPoint(on) ? `the ${looks.wordsFor("block", scene.blockAt(me.world, on).block)}` : nameIn(scene, on);
  const refused = yours.find(({ event }) => event === "attempt");
  if (refused) return `A guest won't let you ${wordsOf(refused.what)} ${target}.`;
  const isPat = !item && !isPoint(on);
  if (isPat && !status.guests.includes("petting")) return "Pats need the guest petting, which isn't loaded.";
  const hasJustHadOne = scene.cues.some(({ type, id }) => type === "pat" && id === on);
  if (isPat && hasJustHadOne) return `${target} is still enjoying the last pat.`;
  // A guest that takes a click may act on it in a way that no event shows.
  if (isTaken && !yours.length) return undefined;
  return `Nothing happens when you use ${item ? `the ${looks.wordsFor("item", item)}` : "your hand"} on ${target}.`;
}
