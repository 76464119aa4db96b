//! What the `petwright` command and the benchmark share with the library. Any release may change or remove it.

use std::path::Path;

use serde_json::{Map, Value};

pub use crate::plain::plain;
use crate::runtime::SteerRecorder;
pub use crate::runtime::WIT_FILES;
pub use crate::scenario::subject::Subject;
use crate::scenario::{Live, LiveStep, Run, Runner, StepReport, TimeLimits};
use crate::{Action, Call, Compiler, Error, Grant, Host, Plugin, Position, Target};

/// Replacing a file whole or not at all.
pub mod file {
    pub use crate::file::{draft_for, replace, sync_folder_of, target_of};
}

/// Mods folders.
pub mod mods {
    use std::collections::BTreeMap;
    use std::path::{Path, PathBuf};

    pub use crate::mods::{ModEdit, ModFolder, edit_settings, files_of_folder, is_settings_file, settings_schema};
    pub use crate::scenario::mods::{ListedMod, ModListing, list_mods};
    use crate::scenario::{Live, Runner};

    /// Has every scenario use this mods folder, in place of its own.
    pub fn set_folder(runner: &mut Runner, folder: &Path) {
        runner.mods.folder = Some(folder.into());
    }

    /// Every mods folder that a runner's scenarios have asked for, usable or not.
    pub fn folders_used(runner: &Runner) -> impl Iterator<Item = &PathBuf> {
        runner.mods.folders_used.iter()
    }

    /// A live session's mods folder, as it was last read.
    pub fn folder_of(live: &Live) -> Option<&ModFolder> {
        live.mods().map(|choice| &choice.folder)
    }

    /// Whether this guest came from the mods folder.
    pub fn is_mod(live: &Live, guest: &str) -> bool {
        live.mods().is_some_and(|choice| choice.find(guest).is_some())
    }

    /// Loads, reloads and unloads mods, to suit a new reading of their folder.
    pub fn update(live: &mut Live, folder: ModFolder) {
        live.update_mods(folder);
    }

    /// What is wrong in the mods folder just now, by file.
    pub fn warnings(live: &Live) -> BTreeMap<String, String> {
        live.mods().map(|choice| choice.warnings()).unwrap_or_default()
    }
}

/// What `explore` and `shrink` need of a run.
pub mod search {
    pub use crate::scenario::control::*;
    pub use crate::scenario::guests::is_path;
    use crate::scenario::{Runner, TimeLimits};

    /// The `time_ms` of a guest that has none.
    pub const TIME_MS: u64 = TimeLimits::SEARCH_MS;

    /// Gives each guest that has no `time_ms` one, so that none can hang a search.
    pub fn use_time_limits(runner: &mut Runner) {
        runner.time_limits = TimeLimits::SEARCH;
    }
}

/// The files of a run's `builds`.
pub fn build_files_of_run(run: &Run) -> impl Iterator<Item = &Path> {
    run.build_files.iter().map(|file| &*file.path)
}

/// The same for a live session.
pub fn build_files_of_live(live: &Live) -> impl Iterator<Item = &Path> {
    live.recording().build_files().iter().map(|file| &*file.path)
}

/// How often all terrain has been forgotten.
pub fn terrain_resets(host: &Host) -> u64 {
    host.world().worlds.times_cleared
}

/// What a step was about.
pub fn subject_of(report: &StepReport) -> &Subject {
    &report.subject
}

/// Every grant.
pub const GRANTS: [Grant; Grant::ALL.len()] = Grant::ALL;

/// Gives each guest that has no `time_ms` the one that a live server needs.
pub fn use_live_time_limits(runner: &mut Runner) {
    runner.time_limits = TimeLimits::LIVE;
}

/// The grants that a guest's manifest needs.
pub fn needed_grants(plugin: &Plugin) -> Vec<Grant> {
    plugin.needed_grants()
}

/// What a grant lets a guest do, to follow "it may".
pub fn meaning_of(grant: Grant) -> &'static str {
    grant.meaning()
}

/// Whether a player holds a permission, or a wildcard that covers it.
pub fn has_permission(host: &Host, player: &str, permission: &str) -> bool {
    let entities = &host.world().entities;
    entities.get(player).is_some_and(|player| entities.has_permission(player, permission))
}

/// An entity's own greatest health, or else its species'.
pub fn max_health(host: &Host, id: &str) -> Option<f64> {
    let entities = &host.world().entities;
    entities.get(id).map(|id| entities.max_health(id))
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

/// As [`LiveStep::new`], for JSON that is text already.
pub fn step_from_text(text: &str) -> Result<LiveStep, Error> {
    LiveStep::from_text(text)
}

/// A step that plays this call, with its `args` as a replay will read them, unless a scenario couldn't hold it.
pub fn call_step(call: Call) -> Result<LiveStep, Error> {
    LiveStep::from_call(call)
}

/// How many sections of 16³ blocks a step touches.
pub fn sections_touched(step: &LiveStep) -> u64 {
    step.sections()
}

/// Whether a step places the block `unknown`.
pub fn forgets_terrain(step: &LiveStep) -> bool {
    step.forgets_terrain()
}

/// Has a session record no more, since nobody will save it.
pub fn end_recording(live: &mut Live) {
    live.end_recording();
}

/// As [`HostBuilder::without_terrain_events`](crate::HostBuilder::without_terrain_events).
pub fn omit_terrain_events(live: &mut Live) {
    live.omit_terrain_events();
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
