//! `petwright explore` and `petwright shrink`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::cli::{Ran, command, folder_of, petwright};
use crate::support::*;

/// A folder with `planted.wasm`, and a world for it in `world.json`.
fn planted(bug: &str, more: Value) -> TempDir {
    let mut world = json!({
        "guests": [],
        "config": {"planted": {"bug": bug}},
        "limits": {"planted": {"fuel": 50_000_000}},
        "entities": [{"id": "ana", "kind": "player"}, {"id": "rex", "kind": "wolf", "at": [2.5, 0, 0.5], "owner": "ana"}],
        "always": [{"who": {"planted:cursed": true}, "exists": false}],
        "steps": [],
    });
    world.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    let folder = folder_of(&[("world.json", world)]);
    fs::copy(wasm_of("planted"), folder.path().join("planted.wasm")).unwrap();
    folder
}

fn explore(folder: &TempDir, flags: &[&str]) -> Ran {
    petwright(folder.path(), &[&["explore", "world.json", "--guest", "planted.wasm"], flags].concat())
}

fn read(file: impl AsRef<Path>) -> Value {
    serde_json::from_slice(&fs::read(file).unwrap()).unwrap()
}

fn verbs(scenario: &Value) -> Vec<&str> {
    scenario["steps"].as_array().unwrap().iter().map(|step| step["do"].as_str().unwrap()).collect()
}

#[test]
fn each_planted_bug_is_found_and_shrunk_to_a_file_that_run_fails() {
    for (bug, words, least_steps) in [
        ("trap", "The guest planted faults", 4),
        ("curse", "Wanted: there is never something with planted:cursed true", 3),
        ("error", "the shrine is lost", 4),
        ("loop", "fuel", 3),
        ("forget", "Found: rex at", 5),
    ] {
        let folder = planted(bug, json!({}));
        fs::create_dir(folder.path().join("out")).unwrap();
        let ran = explore(&folder, &["--runs", "20000", "--out", "out/found.json"]);
        assert!(ran.status == 1 && ran.stdout.contains(words), "{bug}: {}{}", ran.stdout, ran.stderr);
        let found = read(folder.path().join("out/found.json"));
        assert!((least_steps..=10).contains(&verbs(&found).len()), "{bug}: {found:#}");
        assert_eq!(found["guests"], json!(["../planted.wasm"]));
        let replay = petwright(folder.path(), &["run", "out/found.json"]);
        assert!(replay.status == 1 && !replay.stdout.contains("can be done"), "{bug}: {}", replay.stdout);
    }
}

#[test]
fn a_seed_gives_one_result() {
    let folder = planted("curse", json!({}));
    let result = |seed: &str| {
        let ran = explore(&folder, &["--runs", "20000", "--seed", seed]);
        (ran.stdout, read(folder.path().join("found.json")))
    };
    assert_eq!(result("1"), result("1"));
    assert_ne!(result("1"), result("2"));
}

#[test]
fn with_nothing_found_it_says_what_it_covered_and_writes_nothing() {
    let always = json!([{"who": "rex", "when": {"who": "nobody"}}]);
    let folder = planted("trap", json!({"explore": {"without": ["reload"]}, "always": always}));
    let ran = explore(&folder, &["--runs", "60"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    for words in [
        "found nothing in 60 runs",
        "steps: build, chunk, click, command, crash, die, hit, quit, restart, teleport, throw, vanish, walk, weather\n",
        "commands: planted calm, planted tune",
        "never put to the test: rex is there",
    ] {
        assert!(ran.stdout.contains(words), "no `{words}` in {}", ran.stdout);
    }
    assert!(!folder.path().join("found.json").exists());
}

#[test]
fn a_guest_that_cannot_start_again_is_a_finding() {
    let more = json!({"limits": {"planted": {"state_mib": 0}}, "explore": {"without": ["restart", "crash"]}});
    let folder = planted("none", more);
    let ran = explore(&folder, &[]);
    assert_eq!(ran.status, 1, "{}{}", ran.stdout, ran.stderr);
    assert_eq!(verbs(&read(folder.path().join("found.json"))), ["reload"]);
    assert_eq!(petwright(folder.path(), &["run", "found.json"]).status, 1);
}

#[test]
fn a_step_that_cannot_be_done_is_not_dropped_if_the_failure_goes_with_it() {
    let spawn = |id| json!({"do": "spawn", "id": id, "kind": "wolf"});
    let expect = json!({"do": "expect-event", "event": "spawn", "has": {"id": "rex"}});
    let steps = json!([spawn("rex"), {"do": "wait", "for": 1}, spawn("tom"), {"do": "remove", "who": "tom"}, expect]);
    let folder = folder_of(&[("a.json", json!({"guests": [], "steps": steps}))]);
    assert_eq!(petwright(folder.path(), &["shrink", "a.json"]).status, 0);
    assert_eq!(petwright(folder.path(), &["run", "shrunk.json"]).status, 1);
}

#[test]
fn a_flood_ends_its_run_early() {
    let ran = explore(&planted("flood", json!({})), &["--runs", "4"]);
    assert!(ran.status == 0 && ran.stdout.contains("ended early, for a flood"), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn a_file_whose_own_expectation_fails_is_not_explored() {
    let ran = explore(&planted("none", json!({"steps": [{"do": "expect", "who": "nobody"}]})), &[]);
    assert!(ran.status == 2 && ran.stderr.contains("its own steps fail"), "{}", ran.stderr);
}

/// Ten thousand steps, of which one pushes rex into a pit of lava. The last expects him to be alive.
fn long_recording() -> Value {
    let mut steps: Vec<_> = (0..10_000)
        .map(|n| match n % 4 {
            0 => json!({"do": "teleport", "who": "ana", "to": [n % 50, 0, 20]}),
            1 => json!({"do": "place", "block": "stone", "at": [n % 90, 0, 40]}),
            2 => json!({"do": "expect", "who": "ana"}),
            _ => json!({"do": "wait", "for": 2}),
        })
        .collect();
    steps[6001] = json!({"do": "teleport", "who": "rex", "to": [-9.5, 0, 0.5]});
    steps.push(json!({"do": "expect", "who": "rex"}));
    let blocks = json!([{"block": "glass", "at": [5, 0, 5]}, {"block": "lava", "at": [-10, 0, 0]}]);
    let entities =
        json!([{"id": "ana", "kind": "player"}, {"id": "rex", "kind": "wolf"}, {"id": "tom", "kind": "cat"}]);
    json!({"guests": [], "worlds": {"overworld": {"blocks": blocks}}, "entities": entities, "steps": steps})
}

#[test]
fn ten_thousand_steps_shrink_to_their_one_cause() {
    let folder = folder_of(&[("long.json", long_recording())]);
    let ran = petwright(folder.path(), &["shrink", "long.json", "--out", "short.json"]);
    assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    let mut short = read(folder.path().join("short.json"));
    assert_eq!(verbs(&short), ["teleport", "wait", "expect"], "{short:#}");
    assert_eq!(short["entities"], json!([{"id": "rex", "kind": "wolf"}]));
    assert_eq!(short["worlds"]["overworld"]["blocks"], json!([{"block": "lava", "at": [-10, 0, 0]}]));
    assert_eq!(petwright(folder.path(), &["run", "short.json"]).status, 1);

    let wait = &mut short["steps"][1]["for"];
    let ticks =
        wait.as_u64().unwrap_or_else(|| 20 * wait.as_str().unwrap().trim_end_matches('s').parse::<u64>().unwrap());
    *wait = (ticks - 1).into();
    assert_eq!(petwright(folder_of(&[("a.json", short)]).path(), &["run", "a.json"]).status, 0);
}

#[test]
fn a_numbered_id_does_not_keep_the_steps_that_made_earlier_ones() {
    let throw = json!({"do": "throw", "who": "ana", "to": [4, 0, 0]});
    let scenario = json!({
        "guests": [],
        "entities": [{"id": "ana", "kind": "player", "holding": "stick", "inventory": {"stick": 9}}],
        "always": [{"who": {"kind": "item", "glowing": true}, "exists": false}],
        "steps": [throw, throw, throw, {"do": "set", "who": "item#3", "to": {"glowing": true}}],
    });
    let folder = folder_of(&[("a.json", scenario)]);
    assert_eq!(petwright(folder.path(), &["shrink", "a.json"]).status, 0);
    assert_eq!(verbs(&read(folder.path().join("shrunk.json"))), ["throw", "set"]);
}

#[test]
fn the_built_in_guests_and_the_examples_come_through_a_short_search() {
    let folder = TempDir::new().unwrap();
    let always_files = fs::read_dir(workspace().join("scenarios/always")).unwrap();
    let mut searches: Vec<_> = always_files.map(|entry| (entry.unwrap().path(), Vec::new())).collect();
    for guest in ["fetch", "snail", "talents"] {
        searches.push((workspace().join(format!("examples/rust/{guest}/scenario.json")), vec![guest]));
    }
    searches.push((workspace().join("examples/heel/scenario.json"), vec!["heel"]));
    searches.push((workspace().join("host/tests/guests/tally/scenario.json"), vec!["tally", "hearts"]));
    for (file, guests) in searches {
        let builds: Vec<_> = guests.into_iter().map(wasm_of).collect();
        let mut args = vec!["explore", file.to_str().unwrap(), "--runs", "8"];
        args.extend(builds.iter().flat_map(|build| ["--guest", build.to_str().unwrap()]));
        let ran = petwright(folder.path(), &args);
        assert!(ran.status == 0 && ran.stdout.contains("in 8 runs"), "{file:?}: {}{}", ran.stdout, ran.stderr);
    }
}

#[test]
fn a_command_with_no_schema_borrows_the_arguments_of_the_files_calls() {
    let only_commands: Vec<_> =
        "walk click throw build hit teleport vanish die quit weather chunk reload restart crash".split(' ').collect();
    let scenario = json!({
        "guests": ["petting"],
        "entities": [{"id": "ana", "kind": "player"}, {"id": "bun", "kind": "rabbit"}],
        "explore": {"without": only_commands},
        "steps": [{"do": "call", "guest": "petting", "command": "ApplyPet", "args": [2, "ana", "bun"]}],
    });
    let ran = petwright(folder_of(&[("a.json", scenario)]).path(), &["explore", "a.json", "--runs", "40"]);
    let accepted = ran.stdout.lines().find(|line| line.starts_with("  commands:")).unwrap();
    assert!(accepted.contains("petting CanPet") && accepted.contains("petting EndPet"), "{}", ran.stdout);
}

#[test]
fn players_go_to_the_files_blocks() {
    let scenario = json!({
        "guests": [],
        "worlds": {"overworld": {"blocks": [{"block": "water", "at": [5, -30, 5], "to": [5, -1, 5]}]}},
        "entities": [{"id": "ana", "kind": "player"}],
        "always": [{"who": "ana", "near": [5.5, -30, 5.5], "exists": false}],
        "steps": [],
    });
    let folder = folder_of(&[("a.json", scenario)]);
    assert_eq!(petwright(folder.path(), &["explore", "a.json", "--runs", "20"]).status, 1);
}

#[test]
fn no_step_is_kept_only_to_let_an_always_hold_first() {
    let scenario = json!({
        "guests": [],
        "entities": [{"id": "rex", "kind": "wolf"}],
        "always": [{"who": "rex", "has": {"glowing": false}}],
        "steps": [{"do": "world", "rain": true}, {"do": "set", "who": "rex", "to": {"glowing": true}}],
    });
    let folder = folder_of(&[("a.json", scenario)]);
    assert_eq!(petwright(folder.path(), &["shrink", "a.json"]).status, 0);
    assert_eq!(verbs(&read(folder.path().join("shrunk.json"))), ["set"]);
}

#[test]
fn an_expectation_that_was_once_true_keeps_the_steps_that_made_it_so() {
    let set = |name| json!({"do": "set", "who": "rex", "to": {"name": name}});
    let shrink = |steps: Value| {
        let folder = folder_of(&[(
            "a.json",
            json!({"guests": [], "entities": [{"id": "rex", "kind": "wolf"}], "steps": steps}),
        )]);
        let ran = petwright(folder.path(), &["shrink", "a.json"]);
        (read(folder.path().join("shrunk.json")), ran.stdout)
    };
    let expect = json!({"do": "expect", "who": "rex", "has": {"name": "Rex"}});
    let (shrunk, _) = shrink(json!([set("Max"), set("Rex"), set("Bo"), set("Cy"), expect]));
    assert_eq!(verbs(&shrunk), ["set", "set", "expect"]);
    assert_eq!((&shrunk["steps"][0], shrunk.get("always")), (&set("Rex"), None));

    let (shrunk, said) = shrink(json!([set("Max"), expect]));
    assert!(verbs(&shrunk) == ["expect"] && said.contains("was never true"), "{said}");
}

#[test]
fn a_finding_of_a_command_that_traps_passes_once_the_guest_is_mended() {
    let folder = planted("command", json!({}));
    assert_eq!(explore(&folder, &["--runs", "20000"]).status, 1);
    let mut found = read(folder.path().join("found.json"));
    assert_eq!(verbs(&found).last(), Some(&"call"));
    assert_eq!(petwright(folder.path(), &["run", "found.json"]).status, 1);
    found["config"]["planted"]["bug"] = "none".into();
    fs::write(folder.path().join("mended.json"), found.to_string()).unwrap();
    assert_eq!(petwright(folder.path(), &["run", "mended.json"]).status, 0);
}

#[test]
fn the_output_never_replaces_a_snapshot_and_says_when_it_keeps_a_copy() {
    let folder = folder_of(&[("a.json", json!({"guests": [], "steps": [{"do": "expect", "who": "rex"}]}))]);
    petwright(folder.path(), &["run", "a.json", "--save", "world.pw"]);
    let ran = petwright(folder.path(), &["shrink", "a.json", "--out", "world.pw"]);
    assert!(ran.status == 2 && ran.stderr.contains("would overwrite a snapshot"), "{}", ran.stderr);

    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let ran = petwright(folder.path(), &["shrink", "a.json", "--out", "notes.txt"]);
    assert!(ran.stderr.contains("the old file is kept as"), "{}", ran.stderr);
}

#[test]
fn a_guest_that_a_step_loads_is_reloaded_and_an_error_that_the_file_expects_is_no_finding() {
    let steps = json!([
        {"do": "load", "guest": "planted.wasm"},
        {"do": "place", "who": "ana", "block": "planted:shrine", "at": [20, 0, 0]},
        {"do": "spawn", "id": "cow", "kind": "cow", "at": [40, 0, 0]},
        {"do": "chunk", "at": [40, 0, 0], "loaded": false},
        {"do": "set", "who": "ana", "to": {"health": 0}},
        {"do": "expect-event", "event": "log", "has": {"level": "error"}},
    ]);
    let folder = planted("error", json!({"steps": steps, "explore": {"without": ["build", "die"]}}));
    let ran = petwright(folder.path(), &["explore", "world.json", "--runs", "10"]);
    assert!(ran.status == 0 && ran.stdout.contains(" reload, "), "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn shrink_refuses_a_file_that_passes_and_never_replaces_its_input() {
    let failing = json!({"guests": [], "steps": [{"do": "expect", "who": "rex"}]});
    let folder = folder_of(&[("good.json", json!({"guests": [], "steps": []})), ("bad.json", failing.clone())]);
    for (args, error) in [
        (["shrink", "good.json", "--out", "a.json"], "nothing to shrink"),
        (["shrink", "bad.json", "--out", "./bad.json"], "would overwrite an input"),
    ] {
        let ran = petwright(folder.path(), &args);
        assert!(ran.status == 2 && ran.stderr.contains(error), "{}", ran.stderr);
    }
    assert_eq!(read(folder.path().join("bad.json")), failing);
    assert!(!folder.path().join("a.json").exists());
}

#[cfg(unix)]
#[test]
fn an_interrupt_writes_the_best_so_far() {
    use std::io::{BufRead, BufReader};
    use std::process::Stdio;

    // With this much fuel, each try at shrinking lasts until the time limit.
    let folder = planted("loop", json!({"limits": {"planted": {"fuel": 1_000_000_000_000_000_u64}}}));
    let mut search = command(folder.path(), &["explore", "world.json", "--guest", "planted.wasm", "--runs", "20000"]);
    let mut child = search.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.next().unwrap().contains("found a bug"));
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let last = lines.last().unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(1));
    assert!(last.contains("the shortest so far"), "{last}");
    assert_eq!(read(folder.path().join("found.json"))["limits"]["planted"]["time_ms"], 5000);
    assert_eq!(petwright(folder.path(), &["run", "found.json"]).status, 1);
}
