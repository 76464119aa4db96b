//! A scenario whose steps aren't written yet: they are played as they come, and recorded.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::live_step::{Deed, LiveStep};
use super::recording::Recording;
use super::runner::{Runner, blame};
use crate::error::Error;
use crate::json::{Document, InputError, Json};
use crate::{Event, Host, Plugin, Stopped, Store, name, store};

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
        let (defaults, overrides) = (Json::from(layers.defaults.clone()), &Json::from(layers.overrides.clone()));
        let (mut opening, mut source) = (defaults, document.parse()?);
        if let Json::Object(keys) = &mut source {
            // A recording's store was its steps.
            keys.retain(|key, value| !(name::same(key, "store") && value == "recorded"));
        }
        overlay(&mut opening, &source);
        if opening.is_object() {
            overlay(&mut opening, overrides);
            overlay(&mut opening, &json!({"steps": []}));
        }
        let mut store_file = None;
        if let (Some(Json::String(location)), None) = (take(&mut opening, "store"), &runner.store) {
            store_file = store::is_path(&location).then(|| file.parent().unwrap_or(file).join(&location));
            let opened = Store::open(&store_file.as_ref().map_or(location.into(), |path| path.to_string_lossy()));
            // With no excerpt, as that could show a password.
            runner.set_store(opened.map_err(|error| InputError::whole_file(file, error))?);
        }

        let mut run =
            runner.stage(file, opening.clone()).map_err(|error| match is_set_by(overrides, error.path()) {
                true => InputError::whole_file(file, error.with_path_spelt_out().context("in an override")),
                false => blame(file, document, &error),
            })?;
        overlay(&mut opening, &json!({"name": run.name, "seed": runner.seed.unwrap_or(run.scenario.seed)}));
        if runner.store.is_some() {
            opening["store"] = "recorded".into();
        }
        // A path that a short search finds, the replay's longer one finds too.
        run.host.runtime.world.is_live = true;
        let recording = Recording::new(&opening, &run.cast.opening, run.snapshot);
        Ok(Self { name: run.name, host: run.host, guests: run.cast.opening, recording, store_file })
    }

    /// The scenario's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The SQLite file that the key `store` named, if that is what is in use.
    pub fn store_file(&self) -> Option<&Path> {
        self.store_file.as_deref()
    }

    /// The file of the snapshot that it started from, if there was one.
    pub fn restored_file(&self) -> Option<&Path> {
        self.recording.snapshot()?.file.as_deref()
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
        self.host.sync().iter().for_each(|answer| self.recording.add(json!(answer), None));
    }

    /// As [`Host::tick`].
    pub fn tick(&mut self) {
        self.host.tick();
        self.recording.wait();
    }

    /// Returns what [`Host::apply`] or [`Host::call`] does. A `walk` searches no further for a path than a guest does.
    pub fn play(&mut self, step: LiveStep) -> Result<Json, Error> {
        let outcome = match &step.deed {
            // An action that fails changes nothing, so it leaves no step.
            Deed::Act(action) => Ok(self.host.apply(action)?.into()),
            Deed::Call(call) => self.host.call(call),
        };
        self.recording.count_blocks(step.blocks());
        self.recording.add(step.source, outcome.as_ref().err());
        outcome
    }

    /// As [`Host::reload`].
    pub fn reload(&mut self, plugin: Plugin) -> Result<(), Error> {
        // A scenario that named a build which fails these checks would itself be refused.
        self.host.runtime.check_reload(&plugin).map_err(Error::with_path_spelt_out)?;
        let outcome = self.host.reload(plugin.clone());
        self.recording.add_reload(&plugin, outcome.as_ref().err());
        outcome?;
        let replaced = self.guests.iter_mut().find(|old| name::same(old.name(), plugin.name()));
        replaced.into_iter().for_each(|old| *old = plugin.clone());
        Ok(())
    }

    /// As [`Host::stop`], with the whole recording.
    pub fn stop(mut self) -> (Stopped, Recording) {
        self.host.flush().iter().for_each(|answer| self.recording.add(json!(answer), None));
        (self.host.stop(), self.recording)
    }
}

/// Removes a key if it holds text. Anything else is left to be refused.
fn take(object: &mut Json, wanted: &str) -> Option<Json> {
    let keys = object.as_object_mut()?;
    let key = keys.iter().find(|(key, value)| name::same(key, wanted) && value.is_string())?.0.clone();
    keys.shift_remove(&key)
}

/// Keys match in any spelling, as they do in a file.
fn overlay(base: &mut Json, over: &Json) {
    let (Json::Object(entries), Json::Object(over)) = (&mut *base, over) else { return base.clone_from(over) };
    for (key, value) in over {
        let key = entries.keys().find(|known| name::same(known, key)).unwrap_or(key).clone();
        overlay(entries.entry(key).or_insert(Json::Null), value);
    }
}

/// Whether the value at this path came from the overrides.
fn is_set_by(overrides: &Json, path: &[String]) -> bool {
    match (overrides, path) {
        (Json::Object(entries), [key, rest @ ..]) => {
            entries.iter().any(|(known, value)| name::same(known, key) && (rest.is_empty() || is_set_by(value, rest)))
        }
        _ => !path.is_empty(),
    }
}
