use super::*;

const PLACE: [i32; 3] = [2, 0, -2];
const DOOR: [i32; 3] = [4, 0, 0];

fn shut_in(kind: &str, bladder: u32) -> Sim {
    let mut sim = with_pet(kind, json!({"bladder": bladder}));
    sim.build_room();
    sim
}

fn messes(trace: &Trace) -> Vec<&Value> {
    trace.all(json!({"block": "pet_mess", "guest": "life"}))
}

#[test]
fn four_kinds_have_a_bladder() {
    for (kinds, bladder) in [("cat ocelot wolf fox", json!(0)), ("cow parrot rabbit", Value::Null)] {
        for kind in words(kinds) {
            let mut sim = with_pet(kind, json!({}));
            assert_eq!(sim.get(PET, "bladder"), bladder, "{kind}");
            sim.after(5);
            assert_eq!(sim.get(PET, "bladder").as_f64().map(|level| level > 0.0), bladder.as_f64().map(|_| true));
        }
    }
}

#[test]
fn at_70_it_steps_into_its_box_or_onto_its_pad_and_squats() {
    for (kind, block, count) in [
        ("cat", "litter_box", "waste"),
        ("ocelot", "litter_box", "waste"),
        ("fox", "litter_box", "waste"),
        ("wolf", "pee_pad", "uses"),
    ] {
        let mut sim = yard_with(0, json!({"needs": {"bladder_rate": 0}}));
        sim.put_down(block, PLACE);
        sim.adopt(PET, kind, ORIGIN, json!({"bladder": 69.5}));
        assert!(!sim.after(5).deeds(PET).contains(&"toilet"));
        sim.set(PET, json!({"bladder": 70}));
        sim.until(PET, "toilet", 5);
        assert_eq!(
            (sim.at(PET), sim.get(PET, "pose"), sim.number(PET, "bladder")),
            (floor(PLACE), json!("squat"), 0.0)
        );
        let trace = sim.after(6);
        assert_eq!(trace.column(json!({"event": "block"}), count), json!([1]), "{kind}");
    }
}

#[test]
fn what_is_used_up_or_another_species_counts_as_none() {
    for (kind, block, state, outcome) in [
        ("cat", "litter_box", json!({"waste": 5}), "accident"),
        ("ocelot", "litter_box", json!({"litter": 0}), "accident"),
        ("cat", "pee_pad", json!({}), "accident"),
        ("wolf", "pee_pad", json!({"uses": 3}), "scratch-ground"),
        ("wolf", "litter_box", json!({}), "scratch-ground"),
        ("fox", "litter_box", json!({"waste": 5}), "scratch-ground"),
        ("fox", "pee_pad", json!({}), "scratch-ground"),
    ] {
        let mut sim = with_pet(kind, json!({"bladder": 95}));
        sim.furnish(block, PLACE, state);
        sim.until(PET, outcome, 25);
        assert_eq!(sim.after(0).count(json!({"block": block})), 1, "{kind} used the {block}");
    }
}

#[test]
fn a_litter_box_is_scooped_refilled_and_inspected() {
    for (state, item, changed, items) in [
        (json!({"waste": 2}), "shovel", Some((0, 2)), json!(["pet_waste_bag"])),
        (json!({"waste": 2, "litter": 0}), "shovel", Some((0, 0)), json!(["pet_waste_bag"])),
        (json!({}), "shovel", None, json!([])),
        (json!({"waste": 1, "litter": 0}), "cat_litter", Some((1, 3)), json!(["cat_litter"])),
        (json!({"litter": 2}), "sand", Some((0, 3)), json!(["sand"])),
        (json!({}), "sand", None, json!([])),
    ] {
        let mut sim = yard();
        sim.furnish("litter_box", PLACE, state);
        sim.events();
        sim.ana_uses(Some(item), json!(PLACE));
        let trace = sim.after(0);
        let states: Vec<_> =
            trace.all(json!({"event": "block"})).iter().map(|it| json!([it["waste"], it["litter"]])).collect();
        assert_eq!(
            (json!(states), trace.column(json!({"event": "item"}), "item")),
            (json!(Vec::from_iter(changed)), items)
        );
    }
    let mut sim = yard();
    sim.furnish("litter_box", PLACE, json!({"waste": 2}));
    sim.ana_uses(None, json!(PLACE));
    assert_eq!(sim.after(0).messages("life.litter-status"), ["Litter box: waste 2 of 5, litter 3 of 3."]);
}

#[test]
fn a_waste_bag_makes_wheat_grow_until_it_is_ripe() {
    for (block, state, ages) in [
        ("wheat", json!({}), json!([1])),
        ("wheat", json!({"age": 6}), json!([7])),
        ("wheat", json!({"age": 7}), json!([])),
        ("stone", json!({}), json!([])),
    ] {
        let mut sim = yard();
        sim.furnish(block, PLACE, state);
        sim.ana_uses(Some("pet_waste_bag"), json!(PLACE));
        assert_eq!(sim.get("ana", "holding").is_null(), ages != json!([]));
        assert_eq!(sim.after(0).column(json!({"event": "block", "guest": "life"}), "age"), ages);
    }
}

#[test]
fn a_pad_takes_three_uses_and_stains_deeper_with_each() {
    let mut sim = shut_in("wolf", 0);
    sim.put_down("pee_pad", PLACE);
    for (stain, left) in
        [(json!([33]), "2 uses"), (json!([66]), "1 use"), (json!([100]), "0 uses"), (json!([]), "0 uses")]
    {
        sim.set(PET, json!({"bladder": 70}));
        assert_eq!(sim.after(10).column(json!({"block": "pee_pad", "guest": "life"}), "stain"), stain);
        sim.ana_uses(None, json!(PLACE));
        assert_eq!(sim.after(0).messages("life.pad-status"), [format!("Pee pad: {left} left.")]);
    }
}

#[test]
fn a_broken_pad_gives_itself_back_only_if_it_is_fresh() {
    for (uses, who, given, dropped) in
        [(0, Some("ana"), 1, 0), (0, None, 0, 1), (1, Some("ana"), 0, 0), (1, None, 0, 0)]
    {
        let mut sim = yard();
        sim.furnish("pee_pad", PLACE, json!({"uses": uses}));
        sim.act(json!({"do": "break", "at": PLACE, "who": who}));
        let trace = sim.after(0);
        assert_eq!(trace.count(json!({"event": "item", "item": "pee_pad", "count": 1})), given);
        assert_eq!(trace.count(json!({"event": "spawn", "kind": "item"})), dropped);
    }
}

#[test]
fn outside_is_soft_ground_with_nothing_overhead() {
    for (ground, will_do) in
        [("grass", true), ("dirt", true), ("moss", true), ("mud", true), ("sand", true), ("stone", false)]
    {
        let mut sim = with_pet("wolf", json!({"bladder": 70, "order": "stay"}));
        sim.fill("planks", [-20, -1, -20], [20, -1, 20]);
        sim.put_down("grass", [2, -1, 0]);
        sim.put_down("glass", [2, 9, 0]);
        sim.put_down(ground, [-7, -1, 0]);
        sim.wait(4 * SECOND);
        let there = [-6.5, if ground == "mud" { -0.125 } else { 0.0 }, 0.5];
        assert_eq!(sim.at(PET), if will_do { there } else { ORIGIN }, "{ground}");
        assert_eq!(sim.after(3).deeds(PET).starts_with(&words("toilet scratch-ground")), will_do);
    }
}

#[test]
fn about_half_of_the_trips_outside_leave_a_mess() {
    let count = |seed| {
        let mut sim = yard_with(seed, json!({}));
        (0..100).for_each(|index| {
            sim.adopt(&format!("dog{index}"), "wolf", floor([index * 3, 0, 0]), json!({"bladder": 70}))
        });
        let trace = sim.after(8);
        assert_eq!(trace.count(json!({"activity": "scratch-ground"})), 100);
        messes(&trace).len()
    };
    assert!((170..=230).contains(&(0..4).map(count).sum::<usize>()));
}

#[test]
fn a_shut_in_dog_or_fox_sits_facing_the_closest_door_and_leaves_once_it_opens() {
    for (kind, asks) in [("wolf", 1), ("fox", 0)] {
        let mut sim = shut_in(kind, 70);
        sim.fill("door", [-4, 0, -3], [-4, 1, -3]);
        sim.until(PET, "wait-at-door", 3);
        sim.keeps_on(PET, "wait-at-door", 60);
        assert!(distance(sim.at(PET), floor(DOOR)) < 1.3);
        assert_eq!((sim.get(PET, "pose"), sim.number(PET, "yaw")), (json!("sit"), -90.0));
        let trace = sim.after(0);
        assert_eq!(trace.messages("life.wants-out").len(), asks);
        assert!((3 * asks..=9 * asks).contains(&trace.sounds("whine")));
        assert_eq!(trace.count(json!({"block": "door", "open": true})), 0);

        sim.ana_uses(None, json!(DOOR));
        assert!(sim.until(PET, "go", 1) <= TURN);
        sim.until(PET, "toilet", 2);
        assert!(sim.at(PET)[0] > 5.0);
    }
}

#[test]
fn if_nobody_opens_the_door_it_has_an_accident_and_asks_only_once_however_it_is_interrupted() {
    let mut sim = shut_in("wolf", 85);
    sim.full_bowl("water_bowl", PLACE);
    sim.until(PET, "wait-at-door", 3);
    sim.host.reload(built_in("life")).unwrap();
    sim.wait(5 * SECOND);
    sim.set(PET, json!({"thirst": 10}));
    sim.until(PET, "accident", 60);
    let trace = sim.after(0);
    assert!(trace.deeds(PET).ends_with(&words("wait-at-door drink wait-at-door accident")));
    assert_eq!(trace.messages("life.wants-out").len(), 1);
}

#[test]
fn an_accident_costs_20_hygiene_and_mood_and_leaves_a_mess_in_the_nearest_free_cell() {
    let mut sim = yard_with(0, json!({"needs": {"mood_rate": 0, "hygiene_rate": 0}}));
    sim.fill("pet_bed", [-1, 0, -1], [1, 0, 1]);
    sim.put_down("air", [0, 0, -1]);
    sim.adopt(PET, "cat", ORIGIN, json!({"bladder": 100}));
    sim.until(PET, "accident", 1);
    assert_eq!(["hygiene", "mood"].map(|need| sim.number(PET, need)), [80.0; 2]);
    assert!(sim.number(PET, "bladder") < 1.0);
    assert_eq!(sim.after(0).column(json!({"event": "block", "guest": "life"}), "at"), json!([[0, 0, -1]]));
}

#[test]
fn a_puddle_dries_whatever_befalls_the_guest_and_a_solid_mess_stays() {
    for (loss, happen) in MEMORY_LOSSES {
        let mut sim = yard();
        (0..12).for_each(|x| sim.adopt(&format!("cat{x}"), "cat", floor([x, 0, 0]), json!({"bladder": 100})));
        sim.furnish("pet_mess", [0, 0, 9], json!({"type": "puddle"}));
        let made = sim.after(1);
        let puddles = made.column(json!({"type": "puddle"}), "at");
        assert!((3..12).contains(&puddles.as_array().unwrap().len()) && messes(&made).len() == 12);
        happen(&mut sim);
        assert_eq!(sim.after(125).column(json!({"block": "air"}), "at"), puddles, "{loss}");
    }
}

#[test]
fn stepping_in_a_mess_soils_any_pet_once_however_fast_it_runs() {
    for (kind, form) in [("horse", "solid"), ("cat", "puddle"), ("pig", "solid")] {
        for (z, hygiene) in [(0, 90.0), (2, 100.0)] {
            let mut sim = yard_with(0, json!({"needs": {"hygiene_rate": 0}}));
            sim.furnish("pet_mess", [4, 0, z], json!({"type": form}));
            sim.full_bowl("food_bowl", [9, 0, 0]);
            sim.adopt(PET, kind, ORIGIN, json!({"hunger": 10}));
            sim.until(PET, "eat", 6);
            assert_eq!(sim.number(PET, "hygiene"), hygiene, "{kind}");
        }
    }
}
