//! Rust that was written against a release still compiles, and runs.

use crate::support::*;

/// Rustfmt doesn't follow `include!`, and no lint may ask for an edit.
#[allow(warnings, deprecated, unused, clippy::all)]
mod first_program {
    include!("../../fixtures/rust-v1/program.rs");
}

#[allow(warnings, deprecated, unused, clippy::all)]
mod second_program {
    include!("../../fixtures/rust-v2/program.rs");
}

#[allow(warnings, deprecated, unused, clippy::all)]
mod third_program {
    include!("../../fixtures/rust-v3/program.rs");
}

#[allow(warnings, deprecated, unused, clippy::all)]
mod fifth_program {
    include!("../../fixtures/rust-v5/program.rs");
}

#[test]
fn the_first_program_compiles_and_runs() {
    first_program::run(&COMPILER);
}

#[test]
fn the_first_sdk_guest_compiles_and_runs() {
    let census = COMPILER.open(wasm_of("census")).unwrap();
    let mut sim = Sim::new([(census, json!({"kind": "wolf"}))]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("rex", "wolf", [1.5, 0.0, 0.5], json!({"owner": "ana", "baby": true}));
    sim.spawn("daisy", "cow", [5.5, 0.0, 0.5], json!({}));
    sim.act(json!({"do": "use", "who": "ana", "on": "rex"}));
    sim.wait(1);

    let rex = json!({"id": "rex", "x": 1.5, "baby": true, "owner": "ana"});
    let report = sim.call("census", "report", Value::Null).unwrap();
    assert_eq!(report, json!({"animals": [rex], "appeared": 1, "clicks": 1}));
    assert_eq!(sim.get("rex", "census:counted"), true);

    sim.host.unload("census").unwrap();
    assert_eq!(sim.events().column(json!({"event": "census:closed"}), "unloaded"), json!([true]));
}
