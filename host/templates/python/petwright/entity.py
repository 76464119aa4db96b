"""Entities, one at a time. For many on every tick, use `Table` and `Intents`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast

from wit_world.imports import types

from . import attributes, check, host
from . import world as worlds
from .values import Handle, Json, Pattern, Value, Vec3

Hazard = Literal["fire", "harmful", "drowning", "buried", "swimming"]
"""What is wrong with a place, for some entity. Swimming does no harm."""


@dataclass
class Body:
    world: worlds.World
    at: Vec3
    """The middle of its feet."""
    yaw: float
    width: float
    height: float


def _some_position(at: types.Vec3 | None) -> Vec3 | None:
    return None if at is None else Vec3(at.x, at.y, at.z)


class Entity(Handle):
    """An entity's id. Only its driver may move it."""

    def __new__(cls, id: float) -> Entity:
        return super().__new__(cls, check.u53(id, "id"))

    @staticmethod
    def find(label: str) -> Entity | None:
        """The entity that scenarios and traces call this, if there is one."""
        found = host.entity.find(check.text(label, "label"))
        return None if found is None else Entity(found)

    @staticmethod
    def all(pattern: Pattern) -> list[Entity]:
        return [Entity(found) for found in host.entity.all(check.json_object(pattern, "pattern"))]

    def label(self) -> str:
        """What scenarios and traces call it."""
        return host.entity.label(self)

    def to_json(self) -> str:
        return self.label()

    def kind(self) -> str:
        """The id of its species."""
        return host.entity.kind(self)

    def body(self) -> Body:
        body = host.entity.body_of(self)
        return Body(worlds.World(body.world), Vec3(body.at.x, body.at.y, body.at.z), body.yaw, body.width, body.height)

    def at(self) -> Vec3:
        at = host.entity.body_of(self).at
        return Vec3(at.x, at.y, at.z)

    def world(self) -> worlds.World:
        return worlds.World(host.entity.body_of(self).world)

    def get(self, attribute: str) -> Any:
        """A `Value`, of the sort that the attribute holds."""
        return attributes.from_wit(host.entity.get(self, attributes.handle_of(attribute)))

    def set(self, attribute: str, value: Value) -> None:
        """Writes an attribute. `None` restores its default."""
        host.entity.set(self, attributes.handle_of(attribute), attributes.to_wit(value, "value"))

    def get_numbers(self, attribute: str) -> dict[str, float]:
        """Reads an attribute that holds `numbers`."""
        return attributes.numbers_from_wit(host.entity.get(self, attributes.handle_of(attribute)), attribute)

    def set_numbers(self, attribute: str, numbers: Mapping[str, float]) -> None:
        host.entity.set(self, attributes.handle_of(attribute), attributes.numbers_to_wit(numbers, "numbers"))

    def matches(self, pattern: Pattern) -> bool:
        return host.entity.matches(self, check.json_object(pattern, "pattern"))

    def nearest(self, range: float, pattern: Pattern, limit: int = 16) -> list[Entity]:
        """The matching entities within `range` of it, nearest first. It is among them if it matches."""
        body = self.body()
        return body.world.nearest(body.at, range, pattern, limit)

    def in_line(self, range: float) -> list[Entity]:
        """The entities that its line of sight meets before any block, nearest first."""
        return [Entity(found) for found in host.sight.in_line(self, check.number(range, "range"))]

    def has_permission(self, permission: str) -> bool:
        return host.entity.has_permission(self, check.text(permission, "permission"))

    def give(self, item: str, count: int = 1) -> None:
        """Adds items to its inventory, or takes them if `count` is negative."""
        host.entity.give(self, check.text(item, "item"), check.s32(count, "count"))

    def remove(self, reason: str) -> None:
        """The reason shows in the trace."""
        host.entity.remove(self, check.text(reason, "reason"))

    def sound(self, sound: str) -> None:
        host.events.sound(self, check.text(sound, "sound"))

    def particle(self, particle: str) -> None:
        host.events.particle(self, check.text(particle, "particle"))

    def message(self, key: str, text: str) -> None:
        """Sends a player text. `key` is stable, for translation."""
        host.events.message(self, check.text(key, "key"), check.text(text, "text"))

    def dialog(self, form: Mapping[str, Json] | list[Json]) -> None:
        """Shows a player a form: its `title`, `fields` and `context`, and the `command` that takes the answer."""
        host.events.dialog(self, check.json(form if isinstance(form, list) else check.mapping(form, "form"), "form"))

    def borrow(self, priority: int, ticks: int) -> bool:
        """Takes over as its driver, or renews the lease. False if another holds it at this number or a lower one."""
        return host.leases.take(self, check.s32(priority, "priority"), check.u32(ticks, "ticks"))

    def give_back(self) -> None:
        host.leases.give_back(self)

    def insist(self, priority: int | None = None) -> None:
        """Holds it at this priority against borrowers, or with `None` at its claim's."""
        host.leases.insist(self, None if priority is None else check.s32(priority, "priority"))

    def skip_until(self, tick: int) -> None:
        """Leaves it out of this guest's tables before that tick. Events about it still come."""
        host.tables.skip(self, check.u53(tick, "tick"))

    def go(self, to: Vec3, speed: float, within: float = 0) -> None:
        """Sets off along a path, at `speed` blocks a second. The event `arrived` or `blocked` tells how it ended."""
        host.motion.go(self, check.position(to, "to"), check.number(speed, "speed"), check.number(within, "within"))

    def halt(self) -> None:
        host.motion.halt(self)

    def look(self, at: Vec3) -> None:
        host.motion.look(self, check.position(at, "at"))

    def place(self, at: Vec3, yaw: float) -> None:
        """Puts it somewhere, with no path and no event."""
        host.motion.place(self, check.position(at, "at"), check.number(yaw, "yaw"))

    def teleport(self, to: Vec3, world: worlds.World | None = None) -> None:
        """The default `world` is its own."""
        into = self.world() if world is None else check.instance(world, "world", worlds.World)
        host.motion.teleport(self, into, check.position(to, "to"))

    def leap(self, to: Vec3) -> bool:
        """Jumps up to 8 blocks, with no path and no event. False if there is no room to."""
        return host.motion.leap(self, check.position(to, "to"))

    def is_clear(self, to: Vec3) -> bool:
        """Whether it could get there in a straight line."""
        return host.motion.is_clear(self, check.position(to, "to"))

    def nearest_reachable(self, goals: Sequence[Vec3], within: float = 0) -> Vec3 | None:
        """The goal with the shortest path. It is refused with `limit` once this tick's searches are spent."""
        positions = check.each(goals, "goals", check.position)
        index = host.motion.nearest_reachable(self, positions, check.number(within, "within"))
        return None if index is None else goals[index]

    def nearest_outdoors(self, floors: Sequence[str], around: Vec3, range: float) -> Vec3 | None:
        """The place with the shortest path that has nothing overhead, and one of these kinds of block as its floor."""
        kinds = check.each(floors, "floors", check.text)
        return _some_position(
            host.motion.nearest_outdoors(self, kinds, check.position(around, "around"), check.number(range, "range"))
        )

    def hazard(self, at: Vec3) -> Hazard | None:
        """What would be wrong with a place for it. Any guest may ask."""
        return cast("Hazard | None", host.motion.hazard(self, check.position(at, "at")))

    def nearest_safe(self, around: Vec3, range: float, *, may_swim: bool = False) -> Vec3 | None:
        """The place with the shortest path that has no hazard, or with `may_swim` none but swimming.

        It is within `range` of `around`, and may be where the entity is. If someone stands there, it is a free place
        close by. It can be refused as `nearest_reachable` can.
        """
        found = host.motion.nearest_safe(
            self, check.position(around, "around"), check.number(range, "range"), check.flag(may_swim, "may_swim")
        )
        return _some_position(found)

    def foothold(self, near: Vec3) -> Vec3 | None:
        """Where it could stand at a point, a little above it, or up to 32 blocks below."""
        return _some_position(host.motion.foothold(self, check.position(near, "near")))

    def spot_beside(self, preferred: Vec3, *, width: float, height: float, airborne: bool = False) -> Vec3 | None:
        """The place beside it, closest to `preferred`, where such a body fits."""
        needs = host.motion.Footprint(
            check.number(width, "width"), check.number(height, "height"), check.flag(airborne, "airborne")
        )
        return _some_position(host.motion.spot_beside(self, check.position(preferred, "preferred"), needs))
