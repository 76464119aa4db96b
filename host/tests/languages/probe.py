"""Tries the helper, and what Python's own library can reach. The scenarios beside it hold the expectations."""

import random
import socket
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from functools import partial
from typing import TypeVar

import mistakes
import petwright
from petwright import (
    Call,
    Entity,
    Failure,
    Intents,
    Json,
    Refusal,
    Start,
    Table,
    Vec3,
    World,
    attempt,
    callback,
    consume,
    emit,
    guard,
    item_matches,
    life,
    log,
    now,
    on_command,
    on_event,
    on_stop,
    on_tick,
    petting,
    query,
    refusal,
    registry,
    request,
    request_now,
    rows,
    species,
    store,
    unguard,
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

T = TypeVar("T")


def must(found: T | None) -> T:
    if not found:
        raise refusal("the scenario names something that isn't there")
    return found


def entity(label: str) -> Entity:
    return must(Entity.find(label))


def world(name: str) -> World:
    return must(World.find(name))


def entry(key: str) -> registry.Entry:
    return next(found for found in registry.entries("probe/news") if found.key == key)


def tell(what: Json) -> None:
    emit("probed", what=what)


def tell_code(failure: Failure) -> None:
    tell(failure.code)


@dataclass
class Opened:
    id: Entity
    world: World
    at: Vec3
    health: float


opened: Iterable[Opened] = ()


def open_table(pattern: Json) -> None:
    global opened
    opened = Table(Opened, pattern)


def try_to(what: str, details: Json) -> bool:
    readers: dict[str, Callable[[Json], object]] = {"who": entity, "target": entity, "world": world, "at": Vec3._make}
    return attempt(what, **{**details, **{key: read(details[key]) for key, read in readers.items() if key in details}})


def place_all(labels: list[str], at: Json, yaw: float) -> Json:
    with Intents() as intents:
        for label in labels:
            intents.place(entity(label), Vec3(*at), yaw)
    return [(who, failure.code) for who, failure in intents.refused]


def add_rules() -> None:
    petting.add_rule("Npc", "ham", lambda target: target.label() == "ham")
    petting.add_rule("Hand", "brush", lambda item: item == "brush")
    petting.add_rule("Hand", "comb", {"item": "comb"})


def subscribe() -> None:
    def can_pet(pet: petting.Petting) -> Json:
        return not pet.patter.get("sneaking") or {"cancel": f"{pet.target_label} is shy"}

    petting.subscribe("CanPet", "shy", can_pet, filter={"kind": "pig"})
    petting.subscribe(
        "PetStart", "tell", lambda pet: tell(["PetStart", pet.patter, pet.target, pet.mode]), target_kind="Npc"
    )
    petting.subscribe(
        "PetEnd",
        "tell",
        lambda pet: tell(["PetEnd", pet.patter_label, pet.target_label, pet.reason]),
        filter=lambda target: target.kind() == "pig",
    )


def add_activity() -> None:
    life.add_activity(
        name="rolling",
        need="itch",
        block="moss",
        length="2s",
        needs={"itch": -100},
        urgency="errand",
        wants=lambda it: it.pet.label() == "rex" and {"why": f"{it.pet_label} itches"},
        on_start=lambda it: tell(["start", it.activity, it.pet, it.block]),
        on_end=lambda it: tell(["end", it.activity, it.pet_label, it.finished]),
    )


def catch() -> str:
    try:
        return Entity(999).label()
    except Refusal as refused:
        return refused.code


def wrong_argument() -> None:
    entity("daisy").go(Vec3(0, 0, 0), "fast")  # type: ignore[arg-type]


def crash() -> None:
    raise ValueError("the bowl is empty")


# The commands of conformance.json. Each is given the items of `args`.
CONFORMANCE: dict[str, Callable[..., Json]] = {
    "log.write": lambda level, text: getattr(log, level)(text),
    "log.last-words": crash,
    "world.now": now,
    "world.random": lambda: [first := petwright.random(), first != petwright.random()],
    "world.names": lambda: [each.name() for each in World.all()],
    "world.sky": lambda name: world(name).sky(),
    "world.species": lambda id: next(each for each in species() if each["id"] == id),
    "world.block": lambda name, at: world(name).block(Vec3(*at)),
    "world.set-block": lambda name, at, *rest: world(name).set_block(Vec3(*at), *rest),
    "world.block-matches": lambda name, at, kinds: world(name).block_matches(Vec3(*at), kinds),
    "world.item-matches": item_matches,
    "world.find-blocks": lambda name, near, *rest: world(name).find_blocks(Vec3(*near), *rest),
    "world.is-under-sky": lambda name, at: world(name).is_under_sky(Vec3(*at)),
    "world.attempt": try_to,
    "rules.guard": guard,
    "rules.unguard": unguard,
    "entity.attribute": lambda who, attribute: entity(who).get(attribute),
    "entity.get": lambda who, attribute: [entity(who).get(attribute)],
    "entity.set": lambda who, attribute, value: entity(who).set(attribute, value),
    "get-numbers": lambda who, attribute: [entity(who).get_numbers(attribute).get(name) for name in "xy"],
    "set-numbers": lambda who, attribute, numbers: entity(who).set_numbers(attribute, numbers),
    "entity.find": lambda label: [Entity.find(label)],
    "entity.kind": lambda who: entity(who).kind(),
    "entity.body-of": lambda who: vars(entity(who).body()),
    "entity.matches": lambda who, pattern: entity(who).matches(pattern),
    "entity.all": Entity.all,
    "entity.nearest": lambda name, near, *rest: world(name).nearest(Vec3(*near), *rest),
    "entity.has-permission": lambda who, permission: entity(who).has_permission(permission),
    "entity.spawn": lambda name, label, kind, at, options: world(name).spawn(label, kind, Vec3(*at), **options),
    "entity.remove": lambda who, reason: entity(who).remove(reason),
    "entity.give": lambda who, item, count: entity(who).give(item, count),
    "sight.in-line": lambda who, distance: entity(who).in_line(distance),
    "motion.go": lambda who, to, *rest: entity(who).go(Vec3(*to), *rest),
    "motion.halt": lambda who: entity(who).halt(),
    "motion.look": lambda who, at: entity(who).look(Vec3(*at)),
    "motion.place": lambda who, at, yaw: entity(who).place(Vec3(*at), yaw),
    "motion.steer": place_all,
    "motion.teleport": lambda who, to, name=None: entity(who).teleport(Vec3(*to), name and world(name)),
    "motion.is-clear": lambda who, to: entity(who).is_clear(Vec3(*to)),
    "motion.nearest-reachable": lambda who, goals, within: [entity(who).nearest_reachable(goals, within)],
    "motion.spot-beside": lambda who, preferred, needs: [entity(who).spot_beside(Vec3(*preferred), **needs)],
    "motion.foothold": lambda who, near: [entity(who).foothold(Vec3(*near))],
    "motion.leap": lambda who, to: entity(who).leap(Vec3(*to)),
    "motion.nearest-outdoors": lambda who, floors, at, far: [entity(who).nearest_outdoors(floors, Vec3(*at), far)],
    "motion.hazard": lambda who, at: [entity(who).hazard(Vec3(*at))],
    "motion.nearest-safe": lambda who, at, far, options={}: [entity(who).nearest_safe(Vec3(*at), far, **options)],
    "leases.take": lambda who, priority, ticks: entity(who).borrow(priority, ticks),
    "leases.give-back": lambda who: entity(who).give_back(),
    "leases.insist": lambda who, *priority: entity(who).insist(*priority),
    "tables.open": open_table,
    "tables.skip": lambda who, ticks: entity(who).skip_until(now() + ticks),
    "table": lambda: [[row.id, row.world, row.at, row.health] for row in opened],
    "events.listen": lambda event, pattern: on_event(
        event, pattern, lambda it: tell([it.subject, it.other, it.details])
    ),
    "events.consume": lambda: on_event("used", {}, lambda _: consume()),
    "events.emit": lambda event, keys: emit(event, **keys),
    "events.sound": lambda who, sound: entity(who).sound(sound),
    "events.particle": lambda who, particle: entity(who).particle(particle),
    "events.message": lambda who, key, text: entity(who).message(key, text),
    "events.dialog": lambda who, form: entity(who).dialog(form),
    "rows.get": lambda key: [rows.get(key)],
    "rows.set": lambda key, value=None: rows.set(key, value),
    "rows.scan": rows.scan,
    "store.get": lambda key: asdict(store.get(key)),
    "store.merge": store.merge,
    "store.put": store.put,
    "store.unwatch": store.unwatch,
    "store-update": lambda key, more: store.update(key, lambda value: {"coins": value["coins"] + more}),
    "registry.put": lambda topic, key, data, options={}: registry.put(topic, key, data, **options),
    "registry.remove": lambda topic, key, options={}: registry.remove(topic, key, **options),
    "registry.clear": lambda provider, options={}: registry.clear(provider, **options),
    "registry.clear-all": registry.clear_all,
    "registry.entries": lambda topic: [[it.owner, it.key, it.priority, it.data] for it in registry.entries(topic)],
    "registry.is-loaded": registry.is_loaded,
    "registry.holds-for": lambda key, who: entry(key).holds_for(entity(who)),
    "registry.holds-for-value": lambda key, value: entry(key).holds_for_value(value),
    "registry.ask": lambda key, name, question: [entry(key).ask(name, question)],
    "registry.notify": lambda key, name, notice: registry.notify(
        [entry(key).recipient(name), registry.traced("probed", what="notified")], notice
    ),
    "requests.send": partial(request_now, then=tell, otherwise=tell_code),
    "requests.send-when-loaded": partial(request, then=tell, otherwise=tell_code),
    "requests.query": query,
    "petting.add-kind": lambda kind, options: petting.add_kind(kind, **options),
    "petting.remove-kind": petting.remove_kind,
    "petting.add-rule": add_rules,
    "petting.remove-rule": petting.remove_rule,
    "petting.subscribe": subscribe,
    "petting.unsubscribe": petting.unsubscribe,
    "petting.refuse": petting.refuse,
    "petting.clear": petting.clear,
    "petting.sessions": lambda who: [
        [it.patter, it.target, it.source, now() - it.started_tick] for it in petting.sessions(entity(who))
    ],
    "petting.apply": lambda patter, who, options={}: petting.apply(entity(patter), entity(who), **options, then=tell),
    "petting.release": lambda patter, who: petting.release(entity(patter), entity(who), then=tell),
    "petting.may-touch": lambda patter, who: petting.may_touch(entity(patter), entity(who), lambda: tell("may touch")),
    "petting.may-hold": lambda patter, who: petting.may_hold(entity(patter), entity(who), lambda: tell("may hold")),
    "petting.request": partial(petting.request, then=tell),
    "life.add-need": lambda need: life.add_need(**need),
    "life.add-furniture": lambda furniture: life.add_furniture(**furniture),
    "life.add-food": lambda food: life.add_food(**food),
    "life.add-activity": add_activity,
    "life.remove": partial(life.remove, then=tell),
    "life.additions": lambda: life.additions(tell),
    "life.needs": lambda who: life.needs(entity(who)),
    "life.status": lambda who: life.status(entity(who), tell),
    "life.order": lambda who, order: life.order(entity(who), order),
    "life.rest-spot": lambda who, at: life.rest_spot(entity(who), Vec3(*at), tell),
    "life.adjust": lambda who, needs: life.adjust(entity(who), needs, tell),
    "life.doing": lambda who, doing: life.doing(entity(who), **doing),
    "catch": catch,
    "wrong-argument": wrong_argument,
}

OTHERS = """
    entity.label print sleep random copy rows nearest find form steer skip
    refuse stale crash forgotten mistakes stale-tick open connect fault shown unset
"""
MANIFEST = {
    "name": "probe",
    "fuel": {"base": 200_000_000},
    "grants": ["blocks", "spawn", "entities", "store"],
    "config": {"type": "object", "properties": {"word": {"type": "string"}}},
    "claims": [{"pattern": {"kind": "cow"}, "priority": 0}],
    "attributes": {
        **{name: {"holds": {"type": name.removeprefix("probe:")}} for name in [*COPIES, "probe:position"]},
        "probe:numbers": {"holds": {"type": "numbers", "min": 0, "max": 9}},
    },
    "blocks": {"probe:griddle": {"traits": ["harmful"]}, "probe:shelf": {"bottom": 0.25, "top": 0.5}},
    "item_traits": {"probe:kibble": ["food"]},
    "events": {"probed": {"keys": ["what"]}},
    "commands": {name: {} for name in [*CONFORMANCE, *OTHERS.split()]},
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

    for name, run in CONFORMANCE.items():
        on_command(name, partial(spread, run))
    on_command("entity.label", lambda call: must(call.player).label())

    on_command("print", say)
    on_command("sleep", sleep)
    on_command("random", lambda _: random.random())
    on_command("copy", copy)
    on_command("rows", lambda _: [[cow.id.label(), cow.at.z, cow.owner and cow.owner.id.label()] for cow in cows])
    on_command("nearest", lambda call: call.player and [cow.label() for cow in call.player.nearest(9, {"kind": "cow"})])
    on_command("find", lambda call: (found := Entity.find(call.args)) and found.kind())
    on_command("form", lambda call: must(call.player).dialog(FORM))
    on_command("steer", lambda _: steer([cow.id for cow in cows]))
    on_command("skip", lambda call: skip([cow.id for cow in cows], call.args))
    on_command("refuse", refuse)
    on_command("mistakes", lambda call: mistakes.sweep(entity("daisy"), *call.args))
    on_command("shown", lambda _: mistakes.shown(entity("daisy")))
    on_command("unset", lambda _: mistakes.tell_unset())
    mistakes.give_fault()
    on_command("stale-tick", lambda _: on_tick(lambda _: Entity(999).label()))
    on_command("stale", lambda _: Entity(999).label())
    on_command("crash", lambda _: crash())
    on_command("open", lambda _: open("guest.py").read())
    on_command("connect", lambda _: socket.socket().fileno())


def spread(run: Callable[..., Json], call: Call) -> Json:
    return run(*call.args or [])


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
    return [(int(who), error.code) for who, error in intents.refused]


def skip(cows: list[Entity], until: list[int]) -> None:
    cows[0].skip_until(until[0])
    with Intents() as intents:
        intents.skip_until(cows[1], until[1])


def refuse(_: Call) -> None:
    raise refusal("not today")
