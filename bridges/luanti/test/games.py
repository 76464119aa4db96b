"""Checks what the mod makes of other games' nodes and items, and how it uses the network.

`games.py PETWRIGHT` runs it. MINETEST_GAME may name the folder of Minetest Game.
"""

import json
import os
import shutil
import signal
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from evening import Evening, perform
from relay import Cell, Relay
from stage import Failure, expect, until

CORRECTIONS = """
petwright.doors = mcl_core:curtain*
petwright.open_doors = mcl_core:curtain_drawn
petwright.fences = mcl_core:hedge
petwright.soil = mcl_core:peat, mcl_core:paet
petwright.flammable = mcl_core:peat, -mcl_core:bookshelf
petwright.harmful = mcl_core:thorns
petwright.food = mcl_core:acorn, -mcl_farming:cake
"""
GAME_FOLDERS = ("/usr/share/luanti/games/minetest_game", "/usr/share/games/minetest/games/minetest_game")
BOWL, BED = (-3, 0, 0), (-3, 0, -3)


class Watched(Evening):
    """An evening whose exchanges pass through a relay."""

    def __init__(self, folder: Path, petwright: Path) -> None:
        super().__init__(folder, petwright, folder)
        self.relay = Relay(self.host_port)
        self.configure(f"petwright.url = http://127.0.0.1:{self.relay.port}/bridge")

    def close(self) -> None:
        super().close()
        self.relay.close()

    def join(self) -> None:
        self.start_client()
        until("the map is made", lambda: self.relay.describe((0, -1, 0)), lambda seen: seen != "unknown")

    def see_block(self, at: Cell, wanted: str) -> None:
        until(f"the host has `{wanted}` at {at}", lambda: self.relay.describe(at), lambda seen: seen == wanted)

    def see_blocks(self, cases: dict[str, str]) -> None:
        """Each key is a node, with its param2 if it needs one."""
        cells = [(2 + 2 * (number % 6), 0, 2 + 2 * (number // 6)) for number in range(len(cases))]
        for cell, node in zip(cells, cases, strict=True):
            self.ask("set_node", cell, *node.split())
        for cell, wanted in zip(cells, cases.values(), strict=True):
            self.see_block(cell, wanted)

    def exchanges_in(self, seconds: float) -> int:
        before = len(self.relay.exchanges)
        time.sleep(seconds)
        return len(self.relay.exchanges) - before

    def see_feet(self, name: str, height: float) -> None:
        until(f"{name} stands at {height}", lambda: self.pet(name)["at"][1] + 0.5, lambda y: abs(y - height) < 0.01)


def an_empty_server_is_all_but_silent(game: Watched) -> None:
    # The time of day then changes in every step, which is no reason for an exchange.
    game.configure(CORRECTIONS + "time_speed = 7200")
    game.start_host()
    game.start_server()
    until("a session is open", lambda: len(game.relay.exchanges) > 1)
    until("3 seconds pass with no exchange", lambda: game.exchanges_in(3), lambda seen: seen == 0)
    game.configure("time_speed = 0")
    game.ask("set_setting", "time_speed", "0")
    game.ask("set_time", 0.5)


def an_idle_player_costs_few_exchanges_and_waits_for_none(game: Watched) -> None:
    game.join()
    for _ in range(3):
        until("exchanges are rare", lambda: game.exchanges_in(1), lambda seen: seen <= 2)
        # Just after an exchange, the next would be 10 ticks away.
        until("there is an exchange", lambda: game.exchanges_in(0.02))
        game.say("/pet list", "You may choose")
        asking = next(each for each in reversed(game.relay.exchanges) if '"call"' in json.dumps(each))
        if asking["ticks"] < 8:
            return
    raise Failure("a command waited for the next routine exchange")


def nodes_are_known_by_their_boxes_and_groups(game: Watched) -> None:
    game.see_blocks(
        {
            "mcl_core:slab": "mcl_core:slab solid 0-0.5",
            "mcl_core:slab 3": "mcl_core:slab solid 0-0.5",
            "mcl_core:slab 22": "mcl_core:slab@32_64 solid 0.5-1",
            "mcl_core:slab 13": "mcl_core:slab@0_64 solid 0-1",
            "mcl_core:carpet": "mcl_core:carpet solid 0-0.0625",
            "mcl_core:drift": "mcl_core:drift solid 0-0.125",
            "mcl_core:drift 48": "mcl_core:drift@0_48 solid 0-0.75",
            "mcl_core:lamp 3": "mcl_core:lamp@16_48 solid 0.25-0.75",
            "mcl_core:snow": "snow open",
            "mcl_core:flower": "mcl_core:flower open",
            "mcl_core:farmland": "mcl_core:farmland solid 0-0.9375 soil",
            "mcl_core:wood": "planks solid 0-1 flammable",
            "mcl_core:fireproof_wood": "mcl_core:fireproof_wood solid 0-1",
            "mcl_core:cactus": "mcl_core:cactus solid 0-1 harmful",
            "mcl_core:embers": "mcl_core:embers solid 0-1 harmful",
            "mcl_core:fence": "fence fence 0-1.5",
            "mcl_core:railing": "mcl_core:railing fence 0-1",
            "mcl_core:cobweb": "mcl_core:cobweb open",
            "mcl_core:stool": "mcl_core:stool solid 0-0.5",
            "mcl_core:plaque 1": "mcl_core:plaque@0_4 solid 0-0.0625",
            "mcl_beds:bed": "bed solid 0-0.5625",
            "mcl_doors:elm_door_b_2": "door shut",
            "mcl_doors:hatch": "mcl_doors:hatch door 0-0.1875 shut",
            "mcl_doors:hatch 20": "mcl_doors:hatch@52_64 door 0.8125-1 shut",
            "mcl_doors:hatch_raised": "mcl_doors:hatch_raised open",
            "mcl_doors:wicket": "mcl_doors:wicket door 0-1.5 shut",
            "mcl_doors:wicket_ajar": "mcl_doors:wicket_ajar door 0-1.5 open",
        }
    )


def settings_say_what_the_game_does_not(game: Watched) -> None:
    game.see_blocks(
        {
            "mcl_core:curtain": "door shut",
            "mcl_core:curtain_drawn": "door open",
            "mcl_core:hedge": "mcl_core:hedge fence 0-1",
            "mcl_core:peat": "mcl_core:peat solid 0-1 soil flammable",
            "mcl_core:bookshelf": "mcl_core:bookshelf solid 0-1",
            "mcl_core:thorns": "mcl_core:thorns solid 0-1 harmful",
        }
    )
    expect("a slip is pointed out", "petwright.soil has `mcl_core:paet`" in game.log("server"), True)


def food_fills_a_bowl_and_makes_pet_food(game: Watched) -> None:
    foods = sorted(name for name, traits in game.relay.declared("item_traits").items() if traits)
    expect("the foods", foods, ["apple", "mcl_core:acorn", "mcl_farming:roast", "mcl_farming:turnip"])
    game.ask("set_node", BOWL, "petwright:food_bowl")
    game.see_block(BOWL, "food_bowl")
    game.ask("wield", "mcl_farming:roast 2")
    game.ask("click_node", BOWL)
    game.see_infotext(BOWL, "Servings: 1")
    game.see_items("mcl_farming:roast")
    game.ask("wield", "")
    expect("what is crafted", game.ask("craft", ["mcl_farming:wheat_item", "mcl_core:apple"]), "petwright:pet_food 4")


def a_player_in_bed_is_asleep(game: Watched) -> None:
    game.ask("set_node", BED, "mcl_beds:bed")
    for is_asleep in (True, False):
        game.ask("click_node", BED)
        wanted = {"sleeping": is_asleep}
        until(f"the host is told {wanted}", lambda: game.relay.actions("set")[-1]["to"], wanted.__eq__)


def a_dog_stands_at_the_true_height(game: Watched) -> None:
    game.ask("fill", (-14, 0, -14), (-8, 0, -8), "mcl_core:slab")
    game.see_block((-8, 0, -8), "mcl_core:slab solid 0-0.5")
    game.ask("teleport", (-11, 0, -11))
    game.say("/pet adopt dog Rex", "Rex is yours")
    game.say("/pet order stay Rex", "Rex will stay")
    game.see_feet("Rex", 0.5)
    game.ask("fill", (-14, 0, -14), (-8, 0, -8), "air")
    game.see_feet("Rex", 0)


def a_dog_that_was_saved_in_a_carpet_wakes_on_it(game: Watched) -> None:
    """Pets once walked through whatever was this low."""
    game.settle()
    game.stop("host")
    game.ask("fill", (-14, 0, -14), (-8, 0, -8), "mcl_core:carpet")
    game.start_host()
    game.see_feet("Rex", 1 / 16)


def a_dog_is_let_out_by_a_door(game: Watched) -> None:
    game.ask("fill", (-15, 0, -15), (-7, 3, -7), "ground:rock")
    game.ask("fill", (-14, 0, -14), (-8, 2, -8), "air")
    for y, half in enumerate("bt"):
        game.ask("set_node", (-7, y, -11), f"mcl_doors:elm_door_{half}_1")
    game.ask("teleport", (-5, -0.5, -11))
    game.see_block((-7, 1, -11), "door shut")
    game.say("/pet order follow Rex", "Rex will follow")
    for y, half in enumerate("bt"):
        game.ask("set_node", (-7, y, -11), f"mcl_doors:elm_door_{half}_2", 1, {"is_open": "1"})
    game.see_block((-7, 1, -11), "door open")
    game.ask("watch", "Rex", (-7, 0, -11))
    game.ask("walk", (-2, -0.5, -11))
    until("the dog goes through the doorway", lambda: game.ask("heard", "passage"))


def the_host_may_restart_while_the_server_is_empty(game: Watched) -> None:
    game.stop("client", signal.SIGINT)
    until("3 seconds pass with no exchange", lambda: game.exchanges_in(3), lambda seen: seen == 0)
    game.see_only()
    game.stop("host")
    game.start_host()
    game.start_client()
    game.see_only("Rex")
    game.settle()


def nothing_else_is_complained_of(game: Watched) -> None:
    expect("complaints", game.complaints("mcl_core:paet"), [])


def the_token_is_kept_from_a_proxy(game: Watched) -> None:
    game.stop("client", signal.SIGKILL)
    game.stop("server")
    game.configure("petwright.pet_food_recipe = mcl_core:acorn, group:wood")
    with closing(Relay(game.host_port)) as proxy:
        address = f"http://127.0.0.1:{proxy.port}"
        game.start_server(http_proxy=address, no_proxy="localhost")
        time.sleep(0.5)
        expect("what the proxy was sent", proxy.exchanges, [])
        expect("the advice is logged", "Add 127.0.0.1 to no_proxy" in game.log("server"), True)
        game.stop("server")
        game.start_server(http_proxy=address, no_proxy="localhost, 127.0.0.1")
        until("the host is reached", lambda: game.exchanges_in(0.1))
        game.stop("server")
        game.configure(f"curl_proxy = {address}")
        game.start_server()
        expect("the setting is named", "curl_proxy is set" in game.log("server"), True)
        game.configure("curl_proxy =")
        expect("what the proxy was sent", proxy.exchanges, [])


def a_setting_replaces_the_recipe(game: Watched) -> None:
    expect("what is crafted", game.ask("craft", ["mcl_core:wood", "mcl_core:acorn"]), "petwright:pet_food 4")


def a_game_with_no_food_has_pets_too(game: Watched) -> None:
    game.stop("server")
    for mod in (game.world / "game/mods").glob("mcl_*"):
        shutil.rmtree(mod)
    game.relay.exchanges.clear()
    game.start_server()
    until("the session goes on", lambda: [each for each in game.relay.exchanges if each["sequence"] > 1])


def a_token_in_the_address_stays_out_of_the_log(game: Watched) -> None:
    """The host prints its address with the token, and the engine logs the address of a request that fails."""
    game.stop("server")
    game.stop("host")
    token = (game.world / "petwright.token").read_text().strip()
    game.configure(f"petwright.url = http://127.0.0.1:{game.host_port}/bridge?token={token}")
    game.start_server()
    until("the engine logs a request", lambda: f"127.0.0.1:{game.host_port}/bridge" in game.log("server"))
    expect("the token is in the log", token in game.log("server"), False)
    game.configure(f"petwright.url = http://127.0.0.1:{game.relay.port}/bridge")
    game.start_host()


def an_ipv6_bind_address_is_explained(game: Watched) -> None:
    game.stop("server")
    game.configure("bind_address = ::1\nipv6_server = true")
    # The server stops soon after the mod has spoken, if this machine has no IPv6.
    game.launch_server()
    until("the log explains", lambda: "bind_address is ::1" in game.log("server"))
    game.stop("server", signal.SIGKILL)


def minetest_game_is_known_too(game: Watched) -> None:
    folders = [folder for folder in (os.environ.get("MINETEST_GAME", ""), *GAME_FOLDERS) if os.path.isdir(folder)]
    if not folders:
        raise Failure("Minetest Game isn't installed")
    shutil.rmtree(game.world / "game")
    shutil.copytree(folders[0], game.world / "game")
    for saved in game.world.glob("*.sqlite"):
        saved.unlink()
    game.configure("bind_address = 127.0.0.1\nipv6_server = false\npetwright.pet_food_recipe =")
    game.relay.exchanges.clear()
    game.start_server()
    game.join()
    game.ask("teleport", (0, -0.5, 0))
    game.see_blocks(
        {
            "doors:door_wood_a": "door shut",
            "doors:door_wood_c": "door open",
            "xpanes:door_steel_bar_d": "door open",
            "doors:gate_wood_closed": "doors:gate_wood_closed door 0-1.5 flammable shut",
            "doors:gate_wood_open": "doors:gate_wood_open door 0-1.5 flammable open",
            "doors:trapdoor": "doors:trapdoor door 0-0.125 flammable shut",
            "doors:trapdoor_steel_open": "doors:trapdoor_steel_open open",
            "default:fence_wood": "fence fence 0-1 flammable",
            "walls:cobble": "walls:cobble fence 0-1",
            "stairs:slab_stone": "stairs:slab_stone solid 0-0.5",
            "stairs:stair_stone": "stairs:stair_stone stairs 0-1",
            "default:snow": "snow solid 0-0.125",
            "default:dirt_with_grass": "grass solid 0-1 soil",
            "default:pine_wood": "planks solid 0-1 flammable",
            "beds:bed_bottom": "bed solid 0-0.5625 flammable",
            "beds:fancy_bed_top": "beds:fancy_bed_top solid 0-0.4375 flammable",
        }
    )
    for x, swing in ((2, "shut"), (4, "open")):
        game.ask("set_node", (x, 1, 2), "doors:hidden")
        game.see_block((x, 1, 2), f"door {swing}")
    foods = sorted(name for name, traits in game.relay.declared("item_traits").items() if traits)
    expect("the foods", foods, ["apple", "berries", "bread", "flowers:mushroom_brown"])
    expect("what is crafted", game.ask("craft", ["farming:wheat", "default:apple"]), "petwright:pet_food 4")


SCENES = [
    an_empty_server_is_all_but_silent,
    an_idle_player_costs_few_exchanges_and_waits_for_none,
    nodes_are_known_by_their_boxes_and_groups,
    settings_say_what_the_game_does_not,
    food_fills_a_bowl_and_makes_pet_food,
    a_player_in_bed_is_asleep,
    a_dog_stands_at_the_true_height,
    a_dog_that_was_saved_in_a_carpet_wakes_on_it,
    a_dog_is_let_out_by_a_door,
    the_host_may_restart_while_the_server_is_empty,
    nothing_else_is_complained_of,
    the_token_is_kept_from_a_proxy,
    a_setting_replaces_the_recipe,
    a_game_with_no_food_has_pets_too,
    a_token_in_the_address_stays_out_of_the_log,
    an_ipv6_bind_address_is_explained,
    minetest_game_is_known_too,
]


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, closing(Watched(Path(folder), Path(sys.argv[1]).resolve())) as game:
        return perform(SCENES, game)


if __name__ == "__main__":
    sys.exit(main())
