//! The host adds checks for NaNs to a guest's wasm, which must change nothing else about it.

use petwright::Compiler;
use tempfile::TempDir;

use super::*;

/// Traps unless the root of -1 is the canonical NaN.
const EXPECT_CANONICAL: &str =
    "(if (i64.ne (i64.reinterpret_f64 (f64.sqrt (f64.const -1))) (i64.const 0x7ff8000000000000)) (then unreachable))";

#[test]
fn a_function_with_no_room_for_checks_still_gets_canonical_nans() {
    let most_locals = format!("(func $full (local {}) {EXPECT_CANONICAL})", "i32 ".repeat(50_000));
    assert_eq!(fault_of(&most_locals, "(call $full)"), None);
}

#[test]
fn invalid_wasm_gets_the_error_of_the_file_as_it_was_written() {
    // The checks would give this function the local that it lacks.
    let text = "(component (core module (func (result f32) (f32.sqrt (f32.const 1)) drop (local.get 0))))";
    let wasm = wat::parse_str(text).unwrap();
    let unchanged = Compiler::new().unwrap().without_canonical_nans().unwrap().compile(&wasm).unwrap_err().to_string();
    assert!(unchanged.contains("unknown local 0"), "{unchanged}");
    assert_eq!(COMPILER.compile(&wasm).unwrap_err().to_string(), unchanged);
}

/// Other processors make the canonical NaN anyway.
#[test]
#[cfg(target_arch = "x86_64")]
fn each_way_of_compiling_and_reusing_code_keeps_to_its_own_setting() {
    let small = module("", EXPECT_CANONICAL);
    let padding = format!("(func {})", "nop ".repeat(250_000));
    let with_cached_functions = module(&padding, EXPECT_CANONICAL);
    // With no data section it is compiled apart from its component.
    let manifest = br#"{"name": "bare"}"#.as_chunks().0.iter().map(|bytes| i64::from_le_bytes(*bytes));
    let stores =
        (64..).step_by(8).zip(manifest).map(|(at, bits)| format!("(i64.store (i32.const {at}) (i64.const {bits}))"));
    let start = format!("(start $start) (func $start {})", stores.collect::<String>());
    let shared = with_cached_functions.replace(r#"(data (i32.const 64) "{\"name\": \"bare\"}")"#, &start);
    assert_ne!(shared, with_cached_functions);

    let cache = TempDir::new().unwrap();
    let cached = Compiler::with_cache(Some(cache.path())).unwrap();
    let raw = cached.clone().without_canonical_nans().unwrap();
    for text in [small, with_cached_functions, shared] {
        let wasm = wat::parse_str(text).unwrap();
        let faults = [&raw, &cached, &raw, &cached, &Compiler::new().unwrap()].map(|compiler| {
            let mut sim = Sim::new([(compiler.compile(&wasm).unwrap(), Value::Null)]);
            sim.wait(1);
            sim.events().count(json!({"state": "faulted"}))
        });
        assert_eq!(faults, [1, 0, 1, 0, 0]);
    }
}
