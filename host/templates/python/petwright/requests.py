"""Using another guest's commands and published rows."""

import json
from collections.abc import Callable

from . import check, host, log
from .errors import Failure, Refusal, place_of_caller
from .handlers import Reply, handler, registered
from .values import Json

Then = Callable[[Json], object] | None
Otherwise = Callable[[Failure], object] | None


def request(guest: str, command: str, args: Json = None, then: Then = None, otherwise: Otherwise = None) -> None:
    """Runs another guest's command after this call, or once it loads. Without `otherwise`, a failure is logged."""
    _send(host.requests.send_when_loaded, guest, command, args, _reply(then, otherwise))


def request_now(guest: str, command: str, args: Json = None, then: Then = None, otherwise: Otherwise = None) -> None:
    """As `request`, but it fails with `unavailable` if the guest isn't loaded."""
    _send(host.requests.send, guest, command, args, _reply(then, otherwise))


def _send(send: Callable[[str, str, str], int], guest: str, command: str, args: Json, reply: Reply) -> None:
    ticket = send(check.text(guest, "guest"), check.text(command, "command"), check.json(args, "args"))
    registered.replies[ticket] = reply


def _reply(then: Then, otherwise: Otherwise) -> Reply:
    # By the time of the reply, the line that made the request is no longer on the stack.
    place = place_of_caller()
    if then is not None:
        then = handler(then, "then", place)
    if otherwise is not None:
        return Reply(then, handler(otherwise, "otherwise", place))
    return Reply(then, lambda failure: log_unless_gone(failure, place))


def log_unless_gone(failure: Failure, place: str) -> None:
    """The world may have moved on since an event or a request, so a missing entity is no mistake."""
    if failure.code != "gone":
        log.error(failure.message + place)


def parse_theirs(text: str, what: str) -> Json:
    """What another guest wrote is no reason for this one to fault."""
    try:
        return json.loads(text)
    except ValueError:
        raise Refusal(Failure("invalid", f"{what} isn't JSON")) from None


def query(guest: str, prefix: str) -> list[tuple[str, Json]]:
    """The rows with this prefix, of those that a loaded guest publishes."""
    rows = host.requests.query(check.text(guest, "guest"), check.text(prefix, "prefix"))
    return [(key, parse_theirs(text, f"the row `{key}` of `{guest}`")) for key, text in rows]
