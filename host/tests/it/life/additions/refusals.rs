use super::*;

#[test]
fn a_registration_that_makes_no_sense_is_refused_by_name_and_changes_nothing() {
    let bed = || json!({"block": "basket", "like": "pet_bed"});
    let mut sim = bored_cat(json!({}));
    let before = sim.call("life", "additions", json!({})).unwrap();
    for (sort, changes, error) in [
        ("need", json!({"treshold": 5}), "did you mean `threshold`?"),
        ("need", json!({"name": "Hunger"}), "the need `Hunger` is refused: a built-in need has that name"),
        ("need", json!({"name": "<b>"}), "`name` must be a word"),
        ("need", json!({"name": "minecraft:"}), "`name` must be a word"),
        ("need", json!({"pets": {"name": "x".repeat(2000)}}), "over the limit of 2000 bytes"),
        ("need", json!({"label": "two\nlines"}), "`label` must be one line"),
        ("need", json!({"threshold": 101}), "threshold"),
        ("need", json!({"threshold": 0}), "no pet content"),
        ("need", json!({"rate": 1e9}), "`rate` must be from -6000 to 6000"),
        ("need", json!({"pets": {"knd": "cat"}}), "did you mean `kind`?"),
        ("need", json!({"pets": {"kind": "kat"}}), "did you mean `bat` or `cat`?"),
        ("need", json!({"pets": {"any": [{"kind": {"not": "wolff"}}]}}), "did you mean `wolf`?"),
        ("need", json!({"pets": {"kind": "wofl"}}), "did you mean `wolf`?"),
        ("need", json!({"pets": {"kind": ["wolf", "fox"]}}), "for any of several"),
        ("activity", json!({"length": 5}), "under the limit of 20 ticks"),
        ("activity", json!({"name": "wait_at_door"}), "a built-in activity has that name"),
        (
            "activity",
            json!({"need": "bordom"}),
            "the activity `batting` is refused: unknown need `bordom`; did you mean `boredom`?",
        ),
        ("activity", json!({"need": "toys:zest"}), "unknown need `toys:zest`"),
        ("activity", json!({"need": "mood"}), "use `when`"),
        ("activity", json!({"need": null}), "to say when it is wanted"),
        ("activity", json!({"needs": {"mod": 5}}), "did you mean `mood`?"),
        ("activity", json!({"needs": {"boredom": 60}}), "`needs.boredom` must be negative"),
        ("activity", json!({"needs": {"mood": 500}}), "`needs.mood` must be from -100 to 100"),
        ("activity", json!({"urgency": "pastim"}), "did you mean `pastime`?"),
        ("activity", json!({"block": "pet_bedd"}), "did you mean `pet_bed`?"),
        ("activity", json!({"entity": "owner"}), "`block` or `entity`, and not both"),
        ("activity", json!({"block": null, "entity": "ownr"}), "did you mean `owner`?"),
        ("activity", json!({"block": null, "entity": {"iten": "string"}}), "did you mean `item`?"),
        ("activity", json!({"when": {"mod": {"max": 5}}}), "in `when`"),
        ("activity", json!({"when": {"life:needs": {"bordom": {"min": 5}}}}), "did you mean `boredom`?"),
        ("activity", json!({"length": 0}), "length"),
        ("activity", json!({"wants": {"callback": "f"}}), "only a guest has callbacks"),
        ("furniture", json!({"like": "pet_bad"}), "did you mean `pet_bed`?"),
        ("furniture", json!({"like": "door"}), "like"),
        ("furniture", json!({"block": "Food Bowl"}), "the furniture `food_bowl` is refused"),
        ("food", json!({"item": "pet_whistle"}), "another use"),
        ("food", json!({"item": "carot"}), "did you mean `carrot`?"),
        ("food", json!({"servings": 0}), "of no use"),
    ] {
        let terms = match sort {
            "need" => boredom(),
            "activity" => batting(),
            "furniture" => bed(),
            _ => json!({"item": "roast"}),
        };
        let outcome = sim.try_add("toys", sort, with(terms, changes.clone())).map_err(|error| error.to_string());
        assert!(outcome.as_ref().is_err_and(|found| found.contains(error)), "{changes}: {outcome:?}");
    }
    assert_eq!(sim.call("life", "additions", json!({})).unwrap(), before);
    sim.until_added(PET, "batting", 5);
}

#[test]
fn a_species_that_the_world_lacks_is_accepted_with_a_warning() {
    let mut sim = yard();
    sim.add("need", with(boredom(), json!({"pets": {"kind": {"any": ["dog", "cat", "later:drake"]}}})));
    let warning = "`toys` names the species `dog`, which this world doesn't have; the dog is `wolf`";
    assert_eq!(sim.events().column(json!({"event": "log"}), "text"), json!([warning]));
}

#[test]
fn an_owner_has_a_limit_that_does_not_stop_it_replacing_one_or_others_adding_theirs() {
    let mut sim = yard();
    let need = |number: u32| with(boredom(), json!({"name": format!("need{number}")}));
    (0..8).for_each(|number| sim.add("need", need(number)));
    assert_fails(sim.try_add("toys", "need", need(8)), "the limit of 8");
    sim.add("need", need(0));
    sim.try_add("other", "need", need(8)).unwrap();
}

#[test]
fn an_entry_that_is_made_without_the_command_is_checked_too() {
    let entries = json!([
        {"put": ["life/need", "a", {"name": "hunger", "rate": 1, "threshold": 5}]},
        {"put": ["life/need", "b", {"name": "zest", "rate": 1, "threshold": 5, "start": 900}]},
        {"put": ["life/activity", "c", "nonsense"]},
        {"put": ["life/activity", "d", {"name": "d", "every": 0, "length": 0}]},
        {"put": ["life/activity", "e", {"name": "e", "every": 20, "entity": {"no_such_key": 1}}]},
        {"put": ["life/furniture", "f", {"block": "door", "like": "pet_bed"}]},
    ]);
    let mut sim = with_pet("cat", json!({}));
    sim.host.load(modder(json!({"name": "sly"}), entries), json!({})).unwrap();
    assert_eq!(sim.events().count(json!({"event": "log", "level": "warn"})), 5);
    sim.add("food", json!({"item": "roast"}));
    assert_eq!(sim.events().count(json!({"event": "log"})), 0, "each is complained of once");
    assert_eq!(sim.after(10).count(json!({"activity": "e"})), 0);
    assert_eq!(sim.get(PET, "life:needs"), Value::Null);
}
