"""Attributes' names and values, to and from the WIT's."""

import json
from collections.abc import Mapping

from wit_world.imports import types

from . import check, entity, host
from .values import Handle, Value, Vec3

_handles: dict[str, int] = {}


def handle_of(attribute: str) -> int:
    name = check.text(attribute, "attribute")
    if name not in _handles:
        _handles[name] = host.entity.attribute(name)
    return _handles[name]


def to_wit(value: Value, name: str) -> types.Value:
    match value:
        case None:
            return types.Value_None_()
        case bool():
            return types.Value_Flag(value)
        case entity.Entity():
            return types.Value_Entity(value)
        case int() | float() if not isinstance(value, Handle):
            return types.Value_Number(float(value))
        case str():
            return types.Value_Text(check.text(value, name))
        case Vec3():
            return types.Value_Position(check.position(value, name))
        case list():
            return types.Value_Words(check.each(value, name, check.text))
        case dict():
            return types.Value_Counts(
                [
                    (check.text(item, f"{name}'s key"), check.u32(count, f"{name}.{item}"))
                    for item, count in value.items()
                ]
            )
    check.fail(value, name, "None, a bool, number, str, Entity, Vec3, list of str or dict of counts")


def from_wit(value: types.Value) -> Value:
    match value:
        case types.Value_None_():
            return None
        case types.Value_Entity(number):
            return entity.Entity(number)
        case types.Value_Position(at):
            return Vec3(at.x, at.y, at.z)
        case types.Value_Counts(counts):
            return dict(counts)
    return value.value


def numbers_to_wit(numbers: Mapping[str, float], name: str) -> types.Value:
    checked = {key: check.number(number, f"{name}.{key}") for key, number in check.mapping(numbers, name).items()}
    return types.Value_Text(check.json(checked, name))


def numbers_from_wit(value: types.Value, attribute: str) -> dict[str, float]:
    """They travel as JSON text, so only the caller knows that they aren't just text."""
    match value:
        case types.Value_None_():
            return {}
        case types.Value_Text(text) if text.startswith("{"):
            return dict(json.loads(text))
    check.fail(attribute, "attribute", "one that holds numbers")
