//! What a crowd costs, in ticks of delay and in units of work.

use super::*;

const DOGS: usize = 500;

/// Hungry dogs a few blocks along z from this bowl.
fn hungry_crowd(sim: &mut Sim, count: usize, [x, y, z]: [i32; 3]) {
    sim.full_bowl("food_bowl", [x, y, z]);
    for index in 0..count {
        let at = floor([x - 5 + index as i32 % 10, y, z - 6]);
        sim.adopt(&format!("dog{index}"), "wolf", at, json!({"hunger": 20, "order": "stay"}));
    }
}

/// It comes last, and has a wall to go round.
fn ticks_until_a_far_dog_eats(sim: &mut Sim) -> u64 {
    sim.fill("stone", [2, 0, -2], [2, 2, 2]);
    sim.full_bowl("food_bowl", [4, 0, 0]);
    sim.adopt(PET, "wolf", ORIGIN, json!({"hunger": 5}));
    sim.until(PET, "eat", 30)
}

/// The guest's fuel and the host's work for it, in each of the next ticks.
fn cost_of_a_tick(sim: &mut Sim, seconds: u64) -> u64 {
    sim.host.take_profiles();
    sim.wait(seconds * SECOND);
    let mean = sim.host.take_profiles()[0].mean;
    mean.fuel + mean.host_work
}

const BOWL: [i32; 3] = [200, 0, 100];
const BARRIERS: [Upset; 3] = [
    ("a glass case", |sim| sim.wall_off(BOWL)),
    ("a glass house", |sim| {
        sim.fill("glass", [190, 0, 97], [210, 2, 117]);
        sim.fill("air", [191, 0, 98], [209, 2, 116]);
    }),
    ("an endless wall", |sim| sim.fill("glass", [-2000, 0, 97], [2000, 2, 97])),
];

#[test]
fn dogs_that_cannot_reach_their_bowl_delay_another_by_two_seconds_at_most() {
    let alone = ticks_until_a_far_dog_eats(&mut yard());
    for (name, build) in BARRIERS {
        let mut sim = yard();
        build(&mut sim);
        hungry_crowd(&mut sim, DOGS, BOWL);
        let ticks = ticks_until_a_far_dog_eats(&mut sim);
        assert!(ticks <= alone + 2 * SECOND, "behind {name}: {ticks} ticks, and {alone} alone");
    }
}

#[test]
fn a_bowl_that_is_shut_in_costs_a_small_part_of_one_that_may_have_a_way_round() {
    let [case, house, wall] = BARRIERS.map(|(_, build)| {
        let mut sim = yard();
        build(&mut sim);
        hungry_crowd(&mut sim, 40, BOWL);
        cost_of_a_tick(&mut sim, 5)
    });
    assert!(case.max(house) * 10 < wall, "{case}, {house} and {wall}");
}

#[test]
fn a_bowl_that_was_shut_in_is_used_once_it_is_opened() {
    let mut sim = yard();
    sim.wall_off(BOWL);
    hungry_crowd(&mut sim, 1, BOWL);
    sim.keeps_on("dog0", "idle", 3);
    sim.fill("air", [200, 0, 101], [200, 1, 101]);
    sim.until("dog0", "eat", 8);
}

#[test]
fn every_dog_of_a_crowd_gets_its_long_search_in_the_end() {
    let mut sim = yard();
    sim.fill("glass", [170, 0, 97], [230, 2, 97]);
    hungry_crowd(&mut sim, 60, BOWL);
    sim.wait(5 * SECOND);
    assert!((0..60).all(|index| sim.does(&format!("dog{index}"), "go")));
}

#[test]
fn an_accident_on_a_floor_that_is_covered_costs_less_than_on_a_clean_one() {
    let [clean, covered] = ["air", "pet_mess"].map(|cover| {
        let mut sim = yard();
        sim.fill(cover, [-8, 0, -8], [8, 0, 8]);
        sim.adopt(PET, "cat", ORIGIN, json!({"bladder": 100}));
        let cost = cost_of_a_tick(&mut sim, 2);
        assert_eq!(sim.events().deeds(PET), ["accident"]);
        cost
    });
    assert!(covered < clean, "{covered} and {clean}");
}
