"""Checks of arguments. The runtime aborts on one of the wrong type, with no word of which or where.

Each takes a value and its parameter's name, and returns the value as the WIT takes it.
"""

import math
from collections.abc import Callable, Collection, Mapping
from json import JSONEncoder
from types import AsyncGeneratorType, CoroutineType
from typing import Any, NoReturn, TypeVar

from wit_world.imports import types

from .values import Handle, Json

T = TypeVar("T")


def fail(value: object, name: str, expected: str) -> NoReturn:
    raise TypeError(f"`{name}` must be {expected}, not {value!r:.60}")


def text(value: object, name: str) -> str:
    if not isinstance(value, str):
        fail(value, name, "a str")
    # A lone surrogate isn't UTF-8.
    return value if value.isascii() else value.encode(errors="replace").decode()


def number(value: object, name: str) -> float:
    if not isinstance(value, (float, int)) or isinstance(value, (bool, Handle)):
        fail(value, name, "a number")
    return float(value)


def flag(value: object, name: str) -> bool:
    return value if isinstance(value, bool) else fail(value, name, "True or False")


def _whole(least: int, most: int) -> Callable[[object, str], int]:
    def check(value: object, name: str) -> int:
        # Number attributes and columns are floats, even when they are whole.
        if (
            isinstance(value, (int, float))
            and not isinstance(value, (bool, Handle))
            and least <= value <= most
            and value % 1 == 0
        ):
            return int(value)
        fail(value, name, f"a whole number from {least} to {most}")

    return check


s32 = _whole(-(2**31), 2**31 - 1)
u32 = _whole(0, 2**32 - 1)
u53 = _whole(0, 2**53 - 1)


def position(value: object, name: str) -> types.Vec3:
    if not isinstance(value, (tuple, list)) or len(value) != 3:
        fail(value, name, "a Vec3")
    x, y, z = value
    return types.Vec3(number(x, name + ".x"), number(y, name + ".y"), number(z, name + ".z"))


def cell(value: object, name: str) -> types.Cell:
    """The block that a position is in."""
    at = position(value, name)
    if not math.isfinite(at.x + at.y + at.z):
        fail(value, name, "finite")
    return types.Cell(s32(at.x // 1, name + ".x"), s32(at.y // 1, name + ".y"), s32(at.z // 1, name + ".z"))


def each(value: object, name: str, check_item: Callable[[Any, str], T]) -> list[T]:
    if not isinstance(value, (list, tuple)):
        fail(value, name, "a list")
    return [check_item(item, f"{name}[{index}]") for index, item in enumerate(value)]


def one_of(value: str, name: str, words: Collection[str]) -> str:
    if not isinstance(value, str) or value not in words:
        fail(value, name, f"one of {', '.join(map(repr, words))}")
    return value


def instance(value: object, name: str, kind: type[T]) -> T:
    return value if isinstance(value, kind) else fail(value, name, f"an instance of {kind.__name__}")


def function(value: T, name: str) -> T:
    return value if callable(value) else fail(value, name, "a function")


def not_async(result: T) -> T:
    """What a handler returned. Nothing runs a coroutine, so its work would never be done."""
    if isinstance(result, (CoroutineType, AsyncGeneratorType)):
        if isinstance(result, CoroutineType):
            result.close()  # Else Python warns of it too.
        raise TypeError("a handler can't be async, or return a coroutine")
    return result


def mapping(value: object, name: str) -> Mapping[str, Any]:
    return value if isinstance(value, (dict, Mapping)) else fail(value, name, "a dict")


_encode = JSONEncoder(allow_nan=False, separators=(",", ":")).encode


def json(value: Json, name: str) -> str:
    try:
        return _encode(_with_names(value))
    except (TypeError, ValueError) as error:
        raise TypeError(f"`{name}` must be JSON: {error}") from None


def json_object(value: object, name: str) -> str:
    return json(mapping(value, name), name)


def _with_names(value: Json) -> Json:
    """The encoder would take a `Handle` for the number that it is."""
    if isinstance(value, Handle):
        return value.to_json()
    if value is None or isinstance(value, (str, int, float)):
        return value
    if isinstance(value, (list, tuple)):
        return [_with_names(item) for item in value]
    if isinstance(value, (dict, Mapping)):
        return {_with_names(key): _with_names(item) for key, item in value.items()}
    if callable(value):
        raise TypeError("it holds a function: wrap that in callback(guest, name, run)")
    return value
