use super::*;

const LEAD: Option<&str> = Some("lead");
const POST: [i32; 3] = [2, 0, 2];

fn on_lead(kind: &str, attributes: Value) -> Sim {
    let mut sim = with_pet(kind, attributes);
    sim.ana_uses(LEAD, json!(PET));
    sim
}

fn tied(attributes: Value) -> Sim {
    let mut sim = on_lead("wolf", attributes);
    sim.put_down("fence", POST);
    sim.ana_uses(LEAD, json!(POST));
    sim
}

#[test]
fn a_dog_or_fox_on_a_lead_walks_with_its_owner_wagging_and_cheers_up() {
    for kind in ["wolf", "fox"] {
        let mut sim = on_lead(kind, json!({"mood": 40}));
        sim.keeps_on(PET, "idle", 2);
        sim.ana_walks([260.5, 0.0, 3.5]);
        sim.until(PET, "walk", 2);
        assert_eq!(sim.get(PET, "wagging"), true);
        assert!(sim.watch(58 * SECOND, |sim| sim.apart(PET, "ana")).iter().all(|&gap| gap <= 6.0));
        sim.until(PET, "idle", 8);
        assert!(sim.number(PET, "mood") > 60.0 && sim.get(PET, "wagging") == false && sim.get(PET, "leash") == "ana");
        sim.ana_uses(LEAD, json!(PET));
        assert_eq!(sim.get(PET, "leash"), Value::Null);
    }
}

#[test]
fn any_other_pet_on_a_lead_just_follows() {
    let mut sim = on_lead("cow", json!({"mood": 40}));
    sim.ana_walks([60.5, 0.0, 3.5]);
    assert_eq!(sim.after(18).activities(PET), words("follow idle"));
    assert!(sim.get(PET, "leash") == "ana" && sim.number(PET, "mood") <= 40.0);
}

#[test]
fn a_walk_has_toilet_stops_only_on_grass_dirt_or_sand() {
    for (ground, stops) in [("grass", true), ("dirt", true), ("sand", true), ("moss", false), ("stone", false)] {
        let mut sim = on_lead("wolf", json!({"bladder": 40}));
        sim.fill(ground, [-10, -1, -10], [600, -1, 15]);
        sim.ana_walks([590.5, 0.0, 3.5]);
        let trace = sim.after(130);
        let deeds = trace.deeds(PET);
        let count = deeds.windows(3).filter(|run| *run == words("toilet scratch-ground walk")).count();
        assert!(if stops { (4..16).contains(&count) } else { deeds == ["walk"] }, "{ground}: {deeds:?}");
        assert_eq!(trace.count(json!({"block": "pet_mess"})) > 0, stops);
    }
}

#[test]
fn one_walk_a_day_leaves_a_pad_almost_unused() {
    let pad_uses = |is_walked: bool| {
        let mut sim = yard_with(0, json!({"toilet": {"pad_uses": 64}}));
        sim.adopt(PET, "wolf", ORIGIN, json!({}));
        sim.act(json!({"do": "world", "time": 0, "cycle": true}));
        sim.put_down("pee_pad", [0, 0, -3]);
        for _ in 0..3 {
            if is_walked {
                sim.ana_uses(LEAD, json!(PET));
            }
            for to in [[90.5, 0.0, 3.5], [0.5, 0.0, 3.5]] {
                sim.ana_walks(to);
                sim.wait(25 * SECOND);
            }
            sim.set(PET, json!({"leash": null}));
            sim.wait(1150 * SECOND);
        }
        sim.after(0).count(json!({"block": "pee_pad", "guest": "life"}))
    };
    assert!(pad_uses(true) <= 1 && pad_uses(false) >= 6);
}

#[test]
fn a_pet_hitched_to_a_fence_stays_there_and_gains_no_mood() {
    let mut sim = tied(json!({"mood": 40}));
    sim.until(PET, "tied", 2);
    sim.ana_walks([200.5, 0.0, 3.5]);
    sim.keeps_on(PET, "tied", 60);
    assert!(distance(sim.at(PET), floor(POST)) <= 3.1 && sim.number(PET, "mood") <= 40.0);
    assert_eq!((sim.get(PET, "leash"), sim.get(PET, "wagging")), (Value::Null, json!(false)));
}

#[test]
fn a_tied_pet_uses_only_what_is_within_6_of_the_post() {
    for (bowl, eats) in [([8, 0, 2], true), ([-5, 0, 2], false)] {
        let mut sim = tied(json!({"hunger": 10}));
        sim.full_bowl("food_bowl", bowl);
        assert_eq!(sim.after(15).deeds(PET), words(if eats { "eat tied" } else { "tied" }));
    }
}

#[test]
fn a_tied_pet_is_freed_by_the_lead_the_post_or_the_breaking_of_the_post() {
    let releases: [Upset; 3] = [
        ("lead", |sim| sim.ana_uses(LEAD, json!(PET))),
        ("post", |sim| sim.ana_uses(None, json!(POST))),
        ("broken", |sim| sim.act(json!({"do": "break", "at": POST}))),
    ];
    for (release, happen) in releases {
        let mut sim = tied(json!({}));
        sim.until(PET, "tied", 2);
        happen(&mut sim);
        sim.until(PET, "idle", 1);
        assert_eq!((sim.get(PET, "tied_to"), sim.get(PET, "leash") == "ana"), (Value::Null, release != "broken"));
    }
}
