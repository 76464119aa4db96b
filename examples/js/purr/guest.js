// Cats purr while they are petted, grow fonder each time, and won't be touched by a patter who holds a lead.
// It uses the petting guest's hooks. To run it, copy both files over those of `petwright new DIR --lang js`.

import { Entity, callback, request } from "./petwright/index.js";

const API_VERSION = 2;
const MAX_FONDNESS = 10;

export const manifest = {
  name: "purr",
  fuel: { base: 200_000_000, per_entity: 0 },
  // Only an entity that a guest drives is its to write to.
  claims: [{ pattern: { kind: "cat" }, priority: 100 }],
  attributes: { "purr:fondness": { holds: { type: "number", min: 0, max: MAX_FONDNESS, default: 0 } } },
};

/** @type {(start: import("./petwright/index.js").Start) => void} */
export const start = () => {
  request("petting", "RegisterPettableNpc", [API_VERSION, "cat"]);
  onCats("CanPet", (_cat, patter) => (patter.get("holding") === "lead" ? { cancel: "It knows what a lead is for" } : true));
  onCats("PetStart", (cat) => cat.sound("purr"));
  onCats("PetHold", (cat) => cat.sound("purr"));
  onCats("PetEnd", (cat, _patter, reason) => {
    if (reason === "Released") cat.set("purr:fondness", Math.min(cat.get("purr:fondness") + 1, MAX_FONDNESS));
  });
};

/**
 * @param {string} hook
 * @param {(cat: Entity, patter: Entity, reason?: string) => unknown} run
 */
function onCats(hook, run) {
  const handler = callback("petting", hook, ({ target, patter, reason }) =>
    run(new Entity(target.id), new Entity(patter.id), reason),
  );
  request("petting", "Subscribe", [API_VERSION, hook, handler, { filter: { kind: "cat" } }]);
}
