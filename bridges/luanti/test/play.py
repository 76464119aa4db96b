"""Plays one evening with the mod, and checks what the engine holds.

`play.py PETWRIGHT GUESTS` runs it, where the folder GUESTS holds what `.ci/luanti` builds.
"""

import signal
import sqlite3
import sys
import tempfile
from contextlib import closing
from itertools import product
from pathlib import Path

import modded
from evening import AWAY, BACK, Evening, perform
from stage import expect, until

FOX = "Fi];x,\\ é"
"""A name that would break out of a form's field, if it weren't escaped."""
BOWL, WATER_BOWL = (20, 0, 5), (20, 0, -5)


def the_game_starts_before_the_host(game: Evening) -> None:
    game.start_server()
    game.start_client()
    game.hear(AWAY, 0)
    game.say("/pet choose fox", "needs the pet host")
    until("the map is made", lambda: game.ask("node", (3, -1, -3))["name"], lambda seen: seen == "ground:lawn")
    for y, z in product((0, 1), range(-3, 4)):
        game.ask("set_node", (3, y, z), "ground:rock")
    game.start_host("--config", "life.needs.mood_rate=60")
    game.hear(BACK, 0)


def a_chosen_pet_follows_its_player_round_a_wall(game: Evening) -> None:
    game.say("/pet choose foxx", "did you mean `fox`")
    game.see_only()
    game.say("/pet choose fox", "Your pet is now: Fox")
    game.see_only("Fox")
    game.ask("teleport", (10, -0.5, 0))
    game.see_near("Fox", (10, -0.5, 0), 4.5)
    expect("where it went through the wall", game.ask("heard", "trespass"), None)
    game.ask("walk", (18, -0.5, 0))
    game.see_near("Fox", (18, -0.5, 0), 4.5)
    expect("the height of the fox's feet", round(game.pet("Fox")["at"][1], 2), -0.5)


def the_form_edits_it(game: Evening) -> None:
    height = game.pet("Fox")["height"]
    game.open_form(lambda: game.ask("click", "Fox"))
    game.ask("answer", {"field4": "true"})
    game.ask("answer", {"field1": FOX, "field2": "150", "save": "Save", "quit": "true"})
    fox = game.pet(FOX)
    expect("its growth and glow", (round(fox["height"] / height, 2), fox["glow"]), (1.5, 14))

    spec = game.open_form(lambda: game.ask("say", "/pet edit"))
    expect("the name is escaped in the form", r";Fi\]\;x\,\\ é]" in spec, True)
    since = len(game.chat())
    game.ask("answer", {"field3": "false"})
    game.ask("answer", {"field1": FOX, "field2": "nan", "save": "Save", "quit": "true"})
    game.hear("Scale must be a number from 40 to 160", since)
    if game.ask("has_observers"):
        until("its owner alone sees it", lambda: game.pet(FOX).get("observers"), lambda seen: seen == {"ana": True})
    else:
        game.see_only()
        hints = until("the hidden pet sparkles", lambda: game.ask("heard", "particles"))
        expect("who sees the sparkles", {hint["only_for"] for hint in hints}, {"ana"})

    game.open_form(lambda: game.ask("say", "/pet edit"))
    game.ask("answer", {"field3": "true"})
    game.ask("answer", {"field1": FOX, "field2": "150", "save": "Save", "quit": "true"})
    game.see_only(FOX)
    until("everyone sees it", lambda: game.pet(FOX).get("observers"), lambda seen: seen is None)


def the_form_sends_only_what_was_changed(game: Evening) -> None:
    usual = game.pet(FOX)["height"] / 1.5

    def see_scale(name: str, scale: int) -> None:
        until(f"its scale is {scale}", lambda: round(100 * game.pet(name)["height"] / usual), lambda s: s == scale)

    game.ask("set_privilege", "petwright_admin", True)
    until("the privilege counts", lambda: game.open_form(lambda: game.ask("say", "/pet edit")), lambda s: "1600" in s)
    game.ask("answer", {"field1": "Giant", "field2": "200", "save": "Save", "quit": "true"})
    see_scale("Giant", 200)
    game.ask("set_privilege", "petwright_admin", False)
    see_scale("Giant", 160)
    # The form shows 160, which would replace the 200 in the store if it were sent.
    game.open_form(lambda: game.ask("say", "/pet edit"))
    game.ask("answer", {"field1": FOX, "field2": "160", "save": "Save", "quit": "true"})
    see_scale(FOX, 160)
    game.ask("set_privilege", "petwright_admin", True)
    see_scale(FOX, 200)


def bowls_are_filled_from_the_inventory(game: Evening) -> None:
    for (x, y, z), bowl in ((BOWL, "food_bowl"), (WATER_BOWL, "water_bowl")):
        game.ask("wield", f"petwright:{bowl}")
        game.ask("click_node", (x, y - 1, z))
    game.ask("wield", "petwright:pet_food 3")
    game.ask("click_node", BOWL)
    game.see_infotext(BOWL, "Servings: 1")
    game.see_items("petwright:pet_food 2")
    game.ask("wield", "ground:full_pail")
    game.ask("click_node", WATER_BOWL)
    game.see_infotext(WATER_BOWL, "Servings: 4")
    game.see_items("ground:pail")
    game.ask("wield", "")


def a_dog_is_adopted_and_petted(game: Evening) -> None:
    game.say("/pet adopt dog Rex", "Rex is yours")
    game.say("/pet order stay rex", "Rex will stay")
    game.ask("teleport", game.pet("Rex")["at"])
    mood = until("its mood sinks", lambda: game.status("Rex", "mood") or 100, lambda seen: seen < 98)
    bursts = len(game.ask("heard", "particles") or [])
    game.ask("click", "Rex")
    hearts = until("hearts rise", lambda: (game.ask("heard", "particles") or [])[bursts:])
    expect("who sees the hearts", hearts[0]["only_for"], "")
    until("its mood rises", lambda: game.status("Rex", "mood") or 0, lambda seen: seen > mood)


def guards_judge_a_blow(game: Evening) -> None:
    # A cosmetic pet that died would soon be back, but as another object.
    serial = game.pet(FOX)["serial"]
    game.ask("punch", FOX, 100)
    game.ask("punch", "Rex", 5)
    until("the dog is hurt", lambda: game.status("Rex", "health"), lambda seen: seen == 15)
    game.settle()
    expect("the fox's object", game.pet(FOX)["serial"], serial)


def a_lavae_lights_the_dark_and_respects_protection(game: Evening) -> None:
    camp, free, guarded = (26, 0, 0), (25, 0, 0), (27, 0, 0)
    game.ask("set_time", 0)
    game.ask("teleport", (26, -0.5, 0))
    game.ask("protect_from", 27)
    expect("it is dark", game.ask("node", camp)["light"] < 4, True)
    game.say("/pet adopt lavae Ember", "Ember is yours")
    until("the camp is lit", lambda: game.ask("node", (26, 1, 1))["light"], lambda seen: seen >= 10)
    game.say("/pet adopt cat", "You may adopt 2 at most")

    for at in (guarded, free):
        game.ask("set_node", at, "ground:snow")
    until("the snow melts", lambda: game.ask("node", free)["name"], lambda seen: seen == "air")
    game.settle()
    expect("the protected snow", game.ask("node", guarded)["name"], "ground:snow")
    # It can melt now only if the host was told that it is still there.
    game.ask("protect_from", 1000)
    until("the rest melts", lambda: game.ask("node", guarded)["name"], lambda seen: seen == "air")
    game.ask("set_time", 0.5)


def the_host_is_killed_and_started_again(game: Evening) -> None:
    since, failures = game.kill_host(), game.log("server").count("HTTPFetch")
    until("the game tries again", lambda: game.log("server").count("HTTPFetch"), lambda seen: seen > failures)
    expect("the bowl, before the dog is hungry", "Servings: 1" in game.ask("node", BOWL)["infotext"], True)
    game.start_host("--config", "life.needs.hunger_rate=1200")
    game.hear(BACK, since)
    game.see_only(FOX, "Rex", "Ember")
    expect("what the player was told", [AWAY in line for line in game.chat()[since:]], [True, False])
    expect("the dog's health", game.status("Rex", "health"), 15)


def a_hungry_dog_eats_from_the_bowl(game: Evening) -> None:
    game.see_near("Rex", BOWL, 1.5)
    game.see_infotext(BOWL, "Servings: 0")
    game.see_only(FOX, "Rex", "Ember")


def the_pet_leaves_with_its_player(game: Evening) -> None:
    # Otherwise the engine would drop the objects by itself, with nobody near.
    game.ask("keep_active", game.pet(FOX)["at"])
    game.stop("client", signal.SIGINT)
    until("the player has left", lambda: game.ask("player"), lambda seen: seen is None)
    until("the fox is gone", game.objects, lambda seen: all(each["name"] != FOX for each in seen))
    # The others are put away, once they have been alone for a while.
    game.see_only()
    expect("lights", game.ask("lights"), 0)
    game.start_client()
    game.see_only(FOX, "Rex", "Ember")


def a_crash_of_the_game_leaves_no_light_and_loses_no_pet(game: Evening) -> None:
    game.kill_host()

    def saves() -> object:
        with closing(sqlite3.connect(game.world / "map.sqlite", timeout=60)) as database:
            return database.execute("SELECT count(*), sum(length(data)) FROM blocks").fetchone()

    x, y, z = (round(coordinate) for coordinate in game.pet("Ember")["at"])
    before = saves()
    for height in range(3, 9):
        game.ask("set_node", (x, height, z), "ground:rock")
    until("the map is saved", saves, lambda seen: seen != before)
    game.stop("server", signal.SIGKILL)
    game.stop("client", signal.SIGKILL)
    game.start_server()
    expect("lights left by the crash", game.ask("lights"), 1)
    game.start_client()
    until("the stray light is gone", lambda: game.ask("lights"), lambda seen: seen == 0)
    game.see_only()


def a_pet_that_the_host_refuses_is_kept(game: Evening) -> None:
    (game.folder / "few.json").write_text('{"guests": ["pets", "life"]}')
    game.start_host("few.json")
    game.see_only(FOX, "Rex")
    until("the Lavae is said to be away", lambda: game.say("/pet mine", "Ember ("), lambda seen: "away" in seen)
    game.stop("host")
    game.start_host()
    game.see_only(FOX, "Rex", "Ember")


def a_released_pet_stays_gone_after_a_restart(game: Evening) -> None:
    game.say("/pet release Ember", "Ember has left")
    game.see_only(FOX, "Rex")
    expect("lights", game.ask("lights"), 0)
    game.stop("client", signal.SIGKILL)
    game.stop("server")
    game.start_server()
    game.start_client()
    game.see_only(FOX, "Rex")
    game.settle()
    game.see_only(FOX, "Rex")
    expect("the dog's health", game.status("Rex", "health"), 15)
    game.see_infotext(BOWL, "Servings: 0")


def a_lavae_that_is_killed_drops_its_food(game: Evening) -> None:
    game.say("/pet adopt lavae", "Lavae is yours")
    game.ask("wield", "petwright:ash 2")
    game.ask("click", "Lavae")
    game.see_items("petwright:ash")
    game.ask("punch", "Lavae", 250)
    game.see_only(FOX, "Rex")
    until("the ash lies there", lambda: game.ask("dropped"), lambda seen: seen == ["petwright:ash"])
    game.say("/pet release Lavae", "You have no pet called")


def the_log_is_clean(game: Evening) -> None:
    expect("complaints", game.complaints("The host won't have ana.lavae"), [])
    token = (game.world / "petwright.token").read_text().strip()
    expect("the token is in the log", token in game.log("server"), False)


SCENES = [
    the_game_starts_before_the_host,
    a_chosen_pet_follows_its_player_round_a_wall,
    the_form_edits_it,
    the_form_sends_only_what_was_changed,
    bowls_are_filled_from_the_inventory,
    a_dog_is_adopted_and_petted,
    guards_judge_a_blow,
    a_lavae_lights_the_dark_and_respects_protection,
    the_host_is_killed_and_started_again,
    a_hungry_dog_eats_from_the_bowl,
    the_pet_leaves_with_its_player,
    a_crash_of_the_game_leaves_no_light_and_loses_no_pet,
    a_pet_that_the_host_refuses_is_kept,
    a_released_pet_stays_gone_after_a_restart,
    a_lavae_that_is_killed_drops_its_food,
    *modded.SCENES,
    the_log_is_clean,
]


def main() -> int:
    petwright, guests = (Path(argument).resolve() for argument in sys.argv[1:])
    with tempfile.TemporaryDirectory() as folder, closing(Evening(Path(folder), petwright, guests)) as game:
        return perform(SCENES, game)


if __name__ == "__main__":
    sys.exit(main())
