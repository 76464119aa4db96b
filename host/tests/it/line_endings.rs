//! Git's `core.autocrlf=true`, usual on Windows, changes no byte of this repository or of a new project.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cli::petwright;
use crate::support::*;

/// Listed, so that whatever else a developer keeps in the checkout isn't copied.
const SOURCES: &[&str] = &[
    ".ci",
    ".gitattributes",
    "Cargo.lock",
    "Cargo.toml",
    "README.md",
    "bench",
    "bridges",
    "capi",
    "docs",
    "examples",
    "guest-*",
    "host",
    "scenarios",
    "sdk",
    "wit",
];

/// Git, with none of the settings of this machine, or of a hook that runs the tests.
fn git(scratch: &Path) -> Command {
    let mut command = Command::new("git");
    for (variable, _) in std::env::vars_os() {
        if variable.to_string_lossy().starts_with("GIT_") {
            command.env_remove(variable);
        }
    }
    command.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_CONFIG_GLOBAL", scratch.join("no-config"));
    command.current_dir(scratch).args(["-c", "user.name=Ana", "-c", "user.email=ana@example.com"]);
    command
}

#[track_caller]
fn run(command: &mut Command) {
    let output = command.output().expect("this test needs git");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

/// Commits these paths to a scratch repository, and clones it with `core.autocrlf` on and off.
fn files_that_autocrlf_changes(folder: &Path, paths: &[&str]) -> Vec<PathBuf> {
    let scratch = TempDir::new().unwrap();
    let scratch = scratch.path();
    run(git(scratch).args(["init", "--bare", "origin"]));
    for args in [[&["add", "--"], paths].concat(), vec!["commit", "--message", "Add everything"]] {
        let mut command = git(scratch);
        command.env("GIT_DIR", scratch.join("origin")).env("GIT_WORK_TREE", folder).current_dir(folder);
        run(command.args(args));
    }
    run(git(scratch).args(["clone", "--config", "core.autocrlf=false", "origin", "off"]));
    run(git(scratch).args(["clone", "--config", "core.autocrlf=true", "origin", "on"]));

    let plain_clone = scratch.join("off");
    assert!(plain_clone.join("wit/plugin.wit").is_file());
    let mut changed = Vec::new();
    for entry in WalkDir::new(&plain_clone).into_iter().filter_entry(|entry| entry.file_name() != ".git") {
        let file = entry.unwrap().into_path();
        let path = file.strip_prefix(&plain_clone).unwrap();
        if file.is_file() && fs::read(&file).unwrap() != fs::read(scratch.join("on").join(path)).unwrap() {
            changed.push(path.to_owned());
        }
    }
    changed
}

#[test]
fn a_clone_with_autocrlf_has_the_same_sources_and_scripts() {
    let changed = files_that_autocrlf_changes(workspace(), SOURCES);
    assert!(changed.is_empty(), "{} files differ, such as {}", changed.len(), changed[0].display());
}

#[test]
fn a_clone_of_a_new_project_with_autocrlf_has_the_same_files() {
    let folder = TempDir::new().unwrap();
    for language in ["rust", "c", "python", "js"] {
        assert_eq!(petwright(folder.path(), &["new", language, "--lang", language]).status, 0);
        let changed = files_that_autocrlf_changes(&folder.path().join(language), &["."]);
        assert!(changed.is_empty(), "{language}: {changed:?}");
    }
}
