// Tells a player who comes back that the pets they were leading have slipped their leads.

import { nameIn } from "viewer/account.js";
import { areSame } from "viewer/maths.js";

/** @import { Session } from "viewer/playground/session.js" */

/** @param {Session} session */
export function watchLeads(session) {
  /** @type {string[] | undefined} */
  let led;
  session.on("frame", ({ isFirst }) => {
    const { scene, you } = session;
    const now = [...scene.entities.values()].filter(({ leash }) => leash === you).map(({ id }) => id);
    /** @type {string[]} */
    const before = (isFirst && session.recall("led")) || [];
    for (const id of before.filter((id) => !now.includes(id))) {
      session.announce(`${nameIn(scene, id)} came off the lead while you were away.`);
    }
    if (!led || !areSame(led, now)) session.keep("led", (led = now));
  });
}
