//! Playing many random runs, on every core. The first by number to find something wins, so timing makes no difference.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use petwright::internal::search::{self, Controller, ReportKind, StepKind, explore_settings, kind_of};
use petwright::scenario::{Observer, StepReport};
use petwright::{Event, Host};
use serde_json::{Value, json};

use super::coverage::Coverage;
use super::dice::Dice;
use super::failure::Failure;
use super::random_steps::RandomSteps;
use super::source::Source;
use super::step_log::StepLog;
use super::trial::Trials;
use crate::STACK_BYTES;
use crate::feed::text_field;

/// A run's random steps end at either of these.
const MAX_EVENTS: usize = 100_000;
const MAX_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Exploration {
    /// Of the runs that found nothing.
    pub coverage: Coverage,
    pub finding: Option<Finding>,
}

pub struct Finding {
    pub run: usize,
    pub failure: Failure,
    /// The scenario, with the random steps that led to it.
    pub source: Source,
}

/// What the threads share.
struct Search<'a> {
    source: &'a Source,
    seed: u64,
    /// Whether the file has a step that expects an error in a log.
    expects_error: bool,
    kinds: Vec<StepKind>,
    steps_a_run: usize,
    next_run: AtomicUsize,
    /// No run from this one on is needed. A finding lowers it.
    end: AtomicUsize,
    progress: ProgressBar,
}

pub fn explore(trials: &Trials, source: &Source, runs: usize, seed: u64) -> Result<Exploration> {
    let run = trials.clone().start(source)?;
    let settings = explore_settings(&run);
    let style = ProgressStyle::with_template("{wide_bar} run {human_pos} of {human_len}, {eta} left")?;
    let search = Search {
        source,
        seed,
        expects_error: source.steps().iter().any(expects_logged_error),
        kinds: StepKind::ALL.into_iter().filter(|kind| !settings.without.contains(kind)).collect(),
        steps_a_run: settings.steps,
        next_run: AtomicUsize::new(0),
        end: AtomicUsize::new(runs),
        progress: ProgressBar::new(runs as u64).with_style(style),
    };
    let results = thread::scope(|scope| -> Result<Vec<_>> {
        let mut workers = Vec::new();
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            workers.push(builder.spawn_scoped(scope, || search.work(trials.clone()))?);
        }
        let join = |worker: thread::ScopedJoinHandle<_>| {
            worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        workers.into_iter().map(join).collect()
    })?;
    search.progress.finish_and_clear();
    Ok(results.into_iter().fold(Exploration::default(), Exploration::merged))
}

impl Exploration {
    fn merged(mut self, other: Self) -> Self {
        self.coverage.merge(other.coverage);
        self.finding = self.finding.into_iter().chain(other.finding).min_by_key(|finding| finding.run);
        self
    }
}

impl Search<'_> {
    fn work(&self, mut trials: Trials) -> Result<Exploration> {
        let mut so_far = Exploration::default();
        loop {
            let run = self.next_run.fetch_add(1, Relaxed);
            if run >= self.end.load(Relaxed) || trials.is_interrupted() {
                return Ok(so_far);
            }
            so_far = so_far.merged(self.play(run, &mut trials)?);
            self.progress.inc(1);
        }
    }

    fn play(&self, number: usize, trials: &mut Trials) -> Result<Exploration> {
        let run = trials.start(self.source)?;
        let mut explorer = Explorer {
            search: self,
            trials,
            number,
            random: None,
            added: Vec::new(),
            log: StepLog::default(),
            events: 0,
            guests: BTreeSet::new(),
            is_stopping: false,
            finding: None,
            coverage: Coverage::default(),
        };
        let (_, lengths) = search::play(run, &mut explorer);
        let own_steps = self.source.steps();
        let Some(failure) = explorer.finding.take() else {
            return Ok(Exploration { coverage: explorer.into_coverage(own_steps.len(), &lengths), finding: None });
        };
        self.end.fetch_min(number, Relaxed);
        let steps: Vec<_> = own_steps.iter().chain(explorer.added.iter().map(|(_, step)| step)).cloned().collect();
        let mut source = self.source.clone();
        source.set_list("/steps", explorer.log.as_played(&steps, &lengths, &failure));
        Ok(Exploration { coverage: Coverage::default(), finding: Some(Finding { run: number, failure, source }) })
    }
}

fn expects_logged_error(step: &Value) -> bool {
    step["do"] == "expect-event" && step["event"] == "log" && step["has"]["level"] == "error" && step["count"] != 0
}

/// Adds the random steps to one run, and watches for a finding.
struct Explorer<'a> {
    search: &'a Search<'a>,
    trials: &'a Trials,
    number: usize,
    /// With when they began, which is after the file's own steps.
    random: Option<(RandomSteps<'a>, Instant)>,
    added: Vec<(Option<StepKind>, Value)>,
    log: StepLog,
    /// Since the random steps began.
    events: usize,
    /// Those that are loaded.
    guests: BTreeSet<String>,
    is_stopping: bool,
    finding: Option<Failure>,
    coverage: Coverage,
}

impl Explorer<'_> {
    fn is_overlong(&self) -> bool {
        self.events > MAX_EVENTS || self.random.as_ref().is_some_and(|(_, began)| began.elapsed() > MAX_TIME)
    }

    fn into_coverage(mut self, own_steps: usize, lengths: &[u64]) -> Coverage {
        self.coverage.runs = 1;
        self.coverage.cut_short = self.is_overlong().into();
        self.coverage.ticks = lengths.iter().skip(own_steps).sum();
        for (index, (kind, _)) in self.added.iter().enumerate() {
            if self.log.went_through(own_steps + index) {
                self.coverage.steps += 1;
                if let Some(name) = json!(kind).as_str() {
                    self.coverage.kinds.add(name);
                }
            }
        }
        self.coverage
    }
}

impl Observer for Explorer<'_> {
    fn event(&mut self, event: &Event) {
        self.coverage.note(event);
        let is_random = self.random.is_some();
        self.events += usize::from(is_random);
        if let (Some(guest), "guest") = (event.guest(), event.name()) {
            if text_field(event.fields(), "state") == "unloaded" {
                self.guests.remove(guest);
            } else {
                self.guests.insert(guest.into());
            }
        }
        // The file passes, so it expects any fault in its own steps.
        let is_expected =
            |failure: &Failure| !is_random && (self.search.expects_error || matches!(failure, Failure::Fault { .. }));
        let failure = Failure::of_event(event, self.is_stopping).filter(|failure| !is_expected(failure));
        self.finding = self.finding.take().or(failure);
    }

    fn step(&mut self, report: &StepReport) {
        self.log.note(report);
        let is_finding = match kind_of(report) {
            ReportKind::Always { has_held, .. } => {
                self.coverage.always.insert(report.wanted.clone(), has_held);
                true
            }
            // A build that traps as it starts fails its reload, with no fault.
            ReportKind::Impossible => matches!(self.added.last(), Some((Some(StepKind::Reload), _))),
            ReportKind::Expectation | ReportKind::Refused => false,
        };
        if is_finding && self.finding.is_none() {
            self.finding = Failure::of_report(report);
        }
    }

    fn last_look(&mut self, _: &Host) {
        self.is_stopping = true;
    }
}

impl Controller for Explorer<'_> {
    fn next_step(&mut self, host: &Host) -> Option<Value> {
        let Search { source, seed, kinds, steps_a_run, .. } = self.search;
        if self.added.len() == *steps_a_run {
            return None;
        }
        let (random, _) = self.random.get_or_insert_with(|| {
            (RandomSteps::new(host, Dice::new(*seed, self.number), kinds, source.steps()), Instant::now())
        });
        let (kind, step) = random.next(host, &self.guests);
        self.added.push((kind, step.clone()));
        Some(step)
    }

    fn should_stop(&self) -> bool {
        let is_unneeded = self.number > self.search.end.load(Relaxed) || self.trials.is_interrupted();
        self.finding.is_some() || is_unneeded || self.is_overlong()
    }
}
