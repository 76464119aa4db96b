//! From a file to a host that is ready to play it.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use super::check::ScenarioChecker;
use super::format::{Scenario, StoreMode};
use super::guests::{GuestFinder, ScenarioGuests};
use super::play::Run;
use super::populate::populate;
use crate::error::{At, Error, Result, error};
use crate::json::{self, Document, InputError, Json};
use crate::model::event::LogLevel;
use crate::model::{name, pattern};
use crate::world::{World, declarations};
use crate::{Compiler, ErrorKind, Host, HostBuilder, Plugin, Snapshot, SpeciesTable, Store};

/// Prepares scenario files, compiling each guest once however many of them use it.
///
/// It checks a whole file first, so a mistake in the last step is refused before the first is played.
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::Runner;
///
/// let mut runner = Runner::new(Compiler::new()?);
/// let good = br#"{"guests": [], "steps": [{"do": "wait", "for": "1s"}]}"#;
/// assert!(runner.read("good.json", good)?.play(&mut ()).passed());
///
/// let bad = br#"{"guests": [], "steps": [{"do": "wait", "for": "1s"}, {"do": "dance"}]}"#;
/// assert!(runner.read("bad.json", bad).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Runner {
    guest_finder: GuestFinder,
    species: SpeciesTable,
    pub(super) store: Option<Store>,
    snapshot: Option<Snapshot>,
    pub(super) seed: Option<u64>,
    states: Option<NonZeroU64>,
}

impl Runner {
    /// A runner that changes nothing about the scenarios it is given.
    pub fn new(compiler: Compiler) -> Self {
        Self {
            guest_finder: GuestFinder::new(compiler),
            species: SpeciesTable::default(),
            store: None,
            snapshot: None,
            seed: None,
            states: None,
        }
    }

    /// Loads this guest too, in place of any of the same name.
    pub fn add_guest(&mut self, plugin: Plugin) {
        self.guest_finder.add_extra_guest(plugin);
    }

    /// Compiles a guest's file, unless this runner has already.
    pub fn open_guest(&mut self, file: impl AsRef<Path>) -> Result<Plugin, InputError> {
        self.guest_finder.open_file(file.as_ref())
    }

    /// Gets guests' files from this, in place of [`Compiler::open`].
    pub fn set_guest_opener(&mut self, open: impl Fn(&Path) -> Result<Plugin, InputError> + Send + Sync + 'static) {
        self.guest_finder.set_opener(Arc::new(open));
    }

    /// Uses this table in place of the built-in one.
    pub fn set_species(&mut self, table: SpeciesTable) {
        self.species = table;
    }

    /// Has every scenario use this store, in place of an empty one in memory. A recording uses neither.
    pub fn set_store(&mut self, store: Store) {
        self.store = Some(store);
    }

    /// Starts every scenario from this snapshot, whose worlds and entities take the place of the scenario's own.
    pub fn set_snapshot(&mut self, snapshot: Snapshot) {
        self.snapshot = Some(snapshot);
    }

    /// Overrides every scenario's seed.
    pub fn set_seed(&mut self, seed: u64) {
        self.seed = Some(seed);
    }

    /// Adds a `state` event for each entity after loading, after every `ticks` ticks, and after the last step.
    pub fn set_states(&mut self, ticks: NonZeroU64) {
        self.states = Some(ticks);
    }

    /// Reads and checks a scenario file, and starts its host.
    pub fn open(&mut self, file: impl AsRef<Path>) -> Result<Run, InputError> {
        self.prepare(file.as_ref(), Document::open(file.as_ref())?)
    }

    /// As [`Self::open`], for a scenario that is in memory. `file` names it, and anchors its paths.
    pub fn read(&mut self, file: impl AsRef<Path>, bytes: &[u8]) -> Result<Run, InputError> {
        self.prepare(file.as_ref(), Document::from_bytes(file.as_ref(), bytes)?)
    }

    fn prepare(&mut self, file: &Path, document: Document) -> Result<Run, InputError> {
        let source = document.parse()?;
        self.build_run(file, source).map_err(|error| locate_error(file, &document, &error))
    }

    /// Checks a parsed scenario, and starts its host.
    pub(super) fn build_run(&mut self, file: &Path, source: Json) -> Result<Run> {
        let store = source.as_object().and_then(|keys| pattern::field(keys, "store")?.as_str());
        if store.is_some_and(|store| !name::same(store, "recorded")) {
            return Err(error!(Invalid, "only `serve` takes a store from a file; use --store").at("store"));
        }
        let mut scenario: Scenario = json::read(source)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let guests = self.guest_finder.find_all(&scenario, folder)?;
        let snapshot = self.snapshot_to_restore(&scenario, folder)?;
        check_configured_guests(&scenario, &guests)?;
        let world = self.world_for_checking(&scenario, &guests, snapshot.as_ref())?;
        let warnings = ScenarioChecker::new(world, &scenario, &guests).check()?;

        let mut host = self.host_builder(&scenario, &guests, snapshot.as_ref()).assemble()?;
        for warning in &warnings {
            host.log(LogLevel::Warn, warning);
        }
        populate(&mut host, &mut scenario, snapshot.as_ref())?;
        let host = host.start()?;

        let name =
            scenario.name.take().unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        Ok(Run { name, host, scenario, guests, snapshot, states: self.states })
    }

    /// The runner's own snapshot comes before the scenario's.
    fn snapshot_to_restore(&self, scenario: &Scenario, folder: &Path) -> Result<Option<Snapshot>> {
        if self.snapshot.is_some() {
            return Ok(self.snapshot.clone());
        }
        let Some(path) = &scenario.restore else { return Ok(None) };
        match Snapshot::open(folder.join(path.replace('\\', "/"))) {
            Ok(snapshot) => Ok(Some(snapshot)),
            Err(error) => Err(error!(Invalid, "`{path}`: {}", error.message).at("restore")),
        }
    }

    /// A world in which every guest is declared, so that it knows each word that any step may use.
    fn world_for_checking(
        &self,
        scenario: &Scenario,
        guests: &ScenarioGuests,
        snapshot: Option<&Snapshot>,
    ) -> Result<World> {
        let mut world = self.builder_with_worlds(scenario, snapshot).assemble()?.into_world();
        for (index, plugin) in guests.distinct().enumerate() {
            // Two builds of one guest may declare different things, so each gets a name of its own.
            let guest = world.guest_names.intern(&index.to_string());
            let refused = |error: Error| {
                error.with_path_spelt_out().context(format_args!("the guest `{}` can't be loaded", plugin.name()))
            };
            declarations::add(&mut world, guest, plugin.manifest.declarations.clone()).map_err(refused).at("guests")?;
        }
        world.entities.species.extend(&scenario.species).at("species")?;
        Ok(world)
    }

    fn host_builder(&self, scenario: &Scenario, guests: &ScenarioGuests, snapshot: Option<&Snapshot>) -> HostBuilder {
        let mut builder = self.builder_with_worlds(scenario, snapshot);
        for plugin in &guests.at_start {
            builder = builder.guest(plugin.clone(), scenario.config_of(plugin));
        }
        for plugin in guests.distinct() {
            if let Some((_, limits)) = scenario.limits.iter().find(|(guest, _)| name::same(guest, plugin.name())) {
                builder = builder.limits(plugin.name(), limits.clone());
            }
        }
        builder = builder.extra_species(scenario.species.clone());
        if let Some(StoreMode::Recorded) = scenario.store {
            builder = builder.recorded_store();
        } else if let Some(store) = &self.store {
            builder = builder.store(store.clone());
        }
        builder
    }

    /// What the host and the world for checking have in common.
    fn builder_with_worlds(&self, scenario: &Scenario, snapshot: Option<&Snapshot>) -> HostBuilder {
        let mut builder = Host::builder().seed(self.seed.unwrap_or(scenario.seed)).species(self.species.clone());
        if let Some(snapshot) = snapshot {
            builder = builder.restore(snapshot.clone());
        }
        if let Some(mode) = scenario.mirror {
            builder = builder.mirror(mode);
        }
        let usual_ground = builder.usual_ground();
        for (name, world) in &scenario.worlds {
            builder = builder.world(name, world.ground.as_deref().unwrap_or(usual_ground));
        }
        builder
    }
}

/// Refuses a `config` or `limits` for a guest that the scenario never loads.
fn check_configured_guests(scenario: &Scenario, guests: &ScenarioGuests) -> Result<()> {
    let check_name = |guest: &str| {
        if guests.distinct().any(|plugin| name::same(plugin.name(), guest)) {
            return Ok(());
        }
        Err(name::unknown("guest", guest, guests.distinct().map(Plugin::name)).at_key(guest))
    };
    for (guest, _) in pattern::entries(&scenario.config) {
        check_name(guest).at("config")?;
    }
    for guest in scenario.limits.keys() {
        check_name(guest).at("limits")?;
    }
    Ok(())
}

/// Points an error at its place in the scenario's file.
pub(super) fn locate_error(file: &Path, document: &Document, error: &Error) -> InputError {
    match error.kind() {
        // A guest's own failure is at no line of the scenario.
        ErrorKind::Failed => InputError::whole_file(file, error),
        _ => document.locate(error),
    }
}

impl Scenario {
    pub(super) fn config_of(&self, plugin: &Plugin) -> Json {
        pattern::field(&self.config, &name::fold(plugin.name())).cloned().unwrap_or_default()
    }
}
