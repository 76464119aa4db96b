//! Playing one scenario, and seeing whether and how it fails.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use petwright::internal::search::{self, Controller, ReportKind, kind_of};
use petwright::scenario::{Observer, Run, Runner, StepReport};
use petwright::{Event, Host, InputError};
use serde_json::Value;

use super::failure::Failure;
use super::source::Source;
use super::step_log::StepLog;
use crate::feed::text_field;

/// What keeps a shorter scenario from failing for a duller reason, such as that the pet was never there.
#[derive(Clone, Copy, Default)]
pub struct Circumstances {
    subject_is_there: bool,
    other_is_there: bool,
    subject_was_there: bool,
    pub has_held: bool,
}

impl Circumstances {
    pub fn are_like(self, original: Self) -> bool {
        self.subject_is_there == original.subject_is_there
            && self.other_is_there == original.other_is_there
            && (self.subject_was_there || !original.subject_was_there)
            && (self.has_held || !original.has_held)
    }
}

/// A scenario that was played as far as a failure.
pub struct Reproduction {
    pub failure: Failure,
    pub circumstances: Circumstances,
    /// Its steps up to there, as they turned out: see [`StepLog::as_played`].
    pub steps: Vec<Value>,
}

/// What is needed to play many scenarios.
#[derive(Clone)]
pub struct Trials {
    runner: Runner,
    /// What errors call them.
    file: PathBuf,
    is_interrupted: Arc<AtomicBool>,
}

impl Trials {
    pub fn new(runner: Runner, file: &Path, is_interrupted: Arc<AtomicBool>) -> Self {
        Self { runner, file: file.into(), is_interrupted }
    }

    pub fn is_interrupted(&self) -> bool {
        self.is_interrupted.load(Ordering::Relaxed)
    }

    pub fn start(&mut self, source: &Source) -> Result<Run, InputError> {
        self.runner.read(&self.file, &source.to_bytes())
    }

    /// The first thing that `run` would fail it for.
    pub fn first_failure(&mut self, source: &Source) -> Result<Option<Failure>, InputError> {
        let run = self.start(source)?;
        let mut watcher = Watcher::new(self, None);
        let (outcome, _) = search::play(run, &mut watcher);
        let step = outcome.failures.first().filter(|_| watcher.has_step_failed);
        let fault = outcome.faults.first().filter(|fault| step.is_none_or(|step| fault.tick() <= step.tick));
        Ok(fault.and_then(|fault| Failure::of_event(fault, false)).or_else(|| Failure::of_report(step?)))
    }

    /// `None` if it is unusable, or doesn't fail in this way.
    pub fn reproduce(&mut self, source: &Source, failure: &Failure) -> Option<Reproduction> {
        let run = self.start(source).ok()?;
        let mut watcher = Watcher::new(self, Some(failure));
        let (_, lengths) = search::play(run, &mut watcher);
        let failure = watcher.found?;
        let steps = watcher.log.as_played(source.steps(), &lengths, &failure);
        Some(Reproduction { failure, circumstances: watcher.circumstances, steps })
    }
}

/// Ends a run at the failure that is sought, or with none, where `run` would.
struct Watcher<'a> {
    trials: &'a Trials,
    sought: Option<&'a Failure>,
    found: Option<Failure>,
    circumstances: Circumstances,
    /// Whether `run` would have ended by now, at a step that couldn't be done.
    is_halted: bool,
    /// An expectation that fails only because it is cut short doesn't count.
    has_step_failed: bool,
    is_stopping: bool,
    spawned: HashSet<String>,
    log: StepLog,
}

impl<'a> Watcher<'a> {
    fn new(trials: &'a Trials, sought: Option<&'a Failure>) -> Self {
        Self {
            trials,
            sought,
            found: None,
            circumstances: Circumstances::default(),
            is_halted: false,
            has_step_failed: false,
            is_stopping: false,
            spawned: HashSet::new(),
            log: StepLog::default(),
        }
    }

    fn consider(&mut self, failure: Option<Failure>) {
        if !self.should_stop() {
            self.found = failure.filter(|failure| self.sought.is_some_and(|sought| sought.is_like(failure)));
        }
    }
}

impl Observer for Watcher<'_> {
    fn event(&mut self, event: &Event) {
        if event.name() == "spawn" {
            self.spawned.insert(text_field(event.fields(), "id").into());
        }
        self.consider(Failure::of_event(event, self.is_stopping));
    }

    fn step(&mut self, report: &StepReport) {
        self.has_step_failed |= report.found.is_some() && !self.should_stop();
        self.log.note(report);
        self.circumstances.has_held |= matches!(kind_of(report), ReportKind::Always { has_held: true, .. });
        self.is_halted |=
            self.sought.is_none() && matches!(kind_of(report), ReportKind::Impossible | ReportKind::Refused);
        self.consider(Failure::of_report(report));
    }

    fn last_look(&mut self, host: &Host) {
        self.is_stopping = true;
        let Some(Failure::Step { subject, .. }) = &self.found else { return };
        let is_there = |id: &Option<String>| id.as_deref().is_some_and(|id| host.handle(id).is_some());
        self.circumstances = Circumstances {
            subject_is_there: is_there(&subject.entity),
            other_is_there: is_there(&subject.near),
            subject_was_there: subject.entity.as_ref().is_some_and(|id| self.spawned.contains(id)),
            ..self.circumstances
        };
    }
}

impl Controller for Watcher<'_> {
    fn next_step(&mut self, _: &Host) -> Option<Value> {
        None
    }

    fn should_stop(&self) -> bool {
        self.found.is_some() || self.is_halted || self.trials.is_interrupted()
    }
}
