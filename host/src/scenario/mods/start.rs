//! Starting a host with as many of the mods as will start. No mod's failure is the scenario's.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::json::{self, InputError, Json};
use crate::mods::{Mod, ModChoice, ModFolder, ModRules};
use crate::plain::plain;
use crate::runtime::{LoadOrder, StartRefusal};
use crate::scenario::format::Step;
use crate::scenario::guests::ScenarioGuests;
use crate::scenario::runner::{Opening, Runner};
use crate::world::World;
use crate::world::declarations::{self, Powers};
use crate::{Call, Host, Plugin};

/// What a runner knows about mods, from one scenario to the next.
#[derive(Clone, Default)]
pub(crate) struct ModOptions {
    /// Takes the place of a scenario's own `mods`.
    pub(crate) folder: Option<PathBuf>,
    /// Every folder that a scenario has asked for, usable or not.
    pub(crate) folders_used: BTreeSet<PathBuf>,
    pub(super) is_quiet: bool,
    warnings_given: BTreeSet<(String, String)>,
}

/// Reads the scenario's mods folder, if it has one. `source` is the scenario, in the usual spelling.
pub(in crate::scenario) fn choose_mods(
    runner: &mut Runner,
    opening: &Opening,
    source: &Json,
) -> Result<Option<ModChoice>, InputError> {
    let from_file = opening.scenario.mods.as_ref().map(|path| opening.folder.join(path.replace('\\', "/")));
    let Some(path) = runner.mods.folder.clone().or(from_file) else { return Ok(None) };
    runner.mods.folders_used.insert(path.clone());
    let folder = ModFolder::open(&path, |file| runner.guest_finder.open_file(file))?;

    let section = |key: &str| source[key].as_object().cloned().unwrap_or_default();
    let taken_names = taken_names(runner, opening, &path);
    Ok(Some(ModChoice::new(folder, ModRules { taken_names, config: section("config"), limits: section("limits") })))
}

fn taken_names(runner: &mut Runner, opening: &Opening, mods_folder: &Path) -> Vec<String> {
    let mut names: Vec<String> = opening.listed.iter().map(|plugin| plugin.name().into()).collect();
    names.push(Call::owner_name(None).into());
    for step in &opening.scenario.steps {
        match step {
            Step::Call(call) => names.extend(call.r#as.clone()),
            Step::Load(load) => {
                // A step may load a mod again, which leaves it a mod.
                if let Ok(plugin) = runner.guest_finder.find(&load.guest, opening.folder, &[])
                    && plugin.file().and_then(Path::parent) != Some(mods_folder)
                {
                    names.push(plugin.name().into());
                }
            }
            _ => {}
        }
    }
    names
}

/// Leaves in `choice` the mods that did start, and warns of the rest, even if the scenario then can't be used.
pub(in crate::scenario) fn start_with_mods(
    runner: &mut Runner,
    opening: &Opening,
    choice: &mut ModChoice,
) -> Result<(Host, ScenarioGuests)> {
    let started = ModStarter { runner, opening, mod_names: choice.folder.names() }.start(choice);
    for (file, warning) in choice.warnings() {
        let line = plain(format_args!("{file}: {warning}"));
        if !runner.mods.is_quiet && runner.mods.warnings_given.insert((file, warning)) {
            tracing::warn!("{line}");
        }
    }
    started
}

/// Keeps each `load` and `reload` of a mod within what the mod is allowed, whether or not it was started.
pub(in crate::scenario) fn hold_steps_to_settings(
    steps: &mut [Step],
    guests: &ScenarioGuests,
    choice: &ModChoice,
) -> Result<()> {
    for (index, step) in steps.iter_mut().enumerate() {
        let (Step::Load(step) | Step::Reload(step)) = step else { continue };
        let Some(settings) = guests.named_by_step(index).and_then(|plugin| choice.as_mod(plugin)) else { continue };
        let is_started = choice.find(settings.name()).is_some();
        match &mut step.limits {
            Some(limits) => limits.deny.extend(settings.read_limits()?.deny),
            None if is_started => {}
            None => step.limits = Some(settings.read_limits()?),
        }
    }
    Ok(())
}

/// The index of a mod that can't be started, and why.
type Blamed = (usize, Error);

struct ModStarter<'a> {
    runner: &'a mut Runner,
    opening: &'a Opening<'a>,
    mod_names: Vec<String>,
}

impl ModStarter<'_> {
    /// Each try has a new host, so a mod that fails leaves no mark, and a recording needn't hold it.
    fn start(&mut self, choice: &mut ModChoice) -> Result<(Host, ScenarioGuests)> {
        loop {
            self.sort_by_requirements(choice);
            let (index, error) = match self.try_to_start(&choice.mods)? {
                Ok(started) => return Ok(started),
                Err(blamed) => blamed,
            };
            let refused = choice.mods.remove(index);
            choice.note_refusal(&refused, error);
        }
    }

    /// The outer error is the scenario's.
    fn try_to_start(&mut self, mods: &[Mod]) -> Result<Result<(Host, ScenarioGuests), Blamed>> {
        if let Some(blamed) = self.find_clash(mods) {
            return Ok(Err(blamed));
        }
        let (host, guests) = match self.runner.assemble(self.opening, mods, &self.mod_names) {
            Ok(assembled) => assembled,
            Err(error) => return self.blame(mods, error).map(Err),
        };
        match host.start(&mods.iter().map(Mod::name).collect::<Vec<_>>()) {
            Ok(host) => Ok(Ok((host, guests))),
            Err(StartRefusal { guest, error }) => blame_by_name(mods, &guest, error).map(Err),
        }
    }

    fn sort_by_requirements(&self, choice: &mut ModChoice) {
        let order = LoadOrder::of(self.beside_listed(&choice.mods));
        for (plugin, error) in order.blocked {
            if let Some(refused) = choice.find(plugin.name()).cloned() {
                choice.note_refusal(&refused, error);
            }
        }
        choice.mods = order.ready.iter().filter_map(|plugin| choice.find(plugin.name()).cloned()).collect();
    }

    /// Finds a mod that declares something differently from a guest before it. The host would let it start without
    /// `redefine`, and give the name to whichever came first in the alphabet.
    fn find_clash(&self, mods: &[Mod]) -> Option<Blamed> {
        let mut world = World::new(self.runner.species.clone(), None);
        for plugin in LoadOrder::of(self.beside_listed(mods)).ready {
            let declared = &plugin.manifest.declarations;
            let guest = world.guest_names.intern(plugin.name());
            let added = declarations::check(&world, plugin.name(), declared, Powers::ALL)
                .and_then(|()| declarations::add(&mut world, guest, declared.clone()));
            if let Err(error) = added
                && let Ok(blamed) = blame_by_name(mods, plugin.name(), error)
            {
                return Some(blamed);
            }
        }
        None
    }

    /// Finds the mod that keeps the host from being put together, and why. If no mod does, the error is the scenario's.
    fn blame(&mut self, mods: &[Mod], error: Error) -> Result<Blamed> {
        if let Some(guest) = json::guest_whose_config_is_wrong(&error).map(String::from)
            && let Ok(found) = blame_by_name(mods, &guest, error.clone())
        {
            return Ok(found);
        }
        // What a mod declares can make the scenario itself wrong, as a range for a block that it places does.
        for index in (0..mods.len()).rev() {
            if self.assemble(&[&mods[..index], &mods[index + 1..]].concat()).is_ok() {
                return Ok((index, error.with_path_spelt_out().context("with it, the scenario can't be used")));
            }
        }
        first_to_spoil(mods, |some| self.assemble(some)).ok_or(error)
    }

    fn assemble(&mut self, mods: &[Mod]) -> Result<()> {
        self.runner.assemble(self.opening, mods, &self.mod_names)?;
        Ok(())
    }

    fn beside_listed(&self, mods: &[Mod]) -> Vec<Plugin> {
        self.opening.listed.iter().chain(mods.iter().map(|chosen| &chosen.plugin)).cloned().collect()
    }
}

fn blame_by_name(mods: &[Mod], guest: &str, error: Error) -> Result<Blamed> {
    match mods.iter().position(|chosen| chosen.is_named(guest)) {
        Some(index) => Ok((index, error)),
        None => Err(error),
    }
}

/// Adds the mods one by one, and finds the first that makes a trial fail which had passed.
fn first_to_spoil(mods: &[Mod], mut trial: impl FnMut(&[Mod]) -> Result<()>) -> Option<Blamed> {
    let mut has_passed = false;
    for count in 0..=mods.len() {
        match trial(&mods[..count]) {
            Ok(()) => has_passed = true,
            Err(error) if has_passed => return Some((count - 1, error)),
            Err(_) => {}
        }
    }
    None
}
