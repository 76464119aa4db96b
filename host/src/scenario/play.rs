//! A scenario that is ready to play, and what its caller is told as it plays.

use std::num::NonZeroU64;

use super::builds::BuildFile;
use super::control::ReportKind;
use super::format::{Scenario, Step};
use super::guests::ScenarioGuests;
use super::step_player::{Caller, StepPlayer};
use super::subject::Subject;
use crate::mods::ModChoice;
use crate::{Event, Host, Profile, Snapshot, Stopped};

/// A scenario that has been checked, with its host started.
///
/// It can be played only once. Ask the [`Runner`](super::Runner) for another to play the scenario again.
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::Runner;
///
/// let scenario = br#"{
///     "guests": [],
///     "entities": [{"id": "ana", "kind": "player"}],
///     "steps": [
///         {"do": "walk", "who": "ana", "to": [4, 0, 0]},
///         {"do": "expect", "who": "ana", "near": [4, 0, 0], "within": "5s"}
///     ]
/// }"#;
/// let run = Runner::new(Compiler::new()?).read("stroll.json", scenario)?;
/// assert_eq!(run.name(), "stroll");
/// assert_eq!(run.most_ticks(), 100);
/// assert!(run.play(&mut ()).passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Run {
    pub(super) name: String,
    pub(super) host: Host,
    pub(super) scenario: Scenario,
    pub(super) guests: ScenarioGuests,
    pub(super) mods: Option<ModChoice>,
    pub(crate) snapshot: Option<Snapshot>,
    /// Its worlds' `builds`, in order.
    pub(crate) build_files: Vec<BuildFile>,
    pub(super) states: Option<NonZeroU64>,
}

/// Follows a run as it goes.
///
/// Each method does nothing by default. `()` observes nothing, and a `Vec<Event>` collects the trace.
///
/// ```
/// use petwright::scenario::{Observer, Runner};
/// use petwright::{Compiler, Event};
///
/// struct SpawnCounter(usize);
///
/// impl Observer for SpawnCounter {
///     fn event(&mut self, event: &Event) {
///         if event.name() == "spawn" {
///             self.0 += 1;
///         }
///     }
/// }
///
/// let scenario = br#"{"guests": [], "steps": [{"do": "spawn", "id": "rex", "kind": "wolf"}]}"#;
/// let mut spawns = SpawnCounter(0);
/// Runner::new(Compiler::new()?).read("rex.json", scenario)?.play(&mut spawns);
/// assert_eq!(spawns.0, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Observer {
    /// A line of the trace.
    fn event(&mut self, _event: &Event) {}

    /// An expectation was settled, or a step could not be done.
    fn step(&mut self, _report: &StepReport) {}

    /// A tick has passed.
    fn tick(&mut self) {}

    /// The host as it stands before each step and after each tick, once the events so far have been told.
    fn look(&mut self, _host: &Host) {}

    /// The host as it stands after the last step, before it is stopped.
    fn last_look(&mut self, _host: &Host) {}

    /// What each guest cost over all the steps.
    fn profiles(&mut self, _profiles: &[Profile]) {}

    /// The host has stopped, and its last events have been told.
    fn stopped(&mut self, _stopped: &Stopped) {}
}

impl Observer for () {}

/// Collects the trace.
impl Observer for Vec<Event> {
    fn event(&mut self, event: &Event) {
        self.push(event.clone());
    }
}

/// How one step went.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StepReport {
    /// Its place among the steps, from 1. For an entry of `always`, that of the step that was being played.
    pub step: usize,
    /// The clock when it was settled.
    pub tick: u64,
    /// What it asked for.
    pub wanted: String,
    /// What there was instead, if it failed.
    pub found: Option<String>,
    pub(crate) subject: Subject,
    pub(crate) kind: ReportKind,
}

/// How a run went.
///
/// A run with no `failures` may still have a guest's fault or a lost write, so ask [`Self::passed`].
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::Runner;
///
/// let scenario = br#"{
///     "guests": [],
///     "entities": [{"id": "ana", "kind": "player"}],
///     "steps": [
///         {"do": "expect", "who": "ana", "exists": false},
///         {"do": "expect", "who": "ana"}
///     ]
/// }"#;
/// let outcome = Runner::new(Compiler::new()?).read("ana.json", scenario)?.play(&mut ());
/// assert!(!outcome.passed());
/// assert_eq!(outcome.held, 1);
/// assert_eq!(outcome.failures[0].wanted, "ana isn't there");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many expectations held.
    pub held: usize,
    /// The expectations that didn't, and the step that ended the run if one couldn't be done.
    pub failures: Vec<StepReport>,
    /// The guests' faults that no `expect-event` matched.
    pub faults: Vec<Event>,
    /// How many writes never reached the store.
    pub unsaved: usize,
    /// The clock at the end.
    pub ticks: u64,
}

impl Outcome {
    /// Whether everything held, and was saved.
    pub fn passed(&self) -> bool {
        self.failures.is_empty() && self.faults.is_empty() && self.unsaved == 0
    }
}

impl Run {
    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The most ticks that it could take.
    pub fn most_ticks(&self) -> u64 {
        self.scenario.steps.iter().map(Step::most_ticks).sum()
    }

    /// Plays every step, and stops the host. It goes on past a failed expectation, but not past a
    /// step that couldn't be done.
    pub fn play(self, observer: &mut dyn Observer) -> Outcome {
        StepPlayer::new(self.host, &self.scenario, &self.guests, self.states, Caller::Observer(observer)).play().0
    }
}
