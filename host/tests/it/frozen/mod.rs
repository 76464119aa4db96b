//! What was made for a release still works. No fixture is ever edited or made again.

mod rust;
mod wit;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use petwright::{Host, Snapshot};
use sha2::{Digest, Sha256};
use tempfile::TempDir;
use walkdir::WalkDir;

use crate::cli::petwright;
use crate::snapshots::text_of;
use crate::store::{empty_mariadb, sql};
use crate::support::*;

const CHECKSUMS: &str = "SHA256SUMS";

pub fn fixture(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(path)
}

/// Plays a frozen scenario as a person would, and checks that none of its expectations was passed over.
#[track_caller]
fn play(scenario: &str, flags: &[&str], expectations: usize) {
    let ran = petwright(&fixture(""), &[&["run", scenario], flags].concat());
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stdout.contains(&format!("passed: {expectations} expectation")), "{}", ran.stdout);
}

/// The line that `sha256sum` gives for each file in the folders under this one.
fn checksums_under(root: &Path) -> BTreeSet<String> {
    let files = WalkDir::new(root).min_depth(2).into_iter().map(|entry| entry.unwrap().into_path());
    let line = |file: PathBuf| {
        let name = file.strip_prefix(root).unwrap().to_str().unwrap().replace('\\', "/");
        format!("{:x}  {name}", Sha256::digest(fs::read(&file).unwrap()))
    };
    files.filter(|file| file.is_file() && !file.ends_with(".DS_Store")).map(line).collect()
}

#[test]
fn no_fixture_has_been_edited_or_removed() {
    let listed: BTreeSet<_> = fs::read_to_string(fixture(CHECKSUMS)).unwrap().lines().map(String::from).collect();
    let found = checksums_under(&fixture(""));
    let lines = |from: &BTreeSet<String>, without| from.difference(without).cloned().collect::<Vec<_>>().join("\n");
    assert!(listed.is_subset(&found), "these are frozen, so put them back as they were:\n{}", lines(&listed, &found));
    assert!(found.is_subset(&listed), "to freeze the new files, add to {CHECKSUMS}:\n{}", lines(&found, &listed));
}

#[test]
fn always_and_explore_keep_their_keys() {
    play("always-v1/scenario.json", &[], 2);
}

#[test]
fn the_first_guests_get_what_they_got_from_each_function() {
    play("v1/guests/every.json", &[], 97);
}

#[test]
fn the_first_guest_is_still_understood_by_the_petting_engine() {
    play("v1/guests/petting.json", &[], 6);
}

#[test]
fn the_first_guest_can_refuse_to_start() {
    let every = COMPILER.open(fixture("v1/guests/every.wasm")).unwrap();
    let refusal = Host::builder().guest(every, json!({"sulk": true})).build().map(drop);
    assert_fails(refusal, "config.every.sulk");
}

#[test]
fn the_first_scenarios_mean_what_they_meant() {
    play("v1/steps.json", &[], 33);
    play("v1/mirror.json", &[], 12);
}

#[test]
fn the_first_mods_that_extend_life_still_do() {
    play("modding-v1/additions.json", &[], 11);
    play("modding-v1/talents.json", &[], 9);
}

#[test]
fn the_first_store_and_snapshot_open_whole() {
    let folder = TempDir::new().unwrap();
    let store = folder.path().join("pets.db");
    fs::write(&store, fs::read(fixture("v1/storage/store.db")).unwrap()).unwrap();
    play("v1/storage/open.json", &["--store", store.to_str().unwrap()], 32);
}

#[test]
fn the_second_snapshot_opens_with_its_timers_running() {
    play("snapshot-v2/open.json", &[], 7);
}

#[test]
fn the_first_heights_and_traits_are_declared_and_opened_as_they_were() {
    play("blocks-v1/make.json", &[], 1);
    play("blocks-v1/open.json", &[], 4);
}

#[test]
fn the_first_module_with_no_wit_gets_what_it_got() {
    let bare = COMPILER.compile(&wat::parse_file(fixture("toolchains-v1/bare.wat")).unwrap()).unwrap();
    let mut sim = Sim::new([(bare, Value::Null)]);
    sim.fill("fire", [0, 0, 0], [0, 0, 0]);
    sim.fill("bare:turf", [9, 0, 9], [9, 0, 9]);
    sim.spawn("rex", "wolf", [0.5, 0.0, 0.5], json!({}));
    sim.wait(1);
    assert_eq!(sim.events().column(json!({"event": "log"}), "text"), json!(["bare"]));
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn the_first_store_opens_whole_in_mariadb() {
    let store = empty_mariadb();
    sql(&store, &fs::read_to_string(fixture("v1/storage/mysql.sql")).unwrap());
    play("v1/storage/open.json", &["--store", &store], 32);
}

/// Says where the new value first fails to keep what the old one has. Objects may have gained keys.
pub fn first_loss(old: &Value, new: &Value) -> Option<String> {
    let under = |key: &dyn std::fmt::Display, old, new| first_loss(old, new).map(|loss| format!("/{key}{loss}"));
    match (old, new) {
        (Value::Object(old), Value::Object(_)) => old.iter().find_map(|(key, value)| under(key, value, &new[key])),
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            (0..old.len()).find_map(|index| under(&index, &old[index], &new[index]))
        }
        _ => (old != new).then(|| format!(" was {old}, and is {new}")),
    }
}

#[test]
fn the_first_snapshot_loses_nothing_by_being_opened_and_saved_with_no_guest() {
    let file = fixture("v1/storage/world.snapshot");
    let host = Host::builder().restore(Snapshot::open(&file).unwrap()).build().unwrap();
    let texts = [fs::read_to_string(file).unwrap(), text_of(&host.snapshot())];
    let [old, new] = texts.map(|text| serde_json::from_str::<Value>(&text).unwrap());
    assert_eq!(first_loss(&old["world"], &new["world"]), None);
    assert_eq!(first_loss(&old["rows"], &new["rows"]), None);
}
