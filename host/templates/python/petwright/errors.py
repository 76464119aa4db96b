"""Refusals, and where in the guest's own files an error came from."""

import os
import sys
import traceback
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import TYPE_CHECKING

from componentize_py_types import Err
from wit_world.imports import types

Failure = types.Error
"""A `code` and a `message`."""

if TYPE_CHECKING:

    class Refusal(Err[Failure]):
        """The host or a guest said no. Uncaught, it fails a command or is logged, and is no fault."""

        code: str
        """Such as `invalid`, `gone`, `denied`, `conflict`, `limit`, `unavailable` or `failed`."""
        message: str

else:
    # The runtime raises `Err` itself, so a subclass would catch nothing.
    Refusal = Err
    Refusal.code = property(lambda refused: refused.value.code)
    Refusal.message = property(lambda refused: refused.value.message)


class OwnRefusal(Refusal):
    """The guest's own refusal, whose words are meant for whoever asked."""


def refusal(message: str, code: str = "failed") -> Refusal:
    """An exception to raise for a command that fails, or a guest that won't start."""
    return OwnRefusal(Failure(str(code), str(message)))


_PROJECT = os.path.dirname(os.path.dirname(__file__)) + "/"


def _file_of(code: CodeType) -> str:
    """From the project's folder. The standard library's files keep their whole paths."""
    return code.co_filename.removeprefix(_PROJECT)


def _is_helper(file: str) -> bool:
    return file.startswith("petwright/") or file == "petwright_exports.py"


def _place(innermost_first: Iterable[tuple[FrameType, int]]) -> str:
    for frame, line in innermost_first:
        file = _file_of(frame.f_code)
        if not file.startswith(("/", "<")) and not _is_helper(file):
            return f" ({file}:{line})"
    return ""


def place_of(error: BaseException) -> str:
    """The guest's file and line, as an ending for the error's message."""
    return _place(reversed(list(traceback.walk_tb(error.__traceback__))))


def place_of_caller() -> str:
    return _place(traceback.walk_stack(sys._getframe(1)))


def place_of_definition(run: object) -> str:
    code = getattr(run, "__code__", None)
    return f" ({_file_of(code)}:{code.co_firstlineno})" if code else ""


def print_traceback(error: BaseException) -> None:
    # `traceback.print_exc` would import modules and open the source, and there are no files.
    for frame, line in traceback.walk_tb(error.__traceback__):
        if not _is_helper(_file_of(frame.f_code)):
            print(f"{_file_of(frame.f_code)}:{line} in {frame.f_code.co_qualname}", file=sys.stderr)
