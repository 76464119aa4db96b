//! `petwright mods`.

use super::*;

fn mods(folder: &TempDir, args: &[&str]) -> Ran {
    petwright(folder.path(), &[&["mods", "mods"], args].concat())
}

fn settings_text(folder: &TempDir) -> String {
    std::fs::read_to_string(folder.path().join("mods/mods.json")).unwrap()
}

#[test]
fn the_listing_has_each_mods_version_state_and_grants() {
    let ant = json!({"name": "ant", "version": "1.2.0", "description": "Ants", "requires": {"life": "*"}, "grants": ["spawn"]});
    let files = [
        ("a.wasm", guest(ant)),
        ("b.wasm", guest(json!({"name": "bee", "grants": ["blocks"]}))),
        ("c.wasm", named("cat")),
        ("d.wasm", b"half".into()),
        settings(json!({"ant": {"allow": ["spawn", "clicks"]}, "cat": {"enabled": false}, "gone": {}})),
    ];
    let ran = mods(&with_mods(json!({}), &files), &[]);
    let expected = "\
ant 1.2.0: enabled
  file       a.wasm
  about      Ants
  requires   life *
  needs      spawn
  allowed    spawn, clicks
bee (no version): blocked
  file       b.wasm
  needs      blocks
  allowed    nothing
  because    `bee` isn't allowed to change blocks (blocks). To allow that, run: petwright mods mods allow bee blocks
cat (no version): disabled
  file       c.wasm
  needs      nothing
  allowed    nothing
d.wasm: broken
  because    this is not a WebAssembly file
gone: has an entry in mods.json, but no file
";
    assert_eq!((ran.status, ran.stdout.as_str(), ran.stderr.as_str()), (0, expected, ""));
}

#[test]
fn each_edit_changes_what_a_run_loads() {
    let folder = with_mods(json!({}), &[("a.wasm", guest(json!({"name": "ant", "grants": ["spawn", "store"]})))]);
    for (args, state) in [
        (&["allow", "ant", "spawn"][..], "blocked"),
        (&["allow", "ANT", "Store,spawn", "store"], "enabled"),
        (&["disable", "ant"], "disabled"),
        (&["enable", "ant"], "enabled"),
        (&["revoke", "ant", "spawn"], "blocked"),
    ] {
        assert_has(&mods(&folder, args).stdout, &[&format!("ant (no version): {state}")]);
        assert_eq!(loaded(&run_with_mods(&folder)) == json!(["ant"]), state == "enabled");
    }
    let written: Value = serde_json::from_str(&settings_text(&folder)).unwrap();
    assert_eq!(written, json!({"ant": {"allow": ["store"], "enabled": true}}));
}

#[test]
fn an_edit_keeps_the_rest_of_the_text() {
    let text = "\u{feff}// Ask Ana first.\r\n{\r\n\t\"My Dog\": { \"Allow\": [\"Blocks\"], \"ENABLED\": true }, // good\r\n\t/* gone */ \"old\": {\"limits\": {\"fuel\": 5e8}},\r\n}\r\n";
    let folder = with_mods(json!({}), &[("a.wasm", named("my-dog")), ("mods.json", text.into())]);
    assert_eq!(mods(&folder, &["allow", "my-dog", "spawn", "blocks"]).status, 0);
    assert_eq!(mods(&folder, &["disable", "my-dog"]).status, 0);
    assert_eq!(settings_text(&folder), text.replace(r#""Blocks""#, r#""Blocks", "spawn""#).replace("true", "false"));
}

#[test]
fn an_edit_that_is_refused_changes_nothing() {
    for (text, args, error) in [
        ("{}", &["allow", "atn", "spawn"][..], "unknown mod `atn`; did you mean `ant`?"),
        ("{}", &["disable", "a.wasm"], "did you mean `ant`?"),
        ("{}", &["allow", "ant", "spwan"], "'spawn'"),
        ("{}", &["allow", "ant"], "<GRANT>"),
        (r#"{"ant": {"alow": []}}"#, &["disable", "ant"], "mods.json:1:10: unknown key `alow`"),
    ] {
        let folder = with_mods(json!({}), &[("a.wasm", named("ant")), ("mods.json", text.into())]);
        let ran = mods(&folder, args);
        assert_eq!((ran.status, settings_text(&folder).as_str()), (2, text));
        assert_has(&ran.stderr, &[error]);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_fails_leaves_the_old_settings() {
    let text = format!("{{\"ant\": {{}}}} // {}", "long ".repeat(1000));
    let folder = with_mods(json!({}), &[("a.wasm", named("ant")), ("mods.json", text.clone().into())]);
    let ran =
        crate::cli::petwright_after("trap '' XFSZ; ulimit -f 1", folder.path(), &["mods", "mods", "disable", "ant"]);
    assert_eq!((ran.status, settings_text(&folder)), (2, text));
    assert_has(&ran.stderr, &["mods.json: can't be written"]);
    assert_eq!(std::fs::read_dir(folder.path().join("mods")).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn the_command_in_a_warning_works_in_a_shell_whatever_the_names() {
    for (mods, name) in [("Ana's $(touch x) mods", "ant"), ("-m", "--help"), ("allow", "help")] {
        let folder = with_mods(json!({"mods": mods}), &[]);
        put(folder.path(), &format!("{mods}/a.wasm"), guest(json!({"name": name, "grants": ["spawn"]})));
        let warning = run(&folder, &[]).stderr;
        let suggested = warning.lines().find_map(|line| line.split_once("run: petwright")).unwrap().1;

        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &format!(r#""$0" {suggested}"#), env!("CARGO_BIN_EXE_petwright")]);
        let output = shell.current_dir(folder.path()).env("PETWRIGHT_CACHE", cache()).output().unwrap();
        assert!(output.status.success() && !folder.path().join("x").exists(), "{output:?}");
        assert_eq!(loaded(&run(&folder, &[])), json!([name]));
    }
}

#[test]
fn shells_complete_the_command_and_the_grants() {
    assert_has(&petwright(workspace(), &["completions", "bash"]).stdout, &["--mods", "revoke", "redefine clicks"]);
}

#[test]
fn the_list_shows_an_allowed_grant_that_is_denied() {
    let entry = json!({"allow": ["spawn", "store"], "limits": {"deny": ["spawn", "blocks"]}});
    let folder = with_mods(json!({}), &[("a.wasm", named("ant")), settings(json!({"ant": entry}))]);
    assert_has(&petwright(folder.path(), &["mods", "mods"]).stdout, &["withheld   spawn, by `deny`\n"]);
}
