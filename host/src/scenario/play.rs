//! Playing a scenario's steps against its host.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::ops::ControlFlow;
use std::path::Path;

use super::expect::{Expectation, describe_pattern, without_noise};
use super::format::{self, Expect, ExpectEvent, Scenario, Step, Ticks};
use super::runner::Cast;
use super::watch::Watch;
use crate::error::{Result, error};
use crate::pattern::Pattern;
use crate::store::Patience;
use crate::{Event, Host, Snapshot, Stopped, TICKS_PER_SECOND, json};

/// A scenario that has been checked, with its host started.
pub struct Run {
    pub(super) name: String,
    pub(super) host: Host,
    pub(super) scenario: Scenario,
    pub(super) cast: Cast,
    pub(super) snapshot: Option<Snapshot>,
    pub(super) states: Option<NonZeroU64>,
}

/// Follows a run as it goes.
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
    /// Its place among the steps, from 1.
    pub step: usize,
    /// The clock when it was settled.
    pub tick: u64,
    /// What it asked for.
    pub wanted: String,
    /// What there was instead, if it failed.
    pub found: Option<String>,
}

/// How a run went.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// How many expectations held.
    pub held: usize,
    /// The expectations that didn't, and the step that ended the run if one couldn't be done.
    pub failures: Vec<StepReport>,
    /// The guests' faults that no `expect-event` claimed.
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

    /// The file of the snapshot that it starts from, if there is one.
    pub fn restored_file(&self) -> Option<&Path> {
        self.snapshot.as_ref()?.file.as_deref()
    }

    /// The most ticks that it could take.
    pub fn most_ticks(&self) -> u64 {
        self.scenario.steps.iter().map(Step::most_ticks).sum()
    }

    /// Plays every step, and stops the host. It goes on past a failed expectation, but not past a
    /// step that couldn't be done.
    pub fn play(self, observer: &mut dyn Observer) -> Outcome {
        let Self { host, scenario, cast, states, .. } = self;
        let record = Record { observer, watches: VecDeque::new(), faults: Vec::new(), outcome: Outcome::default() };
        let mut player = Player { host, scenario: &scenario, cast: &cast, states, record };
        player.watch_from(0);
        player.flush();
        player.show_states();
        let _ = scenario.steps.iter().enumerate().try_for_each(|(index, step)| player.play_step(index, step));
        player.record.observer.last_look(&player.host);
        player.show_states();

        let Player { host, mut record, .. } = player;
        record.outcome.ticks = host.now();
        let stopped = host.stop();
        stopped.events.iter().for_each(|event| record.see(event));
        record.observer.stopped(&stopped);
        record.outcome.unsaved = stopped.unsaved;
        Outcome { faults: record.faults.into_iter().flatten().collect(), ..record.outcome }
    }
}

struct Player<'a> {
    host: Host,
    scenario: &'a Scenario,
    cast: &'a Cast,
    states: Option<NonZeroU64>,
    record: Record<'a>,
}

struct Record<'a> {
    observer: &'a mut dyn Observer,
    /// One for each `expect-event` between here and the next action.
    watches: VecDeque<Watch>,
    /// Every fault so far. `None` once it is claimed.
    faults: Vec<Option<Event>>,
    outcome: Outcome,
}

impl Record<'_> {
    fn see(&mut self, event: &Event) {
        self.observer.event(event);
        let state = event.fields().get("state").filter(|_| event.name() == "guest").and_then(|state| state.as_str());
        if state == Some("faulted") {
            self.faults.push(Some(event.clone()));
        }
        for watch in self.watches.iter_mut().filter_map(|watch| watch.see(event).then_some(watch)) {
            let is_its = |fault: &Option<Event>| fault.as_ref().is_some_and(|fault| fault.guest() == event.guest());
            match state {
                Some("faulted") => watch.faults.push(self.faults.len() - 1),
                // To expect a quarantine is to expect the faults that led to it.
                Some("quarantined") => {
                    watch.faults.extend((0..self.faults.len()).rev().filter(|&n| is_its(&self.faults[n])).take(3))
                }
                _ => {}
            }
        }
    }
}

impl Player<'_> {
    fn play_step(&mut self, index: usize, step: &Step) -> ControlFlow<()> {
        tracing::debug!(step = index + 1, tick = self.host.now(), "playing");
        self.record.observer.look(&self.host);
        if step.is_action() {
            self.watch_from(index + 1);
        }
        let plugin = || self.cast.by_step[&index].clone();
        let done = match step {
            Step::Wait { r#for } => {
                self.wait(*r#for);
                Ok(())
            }
            Step::Act(action) => self.host.apply(action).map(drop),
            Step::Unload { guest } if !self.cast.by_step.contains_key(&index) => self.host.unload(guest),
            Step::Load { .. } => self.host.load(plugin(), self.scenario.config_of(&plugin())),
            Step::Reload { guest, fails } => self.reload(index, guest, fails.as_deref()),
            Step::Unload { .. } => self.host.unload(plugin().name()),
            Step::Call(call) => return self.call(index, call),
            Step::Expect(expect) => self.expect(index, expect),
            Step::ExpectEvent(expect) => {
                self.expect_event(index, expect);
                Ok(())
            }
        };
        self.flush();
        match done {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                self.report(index, "the step can be done".into(), Some(error.to_string()));
                ControlFlow::Break(())
            }
        }
    }

    fn reload(&mut self, index: usize, guest: &str, fails: Option<&str>) -> Result<()> {
        let outcome = match self.cast.by_step.get(&index) {
            Some(plugin) => self.host.reload(plugin.clone()),
            None => Err(error!(Invalid, "`{guest}` is the owner of a call, not a guest, so it has no build to reload")),
        };
        match (outcome, fails) {
            (Ok(()), Some(text)) => Err(error!(Failed, "the reload succeeded, and was to fail with \"{text}\"")),
            (Err(error), Some(text)) if error.to_string().contains(text) => Ok(()),
            (outcome, _) => outcome,
        }
    }

    fn watch_from(&mut self, index: usize) {
        let ahead = self.scenario.steps[index..].iter().take_while(|step| !step.is_action());
        let expectations =
            ahead.filter_map(|step| if let Step::ExpectEvent(expect) = step { Some(expect) } else { None });
        self.record.watches = expectations.filter_map(|expect| Watch::new(expect).ok()).collect();
    }

    fn call(&mut self, index: usize, step: &format::Call) -> ControlFlow<()> {
        let outcome = self.host.call(&step.into());
        self.flush();
        let (promise, is_kept) = match (&step.fails, &step.returns, &outcome) {
            (Some(text), _, _) => (
                format!("fails with \"{text}\""),
                outcome.as_ref().is_err_and(|error| error.to_string().contains(text)),
            ),
            (_, Some(returns), _) => (
                format!("returns {}", describe_pattern(returns)),
                outcome.as_ref().is_ok_and(|result| Pattern::new(returns).matches(result)),
            ),
            (None, None, Ok(_)) => return ControlFlow::Continue(()),
            (None, None, Err(_)) => ("succeeds".into(), false),
        };
        let found = (!is_kept).then(|| match outcome {
            Ok(result) => format!("the result {}", json::quote(&without_noise(&result))),
            Err(error) => format!("the error: {error}"),
        });
        self.report(index, format!("{} {} {promise}", step.guest, step.command), found);
        if is_kept { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }

    fn expect(&mut self, index: usize, step: &Expect) -> Result<()> {
        let expectation = Expectation::new(step, &self.host.runtime.world)?;
        let holds = |player: &Self| expectation.holds(&player.host.runtime.world);
        let held = self.tick_until(step.within, holds) && !self.tick_until(step.r#for, |player| !holds(player));
        let found = (!held).then(|| expectation.found(&self.host.runtime.world));
        self.report(
            index,
            step.describe() + &describe_time("within", step.within) + &describe_time("for", step.r#for),
            found,
        );
        Ok(())
    }

    fn expect_event(&mut self, index: usize, step: &ExpectEvent) {
        self.wait(step.r#for);
        let held = self.tick_until(step.within, |player| player.record.watches.front().is_some_and(Watch::holds));
        let Some(watch) = self.record.watches.pop_front() else { return };
        watch.faults.iter().filter(|_| held).for_each(|&claimed| self.record.faults[claimed] = None);
        let wanted = step.describe() + &describe_time("in", step.r#for) + &describe_time("within", step.within);
        self.report(index, wanted, (!held).then(|| watch.found()));
    }

    /// Checks now and after each tick. Returns whether the condition came true in time.
    fn tick_until(&mut self, limit: Ticks, condition: impl Fn(&Self) -> bool) -> bool {
        for _ in 0..limit.0 {
            if condition(self) {
                return true;
            }
            self.wait(Ticks(1));
        }
        condition(self)
    }

    fn wait(&mut self, ticks: Ticks) {
        for _ in 0..ticks.0 {
            self.host.tick();
            self.flush();
            if self.states.is_some_and(|every| self.host.now() % every == 0) {
                self.show_states();
            }
            self.record.observer.tick();
            self.record.observer.look(&self.host);
        }
    }

    fn flush(&mut self) {
        self.host.hear(Patience::WhileUp);
        self.host.take_events().iter().for_each(|event| self.record.see(event));
    }

    fn show_states(&mut self) {
        if self.states.is_some() {
            self.host.states().for_each(|state| self.record.observer.event(&state));
        }
    }

    fn report(&mut self, index: usize, wanted: String, found: Option<String>) {
        let report = StepReport { step: index + 1, tick: self.host.now(), wanted, found };
        self.record.observer.step(&report);
        match report.found {
            None => self.record.outcome.held += 1,
            Some(_) => self.record.outcome.failures.push(report),
        }
    }
}

fn describe_time(word: &str, ticks: Ticks) -> String {
    match ticks.0 {
        0 => String::new(),
        1 => format!(", {word} 1 tick"),
        ticks if ticks.is_multiple_of(TICKS_PER_SECOND) => format!(", {word} {}s", ticks / TICKS_PER_SECOND),
        ticks => format!(", {word} {ticks} ticks"),
    }
}
