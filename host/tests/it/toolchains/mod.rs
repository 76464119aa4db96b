//! What other languages' toolchains make: modules with no WIT, exceptions, collected objects, and features that are off.

mod bare_modules;
mod collection;
mod helpers;
mod nans;

use petwright::{Error, Host, Limits, Plugin};

use crate::support::*;

/// A core module with no WIT in it, of the guest `bare`. `items` come first, and `tick` is the body of its tick.
fn module(items: &str, tick: &str) -> String {
    format!(
        r#"(module {items}
            (memory (export "memory") 4) (global $free (mut i32) (i32.const 256)) (data (i32.const 64) "{{\"name\": \"bare\"}}")
            (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32)
                (global.get $free)
                (global.set $free (i32.and (i32.add (global.get $free) (i32.add (local.get 3) (i32.const 15))) (i32.const -16))))
            (func (export "petwright:plugin/lifecycle@1.0.0#declare") (result i32)
                (i32.store (i32.const 0) (i32.const 64)) (i32.store (i32.const 4) (i32.const 16)) i32.const 0)
            (func (export "petwright:plugin/lifecycle@1.0.0#start") (param i32 i32 i32 i32) (result i32) i32.const 8)
            (func (export "petwright:plugin/lifecycle@1.0.0#stop") (param i32 i32) (result i32) i32.const 8)
            (func (export "petwright:plugin/ticker@1.0.0#tick") (param i64 i32 i32) (result i32) {tick} i32.const 8))"#
    )
}

fn compile(module: &str) -> Result<Plugin, Error> {
    COMPILER.compile(&wat::parse_str(module).unwrap())
}

/// Why it faulted in its first tick, if it did.
fn fault_with(limits: Limits, items: &str, tick: &str) -> Option<String> {
    let guest = compile(&module(items, tick)).unwrap();
    let mut sim = Sim { host: Host::builder().guest(guest, Value::Null).limits("bare", limits).build().unwrap() };
    sim.wait(1);
    sim.events().column(json!({"state": "faulted"}), "error")[0].as_str().map(String::from)
}

fn fault_of(items: &str, tick: &str) -> Option<String> {
    fault_with(Limits::default(), items, tick)
}

#[test]
fn an_exception_can_be_caught_and_one_that_is_not_is_a_fault() {
    let tag = "(tag $oops (param i32)) (func $fail (throw $oops (i32.const 7)))";
    let catch = "(block $caught (result i32) (try_table (catch $oops $caught) (call $fail)) unreachable)";
    assert_eq!(fault_of(tag, &format!("(if (i32.ne {catch} (i32.const 7)) (then unreachable))")), None);
    assert_eq!(fault_of(tag, "(call $fail)").unwrap(), "it threw an exception, and didn't catch it");

    let mut limits = Limits::default();
    limits.fuel = 500_000;
    assert!(fault_with(limits, tag, &format!("(loop (drop {catch}) (br 0))")).unwrap().contains("fuel limit"));
}

#[test]
fn a_feature_that_is_off_is_named_with_the_flag_that_avoids_it() {
    for (items, words) in [
        ("(func try nop catch_all end)", "legacy exceptions, which the host doesn't run: give clang `-mllvm"),
        ("(memory 1 1 shared)", "threads, which the host doesn't run: build it without `-pthread`"),
        ("(func (drop (i32.atomic.load (i32.const 0))))", "threads"),
        ("(func (result i64 i64) (i64.mul_wide_u (i64.const 1) (i64.const 1)))", "wide arithmetic"),
        ("(memory 1 (pagesize 1))", "custom page sizes"),
        ("(type $f (func)) (type (cont $f))", "stack switching"),
    ] {
        assert_fails(compile(&module(items, "")), &format!("this wasm uses {words}"));
    }
    assert_fails(compile("(component (core module (memory 1 1 shared)))"), "this wasm uses threads");
    assert_fails(compile("(component (type (stream u8)))"), "this wasm uses the component model's async");
    assert_fails(compile(&module("(func (result i32))", "")), "this wasm is damaged");
}

#[test]
fn the_features_that_the_manual_lists_are_on() {
    let items = r#"(memory $second 1) (table 1 externref) (type $f (func)) (elem declare func $leaf)
        (global i32 (i32.add (i32.const 1) (i32.const 2)))
        (func $leaf) (func $tail (return_call_ref $f (ref.func $leaf)))
        (func $pair (result i32 i32) (i32.const 1) (i32.extend8_s (i32.trunc_sat_f32_s (f32.const 2))))"#;
    let tick = "(call $tail) (drop (drop (call $pair))) (memory.fill $second (i32.const 0) (i32.const 1) (i32.const 9))
        (drop (i8x16.relaxed_swizzle (v128.const i64x2 1 2) (v128.const i64x2 3 4)))";
    // The first memory is the one that the helper's code uses, so the second is declared after it.
    let text = module("", tick).replace("(data ", &format!("{items} (data "));
    let mut sim = Sim::new([(compile(&text).unwrap(), Value::Null)]);
    sim.wait(1);
    assert_eq!(sim.events().count(json!({"state": "faulted"})), 0);
}

#[test]
fn work_on_the_way_out_of_a_recursion_counts_against_the_time_limit() {
    let work = format!("global.get $number {} global.set $number", "f64.sqrt ".repeat(20_000));
    let items = format!(
        "(global $number (mut f64) (f64.const 2))
        (func $down (param $depth i32)
            (if (local.get $depth) (then (call $down (i32.sub (local.get $depth) (i32.const 1))))) {work})"
    );
    let mut limits = Limits::default();
    limits.time_ms = Some(100);
    let fault = fault_with(limits, &items, "(call $down (i32.const 10000))").unwrap();
    assert!(fault.contains("time limit of 100 ms"), "{fault}");
}
