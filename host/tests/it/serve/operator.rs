//! What an operator sets, and what is saved.

use std::net::TcpListener;

use super::recording::assert_replays;
use super::*;
use crate::cli::{folder_of, petwright};

fn yard() -> Value {
    json!({"guests": ["pets"], "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}]})
}

fn yard_with(key: &str, value: Value) -> Value {
    let mut world = yard();
    world[key] = value;
    world
}

#[test]
fn a_signal_stops_it_cleanly_and_each_players_choice_is_there_next_time_and_in_the_replay() {
    let folder = folder_of(&[("world.json", yard())]);
    let server = Server::start(folder.path(), &["world.json"]);
    let (mut ana, mut ben) = (server.tab(), server.tab());
    ana.act(pets("select", json!({"pet": "fox"})));
    ben.act(pets("select", json!({"pet": "bee"})));
    assert_eq!(server.stop("INT").0, Some(0));
    assert_eq!(ana.farewell(), (1001, "the server has stopped".into()));

    let server = Server::start(folder.path(), &["world.json", "--record", "day.json", "--trace", "live.jsonl"]);
    let (mut ana, _ben) = (server.tab(), server.tab());
    ana.until(|heard| heard.get("ana/pet", "kind") == "fox" && heard.get("ben/pet", "kind") == "bee");
    ana.act(pets("edit", json!({"glowing": true})));
    server.stop_cleanly();
    std::fs::remove_file(folder.path().join("petwright.db")).unwrap();
    assert_replays(folder.path(), "day.json", 0);
}

#[test]
fn the_store_is_named_by_the_flag_or_else_the_environment_or_else_the_file() {
    let folder = folder_of(&[("in/world.json", yard_with("store", "file.db".into()))]);
    let variable = [("PETWRIGHT_STORE", "variable.db")];
    let made =
        || ["flag.db", "variable.db", "in/file.db", "petwright.db"].map(|file| folder.path().join(file).exists());
    Server::start_with(folder.path(), &["in/world.json", "--store", "flag.db"], &variable).stop_cleanly();
    assert_eq!(made(), [true, false, false, false]);
    Server::start_with(folder.path(), &["in/world.json"], &variable).stop_cleanly();
    assert_eq!(made(), [true, true, false, false]);
    Server::start(folder.path(), &["in/world.json"]).stop_cleanly();
    assert_eq!(made(), [true, true, true, false]);
}

#[test]
fn writes_that_the_store_never_took_are_counted_and_fail_the_exit() {
    let database = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("mysql://ana:sesame@{}/pets", database.local_addr().unwrap());
    std::thread::spawn(move || database.incoming().for_each(drop));

    let folder = folder_of(&[("world.json", yard_with("store", url.into()))]);
    let server = Server::start(folder.path(), &["world.json", "--record", "day.json"]);
    let (mut ana, mut ben) = (server.tab(), server.tab());
    ana.act(pets("select", json!({"pet": "fox"})));
    ben.act(pets("select", json!({"pet": "bee"})));
    ana.until(|heard| heard.events.count(json!({"event": "log", "level": "warn"})) > 0);

    let (status, said) = server.stop("TERM");
    assert!(status == Some(1) && said.contains("2 writes never reached the store"), "{status:?} {said}");
    assert!(!(said + &std::fs::read_to_string(folder.path().join("day.json")).unwrap()).contains("sesame"));
}

#[test]
fn flags_are_laid_over_the_files_config_and_limits() {
    let config = json!({"Pets": {"scale": {"min": 70, "max": 110}}});
    let folder = folder_of(&[("world.json", yard_with("config", config))]);
    let flags = ["--config", "pets.scale.max=130", "--limit", r#"pets.deny=["spawn"]"#, "--permission", "a.b"];
    let server = Server::start(folder.path(), &[&["world.json"], &flags[..]].concat());
    let (mut ana, ben) = (server.tab(), server.tab());
    assert_eq!(ana.act(pets("menu", json!({})))["scale"], json!({"min": 70, "max": 130}));
    ana.is_refused(pets("select", json!({"pet": "fox"})), "spawn");
    assert_eq!(*ben.heard.get("ben", "permissions"), json!(["a.b"]));
}

#[test]
fn bad_input_is_refused_before_anything_is_served() {
    let folder =
        folder_of(&[("world.json", yard()), ("slip.json", json!({"guests": ["pest"]})), ("list.json", json!([]))]);
    for (args, error) in [
        (&["slip.json"][..], "slip.json:1:12: unknown guest `pest`; did you mean `pets`?"),
        (&["list.json"], "list.json:1:1: expected an object"),
        (&["wrld.json"], "did you mean `world.json`?"),
        (&["world.json", "--config", "pets.scael=1"], "in an override: `config.pets.scael`: unknown key `scael`"),
        (&["world.json", "--limit", "pets=1"], "expected a guest, a dot, a key"),
        (&["world.json", "--record", "./world.json"], "the recording would overwrite an input"),
        (&["world.json", "--record", "petwright.db"], "the recording would overwrite the store"),
        (&["world.json", "--record", "none/day.json"], "there is no such folder"),
        (&["world.json", "--store", "slip.json"], "isn't a petwright store"),
    ] {
        let ran = petwright(folder.path(), &[&["serve", "--port", "0"], args].concat());
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(error), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_recording_that_cannot_be_written_is_refused_in_the_tab_and_fails_the_exit() {
    let folder = folder_of(&[("world.json", yard()), ("out/other.json", json!({}))]);
    let server = Server::start(folder.path(), &["world.json", "--record", "out/day.json"]);
    std::fs::remove_dir_all(folder.path().join("out")).unwrap();
    server.tab().is_refused(json!({"control": "record"}), "out/day.json: the recording can't be written");
    let (status, said) = server.stop("TERM");
    assert!(status == Some(1) && said.contains("the recording can't be written"), "{status:?} {said}");
}

#[test]
fn a_saved_world_is_restored_and_its_recording_outlasts_the_next_save() {
    let folder = folder_of(&[]);
    let server = Server::start(folder.path(), &["--save", "house.snapshot"]);
    let (mut ana, _ben) = (server.tab(), server.tab());
    ana.act(json!({"do": "place", "block": "litter_box", "at": [3, 0, 3]}));
    server.stop_cleanly();

    let keep = ["--restore", "house.snapshot", "--save", "house.snapshot"];
    let server =
        Server::start(folder.path(), &[&keep[..], &["--record", "day.json", "--trace", "live.jsonl"]].concat());
    let (mut ana, ben) = (server.tab(), server.tab());
    assert_eq!((&ana.heard.welcome["you"], &ben.heard.welcome["you"]), (&json!("ana"), &json!("ben")));
    assert_eq!(ana.heard.events.count(json!({"event": "block", "block": "litter_box"})), 1);
    ana.act(json!({"do": "break", "at": [3, 0, 3]}));
    ana.wait(20);
    server.stop_cleanly();
    assert_replays(folder.path(), "day.json", 0);
}

#[test]
fn a_store_with_an_at_sign_in_its_name_is_beside_the_file_that_names_it() {
    let folder = crate::cli::folder_of(&[]);
    std::fs::create_dir(folder.path().join("w")).unwrap();
    std::fs::write(folder.path().join("w/s.json"), r#"{"guests": [], "store": "ana@home.db"}"#).unwrap();
    Server::start(folder.path(), &["w/s.json"]).stop_cleanly();
    assert_eq!(["w/ana@home.db", "ana@home.db"].map(|file| folder.path().join(file).exists()), [true, false]);
}
