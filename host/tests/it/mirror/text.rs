//! An action as text. A long list is parsed by a quicker reader, which must agree with the forgiving one.

use petwright::scenario::LiveStep;
use serde_json::value::RawValue;

use super::*;

/// Written with a capital, the list's key is left to the forgiving reader.
fn assert_readers_agree(text: &str) -> bool {
    let read = |text: &str| {
        let step =
            RawValue::from_string(text.into()).ok().map(|raw| LiveStep::new(&raw).map(|step| step.blocks()).ok());
        // As text, which tells -0.0 from 0.
        (text.parse::<Action>().map(|action| format!("{action:?}").replace("Entities", "entities")).ok(), step)
    };
    let quick = read(text);
    assert_eq!(quick, read(&text.replace("\"entities\"", "\"Entities\"").replace("\"runs\"", "\"Runs\"")), "{text}");
    quick.0.is_some()
}

const ODD_VALUES: [&str; 22] = [
    "0",
    "-0",
    "-0.0",
    "1",
    "1.0",
    "1e0",
    "1.5",
    "-1",
    "2",
    "4294967296",
    "3e7",
    "30000000.1",
    "1e400",
    "18446744073709551615",
    "0.1234567890123456789",
    "\"1\"",
    "\" ana\"",
    "\"a\\u0000\\u00e9\"",
    "null",
    "true",
    "[]",
    "{}",
];

#[test]
fn both_readers_make_the_same_of_any_value_in_any_place() {
    let mut accepted = 0;
    for shape in [
        r#"{"do": "move", "entities": [{"who": @, "to": [1, 2, 3]}]}"#,
        r#"{"do": "move", "entities": [{"who": "ana", "to": [1, @, 3]}]}"#,
        r#"{"entities": [{"yaw": @, "who": "ana", "to": [1, 2, 3]}], "do": "move"}"#,
        r#"{"do": "move", "entities": [{"who": "ana", "to": [1, 2, 3], "who": @}]}"#,
        r#"{"do": "move", "entities": [{"who": "ana", "to": [1, 2, 3], "note": @}]}"#,
        r#"{"do": "move", "entities": [["ana", [1, 2, 3], @]]}"#,
        r#"{"do": "move", "entities": [@]}"#,
        r#"{"do": "move", "entities": @}"#,
        r#"{"do": "move", "entities": [], "entities": @}"#,
        r#"{"do": "move", "entities": [], "runs": @}"#,
        r#"{"do": "move", "entities": [], "note": @}"#,
        r#"{"do": "spawn", "id": "ana", "kind": "player", "entities": [{"who": "ana", "to": [1, 2, @]}]}"#,
        r#"{"do": "terrain", "at": [0, 0, 0], "to": [0, 0, 0], "palette": ["air", "dirt"], "runs": [[@, 0]]}"#,
        r#"{"do": "terrain", "at": [0, 0, 0], "to": [0, 0, 0], "palette": ["air", "dirt"], "runs": [[1, @]]}"#,
        r#"{"do": "terrain", "at": [0, 0, 0], "to": [0, 0, 0], "palette": ["air"], "runs": [[1, 0, @]]}"#,
        r#"{"at": [0, @, 0], "do": "terrain", "palette": ["air"], "runs": [[1, 0]], "to": [0, 0, 0]}"#,
        r#"{"do": "terrain", "at": [0, 0, 0], "to": [0, 0, 0], "palette": [{"block": "bed", "state": {"a": @}}], "runs": [[1, 0]]}"#,
    ] {
        accepted += ODD_VALUES.iter().filter(|value| assert_readers_agree(&shape.replace('@', value))).count();
    }
    assert!(accepted > 60, "{accepted}");
}

#[test]
fn a_long_list_is_read_without_a_json_value_for_each_number() {
    let terrain = Terrain::sample([0; 3], [15; 3], |[x, y, z]| ["air", "stone"][(x + y + z) as usize % 2]);
    let action = Action::from(terrain);
    let text = json!(action).to_string();
    assert_eq!(text.parse::<Action>().unwrap(), action);
    let allocations = allocation_counter::measure(|| drop(text.parse::<Action>())).count_total;
    assert!(allocations < 1000, "{allocations}");
}

#[test]
fn a_fault_in_a_long_list_is_explained() {
    assert_fails(
        r#"{"do": "move", "entities": [{"who": "ana", "too": [1, 2, 3]}]}"#.parse::<Action>(),
        "did you mean `to`?",
    );
    assert_fails(r#"{"do": "move", "entities": ["#.parse::<Action>(), "not valid JSON");
}
