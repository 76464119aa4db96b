"""What the guest wants to be called for, and the events that it adds."""

from collections.abc import Callable
from dataclasses import dataclass, field

from . import check, host
from .entity import Entity
from .errors import Failure
from .values import Json, Pattern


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


registered = Registered()


def on_tick(run: Callable[[int], object]) -> None:
    """Runs on each tick, with the clock. There are 20 ticks in a second."""
    registered.tickers.append(check.function(run, "run"))


def on_stop(run: Callable[[str], object]) -> None:
    """Runs last, except after a fault or a crash, with `unload`, `reload` or `shutdown`."""
    registered.stoppers.append(check.function(run, "run"))


def on_event(event: str, pattern: Pattern, run: Callable[[Event], object]) -> None:
    """Runs for each such event whose subject matches the pattern."""
    subscription = host.events.listen(check.text(event, "event"), check.json_object(pattern, "pattern"))
    registered.listeners[subscription] = check.function(run, "run")


def on_command(command: str, run: Callable[[Call], Json]) -> None:
    """Implements a command that the manifest declares."""
    registered.commands[check.text(command, "command")] = check.function(run, "run")


def callback(provider: str, name: str, run: Callable[[Json], Json]) -> Json:
    """Lets another guest call `run`. Returns the handler to put in a request to that guest."""
    registered.callbacks[check.text(provider, "provider"), check.text(name, "name")] = check.function(run, "run")
    return {"callback": name}


def consume() -> None:
    """While handling `used`: neither the remaining guests nor the world will see this click."""
    host.events.consume()


def emit(event: str, **keys: Json) -> None:
    """Adds an event that the manifest declares to the trace."""
    host.events.emit(check.text(event, "event"), check.json(keys, "keys"))
