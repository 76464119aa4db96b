"""Gives each parameter of each helper every sort of wrong value. mistakes.json holds the expectations."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

import petwright as helper
from petwright import Entity, Intents, Refusal, Table, Vec3, World, life, log, petting, registry, rows, store
from petwright.handlers import registered

AT = Vec3(1, 0, 1)
NEVER_RIGHT = object()
SOMETIMES_RIGHT = [None, True, -1, 0.5, 2**70, float("nan"), "\ud800", [None], {"x": 1}, (1, 2, "3"), len]


@dataclass
class Row:
    id: Entity


def calls(pet: Entity) -> list[tuple[Callable[..., object], dict[str, Any]]]:
    """Each function, with right arguments."""
    world, intents = pet.world(), Intents()
    registry.put("probe/mistakes", "key", None)
    (entry,) = registry.entries("probe/mistakes")
    pair = {"patter": pet, "target": pet}
    return [
        (Entity, {"id": 1}),
        (Entity.find, {"label": "a"}),
        (Entity.all, {"pattern": {}}),
        (pet.get, {"attribute": "name"}),
        (pet.set, {"attribute": "name", "value": "a"}),
        (pet.get_numbers, {"attribute": "probe:numbers"}),
        (pet.set_numbers, {"attribute": "probe:numbers", "numbers": {}}),
        (pet.matches, {"pattern": {}}),
        (pet.nearest, {"range": 1, "pattern": {}, "limit": 1}),
        (pet.in_line, {"range": 1}),
        (pet.has_permission, {"permission": "a"}),
        (pet.give, {"item": "a", "count": 1}),
        (Entity(999).remove, {"reason": "a"}),
        (pet.sound, {"sound": "a"}),
        (pet.particle, {"particle": "a"}),
        (pet.message, {"key": "a", "text": "a"}),
        (pet.dialog, {"form": {}}),
        (pet.borrow, {"priority": 1, "ticks": 1}),
        (pet.insist, {"priority": 1}),
        (pet.skip_until, {"tick": 1}),
        (pet.go, {"to": AT, "speed": 1, "within": 1}),
        (pet.look, {"at": AT}),
        (pet.place, {"at": AT, "yaw": 1}),
        (pet.teleport, {"to": AT, "world": world}),
        (pet.leap, {"to": AT}),
        (pet.is_clear, {"to": AT}),
        (pet.nearest_reachable, {"goals": [AT], "within": 1}),
        (pet.nearest_outdoors, {"floors": ["grass"], "around": AT, "range": 1}),
        (pet.hazard, {"at": AT}),
        (pet.nearest_safe, {"around": AT, "range": 1, "may_swim": True}),
        (pet.foothold, {"near": AT}),
        (pet.spot_beside, {"preferred": AT, "width": 1, "height": 1, "airborne": True}),
        (intents.go, {"who": pet, "to": AT, "speed": 1, "within": 1}),
        (intents.halt, {"who": pet}),
        (intents.look, {"who": pet, "at": AT}),
        (intents.place, {"who": pet, "at": AT, "yaw": 1}),
        (intents.skip_until, {"who": pet, "tick": 1}),
        (World.find, {"name": "a"}),
        (world.block, {"at": AT}),
        (world.set_block, {"at": AT, "kind": "air", "state": {}}),
        (world.block_matches, {"at": AT, "kinds": ["a"]}),
        (world.find_blocks, {"near": AT, "range": 1, "kinds": ["a"], "limit": 1}),
        (world.is_under_sky, {"at": AT}),
        (world.nearest, {"near": AT, "range": 1, "pattern": {}, "limit": 1}),
        (world.spawn, {"label": "daisy", "kind": "cow", "at": AT, "attributes": {}, "numbers": {}, "driven": True}),
        (helper.item_matches, {"item": "a", "kinds": ["a"]}),
        (helper.attempt, {"what": "haunt", "who": pet, "target": pet}),
        (helper.guard, {"key": "a", "attempts": ["haunt"], "role": "actor", "pattern": {}}),
        (helper.unguard, {"key": "a"}),
        (Table, {"row": Row, "pattern": {}}),
        (helper.on_event, {"event": "species", "pattern": {}, "run": id}),
        (helper.on_command, {"command": "a", "run": id}),
        (helper.callback, {"provider": "a", "name": "a", "run": id}),
        (helper.emit, {"event": "probed"}),
        (log.debug, {"text": "a"}),
        (rows.get, {"key": "a"}),
        (rows.set, {"key": "a", "value": 1}),
        (rows.scan, {"prefix": "a"}),
        (store.get, {"key": "a"}),
        (store.merge, {"key": "a", "patch": {}}),
        (store.put, {"key": "a", "value": 1, "expected": 0}),
        (store.unwatch, {"key": "a"}),
        (helper.request, {"guest": "a", "command": "a", "args": 1, "then": id, "otherwise": id}),
        (helper.query, {"guest": "a", "prefix": "a"}),
        (registry.put, {"topic": "a/a", "key": "a", "data": 1, "priority": 1, "condition": {}, "for_caller": False}),
        (registry.remove, {"topic": "a/a", "key": "a", "for_caller": False}),
        (registry.clear, {"provider": "a", "for_caller": False}),
        (registry.entries, {"topic": "a/a"}),
        (registry.is_loaded, {"owner": "a"}),
        (registry.traced, {"event": "probed"}),
        (registry.notify, {"recipients": [], "notice": 1}),
        (entry.holds_for, {"entity": pet}),
        (entry.holds_for_value, {"value": 1}),
        (entry.ask, {"callback": "a", "question": 1}),
        (entry.recipient, {"callback": "a"}),
        (life.remove, {"what": "need", "name": "a"}),
        (life.needs, {"pet": pet}),
        (life.order, {"pet": pet, "order": "stay"}),
        (life.rest_spot, {"pet": pet, "at": AT}),
        (life.adjust, {"pet": pet, "needs": {}}),
        (petting.add_kind, {"kind": "cow", "definition": {}}),
        (petting.add_rule, {"rule": "Npc", "key": "a", "predicate": {}, "definition": {}, "priority": 1}),
        (petting.subscribe, {"hook": "PetEnd", "key": "a", "run": id, "target_kind": "Npc", "filter": {}}),
        (petting.refuse, {"key": "a", "pattern": {}, "reason": "a"}),
        (petting.sessions, {"target": pet}),
        (petting.apply, {**pair, "mode": "Tap", "source": "Local"}),
        (petting.release, {**pair, "source": "Local"}),
        (petting.request, {"command": "GetVersion", "args": []}),
    ]


def sweep(pet: Entity, part: int, parts: int) -> dict[str, object]:
    """For one part of the calls: how many parameters were tried, and each mistake that passed or wasn't named."""
    tried, unnamed = 0, []
    for function, arguments in calls(pet)[part::parts]:
        for name in arguments:
            tried += 1
            for wrong in [NEVER_RIGHT, *SOMETIMES_RIGHT]:
                outcome = type_error_of(function, {**arguments, name: wrong})
                if f"`{name}" not in outcome and (outcome or wrong is NEVER_RIGHT):
                    unnamed.append(f"{function.__qualname__}({name}={wrong!a}): {outcome!a}")
            # To Python, an entity and a world are numbers.
            if type(arguments[name]) is int and name not in ("value", "args", "data", "notice", "question"):
                if f"`{name}" not in type_error_of(function, {**arguments, name: pet}):
                    unnamed.append(f"{function.__qualname__}({name}=an entity)")
    if "`value" not in type_error_of(pet.set, {"attribute": "health", "value": pet.world()}):
        unnamed.append("a world was taken for a number")
    if part == 0:
        unnamed += async_handlers_that_pass(pet)
    return {"tried": tried, "unnamed": unnamed}


def type_error_of(function: Callable[..., object], arguments: dict[str, Any]) -> str:
    try:
        function(**arguments)
    except Refusal:
        pass
    except TypeError as error:
        return str(error)
    return ""


async def late(*_: object) -> None:
    pass


def async_handlers_that_pass(pet: Entity) -> list[str]:
    """Gives an async function wherever one is taken, and calls it as the host would."""
    run: Any = late
    handlers: Any = registered
    who = {"id": int(pet), "label": "daisy"}
    message = {**who, "pet": who, "patter": who, "target": who, "activity": "", "source": "", "tick": 0, "issuer": ""}

    def call_back() -> object:
        return handlers.callbacks.popitem()[1](message)

    ways: dict[str, tuple[Callable[[], object], Callable[[], object]]] = {
        "on_tick": (lambda: helper.on_tick(run), lambda: handlers.tickers.pop()(0)),
        "on_stop": (lambda: helper.on_stop(run), lambda: handlers.stoppers.pop()("unload")),
        "on_event": (lambda: helper.on_event("sky", {}, run), lambda: handlers.listeners.popitem()[1](None)),
        "callback": (lambda: helper.callback("a", "late", run), call_back),
        "then": (lambda: helper.request("a", "a", 1, run), lambda: handlers.replies.popitem()[1].then(1)),
        "otherwise": (lambda: helper.request("a", "a", 1, id, run), lambda: handlers.replies.popitem()[1].otherwise(1)),
        "hook": (lambda: petting.subscribe("PetHold", "late", run), call_back),
        "predicate": (lambda: petting.add_rule("Player", "late", run), call_back),
        "wants": (lambda: life.add_activity(name="late", wants=run), lambda: (handlers.replies.popitem(), call_back())),
        "change": (lambda: None, lambda: store.update("a", run)),
    }
    passed = []
    for name, (give, call) in ways.items():
        give()
        if "can't be async" not in type_error_of(call, {}):
            passed.append(name)
    return passed


def throw_value() -> None:
    raise KeyError({"reason": "odd"})


class Bottomless:
    def __getattr__(self, name: str) -> object:
        """It recurses through the interpreter's C code."""
        return self.missing


FAULTS: dict[str, Callable[[], object]] = {
    "async": late,
    "unwritable": lambda: {1},
    "throw-value": throw_value,
    "parse": lambda: json.loads("{"),
    "recurse": lambda: Bottomless().missing,
}


def give_fault() -> None:
    """The handler is given here, so each fault but the last must name this file."""
    helper.on_command("fault", lambda call: FAULTS[call.args]())


def shown(pet: Entity) -> list[str]:
    """An entity and a world as they are printed, and the error for an entity in place of a whole number."""
    assert (str(Entity(999)), f"{pet:>6}", repr([pet])) == ("entity 999", " daisy", "[<Entity daisy>]")
    return [str(pet), f"{pet.world()}", type_error_of(pet.give, {"item": "bone", "count": pet})]


@dataclass
class Unset:
    mount: Annotated[Entity, "riding"]
    where: Annotated[World, "riding.world"]


def tell_unset() -> None:
    """Tells whether columns that are unset give `None`."""
    cows = Table(Unset, {"kind": "cow"})

    def tell(_: int) -> None:
        for cow in cows:
            helper.emit("probed", what=[cow.mount is None, cow.where is None])

    helper.on_tick(tell)
