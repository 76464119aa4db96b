use super::*;

/// Hunger, and so heat, stays as it is.
fn steady() -> Value {
    json!({"hunger": {"lasts": 1_000_000_000}})
}

/// What a player this far from a Lavae settles at.
fn settled_temperature(away: f64, hunger: f64, air: f64) -> f64 {
    let mut sim = stray(steady(), json!({"hunger": hunger}));
    set_sky(&mut sim, json!({"temperature": air}));
    sim.spawn("ana", "player", east(away), json!({}));
    sim.wait(60 * SECOND);
    (sim.number("ana", "temperature") * 100.0).round() / 100.0
}

/// The ticks at which blocks changed, in this many seconds, and what they became.
fn changes(sim: &mut Sim, seconds: u64) -> Vec<(u64, String)> {
    sim.events();
    sim.wait(seconds * SECOND);
    let change = |line: &Value| (line["tick"].as_u64().unwrap(), line["block"].as_str().unwrap().into());
    clean_events(sim).all(json!({"event": "block"})).into_iter().map(change).collect()
}

fn beside(block: &str, config: Value) -> Sim {
    let mut sim = stray(config, json!({}));
    sim.fill(block, [1, 0, 0], [1, 0, 0]);
    sim
}

fn at_second(second: u64, block: &str) -> Vec<(u64, String)> {
    vec![(second * SECOND, block.into())]
}

#[test]
fn a_player_settles_at_the_mean_of_the_air_and_a_warmer_offer() {
    for (away, hunger, air, settled) in [
        (0.0, 100.0, 20.0, 60.0),
        (5.0, 100.0, 20.0, 47.5),
        (5.0, 0.0, 0.0, 5.63),
        (8.9, 100.0, 20.0, 20.39),
        (9.0, 100.0, 20.0, 20.0),
        (9.99, 100.0, -20.0, -9.9),
        (10.0, 100.0, -20.0, -20.0),
    ] {
        assert!((settled_temperature(away, hunger, air) - settled).abs() < 0.011, "{away} away, at {hunger}, in {air}");
    }
}

#[test]
fn a_player_warms_by_one_degree_a_second_however_many_are_near_and_cools_afterwards() {
    let mut sim = ember(json!({}));
    sim.spawn("soot", "lavae", HOME, json!({}));
    sim.spawn("bo", "player", east(50.0), json!({"temperature": 5}));
    sim.wait(10 * SECOND);
    assert_close(sim.number("ana", "temperature"), 30.0);
    UPSETS[0](&mut sim);
    [PET, "soot"].into_iter().for_each(|who| sim.act(json!({"do": "remove", "who": who})));
    sim.wait(4 * SECOND);
    assert_close(sim.number("ana", "temperature"), 26.0);
    sim.wait(20 * SECOND);
    assert_eq!([sim.number("ana", "temperature"), sim.number("bo", "temperature")], [20.0, 5.0]);
    assert_eq!(sim.get("ana", "lavae:warmed"), Value::Null);
}

#[test]
fn a_block_beside_it_burns_or_melts_in_six_seconds() {
    for (block, becomes) in
        [("wood", "fire"), ("leaves", "fire"), ("wool", "fire"), ("hay", "fire"), ("ice", "water"), ("snow", "air")]
    {
        assert_eq!(changes(&mut beside(block, json!({})), 20), at_second(6, becomes), "{block}");
    }
}

#[test]
fn grass_and_stone_never_burn_and_nothing_does_with_spread_off() {
    for (block, config) in [
        ("grass", json!({})),
        ("stone", json!({})),
        ("hay", json!({"spread": false})),
        ("ice", json!({"spread": false})),
    ] {
        assert_eq!(changes(&mut beside(block, config), 60), [], "{block}");
    }
}

#[test]
fn heat_builds_only_where_the_gain_beats_the_shedding() {
    // At 1.8 a block nets 0.07 a second. At 1.83 it gains 0.488, and sheds 0.5.
    let burnt_out = [at_second(13, "fire"), at_second(43, "air")].concat();
    for (away, wanted) in [(1.5, burnt_out), (1.8, at_second(143, "fire")), (1.83, vec![])] {
        let mut sim = empty_world(json!({}));
        sim.spawn(PET, "lavae", east(2.0 - away), json!({}));
        sim.fill("hay", [2, 0, 0], [2, 0, 0]);
        assert_eq!(changes(&mut sim, 160), wanted, "at {away}");
    }
}

#[test]
fn the_least_share_reaches_to_the_edge_of_the_range_and_adds_up() {
    for (away, wanted) in [(2.0, at_second(25, "fire")), (2.01, vec![])] {
        let mut sim = empty_world(json!({}));
        ["a", "b", "c"].into_iter().for_each(|id| sim.spawn(id, "lavae", east(2.0 - away), json!({})));
        sim.fill("hay", [2, 0, 0], [2, 0, 0]);
        assert_eq!(changes(&mut sim, 40), wanted, "at {away}");
    }
}

#[test]
fn a_block_cools_while_it_is_away() {
    let mut sim = beside("hay", json!({}));
    sim.wait(4 * SECOND);
    sim.act(json!({"do": "teleport", "who": PET, "to": east(-3.0)}));
    sim.wait(7 * SECOND);
    sim.act(json!({"do": "teleport", "who": PET, "to": HOME}));
    assert_eq!(changes(&mut sim, 10), at_second(15, "fire"));
}

#[test]
fn a_replaced_block_starts_cold() {
    let mut sim = beside("hay", json!({}));
    sim.wait(5 * SECOND);
    sim.fill("wool", [1, 0, -3], [3, 0, 0]);
    sim.fill("air", [1, 0, -3], [3, 0, -1]);
    assert_eq!(changes(&mut sim, 10), at_second(11, "fire"));
}

#[test]
fn a_blocks_heat_outlasts_the_guests_memory() {
    for upset in UPSETS {
        let mut sim = beside("hay", json!({}));
        sim.wait(4 * SECOND);
        upset(&mut sim);
        assert_eq!(changes(&mut sim, 10), at_second(6, "fire"));
    }
}

#[test]
fn the_ground_itself_melts() {
    check(json!({
        "guests": ["lavae"],
        "worlds": {"lake": {"ground": "ice"}},
        "entities": [{"id": PET, "kind": "lavae", "at": HOME}],
        "steps": [
            {"do": "expect", "at": [0, -1, 0], "has": {"block": "ice"}, "for": "5s"},
            {"do": "expect", "at": [0, -1, 0], "has": {"block": "water"}, "within": "1s"},
        ],
    }));
}

#[test]
fn a_guard_keeps_the_hay_whole_and_is_not_asked_every_second() {
    let mut sim = Sim::new([(built_in("lavae"), json!({})), (built_in("pets"), json!({}))]);
    sim.spawn(PET, "lavae", HOME, json!({}));
    sim.set(PET, json!({"tags": ["petwright-pet"]}));
    sim.fill("hay", [1, 0, 0], [1, 0, 0]);
    sim.fill("ice", [-1, 0, 0], [-1, 0, 0]);
    sim.events();
    sim.wait(13 * SECOND);
    let trace = clean_events(&mut sim);
    let refused = json!({"event": "attempt", "who": PET, "what": "ignite", "allowed": false});
    assert_eq!((trace.column(refused, "tick"), trace.count(json!({"event": "block"}))), (json!([120, 240]), 0));
}
