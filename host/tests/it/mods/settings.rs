//! Reading `mods.json`.

use super::*;
use crate::frozen::fixture;

fn with_settings(text: impl AsRef<[u8]>) -> TempDir {
    let needs_spawn = guest(json!({"name": "my-dog", "grants": ["spawn"]}));
    with_mods(json!({}), &[("dog-1.wasm", needs_spawn), ("mods.json", text.as_ref().into())])
}

#[test]
fn settings_are_read_as_people_write_them() {
    let text = "\u{feff}// ours\r\n{\"$schema\": \"x\", \"My Dog\": {\"note\": \"ok\", \"ALLOW\": [\"Spawn\",], \"limits\": {\"Memory MiB\": \"64\"},},}";
    let utf_16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &utf_16] {
        assert_eq!(loaded(&run_with_mods(&with_settings(bytes))), json!(["my-dog"]));
    }
}

#[test]
fn a_mistake_in_the_settings_is_an_error_at_its_line() {
    let deep = format!(r#"{{"my-dog": {{"config": {}1{}}}}}"#, r#"{"a":"#.repeat(62), "}".repeat(62));
    for (text, error) in [
        ("", "1:1: the file is empty"),
        ("[]", "1:1: expected an object"),
        ("{\"my-dog\": {\n  \"alow\": []}}", "2:3: unknown key `alow`; did you mean `allow`?"),
        (r#"{"my-dog": {"allow": ["spwan"]}}"#, "1:23: unknown value `spwan`; did you mean `spawn`?"),
        (r#"{"my-dog": {"limits": {"feul": 1}}}"#, "1:24: unknown key `feul`; did you mean `fuel`?"),
        (r#"{"my-dog": {}, "my_dog": {}}"#, "1:16: the key `my_dog` is repeated"),
        (&deep, "1:23: nested deeper"),
    ] {
        let ran = run(&with_settings(text), &["--mods", "mods"]);
        assert_eq!((ran.status, ran.stdout.as_str()), (2, ""), "{text}");
        assert_has(&ran.stderr, &[&format!("mods.json:{error}")]);
    }
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_not_taken_for_no_settings() {
    let folder = with_mods(json!({}), &[("a.wasm", named("ant"))]);
    std::os::unix::fs::symlink("gone.json", folder.path().join("mods/mods.json")).unwrap();
    assert_eq!(run(&folder, &["--mods", "mods"]).status, 2);
}

#[test]
fn an_entry_that_is_misspelt_or_names_the_file_is_warned_of() {
    for entry in ["my-dgo", "dog-1", "dog-1.wasm"] {
        let ran = run_with_mods(&with_settings(json!({entry: {"enabled": false}}).to_string()));
        assert_has(&ran.stderr, &[&format!("mods.json: no mod is named `{entry}`; did you mean `my-dog`?")]);
    }
}

#[test]
fn the_schemas_for_editors_know_of_mods() {
    let schema = |args: &[&str]| serde_json::from_str::<Value>(&petwright(workspace(), args).stdout).unwrap();
    assert!(schema(&["schema"])["properties"]["mods"].is_object());
    let validator = jsonschema::validator_for(&schema(&["schema", "--mods"])).unwrap();
    assert!(validator.is_valid(&json!({"$schema": "x", "a": {"allow": ["clicks"], "limits": {"time_ms": 5}}})));
    assert!(!validator.is_valid(&json!({"a": {"allow": ["everything"]}})));
    assert!(!validator.is_valid(&json!({"a": {"limits": {"feul": 1}}})));
}

#[test]
fn the_first_frozen_mods_folder_means_what_it_meant() {
    let ran = petwright(&fixture("mods-v1"), &["run", "scenario.json"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    assert_has(&ran.stdout, &[" 8 expectations held"]);
}

#[test]
fn an_entry_for_a_listed_guest_is_warned_of() {
    let folder = with_mods(json!({"guests": ["life"]}), &[settings(json!({"life": {"enabled": false}}))]);
    assert_has(&run_with_mods(&folder).stderr, &["`life` is no mod, so its entry does nothing"]);
}

#[cfg(unix)]
#[test]
fn a_link_to_nothing_is_called_that() {
    let folder = with_mods(json!({}), &[]);
    std::os::unix::fs::symlink("gone.wasm", folder.path().join("mods/a.wasm")).unwrap();
    assert_has(&run_with_mods(&folder).stderr, &["a.wasm: not started: this is a link to a file that isn't there"]);
}
