use super::*;

const TREE: [i32; 3] = [6, 0, 0];

/// Pets with no needs to distract them.
fn carefree(seed: u64) -> Sim {
    let needs = json!({"energy_rate": 0, "hunger_rate": 0, "thirst_rate": 0, "bladder_rate": 0, "mood_rate": 0, "hygiene_rate": 0});
    yard_with(seed, json!({"needs": needs}))
}

#[test]
fn a_cat_claws_its_tree_on_its_hind_legs_and_cheers_up() {
    let mut sim = carefree(0);
    sim.put_down("cat_tree", TREE);
    sim.adopt(PET, "cat", ORIGIN, json!({"mood": 40}));
    sim.until(PET, "scratch-post", 900);
    assert!(distance(sim.at(PET), floor(TREE)) < 1.3 && sim.at(PET)[1] == 0.0);
    assert_eq!((sim.get(PET, "pose"), sim.number(PET, "mood")), (json!("hind-legs"), 48.0));
}

#[test]
fn a_cat_leaps_on_top_of_a_tree_of_any_height_to_lounge_and_jumps_down_unhurt() {
    for height in [1, 2, 5] {
        let mut sim = carefree(0);
        sim.fill("cat_tree", TREE, [6, height - 1, 0]);
        sim.adopt(PET, "cat", ORIGIN, json!({}));
        sim.until(PET, "lounge", 900);
        sim.keeps_on(PET, "lounge", 5);
        assert_eq!(sim.at(PET), floor([6, height, 0]));
        sim.until(PET, "idle", 30);
        sim.wait(SECOND);
        assert_eq!((sim.at(PET)[1], sim.number(PET, "health")), (0.0, 10.0));
    }
}

#[test]
fn a_tree_is_reserved_by_one_cat_from_the_moment_it_sets_off() {
    let mut sim = carefree(0);
    sim.put_down("cat_tree", TREE);
    let cats = ["a", "b", "c"];
    cats.iter().for_each(|cat| sim.adopt(cat, "cat", ORIGIN, json!({})));
    let mut seen = std::collections::BTreeSet::new();
    for _ in 0..2400 {
        sim.wait(TURN);
        let holders: Vec<_> = cats.into_iter().filter(|cat| sim.status(cat)["reserved"] == json!(TREE)).collect();
        let mut users = cats.iter().filter(|cat| sim.does(cat, "lounge") || sim.does(cat, "scratch-post"));
        assert!(holders.len() <= 1 && users.all(|cat| holders.contains(cat)));
        seen.extend(holders.into_iter().filter(|cat| sim.does(cat, "go")));
    }
    assert_eq!(seen.len(), cats.len());
}

#[test]
fn a_following_cat_stays_on_its_tree_until_its_owner_moves_away() {
    let mut sim = carefree(0);
    sim.put_down("cat_tree", TREE);
    sim.adopt(PET, "cat", ORIGIN, json!({"order": "follow"}));
    sim.until(PET, "lounge", 900);
    sim.keeps_on(PET, "lounge", 5);
    sim.ana_walks([-20.5, 0.0, 3.5]);
    sim.until(PET, "follow", 2);
    sim.after(8);
    assert!(sim.apart(PET, "ana") <= 4.0 && sim.status(PET)["reserved"].is_null());
}

#[test]
fn a_parrot_perches_by_day() {
    let mut sim = carefree(0);
    sim.put_down("bird_perch", TREE);
    sim.adopt(PET, "parrot", ORIGIN, json!({}));
    sim.until(PET, "perch", 600);
    assert_eq!(sim.at(PET), floor([6, 1, 0]));
}

#[test]
fn a_cat_grooms_and_a_dog_scratches_an_ear_sitting_and_both_get_cleaner() {
    for (kind, activity) in [("cat", "groom"), ("wolf", "scratch-ear")] {
        let mut sim = carefree(0);
        sim.adopt(PET, kind, ORIGIN, json!({"hygiene": 50}));
        sim.until(PET, activity, 600);
        assert_eq!(sim.get(PET, "pose"), "sit");
        sim.until(PET, "idle", 5);
        assert_eq!(sim.number(PET, "hygiene"), 55.0);
    }
}

#[test]
fn littermates_stalk_wiggle_pounce_and_tumble_together() {
    for (seed, kind) in (0..8).zip(["cat", "wolf"].into_iter().cycle()) {
        let mut sim = carefree(seed);
        sim.adopt("a", kind, ORIGIN, json!({"baby": true}));
        sim.adopt("b", kind, floor([5, 0, 0]), json!({"baby": true, "order": "stay"}));
        sim.until("b", "tumble", 600);
        assert!(sim.does("a", "tumble") && sim.apart("a", "b") < 0.5);
        assert!(sim.after(0).activities("a").ends_with(&words("stalk wiggle pounce tumble")));
        sim.until("b", "idle", 4);
    }
}

#[test]
fn a_baby_with_no_littermate_chases_its_tail_and_an_adult_never_does() {
    for (kind, attributes) in
        [("wolf", json!({"baby": true})), ("cat", json!({})), ("cat", json!({"baby": true, "owner": "bo"}))]
    {
        let mut sim = carefree(0);
        sim.spawn("bo", "player", ORIGIN, json!({}));
        sim.adopt(PET, "cat", ORIGIN, json!({"baby": true}));
        sim.adopt("other", kind, ORIGIN, attributes.clone());
        let trace = sim.after(300);
        assert!(trace.deeds(PET).contains(&"chase-tail") && !trace.deeds(PET).contains(&"stalk"));
        assert_eq!(trace.deeds("other").contains(&"chase-tail"), attributes["baby"] == true);
    }
}

#[test]
fn a_game_ends_when_either_player_is_gone() {
    for (gone, left) in [("a", "b"), ("b", "a")] {
        let mut sim = carefree(0);
        sim.adopt("a", "cat", ORIGIN, json!({"baby": true}));
        sim.adopt("b", "cat", floor([3, 0, 0]), json!({"baby": true, "order": "stay"}));
        sim.until("a", "wiggle", 600);
        sim.act(json!({"do": "remove", "who": gone}));
        sim.until(left, "chase-tail", 600);
    }
}
