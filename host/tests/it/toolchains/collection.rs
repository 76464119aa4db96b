//! Guests whose objects wasmtime collects.

use super::*;

const NODES: &str = "(type $node (struct (field (mut (ref null $node))) (field i64)))
    (type $bytes (array (mut i8))) (global $kept (mut (ref null $node)) (ref.null $node))";
const KEEP: &str = "(global.set $kept (struct.new $node (global.get $kept) (i64.const 0)))";
const LITTER: &str = "(local.set $litter (struct.new_default $node))";

fn fault_in_4_mib(tick: &str) -> Option<String> {
    let mut limits = Limits::default();
    (limits.memory_mib, limits.fuel) = (4, 15_000_000);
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
    let over = Some("it went over its memory limit of 4 MiB".to_owned());
    assert_eq!(fault_in_4_mib(&format!("(loop {KEEP} (br 0))")), over);
    assert_eq!(fault_in_4_mib("(drop (array.new_default $bytes (i32.const 10000000)))"), over);

    let (heap, memory) = (repeat(20_000, KEEP), "(drop (memory.grow (i32.const 50)))");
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
