//! What is left after a pet, or the guest's memory of it, is gone.

use super::*;

const BED: [i32; 3] = [5, 0, 0];
const BEDS: [(&str, &str); 3] = [("wolf", "pet_bed"), ("cat", "cat_tree"), ("parrot", "bird_perch")];

#[test]
fn needs_and_orders_outlast_the_guests_memory() {
    for (loss, happen) in MEMORY_LOSSES {
        let mut sim = with_pet("wolf", json!({"hunger": 60, "bladder": 20, "order": "stay", "rest_spot": floor(BED)}));
        sim.after(5);
        let before = sim.status(PET);
        happen(&mut sim);
        let after = sim.status(PET);
        assert_eq!((&after["order"], &after["rest_spot"]), (&before["order"], &before["rest_spot"]), "{loss}");
        for (need, level) in before["needs"].as_object().unwrap() {
            assert!((after["needs"][need].as_f64().unwrap() - level.as_f64().unwrap()).abs() < 0.3, "{loss}: {need}");
        }
        sim.after(10);
        assert!(sim.number(PET, "hunger") < 58.0, "{loss}");
    }
}

#[test]
fn needs_pause_while_the_chunk_is_unloaded() {
    let mut sim = with_pet("wolf", json!({"hunger": 60}));
    sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": false}));
    sim.after(600);
    sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": true}));
    sim.after(1);
    assert!(sim.number(PET, "hunger") > 59.5);
}

#[test]
fn a_sleeper_sleeps_on_through_a_loss_of_memory_and_keeps_its_bed() {
    for (kind, bed) in BEDS {
        for (loss, happen) in MEMORY_LOSSES {
            let mut sim = yard();
            sim.put_down(bed, BED);
            sim.adopt("rival", kind, floor([-3, 0, 0]), json!({"order": "stay"}));
            sim.adopt(PET, kind, ORIGIN, json!({"energy": 20}));
            sim.until(PET, "sleep", 8);
            sim.after(10);
            happen(&mut sim);
            sim.set("rival", json!({"energy": 5}));
            assert_eq!(sim.after(10).activities(PET), Vec::<&str>::new(), "{kind} after a {loss}");
            assert_eq!((&sim.status(PET)["reserved"], &sim.status("rival")["reserved"]), (&json!(BED), &Value::Null));
        }
    }
}

#[test]
fn no_reservation_outlives_its_pets_wish_for_it() {
    let departures: [Upset; 5] = [
        ("death", |sim| sim.set(PET, json!({"health": 0}))),
        ("removal", |sim| sim.act(json!({"do": "remove", "who": PET}))),
        ("unloading", |sim| sim.act(json!({"do": "chunk", "at": [-9, 0, 0], "loaded": false}))),
        ("disowning", |sim| sim.set(PET, json!({"owner": null}))),
        ("order", |sim| sim.set(PET, json!({"order": "stay"}))),
    ];
    for (kind, bed) in BEDS {
        for (upset, happen) in departures.into_iter().chain(MEMORY_LOSSES) {
            let mut sim = yard();
            sim.put_down(bed, BED);
            sim.adopt(PET, kind, floor([-9, 0, 0]), json!({"energy": 5}));
            sim.until(PET, "go", 1);
            assert_eq!(sim.status(PET)["reserved"], json!(BED));
            sim.set(PET, json!({"energy": 100}));
            happen(&mut sim);
            sim.adopt("next", kind, floor([5, 0, 6]), json!({"energy": 5}));
            sim.until("next", "sleep", 10);
            assert_eq!(sim.status("next")["reserved"], json!(BED), "{kind} after {upset}");
        }
    }
}

#[test]
fn a_pet_that_was_busy_is_not_left_frozen_by_a_loss_of_memory() {
    for (loss, happen) in MEMORY_LOSSES {
        let mut sim = with_pet("cat", json!({}));
        sim.fill("cat_tree", BED, [5, 4, 0]);
        sim.until(PET, "lounge", 600);
        happen(&mut sim);
        sim.after(2);
        assert_eq!((sim.at(PET)[1], sim.get(PET, "pose")), (0.0, json!("stand")), "{loss}");
    }
}

#[test]
fn a_rider_and_a_tied_pet_carry_on_after_a_loss_of_memory() {
    for (loss, happen) in MEMORY_LOSSES {
        let mut sim = with_pet("wolf", json!({}));
        sim.adopt("polly", "parrot", ORIGIN, json!({"order": "follow"}));
        sim.put_down("fence", BED);
        sim.ana_uses(Some("lead"), json!(PET));
        sim.ana_uses(None, json!(BED));
        sim.after(3);
        happen(&mut sim);
        sim.after(2);
        assert!(
            sim.does(PET, "tied") && sim.does("polly", "shoulder") && sim.get("polly", "riding") == "ana",
            "{loss}"
        );
    }
}
