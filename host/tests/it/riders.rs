//! A rider that is moved at once is said to have teleported, as any entity is.

use crate::support::*;

/// A parrot on Ana on a horse. They are spawned from the top down, which is the harder order to carry them in.
fn pile() -> Sim {
    let mut sim = Sim::new([]);
    sim.spawn("polly", "parrot", [0.5, 0.0, 0.5], json!({"riding": "ana"}));
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"riding": "dobbin"}));
    sim.spawn("dobbin", "horse", [0.5, 0.0, 0.5], json!({}));
    sim.wait(3);
    sim
}

fn teleported(sim: &mut Sim) -> Value {
    sim.wait(5);
    sim.events().column(json!({"event": "teleport"}), "id")
}

#[test]
fn riders_teleport_with_their_mount_and_stay_on_it() {
    for (world, to) in [("nether", [0.5, 0.0, 0.5]), ("overworld", [500.5, 0.0, 0.5]), ("overworld", [2.5, 0.0, 0.5])] {
        let mut sim = pile();
        sim.act(json!({"do": "teleport", "who": "dobbin", "to": to, "world": world}));
        sim.wait(5);
        let trace = sim.events();
        assert_eq!(trace.column(json!({"event": "teleport", "world": world}), "id"), json!(["dobbin", "ana", "polly"]));
        assert_eq!(trace.column(json!({"event": "teleport", "id": "polly"}), "at"), json!([sim.get("polly", "at")]));
        assert_eq!([sim.get("polly", "riding"), sim.get("ana", "riding")], ["ana", "dobbin"]);
    }
}

#[test]
fn to_mount_what_is_far_off_or_in_another_world_is_to_teleport() {
    for (world, x, expected) in
        [("nether", 0.5, json!(["bo"])), ("overworld", 90.5, json!(["bo"])), ("overworld", 2.5, json!([]))]
    {
        let mut sim = Sim::new([]);
        sim.spawn("bo", "player", [0.5, 0.0, 0.5], json!({}));
        sim.spawn("babe", "pig", [x, 0.0, 0.5], json!({"world": world}));
        sim.act(json!({"do": "walk", "who": "babe", "to": [x, 0, 9.5]}));
        sim.act(json!({"do": "attempt", "what": "ride", "who": "bo", "target": "babe"}));
        assert_eq!(teleported(&mut sim), expected, "{world} {x}");
    }
}

#[test]
fn a_ride_is_no_teleport_however_fast() {
    let mut sim = pile();
    sim.act(json!({"do": "fly", "who": "dobbin", "to": [900, 0, 0], "speed": 2000}));
    assert_eq!(teleported(&mut sim), json!([]));
    assert_eq!(sim.at("polly")[0], sim.at("dobbin")[0]);
}

#[test]
fn a_claim_on_a_world_takes_a_rider_that_is_carried_there() {
    let mut sim = pile();
    sim.host.load(puppet(json!({"name": "a", "claim": [{"world": "nether"}, 1]})), json!({})).unwrap();
    sim.act(json!({"do": "teleport", "who": "dobbin", "to": [0, 0, 0], "world": "nether"}));
    sim.wait(1);
    crate::guests::obey(&mut sim, "a", json!([{"go": ["polly", [5, 1, 5]]}])).expect("it drives the parrot");
}
