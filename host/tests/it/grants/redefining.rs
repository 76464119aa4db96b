//! The grant `redefine`.

use super::*;

fn declaring(manifest: Value) -> Plugin {
    COMPILER.compile(&bare(&manifest)).unwrap()
}

fn opener() -> Plugin {
    let open = json!({"shape": "open"});
    let blocks = json!({"grass": open, "ash": open, "oak_planks": open, "marble": open, "mat": open});
    declaring(json!({"blocks": blocks, "species": {"wolf": {"height": 9}, "imp": {"like": "wolf"}}}))
}

/// Whether a cow can stand on a block of this kind.
fn holds_a_cow(sim: &mut Sim, block: &str) -> bool {
    sim.fill(block, [20, 5, 20], [20, 5, 20]);
    sim.spawn("daisy", "cow", [20.5, 6.0, 20.5], json!({}));
    sim.wait(10);
    let height = sim.at("daisy")[1];
    sim.act(json!({"do": "remove", "who": "daisy"}));
    height == 6.0
}

fn height_of(sim: &Sim, species: &str) -> Value {
    sim.host.species(species).unwrap().fields()["height"].clone()
}

#[test]
fn without_redefine_a_guest_adds_its_own_and_changes_nothing_else() {
    let mut sim = home(&[], &[]);
    sim.fill("marble", [9, 0, 9], [9, 0, 9]);
    load(&mut sim, &opener(), &[Grant::Redefine]);
    assert_eq!(warnings_of(&mut sim, "redefine"), 1);
    assert!(!holds_a_cow(&mut sim, "mat"));
    let mut after_a_restore = restored(&sim, &[&opener()], &[Grant::Redefine]);
    sim.host.reload(opener()).unwrap();
    for sim in [&mut sim, &mut after_a_restore] {
        let blocks = ["grass", "ash", "oak_planks", "marble", "mat"];
        assert_eq!(blocks.map(|block| holds_a_cow(sim, block)), [true, true, true, true, false]);
        assert_eq!([height_of(sim, "wolf"), height_of(sim, "imp")], [0.85, 0.85]);
        assert_eq!(sim.at("ana"), [0.5, 0.0, 0.5]);
    }
}

#[test]
fn redefine_is_held_unasked_and_can_be_given_to_a_running_guest() {
    let mut given_later = home(&[&opener()], &[Grant::Redefine]);
    assert!(holds_a_cow(&mut given_later, "grass"));
    given_later.host.set_limits("aaa", denying(&[]));
    for mut sim in [home(&[&opener()], &[]), given_later] {
        assert!(!holds_a_cow(&mut sim, "grass"));
        assert_eq!(height_of(&sim, "wolf"), 9.0);
    }
}

#[test]
fn without_redefine_a_guest_puts_no_range_on_another_guests_block() {
    let bowl = json!({"shape": "open", "state": {"servings": 0}, "ranges": {"servings": {"min": 0, "max": 0}}});
    let mut sim = home(&[&declaring(json!({"blocks": {"food_bowl": bowl}}))], &[Grant::Redefine]);
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [9, 0, 0], "state": {"servings": 3}}));
}

#[test]
fn without_redefine_a_guest_does_not_change_the_block_of_one_that_is_away() {
    let changer = declaring(json!({"blocks": {"trough": {"shape": "open"}}}));
    let mut sim = home(&[], &[]);
    assert!(holds_a_cow(&mut sim, "trough"));
    sim.host.unload("life").unwrap();
    assert!(holds_a_cow(&mut restored(&sim, &[&changer], &[Grant::Redefine]), "trough"));
    load(&mut sim, &changer, &[Grant::Redefine]);
    sim.host.load(built_in("life"), json!({})).unwrap();
    assert!(holds_a_cow(&mut sim, "trough"));
}

#[test]
fn without_redefine_a_guest_adds_little_to_every_entitys_state() {
    let slow = json!({"holds": {"type": "flag"}, "for": {"any": vec![json!({"baby": true}); 300]}});
    let text = json!({"holds": {"type": "text", "default": "x".repeat(4096)}, "for": {}});
    let choice = json!({"holds": {"type": "choice", "choices": ["x".repeat(4096)]}, "for": {}});
    for attribute in [slow, text, choice] {
        let [one, two] = [json!({"a": attribute}), json!({"a": attribute, "b": attribute})]
            .map(|attributes| declaring(json!({"attributes": attributes})));
        let mut sim = home(&[&one], &[Grant::Redefine]);
        assert_fails(sim.host.reload(two.clone()), "may have 8192 bytes in all");
        home(&[&two], &[]);
    }
}

#[test]
fn without_redefine_a_guest_leaves_no_mark_on_a_species_that_turns_out_to_be_the_games() {
    let squatter = declaring(json!({"species": {"corgi": {"health": 1, "width": 3}, "aaa:imp": {"width": 3}}}));
    let games = json!({"corgi": {"height": 0.5}, "aaa:imp": {"height": 0.5}});
    for (denied, is_marked) in [(&[Grant::Redefine][..], false), (&[], true)] {
        let mut sim = home(&[&squatter], denied);
        sim.act(json!({"do": "declare", "species": games}));
        let is_wide = |id| sim.host.species(id).unwrap().fields()["width"] == 3.0;
        assert_eq!(["corgi", "aaa:imp"].map(is_wide), [is_marked, true]);
    }

    let mut runner = runner();
    runner.add_guest(squatter);
    let scenario = json!({"guests": [], "limits": {"aaa": {"deny": ["redefine"]}}, "species": games,
        "entities": [{"id": "rex", "kind": "corgi"}],
        "steps": [{"do": "expect", "who": "rex", "has": {"health": {"min": 2}}}]});
    let (outcome, trace) = play_with(&mut runner, &scenario);
    assert!(outcome.passed(), "{outcome:#?}");
    assert!(trace.column(json!({"level": "warn"}), "text").to_string().contains("it can't change `corgi`"));
}
