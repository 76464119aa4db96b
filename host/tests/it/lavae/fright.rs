use super::*;

fn is_panicking(sim: &Sim) -> bool {
    sim.get(PET, "panicking") == true
}

#[test]
fn haunted_it_wakes_and_runs_about_for_three_seconds() {
    let mut sim = sleeper();
    suffer(&mut sim, "haunt", json!({}));
    assert!(is_panicking(&sim) && !is_asleep(&sim));
    let track = sim.watch(3 * SECOND - 1, |sim| sim.at(PET));
    assert!(is_panicking(&sim));
    sim.wait(1);
    assert!(!is_panicking(&sim));
    let covered: f64 = track.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    assert!(covered > 15.0 && distance(HOME, sim.at(PET)) < covered - 3.0, "it covered {covered}");
    assert_eq!(clean_events(&mut sim).column(json!({"event": "haunted", "id": PET}), "success"), json!([true]));
}

#[test]
fn it_runs_about_in_a_small_room_too() {
    let mut sim = stray(json!({}), json!({}));
    sim.fill("stone", [-2, 0, -2], [2, 2, 2]);
    sim.fill("air", [-1, 0, -1], [1, 2, 1]);
    suffer(&mut sim, "haunt", json!({}));
    let track = sim.watch(3 * SECOND, |sim| sim.at(PET));
    assert!(track.windows(2).filter(|pair| pair[0] != pair[1]).count() > 20);
}

#[test]
fn a_haunting_succeeds_as_often_as_the_config_says() {
    for (chance, successes) in [(0.0, 0..=0), (0.3, 260..=340), (1.0, 1000..=1000)] {
        let mut sim = stray(json!({"haunt_chance": chance}), json!({}));
        let panics = (0..1000).filter(|_| {
            sim.set(PET, json!({"panicking": false}));
            suffer(&mut sim, "haunt", json!({}));
            is_panicking(&sim)
        });
        let panics = panics.count();
        let trace = clean_events(&mut sim);
        assert!(successes.contains(&panics), "{panics} at {chance}");
        let told = [true, false].map(|success| trace.count(json!({"event": "haunted", "success": success})));
        assert_eq!(told, [panics, 1000 - panics]);
    }
}

#[test]
fn a_panic_ends_on_time_however_it_began_and_whatever_befalls_the_guest() {
    let causes: [fn(&mut Sim); 2] =
        [|sim| suffer(sim, "haunt", json!({})), |sim| sim.set(PET, json!({"panicking": true}))];
    for (cause, upset) in causes.into_iter().flat_map(|cause| UPSETS.map(|upset| (cause, upset))) {
        let mut sim = ember(json!({}));
        cause(&mut sim);
        sim.wait(SECOND);
        upset(&mut sim);
        assert_eq!(sim.watch(3 * SECOND, is_panicking).iter().position(|panicking| !panicking), Some(39));
    }
}
