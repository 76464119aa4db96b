//! What mobs do by themselves when no guard stops them, and what the surroundings do to them.

use crate::support::*;

const HERE: [f64; 3] = [0.5, 0.0, 0.5];

fn wild(kind: &str) -> Sim {
    let mut sim = Sim::new([]);
    sim.act(json!({"do": "world", "time": "night"}));
    sim.spawn("mob", kind, HERE, json!({}));
    sim
}

fn with_player(kind: &str, x: f64) -> Sim {
    let mut sim = wild(kind);
    sim.spawn("ana", "player", [x + 0.5, 0.0, 0.5], json!({}));
    sim
}

#[test]
fn a_creeper_lights_its_fuse_within_3_blocks_and_explodes_30_ticks_later() {
    let mut sim = with_player("creeper", 3.1);
    sim.fill("stone", [-1, 0, 0], [-1, 0, 0]);
    sim.wait(100);
    assert_eq!(sim.events().count(json!({"event": "attempt"})), 0);
    sim.act(json!({"do": "teleport", "who": "ana", "to": [3.5, 0, 0.5]}));
    sim.wait(40);
    let events = sim.events();
    let tick = |what| events.all(json!({"what": what}))[0]["tick"].as_u64().unwrap();
    assert_eq!(tick("explode") - tick("fuse"), 30);
    assert_eq!(events.count(json!({"event": "block", "at": [-1, 0, 0], "block": "air"})), 1);
    assert!(!sim.exists("mob") && sim.number("ana", "health") < 20.0);
}

#[test]
fn hostiles_hit_in_reach_and_shoot_from_afar_but_not_through_walls_or_in_creative() {
    for (kind, x, wall, mode, is_hurt) in [
        ("zombie", 1.5, false, "survival", true),
        ("zombie", 6.0, false, "survival", false),
        ("skeleton", 9.0, false, "survival", true),
        ("skeleton", 9.0, true, "survival", false),
        ("skeleton", 9.0, false, "creative", false),
    ] {
        let mut sim = with_player(kind, x);
        sim.set("ana", json!({"mode": mode}));
        sim.fill(if wall { "stone" } else { "air" }, [4, 0, -3], [4, 3, 3]);
        sim.wait(60);
        assert_eq!(sim.number("ana", "health") < 20.0, is_hurt, "{kind} at {x}");
        assert_eq!(sim.at("mob"), HERE);
    }
}

#[test]
fn some_animals_drop_things() {
    for (kind, item) in [
        ("chicken", "egg"),
        ("sniffer", "torchflower_seeds"),
        ("armadillo", "armadillo_scute"),
        ("panda", "slime_ball"),
    ] {
        let mut sim = wild(kind);
        sim.wait(12_000);
        assert_eq!(sim.get("item#1", "item"), item);
    }
}

#[test]
fn some_mobs_pick_up_what_is_thrown_and_drop_it_when_they_die() {
    for (kind, takes) in [("fox", true), ("allay", true), ("piglin", true), ("dolphin", true), ("cow", false)] {
        let mut sim = with_player(kind, 20.0);
        sim.set("ana", json!({"holding": "stick"}));
        sim.act(json!({"do": "throw", "who": "ana", "to": [1.5, 0, 0.5]}));
        sim.wait(60);
        assert_eq!(
            (sim.get("mob", "inventory") == json!({"stick": 1}), sim.exists("item#1")),
            (takes, !takes),
            "{kind}"
        );
        sim.set("mob", json!({"health": 0}));
        assert_eq!(sim.host.states().filter(|state| state.fields().get("item") == Some(&json!("stick"))).count(), 1);
    }
}

#[test]
fn a_snow_golem_leaves_snow_where_it_goes() {
    let mut sim = wild("snow_golem");
    sim.act(json!({"do": "walk", "who": "mob", "to": [3.5, 0, 0.5], "speed": 2}));
    sim.wait(60);
    assert_eq!(
        sim.events().column(json!({"event": "block", "block": "snow"}), "at"),
        json!([[0, 0, 0], [1, 0, 0], [2, 0, 0], [3, 0, 0]])
    );
}

#[test]
fn breakers_break_what_they_touch() {
    for (kind, block, breaks) in [
        ("wither", "stone", true),
        ("ravager", "leaves", true),
        ("ravager", "stone", false),
        ("rabbit", "carrots", true),
    ] {
        let mut sim = wild(kind);
        sim.fill(block, [1, 0, 0], [1, 0, 0]);
        sim.wait(40);
        assert_eq!(
            sim.events().count(json!({"event": "block", "block": "air"})),
            usize::from(breaks),
            "{kind} by {block}"
        );
    }
}

#[test]
fn an_enderman_flees_rain_unless_it_has_a_roof() {
    for (roof, flees) in [("air", true), ("stone", false)] {
        let mut sim = wild("enderman");
        sim.fill(roof, [0, 40, 0], [0, 40, 0]);
        sim.act(json!({"do": "world", "rain": true}));
        sim.wait(20);
        assert_eq!(sim.at("mob") != HERE, flees);
    }
}

#[test]
fn piglins_tadpoles_and_drowning_zombies_transform() {
    for (kind, ticks, into) in
        [("piglin", 300, "zombified_piglin"), ("tadpole", 24_000, "frog"), ("zombie", 600, "drowned")]
    {
        let mut sim = wild(kind);
        sim.fill(if kind == "zombie" { "water" } else { "air" }, [0, 0, 0], [0, 3, 0]);
        sim.wait(ticks);
        assert_eq!(sim.get("mob", "kind"), kind);
        sim.wait(10);
        assert_eq!(sim.get("mob", "kind"), into);
    }
    let mut sim = wild("piglin");
    sim.act(json!({"do": "teleport", "who": "mob", "to": HERE, "world": "nether"}));
    sim.wait(400);
    assert_eq!(sim.get("mob", "kind"), "piglin");
}

#[test]
fn the_undead_burn_to_death_by_day() {
    let mut sim = wild("skeleton");
    sim.wait(100);
    assert_eq!(sim.get("mob", "burning"), false);
    sim.act(json!({"do": "world", "time": 22_990, "cycle": true}));
    sim.wait(20);
    assert_eq!(sim.get("mob", "burning"), true);
    sim.wait(600);
    assert_eq!(sim.events().column(json!({"event": "remove"}), "reason"), json!(["died"]));
}

#[test]
fn the_surroundings_do_harm_with_a_cause_and_no_actor() {
    for (cause, step) in [
        ("lava", json!({"do": "place", "block": "lava", "at": [0, 0, 0]})),
        ("drowning", json!({"do": "place", "block": "water", "at": [0, 0, 0], "to": [0, 3, 0]})),
        ("suffocation", json!({"do": "place", "block": "stone", "at": [0, 0, 0], "to": [0, 3, 0]})),
        ("fall", json!({"do": "teleport", "who": "mob", "to": [0, 8, 0]})),
        ("void", json!({"do": "teleport", "who": "mob", "to": HERE, "world": "void"})),
    ] {
        let mut sim = wild("cow");
        sim.act(step);
        sim.wait(400);
        assert!(
            sim.events().count(json!({"what": "damage", "target": "mob", "cause": cause, "who": null})) > 0,
            "{cause}"
        );
        assert!(!sim.exists("mob") || sim.number("mob", "health") < 10.0);
    }
}
