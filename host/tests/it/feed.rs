//! The viewer's feed, and what the library shows it. The binary's own module is compiled in, to drive it by hand.

use std::collections::BTreeMap;

use proptest::prelude::*;

use self::binary::feed::Feed;
use crate::support::*;

#[path = "../../src/cli"]
#[allow(dead_code)]
mod binary {
    pub mod feed;
}

/// The next frame of each feed.
fn frames<const N: usize>(sim: &mut Sim, feeds: &mut [Feed; N]) -> [Trace; N] {
    let events = sim.host.take_events();
    feeds.each_mut().map(|feed| Trace(feed.frame(&sim.host, &events).events))
}

fn mentions(frame: &Trace, id: &str) -> bool {
    frame.0.iter().any(|event| event.to_string().contains(id))
}

/// Ana and Bob, side by side, with everyone's feed and then theirs.
fn two_players() -> (Sim, [Feed; 3]) {
    let guests =
        ["pets", "life", "petting"].map(built_in).into_iter().chain([COMPILER.open(wasm_of("hearts")).unwrap()]);
    let mut sim = Sim::new(guests.map(|guest| (guest, Value::Null)));
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.*"]}));
    sim.spawn("bob", "player", [2.5, 0.0, 0.5], json!({}));
    (sim, [Feed::for_everyone(), Feed::for_player("ana"), Feed::for_player("bob")])
}

#[test]
fn a_mirrors_unknown_terrain_is_drawn_as_nothing() {
    let mut sim = Sim { host: petwright::Host::builder().mirror(petwright::Mirror::HostWalks).build().unwrap() };
    let mut feed = [Feed::for_everyone()];
    assert_eq!(frames(&mut sim, &mut feed)[0].column(json!({}), "ground"), json!(["none"]));
    sim.fill("unknown", [0, 0, 0], [3, 0, 0]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.wait(1);
    let [frame] = frames(&mut sim, &mut feed);
    assert_eq!(frame.column(json!({}), "event"), json!(["block", "spawn", "species", "state"]));
    assert_eq!(frame.0[0]["block"], "air");
}

#[test]
fn a_late_joiners_first_frame_holds_all_there_is_to_draw() {
    let mut sim = Sim::new([]);
    sim.fill("stone", [-20, 0, -20], [20, 2, 20]);
    sim.act(json!({"do": "place", "block": "door", "at": [30, 0, 0], "state": {"open": true}, "world": "nether"}));
    sim.act(json!({"do": "world", "world": "void", "time": "night", "rain": true}));
    sim.spawn("boom", "creeper", [40.5, 0.0, 0.5], json!({}));
    sim.wait(3);
    sim.events();

    let [first] = frames(&mut sim, &mut [Feed::for_everyone()]);
    assert_eq!(first.column(json!({}), "event"), json!(["sky", "sky", "sky", "block", "block", "species", "state"]));
    assert_eq!(first.column(json!({"event": "sky"}), "ground"), json!(["grass", "netherrack", "none"]));
    for wanted in [
        json!({"world": "void", "time": 18_000, "rain": true, "cycle": false, "moon": "new"}),
        json!({"world": "overworld", "block": "stone", "at": [-20, 0, -20], "to": [20, 2, 20]}),
        json!({"world": "nether", "block": "door", "at": [30, 0, 0], "open": true}),
        json!({"event": "species", "id": "creeper", "width": 0.6, "height": 1.7, "hostile": true}),
        json!({"id": "boom", "kind": "creeper", "at": [40.5, 0, 0.5], "health": 20}),
    ] {
        assert_eq!(first.count(wanted.clone()), 1, "{wanted} in {first:?}");
    }
}

#[test]
fn later_frames_hold_only_what_changed() {
    let (mut sim, mut feeds) = (Sim::new([]), [Feed::for_everyone()]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"name": "Ana"}));
    frames(&mut sim, &mut feeds);
    sim.wait(1);
    assert_eq!(frames(&mut sim, &mut feeds), [Trace(vec![])]);

    sim.set("ana", json!({"name": null, "health": 7}));
    sim.act(json!({"do": "world", "rain": true}));
    let [frame] = frames(&mut sim, &mut feeds);
    assert_eq!(frame.column(json!({"event": "sky"}), "world"), json!(["overworld"]));
    assert_eq!(frame.0[1..], [json!({"event": "state", "id": "ana", "health": 7, "name": null})]);

    sim.act(json!({"do": "walk", "who": "ana", "to": [4.5, 0, 0.5]}));
    assert_eq!(frames(&mut sim, &mut feeds)[0].0[0]["path"], json!([[4.5, 0.0, 0.5]]));
    sim.wait(40);
    assert_eq!(frames(&mut sim, &mut feeds)[0].0[0].get("path"), Some(&Value::Null));

    // The viewer forgets what is removed, so a namesake is sent whole.
    sim.act(json!({"do": "remove", "who": "ana"}));
    sim.spawn("ana", "player", [4.5, 0.0, 0.5], json!({}));
    assert_eq!(frames(&mut sim, &mut feeds)[0].count(json!({"event": "state", "kind": "player"})), 1);
}

#[test]
fn nothing_betrays_a_hidden_pet() {
    let (mut sim, mut feeds) = two_players();
    sim.call("pets", "select", json!({"player": "ana", "pet": "fox"})).unwrap();
    assert_eq!(frames(&mut sim, &mut feeds)[2].count(json!({"event": "state", "id": "ana/pet"})), 1);
    sim.call("pets", "edit", json!({"player": "ana", "visible_to_others": false})).unwrap();
    let [_, ana, bob] = frames(&mut sim, &mut feeds);
    assert_eq!(ana.count(json!({"event": "hide"})), 0);
    assert_eq!(bob.all(json!({"id": "ana/pet"})), [&json!({"event": "hide", "id": "ana/pet"})]);

    sim.call("pets", "select", json!({"player": "ana", "pet": "creeper"})).unwrap();
    sim.act(json!({"do": "attempt", "who": "ana/pet", "what": "damage", "target": "bob", "amount": 1}));
    sim.act(json!({"do": "teleport", "who": "ana", "to": [90.5, 0, 0.5]}));
    sim.wait(20);
    let [all, ana, bob] = frames(&mut sim, &mut feeds);
    for event in ["spawn", "remove", "teleport", "state"] {
        let counts = [&all, &ana].map(|frame| frame.count(json!({"event": event, "id": "ana/pet"})));
        assert_eq!(counts, [1, 1], "{event}");
    }
    assert!(!mentions(&bob, "ana/pet") && !mentions(&bob, "creeper"), "{bob:?}");
    assert_eq!(bob.count(json!({"event": "teleport", "id": "ana"})), 1);

    sim.act(json!({"do": "quit", "who": "ana"}));
    let [all, _, bob] = frames(&mut sim, &mut feeds);
    assert_eq!(all.count(json!({"event": "remove", "id": "ana/pet"})), 1);
    assert!(bob.count(json!({"event": "hide", "id": "ana"})) == 1 && !mentions(&bob, "ana/pet"), "{bob:?}");
}

#[test]
fn a_pet_that_goes_when_its_owner_vanishes_does_not_say_so() {
    let (mut sim, mut feeds) = two_players();
    sim.call("pets", "select", json!({"player": "ana", "pet": "fox"})).unwrap();
    frames(&mut sim, &mut feeds);
    sim.set("ana", json!({"vanished": true}));
    let [_, ana, bob] = frames(&mut sim, &mut feeds);
    assert_eq!(ana.column(json!({"event": "remove"}), "reason"), json!(["owner-vanished"]));
    assert_eq!(bob.all(json!({"id": "ana/pet"})), [&json!({"event": "hide", "id": "ana/pet"})]);
}

#[test]
fn nothing_betrays_a_vanished_player_or_its_hidden_dog() {
    let (mut sim, _) = two_players();
    let mut feeds = [Feed::for_player("ghost"), Feed::for_player("bob")];
    sim.spawn("ghost", "player", [4.5, 0.0, 0.5], json!({"vanished": true, "permissions": ["petwright.*"]}));
    sim.call("pets", "select", json!({"player": "ghost", "pet": "fox"})).unwrap();
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [4, 0, 3], "state": {"servings": 1}}));
    sim.spawn("rex", "wolf", [5.5, 0.0, 0.5], json!({"owner": "bob"}));
    sim.spawn("shade", "wolf", [4.5, 0.0, 1.5], json!({"owner": "ghost", "visible_to_others": false}));
    sim.set("shade", json!({"hunger": 10}));
    for pet in ["rex", "shade"] {
        sim.act(json!({"do": "use", "who": "ghost", "on": pet}));
    }
    sim.wait(60);
    sim.set("rex", json!({"leash": "ghost"}));

    let [ghost, bob] = frames(&mut sim, &mut feeds);
    for wanted in [
        json!({"event": "pet-start", "target": "rex"}),
        json!({"event": "particle", "id": "shade"}),
        json!({"event": "activity", "id": "shade"}),
        json!({"id": "rex", "leash": "ghost"}),
    ] {
        assert!(ghost.count(wanted.clone()) > 0, "{wanted} in {ghost:?}");
    }
    assert_eq!(bob.count(json!({"event": "state", "id": "rex"})), 1);
    assert!(!mentions(&bob, "ghost") && !mentions(&bob, "shade"), "{bob:?}");
}

#[test]
fn messages_dialogs_and_answers_go_to_no_other_player() {
    let (mut sim, mut feeds) = two_players();
    sim.call_by("ana", "pets", "select", json!({"player": "ana", "pet": "fox"})).unwrap();
    sim.act(json!({"do": "set", "who": "ana", "to": {"sneaking": true}}));
    sim.act(json!({"do": "use", "who": "ana", "on": "ana/pet"}));
    sim.spawn("rex", "wolf", [1.5, 0.0, 1.5], json!({"owner": "ana"}));
    sim.set("ana", json!({"sneaking": false, "holding": "pet_whistle"}));
    sim.act(json!({"do": "use", "who": "ana", "on": "rex"}));
    let frames = frames(&mut sim, &mut feeds);
    let told = |event: &str| frames.each_ref().map(|frame| frame.count(json!({"event": event})) > 0);
    assert_eq!(["message", "dialog"].map(told), [[true, true, false]; 2]);
    assert_eq!(told("call"), [true, false, false]);
}

/// What these `block` events leave in each cell, where that isn't bare ground.
fn cells(events: impl IntoIterator<Item = Value>) -> BTreeMap<[i32; 3], Value> {
    let mut cells = BTreeMap::new();
    for event in events {
        let corner = |key| serde_json::from_value::<[i32; 3]>(event.get(key).unwrap_or(&event["at"]).clone()).unwrap();
        let [xs, ys, zs] = [0, 1, 2].map(|axis| corner("at")[axis]..=corner("to")[axis]);
        for (x, y) in xs.flat_map(|x| ys.clone().map(move |y| (x, y))) {
            cells.extend(zs.clone().map(|z| ([x, y, z], event["block"].clone())));
        }
    }
    cells.retain(|at, block| block != if at[1] < 0 { "grass" } else { "air" });
    cells
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn the_terrain_reads_back_as_what_was_built(
        fills in prop::collection::vec(([-4..18, -4..5, -4..5], [-4..18, -4..5, -4..5], 0..4_usize), 0..40),
    ) {
        let mut sim = Sim::new([]);
        fills.into_iter().for_each(|(at, to, kind)| sim.fill(["air", "grass", "stone", "water"][kind], at, to));
        prop_assert_eq!(cells(sim.events().0), cells(sim.host.terrain().map(|fill| fill.to_json())));
    }
}

#[test]
fn a_form_is_for_its_player_commands_for_those_permitted_and_looks_for_all() {
    let (mut sim, mut feeds) = two_players();
    frames(&mut sim, &mut feeds);
    let looks = json!({"blocks": {"toys:ball": {"colour": "#ff0000"}}});
    let commands = json!({"squeak": {"permission": "petwright.squeak"}});
    let manifest = json!({"name": "toys", "blocks": {"toys:ball": {}}, "looks": looks, "commands": commands});
    sim.host.load(modder(manifest, json!([{"dialog": ["bob", {"fields": []}]}])), json!({})).unwrap();
    let is_offered =
        |frame: &Trace| frame.column(json!({"event": "petwright:commands"}), "commands").to_string().contains("squeak");

    let all = frames(&mut sim, &mut feeds);
    assert_eq!(all.each_ref().map(|frame| frame.count(json!({"event": "petwright:form"}))), [1, 0, 1]);
    assert_eq!(
        all.each_ref().map(|frame| frame.count(json!({"event": "petwright:looks", "blocks": looks["blocks"]}))),
        [1; 3]
    );
    assert_eq!(all.each_ref().map(is_offered), [false, true, false]);

    sim.set("bob", json!({"permissions": ["petwright.squeak"]}));
    let all = frames(&mut sim, &mut feeds);
    assert_eq!(all.each_ref().map(is_offered), [false, false, true]);
    assert!(!all.iter().any(|frame| mentions(frame, "petwright:looks")));
}
