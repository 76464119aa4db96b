//! A scenario whose steps aren't written yet: they are played as they come, and recorded.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::TimeLimits;
use super::live_step::{LiveStep, LiveStepContent, Spelling};
use super::mods::LiveMods;
use super::recording::Recording;
use super::runner::{Runner, StartError, locate_error};
use crate::error::Error;
use crate::json::{Document, InputError, Json, overlay};
use crate::model::name;
use crate::mods::{Mod, ModChoice, ModFolder};
use crate::{Event, Host, Plugin, Profile, Stopped, Store, store};

/// A host that is driven from outside, with everything done to it kept in a [`Recording`].
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::{Layers, Live, LiveStep, Runner};
/// use serde_json::json;
///
/// let start = br#"{"guests": [], "entities": [{"id": "ana", "kind": "player"}]}"#;
/// let mut live = Live::read(&Runner::new(Compiler::new()?), "start.json", start, &Layers::default())?;
/// live.play(LiveStep::new(&json!({"do": "walk", "who": "ana", "to": [4, 0, 0]}))?)?;
/// live.tick();
///
/// let folder = tempfile::tempdir()?;
/// live.recording().save(folder.path().join("walk.json"))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Live {
    name: String,
    host: Host,
    guests: Vec<Plugin>,
    recording: Recording,
    store_file: Option<PathBuf>,
    mods: Option<LiveMods>,
    time_limits: TimeLimits,
}

/// Keys of a scenario that are given beside its file. Each is merged with the file's at any depth.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Layers {
    /// Those that the file may replace.
    pub defaults: serde_json::Map<String, Json>,
    /// Those that replace the file's.
    pub overrides: serde_json::Map<String, Json>,
}

impl Live {
    /// Starts from a scenario file, leaving out its steps. Unless the runner has a store, the key `store` may give
    /// one's path or URL.
    pub fn open(runner: &Runner, file: impl AsRef<Path>, layers: &Layers) -> Result<Self, InputError> {
        Self::start(runner.clone(), file.as_ref(), &Document::open(file.as_ref())?, layers)
    }

    /// As [`Self::open`], for a scenario that is in memory. `file` names it, and anchors its paths.
    pub fn read(runner: &Runner, file: impl AsRef<Path>, bytes: &[u8], layers: &Layers) -> Result<Self, InputError> {
        Self::start(runner.clone(), file.as_ref(), &Document::from_bytes(file.as_ref(), bytes)?, layers)
    }

    fn start(mut runner: Runner, file: &Path, document: &Document, layers: &Layers) -> Result<Self, InputError> {
        let overrides = Json::from(layers.overrides.clone());
        let mut opening = merge_layers(layers.defaults.clone().into(), document.parse()?, &overrides);
        let mut store_file = None;
        if let Some(location) = take_text(&mut opening, "store")
            && runner.store.is_none()
        {
            store_file = store::is_path(&location).then(|| file.parent().unwrap_or(file).join(&location));
            let opened = match &store_file {
                Some(path) => Store::open(&path.to_string_lossy()),
                None => Store::open(&location),
            };
            // With no excerpt, as that could show a password.
            runner.set_store(opened.map_err(|error| InputError::whole_file(file, error))?);
        }

        let mut run = runner.build_run(file, opening.clone()).map_err(|error| match error {
            StartError::InScenario(error) if is_set_by(&overrides, error.path()) => {
                InputError::whole_file(file, error.with_path_spelt_out().context("in an override"))
            }
            StartError::InScenario(error) => locate_error(file, document, &error),
            StartError::InMods(error) => error,
        })?;
        if let Some(choice) = &run.mods {
            write_out_mods(&mut opening, &run.guests.at_start, choice);
        }
        overlay(&mut opening, &json!({"name": run.name, "seed": runner.seed.unwrap_or(run.scenario.seed)}));
        if runner.store.is_some() {
            opening["store"] = "recorded".into();
        }
        // A path that a short search finds, the replay's longer one finds too.
        run.host.limit_walk_searches();
        let mut recording = Recording::new(&opening, &run.guests.at_start, run.snapshot, run.build_files);
        recording.note_time_limit(run.host.now(), run.host.first_out_of_time());
        Ok(Self {
            name: run.name,
            host: run.host,
            guests: run.guests.at_start,
            recording,
            store_file,
            mods: run.mods.map(LiveMods::new),
            time_limits: runner.time_limits,
        })
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The SQLite file that the key `store` named, if that is what is in use.
    pub fn store_file(&self) -> Option<&Path> {
        self.store_file.as_deref()
    }

    /// The host, to look at. Whatever changes it goes through `self`, so that the recording misses nothing.
    pub fn host(&self) -> &Host {
        &self.host
    }

    /// The guests, each as the build that is running.
    pub fn guests(&self) -> &[Plugin] {
        &self.guests
    }

    /// The run so far.
    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    /// As [`Host::take_events`].
    pub fn take_events(&mut self) -> Vec<Event> {
        self.host.take_events()
    }

    /// As [`Host::sync`].
    pub fn sync(&mut self) {
        for answer in self.with_host(Host::sync) {
            self.recording.add_step(json!(answer), None);
        }
    }

    /// As [`Host::tick`].
    pub fn tick(&mut self) {
        self.with_host(Host::tick);
        self.recording.add_tick();
    }

    /// Returns what [`Host::apply`] or [`Host::call`] does. A `walk` searches no further for a path than a guest does.
    pub fn play(&mut self, step: LiveStep) -> Result<Json, Error> {
        let outcome = match &step.content {
            // An action that fails changes nothing, so it leaves no step.
            LiveStepContent::Action(action) => Ok(self.with_host(|host| host.apply(action))?.into()),
            LiveStepContent::Moves(moves) => Ok(self.with_host(|host| host.apply_moves(moves))?.into()),
            LiveStepContent::Call(call) => self.with_host(|host| host.call(call)),
        };
        self.recording.count_blocks(step.blocks());
        match step.recorded {
            Spelling::Json(json) => self.recording.add_step(json, outcome.as_ref().err()),
            Spelling::Text(text) => self.recording.add_action_as_written(&text),
        }
        outcome
    }

    /// As [`Host::reload`].
    pub fn reload(&mut self, plugin: Plugin) -> Result<(), Error> {
        // A scenario that named a build which fails these checks would itself be refused.
        self.host.check_reload(&plugin).map_err(Error::with_path_spelt_out)?;
        let outcome = self.with_host(|host| host.reload(plugin.clone()));
        self.recording.add_build(json!({"do": "reload"}), &plugin, outcome.as_ref().err());
        outcome?;
        if let Some(old) = self.guests.iter_mut().find(|old| name::same(old.name(), plugin.name())) {
            *old = plugin;
        }
        Ok(())
    }

    /// Ends the recording where it is, for a session that nobody will save.
    pub(crate) fn end_recording(&mut self) {
        self.recording.end();
    }

    pub(crate) fn omit_terrain_events(&mut self) {
        self.host.omit_terrain_events();
    }

    /// The mods folder as it was last read, with the mods that are running.
    pub(crate) fn mods(&self) -> Option<&ModChoice> {
        self.mods.as_ref().map(|mods| &mods.choice)
    }

    /// Loads, reloads and unloads mods, to suit a new reading of their folder.
    pub(crate) fn update_mods(&mut self, folder: ModFolder) {
        let Some(mut mods) = self.mods.take() else { return };
        mods.update(self, folder);
        self.mods = Some(mods);
    }

    /// Loads a mod, or reloads the one of its name. The limits stay even if it won't start.
    pub(super) fn start_mod(&mut self, new: &Mod) -> Result<(), Error> {
        let limits = self.time_limits.fill_in(new.read_limits()?, true);
        self.host.set_limits(new.name(), limits);
        let loaded_at = self.guests.iter().position(|old| new.is_named(old.name()));
        let (verb, outcome) = self.with_host(|host| match loaded_at {
            Some(_) => ("reload", host.reload_with(new.plugin.clone(), Some(new.config.clone()))),
            None => ("load", host.load(new.plugin.clone(), new.config.clone())),
        });
        let step = json!({"do": verb, "config": new.config, "limits": new.limits});
        self.recording.add_build(step, &new.plugin, outcome.as_ref().err());
        outcome?;
        if let Some(index) = loaded_at {
            self.guests[index] = new.plugin.clone();
        } else if let Err(fault) = self.host.check_started(new.name()) {
            self.unload(new.name())?;
            return Err(fault);
        } else {
            self.guests.push(new.plugin.clone());
        }
        Ok(())
    }

    pub(super) fn unload(&mut self, guest: &str) -> Result<(), Error> {
        self.with_host(|host| host.unload(guest))?;
        self.recording.add_step(json!({"do": "unload", "guest": guest}), None);
        self.guests.retain(|other| !name::same(other.name(), guest));
        Ok(())
    }

    /// As [`Host::take_profiles`].
    pub fn take_profiles(&mut self) -> Vec<Profile> {
        self.host.take_profiles()
    }

    /// For anything that runs a guest, which a time limit may stop where a replay wouldn't.
    fn with_host<T>(&mut self, work: impl FnOnce(&mut Host) -> T) -> T {
        let outcome = work(&mut self.host);
        self.recording.note_time_limit(self.host.now(), self.host.first_out_of_time());
        outcome
    }

    /// As [`Host::stop`], with the whole recording.
    pub fn stop(mut self) -> (Stopped, Recording) {
        for answer in self.host.flush() {
            self.recording.add_step(json!(answer), None);
        }
        let now = self.host.now();
        let stopped = self.host.stop();
        self.recording.note_time_limit(now, stopped.first_out_of_time());
        (stopped, self.recording)
    }
}

/// The scenario that a session starts from, which has no steps.
fn merge_layers(defaults: Json, mut from_file: Json, overrides: &Json) -> Json {
    if let Json::Object(keys) = &mut from_file {
        // A recording's steps stood in for its store, and they are left out.
        keys.retain(|key, value| !(name::same(key, "store") && value == "recorded"));
    }
    let mut merged = defaults;
    overlay(&mut merged, &from_file);
    if merged.is_object() {
        overlay(&mut merged, overrides);
        overlay(&mut merged, &json!({"steps": []}));
    }
    merged
}

/// Gives a recording's opening the config and limits of each mod that started, so that it needs no mods folder.
fn write_out_mods(opening: &mut Json, guests: &[Plugin], choice: &ModChoice) {
    let is_listed =
        |guest: &str| choice.find(guest).is_none() && guests.iter().any(|plugin| name::same(plugin.name(), guest));
    let Json::Object(keys) = opening else { return };
    keys.retain(|key, _| !name::same(key, "mods"));
    for (key, section) in keys {
        if let Json::Object(by_guest) = section
            && (name::same(key, "config") || name::same(key, "limits"))
        {
            by_guest.retain(|guest, _| is_listed(guest));
        }
    }
    for started in &choice.mods {
        let guest = started.name();
        overlay(opening, &json!({"config": {guest: started.config}, "limits": {guest: started.limits}}));
    }
}

/// Removes a key if it holds text. Anything else is left to be refused.
fn take_text(object: &mut Json, wanted: &str) -> Option<String> {
    let keys = object.as_object_mut()?;
    let (key, _) = keys.iter().find(|(key, value)| name::same(key, wanted) && value.is_string())?;
    let key = key.clone();
    keys.shift_remove(&key)?.as_str().map(String::from)
}

/// Whether the value at this path came from the overrides.
fn is_set_by(overrides: &Json, path: &[String]) -> bool {
    let [key, rest @ ..] = path else { return false };
    let Json::Object(keys) = overrides else { return true };
    keys.iter().any(|(known, value)| name::same(known, key) && (rest.is_empty() || is_set_by(value, rest)))
}
