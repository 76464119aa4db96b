//! The ways to bring items and monsters into the world, all of which need `spawn`.

use super::*;

/// It drives all but the player's dog.
fn keeper() -> Plugin {
    meddler(json!({"grants": ["spawn"], "claims": claim_on(json!({"not": {"id": "rex"}}))}))
}

fn with_a_pig(denied: &[Grant]) -> Sim {
    let mut sim = home(&[&keeper()], denied);
    sim.spawn("babe", "pig", NEAR_ANA, json!({}));
    sim
}

fn items_lying(sim: &Sim) -> usize {
    sim.host.states().filter(|state| state.fields()["kind"] == "item").count()
}

#[test]
fn what_a_guest_without_spawn_gives_a_mob_is_not_dropped_however_it_dies() {
    let diamonds = json!({"item": "diamond", "amount": 64});
    for gift in [
        json!(["give", "babe", "diamond", 64]),
        json!(["set", "babe", "inventory", {"diamond": 64}]),
        json!(["attempt", "babe", "trade", null, diamonds]),
        json!(["attempt", "babe", "pick-up", null, diamonds]),
    ] {
        for death in [json!(["set", "babe", "health", 0]), json!(["sink", "babe"])] {
            for (denied, dropped) in [(&[Grant::Spawn][..], 0), (&[], 1)] {
                let mut sim = with_a_pig(denied);
                assert_done(&mut sim, gift.clone());
                assert_eq!(sim.get("babe", "inventory"), json!({"diamond": 64}));
                assert_done(&mut sim, death.clone());
                sim.wait(80);
                assert!(!sim.exists("babe"));
                assert_eq!(sim.events().count(json!({"event": "spawn", "kind": "item"})), dropped, "{gift} {death}");
            }
        }
    }
}

#[test]
fn such_a_gift_is_not_dropped_once_the_guest_has_gone_either() {
    let mut sim = with_a_pig(&[Grant::Spawn]);
    assert_done(&mut sim, json!(["give", "babe", "diamond", 64]));
    let mut sim = restored(&sim, &[], &[]);
    sim.set("babe", json!({"health": 0}));
    assert_eq!(items_lying(&sim), 0);
}

#[test]
fn a_mob_that_has_used_such_a_gift_up_drops_what_it_gets_later() {
    let mut sim = with_a_pig(&[Grant::Spawn]);
    assert_done(&mut sim, json!(["give", "babe", "diamond", 1]));
    assert_done(&mut sim, json!(["give", "babe", "diamond", -1]));
    sim.set("babe", json!({"inventory": {"bone": 2}}));
    assert_done(&mut sim, json!(["give", "babe", "bone", -1]));
    sim.set("babe", json!({"health": 0}));
    assert_eq!(items_lying(&sim), 1);
}

#[test]
fn changing_or_adding_to_a_dropped_item_needs_spawn() {
    let mut sim = with_a_pig(&[Grant::Spawn]);
    sim.spawn("pile", "item", NEAR_ANA, json!({"item": "stick", "count": 2}));
    assert_needs(&mut sim, json!(["set", "pile", "item", "diamond"]), "spawn");
    assert_needs(&mut sim, json!(["set", "pile", "count", 64]), "spawn");
    assert_done(&mut sim, json!(["set", "pile", "count", 1]));
}

#[test]
fn transforming_a_mob_needs_spawn() {
    let transform = json!(["attempt", "babe", "transform", null, {"into": "creeper"}]);
    let mut sim = with_a_pig(&[Grant::Spawn]);
    assert_needs(&mut sim, transform.clone(), "spawn");
    sim.host.set_limits("aaa", denying(&[]));
    assert_done(&mut sim, transform);
    assert_eq!(sim.get("babe", "kind"), "creeper");
}

#[test]
fn a_species_from_a_guest_without_spawn_has_no_habit_that_reaches_past_the_mob() {
    let habits = json!([
        {"habit": "hit", "damage": 1}, {"habit": "shoot", "projectile": "arrow"}, {"habit": "trail", "block": "snow"},
        {"habit": "drop", "item": "diamond", "every": 2}, {"habit": "break"}, {"habit": "pick_up"},
        {"habit": "transform", "into": "creeper", "when": "always", "after": 20},
    ]);
    let species = json!({"imp": {"habits": habits}, "bomb": {"like": "creeper"}, "pig": {"habits": habits}});
    let breeder = COMPILER.compile(&bare(&json!({"grants": ["spawn"], "species": species}))).unwrap();
    let attempts = |sim: &mut Sim, kind: &str| {
        sim.spawn("mob", kind, NEAR_ANA, json!({}));
        sim.wait(40);
        sim.events().count(json!({"event": "attempt", "who": "mob"}))
    };
    for kind in ["imp", "bomb", "pig"] {
        assert_ne!(attempts(&mut home(&[&breeder], &[]), kind), 0, "{kind}");
        assert_eq!(attempts(&mut home(&[&breeder], &[Grant::Spawn]), kind), 0, "{kind}");
        let mut sim = home(&[&breeder], &[]);
        sim.host.set_limits("aaa", denying(&[Grant::Spawn]));
        assert_eq!(attempts(&mut sim, kind), 0, "{kind}");
    }
}

#[test]
fn taking_the_id_of_anothers_entity_in_an_unloaded_chunk_needs_entities() {
    let mut sim = with_a_pig(&[]);
    sim.spawn("far", "wolf", [200.5, 0.0, 0.5], json!({}));
    sim.act(json!({"do": "chunk", "at": [200, 0, 0], "loaded": false}));
    assert!(tell(&mut sim, "aaa", json!(["spawn", "far", "cow"])).contains("already an entity"));
    sim.act(json!({"do": "chunk", "at": [200, 0, 0], "loaded": true}));
    assert_eq!(sim.get("far", "kind"), "wolf");
}
