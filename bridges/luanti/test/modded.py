"""The scenes with other people's guests: the examples `yarn` and `talents`, and `props.js`."""

import json
import shutil
import signal
from typing import Any

from evening import BACK, Evening
from formspec import contents
from stage import expect, until

MARKUP = "];image[0,0;1,1;x.png] (c@#f00) (T@x)^[crack,\\"
"""What `props.js` puts in its labels, with a space for each escape character."""
HOME, BALL, URN, CRATE, TENT = (0, -0.5, 12), (4, 0, 12), (-3, 0, 12), (-3, 0, 14), (-3, 0, 16)


def add_mods(game: Evening, *names: str) -> None:
    allowed = {"props": {"allow": ["blocks", "entities"]}, "talents": {"allow": ["entities", "store"]}}
    (game.mods / "mods.json").write_text(json.dumps(allowed))
    for name in names:
        # A hidden file is passed over, so the host never sees half of one.
        shutil.copy(game.guests / f"{name}.wasm", game.mods / ".new")
        (game.mods / ".new").rename(game.mods / f"{name}.wasm")
    until("the mods are loaded", lambda: game.say("/pet help props.raw", "[Pets]"), lambda seen: seen.endswith("raw"))


def arguments_in(line: str) -> Any:
    """What `props.js` says that it was sent, and that the player sent it."""
    return json.loads(line.removeprefix("[Pets] Got ").removesuffix(" from ana"))


def run(game: Evening, line: str) -> Any:
    return arguments_in(game.say(f"/pet run {line}", "Got "))


def answer(game: Evening, reply: str, **fields: str) -> str:
    since = len(game.chat())
    game.ask("answer", {**fields, "save": ""})
    return game.hear(reply, since)


def shown(game: Evening) -> list[tuple[str, ...]]:
    return contents(game.ask("heard", "form")["spec"])


def get(game: Evening, thing: str) -> dict[str, Any]:
    game.ask("empty_pockets")
    game.say(f"/pet get {thing}", "You get")
    return dict(game.ask("wielded"))


def place(game: Evening, at: tuple[int, int, int]) -> None:
    game.ask("click_node", (at[0], at[1] - 1, at[2]))


def bore(game: Evening, points: int) -> None:
    game.say(f"/pet run adjust 'Old Tom' {json.dumps({'boredom': points})}", "Needs")


def mods_are_added_while_it_runs(game: Evening) -> None:
    game.say("/pet release Rex", "Rex has left")
    game.ask("say", "/pet dismiss")
    game.ask("empty_pockets")
    game.ask("teleport", HOME)
    game.ask("set_privilege", "petwright_admin", False)
    add_mods(game, "yarn", "talents", "props")
    game.say("/pet adopt cat Old Tom", "Old Tom is yours")
    game.see_only("Old Tom")


def commands_are_listed_and_explained(game: Evening) -> None:
    since = len(game.chat())
    game.say("/pet commands", f"props.echo: Repeats {MARKUP}")
    game.hear("props.secret (needs `props.secret`): Is for a few.", since)
    expect("a command for programs is listed", any("props.raw" in line for line in game.chat()[since:]), False)
    game.say("/pet commands props", "props.raw")

    since = len(game.chat())
    game.say("/pet help echo", "/pet run props.echo <pet> <mood> [<times>] [<remark>] [<loud>] [<at>]")
    game.hear("mood: one of glad, cross, half-asleep.", since)
    game.hear("times: a whole number from 1 to 9. The default is 1. How often.", since)
    game.hear("loud: yes or no. Shout it", since)
    expect("JSON is advised", any("JSON" in line for line in game.chat()[since:]), False)
    game.say("/pet help either", "or all as JSON")
    game.say("/pet help tags", "or all as JSON")

    line = game.say("/pet help pick", "n10, n11 and 488 more. éé")
    expect("a long line", (len(line.removeprefix("[Pets] ")), line[-2:]), (1001, "é…"))


def a_command_takes_arguments_in_any_style(game: Evening) -> None:
    game.say('/pet run life.order "old tom" stay', "Order: stay")
    tom = {"pet": run(game, "echo 'Old Tom' glad")["pet"], "mood": "glad"}
    expect("the cat's id", tom["pet"].startswith("ana.cat-"), True)
    cases: dict[str, object] = {
        'echo "Old Tom" glad 3 12 yes 1,2.5': {**tom, "times": 3, "remark": "12", "loud": True, "at": [1, 2.5]},
        r'echo remark="a \"b\" = é" glad pet=me': {"pet": "ana", "mood": "glad", "remark": 'a "b" = é'},
        "ECHO me Half_Asleep remark=null at=[]": {"pet": "ana", "mood": "half-asleep", "remark": None, "at": []},
        r'echo {"pet": "Old Tom", "mood": "glad", "remark": "\ud83d\udc08\u00e9"}': {**tom, "remark": "🐈é"},
        'raw 2 cat "3" {"a": {}}': [2, "cat", "3", {"a": {}}],
        "raw a=1 b=false": {"a": 1, "b": False},
        "raw": None,
        "either disc radius=2": {"shape": "disc", "radius": 2},
        "either sign words=12": {"shape": "sign", "words": "12"},
        "both 7 a=1 c=true": {"a": 1, "b": "7", "c": True},
        "tags size=1 age=2": {"size": 1, "age": "2"},
    }
    for line, wanted in cases.items():
        expect(f"the arguments of `{line}`", run(game, line), wanted)

    game.ask("look_at", "Old Tom")
    expect("the pet that is pointed at", [run(game, "echo this glad"), run(game, "echo mood=glad")], [tom, tom])
    game.ask("add_stray")
    game.ask("look_at", "Stray")
    game.say("/pet run echo this glad", "You aren't pointing at a pet.")
    game.ask("remove", "Stray")
    game.ask("look_at")

    game.say("/pet run mirror 1767139200123456 2.345678 0.001234", "1767139200123456, 2.35, 0.0012")


def a_command_needs_the_privilege_and_its_permission(game: Evening) -> None:
    def see_answer(command: str, wanted: str) -> None:
        line = f"/pet run {command}"
        until(f"`{line}` says `{wanted}`", lambda: game.say(line, "[Pets]"), lambda seen: wanted in seen)

    see_answer("shared", "Got ")
    game.ask("set_privilege", "interact", False)
    see_answer("raw", "needs the privilege `interact`")
    game.ask("set_privilege", "interact", True)
    game.ask("set_privilege", "petwright_admin", True)
    see_answer("secret", "Got ")
    game.ask("set_privilege", "petwright_admin", False)
    see_answer("secret", "props.secret")


def a_call_that_the_host_cannot_read_fails_alone(game: Evening) -> None:
    serial, since = game.pet("Old Tom")["serial"], len(game.chat())
    lines = ["mirror first", 'life.status {"a":1,"A":2}', "mirror second", "raw a-b=1 a_b=2", "mirror third"]
    game.ask("say_all", [f"/pet run {line}" for line in lines])
    game.hear("third", since)
    unread = "[Pets] The pet host can't read that"
    answers = [line.partition(":")[0] for line in game.chat()[since:]]
    expect("the answers", answers, ["[Pets] first", unread, "[Pets] second", unread, "[Pets] third"])
    game.settle()
    expect("the cat's object", game.pet("Old Tom")["serial"], serial)


def a_slip_gets_a_useful_answer(game: Evening) -> None:
    for line, wanted in {
        "rnu echo": "Did you mean `run`?",
        "commands porps": "Did you mean `props`?",
        "run props.ecko": "Did you mean `props.echo`?",
        "run status": "There is life.status, props.status.",
        "run life order": "life.order",
        "run echo": "`pet` is missing",
        "run echo this glad": "You aren't pointing at a pet.",
        "run echo 'Old Tim' glad": "Did you mean `Old Tom`?",
        "run echo me gald": "`mood` must be one of glad, cross, half-asleep. Did you mean `glad`?",
        "run echo me glad often": "`times` must be a whole number from 1 to 9, and `often` isn't.",
        "run echo me glad tiems=2": "Did you mean `times`?",
        "run echo me glad times=1 times=2": "`times` is given twice.",
        "run echo me glad 1 a no 1 more": "`more` is one argument too many.",
        'run echo "Old Tom glad': 'A closing " is missing.',
        'run echo {"pet": me}': "That isn't JSON: expected a value, but found `me}`.",
        "run raw [1e999]": "That isn't JSON",
        "run raw " + "[" * 200 + "]" * 200: "nested too deeply",
        # The host refuses these.
        "run echo me glad 10": "10 is over the limit of 9",
        "run echo me glad loud=[9007199254740993]": "9007199254740993",
        "run secret": "props.secret",
    }.items():
        game.say(f"/pet {line}", wanted)


def a_form_shows_each_kind_of_field_and_no_markup(game: Evening) -> None:
    spec = game.open_form(lambda: game.ask("say", "/pet run survey"))
    wanted = [
        ("label", f"Title {MARKUP}"),
        ("label", f"About {MARKUP}"),
        ("textarea", "", "", f"One\nTwo {MARKUP}"),
        ("label", "Size"),
        ("dropdown", "field2", f"Small {MARKUP}", "20", "30", "2", "true"),
        ("label", f"Motto {MARKUP} (up to 60 characters)"),
        ("field", "field3", "", MARKUP),
        ("label", "Zeal (0 to 10)"),
        ("field", "field4", "", "4"),
        ("checkbox", "field5", f"Brave {MARKUP}", "true"),
        ("button_exit", "cancel", "Cancel"),
        ("button", "save", f"Send {MARKUP}"),
    ]
    expect("the form", contents(spec), wanted)
    expect("the client is told the context", "swordfish" in spec, False)


def a_form_takes_only_answers_that_fit(game: Evening) -> None:
    first = game.ask("heard", "form")["name"]
    game.ask("answer", {"field5": "false"})
    answer(game, "Size must be one of the choices.", field2="4")
    answer(game, "must be at most 60 characters.", field2="3", field3="é" * 61)
    answer(game, "Zeal must be a number from 0 to 10.", field3="é" * 60, field4="nan")
    answer(game, "Zeal must be in steps of 2 from 0.", field4="5")
    answer(game, "That is no motto", field3="no", field4="6")
    kept = {("field", "field3", "", "no"), ("checkbox", "field5", f"Brave {MARKUP}", "false")}
    expect("what the form kept", kept & set(shown(game)), kept)
    expect("the form shows the refusal", any("That is no motto" in element[-1] for element in shown(game)), True)

    game.ask("answer", {"field3": "late", "save": ""}, first)
    sent = arguments_in(answer(game, "Got ", field3="more", context="forged", field1="forged"))
    context = {"z": [], "a": {}, "gap": [None, 1], "secret": "swordfish"}
    expect("the answer", sent, {"size": 30, "motto": "more", "zeal": 6, "brave": False, "context": context})
    game.settle()
    expect("the next form", shown(game), [("textarea", "", "", "Thank you"), ("button_exit", "cancel", "Close")])
    expect("it was closed", game.ask("heard", "form").get("is_closed"), None)


def a_dialog_has_labels_choices_and_lengths(game: Evening) -> None:
    game.open_form(lambda: game.ask("say", "/pet run dialog"))
    wanted = [
        ("label", "Headgear"),
        ("dropdown", "field1", "cap", "A fez", "1", "true"),
        ("label", "Collar tag (up to 3 characters)"),
    ]
    expect("the dialog", shown(game)[:3], wanted)
    since = len(game.chat())
    expect("the changes", arguments_in(answer(game, "Got ", field1="2", field2="four", field3="1")), {"hat": "fez"})
    game.hear("Collar tag must be at most 3 characters.", since)
    expect("it was closed", game.ask("heard", "form").get("is_closed"), True)


def a_talent_is_bought_in_a_form(game: Evening) -> None:
    game.ask("teleport", game.pet("Old Tom")["at"])
    game.say("/pet help talents", "/pet run talents.talents <pet>")
    since = len(game.chat())
    game.ask("click", "Old Tom")
    game.hear("level", since)
    game.open_form(lambda: game.ask("say", '/pet run talents "Old Tom"'))
    expect("its title", shown(game)[0], ("label", "Old Tom's talents"))
    _, name, *labels, _, _ = next(element for element in shown(game) if element[0] == "dropdown")
    tough = next(number for number, label in enumerate(labels, 1) if label.startswith("Tough"))
    game.ask("answer", {name: str(tough), "save": ""})
    until("the cat is tougher", lambda: game.status("Old Tom", r"health \d+ of"))


def a_species_is_drawn_by_its_look(game: Evening) -> None:
    game.say("/pet adopt newt", "Newt is yours")
    game.pet("Newt")
    coat = (f"{part} #000001" for part in ("block", "block", "eight_legs", "floppy_ears", "thick_tail"))
    accent = (f"{part} #000005" for part in ("floppy_ears_tips", "thick_tail_tips", "horns"))
    rest = (
        "belly #000002",
        "face #000003",
        "eight_legs_tips #000004",
        "eyes #000006",
        "spots #000007",
        "blaze #000008",
    )
    expect("its pieces", sorted(game.ask("pieces", "Newt")), sorted([*coat, *accent, *rest]))


def a_pose_that_is_unknown_stands(game: Evening) -> None:
    for pose, eyes in (("curled", "shut_eyes"), ("beg", "eyes")):
        game.say(f"/pet run pose pet=Newt pose={pose}", "Done")
        game.settle()
        expect(f"it has {eyes} in the pose {pose}", f"{eyes} #000006" in game.ask("pieces", "Newt"), True)


def guests_hear_of_deaths(game: Evening) -> None:
    since = len(game.chat())
    game.ask("punch", "Newt", 100)
    game.hear("A props:newt died of punch, killed by ana", since)
    game.see_only("Old Tom")
    game.ask("die_and_respawn", {"type": "drown"})
    game.hear("A player died of drowning, killed by nobody", since)


def guests_things_keep_their_names_and_looks(game: Evening) -> None:
    game.say("/pet items", f"props:urn (block): {MARKUP}")
    game.say("/pet get urn", "the privilege `give`")
    game.ask("set_privilege", "give", True)
    game.say("/pet get props:urm", "Did you mean `props:urn`?")
    game.say("/pet get urn 1e9", "from 1 to 99")

    expect("a block with no look", get(game, "crate")["label"], "Crate")
    place(game, CRATE)
    game.say("/pet run build {} {} {}".format(*URN), "Done")
    game.see_infotext(URN, f"{MARKUP}\nCoins: 2")
    # In the palette, that is the second red, the third green and the fifth blue.
    expect("the urn", [game.ask("node", URN)[key] for key in ("name", "param2")], ["petwright:block_bowl", 52])
    coins = {"name": "petwright:item_slab", "label": "${color} ", "colour": "#ffcc00", "count": 2}
    expect("what the guest gave", game.ask("wielded"), coins)
    since = len(game.chat())
    game.ask("click_node", CRATE)
    game.hear("Used props:old_coin on props:crate", since)


def a_block_and_its_item_may_look_different(game: Evening) -> None:
    rolled = {"name": "petwright:block_stick", "label": "Rolled tent", "colour": "#ffcc00", "count": 1}
    expect("the item", get(game, "tent"), rolled)
    place(game, TENT)
    node = game.ask("node", TENT)
    expect("the block", (node["name"], node["param2"]), ("petwright:block_cushion", 52))
    game.see_infotext(TENT, "Pitched tent")
    game.ask("dig", TENT)
    expect("what was dug up", game.ask("wielded"), rolled)


def a_treat_is_fed(game: Evening) -> None:
    get(game, "biscuit 2")
    game.ask("click", "Old Tom")
    until("a biscuit is eaten", lambda: game.ask("wielded")["count"], lambda seen: seen == 1)


def a_bored_cat_bats_a_ball_of_yarn(game: Evening) -> None:
    get(game, "yarn:ball")
    place(game, BALL)
    game.say("/pet order roam Old Tom", "will roam")
    game.ask("set_privilege", "petwright_admin", True)
    until("the privilege counts", lambda: game.say("/pet run additions", "[Pets]"), lambda seen: "lacks" not in seen)
    bore(game, 100)
    until("the cat bats", lambda: game.say("/pet mine", "Old Tom ("), lambda seen: "activity batting" in seen)
    game.see_near("Old Tom", BALL, 1.8)


def all_of_it_outlasts_a_restart(game: Evening) -> None:
    game.say("/pet order stay Old Tom", "will stay")
    get(game, "old_coin")
    game.ask("dig", BALL)
    bore(game, -100)
    bore(game, 55)
    game.stop("client", signal.SIGKILL)
    game.stop("server")
    game.start_server()
    game.start_client()
    game.see_only("Old Tom")
    game.settle()
    since = len(game.chat())
    game.ask("click_node", URN)
    game.hear("Used props:old_coin on props:urn", since)
    expect("its boredom is kept", 55 <= (game.status("Old Tom", "boredom") or 0) < 90, True)
    expect("it is still tough", game.status("Old Tom", r"health \d+ of") is not None, True)


def the_mods_are_taken_away(game: Evening) -> None:
    game.say("/pet run tally 'Old Tom'", "Tally: 1")
    game.settle()
    since = game.kill_host()
    for mod in game.mods.glob("*.wasm"):
        mod.unlink()
    game.start_host()
    game.hear(BACK, since)
    game.see_only("Old Tom")
    game.say("/pet run echo", "There is no command `echo`")
    until("boredom isn't shown", lambda: game.status("Old Tom", "boredom"), lambda seen: seen is None)
    game.ask("empty_pockets")
    game.ask("dig", URN)
    urn = {"name": "petwright:block_bowl", "label": MARKUP, "colour": "#3366cc", "count": 1}
    expect("what was dug up", game.ask("wielded"), urn)


def a_pet_has_a_mods_attributes_again_once_it_is_back(game: Evening) -> None:
    add_mods(game, "props")
    game.settle()
    game.say("/pet run tally 'Old Tom'", "Tally: 2")


SCENES = [
    mods_are_added_while_it_runs,
    commands_are_listed_and_explained,
    a_command_takes_arguments_in_any_style,
    a_command_needs_the_privilege_and_its_permission,
    a_call_that_the_host_cannot_read_fails_alone,
    a_slip_gets_a_useful_answer,
    a_form_shows_each_kind_of_field_and_no_markup,
    a_form_takes_only_answers_that_fit,
    a_dialog_has_labels_choices_and_lengths,
    a_talent_is_bought_in_a_form,
    a_species_is_drawn_by_its_look,
    a_pose_that_is_unknown_stands,
    guests_hear_of_deaths,
    guests_things_keep_their_names_and_looks,
    a_block_and_its_item_may_look_different,
    a_treat_is_fed,
    a_bored_cat_bats_a_ball_of_yarn,
    all_of_it_outlasts_a_restart,
    the_mods_are_taken_away,
    a_pet_has_a_mods_attributes_again_once_it_is_back,
]
