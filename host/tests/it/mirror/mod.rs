//! A world that mirrors a game's.

mod poses;
mod text;
mod touches;

use petwright::{Action, Attempt, Block, Declare, Deed, Host, Mirror, Move, Shape, Spawn, Target, Terrain};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

const ANA: [f64; 3] = [2.5, 0.0, 2.5];

fn bare(mirror: Mirror, guests: &[&str]) -> Sim {
    let builder = Host::builder().mirror(mirror);
    Sim { host: guests.iter().fold(builder, |host, name| host.guest(built_in(name), Value::Null)).build().unwrap() }
}

/// Ana, on a lawn from 0 to 31 with nothing known round it.
fn lawn(mirror: Mirror, guests: &[&str]) -> Sim {
    let mut sim = bare(mirror, guests);
    furnish(&mut sim);
    sim
}

fn furnish(sim: &mut Sim) {
    apply(sim, Terrain::sample([0, -4, 0], [31, 7, 7], |[_, y, _]| if y < 0 { "grass" } else { "air" }));
    apply(sim, Spawn::new("ana", "player", ANA).with("permissions", ["petwright.*"]));
}

#[track_caller]
fn apply(sim: &mut Sim, action: impl Into<Action>) -> bool {
    sim.host.apply(&action.into()).unwrap()
}

fn with_fox(mirror: Mirror) -> Sim {
    let mut sim = lawn(mirror, &["pets"]);
    sim.call_by("ana", "pets", "select", json!({"pet": "fox"})).unwrap();
    sim
}

fn move_ana(sim: &mut Sim, x: f64) {
    apply(sim, Action::moves([Move::new("ana", [x, 0.0, 2.5])]));
}

fn block_at(sim: &Sim, at: [i32; 3]) -> String {
    let covers = |fill: &Value| {
        let (min, max) = (&fill["at"], fill.get("to").unwrap_or(&fill["at"]));
        (0..3).all(|axis| (min[axis].as_i64()..=max[axis].as_i64()).contains(&Some(at[axis].into())))
    };
    let last = sim.host.terrain().map(|fill| fill.to_json()).filter(covers).last();
    last.map_or("unknown".into(), |fill| fill["block"].as_str().unwrap().into())
}

#[test]
fn the_games_entities_have_no_habits_and_no_weight() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    sim.fill("lava", [6, 0, 2], [6, 0, 2]);
    for (id, at) in [("creeper", [3.5, 0.0, 2.5]), ("zombie", [6.5, 0.0, 2.5]), ("chicken", [9.5, 5.5, 2.5])] {
        apply(&mut sim, Spawn::new(id, id, at));
    }
    sim.act(json!({"do": "world", "difficulty": "peaceful"}));
    sim.wait(200);
    assert_eq!(sim.events().count(json!({"event": "attempt"})), 0);
    assert_eq!((sim.at("chicken")[1], sim.number("ana", "health")), (5.5, 20.0));
}

#[test]
fn a_pet_that_the_host_walks_falls_unhurt_but_never_into_the_unknown() {
    for (mirror, lands_at) in [(Mirror::HostWalks, -4.0), (Mirror::GameWalks, 6.0)] {
        let mut sim = lawn(mirror, &["life"]);
        sim.fill("air", [9, -4, 2], [9, -1, 2]);
        apply(&mut sim, Spawn::new("rex", "wolf", [9.5, 6.0, 2.5]).with("owner", "ana").with("order", "stay"));
        let health = sim.number("rex", "health");
        sim.wait(60);
        assert_eq!((sim.at("rex")[1], sim.number("rex", "health")), (lands_at, health));
        assert_eq!(sim.events().count(json!({"event": "attempt"})), 0);
    }
}

#[test]
fn a_pet_keeps_to_the_terrain_that_was_sent_and_to_the_shapes_that_were_declared() {
    let mut sim = with_fox(Mirror::HostWalks);
    sim.fill("unknown", [8, -4, 0], [9, 7, 7]);
    sim.fill("reeds", [14, 0, 0], [14, 7, 7]);
    let mut farthest_after = |action: Action| {
        apply(&mut sim, action);
        sim.watch(120, |sim| sim.at("ana/pet")[0]).into_iter().fold(0.0, f64::max)
    };
    assert!(farthest_after(Action::moves([Move::new("ana", [12.5, 0.0, 2.5])])) < 8.0);
    let gap = Terrain::sample([8, -1, 0], [9, 7, 7], |[_, y, _]| if y < 0 { "grass" } else { "air" });
    assert!(farthest_after(gap.into()) > 9.0);
    assert!(farthest_after(Action::moves([Move::new("ana", [24.5, 0.0, 2.5])])) < 14.0);
    assert!(farthest_after(Declare::default().block("Reeds", Shape::Open).into()) > 20.0);
    assert_fails(
        sim.host.apply(&Declare::default().block("air", Shape::Solid).into()),
        "the shape of `air` can't change",
    );
}

#[test]
fn sky_that_was_never_sent_is_no_roof() {
    let mut sim = lawn(Mirror::HostWalks, &["life"]);
    apply(&mut sim, Spawn::new("rex", "wolf", [9.5, 0.0, 2.5]).with("owner", "ana").with("bladder", 80));
    sim.wait(200);
    assert!(sim.number("rex", "bladder") < 20.0);
    assert_eq!(sim.events().count(json!({"event": "activity", "activity": "scratch-ground"})), 1);
}

#[test]
fn updates_alone_keep_a_game_in_step_with_the_host() {
    let mut sim = lawn(Mirror::HostWalks, &["pets", "life", "lavae"]);
    sim.call_by("ana", "pets", "select", json!({"pet": "bat"})).unwrap();
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [12, 0, 5], "state": {"servings": 2}}));
    apply(&mut sim, Spawn::new("rex", "wolf", [5.5, 0.0, 5.5]).with("owner", "ana").with("hunger", 10));
    apply(&mut sim, Spawn::new("ember", "lavae", [20.5, 0.0, 5.5]).with("owner", "ana"));
    let mut known = json!({});
    for tick in 0..300 {
        if tick == 200 {
            sim.call_by("ana", "pets", "edit", json!({"custom_name": "Pip", "scale": 50})).unwrap();
        }
        match tick {
            220 => assert!(sim.number("rex", "hunger") > 50.0),
            230 => sim.set("rex", json!({"owner": null})),
            240 => sim.set("ember", json!({"hunger": null})),
            250 => sim.host.unload("lavae").unwrap(),
            260 => sim.host.load(built_in("lavae"), Value::Null).unwrap(),
            _ => {}
        }
        sim.wait(1);
        for update in sim.events().all(json!({"event": "update"})) {
            let attributes = update["attributes"].as_object().into_iter().flatten();
            for (key, value) in update.as_object().unwrap().iter().chain(attributes) {
                known[update["id"].as_str().unwrap()][key] = value.clone();
            }
        }
        for state in sim.host.states() {
            let told = &known[state.fields()["id"].as_str().unwrap()];
            let not_of_a_state = ["tick", "event", "attributes", "size", "driver", "guarded", "keep"];
            for key in told.as_object().unwrap().keys().chain(state.fields().keys()) {
                let value = state.fields().get(key).unwrap_or(&Value::Null);
                assert!(told[key] == *value || not_of_a_state.contains(&&**key), "{key} is {value} at {tick}: {told}");
            }
        }
    }
    assert_eq!(["ana/pet", "rex", "ana"].map(|id| &known[id]["keep"]), [false, true, false]);
    assert_eq!(json!(["ana/pet", "rex", "ember"].map(|id| &known[id]["driver"])), json!(["pets", null, "lavae"]));
    assert_eq!(known["ana/pet"]["size"], json!([0.25, 0.45]));
}

#[test]
fn the_game_is_not_told_what_it_said_itself() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    sim.wait(1);
    assert_eq!(sim.events().count(json!({"event": "update"})), 1);
    sim.act(json!({"do": "move", "entities": [{"who": "ana", "to": [4, 0.5, 2], "yaw": 90}]}));
    apply(&mut sim, Action::set("ana", "sneaking", true));
    sim.wait(3);
    assert_eq!((sim.at("ana"), sim.number("ana", "yaw")), ([4.0, 0.5, 2.0], 90.0));
    apply(&mut sim, Action::teleport("ana", [9.0, 0.0, 2.0]));
    sim.wait(1);
    assert_eq!(sim.events().count(json!({"event": "update"})), 0);
}

#[test]
fn a_batch_of_moves_passes_over_what_a_guest_has_just_removed_or_moved() {
    let mut sim = with_fox(Mirror::GameWalks);
    apply(&mut sim, Declare::default().world("nether"));
    apply(&mut sim, Spawn::new("bo", "player", ANA));
    sim.wait(1);
    let moves = |x| Action::moves(["ana/pet", "bo"].map(|who| Move::new(who, [x, 0.0, 2.0])));
    assert!(apply(&mut sim, moves(3.0)));
    apply(&mut sim, Action::change_world("ana", "nether", [50.0, 0.0, 0.0]));
    assert!(!apply(&mut sim, moves(4.0)));
    sim.wait(1);
    assert_eq!((sim.at("ana/pet")[0], sim.at("bo")[0]), (50.0, 4.0));
    assert_eq!(sim.events().count(json!({"event": "update", "id": "ana/pet", "world": "nether"})), 1);
    apply(&mut sim, Action::quit("ana"));
    assert!(!apply(&mut sim, moves(5.0)));
    assert_fails(sim.host.apply(&Action::moves([Move::new("bo", ANA), Move::new("ana", [f64::NAN; 3])])), "finite");
    assert_eq!(sim.at("bo")[0], 5.0);
    assert_eq!(sim.host.apply(&Action::remove("boo")).unwrap_err().to_string(), "`boo` isn't there");
    assert_fails(Sim::new([]).host.apply(&moves(1.0)), "`ana/pet` isn't there");
}

#[test]
fn each_move_finds_its_entity_though_the_list_changes_and_ids_come_back() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    let report = |sim: &mut Sim, ids: [&str; 2], x: f64| {
        apply(sim, Action::moves([Move::new(ids[0], [x, 0.0, 0.0]), Move::new(ids[1], [x + 1.0, 0.0, 0.0])]))
    };
    apply(&mut sim, Spawn::new("bo", "player", ANA));
    assert!(report(&mut sim, ["ana", "bo"], 1.0) && report(&mut sim, ["bo", "ana"], 5.0));
    assert_eq!([sim.at("bo")[0], sim.at("ana")[0]], [5.0, 6.0]);

    apply(&mut sim, Action::remove("bo"));
    assert!(!report(&mut sim, ["bo", "ana"], 7.0));
    apply(&mut sim, Spawn::new("cy", "player", ANA));
    apply(&mut sim, Spawn::new("bo", "player", ANA));
    assert!(report(&mut sim, ["bo", "ana"], 9.0));
    assert_eq!([sim.at("bo")[0], sim.at("cy")[0]], [9.0, ANA[0]]);
}

#[test]
fn a_game_declares_its_own_species_and_worlds_whole_or_not_at_all() {
    let mut sim = lawn(Mirror::HostWalks, &["life"]);
    let words = || Declare::default().species("mobs:hound", "wolf").world("dim42").world("Dim42");
    assert_fails(sim.host.apply(&words().species("mobs:yeti", "nothing").into()), "unknown species `nothing`");
    assert_eq!((sim.host.skies().count(), sim.host.species("mobs:hound")), (1, None));
    (0..2).for_each(|_| assert!(apply(&mut sim, words())));
    sim.act(json!({"do": "spawn", "id": "rex", "kind": "mobs:hound", "world": "dim42", "owner": "ana"}));
    sim.wait(40);
    assert_eq!((sim.host.skies().count(), sim.number("rex", "bladder") > 0.0), (2, true));
}

#[test]
fn a_world_that_is_declared_later_may_be_one_without_pets() {
    let host = Host::builder().mirror(Mirror::HostWalks).guest(built_in("pets"), json!({"disabled_worlds": ["arena"]}));
    let mut sim = Sim { host: host.build().unwrap() };
    furnish(&mut sim);
    sim.call_by("ana", "pets", "select", json!({"pet": "fox"})).unwrap();
    apply(&mut sim, Declare::default().world("arena").world("lobby"));
    for (world, has_pet) in [("lobby", true), ("arena", false)] {
        apply(&mut sim, Action::change_world("ana", world, ANA));
        assert_eq!(sim.exists("ana/pet"), has_pet);
    }
}

#[test]
fn a_mirror_says_what_to_do_in_place_of_chunks_and_throws() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    assert_fails(sim.try_act(json!({"do": "chunk", "at": ANA, "loaded": false})), "`place` the block `unknown`");
    assert_fails(sim.try_act(json!({"do": "throw", "who": "ana", "to": ANA})), "`spawn` an entity of kind `item`");
}

#[test]
fn a_puddle_that_comes_with_terrain_dries() {
    #[derive(PartialEq, Eq, Hash)]
    struct Tile(bool);
    impl From<Tile> for Block {
        fn from(Tile(is_wet): Tile) -> Self {
            if is_wet { Block::from("pet_mess").with("type", "puddle") } else { "air".into() }
        }
    }
    let mut sim = bare(Mirror::HostWalks, &["life"]);
    apply(&mut sim, Terrain::sample([0; 3], [15; 3], |at| Tile(at == [15, 15, 0])));
    assert_eq!(block_at(&sim, [15, 15, 0]), "pet_mess");
    sim.wait(2420);
    assert_eq!(block_at(&sim, [15, 15, 0]), "air");
}

#[test]
fn neither_a_refused_terrain_nor_an_earlier_game_uses_up_the_palette() {
    let mut sim = bare(Mirror::HostWalks, &[]);
    let terrain = |prefix: &str, last: &str| {
        let palette: Vec<_> = (0..40_000).map(|n| format!("{prefix}{n}")).chain([last.into()]).collect();
        json!({"do": "terrain", "at": [0, 0, 0], "to": [0, 0, 0], "palette": palette, "runs": [[1, 7]]})
    };
    assert_fails(sim.try_act(terrain("a", " ")), "empty");
    sim.act(terrain("b", "air"));
    assert_fails(sim.try_act(terrain("c", "air")), "65,536");
    apply(&mut sim, Action::reset(0));
    sim.act(terrain("c", "air"));
    assert_eq!(block_at(&sim, [0; 3]), "c7");
}

#[test]
fn a_player_whom_the_game_moves_now_and_then_is_out_for_a_walk_throughout() {
    let mut sim = lawn(Mirror::HostWalks, &["life"]);
    apply(&mut sim, Spawn::new("rex", "wolf", [3.5, 0.0, 3.5]).with("owner", "ana").with("leash", "ana"));
    let mut activities = Vec::new();
    for step in 0..20 {
        move_ana(&mut sim, 3.0 + f64::from(step) * 0.6);
        activities.extend(sim.watch(4, |sim| sim.get("rex", "activity")));
    }
    assert!(activities[40..].iter().all(|activity| activity == "walk"), "{activities:?}");
    sim.wait(100);
    assert_ne!(sim.get("rex", "activity"), "walk");
}

#[test]
fn the_games_attempts_are_judged_but_not_carried_out() {
    let mut sim = lawn(Mirror::HostWalks, &["pets", "life"]);
    sim.call_by("ana", "pets", "select", json!({"pet": "creeper"})).unwrap();
    apply(&mut sim, Spawn::new("wild", "creeper", [3.5, 0.0, 2.5]));
    apply(&mut sim, Spawn::new("rex", "wolf", [9.5, 0.0, 2.5]).with("owner", "ana"));
    sim.wait(1);
    let (health, mood, told) = (sim.number("rex", "health"), sim.number("rex", "mood"), sim.events());
    assert!(!apply(&mut sim, Attempt::new(Deed::Explode).by("ana/pet")));
    assert!(apply(&mut sim, Attempt::new(Deed::Explode).by("wild")));
    assert!(apply(&mut sim, Attempt::new(Deed::Damage).by("ana").on("rex")));
    sim.wait(10);
    assert_eq!((sim.number("ana", "health"), sim.number("rex", "health")), (20.0, health));
    assert!(sim.number("rex", "mood") <= mood - 10.0, "its guest heard of the blow");

    let guarded = |id| told.column(json!({"event": "update", "id": id}), "guarded")[0].clone();
    assert_eq!(guarded("wild"), json!({"actor": [], "target": []}));
    let pet = guarded("ana/pet");
    for (role, key) in [("actor", "who"), ("target", "target")] {
        for what in ["explode", "damage", "haunt"] {
            let attempt = Action::from_json(json!({"do": "attempt", "what": what, key: "ana/pet"})).unwrap();
            assert_eq!(pet[role].as_array().unwrap().contains(&what.into()), !apply(&mut sim, attempt), "{what}");
        }
    }
}

#[test]
fn a_click_says_whether_a_guest_took_it_and_otherwise_does_nothing() {
    let mut sim = lawn(Mirror::HostWalks, &["life"]);
    sim.fill("food_bowl", [3, 0, 2], [3, 0, 2]);
    sim.fill("door", [4, 0, 2], [4, 1, 2]);
    apply(&mut sim, Action::set("ana", "holding", "bone"));
    sim.events();
    let [bowl, door] = [3.0, 4.0].map(|x| Action::use_on("ana", Target::Position([x, 0.0, 2.0].into())));
    assert_eq!([bowl, door].map(|click| apply(&mut sim, click)), [false, true]);
    assert_eq!(sim.events().column(json!({"event": "block"}), "guest"), json!(["life"]));
}

#[test]
fn a_guests_attempt_is_carried_out_for_the_game_to_follow() {
    let mut sim = lawn(Mirror::HostWalks, &["lavae"]);
    sim.fill("planks", [4, 0, 2], [4, 0, 2]);
    apply(&mut sim, Spawn::new("ember", "lavae", [3.5, 0.0, 2.5]).with("owner", "ana"));
    sim.events();
    sim.wait(1000);
    assert_eq!(sim.events().column(json!({"event": "block"}), "block"), json!(["fire"]));
}

#[test]
fn a_pet_that_the_game_kills_drops_what_it_holds_and_the_games_own_mob_does_not() {
    let mut sim = lawn(Mirror::HostWalks, &["lavae"]);
    for (kind, item) in [("lavae", "ash"), ("zombie", "flesh")] {
        apply(&mut sim, Spawn::new(kind, kind, ANA).with("inventory", json!({item: 2})));
        apply(&mut sim, Action::set(kind, "health", 0));
    }
    let lying = Trace(sim.host.states().map(|state| state.to_json()).collect());
    assert_eq!(lying.column(json!({"kind": "item"}), "item"), json!(["ash"]));
}

#[test]
fn a_game_that_walks_gets_intents_and_ends_them() {
    let mut sim = lawn(Mirror::GameWalks, &["life"]);
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [12, 0, 2], "state": {"servings": 2}}));
    let start = [5.5, 0.0, 2.5];
    apply(&mut sim, Spawn::new("rex", "wolf", start).with("owner", "ana").with("hunger", 10));
    sim.wait(60);
    let intents = sim.events().all(json!({"event": "intent"})).into_iter().cloned().collect::<Vec<_>>();
    let [intent] = &intents[..] else { panic!("{intents:?}") };
    let (to, number): ([f64; 3], u64) = serde_json::from_value(json!([intent["to"], intent["intent"]])).unwrap();
    assert!(distance(to, [12.5, 0.0, 2.5]) < 1.5 && intent["speed"].as_f64() > Some(0.0), "{intent}");
    assert_eq!(sim.at("rex"), start);

    apply(&mut sim, Action::moves([Move::new("rex", to)]));
    apply(&mut sim, Action::arrived("rex", number + 1));
    sim.wait(100);
    assert!(sim.number("rex", "hunger") < 10.0);
    apply(&mut sim, Action::arrived("rex", number));
    sim.wait(100);
    assert!(sim.number("rex", "hunger") > 50.0);
}

#[test]
fn an_intent_is_called_off_before_its_entity_jumps_or_goes() {
    let last_words = |action: Action| {
        let mut sim = with_fox(Mirror::GameWalks);
        move_ana(&mut sim, 12.5);
        sim.wait(3);
        assert_eq!(sim.events().count(json!({"event": "intent", "id": "ana/pet"})), 1);
        apply(&mut sim, action);
        let events = sim.events();
        assert_eq!(events.column(json!({"event": "intent"}), "to"), json!([null]));
        events.column(json!({"id": "ana/pet"}), "event")
    };
    assert_eq!(last_words(Action::quit("ana")), json!(["intent", "remove"]));
    assert_eq!(last_words(Action::teleport("ana/pet", ANA)), json!(["teleport", "intent"]));
    assert_fails(with_fox(Mirror::HostWalks).host.apply(&Action::blocked("ana/pet", 1)), "only a `game-walks`");
}

#[test]
fn a_reset_leaves_nothing_and_a_saved_game_comes_back_whole() {
    let mut sim = lawn(Mirror::HostWalks, &["pets", "lavae"]);
    sim.call_by("ana", "pets", "select", json!({"pet": "fox"})).unwrap();
    apply(&mut sim, Spawn::new("ember", "lavae", [5.5, 0.0, 2.5]).with("owner", "ana").with("hunger", 40));
    let sky = |sim: &Sim| sim.host.skies().next().unwrap().fields().clone();
    let first_sky = sky(&sim);
    sim.act(json!({"do": "world", "time": "night", "rain": true}));
    sim.wait(30);
    let mut saved = sim.host.state("ember").unwrap();

    apply(&mut sim, Action::reset(5000));
    assert_eq!((sim.host.now(), sim.host.states().count(), sim.host.terrain().count()), (5000, 0, 0));
    apply(&mut sim, Action::reset(10));
    assert_eq!((sim.host.now(), sky(&sim)), (5000, first_sky));

    furnish(&mut sim);
    let hunger = saved["hunger"].clone();
    saved.insert("do".into(), "spawn".into());
    sim.act(saved.into());
    assert_eq!(sim.get("ember", "hunger"), hunger);
    sim.wait(20);
    let ids: Vec<_> = sim.host.states().map(|state| state.fields()["id"].as_str().unwrap().to_owned()).collect();
    assert_eq!(std::collections::BTreeSet::from_iter(ids), ["ana", "ana/pet", "ember"].map(String::from).into());
    assert!((39.0..40.0).contains(&sim.number("ember", "hunger")));
}

#[test]
fn terrain_that_doesnt_add_up_is_refused_whole() {
    let mut sim = bare(Mirror::HostWalks, &["life"]);
    for (to, palette, runs, text) in [
        ([1, 0, 1], json!(["stone"]), json!([[3, 0]]), "the box has 4 blocks, and the runs cover 3"),
        ([1, 0, 1], json!(["stone"]), json!([[2, 0], [2, 1]]), "the palette has no entry 1"),
        ([1, 0, 1], json!(["stone", {"block": "door", "state": {"opne": true}}]), json!([[4, 0]]), "`open`"),
        ([64, 63, 63], json!(["stone"]), json!([[266_240, 0]]), "over the limit of 262144"),
    ] {
        assert_fails(
            sim.try_act(json!({"do": "terrain", "at": [0, 0, 0], "to": to, "palette": palette, "runs": runs})),
            text,
        );
    }
    assert_fails(sim.host.apply(&Terrain::sample([i32::MIN; 3], [i32::MAX; 3], |_| "air").into()), "limit");
    assert_eq!(sim.host.terrain().count(), 0);
}

#[test]
fn forgotten_terrain_is_not_saved_and_declared_shapes_are() {
    let folder = tempfile::tempdir().unwrap();
    let (mut sim, file) = (lawn(Mirror::HostWalks, &[]), folder.path().join("world"));
    apply(&mut sim, Declare::default().block("snow", Shape::Solid).block("reeds", Shape::Open));
    sim.fill("unknown", [16, -4, 0], [31, 7, 3]);
    sim.fill("unknown", [16, -4, 4], [40, 7, 7]);
    sim.host.snapshot().save(&file).unwrap();
    let builder = Host::builder().mirror(Mirror::HostWalks).restore(petwright::Snapshot::open(&file).unwrap());
    let mut sim = Sim { host: builder.build().unwrap() };
    assert_eq!([[15, -1, 0], [15, 0, 0], [16, 0, 0]].map(|at| block_at(&sim, at)), ["grass", "air", "unknown"]);
    assert_eq!(sim.host.terrain().count(), 2);
    apply(&mut sim, Action::join("ana"));
    for (wall, is_open) in [("snow", false), ("reeds", true)] {
        sim.fill(wall, [8, 0, 0], [8, 7, 7]);
        assert_eq!(sim.host.apply(&Action::walk("ana", [12.5, 0.0, 2.5])).is_ok(), is_open);
    }
}

#[test]
fn terrain_can_be_sent_without_its_events() {
    let patchy = |[x, y, z]: [i32; 3]| ["air", "stone", "sand"][(x * x + y + z / 2).rem_euclid(3) as usize];
    let [with, without] = [Host::builder(), Host::builder().without_terrain_events()].map(|builder| {
        let mut sim = Sim { host: builder.mirror(Mirror::HostWalks).build().unwrap() };
        apply(&mut sim, Terrain::sample([-3, 0, 0], [20, 2, 5], patchy));
        sim.fill("glass", [0, 9, 0], [0, 9, 0]);
        (sim.events(), sim.host.terrain().collect::<Vec<_>>())
    });
    assert!(with.0.count(json!({"event": "block", "block": "sand"})) > 10);
    assert_eq!(without.0.column(json!({}), "block"), json!(["glass"]));
    assert_eq!(with.1, without.1);
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(9), failure_persistence: None, ..Config::default() })]

    #[test]
    fn sampled_terrain_reads_back_as_it_was_given(at in [-20..20, -20..20, -20..20], size in [0..5, 0..4, 0..6], seed in 1..99_i32) {
        let to: [i32; 3] = std::array::from_fn(|axis| at[axis] + size[axis]);
        let given = |[x, y, z]: [i32; 3]| ["air", "stone", "air", "sand"][(x / 2 * seed + y * 7 + z / 3).rem_euclid(4) as usize];
        let mut sim = bare(Mirror::HostWalks, &[]);
        apply(&mut sim, Terrain::sample(to, at, given));
        for (x, y, z) in (at[0]..=to[0]).flat_map(|x| (at[1]..=to[1]).flat_map(move |y| (at[2]..=to[2]).map(move |z| (x, y, z)))) {
            prop_assert_eq!(block_at(&sim, [x, y, z]), given([x, y, z]));
        }
        prop_assert_eq!(block_at(&sim, [to[0] + 1, to[1], to[2]]), "unknown");
    }

    #[test]
    fn runs_that_cross_rows_layers_and_sections_read_back_as_they_were_given(
        size in [1..20, 1..4, 1..20],
        lengths in prop::collection::vec(prop_oneof![0..4_u32, 0..60_u32, 0..900_u32], 40),
    ) {
        let palette = ["stone", "air", "sand"];
        let mut cells = Vec::new();
        let mut runs = Vec::new();
        let volume = size.iter().product::<i32>() as u32;
        for (index, length) in lengths.into_iter().chain([volume]).enumerate() {
            let length = length.min(volume - cells.len() as u32);
            runs.push([length as usize, index % 3]);
            cells.extend(std::iter::repeat_n(palette[index % 3], length as usize));
        }
        let mut sim = bare(Mirror::HostWalks, &[]);
        sim.act(json!({"do": "terrain", "at": [-2, -2, -2], "to": size.map(|side| side - 3), "palette": palette, "runs": runs}));
        let mut read_back = vec![String::new(); cells.len()];
        for fill in sim.host.terrain().map(|fill| fill.to_json()) {
            let corners = [&fill["at"], fill.get("to").unwrap_or(&fill["at"])];
            let [min, max] = corners.map(|corner| [0, 1, 2].map(|axis| corner[axis].as_i64().unwrap() as i32 + 2));
            for (x, y, z) in (min[0]..=max[0]).flat_map(|x| (min[1]..=max[1]).flat_map(move |y| (min[2]..=max[2]).map(move |z| (x, y, z)))) {
                prop_assert!(x < size[0] && z < size[2]);
                read_back[((y * size[2] + z) * size[0] + x) as usize] = fill["block"].as_str().unwrap().into();
            }
        }
        prop_assert_eq!(read_back, cells);
    }
}
