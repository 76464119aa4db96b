//! A live run replays to the same events.

use petwright::scenario::Live;

use super::*;
use crate::cli::{folder_of, petwright};

/// Writes a build as a compiler does, by renaming.
fn build(folder: &Path, bytes: &[u8]) {
    std::fs::write(folder.join("draft"), bytes).unwrap();
    std::fs::rename(folder.join("draft"), folder.join("mine.wasm")).unwrap();
}

fn puppet_with(mut part: Value) -> Vec<u8> {
    part["name"] = "mine".into();
    bytes_playing("puppet", &part)
}

fn obey(order: Value) -> Value {
    json!({"do": "call", "guest": "mine", "command": "obey", "args": [order]})
}

fn trouble(heard: &Heard) -> &str {
    heard.status["troubles"]["mine.wasm"].as_str().unwrap_or_default()
}

/// Replays a recording to the trace of the live run, with this exit status.
#[track_caller]
pub fn assert_replays(folder: &Path, recording: &str, status: i32) {
    let live = std::fs::read_to_string(folder.join("live.jsonl")).unwrap();
    let replay = petwright(folder, &["run", recording, "--trace", "-"]);
    assert_eq!(replay.status, status, "{}", replay.stderr);
    live.lines().zip(replay.stdout.lines()).for_each(|(live, replayed)| assert_eq!(live, replayed));
    assert_eq!(live.lines().count(), replay.stdout.lines().count());
}

#[test]
fn a_run_with_two_players_and_good_and_bad_builds_replays_to_the_same_events() {
    let folder = folder_of(&[]);
    let folder = folder.path();
    std::fs::create_dir(folder.join("out")).unwrap();
    build(folder, &puppet_with(json!({})));
    let args = ["--guest", "mine.wasm", "--seed", "99", "--config", "pets.scale.max=120"];
    let server = Server::start(folder, &[&args[..], &["--record", "out/day.json", "--trace", "live.jsonl"]].concat());

    let (mut ana, mut ben) = (server.tab(), server.tab());
    ana.act(pets("select", json!({"pet": "creeper"})));
    ben.act(pets("select", json!({"pet": "fox"})));
    ben.act(pets("edit", json!({"custom_name": "</script>\"x\\", "scale": 150.0})));
    ben.until(|heard| heard.get("ben/pet", "scale") == 120);
    ben.is_refused(pets("select", json!({"pet": "warden"})), "warden");
    ben.is_refused(json!({"do": "call", "guest": "nobody", "command": "x"}), "isn't loaded");
    ben.is_refused(pets("edit", json!({"custom_name": "a", "Custom Name": "b"})), "is repeated");
    ben.is_refused(json!({"do": "walk", "to": [20, 0, 0]}), "finds no path");
    ana.act(json!({"do": "use", "on": [5, 0, 0]}));
    ben.act(json!({"do": "walk", "to": [12.123456789, 0, 0.1]}));
    ana.act(json!({"do": "throw", "to": [1, 0, 1]}));
    ana.act(obey(json!("random")));
    ana.wait(10);
    drop(ben);

    build(folder, b"half a build");
    ana.until(|heard| trouble(heard).contains("not a WebAssembly file; its last good build runs on"));
    build(folder, &puppet_with(json!({"start": "refuse"})));
    ana.until(|heard| trouble(heard).contains("not today"));
    ana.act(obey(json!("random")));
    build(folder, &puppet_with(json!({"consumes": true})));
    ana.until(|heard| heard.events.count(json!({"state": "reloaded"})) == 1 && trouble(heard).is_empty());

    // Only the new build takes this click, so the door shows which build a replay has.
    let mut ben = server.tab();
    ben.until(|heard| heard.get("ben/pet", "name") == "</script>\"x\\");
    ana.act(json!({"do": "use", "on": [5, 0, 0]}));
    ana.act(json!({"do": "time", "time": "night"}));
    ana.wait(25);
    assert_eq!(
        ana.heard.events.column(json!({"event": "block", "block": "door"}), "open").as_array().unwrap().last(),
        Some(&json!(true))
    );
    server.stop_cleanly();

    std::fs::remove_file(folder.join("mine.wasm")).unwrap();
    std::fs::rename(folder.join("out"), folder.join("moved")).unwrap();
    assert_replays(folder, "moved/day.json", 0);

    let text = std::fs::read_to_string(folder.join("moved/day.json")).unwrap();
    let steps = serde_json::from_str::<Value>(&text).unwrap()["steps"].take();
    let steps = steps.as_array().unwrap();
    assert_eq!(text.lines().filter(|line| line.starts_with("    { \"do\": ")).count(), steps.len());
    assert!(!steps.windows(2).any(|pair| pair.iter().all(|step| step["do"] == "wait")));
    assert_eq!(std::fs::read_dir(folder.join("moved/day.files")).unwrap().count(), 3);
}

#[test]
fn a_tabs_requests_are_recorded_as_tidy_lines_or_refused_if_a_scenario_could_not_hold_them() {
    let world = json!({"guests": [], "entities": [{"id": "ana", "kind": "player", "at": [29_999_990, 0, 0]}]});
    let folder = folder_of(&[("world.json", world)]);
    let server = Server::start(folder.path(), &["world.json", "--record", "day.json", "--trace", "live.jsonl"]);
    let _ana = server.tab();
    let mut ben = server.tab();
    let call = |args: Value| json!({"do": "call", "guest": "nobody", "command": "x", "args": args});
    let nested = |depth: usize| (1..depth).fold(json!([]), |inner, _| json!([inner]));

    ben.act(json!({"do": "walk", "to": [29_999_991.0, 0, -0.0]}));
    ben.act(json!({"do": "place", "block": "stone", "at": [29_999_995.0, 0, 3]}));
    ben.act(json!({"do": "break", "at": [29_999_995, 0, 3]}));
    ben.act(json!({"do": "hold", "item": "stick"}));
    ben.act(json!({"do": "use"}));
    ben.act(json!({"do": "throw", "to": [29_999_993.5, 0, 0]}));
    ben.act(json!({"do": "posture", "sneaking": true, "sleeping": false}));
    ben.act(json!({"do": "time", "time": 100}));
    ben.is_refused(call(json!({"size": 2.0, "note": "hi"})), "isn't loaded");
    ben.is_refused(call(nested(61)), "isn't loaded");
    ben.is_refused(call(nested(62)), "nested deeper than the limit of 64 levels");
    ben.is_refused(call(json!([{"a b": 1, "A_B": 2}])), "the key `A_B` is repeated");
    ben.is_refused(json!({"do": "break", "at": [30_000_001, 0, 0]}), "`at.0`: 30000001 is over the limit");
    ben.is_refused(json!({"do": "time", "time": 24_000}), "`time`: 24000 is over the limit of 23999");
    server.stop_cleanly();

    assert_replays(folder.path(), "day.json", 0);
    let text = std::fs::read_to_string(folder.path().join("day.json")).unwrap();
    for line in [
        r#"{ "do": "spawn", "id": "ben", "kind": "player", "at": [29999990, 0, 0], "world": "overworld", "permissions": [] }"#,
        r#"{ "do": "walk", "who": "ben", "to": [29999991, 0, 0] }"#,
        r#"{ "do": "place", "who": "ben", "block": "stone", "at": [29999995, 0, 3] }"#,
        r#"{ "do": "break", "who": "ben", "at": [29999995, 0, 3] }"#,
        r#"{ "do": "set", "who": "ben", "to": { "holding": "stick" } }"#,
        r#"{ "do": "use", "who": "ben" }"#,
        r#"{ "do": "throw", "who": "ben", "to": [29999993.5, 0, 0] }"#,
        r#"{ "do": "set", "who": "ben", "to": { "sneaking": true, "sleeping": false } }"#,
        r#"{ "do": "world", "world": "overworld", "time": 100 }"#,
        r#"{ "do": "call", "by": "ben", "guest": "nobody", "command": "x", "args": { "size": 2 }, "fails": "#,
    ] {
        assert!(text.contains(line), "`{line}` isn't in: {text}");
    }
}

#[test]
fn a_fault_shows_in_every_tab_even_a_later_one_and_fails_the_replay_as_it_happened() {
    let folder = folder_of(&[("world.json", json!({"guests": ["./mine.wasm"]}))]);
    build(folder.path(), &puppet_with(json!({})));
    let server = Server::start(folder.path(), &["world.json", "--record", "day.json", "--trace", "live.jsonl"]);
    let mut ana = server.tab();
    ana.is_refused(obey(json!({"panic": "oh no"})), "oh no");
    ana.until(|heard| heard.events.count(json!({"state": "faulted"})) == 1);
    assert_eq!(server.tab().heard.events.count(json!({"state": "faulted"})), 1);
    server.stop_cleanly();
    assert_replays(folder.path(), "day.json", 1);
}

#[test]
fn a_tab_can_save_the_run_so_far_and_overwrites_no_earlier_recording() {
    let (folder, server) = bare_server();
    std::fs::write(folder.path().join("recording-1.json"), "precious").unwrap();
    let mut ana = server.tab();
    assert_eq!(ana.act(json!({"control": "record"}))["file"], "recording-2.json");
    ana.act(json!({"do": "place", "block": "sand", "at": [3, 0, 3]}));
    assert_eq!(ana.act(json!({"control": "record"}))["file"], "recording-2.json");

    let replay = petwright(folder.path(), &["run", "recording-2.json", "--trace", "-"]);
    assert!(replay.status == 0 && replay.stdout.contains(r#""block":"sand""#), "{}", replay.stderr);
    assert_eq!(std::fs::read_to_string(folder.path().join("recording-1.json")).unwrap(), "precious");
}

#[test]
fn a_recording_that_is_full_ends_there_and_still_replays() {
    let mut live = Live::read(&runner(), "empty.json", br#"{"guests": []}"#, &Default::default()).unwrap();
    let wordy = json!({"do": "call", "guest": "nobody", "command": "x", "args": "x".repeat(1 << 20)});
    for _ in 0..40 {
        live.play(petwright::scenario::LiveStep::new(&wordy).unwrap()).unwrap_err();
        live.tick();
    }
    assert_eq!((live.recording().is_full(), live.recording().ticks()), (true, 31));

    let folder = folder_of(&[]);
    live.recording().save(folder.path().join("full.json")).unwrap();
    let outcome = runner().open(folder.path().join("full.json")).unwrap().play(&mut ());
    assert_eq!((outcome.passed(), outcome.ticks), (true, 31));
}
