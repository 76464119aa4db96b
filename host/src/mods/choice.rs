//! Which of a folder's guests may run, and with what config and limits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::json;

use super::ModFolder;
use crate::error::{Error, Result};
use crate::json::{self, Json, Object};
use crate::model::{name, pattern};
use crate::{Compiler, Grant, Limits, Plugin};

/// A build from the folder, with all that it is to run with.
#[derive(Clone)]
pub(crate) struct Mod {
    pub(crate) file: PathBuf,
    pub(crate) plugin: Plugin,
    pub(crate) config: Json,
    /// As a scenario would write them. They deny every grant that isn't allowed.
    pub(crate) limits: Json,
}

impl Mod {
    pub(crate) fn name(&self) -> &str {
        self.plugin.name()
    }

    pub(crate) fn is_named(&self, guest: &str) -> bool {
        name::same(self.name(), guest)
    }

    pub(crate) fn read_limits(&self) -> Result<Limits> {
        json::read(self.limits.clone())
    }

    /// Whether changing one for the other would change nothing in the host.
    pub(crate) fn runs_as(&self, other: &Self) -> bool {
        self.plugin.is_same_build(&other.plugin) && self.config == other.config && self.limits == other.limits
    }
}

/// What the scenario has to say about mods.
pub(crate) struct ModRules {
    /// The names of its own guests, and of the owners of its calls.
    pub(crate) taken_names: Vec<String>,
    /// Its `config` and `limits`, which are laid over those of `mods.json`.
    pub(crate) config: Object,
    pub(crate) limits: Object,
}

/// The mods of a folder that are to run, and what is wrong with the rest.
pub(crate) struct ModChoice {
    pub(crate) folder: ModFolder,
    rules: ModRules,
    pub(crate) mods: Vec<Mod>,
    /// Why each file isn't running as it now stands.
    pub(crate) refusals: BTreeMap<PathBuf, String>,
}

impl ModChoice {
    pub(crate) fn new(folder: ModFolder, rules: ModRules) -> Self {
        let mut choice = Self { folder, rules, mods: Vec::new(), refusals: BTreeMap::new() };
        choice.mods = choice.choose();
        choice
    }

    /// Judges the folder afresh, and returns what should run. A file that is refused keeps the build that it has in
    /// `mods`, for as long as the settings allow that one.
    pub(crate) fn choose(&mut self) -> Vec<Mod> {
        self.refusals.clear();
        let mut wanted = Vec::new();
        for file in &self.folder.files {
            let refusal = match &file.build {
                Err(error) => error.message.clone(),
                Ok(plugin) if !self.folder.settings.entry(plugin.name()).enabled => continue,
                Ok(plugin) if let Some(refusal) = self.refusal_of(&file.path, plugin) => refusal,
                Ok(plugin) => {
                    wanted.push(self.configure(&file.path, plugin));
                    continue;
                }
            };
            self.refusals.insert(file.path.clone(), refusal);
        }
        for old in &self.mods {
            let has_refused_successor = self.refusals.contains_key(&old.file)
                || self.folder.builds().any(|(file, new)| old.is_named(new.name()) && self.refusals.contains_key(file));
            let is_allowed =
                self.folder.settings.entry(old.name()).enabled && self.missing_grants(&old.plugin).is_empty();
            if has_refused_successor && is_allowed && !wanted.iter().any(|new| new.is_named(old.name())) {
                wanted.push(self.configure(&old.file, &old.plugin));
            }
        }
        // Of two that clash, the first is started, and a stranger mustn't win that by its name.
        wanted.sort_by_key(|chosen| (!self.folder.settings.has_entry(chosen.name()), chosen.name().to_owned()));
        wanted
    }

    fn refusal_of(&self, file: &Path, plugin: &Plugin) -> Option<String> {
        let guest = plugin.name();
        if Compiler::built_in_names().any(|built_in| name::same(built_in, guest)) {
            return Some(format!("its name `{guest}` belongs to a built-in guest"));
        }
        if self.is_taken(guest) {
            return Some(format!("its name `{guest}` is taken by a listed guest, or by the owner of a call"));
        }
        // Grants go by name, and nothing says which of two files the operator meant.
        let is_running = self.mods.iter().any(|running| running.file == file && running.is_named(guest));
        let twin = self.folder.builds().find(|(other, build)| *other != file && name::same(build.name(), guest));
        if !is_running && let Some((twin, _)) = twin {
            return Some(format!("{} is the guest `{guest}` too; remove one of them", twin.display()));
        }
        let missing = self.missing_grants(plugin);
        if missing.is_empty() {
            return None;
        }
        let meanings: Vec<_> = missing.iter().map(|grant| format!("{} ({grant})", grant.meaning())).collect();
        let command = command_to_allow(self.folder.path(), guest, &missing);
        Some(format!("`{guest}` isn't allowed to {}. To allow that, run: {command}", meanings.join("; ")))
    }

    fn is_taken(&self, guest: &str) -> bool {
        self.rules.taken_names.iter().any(|taken| name::same(taken, guest))
    }

    /// A build with its settings, if its name is that of a mod.
    pub(crate) fn as_mod(&self, plugin: &Plugin) -> Option<Mod> {
        let (file, _) = self.folder.builds().find(|(_, build)| name::same(build.name(), plugin.name()))?;
        (!self.is_taken(plugin.name())).then(|| self.configure(file, plugin))
    }

    fn missing_grants(&self, plugin: &Plugin) -> Vec<Grant> {
        let allowed = self.folder.settings.entry(plugin.name()).allow;
        plugin.needed_grants().into_iter().filter(|grant| !allowed.contains(grant)).collect()
    }

    /// Gives a build the config and limits that are now set for its name.
    pub(crate) fn configure(&self, file: &Path, plugin: &Plugin) -> Mod {
        let entry = self.folder.settings.entry(plugin.name());
        let guest = name::fold(plugin.name());
        let mut config = Json::from(entry.config);
        if let Some(scenarios) = pattern::field(&self.rules.config, &guest).filter(|config| !config.is_null()) {
            json::overlay(&mut config, scenarios);
        }

        let mut limits = Json::from(entry.limits);
        let scenarios = pattern::field(&self.rules.limits, &guest).cloned().unwrap_or(json!({}));
        let mut denied = Vec::new();
        for grant in Grant::ALL {
            let word = json!(grant.to_string());
            let denies = |limits: &Json| limits["deny"].as_array().is_some_and(|deny| deny.contains(&word));
            if !entry.allow.contains(&grant) || denies(&limits) || denies(&scenarios) {
                denied.push(word);
            }
        }
        json::overlay(&mut limits, &scenarios);
        json::overlay(&mut limits, &json!({"deny": denied}));
        Mod { file: file.into(), plugin: plugin.clone(), config, limits }
    }

    pub(crate) fn find(&self, guest: &str) -> Option<&Mod> {
        self.mods.iter().find(|chosen| chosen.is_named(guest))
    }

    /// Notes why the host won't have a mod. An earlier reason for its file stands.
    pub(crate) fn note_refusal(&mut self, refused: &Mod, error: Error) {
        let is_from_settings = json::guest_whose_config_is_wrong(&error).is_some_and(|guest| refused.is_named(guest))
            && self.folder.settings.has_entry(refused.name())
            && pattern::field(&self.rules.config, &name::fold(refused.name())).is_none();
        let refusal = if is_from_settings {
            self.folder.settings.locate_in_config(refused.name(), &error).to_string()
        } else {
            error.with_path_spelt_out().to_string()
        };
        self.refusals.entry(refused.file.clone()).or_insert(refusal);
    }

    /// What an operator should be told, by the file that it is about.
    pub(crate) fn warnings(&self) -> BTreeMap<String, String> {
        let mut warnings = BTreeMap::new();
        for (file, refusal) in &self.refusals {
            let guest = self.folder.builds().find(|(path, _)| path == file).map(|(_, build)| build.name());
            let outcome = if self.mods.iter().any(|running| running.file == *file) {
                "keeps its old build"
            } else if guest.is_some_and(|guest| self.find(guest).is_some()) {
                "not started, so its guest keeps its old build"
            } else {
                "not started"
            };
            warnings.insert(file.display().to_string(), format!("{outcome}: {refusal}"));
        }
        if let Some(warning) = self.misnamed_entry() {
            warnings.insert(self.folder.settings.file.display().to_string(), warning);
        }
        if let Some(error) = &self.folder.stale_because {
            let place = error.position.map(|(line, column)| format!(":{line}:{column}")).unwrap_or_default();
            let warning = format!("its last good state stays in force: {}", error.message);
            warnings.insert(format!("{}{place}", error.file.display()), warning);
        }
        warnings
    }

    /// An entry may outlast its mod. But one that is misspelt leaves a mod enabled, and with the default limits.
    fn misnamed_entry(&self) -> Option<String> {
        let settings = &self.folder.settings;
        for entry in settings.names().filter(|entry| !self.folder.has_guest(entry) && self.find(entry).is_none()) {
            if self.is_taken(entry) {
                return Some(format!("`{entry}` is no mod, so its entry does nothing"));
            }
            if let Some(meant) = self.folder.guest_meant_by(entry).filter(|meant| !settings.has_entry(meant)) {
                return Some(format!("no mod is named `{}`; did you mean `{meant}`?", name::shorten(entry, 60)));
            }
        }
        None
    }
}

/// As a shell needs it. A guest's name holds nothing to quote, but may look like a flag.
fn command_to_allow(folder: &Path, guest: &str, grants: &[Grant]) -> String {
    let mut folder = folder.to_string_lossy().into_owned();
    if folder.starts_with('-') || ["allow", "revoke", "enable", "disable", "help"].contains(&folder.as_str()) {
        folder.insert_str(0, "./");
    }
    let folder = shlex::try_quote(&folder).unwrap_or("DIR".into());
    let end_of_flags = if guest.starts_with('-') { "-- " } else { "" };
    let grants: Vec<_> = grants.iter().map(Grant::to_string).collect();
    format!("petwright mods {folder} allow {end_of_flags}{guest} {}", grants.join(" "))
}
