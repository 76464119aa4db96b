"""The follow rule as a petwright guest."""

from dataclasses import dataclass
from math import atan2, cos, degrees, dist, hypot, radians, sin
from typing import Annotated

from petwright import Entity, Intents, Start, Table, Vec3, on_tick

IDLE_RADIUS, SNAP_RADIUS, BEHIND, EYE_HEIGHT, STRIDE = 3.0, 24.0, 1.5, 1.62, 0.35

MANIFEST = {"name": "follow", "fuel": {"base": 5_000_000_000}}


@dataclass(slots=True)
class Pet:
    id: Entity
    at: Vec3
    owner_at: Annotated[Vec3, "owner.at"]
    owner_yaw: Annotated[float, "owner.yaw"]


def start(_: Start) -> None:
    pets = Table(Pet, {"driver": "follow"})

    def tick(_now: int) -> None:
        with Intents() as intents:
            for pet in pets:
                follow(pet, intents)

    on_tick(tick)


def follow(pet: Pet, intents: Intents) -> None:
    (x, y, z), (owner_x, owner_y, owner_z) = pet.at, pet.owner_at
    gap = dist(pet.at, pet.owner_at)
    if gap <= IDLE_RADIUS:
        return intents.look(pet.id, Vec3(owner_x, owner_y + EYE_HEIGHT, owner_z))
    angle = radians(pet.owner_yaw)
    goal_x, goal_z = owner_x + sin(angle) * BEHIND, owner_z - cos(angle) * BEHIND
    if gap > SNAP_RADIUS:
        return intents.place(pet.id, Vec3(goal_x, owner_y, goal_z), pet.owner_yaw)
    dx, dy, dz = goal_x - x, owner_y - y, goal_z - z
    share = STRIDE / hypot(dx, dy, dz)
    return intents.place(pet.id, Vec3(x + dx * share, y + dy * share, z + dz * share), degrees(atan2(-dx, dz)))
