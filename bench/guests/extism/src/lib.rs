//! The follow rule as an Extism plugin. It reads and writes Extism's memory in place, 8 bytes at a time, which is
//! the most that one call moves. The usual wrappers make the same calls, and a copy besides.

#![cfg(target_family = "wasm")]

use bench_common::contest::COLUMNS;
use bench_common::rule::{self, Decision};
use extism_pdk::extism::{alloc, input_length, input_load_u64, output_set, store_u64};

const NUMBER: u64 = size_of::<f64>() as u64;
const DECISION: u64 = size_of::<Decision>() as u64;

#[unsafe(no_mangle)]
pub extern "C" fn follow() -> i32 {
    // SAFETY: these imports take offsets into Extism's own memory, and never touch this module's.
    unsafe {
        let pets = input_length() / NUMBER / COLUMNS as u64;
        let output = alloc(pets * DECISION);
        for pet in 0..pets {
            let read = |column: u64| f64::from_bits(input_load_u64((column * pets + pet) * NUMBER));
            let intent = rule::follow([read(0), read(1), read(2)], [read(3), read(4), read(5)], read(6));
            for (index, number) in (0..).zip(Decision::from(intent)) {
                store_u64(output + pet * DECISION + index * NUMBER, number.to_bits());
            }
        }
        output_set(output, pets * DECISION);
    }
    0
}
