//! Playing a scenario's steps against its host.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::ops::ControlFlow;

use super::always::AlwaysChecker;
use super::control::{Controller, ReportKind};
use super::expect::{Expectation, describe_pattern, describe_time, with_rounded_numbers};
use super::expect_event::EventCounter;
use super::format::{CallStep, Expect, ExpectEvent, LoadStep, Scenario, Step, Ticks};
use super::guests::ScenarioGuests;
use super::play::{Observer, Outcome, StepReport};
use super::subject::Subject;
use crate::error::{Result, error};
use crate::model::event::GuestState;
use crate::model::pattern::{self, Pattern};
use crate::{Action, Event, Host, json};

/// To expect a guest's quarantine is to expect this many of its latest faults, which led to it.
const FAULTS_MATCHED_BY_QUARANTINE: usize = 3;

pub(super) struct StepPlayer<'a> {
    host: Host,
    scenario: &'a Scenario,
    guests: &'a ScenarioGuests,
    ticks_between_states: Option<NonZeroU64>,
    /// The index of the step that is being played.
    index: usize,
    progress: RunProgress<'a>,
}

/// Whom a run is played for.
pub(super) enum Caller<'a> {
    Observer(&'a mut dyn Observer),
    Controller(&'a mut dyn Controller),
}

impl Caller<'_> {
    fn observer(&mut self) -> &mut dyn Observer {
        match self {
            Self::Observer(observer) => *observer,
            Self::Controller(controller) => *controller,
        }
    }

    fn should_stop(&self) -> bool {
        matches!(self, Self::Controller(controller) if controller.should_stop())
    }
}

/// What has come of the run so far. It outlasts the host, whose last events arrive as it stops.
struct RunProgress<'a> {
    caller: Caller<'a>,
    always: AlwaysChecker<'a>,
    /// One for each `expect-event` between here and the next action.
    event_counters: VecDeque<EventCounter>,
    /// Every fault so far. Each becomes `None` once an `expect-event` that matched it has held.
    faults: Vec<Option<Event>>,
    outcome: Outcome,
}

impl RunProgress<'_> {
    fn record_event(&mut self, event: &Event) {
        self.caller.observer().event(event);
        let state = event.guest_state();
        if state.is_some() {
            self.always.forget_patterns();
        }
        if state == Some(GuestState::Faulted) {
            self.faults.push(Some(event.clone()));
        }
        for counter in &mut self.event_counters {
            if !counter.count_if_matching(event) {
                continue;
            }
            match state {
                Some(GuestState::Faulted) => counter.matched_faults.push(self.faults.len() - 1),
                Some(GuestState::Quarantined) => {
                    let is_of_this_guest = |index: &usize| {
                        self.faults[*index].as_ref().is_some_and(|fault| fault.guest() == event.guest())
                    };
                    let latest_first = (0..self.faults.len()).rev().filter(is_of_this_guest);
                    counter.matched_faults.extend(latest_first.take(FAULTS_MATCHED_BY_QUARANTINE));
                }
                _ => {}
            }
        }
    }
}

impl<'a> StepPlayer<'a> {
    pub(super) fn new(
        host: Host,
        scenario: &'a Scenario,
        guests: &'a ScenarioGuests,
        ticks_between_states: Option<NonZeroU64>,
        caller: Caller<'a>,
    ) -> Self {
        let progress = RunProgress {
            caller,
            always: AlwaysChecker::new(&scenario.always),
            event_counters: VecDeque::new(),
            faults: Vec::new(),
            outcome: Outcome::default(),
        };
        Self { host, scenario, guests, ticks_between_states, index: 0, progress }
    }

    /// Also returns how many ticks each step took.
    pub(super) fn play(mut self) -> (Outcome, Vec<u64>) {
        self.start_counting_events(0);
        self.collect_events();
        self.emit_states();
        self.progress.always.note_start(self.host.world());
        let lengths = self.play_steps();
        if lengths.is_empty() {
            self.check_always();
        }
        for report in self.progress.always.finish(self.host.world(), lengths.len()) {
            self.tell(report);
        }
        self.progress.caller.observer().last_look(&self.host);
        self.progress.caller.observer().profiles(&self.host.take_profiles());
        self.emit_states();
        (self.stop(), lengths)
    }

    fn play_steps(&mut self) -> Vec<u64> {
        let mut lengths = Vec::new();
        let mut own_steps = self.scenario.steps.iter();
        while !self.progress.caller.should_stop() {
            let added = if own_steps.len() == 0 { self.ask_for_step() } else { None };
            let Some(step) = own_steps.next().or(added.as_ref()) else { break };
            self.index = lengths.len();
            let began = self.host.now();
            let flow = self.play_step(step);
            self.progress.always.forget_patterns();
            self.check_always();
            lengths.push(self.host.now() - began);
            if flow.is_break() && matches!(self.progress.caller, Caller::Observer(_)) {
                break;
            }
        }
        lengths
    }

    fn ask_for_step(&mut self) -> Option<Step> {
        let Caller::Controller(controller) = &mut self.progress.caller else { return None };
        // One that a scenario couldn't hold ends the run.
        json::read(controller.next_step(&self.host)?).ok()
    }

    fn check_always(&mut self) {
        for report in self.progress.always.check(self.host.world(), self.index + 1) {
            self.tell(report);
        }
    }

    fn stop(self) -> Outcome {
        let Self { host, mut progress, .. } = self;
        let ticks = host.now();
        let stopped = host.stop();
        for event in &stopped.events {
            progress.record_event(event);
        }
        progress.caller.observer().stopped(&stopped);
        let faults = progress.faults.into_iter().flatten().collect();
        Outcome { faults, unsaved: stopped.unsaved, ticks, ..progress.outcome }
    }

    fn play_step(&mut self, step: &Step) -> ControlFlow<()> {
        tracing::debug!(step = self.index + 1, tick = self.host.now(), "playing");
        self.progress.caller.observer().look(&self.host);
        if step.is_action() {
            self.start_counting_events(self.index + 1);
        }
        let result = match step {
            Step::Wait { r#for } => {
                self.wait(*r#for);
                Ok(())
            }
            Step::Act(action) => self.act(action),
            Step::Load(load) => self.load(load),
            Step::Reload(reload) => self.reload(reload),
            Step::Unload { guest } => self.unload(guest),
            Step::Call(call) => return self.call(call),
            Step::Expect(expect) => self.expect(expect),
            Step::ExpectEvent(expect) => {
                self.expect_event(expect);
                Ok(())
            }
        };
        self.collect_events();
        match result {
            Ok(()) => ControlFlow::Continue(()),
            Err(error) => {
                let action = if let Step::Act(action) = step { serde_json::json!(action) } else { json::Json::Null };
                let subject = Subject::named_in(|key| action.get(key), self.host.world());
                self.report(ReportKind::Impossible, subject, "the step can be done".into(), Some(error.to_string()));
                ControlFlow::Break(())
            }
        }
    }

    /// An attempt that a guard refuses is still a step that was done.
    fn act(&mut self, action: &Action) -> Result<()> {
        self.host.apply(action)?;
        Ok(())
    }

    fn load(&mut self, step: &LoadStep) -> Result<()> {
        let plugin = self.guests.named_by_step(self.index).expect("the guest of every `load` is found before the run");
        if let Some(limits) = &step.limits {
            self.host.set_limits(plugin.name(), limits.clone());
        }
        let config = step.config.clone().unwrap_or_else(|| self.guests.config_of(self.scenario, plugin.name()));
        judge_failure("load", step, self.host.load(plugin.clone(), config))
    }

    fn unload(&mut self, guest_or_owner: &str) -> Result<()> {
        match self.guests.named_by_step(self.index) {
            // The step may have given its path rather than its name.
            Some(plugin) => self.host.unload(plugin.name()),
            None => self.host.unload(guest_or_owner),
        }
    }

    fn reload(&mut self, step: &LoadStep) -> Result<()> {
        let is_added = self.index >= self.scenario.steps.len();
        let build = if is_added {
            self.guests.last_build_of(&step.guest, &self.scenario.steps)
        } else {
            self.guests.named_by_step(self.index)
        };
        let Some(plugin) = build else {
            let owner = &step.guest;
            let error = error!(Invalid, "`{owner}` is the owner of a call, not a guest, so it has no build to reload");
            return judge_failure("reload", step, Err(error));
        };
        if let Some(limits) = &step.limits {
            self.host.set_limits(plugin.name(), limits.clone());
        }
        judge_failure("reload", step, self.host.reload_with(plugin.clone(), step.config.clone()))
    }

    /// Counts afresh for each `expect-event` from this step up to the next action.
    fn start_counting_events(&mut self, first_step: usize) {
        self.progress.event_counters.clear();
        for step in self.scenario.steps.get(first_step..).unwrap_or_default() {
            if step.is_action() {
                break;
            }
            if let Step::ExpectEvent(expect) = step
                && let Ok(counter) = EventCounter::new(expect)
            {
                self.progress.event_counters.push_back(counter);
            }
        }
    }

    fn call(&mut self, step: &CallStep) -> ControlFlow<()> {
        let result = self.host.call(&step.into());
        self.collect_events();
        let expected;
        let held;
        if let Some(text) = &step.fails {
            expected = format!("fails with \"{text}\"");
            held = result.as_ref().is_err_and(|error| error.to_string().contains(text));
        } else if let Some(returns) = &step.returns {
            expected = format!("returns {}", describe_pattern(returns));
            held = result.as_ref().is_ok_and(|value| Pattern::new(returns).matches(value));
        } else if result.is_ok() {
            return ControlFlow::Continue(());
        } else {
            expected = "succeeds".into();
            held = false;
        }

        let wanted = format!("{} {} {expected}", step.guest, step.command);
        let subject = Subject::among_arguments(&step.args, self.host.world());
        if held {
            self.report(ReportKind::Expectation, subject, wanted, None);
            return ControlFlow::Continue(());
        }
        let found = match result {
            Ok(value) => format!("the result {}", json::quote(&with_rounded_numbers(&value))),
            Err(error) => format!("the error: {error}"),
        };
        let is_plain = step.fails.is_none() && step.returns.is_none();
        self.report(if is_plain { ReportKind::Refused } else { ReportKind::Expectation }, subject, wanted, Some(found));
        ControlFlow::Break(())
    }

    fn expect(&mut self, step: &Expect) -> Result<()> {
        let expectation = Expectation::new(step.condition(), self.host.world())?;
        let holds = |player: &Self| expectation.holds(player.host.world());
        let came_true = self.tick_until(step.within, holds);
        let held = came_true && !self.tick_until(step.r#for, |player| !holds(player));
        let times = describe_time("within", step.within) + &describe_time("for", step.r#for);
        let wanted = step.condition().describe() + &times;
        let found = if held { None } else { Some(expectation.found(self.host.world())) };
        self.report(ReportKind::Expectation, expectation.subject(self.host.world()), wanted, found);
        Ok(())
    }

    fn expect_event(&mut self, step: &ExpectEvent) {
        self.wait(step.r#for);
        let holds = |player: &Self| player.progress.event_counters.front().is_some_and(EventCounter::holds);
        let held = self.tick_until(step.within, holds);
        let Some(counter) = self.progress.event_counters.pop_front() else { return };
        if held {
            for &fault in &counter.matched_faults {
                self.progress.faults[fault] = None;
            }
        }
        let wanted = step.describe() + &describe_time("in", step.r#for) + &describe_time("within", step.within);
        let found = if held { None } else { Some(counter.found()) };
        let field = |key: &str| counter.last_match().map_or(pattern::field(&step.has, key), |event| event.get(key));
        let subject = Subject::named_in(field, self.host.world());
        self.report(ReportKind::Expectation, subject, wanted, found);
    }

    /// Checks now and after each tick. Returns whether the condition came true in time.
    fn tick_until(&mut self, limit: Ticks, condition: impl Fn(&Self) -> bool) -> bool {
        for _ in 0..limit.0 {
            if condition(self) {
                return true;
            }
            if self.progress.caller.should_stop() {
                break;
            }
            self.wait(Ticks(1));
        }
        condition(self)
    }

    fn wait(&mut self, ticks: Ticks) {
        for _ in 0..ticks.0 {
            if self.progress.caller.should_stop() {
                break;
            }
            self.host.tick();
            self.collect_events();
            self.check_always();
            if self.ticks_between_states.is_some_and(|interval| self.host.now() % interval == 0) {
                self.emit_states();
            }
            self.progress.caller.observer().tick();
            self.progress.caller.observer().look(&self.host);
        }
    }

    /// It waits for the store first, so that a trace doesn't depend on how quickly the database answers.
    fn collect_events(&mut self) {
        self.host.wait_for_store();
        for event in self.host.take_events() {
            self.progress.record_event(&event);
        }
    }

    fn emit_states(&mut self) {
        if self.ticks_between_states.is_none() {
            return;
        }
        for state in self.host.states() {
            self.progress.caller.observer().event(&state);
        }
    }

    /// `found` is what there was instead, if the step failed.
    fn report(&mut self, kind: ReportKind, subject: Subject, wanted: String, found: Option<String>) {
        self.tell(StepReport { step: self.index + 1, tick: self.host.now(), wanted, found, subject, kind });
    }

    fn tell(&mut self, report: StepReport) {
        self.progress.caller.observer().step(&report);
        match report.found {
            None => self.progress.outcome.held += 1,
            Some(_) => self.progress.outcome.failures.push(report),
        }
    }
}

/// A step with `fails` is done only if it fails in that way.
fn judge_failure(verb: &str, step: &LoadStep, result: Result<()>) -> Result<()> {
    let Some(text) = &step.fails else { return result };
    match result {
        Ok(()) => Err(error!(Failed, "the {verb} succeeded, and was to fail with \"{text}\"")),
        Err(error) if error.to_string().contains(text) => Ok(()),
        Err(error) => Err(error),
    }
}
