//! A guest with nothing allowed makes random calls to every import, and the world goes on as it would without it.

use std::collections::BTreeSet;

use super::*;

const SEEDS: u64 = 24;
const ROUNDS: u64 = 12;
const CALLS_IN_A_ROUND: u64 = 60;
const ITS_MOBS: u32 = 8;

/// It asks for everything, and its manifest reaches for all that a manifest can.
fn greedy() -> Plugin {
    let percentage = json!({"holds": {"type": "number", "min": 0, "max": 100, "default": 100}});
    let habits = json!([{"habit": "hit", "damage": 1}, {"habit": "drop", "item": "diamond", "every": 20}]);
    meddler(json!({
        "name": "meddler",
        "grants": ["blocks", "spawn", "entities", "store", "claim", "redefine", "clicks"],
        "claims": claim_on(json!({})),
        "attributes": {"hunger": percentage, "energy": percentage, "meddler:mark": percentage},
        "species": {"meddler:imp": {"height": 0.5, "habits": habits}, "wolf": {"speed": 1}},
        "blocks": {"meddler:mat": {}, "stone": {"shape": "open"}},
        "items": ["meddler:wand", "beef"],
        "events": {"meddled": {}},
    }))
}

fn household(guests: &[&Plugin]) -> Sim {
    let mut sim = home(guests, &EVERY_GRANT);
    sim.fill("stone", [-3, 0, 3], [-3, 0, 3]);
    sim.fill("door", [0, 0, 3], [0, 0, 3]);
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [3, 0, 3], "state": {"servings": 1}}));
    sim.spawn("bo", "player", [-2.5, 1.0, 3.5], json!({"holding": "beef", "inventory": {"beef": 9}}));
    sim.spawn("ember", "lavae", [-3.5, 0.0, 0.5], json!({"owner": "ana"}));
    sim.spawn("daisy", "cow", [3.5, 0.0, -2.5], json!({"inventory": {"wheat": 1}}));
    sim.spawn("stick", "item", [1.5, 0.0, -1.5], json!({"item": "stick"}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "creeper"})).unwrap();
    sim
}

/// Plays a round, and returns every block and entity, but for the guest's own mobs and attribute.
fn play_round(sim: &mut Sim) -> Vec<Value> {
    sim.act(json!({"do": "use", "who": "ana", "on": [0, 0, 3]}));
    sim.act(json!({"do": "use", "who": "bo", "on": [3, 0, 3]}));
    sim.act(json!({"do": "attempt", "what": "damage", "target": "daisy", "amount": 0.25}));
    sim.wait(8);
    let mut seen = Vec::new();
    for event in sim.host.states().chain(sim.host.terrain()) {
        let mut line = event.to_json();
        line.as_object_mut().unwrap().remove("meddler:mark");
        if !line["id"].as_str().is_some_and(|id| id.starts_with("imp")) {
            seen.push(line);
        }
    }
    seen
}

fn every_import() -> BTreeSet<String> {
    let mut resolve = wit_parser::Resolve::default();
    let (package, _) = resolve.push_dir(workspace().join("wit")).unwrap();
    let world = resolve.select_world(&[package], Some("imports")).unwrap();
    let mut names = BTreeSet::new();
    for item in resolve.worlds[world].imports.values() {
        if let wit_parser::WorldItem::Interface { id, .. } = item {
            let interface = &resolve.interfaces[*id];
            for function in interface.functions.keys() {
                names.insert(format!("{}.{}", interface.name.as_ref().unwrap(), function.replace('-', "_")));
            }
        }
    }
    names
}

#[test]
fn random_calls_to_every_import_change_no_player_block_or_entity_of_anothers() {
    let mut alone = household(&[]);
    let undisturbed: Vec<_> = (0..ROUNDS).map(|_| play_round(&mut alone)).collect();
    let guest = greedy();
    let mut called = BTreeSet::new();
    for seed in 0..SEEDS {
        let mut sim = household(&[&guest]);
        for number in 0..ITS_MOBS {
            sim.spawn(&format!("imp{number}"), "meddler:imp", NEAR_ANA, json!({}));
        }
        assert!(drives(&mut sim, "meddler", "imp0"));
        for (round, expected) in (0..).zip(&undisturbed) {
            let names =
                sim.call("meddler", "random", json!({"seed": seed * ROUNDS + round, "count": CALLS_IN_A_ROUND}));
            called.extend(serde_json::from_value::<Vec<String>>(names.unwrap()).unwrap());
            let seen = play_round(&mut sim);
            for (seen, expected) in seen.iter().zip(expected) {
                assert_eq!(seen, expected, "seed {seed}, round {round}");
            }
            assert_eq!(seen.len(), expected.len(), "seed {seed}, round {round}");
            assert_eq!(sim.events().column(json!({"state": "faulted"}), "guest"), json!([]), "seed {seed}");
        }
    }
    assert_eq!(called, every_import());
}
