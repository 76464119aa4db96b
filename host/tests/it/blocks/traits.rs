use super::*;
use crate::snapshots::restored;

/// Ana, with these guests and their configs.
fn ana_with(guests: &[(&str, Value)]) -> Sim {
    let mut sim = Sim::new(guests.iter().map(|(name, config)| (built_in(name), config.clone())));
    sim.spawn("ana", "player", [0.5, 0.0, 3.5], json!({}));
    sim
}

fn fills_a_bowl(sim: &mut Sim, item: &str) -> bool {
    place(sim, "food_bowl", [1, 0, 3]);
    sim.set("ana", json!({"holding": item}));
    sim.events();
    sim.act(json!({"do": "use", "who": "ana", "on": [1, 0, 3]}));
    sim.events().count(json!({"event": "block", "servings": 1})) == 1
}

#[test]
fn a_bowl_takes_what_minecraft_a_game_or_a_guest_calls_food() {
    let mut sim = ana_with(&[("life", json!({}))]);
    sim.host.load(modder(json!({"name": "m", "item_traits": {"m:kibble": ["food"]}}), json!([])), json!({})).unwrap();
    sim.act(json!({"do": "declare", "item_traits": {"Game:Ham": ["food"], "rotten_flesh": []}}));
    for (item, is_food) in [
        ("minecraft:beef", true),
        ("bone", true),
        ("m:kibble", true),
        ("game:ham", true),
        ("rotten_flesh", false),
        ("stick", false),
    ] {
        assert_eq!(fills_a_bowl(&mut sim, item), is_food, "{item}");
    }
    sim.host.unload("m").unwrap();
    assert!(!fills_a_bowl(&mut sim, "m:kibble"));

    let mut reopened = restored(&sim.host.snapshot(), [built_in("life")]);
    reopened.act(json!({"do": "join", "who": "ana"}));
    assert!(fills_a_bowl(&mut reopened, "game:ham"));
}

#[test]
fn without_redefine_a_guest_gives_traits_only_to_its_own_items() {
    let mut sim = ana_with(&[("life", json!({}))]);
    let mut limits = petwright::Limits::default();
    limits.deny = vec![petwright::Grant::Redefine];
    sim.host.set_limits("m", limits);
    let manifest = json!({"name": "m", "item_traits": {"m:kibble": ["food"], "stick": ["food"], "beef": []}});
    sim.host.load(modder(manifest, json!([])), json!({})).unwrap();
    assert_eq!(["m:kibble", "stick", "beef"].map(|item| fills_a_bowl(&mut sim, item)), [true, false, true]);
}

#[test]
fn a_list_of_names_in_a_config_still_means_only_those_names() {
    let mut sim = ana_with(&[("life", json!({"meals": {"foods": ["stick"]}}))]);
    assert_eq!(["stick", "beef"].map(|item| fills_a_bowl(&mut sim, item)), [true, false]);
    assert_eq!(catches_fire(json!({"flammable": ["stone"]}), ["stone", "oak_planks"]), [true, false]);
}

fn catches_fire<const N: usize>(heating: Value, blocks: [&str; N]) -> [bool; N] {
    blocks.map(|block| {
        let mut sim = ana_with(&[("lavae", json!({"spread": true, "heating": heating}))]);
        declare(
            &mut sim,
            json!({"thatch": {"traits": ["flammable"]}, "birch_planks": "solid", "oak_wood": {"traits": []}}),
        );
        place(&mut sim, block, [1, 0, 0]);
        sim.spawn("ember", "lavae", ORIGIN, json!({}));
        sim.wait(400);
        sim.events().count(json!({"event": "block", "block": "fire"})) > 0
    })
}

#[test]
fn a_lavae_lights_what_is_flammable() {
    assert_eq!(catches_fire(json!({}), ["oak_planks", "red_wool", "planks", "thatch", "birch_planks"]), [true; 5]);
    assert_eq!(catches_fire(json!({}), ["stone", "crimson_planks", "oak_wood"]), [false; 3]);
}

#[test]
fn a_dog_waits_at_any_door_and_goes_on_any_soil() {
    for door in ["dark_oak_door", "oak_fence_gate", "game:hatch"] {
        let mut sim = ana_with(&[("life", json!({}))]);
        declare(&mut sim, json!({"game:hatch": "door", "game:lawn": {"traits": ["soil"]}}));
        sim.fill("stone", [-30, -1, -30], [30, -1, 30]);
        sim.fill("oak_planks", [-4, 0, -4], [4, 3, 4]);
        sim.fill("air", [-3, 0, -3], [3, 2, 3]);
        place(&mut sim, door, [4, 0, 0]);
        place(&mut sim, "game:lawn", [8, -1, 0]);
        place(&mut sim, "short_grass", [8, 0, 0]);
        sim.spawn("rex", "wolf", ORIGIN, json!({"owner": "ana", "bladder": 71}));
        sim.wait(100);
        assert_eq!(sim.get("rex", "activity"), "wait-at-door", "{door}");
        sim.act(json!({"do": "use", "who": "ana", "on": [4, 0, 0]}));
        sim.wait(60);
        assert_eq!((sim.get("rex", "activity"), sim.at("rex")), (json!("toilet"), [8.5, 0.0, 0.5]), "{door}");
    }
}

#[test]
fn furniture_is_used_on_a_floor_of_any_height() {
    for floor in ["dirt_path", "oak_slab", "farmland"] {
        let mut sim = ana_with(&[("life", json!({}))]);
        sim.fill(floor, [-9, -1, -9], [9, -1, 9]);
        sim.act(json!({"do": "place", "block": "food_bowl", "at": [5, 0, 0], "state": {"servings": 1}}));
        place(&mut sim, "pet_bed", [-5, 0, 0]);
        sim.spawn("rex", "wolf", ORIGIN, json!({"owner": "ana", "hunger": 20, "energy": 10}));
        sim.wait(300);
        assert!(sim.number("rex", "hunger") > 60.0, "{floor}");
        assert_eq!((sim.get("rex", "activity"), sim.at("rex")[0]), (json!("sleep"), -4.5), "{floor}");

        sim.host.reload(built_in("life")).unwrap();
        sim.wait(10);
        assert_eq!(
            sim.call("life", "status", json!({"pet": "rex"})).unwrap()["reserved"],
            json!([-5, 0, 0]),
            "{floor}"
        );
    }
}
