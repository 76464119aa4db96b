//! Pets take up room, keep away from an owner who is hidden, and aren't lost.

use super::*;

const PACK: [&str; 4] = ["a", "b", "c", "d"];

fn pack(attributes: Value) -> Sim {
    let mut sim = yard();
    for (z, id) in (0..).zip(PACK) {
        sim.adopt(id, "wolf", floor([-2, 0, z]), attributes.clone());
    }
    sim
}

#[track_caller]
fn assert_apart(sim: &Sim, ids: &[&str]) {
    for (index, one) in ids.iter().enumerate() {
        for other in &ids[..index] {
            assert!(sim.apart(one, other) >= 0.6, "{one} {:?}, {other} {:?}", sim.at(one), sim.at(other));
        }
    }
}

#[test]
fn followers_end_apart_after_walking_or_snapping_even_in_a_corridor() {
    for (verb, x, is_narrow) in
        [("walk", 18, false), ("teleport", 500, false), ("walk", 18, true), ("teleport", 500, true)]
    {
        let mut sim = pack(json!({"order": "follow"}));
        if is_narrow {
            sim.fill("stone", [x - 12, 0, 2], [x + 12, 3, 4]);
            sim.fill("air", [x - 12, 0, 3], [x + 12, 2, 3]);
        }
        sim.wait(SECOND);
        sim.act(json!({"do": verb, "who": "ana", "to": floor([x, 0, 3])}));
        sim.after(9);
        assert_apart(&sim, &["a", "b", "c", "d", "ana"]);
        assert!(PACK.iter().all(|id| sim.apart(id, "ana") < 4.5), "{verb} {is_narrow}");
    }
}

#[test]
fn six_followers_find_room_on_both_sides_of_an_owner_in_a_corridor() {
    let mut sim = yard();
    let ids = ["a", "b", "c", "d", "e", "f"];
    sim.fill("stone", [-30, 0, 2], [30, 3, 4]);
    sim.fill("air", [-30, 0, 3], [30, 2, 3]);
    (0..).zip(ids).for_each(|(x, id)| sim.adopt(id, "wolf", floor([12 + x, 0, 3]), json!({"order": "follow"})));
    sim.after(9);
    assert_apart(&sim, &ids);
}

#[test]
fn dogs_stand_round_a_bowl_and_each_has_its_serving() {
    let mut sim = pack(json!({"hunger": 20}));
    sim.full_bowl("food_bowl", [8, 0, 0]);
    for id in PACK {
        sim.until(id, "eat", 10);
    }
    assert_apart(&sim, &PACK);
    assert!(PACK.iter().all(|id| sim.number(id, "hunger") > 60.0 && distance(sim.at(id), floor([8, 0, 0])) < 2.0));
}

#[test]
fn dogs_sleep_apart_at_one_rest_spot_or_beside_their_owner() {
    for attributes in [json!({"energy": 5, "rest_spot": floor([6, 0, 6])}), json!({"order": "follow"})] {
        let mut sim = pack(attributes);
        (0..).zip(PACK).for_each(|(x, id)| sim.act(json!({"do": "teleport", "who": id, "to": floor([-7 - x, 0, 3])})));
        sim.set("ana", json!({"sleeping": true}));
        for id in PACK {
            sim.until(id, "sleep", 15);
        }
        assert_apart(&sim, &PACK);
    }
}

#[test]
fn two_that_were_told_to_stay_on_one_spot_settle_beside_each_other_after_a_meal() {
    let mut sim = with_pet("wolf", json!({"order": "stay"}));
    sim.adopt("rex", "wolf", ORIGIN, json!({"order": "stay", "hunger": 20}));
    sim.full_bowl("food_bowl", [8, 0, 0]);
    sim.after(15);
    assert_apart(&sim, &[PET, "rex"]);
    assert!(sim.apart(PET, "rex") < 2.0);
    assert!(!sim.after(30).activities("rex").contains(&"go"));
}

#[test]
fn no_pet_trails_a_hidden_owner_even_on_a_lead_and_each_comes_back_to_a_seen_one() {
    for (hidden, seen) in [
        (json!({"vanished": true}), json!({"vanished": false})),
        (json!({"mode": "spectator"}), json!({"mode": "creative"})),
    ] {
        let mut sim = with_pet("wolf", json!({"order": "follow"}));
        sim.adopt("led", "cow", ORIGIN, json!({"leash": "ana"}));
        sim.adopt("polly", "parrot", ORIGIN, json!({"order": "follow"}));
        sim.until("polly", "shoulder", 5);
        sim.set("ana", hidden);
        sim.ana_walks([30.5, 0.0, 3.5]);
        sim.wait(10 * SECOND);
        sim.act(json!({"do": "teleport", "who": "ana", "to": [300, 0, 0]}));
        sim.after(5);
        assert!([PET, "led", "polly"].iter().all(|id| distance(sim.at(id), ORIGIN) < 12.0));
        sim.set("ana", seen);
        sim.after(3);
        assert!([PET, "polly"].iter().all(|id| sim.apart(id, "ana") < 4.0));
    }
}

#[test]
fn a_player_who_hides_and_teleports_in_one_tick_takes_no_pet_along() {
    let mut sim = with_pet("parrot", json!({"order": "follow"}));
    sim.adopt("led", "cow", floor([3, 0, 3]), json!({"leash": "ana"}));
    sim.until(PET, "shoulder", 5);
    sim.set("ana", json!({"vanished": true}));
    sim.act(json!({"do": "teleport", "who": "ana", "to": [13.5, 0, 3.5]}));
    sim.after(2);
    assert!(sim.apart(PET, "ana") > 10.0 && sim.apart("led", "ana") > 8.0);
}

#[test]
fn neither_a_rider_nor_a_follower_is_left_in_the_chunk_of_an_owner_who_arrives_in_mid_air() {
    let mut sim = with_pet("parrot", json!({"order": "follow"}));
    sim.adopt("rex", "wolf", floor([2, 0, 3]), json!({"order": "follow"}));
    sim.until(PET, "shoulder", 5);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [900.5, 3, 0.5]}));
    sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": false}));
    sim.after(2);
    assert!(sim.get(PET, "riding") == "ana" && sim.apart("rex", "ana") < 4.0);
    assert_apart(&sim, &["rex", "ana"]);
}

#[test]
fn two_cats_take_turns_in_one_litter_box() {
    let mut sim = with_pet("cat", json!({"bladder": 70}));
    sim.adopt("tom", "cat", floor([10, 0, 0]), json!({"bladder": 70}));
    sim.put_down("litter_box", [5, 0, 0]);
    assert!(!sim.watch(7 * SECOND, |sim| sim.does(PET, "toilet") && sim.does("tom", "toilet")).contains(&true));
    assert!([PET, "tom"].iter().all(|id| sim.number(id, "bladder") < 10.0));
    assert_apart(&sim, &[PET, "tom"]);
}

#[test]
fn a_follower_goes_with_a_teleport_at_once_whatever_it_was_doing() {
    let mut sim = with_pet("wolf", json!({"order": "follow", "energy": 5}));
    sim.adopt("stays", "wolf", floor([3, 0, 0]), json!({"order": "stay"}));
    sim.until(PET, "sleep", 5);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [900, 0, 0], "world": "nether"}));
    assert!(sim.apart(PET, "ana") < 3.0 && sim.get(PET, "world") == "nether" && sim.get(PET, "pose") == "stand");
    assert_eq!(sim.at("stays"), floor([3, 0, 0]));
}

#[test]
fn a_follower_with_no_path_snaps_after_ten_seconds_but_only_from_beyond_eight_blocks() {
    for (height, snaps) in [(12, true), (5, false)] {
        let mut sim = with_pet("wolf", json!({"order": "follow"}));
        sim.fill("stone", [2, 0, -2], [6, height - 1, 2]);
        sim.act(json!({"do": "teleport", "who": "ana", "to": floor([4, height, 0])}));
        sim.wait(10 * SECOND);
        assert_eq!(sim.at(PET)[1], 0.0);
        sim.after(4);
        assert_eq!(sim.at(PET)[1] > 0.0, snaps, "{height}");
    }
}

#[test]
fn a_sleeper_that_was_away_when_its_guest_was_unloaded_comes_back_standing() {
    let mut sim = with_pet("wolf", json!({"energy": 5}));
    sim.until(PET, "sleep", 5);
    sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": false}));
    sim.host.unload("life").unwrap();
    sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": true}));
    assert_eq!(sim.get(PET, "pose"), "stand");
}
