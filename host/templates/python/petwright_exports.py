"""The WIT's exports. They hand each of the host's calls to what `guest.py` registered."""

import json
import os
import random
import sys
import traceback
from collections.abc import Callable
from functools import wraps
from typing import ParamSpec, TypeVar

from componentize_py_types import Err, Result
from wit_world import exports
from wit_world.exports import commands, lifecycle, listener
from wit_world.imports import log, types

import guest
from petwright import Call, Entity, Event, Start, refusal, registered

Params = ParamSpec("Params")
Returned = TypeVar("Returned")


def faults_on_exception(export: Callable[Params, Returned]) -> Callable[Params, Returned]:
    """Reports any exception but a refusal and then traps, so that the host starts a clean instance."""

    @wraps(export)
    def run(*args: Params.args, **kwargs: Params.kwargs) -> Returned:
        try:
            return export(*args, **kwargs)
        except Err:
            raise
        except BaseException as error:
            # `traceback.print_exc` would import modules and open the source, and there are no files.
            for frame, line in traceback.walk_tb(error.__traceback__):
                file = os.path.basename(frame.f_code.co_filename)
                if file != "petwright_exports.py":
                    print(f"{file}:{line} in {frame.f_code.co_qualname}", file=sys.stderr)
            log.last_words(f"{type(error).__name__}: {error}")
            os.abort()

    return run


class Lifecycle(exports.Lifecycle):
    @faults_on_exception
    def declare(self) -> str:
        return json.dumps(guest.MANIFEST)

    @faults_on_exception
    def start(self, cause: str, config: str) -> None:
        # The build froze the generator's state. This seeds it from the run's seed.
        random.seed(os.urandom(16))
        try:
            guest.start(Start(cause, json.loads(config)))
        except Err as refused:
            raise Err(lifecycle.StartError(refused.value.message, None)) from None

    @faults_on_exception
    def stop(self, cause: str) -> None:
        for run in registered.stoppers:
            run(cause)


class PackedTicker(exports.PackedTicker):
    @faults_on_exception
    def tick(self, now: int, tables: list[bytes]) -> None:
        registered.tables = tables
        for run in registered.tickers:
            run(now)


class Listener(exports.Listener):
    @faults_on_exception
    def handle(self, events: list[listener.Event]) -> None:
        for event in events:
            details = json.loads(event.details or "{}")
            try:
                registered.listeners[event.subscription](Event(some(event.subject), some(event.other), details))
            except Err as refused:
                log_unless_gone(refused.value)


class Commands(exports.Commands):
    @faults_on_exception
    def call(self, command: str, args: str, caller: commands.Caller) -> str:
        run = registered.commands.get(command)
        if run is None:
            raise refusal(f"`{command}` is declared but not implemented")
        return json.dumps(run(Call(json.loads(args), caller.owner, caller.is_guest, some(caller.player))))


class Callbacks(exports.Callbacks):
    @faults_on_exception
    def call_back(self, provider: str, callback: str, message: str) -> str:
        run = registered.callbacks.get((provider, callback))
        if run is None:
            raise refusal(f"there is no callback `{callback}` for `{provider}`")
        return json.dumps(run(json.loads(message)))

    @faults_on_exception
    def reply(self, ticket: int, outcome: Result[str, types.Error]) -> None:
        then = registered.replies.pop(ticket, None)
        if isinstance(outcome, Err):
            log_unless_gone(outcome.value)
        elif then:
            try:
                then(json.loads(outcome.value))
            except Err as refused:
                log_unless_gone(refused.value)


def some(entity: int | None) -> Entity | None:
    return Entity(entity) if entity else None


def log_unless_gone(error: types.Error) -> None:
    """The world may have moved on since an event or a request, so a missing entity is no mistake."""
    if error.code != "gone":
        log.write(log.Level.ERROR, error.message)
