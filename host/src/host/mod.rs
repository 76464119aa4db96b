//! The library's front door.

mod builder;
mod poses;
mod snapshot;
mod species_file;
mod sync;
mod views;

use serde_json::Value;

pub use self::builder::HostBuilder;
pub(crate) use self::builder::UnstartedHost;
pub use self::snapshot::Snapshot;
use self::sync::StoreConnection;
use crate::error::Error;
use crate::model::action::CheckedMove;
use crate::runtime::Runtime;
use crate::world::World;
use crate::{Action, Call, Event, Limits, Mirror, Plugin, Pose, Profile};

/// A world, and the guests that drive its pets.
///
/// Given the same seed, guests and calls, it gives the same events on any machine, unless a guest goes over a time limit.
///
/// It doesn't tick by itself: call [`Self::tick`], 20 times for each second of game time.
///
/// ```
/// use petwright::{Action, Host, Spawn};
///
/// let mut host = Host::builder().build()?;
/// host.apply(&Spawn::new("ana", "player", [0.5, 0.0, 0.5]).into())?;
/// host.apply(&Action::walk("ana", [4.5, 0.0, 0.5]))?;
/// for _ in 0..40 {
///     host.tick();
/// }
/// assert_eq!(host.now(), 40);
/// assert_eq!(host.state("ana").unwrap()["at"][0], 4.5);
/// # Ok::<(), petwright::Error>(())
/// ```
pub struct Host {
    runtime: Runtime,
    store: StoreConnection,
    /// What [`Self::tick_poses`] last returned.
    poses: Vec<Pose>,
}

/// What is left of a [`Host`] that has stopped.
///
/// Check `unsaved`: those writes are lost.
///
/// ```
/// use petwright::{Host, Spawn};
///
/// let mut host = Host::builder().build()?;
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).into())?;
///
/// let stopped = host.stop();
/// assert_eq!(stopped.unsaved, 0);
/// assert_eq!(stopped.events[0].name(), "spawn");
/// # Ok::<(), petwright::Error>(())
/// ```
#[must_use = "writes may have been left unsaved"]
#[non_exhaustive]
pub struct Stopped {
    /// The events that hadn't been taken.
    pub events: Vec<Event>,
    /// How many writes never reached the store.
    pub unsaved: usize,
    runtime: Box<Runtime>,
}

impl Stopped {
    /// As [`Host::snapshot`], with whatever the guests did as they stopped.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.runtime)
    }

    pub(crate) fn first_out_of_time(&self) -> Option<&str> {
        self.runtime.first_out_of_time()
    }
}

impl Host {
    /// Starts setting up a host.
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }

    /// Whether a guest's declarations would load into an empty host, leaving aside any guests that it requires. It
    /// isn't started.
    pub fn check(plugin: &Plugin) -> Result<(), Error> {
        Self::builder().guest(plugin.without_dependencies()?, Value::Null).assemble()?;
        Ok(())
    }

    /// What kind of mirror it is, if it is one.
    pub fn mirror(&self) -> Option<Mirror> {
        self.runtime.world.mirror_mode()
    }

    /// The clock, in ticks.
    pub fn now(&self) -> u64 {
        self.runtime.world.now()
    }

    /// Does an action, and lets the guests react until all is quiet. One that fails changes nothing.
    ///
    /// It returns false if a guard refused an attempt, a guest took a click, or a mirror passed over a move.
    pub fn apply(&mut self, action: &Action) -> Result<bool, Error> {
        self.store.check_action(action)?;
        self.with_runtime(|runtime| runtime.apply(action))
    }

    /// Adds 1 to the clock, moves the world on, and ticks each guest. A guest's fault is an event.
    pub fn tick(&mut self) {
        self.with_runtime(|runtime| runtime.tick(None));
    }

    /// Runs a guest's command, and lets the guests react until all is quiet.
    pub fn call(&mut self, call: &Call) -> Result<Value, Error> {
        self.with_runtime(|runtime| runtime.run_command(call))
    }

    /// Takes what has happened since this was last called. Events pile up until it is.
    pub fn take_events(&mut self) -> Vec<Event> {
        self.runtime.world.journal.take_events()
    }

    /// Loads one more guest.
    pub fn load(&mut self, plugin: Plugin, config: Value) -> Result<(), Error> {
        self.with_runtime(|runtime| runtime.load(plugin, config)).map_err(Error::with_path_spelt_out)
    }

    /// Replaces the guest of the same name, keeping its config. If the new one won't start, the old one runs on.
    pub fn reload(&mut self, plugin: Plugin) -> Result<(), Error> {
        self.reload_with(plugin, None)
    }

    /// Stops a guest, and removes its entries, guards and claims, and the entities bound to it. It also
    /// ends an owner that a [`Call`] named.
    pub fn unload(&mut self, guest: &str) -> Result<(), Error> {
        self.with_runtime(|runtime| runtime.unload(guest))
    }

    /// Changes a guest's caps, from its next call on.
    pub fn set_limits(&mut self, guest: &str, limits: Limits) {
        self.runtime.set_limits(guest, limits);
    }

    /// Takes what each guest has cost since this was last called, or since the host started.
    pub fn take_profiles(&mut self) -> Vec<Profile> {
        self.runtime.take_profiles()
    }

    /// Stops every guest cleanly, and waits for their last writes, unless the database fails to answer.
    pub fn stop(mut self) -> Stopped {
        // While they run, guests can still make a refused write again.
        self.wait_for_store();
        self.with_runtime(Runtime::shut_down);
        if self.unsaved() > 0 {
            self.flush();
        }
        let events = self.take_events();
        let unsaved = self.unsaved() + self.runtime.writes_abandoned();
        Stopped { events, unsaved, runtime: self.runtime.into() }
    }

    /// Copies all that lasts, so that it can be saved while the host runs on.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.runtime)
    }

    /// For the scenario player to look at.
    pub(crate) fn world(&self) -> &World {
        &self.runtime.world
    }

    /// The first guest whose time limit decided anything.
    pub(crate) fn first_out_of_time(&self) -> Option<&str> {
        self.runtime.first_out_of_time()
    }

    /// Finds what would refuse a new build without running it.
    pub(crate) fn check_reload(&self, plugin: &Plugin) -> Result<(), Error> {
        self.runtime.check_reload(plugin)
    }

    /// Finds what would refuse a build's declarations or this config, without running it.
    pub(crate) fn check_build(&self, plugin: &Plugin, config: &Value, limits: &Limits) -> Result<(), Error> {
        self.runtime.check_build(plugin, config, limits)
    }

    /// Fails if a guest that has just been loaded is down.
    pub(crate) fn check_started(&self, guest: &str) -> Result<(), Error> {
        self.runtime.check_started(guest)
    }

    /// As [`Self::reload`], with another config if one is given.
    pub(crate) fn reload_with(&mut self, plugin: Plugin, config: Option<Value>) -> Result<(), Error> {
        self.with_runtime(|runtime| runtime.reload(plugin, config)).map_err(Error::with_path_spelt_out)
    }

    pub(crate) fn apply_moves(&mut self, moves: &[CheckedMove]) -> Result<bool, Error> {
        self.with_runtime(|runtime| runtime.report(|world| world.apply_moves(moves)))
    }

    /// As [`HostBuilder::without_terrain_events`].
    pub(crate) fn omit_terrain_events(&mut self) {
        self.runtime.world.journal.omits_terrain = true;
    }

    /// Has a `walk` search no further for a path than a guest does.
    pub(crate) fn limit_walk_searches(&mut self) {
        self.runtime.world.motions.limit_walk_searches();
    }

    pub(crate) fn rehearse_tick(&mut self, guest: &str, tables: &[Vec<f64>]) -> Result<(), Error> {
        self.runtime.rehearse_tick(guest, tables)
    }
}
