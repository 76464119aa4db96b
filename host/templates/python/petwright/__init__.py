"""A typed layer over the host's imports. Call it from the guest's `start` onwards."""

from . import life, log, petting, registry, rows, store
from .entity import Body, Entity, Hazard
from .errors import Failure, Refusal, refusal
from .handlers import Call, Event, Start, callback, consume, emit, on_command, on_event, on_stop, on_tick
from .intents import Intents
from .requests import query, request, request_now
from .table import Table
from .values import Json, Pattern, Value, Vec3
from .world import Sky, Species, World, attempt, guard, item_matches, now, random, species, unguard

__all__ = [
    "Body",
    "Call",
    "Entity",
    "Event",
    "Failure",
    "Hazard",
    "Intents",
    "Json",
    "Pattern",
    "Refusal",
    "Sky",
    "Species",
    "Start",
    "Table",
    "Value",
    "Vec3",
    "World",
    "attempt",
    "callback",
    "consume",
    "emit",
    "guard",
    "item_matches",
    "life",
    "log",
    "now",
    "on_command",
    "on_event",
    "on_stop",
    "on_tick",
    "petting",
    "query",
    "random",
    "refusal",
    "registry",
    "request",
    "request_now",
    "rows",
    "species",
    "store",
    "unguard",
]
