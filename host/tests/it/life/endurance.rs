//! A mixed household, kept supplied, over ten days.

use std::collections::BTreeMap;

use super::*;

const DAYS: u64 = 10;
const DAY: u64 = 24_000;
const HOUSEHOLD: [(&str, &str); 9] = [
    ("rex", "wolf"),
    ("vix", "fox"),
    ("tom", "cat"),
    ("kit", "cat"),
    ("kat", "cat"),
    ("polly", "parrot"),
    ("bun", "rabbit"),
    ("moo", "cow"),
    ("buzz", "bee"),
];
const BEDS: [[i32; 3]; 3] = [[-3, 0, -3], [-1, 0, -3], [1, 0, -3]];

fn household(seed: u64) -> Sim {
    let mut sim = yard_with(seed, json!({}));
    // The guest starts with just over 1 MiB, so a leak of a few bytes a turn would fault it.
    let mut limits = Limits::default();
    limits.memory_mib = 2;
    sim.host.set_limits("life", limits);
    sim.act(json!({"do": "world", "time": 0, "cycle": true}));
    sim.build_room();
    sim.ana_uses(None, json!([4, 0, 0]));
    BEDS.into_iter().for_each(|at| sim.put_down("pet_bed", at));
    sim.put_down("cat_tree", [-3, 0, 3]);
    sim.put_down("bird_perch", [3, 0, 3]);
    for (id, kind) in HOUSEHOLD {
        let order = if ["rex", "polly"].contains(&id) { "follow" } else { "roam" };
        sim.adopt(id, kind, ORIGIN, json!({"baby": id.starts_with('k'), "order": order}));
    }
    sim
}

fn restock(sim: &mut Sim) {
    sim.full_bowl("food_bowl", [-3, 0, 0]);
    sim.full_bowl("water_bowl", [-3, 0, 1]);
    sim.put_down("litter_box", [3, 0, -3]);
}

/// Whether it changes its mind four times in a second, or goes to and fro twice in three.
fn flickers(trace: &Trace, pet: &str) -> bool {
    trace.all(json!({"event": "activity", "id": pet})).windows(4).any(|run| {
        let span = run[3]["tick"].as_u64().unwrap() - run[0]["tick"].as_u64().unwrap();
        let goes_to_and_fro = (0..2).all(|index| run[index]["activity"] == run[index + 2]["activity"]);
        span < if goes_to_and_fro { 3 * SECOND } else { SECOND }
    })
}

fn run(seed: u64) {
    let mut sim = household(seed);
    let mut tally = BTreeMap::<(&str, String), u64>::new();
    for half_minute in 0..DAYS * DAY / (30 * SECOND) {
        restock(&mut sim);
        if half_minute % 7 == 0 {
            sim.ana_walks(if half_minute % 2 == 0 { [9.5, 0.0, 0.5] } else { [0.5, 0.0, 2.5] });
        }
        let trace = sim.after(30);
        for mess in trace.all(json!({"block": "pet_mess", "type": "solid"})) {
            sim.act(json!({"do": "break", "at": mess["at"], "who": "ana"}));
        }
        let mut reserved = Vec::new();
        for (pet, _) in HOUSEHOLD {
            let status = sim.status(pet);
            for (need, level) in status["needs"].as_object().unwrap() {
                assert_ne!(*level, if need == "bladder" { 100.0 } else { 0.0 }, "{pet} on seed {seed}: {status}");
            }
            if !status["reserved"].is_null() {
                let uses = words("go circle knead sleep lounge scratch-post perch");
                assert!(uses.contains(&status["activity"].as_str().unwrap()), "{pet}: {status}");
                assert!(!reserved.contains(&status["reserved"]));
                reserved.push(status["reserved"].clone());
            }
            let activities = trace.activities(pet);
            let story = || format!("seed {seed}: {}", json!(trace.all(json!({"id": pet}))));
            assert!(!flickers(&trace, pet), "{}", story());
            assert!(trace.count(json!({"event": "sound", "id": pet})) <= 6, "{}", story());
            activities.into_iter().for_each(|activity| *tally.entry((pet, activity.into())).or_default() += 1);
        }
    }

    let times = |pet, activity: &str| tally.get(&(pet, activity.into())).copied().unwrap_or(0);
    for (pet, kind) in HOUSEHOLD {
        let mut daily = vec![("eat", 2..=5), ("drink", 2..=5), ("accident", 0..=0)];
        daily.extend((kind != "parrot").then_some(("sleep", 1..=if pet == "rex" { 4 } else { 2 })));
        daily.extend(["wolf", "fox", "cat"].contains(&kind).then_some(("toilet", 2..=4)));
        for (activity, range) in daily {
            let count = times(pet, activity);
            assert!(
                (range.start() * DAYS * 3 / 4..=range.end() * DAYS).contains(&count),
                "{pet}: {activity} {count} times"
            );
        }
    }
    for (pet, pastimes) in
        [("tom", "groom lounge scratch-post"), ("kit", "pounce tumble groom"), ("rex", "scratch-ear follow")]
    {
        assert!(words(pastimes).into_iter().all(|pastime| times(pet, pastime) >= DAYS), "{pet}: {tally:?}");
    }
}

#[test]
fn a_supplied_household_thrives_for_ten_days() {
    std::thread::scope(|scope| (1..=3).for_each(|seed| drop(scope.spawn(move || run(seed)))));
}
