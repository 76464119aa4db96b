//! How each mod of a folder would fare beside the built-in guests.

use std::path::{Path, PathBuf};

use crate::scenario::{Runner, TimeLimits};
use crate::{Compiler, Grant, InputError, Plugin};

/// All that there is to say of a mods folder.
#[derive(Debug)]
pub struct ModListing {
    /// One for each file, in order of its name.
    pub mods: Vec<ListedMod>,
    /// The entries of `mods.json` that no file's guest has.
    pub unused_entries: Vec<String>,
}

/// One file of a mods folder.
#[derive(Debug)]
pub struct ListedMod {
    /// Its path.
    pub file: PathBuf,
    /// A broken file has none.
    pub plugin: Option<Plugin>,
    /// As `mods.json` says.
    pub is_enabled: bool,
    /// As `mods.json` says.
    pub allowed: Vec<Grant>,
    /// Those of them that a `deny` withholds.
    pub denied: Vec<Grant>,
    /// Why it wouldn't be started.
    pub refusal: Option<String>,
}

/// Starts the mods in an empty world with no store, so that the listing can't differ from what a run does.
pub fn list_mods(compiler: &Compiler, folder: &Path) -> Result<ModListing, InputError> {
    let mut runner = Runner::new(compiler.clone());
    runner.mods.folder = Some(folder.into());
    runner.mods.is_quiet = true;
    runner.time_limits = TimeLimits::LIVE;
    let mut listing = ModListing { mods: Vec::new(), unused_entries: Vec::new() };
    let Some(choice) = runner.read(folder, br#"{"steps": []}"#)?.mods else { return Ok(listing) };

    let settings = &choice.folder.settings;
    for file in &choice.folder.files {
        let plugin = file.build.clone().ok();
        let entry = plugin.as_ref().map(|plugin| settings.entry(plugin.name())).unwrap_or_default();
        let limits = plugin.as_ref().and_then(|plugin| choice.configure(&file.path, plugin).read_limits().ok());
        let mut denied = limits.unwrap_or_default().deny;
        denied.retain(|grant| entry.allow.contains(grant));
        listing.mods.push(ListedMod {
            file: file.path.clone(),
            plugin,
            is_enabled: entry.enabled,
            allowed: entry.allow,
            denied,
            refusal: choice.refusals.get(&file.path).cloned(),
        });
    }
    listing.unused_entries =
        settings.names().filter(|entry| !choice.folder.has_guest(entry)).map(String::from).collect();
    Ok(listing)
}
