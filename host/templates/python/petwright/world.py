"""The surroundings: time, weather, blocks, species, attempts and the guards against them."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict, Unpack, cast

from . import attributes as attribute_values
from . import check, entity, host
from .values import Handle, Json, Pattern, Value, Vec3


class Sky(TypedDict):
    time: int
    night: bool
    cycle: bool
    moon: str
    rain: bool
    difficulty: str
    temperature: float


class Species(TypedDict):
    id: str
    name: str
    width: float
    height: float
    speed: float
    health: float
    movement: str
    mob: bool
    hostile: bool
    animal: bool
    egg: bool
    like: NotRequired[str | None]


class AttemptDetails(TypedDict, total=False):
    amount: float
    cause: str
    item: str
    block: str
    into: str
    at: Vec3
    world: World


def now() -> int:
    """The clock, in ticks. There are 20 in a second."""
    return host.world.now()


def random() -> float:
    """The next number of this guest's seeded stream, from 0 up to but not including 1."""
    return host.world.random()


def species() -> list[Species]:
    return list(json.loads(host.world.species()))


def item_matches(item: str, kinds: Sequence[str]) -> bool:
    """Whether an item is of one of these kinds, which may include the trait `#food`."""
    return host.world.item_matches(check.text(item, "item"), check.each(kinds, "kinds", check.text))


class World(Handle):
    """One of the host's named worlds."""

    def __new__(cls, id: float) -> World:
        return super().__new__(cls, check.u32(id, "id"))

    def __bool__(self) -> bool:
        """The first world's id is 0, and `if World.find(name)` must hold for it too."""
        return True

    @staticmethod
    def all() -> list[World]:
        return [World(id) for id, _ in enumerate(host.world.names())]

    @staticmethod
    def find(name: str) -> World | None:
        names = host.world.names()
        return World(names.index(name)) if check.text(name, "name") in names else None

    def name(self) -> str:
        return host.world.names()[self]

    def to_json(self) -> str:
        return self.name()

    def sky(self) -> Sky:
        return cast(Sky, json.loads(host.world.sky(self)))

    def block(self, at: Vec3) -> dict[str, Json]:
        """Its kind, under `block`, and the keys of its state."""
        return dict(json.loads(host.world.block(self, check.cell(at, "at"))))

    def set_block(self, at: Vec3, kind: str, state: Mapping[str, Json] | None = None) -> None:
        """`state` overlays the kind's defaults."""
        overlay = check.json_object({} if state is None else state, "state")
        host.world.set_block(self, check.cell(at, "at"), check.text(kind, "kind"), overlay)

    def block_matches(self, at: Vec3, kinds: Sequence[str]) -> bool:
        """Whether a block is of one of these kinds.

        Wherever kinds are listed, one may be a trait that many names have: `#door`, `#fence`, `#soil`, `#flammable`
        or `#harmful`.
        """
        return host.world.block_matches(self, check.cell(at, "at"), check.each(kinds, "kinds", check.text))

    def find_blocks(self, near: Vec3, range: float, kinds: Sequence[str], limit: int = 16) -> list[Vec3]:
        """Placed blocks of these kinds, nearest first."""
        cells = host.world.find_blocks(
            self,
            check.position(near, "near"),
            check.number(range, "range"),
            check.each(kinds, "kinds", check.text),
            check.u32(limit, "limit"),
        )
        return [Vec3(cell.x, cell.y, cell.z) for cell in cells]

    def is_under_sky(self, at: Vec3) -> bool:
        return host.world.is_under_sky(self, check.cell(at, "at"))

    def nearest(self, near: Vec3, range: float, pattern: Pattern, limit: int = 16) -> list[entity.Entity]:
        """The matching entities within `range` of a point, nearest first."""
        ids = host.entity.nearest(
            self,
            check.position(near, "near"),
            check.number(range, "range"),
            check.json_object(pattern, "pattern"),
            check.u32(limit, "limit"),
        )
        return [entity.Entity(id) for id in ids]

    def spawn(
        self,
        label: str,
        kind: str,
        at: Vec3,
        *,
        attributes: Mapping[str, Value] | None = None,
        numbers: Mapping[str, Mapping[str, float]] | None = None,
        driven: bool = False,
        bound: bool = False,
    ) -> entity.Entity:
        """Adds an entity, with its attributes in place before anything can see it.

        `numbers` has the attributes that hold `numbers`. If it is `driven`, this guest drives it whatever others
        claim. If it is `bound`, it is removed when this guest is unloaded.
        """
        values = []
        for name, value in check.mapping(attributes or {}, "attributes").items():
            values.append((attribute_values.handle_of(name), attribute_values.to_wit(value, f"attributes.{name}")))
        for name, value in check.mapping(numbers or {}, "numbers").items():
            values.append((attribute_values.handle_of(name), attribute_values.numbers_to_wit(value, f"numbers.{name}")))
        ties = host.entity.Ties(0)
        if check.flag(driven, "driven"):
            ties |= host.entity.Ties.DRIVEN
        if check.flag(bound, "bound"):
            ties |= host.entity.Ties.BOUND
        id = host.entity.spawn(
            check.text(label, "label"), check.text(kind, "kind"), self, check.position(at, "at"), values, ties
        )
        return entity.Entity(id)


def attempt(
    what: str,
    *,
    who: entity.Entity | None = None,
    target: entity.Entity | None = None,
    **details: Unpack[AttemptDetails],
) -> bool:
    """Makes an attempt, such as `damage`, which is carried out unless a guard refuses. Returns whether it was."""
    return host.world.attempt(
        check.text(what, "what"),
        None if who is None else check.instance(who, "who", entity.Entity),
        None if target is None else check.instance(target, "target", entity.Entity),
        check.json(details, "details"),
    )


def guard(key: str, attempts: Sequence[str], role: Literal["actor", "target"], pattern: Pattern) -> None:
    """Refuses these attempts whenever the entity in that role matches. Using a key again replaces its guard."""
    host.rules.guard(
        check.text(key, "key"),
        check.each(attempts, "attempts", check.text),
        host.rules.Role[check.one_of(role, "role", ("actor", "target")).upper()],
        check.json_object(pattern, "pattern"),
    )


def unguard(key: str) -> None:
    host.rules.unguard(check.text(key, "key"))
