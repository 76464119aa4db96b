//! Finding the guests that a scenario names, at its start and in its steps.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::format::{LoadStep, Scenario, Step};
use super::runner::Opening;
use crate::error::{At, Result, error};
use crate::json::{InputError, Json};
use crate::model::{name, pattern};
use crate::mods::Mod;
use crate::runtime::LoadOrder;
use crate::{Call, Compiler, Limits, Plugin};

/// Every guest that a scenario uses.
pub(super) struct ScenarioGuests {
    /// Each comes after those that it requires.
    pub(super) at_start: Vec<Plugin>,
    /// Those of `at_start` that are mods.
    mods: Vec<Mod>,
    by_step: BTreeMap<usize, Plugin>,
}

impl ScenarioGuests {
    /// The build that the `load`, `reload` or `unload` step at this index names. There is none if a `reload` or an
    /// `unload` names the owner of a call rather than a guest.
    pub(super) fn named_by_step(&self, index: usize) -> Option<&Plugin> {
        self.by_step.get(&index)
    }

    /// The build that this name means once the steps are over.
    pub(super) fn last_build_of(&self, guest: &str, steps: &[Step]) -> Option<&Plugin> {
        let from_steps = self.by_step.iter().filter(|(index, _)| !must_fail(&steps[**index])).map(|(_, build)| build);
        self.at_start.iter().chain(from_steps).rfind(|plugin| name::same(plugin.name(), guest))
    }

    /// The guests as they are before any step.
    pub(super) fn without_steps(&self) -> Self {
        Self { at_start: self.at_start.clone(), mods: self.mods.clone(), by_step: BTreeMap::new() }
    }

    pub(super) fn find_mod(&self, guest: &str) -> Option<&Mod> {
        self.mods.iter().find(|chosen| chosen.is_named(guest))
    }

    pub(super) fn config_of(&self, scenario: &Scenario, guest: &str) -> Json {
        match self.find_mod(guest) {
            Some(chosen) => chosen.config.clone(),
            None => pattern::field(&scenario.config, &name::fold(guest)).cloned().unwrap_or_default(),
        }
    }

    pub(super) fn limits_of(&self, scenario: &Scenario, guest: &str) -> Result<Option<Limits>> {
        if let Some(chosen) = self.find_mod(guest) {
            return chosen.read_limits().map(Some);
        }
        Ok(scenario.limits.iter().find(|(known, _)| name::same(known, guest)).map(|(_, limits)| limits.clone()))
    }

    /// Each build once.
    pub(super) fn distinct(&self) -> impl Iterator<Item = &Plugin> {
        let mut seen = BTreeSet::new();
        let all = self.at_start.iter().chain(self.by_step.values());
        all.filter(move |plugin| seen.insert(Arc::as_ptr(&plugin.manifest)))
    }
}

type GuestOpener = dyn Fn(&Path) -> Result<Plugin, InputError> + Send + Sync;

/// Turns guests' names and paths into builds, compiling each file once.
#[derive(Clone)]
pub(super) struct GuestFinder {
    compiler: Compiler,
    opener: Option<Arc<GuestOpener>>,
    opened: BTreeMap<PathBuf, Plugin>,
    /// Every scenario starts with these, in place of any of the same name.
    extra_guests: Vec<Plugin>,
}

impl GuestFinder {
    pub(super) fn new(compiler: Compiler) -> Self {
        Self { compiler, opener: None, opened: BTreeMap::new(), extra_guests: Vec::new() }
    }

    pub(super) fn add_extra_guest(&mut self, plugin: Plugin) {
        add_or_replace(&mut self.extra_guests, plugin);
    }

    pub(super) fn set_opener(&mut self, opener: Arc<GuestOpener>) {
        self.opener = Some(opener);
    }

    pub(super) fn open_file(&mut self, file: &Path) -> Result<Plugin, InputError> {
        if let Some(plugin) = self.opened.get(file) {
            return Ok(plugin.clone());
        }
        let plugin = match &self.opener {
            Some(open) => open(file)?,
            None => self.compiler.open(file)?,
        };
        self.opened.insert(file.into(), plugin.clone());
        Ok(plugin)
    }

    pub(super) fn find_all(&mut self, opening: &Opening, mods: &[Mod]) -> Result<ScenarioGuests> {
        let mut at_start = opening.listed.clone();
        at_start.extend(mods.iter().map(|chosen| chosen.plugin.clone()));
        let at_start = LoadOrder::of_all(at_start).at("guests")?;
        let by_step = self.find_in_steps(&opening.scenario.steps, opening.folder, &at_start)?;
        Ok(ScenarioGuests { at_start, mods: mods.to_vec(), by_step })
    }

    /// The guests that it starts with, apart from mods. Paths are taken from `folder`.
    pub(super) fn find_listed(&mut self, scenario: &Scenario, folder: &Path) -> Result<Vec<Plugin>> {
        let listed = scenario.guests.clone().unwrap_or_else(|| Compiler::built_in_names().map(String::from).collect());
        let mut plugins = Vec::new();
        for (index, guest) in listed.iter().enumerate() {
            let plugin = self.find(guest, folder, &[]).at(index).at("guests")?;
            if has_guest(&plugins, plugin.name()) {
                return Err(error!(Conflict, "the guest `{}` is listed twice", plugin.name()).at(index).at("guests"));
            }
            plugins.push(plugin);
        }
        for extra in &self.extra_guests {
            add_or_replace(&mut plugins, extra.clone());
        }
        Ok(plugins)
    }

    fn find_in_steps(&mut self, steps: &[Step], folder: &Path, at_start: &[Plugin]) -> Result<BTreeMap<usize, Plugin>> {
        let mut by_step = BTreeMap::new();
        let mut latest_builds = at_start.to_vec();
        let mut call_owners = BTreeSet::new();
        for (index, step) in steps.iter().enumerate() {
            let guest = match step {
                Step::Call(call) => {
                    call_owners.insert(name::fold(Call::owner_name(call.r#as.as_deref())));
                    continue;
                }
                Step::Load(load) => &load.guest,
                Step::Reload(LoadStep { guest, .. }) | Step::Unload { guest } => {
                    if call_owners.contains(&name::fold(guest)) && !has_guest(&latest_builds, guest) {
                        continue;
                    }
                    guest
                }
                _ => continue,
            };
            let plugin = self.find(guest, folder, &latest_builds).at("guest").at(index).at("steps")?;
            if !must_fail(step) {
                add_or_replace(&mut latest_builds, plugin.clone());
            }
            by_step.insert(index, plugin);
        }
        Ok(by_step)
    }

    /// A name means the guest last seen under it, or else the built-in one.
    pub(super) fn find(&mut self, guest: &str, folder: &Path, latest_builds: &[Plugin]) -> Result<Plugin> {
        if is_path(guest) {
            let file = folder.join(guest.replace('\\', "/"));
            return self.open_file(&file).map_err(|error| error!(Invalid, "`{guest}`: {}", error.message));
        }
        let mut known_names = BTreeSet::new();
        for plugin in latest_builds.iter().chain(&self.extra_guests) {
            if name::same(plugin.name(), guest) {
                return Ok(plugin.clone());
            }
            known_names.insert(plugin.name());
        }
        for built_in in Compiler::built_in_names() {
            if name::same(built_in, guest) {
                return self.compiler.built_in(guest);
            }
            known_names.insert(built_in);
        }
        Err(name::unknown("guest", guest, known_names))
    }
}

/// Whether a scenario means a guest's file by this, and not its name.
pub fn is_path(guest: &str) -> bool {
    guest.contains(['/', '\\', '.'])
}

fn must_fail(step: &Step) -> bool {
    matches!(step, Step::Load(load) | Step::Reload(load) if load.fails.is_some())
}

fn has_guest(plugins: &[Plugin], guest: &str) -> bool {
    plugins.iter().any(|plugin| name::same(plugin.name(), guest))
}

/// Puts it last, and removes any other of its name.
fn add_or_replace(plugins: &mut Vec<Plugin>, plugin: Plugin) {
    plugins.retain(|other| !name::same(other.name(), plugin.name()));
    plugins.push(plugin);
}
