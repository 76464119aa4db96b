//! Saving a whole host, and starting from it.

use std::fs;

use petwright::{Host, Plugin, Snapshot};
use proptest::prelude::*;
use tempfile::TempDir;

use crate::cli::{folder_of, petwright};
use crate::guests::obey;
use crate::support::*;

const GUESTS: [&str; 4] = ["pets", "life", "lavae", "petting"];

pub fn through_a_file(snapshot: &Snapshot) -> Snapshot {
    let folder = TempDir::new().unwrap();
    snapshot.save(folder.path().join("world")).unwrap();
    Snapshot::open(folder.path().join("world")).unwrap()
}

pub fn text_of(snapshot: &Snapshot) -> String {
    let folder = TempDir::new().unwrap();
    snapshot.save(folder.path().join("world")).unwrap();
    fs::read_to_string(folder.path().join("world")).unwrap()
}

pub fn restored(snapshot: &Snapshot, guests: impl IntoIterator<Item = Plugin>) -> Sim {
    let builder = guests.into_iter().fold(Host::builder(), |builder, guest| builder.guest(guest, json!({})));
    Sim { host: builder.restore(through_a_file(snapshot)).build().unwrap() }
}

fn states(sim: &Sim) -> Vec<Value> {
    sim.host.states().map(|state| state.to_json()).collect()
}

fn scenery(sim: &Sim) -> Vec<Value> {
    sim.host.skies().chain(sim.host.terrain()).map(|event| event.to_json()).collect()
}

/// A home with something of every kind in it, a while after everyone moved in.
fn household() -> Sim {
    let mut sim = Sim::new(GUESTS.map(|guest| (built_in(guest), json!({}))));
    sim.fill("stone", [-20, -1, -20], [20, -1, 20]);
    sim.act(json!({"do": "place", "block": "water_bowl", "at": [3, 0, 0], "state": {"servings": 3}}));
    sim.act(json!({"do": "place", "block": "sign", "at": [0, 0, 9], "world": "nether", "state": {"text": "Home"}}));
    sim.act(json!({"do": "world", "time": 900, "cycle": true, "moon": "full", "rain": true, "temperature": -3.5}));
    sim.admit("ana");
    sim.set("ana", json!({"holding": "ash", "inventory": {"ash": 2, "fish": 1}, "locale": "fr_fr"}));
    sim.spawn("gone", "pig", [9.5, 0.0, 9.5], json!({}));
    sim.spawn(
        "rex",
        "wolf",
        [2.5, 0.0, 2.5],
        json!({"owner": "ana", "name": "Rex 🐕", "hunger": 61.25, "tags": ["a"]}),
    );
    sim.spawn("ember", "lavae", [-2.5, 0.0, 0.5], json!({"owner": "ana", "hunger": 40}));
    sim.spawn("strider", "strider", [0.5, 0.0, 0.5], json!({"world": "nether", "yaw": 12.5, "tied_to": [1, 0, 1]}));
    sim.spawn("moth", "bat", [0.5, 4.0, 0.5], json!({"persistent": false}));
    sim.act(json!({"do": "remove", "who": "gone"}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "wither"})).unwrap();
    sim.wait(90);
    sim
}

#[test]
fn a_restored_host_is_as_a_restarted_one() {
    let mut restarted = household();
    restarted.act(json!({"do": "restart"}));
    let restored = restored(&household().host.stop().snapshot(), GUESTS.map(built_in));
    assert_eq!(restored.host.now(), 90);
    assert_eq!(
        states(&restored).iter().map(|state| &state["id"]).collect::<Vec<_>>(),
        ["ana", "rex", "ember", "strider"]
    );
    assert_eq!(states(&restored), states(&restarted));
    assert_eq!(scenery(&restored), scenery(&restarted));
}

#[test]
fn a_cosmetic_pet_is_never_saved_even_if_it_was_made_persistent() {
    let mut sim = household();
    sim.set("ana/pet", json!({"persistent": true}));
    assert!(sim.exists("ana/pet") && !text_of(&sim.host.snapshot()).contains("wither"));
}

#[test]
fn what_belongs_to_a_guest_that_is_not_loaded_is_kept() {
    let moody = || puppet(json!({"name": "moody", "mood": 100, "species": ["imp", {"like": "bat", "height": 0.2}]}));
    let mut sim = household();
    sim.host.load(moody(), json!({})).unwrap();
    let spawn = json!({"spawn": {"id": "imp", "kind": "imp", "bound": false}});
    obey(&mut sim, "moody", json!([spawn, {"set_mood": ["imp", 7]}, {"set_row": ["k", [1, "two"]]}])).unwrap();
    let first = sim.host.stop().snapshot();

    let mut alone = restored(&first, []);
    assert_eq!([alone.get("ember", "kind"), alone.get("rex", "hunger")], [json!("lavae"), Value::Null]);
    let second = alone.host.snapshot();
    alone.spawn("walker", "pig", [3.5, 0.0, 0.5], json!({}));
    alone.wait(60);
    assert_eq!(
        alone.get("walker", "health"),
        10,
        "a bowl is no solid block to suffocate in, with or without its guest"
    );

    let everyone = || GUESTS.map(built_in).into_iter().chain([moody()]);
    let (direct, mut roundabout) = (restored(&first, everyone()), restored(&second, everyone()));
    assert_eq!((states(&roundabout), scenery(&roundabout)), (states(&direct), scenery(&direct)));
    assert_eq!(roundabout.get("imp", "mood"), 7);
    assert_eq!(obey(&mut roundabout, "moody", json!([{"get_row": "k"}])).unwrap(), json!([1, "two"]));
    obey(&mut roundabout, "moody", json!([{"go": ["imp", [5, 1, 5]]}])).expect("it still drives what it spawned");
}

#[test]
fn a_guest_may_be_loaded_after_the_restore() {
    let snapshot = household().host.stop().snapshot();
    let (mut late, early) = (restored(&snapshot, []), restored(&snapshot, GUESTS.map(built_in)));
    GUESTS.into_iter().for_each(|guest| late.host.load(built_in(guest), json!({})).unwrap());
    assert!(late.number("rex", "hunger") < 61.25);
    assert_eq!(states(&late), states(&early));
}

#[test]
fn a_value_that_its_guest_no_longer_allows_is_dropped_aloud() {
    let moody = |max| puppet(json!({"name": "moody", "mood": max, "claim": [{"kind": "pig"}, 1]}));
    let mut sim = Sim::new([(moody(10), json!({}))]);
    sim.spawn("high", "pig", [0.0; 3], json!({"mood": 9}));
    sim.spawn("low", "pig", [0.0; 3], json!({"mood": 2}));
    let mut sim = restored(&sim.host.snapshot(), [moody(5)]);
    assert_eq!([sim.get("high", "mood"), sim.get("low", "mood")], [5, 2]);
    let warning = "`high` goes back to its default `mood`: `mood`: 9 is over the limit of 5";
    assert_eq!(sim.events().column(json!({"event": "log"}), "text"), json!([warning]));
}

#[test]
fn unloaded_chunks_keep_their_entities_and_fires_still_go_out() {
    let mut sim = Sim::new([]);
    sim.spawn("far", "cow", [100.5, 0.0, 0.5], json!({}));
    sim.act(json!({"do": "chunk", "at": [100, 0, 0], "loaded": false}));
    sim.act(json!({"do": "attempt", "what": "ignite", "at": [0, 0, 0]}));
    sim.wait(500);
    let mut sim = restored(&sim.host.snapshot(), []);
    assert!(!sim.exists("far"));
    sim.act(json!({"do": "chunk", "at": [100, 0, 0], "loaded": true}));
    assert_eq!(sim.at("far"), [100.5, 0.0, 0.5]);
    sim.wait(200);
    assert_eq!(sim.events().column(json!({"event": "block", "block": "air"}), "tick"), json!([600]));
}

#[test]
fn what_a_host_saves_at_its_limits_opens_again() {
    let packer = puppet(json!({"name": "packer", "species": ["crate", {"like": "item"}]}));
    let mut sim = Sim::new([(packer, json!({}))]);
    sim.spawn("box", "crate", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("mount", "bat", [0.5, 3e7, 0.5], json!({}));
    sim.spawn("rider", "bat", [0.5, 3e7, 0.5], json!({"riding": "mount"}));
    sim.spawn("miser", "player", [9.5, 0.0, 0.5], json!({"inventory": {"stone": 1e9}}));
    sim.spawn("pebble", "item", [9.5, 0.0, 0.5], json!({"item": "stone"}));
    sim.act(json!({"do": "attempt", "what": "pick-up", "who": "miser", "target": "pebble"}));
    assert_fails(sim.try_act(json!({"do": "place", "block": "minecraft:", "at": [5, 0, 5]})), "is empty");
    assert_fails(sim.try_act(json!({"do": "set", "who": "miser", "to": {"holding": "İ".repeat(128)}})), "256 bytes");
    sim.wait(1);

    let sim = restored(&sim.host.snapshot(), []);
    assert_eq!([sim.get("box", "kind"), sim.get("rider", "riding")], ["crate", "mount"]);
    assert_eq!(sim.get("miser", "inventory"), json!({"stone": 1_000_000_000}));
}

/// Guests keep ids in their rows, so an id must mean the same entity afterwards, or none.
#[test]
fn entities_keep_their_ids_and_those_of_the_gone_are_not_given_out_again() {
    let ids = |sim: &mut Sim, labels: &[&str]| -> Vec<_> {
        labels.iter().map(|label| obey(sim, "a", json!([{"id_of": label}])).unwrap()).collect()
    };
    let mut sim = Sim::new([(puppet(json!({"name": "a"})), json!({}))]);
    for (label, persistent) in [("brief", false), ("gone", true), ("kept", true)] {
        // Each slot has had another entity in it first.
        sim.spawn("earlier", "pig", [0.0; 3], json!({}));
        sim.act(json!({"do": "remove", "who": "earlier"}));
        sim.spawn(label, "pig", [0.0; 3], json!({"persistent": persistent}));
    }
    let before = ids(&mut sim, &["brief", "gone", "kept"]);
    sim.act(json!({"do": "remove", "who": "gone"}));

    let mut sim = restored(&sim.host.snapshot(), [puppet(json!({"name": "a"}))]);
    ["x", "y", "z"].iter().for_each(|label| sim.spawn(label, "pig", [0.0; 3], json!({})));
    assert_eq!(ids(&mut sim, &["kept"]), before[2..]);
    assert!(ids(&mut sim, &["x", "y", "z"]).iter().all(|id| !before.contains(id)));
}

#[test]
fn the_command_line_saves_and_restores_and_the_snapshot_outranks_the_scenario() {
    let start = json!({
        "worlds": {"home": {"blocks": [{"block": "stone", "at": [5, 0, 5]}]}},
        "entities": [{"id": "ana", "kind": "player"}, {"id": "bo", "kind": "player"}, {"id": "pig", "kind": "pig"}],
        "steps": [{"do": "break", "at": [5, 0, 5]}, {"do": "set", "who": "pig", "to": {"name": "Ham"}}, {"do": "wait", "for": 30}],
    });
    let later = json!({
        "worlds": {"home": start["worlds"]["home"], "annex": {"ground": "sand"}},
        "entities": [start["entities"][0], start["entities"][2], {"id": "rex", "kind": "wolf", "owner": "bo"}],
        "steps": [
            {"do": "expect", "at": [5, 0, 5], "has": {"block": "air"}},
            {"do": "expect", "at": [0, -1, 0], "world": "annex", "has": {"block": "sand"}},
            {"do": "expect", "who": "pig", "has": {"name": "Ham", "world": "home"}},
            {"do": "expect", "who": "ana", "has": {"online": true}},
            {"do": "expect", "who": "bo", "has": {"online": false}},
            {"do": "wait", "for": 12},
        ],
    });
    let by_key = json!({"restore": "../world", "steps": [{"do": "expect", "who": "rex", "has": {"owner": "bo"}}]});
    let folder = folder_of(&[("start.json", start), ("later.json", later), ("in/key.json", by_key)]);
    for args in [
        &["start.json", "--save", "world"][..],
        &["later.json", "--restore", "world", "--save", "world"],
        &["in/key.json"],
    ] {
        let ran = petwright(folder.path(), &[&["run"], args].concat());
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }
    assert_eq!(restored(&Snapshot::open(folder.path().join("world")).unwrap(), []).host.now(), 42);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 4, "no draft is left behind");
}

#[test]
fn a_snapshot_that_cannot_be_saved_over_the_one_restored_is_refused_before_the_run() {
    let folder = folder_of(&[("a.json", json!({"guests": [], "steps": [{"do": "wait", "for": 5}]}))]);
    let file = folder.path().join("world");
    Sim::new([]).host.snapshot().save(&file).unwrap();
    let mut permissions = file.metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&file, permissions).unwrap();

    let ran = petwright(folder.path(), &["run", "a.json", "--restore", "world", "--save", "world"]);
    assert_eq!((ran.status, &*ran.stdout), (2, ""), "{}", ran.stderr);
    assert!(ran.stderr.contains("read-only"), "{}", ran.stderr);
}

#[test]
fn a_file_that_is_not_a_usable_snapshot_is_refused_by_name_and_left_untouched() {
    let folder = folder_of(&[("s.json", json!({"guests": [], "steps": []}))]);
    let whole = text_of(&household().host.snapshot());
    for (text, complaint) in [
        ("Buy cat food.".into(), "this isn't a petwright snapshot"),
        (r#"{"steps": []}"#.into(), "this isn't a petwright snapshot"),
        (whole[..10].into(), "the snapshot is cut short"),
        (whole[..whole.len() - 1].into(), "the snapshot is cut short"),
        (whole.replacen(r#""version":2,"#, r#""version":3,"novelty":0,"#, 1), "the snapshot is from a newer petwright"),
        (whole.replacen("clock", "cloak", 1), "the snapshot is damaged: unknown field `cloak`"),
    ] {
        fs::write(folder.path().join("world"), &text).unwrap();
        for flag in ["--restore", "--save"] {
            let ran = petwright(folder.path(), &["run", "s.json", flag, "world"]);
            assert!(ran.status == 2 && ran.stderr.contains(&format!("world: {complaint}")), "{flag}: {}", ran.stderr);
            assert_eq!(fs::read_to_string(folder.path().join("world")).unwrap(), text);
        }
    }
    for (args, complaint) in [
        (&["--save", "nowhere/world"][..], "there is no such folder"),
        (&["--save", "new", "s.json"], "--save takes one scenario"),
        (&["--save", "new", "--trace", "new"], "would overwrite"),
        (&["--store", "new", "--trace", "new"], "would overwrite"),
        (&["--restore", "world", "--trace", "world"], "would overwrite an input"),
        (&["--restore", "worl"], "no such file; did you mean `world`?"),
    ] {
        let ran = petwright(folder.path(), &[&["run", "s.json"], args].concat());
        assert!(ran.status == 2 && ran.stderr.contains(complaint) && ran.stdout.is_empty(), "{args:?}: {}", ran.stderr);
    }
}

#[test]
fn a_snapshot_that_went_through_an_editor_still_opens() {
    let (folder, snapshot) = (TempDir::new().unwrap(), household().host.snapshot());
    let pretty = format!("\u{feff}{:#}\n", serde_json::from_str::<Value>(&text_of(&snapshot)).unwrap());
    fs::write(folder.path().join("world"), pretty.replace('\n', "\r\n")).unwrap();
    assert_eq!(text_of(&Snapshot::open(folder.path().join("world")).unwrap()), text_of(&snapshot));
}

/// Every leaf of a JSON value, as a pointer.
fn leaves(value: &Value, pointer: &str) -> Vec<String> {
    match value {
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(n, item)| leaves(item, &format!("{pointer}/{n}"))).collect()
        }
        Value::Object(keys) => keys.iter().flat_map(|(key, item)| leaves(item, &format!("{pointer}/{key}"))).collect(),
        _ => vec![pointer.into()],
    }
}

#[test]
fn no_damage_to_a_snapshot_causes_a_panic() {
    let whole: Value = serde_json::from_str(&text_of(&household().host.snapshot())).unwrap();
    let (folder, places) = (TempDir::new().unwrap(), leaves(&whole, ""));
    let numbers = [json!(0), json!(1), json!(-1), json!(i32::MAX), json!(i32::MIN), json!(u64::MAX), json!(1e300)];
    let junk = [&numbers[..], &["", "ana", "player", "nether", "rex"].map(Value::from)].concat();
    proptest!(seeded(400), |(place in prop::sample::select(places), junk in prop::sample::select(junk))| {
        let mut damaged = whole.clone();
        damaged.pointer_mut(&place).into_iter().for_each(|leaf| *leaf = junk.clone());
        fs::write(folder.path().join("world"), damaged.to_string()).unwrap();
        let opened = Snapshot::open(folder.path().join("world")).map_err(|error| error.to_string());
        match opened.and_then(|snapshot| Host::builder().restore(snapshot).build().map_err(|error| error.to_string())) {
            Ok(mut host) => (0..21).for_each(|_| host.tick()),
            Err(error) => prop_assert!(error.contains("world") && error.contains("snapshot"), "{error}"),
        }
    });
}

#[test]
fn no_output_overwrites_the_snapshot_that_a_scenario_restores() {
    let folder = crate::cli::folder_of(&[("s.json", json!({"restore": "world", "guests": [], "steps": []}))]);
    Sim::new([]).host.snapshot().save(folder.path().join("world")).unwrap();
    for flag in ["--trace", "--report", "--junit"] {
        let ran = petwright(folder.path(), &["run", "s.json", flag, "world"]);
        assert!(ran.status == 2 && ran.stderr.contains("would overwrite a snapshot"), "{flag}: {}", ran.stderr);
    }
    assert_eq!(petwright(folder.path(), &["run", "s.json", "--save", "world"]).status, 0);
}
