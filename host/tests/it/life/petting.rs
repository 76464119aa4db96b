use super::*;

fn within_reach(kind: &str) -> Sim {
    let mut sim = yard();
    sim.host.load(built_in("petting"), json!({})).unwrap();
    sim.adopt(PET, kind, floor([0, 0, 2]), json!({"mood": 40, "order": "stay"}));
    sim
}

fn hold(sim: &mut Sim, is_down: bool) {
    sim.act(json!({"do": "use", "who": "ana", "on": PET, "hold": is_down}));
}

#[test]
fn an_empty_hand_pets_it_and_its_mood_rises() {
    for (kind, item, mood, purrs) in [("cat", None, 45.0, 1), ("cow", None, 45.0, 0), ("cat", Some("stick"), 40.0, 0)] {
        let mut sim = within_reach(kind);
        // The second comes within the engine's cooldown.
        (0..2).for_each(|_| sim.ana_uses(item, json!(PET)));
        assert_eq!((sim.number(PET, "mood"), sim.after(3).sounds("purr")), (mood, purrs), "{kind}");
    }
}

#[test]
fn another_guests_petting_counts_too() {
    let mut sim = within_reach("cat");
    assert_eq!(sim.call("petting", "ApplyPet", json!([2, "ana", PET])).unwrap()["applied"], true);
    assert_eq!(sim.number(PET, "mood"), 45.0);
}

#[test]
fn a_cat_purrs_once_a_second_for_as_long_as_it_is_stroked() {
    let ends: [Upset; 4] = [
        ("release", |sim| hold(sim, false)),
        ("release in the air", |sim| sim.act(json!({"do": "use", "who": "ana", "hold": false}))),
        ("walking off", |sim| sim.act(json!({"do": "teleport", "who": "ana", "to": [0, 0, 9]}))),
        ("quitting", |sim| sim.act(json!({"do": "quit", "who": "ana"}))),
    ];
    for (end, happen) in ends {
        let mut sim = within_reach("cat");
        hold(&mut sim, true);
        assert_eq!(sim.after(10).sounds("purr"), 11);
        sim.host.reload(built_in("life")).unwrap();
        assert_eq!(sim.after(10).sounds("purr"), 10);
        assert!(sim.number(PET, "mood") > 60.0);
        happen(&mut sim);
        let trace = sim.after(5);
        assert_eq!((trace.sounds("purr"), trace.count(json!({"event": "pet-end"}))), (0, 1), "{end}");
    }
}

#[test]
fn without_the_engine_petting_does_nothing_until_it_is_loaded() {
    let mut sim = within_reach("cat");
    sim.host.unload("petting").unwrap();
    sim.ana_uses(None, json!(PET));
    hold(&mut sim, true);
    assert_eq!(sim.after(3).sounds("purr"), 0);
    hold(&mut sim, false);
    assert_eq!(sim.number(PET, "mood"), 40.0);
    sim.host.load(built_in("petting"), json!({})).unwrap();
    sim.ana_uses(None, json!(PET));
    assert_eq!(sim.after(1).sounds("purr"), 1);
}
