"""Text for the operator. Each adds one `log` event to the trace."""

from . import check, host


def debug(text: str) -> None:
    host.log.write(host.log.Level.DEBUG, check.text(text, "text"))


def info(text: str) -> None:
    host.log.write(host.log.Level.INFO, check.text(text, "text"))


def warn(text: str) -> None:
    host.log.write(host.log.Level.WARN, check.text(text, "text"))


def error(text: str) -> None:
    host.log.write(host.log.Level.ERROR, check.text(text, "text"))
