use super::*;
use crate::broker::between;

fn subscribe(sim: &mut Sim, hook: &str, handler: Value, options: Value) {
    assert_eq!(run(sim, "Subscribe", json!([hook, handler, options])), true);
}

fn listener(name: &str, handlers: &[(&str, &str, i32, &str)]) -> Value {
    json!({"name": name, "opening": handlers.iter().map(|handler| json!({"listen": handler})).collect::<Vec<_>>()})
}

#[test]
fn callbacks_and_data_run_together_by_priority_then_oldest_first() {
    for hook in ["CanPet", "PetStart", "PetHold", "PetEnd", "ReachAngle"] {
        let mut sim = hutch(json!([listener("g", &[("low", hook, 200, "nothing"), ("first", hook, 100, "nothing")])]));
        subscribe(&mut sim, hook, json!({"name": "second"}), json!(null));
        between(&mut sim, "g", json!({"listen": ["third", hook, 100, "nothing"]})).unwrap();
        subscribe(&mut sim, hook, json!({"name": "high"}), json!({"priority": "High"}));
        run(&mut sim, "Raise", json!([hook, "ana", "bun"]));
        assert_eq!(ran(&mut sim), ["high", "first", "second", "third", "low"], "{hook}");
        assert_eq!(run(&mut sim, "IsPetActive", json!(["bun"])), false);
    }
}

#[test]
fn with_distinct_priorities_the_order_of_loading_makes_no_difference() {
    let consumer = |name, early, late| {
        let mut part = listener(name, &[(name, "CanPet", early, "nothing"), (name, "PetStart", late, "nothing")]);
        part["opening"].as_array_mut().unwrap().push(json!({"kind": ["rabbit", name, early]}));
        puppet(part)
    };
    let guests = [consumer("a", 150, 0), consumer("b", 0, 200), consumer("c", 100, 50), built_in("petting")];
    let orders = (0..256)
        .map(|digits: usize| [0, 2, 4, 6].map(|shift| digits >> shift & 3))
        .filter(|order| (0..4).all(|guest| order.contains(&guest)));
    for order in orders {
        let mut sim = Sim::new([]);
        order.iter().for_each(|&guest| sim.host.load(guests[guest].clone(), json!({})).unwrap());
        populate(&mut sim);
        assert_eq!(tap(&mut sim, "ana", "bun"), "Applied");
        assert_eq!(ran(&mut sim), ["b", "c", "a", "a", "c", "b"], "{order:?}");
        assert_eq!(run(&mut sim, "GetDefinition", json!(["bun"]))["button_text"], "b");
    }
}

#[test]
fn can_pet_stops_at_the_first_no_and_reach_angle_at_the_first_answer() {
    for (trick, reason) in [("veto", json!("x says no")), ("no", json!(null))] {
        let mut sim = hutch(json!([listener("g", &[("x", "CanPet", 1, trick), ("y", "CanPet", 2, "veto")])]));
        let outcome = run(&mut sim, "ApplyPet", json!(["ana", "bun"]));
        assert_eq!(
            (&outcome["code"], &outcome["reason"], ran(&mut sim)),
            (&json!("RejectedCancelled"), &reason, vec!["x".into()])
        );
    }
    let mut sim = hutch(json!([]));
    assert_eq!(run(&mut sim, "GetReachAngle", json!(["bun"])), 0.37);
    run(&mut sim, "RegisterReachAngle", json!([0.5, {"priority": "Low"}]));
    sim.host
        .load(
            puppet(listener("g", &[("pass", "ReachAngle", 1, "nothing"), ("morph", "ReachAngle", 2, "no")])),
            json!({}),
        )
        .unwrap();
    assert_eq!(run(&mut sim, "GetReachAngle", json!(["bun"])), 0.27);
    assert_eq!(between(&mut sim, "g", json!({"unlisten": ["morph", "ReachAngle"]})).unwrap(), true);
    assert_eq!(run(&mut sim, "GetReachAngle", json!(["bun"])), 0.5);
    assert_eq!(
        [run(&mut sim, "UnregisterReachAngle", json!([0.5])), run(&mut sim, "GetReachAngle", json!(["bun"]))],
        [json!(true), json!(0.37)]
    );
}

#[test]
fn a_handler_can_be_limited_and_still_hears_the_end_of_a_target_that_has_gone() {
    let mut sim = hutch(json!([]));
    for (name, options) in [
        ("players", json!({"target_kind": "Player"})),
        ("npcs", json!({"target_kind": 1})),
        ("rabbits", json!({"filter": {"kind": "rabbit"}})),
        ("cows", json!({"filter": {"kind": "cow"}})),
    ] {
        subscribe(&mut sim, "PetEnd", json!({"name": name}), options);
    }
    for (target, heard_by) in [("bo", &["players"][..]), ("bun", &["npcs", "rabbits"])] {
        tap(&mut sim, "ana", target);
        sim.act(json!({"do": "remove", "who": target}));
        sim.wait(21);
        assert_eq!(ran(&mut sim), heard_by);
    }
}

#[test]
fn a_dispatch_runs_the_handlers_that_were_there_when_it_began() {
    let mut sim = hutch(json!([listener(
        "g",
        &[("shuffler", "PetStart", 1, "reshuffle"), ("removed", "PetStart", 2, "nothing")]
    )]));
    for expected in [&["shuffler", "removed"][..], &["new"]] {
        run(&mut sim, "Raise", json!(["PetStart", "ana", "bun"]));
        assert_eq!(ran(&mut sim), expected);
    }
}

#[test]
fn a_handler_that_goes_wrong_is_reported_under_its_owner_vetoes_nothing_and_the_rest_run() {
    for (hook, trick) in ["CanPet", "PetStart"]
        .into_iter()
        .flat_map(|hook| ["fail", "panic", "spin", "bad_filter"].map(|trick| (hook, trick)))
    {
        let bad = listener("bad", &[("broken", hook, 1, trick), ("sibling", hook, 2, "nothing")]);
        let mut sim = hutch(json!([bad, listener("good", &[("rest", hook, 3, "nothing")])]));
        assert_eq!(tap(&mut sim, "ana", "bun"), "Applied");
        let events = sim.events();
        let counts = [json!({"state": "faulted"}), json!({"level": "error"})].map(|mut keys| {
            keys["guest"] = "bad".into();
            events.count(keys)
        });
        let did_run = |key: &str| events.0.iter().any(|event| event["about"]["key"] == key);
        let traps = trick != "fail";
        assert_eq!(
            (counts, did_run("sibling"), did_run("rest")),
            (if traps { [1, 0] } else { [0, 1] }, !traps, true),
            "{hook} {trick}"
        );
    }
}

#[test]
fn an_ask_can_only_read_and_a_notice_can_act() {
    for (hook, name) in [("CanPet", json!(null)), ("PetStart", json!("meddled"))] {
        let mut sim = hutch(json!([listener("g", &[("x", hook, 1, "meddle")])]));
        assert_eq!((tap(&mut sim, "ana", "bun"), sim.get("bun", "name")), (json!("Applied"), name));
    }
}

#[test]
fn unsubscribing_takes_one_equal_handler_and_never_one_from_a_bundle() {
    let mut sim = hutch(json!([]));
    sim.call("petting", "RegisterEvents", json!([{"OnPetHold": {"name": "x"}}])).unwrap();
    (0..3).for_each(|_| subscribe(&mut sim, "PetHold", json!({"name": "x"}), json!(null)));
    assert_eq!(run_as(&mut sim, "other", "Unsubscribe", json!(["PetHold", {"name": "x"}])), false);
    for (was_there, left) in [(true, 3), (true, 2), (true, 1), (false, 1)] {
        assert_eq!(run(&mut sim, "Unsubscribe", json!(["PetHold", {"name": "x"}])), was_there);
        run(&mut sim, "Raise", json!(["PetHold", "ana", "bun"]));
        assert_eq!(ran(&mut sim).len(), left);
    }
}

#[test]
fn a_guest_that_applies_a_pet_hears_its_own_hooks_and_may_apply_another_from_one() {
    let mut sim = hutch(json!([listener(
        "g",
        &[("x", "CanPet", 1, "nothing"), ("x", "PetStart", 1, "tap"), ("x", "PetEnd", 1, "nothing")]
    )]));
    sim.wait(5);
    between(&mut sim, "g", json!({"tap": ["ana", "bun"]})).unwrap();
    sim.wait(21);
    let events = sim.events();
    let heard = events.all(json!({"event": "heard"}));
    let summary = |event: &&Value| json!([event["what"], event["about"].get("open").unwrap_or(&event["about"])]);
    let expected = json!([
        ["CanPet", 0],
        ["PetStart", 1],
        ["tapped", "Applied"],
        ["CanPet", 1],
        ["tapped", "RejectedCooldown"],
        ["PetEnd", 0]
    ]);
    assert_eq!(heard.iter().map(summary).collect::<Value>(), expected);

    let seen = |event: &Value| {
        let pet = &event["about"]["pet"];
        json!([
            pet["patter"]["label"],
            pet["target"]["label"],
            pet["source"],
            pet["tick"],
            pet["issuer"],
            pet["mode"],
            pet["reason"]
        ])
    };
    assert_eq!(seen(heard[1]), json!(["ana", "bun", "Local", 5, "g", "Tap", null]));
    assert_eq!(seen(heard[5]), json!(["ana", "bun", "Local", 26, "g", null, "Timeout"]));
}

#[test]
fn a_guest_that_subscribes_by_command_is_not_doubled_by_a_restart_or_a_reload() {
    let part = json!({"name": "g", "opening": [{"request_when_loaded": ["petting", "Subscribe", [2, "PetStart", {"name": "x"}]]}]});
    let mut sim = hutch(json!([part]));
    sim.call("g", "obey", json!([{"panic": "x"}])).unwrap_err();
    sim.host.reload(puppet(part)).unwrap();
    tap(&mut sim, "ana", "bun");
    assert_eq!(ran(&mut sim), ["x"]);
}
