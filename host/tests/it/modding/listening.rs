use super::*;

fn bell() -> petwright::Plugin {
    let events = json!({"rang": {"keys": ["id", "by"], "other": "by"}, "hummed": {"keys": ["id"]}});
    modder(json!({"name": "bell", "events": events}), json!([]))
}

#[test]
fn a_guest_hears_anothers_event_whichever_loads_first() {
    for is_first in [true, false] {
        let mut guests = [listener("emitted:life/activity", json!({"kind": "cat"})), built_in("life")];
        if !is_first {
            guests.reverse();
        }
        let mut sim = world_of([]);
        guests.into_iter().for_each(|guest| sim.host.load(guest, json!({})).unwrap());
        sim.spawn("tom", "cat", ORIGIN, json!({"owner": "ana", "energy": 0}));
        sim.spawn("rex", "wolf", [3.5, 0.0, 0.5], json!({"owner": "ana", "energy": 0}));
        sim.wait(100);
        let heard = told(&mut sim);
        assert!(heard.iter().all(|event| event["subject"] == "tom"), "{heard:?}");
        let last = &heard.last().unwrap()["details"];
        assert_eq!([&last["activity"], &last["why"]], ["sleep", "it is tired"]);
    }
}

#[test]
fn a_pat_is_heard_with_its_target_and_its_patter() {
    let mut sim = world_of([listener("emitted:Petting/pet-start", json!({})), built_in("life"), built_in("petting")]);
    sim.spawn("ana", "player", ORIGIN, json!({}));
    sim.spawn("tom", "cat", [1.5, 0.0, 0.5], json!({"owner": "ana"}));
    sim.act(json!({"do": "use", "who": "ana", "on": "tom"}));
    let [pat] = &told(&mut sim)[..] else { panic!() };
    assert_eq!([&pat["subject"], &pat["other"], &pat["details"]["mode"]], ["tom", "ana", "Tap"]);
}

#[test]
fn an_event_that_a_trap_undid_is_not_heard_and_one_with_no_subject_fits_only_the_empty_pattern() {
    let listens = json!([{"listen": ["emitted:bell/rang", {}]}, {"listen": ["emitted:bell/rang", {"kind": "cat"}]}]);
    let mut sim = world_of([bell(), modder(json!({"name": "ear"}), listens)]);
    sim.spawn("tom", "cat", ORIGIN, json!({}));
    let mut subscriptions_told_of = |orders: Value| {
        obey(&mut sim, "bell", orders).ok();
        told(&mut sim).iter().map(|event| event["subscription"].as_u64().unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(subscriptions_told_of(json!([{"emit": ["rang", {"id": "tom"}]}])), [0, 1]);
    assert_eq!(subscriptions_told_of(json!([{"emit": ["rang", {"id": "nobody"}]}, {"emit": ["rang", {}]}])), [0, 0]);
    assert!(subscriptions_told_of(json!([{"emit": ["hummed", {"id": "tom"}]}])).is_empty());
    assert!(subscriptions_told_of(json!([{"emit": ["rang", {"id": "tom"}]}, "panic"])).is_empty());
}

#[test]
fn listening_for_an_event_that_its_guest_lacks_is_warned_of_once_in_either_order() {
    for is_first in [true, false] {
        let mut guests = [listener("emitted:bell/rung", json!({})), bell()];
        if !is_first {
            guests.reverse();
        }
        let mut sim = world_of([]);
        guests.into_iter().for_each(|guest| sim.host.load(guest, json!({})).unwrap());
        let warnings = sim.events().column(json!({"event": "log", "guest": "ear"}), "text");
        assert_eq!(
            warnings,
            json!(["the guest `ear` listens to `bell` for an unknown event `rung`; did you mean `rang`?"])
        );
    }
    assert_fails(world_of([]).host.load(listener("emitted:rang", json!({})), json!({})), "emitted:<guest>/<event>");
    let misspelt = json!({"name": "a", "events": {"rang": {"keys": ["target"], "subject": "targt"}}});
    assert_fails(try_modder(misspelt, json!([])), "did you mean `target`?");
}

#[test]
fn only_the_provider_is_told_that_its_entries_changed() {
    let listens = || json!([{"listen": ["petwright:entries", {}]}]);
    let mut sim = world_of(["shop", "other", "seller"].map(|name| modder(json!({"name": name}), listens())));
    let guests_told = |sim: &mut Sim| sim.events().column(json!({"event": "heard"}), "guest");
    obey(&mut sim, "seller", json!([{"put": ["shop/stall", "a", 1]}, {"put": ["shop/stall", "b", 2]}])).unwrap();
    assert_eq!(guests_told(&mut sim), json!(["shop"]));
    sim.wait(5);
    assert_eq!(guests_told(&mut sim), json!([]));
    sim.host.unload("seller").unwrap();
    assert_eq!(guests_told(&mut sim), json!(["shop"]));
}
