//! A scenario as JSON, to cut down or add to. Its paths are absolute until it is written.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use petwright::Compiler;
use petwright::TICKS_PER_SECOND;
use petwright::internal::mods::files_of_folder;
use petwright::internal::search::{TIME_MS, is_path, read_source, write_source};
use petwright::scenario::Runner;
use serde_json::{Map, Value, json};

use super::step_log::{TIMED_VERBS, is_one_of};

const SHRUNK: &str = "Shrunk by petwright.";

#[derive(Clone)]
pub struct Source(Value);

impl Source {
    pub fn open(file: &Path) -> Result<Self> {
        let mut source = Self(read_source(file)?);
        let folder = folder_of(file)?;
        source.change_paths(|path| folder.join(path.replace('\\', "/")));
        source.remove("inexact");
        Ok(source)
    }

    /// Writes what the flags give into the scenario, so that it needs none to run.
    pub fn add_guests(&mut self, files: &[PathBuf], mods: Option<&Path>, runner: &mut Runner) -> Result<()> {
        if let Some(folder) = mods {
            self.0["mods"] = json!(folder.canonicalize()?.to_string_lossy());
        }
        for file in files {
            let file = std::path::absolute(file)?;
            let added = runner.open_guest(&file)?;
            let built_in = || Compiler::built_in_names().map(Value::from).collect();
            let mut guests: Vec<Value> = self.0["guests"].as_array().cloned().unwrap_or_else(built_in);
            guests.retain(|guest| match guest.as_str().unwrap_or_default() {
                path if is_path(path) => runner.open_guest(path).is_ok_and(|listed| listed.name() != added.name()),
                name => !name.eq_ignore_ascii_case(added.name()),
            });
            guests.push(json!(file.to_string_lossy()));
            self.0["guests"] = guests.into();
        }
        Ok(())
    }

    pub fn set(&mut self, key: &str, value: Value) {
        self.0[key] = value;
    }

    /// Writes down the time limit that a search gives a guest which has none.
    pub fn limit_time(&mut self, guest: &str) {
        let fill_in = |limits: &mut Value| {
            if limits["time_ms"].is_null() {
                limits["time_ms"] = TIME_MS.into();
            }
        };
        // A mod's limits aren't the scenario's to give.
        if !is_path(guest) && (self.0["mods"].is_null() || self.0["limits"].get(guest).is_some()) {
            fill_in(&mut self.0["limits"][guest]);
        }
        // A step's limits replace the scenario's.
        for limits in items_of(&mut self.0, "steps").filter_map(|step| step.get_mut("limits")) {
            fill_in(limits);
        }
    }

    pub fn remove(&mut self, key: &str) {
        if let Some(keys) = self.0.as_object_mut() {
            keys.shift_remove(key);
        }
    }

    pub fn steps(&self) -> &[Value] {
        self.list("/steps")
    }

    /// The list at a JSON pointer, or an empty one.
    pub fn list(&self, pointer: &str) -> &[Value] {
        self.0.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }

    pub fn set_list(&mut self, pointer: &str, items: Vec<Value>) {
        if let Some(list) = self.0.pointer_mut(pointer) {
            *list = items.into();
        }
    }

    /// The pointers to its steps, its entities, and each world's blocks and builds.
    pub fn lists(&self) -> Vec<String> {
        let mut pointers = vec!["/steps".to_owned(), "/entities".to_owned()];
        for world in self.0["worlds"].as_object().into_iter().flat_map(Map::keys) {
            let world = world.replace('~', "~0").replace('/', "~1");
            pointers.extend(["blocks", "builds"].map(|list| format!("/worlds/{world}/{list}")));
        }
        pointers
    }

    /// Every file that it names.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files = self.0["mods"].as_str().map(|folder| files_of_folder(folder.as_ref())).unwrap_or_default();
        self.clone().change_paths(|path| {
            files.push(path.into());
            path.into()
        });
        files
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.0.to_string().into_bytes()
    }

    /// As it should be written to this file, with a note of how it fails.
    pub fn to_text(&self, file: &Path, failure: &str) -> Result<String> {
        let folder = folder_of(file)?;
        let mut source = self.clone();
        source.change_paths(|path| relative_to(&folder, path.as_ref()));
        for list in ["always", "steps"] {
            for item in items_of(&mut source.0, list) {
                spell_durations(item);
            }
        }
        let mut keys = Map::from_iter([("note".into(), format!("{SHRUNK} {failure}").into())]);
        keys.extend(source.0.as_object().cloned().unwrap_or_default().into_iter().filter(|(key, _)| key != "note"));
        // Last, though a flag may have added a key after it.
        let steps = keys.shift_remove("steps").unwrap_or_default();
        keys.insert("steps".into(), steps);
        Ok(write_source(&keys.into()))
    }

    /// Whether a file that starts like this is one that we wrote.
    pub fn is_shrunk(head: &str) -> bool {
        head.contains(SHRUNK)
    }

    fn change_paths(&mut self, mut change: impl FnMut(&str) -> PathBuf) {
        let mut apply = |place: Option<&mut Value>, may_be_name: bool| {
            if let Some(Value::String(path)) = place
                && (!may_be_name || is_path(path))
            {
                *path = change(path).to_string_lossy().into_owned();
            }
        };
        for key in ["mods", "restore"] {
            apply(self.0.get_mut(key), false);
        }
        for guest in items_of(&mut self.0, "guests") {
            apply(Some(guest), true);
        }
        let call_owners: Vec<Value> = self.steps().iter().filter_map(|step| step.get("as")).cloned().collect();
        for step in items_of(&mut self.0, "steps") {
            let names_build = is_one_of(step, &["load", "reload", "unload"]);
            if names_build && !call_owners.contains(&step["guest"]) {
                apply(step.get_mut("guest"), true);
            }
        }
        for world in self.0.get_mut("worlds").and_then(Value::as_object_mut).into_iter().flat_map(Map::values_mut) {
            for build in items_of(world, "builds") {
                apply(build.get_mut("file"), false);
            }
        }
    }
}

fn items_of<'a>(object: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    object.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

fn folder_of(file: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(file)?.with_file_name(".");
    folder.canonicalize().with_context(|| format!("{}: its folder can't be found", file.display()))
}

fn relative_to(folder: &Path, file: &Path) -> PathBuf {
    let in_real_folder = || Some(folder_of(file).ok()?.join(file.file_name()?));
    let file = in_real_folder().unwrap_or_else(|| file.into());
    match pathdiff::diff_paths(&file, folder) {
        // With no dot or slash, it would be taken for a guest's name.
        Some(path) if !is_path(&path.to_string_lossy()) => Path::new(".").join(path),
        Some(path) => path,
        None => file,
    }
}

/// Whole seconds are written as seconds.
fn spell_durations(step: &mut Value) {
    if step.get("do").is_some() && !is_one_of(step, TIMED_VERBS) {
        return;
    }
    for key in ["for", "within", "grace"] {
        if let Some(ticks) = step.get(key).and_then(Value::as_u64)
            && ticks > 0
            && ticks.is_multiple_of(TICKS_PER_SECOND)
        {
            step[key] = format!("{}s", ticks / TICKS_PER_SECOND).into();
        }
    }
}
