use super::*;

const BED: [i32; 3] = [5, 0, 0];

fn tired(kind: &str) -> Sim {
    with_pet(kind, json!({"energy": 10}))
}

#[test]
fn it_sleeps_at_20_energy_until_rested_and_at_night_until_dawn() {
    let mut sim = yard_with(0, json!({"needs": {"energy_rate": 0}}));
    sim.adopt(PET, "cow", ORIGIN, json!({"energy": 20.5}));
    sim.keeps_on(PET, "idle", 10);
    sim.set(PET, json!({"energy": 20}));
    sim.until(PET, "sleep", 2);
    sim.keeps_on(PET, "sleep", 140);
    sim.until(PET, "idle", 15);
    assert!(sim.number(PET, "energy") >= 95.0 && sim.get(PET, "pose") == "stand");

    sim.set_time("night");
    sim.until(PET, "sleep", 35);
    sim.keeps_on(PET, "sleep", 300);
    sim.set_time("day");
    sim.until(PET, "idle", 1);
}

#[test]
fn a_blow_or_an_order_wakes_it_at_once_and_it_stays_up_a_while() {
    let alarms: [Upset; 4] = [
        ("blow", |sim| sim.hit(PET)),
        ("attribute", |sim| sim.set(PET, json!({"order": "stay"}))),
        ("whistle", |sim| sim.ana_uses(Some("pet_whistle"), json!(PET))),
        ("command", |sim| drop(sim.call("life", "order", json!({"pet": PET, "order": "roam"})).unwrap())),
    ];
    for (alarm, raise) in alarms {
        let mut sim = tired("cow");
        sim.until(PET, "sleep", 2);
        raise(&mut sim);
        assert_eq!(sim.get(PET, "pose"), "stand", "{alarm}");
        sim.host.reload(built_in("life")).unwrap();
        assert!(sim.until(PET, "sleep", 35) >= 30 * SECOND, "{alarm}");
    }
}

#[test]
fn each_species_has_its_own_bed_and_pose() {
    let (bed, perch) = (floor(BED), floor([-5, 1, 0]));
    for (kind, place, pose) in [
        ("wolf", bed, "chin-on-paws"),
        ("cat", bed, "curled"),
        ("fox", bed, "curled"),
        ("ocelot", bed, "curled"),
        ("rabbit", bed, "legs-folded"),
        ("parrot", perch, "roost"),
        ("cow", ORIGIN, "legs-folded"),
        ("sheep", ORIGIN, "legs-folded"),
        ("horse", ORIGIN, "legs-folded"),
        ("turtle", ORIGIN, "head-in"),
        ("frog", ORIGIN, "hunkered"),
        ("axolotl", ORIGIN, "flat"),
        ("bee", ORIGIN, "wings-folded"),
        ("sniffer", ORIGIN, "lying"),
        ("armadillo", ORIGIN, "ball"),
    ] {
        let mut sim = yard();
        sim.put_down("pet_bed", BED);
        sim.put_down("bird_perch", [-5, 0, 0]);
        sim.adopt(PET, kind, [0.5, if kind == "bee" { 6.0 } else { 0.0 }, 0.5], json!({"energy": 10}));
        sim.until(PET, "sleep", 8);
        assert_eq!((sim.at(PET), sim.get(PET, "pose")), (place, json!(pose)), "{kind}");
    }
}

#[test]
fn a_rest_spot_beats_a_bed_and_with_neither_in_range_it_sleeps_on_the_spot() {
    let spot = floor([-9, 0, 0]);
    for (bed, rest_spot, place) in [(BED, Some(spot), spot), ([17, 0, 0], None, ORIGIN)] {
        let mut sim = with_pet("wolf", json!({"energy": 10, "rest_spot": rest_spot}));
        sim.put_down("pet_bed", bed);
        sim.until(PET, "sleep", 8);
        assert_eq!(sim.at(PET), place);
    }
}

#[test]
fn a_bed_holds_one_pet_even_if_it_is_the_rest_spot_of_both() {
    for rest_spot in [None, Some(floor(BED))] {
        let mut sim = yard();
        sim.put_down("pet_bed", BED);
        for id in ["a", "b"] {
            sim.adopt(id, "wolf", floor(BED), json!({"energy": 10, "rest_spot": rest_spot}));
        }
        sim.after(8);
        assert!(sim.does("a", "sleep") && sim.does("b", "sleep"));
        assert!(sim.at("a") == floor(BED) && sim.apart("a", "b") >= 1.0);
    }
}

#[test]
fn a_sleeper_whose_bed_is_broken_finds_another() {
    for (kind, bed) in [("wolf", "pet_bed"), ("parrot", "bird_perch"), ("cat", "cat_tree")] {
        for (moment, wait) in [("go", 1), ("sleep", 8)] {
            let mut sim = with_pet(kind, json!({"energy": 0}));
            sim.put_down(bed, BED);
            sim.put_down(bed, [-7, 0, 0]);
            sim.until(PET, moment, wait);
            sim.act(json!({"do": "break", "at": BED}));
            sim.after(10);
            assert!(sim.does(PET, "sleep") && sim.at(PET)[0] == -6.5, "{kind} on `{moment}`: {}", sim.status(PET));
        }
    }
}

#[test]
fn after_15_seconds_without_arriving_it_tries_close_by_and_then_sleeps_on_the_spot() {
    for is_shut_in in [false, true] {
        let mut sim = yard();
        sim.wall_off(if is_shut_in { [0, 0, 0] } else { BED });
        sim.adopt(PET, "pig", ORIGIN, json!({"energy": 10, "rest_spot": floor(BED)}));
        assert!(sim.until(PET, "sleep", 20) >= 15 * SECOND);
        let moved = distance(sim.at(PET), ORIGIN);
        assert!(if is_shut_in { moved == 0.0 } else { (1.0..=3.5).contains(&moved) }, "{moved}");
    }
}

#[test]
fn a_dog_or_fox_turns_one_full_circle_on_the_spot() {
    for (kind, sighs) in [("wolf", 1), ("fox", 0)] {
        let mut sim = tired(kind);
        sim.until(PET, "circle", 2);
        let start = sim.number(PET, "yaw");
        let track = sim.watch(5 * SECOND, |sim| (sim.at(PET), sim.number(PET, "yaw")));
        let (turned, _) =
            track.iter().fold((0.0, start), |(sum, last), &(_, yaw)| (sum + (yaw - last).rem_euclid(360.0), yaw));
        assert!((turned - 360.0_f64).abs() < 0.1 && track.iter().all(|(at, _)| *at == ORIGIN), "{turned}");
        let trace = sim.after(0);
        assert_eq!((trace.activities(PET), trace.sounds("sigh")), (words("circle sleep"), sighs));
    }
}

#[test]
fn a_cat_kneads_and_purrs_and_only_a_dog_twitches() {
    let mut sim = tired("cat");
    sim.adopt("rex", "wolf", floor([3, 0, 0]), json!({"order": "stay"}));
    sim.set_time("night");
    let trace = sim.after(800);
    assert_eq!((trace.activities(PET), trace.sounds("purr")), (words("knead sleep"), 1));
    assert!((8..40).contains(&trace.count(json!({"event": "twitch", "id": "rex"}))));
    assert_eq!(trace.count(json!({"event": "twitch", "id": PET})), 0);
}

#[test]
fn a_follower_sleeps_where_it_stands_or_in_a_bed_within_4_of_its_owner_and_wakes_if_they_leave() {
    for (bed, place) in [([4, 0, 3], floor([4, 0, 3])), ([0, 0, -1], floor([0, 0, -1])), ([0, 0, -2], ORIGIN)] {
        let mut sim = with_pet("wolf", json!({"energy": 10, "order": "follow", "rest_spot": floor([-9, 0, 0])}));
        sim.put_down("pet_bed", bed);
        sim.until(PET, "sleep", 6);
        assert_eq!(sim.at(PET), place);
        sim.ana_walks([-30.5, 0.0, 3.5]);
        sim.until(PET, "follow", 4);
    }
}

#[test]
fn a_sleeping_owner_draws_in_their_followers_who_rise_when_they_do() {
    let mut sim = yard();
    sim.put_down("pet_bed", [2, 0, 3]);
    sim.set("ana", json!({"sleeping": true}));
    sim.adopt("rex", "wolf", floor([15, 0, 3]), json!({"order": "follow"}));
    sim.adopt("polly", "parrot", floor([-14, 3, 3]), json!({"order": "follow"}));
    sim.adopt("tom", "cat", floor([-9, 0, 3]), json!({"order": "follow"}));
    sim.adopt("roamer", "cow", floor([0, 0, 6]), json!({}));
    assert_eq!(sim.after(60).deeds("roamer"), Vec::<&str>::new());
    let followers = ["rex", "polly", "tom"];
    assert!(followers.iter().all(|pet| sim.does(pet, "sleep") && sim.apart(pet, "ana") <= 2.0));
    assert_eq!((sim.at("rex"), sim.at("polly")[1]), (floor([2, 0, 3]), 0.0));
    assert_eq!(sim.status("rex")["why"], "its owner is asleep");

    sim.set_time("night");
    sim.set("ana", json!({"sleeping": false}));
    sim.wait(TURN);
    assert!(followers.iter().all(|pet| !sim.does(pet, "sleep")));
}

#[test]
fn bedtime_moves_no_pet_that_is_asleep_beside_its_owner_already() {
    let mut sim = with_pet("wolf", json!({"energy": 10, "order": "follow"}));
    sim.until(PET, "sleep", 4);
    sim.events();
    sim.set("ana", json!({"sleeping": true}));
    assert_eq!(sim.after(250).activities(PET), Vec::<&str>::new());
}

#[test]
fn a_cat_picks_its_tree_over_a_bed_about_half_the_time_unless_it_has_a_rest_spot() {
    let nights_on_tree = |rest_spot: Option<[f64; 3]>, seeds: u64| {
        let is_on_tree = |&seed: &u64| {
            let mut sim = yard_with(seed, json!({}));
            sim.put_down("pet_bed", BED);
            sim.fill("cat_tree", [-3, 0, 0], [-3, 1, 0]);
            sim.adopt(PET, "cat", ORIGIN, json!({"energy": 10, "rest_spot": rest_spot}));
            sim.until(PET, "sleep", 8);
            assert!([floor(BED), floor([-3, 2, 0])].contains(&sim.at(PET)));
            sim.at(PET)[1] > 0.0
        };
        (0..seeds).filter(is_on_tree).count()
    };
    assert!((40..=80).contains(&nights_on_tree(None, 120)));
    assert_eq!(nights_on_tree(Some(floor(BED)), 15), 0);
}
