use super::*;

#[track_caller]
fn assert_glows_at(sim: &Sim, hunger: f64) {
    let share = hunger / 100.0;
    assert_close(sim.number(PET, "heat"), 15.0 + 85.0 * share);
    assert_close(sim.number(PET, "light_radius"), 0.33 + 0.67 * share);
    assert_close(sim.number(PET, "light_intensity"), 0.25 + 0.5 * share);
    assert_eq!(sim.get(PET, "light_colour"), json!([235, 121, 12]));
}

#[test]
fn heat_and_light_follow_hunger_however_it_changes() {
    for hunger in [0.0, 12.5, 50.0, 100.0] {
        assert_glows_at(&ember(json!({"hunger": hunger})), hunger);
        let mut sim = ember(json!({"hunger": 33}));
        sim.set(PET, json!({"hunger": hunger}));
        assert_glows_at(&sim, hunger);
    }
    let mut sim = ember(json!({"hunger": 40, "inventory": {"ash": 1}}));
    for _ in 0..4 {
        sim.wait(SECOND);
        assert_glows_at(&sim, sim.number(PET, "hunger"));
    }
}

#[test]
fn each_status_includes_its_upper_threshold_and_inspect_returns_it() {
    let mut sim = ember(json!({}));
    for (hungers, status) in
        [([0.0, 25.0], "STARVING"), ([25.01, 50.0], "HUNGRY"), ([50.01, 75.0], "CONTENT"), ([75.01, 100.0], "GENERIC")]
    {
        for hunger in hungers {
            sim.set(PET, json!({"hunger": hunger}));
            assert_eq!(sim.get(PET, "status"), status, "at {hunger}");
            assert_eq!(sim.call("lavae", "inspect", json!({"pet": PET})).unwrap(), status);
        }
    }
    assert_fails(sim.call("lavae", "inspect", json!({"pet": "ana"})), "`ana` isn't a living Lavae");
    assert_fails(sim.call("lavae", "inspect", json!({"pet": "soot"})), "there is no Lavae `soot`");
}

#[test]
fn hunger_falls_in_steps_of_a_second_and_is_gone_in_960() {
    let mut sim = ember(json!({}));
    sim.wait(SECOND - 1);
    assert_close(sim.number(PET, "hunger"), 100.0);
    sim.wait(1);
    assert_close(sim.number(PET, "hunger"), 100.0 - 100.0 / 960.0);
    for (second, before, after) in
        [(240, "GENERIC", "CONTENT"), (480, "CONTENT", "HUNGRY"), (720, "HUNGRY", "STARVING")]
    {
        sim.wait(second * SECOND - 1 - sim.host.now());
        assert_eq!(sim.get(PET, "status"), before);
        sim.wait(1);
        assert_eq!(sim.get(PET, "status"), after);
    }
    sim.wait(240 * SECOND - 1);
    assert!(sim.number(PET, "hunger") > 0.0);
    sim.wait(1);
    assert_eq!((sim.number(PET, "hunger"), sim.number(PET, "health")), (0.0, 250.0));
}

#[test]
fn hunger_falls_in_its_sleep_too() {
    let mut sim = sleeper();
    let before = sim.number(PET, "hunger");
    sim.wait(96 * SECOND);
    assert!(is_asleep(&sim));
    assert_close(sim.number(PET, "hunger"), before - 10.0);
}

#[test]
fn it_starves_at_one_health_a_second_and_drops_what_it_held() {
    let mut sim = ember(json!({"hunger": 0, "inventory": {"stick": 1}}));
    sim.wait(10 * SECOND);
    assert_close(sim.number(PET, "health"), 240.0);
    sim.wait(240 * SECOND - 1);
    assert!(sim.exists(PET));
    sim.wait(1);
    let trace = clean_events(&mut sim);
    assert_eq!(trace.column(json!({"event": "remove", "id": PET}), "reason"), json!(["died"]));
    let dropped = trace.column(json!({"event": "spawn", "kind": "item"}), "id");
    assert_eq!(sim.get(dropped[0].as_str().unwrap(), "item"), "stick");
}

#[test]
fn fire_does_not_hurt_it_and_a_blow_does() {
    let mut sim = ember(json!({}));
    sim.fill("fire", [0, 0, 0], [0, 0, 0]);
    suffer(&mut sim, "ignite", json!({}));
    for cause in ["fire", "Fire", "lava"] {
        suffer(&mut sim, "damage", json!({"cause": cause, "amount": 30}));
    }
    sim.wait(10 * SECOND);
    assert_close(sim.number(PET, "health"), 250.0);
    suffer(&mut sim, "damage", json!({"who": "ana", "amount": 30}));
    assert_close(sim.number(PET, "health"), 220.0);
}
