//! `petwright new`, as far as Rust alone can test it. `.ci/languages` builds each project.

use std::fs;
use std::process::Command;

use tempfile::TempDir;

use crate::cli::{folder_of, petwright};
use crate::support::*;

#[test]
fn each_project_has_its_source_the_wit_and_the_command_that_new_prints() {
    let folder = TempDir::new().unwrap();
    for (language, source) in [
        ("rust", "src/lib.rs"),
        ("c", "guest.c"),
        ("python", "guest.py"),
        ("js", "guest.js"),
        ("ts", "guest.ts"),
        ("lua", "guest.lua"),
    ] {
        let ran = petwright(folder.path(), &["new", &format!("{language}/Good Dog!"), "--lang", language]);
        assert_eq!((ran.status, &*ran.stderr), (0, ""));
        let read = |file| fs::read_to_string(folder.path().join(language).join("Good Dog!").join(file)).unwrap();
        assert!(read(source).contains("good-dog:trips") && read("scenario.json").contains("good-dog:trips"));
        assert!(read("README.md").contains(ran.stdout.lines().last().unwrap().trim()));
        assert!(read("README.md").contains(source) && read("build.sh").contains("guest.wasm"));
        assert_eq!(read("wit/entity.wit"), fs::read_to_string(workspace().join("wit/entity.wit")).unwrap());
    }
}

#[test]
fn the_rust_example_passes_the_projects_scenario() {
    let folder = TempDir::new().unwrap();
    assert_eq!(petwright(folder.path(), &["new", "heel"]).status, 0);
    fs::copy(wasm_of("heel"), folder.path().join("heel/guest.wasm")).unwrap();
    let ran = petwright(folder.path(), &["run", "heel/scenario.json", "--guest", "heel/guest.wasm"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_rust_project_is_a_workspace_of_its_own_with_the_sdk_inside() {
    let folder = TempDir::new().unwrap();
    assert_eq!(petwright(folder.path(), &["new", "."]).status, 0);
    let mut cargo = Command::new(env!("CARGO"));
    let output = cargo.args(["metadata", "--no-deps", "--offline"]).current_dir(folder.path()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let mut packages: Vec<_> =
        metadata["packages"].as_array().unwrap().iter().map(|package| &package["name"]).collect();
    packages.sort_by_key(|name| name.as_str());
    assert_eq!(packages, ["guest", "petwright-sdk"]);
}

#[test]
fn new_never_overwrites() {
    let folder = folder_of(&[("dog/scenario.json", json!("mine"))]);
    for (target, why) in [("dog", "never overwrites"), ("dog/scenario.json", "can't be the project's folder")] {
        let ran = petwright(folder.path(), &["new", target, "--lang", "js"]);
        assert!(ran.status == 2 && ran.stderr.contains(why), "{}", ran.stderr);
    }
    assert_eq!(fs::read_to_string(folder.path().join("dog/scenario.json")).unwrap(), "\"mine\"");
    assert_eq!(fs::read_dir(folder.path().join("dog")).unwrap().count(), 1);
}

#[test]
fn any_folder_gives_a_name_that_loads_and_replaces_no_built_in_guest() {
    let folder = TempDir::new().unwrap();
    for (target, name) in [("Pets", "my-pets"), ("猫", "heel"), (&"a".repeat(99), &"a".repeat(32))] {
        let ran = petwright(folder.path(), &["new", target, "--lang", "python"]);
        assert!(ran.stdout.contains(&format!("the guest `{name}`")), "{}{}", ran.stdout, ran.stderr);
    }
}
