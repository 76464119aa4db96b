//! Whatever happens to a household, in whatever order, the guest copes and the pets carry on.

use proptest::prelude::*;

use super::*;

const KINDS: [&str; 8] = ["wolf", "fox", "cat", "cat", "parrot", "bee", "camel", "happy_ghast"];
const BLOCKS: &str = "air stone water fence door trough pet_bed bird_perch cat_tree litter_box pee_pad pet_mess";
const ITEMS: [Option<&str>; 5] = [None, Some("lead"), Some("pet_whistle"), Some("shovel"), Some("water_bucket")];

/// An action, made from a few small numbers.
fn upset(what: usize, pet: usize, pick: usize, cell: [i32; 3]) -> Value {
    let (pet, at) = (format!("pet{pet}"), floor(cell));
    let set = |who: &str, to: Value| json!({"do": "set", "who": who, "to": to});
    let world = if pick == 0 { "nether" } else { "overworld" };
    match what {
        0..=3 => json!({"do": "place", "block": words(BLOCKS)[pick], "at": cell}),
        4 => set(&pet, json!({"hunger": 5, "thirst": 5, "bladder": 9 * pick})),
        5 => set(&pet, json!({"energy": 5})),
        6 => set(&pet, json!({"rest_spot": at, "scale": 20 + 30 * pick})),
        7 => set("ana", json!({"holding": ITEMS[pick % ITEMS.len()], "sleeping": pick > 8, "sneaking": pick == 5})),
        8 | 9 => json!({"do": "use", "who": "ana", "on": pet, "hold": (pick < 3).then_some(pick < 2)}),
        10 => json!({"do": "use", "who": "ana", "on": cell}),
        11 => json!({"do": "walk", "who": "ana", "to": [at[0] * 4.0, 0, at[2] * 4.0]}),
        12 => json!({"do": "teleport", "who": if pick < 6 { "ana" } else { &pet }, "to": at, "world": world}),
        13 => json!({"do": "chunk", "at": at, "loaded": pick > 3}),
        14 => json!({"do": "world", "time": 2000 * pick}),
        15 => json!({"do": "attempt", "what": if pick < 6 { "damage" } else { "push" }, "target": pet, "amount": 1}),
        _ if pick < 2 => json!({"do": "restart", "crash": pick == 0}),
        _ => json!({"do": "join", "who": "ana"}),
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn no_run_of_upsets_troubles_the_guest_or_leaves_a_pet_stuck(
        upsets in prop::collection::vec((0..17_usize, 0..KINDS.len(), 0..12_usize, [-5..5, 0..2, -5..5], 0..60_u64), 150),
    ) {
        let mut sim = yard();
        sim.host.load(built_in("petting"), json!({})).unwrap();
        for (index, kind) in KINDS.into_iter().enumerate() {
            sim.adopt(&format!("pet{index}"), kind, ORIGIN, json!({"baby": kind == "cat", "health": 1000}));
        }
        for (what, pet, pick, cell, ticks) in upsets {
            // Many can't be done just then, as when Ana is offline.
            let _ = sim.try_act(upset(what, pet, pick, cell));
            sim.wait(ticks);
        }
        let trace = sim.events();
        prop_assert_eq!(trace.all(json!({"event": "log", "guest": "life"})), Vec::<&Value>::new());
        prop_assert_eq!(trace.count(json!({"state": "faulted"})), 0);

        sim.act(json!({"do": "quit", "who": "ana"}));
        for pet in (0..KINDS.len()).map(|index| format!("pet{index}")) {
            if sim.exists(&pet) {
                sim.full_bowl("trough", [200, 0, 4]);
                sim.act(json!({"do": "teleport", "who": pet, "to": [200, 0, 0], "world": "overworld"}));
                sim.set(&pet, json!({"hunger": 5, "thirst": 100, "bladder": 0, "tied_to": null, "rest_spot": null}));
                sim.until(&pet, "eat", 10);
            }
        }
    }
}
