"""What a scene can do and see, in the player's terms."""

import math
import re
import signal
from collections.abc import Callable
from typing import Any

from stage import Stage, expect, until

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

    def kill_host(self) -> int:
        since = len(self.chat())
        self.stop("host", signal.SIGKILL)
        self.hear(AWAY, since)
        return since
