//! Holds a guest to its `time_ms`.

use std::fmt;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use wasmtime::Engine;

use super::Limits;

/// How often running wasm is made to look at the clock.
const EPOCH_LENGTH: Duration = Duration::from_millis(10);

/// A limit in milliseconds, and the error for going over it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit(u64);

impl TimeLimit {
    /// For a guest to declare itself in, if fuel is a poor measure of its time.
    pub(crate) const TO_DECLARE: Self = Self(10_000);

    pub(crate) fn of(limits: &Limits) -> Option<Self> {
        limits.time_ms.filter(|&limit| limit > 0).map(Self)
    }

    pub(crate) fn length(self) -> Duration {
        Duration::from_millis(self.0)
    }
}

impl fmt::Display for TimeLimit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "it went over its time limit of {} ms (`time_ms`)", self.0)
    }
}

impl std::error::Error for TimeLimit {}

/// Times one piece of a guest's work, less that of any guest which it asks meanwhile.
#[derive(Clone, Copy)]
pub(crate) struct Stopwatch {
    started: Instant,
    counted_before: Duration,
}

impl Stopwatch {
    /// `counted` is all the time that has been put down to guests so far.
    pub(crate) fn start(counted: Duration) -> Self {
        Self { started: Instant::now(), counted_before: counted }
    }

    pub(crate) fn read(self, counted: Duration) -> Duration {
        self.started.elapsed().saturating_sub(counted.saturating_sub(self.counted_before))
    }
}

/// Advances an engine's epoch from a thread, which starts with the first time limit and ends with the engine.
#[derive(Default)]
pub(crate) struct EpochThread(OnceLock<()>);

impl EpochThread {
    pub(crate) fn ensure_running(&self, engine: &Engine) {
        self.0.get_or_init(|| {
            let engine = engine.weak();
            let advance = move || {
                while engine.upgrade().inspect(Engine::increment_epoch).is_some() {
                    std::thread::sleep(EPOCH_LENGTH);
                }
            };
            if let Err(cause) = std::thread::Builder::new().name("epochs".into()).spawn(advance) {
                tracing::warn!("`time_ms` can't stop a guest's own loops, since no thread can be started: {cause}");
            }
        });
    }
}
