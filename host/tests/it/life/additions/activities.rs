use super::*;

/// An activity that is always wanted, and done on the spot.
fn posing(changes: Value) -> Value {
    with(json!({"name": "posing", "when": {}, "length": "60s"}), changes)
}

#[test]
fn a_pet_goes_to_the_block_does_it_for_its_length_and_is_the_better_for_it() {
    let mut sim = bored_cat(json!({}));
    sim.until_added(PET, "batting", 5);
    assert!(distance(sim.at(PET), floor(YARN)) < 1.5);
    assert_eq!((sim.get(PET, "pose"), sim.get(PET, "activity")), (json!("crouch"), json!("idle")));
    let status = sim.status(PET);
    assert_eq!(
        [&status["activity"], &status["why"], &status["reserved"]],
        [&json!("batting"), &json!("it is bored"), &json!(YARN)]
    );

    let before = sim.level("boredom");
    sim.wait(3 * SECOND);
    assert_near(sim.level("boredom"), before - 30.0 + 3.0, 0.01);
    let trace = sim.after(3);
    assert_near(sim.level("boredom"), before - 60.0 + 6.0, 0.01);
    assert_near(sim.level("mood"), 70.0, 0.5);
    assert_eq!(trace.activities(PET), words("go batting idle"));
    assert_eq!(trace.count(json!({"activity": "batting", "why": "it is bored", "story": "bats the yarn"})), 1);
    assert_eq!(trace.sounds("purr"), 1);
    assert_eq!([sim.get(PET, "life:activity"), sim.status(PET)["reserved"].take()], [Value::Null, Value::Null]);
    assert_eq!(sim.get(PET, "pose"), "stand");
}

#[test]
fn it_is_wanted_only_past_the_threshold_and_only_when_its_pattern_holds() {
    let mut sim = bored_cat(json!({"when": {"baby": false}}));
    sim.adjust(json!({"boredom": -20}));
    assert!(!sim.after(9).activities(PET).contains(&"go"));
    sim.set(PET, json!({"baby": true}));
    assert!(!sim.after(10).activities(PET).contains(&"batting"));
    sim.set(PET, json!({"baby": false}));
    sim.until_added(PET, "batting", 10);
}

#[test]
fn every_and_cooldown_space_it_out() {
    let times = |changes: Value| {
        let mut sim = with_pet("pig", json!({}));
        sim.add("activity", with(json!({"name": "rooting", "length": "1s"}), changes));
        sim.after(120).count(json!({"activity": "rooting"}))
    };
    assert_eq!(times(json!({"when": {}, "cooldown": "29s"})), 4);
    assert!((4..=20).contains(&times(json!({"every": "10s", "cooldown": 0}))));
}

#[test]
fn hunger_a_blow_and_an_order_interrupt_it_at_any_urgency() {
    let upsets: [Upset; 3] = [
        ("hunger", |sim| sim.set(PET, json!({"hunger": 5}))),
        ("blow", |sim| sim.hit(PET)),
        ("order", |sim| drop(sim.call("life", "order", json!({"pet": PET, "order": "follow"})).unwrap())),
    ];
    for urgency in ["pastime", "errand", "pressing"] {
        for (name, upset) in upsets {
            let mut sim = bored_cat(json!({"urgency": urgency, "length": "60s"}));
            sim.full_bowl("food_bowl", [0, 0, -6]);
            sim.until_added(PET, "batting", 5);
            upset(&mut sim);
            let shown = sim.watch(SECOND + TURN, |sim| sim.get(PET, "life:activity"));
            assert!(name == "order" || shown.contains(&Value::Null), "{urgency}, {name}");
            assert!(sim.events().activities(PET).len() > 2, "{urgency}, {name}");
            assert!(sim.level("boredom") > 60.0, "it had all the good of it at once");
        }
    }
}

#[test]
fn urgency_decides_whether_it_outranks_keeping_up_and_sleep() {
    let keeps_on = |urgency: &str, distract: fn(&mut Sim)| {
        let mut sim = with_pet("cat", json!({"order": "follow"}));
        sim.add("activity", posing(json!({"urgency": urgency})));
        sim.until_added(PET, "posing", 2);
        sim.events();
        distract(&mut sim);
        sim.after(5).activities(PET).is_empty()
    };
    let ranks = ["pastime", "errand", "pressing"];
    assert_eq!(ranks.map(|rank| keeps_on(rank, |sim| sim.ana_walks([0.5, 0.0, 15.5]))), [false, true, true]);
    assert_eq!(ranks.map(|rank| keeps_on(rank, |sim| sim.set(PET, json!({"energy": 5})))), [false, false, true]);
}

#[test]
fn a_pet_on_stay_leaves_its_place_only_for_what_is_pressing() {
    for (urgency, leaves) in [("pastime", false), ("errand", false), ("pressing", true)] {
        let mut sim = bored_cat(json!({"urgency": urgency}));
        sim.set(PET, json!({"order": "stay"}));
        assert_eq!(sim.after(15).activities(PET).contains(&"batting"), leaves, "{urgency}");
        assert!(distance(sim.at(PET), ORIGIN) <= 1.0, "{urgency}");
    }
}

#[test]
fn a_block_is_for_one_pet_unless_it_is_shared() {
    for (is_shared, wanted) in [(false, 1), (true, 2)] {
        let mut sim = bored_cat(json!({"shared": is_shared}));
        sim.adopt("tib", "cat", [0.5, 0.0, 1.5], json!({"life:needs": {"boredom": 70}}));
        assert_eq!(sim.after(5).count(json!({"activity": "batting"})), wanted);
    }
}

#[test]
fn with_its_block_broken_it_stops_says_what_it_cannot_do_and_notices_a_new_one() {
    let mut sim = bored_cat(json!({"length": "60s"}));
    sim.until_added(PET, "batting", 5);
    sim.put_down("air", YARN);
    sim.wait(TURN);
    assert_eq!(sim.get(PET, "life:activity"), Value::Null);
    sim.after(3);
    assert_eq!(sim.status(PET)["cannot"], json!(["batting"]));
    sim.put_down("yarn", [3, 0, 3]);
    sim.until_added(PET, "batting", 4);
    assert_eq!(sim.status(PET)["cannot"], json!([]));
}

#[test]
fn it_goes_to_an_entity_that_it_can_reach_follows_it_and_stops_if_it_goes() {
    let mut sim = bored_cat(json!({"block": null, "entity": {"kind": "item", "item": "string"}, "length": "60s"}));
    sim.wall_off([3, 0, -3]);
    sim.spawn("caged", "item", floor([3, 0, -3]), json!({"item": "string"}));
    sim.spawn("loose", "item", floor([-12, 0, 0]), json!({"item": "string"}));
    sim.until(PET, "go", 2);
    sim.act(json!({"do": "teleport", "who": "loose", "to": floor([-6, 0, 8])}));
    sim.until_added(PET, "batting", 8);
    assert!(sim.apart(PET, "loose") < 2.5);
    sim.act(json!({"do": "remove", "who": "loose"}));
    sim.after(4);
    assert_eq!((sim.get(PET, "life:activity"), sim.status(PET)["cannot"].take()), (Value::Null, json!(["batting"])));
}

#[test]
fn it_goes_to_its_owner_only_while_they_are_there() {
    let mut sim = with_pet("wolf", json!({}));
    sim.act(json!({"do": "quit", "who": "ana"}));
    sim.add("activity", posing(json!({"entity": "Owner"})));
    assert!(!sim.after(5).activities(PET).contains(&"posing"));
    sim.act(json!({"do": "join", "who": "ana"}));
    sim.until_added(PET, "posing", 6);
    assert!(sim.apart(PET, "ana") < 1.5);
}

#[test]
fn it_can_be_petted_meanwhile() {
    let mut sim = bored_cat(json!({"needs": {}, "length": "60s"}));
    sim.host.load(built_in("petting"), json!({})).unwrap();
    sim.until_added(PET, "batting", 5);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [4.5, 0, 1.5]}));
    let before = sim.level("mood");
    sim.ana_uses(None, PET.into());
    assert_eq!((sim.level("mood") - before, sim.get(PET, "life:activity")), (5.0, json!("batting")));
}

#[test]
fn after_each_loss_of_memory_it_shows_nothing_stale_and_takes_it_up_again() {
    for (name, lose_memory) in MEMORY_LOSSES {
        let mut sim = with_pet("cat", json!({}));
        let posing = posing(json!({"when": {"name": "Keen"}, "pose": "sit"}));
        sim.host.load(mod_adding("toys", &[("activity", posing)]), json!({})).unwrap();
        sim.set(PET, json!({"name": "Keen"}));
        sim.until_added(PET, "posing", 2);
        sim.set(PET, json!({"name": null}));
        lose_memory(&mut sim);
        sim.wait(TURN);
        assert_eq!((sim.get(PET, "life:activity"), sim.get(PET, "pose")), (Value::Null, json!("stand")), "{name}");
        sim.set(PET, json!({"name": "Keen"}));
        sim.until_added(PET, "posing", 10);
    }
}

#[test]
fn one_that_starts_again_at_once_is_announced_each_time() {
    let mut sim = with_pet("cat", json!({}));
    sim.add(
        "activity",
        json!({"name": "posing", "when": {}, "urgency": "errand", "length": "1s", "cooldown": 0, "sound": "mew"}),
    );
    let trace = sim.after(6);
    assert!(trace.sounds("mew") >= 3);
    assert_eq!(trace.count(json!({"event": "activity", "activity": "posing"})), trace.sounds("mew"));
}

#[test]
fn it_keeps_up_with_an_entity_that_walks_off_and_runs_its_length_once() {
    let mut sim = bored_cat(json!({"block": null, "entity": "owner"}));
    sim.until_added(PET, "batting", 5);
    sim.act(json!({"do": "walk", "who": "ana", "to": [40.5, 0, 0.5], "speed": 2}));
    sim.events();
    assert_eq!(sim.after(5).activities(PET), Vec::<&str>::new());
    assert!(sim.apart(PET, "ana") < 2.5);
    sim.after(2);
    assert_near(sim.level("boredom"), 19.0, 3.0);
}

#[test]
fn its_block_may_be_the_worlds_own_ground() {
    bored_cat(json!({"block": "grass"})).until_added(PET, "batting", 3);
}

#[test]
fn a_parrot_that_leaves_a_shoulder_for_it_lands() {
    let mut sim = with_pet("parrot", json!({"order": "follow"}));
    sim.until(PET, "shoulder", 10);
    sim.after(1);
    sim.add(
        "activity",
        json!({"name": "posing", "when": {}, "urgency": "errand", "length": "9s", "sound": "mimic.cat"}),
    );
    sim.until_added(PET, "posing", 2);
    sim.after(3);
    assert_eq!(sim.at(PET)[1], 0.0);
}
