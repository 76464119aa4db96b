//! Guests whose objects wasmtime collects.

use super::*;

const NODES: &str = "(type $node (struct (field (mut (ref null $node))) (field i64)))
    (type $bytes (array (mut i8))) (global $kept (mut (ref null $node)) (ref.null $node))";
const KEEP: &str = "(global.set $kept (struct.new $node (global.get $kept) (i64.const 0)))";
const LITTER: &str = "(local.set $litter (struct.new_default $node))";

fn fault_in_4_mib(tick: &str) -> Option<String> {
    let mut limits = Limits::default();
    (limits.memory_mib, limits.fuel) = (4, 40_000_000);
    fault_with(limits, NODES, &format!("(local $litter (ref null $node)) (local $count i32) {tick}"))
}

fn repeat(times: u32, body: &str) -> String {
    let count = "(local.tee $count (i32.add (local.get $count) (i32.const 1)))";
    format!("(local.set $count (i32.const 0)) (loop {body} (br_if 0 (i32.lt_u {count} (i32.const {times}))))")
}

#[test]
fn garbage_is_collected_and_making_it_without_end_runs_out_of_fuel() {
    assert_eq!(fault_in_4_mib(&format!("{} {}", repeat(5000, KEEP), repeat(300_000, LITTER))), None);
    assert!(fault_in_4_mib(&format!("(loop {LITTER} (br 0))")).unwrap().contains("fuel limit"));
    let large = "(loop (drop (array.new_default $bytes (i32.const 200000))) (br 0))";
    assert!(fault_in_4_mib(large).unwrap().contains("fuel limit"));
}

#[test]
fn the_collectors_heap_counts_against_the_memory_limit() {
    // The heap is 2 MiB, and a growth that is refused only has it collected.
    assert_eq!(fault_in_4_mib(&format!("{} {}", repeat(35_000, KEEP), repeat(100_000, LITTER))), None);

    let over = Some("it went over its memory limit of 4 MiB".to_owned());
    assert_eq!(fault_in_4_mib(&format!("(loop {KEEP} (br 0))")), over);
    assert_eq!(fault_in_4_mib("(drop (array.new_default $bytes (i32.const 10000000)))"), over);

    let (heap, memory) = (repeat(40_000, KEEP), "(drop (memory.grow (i32.const 35)))");
    assert_eq!([fault_in_4_mib(&heap), fault_in_4_mib(memory)], [None, None]);
    assert_eq!(fault_in_4_mib(&format!("{heap} {memory}")), over);
}

#[test]
fn garbage_that_points_at_itself_is_never_freed() {
    let cycle = format!("(loop {LITTER} (struct.set $node 0 (local.get $litter) (local.get $litter)) (br 0))");
    assert!(fault_in_4_mib(&cycle).unwrap().contains("memory limit"));
}

#[test]
fn a_long_chain_is_freed_without_overflowing_the_hosts_stack() {
    let drop_chain = format!("{} (global.set $kept (ref.null $node))", repeat(20_000, KEEP));
    let tick = format!("{drop_chain} {}", repeat(100_000, LITTER));
    assert_eq!(fault_in_4_mib(&tick), None);
}

#[test]
fn a_new_object_and_a_throw_cost_more_fuel_than_an_instruction() {
    let mut limits = Limits::default();
    limits.fuel = 1_000_000;
    let items = format!("{NODES} (tag $oops)");
    let fault = |body| fault_with(limits.clone(), &items, &format!("(local $count i32) {}", repeat(20_000, body)));
    assert_eq!(fault("(drop (i32.const 0))"), None);
    for body in ["(drop (struct.new_default $node))", "(block (try_table (catch $oops 0) (throw $oops)))"] {
        assert!(fault(body).unwrap().contains("fuel limit"), "{body}");
    }
}

#[test]
fn a_struct_that_is_too_large_is_refused() {
    let with_fields = |count| compile(&module(&format!("(type (struct {}))", "(field i8)".repeat(count)), ""));
    with_fields(1024).unwrap();
    assert_fails(with_fields(1025), "a struct of 1025 fields, over the limit of 1024");
}

#[test]
fn objects_and_throws_on_the_way_out_of_a_recursion_are_stopped_at_the_fuel_limit() {
    let mut limits = Limits::default();
    limits.fuel = 500_000;
    for work in ["(drop (struct.new_default $node))", "(block (try_table (catch $oops 0) (throw $oops)))"] {
        let items = format!(
            "{NODES} (tag $oops) (func $down (param $depth i32)
                (if (local.get $depth) (then (call $down (i32.sub (local.get $depth) (i32.const 1))))) {})",
            work.repeat(20)
        );
        // The way down costs little, so a guest that gets as far as the trap was never checked on its way out.
        let fault = fault_with(limits.clone(), &items, "(call $down (i32.const 1000)) unreachable").unwrap();
        assert!(fault.contains("fuel limit"), "{work}: {fault}");
    }
}

#[test]
fn a_component_with_objects_that_is_cut_short_or_nested_too_deep_is_refused() {
    let whole =
        wat::parse_str(format!("(component (component (core module {NODES} (func (local i32) nop))))")).unwrap();
    for length in 0..whole.len() {
        assert_eq!(COMPILER.compile(&whole[..length]).unwrap_err().kind(), petwright::ErrorKind::Invalid);
    }
    let nest = |inner: Vec<u8>| {
        let mut outer = wasm_encoder::Component::new();
        outer.section(&wasm_encoder::RawSection {
            id: wasm_encoder::ComponentSectionId::Component.into(),
            data: &inner,
        });
        outer.finish()
    };
    let nested = |depth| COMPILER.compile(&(3..depth).fold(whole.clone(), |inner, _| nest(inner)));
    assert_fails(nested(100), "this component is no guest");
    assert_fails(nested(101), "over the limit of 100 deep");
}
