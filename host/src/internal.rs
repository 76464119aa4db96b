//! What the `petwright` command and the benchmark share with the library. Any release may change or remove it.

use std::path::Path;

use serde_json::{Map, Value};

pub use crate::plain::plain;
use crate::runtime::SteerRecorder;
use crate::scenario::{Live, LiveStep, Run};
use crate::{Action, Call, Compiler, Error, Host, Position, Target};

/// Replacing a file whole or not at all.
pub mod file {
    pub use crate::file::{draft_for, replace, sync_folder_of, target_of};
}

/// The file of the snapshot that a run starts from, if there is one.
pub fn restored_file_of_run(run: &Run) -> Option<&Path> {
    run.snapshot.as_ref()?.file()
}

/// The file of the snapshot that a live session started from, if there was one.
pub fn restored_file_of_live(live: &Live) -> Option<&Path> {
    live.recording().snapshot()?.file()
}

/// Whether a live session started from the snapshot of a mirror.
pub fn is_restored_from_a_mirror(live: &Live) -> bool {
    live.recording().snapshot().is_some_and(|snapshot| snapshot.world().is_mirror)
}

/// A step that plays this very action, unless a scenario couldn't hold it.
///
/// A recording writes -0.0 as 0, so an action that is to replay exactly must have no -0.0 in it.
pub fn action_step(action: Action) -> Result<LiveStep, Error> {
    LiveStep::from_action(action)
}

/// A step that plays this call, with its `args` as a replay will read them, unless a scenario couldn't hold it.
pub fn call_step(call: Call) -> Result<LiveStep, Error> {
    LiveStep::from_call(call)
}

/// An [`Action::Set`] of several attributes at once.
pub fn set_action(who: &str, to: Map<String, Value>) -> Action {
    Action::Set { who: who.into(), to }
}

/// Any [`Action::Use`].
pub fn use_action(who: &str, on: Option<Target>, hold: Option<bool>) -> Action {
    Action::Use { who: who.into(), on, hold }
}

/// An [`Action::Throw`].
pub fn throw_action(who: &str, to: Position) -> Action {
    Action::Throw { who: who.into(), to }
}

/// An [`Action::Break`] in the world of `who`.
pub fn break_action(who: &str, at: Position) -> Action {
    Action::Break { at, world: None, who: Some(who.into()) }
}

/// Calls guests' `tick` on tables that are already built, and keeps their intents rather than acting on them.
#[derive(Debug, Default)]
pub struct Rehearsal(SteerRecorder);

impl Rehearsal {
    /// The compiler for the guests that are to be rehearsed.
    pub fn compiler(&self, usual: &Compiler) -> Result<Compiler, Error> {
        self.0.link_into(usual)
    }

    /// Returns the batches that the guest gave to `motion.steer`.
    pub fn tick(&self, host: &mut Host, guest: &str, tables: &[Vec<f64>]) -> Result<Vec<Vec<u8>>, Error> {
        let outcome = host.rehearse_tick(guest, tables);
        let batches = self.0.take_batches();
        outcome.map(|()| batches)
    }
}
