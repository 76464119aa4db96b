//! From a file to a host that is ready to play it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::check::Checker;
use super::format::{Answers, Scenario, Step};
use super::play::Run;
use super::populate::populate;
use crate::error::{At, Error, Result, error};
use crate::json::{self, Document, InputError, Json};
use crate::runtime::Runtime;
use crate::syncing;
use crate::world::World;
use crate::{Call, Compiler, ErrorKind, Host, HostBuilder, Plugin, Snapshot, SpeciesTable, Store, name, pattern};

/// Prepares scenario files, compiling each guest once however many of them use it.
#[derive(Clone)]
pub struct Runner {
    compiler: Compiler,
    opener: Option<Arc<Opener>>,
    opened: BTreeMap<PathBuf, Plugin>,
    extra_guests: Vec<Plugin>,
    species: SpeciesTable,
    pub(super) store: Option<Store>,
    snapshot: Option<Snapshot>,
    pub(super) seed: Option<u64>,
    states: Option<NonZeroU64>,
}

type Opener = dyn Fn(&Path) -> Result<Plugin, InputError> + Send + Sync;

/// Every guest that a scenario uses.
pub(super) struct Cast {
    /// Those loaded at the start.
    pub(super) opening: Vec<Plugin>,
    /// The guest that each `load`, `reload` or `unload` step means, by the step's index. A step that names
    /// the owner of a call has none.
    pub(super) by_step: BTreeMap<usize, Plugin>,
}

impl Cast {
    pub(super) fn distinct(&self) -> impl Iterator<Item = &Plugin> {
        let mut seen = BTreeSet::new();
        self.opening
            .iter()
            .chain(self.by_step.values())
            .filter(move |plugin| seen.insert(Arc::as_ptr(&plugin.manifest)))
    }
}

impl Runner {
    /// A runner that changes nothing about the scenarios it is given.
    pub fn new(compiler: Compiler) -> Self {
        Self {
            compiler,
            opener: None,
            opened: BTreeMap::new(),
            extra_guests: Vec::new(),
            species: SpeciesTable::default(),
            store: None,
            snapshot: None,
            seed: None,
            states: None,
        }
    }

    /// Loads this guest too, in place of any of the same name.
    pub fn add_guest(&mut self, plugin: Plugin) {
        self.extra_guests.retain(|extra| !name::same(extra.name(), plugin.name()));
        self.extra_guests.push(plugin);
    }

    /// Compiles a guest's file, unless this runner has already.
    pub fn open_guest(&mut self, file: impl AsRef<Path>) -> Result<Plugin, InputError> {
        let file = file.as_ref();
        if !self.opened.contains_key(file) {
            let plugin = self.opener.as_ref().map_or_else(|| self.compiler.open(file), |open| open(file))?;
            self.opened.insert(file.into(), plugin);
        }
        Ok(self.opened[file].clone())
    }

    /// Gets guests' files from this, in place of [`Compiler::open`].
    pub fn set_guest_opener(&mut self, open: impl Fn(&Path) -> Result<Plugin, InputError> + Send + Sync + 'static) {
        self.opener = Some(Arc::new(open));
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
        self.stage(file, source).map_err(|error| blame(file, &document, &error))
    }

    pub(super) fn stage(&mut self, file: &Path, source: Json) -> Result<Run> {
        let store = source.as_object().and_then(|keys| pattern::field(keys, "store")?.as_str());
        if store.is_some_and(|store| !name::same(store, "recorded")) {
            return Err(error!(Invalid, "only `serve` takes a store from a file; use --store").at("store"));
        }
        let mut scenario: Scenario = json::read(source)?;
        let folder = file.parent().unwrap_or(Path::new(""));
        let cast = self.cast(&scenario, folder)?;
        let snapshot = match (&self.snapshot, &scenario.restore) {
            (None, Some(path)) => {
                let opened = Snapshot::open(folder.join(path.replace('\\', "/")));
                Some(opened.map_err(|error| error!(Invalid, "`{path}`: {}", error.message)).at("restore")?)
            }
            (given, _) => given.clone(),
        };
        let configured = pattern::entries(&scenario.config).map(|(guest, _)| ("config", guest));
        for (section, guest) in configured.chain(scenario.limits.keys().map(|guest| ("limits", guest))) {
            if !cast.distinct().any(|plugin| name::same(plugin.name(), guest)) {
                return Err(name::unknown("guest", guest, cast.distinct().map(Plugin::name)).at_key(guest).at(section));
            }
        }

        let warnings = Checker::new(self.rehearsal(&scenario, &cast, snapshot.as_ref())?, &scenario, &cast).check()?;

        let mut builder = self.builder(&scenario, snapshot.as_ref());
        for plugin in &cast.opening {
            builder = builder.guest(plugin.clone(), scenario.config_of(plugin));
        }
        for plugin in cast.distinct() {
            if let Some((_, limits)) = scenario.limits.iter().find(|(guest, _)| name::same(guest, plugin.name())) {
                builder = builder.limits(plugin.name(), limits.clone());
            }
        }
        builder.extra_species.clone_from(&scenario.species);
        builder.store = match scenario.store {
            Some(Answers::Recorded) => syncing::Source::Recording,
            None => self.store.clone().map(syncing::Source::Shared).unwrap_or_default(),
        };
        let mut host = builder.assemble()?;
        warnings.iter().for_each(|warning| host.runtime.world.log(None, "warn", warning));
        populate(&mut host.runtime.world, &mut scenario, snapshot.as_ref())?;
        host.then_tell_store(Runtime::start_admitted)?;

        let name =
            scenario.name.take().unwrap_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy().into_owned());
        Ok(Run { name, host, scenario, cast, snapshot, states: self.states })
    }

    /// A world in which every guest is declared, so that it knows each word that any step may use.
    fn rehearsal(&self, scenario: &Scenario, cast: &Cast, snapshot: Option<&Snapshot>) -> Result<World> {
        let mut world = self.builder(scenario, snapshot).assemble()?.runtime.world;
        for (index, plugin) in cast.distinct().enumerate() {
            // Two builds of one guest may declare different things, so each gets a name of its own.
            let guest = world.intern_guest(&index.to_string());
            let refused = |error: Error| {
                error.with_path_spelt_out().context(format_args!("the guest `{}` can't be loaded", plugin.name()))
            };
            world.add(guest, plugin.manifest.additions.clone()).map_err(refused).at("guests")?;
        }
        world.species.extend(&scenario.species).at("species")?;
        Ok(world)
    }

    fn builder(&self, scenario: &Scenario, snapshot: Option<&Snapshot>) -> HostBuilder {
        let mut builder = Host::builder().seed(self.seed.unwrap_or(scenario.seed)).species(self.species.clone());
        (builder.snapshot, builder.mirror) = (snapshot.cloned(), scenario.mirror);
        let usual = builder.usual_ground();
        (scenario.worlds.iter())
            .fold(builder, |builder, (name, world)| builder.world(name, world.ground.as_deref().unwrap_or(usual)))
    }

    fn cast(&mut self, scenario: &Scenario, folder: &Path) -> Result<Cast> {
        let listed = scenario.guests.clone().unwrap_or_else(|| Compiler::built_in_names().map(String::from).collect());
        let mut cast = Cast { opening: Vec::new(), by_step: BTreeMap::new() };
        for (index, guest) in listed.iter().enumerate() {
            let plugin = self.resolve(guest, folder, &[]).at(index).at("guests")?;
            if cast.opening.iter().any(|other| name::same(other.name(), plugin.name())) {
                return Err(error!(Conflict, "the guest `{}` is listed twice", plugin.name()).at(index).at("guests"));
            }
            cast.opening.push(plugin);
        }
        cast.opening.retain(|plugin| !self.extra_guests.iter().any(|extra| name::same(extra.name(), plugin.name())));
        cast.opening.extend(self.extra_guests.iter().cloned());

        let mut known = cast.opening.clone();
        let mut owners = BTreeSet::new();
        for (index, step) in scenario.steps.iter().enumerate() {
            if let Step::Call(call) = step {
                owners.insert(name::fold(Call::owner_name(call.r#as.as_deref())));
            } else if let Step::Reload { guest, .. } | Step::Unload { guest } = step
                && owners.contains(&name::fold(guest))
                && !known.iter().any(|plugin| name::same(plugin.name(), guest))
            {
                continue;
            } else if let Step::Load { guest } | Step::Reload { guest, .. } | Step::Unload { guest } = step {
                let plugin = self.resolve(guest, folder, &known).at("guest").at(index).at("steps")?;
                if !matches!(step, Step::Reload { fails: Some(_), .. }) {
                    known.retain(|other| !name::same(other.name(), plugin.name()));
                    known.push(plugin.clone());
                }
                cast.by_step.insert(index, plugin);
            }
        }
        Ok(cast)
    }

    /// A name means the guest last seen under it, or else the built-in one.
    fn resolve(&mut self, guest: &str, folder: &Path, known: &[Plugin]) -> Result<Plugin> {
        let others = || known.iter().chain(&self.extra_guests);
        if guest.contains(['/', '\\', '.']) {
            let file = folder.join(guest.replace('\\', "/"));
            self.open_guest(file).map_err(|error| error!(Invalid, "`{guest}`: {}", error.message))
        } else if let Some(plugin) = others().find(|plugin| name::same(plugin.name(), guest)) {
            Ok(plugin.clone())
        } else if Compiler::built_in_names().any(|built_in| name::same(built_in, guest)) {
            self.compiler.built_in(guest)
        } else {
            let names = others().map(Plugin::name).chain(Compiler::built_in_names().map(|name| -> &str { name }));
            Err(name::unknown("guest", guest, names.collect::<BTreeSet<_>>()))
        }
    }
}

pub(super) fn blame(file: &Path, document: &Document, error: &Error) -> InputError {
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
