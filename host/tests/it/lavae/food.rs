use super::*;

/// Ana offers an item. Returns the reason if it is refused.
fn offer(sim: &mut Sim, item: &str) -> Value {
    sim.set("ana", json!({"inventory": {item: 1}, "holding": item}));
    sim.events();
    sim.act(json!({"do": "use", "who": "ana", "on": PET}));
    let trace = clean_events(sim);
    let [offer] = trace.all(json!({"event": "offer", "id": PET, "item": item}))[..] else { panic!("{trace:?}") };
    let is_refused = offer.get("reason").is_some();
    assert_eq!(offer["accepted"], !is_refused);
    assert_eq!(sim.get("ana", "inventory"), if is_refused { json!({item: 1}) } else { json!({}) });
    offer["reason"].clone()
}

fn lay(sim: &mut Sim, id: &str, item: &str, at: [f64; 3]) {
    sim.spawn(id, "item", at, json!({"item": item}));
}

#[test]
fn it_takes_only_burnt_food() {
    for (item, reason) in [
        ("ash", Value::Null),
        ("charcoal", Value::Null),
        ("meat", "diet".into()),
        ("cooked_meat", "diet".into()),
        ("bread", "diet".into()),
        ("stick", "inedible".into()),
        ("red_dye", "inedible".into()),
    ] {
        assert_eq!(offer(&mut ember(json!({})), item), reason, "{item}");
    }
}

#[test]
fn it_holds_two_items_and_keeps_them_while_it_is_full() {
    let mut sim = ember(json!({}));
    assert_eq!(
        ["ash", "ash", "charcoal", "stick"].map(|item| offer(&mut sim, item)),
        [Value::Null, Value::Null, "full".into(), "full".into()]
    );
    sim.wait(60 * SECOND);
    assert_eq!(sim.get(PET, "inventory"), json!({"ash": 2}));
}

#[test]
fn asleep_it_refuses_everything() {
    let mut sim = sleeper();
    sim.set(PET, json!({"inventory": {"ash": 2}}));
    assert_eq!(["ash", "stick"].map(|item| offer(&mut sim, item)), ["asleep", "asleep"]);
}

#[test]
fn a_held_button_offers_once_and_an_empty_hand_offers_nothing() {
    let mut sim = ember(json!({}));
    sim.act(json!({"do": "use", "who": "ana", "on": PET}));
    sim.set("ana", json!({"inventory": {"ash": 5}, "holding": "ash"}));
    sim.act(json!({"do": "use", "who": "ana", "on": PET, "hold": true}));
    sim.wait(2 * SECOND);
    sim.act(json!({"do": "use", "who": "ana", "on": PET, "hold": false}));
    assert_eq!(
        (clean_events(&mut sim).count(json!({"event": "offer"})), sim.get("ana", "inventory")),
        (1, json!({"ash": 4}))
    );
}

#[test]
fn it_eats_one_item_every_two_seconds_for_20_hunger_and_20_health() {
    let mut sim = ember(json!({"hunger": 10, "health": 220, "inventory": {"ash": 1, "charcoal": 1}}));
    sim.wait(2 * SECOND);
    assert_close(sim.number(PET, "hunger"), 30.0 - 200.0 / 960.0);
    assert_close(sim.number(PET, "health"), 240.0);
    sim.wait(10 * SECOND);
    assert_close(sim.number(PET, "hunger"), 50.0 - 1200.0 / 960.0);
    assert_close(sim.number(PET, "health"), 250.0);
    let trace = clean_events(&mut sim);
    assert_eq!(trace.column(json!({"event": "item", "who": PET, "count": -1}), "tick"), json!([40, 80]));
    assert_eq!(trace.count(json!({"event": "sound"})), 2);
}

#[test]
fn it_eats_only_with_room_for_a_whole_item_even_in_its_sleep() {
    for (hunger, left) in [(80.0, json!({})), (80.01, json!({"ash": 1}))] {
        let config = json!({"food": {"eat_every": 1}});
        let mut sim = ember_under(config, json!({"hunger": hunger, "asleep": true, "inventory": {"ash": 1}}));
        sim.wait(1);
        assert_eq!((is_asleep(&sim), sim.get(PET, "inventory")), (true, left));
    }
}

#[test]
fn it_fetches_burnt_food_within_12_when_below_5_and_holding_none() {
    let slow = json!({"hunger": {"lasts": "100000m"}, "food": {"eat_every": "1m"}});
    for (attributes, item, away, fetches) in [
        (json!({"hunger": 4.99}), "ash", 12.0, true),
        (json!({"hunger": 4.99}), "ash", 12.01, false),
        (json!({"hunger": 5.01}), "ash", 3.0, false),
        (json!({"hunger": 4}), "meat", 3.0, false),
        (json!({"hunger": 4, "inventory": {"ash": 1}}), "charcoal", 3.0, false),
        (json!({"hunger": 4, "inventory": {"stick": 2}}), "charcoal", 3.0, true),
    ] {
        let mut sim = stray(slow.clone(), attributes.clone());
        lay(&mut sim, "snack", item, east(away));
        sim.wait(4 * SECOND);
        let is_held = sim.get(PET, "inventory")[item] == 1;
        assert_eq!((sim.exists("snack"), is_held), (!fetches, fetches), "{attributes}, {item} at {away}");
    }
}

#[test]
fn it_takes_one_item_from_a_pile_eats_it_and_returns_to_its_leader() {
    let mut sim = ember(json!({"hunger": 2}));
    sim.spawn("pile", "item", east(-11.0), json!({"item": "ash", "count": 9}));
    sim.wait(6 * SECOND);
    assert_close(sim.number("pile", "count"), 8.0);
    assert!(sim.number(PET, "hunger") > 20.0 && sim.apart(PET, "ana") <= 5.0);
}

#[test]
fn it_passes_over_food_that_is_out_of_reach() {
    let mut sim = ember(json!({"hunger": 2}));
    sim.fill("glass", [-4, 0, -1], [-2, 2, 1]);
    sim.fill("air", [-3, 0, 0], [-3, 0, 0]);
    lay(&mut sim, "walled in", "ash", east(-3.0));
    move_ana(&mut sim, east(10.0));
    sim.wait(3 * SECOND);
    assert!(sim.apart(PET, "ana") <= 5.0);
    lay(&mut sim, "farther", "ash", east(16.0));
    sim.wait(4 * SECOND);
    assert!(sim.exists("walled in") && !sim.exists("farther"));
}

#[test]
fn it_turns_to_other_food_when_its_own_is_taken_or_walled_off() {
    let mishaps: [fn(&mut Sim); 2] =
        [|sim| sim.act(json!({"do": "remove", "who": "near"})), |sim| sim.fill("stone", [6, 0, -2], [10, 3, 2])];
    for mishap in mishaps {
        let mut sim = stray(json!({}), json!({"hunger": 2}));
        lay(&mut sim, "near", "ash", east(8.0));
        lay(&mut sim, "far", "ash", east(-9.0));
        sim.wait(4);
        assert!(sim.at(PET)[0] > 1.0);
        mishap(&mut sim);
        sim.wait(10 * SECOND);
        assert!(!sim.exists("far") && sim.number(PET, "hunger") > 20.0);
        clean_events(&mut sim);
    }
}

#[test]
fn two_famished_lavae_share_two_items() {
    let mut sim = ember(json!({"hunger": 2}));
    sim.spawn("soot", "lavae", HOME, json!({"hunger": 2}));
    lay(&mut sim, "first", "ash", east(6.0));
    lay(&mut sim, "second", "ash", east(9.0));
    sim.wait(6 * SECOND);
    assert!([PET, "soot"].iter().all(|id| (20.0..23.0).contains(&sim.number(id, "hunger"))));
    clean_events(&mut sim);
}

#[test]
fn a_sleeper_that_is_famished_wakes_for_the_food_beside_it() {
    let mut sim = sleeper();
    lay(&mut sim, "snack", "ash", east(-3.0));
    sim.set(PET, json!({"hunger": 3}));
    sim.wait(LONGEST_PERIOD + 4 * SECOND);
    assert!(sim.number(PET, "hunger") > 20.0);
}

#[test]
fn it_cooks_one_held_raw_food_at_no_cost() {
    let mut sim = ember(json!({}));
    let cook = |sim: &mut Sim| sim.call("lavae", "cook", json!({"pet": PET, "player": "ana"}));
    assert_fails(cook(&mut sim), "`ana` holds nothing to cook");
    sim.set("ana", json!({"inventory": {"meat": 2}, "holding": "meat"}));
    assert_eq!(cook(&mut sim).unwrap(), "cooked_meat");
    assert_eq!(sim.get("ana", "inventory"), json!({"meat": 1, "cooked_meat": 1}));
    sim.call_by("ana", "lavae", "cook", json!({"pet": PET})).unwrap();
    assert_fails(cook(&mut sim), "`cooked_meat` isn't raw food");
    assert_eq!((sim.get("ana", "inventory"), sim.number(PET, "hunger")), (json!({"cooked_meat": 2}), 100.0));

    sim.spawn("bo", "player", HOME, json!({}));
    assert_fails(sim.call_by("bo", "lavae", "cook", json!({"pet": PET, "player": "ana"})), "only their own");
    assert_fails(sim.call("lavae", "cook", json!({"pet": PET, "player": PET})), "there is no player `ember`");
}
