//! Which files of a folder start, and what they hold.

use super::*;
use crate::cli::Watcher;

#[test]
fn each_wasm_is_loaded_with_no_settings_and_other_files_are_passed_over() {
    let files = [
        ("b.wasm", named("bee")),
        ("A.WASM", named("ant")),
        ("._b.wasm", b"left by macOS".into()),
        ("c.wasm.part", named("cat")),
        ("old/d.wasm", named("dog")),
    ];
    let ran = run_with_mods(&with_mods(json!({}), &files));
    assert_eq!(loaded(&ran), json!(["ant", "bee"]));
    assert!(!ran.stderr.contains("WARN"), "{}", ran.stderr);
}

#[test]
fn the_key_is_a_path_from_the_file_and_the_flag_takes_its_place() {
    let folder = with_mods(json!({}), &[("a.wasm", named("ant"))]);
    put(folder.path(), "deep/s.json", r#"{"guests": [], "Mods": "..\\mods", "steps": []}"#);
    put(folder.path(), "other/b.wasm", named("bee"));
    let run = |flags: &[&str]| petwright(folder.path(), &[&["run", "deep/s.json", "--trace", "-"], flags].concat());
    assert_eq!(loaded(&run(&[])), json!(["ant"]));
    assert_eq!(loaded(&run(&["--mods", "other"])), json!(["bee"]));
    for (mods, error) in [("none", "none: there is no such folder"), ("s.json", "s.json: this is a file")] {
        let ran = run(&["--mods", mods]);
        assert_eq!(ran.status, 2);
        assert_has(&ran.stderr, &[error]);
    }
}

#[test]
fn a_mod_that_needs_more_than_is_allowed_is_not_started_and_the_rest_are() {
    let files = [
        ("a.wasm", guest(json!({"name": "ant", "grants": ["blocks", "spawn", "store"]}))),
        ("b.wasm", guest(json!({"name": "bee", "grants": ["spawn"]}))),
        ("c.wasm", guest(json!({"name": "cat", "grants": ["spawn"]}))),
        ("d.wasm", named("dog")),
        settings(json!({"ant": {"allow": ["spawn"]}, "bee": {"allow": ["spawn"]}, "dog": {"enabled": false}})),
    ];
    let ran = run_with_mods(&with_mods(json!({"config": {"ant": {}}, "limits": {"dog": {}}}), &files));
    assert_eq!(loaded(&ran), json!(["bee"]));
    assert_has(&ran.stderr, &["mods/a.wasm: not started", "change blocks (blocks)", "use the store (store)"]);
    assert_has(&ran.stderr, &["petwright mods mods allow ant blocks store\n", "petwright mods mods allow cat spawn\n"]);
    assert!(!ran.stderr.contains("dog"), "{}", ran.stderr);
}

#[test]
fn a_deny_in_either_file_withholds_what_is_allowed() {
    let spawn = json!([{"spawn": {"id": "cow", "kind": "cow", "bound": false}}]);
    let step = json!({"do": "call", "guest": "p", "command": "obey", "args": spawn, "fails": "operator has withheld"});
    for (in_settings, in_scenario, status) in [("blocks", "store", 1), ("spawn", "store", 0), ("blocks", "spawn", 0)] {
        let entry = json!({"allow": PUPPETS_GRANTS, "limits": {"deny": [in_settings]}});
        let files = [("p.wasm", bytes_playing("puppet", &json!({"name": "p"}))), settings(json!({"p": entry}))];
        let folder = with_mods(json!({"limits": {"p": {"deny": [in_scenario]}}, "steps": [step]}), &files);
        let ran = run(&folder, &["--mods", "mods"]);
        assert_eq!(ran.status, status, "{}", ran.stderr);
    }
}

#[test]
fn a_mod_gets_its_config_and_limits_and_the_scenarios_win_key_by_key() {
    let entry = json!({"allow": ["blocks", "spawn", "entities", "store"],
        "config": {"in": "stop", "do": "log"}, "limits": {"log_lines": 3}});
    let files = [("r.wasm", std::fs::read(wasm_of("rogue")).unwrap()), settings(json!({"rogue": entry}))];
    for (scenario, lines) in [
        (json!({}), 3),
        (json!({"config": {"rogue": {"in": "start"}}, "limits": {"rogue": {"memory_mib": 64}}}), 3),
        (json!({"limits": {"Rogue": {"Log Lines": "5"}}}), 5),
        (json!({"config": {"rogue": {"in": "nothing"}}}), 0),
    ] {
        let ran = run_with_mods(&with_mods(scenario.clone(), &files));
        assert_eq!(trace(&ran).count(json!({"text": "hello"})), lines, "{scenario}");
    }
}

#[test]
fn a_file_cannot_take_the_place_of_another_guest() {
    let files = [
        ("a.wasm", named("Life")),
        ("b.wasm", guest(json!({"name": "mine", "attributes": {"forged": {"holds": {"type": "flag"}}}}))),
        ("c.wasm", named("later")),
        ("d.wasm", named("scenario")),
        ("e.wasm", named("flagged")),
        ("f.wasm", named("fine")),
    ];
    let steps = json!([{"do": "load", "guest": "./later.wasm"}]);
    let folder = with_mods(json!({"guests": ["./mine.wasm"], "steps": steps}), &files);
    for name in ["mine", "later", "flagged"] {
        put(folder.path(), &format!("{name}.wasm"), named(name));
    }
    let ran = run(&folder, &["--mods", "mods", "--guest", "flagged.wasm"]);
    assert_eq!((ran.status, loaded(&ran)), (0, json!(["fine", "flagged", "mine", "later"])), "{}", ran.stderr);
    assert_has(&ran.stderr, &["a.wasm: not started: its name `life` belongs to a built-in guest"]);
    assert_has(&ran.stderr, &["`mine` is taken", "`later` is taken", "`scenario` is taken", "`flagged` is taken"]);
}

#[test]
fn of_two_files_with_one_guest_name_neither_starts() {
    let files = [("a.wasm", named("my-dog")), ("b.wasm", named("my_dog")), ("c.wasm", named("cat"))];
    let ran = run_with_mods(&with_mods(json!({}), &files));
    assert_eq!(loaded(&ran), json!(["cat"]));
    assert_has(&ran.stderr, &["mods/a.wasm: not started: mods/b.wasm is the guest `my-dog` too"]);
    assert_has(&ran.stderr, &["mods/b.wasm: not started: mods/a.wasm is the guest `my_dog` too"]);
}

#[test]
fn no_bad_mod_stops_the_others_or_leaves_a_mark_in_the_trace() {
    let good = ("good.wasm", guest(json!({"name": "good", "species": {"snail": {"like": "pig"}}})));
    let scenario = json!({
        "guests": ["life"],
        "worlds": {"overworld": {"blocks": [{"block": "jar", "at": [3, 0, 0], "state": {"sweets": 9}}]}},
        "entities": [{"id": "rex", "kind": "wolf", "hunger": 20}, {"id": "gary", "kind": "snail"}],
        "steps": [{"do": "wait", "for": 20}],
    });
    let undisturbed = run_with_mods(&with_mods(scenario.clone(), std::slice::from_ref(&good)));

    let whole = named("half");
    let schema = json!({"type": "object", "properties": {"size": {"type": "number"}}, "additionalProperties": false});
    let jar = json!({"jar": {"state": {"sweets": 0}, "ranges": {"sweets": {"min": 0, "max": 1}}}});
    let files = [
        good,
        ("half.wasm", whole[..whole.len() / 2].into()),
        ("empty.wasm", Vec::new()),
        ("folder.wasm/inside", Vec::new()),
        ("clash.wasm", guest(json!({"name": "aaa", "attributes": {"hunger": {"holds": {"type": "flag"}}}}))),
        ("rival.wasm", guest(json!({"name": "bbb", "species": {"snail": {"like": "cow"}}}))),
        ("picky.wasm", guest(json!({"name": "picky", "config": schema}))),
        ("needy.wasm", guest(json!({"name": "needy", "requires": {"sulky": "*"}}))),
        ("sulky.wasm", bytes_playing("puppet", &json!({"name": "sulky", "start": "refuse"}))),
        ("starved.wasm", guest(json!({"name": "starved", "fuel": {"base": 1, "per_entity": 0}}))),
        ("jar.wasm", guest(json!({"name": "jar", "blocks": jar}))),
        settings(json!({"picky": {"config": {"sise": 1}}, "sulky": {"allow": PUPPETS_GRANTS}, "good": {}})),
    ];
    let ran = run_with_mods(&with_mods(scenario, &files));
    assert_eq!(ran.stdout, undisturbed.stdout);
    for (file, why) in [
        ("half", "cut short"),
        ("empty", "not a WebAssembly file"),
        ("folder", "not a file"),
        ("clash", "not started: the guests `aaa` and `life` declare the attribute `hunger` differently"),
        ("rival", "not started: the guests `bbb` and `good` declare the species `snail` differently"),
        ("picky", "mods/mods.json:4:7: unknown key `sise`; did you mean `size`?"),
        ("needy", "`needy` requires `sulky`, which isn't loaded"),
        ("sulky", "not today"),
        ("starved", "`starved` faulted as it started: it used up its fuel limit of 1"),
        ("jar", "sweets"),
    ] {
        let warnings: Vec<_> = ran.stderr.lines().filter(|line| line.contains(&format!("mods/{file}.wasm"))).collect();
        assert!(matches!(warnings[..], [line] if line.contains(why)), "{file}: {}", ran.stderr);
    }
}

#[test]
fn a_mod_with_an_entry_keeps_its_species_from_a_stranger_with_an_earlier_name() {
    let files = [
        ("good.wasm", guest(json!({"name": "good", "species": {"snail": {"like": "pig"}}}))),
        ("rival.wasm", guest(json!({"name": "bbb", "species": {"snail": {"like": "cow"}}}))),
        settings(json!({"good": {}})),
    ];
    assert_eq!(loaded(&run_with_mods(&with_mods(json!({}), &files))), json!(["good"]));
}

#[test]
fn no_step_gives_a_mod_a_grant() {
    let spawn = json!([{"spawn": {"id": "cow", "kind": "cow", "bound": false}}]);
    let refused =
        json!({"do": "call", "guest": "p", "command": "obey", "args": spawn, "fails": "operator has withheld"});
    let running = json!({"allow": PUPPETS_GRANTS, "limits": {"deny": ["spawn"]}});
    for (entry, step) in [
        (running, json!({"do": "reload", "guest": "p", "limits": {"memory_mib": 64}})),
        (json!({}), json!({"do": "load", "guest": "mods/p.wasm"})),
        (json!({"enabled": false}), json!({"do": "load", "guest": "mods/p.wasm", "limits": {}})),
    ] {
        let files = [("p.wasm", bytes_playing("puppet", &json!({"name": "p"}))), settings(json!({"p": entry}))];
        run_with_mods(&with_mods(json!({"steps": [step, refused]}), &files));
    }
}

#[test]
fn a_mistake_in_the_scenario_is_still_the_scenarios_and_the_mods_that_it_lacks_are_named() {
    let files = [
        ("a.wasm", guest(json!({"name": "ant", "grants": ["spawn"], "species": {"ant": {}}}))),
        ("b.wasm", named("bee")),
    ];
    let ran = run(&with_mods(json!({"entities": [{"id": "a", "kind": "ant"}]}), &files), &["--mods", "mods"]);
    assert_eq!(ran.status, 2);
    assert_has(&ran.stderr, &["allow ant spawn", "error: s.json:1:", "unknown species `ant`"]);
    assert!(!ran.stderr.contains("b.wasm"), "{}", ran.stderr);
}

#[test]
fn a_mods_name_or_description_is_only_text_in_a_terminal() {
    let file = if cfg!(unix) { "\u{1b}[2J\nx.wasm" } else { "x.wasm" };
    let folder =
        with_mods(json!({}), &[(file, guest(json!({"name": "x", "description": "a\u{202e}b", "grants": ["spawn"]})))]);
    let shown = [
        run_with_mods(&folder).stderr,
        petwright(folder.path(), &["mods", "mods"]).stdout,
        petwright(folder.path(), &["check", &format!("mods/{file}")]).stdout,
    ];
    for text in shown {
        assert!(
            text.contains("x.wasm") && !text.contains(['\u{1b}', '\u{202e}']) && !text.contains("\nx.wasm"),
            "{text}"
        );
    }
}

#[test]
fn no_output_overwrites_a_mod_or_its_settings() {
    let files =
        [("a.wasm", named("ant")), ("broken.wasm", b"half".into()), settings(json!({"ant": {"enabled": false}}))];
    for (scenario, flags) in [(json!({}), &["--mods", "mods"][..]), (json!({"mods": "mods"}), &[])] {
        let folder = with_mods(scenario, &files);
        for (file, bytes) in &files {
            let file = format!("mods/{file}");
            for command in [&["run", "s.json", "--trace"][..], &["serve", "s.json", "--port", "0", "--record"]] {
                let ran = petwright(folder.path(), &[command, &[&file], flags].concat());
                assert_eq!(ran.status, 2, "{}", ran.stderr);
                assert_has(&ran.stderr, &["would overwrite an input"]);
                assert_eq!(&std::fs::read(folder.path().join(&file)).unwrap(), bytes);
            }
        }
    }
}

#[test]
fn a_search_for_scenarios_passes_over_settings_but_not_a_scenario_of_that_name() {
    let folder = with_mods(json!({"mods": "mods"}), &[("a.wasm", named("ant")), settings(json!({"ant": {}}))]);
    put(folder.path(), "tests/mods.json", r#"{"name": "all about mods", "guests": [], "steps": []}"#);
    let ran = petwright(folder.path(), &["run", "."]);
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert_has(&ran.stdout, &["all about mods"]);
}

#[test]
fn watch_runs_again_when_the_folder_changes() {
    let folder = with_mods(json!({"mods": "mods"}), &[]);
    let mut watcher = Watcher::new(folder.path(), &["s.json"]);
    assert_eq!(watcher.next_run(), "");
    put(folder.path(), "mods/a.wasm", guest(json!({"name": "ant", "grants": ["spawn"]})));
    assert_has(&watcher.next_run(), &["allow ant spawn"]);
    put(folder.path(), "mods/mods.json", "{");
    assert_has(&watcher.next_run(), &["mods.json:1:"]);
    put(folder.path(), "mods/mods.json", r#"{"ant": {"allow": ["spawn"]}}"#);
    assert_eq!(watcher.next_run(), "");
    put(folder.path(), "mods/a.wasm", "half");
    assert_has(&watcher.next_run(), &["its last good build runs instead"]);
    std::fs::remove_file(folder.path().join("mods/a.wasm")).unwrap();
    assert_eq!(watcher.next_run(), "");
}

#[test]
fn a_saved_world_keeps_what_a_mod_added_while_the_mod_is_away() {
    let manifest = json!({"name": "ant", "species": {"ant": {"like": "pig"}},
        "attributes": {"load": {"holds": {"type": "number", "min": 0, "max": 9}, "for": {"kind": "ant"}}}});
    let folder =
        with_mods(json!({"entities": [{"id": "a", "kind": "ant", "load": 7}]}), &[("a.wasm", guest(manifest))]);
    assert_eq!(run(&folder, &["--mods", "mods", "--save", "w"]).status, 0);
    put(folder.path(), "s.json", r#"{"guests": [], "steps": []}"#);
    assert_eq!(run(&folder, &["--restore", "w", "--save", "w"]).status, 0);
    let ran = run(&folder, &["--mods", "mods", "--restore", "w", "--states", "1"]);
    assert!(trace(&ran).count(json!({"event": "state", "kind": "ant", "load": 7})) > 0, "{}", ran.stdout);
}

#[test]
fn run_sets_no_time_limit() {
    // This much fuel lasts several times a mod's limit under `serve`.
    for (limits, error) in [(json!({"fuel": 5e9}), "fuel limit"), (json!({"time_ms": 50}), "time limit of 50 ms")] {
        let files = [
            ("c.wasm", crate::charges::costly_bytes(json!({"grants": []}))),
            settings(json!({"costly": {"limits": limits}})),
        ];
        let steps = json!([{"do": "call", "guest": "costly", "command": "spin"}]);
        assert_has(&run(&with_mods(json!({"steps": steps}), &files), &["--mods", "mods"]).stderr, &[error]);
    }
}
