use super::*;

#[test]
fn it_sets_off_beyond_8_and_stops_within_5() {
    let mut sim = ember(json!({}));
    move_ana(&mut sim, east(8.0));
    sim.wait(2 * SECOND);
    assert_eq!(sim.at(PET), HOME);
    move_ana(&mut sim, east(8.01));
    sim.wait(2 * SECOND);
    assert!((4.5..=5.0).contains(&sim.apart(PET, "ana")));
}

#[test]
fn it_runs_at_seven_and_a_half_blocks_a_second() {
    let mut sim = ember(json!({}));
    move_ana(&mut sim, east(40.0));
    sim.wait(SECOND);
    let from = sim.at(PET);
    sim.wait(2 * SECOND);
    assert_close(distance(from, sim.at(PET)), 15.0);
}

#[test]
fn standing_it_faces_its_leader_and_asleep_it_does_not() {
    let mut sim = ember(json!({}));
    for (to, yaw) in [([0.5, 0.0, 4.5], 0.0), ([-3.5, 0.0, 0.5], 90.0), (east(6.0), -90.0)] {
        move_ana(&mut sim, to);
        sim.wait(2);
        assert_close(sim.number(PET, "yaw"), yaw);
    }
    let mut sim = sleeper();
    move_ana(&mut sim, [0.5, 0.0, 12.5]);
    sim.wait(LONGEST_PERIOD);
    assert_eq!((sim.at(PET), sim.number(PET, "yaw")), (HOME, -90.0));
}

#[test]
fn it_keeps_up_with_a_sprint_and_goes_round_a_wall() {
    let mut sim = ember(json!({}));
    sim.act(json!({"do": "walk", "who": "ana", "to": east(100.0), "speed": 5.6}));
    assert!(sim.watch(20 * SECOND, |sim| sim.apart(PET, "ana")).iter().all(|&apart| apart < 9.0));
    sim.fill("stone", [104, 0, -5], [104, 3, 5]);
    move_ana(&mut sim, east(115.0));
    sim.wait(5 * SECOND);
    assert!(sim.apart(PET, "ana") <= 5.0);
}

#[test]
fn shut_in_it_follows_once_there_is_a_way() {
    let mut sim = ember(json!({}));
    sim.fill("stone", [-1, 0, -1], [1, 2, 1]);
    sim.fill("air", [0, 0, 0], [0, 1, 0]);
    move_ana(&mut sim, east(15.0));
    sim.wait(10 * SECOND);
    assert_eq!(sim.at(PET), HOME);
    sim.fill("air", [1, 0, 0], [1, 1, 0]);
    sim.wait(4 * SECOND);
    assert!(sim.apart(PET, "ana") <= 5.0);
}

#[test]
fn tied_up_it_is_not_dragged_along_by_its_leaders_teleport() {
    let mut sim = ember(json!({"tied_to": HOME}));
    move_ana(&mut sim, east(60.0));
    assert!(sim.watch(10 * SECOND, |sim| distance(sim.at(PET), HOME)).iter().all(|&away| away <= 6.01));
    assert_eq!(clean_events(&mut sim).count(json!({"event": "teleport", "id": PET})), 0);
}

#[test]
fn with_no_leader_it_goes_back_to_where_it_was_spawned() {
    for upset in UPSETS {
        let mut sim = ember(json!({}));
        move_ana(&mut sim, east(30.0));
        sim.wait(5 * SECOND);
        assert!(distance(sim.at(PET), HOME) > 20.0);
        upset(&mut sim);
        sim.act(json!({"do": "quit", "who": "ana"}));
        sim.wait(6 * SECOND);
        assert!(sim.watch(30 * SECOND, |sim| distance(sim.at(PET), HOME)).iter().all(|&away| away <= 4.0));
    }
}

#[test]
fn it_looks_for_its_home_only_in_the_world_that_has_it() {
    let mut sim = stray(json!({}), json!({}));
    sim.act(json!({"do": "teleport", "who": PET, "to": east(20.0), "world": "nether"}));
    sim.wait(5 * SECOND);
    assert_eq!(sim.at(PET), east(20.0));
    sim.act(json!({"do": "teleport", "who": PET, "to": east(20.0), "world": "overworld"}));
    sim.wait(5 * SECOND);
    assert!(distance(sim.at(PET), HOME) <= 4.0);
}

#[test]
fn it_keeps_out_of_deep_water_and_gets_out_of_a_block() {
    let mut sim = ember(json!({}));
    sim.fill("water", [4, -8, -8], [20, -1, 8]);
    sim.set("ana", json!({"mode": "creative"}));
    move_ana(&mut sim, [12.5, -8.0, 0.5]);
    sim.spawn("sunk", "lavae", [16.5, -8.0, 0.5], json!({}));
    sim.spawn("buried", "lavae", east(-9.0), json!({}));
    sim.fill("stone", [-10, 0, -1], [-8, 2, 1]);
    sim.wait(60 * SECOND);
    assert_eq!(sim.events().count(json!({"cause": "drowning"})), 0);
    assert!(sim.number("buried", "health") >= 246.0);
}

#[test]
fn two_that_follow_one_leader_end_apart() {
    let mut sim = ember(json!({}));
    sim.spawn("cinder", "lavae", HOME, json!({"owner": "ana"}));
    sim.act(json!({"do": "walk", "who": "ana", "to": east(15.0)}));
    sim.wait(8 * SECOND);
    assert!(sim.apart(PET, "cinder") >= 0.6 && sim.apart(PET, "ana") <= 8.0);
}
