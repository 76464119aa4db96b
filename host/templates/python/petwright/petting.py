"""The service `petting`.

Registering makes entries under its topics, so it works whether or not the engine is loaded. Using a key again replaces
what it named. The lower priority number wins.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NotRequired, TypedDict, get_args

from . import check, registry
from .entity import Entity
from .handlers import callback, handler
from .requests import Then, query, request_now
from .values import Json, Pattern

_ENGINE = "petting"
_API_VERSION = 2
_HIGH_PRIORITY = 0
_KIND_KEY = "definition"

Mode = Literal["Tap", "Hold"]
Source = Literal["Local", "Synced", "Manual"]
Reason = Literal["Released", "Timeout", "TargetLost", "Replaced", "WorldUnload", "Manual"]
Hook = Literal["CanPet", "ReachAngle", "PetStart", "PetHold", "PetEnd"]
Rule = Literal["Npc", "Player", "PlayerRequirement", "Hand"]
TargetKind = Literal["Player", "Npc"]

Predicate = Pattern | Callable[[Entity], bool]
"""A pattern, which costs no call, or a function, which may only read."""


class Definition(TypedDict, total=False):
    display_name: str
    allow_world_pet: bool
    show_chat_button: bool
    button_text: str


class Outcome(TypedDict):
    applied: bool
    code: str
    reason: NotRequired[str]


@dataclass
class Petting:
    """What a hook's function sees."""

    patter: Entity
    target: Entity
    """By the end it may have gone."""
    patter_label: str
    target_label: str
    source: Source
    tick: int
    issuer: str
    """The owner that applied the pet."""
    mode: Mode | None
    """For `PetStart`."""
    reason: Reason | None
    """For `PetEnd`."""


@dataclass
class Session:
    patter: Entity
    target: Entity
    source: Source
    issuer: str
    started_tick: int
    last_refresh_tick: int


def _hook_topic(hook: Hook) -> str:
    return f"{_ENGINE}/hook/{check.one_of(hook, 'hook', get_args(Hook))}"


def _rule_topic(rule: Rule) -> str:
    return f"{_ENGINE}/rule/{check.one_of(rule, 'rule', get_args(Rule))}"


def _kind_topic(kind: str) -> str:
    """The kind is spelt here as the host spells species."""
    folded = check.text(kind, "kind").strip().lower().replace("-", "_").replace(" ", "_")
    return f"{_ENGINE}/kind/{folded.removeprefix('minecraft:')}"


def _checked_definition(definition: Definition | None) -> Json:
    """The engine passes over an entry that it can't read, so a mistake must be caught here."""
    types = Definition.__annotations__
    for key, value in check.mapping(definition or {}, "definition").items():
        check.instance(value, f"definition.{key}", types[check.one_of(key, "definition's key", types)])
    return definition or {}


def _put(topic: str, key: str, data: Json, priority: int, predicate: Pattern | Callable[[Any], bool] | None) -> None:
    """Makes an entry, with its predicate as the entry's condition or as a callback."""
    if not callable(predicate):
        return registry.put(topic, key, data, priority=priority, condition=predicate)
    name = f"{topic} {key} predicate"
    holds = handler(predicate, "predicate")
    callback(_ENGINE, name, lambda subject: bool(holds(subject.get("item") or Entity(subject["id"]))))
    registry.put(topic, key, {**data, "predicate": name}, priority=priority)


def add_kind(kind: str, *, definition: Definition | None = None, priority: int = 100) -> None:
    """Makes a species pettable, and any that is `like` it. Doing so again changes only the definition."""
    topic = _kind_topic(kind)
    earlier = registry.entries(topic)
    data = {"definition": _checked_definition(definition)}
    _put(topic, _KIND_KEY, data, earlier[0].priority if earlier else priority, None)


def remove_kind(kind: str) -> bool:
    return registry.remove(_kind_topic(kind), _KIND_KEY)


def add_rule(
    rule: Rule,
    key: str,
    predicate: Pattern | Callable[[Any], bool],
    *,
    definition: Definition | None = None,
    priority: int = 100,
) -> None:
    """A `Hand` rule's function is given the item's name, and any other the target. `definition` is for `Npc`."""
    if not callable(predicate):
        check.mapping(predicate, "predicate")
    _put(_rule_topic(rule), key, {"definition": _checked_definition(definition)}, priority, predicate)


def remove_rule(rule: Rule, key: str) -> bool:
    return registry.remove(_rule_topic(rule), key)


def subscribe(
    hook: Hook,
    key: str,
    run: Callable[[Petting], Json],
    *,
    priority: int = 100,
    target_kind: TargetKind | None = None,
    filter: Predicate | None = None,
) -> None:
    """`CanPet` answers with a bool or `{"cancel": reason}`, and `ReachAngle` with a number or `None`."""
    topic = _hook_topic(hook)
    check.function(run, "run")
    if target_kind is not None:
        check.one_of(target_kind, "target_kind", get_args(TargetKind))
    if filter is not None and not callable(filter):
        check.mapping(filter, "filter")

    def handle(message: Json) -> Json:
        answer = check.not_async(run(_petting_of(message)))
        return answer if hook in ("CanPet", "ReachAngle") else None

    called = callback(_ENGINE, f"{hook} {check.text(key, 'key')}", handle)
    _put(topic, key, {"handler": called, "target_kind": target_kind}, priority, filter)


def _petting_of(message: Json) -> Petting:
    patter, target = message["patter"], message["target"]
    return Petting(
        Entity(patter["id"]),
        Entity(target["id"]),
        patter["label"],
        target["label"],
        message["source"],
        message["tick"],
        message["issuer"],
        message.get("mode"),
        message.get("reason"),
    )


def unsubscribe(hook: Hook, key: str) -> bool:
    return registry.remove(_hook_topic(hook), key)


def refuse(key: str, pattern: Pattern, reason: str) -> None:
    """Refuses taps on the targets that match. It needs no callback, so it holds while this guest is faulted."""
    data = {"handler": {"cancel": check.text(reason, "reason")}}
    _put(_hook_topic("CanPet"), key, data, _HIGH_PRIORITY, check.mapping(pattern, "pattern"))


def clear() -> int:
    """Removes all of this guest's kinds, rules and hooks. Returns how many there were."""
    return registry.clear(_ENGINE)


def sessions(target: Entity) -> list[Session]:
    """A target's open sessions. It needs no request, so it works inside a hook too."""
    prefix = f"session/{check.instance(target, 'target', Entity):d}/"
    if not registry.is_loaded(_ENGINE):
        return []
    return [
        Session(
            Entity(row["patter"]["id"]),
            target,
            row["source"],
            row["issuer"],
            row["started_tick"],
            row["last_refresh_tick"],
        )
        for _, row in query(_ENGINE, prefix)
    ]


def request(command: str, args: Sequence[Json], then: Then = None) -> None:
    """Runs one of the engine's commands, with the version put in front of `args`."""
    request_now(_ENGINE, command, [_API_VERSION, *check.each(args, "args", lambda arg, _: arg)], then)


def _pair(patter: Entity, target: Entity) -> list[Entity]:
    return [check.instance(patter, "patter", Entity), check.instance(target, "target", Entity)]


def apply(
    patter: Entity,
    target: Entity,
    *,
    mode: Mode = "Tap",
    source: Source = "Local",
    then: Callable[[Outcome], object] | None = None,
) -> None:
    """A hold is checked only for a living target: ask `may_hold` first, and apply it again every 10 ticks."""
    how = [check.one_of(mode, "mode", get_args(Mode)), check.one_of(source, "source", get_args(Source))]
    request("ApplyPet", [*_pair(patter, target), *how], then)


def release(
    patter: Entity, target: Entity, *, source: Source = "Local", then: Callable[[bool], object] | None = None
) -> None:
    """Ends a session. `then` is given whether one was open."""
    request("EndPet", [*_pair(patter, target), "Released", check.one_of(source, "source", get_args(Source))], then)


def may_touch(patter: Entity, target: Entity, then: Callable[[], object]) -> None:
    """Runs `then` if the patter can pet with what they hold, and the target's definition has `allow_world_pet`.

    The engine leaves both checks to its consumers. With no engine loaded, nothing runs.
    """
    _pair(patter, target)
    then = handler(then, "then")

    def with_hand(is_pet_hand: bool) -> None:
        if is_pet_hand:
            request("GetDefinition", [target], lambda found: found and found["allow_world_pet"] and then())

    if registry.is_loaded(_ENGINE):
        request("IsPetHand", [patter], with_hand)


def may_hold(patter: Entity, target: Entity, then: Callable[[], object]) -> None:
    """As `may_touch`, but it must also pass every check that the engine makes of a tap, except the cooldown."""
    then = handler(then, "then")
    may_touch(patter, target, lambda: request("CanPet", [patter, target], lambda can_pet: can_pet and then()))
