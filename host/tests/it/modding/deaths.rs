use petwright::{Host, Mirror};

use super::*;

fn strike(sim: &mut Sim, target: &str, amount: f64) {
    sim.act(
        json!({"do": "attempt", "what": "damage", "who": "ana", "target": target, "amount": amount, "cause": "axe"}),
    );
}

#[test]
fn a_death_is_heard_with_its_cause_and_killer_by_those_whose_pattern_it_matched() {
    let mut sim = world_of([listener("petwright:died", json!({"kind": "pig", "owner": "ben"}))]);
    sim.spawn("ana", "player", ORIGIN, json!({}));
    for (id, kind, owner) in [("babe", "pig", "ben"), ("hog", "pig", "ana"), ("daisy", "cow", "ben")] {
        sim.spawn(id, kind, [2.5, 0.0, 0.5], json!({"owner": owner, "name": "Babe"}));
        strike(&mut sim, id, 99.0);
    }
    let [death] = &told(&mut sim)[..] else { panic!() };
    let details = json!({"id": "babe", "kind": "pig", "world": "overworld", "at": [2.5, 0, 0.5], "name": "Babe", "owner": "ben", "cause": "axe", "killer": "ana"});
    assert_eq!((&death["other"], &death["details"]), (&json!("ana"), &details));
}

#[test]
fn a_guest_hears_of_a_death_that_it_caused() {
    let opening = json!([{"listen": ["petwright:died", {}]}]);
    let mut sim = world_of([modder(json!({"name": "ear", "grants": ["entities"]}), opening)]);
    sim.spawn("rex", "wolf", ORIGIN, json!({}));
    sim.spawn("babe", "pig", [2.5, 0.0, 0.5], json!({}));
    sim.call("ear", "obey", json!([{"kill": ["rex", "babe"]}])).unwrap();
    let [death] = &told(&mut sim)[..] else { panic!() };
    assert_eq!((&death["details"]["id"], &death["other"]), (&json!("babe"), &json!("rex")));
}

#[test]
fn each_way_to_die_has_its_cause_and_nothing_else_is_a_death() {
    let mut sim = world_of([]);
    sim.spawn("ana", "player", ORIGIN, json!({}));
    sim.spawn("faller", "pig", [9.5, 60.0, 0.5], json!({}));
    sim.spawn("weak", "pig", [2.5, 0.0, 0.5], json!({}));
    sim.spawn("gone", "pig", [3.5, 0.0, 0.5], json!({}));
    strike(&mut sim, "weak", 1.0);
    sim.set("weak", json!({"health": 0}));
    sim.act(json!({"do": "remove", "who": "gone"}));
    sim.wait(100);
    sim.set("ana", json!({"health": 1}));
    sim.spawn("bones", "skeleton", [6.5, 0.0, 0.5], json!({}));
    sim.wait(100);
    let trace = sim.events();
    let column = |key| trace.column(json!({"event": "petwright:died"}), key);
    assert_eq!(column("id"), json!(["weak", "faller", "ana"]));
    assert_eq!(column("cause"), json!([null, "fall", "arrow"]));
    assert_eq!(column("killer"), json!([null, null, "bones"]));

    let mut restored = Sim { host: Host::builder().restore(sim.host.snapshot()).build().unwrap() };
    assert_eq!(restored.events().count(json!({"event": "petwright:died"})), 0, "a dead player doesn't die again");
}

#[test]
fn in_a_mirror_a_death_is_put_down_to_a_blow_of_the_last_second() {
    for (delay, killer) in [(0, json!("ana")), (20, json!("ana")), (21, Value::Null)] {
        let mut sim = Sim { host: Host::builder().mirror(Mirror::GameWalks).build().unwrap() };
        sim.spawn("ana", "player", ORIGIN, json!({}));
        sim.spawn("babe", "pig", [2.5, 0.0, 0.5], json!({}));
        strike(&mut sim, "babe", 1.0);
        sim.wait(delay);
        sim.set("babe", json!({"health": 0}));
        assert_eq!(sim.events().column(json!({"event": "petwright:died"}), "killer"), json!([killer]), "{delay}");
    }
}
