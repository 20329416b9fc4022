//! Rough prices of instructions, for choosing between two forms of the same code.

use hlslc_interface::{Scalar, Types};
use hlslc_ir::{Effect, Function, Op, Value};

/// About how many simple scalar operations `value` takes.
pub(crate) fn of(types: &Types, function: &Function, value: Value) -> u32 {
    use Op::*;
    let lanes = types.lanes(function[value].ty);
    let operand_lanes = || types.lanes(function[function.operands(value)[0]].ty);
    match function[value].op {
        Construct | Extract | Insert | Swizzle | Access | Contents | Resource | Variable | NonUniform => 0,
        Divide | Remainder | Sqrt | InverseSqrt | Exp2 | Log2 | Sin | Cos | Exp | Log | Lerp | Clamp => 2 * lanes,
        Pow | Tan | Asin | Acos | Atan | Atan2 | Sinh | Cosh | Tanh | SmoothStep | FloatModulo => 6 * lanes,
        Any | All | Dot => operand_lanes(),
        Cross | Length | Distance | Normalize | Reflect => 3 * operand_lanes(),
        Refract | MatrixMultiply | Determinant => 16,
        op if op.effect() == Effect::Lanewise => lanes,
        _ => 1 + lanes,
    }
}

/// Whether `value` is harmless in a thread that would have skipped it.
pub(crate) fn can_speculate(types: &Types, function: &Function, value: Value) -> bool {
    use Op::*;
    match function[value].op {
        // Dividing an integer by zero is undefined behaviour on some targets.
        Divide | Remainder => {
            let divisor = function.constant_bits(function.operands(value)[1]);
            types.scalar_of(function[value].ty).is_some_and(Scalar::is_float)
                || divisor.is_some_and(|bits| (1..0x8000).contains(&bits))
        }
        Construct | Extract | Insert | Swizzle | Any | All | Dot | Cross | Length | Distance | Normalize | Reflect => {
            true
        }
        op => op.effect() == Effect::Lanewise,
    }
}
