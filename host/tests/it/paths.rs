//! Path finding, for real hit boxes.

use proptest::prelude::*;

use crate::support::*;

const START: [f64; 3] = [0.5, 0.0, 0.5];

/// A closed corridor, one block wide, that runs along x.
fn corridor(height: i32) -> Sim {
    let mut sim = Sim::new([]);
    sim.fill("stone", [-1, -6, -1], [12, height, 1]);
    sim.fill("air", [0, 0, 0], [11, height - 1, 0]);
    sim
}

fn gets_to(sim: &mut Sim, kind: &str, to: [f64; 3]) -> bool {
    sim.spawn("it", kind, START, json!({}));
    let set_off = sim.try_act(json!({"do": "walk", "who": "it", "to": to})).is_ok();
    sim.wait(200);
    assert_eq!(set_off, distance(sim.at("it"), to) < 0.01, "it set off but didn't arrive, or the reverse");
    set_off
}

#[test]
fn what_is_in_the_way_decides_who_gets_through() {
    for (block, from, to, kind, gets_through) in [
        ("stone", 0, 0, "player", true),
        ("stairs", 0, 0, "player", true),
        ("stone", 0, 1, "player", false),
        ("stone", 0, 1, "parrot", true),
        ("fence", 0, 0, "player", false),
        ("stone", 1, 4, "wolf", true),
        ("stone", 1, 4, "player", false),
        ("door", 0, 4, "wolf", false),
        ("lava", -1, -1, "wolf", false),
        ("water", -3, -1, "wolf", true),
        ("air", -1, -1, "wolf", true),
        ("air", -2, -1, "wolf", false),
        ("air", -5, -1, "bee", true),
        ("stone", 0, 4, "vex", true),
    ] {
        let mut sim = corridor(5);
        sim.fill(block, [5, from, 0], [6, to, 0]);
        assert_eq!(gets_to(&mut sim, kind, [10.5, 0.0, 0.5]), gets_through, "{kind} and {block} from {from} to {to}");
    }
}

#[test]
fn a_wide_body_needs_a_wide_gap() {
    for (gap, gets_through) in [(1, false), (2, true)] {
        let mut sim = Sim::new([]);
        sim.fill("stone", [-4, 0, -4], [4, 4, 4]);
        sim.fill("air", [-3, 0, -3], [3, 3, 3]);
        sim.fill("air", [4, 0, 2], [4, 2, 1 + gap]);
        assert_eq!(gets_to(&mut sim, "horse", [9.0, 0.0, 0.0]), gets_through);
    }
}

#[test]
fn a_giant_is_too_big_to_search_for_and_goes_straight() {
    let mut sim = Sim::new([]);
    sim.fill("stone", [8, 0, -200], [8, 3, 200]);
    assert!(gets_to(&mut sim, "giant", [16.0, 0.0, 0.5]));
}

#[test]
fn a_walker_goes_round_a_wall_that_appears_and_stops_if_it_is_shut_in() {
    let mut sim = Sim::new([]);
    sim.spawn("ana", "player", START, json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [20.5, 0, 0.5]}));
    sim.wait(10);
    sim.fill("stone", [10, 0, -4], [10, 3, 4]);
    let track = sim.watch(200, |sim| sim.at("ana"));
    assert!(track.iter().any(|at| at[2].abs() > 4.0) && sim.at("ana") == [20.5, 0.0, 0.5]);

    let mut sim = corridor(3);
    sim.spawn("ana", "player", START, json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [10.5, 0, 0.5]}));
    sim.fill("stone", [5, 0, 0], [5, 2, 0]);
    sim.wait(100);
    assert!(sim.at("ana")[0] < 5.0);
    assert_eq!(sim.events().count(json!({"event": "log", "level": "warn"})), 1);
}

#[test]
fn a_long_way_is_found_a_stretch_at_a_time_at_the_speed_asked() {
    let mut sim = Sim::new([]);
    sim.fill("stone", [200, 0, -9], [200, 3, 9]);
    sim.spawn("ana", "player", START, json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [500.5, 0, 0.5], "speed": 10}));
    sim.wait(20);
    assert_eq!(sim.at("ana"), [10.5, 0.0, 0.5]);
    sim.wait(1030);
    assert_eq!(sim.at("ana"), [500.5, 0.0, 0.5]);
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn over_rough_ground_a_walker_arrives_without_entering_a_block_or_jumping_ahead(
        heights in prop::collection::vec(prop::sample::select(&[0, 0, 0, 1, 1, 2, 3][..]), 100),
        (kind, width) in prop::sample::select(&[("player", 0.6), ("cow", 0.9), ("spider", 1.4)][..]),
    ) {
        let mut sim = Sim::new([]);
        let height = |x: i32, z: i32| if (2..12).contains(&x) && (-5..5).contains(&z) { heights[((x - 2) * 10 + z + 5) as usize] } else { 0 };
        for (x, z) in (2..12).flat_map(|x| (-5..5).map(move |z| (x, z))).filter(|&(x, z)| height(x, z) > 0) {
            sim.fill("stone", [x, 0, z], [x, height(x, z) - 1, z]);
        }
        sim.spawn("it", kind, START, json!({}));
        sim.act(json!({"do": "walk", "who": "it", "to": [14.5, 0, 0.5]}));
        let track = sim.watch(300, |sim| sim.at("it"));
        prop_assert_eq!(sim.at("it"), [14.5, 0.0, 0.5]);
        for pair in track.windows(2) {
            let ([x, y, z], half) = (pair[1], width / 2.0 - 0.001);
            prop_assert!(distance(pair[0], pair[1]) <= 0.501);
            for (dx, dz) in [(-half, -half), (-half, half), (half, -half), (half, half), (0.0, 0.0)] {
                prop_assert!(y >= height((x + dx).floor() as i32, (z + dz).floor() as i32).into(), "inside a block at {:?}", pair[1]);
            }
        }
    }
}

#[test]
fn one_whose_chunk_unloads_while_it_waits_for_a_search_goes_on_afterwards() {
    let mut sim = Sim::new([]);
    for (cow, x) in [("first", 0.5), ("second", 200.5)] {
        sim.spawn(cow, "cow", [x, 0.0, 0.5], json!({}));
        sim.act(json!({"do": "walk", "who": cow, "to": [x, 0, 12.5]}));
    }
    // Both have a long way round, and the first cow's search takes the whole of the tick's share.
    sim.fill("stone", [-100, 0, 6], [100, 2, 6]);
    sim.fill("stone", [180, 0, 6], [220, 2, 6]);
    for loaded in [false, true] {
        sim.wait(1);
        assert!(loaded || sim.at("second") == [200.5, 0.0, 0.5]);
        sim.act(json!({"do": "chunk", "at": [200, 0, 0], "loaded": loaded}));
    }
    sim.wait(800);
    assert_eq!(sim.at("second"), [200.5, 0.0, 12.5]);
}
