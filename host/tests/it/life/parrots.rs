use super::*;

const WARNING: &str = "life.parrot-warning";

fn on_shoulder(attributes: Value) -> Sim {
    let mut sim = with_pet("parrot", json!({"order": "follow"}));
    sim.until(PET, "shoulder", 3);
    sim.set(PET, attributes);
    sim.events();
    sim
}

#[test]
fn a_following_parrot_rides_its_owners_shoulder_and_thrives_there() {
    let mut sim = on_shoulder(json!({"energy": 50, "mood": 50}));
    sim.adopt("wild", "parrot", ORIGIN, json!({}));
    sim.adopt("second", "parrot", ORIGIN, json!({"order": "follow"}));
    sim.ana_walks([60.5, 0.0, 3.5]);
    sim.keeps_on(PET, "shoulder", 60);
    assert!(distance(sim.at(PET), [60.5, 1.44, 3.5]) < 0.01);
    assert!(sim.number(PET, "energy") > 60.0 && sim.number(PET, "mood") > 60.0);
    assert!(
        ["hunger", "thirst"].iter().all(|need| (sim.number("wild", need) + 3.0..99.0).contains(&sim.number(PET, need)))
    );
    assert!(sim.get("second", "riding").is_null() && sim.apart("second", "ana") <= 4.0);
}

#[test]
fn it_is_unhurt_under_a_low_ceiling() {
    let mut sim = on_shoulder(json!({}));
    sim.fill("stone", [-2, 2, 0], [2, 2, 6]);
    sim.keeps_on(PET, "shoulder", 10);
    assert_eq!(sim.number(PET, "health"), 6.0);
}

#[test]
fn it_begs_once_each_time_it_gets_hungry_or_thirsty() {
    for (need, key) in [("hunger", "life.parrot-hungry"), ("thirst", "life.parrot-thirsty")] {
        let mut sim = on_shoulder(json!({}));
        for (level, pleas) in [(25, 1), (90, 0), (25, 1)] {
            sim.set(PET, json!({need: level}));
            let trace = sim.after(30);
            assert_eq!((trace.sounds("squawk"), trace.messages(key).len()), (pleas, pleas));
            assert!(sim.does(PET, "shoulder"));
        }
    }
}

#[test]
fn sneaking_lets_it_down_and_it_comes_back_later() {
    let mut sim = on_shoulder(json!({}));
    sim.set("ana", json!({"sneaking": true}));
    sim.wait(2 * SECOND);
    assert!(sim.get(PET, "riding").is_null() && sim.at(PET)[1] == 0.0);
    sim.set("ana", json!({"sneaking": false}));
    assert!(sim.until(PET, "shoulder", 25) > 15 * SECOND);
}

#[test]
fn it_is_not_left_riding_an_owner_who_quits_or_by_a_guest_that_is_unloaded() {
    let ends: [Upset; 3] = [
        ("quit", |sim| sim.act(json!({"do": "quit", "who": "ana"}))),
        ("unload", |sim| sim.host.unload("life").unwrap()),
        ("disowned", |sim| sim.set(PET, json!({"owner": null}))),
    ];
    for (end, happen) in ends {
        let mut sim = on_shoulder(json!({}));
        happen(&mut sim);
        sim.after(1);
        assert_eq!((sim.get(PET, "riding"), sim.get(PET, "pose")), (Value::Null, json!("stand")), "{end}");
    }
}

#[test]
fn it_mimics_mobs_that_are_near() {
    let mut sim = with_pet("parrot", json!({"order": "stay"}));
    sim.spawn("near", "cow", floor([5, 0, 0]), json!({}));
    sim.spawn("far", "pig", floor([30, 0, 0]), json!({}));
    let trace = sim.after(600);
    assert!((5..30).contains(&trace.sounds("mimic.cow")));
    assert_eq!(trace.count(json!({"event": "sound"})), trace.sounds("mimic.cow"));
}

#[test]
fn it_warns_once_for_each_approach_of_a_hostile() {
    let mut sim = on_shoulder(json!({}));
    // Shut in, it can't see Ana to target her.
    sim.wall_off([40, 0, 3]);
    sim.spawn("foe", "creeper", floor([40, 0, 3]), json!({}));
    sim.fill("stone", [3, 0, -20], [3, 4, 20]);
    for (x, warnings) in [(9, 0), (8, 1), (9, 0), (6, 0), (14, 0), (7, 1)] {
        sim.act(json!({"do": "teleport", "who": "foe", "to": floor([x, 0, 3])}));
        let trace = sim.after(5);
        assert_eq!(trace.messages(WARNING), vec!["pet warns you: creeper!"; warnings], "at {x}");
        assert!(trace.sounds("mimic.creeper") >= warnings);
    }
    sim.host.reload(built_in("life")).unwrap();
    assert_eq!(sim.after(5).messages(WARNING).len(), 0);
}

#[test]
fn it_warns_of_a_hostile_that_takes_aim_from_afar_and_not_again_as_that_closes_in() {
    let mut sim = on_shoulder(json!({}));
    sim.spawn("foe", "spider", floor([20, 0, 3]), json!({}));
    sim.act(json!({"do": "attempt", "what": "target", "who": "foe", "target": "ana"}));
    let trace = sim.after(2);
    assert!(trace.messages(WARNING).len() == 1 && trace.sounds("mimic.spider") == 1);
    sim.act(json!({"do": "teleport", "who": "foe", "to": floor([6, 0, 3])}));
    assert_eq!(sim.after(5).messages(WARNING).len(), 0);
}

#[test]
fn a_cosmetic_pet_is_no_threat() {
    let mut sim = on_shoulder(json!({}));
    sim.host.load(built_in("pets"), json!({})).unwrap();
    sim.set("ana", json!({"permissions": ["petwright.pet.*"]}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "creeper"})).unwrap();
    assert_eq!(sim.after(10).messages(WARNING).len(), 0);
    assert!(sim.apart("ana/pet", "ana") < 8.0);
}
