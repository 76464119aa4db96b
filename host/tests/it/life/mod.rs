//! The living pets, through the real guest.

mod additions;
mod chaos;
mod company;
mod config;
mod crowds;
mod endurance;
mod lending;
mod meals;
mod orders;
mod parrots;
mod pastimes;
mod petting;
mod reasons;
mod recovery;
mod safety;
mod sleep;
mod toilet;
mod tour;
mod walks;

use petwright::{Host, Limits};

use crate::support::*;

const SECOND: u64 = 20;
/// The time between a pet's turns.
const TURN: u64 = 5;
const ORIGIN: [f64; 3] = [0.5, 0.0, 0.5];
const PET: &str = "pet";

/// Ana, a little way from the origin on open grass, with no pets yet.
fn yard_with(seed: u64, config: Value) -> Sim {
    let builder = Host::builder().seed(seed).world("overworld", "grass").world("nether", "netherrack");
    let mut sim = Sim { host: builder.guest(built_in("life"), config).build().unwrap() };
    sim.spawn("ana", "player", [0.5, 0.0, 3.5], json!({}));
    sim
}

fn yard() -> Sim {
    yard_with(0, json!({}))
}

/// A yard with one pet, at the origin.
fn with_pet(kind: &str, attributes: Value) -> Sim {
    let mut sim = yard();
    sim.adopt(PET, kind, ORIGIN, attributes);
    sim
}

fn floor([x, y, z]: [i32; 3]) -> [f64; 3] {
    [f64::from(x) + 0.5, y.into(), f64::from(z) + 0.5]
}

/// Names in a row, for comparing with what a pet did.
fn words(text: &str) -> Vec<&str> {
    text.split(' ').collect()
}

impl Trace {
    fn activities(&self, pet: &str) -> Vec<&str> {
        let changes = self.all(json!({"event": "activity", "id": pet}));
        changes.into_iter().map(|change| change["activity"].as_str().unwrap()).collect()
    }

    /// Leaving out the plain ones.
    fn deeds(&self, pet: &str) -> Vec<&str> {
        self.activities(pet).into_iter().filter(|name| !["idle", "go", "follow"].contains(name)).collect()
    }

    fn sounds(&self, sound: &str) -> usize {
        self.count(json!({"event": "sound", "sound": sound}))
    }

    fn messages(&self, key: &str) -> Vec<&str> {
        self.all(json!({"event": "message", "key": key})).into_iter().map(|it| it["text"].as_str().unwrap()).collect()
    }
}

impl Sim {
    #[track_caller]
    fn adopt(&mut self, id: &str, kind: &str, at: [f64; 3], mut attributes: Value) {
        attributes.as_object_mut().unwrap().entry("owner").or_insert("ana".into());
        self.spawn(id, kind, at, attributes);
    }

    #[track_caller]
    fn furnish(&mut self, block: &str, at: [i32; 3], state: Value) {
        self.act(json!({"do": "place", "block": block, "at": at, "state": state}));
    }

    fn put_down(&mut self, block: &str, at: [i32; 3]) {
        self.fill(block, at, at);
    }

    fn full_bowl(&mut self, block: &str, at: [i32; 3]) {
        self.furnish(block, at, json!({"servings": 4}));
    }

    /// A room round the origin, with a plank floor and a closed door at [4, 0, 0].
    fn build_room(&mut self) {
        self.fill("planks", [-4, -1, -4], [4, 3, 4]);
        self.fill("air", [-3, 0, -3], [3, 2, 3]);
        self.fill("door", [4, 0, 0], [4, 1, 0]);
    }

    /// Shuts a cell in glass.
    fn wall_off(&mut self, [x, y, z]: [i32; 3]) {
        self.fill("glass", [x - 1, y, z - 1], [x + 1, y + 2, z + 1]);
        self.put_down("air", [x, y, z]);
    }

    fn ana_uses(&mut self, item: Option<&str>, on: Value) {
        self.set("ana", json!({"holding": item}));
        self.act(json!({"do": "use", "who": "ana", "on": on}));
    }

    fn ana_walks(&mut self, to: [f64; 3]) {
        self.act(json!({"do": "walk", "who": "ana", "to": to}));
    }

    fn set_time(&mut self, time: &str) {
        self.act(json!({"do": "world", "time": time}));
    }

    fn hit(&mut self, pet: &str) {
        self.act(json!({"do": "attempt", "what": "damage", "who": "ana", "target": pet, "amount": 0.5}));
    }

    fn status(&mut self, pet: &str) -> Value {
        self.call("life", "status", json!({"pet": pet})).unwrap()
    }

    fn does(&self, pet: &str, activity: &str) -> bool {
        self.get(pet, "activity") == activity
    }

    /// Waits for a pet to take up an activity, and returns how many ticks that took.
    #[track_caller]
    fn until(&mut self, pet: &str, activity: &str, seconds: u64) -> u64 {
        let start = self.host.now();
        while !self.does(pet, activity) {
            let waited = self.host.now() - start;
            assert!(waited < seconds * SECOND, "no `{activity}`: at {:?}, {}", self.at(pet), self.status(pet));
            self.wait(1);
        }
        self.host.now() - start
    }

    #[track_caller]
    fn keeps_on(&mut self, pet: &str, activity: &str, seconds: u64) {
        for _ in 0..seconds * SECOND / TURN {
            self.wait(TURN);
            assert!(self.does(pet, activity), "it left off `{activity}`: {}", self.status(pet));
        }
    }

    /// Lets time pass, and returns all that has happened since events were last taken. Nothing may have gone wrong.
    #[track_caller]
    fn after(&mut self, seconds: u64) -> Trace {
        self.wait(seconds * SECOND);
        let trace = self.events();
        assert_eq!(trace.all(json!({"event": "log"})), Vec::<&Value>::new());
        assert_eq!(trace.all(json!({"state": "faulted"})), Vec::<&Value>::new());
        trace
    }

    /// Traps the guest on its next turn, by leaving it no fuel for that one.
    fn trap_guest(&mut self) {
        self.wait(TURN - 1 - self.host.now() % TURN);
        let mut starved = Limits::default();
        starved.fuel = 10;
        self.host.set_limits("life", starved);
        // It can't start again either, on the next two ticks.
        self.wait(3);
        self.host.set_limits("life", Limits::default());
        assert_eq!(self.events().count(json!({"state": "quarantined"})), 1);
        self.wait(60 * SECOND);
        assert_eq!(self.events().count(json!({"state": "restarted"})), 1);
    }
}

/// A named thing to do to a running world.
type Upset = (&'static str, fn(&mut Sim));

/// Each way in which the guest loses its memory of a pet near the origin.
const MEMORY_LOSSES: [Upset; 5] = [
    ("reload", |sim| sim.host.reload(built_in("life")).unwrap()),
    ("trap", Sim::trap_guest),
    ("restart", |sim| restart(sim, false)),
    ("crash", |sim| restart(sim, true)),
    ("chunk", |sim| {
        [false, true].into_iter().for_each(|loaded| sim.act(json!({"do": "chunk", "at": ORIGIN, "loaded": loaded})))
    }),
];

fn restart(sim: &mut Sim, crash: bool) {
    sim.act(json!({"do": "restart", "crash": crash}));
    sim.act(json!({"do": "join", "who": "ana"}));
}
