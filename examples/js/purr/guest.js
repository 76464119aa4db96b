// Cats purr while they are petted, grow fonder each time, and won't be touched by a patter who holds a lead.
// It uses the petting guest's hooks. To run it, copy both files over those of `petwright new DIR --lang js`.

import { Entity, petting } from "./petwright/index.js";

const CATS = { filter: { kind: "cat" } };
const SHY = { cancel: "It knows what a lead is for" };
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
  petting.addKind("cat");
  petting.subscribe("CanPet", "lead", ({ patter }) => patter.get("holding") !== "lead" || SHY, CATS);
  petting.subscribe("PetStart", "purr", ({ target }) => target.sound("purr"), CATS);
  petting.subscribe("PetHold", "purr", ({ target }) => target.sound("purr"), CATS);
  petting.subscribe("PetEnd", "fondness", growFonder, CATS);
};

/** @param {petting.Petting} ended */
function growFonder({ target, targetLabel, reason }) {
  // A session can outlast its cat.
  if (reason !== "Released" || !target.equals(Entity.find(targetLabel))) return;
  target.set("purr:fondness", Math.min(target.get("purr:fondness") + 1, MAX_FONDNESS));
}
