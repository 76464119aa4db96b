//! No name holds NUL, which ends a string in C.

use std::fs;

use petwright::{Host, Snapshot};
use tempfile::TempDir;

use crate::frozen::fixture;
use crate::snapshots::restored;
use crate::support::*;

#[test]
fn a_name_with_nul_in_it_is_refused() {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    for step in [
        json!({"do": "spawn", "id": "a\0b", "kind": "cow"}),
        json!({"do": "place", "block": "a\0b", "at": [5, 0, 5]}),
        json!({"do": "place", "block": "sign", "at": [5, 0, 5], "state": {"a\0b": 1}}),
        json!({"do": "set", "who": "ana", "to": {"owner": "a\0b"}}),
        json!({"do": "set", "who": "ana", "to": {"holding": "a\0b"}}),
        json!({"do": "set", "who": "ana", "to": {"inventory": {"a\0b": 1}}}),
        json!({"do": "attempt", "what": "place-block", "at": [5, 0, 5], "block": "a\0b"}),
        json!({"do": "attempt", "what": "sound", "who": "ana", "cause": "a\0b"}),
        json!({"do": "declare", "blocks": {"a\0b": "open"}}),
        json!({"do": "declare", "species": {"a\0b": {}}}),
        json!({"do": "declare", "worlds": ["a\0b"]}),
    ] {
        assert_fails(sim.try_act(step), "NUL");
    }
}

#[test]
fn an_item_with_an_odd_name_can_still_be_dropped() {
    let mut sim = Sim::new([]);
    sim.spawn("daisy", "cow", [0.5, 0.0, 0.5], json!({"inventory": {"": 1, "x".repeat(300): 1}}));
    sim.set("daisy", json!({"health": 0}));
    assert!(!sim.exists("daisy"));
    restored(&sim.host.snapshot(), []);
}

#[test]
fn an_old_snapshot_with_nul_in_its_names_still_opens() {
    let mut old: Value = serde_json::from_slice(&fs::read(fixture("v1/storage/world.snapshot")).unwrap()).unwrap();
    old["world"]["palette"].as_array_mut().unwrap().push(json!(["a\0b", {"text": "c\0d"}]));
    let entity = &mut old["world"]["entities"][0];
    entity["id"] = "a\0b".into();
    entity["attributes"] = json!({"owner": "a\0b", "name": "c\0d", "inventory": {"e\0f": 2}});
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("world"), old.to_string()).unwrap();

    let snapshot = Snapshot::open(folder.path().join("world")).unwrap();
    let state = Host::builder().restore(snapshot).build().unwrap().state("a\u{1a}b").unwrap();
    let kept = [&state["owner"], &state["name"], &state["inventory"]];
    assert_eq!(kept, [&json!("a\u{1a}b"), &json!("c\0d"), &json!({"e\u{1a}f": 2})]);
}
