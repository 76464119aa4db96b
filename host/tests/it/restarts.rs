//! A host that starts from a snapshot goes on just as one that was restarted.

use std::fs;

use petwright::{Host, Snapshot};
use proptest::prelude::*;
use proptest::sample::select;
use tempfile::TempDir;

use crate::frozen::fixture;
use crate::snapshots::restored;
use crate::support::*;

const MINUTE: u64 = 1200;
const GUESTS: [&str; 4] = ["pets", "life", "lavae", "petting"];
const MOBS: [&str; 9] = ["rex", "tom", "polly", "ember", "daisy", "hen", "fizz", "zed", "grunt"];

/// A yard with a pond and a lava pit, and mobs with most kinds of habit.
fn yard(guests: &[&str]) -> Sim {
    let mut sim = Sim::new(guests.iter().map(|guest| (built_in(guest), json!({}))));
    sim.fill("water", [6, 0, 6], [8, 3, 8]);
    sim.fill("lava", [-7, 0, -7], [-7, 0, -7]);
    sim.act(
        json!({"do": "declare", "species": {"quick_hen": {"habits": [{"habit": "drop", "item": "egg", "every": 90}]}}}),
    );
    sim.admit("ana");
    let kinds = ["wolf", "cat", "parrot", "lavae", "cow", "quick_hen", "creeper", "zombie", "piglin"];
    for (index, (id, kind)) in MOBS.into_iter().zip(kinds).enumerate() {
        let kind = if kind == "lavae" && guests.is_empty() { "enderman" } else { kind };
        let owner = (index < 4).then_some("ana");
        sim.spawn(id, kind, [2.0 * index as f64 - 8.5, 0.0, 4.5], json!({"owner": owner}));
    }
    sim
}

fn something_to_do() -> impl Strategy<Value = Value> {
    let anyone = || select([&MOBS[..], &["ana"]].concat());
    let places = vec![[7.5, 0.0, 7.5], [-6.5, 0.0, -6.5], [3.3, 60.0, 1.7], [40.5, 0.0, 0.5], [1.5, 0.0, 1.5]];
    let steps = |(who, other, to, world, flag): (&str, &str, [f64; 3], &str, bool)| {
        select(vec![
            json!({"do": "attempt", "what": "ignite", "target": who}),
            json!({"do": "attempt", "what": "ignite", "at": to, "world": world}),
            json!({"do": "attempt", "what": "fuse", "who": who}),
            json!({"do": "attempt", "what": "launch", "who": who, "target": other}),
            json!({"do": "attempt", "what": "ride", "who": who, "target": other}),
            json!({"do": "attempt", "what": "leash", "who": who, "target": other}),
            json!({"do": "attempt", "what": "drop-item", "who": who, "item": "stick"}),
            json!({"do": "teleport", "who": who, "to": to}),
            json!({"do": "teleport", "who": who, "to": to, "world": world}),
            json!({"do": "walk", "who": who, "to": to}),
            json!({"do": "fly", "who": who, "to": to}),
            json!({"do": "look", "who": who, "at": other}),
            json!({"do": "remove", "who": who}),
            json!({"do": "set", "who": who, "to": {"persistent": flag}}),
            json!({"do": "set", "who": who, "to": {"tied_to": [1.0 / 3.0, 0, 2.0 / 3.0]}}),
            json!({"do": "chunk", "at": to, "loaded": flag}),
            json!({"do": "world", "rain": flag, "time": if flag { "night" } else { "day" }}),
            json!({"do": "world", "difficulty": if flag { "peaceful" } else { "hard" }}),
            json!({"do": "place", "block": "air", "at": [0, -48, 0], "to": [15, -33, 15], "world": "void"}),
        ])
    };
    (anyone(), anyone(), select(places), select(vec!["overworld", "nether", "void"]), any::<bool>())
        .prop_flat_map(steps)
}

/// Steps, each with how many ticks follow it.
fn history() -> impl Strategy<Value = Vec<(Value, u64)>> {
    prop::collection::vec((something_to_do(), select(vec![0, 0, 1, 3, 10, 25, 150])), 1..16)
}

fn next_minute(mut sim: Sim) -> Vec<Value> {
    // A restored host has announced all that is in it, and a restarted one all that it dropped.
    sim.events();
    sim.wait(5);
    // Ana may have been removed, or her chunk unloaded.
    sim.try_act(json!({"do": "join", "who": "ana"})).ok();
    sim.try_act(json!({"do": "chunk", "at": [40, 0, 0], "loaded": true})).ok();
    sim.wait(MINUTE);
    let mut story = sim.events().0;
    story.extend(sim.host.states().map(|state| state.to_json()));
    story
}

fn assert_restored_goes_on_as_restarted(guests: &[&str], history: &[(Value, u64)]) {
    let live_through = || {
        let mut sim = yard(guests);
        for (step, ticks) in history {
            // It may name a mob that has gone, or a place that can't be reached.
            sim.try_act(step.clone()).ok();
            sim.wait(*ticks);
        }
        sim
    };
    let mut restarted = live_through();
    restarted.act(json!({"do": "restart"}));

    let mut builder = Host::builder().restore(crate::snapshots::through_a_file(&live_through().host.stop().snapshot()));
    for guest in guests {
        builder = builder.guest(built_in(guest), json!({}));
    }
    let restored = Sim { host: builder.build().unwrap() };

    let (restarted, restored) = (next_minute(restarted), next_minute(restored));
    for (after_restart, after_restore) in restarted.iter().zip(&restored) {
        assert_eq!(after_restart, after_restore);
    }
    assert_eq!(restarted.len(), restored.len());
}

#[test]
fn a_restored_world_goes_on_as_a_restarted_one_whatever_was_under_way() {
    proptest!(seeded(300), |(history in history())| assert_restored_goes_on_as_restarted(&[], &history));
}

#[test]
fn restored_pets_go_on_as_restarted_ones_whatever_was_under_way() {
    proptest!(seeded(40), |(history in history())| assert_restored_goes_on_as_restarted(&GUESTS, &history));
}

#[test]
fn a_fire_a_fuse_and_a_fall_take_up_where_they_were() {
    let start = || {
        let mut sim = Sim::new([]);
        sim.spawn("daisy", "cow", [0.5, 0.0, 0.5], json!({}));
        sim.spawn("fizz", "creeper", [50.5, 0.0, 0.5], json!({}));
        sim.spawn("babe", "pig", [90.5, 9.0, 0.5], json!({}));
        sim.act(json!({"do": "attempt", "what": "ignite", "target": "daisy"}));
        sim.act(json!({"do": "attempt", "what": "fuse", "who": "fizz"}));
        sim.wait(12);
        sim
    };
    let (mut unbroken, mut restored) = (start(), restored(&start().host.snapshot(), []));
    for sim in [&mut unbroken, &mut restored] {
        sim.events();
        sim.wait(400);
    }
    assert_eq!([restored.get("daisy", "burning"), restored.get("babe", "health")], [json!(false), json!(4)]);
    assert_eq!(restored.events(), unbroken.events());
}

#[test]
fn the_fires_of_an_old_snapshot_end() {
    let mut old: Value = serde_json::from_slice(&fs::read(fixture("v1/storage/world.snapshot")).unwrap()).unwrap();
    let rex = old["world"]["entities"].as_array_mut().unwrap().iter_mut().find(|entity| entity["id"] == "rex").unwrap();
    rex["attributes"] = json!({"burning": true, "health": 1});
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("world"), old.to_string()).unwrap();

    let mut sim = restored(&Snapshot::open(folder.path().join("world")).unwrap(), []);
    assert_eq!(sim.get("rex", "burning"), true);
    sim.wait(20);
    assert_eq!([sim.get("rex", "burning"), sim.get("rex", "health")], [json!(false), json!(1)]);
}

#[test]
fn a_guard_outlasts_a_restart_but_no_snapshot_holds_it() {
    let mut sim = Sim::new([(puppet(json!({"name": "a"})), json!({}))]);
    sim.spawn("daisy", "cow", [0.5, 0.0, 0.5], json!({}));
    crate::guests::obey(&mut sim, "a", json!([{"forbid": "despawn"}])).unwrap();
    let despawn = json!({"do": "attempt", "what": "despawn", "who": "daisy"});
    sim.act(json!({"do": "restart"}));
    sim.act(despawn.clone());
    assert!(sim.exists("daisy"));

    let mut sim = restored(&sim.host.snapshot(), [puppet(json!({"name": "a"}))]);
    sim.act(despawn);
    assert!(!sim.exists("daisy"));
}
