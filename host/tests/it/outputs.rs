//! No mistake in naming an output loses a file.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::cli::{Watcher, folder_of, petwright};
use crate::support::*;

const OUTPUTS: [&str; 3] = ["--trace", "--report", "--junit"];

fn waiting(ticks: u64) -> Value {
    json!({"guests": [], "entities": [{"id": "rex", "kind": "wolf"}], "steps": [{"do": "wait", "for": ticks}]})
}

fn scenarios() -> TempDir {
    let failing = json!({"guests": [], "steps": [{"do": "wait", "for": 3}, {"do": "expect", "who": "nobody"}]});
    let resuming = json!({"guests": [], "restore": "world", "steps": [{"do": "wait", "for": 1}]});
    folder_of(&[("a.json", waiting(5)), ("b.json", waiting(7)), ("fail.json", failing), ("resume.json", resuming)])
}

/// Returns what it wrote to stderr.
#[track_caller]
fn run(folder: &TempDir, args: &str, status: i32) -> String {
    let ran = petwright(folder.path(), &["run"].into_iter().chain(args.split(' ')).collect::<Vec<_>>());
    assert_eq!(ran.status, status, "{args}: {}", ran.stderr);
    ran.stderr
}

fn read(folder: &TempDir, file: &str) -> Vec<u8> {
    fs::read(folder.path().join(file)).unwrap()
}

/// The names of the copies that have been kept.
pub fn kept_in(folder: &Path) -> Vec<String> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let mut kept: Vec<_> = names.filter(|name| name.contains(".old-")).collect();
    kept.sort();
    kept
}

#[test]
fn an_output_replaces_its_own_kind_and_keeps_any_other_file() {
    for flag in OUTPUTS {
        let folder = scenarios();
        let scenario = read(&folder, "a.json");
        // As the shell expands `--junit *.json`.
        let said = run(&folder, &format!("{flag} a.json b.json"), 0);
        assert!(said.contains("a.json.old-1"), "{flag}: {said}");
        assert_eq!(read(&folder, "a.json.old-1"), scenario);

        assert_eq!(run(&folder, &format!("{flag} a.json fail.json b.json"), 1), "");
        assert_eq!(run(&folder, &format!("{flag} a.json b.json"), 0), "");
        assert_eq!(kept_in(folder.path()), ["a.json.old-1"]);
    }
}

#[test]
fn no_output_overwrites_a_database_or_its_log() {
    let folder = scenarios();
    run(&folder, "a.json --store pets.db", 0);
    let store = read(&folder, "pets.db");
    for flag in OUTPUTS {
        for rest in ["pets.db", "pets.db-wal", "pets.db-shm --store pets.db"] {
            let said = run(&folder, &format!("a.json {flag} {rest}"), 2);
            assert!(said.contains("would overwrite a database"), "{flag} {rest}: {said}");
        }
    }
    assert!(read(&folder, "pets.db") == store);
    assert!(run(&folder, "a.json --store new.db --trace new.db-wal", 2).contains("would overwrite a database"));
}

#[test]
#[cfg(unix)]
fn links_hide_no_clash_and_are_written_through() {
    use std::os::unix::fs::symlink;

    let folder = scenarios();
    let path = |name: &str| folder.path().join(name);
    let scenario = read(&folder, "a.json");
    fs::hard_link(path("a.json"), path("twin")).unwrap();
    assert!(run(&folder, "a.json --trace twin", 2).contains("would overwrite an input"));
    assert_eq!(read(&folder, "a.json"), scenario);

    symlink("world", path("link")).unwrap();
    assert!(run(&folder, "a.json --save world --trace link", 2).contains("would overwrite the snapshot"));
    run(&folder, "a.json --save link", 0);
    assert!(path("link").is_symlink() && path("world").is_file());

    symlink("unmounted/world", path("astray")).unwrap();
    symlink("loop", path("loop")).unwrap();
    for link in ["astray", "loop"] {
        assert!(run(&folder, &format!("a.json --save {link}"), 2).contains("can't be written"));
        assert!(path(link).is_symlink());
    }
}

#[test]
fn a_save_keeps_the_world_that_it_replaces_unless_it_continues_it_and_passes() {
    let folder = scenarios();
    run(&folder, "a.json --save world", 0);
    run(&folder, "a.json --save other", 0);
    for continuing in ["a.json --restore ./world --save world", "resume.json --save world"] {
        assert_eq!(run(&folder, continuing, 0), "");
    }
    for (args, status, copy) in [
        ("b.json --save world", 0, "world.old-1"),
        ("a.json --restore other --save world", 0, "world.old-2"),
        ("fail.json --restore world --save world", 1, "world.old-3"),
    ] {
        let old = read(&folder, "world");
        let said = run(&folder, args, status);
        assert!(said.contains(copy), "{args}: {said}");
        assert!(read(&folder, copy) == old && read(&folder, "world") != old, "{args}");
    }
    assert_eq!(kept_in(folder.path()), ["world.old-1", "world.old-2", "world.old-3"]);
}

#[test]
fn running_again_and_again_piles_up_no_copies() {
    let folder = scenarios();
    for _ in 0..4 {
        run(&folder, "a.json --save world", 0);
    }
    assert_eq!(kept_in(folder.path()), ["world.old-1"]);

    let mut watcher = Watcher::new(folder.path(), &["b.json", "--save", "world"]);
    watcher.next_run();
    for ticks in [10, 100] {
        fs::write(folder.path().join("b.json"), waiting(ticks).to_string()).unwrap();
        watcher.next_run();
    }
    assert_eq!(kept_in(folder.path()), ["world.old-1"]);
}
