"""A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips."""

from dataclasses import dataclass
from typing import Annotated

from petwright import Entity, Start, Table, Vec3, on_tick

TOO_FAR = 5  # blocks
CLOSE_ENOUGH = 2  # blocks
SPEED = 6  # blocks a second
MAX_TRIPS = 1_000_000

MANIFEST = {
    "name": "heel",
    "fuel": {"base": 200_000_000, "per_entity": 500_000},
    "claims": [{"pattern": {"kind": "wolf"}, "priority": 100}],
    # An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
    "attributes": {"heel:trips": {"holds": {"type": "number", "min": 0, "max": MAX_TRIPS, "default": 0}}},
}


@dataclass
class Owner:
    world: int
    at: Vec3
    sneaking: bool


@dataclass
class Wolf:
    id: Entity
    world: int
    at: Vec3
    moving: bool
    trips: Annotated[float, "heel:trips"]
    owner: Owner | None


def start(_: Start) -> None:
    wolves = Table(Wolf, {"driver": "heel"})

    def tick(_now: int) -> None:
        for wolf in wolves:
            keep_up(wolf)

    on_tick(tick)


def keep_up(wolf: Wolf) -> None:
    owner = wolf.owner
    if owner is None or owner.world != wolf.world or owner.sneaking:
        return
    if not wolf.moving and wolf.at.distance(owner.at) > TOO_FAR:
        wolf.id.go(owner.at, SPEED, within=CLOSE_ENOUGH)
        wolf.id.set("heel:trips", min(wolf.trips + 1, MAX_TRIPS))
        print(wolf.id.label(), "sets off")
