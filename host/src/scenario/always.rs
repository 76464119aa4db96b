//! The key `always`: expectations that are checked after every step and tick.

use super::control::ReportKind;
use super::expect::{Expectation, describe_time};
use super::format::Always;
use super::play::StepReport;
use super::subject::Subject;
use crate::error::Result;
use crate::world::World;

pub(super) struct AlwaysChecker<'a> {
    rules: Vec<Rule<'a>>,
    /// Whether the words that the patterns use may have changed their meaning.
    is_stale: bool,
}

struct Rule<'a> {
    entry: &'a Always,
    /// `None` while it names something that no loaded guest declares.
    test: Option<Test>,
    false_since: Option<u64>,
    has_held: bool,
    /// It is reported once, since it would fail again on every tick.
    has_failed: bool,
}

struct Test {
    expectation: Expectation,
    when: Option<Expectation>,
}

impl Test {
    fn new(entry: &Always, world: &World) -> Result<Self> {
        let when = entry.when.as_ref().map(|when| Expectation::new(when.condition(), world)).transpose()?;
        Ok(Self { expectation: Expectation::new(entry.condition(), world)?, when })
    }

    /// The expectation, unless its `when` is false.
    fn applying(&self, world: &World) -> Option<&Expectation> {
        self.when.as_ref().is_none_or(|when| when.holds(world)).then_some(&self.expectation)
    }
}

impl<'a> AlwaysChecker<'a> {
    pub(super) fn new(entries: &'a [Always]) -> Self {
        let rule = |entry| Rule { entry, test: None, false_since: None, has_held: false, has_failed: false };
        Self { rules: entries.iter().map(rule).collect(), is_stale: true }
    }

    pub(super) fn forget_patterns(&mut self) {
        self.is_stale = true;
    }

    fn read_patterns(&mut self, world: &World) {
        if std::mem::take(&mut self.is_stale) {
            for rule in &mut self.rules {
                rule.test = Test::new(rule.entry, world).ok();
            }
        }
    }

    /// Nothing fails before the first step, but what is true by then has held.
    pub(super) fn note_start(&mut self, world: &World) {
        self.read_patterns(world);
        for rule in &mut self.rules {
            rule.has_held = rule.test.as_ref().and_then(|test| test.applying(world)).is_some_and(|it| it.holds(world));
        }
    }

    /// Returns a report for each that has just failed, during this step.
    pub(super) fn check(&mut self, world: &World, step: usize) -> Vec<StepReport> {
        self.read_patterns(world);
        let mut failures = Vec::new();
        for (index, rule) in self.rules.iter_mut().enumerate().filter(|(_, rule)| !rule.has_failed) {
            if let Some(found) = rule.check(world) {
                failures.push(rule.report(index, world, step, Some(found)));
            }
        }
        failures
    }

    /// A report for each that never failed.
    pub(super) fn finish(&self, world: &World, step: usize) -> Vec<StepReport> {
        let unbroken = self.rules.iter().enumerate().filter(|(_, rule)| !rule.has_failed);
        unbroken.map(|(index, rule)| rule.report(index, world, step, None)).collect()
    }
}

impl Rule<'_> {
    /// Returns what there is instead, if it has been false for too long.
    fn check(&mut self, world: &World) -> Option<String> {
        let Some(expectation) = self.test.as_ref().and_then(|test| test.applying(world)) else {
            self.false_since = None;
            return None;
        };
        if expectation.holds(world) {
            self.has_held = true;
            self.false_since = None;
            return None;
        }
        let time_false = world.now() - *self.false_since.get_or_insert(world.now());
        let grace = self.entry.grace.0;
        self.has_failed = grace == 0 || time_false > grace;
        self.has_failed.then(|| expectation.found(world))
    }

    fn report(&self, index: usize, world: &World, step: usize, found: Option<String>) -> StepReport {
        let mut wanted = self.entry.condition().describe_as_always();
        if let Some(when) = &self.entry.when {
            wanted += &format!(" while {}", when.describe());
        }
        wanted += &describe_time("give or take", self.entry.grace);
        let subject = self.test.as_ref().map_or_else(Subject::default, |test| test.expectation.subject(world));
        let kind = ReportKind::Always { index, has_held: self.has_held };
        StepReport { step, tick: world.now(), wanted, found, subject, kind }
    }
}
