use proptest::prelude::*;

use super::*;

#[test]
fn every_keyword_is_enforced_on_config_and_on_arguments() {
    let tagged = json!({"properties": {"a": {"const": 1}}, "required": ["a"]});
    // A schema, a value that fits it, one that doesn't, and the complaint.
    let cases = json!([
        [{"maxLength": 3}, "åäö", "abcd", "expected at most 3 characters, found \"abcd\""],
        [{"minLength": 2}, "ab", "a", "expected at least 2 characters"],
        [{"pattern": "^\\d+x$"}, "12x", "x", "expected text that matches `^\\d+x$`"],
        [{"pattern": "^\\p{L}{2,8}$"}, "Åsa", "R2", "expected text that matches"],
        [{"exclusiveMaximum": 5}, 4.5, 5, "expected less than 5, found 5"],
        [{"multipleOf": 0.1}, 0.3, 0.35, "expected a multiple of 0.1"],
        [{"enum": [1, 2]}, 2, 3, "expected one of 1, 2, found 3"],
        [{"oneOf": [{"const": 1}, {"const": 2}]}, 2, 3, "expected one of 1, 2, found 3"],
        [{"const": true}, true, false, "expected true, found false"],
        [{"allOf": [{"minimum": 1}, {"maximum": 3}]}, 2, 4, "over the limit of 3"],
        [{"anyOf": [{"minimum": 1}], "maximum": 3}, 2, 4, "over the limit of 3"],
        [{"anyOf": [{"minimum": 1}], "oneOf": [{"maximum": 3}]}, 2, 4, "over the limit of 3"],
        [{"not": {"const": 3}}, 2, 3, "3 isn't allowed"],
        [{"uniqueItems": true}, [1, 2], [1, 1], "no two items that are the same"],
        [{"contains": {"const": 1}}, [2, 1], [2], "at least 1"],
        [{"contains": {"const": 1}, "minContains": 0, "maxContains": 1}, [], [1, 1], "at most 1"],
        [{"items": [{"type": "string"}], "additionalItems": false}, ["a"], ["a", 1], "expected nothing"],
        [{"prefixItems": [true], "unevaluatedItems": false}, [1], [1, 2], "expected nothing"],
        [{"minProperties": 1}, {"a": 1}, {}, "at least 1"],
        [{"patternProperties": {"^x": {"maximum": 1}}, "additionalProperties": false}, {"xa": 1}, {"xa": 2}, "limit of 1"],
        [{"propertyNames": {"maxLength": 1}}, {"a": 1}, {"ab": 1}, "at most 1"],
        [{"dependentRequired": {"a": ["b"]}}, {"a": 1, "b": 1}, {"a": 1}, "the key `b` is missing, which `a` needs"],
        [{"dependencies": {"a": ["b"]}}, {"b": 1}, {"a": 1}, "the key `b` is missing"],
        [{"dependentSchemas": {"a": {"required": ["b"]}}}, {}, {"a": 1}, "the key `b` is missing"],
        [{"if": tagged, "then": {"required": ["b"]}}, {"a": 2}, {"a": 1}, "the key `b` is missing"],
        [{"if": tagged, "else": {"required": ["b"]}}, {"a": 1}, {"a": 2}, "the key `b` is missing"],
        [{"allOf": [tagged], "unevaluatedProperties": false}, {"a": 1}, {"a": 1, "b": 1}, "unknown key `b`"],
    ]);
    let mut properties = serde_json::Map::new();
    for (index, case) in cases.as_array().unwrap().iter().enumerate() {
        properties.insert(format!("k{index}"), case[0].clone());
    }
    let guest = guest_with(&json!({"properties": properties}));
    let mut sim = Sim::new([(guest.clone(), json!({}))]);
    for (key, case) in properties.keys().zip(cases.as_array().unwrap()) {
        let good = json!({key: case[1]});
        assert_eq!(sim.call("echo", "echo", good.clone()).as_ref(), Ok(&good), "{case}");
        assert_eq!(config_at_start(&guest, good.clone()), Ok(good), "{case}");
        let bad = json!({key: case[2]});
        assert_fails(config_at_start(&guest, bad.clone()), case[3].as_str().unwrap());
        assert_fails(sim.call("echo", "echo", bad.clone()), case[3].as_str().unwrap());
        assert_fails(sim.call("echo", "echo", bad), &format!("`{key}"));
    }
}

#[test]
fn a_value_is_respelt_through_every_keyword_and_then_checked() {
    let mut sim = host_with_args(&json!({
        "$defs": {"a base": {"properties": {"max_speed": {"type": "integer"}}}, "text": {"type": "string"}},
        "$ref": "#/$defs/a%20base",
        "allOf": [{"required": ["gait"]}, {"properties": {"gait": {"enum": ["tip-toe", "trot"]}}}],
        "properties": {
            "nap": {"$ref": "#/$defs/text", "format": "duration", "exclusiveMaximum": 100},
            "pet": {"type": "string", "format": "species", "not": {"const": "creeper"}},
            "toy": {"format": "name", "pattern": "^[a-z_]+$"},
            "legs": {"enum": [2, 4]},
            "size": {"anyOf": [{"type": "string", "pattern": "^x"}, {"type": "integer"}]},
            "by_age": {"propertyNames": {"type": "integer"}},
        },
        "if": {"properties": {"gait": {"const": "tip-toe"}}},
        "then": {"properties": {"hush": {"type": "number"}}},
        "unevaluatedProperties": false,
    }));
    let given = json!({"Max Speed": "20", "GAIT": "Tip Toe", "nap": "2s", "pet": "Snow Golem", "toy": "Red Ball",
        "legs": "4", "size": "7", "by_age": {"3": 1}, "Hush": "0.5", "note": "a remark"});
    let respelt = json!({"max_speed": 20, "gait": "tip-toe", "nap": 40, "pet": "snow_golem", "toy": "red_ball",
        "legs": 4, "size": 7, "by_age": {"3": 1}, "hush": 0.5});
    assert_eq!(sim.call("echo", "echo", given), Ok(respelt));
    for (key, value, why) in [
        ("nap", "5s", "less than 100"),
        ("pet", "Creeper", "isn't allowed"),
        ("legs", "3", "one of 2, 4"),
        ("mx_speed", "1", "did you mean `max_speed`?"),
    ] {
        assert_fails(sim.call("echo", "echo", json!({"gait": "trot", key: value})), why);
    }
}

#[test]
fn one_of_takes_a_value_that_fits_several_alternatives() {
    let mut sim = host_with_args(&json!({"oneOf": [{"type": "integer"}, {"type": "number"}]}));
    assert_eq!(sim.call("echo", "echo", json!(1)), Ok(json!(1)));
}

#[test]
fn a_mistake_in_a_scenario_has_its_line_and_column() {
    let schema = json!({"properties": {"names": {"items": {"allOf": [{"maxLength": 3}]}}}});
    let (status, stderr) = complaints(&schema, Some(json!({"Names": ["Rex", "Rover"]})));
    assert_eq!(status, 2);
    assert!(stderr.contains("a.json:9:9") && stderr.contains("at most 3 characters"), "{stderr}");
}

#[test]
fn a_keyword_that_cannot_be_used_is_passed_over_with_a_warning() {
    let behind = "(?<=a)b";
    let schema = json!({"properties": {
        "a": {"pattern": behind, "maxLength": 2},
        "b": {"maxLength": -1, "minLength": 1},
        "c": {"$ref": "other.json", "maximum": 1},
        "d": {"not": {"pattern": behind}},
        "e": {"patternProperties": {behind: true}, "additionalProperties": false},
        "f": {"if": {"pattern": behind}, "then": false},
        "g": {"allOf": [{"$ref": "#/properties/g"}], "maximum": 1},
        "h": {"$ref": "#/nowhere", "unevaluatedProperties": false},
        "i": {"maxLenght": 1, "type": "text"},
    }});
    let guest = guest_with(&schema);
    let good =
        json!({"a": "ab", "b": "b", "c": 1, "d": "x", "e": {"ab": 1}, "f": "x", "g": 1, "h": {"x": 1}, "i": "ii"});
    assert_eq!(config_at_start(&guest, good.clone()), Ok(good.clone()));
    for (bad, why) in [
        (json!({"a": "aab"}), "at most 2"),
        (json!({"b": ""}), "at least 1"),
        (json!({"c": 2}), "limit of 1"),
        (json!({"g": 2}), "limit of 1"),
    ] {
        assert_fails(config_at_start(&guest, bad), why);
    }
    for config in [None, Some(good)] {
        let (status, stderr) = complaints(&schema, config);
        assert_eq!(status, 0, "{stderr}");
        for place in ["a/pattern", "b/maxLength", "c/$ref", "g/allOf/0", "h/$ref", "i/type", "i/maxLenght"] {
            assert!(stderr.contains(&format!("`config/properties/{place}`")), "{place}: {stderr}");
        }
        assert!(stderr.contains("`commands/echo/args/properties/a/pattern`"), "{stderr}");
    }
}

#[test]
fn a_reference_to_a_file_is_not_followed() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("nothing.json");
    std::fs::write(&file, "false").unwrap();
    let mut sim = host_with_args(&json!({"$ref": format!("file://{}", file.display())}));
    assert_eq!(sim.call("echo", "echo", json!(1)), Ok(json!(1)));
}

#[test]
fn the_built_in_guests_give_no_warning() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.json"), r#"{"steps": []}"#).unwrap();
    let ran = petwright(folder.path(), &["run", "a.json"]);
    assert_eq!(ran.status, 0);
    assert!(!ran.stderr.contains("passed over"), "{}", ran.stderr);
}

/// Schemas that give no cause to respell anything.
fn any_schema() -> impl Strategy<Value = Value> {
    let leaves = json!([true, false, {"type": "integer"}, {"type": "object"}, {"type": ["array", "null"]},
        {"minimum": 1}, {"enum": [0, null]}, {"required": ["a"]}, {"maxItems": 1}, {"maxProperties": 1},
        {"uniqueItems": true}, {"dependentRequired": {"a": ["b"]}}, {"propertyNames": {"pattern": "a"}}]);
    prop::sample::select(leaves.as_array().unwrap().clone()).prop_recursive(3, 24, 4, |inner| {
        let keyword = (0..14_usize, inner.clone(), inner).prop_map(|(index, first, second)| {
            let keywords = json!([{"allOf": [first, second]}, {"anyOf": [first, second]}, {"not": first},
                {"if": first, "then": second}, {"if": first, "else": second}, {"properties": {"a": first, "b": second}},
                {"patternProperties": {"b": first}}, {"additionalProperties": first}, {"dependentSchemas": {"a": first}},
                {"unevaluatedProperties": first}, {"prefixItems": [first]}, {"items": first}, {"contains": first},
                {"unevaluatedItems": first}]);
            keywords[index].as_object().unwrap().clone()
        });
        prop::collection::vec(keyword, 1..4).prop_map(|keywords| keywords.into_iter().flatten().collect())
    })
}

#[test]
fn the_verdict_is_the_standard_one_however_keywords_are_combined() {
    let values = json!([0, 1, 1.5, true, [], [0], [1, 1], [null, {"a": 1}], [[0], 2, 0], {}, {"a": 0}, {"b": 1},
        {"a": 1, "b": null}, {"a": {"a": 1}, "c": [0]}, {"b": [1, 0], "c": {}}]);
    proptest!(ProptestConfig { max_shrink_iters: 0, ..seeded(8) }, |(schemas in prop::collection::vec(any_schema(), 60))| {
        let mut commands = serde_json::Map::new();
        for (index, schema) in schemas.iter().enumerate() {
            commands.insert(format!("echo{index}"), json!({"args": schema}));
        }
        let guest = COMPILER.compile(&echoing_guest(&json!({"name": "echo", "commands": commands}))).unwrap();
        let mut sim = Sim::new([(guest, json!({}))]);
        for (command, schema) in commands.keys().zip(&schemas) {
            let standard = jsonschema::draft202012::new(schema).unwrap();
            for value in values.as_array().unwrap() {
                let outcome = sim.call("echo", command, value.clone());
                prop_assert_eq!(outcome.is_ok(), standard.is_valid(value), "{} by {}: {:?}", value, schema, outcome);
            }
        }
    });
}

#[test]
fn a_long_list_may_choose_from_every_item_of_a_game() {
    let items: Vec<_> = (0..1500).map(|number| format!("minecraft_item_name_{number}")).collect();
    let guest = guest_with(&json!({"properties": {"foods": {"items": {"enum": items}}}}));
    assert_eq!(config_at_start(&guest, json!({"foods": items})).unwrap(), json!({"foods": items}));

    let shouted: Vec<_> = items[..600].iter().map(|item| item.to_uppercase()).collect();
    assert_eq!(config_at_start(&guest, json!({"foods": shouted})).unwrap(), json!({"foods": items[..600]}));
}
