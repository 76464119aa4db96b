//! The wasm that checks one result, and how it comes to cost no fuel.
//!
//! Wasmtime prices an operator by its kind alone. So the kinds in a check are made free, and `nop` costs a unit. Where
//! a guest uses one of those kinds itself, a `nop` is added to pay for it, and the guest's own `nop`s are left out.

use wasm_encoder::{Ieee32, Ieee64, InstructionSink, ValType};
use wasmparser::Operator;
use wasmtime::OperatorCost;

use super::operators::Shape;

/// The locals that a function with a check needs, after its own.
pub(super) const SPARE_LOCALS: [ValType; 3] = [ValType::F32, ValType::F64, ValType::V128];

const NAN_32: u32 = 0x7fc0 << 16;
const NAN_64: u64 = 0x7ff8 << 48;
const NAN_32X4: i128 = NAN_32 as i128 * (1 << 96 | 1 << 64 | 1 << 32 | 1);
const NAN_64X2: i128 = NAN_64 as i128 * (1 << 64 | 1);

/// Replaces a NaN on top of the stack with the canonical one. Only a NaN fails `x >= x`, which x86 tests with one jump.
pub(super) fn write(code: &mut InstructionSink, shape: Shape, first_spare: u32) {
    let [single, double, vector] = [first_spare, first_spare + 1, first_spare + 2];
    match shape {
        Shape::F32 => {
            code.local_tee(single).f32_const(Ieee32::new(NAN_32));
            code.local_get(single).local_get(single).f32_ge().select();
        }
        Shape::F64 => {
            code.local_tee(double).f64_const(Ieee64::new(NAN_64));
            code.local_get(double).local_get(double).f64_ge().select();
        }
        Shape::F32x4 => {
            code.local_tee(vector).v128_const(NAN_32X4);
            code.local_get(vector).local_get(vector).f32x4_ge().v128_bitselect();
        }
        Shape::F64x2 => {
            code.local_tee(vector).v128_const(NAN_64X2);
            code.local_get(vector).local_get(vector).f64x2_ge().v128_bitselect();
        }
    }
}

macro_rules! free_operators {
    ($($kind:ident),*) => {
        pub(super) fn make_free(costs: OperatorCost) -> OperatorCost {
            OperatorCost { Nop: 1, $($kind: 0,)* ..costs }
        }

        pub(super) fn is_made_free(operator: &Operator) -> bool {
            matches!(operator, $(Operator::$kind { .. })|*)
        }
    };
}

free_operators!(
    LocalTee,
    LocalGet,
    F32Const,
    F64Const,
    V128Const,
    F32Ge,
    F64Ge,
    F32x4Ge,
    F64x2Ge,
    Select,
    V128Bitselect
);
