//! The key `always`.

use crate::cli::{Ran, folder_of, petwright};
use crate::support::*;

fn run(always: Value, steps: Value) -> Ran {
    let entities = json!([{"id": "ana", "kind": "player"}, {"id": "rex", "kind": "wolf", "at": [2, 0, 0]}]);
    let scenario = json!({"guests": [], "entities": entities, "always": always, "steps": steps});
    petwright(folder_of(&[("a.json", scenario)]).path(), &["run", "a.json"])
}

fn hop(x: i32) -> Value {
    json!({"do": "teleport", "who": "ana", "to": [x, 0, 0]})
}

fn wait(ticks: u64) -> Value {
    json!({"do": "wait", "for": ticks})
}

#[test]
fn it_is_checked_after_each_step_and_tick_and_fails_once() {
    let near = json!([{"who": "rex", "near": "ana", "distance": {"max": 5}}]);
    let held = run(near.clone(), json!([hop(4), wait(5)]));
    assert!(held.status == 0 && held.stdout.contains("✓ rex is at most 5 from ana, always"), "{}", held.stdout);

    let between_steps = run(near.clone(), json!([hop(40), hop(0), hop(40), wait(5)]));
    assert_eq!(between_steps.status, 1);
    assert!(between_steps.stdout.contains("always 1, in step 1, failed at tick 0"), "{}", between_steps.stdout);
    assert!(between_steps.stdout.contains("0 expectations held, 1 failed"), "{}", between_steps.stdout);

    let walk = json!({"do": "walk", "who": "ana", "to": [-20, 0, 0], "speed": 20});
    let in_a_wait = run(near, json!([walk, wait(40)]));
    assert!(in_a_wait.stdout.contains("in step 2, failed at tick 4"), "{}", in_a_wait.stdout);
}

#[test]
fn it_applies_only_when_told_to_and_may_be_false_for_its_grace() {
    let when = json!({"who": "ana", "has": {"sneaking": false}});
    let always = json!([{"who": "rex", "near": "ana", "distance": {"max": 5}, "when": when, "grace": "1s"}]);
    let sneak = |is_on| json!({"do": "set", "who": "ana", "to": {"sneaking": is_on}});
    for (steps, status) in [
        (json!([hop(40), wait(20), hop(0), hop(40), wait(20)]), 0),
        (json!([hop(40), wait(21)]), 1),
        (json!([hop(40), wait(15), sneak(true), wait(100), sneak(false), wait(15)]), 0),
        (json!([sneak(true), hop(40), sneak(false), wait(21)]), 1),
    ] {
        assert_eq!(run(always.clone(), steps.clone()).status, status, "{steps}");
    }
}

#[test]
fn a_mistake_in_it_is_refused_before_any_step() {
    for (entry, error) in [
        (json!({"who": "rex", "within": 5}), "unknown key `within`"),
        (json!({"who": "rex", "has": {"helth": 1}}), "did you mean `health`"),
        (json!({"who": "rex", "when": {"has": {"health": 1}}}), "needs `who`"),
    ] {
        let ran = run(json!([entry]), json!([]));
        assert!(ran.status == 2 && ran.stderr.contains(error), "{}", ran.stderr);
    }
}

#[test]
fn it_can_name_what_a_guest_declares_later() {
    let rex = json!({"id": "rex", "kind": "wolf", "owner": "ana"});
    let scenario = json!({
        "guests": [],
        "entities": [{"id": "ana", "kind": "player"}, rex],
        "always": [{"who": "rex", "has": {"hunger": {"min": 50}}, "grace": 1}],
        "steps": [wait(5), {"do": "load", "guest": "life"}, wait(5), {"do": "set", "who": "rex", "to": {"hunger": 1}}, wait(5)],
    });
    let ran = petwright(folder_of(&[("a.json", scenario)]).path(), &["run", "a.json"]);
    assert!(ran.stdout.contains("in step 5, failed at tick 12"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_failure_shows_what_is_wrong_with_the_entity_that_must_not_be_there() {
    let always = json!([{"who": {"health": {"max": 10}}, "exists": false}]);
    let ran = run(always, json!([{"do": "set", "who": "rex", "to": {"health": 7}}]));
    assert!(ran.stdout.contains(r#"rex at [2,0,0] in overworld, with {"health":7}"#), "{}", ran.stdout);
}

#[test]
fn one_that_never_applied_holds_and_says_so() {
    let ran = run(json!([{"who": "rex", "when": {"who": "anna"}}]), json!([wait(1)]));
    assert!(ran.status == 0 && ran.stdout.contains("never put to the test: rex is there"), "{}", ran.stdout);
}
