//! Whom an attempt may change.

use crate::support::*;

fn every_kind_of_attempt() -> Vec<Value> {
    let schema = schemars::schema_for!(petwright::Deed).to_value();
    let kinds = schema["enum"].as_array().unwrap().clone();
    assert!(kinds.len() > 20);
    kinds
}

#[test]
fn no_attempt_removes_or_transforms_a_player() {
    let roles = [Some("ana"), Some("cod"), None];
    let extras = [json!({}), json!({"amount": 1}), json!({"amount": 99, "at": [1, 0, 1], "item": "stick"})];
    for what in every_kind_of_attempt() {
        for (who, target) in roles.iter().flat_map(|who| roles.map(|target| (who, target))) {
            for extra in &extras {
                let mut sim = Sim::new([]);
                sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"item": "stick", "count": 2}));
                sim.spawn("cod", "cod", [1.5, 0.0, 0.5], json!({}));
                let mut step = json!({"do": "attempt", "what": what, "who": who, "target": target, "into": "pig"});
                step.as_object_mut().unwrap().extend(extra.as_object().unwrap().clone());
                sim.act(step.clone());
                sim.wait(31);
                assert!(sim.exists("ana"), "{step}");
                assert_eq!([sim.get("ana", "kind"), sim.get("ana", "count")], [json!("player"), json!(2)], "{step}");
            }
        }
    }
}

#[test]
fn an_attempt_aimed_at_a_player_does_not_fall_back_on_whoever_made_it() {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("daisy", "cow", [1.5, 0.0, 0.5], json!({}));
    for what in ["transform", "despawn"] {
        sim.act(json!({"do": "attempt", "what": what, "who": "daisy", "target": "ana", "into": "pig"}));
        assert_eq!(sim.get("daisy", "kind"), "cow");
    }
}

#[test]
fn an_explosion_hurts_within_twice_its_amount_and_feeding_restores_its_own() {
    let mut sim = Sim::new([]);
    sim.spawn("near", "cow", [5.5, 0.0, 0.5], json!({}));
    sim.spawn("far", "cow", [7.5, 0.0, 0.5], json!({"health": 4}));
    sim.act(json!({"do": "attempt", "what": "explode", "at": [0.5, 0, 0.5]}));
    assert_eq!([sim.get("near", "health"), sim.get("far", "health")], [9, 4]);
    sim.act(json!({"do": "attempt", "what": "feed", "target": "far", "amount": 5}));
    assert_eq!(sim.get("far", "health"), 9);
}

#[test]
fn a_mob_that_has_an_item_is_not_picked_up() {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("rex", "wolf", [1.5, 0.0, 0.5], json!({"item": "stick"}));
    sim.act(json!({"do": "attempt", "what": "pick-up", "who": "ana", "target": "rex"}));
    assert_eq!([sim.get("rex", "item"), sim.get("ana", "inventory")], [json!("stick"), json!({})]);
}
