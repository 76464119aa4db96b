//! Playing one scenario, and seeing whether and how it fails.

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use petwright::internal::search::{self, Director, ReportKind, kind_of};
use petwright::internal::{Subject, subject_of};
use petwright::scenario::{Observer, Run, Runner, StepReport};
use petwright::{Event, Host, InputError};
use serde_json::{Value, json};

use super::source::Source;
use crate::feed::text_field;

/// The most characters of a refusal that its step repeats.
const REFUSAL_CHARS: usize = 60;

#[derive(Clone)]
pub enum Failure {
    Step {
        kind: ReportKind,
        wanted: String,
        found: String,
        subject: Subject,
    },
    Fault {
        guest: String,
        error: String,
    },
    /// An error that a guest didn't handle, and so logged.
    Error {
        guest: String,
        text: String,
    },
}

impl Failure {
    pub fn of_report(report: &StepReport) -> Option<Self> {
        let (wanted, found) = (report.wanted.clone(), report.found.clone()?);
        Some(Self::Step { kind: kind_of(report), wanted, found, subject: subject_of(report).clone() })
    }

    pub fn of_event(event: &Event) -> Option<Self> {
        let field = |key| text_field(event.fields(), key);
        match event.name() {
            "guest" if field("state") == "faulted" => {
                Some(Self::Fault { guest: event.guest()?.into(), error: field("error").into() })
            }
            "log" if field("level") == "error" => {
                Some(Self::Error { guest: event.guest()?.into(), text: field("text").into() })
            }
            _ => None,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Fault { guest, .. }, Self::Fault { guest: other, .. })
            | (Self::Error { guest, .. }, Self::Error { guest: other, .. }) => guest == other,
            (
                Self::Step { kind, wanted, found, subject },
                Self::Step { wanted: same, found: seen, subject: it, .. },
            ) => {
                // The wording of a step that can't be done says nothing of which step it is.
                let needs_same_cause = matches!(kind, ReportKind::Impossible | ReportKind::Refused);
                wanted == same && without_number(subject) == without_number(it) && (!needs_same_cause || found == seen)
            }
            _ => false,
        }
    }
}

/// An id such as `item#7` changes when an earlier step is left out.
fn without_number(subject: &Subject) -> Option<&str> {
    subject.entity.as_deref()?.split('#').next()
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Step { wanted, found, .. } => write!(f, "Wanted: {wanted}. Found: {found}"),
            Self::Fault { guest, error } => {
                write!(f, "The guest {guest} faults: {}", error.lines().next().unwrap_or_default())
            }
            Self::Error { guest, text } => write!(f, "The guest {guest} logs an error: {text}"),
        }
    }
}

/// What keeps a shorter scenario from failing for a duller reason, such as that the pet was never there.
#[derive(Clone, Copy, Default)]
pub struct Circumstances {
    subject_is_there: bool,
    other_is_there: bool,
    subject_was_there: bool,
    has_held: bool,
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
        let step = outcome.failures.first().filter(|_| watcher.has_failed_in_earnest);
        let fault = outcome.faults.first().filter(|fault| step.is_none_or(|step| fault.tick() <= step.tick));
        Ok(fault.and_then(Failure::of_event).or_else(|| Failure::of_report(step?)))
    }

    /// `None` if it is unusable, or doesn't fail in this way.
    pub fn reproduce(&mut self, source: &Source, failure: &Failure) -> Option<Reproduction> {
        let run = self.start(source).ok()?;
        let mut watcher = Watcher::new(self, Some(failure));
        let (_, lengths) = search::play(run, &mut watcher);
        let failure = watcher.found?;
        let ends_it = matches!(failure, Failure::Step { kind, .. } if !matches!(kind, ReportKind::Always { .. }));
        let mut steps = watcher.log.as_played(source.steps(), &lengths[..lengths.len() - usize::from(ends_it)]);
        if ends_it {
            steps.push(source.steps()[lengths.len() - 1].clone());
        }
        Some(Reproduction { failure, circumstances: watcher.circumstances, steps })
    }
}

/// The steps that didn't go through, by index.
#[derive(Default)]
pub struct StepLog {
    impossible: HashSet<usize>,
    refusals: BTreeMap<usize, String>,
}

impl StepLog {
    pub fn note(&mut self, report: &StepReport) {
        let (index, found) = (report.step.saturating_sub(1), report.found.as_deref().unwrap_or_default());
        match kind_of(report) {
            ReportKind::Impossible => drop(self.impossible.insert(index)),
            ReportKind::Refused => {
                let error = found.strip_prefix("the error: ").unwrap_or_default().lines().next().unwrap_or_default();
                self.refusals.insert(index, error.chars().take(REFUSAL_CHARS).collect());
            }
            ReportKind::Expectation | ReportKind::Always { .. } => {}
        }
    }

    pub fn went_through(&self, index: usize) -> bool {
        !self.impossible.contains(&index) && !self.refusals.contains_key(&index)
    }

    /// Steps that do just what these did, and that `run` can play. Those that couldn't be done are left out, a call that
    /// was refused says so, and an expectation becomes the wait that it was.
    pub fn as_played(&self, steps: &[Value], lengths: &[u64]) -> Vec<Value> {
        let mut played: Vec<Value> = Vec::new();
        for (index, (step, &ticks)) in steps.iter().zip(lengths).enumerate() {
            if ["wait", "expect", "expect-event"].iter().any(|verb| step["do"] == *verb) {
                let earlier = played.pop_if(|last| last["do"] == "wait").and_then(|wait| wait["for"].as_u64());
                played.extend(wait(ticks + earlier.unwrap_or(0)));
            } else if !self.impossible.contains(&index) {
                played.push(step.clone());
                if let (Some(error), Some(call)) = (self.refusals.get(&index), played.last_mut()) {
                    call["fails"] = error.as_str().into();
                }
            }
        }
        played
    }
}

pub fn wait(ticks: u64) -> Option<Value> {
    (ticks > 0).then(|| json!({"do": "wait", "for": ticks}))
}

/// Ends a run at the failure that is sought, or with none, lets it finish.
struct Watcher<'a> {
    trials: &'a Trials,
    sought: Option<&'a Failure>,
    found: Option<Failure>,
    circumstances: Circumstances,
    /// An expectation that is cut short fails too.
    has_failed_in_earnest: bool,
    /// A step's expectation can't see what is logged as the host stops.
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
            has_failed_in_earnest: false,
            is_stopping: false,
            spawned: HashSet::new(),
            log: StepLog::default(),
        }
    }

    fn consider(&mut self, failure: Option<Failure>) {
        if !self.has_seen_enough() {
            self.found = failure.filter(|failure| self.sought.is_some_and(|sought| sought.is_like(failure)));
        }
    }
}

impl Observer for Watcher<'_> {
    fn event(&mut self, event: &Event) {
        if event.name() == "spawn" {
            self.spawned.insert(text_field(event.fields(), "id").into());
        }
        self.consider(Failure::of_event(event).filter(|it| !(self.is_stopping && matches!(it, Failure::Error { .. }))));
    }

    fn step(&mut self, report: &StepReport) {
        self.has_failed_in_earnest |= report.found.is_some() && !self.has_seen_enough();
        self.log.note(report);
        self.consider(Failure::of_report(report));
    }

    fn last_look(&mut self, host: &Host) {
        self.is_stopping = true;
        let Some(Failure::Step { kind, subject, .. }) = &self.found else { return };
        let is_there = |id: &Option<String>| id.as_deref().is_some_and(|id| host.handle(id).is_some());
        self.circumstances = Circumstances {
            subject_is_there: is_there(&subject.entity),
            other_is_there: is_there(&subject.near),
            subject_was_there: subject.entity.as_ref().is_some_and(|id| self.spawned.contains(id)),
            has_held: matches!(kind, ReportKind::Always { has_held: true, .. }),
        };
    }
}

impl Director for Watcher<'_> {
    fn next_step(&mut self, _: &Host) -> Option<Value> {
        None
    }

    fn has_seen_enough(&self) -> bool {
        self.found.is_some() || self.trials.is_interrupted()
    }
}
