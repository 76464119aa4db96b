use super::*;

/// The most ground that an entity covers in any second of five.
fn top_speed(sim: &mut Sim, id: &str) -> f64 {
    let track = sim.watch(100, |sim| sim.at(id));
    let strides: Vec<_> = track.windows(2).map(|pair| distance(pair[0], pair[1])).collect();
    strides.windows(20).map(|second| second.iter().sum::<f64>()).fold(0.0, f64::max)
}

#[track_caller]
fn assert_speed(sim: &mut Sim, id: &str, wanted: f64) {
    let found = top_speed(sim, id);
    assert!((found / wanted - 1.0).abs() < 0.05, "`{id}` went at {found}, not {wanted}");
}

#[test]
fn a_living_pet_goes_at_its_own_speed_and_keeps_up_in_proportion() {
    let mut sim = world_of([built_in("life")]);
    sim.spawn("ana", "player", [0.5, 0.0, 60.5], json!({}));
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [14, 0, 0], "state": {"servings": 4}}));
    sim.spawn("rex", "wolf", ORIGIN, json!({"owner": "ana", "hunger": 5, "petwright:speed": 1.5}));
    assert_speed(&mut sim, "rex", 1.5);

    sim.act(json!({"do": "declare", "species": {"hound": {"like": "wolf", "speed": 4}}}));
    sim.spawn("slow", "hound", [20.5, 0.0, 60.5], json!({"owner": "ana", "order": "follow", "petwright:speed": 1}));
    assert_speed(&mut sim, "slow", 2.0);
}

#[test]
fn a_lavae_a_cosmetic_pet_and_a_walking_player_go_at_their_own_speed() {
    for species in ["wolf", "cod"] {
        let mut sim = world_of([built_in("lavae"), built_in("pets")]);
        sim.spawn("ana", "player", ORIGIN, json!({"permissions": ["petwright.*"], "petwright:speed": 2.5}));
        sim.call_by("ana", "pets", "select", json!({"pet": species})).unwrap();
        sim.set("ana/pet", json!({"petwright:speed": 1}));
        sim.spawn("ember", "lavae", [-14.5, 0.0, 0.5], json!({"owner": "ana", "petwright:speed": 0.5}));
        sim.act(json!({"do": "walk", "who": "ana", "to": [60.5, 0, 0.5]}));
        assert_speed(&mut sim, "ana/pet", 1.0);
        assert_speed(&mut sim, "ana", 2.5);
        assert_speed(&mut sim, "ember", 0.5);
    }
}

#[test]
fn greatest_health_is_what_an_entity_starts_with_and_heals_to() {
    let mut sim = world_of([]);
    sim.spawn("babe", "pig", ORIGIN, json!({"petwright:max_health": 30}));
    assert_eq!(sim.number("babe", "health"), 30.0);
    sim.set("babe", json!({"health": 5}));
    sim.act(json!({"do": "attempt", "what": "feed", "target": "babe", "amount": 99}));
    assert_eq!(sim.number("babe", "health"), 30.0);
    sim.set("babe", json!({"petwright:max_health": 12}));
    assert_eq!(sim.number("babe", "health"), 12.0);
    sim.set("babe", json!({"petwright:max_health": null}));
    assert_eq!(sim.number("babe", "health"), 10.0);
    assert_fails(sim.try_act(json!({"do": "set", "who": "babe", "to": {"petwright:max_health": 0}})), "0.01");
}

#[test]
fn a_lavae_heals_to_its_own_greatest_health() {
    for (most, wanted) in [(105, 105.0), (400, 300.0)] {
        let mut sim = Sim::new([(built_in("lavae"), json!({"food": {"heals": 200}}))]);
        let ember = json!({"petwright:max_health": most, "health": 100, "hunger": 5, "inventory": {"ash": 1}});
        sim.spawn("ember", "lavae", ORIGIN, ember);
        sim.wait(200);
        assert_eq!(sim.number("ember", "health"), wanted);
    }
}

#[test]
fn an_attribute_of_numbers_is_checked_matched_and_passed_as_json() {
    let skills = json!({"a:skills": {"holds": {"type": "numbers", "min": 0, "max": 9}}});
    let mut sim = world_of([modder(json!({"name": "a", "attributes": skills}), json!([]))]);
    sim.spawn("rex", "wolf", ORIGIN, json!({"a:skills": {"Sit Up": 2.5}}));
    assert_eq!(obey(&mut sim, "a", json!([{"get_text": ["rex", "a:skills"]}])).unwrap(), r#"{"sit_up":2.5}"#);
    let mut write = |text: &str| obey(&mut sim, "a", json!([{"set_text": ["rex", "a:skills", text]}]));
    write(r#"{"beg": 1, "roll": 9}"#).unwrap();
    assert_fails(write(r#"{"beg": 10}"#), "beg");
    assert_fails(write(r#"{"beg": "well"}"#), "expected a number");
    assert_fails(write("[1]"), "object");
    let too_many: Value = (0..257).map(|number| (format!("n{number}"), 1)).collect();
    assert_fails(write(&too_many.to_string()), "limit of 256");
    assert_eq!(sim.get("rex", "a:skills"), json!({"beg": 1, "roll": 9}));

    let has = |needs: Value| json!({"do": "expect", "who": "tom", "has": {"life:needs": needs}});
    check(json!({
        "guests": ["life"],
        "entities": [{"id": "tom", "kind": "cat", "at": ORIGIN, "life:needs": {"zest": 5}}],
        "steps": [has(json!({"Zest": {"min": 5}, "other": null})), has(json!({"not": {"zest": 6}})), has(json!({"not": {"other": 0}}))],
    }));
}
