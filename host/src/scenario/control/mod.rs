//! Playing a scenario for a search: with steps added as it goes, past those that can't be done, and not to its end.

mod settings;

use std::path::Path;

pub use self::settings::{ExploreSettings, StepKind};
use super::format::Scenario;
use super::play::{Observer, Outcome, Run, StepReport};
use super::recording::layout::lay_out;
use super::runner::locate_error;
use super::step_player::{Caller, StepPlayer};
use crate::Host;
use crate::json::{self, Document, InputError, Json};

/// An observer that has a say in the run.
pub trait Controller: Observer {
    /// The step to play next, once the scenario's own are over. `None` ends the run.
    fn next_step(&mut self, host: &Host) -> Option<Json>;

    /// Asked before each step and tick. True ends the run.
    fn should_stop(&self) -> bool;
}

/// What a [`StepReport`] is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportKind {
    /// A step that says what should come of it.
    Expectation,
    /// An entry of `always`.
    Always {
        /// Its place in the list.
        index: usize,
        /// Whether it ever applied and was true.
        has_held: bool,
    },
    /// A step that couldn't be done.
    Impossible,
    /// A command that failed, though its step didn't say that it would.
    Refused,
}

/// What a report is of.
pub fn kind_of(report: &StepReport) -> ReportKind {
    report.kind
}

/// Plays a run for a controller. Also returns how many ticks each step took, for as many as were begun.
pub fn play(run: Run, controller: &mut dyn Controller) -> (Outcome, Vec<u64>) {
    StepPlayer::new(run.host, &run.scenario, &run.guests, None, Caller::Controller(controller)).play()
}

/// The run's key `explore`.
pub fn explore_settings(run: &Run) -> &ExploreSettings {
    &run.scenario.explore
}

/// A scenario file's JSON, with every key and verb in its usual spelling, and durations in ticks.
pub fn read_source(file: &Path) -> Result<Json, InputError> {
    let document = Document::open(file)?;
    let mut source = document.parse()?;
    json::respell_and_read::<Scenario>(&mut source).map_err(|error| locate_error(file, &document, &error))?;
    Ok(source)
}

/// A scenario's JSON as text for a person to read.
pub fn write_source(source: &Json) -> String {
    lay_out(source, 0) + "\n"
}
