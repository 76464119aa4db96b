//! What one start of the server leaves for the next.

use std::fs;

use petwright::Snapshot;

use super::recording::assert_replays;
use super::*;
use crate::cli::{folder_of, petwright};
use crate::outputs::kept_in;

fn yard() -> tempfile::TempDir {
    let world = json!({"guests": ["life"], "entities": [{"id": "ana", "kind": "player"}]});
    folder_of(&[("yard.json", world), ("resume.json", json!({"guests": ["life"], "restore": "world"}))])
}

/// Serves until a player has put down a block here. Returns how many there were already, and all that the server said.
#[track_caller]
fn build_at(folder: &Path, args: &str, x: i32) -> (usize, String) {
    let server = Server::start(folder, &args.split(' ').collect::<Vec<_>>());
    let mut ana = server.tab();
    let found = ana.heard.events.count(json!({"event": "block", "block": "litter_box"}));
    ana.act(json!({"do": "place", "block": "litter_box", "at": [x, 0, 3]}));
    let (status, said) = server.stop("TERM");
    assert_eq!(status, Some(0), "{said}");
    (found, said)
}

#[test]
fn a_saved_world_that_is_not_restored_is_kept_beside_the_new_one() {
    let folder = yard();
    let read = |file: &str| fs::read(folder.path().join(file)).unwrap();
    build_at(folder.path(), "yard.json --save world", 0);
    build_at(folder.path(), "yard.json --save other", 2);
    build_at(folder.path(), "yard.json --restore ./world --save world", 4);
    build_at(folder.path(), "resume.json --save world", 6);
    assert!(kept_in(folder.path()).is_empty());

    let first = read("world");
    let (_, said) = build_at(folder.path(), "yard.json --save world", 8);
    assert!(said.contains("world.old-1") && said.contains("--world"), "{said}");
    let second = read("world");
    let (_, said) = build_at(folder.path(), "yard.json --restore other --save world", 10);
    assert!(said.contains("world.old-2"), "{said}");
    assert!(read("world.old-1") == first && read("world.old-2") == second && first != second);
}

#[test]
fn one_command_serves_every_start_of_a_world() {
    let folder = yard();
    for start in 0..3 {
        let (found, said) = build_at(folder.path(), "yard.json --world world", 2 * start);
        assert_eq!(found, start as usize);
        assert_eq!(said.contains("a new world"), start == 0, "{said}");
    }
    assert!(kept_in(folder.path()).is_empty());

    fs::write(folder.path().join("notes"), "Buy cat food.").unwrap();
    for (args, complaint) in [
        ("--world notes", "this isn't a petwright snapshot"),
        ("--world nowhere/world", "there is no such folder"),
        ("--world world --save other", "cannot be used with"),
        ("--world world --restore other", "cannot be used with"),
        ("--world new --trace new", "would overwrite"),
    ] {
        let all: Vec<_> = ["serve", "yard.json", "--port", "0"].into_iter().chain(args.split(' ')).collect();
        let ran = petwright(folder.path(), &all);
        assert!(ran.status == 2 && ran.stderr.contains(complaint), "{args}: {}", ran.stderr);
    }
}

#[test]
fn a_world_that_starts_from_the_scenarios_snapshot_is_not_called_new() {
    let folder = yard();
    build_at(folder.path(), "yard.json --world world", 0);
    let (found, said) = build_at(folder.path(), "resume.json --world other", 2);
    assert!(found == 1 && !said.contains("a new world"), "{said}");
}

#[test]
fn what_another_program_saved_meanwhile_is_kept() {
    let folder = yard();
    let read = |file: &str| fs::read(folder.path().join(file)).unwrap();
    build_at(folder.path(), "yard.json --world world", 0);
    let server = Server::start(folder.path(), &["yard.json", "--world", "world", "--record", "day.json"]);
    build_at(folder.path(), "yard.json --world world --record day.json", 2);
    let (world, recording) = (read("world"), read("day.json"));

    let (status, said) = server.stop("TERM");
    assert!(status == Some(0) && said.contains("another program wrote it"), "{said}");
    assert!(read("world.old-1") == world && read("world") != world);
    assert!(read("day.json.old-1") == recording && read("day.json") != recording);
}

#[test]
fn a_bridge_keeps_a_world_that_no_game_could_send_again() {
    let folder = yard();
    let read = |file: &str| fs::read(folder.path().join(file)).unwrap();
    build_at(folder.path(), "yard.json --world world", 0);
    let played = read("world");
    for _ in 0..2 {
        let (status, said) = Server::start(folder.path(), &["--bridge", "--world", "world"]).stop("TERM");
        assert_eq!(status, Some(0), "{said}");
    }
    assert_eq!(kept_in(folder.path()), ["world.old-1"]);
    assert!(read("world.old-1") == played);
}

#[test]
fn an_earlier_recording_is_kept_and_still_replays() {
    let folder = yard();
    build_at(folder.path(), "yard.json --save world", 0);
    let flags = "yard.json --restore world --save world --record day.json";
    build_at(folder.path(), &format!("{flags} --trace live.jsonl"), 2);
    let (_, said) = build_at(folder.path(), flags, 4);
    assert!(said.contains("day.json.old-1"), "{said}");
    assert_replays(folder.path(), "day.json.old-1", 0);
}

#[test]
fn a_recording_replaces_nothing_in_its_folder() {
    let folder = yard();
    build_at(folder.path(), "yard.json --save world", 0);
    let flags = "yard.json --restore world --record day.json --trace live.jsonl";
    build_at(folder.path(), flags, 2);
    let copy = fs::read_dir(folder.path().join("day.files")).unwrap().next().unwrap().unwrap().path();
    fs::write(&copy, "edited").unwrap();
    build_at(folder.path(), flags, 2);
    assert_eq!(fs::read_to_string(copy).unwrap(), "edited");
    assert_replays(folder.path(), "day.json", 0);
}

#[test]
fn a_start_that_is_refused_leaves_the_last_trace_alone() {
    let folder = yard();
    build_at(folder.path(), "yard.json --trace live.jsonl", 0);
    let trace = fs::read(folder.path().join("live.jsonl")).unwrap();
    let args = ["serve", "yard.json", "--port", "0", "--trace", "live.jsonl", "--token-file", "resume.json"];
    assert_eq!(petwright(folder.path(), &args).status, 2);
    assert!(!trace.is_empty() && fs::read(folder.path().join("live.jsonl")).unwrap() == trace);
}

/// A server with this answer to SIGHUP, whatever the tests themselves were started with.
#[cfg(unix)]
#[allow(unsafe_code)]
fn serve_with_hangups(folder: &Path, disposition: libc::sighandler_t) -> std::process::Command {
    use std::os::unix::process::CommandExt;

    File::create(folder.join(STDERR)).unwrap();
    let mut command = command(folder, &["serve", "yard.json", "--port", "0", "--save", "world"]);
    // SAFETY: `signal` is among the functions that may be called between a fork and an exec.
    unsafe {
        command.pre_exec(move || {
            libc::signal(libc::SIGHUP, disposition);
            Ok(())
        });
    }
    command
}

#[test]
#[cfg(unix)]
fn a_hangup_saves_though_nothing_can_be_said() {
    let folder = yard();
    let mut command = serve_with_hangups(folder.path(), libc::SIG_DFL);
    command.stderr(Stdio::piped());
    let mut server = Server::spawn(folder.path(), command);
    server.tab().act(json!({"do": "place", "block": "litter_box", "at": [0, 0, 3]}));
    drop(server.process.stderr.take());
    assert_eq!(server.stop("HUP").0, Some(0));
    assert_eq!(build_at(folder.path(), "resume.json", 2).0, 1);
}

#[test]
#[cfg(unix)]
fn a_hangup_stays_ignored_under_nohup() {
    let folder = yard();
    let mut command = serve_with_hangups(folder.path(), libc::SIG_IGN);
    command.stderr(Stdio::null());
    let server = Server::spawn(folder.path(), command);
    server.signal("HUP");
    server.tab().wait(20);
    server.stop_cleanly();
    Snapshot::open(folder.path().join("world")).unwrap();
}
