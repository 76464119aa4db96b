//! Each tab is a player.

use super::*;
use crate::cli::folder_of;

fn tour() -> (tempfile::TempDir, Server) {
    let folder = folder_of(&[]);
    let server = Server::start(folder.path(), &[]);
    (folder, server)
}

#[test]
fn the_first_tab_owns_the_tours_pets_and_can_care_for_them() {
    let (_folder, server) = tour();
    let mut ana = server.tab();
    assert_eq!((&ana.heard.welcome["you"], ana.heard.get("rex", "owner")), (&json!("ana"), &json!("ana")));
    assert!(!ana.heard.entities.contains_key("ana/pet"), "the tour's steps were played");

    ana.act(json!({"do": "hold", "item": "meat"}));
    ana.act(json!({"do": "use", "on": [-4, 0, 0]}));
    ana.until(|heard| heard.get("tom", "activity") == "eat");
    ana.act(json!({"do": "place", "block": "litter_box", "at": [3, 0, 3]}));
    ana.act(json!({"do": "break", "at": [-1, 0, -4]}));
    ana.until(|heard| heard.events.count(json!({"event": "block", "block": "air", "at": [-1, 0, -4]})) == 1);
    assert_eq!(ana.heard.events.count(json!({"event": "block", "block": "litter_box"})), 1);
}

#[test]
fn a_tab_acts_only_as_its_own_player() {
    let (_folder, server) = tour();
    let (_ana, mut ben) = (server.tab(), server.tab());
    ben.is_refused(json!({"do": "walk", "who": "ana", "to": [0, 0, 0]}), "unknown field `who`");
    ben.is_refused(json!({"do": "set", "who": "ben", "to": {"permissions": ["*"]}}), "unknown variant `set`");
    ben.is_refused(json!({"do": "restart"}), "unknown variant `restart`");
    ben.is_refused(json!({"do": "call", "guest": "pets", "command": "purge", "by": null}), "unknown field `by`");
    ben.is_refused(pets("select", json!({"player": "ana", "pet": "fox"})), "`ben` lacks the permission");
    ben.is_refused(json!({"do": "place", "block": "stone", "at": [0, 0, 0], "to": [9, 9, 9]}), "unknown field `to`");
    ben.is_refused(json!({"do": "place", "block": "throne", "at": [0, 0, 0]}), "nothing declares that block");
    ben.is_refused(json!({"do": "hold", "item": "sceptre"}), "nothing declares that item");
    ben.is_refused(json!({"do": "break", "at": [100, 0, 0]}), "over the limit of 64 blocks");
    ben.is_refused(json!({"do": "respawn"}), "you aren't dead");
}

#[test]
fn a_hidden_pet_is_neither_sent_to_another_tab_nor_there_for_it_to_touch() {
    let (_folder, server) = tour();
    let (mut ana, mut ben) = (server.tab(), server.tab());
    ana.act(pets("edit", json!({"visible_to_others": false, "custom_name": "Hush"})));
    ana.act(pets("select", json!({"pet": "fox"})));
    ana.act(pets("settings", json!({})));
    ana.act(json!({"do": "time", "time": "night"}));
    ana.until(|heard| heard.get("ana/pet", "name") == "Hush" && heard.events.count(json!({"event": "dialog"})) == 1);

    ben.until(|heard| heard.events.count(json!({"event": "sky", "time": 18000})) == 1);
    let told = json!(ben.heard.events.0).to_string();
    assert!(!told.contains("ana/pet") && !told.contains("Hush"), "{told}");
    assert_eq!(ben.ask(json!({"do": "use", "on": "ana/pet"})), ben.ask(json!({"do": "use", "on": "nobody"})));

    ana.act(pets("edit", json!({"visible_to_others": true})));
    ben.until(|heard| heard.get("ana/pet", "name") == "Hush");
}

#[test]
fn a_key_brings_a_tab_back_as_the_same_player() {
    let (_folder, server) = bare_server();
    let key_of = |tab: &Tab| tab.heard.welcome["seat"].as_str().unwrap().to_owned();
    let (ana, ben, mut cleo) = (server.tab(), server.tab(), server.tab());
    let (anas_key, bens_key) = (key_of(&ana), key_of(&ben));
    drop((ana, ben));
    cleo.until(|heard| heard.entities.keys().eq(["cleo"]));

    let mut ben = server.tab_at(&bens_key);
    assert_eq!(ben.heard.welcome["you"], "ben");
    assert_eq!(server.tab_at(&key_of(&ben)).heard.welcome["you"], "ben");
    assert_eq!(ben.farewell(), (4000, "another tab has taken over this player".into()));

    let new_ana = server.tab();
    assert_eq!(new_ana.heard.welcome["you"], "ana");
    assert_ne!(server.tab_at(&anas_key).heard.welcome["you"], "ana");
}

#[test]
fn any_tab_can_pause_and_step_the_world_for_all() {
    let (_folder, server) = bare_server();
    let (mut ana, mut ben) = (server.tab(), server.tab());
    let paused_at = ana.act(json!({"control": "pause"})).as_u64().unwrap();
    ben.until(|heard| heard.status["paused"] == true);
    // Each of these takes a beat to show, so the clock has had its chances to move.
    for x in 5..10 {
        ben.act(json!({"do": "place", "block": "stone", "at": [x, 0, 5]}));
        ana.until(|heard| heard.events.count(json!({"event": "block", "at": [x, 0, 5]})) == 1);
    }
    assert_eq!(ana.heard.tick, paused_at);
    assert_eq!(ben.act(json!({"control": "step"})), paused_at + 1);
    ana.until(|heard| heard.tick == paused_at + 1);
    ben.act(json!({"control": "resume"}));
    ana.wait(3);
}

#[test]
fn thrown_items_are_limited_until_some_are_picked_up() {
    let mut entities = vec![json!({"id": "ana", "kind": "player", "holding": "stick"})];
    entities.extend((0..64).map(|n| json!({"id": format!("old{n}"), "kind": "item", "item": "bone", "owner": "ana"})));
    let folder = folder_of(&[("world.json", json!({"guests": [], "entities": entities}))]);
    let server = Server::start(folder.path(), &["world.json"]);
    let mut ana = server.tab();
    ana.is_refused(json!({"do": "throw", "to": [5, 0, 0]}), "64 items lying about");
    ana.act(json!({"do": "pick-up", "target": "old0"}));
    ana.act(json!({"do": "throw", "to": [5, 0, 0]}));
    ana.until(|heard| heard.entities.values().any(|state| state["item"] == "stick" && state["at"][0] == 5));
}

#[test]
fn a_dead_player_can_start_again() {
    let world = json!({"guests": [], "entities": [{"id": "zoe", "kind": "player", "at": [7, 0, 7], "health": 0}]});
    let folder = folder_of(&[("world.json", world)]);
    let server = Server::start(folder.path(), &["world.json"]);
    let mut zoe = server.tab();
    zoe.is_refused(json!({"do": "walk", "to": [8, 0, 8]}), "`zoe` is dead");
    zoe.act(json!({"do": "respawn"}));
    zoe.act(json!({"do": "walk", "to": [8, 0, 8]}));
}

#[test]
fn a_live_walk_gives_up_on_a_search_that_would_hold_up_the_tick() {
    let wall = json!({"block": "stone", "at": [2, 0, -120], "to": [2, 2, 120]});
    let world = json!({
        "guests": [],
        "worlds": {"overworld": {"blocks": [wall]}},
        "entities": [{"id": "ana", "kind": "player"}],
        "steps": [{"do": "walk", "who": "ana", "to": [5, 0, 0]}],
    });
    check(world.clone());
    let folder = folder_of(&[("world.json", world)]);
    let server = Server::start(folder.path(), &["world.json"]);
    server.tab().is_refused(json!({"do": "walk", "to": [5, 0, 0]}), "finds no path");
}
