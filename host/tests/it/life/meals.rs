use super::*;

const MEALS: [(&str, &str, &str); 4] = [
    ("hunger", "food_bowl", "eat"),
    ("thirst", "water_bowl", "drink"),
    ("hunger", "trough", "eat"),
    ("thirst", "trough", "drink"),
];

#[test]
fn an_owned_animal_is_a_living_pet_and_nothing_else_is() {
    let mut sim = Sim::new([(built_in("life"), json!({})), (built_in("pets"), json!({}))]);
    sim.spawn("ana", "player", ORIGIN, json!({"permissions": ["petwright.pet.*"]}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "cat"})).unwrap();
    sim.adopt("cow", "cow", ORIGIN, json!({}));
    sim.adopt("golem", "iron_golem", ORIGIN, json!({}));
    sim.spawn("stray", "cat", ORIGIN, json!({}));
    let orders = ["cow", "golem", "stray", "ana/pet"].map(|id| sim.get(id, "order"));
    assert_eq!(json!(orders), json!(["roam", null, null, null]));
    let needs = json!({"energy": 100, "hunger": 100, "thirst": 100, "mood": 100, "hygiene": 100});
    assert_eq!(sim.status("cow")["needs"], needs);
}

#[test]
fn at_30_a_pet_of_any_size_goes_for_a_serving_which_is_taken_as_it_starts_and_gives_50() {
    for kind in ["cat", "parrot", "horse"] {
        for (need, bowl, activity) in MEALS {
            let mut sim = yard_with(0, json!({"needs": {"hunger_rate": 0, "thirst_rate": 0}}));
            sim.full_bowl(bowl, [7, 0, 0]);
            sim.adopt(PET, kind, ORIGIN, json!({need: 30.5, "order": "stay"}));
            sim.keeps_on(PET, "idle", 3);
            sim.set(PET, json!({need: 30}));
            sim.until(PET, activity, 6);
            assert_eq!(sim.number(PET, need), 80.0);
            assert_eq!(sim.events().column(json!({"block": bowl}), "servings"), json!([4, 3]));
            let reach = if bowl == "trough" || kind == "horse" { 1.9 } else { 0.1 };
            assert!(distance(sim.at(PET), floor([7, 0, 0])) <= reach, "{kind} at {bowl}");
        }
    }
}

#[test]
fn it_uses_the_bowl_with_the_shortest_path_among_those_in_range_that_hold_something() {
    let mut sim = with_pet("wolf", json!({"hunger": 10}));
    sim.put_down("food_bowl", [1, 0, 0]);
    sim.full_bowl("water_bowl", [-1, 0, 0]);
    sim.fill("stone", [2, 0, -9], [2, 2, 9]);
    sim.full_bowl("food_bowl", [3, 0, 0]);
    sim.full_bowl("food_bowl", [-8, 0, 0]);
    sim.until(PET, "eat", 6);
    assert_eq!(sim.at(PET), floor([-8, 0, 0]));

    for (x, eats) in [(16, true), (17, false)] {
        let mut sim = with_pet("wolf", json!({"hunger": 10, "order": "stay"}));
        sim.full_bowl("food_bowl", [x, 0, 0]);
        assert_eq!(sim.after(15).deeds(PET).contains(&"eat"), eats);
    }
}

#[test]
fn it_picks_again_when_its_bowl_is_lost_on_the_way() {
    let mishaps: [Upset; 4] = [
        ("broken", |sim| sim.act(json!({"do": "break", "at": [10, 0, 0]}))),
        ("emptied", |sim| sim.put_down("food_bowl", [10, 0, 0])),
        ("eaten", |sim| sim.adopt("rival", "cat", floor([10, 0, 0]), json!({"hunger": 10}))),
        ("walled off", |sim| sim.fill("glass", [9, 0, -1], [11, 2, 1])),
    ];
    for (mishap, happen) in mishaps {
        let mut sim = with_pet("wolf", json!({"hunger": 10}));
        sim.furnish("food_bowl", [10, 0, 0], json!({"servings": 1}));
        sim.full_bowl("food_bowl", [0, 0, -11]);
        sim.until(PET, "go", 1);
        happen(&mut sim);
        if mishap == "walled off" {
            sim.furnish("food_bowl", [10, 0, 0], json!({"servings": 1}));
        }
        sim.until(PET, "eat", 8);
        assert_eq!(sim.at(PET), floor([0, 0, -11]), "{mishap}");
    }
}

#[test]
fn a_need_interrupts_anything_less_urgent() {
    for (kind, attributes, busy) in [
        ("wolf", json!({"energy": 5}), "sleep"),
        ("cat", json!({}), "lounge"),
        ("cat", json!({}), "groom"),
        ("cat", json!({"baby": true}), "chase-tail"),
        ("parrot", json!({}), "perch"),
        ("parrot", json!({"order": "follow"}), "shoulder"),
        ("wolf", json!({"bladder": 70}), "wait-at-door"),
    ] {
        for (need, bowl, activity) in &MEALS[..2] {
            let mut sim = yard_with(
                1,
                json!({"needs": {"hunger_rate": 0, "thirst_rate": 0, "energy_rate": 0, "bladder_rate": 0}}),
            );
            sim.build_room();
            sim.put_down("cat_tree", [2, 0, 2]);
            sim.put_down("bird_perch", [-2, 0, 2]);
            sim.full_bowl(bowl, [-2, 0, -2]);
            sim.adopt(PET, kind, ORIGIN, attributes.clone());
            sim.until(PET, busy, 900);
            sim.set(PET, json!({*need: 20}));
            sim.until(PET, activity, 5);
        }
    }
}

#[test]
fn a_need_that_cannot_be_met_holds_up_nothing_and_is_met_once_it_can_be() {
    let mut sim = with_pet("wolf", json!({"hunger": 10, "thirst": 10, "energy": 10}));
    sim.wall_off([4, 0, 0]);
    sim.full_bowl("water_bowl", [4, 0, 0]);
    sim.full_bowl("food_bowl", [-4, 0, 0]);
    assert_eq!(sim.after(15).deeds(PET), words("eat circle sleep"));
    assert_eq!(sim.status(PET)["cannot"], json!(["drink"]));
    sim.put_down("air", [3, 0, 0]);
    sim.until(PET, "drink", 4);
}

#[test]
fn needs_that_come_at_once_are_each_met_in_turn() {
    let mut sim = with_pet("cat", json!({"hunger": 0, "thirst": 0, "energy": 0, "bladder": 80}));
    sim.full_bowl("food_bowl", [4, 0, 0]);
    sim.full_bowl("water_bowl", [-4, 0, 0]);
    sim.put_down("litter_box", [0, 0, -4]);
    assert_eq!(sim.after(30).activities(PET)[..8], words("go toilet go drink go eat knead sleep"));
}

#[test]
fn a_crowd_with_hopeless_searches_does_not_keep_another_pet_from_its_meal() {
    let mut sim = yard();
    sim.wall_off([105, 0, 0]);
    sim.full_bowl("food_bowl", [105, 0, 0]);
    (0..120).for_each(|index| sim.adopt(&format!("cow{index}"), "cow", floor([100, 0, 0]), json!({"hunger": 5})));
    sim.fill("stone", [2, 0, -2], [2, 2, 2]);
    sim.full_bowl("food_bowl", [4, 0, 0]);
    sim.adopt(PET, "wolf", ORIGIN, json!({"hunger": 5}));
    sim.until(PET, "eat", 25);
}

#[test]
fn food_and_water_refill_what_holds_them_and_are_kept_otherwise() {
    for (bowl, servings, item, filled, change) in [
        ("food_bowl", 0, "meat", json!([1]), json!([-1])),
        ("trough", 5, "wheat", json!([6]), json!([-1])),
        ("water_bowl", 1, "water_bucket", json!([4]), json!([-1, 1])),
        ("trough", 0, "water_bucket", json!([12]), json!([-1, 1])),
        ("food_bowl", 4, "meat", json!([]), json!([])),
        ("food_bowl", 0, "stone", json!([]), json!([])),
        ("food_bowl", 0, "water_bucket", json!([]), json!([])),
        ("water_bowl", 0, "meat", json!([]), json!([])),
    ] {
        let mut sim = yard();
        sim.furnish(bowl, [1, 0, 1], json!({"servings": servings}));
        sim.events();
        sim.ana_uses(Some(item), json!([1, 0, 1]));
        let trace = sim.after(0);
        assert_eq!(trace.column(json!({"event": "block"}), "servings"), filled, "{item} on {bowl}");
        assert_eq!(trace.column(json!({"event": "item"}), "count"), change, "{item} on {bowl}");
    }
}
