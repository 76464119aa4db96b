//! A mirror's step with handles and slices.

use petwright::{ErrorKind, Handle, Pose};

use super::*;

fn pose_of(sim: &Sim, id: &str, at: [f64; 3]) -> Pose {
    Pose { entity: sim.host.handle(id).unwrap(), at, yaw: 0.0 }
}

/// Takes `at` and `yaw` from the updates of entities that the game knew already, and drops those that are then empty.
fn take_poses_from(events: &mut Trace) -> Vec<String> {
    let mut moved = Vec::new();
    for event in events.0.iter_mut().filter(|event| event["event"] == "update" && event.get("world").is_none()) {
        let keys = event.as_object_mut().unwrap();
        if ["at", "yaw"].map(|key| keys.shift_remove(key)) != [None, None] {
            moved.push(keys["id"].as_str().unwrap().to_owned());
        }
    }
    events.0.retain(|event| event["event"] != "update" || event.as_object().unwrap().len() > 3);
    moved
}

#[test]
fn poses_tell_a_game_just_what_moves_and_updates_would() {
    for mode in [Mirror::HostWalks, Mirror::GameWalks] {
        let [mut typed, mut plain] = [(); 2].map(|()| {
            let mut sim = lawn(mode, &["pets", "life"]);
            sim.call_by("ana", "pets", "select", json!({"pet": "bat"})).unwrap();
            apply(&mut sim, Spawn::new("rex", "wolf", [5.5, 0.0, 5.5]).with("owner", "ana").with("order", "follow"));
            sim
        });
        let mut poses_seen = 0;
        for step in 0..130 {
            let ana = Pose { yaw: -90.0, ..pose_of(&typed, "ana", [2.5 + 0.2 * f64::from(step), 0.0, 2.5]) };
            assert!(typed.host.report_poses(&[ana]).unwrap());
            plain.act(json!({"do": "move", "entities": [{"who": "ana", "to": ana.at, "yaw": ana.yaw}]}));
            let poses = typed.host.tick_poses().unwrap().to_vec();
            plain.wait(1);

            let mut expected = plain.events();
            let moved = take_poses_from(&mut expected);
            assert_eq!(typed.events(), expected);
            assert_eq!(poses.iter().map(|pose| typed.host.id(pose.entity).unwrap()).collect::<Vec<_>>(), moved);
            for (pose, id) in poses.iter().zip(&moved) {
                assert!(distance(pose.at, plain.at(id)) < 1e-5 && (pose.yaw - plain.number(id, "yaw")).abs() < 1e-5);
            }
            poses_seen += poses.len();
        }
        assert!(poses_seen > if mode == Mirror::HostWalks { 150 } else { 0 }, "{mode:?} gave {poses_seen}");
    }
}

#[test]
fn an_entity_that_is_new_or_in_another_world_has_its_pose_in_its_update() {
    let mut sim = with_fox(Mirror::HostWalks);
    apply(&mut sim, Declare::default().world("nether"));
    assert_eq!(sim.host.tick_poses().unwrap(), []);
    assert_eq!(sim.events().column(json!({"event": "update", "id": "ana"}), "at"), json!([[2.5, 0, 2.5]]));
    apply(&mut sim, Action::change_world("ana", "nether", [50.0, 0.0, 0.0]));
    assert_eq!(sim.host.tick_poses().unwrap(), []);
    let arrivals = sim.events().column(json!({"event": "update", "id": "ana/pet", "world": "nether"}), "at");
    assert_eq!(arrivals[0][0], 50);
}

#[test]
fn a_handle_lasts_as_long_as_its_entity() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    apply(&mut sim, Spawn::new("bo", "player", ANA));
    let old = pose_of(&sim, "bo", [9.0, 0.0, 1.0]);
    assert_eq!(sim.host.id(old.entity), Some("bo"));
    apply(&mut sim, Action::remove("bo"));
    assert_eq!(sim.host.handle("bo"), None);
    apply(&mut sim, Spawn::new("bo", "player", ANA));

    let made_up = [0, 1, u64::MAX].map(Handle::from_bits);
    for entity in made_up.into_iter().chain([old.entity]) {
        assert_eq!(sim.host.id(entity), None);
        let ana = pose_of(&sim, "ana", [sim.at("ana")[0] + 1.0, 0.0, 1.0]);
        assert!(!sim.host.report_poses(&[Pose { entity, ..old }, ana]).unwrap());
        assert_eq!([sim.at("bo"), sim.at("ana")], [ANA, ana.at]);
    }
    let before_reset = sim.host.handle("ana").unwrap();
    apply(&mut sim, Action::reset(0));
    furnish(&mut sim);
    assert_eq!(sim.host.id(before_reset), None);
}

#[test]
fn a_bad_pose_moves_nobody_and_only_a_mirror_has_poses() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    let good = pose_of(&sim, "ana", [9.0, 0.0, 1.0]);
    for (bad, text) in [
        (Pose { at: [0.0, f64::NAN, 0.0], ..good }, "`poses.1.at`: NaN is not a finite number"),
        (Pose { at: [4e7, 0.0, 0.0], ..good }, "over the limit of 30 million"),
        (Pose { yaw: f64::INFINITY, ..good }, "`poses.1.yaw`"),
    ] {
        assert_fails(sim.host.report_poses(&[good, bad]), text);
        assert_eq!(sim.at("ana"), ANA);
    }
    let mut own = Sim::new([]).host;
    assert_eq!(own.report_poses(&[]).unwrap_err().kind(), ErrorKind::Invalid);
    assert_fails(own.tick_poses(), "only a mirror");
    assert_eq!(own.now(), 0);
}

#[test]
fn a_pose_is_passed_over_until_the_game_has_heard_that_a_guest_moved_the_entity() {
    let mut sim = with_fox(Mirror::GameWalks);
    sim.wait(1);
    apply(&mut sim, Action::teleport("ana", [31.0, 0.0, 2.5]));
    apply(&mut sim, Declare::default().world("nether"));
    apply(&mut sim, Action::change_world("ana", "nether", [50.0, 0.0, 0.0]));
    let stale = pose_of(&sim, "ana/pet", ANA);
    assert!(!sim.host.report_poses(&[stale]).unwrap());
    sim.wait(1);
    assert!(sim.host.report_poses(&[stale]).unwrap());
}

/// The allocations in 20 steps in which 1,000 players pace up and down, and how many poses came back.
fn allocations_in_steady_steps(sim: &mut Sim, add_walker: impl Fn(&mut Sim, &str, [f64; 3])) -> (u64, usize) {
    sim.fill("grass", [-20, -1, -20], [1000, -1, 1000]);
    sim.fill("air", [-20, 0, -20], [1000, 15, 1000]);
    let mut players = Vec::new();
    for index in 0..1000 {
        let (id, at) = (format!("p{index}"), [f64::from(index % 30 * 32), 0.0, f64::from(index / 34 * 32)]);
        apply(sim, Spawn::new(&id, "player", at).with("permissions", ["petwright.*"]));
        add_walker(sim, &id, at);
        players.push(pose_of(sim, &id, at));
    }
    let mut play = |steps| {
        let mut poses = 0;
        for _ in 0..steps {
            players.iter_mut().for_each(|player| player.at[0] += 0.2);
            sim.host.report_poses(&players).unwrap();
            poses += sim.host.tick_poses().unwrap().len();
            sim.host.take_events();
        }
        poses
    };
    play(45);
    let mut poses = 0;
    (allocation_counter::measure(|| poses = play(20)).count_total, poses)
}

#[test]
fn a_steady_step_allocates_nothing_but_a_few_times_for_a_guests_call() {
    let walk_a_wolf = |sim: &mut Sim, player: &str, [x, y, z]: [f64; 3]| {
        apply(sim, Spawn::new(format!("{player}-wolf"), "wolf", [x, y, z]));
        apply(sim, Action::walk(format!("{player}-wolf"), [x + 15.5, y, z]));
    };
    assert_eq!(allocations_in_steady_steps(&mut bare(Mirror::HostWalks, &[]), walk_a_wolf), (0, 20_000));

    let give_a_fox =
        |sim: &mut Sim, player: &str, _| drop(sim.call_by(player, "pets", "select", json!({"pet": "fox"})));
    let (allocations, poses) = allocations_in_steady_steps(&mut bare(Mirror::HostWalks, &["pets"]), give_a_fox);
    assert!(allocations < 20 * 10 && poses > 19_000, "{allocations} allocations for {poses} poses");
}
