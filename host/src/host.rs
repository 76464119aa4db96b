//! The library's front door.

use serde_json::{Map, Value};

use crate::error::{At, Error};
use crate::runtime::Runtime;
use crate::store::Patience;
use crate::syncing::{Line, Source};
use crate::world::{Definitions, UNKNOWN, World};
use crate::{Action, Call, Event, Limits, Mirror, Plugin, Snapshot, SpeciesTable, Store};

/// A world, and the guests that drive its pets.
///
/// Given the same seed, guests and calls, it gives the same events on any machine.
pub struct Host {
    pub(crate) runtime: Runtime,
    pub(crate) line: Line,
}

/// What is left of a [`Host`] that has stopped.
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
}

/// Sets up a [`Host`].
#[derive(Default)]
#[must_use]
pub struct HostBuilder {
    seed: u64,
    pub(crate) mirror: Option<Mirror>,
    species: SpeciesTable,
    pub(crate) extra_species: Definitions,
    worlds: Vec<(String, String)>,
    guests: Vec<(Plugin, Value)>,
    limits: Vec<(String, Limits)>,
    pub(crate) store: Source,
    pub(crate) snapshot: Option<Snapshot>,
}

impl HostBuilder {
    /// Seeds every random stream. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// Makes the world a mirror of a game's.
    pub fn mirror(mut self, mirror: Mirror) -> Self {
        self.mirror = Some(mirror);
        self
    }

    /// Uses this table in place of the built-in one.
    pub fn species(mut self, table: SpeciesTable) -> Self {
        self.species = table;
        self
    }

    /// Adds a world whose `ground` block fills everything below y = 0; `none` is a void, and `unknown` fills all
    /// above too. The first world is the default. With none, there is one `overworld`: of grass, or in a mirror, unknown.
    pub fn world(mut self, name: impl Into<String>, ground: impl Into<String>) -> Self {
        self.worlds.push((name.into(), ground.into()));
        self
    }

    /// Adds a guest, with its config. The order makes no difference.
    pub fn guest(mut self, plugin: Plugin, config: Value) -> Self {
        self.guests.push((plugin, config));
        self
    }

    /// Caps the guest of this name, whenever it is loaded.
    pub fn limits(mut self, guest: impl Into<String>, limits: Limits) -> Self {
        self.limits.push((guest.into(), limits));
        self
    }

    /// Keeps guests' values in this store, and leaves it to the caller to [`Host::sync`]. With none, they are
    /// kept in memory and end with the host.
    pub fn store(mut self, store: Store) -> Self {
        self.store = Source::Shared(store);
        self
    }

    /// Starts from a snapshot. Its worlds come first, and take the place of any of the same name.
    pub fn restore(mut self, snapshot: Snapshot) -> Self {
        self.snapshot = Some(snapshot);
        self
    }

    /// Starts the host and its guests.
    pub fn build(self) -> Result<Host, Error> {
        let started = self.assemble().and_then(|mut host| host.then_tell_store(Runtime::start_admitted).map(|()| host));
        started.map_err(Error::with_path_spelt_out)
    }

    pub(crate) fn usual_ground(&self) -> &'static str {
        if self.mirror.is_some() { UNKNOWN } else { "grass" }
    }

    /// A host whose guests have declared themselves but not started, so that the world can be filled first.
    pub(crate) fn assemble(mut self) -> Result<Host, Error> {
        let ground = self.usual_ground();
        let mut world = World::new(self.species, self.seed);
        self.mirror.into_iter().for_each(|mode| world.become_mirror(mode));
        if let Some(snapshot) = &self.snapshot {
            world.restore_terrain(&snapshot.contents.world).map_err(|cause| snapshot.blame(cause))?;
            self.worlds.retain(|(name, _)| !snapshot.contents.world.has_world(name));
        }
        if self.worlds.is_empty() && world.realm_names().next().is_none() {
            self.worlds.push(("overworld".into(), ground.into()));
        }
        for (name, ground) in &self.worlds {
            world.add_realm(name, ground).at(name).at("worlds")?;
        }
        let mut runtime = Runtime::new(world, self.seed);
        self.limits.into_iter().for_each(|(guest, limits)| runtime.set_limits(&guest, limits));
        self.guests.sort_by(|a, b| a.0.name().cmp(b.0.name()));
        for (plugin, config) in self.guests {
            runtime.admit(plugin, config).at("guests")?;
        }
        runtime.world.species.extend(&self.extra_species).at("species")?;
        if let Some(snapshot) = &self.snapshot {
            runtime.world.restore_entities(&snapshot.contents.world).map_err(|cause| snapshot.blame(cause))?;
            runtime.restore_rows(&snapshot.contents.rows);
        }
        Ok(Host { runtime, line: Line::to(&self.store)? })
    }
}

impl Host {
    /// Starts setting up a host.
    pub fn builder() -> HostBuilder {
        HostBuilder::default()
    }

    /// Whether a guest's declarations would load into an empty host. It isn't started.
    pub fn check(plugin: &Plugin) -> Result<(), Error> {
        Self::builder().guest(plugin.clone(), Value::Null).assemble().map(drop)
    }

    /// What kind of mirror it is, if it is one.
    pub fn mirror(&self) -> Option<Mirror> {
        self.runtime.world.mirror_mode()
    }

    /// The clock, in ticks.
    pub fn now(&self) -> u64 {
        self.runtime.world.now
    }

    /// Does an action, and lets the guests react until all is quiet. One that fails changes nothing.
    ///
    /// It returns false if a guard refused an attempt, a guest took a click, or a mirror passed over a move.
    pub fn apply(&mut self, action: &Action) -> Result<bool, Error> {
        self.line.admit(action)?;
        self.then_tell_store(|runtime| runtime.apply(action))
    }

    /// Adds 1 to the clock, moves the world on, and ticks each guest. A guest's fault is an event.
    pub fn tick(&mut self) {
        self.then_tell_store(Runtime::tick);
    }

    /// Runs a guest's command, and lets the guests react until all is quiet.
    pub fn call(&mut self, call: &Call) -> Result<Value, Error> {
        self.then_tell_store(|runtime| runtime.run_command(call))
    }

    /// Takes what has happened since this was last called. Events pile up until it is.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.runtime.world.journal.events)
    }

    /// Loads one more guest.
    pub fn load(&mut self, plugin: Plugin, config: Value) -> Result<(), Error> {
        self.then_tell_store(|runtime| runtime.load(plugin, config)).map_err(Error::with_path_spelt_out)
    }

    /// Replaces the guest of the same name, keeping its config. If the new one won't start, the old one runs on.
    pub fn reload(&mut self, plugin: Plugin) -> Result<(), Error> {
        self.then_tell_store(|runtime| runtime.reload(plugin)).map_err(Error::with_path_spelt_out)
    }

    /// Stops a guest, and removes its entries, guards and claims, and the entities bound to it. It also
    /// ends an owner that a [`Call`] named.
    pub fn unload(&mut self, guest: &str) -> Result<(), Error> {
        self.then_tell_store(|runtime| runtime.unload(guest))
    }

    /// Changes a guest's caps, from its next call on.
    pub fn set_limits(&mut self, guest: &str, limits: Limits) {
        self.runtime.set_limits(guest, limits);
    }

    /// Stops every guest cleanly, and waits for their last writes, unless the database fails to answer.
    pub fn stop(mut self) -> Stopped {
        // While they run, guests can still make a refused write again.
        self.hear(Patience::WhileUp);
        self.then_tell_store(Runtime::shut_down);
        if self.unsaved() > 0 {
            self.flush();
        }
        let (events, unsaved) = (self.take_events(), self.unsaved() + self.runtime.writes_abandoned);
        Stopped { events, unsaved, runtime: self.runtime.into() }
    }

    /// Copies all that lasts, so that it can be saved while the host runs on.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.runtime)
    }

    /// An entity's id, kind, place and attributes, if it is there.
    pub fn state(&self, id: &str) -> Option<Map<String, Value>> {
        let world = &self.runtime.world;
        world.entities.get(id).map(|id| world.describe(id))
    }

    /// A `state` event for each entity.
    pub fn states(&self) -> impl Iterator<Item = Event> {
        let world = &self.runtime.world;
        world.entities.iter().map(|body| Event {
            tick: world.now,
            name: "state".into(),
            guest: None,
            fields: world.describe(body.id),
        })
    }

    /// Whether a player should be shown an entity, its glow and its particles.
    pub fn is_shown_to(&self, id: &str, viewer: &str) -> bool {
        let world = &self.runtime.world;
        world.entities.get(id).zip(world.entities.get(viewer)).is_some_and(|(id, viewer)| world.is_shown_to(id, viewer))
    }
}
