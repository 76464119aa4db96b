// A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

import { Attribute, Entity, Refusal, Row, Table, Tick, Vec3, log } from "./bindings";

const TOO_FAR: f64 = 5; // blocks
const CLOSE_ENOUGH: f64 = 2; // blocks
const SPEED: f64 = 6; // blocks a second
const MAX_TRIPS: f64 = 1_000_000;

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
export const MANIFEST = `{
  "name": "heel",
  "claims": [{"pattern": {"kind": "wolf"}, "priority": 100}],
  "attributes": {"heel:trips": {"holds": {"type": "number", "min": 0, "max": 1000000, "default": 0}}}
}`;

// prettier-ignore
const COLUMNS = [
  "id", "world", "at.x", "at.y", "at.z", "moving", "heel:trips",
  "owner.world", "owner.at.x", "owner.at.y", "owner.at.z", "owner.sneaking",
];

class Owner {
  constructor(
    readonly world: f64,
    readonly at: Vec3,
    readonly sneaking: bool,
  ) {}
}

class Wolf {
  constructor(
    readonly id: Entity,
    readonly world: f64,
    readonly at: Vec3,
    readonly moving: bool,
    readonly trips: f64,
    readonly owner: Owner,
  ) {}

  /** Takes its fields in the order of `COLUMNS`. */
  static read(row: Row): Wolf {
    return new Wolf(
      row.entity(),
      row.number(),
      row.position(),
      row.flag(),
      row.number(),
      new Owner(row.number(), row.position(), row.flag()),
    );
  }
}

const wolves = new Table(`{"driver": "heel"}`, COLUMNS);
const trips = new Attribute("heel:trips");

export function start(): Refusal | null {
  return wolves.open() || trips.find();
}

export function tick(tick: Tick): Refusal | null {
  const rows = wolves.rows(tick);
  for (let index = 0; index < rows.length; index++) {
    const refusal = keepUp(Wolf.read(rows.at(index)));
    if (refusal) return refusal;
  }
  return null;
}

function keepUp(wolf: Wolf): Refusal | null {
  // With no owner, the owner's columns are NaN, which equals nothing.
  const owner = wolf.owner;
  if (owner.world != wolf.world || owner.sneaking) return null;
  if (wolf.moving || wolf.at.distance(owner.at) <= TOO_FAR) return null;

  const refusal =
    wolf.id.go(owner.at, SPEED, CLOSE_ENOUGH) || wolf.id.setNumber(trips, Math.min(wolf.trips + 1, MAX_TRIPS));
  if (refusal) return refusal;
  const label = wolf.id.label();
  if (!label.refusal) log(`${label.value} sets off`);
  return label.refusal;
}
