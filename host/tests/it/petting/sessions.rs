use std::collections::BTreeMap;

use proptest::prelude::*;

use super::*;

#[test]
fn a_local_tap_meets_its_five_gates_in_order() {
    let mut sim = yard(json!([]));
    sim.spawn("cy", "player", [3.6, 0.0, 0.5], json!({"health": 0}));
    run(&mut sim, "RegisterPettablePlayer", json!([{"sneaking": true}]));
    run(&mut sim, "Subscribe", json!(["CanPet", {"name": "x", "cancel": "no"}]));
    run(&mut sim, "SetLastPetTick", json!(["cy", 0]));
    let meets = |sim: &mut Sim, code: &str, can: bool| {
        assert_eq!((run(sim, "CanPet", json!(["ana", "cy"])), tap(sim, "ana", "cy")), (can.into(), code.into()))
    };
    meets(&mut sim, "RejectedTarget", false);
    sim.set("cy", json!({"health": 5}));
    meets(&mut sim, "RejectedRegistry", false);
    sim.set("cy", json!({"sneaking": true}));
    meets(&mut sim, "RejectedRange", false);
    sim.act(json!({"do": "teleport", "who": "cy", "to": [3.5, 0, 0.5], "world": "nether"}));
    meets(&mut sim, "RejectedRange", false);
    sim.act(json!({"do": "teleport", "who": "cy", "to": [3.5, 0, 0.5], "world": "overworld"}));
    meets(&mut sim, "RejectedCancelled", false);
    run(&mut sim, "Unsubscribe", json!(["CanPet", {"name": "x", "cancel": "no"}]));
    meets(&mut sim, "RejectedCooldown", true);
    run(&mut sim, "SetLastPetTick", json!(["cy", null]));
    meets(&mut sim, "Applied", true);
    sim.set("ana", json!({"health": 0}));
    assert_eq!(run(&mut sim, "CanPet", json!(["ana", "cy"])), false);

    for (target, code) in [
        (json!(["nobody"]), "RejectedTarget"),
        (json!([0, "bun"]), "RejectedTarget"),
        (json!([2, "bun"]), "RejectedUnsupported"),
    ] {
        let args: Value = [json!("bo")].iter().chain(target.as_array().unwrap()).cloned().collect();
        assert_eq!(run(&mut sim, "ApplyPet", args), json!({"applied": false, "code": code}));
    }
}

#[test]
fn range_is_between_the_centres_of_the_hit_boxes() {
    let mut sim = hutch(json!([]));
    sim.act(json!({"do": "teleport", "who": "bun", "to": [3.45, 0, 0.5]}));
    assert_eq!(tap(&mut sim, "ana", "bun"), "RejectedRange");
    sim.act(json!({"do": "teleport", "who": "bun", "to": [3.5, 0.6, 0.5]}));
    assert_eq!(tap(&mut sim, "ana", "bun"), "Applied");
}

#[test]
fn the_cooldown_is_the_targets_and_only_an_accepted_local_tap_starts_it() {
    let mut sim = hutch(json!([]));
    run(&mut sim, "ApplyPet", json!(["bo", "bun", "Hold"]));
    run(&mut sim, "ApplyPet", json!(["bo", "bun", "Tap", "Synced"]));
    assert_eq!(run(&mut sim, "GetLastPetTick", json!(["bun"])), Value::Null);
    assert_eq!(tap(&mut sim, "ana", "bun"), "Applied");
    sim.wait(19);
    assert_eq!([tap(&mut sim, "bo", "bun"), tap(&mut sim, "ana", "bo")], ["RejectedCooldown", "Applied"]);
    sim.wait(1);
    assert_eq!(
        [tap(&mut sim, "bo", "bun"), run(&mut sim, "GetLastPetTick", json!(["bun"]))],
        [json!("Applied"), json!(20)]
    );
}

#[test]
fn a_hold_checks_only_that_the_target_lives_and_lasts_20_ticks_past_its_last_refresh() {
    let mut sim = yard(json!([]));
    sim.act(json!({"do": "teleport", "who": "bun", "to": [99, 0, 0]}));
    run(&mut sim, "ApplyPet", json!(["ana", "bun", 1, 2]));
    sim.wait(20);
    run(&mut sim, "ApplyPet", json!(["ana", "bun", "tap", "synced"]));
    sim.wait(40);
    assert_eq!(
        story(&mut sim),
        ["0 pet-start ana Hold Manual", "20 pet-hold ana Synced", "41 pet-end ana Timeout Manual"]
    );
}

#[test]
fn each_way_of_ending_gives_its_reason_and_source() {
    let call = |command: &'static str, args: Value| move |sim: &mut Sim| drop(run(sim, command, args.clone()));
    let act = |step: Value| move |sim: &mut Sim| sim.act(step.clone());
    let kill = act(json!({"do": "set", "who": "bun", "to": {"health": 0}}));
    type Ending<'a> = (&'a dyn Fn(&mut Sim), &'a str);
    let endings: [Ending; 9] = [
        (&call("EndPet", json!(["ana", "bun"])), "0 pet-end ana Released Local"),
        (&call("EndPet", json!(["ana", 1, "bun", 5, "Manual"])), "0 pet-end ana Manual Manual"),
        (&call("ApplyPet", json!(["ana", "bun"])), "0 pet-end ana Replaced Synced"),
        (&call("ResetWorld", json!([])), "0 pet-end ana WorldUnload Synced"),
        (&act(json!({"do": "restart"})), "0 pet-end ana WorldUnload Synced"),
        (&act(json!({"do": "restart", "crash": true})), "0 pet-end ana WorldUnload Synced"),
        (&|sim| sim.host.unload("petting").unwrap(), "0 pet-end ana WorldUnload Synced"),
        (&kill, "21 pet-end ana TargetLost Synced"),
        (&|sim| (kill(sim), call("ApplyPet", json!(["ana", "bun", "Hold"]))(sim)).1, "0 pet-end ana TargetLost Synced"),
    ];
    for (end, expected) in endings {
        let mut sim = hutch(json!([]));
        run(&mut sim, "ApplyPet", json!(["ana", "bun", "Hold", "Synced"]));
        end(&mut sim);
        sim.wait(50);
        assert_eq!(story(&mut sim)[1], expected);
    }
}

#[test]
fn a_world_reset_clears_cooldowns_and_keeps_registrations() {
    let mut sim = hutch(json!([]));
    tap(&mut sim, "ana", "bun");
    run(&mut sim, "ResetWorld", json!([]));
    assert_eq!(
        [run(&mut sim, "EndPet", json!(["ana", "bun"])), tap(&mut sim, "ana", "bun")],
        [json!(false), json!("Applied")]
    );
}

#[test]
fn consumers_hear_the_end_that_a_clean_stop_brings() {
    let mut sim = hutch(json!([{"name": "a", "opening": [{"listen": ["x", "PetEnd", 0, "nothing"]}]}]));
    tap(&mut sim, "ana", "bun");
    assert_eq!(
        sim.host
            .stop()
            .events
            .iter()
            .filter(|event| event.to_json()["about"]["pet"]["reason"] == "WorldUnload")
            .count(),
        1
    );
}

#[test]
fn the_session_reported_is_the_latest_refreshed_then_the_latest_started() {
    let mut sim = yard(json!([]));
    let hold = |sim: &mut Sim, patter| {
        (run(sim, "ApplyPet", json!([patter, "bun", "Hold"])), run(sim, "GetSession", json!(["bun"]))).1
    };
    hold(&mut sim, "bo");
    sim.wait(2);
    assert_eq!(hold(&mut sim, "ana")["patter"], "ana");
    assert_eq!(hold(&mut sim, "bo")["patter"], "ana");
    sim.wait(1);
    assert_eq!(
        hold(&mut sim, "bo"),
        json!({"patter": "bo", "target": "bun", "source": "Local", "started_tick": 0, "last_refresh_tick": 3})
    );
    run(&mut sim, "EndPet", json!(["bo", "bun"]));
    assert_eq!(
        [json!(["bo", "bun"]), json!(["ana", 1, "bun"]), json!([1, "bun"])].map(|args| run(
            &mut sim,
            "IsPetActive",
            args
        )),
        [false, true, true]
    );
}

#[test]
fn a_new_entity_inherits_no_session_or_cooldown() {
    let mut sim = hutch(json!([]));
    tap(&mut sim, "ana", "bun");
    sim.act(json!({"do": "remove", "who": "bun"}));
    sim.spawn("bun", "rabbit", [2.5, 0.0, 0.5], json!({}));
    sim.wait(1);
    assert_eq!(
        [run(&mut sim, "GetSession", json!(["bun"])), run(&mut sim, "GetLastPetTick", json!(["bun"]))],
        [Value::Null, Value::Null]
    );
    assert_eq!(tap(&mut sim, "ana", "bun"), "Applied");
    sim.wait(30);
    assert_eq!(story(&mut sim)[2..], ["21 pet-end ana TargetLost Local", "22 pet-end ana Timeout Local"]);
}

#[test]
fn the_target_under_the_cursor_is_pettable_in_range_and_in_sight_and_players_come_first() {
    let mut sim = yard(json!([]));
    let found = |sim: &mut Sim| run(sim, "FindTarget", json!(["ana"]));
    sim.act(json!({"do": "look", "who": "ana", "at": "bun"}));
    assert_eq!(found(&mut sim), Value::Null);
    run(&mut sim, "RegisterPettableNpc", json!([{"mob": true}]));
    assert_eq!(found(&mut sim), "bun");
    sim.act(json!({"do": "look", "who": "ana", "at": [9, 1.2, 0.5]}));
    assert_eq!(found(&mut sim), Value::Null);
    sim.spawn("golem", "iron_golem", [2.0, 0.0, 0.5], json!({}));
    for (x, first) in [(3.6, "golem"), (3.4, "bo")] {
        sim.act(json!({"do": "teleport", "who": "bo", "to": [x, 0, 0.5]}));
        assert_eq!(found(&mut sim), first);
    }
    sim.fill("stone", [1, 0, 0], [1, 2, 0]);
    assert_eq!(found(&mut sim), Value::Null);
}

/// Checks that starts and ends alternate for each pair, and that none is left open. Returns how many there were.
fn paired(events: impl Iterator<Item = (bool, String)>) -> usize {
    let (mut open, mut starts) = (BTreeMap::new(), 0);
    for (is_start, pair) in events {
        assert_ne!(open.insert(pair.clone(), is_start).unwrap_or(false), is_start, "{pair}");
        starts += usize::from(is_start);
    }
    assert!(!open.values().any(|is_open| *is_open), "{open:?}");
    starts
}

/// Stops the host, and checks both what the trace shows and what a consumer heard.
fn sessions_of(mut sim: Sim) -> usize {
    let mut events = sim.events().0;
    events.extend(sim.host.stop().events.iter().map(petwright::Event::to_json));
    let heard = events.iter().filter(|event| event["what"] == "PetStart" || event["what"] == "PetEnd");
    let starts = paired(heard.map(|event| {
        (
            event["what"] == "PetStart",
            json!([event["about"]["pet"]["patter"], event["about"]["pet"]["target"]]).to_string(),
        )
    }));
    let count = |name| events.iter().filter(|event| event["event"] == name).count();
    assert_eq!([count("pet-start"), count("pet-end")], [starts; 2]);
    starts
}

fn audience() -> Value {
    json!([{"name": "a", "opening": [{"listen": ["x", "PetStart", 0, "nothing"]}, {"listen": ["x", "PetEnd", 0, "nothing"]}]}])
}

#[test]
fn a_session_stays_open_through_a_reload_and_a_trap_of_the_engine() {
    let mut sim = hutch(audience());
    tap(&mut sim, "ana", "bun");
    sim.wait(5);
    sim.host.reload(built_in("petting")).unwrap();
    sim.ration("petting", Some(1));
    sim.wait(1);
    sim.ration("petting", None);
    sim.host.reload(built_in("petting")).unwrap();
    assert_eq!(tap(&mut sim, "bo", "bun"), "RejectedCooldown");
    sim.wait(30);
    assert_eq!(story(&mut sim), ["0 pet-start ana Tap Local", "21 pet-end ana Timeout Local"]);
}

#[test]
fn a_session_ends_once_at_whichever_instruction_the_engine_runs_out_of_fuel() {
    let (audience, mut outcomes) = (puppet(audience()[0].clone()), [0, 0]);
    for fuel in (1..100).map(|step| step * 4000) {
        let mut sim = Sim::new([(audience.clone(), json!({})), (built_in("petting"), json!({}))]);
        populate(&mut sim);
        run(&mut sim, "ApplyPet", json!(["ana", "bo", "Hold"]));
        sim.ration("petting", Some(fuel));
        let is_replaced = sim.call("petting", "ApplyPet", json!([2, "ana", "bo"])).is_ok();
        sim.ration("petting", None);
        sim.host.reload(built_in("petting")).unwrap();
        assert_eq!(sessions_of(sim), 1 + usize::from(is_replaced));
        outcomes[usize::from(is_replaced)] += 1;
    }
    assert!(outcomes.iter().all(|&count| count >= 10), "{outcomes:?}");
}

#[test]
fn over_any_history_there_is_one_end_for_every_start() {
    let audience = puppet(audience()[0].clone());
    let step = (
        0..12,
        prop::sample::select(&["ana", "bo"][..]),
        prop::sample::select(&["bun", "bo"][..]),
        0..3_u64,
        0..25_u64,
    );
    proptest!(seeded(150), |(history in prop::collection::vec(step, 1..50))| {
        let mut sim = Sim::new([(audience.clone(), json!({})), (built_in("petting"), json!({}))]);
        populate(&mut sim);
        for (kind, patter, target, source, amount) in history {
            let mut call = |command, args| drop(sim.call("petting", command, args));
            match kind {
                0..4 => (call("RegisterPettableNpc", json!([2, "rabbit"])), call("ApplyPet", json!([2, patter, target, amount % 2, source]))).1,
                4 => call("EndPet", json!([2, patter, target])),
                5 => call("ResetWorld", json!([2])),
                6 => sim.act(json!({"do": "restart", "crash": source == 0})),
                7 if sim.exists("bun") => sim.act(json!({"do": "remove", "who": "bun"})),
                7 => sim.spawn("bun", "rabbit", [2.5, 0.0, 0.5], json!({})),
                8 => sim.set("bo", json!({"online": source > 0})),
                9 => sim.ration("petting", Some(amount * 10_000)),
                10 => (sim.ration("petting", None), sim.host.reload(built_in("petting")).unwrap()).1,
                _ => sim.wait(amount),
            }
        }
        sim.ration("petting", None);
        sim.host.reload(built_in("petting")).unwrap();
        sessions_of(sim);
    });
}
