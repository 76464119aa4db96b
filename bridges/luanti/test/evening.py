"""What a scene can do and see, in the player's terms."""

import math
import re
import signal
import time
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from stage import Failure, Stage, expect, until

AWAY, BACK = "The pet host is away", "The pet host is back"


class Evening(Stage):
    def objects(self) -> list[dict[str, Any]]:
        return self.ask("objects") or []

    def pet(self, name: str) -> dict[str, Any]:
        found = until(f"{name} is there", lambda: [each for each in self.objects() if each["name"] == name])
        expect(f"objects called {name}", len(found), 1)
        return found[0]

    def see_only(self, *names: str) -> None:
        wanted = sorted(names)
        until(f"the objects are {wanted}", lambda: sorted(o["name"] for o in self.objects()), lambda s: s == wanted)

    def see_near(self, name: str, at: tuple[float, float, float], distance: float) -> None:
        until(f"{name} is near {at}", lambda: self.pet(name)["at"], lambda seen: math.dist(seen, at) <= distance)

    def see_items(self, *items: str) -> None:
        until(f"the player has {items}", lambda: tuple(self.ask("player").get("items") or ()), lambda s: s == items)

    def see_infotext(self, at: tuple[int, int, int], text: str) -> None:
        until(f"{at} says {text}", lambda: self.ask("node", at)["infotext"], lambda seen: text in seen)

    def chat(self) -> list[str]:
        return self.ask("heard", "chat") or []

    def hear(self, text: str, since: int) -> str:
        def lines() -> list[str]:
            return self.chat()[since:]

        heard = until(f"the player is told `{text}`", lines, lambda seen: any(text in line for line in seen))
        return next(line for line in heard if text in line)

    def say(self, line: str, answer: str) -> str:
        since = len(self.chat())
        self.ask("say", line)
        return self.hear(answer, since)

    def status(self, name: str, key: str) -> int | None:
        found = re.search(rf"{key} (\d+)", self.say("/pet mine", f"{name} ("))
        return int(found[1]) if found else None

    def settle(self) -> None:
        """Waits until the host has answered whatever was done before now, and the game has acted on the answer."""
        for _ in range(2):
            self.say("/pet list", "You may choose")

    def open_form(self, action: Callable[[], object]) -> str:
        self.ask("forget", "form")
        action()
        return str(until("a form opens", lambda: self.ask("heard", "form"))["spec"])

    def complaints(self, expected: str) -> list[str]:
        """The server's warnings and errors, but for the host's being away and where the engine is installed."""
        lines = [line for line in self.log("server").splitlines() if re.search("ERROR|WARNING", line)]
        return [line for line in lines if not re.search(f"HTTPFetch|The host is away|system-wide|{expected}", line)]

    def kill_host(self) -> int:
        since = len(self.chat())
        self.stop("host", signal.SIGKILL)
        self.hear(AWAY, since)
        return since


E = TypeVar("E", bound=Evening)


def perform(scenes: Sequence[Callable[[E], None]], game: E) -> int:
    """Plays the scenes until one fails, and returns the exit status."""
    for scene in scenes:
        title, began = scene.__name__.replace("_", " "), time.monotonic()
        try:
            scene(game)
        except Failure as failure:
            for name in ("client", "host", "server"):
                print(f"--- the {name}'s log ends:", *game.log(name).splitlines()[-20:], sep="\n")
            print(f"FAILED {title}: {failure}")
            return 1
        print(f"ok {title} ({time.monotonic() - began:.0f} s)", flush=True)
    return 0
