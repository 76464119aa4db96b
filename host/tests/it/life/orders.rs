use super::*;

const WHISTLE: Option<&str> = Some("pet_whistle");

#[test]
fn its_owners_whistle_cycles_its_order_and_a_strangers_does_not() {
    let mut sim = with_pet("wolf", json!({}));
    for order in words("follow stay roam follow") {
        sim.ana_uses(WHISTLE, json!(PET));
        assert_eq!(sim.get(PET, "order"), order);
    }
    sim.spawn("bo", "player", ORIGIN, json!({"holding": WHISTLE}));
    sim.act(json!({"do": "use", "who": "bo", "on": PET}));
    assert_eq!(sim.get(PET, "order"), "follow");
    assert_eq!(sim.after(0).messages("life.not-yours").len(), 1);
}

#[test]
fn a_whistle_on_a_block_sets_the_rest_spot_of_the_pet_last_whistled_even_after_a_restart() {
    let mut sim = with_pet("wolf", json!({}));
    sim.adopt("tom", "cat", ORIGIN, json!({}));
    sim.ana_uses(WHISTLE, json!([5, -1, 0]));
    assert_eq!(sim.after(0).messages("life.no-pet").len(), 1);
    sim.ana_uses(WHISTLE, json!("tom"));
    sim.ana_uses(WHISTLE, json!(PET));
    restart(&mut sim, true);
    sim.put_down("pet_bed", [6, 0, 0]);
    for (clicked, spot) in [([5, -1, 0], json!([5.5, 0, 0.5])), ([6, 0, 0], json!([6.5, 0, 0.5]))] {
        sim.ana_uses(WHISTLE, json!(clicked));
        assert_eq!(sim.status(PET)["rest_spot"], spot);
    }
    assert_eq!(sim.get("tom", "rest_spot"), Value::Null);
}

#[test]
fn a_follower_matches_a_sprint_without_snapping_or_flickering_and_stops_at_its_owners_back() {
    for kind in ["wolf", "cow", "bee", "turtle"] {
        let mut sim = with_pet(kind, json!({"order": "follow"}));
        sim.act(json!({"do": "walk", "who": "ana", "to": [100.5, 0, 3.5], "speed": 5.6}));
        let gaps = sim.watch(19 * SECOND, |sim| sim.apart(PET, "ana"));
        assert!(gaps.iter().all(|&gap| gap < 12.0), "{kind}");
        let trace = sim.after(3);
        assert_eq!((trace.activities(PET), trace.count(json!({"event": "teleport"}))), (words("follow idle"), 0));
        assert!((97.0..100.0).contains(&sim.at(PET)[0]), "{kind} is at {:?}", sim.at(PET));
    }
}

#[test]
fn a_follower_walks_round_a_wall_within_24_and_snaps_from_farther_once_there_is_room() {
    let mut sim = with_pet("wolf", json!({"order": "follow"}));
    sim.fill("stone", [8, 0, -5], [8, 3, 5]);
    for (to, world, snaps) in
        [([23.5, 0.0, 0.5], "overworld", 0), ([60.5, 0.0, 0.5], "overworld", 1), (ORIGIN, "nether", 1)]
    {
        sim.act(json!({"do": "teleport", "who": "ana", "to": to, "world": world}));
        assert_eq!(sim.after(8).count(json!({"event": "teleport", "id": PET})), snaps);
        assert!(sim.apart(PET, "ana") <= 4.0 && sim.get(PET, "world") == world);
    }
    sim.act(json!({"do": "fly", "who": "ana", "to": [0.5, 60, 0.5], "speed": 50}));
    assert_eq!(sim.after(8).count(json!({"event": "teleport"})), 0);
}

#[test]
fn a_pet_told_to_stay_or_tied_is_never_taken_along() {
    let holds: [Upset; 4] = [
        ("stay", |sim| sim.set(PET, json!({"order": "stay"}))),
        ("whistled to stay", |sim| sim.ana_uses(WHISTLE, json!(PET))),
        ("stay on a lead", |sim| {
            sim.ana_uses(Some("lead"), json!(PET));
            sim.set(PET, json!({"order": "stay"}));
        }),
        ("tied", |sim| {
            sim.ana_uses(Some("lead"), json!(PET));
            sim.ana_uses(None, json!([2, 0, 2]));
        }),
    ];
    for kind in ["wolf", "parrot"] {
        for (hold, apply) in holds {
            for world in ["overworld", "nether"] {
                let mut sim = with_pet(kind, json!({"order": "follow"}));
                sim.put_down("fence", [2, 0, 2]);
                sim.wait(3 * SECOND);
                apply(&mut sim);
                sim.act(json!({"do": "teleport", "who": "ana", "to": [200, 0, 0], "world": world}));
                sim.after(20);
                assert!(distance(sim.at(PET), ORIGIN) < 5.0 && sim.get(PET, "world") == "overworld", "{kind}, {hold}");
            }
        }
    }
}

#[test]
fn a_pet_on_stay_keeps_its_place_and_returns_to_it_after_a_meal() {
    let mut sim = with_pet("cat", json!({"order": "stay"}));
    sim.put_down("cat_tree", [3, 0, 3]);
    sim.full_bowl("food_bowl", [9, 0, 0]);
    assert!(sim.watch(200 * SECOND, |sim| sim.at(PET)).iter().all(|&at| at == ORIGIN));
    sim.set(PET, json!({"hunger": 10}));
    assert!(sim.after(15).deeds(PET).contains(&"eat"));
    assert!(distance(sim.at(PET), ORIGIN) <= 1.0);
}

#[test]
fn a_roaming_pet_idles_within_8_of_its_rest_spot_or_of_where_it_was_left() {
    let far = floor([40, 0, 0]);
    for (rest_spot, centre) in [(None, ORIGIN), (Some(far), far)] {
        let mut sim = with_pet("pig", json!({}));
        sim.call("life", "rest-spot", json!({"pet": PET, "at": rest_spot})).unwrap();
        sim.wait(20 * SECOND);
        let distances = sim.watch(400 * SECOND, |sim| distance(sim.at(PET), centre));
        assert!(distances.iter().all(|&far| far <= 8.0) && distances.iter().any(|&far| far > 4.0));
    }
}

#[test]
fn a_rest_spot_means_nothing_in_another_world() {
    let mut sim = with_pet("wolf", json!({}));
    sim.set(PET, json!({"rest_spot": floor([9, 0, 0])}));
    sim.act(json!({"do": "teleport", "who": PET, "to": ORIGIN, "world": "nether"}));
    sim.set(PET, json!({"energy": 5}));
    sim.until(PET, "sleep", 5);
    assert_eq!(sim.at(PET), ORIGIN);
}

#[test]
fn commands_give_orders_and_status_says_why() {
    let mut sim = with_pet("wolf", json!({"hunger": 10}));
    sim.full_bowl("food_bowl", [9, 0, 0]);
    sim.until(PET, "go", 1);
    let status = sim.status(PET);
    assert_eq!((&status["activity"], &status["why"]), (&json!("go"), &json!("it is hungry")));
    assert!(status["needs"]["hunger"].as_f64().unwrap() <= 10.0 && status["needs"]["bladder"].is_number());

    assert_eq!(sim.call_by("ana", "life", "order", json!({"pet": PET, "order": "Stay"})).unwrap()["order"], "stay");
    for at in [json!([1.5, 0, 2.5]), Value::Null] {
        assert_eq!(sim.call("life", "rest-spot", json!({"pet": PET, "at": at})).unwrap()["rest_spot"], at);
    }
    assert_fails(sim.call("life", "order", json!({"pet": PET, "order": "folow"})), "did you mean `follow`");
    assert_fails(sim.call("life", "rest-spot", json!({"pet": PET})), "`at` is missing");
    assert_fails(sim.call("life", "status", json!({"pet": "ana"})), "no living pet `ana`");
    sim.spawn("bo", "player", ORIGIN, json!({}));
    assert_fails(sim.call_by("bo", "life", "order", json!({"pet": PET, "order": "roam"})), "doesn't own");
    sim.set("bo", json!({"permissions": ["petwright.admin"]}));
    assert_eq!(sim.call_by("bo", "life", "order", json!({"pet": PET, "order": "roam"})).unwrap()["order"], "roam");
}

#[test]
fn a_blow_outranks_a_meal_and_the_pet_shies_away() {
    let mut sim = with_pet("wolf", json!({"hunger": 10}));
    sim.full_bowl("food_bowl", [0, 0, 0]);
    sim.until(PET, "eat", 2);
    sim.hit(PET);
    sim.wait(SECOND);
    assert_eq!(sim.status(PET)["why"], "it was hurt");
    assert!(sim.apart(PET, "ana") > 5.0 && sim.number(PET, "mood") <= 90.0);
}
