use super::*;

fn teleports(sim: &mut Sim) -> usize {
    sim.events().count(json!({"event": "teleport", "id": PET}))
}

fn yaw_between(from: [f64; 3], to: [f64; 3]) -> f64 {
    (from[0] - to[0]).atan2(to[2] - from[2]).to_degrees()
}

fn turn(from: f64, to: f64) -> f64 {
    (to - from + 540.0).rem_euclid(360.0) - 180.0
}

#[test]
fn an_idle_pet_looks_where_its_owner_looks() {
    let mut sim = ana_with("cat");
    for point in [[5.0, 1.0, 1.0], [-3.0, 0.0, -8.0]] {
        sim.act(json!({"do": "look", "who": "ana", "at": point}));
        sim.wait(2);
        assert!(turn(sim.number(PET, "yaw"), yaw_between(sim.at(PET), point)).abs() < 0.01);
    }
}

#[test]
fn an_idle_pet_strolls_now_and_then_two_blocks_at_most_and_stays_close() {
    let mut sim = ana_with("cat");
    let track = sim.watch(12_000, |sim| sim.at(PET));
    assert!(track.iter().all(|&at| distance(at, HOME) <= 4.0));
    let mut rests: Vec<_> = track.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]).collect();
    assert!(rests.len() > 10_000);
    rests.dedup();
    assert!(rests.len() > 15 && rests.windows(2).all(|pair| distance(pair[0], pair[1]) <= 2.0));
}

#[test]
fn the_radii_are_4_and_24_plus_whatever_a_pet_has_over_a_blocks_width() {
    for (species, extra) in [("cat", 0.0), ("ravager", 0.95)] {
        for (apart, moves, snaps) in [(3.9, false, 0), (4.1, true, 0), (23.9, true, 0), (24.1, true, 1)] {
            let mut sim = ana_with(species);
            let [x, y, z] = sim.at(PET);
            sim.act(json!({"do": "teleport", "who": "ana", "to": [x + apart + extra, y, z]}));
            sim.wait(3);
            assert_eq!((sim.at(PET) != [x, y, z], teleports(&mut sim)), (moves, snaps), "{species} at {apart}");
        }
    }
}

#[test]
fn every_pet_keeps_up_with_a_sprint_without_snapping_and_does_no_harm() {
    for species in catalogue() {
        let mut sim = ana_with(&species);
        sim.act(json!({"do": "walk", "who": "ana", "to": [150.5, 0, 0.5], "speed": 5.6}));
        let gaps = sim.watch(600, |sim| sim.apart(PET, "ana"));
        assert!(gaps[100..].iter().all(|&gap| gap < 5.0), "{species}");
        let events = sim.events();
        assert_eq!(
            [json!({"event": "teleport"}), json!({"allowed": true}), json!({"event": "log"})]
                .map(|keys| events.count(keys)),
            [0; 3],
            "{species}"
        );
    }
}

#[test]
fn a_follower_holds_a_steady_pace_and_ends_at_its_owners_back() {
    let mut sim = ana_with("wolf");
    sim.act(json!({"do": "walk", "who": "ana", "to": [40.5, 0, 0.5]}));
    let track = sim.watch(230, |sim| sim.at(PET));
    assert!(track[80..180].windows(2).all(|pair| (0.15..0.3).contains(&distance(pair[0], pair[1]))));
    let [x, _, z] = sim.at(PET);
    assert!((38.5..39.9).contains(&x) && (z - 0.5).abs() < 0.01, "{x} {z}");
}

#[test]
fn a_pet_goes_round_lava_and_waits_behind_a_shut_door() {
    let mut sim = ana_with("wolf");
    sim.fill("lava", [3, -1, -3], [5, -1, 3]);
    sim.fill("stone", [9, 0, -3], [15, 3, 3]);
    sim.fill("air", [10, 0, -2], [14, 2, 2]);
    sim.fill("door", [9, 0, 0], [9, 1, 0]);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [14.5, 0, 0.5]}));
    let mut track = sim.watch(200, |sim| sim.at(PET));
    assert!(sim.at(PET)[0] < 9.0);
    sim.act(json!({"do": "use", "who": "ana", "on": [9, 0, 0]}));
    track.extend(sim.watch(120, |sim| sim.at(PET)));
    assert!(sim.apart(PET, "ana") < 4.0 && teleports(&mut sim) == 0);
    assert!(!track.iter().any(|at| (2.71..6.29).contains(&at[0]) && (-3.29..4.29).contains(&at[2])));
}

#[test]
fn a_pet_snaps_only_onto_a_spot_where_it_fits_and_looks_for_one_once_a_second() {
    let mut sim = ana_with("cow");
    sim.act(json!({"do": "fly", "who": "ana", "to": [0.5, 40, 0.5], "speed": 100}));
    sim.wait(110);
    assert_eq!((teleports(&mut sim), sim.at(PET)[1]), (0, 0.0));
    sim.fill("stone", [2, 39, 0], [2, 39, 0]);
    let heights = sim.watch(21, |sim| sim.at(PET)[1]);
    assert_eq!((heights[1], sim.at(PET)), (0.0, [2.5, 40.0, 0.5]));

    sim.fill("stone", [97, 0, -3], [103, 3, 3]);
    sim.fill("air", [100, 0, 0], [100, 1, 1]);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [100.5, 0, 0.5]}));
    sim.wait(1);
    assert_eq!(sim.at(PET), [100.5, 0.0, 1.5]);
}

#[test]
fn recall_snaps_a_pet_from_any_distance() {
    let mut sim = ana_with("cat");
    sim.act(json!({"do": "teleport", "who": "ana", "to": [10, 0, 0]}));
    ask(&mut sim, "recall", json!({})).unwrap();
    assert!(sim.apart(PET, "ana") < 2.0);
    ask(&mut sim, "dismiss", json!({})).unwrap();
    assert_fails(ask(&mut sim, "recall", json!({})), "no pet out");
}

#[test]
fn ghosts_and_water_mobs_orbit_and_the_rest_do_not() {
    let orbiters = catalogue().into_iter().filter(|species| {
        let track = ana_with(species).watch(10, |sim| sim.at(PET));
        track.windows(2).all(|pair| pair[0] != pair[1])
    });
    let expected = "bat cod dolphin ghast glow_squid guardian happy_ghast nautilus phantom salmon squid tadpole tropical_fish vex zombie_nautilus";
    assert_eq!(orbiters.collect::<Vec<_>>().join(" "), expected);
}

#[test]
fn an_orbit_takes_14_seconds_just_clears_the_owner_and_is_smooth_and_nose_first() {
    for (species, width) in [("cod", 0.5), ("ghast", 4.0)] {
        let mut sim = ana_with(species);
        sim.wait(100);
        let track = sim.watch(281, |sim| (sim.at(PET), sim.number(PET, "yaw")));
        assert!(distance(track[0].0, track[280].0) < 1e-4);
        let gaps = track.iter().map(|(at, _)| (at[0] - 0.5).abs().max((at[2] - 0.5).abs()) / ((width + 0.6) / 2.0));
        assert!((1.0..1.05).contains(&gaps.fold(f64::MAX, f64::min)), "{species}");
        for pair in track.windows(2) {
            assert!((turn(yaw_between(HOME, pair[0].0), yaw_between(HOME, pair[1].0)) - 360.0 / 280.0).abs() < 0.01);
            assert!(turn(pair[1].1, yaw_between(pair[0].0, pair[1].0)).abs() < 0.1);
        }
        let heights = || track.iter().map(|(at, _)| at[1]);
        assert!((0.1..0.5).contains(&(heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min))));
    }
}

#[test]
fn an_orbiter_keeps_up_with_a_flying_owner_and_snaps_after_a_teleport() {
    let mut sim = ana_with("vex");
    sim.act(json!({"do": "fly", "who": "ana", "to": [300, 90, 0], "speed": 22}));
    assert!(sim.watch(300, |sim| sim.apart(PET, "ana")).iter().all(|&gap| gap < 4.0));
    sim.act(json!({"do": "teleport", "who": "ana", "to": HOME}));
    sim.wait(1);
    assert!(sim.apart(PET, "ana") < 2.0 && teleports(&mut sim) == 1);
}

#[test]
fn a_pet_follows_to_the_very_edge_of_the_world() {
    for species in ["cat", "bat"] {
        let mut sim = ana_with(species);
        sim.act(json!({"do": "teleport", "who": "ana", "to": [30_000_000, 0, -30_000_000]}));
        sim.wait(400);
        assert!(sim.apart(PET, "ana") <= 4.0 && sim.events().count(json!({"event": "log"})) == 0);
    }
}

#[test]
fn a_pet_that_is_buried_or_sent_to_another_world_finds_its_way_back() {
    let mut sim = ana_with("fox");
    sim.act(json!({"do": "teleport", "who": "ana", "to": [10, 0, 0]}));
    sim.fill("stone", [-3, 0, -3], [3, 3, 3]);
    sim.wait(40);
    assert!(sim.apart(PET, "ana") < 4.0);
    sim.act(json!({"do": "teleport", "who": PET, "to": [10, 0, 0], "world": "nether"}));
    sim.set(PET, json!({"team": "red"}));
    assert_eq!([sim.get(PET, "world"), sim.get(PET, "team")], ["overworld", "petwright_pets"]);
}

#[test]
fn a_pet_that_is_cut_off_snaps_only_if_the_config_says_so() {
    for snaps in [false, true] {
        let mut sim = ana(if snaps { json!({"movement": {"snap_when_cut_off": true}}) } else { json!({}) });
        ask(&mut sim, "select", json!({"pet": "pig"})).unwrap();
        sim.fill("stone", [2, 0, -2], [6, 11, 2]);
        sim.act(json!({"do": "teleport", "who": "ana", "to": [4.5, 12, 0.5]}));
        sim.wait(200);
        assert_eq!(sim.at(PET)[1], 0.0);
        sim.wait(60);
        assert_eq!(sim.at(PET)[1] == 12.0, snaps);
    }
}

#[test]
fn a_pet_does_not_stop_inside_another_mob() {
    let mut sim = ana_with("pig");
    sim.spawn("daisy", "cow", [9.2, 0.0, 0.5], json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [10.5, 0, 0.5]}));
    sim.wait(100);
    assert!(sim.apart(PET, "daisy") >= 0.9 && sim.apart(PET, "ana") <= 4.0);
}
