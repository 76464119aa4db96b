//! The grant `claim`, and which entities are a guest's own.

use super::*;

/// It claims everything, and has a species that guests take for a wolf.
fn grabber(name: &str) -> Plugin {
    let species = json!({"imp": {"like": "wolf"}, "aaa:elf": {}});
    meddler(json!({"name": name, "grants": ["spawn"], "species": species, "claims": claim_on(json!({}))}))
}

#[test]
fn without_claim_a_guest_drives_only_its_own_species_and_spawning() {
    let mut sim = home(&[&grabber("aaa")], &[Grant::Claim]);
    assert_eq!(warnings_of(&mut sim, "claim"), 1);
    sim.spawn("imp", "imp", NEAR_ANA, json!({"owner": "ana"}));
    assert_done(&mut sim, json!(["spawn", "stray", "wolf"]));
    assert_eq!(["rex", "imp", "stray"].map(|id| drives(&mut sim, "aaa", id)), [false, true, true]);
    assert_needs(&mut sim, json!(["remove", "rex"]), "entities");

    let mut sim = restored(&sim, &[&grabber("aaa")], &[Grant::Claim]);
    sim.host.reload(grabber("aaa")).unwrap();
    assert_eq!(["rex", "imp", "stray"].map(|id| drives(&mut sim, "aaa", id)), [false, true, true]);
}

#[test]
fn claim_is_held_unasked_and_follows_the_limits_of_a_running_guest() {
    let mut sim = home(&[&grabber("aaa")], &[]);
    assert!(drives(&mut sim, "aaa", "rex"));
    sim.host.set_limits("aaa", denying(&[Grant::Claim]));
    assert!(!drives(&mut sim, "aaa", "rex"));
    sim.host.set_limits("aaa", denying(&[]));
    assert_done(&mut sim, json!(["remove", "rex"]));
}

#[test]
fn declaring_a_species_that_is_there_already_does_not_make_it_the_guests_own() {
    let lavae = built_in("lavae").describe()["manifest"]["species"]["lavae"].clone();
    let copier = meddler(json!({"species": {"lavae": lavae, "wolf": {}, "corgi": {}}, "claims": claim_on(json!({}))}));
    let mut together = home(&[&copier], &[Grant::Claim]);
    let mut later = home(&[], &[]);
    for sim in [&mut together, &mut later] {
        sim.act(json!({"do": "declare", "species": {"corgi": {"like": "wolf"}}}));
        sim.spawn("ember", "lavae", NEAR_ANA, json!({}));
        sim.spawn("pip", "corgi", NEAR_ANA, json!({}));
        sim.host.unload("lavae").unwrap();
    }
    let mut after_a_restore = restored(&later, &[&copier], &[Grant::Claim]);
    load(&mut later, &copier, &[Grant::Claim]);
    for sim in [&mut together, &mut later, &mut after_a_restore] {
        assert_eq!(["rex", "ember", "pip"].map(|id| drives(sim, "aaa", id)), [false; 3]);
    }
}

#[test]
fn a_copier_takes_neither_a_species_that_is_in_use_nor_one_with_a_prefix() {
    let mut sim = home(&[&grabber("aaa")], &EVERY_GRANT);
    sim.spawn("imp", "imp", NEAR_ANA, json!({}));
    load(&mut sim, &grabber("a"), &EVERY_GRANT);
    sim.spawn("elf", "aaa:elf", NEAR_ANA, json!({}));
    assert_eq!(["imp", "elf"].map(|id| drives(&mut sim, "aaa", id)), [true; 2]);

    let mut sim = home(&[&grabber("aaa"), &grabber("a")], &EVERY_GRANT);
    sim.spawn("imp", "imp", NEAR_ANA, json!({}));
    sim.spawn("elf", "aaa:elf", NEAR_ANA, json!({}));
    assert_eq!(["imp", "elf"].map(|id| drives(&mut sim, "aaa", id)), [false, true]);
    assert_eq!(["imp", "elf"].map(|id| drives(&mut sim, "a", id)), [false; 2]);
}

#[test]
fn leases_and_guards_on_others_entities_end_when_entities_is_withheld() {
    let mut sim = home(&[&meddler(json!({"grants": ["entities"]}))], &[]);
    assert_done(&mut sim, json!(["borrow", "rex"]));
    assert_done(&mut sim, json!(["guard", "ana"]));
    sim.host.set_limits("aaa", denying(&[Grant::Entities]));
    assert!(!drives(&mut sim, "aaa", "rex"));
    sim.act(json!({"do": "attempt", "what": "damage", "target": "ana"}));
    assert_eq!(sim.get("ana", "health"), 19);
}

#[test]
fn a_claim_that_could_not_be_paid_for_is_tested_again() {
    let mut options = vec![json!({"id": "?"}); 100];
    options.push(json!({"kind": "pig"}));
    let mut sim = home(&[&meddler(json!({"claims": claim_on(json!({"any": options}))}))], &[]);
    sim.ration("aaa", Some(1000));
    sim.spawn("babe", "pig", NEAR_ANA, json!({}));
    sim.ration("aaa", None);
    sim.wait(1);
    assert!(drives(&mut sim, "aaa", "babe"));
}
