"""Entries under topics, `<provider>/<anything>`: how one guest extends another's service.

With `for_caller`, a function is about the entries of whoever asked for the running command.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from wit_world.imports import registry as wit

from . import check, host
from .entity import Entity
from .requests import parse_theirs
from .values import Json, Pattern


@dataclass
class Recipient:
    """One step of a notice's delivery. `Entry.recipient` and `traced` make them."""

    step: wit.Recipient


@dataclass
class Entry:
    """One owner's entry. Its methods are for the topic's provider."""

    id: int
    owner: str
    key: str
    priority: int
    data: Json

    def holds_for(self, entity: Entity) -> bool:
        """Whether an entity meets its condition, if it has one."""
        return host.registry.holds_for(self.id, check.instance(entity, "entity", Entity))

    def holds_for_value(self, value: Json) -> bool:
        return host.registry.holds_for_value(self.id, check.json(value, "value"))

    def ask(self, callback: str, question: Json) -> Json:
        """Calls its owner back now, who may only read. `None` if there is no answer."""
        answer = host.registry.ask(self.id, check.text(callback, "callback"), check.json(question, "question"))
        return None if answer is None else parse_theirs(answer, f"the answer of `{self.owner}`")

    def recipient(self, callback: str) -> Recipient:
        """Its owner's callback that takes a notice."""
        return Recipient(wit.Recipient_Callback((self.id, check.text(callback, "callback"))))


def _whose(for_caller: bool) -> wit.Whose:
    return wit.Whose.CALLERS if check.flag(for_caller, "for_caller") else wit.Whose.OWN


def put(
    topic: str, key: str, data: Json, *, priority: int = 100, condition: Pattern | None = None, for_caller: bool = False
) -> None:
    """Makes an entry, or replaces the one with this key."""
    host.registry.put(
        _whose(for_caller),
        check.text(topic, "topic"),
        check.text(key, "key"),
        check.s32(priority, "priority"),
        None if condition is None else check.json_object(condition, "condition"),
        check.json(data, "data"),
    )


def remove(topic: str, key: str, *, for_caller: bool = False) -> bool:
    """Returns whether it was there."""
    return host.registry.remove(_whose(for_caller), check.text(topic, "topic"), check.text(key, "key"))


def clear(provider: str, *, for_caller: bool = False) -> int:
    """Removes the entries under all of a provider's topics. Returns how many there were."""
    return host.registry.clear(_whose(for_caller), check.text(provider, "provider"))


def clear_all() -> int:
    """Removes everyone's entries under this guest's topics, during a command that the operator asked for."""
    return host.registry.clear_all()


def entries(topic: str) -> list[Entry]:
    """By priority, and then oldest first. A topic's provider sees them all, and any other guest its own."""
    found = host.registry.entries(check.text(topic, "topic"))
    return [Entry(entry.id, entry.owner, entry.key, entry.priority, json.loads(entry.data)) for entry in found]


def is_loaded(owner: str) -> bool:
    return host.registry.is_loaded(check.text(owner, "owner"))


def traced(event: str, **keys: Json) -> Recipient:
    """One of this guest's events, to be added to the trace in its turn."""
    return Recipient(wit.Recipient_Trace((check.text(event, "event"), check.json(keys, "keys"))))


def notify(recipients: Sequence[Recipient], notice: Json) -> None:
    """Tells the recipients, in order, once this call has returned."""
    steps = check.each(recipients, "recipients", lambda item, name: check.instance(item, name, Recipient).step)
    host.registry.notify(steps, check.json(notice, "notice"))
