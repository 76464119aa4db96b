use super::*;

type Change = fn(&mut Sim);

/// Whether a Lavae at night falls asleep while this is kept so.
fn falls_asleep(change: Change) -> bool {
    let mut sim = ember(json!({}));
    set_sky(&mut sim, json!({"time": "night"}));
    sleeps_after_a_period_of(&mut sim, change)
}

fn stays_asleep(change: Change) -> bool {
    sleeps_after_a_period_of(&mut sleeper(), change)
}

fn sleeps_after_a_period_of(sim: &mut Sim, change: Change) -> bool {
    for _ in 0..LONGEST_PERIOD {
        change(sim);
        sim.wait(1);
    }
    clean_events(sim);
    is_asleep(sim)
}

/// These keep it awake, and wake it.
const DISTURBANCES: [(&str, Change); 8] = [
    ("day", |sim| set_sky(sim, json!({"time": "day"}))),
    ("targeted", |sim| suffer(sim, "target", json!({"who": "ana"}))),
    ("damaged", |sim| suffer(sim, "damage", json!({"amount": 0.1}))),
    ("burning", |sim| sim.set(PET, json!({"burning": true}))),
    ("leader offline", |sim| sim.set("ana", json!({"online": false}))),
    ("leader dead", |sim| sim.set("ana", json!({"health": 0}))),
    ("leader in another world", |sim| sim.act(json!({"do": "teleport", "who": "ana", "to": HOME, "world": "nether"}))),
    ("starving", |sim| sim.set(PET, json!({"hunger": 25}))),
];

#[test]
fn each_disturbance_keeps_it_awake_and_wakes_it() {
    assert!(falls_asleep(|_| ()) && stays_asleep(|_| ()));
    for (name, change) in DISTURBANCES {
        assert!(!falls_asleep(change) && !stays_asleep(change), "{name}");
    }
}

#[test]
fn it_sleeps_just_above_starving() {
    let peckish: Change = |sim| sim.set(PET, json!({"hunger": 25.2}));
    assert!(falls_asleep(peckish) && stays_asleep(peckish));
}

#[test]
fn it_falls_asleep_within_7_of_its_leader_and_wakes_beyond_14() {
    assert!(falls_asleep(|sim| move_ana(sim, east(7.0))));
    assert!(!falls_asleep(|sim| move_ana(sim, east(7.01))));
    assert!(stays_asleep(|sim| move_ana(sim, east(14.0))));
    assert!(!stays_asleep(|sim| move_ana(sim, [sim.at(PET)[0] + 14.01, 0.0, 0.5])));
}

#[test]
fn a_full_moon_keeps_it_up_but_does_not_wake_it() {
    let full_moon: Change = |sim| set_sky(sim, json!({"moon": "full"}));
    assert!(!falls_asleep(full_moon) && stays_asleep(full_moon));
}

#[test]
fn it_does_not_fall_asleep_in_a_panic() {
    let mut sim =
        ember_under(json!({"fright": {"panic_lasts": "20s"}, "sleep": {"within": 200, "wake_beyond": 200}}), json!({}));
    set_sky(&mut sim, json!({"time": "night"}));
    suffer(&mut sim, "haunt", json!({}));
    assert!(!sim.watch(20 * SECOND - 1, is_asleep).contains(&true));
    sim.wait(LONGEST_PERIOD);
    assert!(is_asleep(&sim));
}

#[test]
fn damage_wakes_it_at_once_unless_it_is_harmless() {
    let mut sim = sleeper();
    assert_eq!(sim.get(PET, "pose"), "sleep");
    suffer(&mut sim, "damage", json!({"cause": "fire", "amount": 5}));
    sim.act(json!({"do": "attempt", "what": "damage", "who": PET, "target": "ana"}));
    assert!(is_asleep(&sim));
    suffer(&mut sim, "damage", json!({"who": "ana"}));
    assert_eq!((is_asleep(&sim), sim.get(PET, "pose")), (false, json!("stand")));
}

#[test]
fn a_fight_lasts_five_seconds() {
    let mut sim = ember_under(json!({"sleep": {"period": 1, "variance": 0}}), json!({}));
    set_sky(&mut sim, json!({"time": "night"}));
    suffer(&mut sim, "target", json!({"who": "ana"}));
    assert_eq!(sim.watch(6 * SECOND, is_asleep).iter().position(|&asleep| asleep), Some(5 * SECOND as usize - 1));
}

#[test]
fn each_draws_its_own_period_evenly_from_two_to_six_seconds_and_keeps_it() {
    let mut sim = ember(json!({}));
    set_sky(&mut sim, json!({"time": "night"}));
    sim.wait(37);
    let litter: Vec<_> = (0..400).map(|index| format!("spark{index}")).collect();
    litter.iter().for_each(|id| sim.spawn(id, "lavae", HOME, json!({"owner": "ana"})));
    let sleepers = |sim: &Sim| litter.iter().map(|id| sim.get(id, "asleep") == true).collect::<Vec<_>>();
    let mut history = sim.watch(LONGEST_PERIOD, sleepers);
    set_sky(&mut sim, json!({"time": "day"}));
    history.extend(sim.watch(LONGEST_PERIOD, sleepers));

    let mut quarters = [0; 4];
    for index in 0..litter.len() {
        let period = 1 + history.iter().position(|asleep| asleep[index]).unwrap();
        let woke = 2 + history.iter().rposition(|asleep| asleep[index]).unwrap();
        assert!((40..=120).contains(&period));
        assert_eq!(woke, (120 / period + 1) * period);
        quarters[((period - 40) / 20).min(3)] += 1;
    }
    assert!(quarters.iter().all(|count| (70..=130).contains(count)), "{quarters:?}");
}
