//! The numbers in blocks' states.

use petwright::Snapshot;

use super::*;

fn place(block: &str, state: Value) -> Value {
    json!({"do": "place", "block": block, "at": [2, 0, 0], "state": state})
}

fn guest_with_blocks(blocks: Value) -> Result<Plugin, Error> {
    COMPILER.compile(&echoing_guest(&json!({"name": "other", "blocks": blocks})))
}

#[test]
fn furniture_takes_only_counts_that_make_sense() {
    let mut sim = Sim::new([(built_in("life"), json!({}))]);
    for (block, key) in [
        ("food_bowl", "servings"),
        ("water_bowl", "servings"),
        ("trough", "servings"),
        ("litter_box", "waste"),
        ("litter_box", "litter"),
        ("pee_pad", "uses"),
    ] {
        assert_fails(sim.try_act(place(block, json!({key: -1}))), "-1 is under the limit of 0");
        assert_fails(sim.try_act(place(block, json!({key: "0.5"}))), "expected a whole number, found 0.5");
        assert_fails(sim.try_act(place(block, json!({key: 1e308}))), "over the limit of 1 million");
        sim.act(place(block, json!({key: 999})));
    }
    assert_fails(sim.try_act(place("pee_pad", json!({"stain": 101}))), "over the limit of 100");
    sim.act(place("pee_pad", json!({"stain": 33.3})));
}

#[test]
fn a_scenario_is_shown_where_its_count_is_wrong() {
    let bowl = r#""block": "Food Bowl", "at": [0, 0, 0], "state": {"Servings":
-1}"#;
    for text in [
        format!(r#"{{"worlds": {{"overworld": {{"blocks": [{{{bowl}}}]}}}}, "steps": []}}"#),
        format!(r#"{{"steps": [{{"do": "place", {bowl}}}]}}"#),
    ] {
        let error = runner().read("a.json", text.as_bytes()).err().unwrap();
        assert_eq!(error.position, Some((2, 1)), "{error}");
    }
}

#[test]
fn a_saved_count_that_makes_no_sense_opens_and_can_be_eaten_from() {
    let mut before = Sim::new([]);
    before.act(place("food_bowl", json!({"servings": 1e308})));
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world");
    before.host.snapshot().save(&file).unwrap();

    let builder = Host::builder().restore(Snapshot::open(&file).unwrap()).guest(built_in("life"), json!({}));
    let mut sim = Sim { host: builder.build().unwrap() };
    sim.host.snapshot().save(&file).unwrap();
    let saved: Value = serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap();
    assert_eq!(saved["world"]["block_kinds"]["food_bowl"], json!({"shape": "open", "state": {"servings": 0}}));
    assert!(saved["world"]["palette"].as_array().unwrap().contains(&json!(["food_bowl", {"servings": 1e308}])));

    sim.spawn("ana", "player", [0.5, 0.0, 3.5], json!({}));
    sim.spawn("tib", "cat", [0.5, 0.0, 0.5], json!({"owner": "ana", "hunger": 10}));
    sim.wait(200);
    let events = sim.events();
    assert_eq!(events.count(json!({"event": "log"})), 0);
    assert_eq!(events.column(json!({"event": "block"}), "servings"), json!([999_999]));
}

#[test]
fn any_guest_can_give_a_range_and_share_a_block_with_one_that_gives_none() {
    let lamp = |ranges| json!({"lamp": {"state": {"Oil Level": 1, "colour": "red"}, "ranges": ranges}});
    let guest = guest_with_blocks(lamp(json!({"oil-level": {"min": 0.5, "max": 2}}))).unwrap();
    let mut sim = Sim::new([(guest, json!({}))]);
    sim.act(place("lamp", json!({"oil_level": 1.5})));
    assert_fails(sim.try_act(place("lamp", json!({"oil_level": 0}))), "under the limit of 0.5");

    for (ranges, why) in [
        (json!({"oil_levl": {"min": 0, "max": 1}}), "did you mean"),
        (json!({"colour": {"min": 0, "max": 1}}), "isn't a number"),
        (json!({"oil_level": {"min": 2, "max": 3}}), "1 is under the limit of 2"),
    ] {
        assert_fails(Host::check(&guest_with_blocks(lamp(ranges)).unwrap()), why);
    }

    let sharer = guest_with_blocks(json!({"food_bowl": {"shape": "open", "state": {"servings": 0}}})).unwrap();
    let mut sim = Sim::new([(built_in("life"), json!({})), (sharer, json!({}))]);
    assert_fails(sim.try_act(place("food_bowl", json!({"servings": -1}))), "under the limit of 0");
}
