//! Intents given in batches, and the other choices that make a tick quick.

use crate::guests::{heard, obey, stage};
use crate::support::*;

/// A puppet that drives three cows, but not the pig.
fn farm() -> Sim {
    let mut sim = stage(json!([{"name": "farmer", "claim": [{"kind": "cow"}, 1]}]));
    for (id, kind, x) in [("a", "cow", 0.5), ("b", "cow", 4.5), ("c", "cow", 8.5), ("pig", "pig", 12.5)] {
        sim.spawn(id, kind, [x, 0.0, 0.5], json!({}));
    }
    sim.events();
    sim
}

fn steer(sim: &mut Sim, how: &str, intents: &Value, times: usize) -> Result<Value, petwright::Error> {
    obey(sim, "farmer", json!([{"steer": {"how": how, "intents": intents, "times": times}}]))
}

#[test]
fn a_batch_does_and_refuses_what_single_calls_would_in_the_same_order() {
    let intents = json!([
        ["a", {"go": [[0.5, 0, 9.5], 6, 2]}],
        ["pig", {"place": [[0, 0, 0], 0]}],
        ["b", {"go": [[4.5, 0, 9.5], 5, 0]}],
        ["b", "halt"],
        ["b", {"look": [9, 0, 0.5]}],
        ["a", {"go": [[0.5, 0, -9.5], -1, 0]}],
        ["c", {"place": [[20.5, 0, 3.5], 45]}],
    ]);
    // Enough for the SDK to split them.
    let times = 100;
    let [singly, batched] = ["singly", "batched"].map(|how| {
        let mut sim = farm();
        let refused = steer(&mut sim, how, &intents, times).unwrap();
        let places = sim.watch(40, |sim| ["a", "b", "c", "pig"].map(|id| (sim.at(id), sim.number(id, "yaw"))));
        (refused, places, heard(&mut sim))
    });
    assert!(singly == batched);

    let (refused, places, heard) = batched;
    assert_eq!(refused.as_array().unwrap().len(), 2 * times);
    assert_eq!(refused[0], json!(["pig", "the guest doesn't drive `pig`"]));
    assert!(refused[1][0] == "a" && refused[1][1].as_str().unwrap().contains("speed"), "{}", refused[1]);
    let [a, b, c, pig] = places[39];
    assert!((7.0..8.5).contains(&a.0[2]), "{a:?}");
    assert_eq!([b, c, pig], [([4.5, 0.0, 0.5], -90.0), ([20.5, 0.0, 3.5], 45.0), ([12.5, 0.0, 0.5], 0.0)]);
    assert_eq!(heard, ["farmer arrived a"]);
}

#[test]
fn a_batch_that_is_dropped_is_done_and_its_refusals_are_logged() {
    let mut sim = farm();
    steer(&mut sim, "dropped", &json!([["pig", "halt"], ["a", {"place": [[1, 0, 2], 0]}]]), 1).unwrap();
    assert_eq!(sim.at("a"), [1.0, 0.0, 2.0]);
    assert_eq!(sim.events().column(json!({"level": "error"}), "text"), json!(["the guest doesn't drive `pig`"]));
}

#[test]
fn each_intent_in_a_batch_costs_fuel() {
    let mut sim = farm();
    sim.ration("farmer", Some(3_000_000));
    // The guest's own work is the same for both, and the host charges more for a look.
    assert_eq!(steer(&mut sim, "batched", &json!([["a", "halt"]]), 11_000).unwrap(), json!([]));
    assert_fails(steer(&mut sim, "batched", &json!([["a", {"look": [0, 0, 0]}]]), 11_000), "fuel limit");
}

#[test]
fn a_malformed_batch_moves_nothing() {
    let mut sim = Sim::new([(COMPILER.open(wasm_of("rogue")).unwrap(), json!({"do": "bad batches"}))]);
    let told = json!([
        ["an intent is 56 bytes, so 64 bytes end with part of one"],
        ["the guest `rogue` is over its limit of 4096 intents in a batch"],
        ["0 invalid", "1 invalid", "2 invalid"],
        ["0 gone", "1 gone", "2 gone", "3 gone"],
        ["0 invalid", "1 invalid", "2 invalid"],
        [],
    ]);
    assert_eq!(sim.call("rogue", "go", Value::Null).unwrap(), told);
    sim.wait(5);
    assert_eq!(sim.at("minion"), [900.5, 0.0, 900.5]);
}

#[test]
fn a_long_table_keeps_its_rows_together_as_it_shrinks() {
    let mut sim = stage(json!([{"name": "farmer", "claim": [{"kind": "cow"}, 1]}]));
    sim.spawn("ana", "player", [0.0, 0.0, 9.0], json!({"sneaking": true}));
    let (at, has_owner) = (|cow: u32| [cow * 2, 0, 0], |cow: u32| cow.is_multiple_of(3));
    for cow in 0..150 {
        sim.spawn(
            &format!("c{cow}"),
            "cow",
            at(cow).map(f64::from),
            json!({"health": 7, "owner": has_owner(cow).then_some("ana")}),
        );
    }
    obey(&mut sim, "farmer", json!(["report_ticks"])).unwrap();
    for first in 0..2 {
        sim.wait(1);
        let row = |cow| json!([format!("c{cow}"), at(cow), 7, has_owner(cow).then_some(([0, 0, 9], true))]);
        assert_eq!(sim.events().column(json!({"what": "tick"}), "about")[0], Value::from_iter((first..150).map(row)));
        sim.act(json!({"do": "remove", "who": format!("c{first}")}));
    }
}

/// Ticks once, and returns the entities in the farmer's table.
fn next_rows(sim: &mut Sim) -> Value {
    sim.events();
    sim.wait(1);
    sim.events().column(json!({"what": "tick"}), "about")[0]
        .as_array()
        .unwrap()
        .iter()
        .map(|row| row[0].clone())
        .collect()
}

#[test]
fn a_skipped_entity_has_no_row_until_its_tick() {
    let mut sim = farm();
    obey(&mut sim, "farmer", json!(["report_ticks", {"skip": ["a", 3]}, {"skip": ["b", 99]}])).unwrap();
    assert_eq!([(); 3].map(|()| next_rows(&mut sim)), [json!(["c"]), json!(["c"]), json!(["a", "c"])]);
    obey(&mut sim, "farmer", json!([{"skip": ["b", 0]}])).unwrap();
    assert_eq!(next_rows(&mut sim), json!(["a", "b", "c"]));
    assert_fails(obey(&mut sim, "farmer", json!([{"skip": ["pig", 9]}])), "doesn't drive `pig`");
}

#[test]
fn a_skip_ends_with_the_instance_that_asked_for_it_and_with_the_entity() {
    let mut sim = farm();
    obey(&mut sim, "farmer", json!(["report_ticks", {"skip": ["a", 99]}, {"skip": ["b", 99]}])).unwrap();
    sim.act(json!({"do": "remove", "who": "a"}));
    sim.spawn("heir", "cow", [0.5, 0.0, 0.5], json!({}));
    assert_eq!(next_rows(&mut sim), json!(["heir", "c"]));
    obey(&mut sim, "farmer", json!([{"panic": "moo"}])).unwrap_err();
    obey(&mut sim, "farmer", json!(["report_ticks"])).unwrap();
    assert_eq!(next_rows(&mut sim), json!(["heir", "b", "c"]));
}

/// The host takes a long straight leg without looking up, unless something changes.
#[test]
fn an_entity_in_mid_stride_heeds_a_new_wall_a_new_lead_and_a_lost_floor() {
    let mut sim = farm();
    obey(&mut sim, "farmer", json!([{"go": ["a", [0.5, 0, 40.5]]}, {"go": ["b", [4.5, 0, 40.5]]}])).unwrap();
    sim.wait(20);
    assert_eq!([sim.at("a"), sim.at("b")], [[0.5, 0.0, 5.5], [4.5, 0.0, 5.5]]);
    sim.set("b", json!({"tied_to": [4.5, 0, 5.5]}));
    sim.wait(40);
    assert_eq!(sim.at("b"), [4.5, 0.0, 11.5]);

    sim.fill("stone", [-1, 0, 18], [1, 2, 18]);
    sim.fill("air", [7, -2, -1], [9, -1, 1]);
    let way = sim.watch(120, |sim| sim.at("a"));
    assert!(
        way.iter().all(|[x, _, z]| !(18.0..19.0).contains(z) || !(-1.0..2.0).contains(x)),
        "it went through the wall"
    );
    assert_eq!([sim.at("a"), sim.at("c")], [[0.5, 0.0, 40.5], [8.5, -2.0, 0.5]]);
}

#[test]
fn living_pets_in_a_crowd_take_their_turns_on_different_ticks_and_none_misses_one() {
    let mut sim = Sim::new([(built_in("life"), json!({}))]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    let pets: Vec<_> = (0..400).map(|n| format!("pet{n}")).collect();
    pets.iter().for_each(|pet| sim.spawn(pet, "rabbit", [2.5, 0.0, 0.5], json!({"owner": "ana", "order": "stay"})));
    sim.wait(20);
    let hungers = |sim: &Sim| pets.iter().map(|pet| sim.number(pet, "hunger")).collect::<Vec<_>>();
    let history = sim.watch(21, hungers);
    let changed = history.windows(2).map(|pair| pair[0].iter().zip(&pair[1]).filter(|(was, is)| was != is).count());
    let changed: Vec<_> = changed.collect();
    assert!(
        changed.iter().sum::<usize>() == 400 && changed.iter().all(|count| (10..=40).contains(count)),
        "{changed:?}"
    );
}

/// Other processors make the canonical NaN anyway.
#[test]
#[cfg(target_arch = "x86_64")]
fn nans_are_canonical_unless_the_embedder_says_otherwise() {
    let bytes = bytes_playing("puppet", &json!({"name": "p"}));
    let bits = [COMPILER.clone(), COMPILER.clone().without_canonical_nans().unwrap()].map(|compiler| {
        obey(&mut Sim::new([(compiler.compile(&bytes).unwrap(), json!({}))]), "p", json!(["make_nan"])).unwrap()
    });
    assert_eq!(bits, [0x7ff8_u64 << 48, 0xfff8 << 48]);
}
