//! What the tests share: compiled guests, and two ways to drive a host.

#[path = "../../build/wasm.rs"]
mod wasm;

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex};

use petwright::scenario::{Outcome, Runner};
use petwright::{Action, Call, Compiler, Error, Event, Host, Plugin};
use proptest::test_runner::{Config, RngSeed};
pub use serde_json::{Value, json};

pub static COMPILER: LazyLock<Compiler> = LazyLock::new(|| Compiler::with_cache(Some(&cache())).unwrap());

pub fn cache() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}

pub fn built_in(name: &str) -> Plugin {
    COMPILER.built_in(name).unwrap()
}

/// The `.wasm` of a guest in this workspace that isn't built in.
pub fn wasm_of(package: &str) -> PathBuf {
    static BUILT: Mutex<Vec<(String, PathBuf)>> = Mutex::new(Vec::new());
    let mut built = BUILT.lock().unwrap();
    if !built.iter().any(|(known, _)| known == package) {
        let folder = wasm::build(workspace(), &Path::new(env!("OUT_DIR")).join("guests"), &[package.into()]);
        built.push((
            package.into(),
            folder.unwrap_or_else(|error| panic!("{error}")).join(package.replace('-', "_") + ".wasm"),
        ));
    }
    built.iter().find(|(known, _)| known == package).unwrap().1.clone()
}

/// A test guest's bytes, with this part written into them.
pub fn bytes_playing(package: &str, part: &Value) -> Vec<u8> {
    let mut bytes = std::fs::read(wasm_of(package)).unwrap();
    let start = bytes.windows(12).position(|window| window == b"@@part@@{}  ").unwrap() + 8;
    let part = part.to_string();
    bytes[start..start + part.len()].copy_from_slice(part.as_bytes());
    bytes
}

pub fn puppet(part: Value) -> Plugin {
    COMPILER.compile(&bytes_playing("puppet", &part)).unwrap()
}

/// A guest with this manifest, that makes these calls as it starts. Its command `obey` takes more of them.
pub fn try_modder(manifest: Value, opening: Value) -> Result<Plugin, Error> {
    COMPILER.compile(&bytes_playing("modder", &json!({"manifest": manifest, "opening": opening})))
}

#[track_caller]
pub fn modder(manifest: Value, opening: Value) -> Plugin {
    try_modder(manifest, opening).unwrap()
}

/// An object with some keys added or replaced.
pub fn with(mut object: Value, changes: Value) -> Value {
    object.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    object
}

pub fn runner() -> Runner {
    Runner::new(COMPILER.clone())
}

pub fn play_with(runner: &mut Runner, scenario: &Value) -> (Outcome, Trace) {
    let run = runner.read("test.json", format!("{scenario:#}").as_bytes()).unwrap_or_else(|error| panic!("{error}"));
    let mut events = Vec::new();
    (run.play(&mut events), Trace(events.iter().map(Event::to_json).collect()))
}

/// Plays a scenario that must pass, with no guest logging an error.
#[track_caller]
pub fn check(scenario: Value) -> Trace {
    let (outcome, trace) = play_with(&mut runner(), &scenario);
    assert!(outcome.passed(), "{outcome:#?}");
    assert_eq!(trace.all(json!({"event": "log", "level": "error"})), Vec::<&Value>::new());
    trace
}

#[derive(Debug, Default, PartialEq)]
pub struct Trace(pub Vec<Value>);

impl Trace {
    /// The lines that have each of these keys and values.
    pub fn all(&self, keys: Value) -> Vec<&Value> {
        self.0.iter().filter(|line| keys.as_object().unwrap().iter().all(|(key, value)| line[key] == *value)).collect()
    }

    pub fn count(&self, keys: Value) -> usize {
        self.all(keys).len()
    }

    /// One key of each such line.
    pub fn column(&self, keys: Value, key: &str) -> Value {
        self.all(keys).into_iter().map(|line| line[key].clone()).collect()
    }
}

/// A host driven step by step, for what a scenario can't say.
pub struct Sim {
    pub host: Host,
}

impl Sim {
    pub fn new(guests: impl IntoIterator<Item = (Plugin, Value)>) -> Self {
        let builder = Host::builder().world("overworld", "grass").world("nether", "netherrack").world("void", "none");
        Self {
            host: guests
                .into_iter()
                .fold(builder, |builder, (plugin, config)| builder.guest(plugin, config))
                .build()
                .unwrap(),
        }
    }

    pub fn try_act(&mut self, step: Value) -> Result<(), Error> {
        self.host.apply(&Action::from_json(step)?).map(drop)
    }

    #[track_caller]
    pub fn act(&mut self, step: Value) {
        self.try_act(step).unwrap();
    }

    #[track_caller]
    pub fn spawn(&mut self, id: &str, kind: &str, at: [f64; 3], mut attributes: Value) {
        attributes
            .as_object_mut()
            .unwrap()
            .extend(json!({"do": "spawn", "id": id, "kind": kind, "at": at}).as_object().unwrap().clone());
        self.act(attributes);
    }

    #[track_caller]
    pub fn set(&mut self, who: &str, to: Value) {
        self.act(json!({"do": "set", "who": who, "to": to}));
    }

    #[track_caller]
    pub fn fill(&mut self, block: &str, at: [i32; 3], to: [i32; 3]) {
        self.act(json!({"do": "place", "block": block, "at": at, "to": to}));
    }

    pub fn call(&mut self, guest: &str, command: &str, args: Value) -> Result<Value, Error> {
        self.host.call(&Call::new(guest, command, args))
    }

    pub fn call_by(&mut self, player: &str, guest: &str, command: &str, args: Value) -> Result<Value, Error> {
        let mut call = Call::new(guest, command, args);
        call.by = Some(player.into());
        self.host.call(&call)
    }

    pub fn call_as(&mut self, owner: &str, guest: &str, command: &str, args: Value) -> Result<Value, Error> {
        let mut call = Call::new(guest, command, args);
        call.owner = Some(owner.into());
        self.host.call(&call)
    }

    /// Gives a guest this little fuel, or with `None` the usual amount.
    pub fn ration(&mut self, guest: &str, fuel: Option<u64>) {
        let mut limits = petwright::Limits::default();
        limits.fuel = fuel.unwrap_or(limits.fuel);
        self.host.set_limits(guest, limits);
    }

    pub fn wait(&mut self, ticks: u64) {
        (0..ticks).for_each(|_| self.host.tick());
    }

    /// Ticks, and reads something after each.
    pub fn watch<T>(&mut self, ticks: u64, read: impl Fn(&Self) -> T) -> Vec<T> {
        (0..ticks).map(|_| (self.host.tick(), read(self)).1).collect()
    }

    /// The events since this was last called.
    pub fn events(&mut self) -> Trace {
        Trace(self.host.take_events().iter().map(Event::to_json).collect())
    }

    pub fn exists(&self, id: &str) -> bool {
        self.host.state(id).is_some()
    }

    #[track_caller]
    pub fn get(&self, id: &str, key: &str) -> Value {
        self.host.state(id).unwrap_or_else(|| panic!("`{id}` isn't there")).get(key).cloned().unwrap_or_default()
    }

    #[track_caller]
    pub fn number(&self, id: &str, key: &str) -> f64 {
        self.get(id, key).as_f64().unwrap()
    }

    #[track_caller]
    pub fn at(&self, id: &str) -> [f64; 3] {
        serde_json::from_value(self.get(id, "at")).unwrap()
    }

    #[track_caller]
    pub fn apart(&self, a: &str, b: &str) -> f64 {
        distance(self.at(a), self.at(b))
    }
}

pub fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

#[track_caller]
pub fn assert_fails<T: std::fmt::Debug>(outcome: Result<T, Error>, text: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(text), "`{text}` isn't in: {error}");
}

pub fn in_a_tokio_task<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(runtime.spawn(async { work() })).unwrap()
}
