// The JavaScript probe, through the TypeScript build. What fails is written here, so that errors must show a .ts line.

import entity from "petwright:plugin/entity@1.1.0";

import { Entity, type Start, column, life, onCommand, onTick, petting, store, table } from "./petwright/index.js";
import { start as startInJavaScript } from "./probe.js";

export { manifest } from "./probe.js";

// An enum is compiled, not just erased, so the bundle's lines drift from these.
enum Bowl {
  Empty = "empty",
}

export function start(begun: Start): void {
  startInJavaScript(begun);
  onCommand("crash", crash);
  onCommand("log.last-words", crash);
  onCommand("stale", () => new Entity(999).label());
  // @ts-expect-error The speed is text.
  onCommand("wrong-argument", () => Entity.find("daisy")?.go({ x: 0, y: 0, z: 0 }, "fast"));
}

function crash(): never {
  throw new RangeError(`the bowl is ${Bowl.Empty}`);
}

/** It is never run. `tsc` fails if it accepts any of these. */
export function mistyped(pet: Entity): void {
  // @ts-expect-error The WIT has no such function.
  entity.fly(pet.id);
  // @ts-expect-error A raw id is a BigInt.
  entity.label(1);
  // @ts-expect-error There is no such hazard.
  if (pet.hazard(pet.at()) === "lava") pet.halt();
  // @ts-expect-error It is an option.
  pet.nearestSafe(pet.at(), 8, true);
  // @ts-expect-error The version is missing.
  store.put("key", 1);
  // @ts-expect-error There is no such key.
  life.addNeed({ name: "itch", rate: 1, threshold: 1, colour: "red" });
  // @ts-expect-error A pet is an Entity.
  life.addActivity({ name: "rolling", wants: ({ pet }) => pet.name === "rex" });
  // @ts-expect-error An angle is a number.
  petting.subscribe("ReachAngle", "key", () => "steep");
  // @ts-expect-error A hand rule is given an item's name.
  petting.addRule("Hand", "key", (item) => item.kind() === "brush");
  // @ts-expect-error A handler can't be async.
  onTick(async () => {});
  // @ts-expect-error Nor can a command's.
  onCommand("late", async () => 1);
  // @ts-expect-error Nor can a hook's.
  petting.subscribe("PetStart", "key", async () => {});
  // @ts-expect-error Nor can a reply's.
  life.status(pet, async () => {});
  for (const row of table({ id: column.entity(), pet: column.entity("id"), owner: column.entity() }, {})) {
    row.id.equals(row.pet.id);
    // @ts-expect-error It may have no owner.
    row.owner.label();
  }
}
