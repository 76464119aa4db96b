//! The runtime, through a guest that does as it is told: life cycle, claims, state and faults.

use petwright::{Error, Host, Limits};

use crate::support::*;

pub fn stage(parts: Value) -> Sim {
    Sim::new(parts.as_array().unwrap().iter().map(|part| (puppet(part.clone()), json!({}))))
}

pub fn obey(sim: &mut Sim, guest: &str, orders: Value) -> Result<Value, Error> {
    sim.call(guest, "obey", orders)
}

/// What the puppets have reported since the last look, as `guest what about`.
pub fn heard(sim: &mut Sim) -> Vec<String> {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), String::from);
    sim.events()
        .all(json!({"event": "heard"}))
        .iter()
        .map(|line| ["guest", "what", "about"].map(|key| text(&line[key])).join(" "))
        .collect()
}

fn is_allowed(sim: &mut Sim, who: &str, what: &str) -> bool {
    sim.act(json!({"do": "attempt", "who": who, "what": what}));
    sim.events().column(json!({"event": "attempt"}), "allowed").as_array().unwrap().last() == Some(&json!(true))
}

const ORIGIN: [f64; 3] = [0.5, 0.0, 0.5];

#[test]
fn the_host_can_move_between_threads() {
    let mut sim = stage(json!([{"name": "a"}]));
    assert_eq!(std::thread::spawn(move || (sim.wait(2), sim.host.now()).1).join().unwrap(), 2);
}

#[test]
fn a_guest_is_told_why_it_starts_and_stops() {
    let mut sim = stage(json!([{"name": "a"}]));
    sim.host.reload(puppet(json!({"name": "a"}))).unwrap();
    sim.act(json!({"do": "restart"}));
    sim.act(json!({"do": "restart", "crash": true}));
    obey(&mut sim, "a", json!([{"panic": "x"}])).unwrap_err();
    sim.host.unload("a").unwrap();
    let causes = [
        "start Load",
        "stop Reload",
        "start Reload",
        "stop Shutdown",
        "start Restart",
        "start Restart",
        "start Fault",
        "stop Unload",
    ];
    assert_eq!(heard(&mut sim), causes.map(|cause| format!("a {cause}")));
}

#[test]
fn a_tick_carries_the_columns_that_were_asked_for_as_often_as_asked() {
    let mut sim = stage(json!([{"name": "a", "claim": [{"kind": "cow"}, 0], "tick_every": 3}]));
    sim.spawn("ana", "player", [1.0, 0.0, 2.0], json!({"sneaking": true}));
    sim.spawn("tame", "cow", [3.0, 0.0, 4.0], json!({"owner": "ana", "health": 7}));
    sim.spawn("wild", "cow", [5.0, 0.0, 6.0], json!({}));
    sim.spawn("pig", "pig", ORIGIN, json!({}));
    obey(&mut sim, "a", json!(["report_ticks"])).unwrap();
    sim.events();
    sim.wait(5);
    assert_eq!(heard(&mut sim), [r#"a tick [["tame",[3,0,4],7,[[1,0,2],true]],["wild",[5,0,6],10,null]]"#]);
}

#[test]
fn the_strongest_claim_drives_whatever_the_order_of_loading() {
    let (weak, strong) =
        (json!({"name": "a", "claim": [{"kind": "cow"}, 9]}), json!({"name": "b", "claim": [{"baby": true}, 1]}));
    for (first, second) in [(&weak, &strong), (&strong, &weak)] {
        let mut sim = stage(json!([first]));
        sim.host.load(puppet(second.clone()), json!({})).unwrap();
        sim.events();
        sim.spawn("calf", "cow", ORIGIN, json!({"baby": true}));
        assert_eq!(heard(&mut sim), ["b gained calf"]);
        assert_fails(obey(&mut sim, "a", json!([{"go": ["calf", [3, 0, 0]]}])), "doesn't drive `calf`");
        sim.set("calf", json!({"baby": false}));
        assert_eq!(heard(&mut sim), ["a gained calf", "b lost calf"]);
        sim.set("calf", json!({"baby": true}));
        sim.events();
        sim.host.unload("b").unwrap();
        assert_eq!(heard(&mut sim), ["b stop Unload", "a gained calf"]);
    }
}

#[test]
fn an_intent_holds_until_it_is_reported_done_or_impossible() {
    let mut sim = stage(json!([{"name": "a", "claim": [{"kind": "cow"}, 0]}]));
    sim.spawn("cow", "cow", ORIGIN, json!({}));
    sim.fill("stone", [4, 0, 4], [8, 4, 8]);
    sim.fill("air", [6, 0, 6], [6, 2, 6]);
    for (to, news) in [([10.5, 0.0, 10.5], "a arrived cow"), ([6.5, 0.0, 6.5], "a blocked cow")] {
        sim.events();
        obey(&mut sim, "a", json!([{"go": ["cow", to]}])).unwrap();
        sim.wait(200);
        assert_eq!((heard(&mut sim), sim.at("cow")), (vec![news.into()], [10.5, 0.0, 10.5]));
    }
    assert_eq!(
        obey(&mut sim, "a", json!([{"reachable": ["cow", [[6.5, 0, 6.5], [-9.5, 0, 0.5], [0.5, 0, 0.5]]]}])).unwrap(),
        2
    );
    assert_fails(obey(&mut sim, "a", json!([{"go_nowhere": "cow"}])), "not a finite number");
}

#[test]
fn nearest_in_a_crowd_agrees_with_sorting_them_all_and_does_not_read_them_all() {
    let mut sim = Sim::new([(puppet(json!({"name": "a"})), json!({}))]);
    let place = |index: u32| {
        [f64::from(index * 37 % 101) / 2.0 - 25.0, f64::from(index % 3), f64::from(index * 53 % 97) / 2.0 - 24.0]
    };
    (0..2000).for_each(|index| sim.spawn(&index.to_string(), "vex", place(index), json!({})));
    for (near, range, limit) in
        [([0.0; 3], 20.0, 16), ([15.5, 9.0, -0.5], 12.0, 500), ([30.0, 0.0, 8.0], 9.0, 1), ([0.0; 3], 9.0, 0)]
    {
        let mut expected: Vec<_> = (0..2000).filter(|&index| distance(place(index), near) <= range).collect();
        expected.sort_by(|&a, &b| distance(place(a), near).total_cmp(&distance(place(b), near)));
        let expected: Value = expected.iter().take(limit).map(u32::to_string).collect();
        assert_eq!(obey(&mut sim, "a", json!([{"nearest": [near, range, limit]}])).unwrap(), expected);
    }

    let [few, all] = [4, 2000].map(|limit| {
        sim.wait(1);
        sim.host.take_profiles();
        obey(&mut sim, "a", json!([{"nearest": [[8, 0, 8], 40, limit]}])).unwrap();
        sim.wait(1);
        sim.host.take_profiles()[0].worst.host_work
    });
    const WORK_TO_READ_THEM_ALL: u64 = 2000 * 20;
    assert!(few < WORK_TO_READ_THEM_ALL && all > WORK_TO_READ_THEM_ALL, "{few} and {all}");
}

#[test]
fn nearest_gives_the_k_closest_across_chunks() {
    let mut sim = stage(json!([{"name": "a"}]));
    for (id, x) in [("far", 30.0), ("near", -2.0), ("beyond", 41.0), ("mid", 17.0)] {
        sim.spawn(id, "cow", [x, 0.0, 0.0], json!({}));
    }
    assert_eq!(obey(&mut sim, "a", json!([{"nearest": [[0, 0, 0], 40, 2]}])).unwrap(), json!(["near", "mid"]));
    assert_eq!(obey(&mut sim, "a", json!([{"nearest": [[0, 0, 0], 40, 9]}])).unwrap(), json!(["near", "mid", "far"]));
}

#[test]
fn identical_attributes_merge_and_differing_ones_fail_naming_both_guests() {
    let mut sim = stage(json!([{"name": "a", "mood": 10}, {"name": "b", "mood": 10}, {"name": "c"}]));
    sim.spawn("cow", "cow", ORIGIN, json!({"mood": 3}));
    obey(&mut sim, "b", json!([{"set_mood": ["cow", 4]}])).unwrap();
    assert_fails(obey(&mut sim, "c", json!([{"set_mood": ["cow", 5]}])), "another guest's");
    assert_fails(obey(&mut sim, "a", json!([{"set_mood": ["cow", 11]}])), "over the limit of 10");
    assert_fails(
        sim.host.load(puppet(json!({"name": "d", "mood": 99})), json!({})),
        "`d` and `a` declare the attribute `mood` differently",
    );

    ["a", "b"].into_iter().for_each(|guest| sim.host.unload(guest).unwrap());
    assert_eq!(sim.get("cow", "mood"), Value::Null);
    sim.host.load(puppet(json!({"name": "a", "mood": 10})), json!({})).unwrap();
    assert_eq!(sim.get("cow", "mood"), 4);
}

#[test]
fn rows_are_a_guests_own_outlast_its_instance_and_are_undone_by_a_trap() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
    obey(&mut sim, "a", json!([{"set_row": ["k", 1]}])).unwrap();
    obey(&mut sim, "a", json!([{"set_row": ["k", 2]}, {"set_row": ["k", 3]}, {"panic": "x"}])).unwrap_err();
    sim.act(json!({"do": "restart"}));
    assert_eq!(
        ["a", "b"].map(|guest| obey(&mut sim, guest, json!([{"get_row": "k"}])).unwrap()),
        [json!(1), json!(null)]
    );
}

#[test]
fn each_guest_has_its_own_random_stream() {
    let draw = |parts, guest| obey(&mut stage(parts), guest, json!(["random"])).unwrap();
    assert_eq!(draw(json!([{"name": "b"}]), "b"), draw(json!([{"name": "a"}, {"name": "b"}]), "b"));
    assert_ne!(draw(json!([{"name": "b"}]), "b"), draw(json!([{"name": "a"}]), "a"));
}

#[test]
fn a_reload_drops_the_guards_that_it_does_not_renew_and_a_bad_build_changes_nothing() {
    let mut sim = stage(json!([{"name": "a", "forbids": ["sound", "haunt"]}]));
    sim.spawn("cow", "cow", ORIGIN, json!({}));
    let allowed = |sim: &mut Sim| ["sound", "haunt", "trade"].map(|what| is_allowed(sim, "cow", what));
    assert_fails(sim.host.reload(puppet(json!({"name": "a", "forbids": ["trade"], "start": "panic"}))), "stage fright");
    assert_fails(sim.host.reload(puppet(json!({"name": "a", "start": "refuse"}))), "not today");
    obey(&mut sim, "a", json!([])).unwrap();
    assert_eq!(allowed(&mut sim), [false, false, true]);
    sim.host.reload(puppet(json!({"name": "a", "forbids": ["haunt"]}))).unwrap();
    assert_eq!(allowed(&mut sim), [true, false, true]);
    sim.host.unload("a").unwrap();
    assert_eq!(allowed(&mut sim), [true, true, true]);
}

#[test]
fn bound_entities_go_with_their_guest_even_from_an_unloaded_chunk() {
    let mut sim = stage(json!([{"name": "a"}]));
    for (id, bound) in [("free", false), ("bound", true), ("asleep", true)] {
        obey(&mut sim, "a", json!([{"spawn": {"id": id, "kind": "cow", "bound": bound}}])).unwrap();
    }
    sim.act(json!({"do": "teleport", "who": "asleep", "to": [99, 0, 0]}));
    sim.act(json!({"do": "chunk", "at": [99, 0, 0], "loaded": false}));
    sim.host.unload("a").unwrap();
    sim.act(json!({"do": "chunk", "at": [99, 0, 0], "loaded": true}));
    assert_eq!(["free", "bound", "asleep"].map(|id| sim.exists(id)), [true, false, false]);
}

#[test]
fn a_command_with_a_permission_refuses_a_player_who_lacks_it() {
    let mut sim = stage(json!([{"name": "a"}]));
    sim.spawn("ana", "player", ORIGIN, json!({"permissions": ["puppet.sec*", "puppets.*"]}));
    assert_fails(sim.call_by("ana", "a", "secret", Value::Null), "`ana` lacks the permission `puppet.secret`");
    sim.call("a", "secret", Value::Null).unwrap();
    sim.set("ana", json!({"permissions": ["puppet.*"]}));
    sim.call_by("ana", "a", "secret", Value::Null).unwrap();
    assert_fails(sim.call("a", "secert", Value::Null), "did you mean `secret`?");
}

#[test]
fn a_click_goes_to_the_driver_first_and_stops_where_it_is_consumed() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b", "consumes": true, "claim": [{"kind": "sheep"}, 0]}]));
    sim.spawn("ana", "player", ORIGIN, json!({"holding": "shears"}));
    sim.spawn("sheep", "sheep", ORIGIN, json!({}));
    sim.events();
    sim.act(json!({"do": "use", "who": "ana", "on": "sheep", "hold": true}));
    sim.act(json!({"do": "use", "who": "ana"}));
    assert_eq!(
        heard(&mut sim),
        [r#"b used ["shears","Hold"]"#, r#"a used ["shears","Click"]"#, r#"b used ["shears","Click"]"#]
    );
    assert_eq!(sim.host.states().count(), 2);
    sim.host.unload("b").unwrap();
    sim.act(json!({"do": "use", "who": "ana", "on": "sheep"}));
    assert_eq!(sim.get("item#1", "item"), "wool");
}

#[test]
fn a_panic_endless_work_and_endless_memory_are_each_one_named_fault() {
    for (order, error) in [
        (json!({"panic": "oh no"}), "oh no"),
        (json!("spin"), "fuel limit of 5000000"),
        (json!("hog"), "memory limit of 256 MiB"),
    ] {
        let mut sim = stage(json!([{"name": "a"}]));
        sim.events();
        assert_fails(obey(&mut sim, "a", json!([order])), error);
        assert_eq!(sim.events().column(json!({"event": "guest"}), "state"), json!(["faulted", "restarted"]));
        obey(&mut sim, "a", json!([])).unwrap();
    }
}

#[test]
fn a_guest_that_keeps_faulting_is_quarantined_for_longer_each_time_and_the_others_tick_on() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
    obey(&mut sim, "a", json!([{"rot": true}])).unwrap();
    obey(&mut sim, "b", json!(["report_ticks"])).unwrap();
    sim.wait(4000);
    let events = sim.events();
    assert_eq!(events.column(json!({"state": "quarantined"}), "tick"), json!([3, 1205, 3607]));
    assert_eq!(events.count(json!({"guest": "b", "what": "tick"})), 4000);
    assert_fails(obey(&mut sim, "a", json!([])), "quarantined");
}

#[test]
fn faults_that_are_far_apart_never_quarantine() {
    let mut sim = stage(json!([{"name": "a"}]));
    for _ in 0..5 {
        obey(&mut sim, "a", json!([{"panic": "x"}])).unwrap_err();
        sim.wait(600);
    }
    assert_eq!(sim.events().count(json!({"state": "quarantined"})), 0);
}

#[test]
fn a_guest_that_cannot_start_within_its_limits_is_quarantined_at_once() {
    let mut limits = Limits::default();
    limits.memory_mib = 0;
    let host = Host::builder().limits("a", limits).guest(puppet(json!({"name": "a"})), json!({})).build().unwrap();
    assert_eq!(
        Sim { host }.events().column(json!({"event": "guest"}), "state"),
        json!(["loaded", "faulted", "faulted", "faulted", "quarantined"])
    );
}

#[test]
fn guests_that_answer_each_other_for_ever_do_not_stop_the_clock() {
    let mut sim = stage(json!([{"name": "a"}, {"name": "b"}]));
    sim.spawn("cow", "cow", ORIGIN, json!({}));
    ["a", "b"].into_iter().for_each(|guest| drop(obey(&mut sim, guest, json!(["bicker"])).unwrap()));
    sim.set("cow", json!({"name": "c"}));
    sim.wait(3);
    assert!(sim.get("cow", "name") != "c" && sim.host.now() == 3);
}

#[test]
fn a_lease_outranks_a_weaker_hold_and_ends_when_it_expires_or_its_claimant_insists() {
    let mut sim = stage(json!([{"name": "a", "claim": [{"kind": "cow"}, 200]}, {"name": "b"}, {"name": "c"}]));
    sim.spawn("cow", "cow", ORIGIN, json!({}));
    obey(&mut sim, "a", json!([{"spawn": {"id": "kept", "kind": "pig", "bound": true}}])).unwrap();
    let borrow =
        |sim: &mut Sim, guest, id, priority| obey(sim, guest, json!([{"borrow": [id, priority, 10]}])).unwrap();
    assert_eq!([borrow(&mut sim, "b", "cow", 200), borrow(&mut sim, "b", "kept", i32::MIN)], [false, false]);
    sim.events();
    assert_eq!([borrow(&mut sim, "b", "cow", 100), borrow(&mut sim, "c", "cow", 100)], [true, false]);
    sim.wait(9);
    assert_eq!(heard(&mut sim), ["a lost cow", "b gained cow"]);
    sim.wait(1);
    assert_eq!(heard(&mut sim), ["a gained cow", "b lost cow"]);

    assert_eq!([borrow(&mut sim, "b", "cow", 100), borrow(&mut sim, "c", "cow", 99)], [true, true]);
    assert_fails(obey(&mut sim, "c", json!([{"insist": ["cow", 0]}])), "isn't the claimant");
    sim.events();
    obey(&mut sim, "a", json!([{"insist": ["cow", 50]}])).unwrap();
    assert_eq!(
        (heard(&mut sim), borrow(&mut sim, "b", "cow", 100)),
        (vec!["a gained cow".into(), "c lost cow".into()], json!(false))
    );
    obey(&mut sim, "a", json!([{"insist": ["cow", null]}])).unwrap();
    assert_eq!(borrow(&mut sim, "b", "cow", 100), true);
    sim.events();
    obey(&mut sim, "b", json!([{"panic": "x"}])).unwrap_err();
    assert_eq!(heard(&mut sim), ["b start Fault", "a gained cow"]);
}
