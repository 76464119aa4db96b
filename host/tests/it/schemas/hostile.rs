//! Schemas and values that are made to use up the host's stack, time or memory.

use super::*;
use crate::guests::obey;

fn on_a_small_stack(work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(1 << 20).spawn(work).unwrap().join().unwrap();
}

/// Definitions that each refer to the next, in the way that `link` says.
fn chain(length: usize, link: impl Fn(Value) -> Value, last: Value) -> Value {
    let mut definitions = Vec::new();
    for index in 1..=length {
        definitions.push(link(json!({"$ref": format!("#/d/{index}")})));
    }
    definitions.push(last);
    json!({"d": definitions, "$ref": "#/d/0"})
}

fn nested(depth: usize, wrap: impl Fn(Value) -> Value, innermost: Value) -> Value {
    (0..depth).fold(innermost, |inner, _| wrap(inner))
}

/// It doubles the work at each of its levels.
fn exponential() -> Value {
    chain(60, |next| json!({"allOf": [{"not": {"not": next}}, {"not": {"not": next}}]}), json!(true))
}

#[test]
fn depth_is_an_error_before_it_overflows_the_stack() {
    on_a_small_stack(|| {
        let deep = nested(120, |inner| json!({"a": inner}), json!(1));
        let tree = json!({"anyOf": [{"type": "integer"}, {"required": ["b"]}, {"properties": {"a": {"$ref": "#"}}}]});
        assert_eq!(host_with_args(&tree).call("echo", "echo", deep.clone()).as_ref(), Ok(&deep));
        assert_eq!(host_with_args(&json!({"const": deep})).call("echo", "echo", deep.clone()), Ok(deep));

        let plain = chain(5000, |next| next, json!({"exclusiveMaximum": 1}));
        assert_fails(host_with_args(&plain).call("echo", "echo", json!(1)), "less than 1");
        let links: [fn(Value) -> Value; 4] = [
            |next| json!({"not": next}),
            |next| json!({"if": true, "then": next}),
            |next| json!({"anyOf": [next, true], "type": "object"}),
            |next| json!({"if": next, "unevaluatedProperties": false}),
        ];
        for link in links {
            let mut sim = host_with_args(&chain(2000, link, json!(true)));
            assert_fails(sim.call("echo", "echo", json!({"a": 1})), "limit");
        }
        for depth in [100, 240, 1000] {
            let pattern = format!("{}a{}", "(".repeat(depth), ")*".repeat(depth));
            assert_eq!(host_with_args(&json!({"pattern": pattern})).call("echo", "echo", json!("a")), Ok(json!("a")));
        }
    });
}

#[test]
fn work_is_bounded_however_a_schema_multiplies_it() {
    for keyword in ["allOf", "anyOf"] {
        let schema = chain(60, |next| json!({keyword: [next, next]}), json!({"maxLength": 1}));
        let mut sim = host_with_args(&schema);
        assert_eq!(sim.call("echo", "echo", json!("a")), Ok(json!("a")));
        assert_fails(sim.call("echo", "echo", json!("aa")), "at most 1");
    }
    assert_fails(host_with_args(&exponential()).call("echo", "echo", json!(1)), "limit");

    let mut sim = host_with_args(&json!({"pattern": "^(a+)+$"}));
    assert_fails(sim.call("echo", "echo", json!("a".repeat(10_000) + "b")), "text that matches");
    let (status, stderr) = complaints(&json!({"pattern": "((a{1000}){1000}){1000}"}), None);
    assert!(status == 0 && stderr.contains("`config/pattern`"), "{stderr}");
    let patterns: Vec<_> = (0..1000).map(|index| json!({"pattern": format!("a+{index}")})).collect();
    let (status, stderr) = complaints(&json!({"prefixItems": patterns}), None);
    assert!(status == 0 && stderr.contains("more warnings") && stderr.lines().count() < 100, "{stderr}");
}

#[test]
fn defaults_that_multiply_are_cut_short_and_the_guest_starts() {
    let schema = chain(60, |next| json!({"properties": {"a": next, "b": next}, "default": {}}), json!(true));
    let config = config_at_start(&guest_with(&schema), json!({})).unwrap();
    assert!(config["a"]["b"].is_object() && config.to_string().len() < 1 << 20);
}

#[test]
fn a_guest_pays_for_the_checking_of_its_requests() {
    let manifest = json!({"name": "echo", "commands": {"echo": {"args": exponential()}}});
    let guest = COMPILER.compile(&echoing_guest(&manifest)).unwrap();
    let request = json!({"between": {"request": ["echo", "echo", 1]}});
    let mut sim = Sim::new([(guest, json!({})), (puppet(json!({"name": "asker"})), json!({}))]);
    sim.ration("asker", Some(100_000_000));
    obey(&mut sim, "asker", json!([request, request])).unwrap();
    let replies = sim.events().column(json!({"event": "heard"}), "about").to_string();
    assert!(replies.contains("used up its fuel limit"), "{replies}");
}
