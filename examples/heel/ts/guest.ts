// A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

import { type Row, column, distance, onTick, table } from "./petwright/index.js";

const TOO_FAR = 5; // blocks
const CLOSE_ENOUGH = 2; // blocks
const SPEED = 6; // blocks a second
const MAX_TRIPS = 1_000_000;

export const manifest = {
  name: "heel",
  fuel: { base: 200_000_000, per_entity: 500_000 },
  claims: [{ pattern: { kind: "wolf" }, priority: 100 }],
  // An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
  attributes: { "heel:trips": { holds: { type: "number", min: 0, max: MAX_TRIPS, default: 0 } } },
};

const WOLF = {
  id: column.entity(),
  world: column.number(),
  at: column.position(),
  moving: column.flag(),
  trips: column.number("heel:trips"),
  owner: column.linked({ world: column.number(), at: column.position(), sneaking: column.flag() }),
};

export function start(): void {
  const wolves = table(WOLF, { driver: "heel" });
  onTick(() => {
    for (const wolf of wolves) keepUp(wolf);
  });
}

function keepUp(wolf: Row<typeof WOLF>): void {
  const { owner } = wolf;
  if (!owner || owner.world !== wolf.world || owner.sneaking) return;
  if (!wolf.moving && distance(wolf.at, owner.at) > TOO_FAR) {
    wolf.id.go(owner.at, SPEED, CLOSE_ENOUGH);
    wolf.id.set("heel:trips", Math.min(wolf.trips + 1, MAX_TRIPS));
    console.log(wolf.id.label(), "sets off");
  }
}
