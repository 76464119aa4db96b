//! Every file under `scenarios/`, and what the steps of a scenario mean.

use std::num::NonZeroU64;
use std::path::PathBuf;

use petwright::Event;

use crate::support::*;

pub fn scenario_files() -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(workspace().join("scenarios")).sort_by_file_name().into_iter();
    let files: Vec<_> = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect();
    assert!(files.len() > 5);
    files
}

#[test]
fn every_scenario_passes_and_gives_the_same_trace_twice() {
    let mut runner = runner();
    runner.set_states(NonZeroU64::new(7).unwrap());
    for file in scenario_files() {
        let mut play = || {
            let mut events = Vec::<Event>::new();
            let outcome = runner.open(&file).unwrap_or_else(|error| panic!("{error}")).play(&mut events);
            assert!(outcome.passed() && outcome.held > 0, "{}: {outcome:#?}", file.display());
            serde_json::to_string(&events).unwrap()
        };
        assert!(play() == play(), "{}", file.display());
    }
}

#[test]
fn the_published_schema_accepts_every_scenario_and_refuses_a_misspelt_one() {
    let validator = jsonschema::validator_for(&petwright::scenario::schema()).unwrap();
    for file in scenario_files() {
        let scenario = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
        assert_eq!(validator.validate(&scenario).map_err(|error| error.to_string()), Ok(()), "{}", file.display());
    }
    assert!(validator.is_valid(&json!({"$schema": "x", "steps": [{"do": "wait", "for": "1s", "note": "hi"}]})));
    assert!(!validator.is_valid(&json!({"steps": [{"do": "wait", "four": 4}]})));
    assert!(!validator.is_valid(&json!({"steps": [{"do": "walk", "who": "ana"}]})));
}

#[test]
fn the_published_schema_tells_an_editor_of_comments_commas_verbs_and_habits() {
    let schema = petwright::scenario::schema();
    assert_eq!(schema["allowComments"], true);
    assert_eq!(schema["allowTrailingCommas"], true);
    for (union, tag, words) in [("Step", "do", ["wait", "spawn", "walk"]), ("Habit", "habit", ["hit", "fuse", "drop"])]
    {
        let listed = &schema["$defs"][union]["properties"][tag]["enum"];
        for word in words {
            assert!(listed.as_array().is_some_and(|listed| listed.contains(&json!(word))), "{word} in {listed}");
        }
    }

    let validator = jsonschema::validator_for(&schema).unwrap();
    assert!(validator.is_valid(&json!({"steps": [{"do": "spawn", "id": "rex", "kind": "wolf"}]})));
    for step in [json!({"do": "wiat", "for": 1}), json!({"do": "spawn", "id": "rex"}), json!({"id": "a", "kind": "b"})]
    {
        assert!(!validator.is_valid(&json!({"steps": [step]})), "{step}");
    }
}

fn with_steps(steps: Value) -> Value {
    json!({
        "guests": [],
        "worlds": {"overworld": {"blocks": [{"block": "door", "at": [9, 0, 9]}]}, "nether": {}},
        "entities": [
            {"id": "ana", "kind": "player"},
            {"id": "cow", "kind": "cow", "at": [3, 0, 0], "tags": ["brown"]},
            {"id": "pig", "kind": "pig", "world": "nether"},
        ],
        "steps": steps,
    })
}

#[test]
fn each_form_of_expect_can_hold_and_can_fail() {
    for (mut step, holds) in [
        (json!({"who": "cow"}), true),
        (json!({"who": "Cow"}), false),
        (json!({"who": "cow", "exists": false}), false),
        (json!({"who": {"kind": "cow"}, "has": {"tags": {"contains": "brown"}}}), true),
        (json!({"who": {"kind": "pig"}, "has": {"tags": {"contains": "brown"}}}), false),
        (json!({"who": {"kind": "wolf"}, "exists": false}), true),
        (json!({"who": "cow", "has": {"at": [3, 0, {"max": 1}], "owner": null}}), true),
        (json!({"who": "cow", "has": {"online": true}}), false),
        (json!({"who": "cow", "near": "ana"}), false),
        (json!({"who": "cow", "near": "ana", "distance": 3}), true),
        (json!({"who": "cow", "near": [4, 0, 0]}), true),
        (json!({"who": "pig", "near": "ana", "distance": {"min": 0}}), false),
        (json!({"who": "pig", "world": "overworld"}), false),
        (json!({"at": [9, 0, 9], "has": {"block": "door", "open": false}}), true),
        (json!({"at": [9, 0, 9], "world": "nether"}), false),
        (json!({"at": [9, 1, 9], "has": {"block": "air"}}), true),
        (json!({"at": [9, 1, 9], "exists": false}), true),
    ] {
        step["do"] = "expect".into();
        assert_eq!(play_with(&mut runner(), &with_steps(json!([step]))).0.passed(), holds, "{step}");
    }
}

#[test]
fn within_stops_as_soon_as_it_holds_and_for_stops_as_soon_as_it_does_not() {
    let walk = json!({"do": "walk", "who": "ana", "to": [0, 0, 10], "speed": 20});
    let (outcome, _) = play_with(
        &mut runner(),
        &with_steps(json!([walk, {"do": "expect", "who": "ana", "near": [0, 0, 10], "within": "5s"}])),
    );
    assert_eq!((outcome.passed(), outcome.ticks), (true, 9));

    let (outcome, _) = play_with(
        &mut runner(),
        &with_steps(json!([walk, {"do": "expect", "who": "ana", "near": [0, 0, 0], "for": "5s"}])),
    );
    let failure = &outcome.failures[0];
    assert_eq!((failure.step, failure.tick), (2, 2));
    assert_eq!(failure.wanted, "ana is at most 1 from [0,0,0], for 5s");
    assert_eq!(failure.found.as_deref(), Some("ana at [0,0,2] in overworld, 2 away"));
}

#[test]
fn expect_event_looks_back_to_the_last_action_and_no_further() {
    check(with_steps(json!([
        {"do": "expect-event", "event": "spawn", "count": 3},
        {"do": "teleport", "who": "cow", "to": [5, 0, 5]},
        {"do": "wait", "for": 3},
        {"do": "expect", "who": "cow"},
        {"do": "expect-event", "event": "teleport", "has": {"id": "cow", "tick": 0}, "count": 1},
        {"do": "expect-event", "event": "spawn", "count": 0},
        {"do": "look", "who": "ana", "at": "cow"},
        {"do": "expect-event", "event": "teleport", "count": 0},
    ])));
    assert!(
        !play_with(&mut runner(), &with_steps(json!([{"do": "expect-event", "event": "teleport", "within": 5}])))
            .0
            .passed()
    );
}

#[test]
fn a_step_that_cannot_be_done_ends_the_run() {
    let (outcome, _) =
        play_with(&mut runner(), &with_steps(json!([{"do": "remove", "who": "cwo"}, {"do": "wait", "for": 5}])));
    assert_eq!(outcome.failures[0].found.as_deref(), Some("`cwo` isn't there; did you mean `cow`?"));
    assert_eq!(outcome.ticks, 0);
}

#[test]
fn what_a_failure_found_is_rounded_to_the_precision_that_patterns_have() {
    let (noisy, huge) = (0.1 + 0.2, 1e305);
    let scenario = json!({
        "guests": [],
        "entities": [{"id": "cow", "kind": "cow", "health": noisy}],
        "steps": [
            {"do": "expect", "who": "cow", "has": {"health": 5}},
            {"do": "place", "block": "jar", "at": [0, 0, 9], "state": {"levels": [noisy, huge]}},
            {"do": "expect", "at": [0, 0, 9], "exists": false},
            {"do": "expect-event", "event": "block", "count": 0},
        ],
    });
    let found: Vec<_> = play_with(&mut runner(), &scenario).0.failures.into_iter().filter_map(|it| it.found).collect();
    assert_eq!(found.len(), 3);
    assert!(found[0].ends_with(r#"{"health":0.3}"#), "{found:?}");
    assert!(found[1..].iter().all(|text| text.contains(&json!([0.3, huge]).to_string())), "{found:?}");
}

#[test]
fn a_call_is_held_to_its_returns_and_its_fails() {
    for (promise, holds) in [
        (json!({"args": {"player": "ana"}}), true),
        (json!({"args": {"player": "bo"}}), false),
        (json!({"args": {"player": "ana"}, "returns": {"scale": 100}}), true),
        (json!({"args": {"player": "ana"}, "returns": null}), false),
        (json!({"args": {"player": "ana"}, "fails": ""}), false),
        (json!({"args": {"player": "bo"}, "fails": "no player"}), true),
        (json!({"args": {"player": "bo"}, "fails": "something else"}), false),
    ] {
        let mut step = json!({"do": "call", "guest": "pets", "command": "settings"});
        step.as_object_mut().unwrap().extend(promise.as_object().unwrap().clone());
        let (outcome, trace) =
            play_with(&mut runner(), &json!({"entities": [{"id": "ana", "kind": "player"}], "steps": [step]}));
        assert_eq!((outcome.passed(), trace.count(json!({"event": "call"}))), (holds, 1), "{promise}");
    }
}

#[test]
fn a_fault_fails_the_run_unless_an_expectation_claims_it() {
    let mut runner = runner();
    runner.add_guest(puppet(json!({"name": "a"})));
    let trap = json!({"do": "call", "guest": "a", "command": "obey", "args": [{"panic": "oops"}], "fails": "oops"});
    let claim = json!({"do": "expect-event", "event": "guest", "has": {"guest": "a", "state": "faulted"}});
    assert_eq!(play_with(&mut runner, &json!({"steps": [trap]})).0.faults.len(), 1);
    assert!(play_with(&mut runner, &json!({"steps": [trap, claim]})).0.passed());
    assert_eq!(play_with(&mut runner, &json!({"steps": [trap, claim, trap]})).0.faults.len(), 1);
}

#[test]
fn states_come_after_loading_every_nth_tick_and_at_the_end() {
    let mut runner = runner();
    runner.set_states(NonZeroU64::new(4).unwrap());
    let (_, trace) = play_with(&mut runner, &with_steps(json!([{"do": "wait", "for": 10}])));
    assert_eq!(trace.column(json!({"event": "state", "id": "cow"}), "tick"), json!([0, 4, 8, 10]));
}

#[test]
fn guests_load_unload_and_reload_by_step() {
    let select = json!({"do": "call", "guest": "pets", "command": "select", "args": {"player": "ana", "pet": "cat"}});
    let trace = check(json!({
        "guests": [],
        "config": {"pets": {"namespace": "zoo"}},
        "entities": [{"id": "ana", "kind": "player", "permissions": ["zoo.*"]}],
        "steps": [
            {"do": "call", "guest": "pets", "command": "purge", "fails": "isn't loaded"},
            {"do": "load", "guest": "pets"}, select, {"do": "reload", "guest": "pets"}, {"do": "unload", "guest": "pets"},
        ],
    }));
    assert_eq!(trace.column(json!({"event": "guest"}), "state"), json!(["loaded", "reloaded", "unloaded"]));
}
