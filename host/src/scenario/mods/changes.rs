//! Bringing a live session's mods into line with a folder that has changed.

use std::collections::BTreeMap;

use crate::Plugin;
use crate::error::{Error, Result};
use crate::mods::{Mod, ModChoice, ModFolder};
use crate::runtime::{LoadOrder, check_joining};
use crate::scenario::Live;

/// The mods of a live session.
pub(crate) struct LiveMods {
    /// Its `mods` are those that are running.
    pub(crate) choice: ModChoice,
    /// What was run and wouldn't start, by name. Another try would only stop and start the old build again.
    failed_starts: BTreeMap<String, Vec<(Mod, Error)>>,
}

impl LiveMods {
    pub(in crate::scenario) fn new(choice: ModChoice) -> Self {
        Self { choice, failed_starts: BTreeMap::new() }
    }

    pub(in crate::scenario) fn update(&mut self, live: &mut Live, folder: ModFolder) {
        self.choice.folder = folder;
        let before = self.choice.mods.clone();
        let mut wanted = self.choice.choose();
        for old in &before {
            if !wanted.iter().any(|new| new.is_named(old.name()))
                && let Err(error) = self.unload(live, old.name())
            {
                // A listed guest requires it. It must stay, but it still loses what is no longer allowed.
                self.choice.note_refusal(old, error);
                wanted.push(self.choice.configure(&old.file, &old.plugin));
            }
        }
        self.forget_failures_of_other_builds(&wanted, &before);

        let order = self.load_order(live, &wanted);
        for plugin in &order.ready {
            self.unload_outdated_dependents(live, plugin, &wanted);
        }
        let plugins = order.ready.iter().chain(order.blocked.iter().map(|(plugin, _)| plugin));
        let mut refused = Vec::new();
        for new in plugins.filter_map(|plugin| wanted.iter().find(|new| new.is_named(plugin.name()))) {
            if self.run(live, new).is_err() {
                refused.push(new);
            }
        }
        // What was in the way may have been replaced since.
        for new in refused {
            if let Err(error) = self.run(live, new) {
                self.choice.note_refusal(new, error);
                if let Some(old) = before.iter().find(|old| old.is_named(new.name())) {
                    self.fall_back(live, old, new);
                }
            }
        }
    }

    fn forget_failures_of_other_builds(&mut self, wanted: &[Mod], before: &[Mod]) {
        self.failed_starts.retain(|guest, failures| {
            let Some(new) = wanted.iter().find(|new| new.is_named(guest)) else { return false };
            let is_still_wanted = failures.iter().any(|(failed, _)| failed.runs_as(new));
            is_still_wanted && before.iter().any(|old| old.is_named(guest))
        });
    }

    fn load_order(&self, live: &Live, wanted: &[Mod]) -> LoadOrder {
        let listed = live.guests().iter().filter(|plugin| self.choice.find(plugin.name()).is_none());
        LoadOrder::of(listed.chain(wanted.iter().map(|new| &new.plugin)).cloned().collect())
    }

    /// When a mod and its dependents move to new versions together, neither could be reloaded first.
    fn unload_outdated_dependents(&mut self, live: &mut Live, new: &Plugin, wanted: &[Mod]) {
        if self.failed_starts.contains_key(new.name()) {
            return;
        }
        let mut outdated = Vec::new();
        for old in self.choice.mods.iter().filter(|old| old.plugin.rejects(new)) {
            if !wanted.iter().any(|next| next.is_named(old.name()) && !next.plugin.rejects(new)) {
                return;
            }
            outdated.push(old.name().to_owned());
        }
        for guest in outdated {
            // If it must stay, the reload is refused, and says why.
            let _ = self.unload(live, &guest);
        }
    }

    /// Keeps the old build running, with as much of the new settings as it will take. The limits always change, so
    /// that no mistake in a config can keep a grant alive.
    fn fall_back(&mut self, live: &mut Live, old: &Mod, new: &Mod) {
        let old_build = Mod { plugin: old.plugin.clone(), ..new.clone() };
        if self.run(live, &old_build).is_ok() {
            return;
        }
        let old_build_and_config = Mod { config: old.config.clone(), ..old_build };
        if self.run(live, &old_build_and_config).is_err()
            && self.choice.find(old.name()).is_some_and(|running| running.limits != new.limits)
        {
            let _ = self.start_unchecked(live, &old_build_and_config);
        }
    }

    /// Loads or reloads a mod, unless it is running just so.
    fn run(&mut self, live: &mut Live, new: &Mod) -> Result<()> {
        if !self.choice.find(new.name()).is_some_and(|running| running.runs_as(new)) {
            self.start(live, new)?;
        }
        self.choice.mods.retain(|running| !running.is_named(new.name()));
        self.choice.mods.push(new.clone());
        Ok(())
    }

    fn start(&mut self, live: &mut Live, new: &Mod) -> Result<()> {
        // A scenario that named a build which fails these checks would itself be refused, so they come unrecorded.
        check_joining(&new.plugin, live.guests())?;
        live.host().check_build(&new.plugin, &new.config, &new.read_limits()?)?;
        let mut failures = self.failed_starts.get(new.name()).into_iter().flatten();
        if let Some((_, error)) = failures.find(|(failed, _)| failed.runs_as(new)) {
            return Err(error.clone());
        }
        self.start_unchecked(live, new)
    }

    /// A running mod takes the new limits even if the start fails.
    fn start_unchecked(&mut self, live: &mut Live, new: &Mod) -> Result<()> {
        let outcome = live.start_mod(new);
        if let Some(running) = self.choice.mods.iter_mut().find(|running| running.is_named(new.name())) {
            running.limits = new.limits.clone();
        }
        if let Err(error) = &outcome {
            self.failed_starts.entry(new.name().into()).or_default().push((new.clone(), error.clone()));
        }
        outcome
    }

    /// Unloads a mod, after the mods that require it.
    fn unload(&mut self, live: &mut Live, guest: &str) -> Result<()> {
        if self.choice.find(guest).is_none() {
            return Ok(());
        }
        while let Some(dependent) = self.choice.mods.iter().find(|other| other.plugin.requires(guest)).cloned() {
            self.unload(live, dependent.name())?;
        }
        live.unload(guest)?;
        self.choice.mods.retain(|running| !running.is_named(guest));
        Ok(())
    }
}
