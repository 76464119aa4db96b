use super::*;

/// A yard in which `basket` and `dish` are walked into. Any other added block is solid.
fn home_of(kind: &str, attributes: Value) -> Sim {
    let mut sim = with_pet(kind, attributes);
    sim.act(json!({"do": "declare", "blocks": {"basket": "open", "dish": "open"}}));
    sim
}

fn state_at(sim: &Sim, at: [i32; 3]) -> Value {
    sim.host.terrain().map(|fill| fill.to_json()).filter(|fill| fill["at"] == json!(at)).last().unwrap()
}

#[test]
fn a_pet_sleeps_in_an_open_bed_or_on_a_solid_one_until_its_owner_goes() {
    for (bed, seat) in [("basket", [4, 0, 0]), ("sofa", [4, 1, 0])] {
        let mut sim = home_of("wolf", json!({"energy": 5, "mood": 40}));
        sim.put_down(bed, [4, 0, 0]);
        sim.put_down("pet_bed", [-9, 0, 0]);
        sim.add("furniture", json!({"block": bed, "like": "pet_bed", "needs": {"mood": 10}}));
        sim.until(PET, "sleep", 8);
        assert_eq!((sim.at(PET), sim.status(PET)["reserved"].take()), (floor(seat), json!([4, 0, 0])), "{bed}");
        assert_eq!(sim.level("mood"), 50.0);

        sim.host.reload(built_in("life")).unwrap();
        sim.keeps_on(PET, "sleep", 2);
        assert_eq!((sim.status(PET)["reserved"].take(), sim.level("mood")), (json!([4, 0, 0]), 50.0), "{bed}");
        sim.host.unload("toys").unwrap();
        assert_eq!((sim.get(PET, "activity"), sim.status(PET)["reserved"].take()), (json!("idle"), Value::Null));
        sim.after(2);
        assert_eq!(sim.at(PET)[1], 0.0, "{bed}");
    }
}

#[test]
fn pets_says_who_uses_a_bed_even_a_species_that_has_none() {
    for (kind, pets, is_used) in
        [("pig", Value::Null, false), ("pig", json!({"kind": "pig"}), true), ("wolf", json!({"kind": "pig"}), false)]
    {
        let mut sim = home_of(kind, json!({"energy": 5}));
        sim.put_down("basket", [4, 0, 0]);
        sim.add("furniture", json!({"block": "basket", "like": "pet_bed", "pets": pets}));
        sim.until(PET, "sleep", 8);
        assert_eq!(sim.at(PET) == floor([4, 0, 0]), is_used, "{kind} {pets}");
    }
}

#[test]
fn an_added_bowl_is_filled_with_an_added_food_and_eaten_from() {
    let mut sim = home_of("wolf", json!({"hunger": 10, "mood": 40}));
    sim.furnish("dish", [4, 0, 0], json!({"glaze": "blue", "servings": 0}));
    sim.add("furniture", json!({"block": "dish", "like": "food_bowl", "needs": {"hygiene": -10}}));
    sim.add("food", json!({"item": "roast", "servings": 3}));
    assert!(!sim.after(3).deeds(PET).contains(&"eat"), "it is empty");

    sim.ana_uses(Some("roast"), json!([4, 0, 0]));
    assert_eq!((state_at(&sim, [4, 0, 0])["servings"].clone(), sim.get("ana", "inventory")), (json!(3), json!({})));
    sim.until(PET, "eat", 5);
    assert_near(sim.level("hunger"), 59.0, 1.0);
    assert_near(sim.level("hygiene"), 90.0, 0.1);
    let dish = state_at(&sim, [4, 0, 0]);
    assert_eq!([&dish["block"], &dish["servings"], &dish["glaze"]], [&json!("dish"), &json!(2), &json!("blue")]);
    sim.ana_uses(Some("roast"), json!([4, 0, 0]));
    assert_eq!(state_at(&sim, [4, 0, 0])["servings"], 4);
}

#[test]
fn an_added_toilet_fills_only_if_its_state_counts_uses() {
    for (state, waste) in [(json!({"waste": 0}), json!(1)), (json!({}), Value::Null)] {
        for kind in ["cat", "wolf"] {
            let mut sim = home_of(kind, json!({"bladder": 80}));
            sim.furnish("dish", [4, 0, 0], state.clone());
            sim.add("furniture", json!({"block": "dish", "like": "litter_box", "pets": {}}));
            sim.until(PET, "toilet", 5);
            assert_eq!((sim.at(PET), &state_at(&sim, [4, 0, 0])["waste"]), (floor([4, 0, 0]), &waste), "{kind}");
            sim.after(1);
        }
    }
}

#[test]
fn a_treat_is_eaten_from_the_hand_by_its_pets_and_stays_out_of_bowls() {
    let mut sim = home_of("cat", json!({"mood": 50, "life:needs": {"boredom": 30}}));
    sim.adopt("rex", "wolf", [2.5, 0.0, 0.5], json!({"mood": 50}));
    sim.put_down("food_bowl", [4, 0, 0]);
    sim.add("need", boredom());
    let needs = json!({"mood": 20, "boredom": -10});
    sim.add("food", json!({"item": "catnip", "servings": 0, "pets": {"kind": "cat"}, "needs": needs, "sound": "mew"}));
    sim.wait(1);
    sim.ana_uses(Some("catnip"), "rex".into());
    sim.ana_uses(Some("catnip"), json!([4, 0, 0]));
    assert_eq!((sim.get("ana", "inventory"), sim.number("rex", "mood")), (json!({"catnip": 1}), 50.0));

    sim.ana_uses(Some("catnip"), PET.into());
    assert_eq!((sim.get("ana", "inventory"), sim.level("mood"), sim.level("boredom")), (json!({}), 70.0, 20.0));
    let trace = sim.after(4);
    assert_eq!(trace.activities(PET), words("eat idle"));
    assert_eq!((trace.sounds("mew"), trace.count(json!({"why": "it was given a treat"}))), (1, 1));
}

#[test]
fn calling_a_block_furniture_takes_no_clicks_from_it_unless_its_state_has_the_count() {
    for like in ["pee_pad", "litter_box", "food_bowl", "pet_bed"] {
        let mut sim = home_of("cat", json!({}));
        sim.put_down("chest", [4, 0, 0]);
        sim.add("furniture", json!({"block": "chest", "like": like}));
        for item in [None, Some("fish")] {
            sim.ana_uses(item, json!([4, 0, 0]));
        }
        assert_eq!(sim.events().count(json!({"event": "message"})), 0, "{like}");
        assert_eq!(sim.get("ana", "inventory"), json!({"fish": 1}), "{like}");
    }
}
