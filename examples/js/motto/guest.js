// A player gives a pet a motto in a form, and is told when such a pet dies.

import { Entity, onCommand, onEvent, refusal } from "./petwright/index.js";

const pet = { type: "string", format: "petwright:entity" };
const which = { type: "object", required: ["pet"], properties: { pet } };
const answer = {
  type: "object",
  required: ["motto", "context"],
  properties: { motto: { type: "string", maxLength: 40 }, context: which },
};

export const manifest = {
  name: "motto",
  attributes: { "motto:words": { holds: { type: "text" } } },
  commands: { motto: { description: "Give a pet a motto", args: which }, save: { args: answer } },
};

/** @type {(player: Entity | null, label: string) => Entity} */
function ownPet(player, label) {
  const found = Entity.find(label);
  if (!player || found?.get("owner")?.id !== player.id) throw refusal(`you have no pet ${label}`);
  return found;
}

export function start() {
  onCommand("motto", ({ player, args }) => {
    const value = ownPet(player, args.pet).get("motto:words") ?? "";
    const fields = [{ key: "motto", label: "Motto", value, max_length: 40 }];
    player?.dialog({ title: `A motto for ${args.pet}`, fields, command: "save", context: args });
  });
  onCommand("save", ({ player, args }) => ownPet(player, args.context.pet).set("motto:words", args.motto));
  onEvent("petwright:died", { not: { "motto:words": null } }, ({ details: { id, name, owner } }) => {
    if (owner) Entity.find(owner)?.message("motto.farewell", `${name ?? id} lived by its motto.`);
  });
}
