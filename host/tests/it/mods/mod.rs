//! Mods folders, through the built binary. Live changes are with the tests of `serve`.

mod command;
mod requirements;
mod settings;
mod starting;

use std::path::Path;

use tempfile::TempDir;

use crate::cli::{Ran, folder_of, petwright};
use crate::containment::bare_guest;
use crate::support::*;

/// What the puppet asks for.
pub const PUPPETS_GRANTS: [&str; 3] = ["spawn", "entities", "store"];

/// A guest that does nothing but declare this.
pub fn guest(manifest: Value) -> Vec<u8> {
    bare_guest("", "", &manifest.to_string())
}

pub fn named(name: &str) -> Vec<u8> {
    guest(json!({"name": name}))
}

/// Writes a file whole, so that a watcher never sees half of it.
pub fn put(folder: &Path, file: &str, bytes: impl AsRef<[u8]>) {
    let file = folder.join(file);
    std::fs::create_dir_all(file.parent().unwrap()).unwrap();
    std::fs::write(folder.join("draft"), bytes).unwrap();
    std::fs::rename(folder.join("draft"), file).unwrap();
}

/// A folder with the scenario `s.json`, and these files in `mods/`.
pub fn with_mods(mut scenario: Value, mods: &[(&str, Vec<u8>)]) -> TempDir {
    for (key, default) in [("guests", json!([])), ("steps", json!([]))] {
        scenario.as_object_mut().unwrap().entry(key).or_insert(default);
    }
    let folder = folder_of(&[("s.json", scenario)]);
    std::fs::create_dir(folder.path().join("mods")).unwrap();
    for (file, bytes) in mods {
        put(folder.path(), &format!("mods/{file}"), bytes);
    }
    folder
}

pub fn settings(entries: Value) -> (&'static str, Vec<u8>) {
    ("mods.json", format!("{entries:#}").into())
}

fn run(folder: &TempDir, flags: &[&str]) -> Ran {
    petwright(folder.path(), &[&["run", "s.json", "--trace", "-"], flags].concat())
}

/// Runs it with its mods, which must leave the exit status at 0.
#[track_caller]
fn run_with_mods(folder: &TempDir) -> Ran {
    let ran = run(folder, &["--mods", "mods"]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    ran
}

fn trace(ran: &Ran) -> Trace {
    Trace(ran.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// The guests that started, in order.
fn loaded(ran: &Ran) -> Value {
    trace(ran).column(json!({"event": "guest", "state": "loaded"}), "guest")
}

#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "`{part}` isn't in:\n{text}");
    }
}
