use super::*;

fn tap(sim: &mut Sim, target: &str) -> Value {
    sim.wait(SECOND);
    sim.call("petting", "ApplyPet", json!([2, "ana", target])).unwrap()["code"].clone()
}

#[test]
fn it_is_pettable_once_the_engine_loads_and_for_as_long_as_its_guest_is_loaded() {
    let mut sim = ember(json!({}));
    sim.wait(SECOND);
    sim.host.load(built_in("petting"), json!({})).unwrap();
    assert_eq!(tap(&mut sim, PET), "Applied");
    for upset in UPSETS {
        upset(&mut sim);
        assert_eq!(tap(&mut sim, PET), "Applied");
    }
    sim.host.unload("lavae").unwrap();
    assert_eq!(tap(&mut sim, PET), "RejectedRegistry");
    clean_events(&mut sim);
}

#[test]
fn an_empty_handed_click_in_range_pets_it_and_one_with_an_item_does_not() {
    for (ana, away, taps) in [(json!({}), 2.0, 1), (json!({}), 4.0, 0), (json!({"holding": "ash"}), 2.0, 0)] {
        let mut sim = ember(json!({}));
        sim.host.load(built_in("petting"), json!({})).unwrap();
        sim.set("ana", ana);
        move_ana(&mut sim, east(away));
        sim.act(json!({"do": "use", "who": "ana", "on": PET}));
        assert_eq!(clean_events(&mut sim).count(json!({"event": "pet-start", "target": PET, "mode": "Tap"})), taps);
    }
}

#[test]
fn it_carries_on_when_the_engine_is_unloaded() {
    let mut sim = ember(json!({"hunger": 50}));
    sim.host.load(built_in("petting"), json!({})).unwrap();
    assert_eq!(tap(&mut sim, PET), "Applied");
    sim.host.unload("petting").unwrap();
    sim.set("ana", json!({"holding": "ash"}));
    sim.act(json!({"do": "use", "who": "ana", "on": PET}));
    sim.wait(2 * SECOND);
    assert_eq!(sim.get(PET, "status"), "CONTENT");
    clean_events(&mut sim);
}

#[test]
fn a_cosmetic_lavae_still_refuses_a_tap() {
    let mut sim = Sim::new(["lavae", "pets", "petting"].map(|name| (built_in(name), json!({}))));
    sim.spawn("ana", "player", HOME, json!({"permissions": ["petwright.pet.*"]}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "lavae"})).unwrap();
    assert_eq!(tap(&mut sim, "ana/pet"), "RejectedCancelled");
}
