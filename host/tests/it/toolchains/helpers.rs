//! The helpers of the scripting languages, as far as Rust alone can test them. `.ci/languages` runs the scenario.

use std::collections::BTreeSet;

use super::*;

#[test]
fn the_conformance_scenario_has_a_step_for_each_import() {
    let mut wit = wit_parser::Resolve::default();
    let (package, _) = wit.push_dir(workspace().join("wit")).unwrap();
    let world = wit.select_world(&[package], Some("imports")).unwrap();
    let mut imports = BTreeSet::new();
    for item in wit.worlds[world].imports.values() {
        let wit_parser::WorldItem::Interface { id, .. } = item else { continue };
        let interface = &wit.interfaces[*id];
        imports.extend(interface.functions.keys().map(|name| format!("{}.{name}", interface.name.as_ref().unwrap())));
    }
    assert!(imports.contains("entity.body-of"));

    let scenario = std::fs::read_to_string(workspace().join("host/tests/languages/conformance.json")).unwrap();
    let scenario: Value = serde_json::from_str(&scenario).unwrap();
    for step in scenario["steps"].as_array().unwrap() {
        imports.remove(step["command"].as_str().unwrap_or_default());
    }
    assert_eq!(imports, BTreeSet::new(), "add each to every helper, to its probe, and to the scenario");
}
