//! A scenario passes only if what it says is true, and a failure reports what was really there.

use petwright::scenario::Outcome;

use crate::support::*;

fn play(steps: Value) -> Outcome {
    let entities = json!([
        {"id": "ana", "kind": "player"},
        {"id": "rex", "kind": "wolf", "owner": "ana", "at": [3.5, 0, 0.5], "tags": ["good", "muddy"]},
    ]);
    play_with(&mut runner(), &json!({"guests": ["life", "petting"], "entities": entities, "steps": steps})).0
}

fn refusal_of(step: Value) -> String {
    let scenario = json!({"guests": [], "steps": [step]}).to_string();
    runner().read("test.json", scenario.as_bytes()).map(drop).unwrap_err().message
}

/// Patterns over the keys that an entity and its `spawn` event share, with whether each matches the cow `daisy`.
fn patterns_over_daisy() -> Vec<(Value, bool)> {
    vec![
        (json!({"id": "daisy", "not": {"kind": "pig"}}), true),
        (json!({"id": "daisy", "not": {"kind": "Cow"}}), false),
        (json!({"id": "babe", "not": {"kind": "pig"}}), false),
        (json!({"id": "daisy", "any": [{"kind": "pig"}, {"kind": "COW"}]}), true),
        (json!({"id": "daisy", "any": [{"kind": "pig"}]}), false),
        (json!({"id": "daisy", "any": []}), false),
        (json!({"any": {"kind": "cow"}}), true),
        (json!({"not": {"kind": "pig"}, "any": [{"id": "daisy"}]}), true),
        (json!({"not": {"id": "daisy", "not": {"kind": "cow"}}}), true),
        (json!({"id": {"contains": "ais", "not": "maisy"}}), true),
        (json!({"id": {"contains": "ais", "not": "daisy"}}), false),
        (json!({"kind": {"any": ["Cow", "Pig"], "not": "PIG"}}), true),
        (json!({"at": [{"min": 0, "not": 1}, 0, {"max": 9, "any": [2, 3]}]}), true),
        (json!({"at": [{"min": 0, "not": 0.5}, 0, 3]}), false),
    ]
}

#[test]
fn a_pattern_means_the_same_over_an_entity_and_over_an_event() {
    for (pattern, is_match) in patterns_over_daisy() {
        check(json!({"guests": [], "steps": [
            {"do": "spawn", "id": "daisy", "kind": "cow", "at": [0.5, 0, 3]},
            {"do": "expect-event", "event": "spawn", "has": pattern, "count": u8::from(is_match)},
            {"do": "expect", "who": pattern, "exists": is_match},
        ]}));
    }
}

#[test]
fn not_works_beside_other_keys_over_blocks_results_and_counts() {
    let outcome = play(json!([
        {"do": "place", "block": "door", "at": [9, 0, 9]},
        {"do": "expect", "at": [9, 0, 9], "has": {"block": "door", "not": {"open": true}}},
        {"do": "expect-event", "event": "block", "count": {"min": 1, "not": 2}},
        {"do": "expect", "who": "rex", "has": {"tags": {"contains": "good", "not": {"contains": "bad"}}}},
        {"do": "expect", "who": "rex", "has": {"health": {"min": 1, "not": 2}}},
        {"do": "call", "guest": "life", "command": "status", "args": {"pet": "rex"},
            "returns": {"needs": {"hunger": {"min": 0}}, "not": {"activity": "flying"}}},
    ]));
    assert_eq!((outcome.held, outcome.failures), (5, vec![]));
}

#[test]
fn a_guests_name_matches_in_any_spelling_in_an_event_too() {
    let outcome = play(json!([
        {"do": "reload", "guest": "life"},
        {"do": "expect-event", "event": "guest", "has": {"guest": "Life"}, "count": 1},
    ]));
    assert!(outcome.passed(), "{outcome:#?}");
}

#[test]
fn an_event_pattern_that_could_never_match_is_refused_at_any_depth() {
    for (event, has, complaint) in [
        ("attempt", json!({"not": {"caus": "fall"}}), "did you mean `cause`?"),
        ("attempt", json!({"any": [{"who": "a"}, {"not": {"targt": "a"}}]}), "did you mean `target`?"),
        ("attempt", json!({"any": [{"what": "damge"}]}), "did you mean `damage`?"),
        ("attempt", json!({"what": {"any": ["push", "damge"]}}), "did you mean `damage`?"),
        ("attempt", json!({"amount": {"mni": 1}}), "did you mean `min`?"),
        ("attempt", json!({"amount": {"min": "lots"}}), "expected a number"),
        ("attempt", json!({"not": "fall"}), "expected a pattern"),
        ("log", json!({"text": {"contians": "x"}}), "did you mean `contains`?"),
        ("attempt", json!({"cause": {"contains": {"mni": 1}}}), "did you mean `min`?"),
        ("teleport", json!({"world": "overwrld"}), "did you mean `overworld`?"),
        ("teleport", json!({"at": [{"mni": 1}, 0, 0]}), "did you mean `min`?"),
        ("remove", json!({"kind": {"any": ["unicorn", "wlof"]}}), "did you mean `wolf`?"),
        ("block", json!({"block": {"contians": "bowl"}}), "did you mean `contains`?"),
        ("block", json!({"open": {"nto": true}}), "did you mean `not`?"),
        ("block", json!({"not": {"opne": true}}), "did you mean `open`?"),
    ] {
        let refusal = refusal_of(json!({"do": "expect-event", "event": event, "has": has, "count": 0}));
        assert!(refusal.contains(complaint), "{has}: {refusal}");
    }
    let refusal = refusal_of(json!({"do": "expect", "at": [0, 0, 0], "has": {"not": {"opne": true}}}));
    assert!(refusal.contains("did you mean `open`?"), "{refusal}");
}

#[test]
fn a_pattern_may_reach_into_the_keys_of_an_event_that_hold_objects() {
    for (event, key) in [("dialog", "fields"), ("call", "result"), ("update", "attributes"), ("update", "guarded")] {
        let outcome = play(json!([{"do": "expect-event", "event": event, "has": {key: {"name": "Rex"}}, "count": 0}]));
        assert!(outcome.passed(), "{event}: {outcome:#?}");
    }
}

#[test]
fn an_entity_pattern_that_could_never_match_is_refused_at_any_depth() {
    for (who, complaint) in [
        (json!({"at": {"mni": 1}}), "did you mean `min`?"),
        (json!({"not": {"tied_to": [0, {"mxa": 1}, 0]}}), "did you mean `max`?"),
        (json!({"inventory": {"stick": {"mni": 1}}}), "did you mean `min`?"),
        (json!({"kind": {"not": "wlof"}}), "did you mean `wolf`?"),
    ] {
        let refusal = refusal_of(json!({"do": "expect", "who": who, "exists": false}));
        assert!(refusal.contains(complaint), "{who}: {refusal}");
    }
}

#[test]
fn a_failure_shows_the_true_value_of_each_key_that_was_asked_about() {
    for (has, shown) in [
        (json!({"driver": "petting"}), json!({"driver": "life"})),
        (json!({"Claimant": null}), json!({"claimant": "life"})),
        (
            json!({"animal": false, "hostile": true, "mob": false}),
            json!({"animal": true, "hostile": false, "mob": true}),
        ),
        (json!({"not": {"driver": "life"}}), json!({"driver": "life"})),
        (
            json!({"baby": false, "any": [{"kind": "cat"}, {"name": "Tom"}]}),
            json!({"baby": false, "kind": "wolf", "name": null}),
        ),
    ] {
        let outcome = play(json!([{"do": "expect", "who": "rex", "has": has}]));
        let found = outcome.failures[0].found.as_deref().unwrap();
        assert!(found.ends_with(&format!("with {shown}")), "{has}: {found}");
    }
}

#[test]
fn an_owner_cannot_be_reloaded_and_keeps_what_it_registered() {
    let register = json!({"do": "call", "guest": "life", "command": "status", "args": {"pet": "rex"}, "as": "zoo"});
    let outcome = play(json!([
        register,
        {"do": "reload", "guest": "zoo", "fails": "not a guest"},
        {"do": "expect-event", "event": "guest", "count": 0},
        {"do": "unload", "guest": "zoo"},
        {"do": "expect-event", "event": "guest", "has": {"guest": "zoo", "state": "unloaded"}},
    ]));
    assert!(outcome.passed(), "{outcome:#?}");

    for reload in [json!({"do": "reload", "guest": "zoo"}), json!({"do": "reload", "guest": "zoo", "fails": "other"})] {
        let outcome = play(json!([register, reload]));
        assert!(outcome.failures[0].found.as_ref().unwrap().contains("not a guest"), "{outcome:#?}");
    }
}
