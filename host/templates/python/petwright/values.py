"""The types that the other files share."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

Json = Any
"""In it, an `Entity` is written as its label and a `World` as its name."""

Pattern = Mapping[str, Json]
"""Matches entities, such as `{"kind": "wolf", "health": {"max": 5}}`."""


class Vec3(NamedTuple):
    """A position. One block is one unit, and y is up."""

    x: float
    y: float
    z: float

    def distance(self, other: "Vec3") -> float:
        return math.dist(self, other)

    def offset(self, x: float = 0, y: float = 0, z: float = 0) -> "Vec3":
        return Vec3(self.x + x, self.y + y, self.z + z)


class Handle(int):
    """The host's number for something, which the raw imports take. JSON and text have its name instead."""

    def to_json(self) -> str:
        raise NotImplementedError

    def _name(self) -> str | None:
        try:
            return self.to_json()
        except Exception:
            # It has gone, or there is no host yet.
            return None

    def __str__(self) -> str:
        return self._name() or f"{type(self).__name__.lower()} {int(self)}"

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._name() or int(self)}>"

    def __format__(self, spec: str) -> str:
        return format(int(self) if spec.endswith("d") else str(self), spec)


Value = None | bool | float | str | Vec3 | list[str] | dict[str, int]
"""What an attribute holds. An `Entity` is one too, being a number."""
