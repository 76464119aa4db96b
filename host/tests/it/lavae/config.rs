use petwright::Host;

use super::*;

#[test]
fn nonsense_is_refused_by_name() {
    for (key, value) in [
        ("haunt_chance", json!(1.5)),
        ("health", json!(0)),
        ("spred", json!(false)),
        ("hunger.lasts", json!(0)),
        ("hunger.damage", json!(-1)),
        ("hunger.content", json!(101)),
        ("hunger.starving", json!(60)),
        ("hunger.hungry", json!(80)),
        ("glow.min_heat", json!(101)),
        ("glow.min_radius", json!(2)),
        ("glow.min_intensity", json!(0.8)),
        ("glow.colour", json!([256, 0, 0])),
        ("sleep.variance", json!("4s")),
        ("sleep.within", json!(15)),
        ("movement.speed", json!(-7.5)),
        ("movement.stop_within", json!(9)),
        ("movement.patience", json!(0)),
        ("food.slots", json!(0)),
        ("food.eat_every", json!(0)),
        ("fetch.below", json!(101)),
        ("warmth.rate", json!(-1)),
        ("heating.shed", json!(-0.5)),
        ("heating.flammable", json!(["ice"])),
        ("fright.panic_lasts", json!(0)),
    ] {
        let config = key.rsplit('.').fold(value, |inner, name| json!({name: inner}));
        assert_fails(Host::builder().guest(built_in("lavae"), config).build().map(drop), key);
    }
}

#[test]
fn an_operator_can_change_its_numbers_foods_and_blocks_in_any_spelling() {
    let config = json!({
        "health": 40,
        "hunger": {"lasts": "100s"},
        "glow": {"max_heat": 200, "colour": [0, 80, 255]},
        "food": {"burnt": ["Burnt Toast"], "fills": 50},
        "heating": {"melts": {"Packed-Ice": "Minecraft:Water"}, "threshold": 1},
    });
    let mut sim = ember_under(config, json!({"hunger": 10, "inventory": {"burnt_toast": 1}}));
    sim.fill("packed_ice", [0, 0, 1], [0, 0, 1]);
    sim.wait(2 * SECOND);
    assert_eq!(["health", "hunger", "heat"].map(|key| sim.number(PET, key)), [40.0, 58.0, 122.3]);
    assert_eq!(sim.get(PET, "light_colour"), json!([0, 80, 255]));
    assert_eq!(clean_events(&mut sim).count(json!({"event": "block", "block": "water"})), 1);
}
