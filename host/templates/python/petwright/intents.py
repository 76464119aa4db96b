"""Moving many entities in one call. `steer`, in wit/motion.wit, gives the layout."""

from array import array

from . import check, host
from .entity import Entity
from .errors import Failure
from .values import Handle, Vec3

_GO, _HALT, _LOOK, _PLACE, _SKIP = range(5)
_NUMBERS_PER_INTENT = 7
_NUMBERS_PER_BATCH = 1024 * _NUMBERS_PER_INTENT


class Intents:
    """Gathers `Entity.go` and its like into batches, which is quicker for a tick that moves many entities.

    Use it in a `with`, by the end of which they have all been done, in order. Those that were refused are
    then in `refused`.
    """

    def __init__(self) -> None:
        self.refused: list[tuple[Entity, Failure]] = []
        self._waiting = array("d")

    def __enter__(self) -> "Intents":
        return self

    def __exit__(self, *_: object) -> None:
        for start in range(0, len(self._waiting), _NUMBERS_PER_BATCH):
            batch = self._waiting[start : start + _NUMBERS_PER_BATCH]
            for index, error in host.motion.steer(batch.tobytes()):
                self.refused.append((Entity(batch[index * _NUMBERS_PER_INTENT + 1]), error))
        del self._waiting[:]

    def go(self, who: Entity, to: Vec3, speed: float, within: float = 0) -> None:
        try:
            x, y, z = to
            if isinstance(speed, Handle) or isinstance(within, Handle):
                raise TypeError
            self._waiting.fromlist([_GO, who, x, y, z, speed, within])
        except (TypeError, ValueError):
            _name_the_mistake(who, {"to": to}, {"speed": speed, "within": within})
            raise

    def halt(self, who: Entity) -> None:
        self._waiting.fromlist([_HALT, check.instance(who, "who", Entity), 0, 0, 0, 0, 0])

    def look(self, who: Entity, at: Vec3) -> None:
        try:
            x, y, z = at
            self._waiting.fromlist([_LOOK, who, x, y, z, 0, 0])
        except (TypeError, ValueError):
            _name_the_mistake(who, {"at": at}, {})
            raise

    def place(self, who: Entity, at: Vec3, yaw: float) -> None:
        """Puts it somewhere, with no path and no event."""
        try:
            x, y, z = at
            if isinstance(yaw, Handle):
                raise TypeError
            self._waiting.fromlist([_PLACE, who, x, y, z, yaw, 0])
        except (TypeError, ValueError):
            _name_the_mistake(who, {"at": at}, {"yaw": yaw})
            raise

    def skip_until(self, who: Entity, tick: int) -> None:
        self._waiting.fromlist([_SKIP, check.instance(who, "who", Entity), 0, 0, 0, check.u53(tick, "tick"), 0])


def _name_the_mistake(who: object, positions: dict[str, object], numbers: dict[str, object]) -> None:
    """Checking only after a refusal keeps the usual case quick. The array would take a `Handle` for a number."""
    check.instance(who, "who", Entity)
    for name, value in positions.items():
        check.position(value, name)
    for name, value in numbers.items():
        check.number(value, name)
