"""What the guest wants to be called for, and the events that it adds."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

from . import check, host
from .entity import Entity
from .errors import Failure, place_of_caller
from .values import Json, Pattern

Params = ParamSpec("Params")
Result = TypeVar("Result")


@dataclass
class Start:
    cause: str
    """`load`, `reload`, `fault` or `restart`."""
    config: Json
    """It fits the manifest's `config` schema."""


@dataclass
class Event:
    """`listen` in wit/subscriptions.wit says what each field holds for each event."""

    subject: Entity | None
    other: Entity | None
    details: Json


@dataclass
class Call:
    args: Json
    owner: str
    is_guest: bool
    player: Entity | None


@dataclass
class Reply:
    then: Callable[[Json], object] | None
    otherwise: Callable[[Failure], object]


@dataclass
class Registered:
    """What `petwright_exports` hands the host's calls to."""

    tables: list[bytes] = field(default_factory=list)
    tickers: list[Callable[[int], object]] = field(default_factory=list)
    stoppers: list[Callable[[str], object]] = field(default_factory=list)
    listeners: dict[int, Callable[[Event], object]] = field(default_factory=dict)
    commands: dict[str, Callable[[Call], Json]] = field(default_factory=dict)
    callbacks: dict[tuple[str, str], Callable[[Json], Json]] = field(default_factory=dict)
    replies: dict[int, Reply] = field(default_factory=dict)
    running: str = ""
    """Where the running handler was given, for a fault that has no line of its own."""


registered = Registered()


def handler(run: Callable[Params, Result], name: str, place: str | None = None) -> Callable[Params, Result]:
    """Checks a function that the guest gives, and wraps it to note its place and to refuse a coroutine."""
    check.function(run, name)
    given = place_of_caller() if place is None else place

    def handle(*args: Params.args, **kwargs: Params.kwargs) -> Result:
        registered.running = given
        return check.not_async(run(*args, **kwargs))

    return handle


def on_tick(run: Callable[[int], object]) -> None:
    """Runs on each tick, with the clock. There are 20 ticks in a second."""
    registered.tickers.append(handler(run, "run"))


def on_stop(run: Callable[[str], object]) -> None:
    """Runs last, except after a fault or a crash, with `unload`, `reload` or `shutdown`."""
    registered.stoppers.append(handler(run, "run"))


def on_event(event: str, pattern: Pattern, run: Callable[[Event], object]) -> None:
    """Runs for each such event whose subject matches the pattern."""
    subscription = host.events.listen(check.text(event, "event"), check.json_object(pattern, "pattern"))
    registered.listeners[subscription] = handler(run, "run")


def on_command(command: str, run: Callable[[Call], Json]) -> None:
    """Implements a command that the manifest declares."""
    registered.commands[check.text(command, "command")] = handler(run, "run")


def callback(provider: str, name: str, run: Callable[[Json], Json]) -> Json:
    """Lets another guest call `run`. Returns the handler to put in a request to that guest."""
    registered.callbacks[check.text(provider, "provider"), check.text(name, "name")] = handler(run, "run")
    return {"callback": name}


def consume() -> None:
    """While handling `used`: neither the remaining guests nor the world will see this click."""
    host.events.consume()


def emit(event: str, **keys: Json) -> None:
    """Adds an event that the manifest declares to the trace."""
    host.events.emit(check.text(event, "event"), check.json(keys, "keys"))
