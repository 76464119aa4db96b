//! A database that is down, goes away, or loses an answer.

use std::net::TcpListener;
use std::sync::atomic::Ordering::SeqCst;

use petwright::{ErrorKind, Limits};

use super::relay::Relay;
use super::*;
use crate::cli::{folder_of, petwright};
use crate::guests::obey;

on_each!([mariadb] [
    writes_made_while_it_is_down_at_the_start_land_on_what_was_there,
    writes_wait_out_an_outage_and_the_log_says_so_once,
    a_commit_whose_answer_was_lost_is_made_once,
    a_stop_gives_the_database_one_last_try,
    a_database_restored_from_a_backup_is_believed,
    a_backup_restored_just_after_a_write_is_believed,
    ten_thousand_players_take_a_few_queries,
]);

fn logged(sim: &mut Sim) -> Vec<String> {
    let events = sim.events();
    let start = |line: &&Value| line["text"].as_str().unwrap().split([',', '(']).next().unwrap().trim().into();
    events.all(json!({"event": "log"})).iter().map(start).collect()
}

/// Lets the host try again a few times, so that it has had the chance to repeat itself.
pub fn wait_for_retries(sim: &mut Sim, relay: &Relay) {
    let enough = relay.connections.load(SeqCst) + 3;
    sim.run_until(|_| relay.connections.load(SeqCst) >= enough);
}

#[test]
fn pets_carry_on_with_the_database_down() {
    let (relay, url) = Relay::to_nowhere();
    let mut sim = ana_on(&Store::open(&url).unwrap());
    sim.ana("select", json!({"pet": "fox"}));
    sim.ana("edit", json!({"custom_name": "Biscuit"}));
    sim.act(json!({"do": "walk", "who": "ana", "to": [15.5, 0, 0.5]}));
    sim.wait(120);
    assert!(sim.at("ana/pet")[0] > 10.0 && sim.get("ana/pet", "name") == "Biscuit");
    wait_for_retries(&mut sim, &relay);
    assert_eq!(logged(&mut sim), ["the store is unavailable"]);

    // A form would show guesses as if they were her settings.
    assert_fails(sim.call_by("ana", "pets", "settings", json!({})), "still loading");
    sim.act(json!({"do": "use", "who": "ana", "on": "ana/pet"}));
    let events = sim.events();
    assert_eq!([json!({"event": "dialog"}), json!({"key": "pets.loading"})].map(|keys| events.count(keys)), [0, 1]);
    assert_eq!(sim.host.stop().unsaved, 2);
}

#[test]
fn a_full_queue_is_an_error_to_the_caller() {
    let mut sim = ana_on(&Store::open(&Relay::to_nowhere().1).unwrap());
    let mut limits = Limits::default();
    limits.unsaved_writes = 3;
    sim.host.set_limits("pets", limits);
    sim.ana("select", json!({"pet": "fox"}));
    (50..52).for_each(|scale| _ = sim.ana("edit", json!({"scale": scale})));

    let refused = sim.call_by("ana", "pets", "edit", json!({"scale": 99}));
    assert_eq!(refused.as_ref().unwrap_err().kind(), ErrorKind::Limit);
    assert_fails(refused, "limit of 3 writes waiting to be saved");
    assert_eq!(sim.get("ana/pet", "scale"), 51);
    obey(&mut sim, "a", json!([{"merge": ["k", {}]}])).expect("another guest has a queue of its own");
    assert_eq!(sim.host.stop().unsaved, 4);
}

/// A tick that waited would never return: the server accepts, and says nothing until the ticks are over.
#[test]
fn no_tick_waits_for_the_database() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("mysql://pets@{}/pets", listener.local_addr().unwrap());
    let store = std::thread::scope(|scope| {
        scope.spawn(|| drop(listener.accept()));
        Store::open(&url).unwrap()
    });
    let mut sim = server(&store);
    let silent = listener.accept().unwrap();
    sim.admit("ana");
    sim.ana("select", json!({"pet": "fox"}));
    for _ in 0..20 {
        assert_eq!(sim.host.sync(), [], "the host waited until its connection gave up");
        sim.host.tick();
    }
    drop((silent, listener));
    assert_eq!(sim.host.stop().unsaved, 1);
}

#[test]
fn a_run_that_leaves_writes_unsaved_says_how_many_and_never_shows_the_password() {
    let select = |pet| json!({"do": "call", "guest": "pets", "command": "select", "by": "ana", "args": {"pet": pet}});
    let scenario = json!({
        "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}],
        "steps": [select("fox"), select("cat"), {"do": "expect", "who": "ana/pet", "has": {"kind": "cat"}, "for": "2s"}],
    });
    let (folder, (_relay, url)) = (folder_of(&[("s.json", scenario)]), Relay::to_nowhere());
    let ran = petwright(folder.path(), &["run", "s.json", "--store", &url, "--trace", "-", "--verbose"]);
    assert_eq!(ran.status, 1);
    assert!(ran.stderr.contains("1 expectation held, 2 writes left unsaved"), "{}", ran.stderr);
    assert_eq!(ran.stdout.matches("the store is unavailable").count(), 1);
    assert!(!(ran.stdout + &ran.stderr).contains("hunter2"));
}

fn writes_made_while_it_is_down_at_the_start_land_on_what_was_there(place: &Place) {
    let mut earlier = ana_on(&place.store);
    earlier.ana("select", json!({"pet": "cat"}));
    earlier.ana("edit", json!({"custom_name": "Biscuit"}));
    assert_eq!(earlier.host.stop().unsaved, 0);

    let (relay, url) = Relay::to(&place.location);
    relay.cut();
    let mut sim = ana_on(&Store::open(&url).unwrap());
    sim.ana("select", json!({"pet": "fox"}));
    assert_eq!(sim.get("ana/pet", "name"), "Fox");
    relay.mend();
    sim.run_until(|sim| sim.host.unsaved() == 0);
    for sim in [&sim, &ana_on(&place.store)] {
        assert_eq!([sim.get("ana/pet", "kind"), sim.get("ana/pet", "name")], ["fox", "Biscuit"]);
    }
}

fn writes_wait_out_an_outage_and_the_log_says_so_once(place: &Place) {
    let (relay, url) = Relay::to(&place.location);
    let (mut sim, mut elsewhere) = (ana_on(&Store::open(&url).unwrap()), ana_on(&place.store));
    sim.ana("select", json!({"pet": "fox"}));
    sim.host.flush();

    relay.cut();
    (0..1200).for_each(|n| _ = sim.ana("edit", json!({"custom_name": format!("try {n}")})));
    elsewhere.ana("edit", json!({"glowing": true}));
    elsewhere.host.flush();
    wait_for_retries(&mut sim, &relay);
    assert_eq!((sim.host.unsaved(), sim.get("ana/pet", "name")), (1200, json!("try 1199")));

    relay.mend();
    sim.host.flush();
    assert_eq!(sim.host.unsaved(), 0);
    for sim in [&mut sim, &mut elsewhere] {
        sim.until_pet_has(json!({"name": "try 1199", "glowing": true}));
    }
    assert_eq!(logged(&mut sim), ["the store is unavailable", "the store is back"]);
}

fn a_commit_whose_answer_was_lost_is_made_once(place: &Place) {
    // The relay has to read what passes.
    let (without_keys, _) = place.location.split_once('?').unwrap();
    let (relay, url) = Relay::to(&format!("{without_keys}?ssl-mode=disabled"));
    let mut sim = server(&Store::open(&url).unwrap());
    sim.stored("a", "n");
    relay.lose_next_commit_reply();
    obey(&mut sim, "a", json!([{"add": ["n", 1]}])).unwrap();
    sim.run_until(|sim| sim.host.unsaved() == 0);

    let events = sim.events();
    assert_eq!(events.column(json!({"event": "saved"}), "version"), json!([1]));
    assert_eq!(events.count(json!({"event": "log", "level": "warn"})), 1, "the line did drop, and nothing was refused");
    assert_eq!(server(&place.store).stored("a", "n"), 1);
}

fn a_stop_gives_the_database_one_last_try(place: &Place) {
    let (relay, url) = Relay::to(&place.location);
    relay.cut();
    let mut sim = ana_on(&Store::open(&url).unwrap());
    sim.ana("select", json!({"pet": "fox"}));
    relay.mend();
    assert_eq!(sim.host.stop().unsaved, 0);
    assert_eq!(ana_on(&place.store).get("ana/pet", "kind"), "fox");
}

fn a_database_restored_from_a_backup_is_believed(place: &Place) {
    let mut sim = ana_on(&place.store);
    sim.ana("select", json!({"pet": "fox"}));
    sim.host.flush();
    sql(&place.location, "CREATE TABLE backup AS SELECT * FROM petwright_entries");
    sim.ana("select", json!({"pet": "cat"}));
    sim.host.flush();
    sql(
        &place.location,
        "REPLACE INTO petwright_entries SELECT * FROM backup; UPDATE petwright_store SET revision = 1",
    );
    sim.until_pet_has(json!({"kind": "fox"}));
}

/// The backup has the revision at which the host connected, so only the host's own write shows that it went back.
fn a_backup_restored_just_after_a_write_is_believed(place: &Place) {
    assert_saves(&place.location);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let mut operator = runtime.block_on(sqlx::MySqlConnection::connect(&place.location)).unwrap();
    let back_up = "CREATE TABLE backup AS SELECT * FROM petwright_entries";
    runtime.block_on(sqlx::raw_sql(back_up).execute(&mut operator)).unwrap();

    let mut sim = ana_on(&place.store);
    sim.ana("select", json!({"pet": "cat"}));
    sim.host.flush();
    let restore = "REPLACE INTO petwright_entries SELECT * FROM backup; UPDATE petwright_store SET revision = 1";
    runtime.block_on(sqlx::raw_sql(restore).execute(&mut operator)).unwrap();
    sim.until_pet_has(json!({"kind": "fox"}));
}

fn ten_thousand_players_take_a_few_queries(place: &Place) {
    let (relay, url) = Relay::to(&place.location);
    let mut crowded = ana_on(&Store::open(&url).unwrap());
    (1..10_000).for_each(|n| crowded.admit(&format!("player {n}")));
    crowded.host.flush();

    let (mut elsewhere, before) = (ana_on(&place.store), relay.messages.load(SeqCst));
    elsewhere.ana("select", json!({"pet": "fox"}));
    crowded.until_pet_has(json!({"kind": "fox"}));
    let sent = relay.messages.load(SeqCst) - before;
    assert!((3..100).contains(&sent), "{sent} messages went to the database");
}
