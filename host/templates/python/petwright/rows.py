"""The guest's own keyed state, kept with the world. One call's writes commit together, and a fault undoes them."""

import json

from . import check, host
from .values import Json


def get(key: str) -> Json:
    """`None` if there is no such row."""
    text = host.rows.get(check.text(key, "key"))
    return None if text is None else json.loads(text)


def set(key: str, value: Json) -> None:
    """`None` removes the row."""
    host.rows.set(check.text(key, "key"), None if value is None else check.json(value, "value"))


def scan(prefix: str) -> list[tuple[str, Json]]:
    """The rows whose keys start with `prefix`, in key order."""
    return [(key, json.loads(text)) for key, text in host.rows.scan(check.text(prefix, "prefix"))]
