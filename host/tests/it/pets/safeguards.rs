use super::*;

const BY_IT: &[&str] = &[
    "target",
    "damage",
    "ignite",
    "launch",
    "explode",
    "fuse",
    "push",
    "break-block",
    "place-block",
    "drop-item",
    "pick-up",
    "teleport",
    "transform",
    "despawn",
    "sound",
];
const ON_IT: &[&str] = &["ignite", "ride", "shear", "leash", "trade", "bucket", "dye", "feed", "damage"];
const CAUSES: &[&str] = &["melee", "creative", "void", "fall", "drowning", "poison", "suffocation"];

fn attempts_involving(id: &str) -> Vec<Value> {
    let by_it = BY_IT.iter().map(
        |what| json!({"do": "attempt", "what": what, "who": id, "target": "bo", "at": [50, 0, 50], "amount": 0.5}),
    );
    let on_it = ON_IT.iter().map(|what| json!({"do": "attempt", "what": what, "who": "ana", "target": id}));
    let harms = CAUSES.iter().map(|cause| json!({"do": "attempt", "what": "damage", "target": id, "cause": cause}));
    by_it.chain(on_it).chain(harms).collect()
}

fn is_allowed(sim: &mut Sim, attempt: &Value) -> bool {
    sim.events();
    sim.act(attempt.clone());
    sim.events().all(json!({"event": "attempt"}))[0]["allowed"] == true
}

#[test]
fn these_tests_know_every_kind_of_attempt() {
    let all = schemars::schema_for!(petwright::Deed);
    let is_untested = |what: &&Value| !BY_IT.iter().chain(ON_IT).any(|tested| tested == what);
    let untested: Vec<_> = all.get("enum").unwrap().as_array().unwrap().iter().filter(is_untested).collect();
    assert_eq!(untested, ["haunt"]);
}

#[test]
fn every_species_is_refused_every_attempt_that_an_untagged_one_is_allowed() {
    for species in catalogue() {
        let mut sim = ana_with(&species);
        sim.spawn("bo", "player", [9.0, 0.0, 9.0], json!({"health": 1000}));
        sim.spawn("tagged", &species, [20.0, 0.0, 0.0], json!({"tags": ["x", "petwright-pet"]}));
        for id in [PET, "tagged"] {
            let before = sim.host.state(id);
            attempts_involving(id)
                .iter()
                .for_each(|attempt| assert!(!is_allowed(&mut sim, attempt), "{species}: {attempt}"));
            assert_eq!(sim.host.state(id), before);
        }
        for attempt in attempts_involving("control") {
            sim.spawn("control", &species, [30.0, 0.0, 0.0], json!({}));
            assert!(is_allowed(&mut sim, &attempt), "{species}: {attempt}");
            sim.try_act(json!({"do": "remove", "who": "control"})).ok();
        }
    }
}

#[test]
fn every_habit_is_tried_by_a_pet_and_comes_to_nothing() {
    let mut refused = std::collections::BTreeSet::new();
    for species in catalogue() {
        let mut sim = ana_with(&species);
        sim.fill("carrots", [-1, 0, -3], [-1, 0, 0]);
        sim.spawn("bone", "item", sim.at(PET), json!({"item": "bone"}));
        sim.events();
        sim.wait(300);
        sim.act(json!({"do": "world", "rain": true}));
        sim.wait(if ["chicken", "armadillo"].contains(&&*species) { 6000 } else { 100 });
        let events = sim.events();
        assert_eq!(events.count(json!({"event": "attempt", "allowed": false})), events.0.len(), "{species}");
        assert_eq!((sim.get(PET, "kind"), sim.get(PET, "burning")), (json!(species), json!(false)));
        refused.extend(events.0.iter().map(|event| event["what"].as_str().unwrap().to_owned()));
    }
    assert_eq!(
        Vec::from_iter(refused).join(" "),
        "break-block drop-item fuse ignite pick-up place-block target teleport transform"
    );
}

#[test]
fn a_pets_projectile_does_no_harm() {
    let mut sim = ana_with("skeleton");
    sim.spawn("wild", "cow", HOME, json!({}));
    for (shooter, hurts) in [(PET, false), ("wild", true)] {
        sim.spawn(&format!("{shooter}'s"), "arrow", HOME, json!({"owner": shooter}));
        assert_eq!(
            is_allowed(
                &mut sim,
                &json!({"do": "attempt", "what": "damage", "who": format!("{shooter}'s"), "target": "ana"})
            ),
            hurts
        );
    }
}

#[test]
fn a_pet_that_loses_its_tag_is_still_guarded() {
    let mut sim = ana_with("wither");
    sim.set(PET, json!({"tags": []}));
    assert!(!is_allowed(&mut sim, &json!({"do": "attempt", "what": "explode", "who": PET})));
}

#[test]
fn a_pet_is_silent_barless_and_unpushable_in_a_team_of_pets_alone() {
    let trace = check(json!({
        "entities": [
            {"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"], "team": "petwright_pets"},
            {"id": "cow", "kind": "cow", "team": "red"},
            {"id": "boss", "kind": "wither", "at": [99, 0, 0]},
        ],
        "steps": [
            {"do": "expect", "who": "ana", "has": {"team": null}},
            {"do": "call", "guest": "pets", "command": "select", "args": {"player": "ana", "pet": "wither"}},
            {"do": "reload", "guest": "pets"},
            {"do": "expect", "who": PET, "has": {"team": "petwright_pets", "collides": false, "silent": true, "boss_bar": false}},
            {"do": "expect", "who": "boss", "has": {"boss_bar": true}},
            {"do": "expect", "who": "cow", "has": {"team": "red"}},
            {"do": "set", "who": "cow", "to": {"team": "petwright_pets"}},
            {"do": "expect", "who": "cow", "has": {"team": null}},
        ],
    }));
    assert_eq!(trace.count(json!({"event": "spawn", "id": PET})), 1);
}

#[test]
fn a_wither_is_harmless_while_its_guest_is_faulted_and_quarantined() {
    let mut sim = ana_with("wither");
    sim.spawn("bo", "player", [3.0, 0.0, 0.0], json!({}));
    sim.ration("pets", Some(10));
    sim.wait(600);
    let events = sim.events();
    assert_eq!(events.count(json!({"state": "quarantined"})), 1);
    assert!(events.count(json!({"who": PET, "allowed": false})) > 0 && events.count(json!({"allowed": true})) == 0);
    attempts_involving(PET).iter().for_each(|attempt| assert!(!is_allowed(&mut sim, attempt), "{attempt}"));

    // What it missed, it makes up for when it is tried again.
    sim.act(json!({"do": "quit", "who": "ana"}));
    sim.ration("pets", None);
    sim.wait(610);
    assert!(!sim.exists(PET));
}

#[test]
fn unloading_a_quarantined_guest_still_removes_its_pets() {
    let mut sim = ana_with("wither");
    sim.ration("pets", Some(10));
    sim.wait(1);
    sim.host.unload("pets").unwrap();
    assert!(!sim.exists(PET));
}

#[test]
fn a_tap_on_anything_tagged_is_refused_even_while_the_guest_is_down() {
    let mut sim = ana_with("rabbit");
    sim.host.load(built_in("petting"), json!({})).unwrap();
    sim.call("petting", "RegisterPettableNpc", json!([2, "rabbit"])).unwrap();
    sim.spawn("tagged", "rabbit", HOME, json!({"tags": ["petwright-pet"]}));
    sim.spawn("control", "rabbit", HOME, json!({}));
    sim.ration("pets", Some(10));
    sim.wait(1);
    let codes = [PET, "tagged", "control"]
        .map(|id| sim.call("petting", "ApplyPet", json!([2, "ana", id])).unwrap()["code"].clone());
    assert_eq!(codes, ["RejectedCancelled", "RejectedCancelled", "Applied"]);
}
