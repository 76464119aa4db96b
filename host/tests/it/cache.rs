//! The cache of compiled guests.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use petwright::Compiler;
use tempfile::TempDir;

use crate::cli::{command, folder_of};
use crate::containment::bare_guest;
use crate::support::*;

const SUBFOLDER: &str = "petwright-compiled";

fn guest(name: &str) -> Vec<u8> {
    bare_guest("", "", &json!({"name": name}).to_string())
}

#[track_caller]
fn compile(cache: &Path, name: &str) {
    assert_eq!(Compiler::with_cache(Some(cache)).unwrap().compile(&guest(name)).unwrap().name(), name);
}

/// Every file at any depth.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(Result::unwrap);
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

/// Compiles a guest that the cache hasn't seen, and returns its entry.
fn add(cache: &Path, name: &str) -> PathBuf {
    let before = files_in(cache);
    compile(cache, name);
    files_in(cache).into_iter().find(|file| !before.contains(file)).unwrap()
}

fn set_age(file: &Path, days: u64) {
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    File::options().write(true).open(file).unwrap().set_modified(then).unwrap();
}

#[test]
fn a_cache_folder_may_hold_the_users_own_files() {
    let own = ["a.json", ".git/HEAD", "src/deep/er/lib.rs", "modules/x", "petwright-compiled/notes.txt"];
    let folder =
        folder_of(&own.map(|name| (name, json!({"guests": ["./g.wasm"], "steps": [{"do": "wait", "for": "1h"}]}))));
    fs::write(folder.path().join("g.wasm"), guest("one")).unwrap();
    let before = files_in(folder.path());
    let ran = command(folder.path(), &["run", "a.json"]).env("PETWRIGHT_CACHE", ".").output().unwrap();
    assert!(ran.status.success(), "{ran:?}");

    let (old, new): (Vec<_>, Vec<_>) = files_in(folder.path()).into_iter().partition(|file| before.contains(file));
    assert_eq!(old, before);
    assert!(new.len() == 1 && new[0].starts_with(folder.path().join(SUBFOLDER)), "{new:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn an_empty_variable_means_the_users_cache_folder() {
    let folder = folder_of(&[]);
    let home = TempDir::new().unwrap();
    fs::write(folder.path().join("g.wasm"), guest("one")).unwrap();
    let mut check = command(folder.path(), &["check", "g.wasm"]);
    assert!(check.env("PETWRIGHT_CACHE", "").env("XDG_CACHE_HOME", home.path()).output().unwrap().status.success());
    assert_eq!(files_in(folder.path()).len(), 1);
    assert_eq!(files_in(&home.path().join(SUBFOLDER)).len(), 1);
}

#[test]
fn a_damaged_entry_is_compiled_again_in_silence_and_mended() {
    let folder = folder_of(&[]);
    let cache = folder.path().join("cache");
    fs::create_dir(&cache).unwrap();
    fs::write(folder.path().join("g.wasm"), guest("one")).unwrap();
    let entry = add(&cache, "one");
    let whole = fs::read(&entry).unwrap();

    let mut damaged = vec![fs::read(add(&cache, "two")).unwrap(), [&whole[..], b"more"].concat()];
    for length in [0, 3, 68, whole.len() / 2, whole.len() - 1] {
        damaged.push(whole[..length].into());
    }
    for at in (0..whole.len()).step_by(whole.len() / 20).chain([3, 4, 67, 68, whole.len() - 1]) {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (at % 8);
        damaged.push(bytes);
    }
    let check = || command(folder.path(), &["check", "g.wasm"]).env("PETWRIGHT_CACHE", &cache).output().unwrap();
    let usual = check();
    assert!(usual.status.success() && usual.stderr.is_empty(), "{usual:?}");
    for (index, bytes) in damaged.iter().enumerate() {
        fs::write(&entry, bytes).unwrap();
        assert_eq!(check(), usual, "damage {index}");
        assert!(fs::read(&entry).unwrap() == whole, "damage {index}");
    }
}

#[test]
#[cfg(unix)]
fn a_whole_entry_is_used_and_only_by_a_compiler_with_the_same_settings() {
    use std::os::unix::fs::MetadataExt;

    let cache = TempDir::new().unwrap();
    let entry = add(cache.path(), "one");
    let inode = entry.metadata().unwrap().ino();
    compile(cache.path(), "one");
    assert_eq!(entry.metadata().unwrap().ino(), inode);
    let other = Compiler::with_cache(Some(cache.path())).unwrap().without_canonical_nans().unwrap();
    other.compile(&guest("one")).unwrap();
    assert_eq!(files_in(cache.path()).len(), 2);
}

#[test]
fn past_its_limit_the_cache_drops_the_entries_unused_for_longest_and_nothing_else() {
    let cache = TempDir::new().unwrap();
    let [used, stale, recent] = ["used", "stale", "recent"].map(|name| add(cache.path(), name));
    let stranger = cache.path().join(SUBFOLDER).join("film.compiled");
    for file in [&stale, &recent, &stranger] {
        File::create(file).unwrap().set_len(300 << 20).unwrap();
    }
    for (file, days) in [(&stranger, 4), (&used, 3), (&stale, 2), (&recent, 1)] {
        set_age(file, days);
    }
    compile(cache.path(), "used");
    let newest = add(cache.path(), "newest");
    assert_eq!([stranger, used, stale, recent, newest].map(|file| file.exists()), [true, true, false, true, true]);
}

#[test]
#[cfg(unix)]
fn no_link_in_the_cache_is_followed_or_replaced() {
    use std::os::unix::fs::symlink;

    let elsewhere = folder_of(&[("diary", json!("dear"))]);
    let diary = elsewhere.path().join("diary");
    let cache = TempDir::new().unwrap();
    let entry = add(cache.path(), "one");
    fs::remove_file(&entry).unwrap();
    symlink(&diary, &entry).unwrap();
    compile(cache.path(), "one");
    assert!(entry.is_symlink());

    let cache = TempDir::new().unwrap();
    symlink(elsewhere.path(), cache.path().join(SUBFOLDER)).unwrap();
    compile(cache.path(), "one");
    assert_eq!(fs::read_to_string(&diary).unwrap(), "\"dear\"");
    assert_eq!(files_in(elsewhere.path()), [diary]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_cache_that_is_full_or_cannot_be_written_is_done_without() {
    let folder = folder_of(&[("blocked/petwright-compiled", json!(0))]);
    fs::write(folder.path().join("g.wasm"), guest("one")).unwrap();
    let before = files_in(folder.path());
    for setup in [
        "export PETWRIGHT_CACHE=full; trap '' XFSZ; ulimit -f 8",
        "export PETWRIGHT_CACHE=blocked",
        "export PETWRIGHT_CACHE=g.wasm",
    ] {
        let ran = crate::cli::petwright_after(setup, folder.path(), &["check", "g.wasm"]);
        assert_eq!((ran.status, &*ran.stderr), (0, ""), "{setup}");
        assert_eq!(files_in(folder.path()), before, "{setup}");
    }
}

#[test]
fn processes_may_fill_one_cache_at_once() {
    let folder = folder_of(&[]);
    fs::write(folder.path().join("g.wasm"), guest("one")).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                let ran =
                    command(folder.path(), &["check", "g.wasm"]).env("PETWRIGHT_CACHE", "cache").output().unwrap();
                assert!(ran.status.success() && ran.stderr.is_empty(), "{ran:?}");
            });
        }
    });
    assert_eq!(files_in(&folder.path().join("cache")).len(), 1);
}

#[test]
fn a_rebuilt_guest_reuses_the_functions_of_its_last_build_unless_they_are_damaged() {
    let interpreter = format!("(func {})", "nop ".repeat(300_000));
    let folder = folder_of(&[]);
    // The bytes of functions that it found in the cache, and of those that it had to compile.
    let check = |name: &str| {
        fs::write(folder.path().join("g.wasm"), bare_guest(&interpreter, "", &json!({"name": name}).to_string()))
            .unwrap();
        // A function's key depends on what was compiled before it, which only one thread keeps the same.
        let settings = [("PETWRIGHT_CACHE", "."), ("RAYON_NUM_THREADS", "1")];
        let ran = command(folder.path(), &["-v", "check", "g.wasm"]).envs(settings).output().unwrap();
        assert!(String::from_utf8_lossy(&ran.stdout).contains(name), "{ran:?}");
        let log = String::from_utf8(ran.stderr).unwrap();
        ["known=", "fresh="]
            .map(|key| log.split_once(key).unwrap().1.split_whitespace().next().unwrap().parse().unwrap())
    };
    let [0, compiled]: [u64; 2] = check("one") else { panic!("the cache was empty") };
    assert!(compiled > 0);
    assert_eq!(check("two"), [compiled, 0]);

    for entry in files_in(&folder.path().join(SUBFOLDER)) {
        let mut bytes = fs::read(&entry).unwrap();
        *bytes.last_mut().unwrap() ^= 1;
        fs::write(entry, bytes).unwrap();
    }
    assert_eq!(check("six"), [0, compiled]);
}

#[test]
fn a_rebuilt_component_reuses_a_large_module_that_has_no_data() {
    let interpreter =
        format!(r#"(module (func (export "seven") (result i32) {} i32.const 7))"#, "nop ".repeat(300_000));
    let interpreter = wat::parse_str(interpreter).unwrap();
    let folder = folder_of(&[]);
    let is_reused = |name: &str| {
        let check = "(if (i32.ne (call $seven) (i32.const 7)) (then unreachable))";
        let import = r#"(import "interpreter" "seven" (func $seven (result i32)))"#;
        let script = bare_guest(import, check, &json!({"name": name}).to_string());
        let encoder = wit_component::ComponentEncoder::default().module(&script).unwrap();
        let component = encoder.adapter("interpreter", &interpreter).unwrap().encode().unwrap();
        fs::write(folder.path().join("g.wasm"), component).unwrap();
        let ran = command(folder.path(), &["-v", "check", "g.wasm"]).env("PETWRIGHT_CACHE", ".").output().unwrap();
        let report = String::from_utf8_lossy(&ran.stdout);
        assert!(ran.status.success() && report.contains(name) && !report.contains("shared-module"), "{ran:?}");
        String::from_utf8_lossy(&ran.stderr).contains("reused a module")
    };
    assert_eq!([is_reused("one"), is_reused("two")], [false, true]);

    for entry in files_in(&folder.path().join(SUBFOLDER)) {
        fs::write(entry, "damaged").unwrap();
    }
    assert_eq!([is_reused("two"), is_reused("six")], [false, true]);
}
