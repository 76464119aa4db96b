//! From a file to a host that is ready to play it.

use std::num::NonZeroU64;
use std::path::Path;
use std::sync::Arc;

use serde_json::json;

use super::TimeLimits;
use super::builds;
use super::check::ScenarioChecker;
use super::format::{Inexact, Scenario, Step, StoreMode};
use super::guests::{GuestFinder, ScenarioGuests};
use super::mods::{ModOptions, choose_mods, hold_steps_to_settings, start_with_mods};
use super::play::Run;
use super::populate::populate;
use crate::error::{At, Error, Result, error};
use crate::host::UnstartedHost;
use crate::json::{self, Document, InputError, Json};
use crate::model::event::LogLevel;
use crate::model::{name, pattern};
use crate::mods::Mod;
use crate::plain::plain;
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
    pub(super) guest_finder: GuestFinder,
    pub(crate) mods: ModOptions,
    pub(crate) time_limits: TimeLimits,
    pub(super) species: SpeciesTable,
    pub(super) store: Option<Store>,
    snapshot: Option<Snapshot>,
    pub(super) seed: Option<u64>,
    states: Option<NonZeroU64>,
}

/// What a scenario starts from, whichever mods join it.
pub(super) struct Opening<'a> {
    pub(super) scenario: &'a Scenario,
    /// Where its paths start.
    pub(super) folder: &'a Path,
    /// Its own guests, and the runner's.
    pub(super) listed: Vec<Plugin>,
    snapshot: Option<&'a Snapshot>,
}

/// Why a scenario can't be started.
pub(super) enum StartError {
    InScenario(Error),
    /// In its mods folder, or that folder's settings.
    InMods(InputError),
}

impl From<Error> for StartError {
    fn from(error: Error) -> Self {
        Self::InScenario(error)
    }
}

impl Runner {
    /// A runner that changes nothing about the scenarios it is given.
    pub fn new(compiler: Compiler) -> Self {
        Self {
            guest_finder: GuestFinder::new(compiler),
            mods: ModOptions::default(),
            time_limits: TimeLimits::default(),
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
        let run = self.build_run(file, source).map_err(|error| match error {
            StartError::InScenario(error) => locate_error(file, &document, &error),
            StartError::InMods(error) => error,
        })?;
        if let Some(Inexact { from, because }) = &run.scenario.inexact {
            let warning = format!("{}: from tick {from}, this may differ from the live run: {because}", file.display());
            tracing::warn!("{}", plain(warning));
        }
        Ok(run)
    }

    /// Checks a parsed scenario, and starts its host.
    pub(super) fn build_run(&mut self, file: &Path, mut source: Json) -> Result<Run, StartError> {
        let store = source.as_object().and_then(|keys| pattern::field(keys, "store")?.as_str());
        if store.is_some_and(|store| !name::same(store, "recorded")) {
            return Err(error!(Invalid, "only `serve` takes a store from a file; use --store").at("store").into());
        }
        let mut scenario: Scenario = json::respell_and_read(&mut source)?;
        // The rest may be large, and isn't needed again.
        let source = json!({"config": source["config"], "limits": source["limits"]});
        let folder = file.parent().unwrap_or(Path::new(""));
        let build_files = builds::read_all(&mut scenario, folder)?;
        let listed = self.guest_finder.find_listed(&scenario, folder)?;
        let snapshot = self.snapshot_to_restore(&scenario, folder)?;

        let opening = Opening { scenario: &scenario, folder, listed, snapshot: snapshot.as_ref() };
        let mut mods = choose_mods(self, &opening, &source).map_err(StartError::InMods)?;
        let (host, guests) = match &mut mods {
            Some(choice) => start_with_mods(self, &opening, choice)?,
            None => {
                let (host, guests) = self.assemble(&opening, &[], &[])?;
                (host.start(&[]).map_err(|refusal| refusal.error)?, guests)
            }
        };
        if let Some(choice) = &mods {
            hold_steps_to_settings(&mut scenario.steps, &guests, choice)?;
        }
        if self.time_limits.has_any() {
            self.limit_time_in_steps(&mut scenario, &guests)?;
        }
        scenario.entities = Vec::new();
        scenario.worlds.clear();

        let name =
            scenario.name.take().unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        Ok(Run { name, host, scenario, guests, mods, snapshot, build_files, states: self.states })
    }

    /// A step may load a guest that had no limits at the start, or replace those that it had.
    fn limit_time_in_steps(&self, scenario: &mut Scenario, guests: &ScenarioGuests) -> Result<()> {
        let mut steps = std::mem::take(&mut scenario.steps);
        let mut limited: Vec<&str> = guests.at_start.iter().map(Plugin::name).collect();
        for (index, step) in steps.iter_mut().enumerate() {
            let (Step::Load(load) | Step::Reload(load), Some(plugin)) = (step, guests.named_by_step(index)) else {
                continue;
            };
            let guest = plugin.name();
            if load.limits.is_none() && !limited.contains(&guest) {
                load.limits = Some(guests.limits_of(scenario, guest)?.unwrap_or_default());
            }
            let is_mod = guests.find_mod(guest).is_some();
            load.limits = load.limits.take().map(|limits| self.time_limits.fill_in(limits, is_mod));
            limited.push(guest);
        }
        scenario.steps = steps;
        Ok(())
    }

    /// Checks the scenario with these mods, and fills its world. No guest has run yet.
    pub(super) fn assemble(
        &mut self,
        opening: &Opening,
        mods: &[Mod],
        mod_names: &[String],
    ) -> Result<(UnstartedHost, ScenarioGuests)> {
        let Opening { scenario, snapshot, .. } = *opening;
        let guests = self.guest_finder.find_all(opening, mods)?;
        check_configured_guests(scenario, &guests, mod_names)?;
        let warnings = self.check(scenario, &guests, snapshot)?;

        let mut host = self.host_builder(scenario, &guests, snapshot)?.assemble()?;
        for guest in guests.at_start.iter().map(Plugin::name) {
            let limits = guests.limits_of(scenario, guest)?.unwrap_or_default();
            host.set_limits(guest, self.time_limits.fill_in(limits, guests.find_mod(guest).is_some()));
        }
        for warning in &warnings {
            host.log(LogLevel::Warn, warning);
        }
        populate(&mut host, scenario, snapshot)?;
        Ok((host, guests))
    }

    /// Returns the warnings.
    fn check(&self, scenario: &Scenario, guests: &ScenarioGuests, snapshot: Option<&Snapshot>) -> Result<Vec<String>> {
        let world = self.world_for_checking(scenario, guests, snapshot)?;
        let warnings = ScenarioChecker::new(world, scenario, guests).check()?;
        let loads_a_mod = |step: &Step| matches!(step, Step::Load(load) if load.limits.is_some());
        if scenario.store.is_none() || !scenario.steps.iter().any(loads_a_mod) {
            return Ok(warnings);
        }
        // Warnings are in the trace, and the live run gave its own before it knew of any mod that came later.
        let first_guests = guests.without_steps();
        let as_live = self
            .world_for_checking(scenario, &first_guests, snapshot)
            .and_then(|world| ScenarioChecker::new(world, scenario, &first_guests).check_without_steps());
        Ok(as_live.unwrap_or(warnings))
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
        let all: Vec<Plugin> = guests.distinct().cloned().collect();
        for (index, plugin) in all.iter().enumerate() {
            // Two builds of one guest may declare different things, so each gets a name of its own.
            let guest = world.guest_names.intern(&index.to_string());
            let refused = |error: Error| {
                // A guest that it lacks may be what would have declared the unknown word.
                if let Err(missing) = plugin.check_requirements(&all[..index]) {
                    return missing;
                }
                error.with_path_spelt_out().context(format_args!("the guest `{}` can't be loaded", plugin.name()))
            };
            declarations::add(&mut world, guest, plugin.manifest.declarations.clone()).map_err(refused).at("guests")?;
        }
        world.entities.species.extend(&scenario.species).at("species")?;
        Ok(world)
    }

    fn host_builder(
        &self,
        scenario: &Scenario,
        guests: &ScenarioGuests,
        snapshot: Option<&Snapshot>,
    ) -> Result<HostBuilder> {
        let mut builder = self.builder_with_worlds(scenario, snapshot);
        for plugin in &guests.at_start {
            builder = builder.guest(plugin.clone(), guests.config_of(scenario, plugin.name()));
        }
        for plugin in guests.distinct() {
            if let Some(limits) = guests.limits_of(scenario, plugin.name())? {
                builder = builder.limits(plugin.name(), limits);
            }
        }
        builder = builder.extra_species(scenario.species.clone());
        if let Some(StoreMode::Recorded) = scenario.store {
            builder = builder.recorded_store();
        } else if let Some(store) = &self.store {
            builder = builder.store(store.clone());
        }
        Ok(builder)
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

/// Refuses a `config` or `limits` for a guest that the scenario never loads, unless that is a mod which isn't started.
fn check_configured_guests(scenario: &Scenario, guests: &ScenarioGuests, mod_names: &[String]) -> Result<()> {
    let mut known: Vec<&str> = guests.distinct().map(Plugin::name).collect();
    for mod_name in mod_names {
        if !known.contains(&mod_name.as_str()) {
            known.push(mod_name);
        }
    }
    let check_name = |guest: &str| {
        if known.iter().any(|known| name::same(known, guest)) {
            return Ok(());
        }
        Err(name::unknown("guest", guest, &known).at_key(guest))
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
