//! Locations that can't be used, as the command line meets them.

use std::fs;

use super::*;
use crate::cli::{folder_of, petwright};

on_each!([sqlite, mariadb] [a_store_from_a_newer_release_is_refused, hosts_may_start_together_on_an_empty_database]);

pub fn one_scenario() -> TempDir {
    let select = json!({"do": "call", "guest": "pets", "command": "select", "by": "ana", "args": {"pet": "fox"}});
    let entities = json!([{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}]);
    folder_of(&[
        ("choose.json", json!({"guests": ["pets"], "entities": entities, "steps": [select]})),
        ("find.json", json!({"guests": ["pets"], "entities": entities, "steps": [{"do": "expect", "who": "ana/pet"}]})),
    ])
}

#[test]
fn a_path_is_a_store_with_no_set_up_and_without_one_nothing_is_kept() {
    let folder = one_scenario();
    let status = |args: &[&str]| petwright(folder.path(), &[&["run"], args].concat()).status;
    assert_eq!([status(&["choose.json"]), status(&["find.json"])], [0, 1]);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);

    assert_eq!(status(&["choose.json", "--store", "file:pets.db"]), 0);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3, "a clean stop leaves one file");
    assert_eq!(status(&["find.json", "--store", "./file:pets.db"]), 0);

    let mut from_environment = std::process::Command::new(env!("CARGO_BIN_EXE_petwright"));
    from_environment.current_dir(&folder).env("PETWRIGHT_CACHE", cache()).env("PETWRIGHT_STORE", "file:pets.db");
    assert!(from_environment.args(["run", "find.json"]).output().unwrap().status.success());
}

#[test]
fn a_file_that_is_not_a_usable_store_is_refused_by_name_and_left_untouched() {
    let folder = one_scenario();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    fs::write(path("notes.txt"), "Buy cat food.\n".repeat(100)).unwrap();
    fs::write(path("short.txt"), "hi").unwrap();
    fs::write(path("newline.txt"), "\n").unwrap();
    sql(&path("theirs.db"), "CREATE TABLE recipes (name TEXT)");
    sql(&path("theirs-wal.db"), "PRAGMA journal_mode = WAL; CREATE TABLE recipes (name TEXT)");
    Store::open(&path("newer.db")).unwrap();
    let whole = fs::read(path("newer.db")).unwrap();
    fs::write(path("cut.db"), &whole[..whole.len() / 2]).unwrap();
    sql(&path("newer.db"), "UPDATE petwright_store SET schema_version = 2");

    let everything = || {
        let files = fs::read_dir(folder.path()).unwrap().map(|file| file.unwrap().path());
        files.map(|file| (fs::read(&file).unwrap(), file)).collect::<std::collections::BTreeSet<_>>()
    };
    let before = everything();
    for (name, complaint) in [
        ("notes.txt", "this isn't a petwright store"),
        ("short.txt", "this isn't a petwright store"),
        ("newline.txt", "this isn't a petwright store"),
        ("theirs.db", "this isn't a petwright store"),
        ("theirs-wal.db", "this isn't a petwright store"),
        ("cut.db", "the store is damaged or cut short"),
        ("newer.db", "the store is from a newer petwright"),
        (".", "this is a folder"),
        ("nowhere/pets.db", "the folder for this store isn't there"),
    ] {
        let ran = petwright(folder.path(), &["run", "choose.json", "--store", name]);
        assert_eq!(ran.status, 2, "{name}");
        assert!(ran.stderr.contains(&format!("{name}: {complaint}")), "{}", ran.stderr);
        assert!(everything() == before, "{name} was touched");
    }
}

#[test]
fn a_mistyped_url_is_refused_without_repeating_its_password() {
    for url in [
        "mysq://pets:hunter2@127.0.0.1/pets",
        "postgres://pets:hunter2@127.0.0.1/pets",
        "jdbc:mysql://127.0.0.1/pets?password=hunter2",
        "pets:hunter2@127.0.0.1/pets",
        "mysql:/pets:hunter2@127.0.0.1/pets",
        "mysql://pets:hunter2@127.0.0.1",
        "mysql://pets:hunter2@127.0.0.1:port/pets",
        "mysql://pets:hunter2/more@127.0.0.1/pets",
        "mysql://pets:123/hunter2@127.0.0.1/pets",
        "mysql://pets:123?hunter2@127.0.0.1/pets",
        "mysql://pets:123#hunter2@127.0.0.1/pets",
        "mysql://pets@127.0.0.1:0/pets;Password=hunter2",
        "mysql://pets@127.0.0.1:0/pets?ssl-ca=ca.pem;password=hunter2",
    ] {
        let error = Store::open(url).unwrap_err();
        assert!(error.to_string().contains("mysql://user:password@host:port/database"), "{url}: {error}");
        assert!(!format!("{error:?}").contains("hunter2"), "{error}");
    }
    let (_relay, url) = relay::Relay::to_nowhere();
    assert!(!format!("{:?}", Store::open(&url).unwrap()).contains("hunter2"));
}

#[test]
fn a_mistake_in_a_file_does_not_repeat_the_password_in_it() {
    let folder = TempDir::new().unwrap();
    for (text, complaint) in [
        (r#"{"store": URL, "steps": []}"#, "only `serve` takes a store from a file"),
        (r#"{"store": URL "steps": []}"#, "s.json:1:"),
        (r#"{"stor": URL, "steps": []}"#, "did you mean `store`?"),
        (r#"{"store": [URL], "steps": []}"#, "s.json:1:"),
    ] {
        fs::write(folder.path().join("s.json"), text.replace("URL", r#""mysql://p:hunter2@127.0.0.1/p""#)).unwrap();
        let ran = petwright(folder.path(), &["run", "s.json", "--junit", "out.xml"]);
        assert!(ran.status == 2 && ran.stderr.contains(complaint), "{}", ran.stderr);
        let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
        assert!(!ran.stderr.contains("hunter2") && !xml.contains("hunter2"), "{}", ran.stderr);
    }
}

#[test]
fn no_output_may_overwrite_the_store_however_that_was_named() {
    let folder = one_scenario();
    fs::write(folder.path().join("world.json"), r#"{"guests": [], "store": "pets.db"}"#).unwrap();
    assert_eq!(petwright(folder.path(), &["run", "choose.json", "--store", "pets.db"]).status, 0);
    for args in [
        &["run", "find.json", "--store", "./pets.db"][..],
        &["run", "find.json", "--store", "sqlite:pets.db"],
        &["serve", "world.json", "--port", "0"],
    ] {
        assert_eq!(petwright(folder.path(), &[args, &["--trace", "pets.db"]].concat()).status, 2, "{args:?}");
    }
    assert_eq!(petwright(folder.path(), &["run", "find.json", "--store", "pets.db"]).status, 0);
}

#[test]
#[ignore = "needs a server: .ci/mariadb"]
fn mariadb_refusing_a_login_or_a_database_is_an_error_at_once() {
    let place = Place::mariadb();
    let (folder, good) = (one_scenario(), url::Url::parse(&place.location).unwrap());
    let (mut wrong_password, mut wrong_database) = (good.clone(), good.clone());
    wrong_password.set_password(Some("hunter2")).unwrap();
    wrong_database.set_path("missing");
    for (url, complaint) in [(wrong_password, "Access denied"), (wrong_database, "Unknown database 'missing'")] {
        let ran = petwright(folder.path(), &["run", "choose.json", "--store", url.as_str(), "--verbose"]);
        assert!(ran.status == 2 && ran.stderr.contains(complaint), "{}", ran.stderr);
        assert!(!ran.stderr.contains("hunter2") && !ran.stderr.contains(good.password().unwrap()));
    }
}

#[test]
fn only_a_recording_may_speak_for_the_store() {
    let news =
        json!({"do": "stored", "guest": "pets", "key": "player/ana", "value": r#"{"pet": "fox"}"#, "version": 1});
    assert_fails(server(&Store::in_memory()).try_act(news.clone()), "only the store may say this");
    let mut scenario = json!({
        "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}],
        "steps": [{"do": "expect", "who": "ana/pet", "exists": false}, news, {"do": "expect", "who": "ana/pet"}],
    });
    let refused = runner().read("s.json", scenario.to_string().as_bytes()).map(drop).unwrap_err();
    assert!(refused.message.contains(r#"needs "store": "recorded""#), "{refused}");
    scenario["store"] = "recorded".into();
    check(scenario);
}

fn a_store_from_a_newer_release_is_refused(place: &Place) {
    let mut running = ana_on(&place.store);
    sql(&place.location, "UPDATE petwright_store SET schema_version = 2");
    assert_fails(Store::open(&place.location), "from a newer petwright: its schema is 2, and this one reads 1");
    running.ana("select", json!({"pet": "fox"}));
    assert_eq!(running.host.stop().unsaved, 1, "a host that was running already writes nothing to it");
}

fn hosts_may_start_together_on_an_empty_database(place: &Place) {
    for round in 0..8 {
        let location = if place.location.starts_with("mysql:") {
            // As a host that was killed in mid-migration leaves it.
            sql(&place.location, "DROP TABLE petwright_receipts, petwright_store");
            place.location.clone()
        } else {
            format!("{}{round}", place.location)
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(|| Store::open(&location).unwrap())));
        assert_eq!(server(&Store::open(&location).unwrap()).stored("a", "k"), Value::Null);
    }
}
