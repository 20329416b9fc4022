//! Rough prices of instructions, for choosing between two forms of the same code.

use hlslc_interface::{Scalar, Types};
use hlslc_ir::{Effect, Flags, Function, Op, Value};

/// About how many simple scalar operations `value` takes.
#[inline]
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
        Load => 2,
        _ => 1 + lanes,
    }
}

/// Whether `value` is harmless in a thread that would have skipped it.
pub(crate) fn can_speculate(types: &Types, function: &Function, value: Value) -> bool {
    use Op::*;
    let operands = function.operands(value);
    let base_is_harmless = || can_speculate(types, function, operands[0]);
    match function[value].op {
        // Memory is harmless to read where no index can be out of bounds.
        Global | Parameter => function[value].flags.contains(Flags::READ_ONLY),
        Resource => operands[0] == Value::ABSENT,
        Contents => {
            types.resource(function[operands[0]].ty).is_some_and(|resource| !resource.kind.is_structured())
                && base_is_harmless()
        }
        Load => base_is_harmless(),
        Access | RowLoad => function.is_constant(operands[1]) && base_is_harmless(),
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
