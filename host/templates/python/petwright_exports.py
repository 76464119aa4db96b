"""The WIT's exports. They hand each of the host's calls to what `guest.py` registered."""

import json
import os
import random
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from componentize_py_types import Err, Result
from wit_world import exports
from wit_world.exports import commands, lifecycle, listener
from wit_world.imports import log

import guest
from petwright import Call, Entity, Event, Failure, Refusal, Start, check, host, refusal
from petwright.errors import OwnRefusal, place_of, place_of_definition, print_traceback
from petwright.handlers import handler, registered
from petwright.requests import log_unless_gone

Params = ParamSpec("Params")
Returned = TypeVar("Returned")


def with_line(refused: Refusal) -> Failure:
    return Failure(check.text(refused.code, "code"), check.text(refused.message + place_of(refused), "message"))


def for_caller(refused: Refusal) -> Failure:
    """A player may read it, so the guest's own words are left as they are."""
    return with_line(Refusal(refused.value) if isinstance(refused, OwnRefusal) else refused)


def for_start(refused: Refusal) -> lifecycle.StartError:
    return lifecycle.StartError(for_caller(refused).message, None)


def guarded(
    wit_error: Callable[[Refusal], object] = with_line,
) -> Callable[[Callable[Params, Returned]], Callable[Params, Returned]]:
    """Returns a refusal as the export's error. Reports any other exception and traps, so the host starts afresh."""

    def decorate(export: Callable[Params, Returned]) -> Callable[Params, Returned]:
        @wraps(export)
        def run(*args: Params.args, **kwargs: Params.kwargs) -> Returned:
            registered.running = ""
            try:
                return export(*args, **kwargs)
            except Refusal as refused:
                raise Err(wit_error(refused)) from None
            except BaseException as error:
                print_traceback(error)
                place = place_of(error) or registered.running
                log.last_words(check.text(f"{type(error).__name__}: {error}{place}", "error"))
                os.abort()

        return run

    return decorate


class Lifecycle(exports.Lifecycle):
    @guarded()
    def declare(self) -> str:
        return json.dumps(guest.MANIFEST)

    @guarded(for_start)
    def start(self, cause: str, config: str) -> None:
        host.connect()
        # The build froze the generator's state. This seeds it from the run's seed.
        random.seed(os.urandom(16))
        handler(guest.start, "start", place_of_definition(guest.start))(Start(cause, json.loads(config)))

    @guarded()
    def stop(self, cause: str) -> None:
        for run in registered.stoppers:
            run(cause)


class PackedTicker(exports.PackedTicker):
    @guarded()
    def tick(self, now: int, tables: list[bytes]) -> None:
        registered.tables = tables
        for run in registered.tickers:
            run(now)


class Listener(exports.Listener):
    @guarded()
    def handle(self, events: list[listener.Event]) -> None:
        for event in events:
            details = json.loads(event.details or "{}")
            try:
                registered.listeners[event.subscription](Event(some(event.subject), some(event.other), details))
            except Refusal as refused:
                log_unless_gone(refused.value, place_of(refused))


class Commands(exports.Commands):
    @guarded(for_caller)
    def call(self, command: str, args: str, caller: commands.Caller) -> str:
        run = registered.commands.get(command)
        if run is None:
            raise refusal(f"`{command}` is declared but not implemented")
        result = run(Call(json.loads(args), caller.owner, caller.is_guest, some(caller.player)))
        return check.json(result, f"the result of {command}")


class Callbacks(exports.Callbacks):
    @guarded()
    def call_back(self, provider: str, callback: str, message: str) -> str:
        run = registered.callbacks.get((provider, callback))
        if run is None:
            raise refusal(f"there is no callback `{callback}` for `{provider}`")
        return check.json(run(json.loads(message)), f"the answer of {callback}")

    @guarded()
    def reply(self, ticket: int, outcome: Result[str, Failure]) -> None:
        # A request made through the raw import has none.
        reply = registered.replies.pop(ticket, None)
        try:
            if not isinstance(outcome, Err):
                if reply and reply.then:
                    reply.then(json.loads(outcome.value))
            elif reply:
                reply.otherwise(outcome.value)
            else:
                log_unless_gone(outcome.value, "")
        except Refusal as refused:
            log_unless_gone(refused.value, place_of(refused))


def some(entity: int | None) -> Entity | None:
    return Entity(entity) if entity else None
