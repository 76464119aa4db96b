//! The Lavae, through the real guest.

mod config;
mod food;
mod fright;
mod heat;
mod hunger;
mod lifetime;
mod movement;
mod petting;
mod sleep;

use crate::support::*;

const HOME: [f64; 3] = [0.5, 0.0, 0.5];
const PET: &str = "ember";
const SECOND: u64 = 20;
/// The longest that a Lavae goes between tests of whether to sleep or wake.
const LONGEST_PERIOD: u64 = 6 * SECOND;

/// The point this far east of where Ember is spawned.
fn east(distance: f64) -> [f64; 3] {
    [0.5 + distance, 0.0, 0.5]
}

fn empty_world(config: Value) -> Sim {
    Sim::new([(built_in("lavae"), config)])
}

/// Ember, with Ana, her leader, two blocks east.
fn ember_under(config: Value, mut attributes: Value) -> Sim {
    let mut sim = empty_world(config);
    sim.spawn("ana", "player", east(2.0), json!({}));
    attributes["owner"] = "ana".into();
    sim.spawn(PET, "lavae", HOME, attributes);
    sim
}

fn ember(attributes: Value) -> Sim {
    ember_under(json!({}), attributes)
}

/// Ember, who is nobody's, and so stays where she is.
fn stray(config: Value, attributes: Value) -> Sim {
    let mut sim = empty_world(config);
    sim.spawn(PET, "lavae", HOME, attributes);
    sim
}

fn sleeper() -> Sim {
    let mut sim = ember(json!({}));
    set_sky(&mut sim, json!({"time": "night"}));
    sim.wait(LONGEST_PERIOD);
    assert!(is_asleep(&sim));
    sim
}

fn is_asleep(sim: &Sim) -> bool {
    sim.get(PET, "asleep") == true
}

fn set_sky(sim: &mut Sim, mut sky: Value) {
    sky["do"] = "world".into();
    sim.act(sky);
}

fn move_ana(sim: &mut Sim, to: [f64; 3]) {
    sim.act(json!({"do": "teleport", "who": "ana", "to": to}));
}

/// Something is tried on Ember.
fn suffer(sim: &mut Sim, what: &str, mut details: Value) {
    (details["do"], details["what"], details["target"]) = ("attempt".into(), what.into(), PET.into());
    sim.act(details);
}

/// The ways in which the guest can lose its memory.
const UPSETS: [fn(&mut Sim); 5] = [
    |sim| sim.host.reload(built_in("lavae")).unwrap(),
    |sim| restart(sim, false),
    |sim| restart(sim, true),
    |sim| {
        sim.host.unload("lavae").unwrap();
        sim.host.load(built_in("lavae"), json!({})).unwrap();
    },
    |sim| {
        let at = sim.at(PET);
        sim.act(json!({"do": "chunk", "at": at, "loaded": false}));
        sim.act(json!({"do": "chunk", "at": at, "loaded": true}));
    },
];

fn restart(sim: &mut Sim, crash: bool) {
    sim.act(json!({"do": "restart", "crash": crash}));
    if sim.exists("ana") {
        sim.act(json!({"do": "join", "who": "ana"}));
    }
}

#[track_caller]
fn assert_close(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 1e-5, "{found} isn't {wanted}");
}

/// The events so far, in which the guest has logged no error and never faulted.
#[track_caller]
fn clean_events(sim: &mut Sim) -> Trace {
    let trace = sim.events();
    for trouble in [json!({"event": "log", "level": "error"}), json!({"event": "guest", "state": "faulted"})] {
        assert_eq!(trace.all(trouble), Vec::<&Value>::new());
    }
    trace
}
