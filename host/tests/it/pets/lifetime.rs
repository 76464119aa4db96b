use proptest::prelude::*;

use super::*;

#[test]
fn a_pet_is_away_for_as_long_as_its_owner_is() {
    let set = |to: Value| json!({"do": "set", "who": "ana", "to": to});
    let go = |world, x| json!({"do": "teleport", "who": "ana", "to": [x, 0, 0], "world": world});
    for (away, back) in [
        (json!({"do": "quit", "who": "ana"}), json!({"do": "join", "who": "ana"})),
        (set(json!({"health": 0})), set(json!({"health": 20}))),
        (set(json!({"vanished": true})), set(json!({"vanished": false}))),
        (set(json!({"mode": "spectator"})), set(json!({"mode": "creative"}))),
        (go("nether", 0.0), go("overworld", 0.0)),
        (go("overworld", 20.9), go("overworld", 21.0)),
    ] {
        let mut sim = ana(
            json!({"disabled_worlds": ["nether", "elsewhere"], "disabled_regions": [{"at": [10, 0, -5], "to": [20, 5, 5]}]}),
        );
        ask(&mut sim, "select", json!({"pet": "cat"})).unwrap();
        sim.act(away.clone());
        assert!(!sim.exists(PET) && !sim.watch(40, |sim| sim.exists(PET)).contains(&true), "{away}");
        sim.act(back.clone());
        assert!(sim.exists(PET), "{back}");
    }
}

#[test]
fn walking_through_a_disabled_region_hides_the_pet_only_there() {
    let region = |world| json!({"world": world, "at": [10, 0, -5], "to": [19, 5, 5]});
    for (world, hides) in [("overworld", true), ("nether", false)] {
        let mut sim = ana(json!({"disabled_regions": [region(world)]}));
        ask(&mut sim, "select", json!({"pet": "cat"})).unwrap();
        sim.act(json!({"do": "walk", "who": "ana", "to": [30, 0, 0.5]}));
        assert!(
            sim.watch(160, |sim| sim.exists(PET) != (hides && (10.0..20.0).contains(&sim.at("ana")[0])))
                .iter()
                .all(|&is_right| is_right)
        );
    }
}

#[test]
fn joining_while_vanished_shows_nothing() {
    let mut sim = ana_with("cat");
    sim.act(json!({"do": "quit", "who": "ana"}));
    sim.set("ana", json!({"vanished": true}));
    sim.act(json!({"do": "join", "who": "ana"}));
    sim.wait(40);
    assert_eq!(sim.events().count(json!({"event": "spawn"})), 0);
}

#[test]
fn dismiss_forgets_the_choice() {
    let mut sim = ana_with("cat");
    ask(&mut sim, "dismiss", json!({})).unwrap();
    sim.act(json!({"do": "join", "who": "ana"}));
    assert!(!sim.exists(PET) && ask(&mut sim, "settings", json!({})).unwrap()["pet"].is_null());
}

#[test]
fn a_clean_stop_or_an_unload_removes_pets_and_strays_and_a_reload_moves_nothing() {
    let mut sim = ana_with("cat");
    let before = sim.host.state(PET);
    sim.host.reload(built_in("pets")).unwrap();
    assert_eq!((sim.host.state(PET), sim.events().count(json!({"event": "remove"}))), (before, 0));
    sim.spawn("stray", "cow", HOME, json!({"tags": ["petwright-pet"]}));
    sim.host.unload("pets").unwrap();
    assert!(!sim.exists(PET) && !sim.exists("stray"));
    sim.host.load(built_in("pets"), json!({})).unwrap();
    assert_eq!(
        sim.host.stop().events.iter().filter(|event| event.name() == "remove" && event.fields()["id"] == PET).count(),
        2
    );
}

#[test]
fn a_stray_is_removed_at_start_and_when_its_chunk_loads() {
    let chunk = |loaded| json!({"do": "chunk", "at": [99, 0, 0], "loaded": loaded});
    check(json!({
        "entities": [{"id": "old", "kind": "wither", "tags": ["petwright-pet"]}, {"id": "cow", "kind": "cow", "at": [99, 0, 0]}],
        "steps": [
            {"do": "expect", "who": "old", "exists": false},
            {"do": "spawn", "id": "stray", "kind": "cow", "at": [99, 0, 0], "tags": ["petwright-pet"]},
            {"do": "expect", "who": "stray", "for": 40},
            chunk(false), chunk(true),
            {"do": "expect", "who": "stray", "exists": false},
            {"do": "expect", "who": "cow"},
        ],
    }));
}

#[test]
fn after_a_purge_a_pet_returns_only_when_its_owner_joins_or_changes_world() {
    for comeback in
        [json!({"do": "join", "who": "ana"}), json!({"do": "teleport", "who": "ana", "to": HOME, "world": "nether"})]
    {
        let mut sim = ana_with("cat");
        sim.spawn("stray", "cow", HOME, json!({"tags": ["petwright-pet"]}));
        assert_eq!(sim.call("pets", "purge", Value::Null).unwrap(), 2);
        sim.act(json!({"do": "teleport", "who": "ana", "to": [50, 0, 0]}));
        sim.set("ana", json!({"health": 5, "permissions": ["petwright.*"]}));
        sim.host.reload(built_in("pets")).unwrap();
        assert!(!sim.watch(60, |sim| sim.exists(PET)).contains(&true));
        sim.act(comeback);
        assert!(sim.exists(PET));
    }
}

#[test]
fn a_pet_that_is_removed_comes_back_and_one_whose_owner_is_removed_does_not() {
    let mut sim = ana_with("cat");
    sim.act(json!({"do": "remove", "who": PET}));
    sim.wait(1);
    assert!(sim.exists(PET));
    sim.act(json!({"do": "remove", "who": "ana"}));
    assert_eq!(sim.host.states().count(), 0);
}

fn upheaval() -> impl Strategy<Value = Value> {
    let place = prop::sample::select(&[("overworld", 8), ("overworld", 200), ("nether", 8), ("void", 8)][..]);
    (prop::sample::select(&["ana", "bo"][..]), place, any::<bool>(), 0..11).prop_map(|(who, (world, x), flag, kind)| {
        match kind {
            0 | 1 => json!({"do": "join", "who": who}),
            2 => json!({"do": "quit", "who": who}),
            3 => json!({"do": "set", "who": who, "to": {"vanished": flag}}),
            4 => json!({"do": "set", "who": who, "to": {"health": if flag { 20 } else { 0 }}}),
            5 => json!({"do": "teleport", "who": who, "to": [x, 0, 8], "world": world}),
            6 => json!({"do": "chunk", "at": [x, 0, 8], "world": world, "loaded": flag}),
            7 => json!({"do": "restart", "crash": flag}),
            8 => json!({"do": "set", "who": format!("{who}/pet"), "to": {"persistent": true}}),
            9 => json!("reload"),
            _ => json!("wait"),
        }
    })
}

/// Checks that each player has at most one pet, and none unless they are there to have it.
fn players_without_their_pet(sim: &Sim) -> usize {
    let pets: Vec<_> = sim.host.states().filter(|state| state.fields()["kind"] != "player").collect();
    let mut missing = 0;
    for who in ["ana", "bo"] {
        let is_due = sim.get(who, "online") == true
            && sim.get(who, "vanished") == false
            && sim.get(who, "health") != 0
            && sim.get(who, "world") != "void";
        let theirs: Vec<_> = pets.iter().filter(|pet| pet.fields()["owner"] == who).collect();
        assert!(theirs.len() <= usize::from(is_due), "{who} has {theirs:?}");
        assert!(theirs.iter().all(|pet| pet.fields()["world"] == sim.get(who, "world")));
        missing += usize::from(is_due && theirs.is_empty());
    }
    missing
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn in_any_order_of_events_a_player_has_one_pet_or_none(history in prop::collection::vec(upheaval(), 1..40)) {
        let mut sim = ana(json!({"disabled_worlds": ["void"]}));
        sim.spawn("bo", "player", [8.0, 0.0, 8.0], json!({"permissions": ["petwright.*"]}));
        ask(&mut sim, "select", json!({"pet": "wither"})).unwrap();
        sim.call_by("bo", "pets", "select", json!({"pet": "cod"})).unwrap();
        for step in history {
            match step.as_str() {
                Some("reload") => sim.host.reload(built_in("pets")).unwrap(),
                Some(_) => sim.wait(3),
                None => assert!(sim.try_act(step).err().is_none_or(|error| error.kind() == petwright::ErrorKind::Gone)),
            }
            players_without_their_pet(&sim);
        }
        for (world, x) in [("overworld", 8), ("overworld", 200), ("nether", 8)] {
            sim.act(json!({"do": "chunk", "at": [x, 0, 8], "world": world, "loaded": true}));
        }
        sim.wait(21);
        prop_assert_eq!(players_without_their_pet(&sim), 0);
        let events = sim.events();
        prop_assert_eq!(events.count(json!({"event": "log"})) + events.count(json!({"state": "faulted"})), 0);
    }
}
