"""The service `life`: adding to living pets, and telling them what to do.

Make additions on every start. They wait for `life` to load, and a refusal is logged.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, Required, TypedDict, Unpack

from . import check
from .entity import Entity
from .handlers import callback
from .requests import Then, request, request_now
from .values import Json, Pattern, Vec3

_LIFE = "life"

Time = int | str
"""Ticks, or text such as `"6s"`."""
Levels = Mapping[str, float]
"""Points, by need."""
Order = Literal["roam", "follow", "stay"]


class Need(TypedDict, total=False):
    name: Required[str]
    rate: Required[float]
    """Points a minute. If it is negative, the need is best at 100 and falls."""
    threshold: Required[float]
    """The level from which the pet wants an activity that has this `need`."""
    label: str
    pets: Pattern
    start: float
    priority: int


@dataclass
class Occasion:
    """What an activity's function is asked or told about."""

    activity: str
    pet: Entity
    """By the end it may have gone."""
    pet_label: str
    entity: Entity | None
    """The entity that the pet went to."""
    block: Vec3 | None
    """The block that the pet went to."""
    finished: bool
    """For `on_end`: whether it ran its whole length."""


class Wish(TypedDict, total=False):
    """An answer to `wants` that means yes."""

    why: str
    entity: Entity | str


class Activity(TypedDict, total=False):
    """Give at least one of `need`, `when`, `every` and `wants`. All that are given must hold."""

    name: Required[str]
    pets: Pattern
    urgency: Literal["pastime", "errand", "pressing"]
    priority: int
    need: str
    when: Pattern
    every: Time
    wants: Callable[[Occasion], bool | Wish]
    """It may only read."""
    cooldown: Time
    block: str
    entity: Literal["owner"] | Pattern
    shared: bool
    length: Time
    needs: Levels
    pose: str
    sound: str
    why: str
    story: str
    on_start: Callable[[Occasion], object]
    on_end: Callable[[Occasion], object]


class Furniture(TypedDict, total=False):
    block: Required[str]
    like: Required[
        Literal["pet_bed", "cat_tree", "bird_perch", "food_bowl", "water_bowl", "trough", "litter_box", "pee_pad"]
    ]
    pets: Pattern
    needs: Levels
    priority: int


class Food(TypedDict, total=False):
    item: Required[str]
    servings: int
    """With 0 it is only a treat."""
    needs: Levels
    """What it adds when it is given by hand."""
    pets: Pattern
    sound: str
    priority: int


class Doing(TypedDict, total=False):
    activity: Required[str]
    why: str
    pose: str
    story: str


class Addition(TypedDict):
    name: str
    owner: str
    priority: int


class Additions(TypedDict):
    needs: list[Addition]
    activities: list[Addition]
    furniture: list[Addition]
    foods: list[Addition]


class Status(TypedDict):
    needs: dict[str, float]
    order: Order
    rest_spot: list[float] | None
    activity: str
    why: str
    cannot: list[str]
    reserved: list[int] | None
    lent: bool


WithStatus = Callable[[Status], object]


def add_need(*, then: Then = None, **need: Unpack[Need]) -> None:
    request(_LIFE, "add-need", need, then)


def add_activity(*, then: Then = None, **activity: Unpack[Activity]) -> None:
    """Add the needs that it names first."""
    args: dict[str, Json] = dict(activity)
    for key in ("wants", "on_start", "on_end"):
        if callable(args.get(key)):
            args[key] = callback(_LIFE, f"{args.get('name')} {key}", _handler(key, args[key]))
    request(_LIFE, "add-activity", args, then)


def _handler(key: str, run: Callable[[Occasion], Json]) -> Callable[[Json], Json]:
    def handle(message: Json) -> Json:
        pet, entity, block = message["pet"], message.get("entity"), message.get("block")
        occasion = Occasion(
            message["activity"],
            Entity(pet["id"]),
            pet["label"],
            Entity(entity["id"]) if entity else None,
            Vec3(*block) if block else None,
            message.get("finished", False),
        )
        answer = check.not_async(run(occasion))
        if key != "wants":
            return None
        return answer if isinstance(answer, dict) else bool(answer)

    return handle


def add_furniture(*, then: Then = None, **furniture: Unpack[Furniture]) -> None:
    """Makes a kind of block a bed, a bowl or a toilet."""
    request(_LIFE, "add-furniture", furniture, then)


def add_food(*, then: Then = None, **food: Unpack[Food]) -> None:
    request(_LIFE, "add-food", food, then)


def remove(
    what: Literal["need", "activity", "furniture", "food"], name: str, then: Callable[[bool], object] | None = None
) -> None:
    """`then` is given whether this guest had added it."""
    check.one_of(what, "what", ("need", "activity", "furniture", "food"))
    # It waits as an addition does, or it would overtake one.
    request(_LIFE, "remove", {"what": what, "name": check.text(name, "name")}, then)


def additions(then: Callable[[Additions], object]) -> None:
    request_now(_LIFE, "additions", {}, then)


def needs(pet: Entity) -> dict[str, float]:
    """The levels of its added needs. The built-in ones are attributes, such as `hunger`."""
    return check.instance(pet, "pet", Entity).get_numbers("life:needs")


def _tell(command: str, pet: Entity, args: Mapping[str, Json], then: Then) -> None:
    request_now(_LIFE, command, {**args, "pet": check.instance(pet, "pet", Entity)}, then)


def status(pet: Entity, then: WithStatus) -> None:
    _tell("status", pet, {}, then)


def order(pet: Entity, order: Order, then: WithStatus | None = None) -> None:
    _tell("order", pet, {"order": check.one_of(order, "order", ("roam", "follow", "stay"))}, then)


def rest_spot(pet: Entity, at: Vec3 | None, then: WithStatus | None = None) -> None:
    if at is not None:
        check.position(at, "at")
    _tell("rest-spot", pet, {"at": at}, then)


def adjust(pet: Entity, needs: Levels, then: WithStatus | None = None) -> None:
    """Adds to its needs."""
    _tell("adjust", pet, {"needs": check.mapping(needs, "needs")}, then)


def doing(pet: Entity, *, then: Then = None, **doing: Unpack[Doing]) -> None:
    """Says what a pet that this guest has borrowed is doing."""
    _tell("doing", pet, doing, then)
