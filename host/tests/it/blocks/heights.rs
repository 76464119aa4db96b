use super::*;
use crate::snapshots::restored;

/// Whether a mob can walk the length of a corridor that has these blocks in it, from x = 0 to x = 6.
fn gets_through(kind: &str, blocks: &[(&str, [i32; 2])]) -> bool {
    let mut sim = Sim::new([]);
    sim.fill("stone", [-1, 0, -1], [7, 6, 1]);
    sim.fill("air", [0, 0, 0], [6, 5, 0]);
    for &(block, [x, y]) in blocks {
        sim.fill(block, [x, y, 0], [x, if block == "glass" { 5 } else { y }, 0]);
    }
    sim.spawn("it", kind, ORIGIN, json!({}));
    let sets_off = sim.try_act(json!({"do": "walk", "who": "it", "to": [6.5, 0, 0.5]})).is_ok();
    sim.wait(100);
    assert_eq!(sim.at("it") == [6.5, 0.0, 0.5], sets_off, "{blocks:?}");
    assert_eq!(sim.events().count(json!({"event": "attempt"})), 0, "{blocks:?}");
    sets_off
}

#[test]
fn a_mob_stands_at_each_blocks_true_height() {
    let mut sim = Sim::new([]);
    for (block, height) in [
        ("minecraft:oak_slab", 0.5),
        ("oak_slab[type=top]", 1.0),
        ("stone_slab[type=double]", 1.0),
        ("oak_slab[type=sideways]", 0.5),
        ("red_carpet", 0.0625),
        ("snow", 0.0),
        ("snow[layers=5]", 0.5),
        ("white_bed", 0.5625),
        ("dirt_path", 0.9375),
        ("oak_trapdoor", 0.1875),
        ("oak_trapdoor[half=top]", 1.0),
        ("oak_trapdoor[open=true]", 0.0),
        ("oak_fence_gate", 1.5),
        ("cobblestone_wall", 1.5),
        ("glass_pane", 1.0),
        ("torch", 0.0),
        ("poppy", 0.0),
        ("cave_air", 0.0),
        ("ladder", 0.0),
        ("a_name_of_no_game", 1.0),
    ] {
        assert_eq!(height_of(&mut sim, block), height, "{block}");
    }
}

#[test]
fn a_mob_that_is_put_inside_a_low_block_stands_on_it() {
    let mut sim = Sim::new([]);
    sim.spawn("tom", "cat", ORIGIN, json!({}));
    for (block, height) in [("white_carpet", 0.0625), ("oak_slab", 0.5), ("farmland", 0.9375), ("air", 0.0)] {
        place(&mut sim, block, [0, 0, 0]);
        sim.wait(40);
        assert_eq!((sim.at("tom")[1], sim.number("tom", "health")), (height, 10.0), "{block}");
    }
}

#[test]
fn a_path_steps_over_what_is_low_and_not_over_a_fence_a_wall_or_a_shut_gate() {
    for block in ["oak_slab", "red_carpet", "white_bed", "oak_trapdoor", "oak_fence_gate[open=true]", "short_grass"] {
        assert!(gets_through("wolf", &[(block, [3, 0])]), "{block}");
    }
    for block in ["oak_fence", "cobblestone_wall", "oak_fence_gate", "cactus", "sweet_berry_bush", "campfire"] {
        assert!(!gets_through("wolf", &[(block, [3, 0])]), "{block}");
    }
    let mut sim = Sim::new([]);
    sim.act(json!({"do": "place", "block": "oak_trapdoor", "at": [0, 0, 0], "state": {"open": "true"}}));
    sim.spawn("rex", "wolf", ORIGIN, json!({}));
    sim.wait(2);
    assert_eq!(sim.at("rex"), ORIGIN, "the game writes a flag as text");
    assert!(gets_through("wolf", &[("campfire[lit=false]", [3, 0])]));
    assert!(!gets_through("wolf", &[("magma_block", [3, -1])]));
    assert!(!gets_through("wolf", &[("oak_fence", [3, 0]), ("red_carpet", [3, 1])]));
}

#[test]
fn a_jump_clears_a_block_and_a_carpet_but_not_a_block_and_a_slab() {
    assert!(gets_through("wolf", &[("stone", [3, 0]), ("red_carpet", [3, 1])]));
    assert!(gets_through("wolf", &[("dirt_path", [2, -1]), ("stone", [3, 0])]));
    assert!(!gets_through("wolf", &[("stone", [3, 0]), ("oak_slab", [3, 1])]));
    assert!(gets_through("wolf", &[("oak_slab", [2, 0]), ("stone", [3, 0]), ("oak_slab", [3, 1])]));
}

#[test]
fn a_mob_fits_under_a_block_or_does_not_by_its_own_height() {
    // A silverfish is 0.3 high, a cat 0.7, a wolf 0.85 and a cow 1.4.
    let under = |kind, block, y| gets_through(kind, &[(block, [3, y]), ("glass", [3, y + 1])]);
    assert!(under("silverfish", "oak_slab[type=top]", 0) && !under("cat", "oak_slab[type=top]", 0));
    assert!(under("cat", "oak_trapdoor[half=top]", 0) && !under("wolf", "oak_trapdoor[half=top]", 0));
    assert!(under("cow", "oak_slab[type=top]", 1) && !under("player", "oak_slab[type=top]", 1));
    assert!(under("wolf", "red_carpet", 0) && !under("wolf", "oak_trapdoor", 0));
    // There is room on the slab and room beyond it, but none to step down in.
    assert!(!gets_through("wolf", &[("oak_slab", [3, 0]), ("glass", [4, 1])]));
}

#[test]
fn a_games_a_guests_and_a_snapshots_declaration_each_win_over_the_table() {
    let guest = modder(json!({"name": "m", "blocks": {"poppy": {"top": 0.25}, "m:mat": {"top": 0.125}}}), json!([]));
    let mut sim = Sim::new([(guest, json!({}))]);
    declare(&mut sim, json!({"oak_slab": "solid", "torch": {"top": 0.3}, "ledge": {"bottom": 0.25, "top": 0.75}}));
    let heights = [("poppy", 0.25), ("m:mat", 0.125), ("oak_slab", 1.0), ("torch", 0.3), ("ledge", 0.75)];
    let mut reopened = restored(&sim.host.snapshot(), []);
    for (block, height) in heights {
        assert_eq!([height_of(&mut sim, block), height_of(&mut reopened, block)], [height; 2], "{block}");
    }
}

#[test]
fn without_redefine_a_guest_leaves_minecrafts_blocks_as_they_are() {
    let mut limits = petwright::Limits::default();
    limits.deny = vec![petwright::Grant::Redefine];
    let guest = modder(json!({"name": "m", "blocks": {"oak_slab": {"shape": "open"}}}), json!([]));
    let mut sim = Sim { host: petwright::Host::builder().guest(guest, json!({})).limits("m", limits).build().unwrap() };
    assert_eq!(height_of(&mut sim, "oak_slab"), 0.5);
}

#[test]
fn a_form_that_makes_no_sense_is_refused() {
    for (form, why) in [
        (json!({"top": 2}), "1.5"),
        (json!({"bottom": 0.5, "top": 0.5}), "`bottom` must be less than `top`"),
        (json!({"bottom": -1}), "-1"),
        (json!({"traits": ["soill"]}), "did you mean `soil`?"),
        (json!({"hight": 1}), "hight"),
    ] {
        assert_fails(Sim::new([]).try_act(json!({"do": "declare", "blocks": {"mat": form}})), why);
        let loaded = try_modder(json!({"name": "m", "blocks": {"mat": form}}), json!([]));
        assert_fails(loaded.and_then(|guest| Sim::new([]).host.load(guest, json!({}))), why);
    }
    assert_fails(Sim::new([]).try_act(json!({"do": "declare", "blocks": {"mat": "opne"}})), "did you mean `open`?");
}

#[test]
fn using_a_door_swings_both_halves_and_keeps_the_rest_of_their_states() {
    let at = |y: i32, has: Value| json!({"do": "expect", "at": [2, y, 0], "has": has});
    let using = |y: i32| json!({"do": "use", "who": "ana", "on": [2, y, 0]});
    let two_of = |[lower, upper]: [&str; 2], steps: Value| {
        let blocks =
            json!([{"block": lower, "at": [2, 0, 0], "state": {"mine": 7}}, {"block": upper, "at": [2, 1, 0]}]);
        let entities = json!([{"id": "ana", "kind": "player"}]);
        check(json!({"guests": [], "worlds": {"w": {"blocks": blocks}}, "entities": entities, "steps": steps}));
    };
    let (shut, open) = (json!({"open": false}), json!({"open": true}));
    let lower = json!({"open": true, "half": "lower", "mine": 7});
    two_of(
        ["oak_door[half=lower]", "oak_door[half=upper]"],
        json!([at(0, shut.clone()), using(1), at(0, lower), at(1, json!({"open": true, "half": "upper"}))]),
    );
    two_of(["oak_trapdoor"; 2], json!([using(0), at(0, open), at(1, shut.clone())]));
    two_of(["iron_door"; 2], json!([using(0), at(0, shut)]));
}

#[test]
fn a_slip_in_one_of_minecrafts_names_is_warned_of() {
    let blocks =
        ["oak_plank", "oak_planks", "stone_slab[type=top]"].map(|block| json!({"block": block, "at": [0, 0, 0]}));
    let trace = check(json!({"guests": [], "worlds": {"w": {"blocks": blocks}}, "steps": []}));
    let warning = "nothing declares the block `oak_plank`; did you mean `oak_planks`?";
    assert_eq!(trace.column(json!({"event": "log"}), "text"), json!([warning]));
}
