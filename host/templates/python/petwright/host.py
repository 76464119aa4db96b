"""The imports of wit/. Until `connect`, each is a stand-in that says why it can't be called."""

from typing import NoReturn

from wit_world.imports import (
    entity,
    events,
    leases,
    log,
    motion,
    registry,
    requests,
    rows,
    rules,
    sight,
    store,
    tables,
    world,
)

__all__ = [
    "entity",
    "events",
    "leases",
    "log",
    "motion",
    "registry",
    "requests",
    "rows",
    "rules",
    "sight",
    "store",
    "tables",
    "world",
]


class _NoHost:
    def __getattr__(self, _name: str) -> NoReturn:
        raise RuntimeError("the host can't be called at a file's top level: call it from `start` onwards")


# A file's top level runs during the build, where a real call would trap with no traceback.
_INTERFACES = {name: globals()[name] for name in __all__}
globals().update(dict.fromkeys(_INTERFACES, _NoHost()))


def connect() -> None:
    globals().update(_INTERFACES)
