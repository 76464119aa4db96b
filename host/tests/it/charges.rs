//! A guest pays for all the work that it causes, and all the memory that it has the host keep.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use petwright::{Cost, Error, Limits, Plugin};

use crate::containment::beside_the_built_in_doing;
use crate::support::*;

const MANIFEST: &str = include_str!("../guests/costly/manifest.json");
const WORLD: &str = include_str!("../guests/costly/world.json");
const RATION: u64 = 20_000_000;

pub static COSTLY: LazyLock<Plugin> = LazyLock::new(|| costly(json!({})));
pub static OTHER: LazyLock<Plugin> = LazyLock::new(|| costly(json!({"name": "other"})));

pub fn costly_bytes(changes: Value) -> Vec<u8> {
    let mut manifest: Value = serde_json::from_str(MANIFEST).unwrap();
    manifest.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    bytes_playing("costly", &manifest)
}

fn costly(changes: Value) -> Plugin {
    COMPILER.compile(&costly_bytes(changes)).unwrap()
}

pub fn add_far_terrain(sim: &mut Sim) {
    for action in serde_json::from_str::<Vec<Value>>(WORLD).unwrap() {
        sim.act(action);
    }
}

/// `costly` with all that its cases need, and `other` for it to ask.
pub fn prepared() -> Sim {
    let mut sim = Sim::new([(COSTLY.clone(), json!({})), (OTHER.clone(), json!({}))]);
    add_far_terrain(&mut sim);
    sim.call("other", "register", Value::Null).unwrap();
    sim.call("costly", "prepare", Value::Null).unwrap();
    sim.wait(1);
    sim.events();
    sim.host.take_profiles();
    sim
}

pub fn run(sim: &mut Sim, case: &str, times: u32) -> Result<Value, Error> {
    sim.call("costly", "run", json!([case, times]))
}

pub fn worst_of(sim: &mut Sim, guest: &str) -> Cost {
    sim.host.take_profiles().into_iter().find(|profile| profile.guest == guest).unwrap().worst
}

/// Runs a case on little fuel, in the household. Returns all that was said against the guest.
#[track_caller]
fn complaints_about(plugin: &Plugin, case: &str, times: u32) -> String {
    let misdeed = |sim: &mut Sim| {
        sim.call("costly", "prepare", Value::Null).unwrap();
        sim.ration("costly", Some(RATION));
        run(sim, case, times)
    };
    beside_the_built_in_doing(plugin, json!({}), Limits::default(), &misdeed).1
}

#[test]
fn the_benchmark_has_a_case_for_every_import_and_each_does_what_it_says() {
    let mut sim = prepared();
    let cases: Vec<String> = serde_json::from_value(sim.call("costly", "cases", Value::Null).unwrap()).unwrap();
    let covered: BTreeSet<_> = cases.iter().map(|case| case.split(':').next().unwrap().to_owned()).collect();

    let mut wit = wit_parser::Resolve::default();
    let (package, _) = wit.push_dir(workspace().join("wit")).unwrap();
    let mut imports = BTreeSet::from(["plain loop", "wasi.now", "wasi.print", "wasi.random"].map(String::from));
    for import in wit.worlds[wit.select_world(&[package], Some("imports")).unwrap()].imports.values() {
        let wit_parser::WorldItem::Interface { id, .. } = import else { continue };
        let interface = &wit.interfaces[*id];
        imports.extend(interface.functions.keys().map(|name| format!("{}.{name}", interface.name.as_ref().unwrap())));
    }
    assert_eq!(covered, imports);

    sim.ration("other", Some(RATION));
    for case in &cases {
        assert_eq!(run(&mut sim, case, 1).unwrap(), u32::from(!case.ends_with("refused")), "{case}");
        // Each tick brings a new share of path searches.
        if case.starts_with("motion.nearest") {
            sim.wait(1);
        }
    }
}

#[test]
fn an_import_costs_the_work_that_it_really_does() {
    // Each takes the host far longer than the ration's worth of a plain loop.
    for (case, times) in [
        ("entity.all: a wide pattern", 5),
        ("rules.unguard: a 15 MB name", 2),
        ("entity.attribute: a 15 MB name, refused", 2),
        ("entity.attribute: a long slip, refused", 200),
        ("entity.get: many words", 1000),
        ("entity.nearest: a wide pattern", 5),
        ("entity.nearest: nobody", 4000),
        ("motion.foothold: a giant", 1000),
        ("motion.is-clear: a giant", 4000),
        ("motion.spot-beside", 2000),
        ("world.find-blocks: many kinds", 3),
        ("world.find-blocks: in rock", 1),
        ("world.attempt: an explosion in the air", 200),
        ("rows.scan: many small rows", 200),
        ("events.emit: the last of many keys", 100),
        ("requests.query: the last of many prefixes", 2000),
    ] {
        let complaints = complaints_about(&COSTLY, case, times);
        assert!(complaints.contains("it used up its fuel limit of 20000000"), "{case}: {complaints}");
    }
}

#[test]
fn work_outside_a_guests_calls_is_paid_for() {
    for (case, times, fuel) in [
        ("tables.open: wide patterns, and their tick", 8, RATION),
        ("events.listen: wide patterns, and their events", 1000, 5 * RATION),
        ("rules.guard: wide patterns, and their attempts", 1000, 5 * RATION),
        ("registry.holds-for: a slow `for`", 1000, RATION),
    ] {
        let misdeed = |sim: &mut Sim| {
            sim.call("costly", "prepare", Value::Null).unwrap();
            sim.ration("costly", Some(fuel));
            run(sim, case, times)
        };
        let (reply, complaints) = beside_the_built_in_doing(&COSTLY, json!({}), Limits::default(), &misdeed);
        assert!(reply.is_ok() && complaints.contains("guards, claims and conditions used up"), "{case}: {complaints}");
    }
}

#[test]
fn a_wide_claim_is_paid_for() {
    let wide_pattern = json!({"any": vec![json!({"id": "?"}); 15_000]});
    let claimant =
        costly(json!({"claims": [{"pattern": wide_pattern, "priority": -1000}], "events": {}, "publishes": []}));
    let mut limits = Limits::default();
    limits.fuel = 1_000_000;
    let (_, complaints) = beside_the_built_in_doing(&claimant, json!({}), limits, &|_| Ok(Value::Null));
    assert!(complaints.contains("claims and conditions used up its fuel limit of 1000000"), "{complaints}");
}

#[test]
fn the_owner_of_a_guard_or_a_condition_pays_for_it_and_not_who_set_it_off() {
    let mut sim = prepared();
    run(&mut sim, "registry.holds-for: another's condition", 1000).unwrap();
    let profiles = sim.host.take_profiles();
    assert!(profiles[1].worst.host_work > 2 * profiles[0].worst.host_work, "{profiles:#?}");

    // Past its share, the tests are cut short. Even those add up, in the end.
    sim.ration("other", Some(2_000_000));
    for (times, faulted) in [(1000, json!([])), (10_000, json!(["other"]))] {
        assert_eq!(run(&mut sim, "registry.holds-for: another's condition", times).unwrap(), times);
        assert_eq!(sim.events().column(json!({"state": "faulted"}), "guest"), faulted);
    }
}

#[test]
fn a_flood_of_attempts_faults_none_of_the_guests_that_hear_of_them() {
    let misdeed = |sim: &mut Sim| {
        sim.call("costly", "prepare", Value::Null).unwrap();
        run(sim, "world.attempt: on nobody, with a long cause", 10_000)
    };
    assert_eq!(beside_the_built_in_doing(&COSTLY, json!({}), Limits::default(), &misdeed).0.unwrap(), 10_000);
}

#[test]
fn a_guard_that_another_guest_has_worn_out_refuses_that_guest_and_costs_its_owner_no_fault() {
    let mut sim = prepared();
    sim.call("other", "guard by tags", Value::Null).unwrap();
    sim.ration("other", Some(5 * RATION));
    for _ in 0..2 {
        run(&mut sim, "events.sound: from a large entity", 10_000).unwrap();
        let events = sim.events();
        assert_eq!(events.count(json!({"state": "faulted"})), 0);
        assert!((5..100).contains(&events.count(json!({"event": "sound"}))));
    }
}

#[test]
fn what_an_export_returns_is_paid_for_and_its_errors_count_as_log_lines() {
    let mut sim = prepared();
    run(&mut sim, "registry.notify: large answers", 1).unwrap();
    assert!(worst_of(&mut sim, "costly").host_work > 100 * 1_000_000);
    run(&mut sim, "registry.notify: failures", 3).unwrap();
    assert_eq!(sim.events().count(json!({"event": "log", "level": "error"})), 100);
}

#[test]
fn entries_for_a_caller_that_is_no_guest_count_as_the_providers_state() {
    let mut sim = prepared();
    let mut limits = Limits::default();
    limits.state_mib = 4;
    sim.host.set_limits("costly", limits);
    let accepted = run(&mut sim, "registry.put: conditions, for the caller", 100).unwrap().as_u64().unwrap();
    assert!((1..20).contains(&accepted), "{accepted}");
    assert_eq!(run(&mut sim, "registry.put: conditions", 1).unwrap(), 0);
    sim.host.unload("scenario").unwrap();
    assert_eq!(run(&mut sim, "registry.put: conditions", 1).unwrap(), 1);
}

#[test]
fn no_flood_on_a_large_entity_can_fault_another_guest_or_switch_its_guard_off() {
    let mut sim = prepared();
    sim.host.load(built_in("pets"), json!({})).unwrap();
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.*"]}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "creeper"})).unwrap();
    sim.ration("pets", Some(RATION));
    run(&mut sim, "events.sound: from a large entity", 10_000).unwrap();
    assert_eq!(sim.events().count(json!({"state": "faulted"})), 0);

    sim.ration("pets", Some(1));
    sim.act(json!({"do": "attempt", "what": "explode", "who": "ana/pet"}));
    assert_eq!(sim.events().column(json!({"event": "attempt"}), "allowed"), json!([false]));
}

#[test]
fn a_call_that_has_guards_or_claims_tested_counts_as_an_event_though_it_leaves_none() {
    let mut sim = prepared();
    for case in ["leases.take", "leases.give-back", "leases.insist"] {
        let accepted = run(&mut sim, case, 100_000).unwrap().as_u64().unwrap();
        assert!((20_000..100_000).contains(&accepted), "{case}: {accepted}");
    }
}

#[test]
fn tables_that_the_guest_could_not_hold_are_never_built() {
    let mut sim = prepared();
    run(&mut sim, "tables.open: many columns, and their tick", 8).unwrap();
    let mut limits = Limits::default();
    limits.memory_mib = 2;
    sim.host.set_limits("costly", limits);
    sim.wait(1);
    let errors = sim.events().column(json!({"state": "faulted"}), "error");
    assert_eq!(errors[0], "its tables would go over its memory limit of 2 MiB");
}

#[test]
fn a_restart_after_a_fault_wins_no_fresh_fuel() {
    let mut sim = Sim::new([]);
    sim.ration("costly", Some(RATION));
    sim.host.load(COSTLY.clone(), json!({"in start": "spin"})).unwrap();
    let mut states = vec![sim.events().column(json!({"event": "guest"}), "state")];
    for _ in 0..3 {
        sim.wait(1);
        states.push(sim.events().column(json!({"event": "guest"}), "state"));
    }
    assert_eq!(json!(states), json!([["loaded", "faulted"], ["faulted"], ["faulted", "quarantined"], []]));

    let mut limits = Limits::default();
    limits.fuel = RATION;
    let (_, complaints) = beside_the_built_in_doing(&COSTLY, json!({"in start": "spin"}), limits, &|_| Ok(Value::Null));
    assert_eq!(complaints.matches("faulted").count(), 3);
}

#[test]
fn held_requests_and_entries_count_as_state_until_they_go() {
    let mut sim = prepared();
    let mut limits = Limits::default();
    limits.state_mib = 2;
    sim.host.set_limits("costly", limits);
    let is_refused = |sim: &mut Sim, case, times| {
        sim.wait(1200);
        run(sim, case, times).unwrap();
        sim.events().0.iter().any(|event| event["text"].as_str().is_some_and(|text| text.contains("limit of 2 MiB")))
    };
    let held = "requests.send-when-loaded: numbers";
    assert!(!is_refused(&mut sim, held, 10));
    assert!(is_refused(&mut sim, held, 20));
    assert!(is_refused(&mut sim, "registry.put: conditions", 1));
    sim.host.load(costly(json!({"name": "nobody"})), json!({})).unwrap();
    assert!(!is_refused(&mut sim, "registry.put: conditions", 1));
    assert!(is_refused(&mut sim, "registry.put: conditions", 10));

    let complaints = complaints_about(&COSTLY, held, 1000);
    assert!(complaints.contains("fuel limit"), "{complaints}");
}

#[cfg(target_os = "linux")]
#[test]
fn floods_on_the_default_limits_fit_in_a_gigabyte() {
    let call = |command, args| json!({"do": "call", "guest": "costly", "command": command, "args": args});
    for (case, times, calls) in [
        ("requests.send-when-loaded: numbers", 270, 6),
        ("requests.send: objects", 270, 1),
        ("requests.send: large results", 500, 1),
        ("registry.put: conditions", 2000, 2),
        ("registry.put: conditions, for the caller", 8000, 1),
        ("registry.notify: failures", 1500, 1),
        ("events.emit: numbers", 270, 1),
        ("events.emit: objects", 270, 1),
    ] {
        let mut steps: Vec<Value> = serde_json::from_str(WORLD).unwrap();
        steps.push(call("prepare", Value::Null));
        steps.extend(vec![call("run", json!([case, times])); calls]);
        let folder = crate::cli::folder_of(&[("a.json", json!({"guests": ["./costly.wasm"], "steps": steps}))]);
        std::fs::write(folder.path().join("costly.wasm"), costly_bytes(json!({}))).unwrap();
        let ran = crate::cli::petwright_after("ulimit -v 1000000", folder.path(), &["run", "a.json"]);
        assert_eq!(ran.status, 0, "{case}: {}", &ran.stderr[..ran.stderr.len().min(1000)]);
    }
}
