//! Setting a host up.

use serde_json::Value;

use super::sync::{StoreConnection, StoreSource};
use super::{Host, Snapshot};
use crate::error::{At, Error, Result};
use crate::model::action::{Action, Mirror};
use crate::model::event::LogLevel;
use crate::model::species::SpeciesDefinitions;
use crate::runtime::{LoadOrder, Runtime, StartRefusal};
use crate::world::terrain::UNKNOWN;
use crate::world::{World, declarations, snapshot};
use crate::{Limits, Plugin, SpeciesTable, Store};

/// Sets up a [`Host`].
///
/// Nothing is checked until [`Self::build`].
///
/// ```
/// use petwright::{Host, Spawn};
///
/// let mut host = Host::builder().seed(7).world("meadow", "grass").world("space", "none").build()?;
///
/// // The first world is the default.
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).into())?;
/// assert_eq!(host.state("rex").unwrap()["world"], "meadow");
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct HostBuilder {
    seed: u64,
    mirror: Option<Mirror>,
    species: SpeciesTable,
    extra_species: SpeciesDefinitions,
    worlds: Vec<(String, String)>,
    guests: Vec<(Plugin, Value)>,
    limits: Vec<(String, Limits)>,
    store: StoreSource,
    snapshot: Option<Snapshot>,
    omits_terrain_events: bool,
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

    /// Has a [`Terrain`](crate::Terrain) action make no `block` events. They only repeat what the game sent, and a
    /// rough chunk makes thousands.
    pub fn without_terrain_events(mut self) -> Self {
        self.omits_terrain_events = true;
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
        self.store = StoreSource::Shared(store);
        self
    }

    /// Starts from a snapshot. Its worlds come first, and take the place of any of the same name.
    pub fn restore(mut self, snapshot: Snapshot) -> Self {
        self.snapshot = Some(snapshot);
        self
    }

    /// Starts the host and its guests.
    pub fn build(self) -> Result<Host, Error> {
        let started = self.assemble().and_then(|host| host.start(&[]).map_err(|refusal| refusal.error));
        started.map_err(Error::with_path_spelt_out)
    }

    /// Adds species after the guests have added theirs, so that one may be like a guest's.
    pub(crate) fn extra_species(mut self, species: SpeciesDefinitions) -> Self {
        self.extra_species = species;
        self
    }

    /// Has no store, and takes its answers as actions.
    pub(crate) fn recorded_store(mut self) -> Self {
        self.store = StoreSource::Recording;
        self
    }

    pub(crate) fn usual_ground(&self) -> &'static str {
        if self.mirror.is_some() { UNKNOWN } else { "grass" }
    }

    pub(crate) fn assemble(mut self) -> Result<UnstartedHost> {
        let usual_ground = self.usual_ground();
        let mut world = World::new(self.species, self.mirror);
        if let Some(saved) = &self.snapshot {
            snapshot::restore_terrain(&mut world, saved.world()).map_err(|cause| saved.damage(cause))?;
            self.worlds.retain(|(name, _)| !saved.world().has_world(name));
        }
        if self.worlds.is_empty() && world.worlds.count() == 0 {
            self.worlds.push(("overworld".into(), usual_ground.into()));
        }
        for (name, ground) in &self.worlds {
            world.worlds.add(name, ground).at(name).at("worlds")?;
        }

        let mut runtime = Runtime::new(world, self.seed);
        for (guest, limits) in self.limits {
            runtime.set_limits(&guest, limits);
        }
        self.guests.sort_by(|(a, _), (b, _)| a.name().cmp(b.name()));
        let plugins = self.guests.iter().map(|(plugin, _)| plugin.clone()).collect();
        let order = LoadOrder::of_all(plugins).at("guests")?;
        self.guests.sort_by_key(|(plugin, _)| order.iter().position(|other| other.name() == plugin.name()));
        for (plugin, config) in self.guests {
            runtime.admit(plugin, config).at("guests")?;
        }
        declarations::add_games_species(&mut runtime.world, &self.extra_species).at("species")?;
        if let Some(saved) = &self.snapshot {
            snapshot::restore_entities(&mut runtime.world, saved.world()).map_err(|cause| saved.damage(cause))?;
            runtime.restore_rows(saved.rows());
        }
        runtime.world.journal.omits_terrain = self.omits_terrain_events;
        Ok(UnstartedHost(Host { runtime, store: StoreConnection::to(&self.store)?, poses: Vec::new() }))
    }
}

/// A host whose guests have declared themselves but not started, so that its world can be filled first.
pub(crate) struct UnstartedHost(Host);

impl UnstartedHost {
    pub(crate) fn world(&self) -> &World {
        self.0.world()
    }

    pub(crate) fn into_world(self) -> World {
        self.0.runtime.world
    }

    /// No guest hears of it.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<()> {
        self.0.runtime.world.apply(action)?;
        Ok(())
    }

    pub(crate) fn log(&mut self, level: LogLevel, text: &str) {
        self.0.runtime.world.log(None, level, text);
    }

    pub(crate) fn set_limits(&mut self, guest: &str, limits: Limits) {
        self.0.set_limits(guest, limits);
    }

    /// If a guest refuses, nothing reaches the store, so another try won't write anything twice.
    /// For the guests named, a fault counts as a refusal.
    pub(crate) fn start(mut self, must_not_fault: &[&str]) -> Result<Host, StartRefusal> {
        self.0.runtime.start_admitted()?;
        for &guest in must_not_fault {
            self.0.check_started(guest).map_err(|error| StartRefusal { guest: guest.into(), error })?;
        }
        self.0.with_runtime(|_| ());
        // Starting is no part of any tick.
        self.0.take_profiles();
        Ok(self.0)
    }
}
