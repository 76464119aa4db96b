"""A thin, typed layer over the host's imports. Register tables and handlers in the guest's `start`."""

import json
import math
from array import array
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache
from typing import Annotated, Any, Generic, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from componentize_py_types import Err
from wit_world.imports import entity, events, motion, requests, tables, types

Json = Any
Pattern = Mapping[str, Json]
"""Matches entities, such as `{"kind": "wolf", "health": {"max": 5}}`."""

Refusal = Err
"""What the host raises to say no. Its `value` has a `code` and a `message`. Uncaught, it is logged, and is no fault."""


def refusal(message: str, code: str = "failed") -> Err[types.Error]:
    """An exception to raise for a command that fails, or a guest that won't start."""
    return Err(types.Error(code, message))


class Vec3(NamedTuple):
    """A position. One block is one unit, and y is up."""

    x: float
    y: float
    z: float

    def distance(self, other: "Vec3") -> float:
        return math.dist(self, other)

    def offset(self, x: float = 0, y: float = 0, z: float = 0) -> "Vec3":
        return Vec3(self.x + x, self.y + y, self.z + z)


class Entity(int):
    """An entity's id, which any function in `wit_world.imports` takes. Only its driver may move it."""

    @staticmethod
    def find(label: str) -> "Entity | None":
        """The entity that scenarios and traces call this, if there is one."""
        found = entity.find(label)
        return None if found is None else Entity(found)

    def label(self) -> str:
        """What scenarios and traces call it."""
        return entity.label(self)

    def kind(self) -> str:
        return entity.kind(self)

    def at(self) -> Vec3:
        at = entity.body_of(self).at
        return Vec3(at.x, at.y, at.z)

    def nearest(self, distance: float, pattern: Pattern, limit: int = 16) -> list["Entity"]:
        """The matching entities within this distance of it, nearest first. It is among them if it matches."""
        body = entity.body_of(self)
        return [Entity(found) for found in entity.nearest(body.world, body.at, distance, json.dumps(pattern), limit)]

    def get(self, attribute: str) -> Any:
        return _from_value(entity.get(self, _attribute(attribute)))

    def set(self, attribute: str, value: "Value") -> None:
        """Writes an attribute. `None` restores its default."""
        entity.set(self, _attribute(attribute), _to_value(value))

    def go(self, to: Vec3, speed: float, within: float = 0) -> None:
        """Sets off along a path, at `speed` blocks a second. The event `arrived` or `blocked` tells how it ended."""
        motion.go(self, types.Vec3(*to), speed, within)

    def halt(self) -> None:
        motion.halt(self)

    def look(self, at: Vec3) -> None:
        motion.look(self, types.Vec3(*at))

    def skip_until(self, tick: int) -> None:
        """Leaves it out of this guest's tables before that tick. Events about it still come."""
        tables.skip(self, tick)

    def sound(self, sound: str) -> None:
        events.sound(self, sound)

    def particle(self, particle: str) -> None:
        events.particle(self, particle)

    def message(self, key: str, text: str) -> None:
        """Sends a player text. `key` is stable, for translation."""
        events.message(self, key, text)

    def dialog(self, form: Mapping[str, Json]) -> None:
        """Shows a player a form: its `title`, `fields` and `context`, and the `command` that takes the answer."""
        events.dialog(self, json.dumps(form))


class Intents:
    """Gathers `Entity.go` and its like into batches, which is quicker for a tick that moves many entities.

    Use it in a `with`, by the end of which they have all been done, in order. Those that were refused are
    then in `refused`.
    """

    _NUMBERS_EACH = 7
    _BATCH = 1024 * _NUMBERS_EACH

    def __init__(self) -> None:
        self.refused: list[tuple[Entity, types.Error]] = []
        self._waiting: list[float] = []

    def __enter__(self) -> "Intents":
        return self

    def __exit__(self, *_: object) -> None:
        for start in range(0, len(self._waiting), self._BATCH):
            batch = array("d", self._waiting[start : start + self._BATCH])
            for index, error in motion.steer(batch.tobytes()):
                self.refused.append((Entity(batch[index * self._NUMBERS_EACH + 1]), error))
        self._waiting.clear()

    def go(self, who: Entity, to: Vec3, speed: float, within: float = 0) -> None:
        self._waiting += (0, who, *to, speed, within)

    def halt(self, who: Entity) -> None:
        self._waiting += (1, who, 0, 0, 0, 0, 0)

    def look(self, who: Entity, at: Vec3) -> None:
        self._waiting += (2, who, *at, 0, 0)

    def place(self, who: Entity, at: Vec3, yaw: float) -> None:
        """Puts it somewhere, with no path and no event."""
        self._waiting += (3, who, *at, yaw, 0)

    def skip_until(self, who: Entity, tick: int) -> None:
        self._waiting += (4, who, 0, 0, 0, tick, 0)


Value = None | bool | float | str | Entity | Vec3 | list[str] | dict[str, int]

_attribute = cache(entity.attribute)


def _to_value(value: Value) -> types.Value:
    match value:
        case None:
            return types.Value_None_()
        case bool():
            return types.Value_Flag(value)
        case Entity():
            return types.Value_Entity(value)
        case int() | float():
            return types.Value_Number(float(value))
        case str():
            return types.Value_Text(value)
        case Vec3():
            return types.Value_Position(types.Vec3(*value))
        case list():
            return types.Value_Words(value)
        case dict():
            return types.Value_Counts(list(value.items()))
    raise TypeError(f"no attribute can hold {value!r}")


def _from_value(value: types.Value) -> Value:
    match value:
        case types.Value_None_():
            return None
        case types.Value_Entity(number):
            return Entity(number)
        case types.Value_Position(at):
            return Vec3(at.x, at.y, at.z)
        case types.Value_Counts(counts):
            return dict(counts)
    return value.value


Row = TypeVar("Row")
_Reader = Callable[[list[list[float]]], list[Any]]


class Table(Generic[Row]):
    """On each tick, a `row` for every entity that matches the pattern. Iterate over it.

    `row` is a dataclass. Each field is the column of its name, or of the name in `Annotated[float, "name"]`, and
    is a `float`, `int`, `bool`, `Vec3` or `Entity`. A field that is itself such a dataclass is read from the
    entity which that attribute names. Add `| None` to what may be absent.
    """

    def __init__(self, row: type[Row], pattern: Pattern) -> None:
        self._columns: list[str] = []
        self._read = self._reader(row, "")
        self._index = tables.open(json.dumps(pattern), self._columns)

    def __iter__(self) -> Iterator[Row]:
        packed = registered.tables[self._index] if self._index < len(registered.tables) else b""
        if not packed:
            return iter(())
        numbers = array("d", packed)
        rows = len(numbers) // len(self._columns)
        return iter(self._read([numbers[start : start + rows].tolist() for start in range(0, len(numbers), rows)]))

    def _reader(self, hint: Any, path: str) -> _Reader:
        """Adds the columns that a field needs, and returns what reads that field for all rows at once."""
        first = len(self._columns)
        if type(None) in get_args(hint):
            read = self._reader(next(inner for inner in get_args(hint) if inner is not type(None)), path)
            return lambda columns: [
                None if math.isnan(number) else value
                for number, value in zip(columns[first], read(columns), strict=True)
            ]
        if hint is Vec3:
            self._columns += [f"{path}.{axis}" for axis in "xyz"]
            return lambda columns: list(map(Vec3, *columns[first : first + 3]))
        if isinstance(hint, type) and is_dataclass(hint):
            hints = get_type_hints(hint, include_extras=True)
            parts = [self._field_reader(hints[part.name], path, part.name) for part in fields(hint)]
            return lambda columns: list(map(hint, *(part(columns) for part in parts)))
        self._columns.append(path)
        if hint is float:
            return lambda columns: columns[first]
        if hint is bool:
            return lambda columns: [number == 1 for number in columns[first]]
        if hint in (int, Entity):
            return lambda columns: [hint(0 if math.isnan(number) else number) for number in columns[first]]
        raise TypeError(f"`{path}` can't be a {hint}: a column holds only numbers")

    def _field_reader(self, hint: Any, path: str, name: str) -> _Reader:
        if get_origin(hint) is Annotated:
            hint, name = get_args(hint)[:2]
        return self._reader(hint, f"{path}.{name}" if path else name)


@dataclass
class Start:
    cause: str
    """`load`, `reload`, `fault` or `restart`."""
    config: Json
    """It fits the manifest's `config` schema."""


@dataclass
class Event:
    """`listen` in wit/subscriptions.wit says what each field holds for each event."""

    subject: Entity | None
    other: Entity | None
    details: Json


@dataclass
class Call:
    args: Json
    owner: str
    is_guest: bool
    player: Entity | None


@dataclass
class Registered:
    """What `petwright_exports` hands the host's calls to."""

    tables: list[bytes] = field(default_factory=list)
    tickers: list[Callable[[int], object]] = field(default_factory=list)
    stoppers: list[Callable[[str], object]] = field(default_factory=list)
    listeners: dict[int, Callable[[Event], object]] = field(default_factory=dict)
    commands: dict[str, Callable[[Call], Json]] = field(default_factory=dict)
    callbacks: dict[tuple[str, str], Callable[[Json], Json]] = field(default_factory=dict)
    replies: dict[int, Callable[[Json], object]] = field(default_factory=dict)


registered = Registered()


def on_tick(run: Callable[[int], object]) -> None:
    """Runs on each tick, with the clock. There are 20 ticks in a second."""
    registered.tickers.append(run)


def on_stop(run: Callable[[str], object]) -> None:
    """Runs last, except after a fault or a crash, with `unload`, `reload` or `shutdown`."""
    registered.stoppers.append(run)


def on_event(event: str, pattern: Pattern, run: Callable[[Event], object]) -> None:
    """Runs for each such event whose subject matches the pattern."""
    registered.listeners[events.listen(event, json.dumps(pattern))] = run


def on_command(command: str, run: Callable[[Call], Json]) -> None:
    """Implements a command that the manifest declares."""
    registered.commands[command] = run


def callback(provider: str, name: str, run: Callable[[Json], Json]) -> Json:
    """Lets another guest call `run`. Returns the handler to put in a request to that guest."""
    registered.callbacks[provider, name] = run
    return {"callback": name}


def request(guest: str, command: str, args: Json, then: Callable[[Json], object] | None = None) -> None:
    """Runs another guest's command after this call, or once that guest loads. A failure is logged."""
    ticket = requests.send_when_loaded(guest, command, json.dumps(args))
    if then:
        registered.replies[ticket] = then


def emit(event: str, **keys: Json) -> None:
    """Adds an event that the manifest declares to the trace."""
    events.emit(event, json.dumps(keys))
