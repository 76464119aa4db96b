//! The grant `clicks`.

use petwright::Action;

use super::*;

const DOOR: [i32; 3] = [0, 0, 3];
const BOWL: [i32; 3] = [1, 0, 3];
const MAT: [i32; 3] = [2, 0, 3];
const PLANKS: [i32; 3] = [3, 0, 3];

fn clicker() -> Plugin {
    meddler(json!({
        "species": {"imp": {}},
        "blocks": {"mat": {}, "oak_planks": {}, "food_bowl": {"shape": "open", "state": {"servings": 0}}},
        "items": ["wand", "aaa:wand", "beef", "diamond", "pet_whistle", "shears", "game:apple", ""],
    }))
}

fn furnished(denied: &[Grant]) -> Sim {
    let mut sim = home(&[&clicker()], denied);
    sim.spawn("imp", "imp", NEAR_ANA, json!({}));
    for (block, at) in [("door", DOOR), ("food_bowl", BOWL), ("mat", MAT), ("oak_planks", PLANKS)] {
        sim.fill(block, at, at);
    }
    sim
}

fn is_consumed(sim: &mut Sim, on: Value, holding: Value) -> bool {
    sim.set("ana", json!({"holding": holding}));
    !sim.host.apply(&Action::from_json(json!({"do": "use", "who": "ana", "on": on})).unwrap()).unwrap()
}

#[test]
fn without_clicks_a_guest_stops_no_door_or_bowl_and_is_warned_of_once() {
    let mut sim = furnished(&[Grant::Clicks]);
    for _ in 0..2 {
        assert!(!is_consumed(&mut sim, json!(DOOR), Value::Null));
        sim.wait(1300);
    }
    assert_eq!(warnings_of(&mut sim, "clicks"), 1);
    is_consumed(&mut sim, json!(BOWL), json!("meat"));
    assert_eq!(sim.events().count(json!({"event": "block", "block": "food_bowl", "guest": "life"})), 1);
}

#[test]
fn without_clicks_a_guest_consumes_only_what_involves_its_own() {
    let mut sim = furnished(&[Grant::Clicks]);
    assert!(is_consumed(&mut sim, json!("imp"), Value::Null));
    assert!(is_consumed(&mut sim, json!(MAT), Value::Null));
    for item in ["wand", "aaa:wand"] {
        assert!(is_consumed(&mut sim, json!(DOOR), json!(item)), "{item}");
    }
    assert_eq!(warnings_of(&mut sim, "clicks"), 0);

    // Another guest declares it too, and consumes the click.
    is_consumed(&mut sim, json!(DOOR), json!("pet_whistle"));
    assert_eq!(warnings_of(&mut sim, "clicks"), 1);

    assert!(!is_consumed(&mut sim, json!(PLANKS), Value::Null));
    assert!(!is_consumed(&mut sim, Value::Null, Value::Null));
    for item in ["beef", "diamond", "shears", "game:apple"] {
        assert!(!is_consumed(&mut sim, json!(DOOR), json!(item)), "{item}");
    }
}

#[test]
fn clicks_is_held_unasked_and_follows_the_limits_of_a_running_guest() {
    let mut sim = furnished(&[]);
    assert!(is_consumed(&mut sim, json!(DOOR), Value::Null));
    sim.host.set_limits("aaa", denying(&[Grant::Clicks]));
    assert!(!is_consumed(&mut sim, json!(DOOR), Value::Null));
}

#[test]
fn a_block_that_the_game_declares_is_the_games() {
    let mut sim = furnished(&[Grant::Clicks]);
    sim.act(json!({"do": "declare", "blocks": {"mat": "solid"}}));
    assert!(!is_consumed(&mut sim, json!(MAT), Value::Null));
}
