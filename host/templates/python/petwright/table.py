"""Tables: what each tick carries about many entities."""

import math
from array import array
from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass
from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin, get_type_hints

from . import check, host
from .entity import Entity
from .handlers import registered
from .values import Pattern, Vec3
from .world import World

Row = TypeVar("Row")
_Reader = Callable[[list[list[float]]], list[Any]]


class Table(Generic[Row]):
    """On each tick, a `row` for every entity that matches the pattern. Iterate over it.

    `row` is a dataclass. Each field is the column of its name, or of the name in `Annotated[float, "name"]`, and
    is a `float`, `int`, `bool`, `Vec3`, `Entity` or `World`. A field that is itself such a dataclass is read from
    the entity which that attribute names. Add `| None` to what may be absent.
    """

    def __init__(self, row: type[Row], pattern: Pattern) -> None:
        if not (isinstance(row, type) and is_dataclass(row)):
            check.fail(row, "row", "a dataclass")
        self._columns: list[str] = []
        self._read = self._reader(row, "")
        self._index = host.tables.open(
            check.json_object(pattern, "pattern"), check.each(self._columns, "row", check.text)
        )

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
        if hint in (int, Entity, World):
            unset = 0 if hint is int else None
            # The host's own numbers needn't pass the constructors' checks.
            return lambda columns: [
                unset if math.isnan(number) else int.__new__(hint, number) for number in columns[first]
            ]
        raise TypeError(f"`{path}` can't be a {hint}: a column holds only numbers")

    def _field_reader(self, hint: Any, path: str, name: str) -> _Reader:
        if get_origin(hint) is Annotated:
            hint, name = get_args(hint)[:2]
        return self._reader(hint, f"{path}.{name}" if path else name)
