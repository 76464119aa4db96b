use super::*;

#[test]
fn defaults_reach_start_respelt_and_arguments_get_none() {
    let inner = json!({"type": "object", "properties": {"depth": {"type": "integer", "default": "3"}}});
    let guest = guest_with(&json!({
        "$defs": {"inner": inner, "toy": {"format": "name", "default": "Red Ball"}},
        "allOf": [{"properties": {"pet": {"format": "species", "default": "Snow Golem"}}}],
        "properties": {
            "nap": {"type": "string", "format": "duration", "default": "2s"},
            "toy": {"$ref": "#/$defs/toy"},
            "den": {"$ref": "#/$defs/inner", "default": {}},
            "optional_den": {"$ref": "#/$defs/inner"},
            "dens": {"items": {"anyOf": [{"type": "null"}, {"$ref": "#/$defs/inner"}]}},
        },
    }));
    let defaults = json!({"pet": "snow_golem", "nap": 40, "toy": "red_ball", "den": {"depth": 3}});
    assert_eq!(config_at_start(&guest, Value::Null), Ok(defaults));
    assert_eq!(
        config_at_start(&guest, json!({"NAP": "1s", "toy": null, "den": {"depth": 1}, "dens": [{}, null]})),
        Ok(json!({"pet": "snow_golem", "nap": 20, "toy": null, "den": {"depth": 1}, "dens": [{"depth": 3}, null]}))
    );
    assert_eq!(Sim::new([(guest, json!({}))]).call("echo", "echo", json!({})), Ok(json!({})));
}

#[test]
fn a_default_stands_in_for_a_required_key_and_for_the_whole_config() {
    let guest = guest_with(&json!({"properties": {"a": {"default": 1}}, "required": ["a", "b"], "default": {"b": 5}}));
    assert_eq!(config_at_start(&guest, json!({"b": 2})), Ok(json!({"a": 1, "b": 2})));
    assert_eq!(config_at_start(&guest, Value::Null), Ok(json!({"a": 1, "b": 5})));
    assert_fails(config_at_start(&guest, json!({"c": 2})), "`b`");
}

#[test]
fn a_condition_is_judged_once_the_plain_defaults_are_in() {
    let guest = guest_with(&json!({
        "properties": {"gait": {"default": "trot"}},
        "if": {"properties": {"gait": {"const": "fly"}}},
        "then": {"properties": {"wings": {"default": 2}}},
        "else": {"properties": {"legs": {"default": 4}}},
    }));
    assert_eq!(config_at_start(&guest, json!({})), Ok(json!({"gait": "trot", "legs": 4})));
    assert_eq!(config_at_start(&guest, json!({"gait": "fly"})), Ok(json!({"gait": "fly", "wings": 2})));
}

#[test]
fn a_default_that_cannot_be_used_is_passed_over_with_a_warning() {
    let schema = json!({
        "properties": {
            "good": {"default": 1},
            "misfit": {"type": "integer", "default": "many"},
            "stranger": {"format": "species", "default": "gryphon"},
            "needy": {"default": 1},
            "child": {"properties": {"child": {"$ref": "#/properties/child"}}, "default": {}},
        },
        "dependentRequired": {"needy": ["absent"]},
    });
    assert_eq!(config_at_start(&guest_with(&schema), json!({})), Ok(json!({"good": 1, "child": {}})));
    assert!(complaints(&schema, None).1.contains("`config/properties/misfit/default`"));
    let (status, stderr) = complaints(&schema, Some(json!({})));
    assert_eq!(status, 0);
    for key in ["misfit", "stranger", "needy"] {
        assert_eq!(stderr.matches(&format!("`config/properties/{key}/default`")).count(), 1, "{key}: {stderr}");
    }
}

#[test]
fn a_whole_number_keeps_every_digit_whatever_its_sign() {
    let seed = -4_172_144_997_902_289_642_i64;
    let guest = guest_with(&json!({"properties": {
        "floor": {"type": "integer", "default": i64::MIN},
        "seed": {"type": "integer"},
    }}));
    for given in [json!(seed), json!(seed.to_string())] {
        assert_eq!(config_at_start(&guest, json!({"seed": given})).unwrap(), json!({"seed": seed, "floor": i64::MIN}));
    }
}
