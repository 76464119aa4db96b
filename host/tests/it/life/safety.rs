//! A pet keeps itself alive, whatever it has been told.

use proptest::prelude::*;

use super::*;

const KINDS: [&str; 7] = ["wolf", "cat", "rabbit", "chicken", "parrot", "cow", "horse"];
const ORDERS: [&str; 4] = ["roam", "follow", "stay", "tied"];

fn told(kind: &str, order: &str) -> Sim {
    let mut sim = with_pet(kind, if order == "tied" { json!({}) } else { json!({"order": order}) });
    if order == "tied" {
        sim.put_down("oak_fence", [0, 0, -2]);
        sim.set(PET, json!({"tied_to": floor([0, 0, -2])}));
    }
    sim
}

fn cell_of_pet(sim: &Sim) -> [i32; 3] {
    sim.at(PET).map(|coordinate| coordinate.floor() as i32)
}

fn dig_lake(sim: &mut Sim) {
    sim.fill("water", [4, -8, -8], [20, -1, 8]);
}

#[test]
fn it_gets_clear_of_fire_lava_or_a_block_unhurt_on_whichever_tick_that_comes() {
    for (index, (kind, order)) in KINDS.iter().flat_map(|kind| ORDERS.map(|order| (kind, order))).enumerate() {
        for (block, depth) in [("fire", 0), ("lava", 0), ("lava", 1), ("stone", 0)] {
            let mut sim = told(kind, order);
            sim.set("ana", json!({"sneaking": true}));
            sim.wait(2 * SECOND + index as u64);
            let ([x, y, z], health) = (cell_of_pet(&sim), sim.number(PET, "health"));
            sim.fill(block, [x, y - depth, z], [x, y - depth, z]);
            sim.after(12);
            assert_eq!(sim.number(PET, "health"), health, "{kind} {order} {block} {depth}");
            let can_hover = *kind == "parrot" && depth == 1;
            assert!(can_hover || cell_of_pet(&sim) != [x, y, z], "{kind} {order} {block} {depth}");
            assert_eq!(sim.get(PET, "tied_to").is_null(), order != "tied");
        }
    }
}

#[test]
fn it_goes_back_to_its_place_only_when_that_is_safe() {
    let mut sim = told("wolf", "stay");
    sim.wait(SECOND);
    sim.fill("fire", [-2, 0, -2], [2, 0, 2]);
    assert_eq!(sim.after(1).column(json!({"event": "activity"}), "why")[0], "it is getting clear of a fire");
    assert!(sim.watch(30 * SECOND, |sim| distance(sim.at(PET), ORIGIN)).iter().all(|apart| *apart > 2.7));
    assert_eq!(sim.get(PET, "burning"), false);
    sim.fill("air", [-2, 0, -2], [2, 0, 2]);
    sim.wait(4 * SECOND);
    assert!(distance(sim.at(PET), ORIGIN) < 0.5);
}

#[test]
fn no_one_keeps_it_from_its_place_who_is_hidden_offline_or_only_near() {
    for (attributes, x) in [(json!({"vanished": true}), 0.5), (json!({"online": false}), 0.5), (json!({}), 1.7)] {
        let mut sim = told("wolf", "stay");
        sim.wait(SECOND);
        sim.put_down("fire", [0, 0, 0]);
        sim.wait(SECOND);
        sim.put_down("air", [0, 0, 0]);
        sim.spawn("bo", "player", [x, 0.0, 0.5], attributes.clone());
        sim.wait(4 * SECOND);
        assert!(distance(sim.at(PET), ORIGIN) < 0.5, "{attributes}");
    }
}

#[test]
fn it_slips_its_lead_if_nowhere_within_reach_is_safe() {
    let mut sim = told("cow", "tied");
    sim.act(json!({"do": "teleport", "who": "ana", "to": [40, 0, 0]}));
    sim.wait(SECOND);
    sim.fill("fire", [-8, 0, -1], [8, 0, 8]);
    sim.fill("fire", [-8, 0, -9], [8, 0, -3]);
    for x in [-8, 1] {
        sim.fill("fire", [x, 0, -2], [x + 7, 0, -2]);
    }
    sim.wait(15 * SECOND);
    assert!(sim.get(PET, "tied_to").is_null() && distance(sim.at(PET), ORIGIN) > 8.0);
}

#[test]
fn it_jumps_off_a_burning_ledge_and_swims_out_of_deep_lava() {
    let mut sim = yard();
    sim.fill("stone", [-1, 0, -1], [1, 4, 1]);
    sim.adopt(PET, "wolf", [0.5, 5.0, 0.5], json!({"order": "stay"}));
    sim.adopt("rex", "wolf", floor([20, 0, 0]), json!({"order": "stay"}));
    sim.wait(SECOND);
    sim.fill("fire", [-1, 5, -1], [1, 5, 1]);
    sim.fill("lava", [18, -3, -2], [22, -1, 2]);
    sim.wait(30 * SECOND);
    assert!([PET, "rex"].iter().all(|id| sim.at(id)[1] == 0.0 && sim.number(id, "health") >= 14.0));
}

#[test]
fn it_squeezes_out_of_a_heap_but_stays_in_a_room_that_is_built_round_it() {
    let mut sim = told("wolf", "stay");
    sim.wait(SECOND);
    sim.build_room();
    sim.wait(SECOND);
    assert_eq!(sim.at(PET), ORIGIN);
    sim.fill("sand", [-3, 0, -3], [3, 2, 3]);
    sim.wait(2 * SECOND);
    assert_eq!(sim.at(PET), [0.5, 4.0, 0.5]);
}

#[test]
fn it_rolls_to_put_out_its_coat() {
    let mut sim = told("rabbit", "stay");
    sim.wait(SECOND);
    sim.act(json!({"do": "attempt", "what": "ignite", "target": PET}));
    assert_eq!(sim.after(10).deeds(PET), ["tumble"]);
    assert!(sim.get(PET, "burning") == false && sim.number(PET, "health") >= 2.0);
}

#[test]
fn it_comes_up_from_the_deep_and_out_from_under_a_roof() {
    for kind in KINDS {
        let mut sim = yard();
        sim.fill("water", [4, -40, -8], [20, -1, 8]);
        sim.fill("ice", [4, -1, -8], [12, -1, 8]);
        sim.adopt("deep", kind, [16.5, -40.0, 0.5], json!({"order": "stay"}));
        sim.adopt("roofed", kind, [9.5, -4.0, 0.5], json!({"order": "stay"}));
        assert_eq!(sim.after(60).count(json!({"cause": "drowning"})), 0, "{kind}");
        assert!(sim.at("roofed")[0] > 13.0 || sim.at("roofed")[1] >= 0.0, "{kind}");
    }
}

#[test]
fn it_neither_snaps_nor_rides_under_water() {
    let mut sim = yard();
    dig_lake(&mut sim);
    sim.set("ana", json!({"mode": "creative"}));
    sim.adopt("polly", "parrot", ORIGIN, json!({"order": "follow"}));
    sim.adopt("rex", "wolf", [-60.5, 0.0, 0.5], json!({"order": "stay"}));
    sim.until("polly", "shoulder", 5);
    sim.act(json!({"do": "fly", "who": "ana", "to": [12.5, -7, 0.5]}));
    sim.wait(5 * SECOND);
    sim.set("rex", json!({"order": "follow"}));
    let lowest = sim.watch(60 * SECOND, |sim| sim.at("rex")[1].min(sim.at("polly")[1])).into_iter().fold(0.0, f64::min);
    assert_eq!(lowest, -1.0);
    assert!(sim.apart("rex", "ana") < 8.0);
}

#[test]
fn it_passes_over_a_bowl_or_a_bed_that_is_under_water_and_takes_no_short_cut_there() {
    let mut sim = with_pet("wolf", json!({"hunger": 10, "energy": 10}));
    sim.fill("water", [2, -3, -1], [4, -1, 1]);
    sim.full_bowl("food_bowl", [3, -3, 0]);
    sim.put_down("pet_bed", [2, -3, 0]);
    // The only way to this one is under a wall.
    sim.fill("glass", [4, 0, -3], [8, 3, 3]);
    sim.fill("water", [5, -3, 0], [5, -1, 0]);
    sim.fill("air", [5, 0, 0], [7, 1, 0]);
    sim.put_down("glass", [4, -1, 0]);
    sim.full_bowl("food_bowl", [7, 0, 0]);
    sim.until(PET, "sleep", 10);
    assert_eq!((sim.at(PET), sim.status(PET)["cannot"].clone()), (ORIGIN, json!(["eat"])));
}

#[test]
fn a_sleeper_whose_place_floods_moves_to_dry_land() {
    let mut sim = with_pet("cow", json!({"energy": 5}));
    sim.until(PET, "sleep", 5);
    sim.fill("water", [-2, 0, -2], [2, 0, 2]);
    sim.wait(SECOND);
    sim.until(PET, "sleep", 10);
    assert!(distance(sim.at(PET), ORIGIN) >= 3.0);
}

#[test]
fn a_borrowed_pet_is_called_back_from_danger() {
    let mut sim = told("wolf", "roam");
    sim.wait(SECOND);
    sim.host
        .load(modder(json!({"name": "m", "grants": ["entities"]}), json!([{"borrow": [PET, 100]}])), json!({}))
        .unwrap();
    assert_eq!(sim.status(PET)["lent"], true);
    sim.fill("water", [-2, 0, -2], [2, 2, 2]);
    assert_eq!(sim.after(30).count(json!({"cause": "drowning", "target": PET})), 0);
}

const STREWN: [(&str, i32, i32); 14] = [
    ("water", -1, -1),
    ("water", -5, -1),
    ("water", -1, 2),
    ("fire", 0, 0),
    ("lava", -1, -1),
    ("lava", -3, -1),
    ("air", -2, -1),
    ("air", -30, -1),
    ("stone", 0, 0),
    ("stone", 0, 5),
    ("oak_slab", 0, 0),
    ("red_carpet", 0, 0),
    ("dirt_path", -1, -1),
    ("cobblestone_wall", 0, 0),
];

/// Something that happens in the course of a run.
#[derive(Clone, Debug)]
enum Happening {
    OwnerFlies([i32; 3]),
    /// To a flooded cave, in this world or another.
    OwnerVisitsCave(&'static str),
    /// The block, on the pet, with room to stand on one side.
    Falls(&'static str),
    Need(&'static str),
}

fn happenings() -> impl Strategy<Value = Happening> {
    prop_oneof![
        3 => [-14..14, -5..6, -14..14].prop_map(Happening::OwnerFlies),
        1 => prop::sample::select(&["overworld", "nether"][..]).prop_map(Happening::OwnerVisitsCave),
        2 => prop::sample::select(&["fire", "lava", "stone", "water", "oak_slab"][..]).prop_map(Happening::Falls),
        1 => prop::sample::select(&["hunger", "energy"][..]).prop_map(Happening::Need),
    ]
}

fn drop_on_pet(sim: &mut Sim, block: &str) {
    let [x, y, z] = cell_of_pet(sim);
    sim.fill("air", [x + 1, y, z - 1], [x + 3, y + 40, z + 1]);
    sim.fill("stone", [x - 1, y - 1, z - 1], [x + 3, y - 1, z + 1]);
    sim.fill("air", [x - 1, y, z - 1], [x, y + 2, z + 1]);
    sim.fill(block, [x, y, z], [x, y + i32::from(block == "water"), z]);
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn no_pet_that_has_a_way_out_dies_among_water_fire_lava_cliffs_and_slabs(
        kind in prop::sample::select(&KINDS[..]),
        order in prop::sample::select(&ORDERS[..]),
        strewn in prop::collection::vec((prop::sample::select(&STREWN[..]), [-12..12, -12..12], [0..4, 0..4]), 10..50),
        happenings in prop::collection::vec((happenings(), 40..200_u64), 12),
    ) {
        let mut sim = told(kind, order);
        sim.set("ana", json!({"mode": "creative"}));
        for (index, ((block, low, high), [x, z], [east, south])) in strewn.into_iter().enumerate() {
            sim.fill(block, [x, low, z], [x + east, high, z + south]);
            if index % 5 == 0 {
                sim.full_bowl("food_bowl", [x, low.max(-5), z]);
                sim.put_down("pet_bed", [x + east, high, z + south]);
            }
        }
        sim.fill("grass", [-1, -1, -1], [1, -1, 1]);
        sim.fill("air", [-1, 0, -1], [1, 5, 1]);
        for (happening, ticks) in happenings {
            // It is fed between one mishap and the next.
            sim.act(json!({"do": "attempt", "what": "feed", "target": PET, "amount": 100}));
            match happening {
                Happening::OwnerFlies(to) => sim.act(json!({"do": "fly", "who": "ana", "to": floor(to), "speed": 6})),
                Happening::OwnerVisitsCave(world) => {
                    sim.act(json!({"do": "place", "block": "water", "at": [95, -25, -5], "to": [105, -20, 5], "world": world}));
                    sim.act(json!({"do": "teleport", "who": "ana", "to": [100.5, -25, 0.5], "world": world}));
                    sim.wait(30 * SECOND);
                    sim.act(json!({"do": "teleport", "who": "ana", "to": ORIGIN, "world": "overworld"}));
                }
                Happening::Falls(block) => drop_on_pet(&mut sim, block),
                Happening::Need(need) => sim.set(PET, json!({need: 5})),
            }
            sim.wait(ticks);
            let trace = sim.after(0);
            prop_assert!(sim.exists(PET), "{:?}", trace.all(json!({"id": PET})).iter().rev().take(6).collect::<Vec<_>>());
        }
        sim.wait(40 * SECOND);
        prop_assert!(sim.exists(PET), "{:?}", sim.events().all(json!({"event": "petwright:died"})));
    }
}
