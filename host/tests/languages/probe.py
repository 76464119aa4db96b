"""Tries the helper, and what Python's own library can reach. The scenarios beside it hold the expectations."""

import random
import socket
import sys
import time
from dataclasses import dataclass

from petwright import (
    Call,
    Entity,
    Intents,
    Start,
    Table,
    Vec3,
    callback,
    emit,
    on_command,
    on_event,
    on_stop,
    refusal,
    request,
)

COPIES = {
    "probe:flag": "sneaking",
    "probe:text": "name",
    "probe:item": "holding",
    "probe:words": "tags",
    "probe:counts": "inventory",
    "probe:entity": "riding",
}

FORM = {"title": "Hello", "fields": [{"text": "There"}]}

COMMANDS = "print sleep random copy rows nearest find form steer skip refuse stale crash forgotten open connect"
MANIFEST = {
    "name": "probe",
    "fuel": {"base": 200_000_000},
    "config": {"type": "object", "properties": {"word": {"type": "string"}}},
    "claims": [{"pattern": {"kind": "cow"}, "priority": 0}],
    "attributes": {name: {"holds": {"type": name.removeprefix("probe:")}} for name in [*COPIES, "probe:position"]},
    "events": {"probed": {"keys": ["what"]}},
    "commands": {name: {} for name in COMMANDS.split()},
}


@dataclass
class Owner:
    id: Entity


@dataclass
class Row:
    id: Entity
    at: Vec3
    owner: Owner | None


def start(begun: Start) -> None:
    cows = Table(Row, {"kind": "cow"})
    on_event("teleported", {"kind": "cow"}, lambda event: emit("probed", what=event.subject and event.subject.label()))
    on_stop(lambda cause: emit("probed", what=cause))
    request("petting", "GetVersion", [], lambda version: emit("probed", what=version))
    request("petting", "RegisterReachAngle", [2, callback("petting", "angle", lambda _: 0.5)])

    def say(_: Call) -> None:
        print(begun.config["word"], "one\ntwo")
        print("three", file=sys.stderr)

    def sleep(_: Call) -> float:
        time.sleep(3600)
        return time.time()

    on_command("print", say)
    on_command("sleep", sleep)
    on_command("random", lambda _: random.random())
    on_command("copy", copy)
    on_command("rows", lambda _: [[cow.id.label(), cow.at.z, cow.owner and cow.owner.id.label()] for cow in cows])
    on_command("nearest", lambda call: call.player and [cow.label() for cow in call.player.nearest(9, {"kind": "cow"})])
    on_command("find", lambda call: (found := Entity.find(call.args)) and found.kind())
    on_command("form", lambda call: call.player and call.player.dialog(FORM))
    on_command("steer", lambda _: steer([cow.id for cow in cows]))
    on_command("skip", lambda call: skip([cow.id for cow in cows], call.args))
    on_command("refuse", refuse)
    on_command("stale", lambda _: Entity(999).label())
    on_command("crash", crash)
    on_command("open", lambda _: open("guest.py").read())
    on_command("connect", lambda _: socket.socket().fileno())


def copy(call: Call) -> None:
    """Copies the host's attributes of the player who asks to the cow's own."""
    assert call.player
    cow = call.player.get("riding")
    for name, attribute in COPIES.items():
        cow.set(name, call.player.get(attribute))
    cow.set("probe:position", call.player.at())
    cow.set("probe:position", cow.get("probe:position"))


def steer(cows: list[Entity]) -> list[tuple[int, str]]:
    """Gives more intents than one batch holds."""
    with Intents() as intents:
        for z in range(5000):
            intents.place(cows[0], Vec3(3, 0, z), 0)
        intents.go(cows[0], Vec3(0, 0, 0), 5)
        intents.halt(cows[0])
        intents.look(cows[0], Vec3(9, 0, 4999))
        intents.halt(Entity(999))
        intents.go(cows[1], Vec3(5, 0, 15), 5, within=2)
    return [(who, error.code) for who, error in intents.refused]


def skip(cows: list[Entity], until: list[int]) -> None:
    cows[0].skip_until(until[0])
    with Intents() as intents:
        intents.skip_until(cows[1], until[1])


def refuse(_: Call) -> None:
    raise refusal("not today")


def crash(_: Call) -> None:
    raise ValueError("the bowl is empty")
