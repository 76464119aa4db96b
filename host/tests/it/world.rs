//! What each action does to a world with no guests.

use crate::support::*;

const HERE: [f64; 3] = [0.5, 0.0, 0.5];

fn farm() -> Sim {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", HERE, json!({}));
    sim.spawn("cow", "cow", [2.5, 0.0, 0.5], json!({}));
    sim.events();
    sim
}

#[test]
fn a_state_shows_every_attribute_that_applies_with_its_default() {
    let sim = farm();
    let cow = json!({
        "id": "cow", "kind": "cow", "world": "overworld", "at": [2.5, 0, 0.5], "yaw": 0, "pose": "stand", "owner": null, "name": null,
        "tags": [], "health": 10, "baby": false, "scale": 100, "glowing": false, "visible_to_others": true, "silent": false,
        "collides": true, "persistent": true, "burning": false, "boss_bar": false, "team": null, "inventory": {},
    });
    assert_eq!(Value::from(sim.host.state("cow").unwrap()), cow);
    assert_eq!(
        ["health", "mode", "online", "holding"].map(|key| sim.get("ana", key)),
        [json!(20), json!("survival"), json!(true), json!(null)]
    );
}

#[test]
fn a_set_that_fails_changes_nothing() {
    let mut sim = farm();
    assert_fails(
        sim.try_act(json!({"do": "set", "who": "cow", "to": {"name": "Bess", "sneaking": true}})),
        "only a player has `sneaking`",
    );
    assert_eq!(sim.get("cow", "name"), Value::Null);
}

#[test]
fn yaw_is_0_along_z_and_90_against_x_and_a_look_follows_an_entity() {
    let mut sim = farm();
    sim.act(json!({"do": "look", "who": "ana", "at": [-9, 0, 0.5]}));
    assert_eq!(sim.get("ana", "yaw"), 90);
    sim.act(json!({"do": "look", "who": "ana", "at": "cow"}));
    assert_eq!(sim.get("ana", "yaw"), -90);
    sim.act(json!({"do": "teleport", "who": "cow", "to": [0.5, 0, 9]}));
    sim.wait(1);
    assert_eq!(sim.get("ana", "yaw"), 0);
}

#[test]
fn a_flier_stays_up_until_it_walks() {
    let mut sim = farm();
    sim.act(json!({"do": "fly", "who": "ana", "to": [0.5, 3, 0.5]}));
    sim.wait(100);
    assert_eq!(sim.at("ana"), [0.5, 3.0, 0.5]);
    sim.act(json!({"do": "walk", "who": "ana", "to": [4.5, 0, 4.5]}));
    sim.wait(60);
    assert_eq!(sim.at("ana"), [4.5, 0.0, 4.5]);
}

#[test]
fn use_swings_both_halves_of_a_door_and_a_fill_is_one_event() {
    let mut sim = farm();
    sim.fill("door", [3, 0, 3], [3, 1, 3]);
    for half in [1, 0] {
        sim.act(json!({"do": "use", "who": "ana", "on": [3, half, 3]}));
    }
    assert_eq!(
        sim.events().column(json!({"event": "block", "at": [3, 0, 3], "to": [3, 1, 3]}), "open"),
        json!([false, true, false])
    );
}

#[test]
fn a_thrown_item_leaves_the_hand_flies_and_lies_where_it_lands() {
    let mut sim = farm();
    sim.set("ana", json!({"holding": "stick"}));
    sim.act(json!({"do": "throw", "who": "ana", "to": [10, 2, 0]}));
    assert_eq!(sim.events().column(json!({"event": "item", "who": "ana", "item": "stick"}), "count"), json!([-1]));
    assert!(sim.watch(60, |sim| sim.at("item#1")[1]).iter().any(|&height| height > 3.0));
    assert_eq!((sim.at("item#1"), sim.get("ana", "holding")), ([10.0, 0.0, 0.0], Value::Null));
    assert_fails(sim.try_act(json!({"do": "throw", "who": "ana", "to": [1, 0, 0]})), "holds nothing");
}

#[test]
fn an_allowed_attempt_is_carried_out() {
    for (mut attempt, id, key, expected) in [
        (json!({"what": "damage", "amount": 3}), "cow", "health", json!(7)),
        (json!({"what": "ignite"}), "cow", "burning", json!(true)),
        (json!({"what": "launch"}), "arrow#1", "owner", json!("ana")),
        (json!({"what": "push"}), "cow", "at", json!([3.5, 0, 0.5])),
        (json!({"what": "drop-item", "item": "Bone", "amount": 2}), "item#1", "count", json!(2)),
        (json!({"what": "teleport", "at": [9, 0, 9]}), "ana", "at", json!([9, 0, 9])),
        (json!({"what": "transform", "who": "cow", "into": "pig"}), "cow", "kind", json!("pig")),
        (json!({"what": "ride"}), "ana", "riding", json!("cow")),
        (json!({"what": "leash"}), "cow", "leash", json!("ana")),
        (json!({"what": "trade", "item": "map"}), "ana", "inventory", json!({"map": 1})),
        (json!({"what": "dye", "item": "red_dye"}), "cow", "dye", json!("red_dye")),
    ] {
        let mut sim = farm();
        attempt["who"] = attempt.get("who").cloned().unwrap_or("ana".into());
        (attempt["do"], attempt["target"]) = ("attempt".into(), "cow".into());
        sim.act(attempt.clone());
        assert_eq!(sim.get(id, key), expected, "{attempt}");
    }
}

#[test]
fn any_attempt_takes_any_keys_or_none() {
    let deeds = petwright::scenario::schema()["$defs"]["Deed"]["enum"].clone();
    assert_eq!(deeds.as_array().unwrap().len(), 23);
    let keys = json!({"who": "cow", "target": "cow", "at": [1, 0, 1], "amount": 1e300, "cause": "x", "item": "y", "block": "z", "into": "item"});
    for (what, subset) in
        deeds.as_array().unwrap().iter().flat_map(|what| [0, 1, 2, 3, 4, 254, 253, 255].map(|subset| (what, subset)))
    {
        let mut sim = farm();
        let mut step: Value = keys
            .as_object()
            .unwrap()
            .clone()
            .into_iter()
            .zip(0..)
            .filter(|(_, bit)| subset >> bit & 1 == 1)
            .map(|(key, _)| key)
            .collect();
        (step["do"], step["what"]) = ("attempt".into(), what.clone());
        sim.act(step);
        sim.wait(40);
        assert_eq!(sim.events().all(json!({"event": "attempt"}))[0]["what"], *what);
    }
}

#[test]
fn a_rider_is_carried_and_a_lead_pulls_holds_and_slips() {
    let mut sim = farm();
    sim.spawn("hen", "chicken", HERE, json!({"riding": "cow"}));
    sim.set("cow", json!({"leash": "ana"}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [40, 0, 0.5]}));
    assert!(sim.watch(300, |sim| sim.apart("cow", "ana")).iter().all(|&apart| apart < 8.0));
    assert_eq!(sim.at("hen")[0], sim.at("cow")[0]);
    sim.act(json!({"do": "teleport", "who": "ana", "to": HERE}));
    sim.wait(1);
    assert_eq!(sim.get("cow", "leash"), Value::Null);

    let post = sim.at("cow");
    sim.set("cow", json!({"tied_to": post}));
    sim.act(json!({"do": "walk", "who": "cow", "to": HERE}));
    sim.wait(100);
    assert!((5.5..=6.0).contains(&distance(sim.at("cow"), post)));
}

#[test]
fn a_chunk_takes_its_persistent_entities_with_it_and_brings_them_back() {
    let mut sim = farm();
    sim.spawn("moth", "bee", [15.9, 0.0, 15.9], json!({"persistent": false}));
    sim.spawn("neighbour", "pig", [16.0, 0.0, 0.0], json!({}));
    sim.set("cow", json!({"name": "Bess"}));
    let there = |sim: &Sim| ["ana", "cow", "moth", "neighbour"].map(|id| sim.exists(id));
    sim.act(json!({"do": "chunk", "at": HERE, "loaded": false}));
    assert_eq!(there(&sim), [true, false, false, true]);
    assert_fails(sim.try_act(json!({"do": "remove", "who": "cow"})), "its chunk is unloaded");
    assert_fails(sim.try_act(json!({"do": "walk", "who": "neighbour", "to": HERE})), "no path");
    sim.act(json!({"do": "chunk", "at": HERE, "loaded": true}));
    assert_eq!((there(&sim), sim.get("cow", "name")), ([true, true, false, true], json!("Bess")));
}

#[test]
fn a_restart_keeps_what_is_persistent_and_a_crash_keeps_everything() {
    for crash in [false, true] {
        let mut sim = farm();
        sim.spawn("moth", "bee", HERE, json!({"persistent": false}));
        sim.act(json!({"do": "restart", "crash": crash}));
        assert_eq!((sim.exists("cow"), sim.exists("moth"), sim.get("ana", "online")), (true, crash, json!(false)));
        assert_fails(sim.try_act(json!({"do": "use", "who": "ana"})), "`ana` is offline");
    }
}

#[test]
fn an_owner_may_be_named_before_it_exists() {
    check(json!({"entities": [{"id": "rex", "kind": "wolf", "owner": "bo"}], "steps": [
        {"do": "spawn", "id": "bo", "kind": "player"}, {"do": "expect", "who": "rex", "has": {"owner": "bo"}},
    ]}));
}

#[test]
fn fills_at_the_limit_are_cheap_whatever_their_shape() {
    for to in [[399, 399, 399], [7999, 0, 7999], [0, 0, 3_000_000]] {
        check(
            json!({"guests": [], "steps": [{"do": "place", "block": "stone", "at": [0, 0, 0], "to": to}, {"do": "expect", "at": to}]}),
        );
    }
}

#[test]
fn a_player_who_is_revived_in_mid_air_falls() {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", [0.5, 3.0, 0.5], json!({}));
    for health in [0, 20] {
        sim.wait(2);
        sim.set("ana", json!({"health": health}));
    }
    sim.wait(20);
    assert_eq!(sim.at("ana"), [0.5, 0.0, 0.5]);
}

#[test]
fn a_throw_in_an_unloaded_chunk_leaves_no_item_and_a_reset_frees_what_sleeps_there() {
    let mut sim = Sim::new([]);
    let chunk = |loaded| json!({"do": "chunk", "at": [0, 0, 0], "loaded": loaded});
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"holding": "ash"}));
    sim.spawn("daisy", "cow", [2.5, 0.0, 0.5], json!({}));
    sim.act(chunk(false));
    assert_fails(sim.try_act(json!({"do": "throw", "who": "ana", "to": [3, 0, 0]})), "unloaded");
    sim.act(chunk(true));
    assert_eq!(sim.host.states().count(), 2);
    sim.act(chunk(false));
    sim.act(json!({"do": "reset"}));
    sim.spawn("daisy", "cow", [2.5, 0.0, 0.5], json!({}));
    assert_eq!(sim.host.states().count(), 1);
}
