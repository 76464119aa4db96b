//! What path searches may take from a tick. Delays are counted in ticks, and cost in units of work.

use crate::support::*;

const START: [f64; 3] = [0.5, 0.0, 0.5];

/// A wall along x, at this z, that no guest's search gets round.
fn endless_wall(sim: &mut Sim, z: i32) {
    sim.fill("stone", [-2000, 0, z], [2000, 2, z]);
}

/// A cow that is 8 blocks along z from whoever holds its lead.
fn lead_cow(sim: &mut Sim, id: &str, x: f64) {
    let holder = format!("{id}-holder");
    sim.spawn(&holder, "player", [x, 0.0, 8.5], json!({}));
    sim.spawn(id, "cow", [x, 0.0, 0.5], json!({"leash": holder}));
}

/// How many ticks it takes a lead to pull a cow up a step, far from whatever else is going on.
fn ticks_to_pull_a_cow(sim: &mut Sim) -> usize {
    sim.fill("stone", [-3010, 0, 2], [-2990, 0, 10]);
    sim.spawn("far-holder", "player", [-3000.5, 1.0, 8.5], json!({}));
    sim.spawn("far", "cow", [-3000.5, 0.0, 0.5], json!({"leash": "far-holder"}));
    sim.watch(200, |sim| sim.at("far")[2] > 4.0).iter().position(|&has_crossed| has_crossed).expect("it never did")
}

#[test]
fn cows_that_no_lead_can_pull_hardly_hold_up_one_that_it_can() {
    let alone = ticks_to_pull_a_cow(&mut Sim::new([]));
    let mut sim = Sim::new([]);
    endless_wall(&mut sim, 4);
    (0..30).for_each(|index| lead_cow(&mut sim, &format!("cow{index}"), f64::from(index) + 0.5));
    assert!(ticks_to_pull_a_cow(&mut sim) <= alone + 1);
    assert_eq!((sim.at("cow0"), sim.get("cow0", "leash")), (START, json!("cow0-holder")));
}

#[test]
fn a_lead_that_has_snagged_pulls_again_once_there_is_a_way() {
    // A gap in line with the holder is taken at once, and one that needs a search within a second.
    for (lowest_of_gap, ticks) in [(0, 3), (1, 25)] {
        let mut sim = Sim::new([]);
        endless_wall(&mut sim, 4);
        lead_cow(&mut sim, "cow", 0.5);
        sim.wait(5);
        sim.fill("air", [0, lowest_of_gap, 4], [0, 2, 4]);
        sim.wait(ticks);
        assert!(sim.at("cow")[2] > START[2], "with a gap from {lowest_of_gap} up");
    }
}

/// Ana has set off for a point 12 blocks away, and a wall has appeared between, which reaches this far either way.
fn walker_cut_off(reach: i32) -> Sim {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", START, json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [0.5, 0, 12.5], "speed": 20}));
    sim.fill("stone", [-reach, 0, 4], [reach, 2, 4]);
    sim
}

#[test]
fn a_walk_finds_a_long_way_round_over_several_ticks() {
    let mut sim = walker_cut_off(120);
    let waited = sim.watch(30, |sim| sim.at("ana")).iter().take_while(|&&at| at == START).count();
    assert!((3..30).contains(&waited), "{waited}");
    sim.wait(400);
    assert_eq!(sim.at("ana"), [0.5, 0.0, 12.5]);
}

#[test]
fn a_way_that_is_closed_while_it_is_being_found_is_not_taken() {
    let mut sim = walker_cut_off(120);
    sim.wait(1);
    sim.fill("stone", [-3, 0, -3], [3, 2, 3]);
    sim.fill("air", [-2, 0, -2], [2, 2, 2]);
    let track = sim.watch(100, |sim| sim.at("ana"));
    assert!(track.iter().all(|at| at[0].abs() < 3.0 && at[2].abs() < 3.0));
    assert_eq!(sim.events().count(json!({"event": "log", "level": "warn"})), 1);
}

#[test]
fn a_way_that_opens_while_it_is_being_looked_for_is_found() {
    let mut sim = walker_cut_off(2000);
    sim.wait(5);
    sim.fill("air", [5, 0, 4], [5, 2, 4]);
    sim.wait(80);
    assert_eq!(sim.at("ana"), [0.5, 0.0, 12.5]);
}

#[test]
fn a_hopeless_walk_ends_though_the_walker_is_nudged_all_the_while() {
    let mut sim = walker_cut_off(2000);
    for nudge in 0..8 {
        sim.wait(5);
        sim.act(json!({"do": "move", "entities": [{"who": "ana", "to": [0.5 + f64::from(nudge) / 100.0, 0, 0.5]}]}));
    }
    assert_eq!(sim.events().count(json!({"event": "log", "level": "warn"})), 1);
}

#[test]
fn a_second_try_waits_behind_other_long_searches() {
    let mut sim = walker_cut_off(2000);
    sim.spawn("bo", "player", [5000.5, 0.0, 0.5], json!({}));
    sim.wait(2);
    sim.act(json!({"do": "walk", "who": "bo", "to": [5000.5, 0, 12.5], "speed": 20}));
    sim.fill("stone", [4980, 0, 4], [5020, 2, 4]);
    sim.wait(25);
    assert_ne!(sim.at("bo"), [5000.5, 0.0, 0.5]);
}

#[test]
fn one_that_is_waiting_for_a_long_search_gets_a_short_one_for_a_new_goal() {
    let mut sim = walker_cut_off(2000);
    sim.fill("stone", [-2, 0, -6], [2, 2, -6]);
    sim.spawn("bo", "player", START, json!({}));
    for goal in [12.5, -8.5] {
        // From the air, so that the search is left to a tick.
        sim.act(json!({"do": "teleport", "who": "bo", "to": [0.5, 0.05, 0.5]}));
        sim.act(json!({"do": "walk", "who": "bo", "to": [0.5, 0, goal], "speed": 20}));
        sim.wait(4);
    }
    assert!(sim.at("bo")[2] < 0.0 && sim.at("ana") == START, "{:?}", sim.at("bo"));
}

#[test]
fn a_hopeless_walk_does_not_hold_up_a_short_search() {
    let alone = ticks_to_pull_a_cow(&mut Sim::new([]));
    assert_eq!(ticks_to_pull_a_cow(&mut walker_cut_off(2000)), alone);
}

#[test]
fn a_crowd_crosses_rough_ground_without_waiting_for_searches() {
    let mut sim = Sim::new([]);
    for x in (4..100).step_by(4) {
        sim.fill("stone", [x, 0, -100], [x + 1, 0, 100]);
    }
    let walkers: Vec<_> = (0..50).map(|index| (format!("cow{index}"), f64::from(index) + 0.5)).collect();
    for (cow, z) in &walkers {
        // One that starts in the air finds its way in a tick, once it has landed.
        sim.spawn(cow, "cow", [0.5, 0.05, *z], json!({}));
        sim.act(json!({"do": "walk", "who": cow, "to": [500.5, 0, z]}));
    }
    sim.wait(4);
    assert!(walkers.iter().all(|(cow, _)| sim.at(cow)[0] > 0.5));
}
