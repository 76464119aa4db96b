//! The operators that may make a NaN of the processor's choosing, and those that treat all NaNs alike.

use wasmparser::Operator::{self, *};

#[derive(Clone, Copy)]
pub(super) enum Shape {
    F32,
    F64,
    F32x4,
    F64x2,
}

/// The shape of the result, if this is arithmetic. What only copies bits or changes a sign is not, and nor are `pmin`
/// and `pmax`, which pick an operand.
#[rustfmt::skip]
pub(super) fn arithmetic_result(operator: &Operator) -> Option<Shape> {
    match operator {
        F32Add | F32Sub | F32Mul | F32Div | F32Min | F32Max | F32Sqrt
        | F32Ceil | F32Floor | F32Trunc | F32Nearest | F32DemoteF64 => Some(Shape::F32),

        F64Add | F64Sub | F64Mul | F64Div | F64Min | F64Max | F64Sqrt
        | F64Ceil | F64Floor | F64Trunc | F64Nearest | F64PromoteF32 => Some(Shape::F64),

        F32x4Add | F32x4Sub | F32x4Mul | F32x4Div | F32x4Min | F32x4Max | F32x4Sqrt
        | F32x4Ceil | F32x4Floor | F32x4Trunc | F32x4Nearest | F32x4DemoteF64x2Zero
        | F32x4RelaxedMin | F32x4RelaxedMax | F32x4RelaxedMadd | F32x4RelaxedNmadd => Some(Shape::F32x4),

        F64x2Add | F64x2Sub | F64x2Mul | F64x2Div | F64x2Min | F64x2Max | F64x2Sqrt
        | F64x2Ceil | F64x2Floor | F64x2Trunc | F64x2Nearest | F64x2PromoteLowF32x4
        | F64x2RelaxedMin | F64x2RelaxedMax | F64x2RelaxedMadd | F64x2RelaxedNmadd => Some(Shape::F64x2),

        _ => None,
    }
}

/// Whether it makes no float, and does the same whichever NaN it is given.
#[rustfmt::skip]
pub(super) fn is_blind(operator: &Operator) -> bool {
    matches!(
        operator,
        Drop
        | F32Eq | F32Ne | F32Lt | F32Gt | F32Le | F32Ge
        | F64Eq | F64Ne | F64Lt | F64Gt | F64Le | F64Ge
        | I32TruncF32S | I32TruncF32U | I32TruncF64S | I32TruncF64U
        | I64TruncF32S | I64TruncF32U | I64TruncF64S | I64TruncF64U
        | I32TruncSatF32S | I32TruncSatF32U | I32TruncSatF64S | I32TruncSatF64U
        | I64TruncSatF32S | I64TruncSatF32U | I64TruncSatF64S | I64TruncSatF64U
    )
}
