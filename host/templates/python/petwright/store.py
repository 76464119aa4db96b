"""Values that outlast the world, shared with every host that uses the same database. It needs the grant `store`.

Nothing waits for the database: using a key watches it, and the event `stored` follows once it has loaded.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from . import check, host
from .values import Json


@dataclass
class Stored:
    value: Json
    """While it is `loading`, only what has been merged here."""
    version: int
    loading: bool


def get(key: str) -> Stored:
    entry = host.store.get(check.text(key, "key"))
    return Stored(None if entry.value is None else json.loads(entry.value), entry.version, entry.loading)


def merge(key: str, patch: Mapping[str, Json]) -> None:
    """Sets some keys of an object, and removes those that are `None`. It works while loading."""
    host.store.merge(check.text(key, "key"), check.json_object(patch, "patch"))


def put(key: str, value: Json, expected: int) -> None:
    """Replaces a value, or with `None` removes it.

    It is refused with `unavailable` while loading, and with `conflict` if the version isn't `expected`.
    """
    text = None if value is None else check.json(value, "value")
    host.store.put(check.text(key, "key"), text, check.u53(expected, "expected"))


def update(key: str, change: Callable[[Json], Json]) -> None:
    """Puts what `change` returns for the present value. If that is `None`, the value is removed."""
    stored = get(key)
    put(key, check.not_async(check.function(change, "change")(stored.value)), stored.version)


def unwatch(key: str) -> None:
    """Stops watching a key. Its writes are still saved."""
    host.store.unwatch(check.text(key, "key"))
