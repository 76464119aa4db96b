// The cosmetic pet's menu and buttons.

import { icon } from "viewer/icons.js";
import { byId, showShelves } from "viewer/playground/widgets.js";

/** @import { Session } from "viewer/playground/session.js" */
/** @import { Stage } from "viewer/stage.js" */

/** @param {Session} session @param {Stage} stage */
export function offerCompanion(session, stage) {
  /** @param {string} command @param {object} [args] */
  const call = (command, args) => session.act({ do: "call", guest: "pets", command, args });
  /** @param {{id: string, name: string, allowed: boolean}} pet */
  const ware = ({ id, name, allowed }) => ({
    label: name,
    picture: () => icon("species", id, 52, session.scene.looks, session.scene.species.get(id)),
    lack: allowed ? undefined : "You don't have the permission for this one",
    choose: async () => (await call("select", { pet: id })) && (stage.selected = `${session.you}/pet`),
  });
  byId("choose-pet").onclick = async () => {
    const menu = await call("menu");
    if (menu) showShelves("Choose a pet to follow you", [["", menu.pets.map(ware)]]);
  };
  const commands = { "edit-pet": "settings", "recall-pet": "recall", "dismiss-pet": "dismiss" };
  for (const [id, command] of Object.entries(commands)) byId(id).onclick = () => call(command);

  session.on("status", ({ guests }) => (byId("companion").hidden = !guests.includes("pets")));
  session.on("frame", () => {
    const isOut = session.scene.entities.has(`${session.you}/pet`);
    for (const id in commands) byId(id).toggleAttribute("disabled", !isOut);
  });
}
