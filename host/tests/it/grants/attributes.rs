//! Declaring another guest's attribute is no way round `entities`.

use super::*;

fn percentage() -> Value {
    json!({"holds": {"type": "number", "min": 0, "max": 100, "default": 100}})
}

fn unload_those_with_hunger(sim: &mut Sim) {
    sim.host.unload("life").unwrap();
    sim.host.unload("lavae").unwrap();
}

fn sharer() -> Plugin {
    meddler(json!({
        "attributes": {"hunger": percentage(), "shine": percentage(), "aaa:mark": percentage()},
        "claims": claim_on(json!({"kind": "pig"})),
    }))
}

#[test]
fn a_shared_attribute_is_written_only_on_what_the_guest_drives_or_claims() {
    let borrower = meddler(json!({"name": "bbb", "grants": ["entities"], "attributes": {"hunger": percentage()}}));
    let mut sim = home(&[&sharer(), &borrower], &[]);
    sim.spawn("babe", "pig", NEAR_ANA, json!({}));
    assert_needs(&mut sim, json!(["set", "rex", "hunger", 0]), "entities");
    assert_done(&mut sim, json!(["set", "rex", "shine", 0]));
    assert_done(&mut sim, json!(["set", "babe", "hunger", 0]));

    assert_eq!(tell(&mut sim, "bbb", json!(["borrow", "babe"])), "done");
    assert!(!drives(&mut sim, "aaa", "babe"));
    assert_done(&mut sim, json!(["set", "babe", "hunger", 5]));
    assert_eq!(tell(&mut sim, "bbb", json!(["set", "rex", "hunger", 7])), "done");
}

#[test]
fn an_attribute_stays_shared_while_its_other_guest_is_away() {
    let mut sim = home(&[&sharer()], &[]);
    assert_done(&mut sim, json!(["set", "rex", "shine", 1]));
    unload_those_with_hunger(&mut sim);
    assert_needs(&mut sim, json!(["set", "rex", "hunger", 0]), "entities");

    let mut sim = restored(&sim, &[&sharer()], &[]);
    assert_needs(&mut sim, json!(["set", "rex", "hunger", 0]), "entities");
    assert_done(&mut sim, json!(["set", "rex", "shine", 2]));
}

#[test]
fn a_guest_keeps_an_attribute_with_its_prefix_whoever_else_declares_it() {
    let copier = meddler(json!({"name": "a", "attributes": {"aaa:mark": percentage(), "shine": percentage()}}));
    let mut sim = home(&[&sharer(), &copier], &[]);
    assert_done(&mut sim, json!(["set", "rex", "aaa:mark", 1]));
    assert!(tell(&mut sim, "a", json!(["set", "rex", "aaa:mark", 2])).contains("`entities`"));
    assert_needs(&mut sim, json!(["set", "rex", "shine", 1]), "entities");
    sim.host.unload("a").unwrap();
    assert_done(&mut sim, json!(["set", "rex", "shine", 1]));
}

#[test]
fn giving_an_absent_guests_attribute_another_type_needs_redefine() {
    let wiper = COMPILER.compile(&bare(&json!({"attributes": {"hunger": {"holds": {"type": "flag"}}}}))).unwrap();
    let mut sim = home(&[], &[]);
    unload_those_with_hunger(&mut sim);
    sim.host.set_limits("aaa", denying(&[Grant::Redefine]));
    assert_fails(sim.host.load(wiper.clone(), json!({})), "`redefine`");

    let builder = Host::builder().restore(sim.host.snapshot()).limits("aaa", denying(&[Grant::Redefine]));
    assert_fails(builder.guest(wiper, json!({})).build(), "`redefine`");
    sim.host.load(built_in("life"), json!({})).unwrap();
    assert_eq!(sim.get("rex", "hunger"), 80);
}
