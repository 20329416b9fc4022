//! Replaces what a profile has no instruction or operand for with plainer IR, and drops needless stores.

use hlslc_interface::{ResourceKind, Scalar, TypeId};
use hlslc_ir::{Builder, Flags, Function, Module, Op, Rewriter, SignatureLane, Value, rewrite};

use super::signatures::Signatures;

const SIGN: u32 = 1 << 31;
const INFINITY: u32 = 0x7f80_0000;
/// What a half's exponent needs added to be a float's.
const BIAS: u32 = (127 - 15) << 23;

pub(super) fn emulate(module: &mut Module, signatures: &Signatures<'_>) {
    let is_model_4 = module.target.profile.model.major == 4;
    for function in module.functions.values_mut() {
        let element = |access: Value| SignatureLane::from_immediate(function[access].immediate).element;
        let is_lacking =
            |types: &hlslc_interface::Types, value: Value| match (function[value].op, function.operands(value)) {
                (
                    Op::CountBits
                    | Op::FirstBitLow
                    | Op::FirstBitHigh
                    | Op::ReverseBits
                    | Op::PackHalf
                    | Op::UnpackHalf,
                    _,
                ) => is_model_4,
                (Op::LoadInput, &[row, _]) => !function.is_constant(row) && !signatures.is_indexable(element(value)),
                // What is never written is not stored either, unless the store is what declares its register.
                (Op::StoreOutput, &[_, _, stored]) => {
                    function[stored].op == Op::Undefined && signatures.location(element(value), 0).is_some()
                }
                (Op::SampleCount, &[texture]) => declared_samples(types, function, texture).is_some(),
                _ => false,
            };
        let mut is_needed = false;
        function.walk(function.body, &mut |value| is_needed |= is_lacking(&module.types, value));
        if is_needed {
            *function = rewrite(&mut module.types, function, |rewriter, value| {
                is_lacking(rewriter.types, value).then(|| replacement(rewriter, signatures, value))
            });
            hlslc_ir::sweep(&module.types, function);
        }
    }
}

fn declared_samples(types: &hlslc_interface::Types, function: &Function, texture: Value) -> Option<u32> {
    match types.resource(function[texture.present()?].ty)?.kind {
        ResourceKind::MultisampledTexture { samples: samples @ 1.., .. } => Some(samples.into()),
        _ => None,
    }
}

fn replacement(rewriter: &mut Rewriter<'_>, signatures: &Signatures<'_>, value: Value) -> Value {
    let (source, instruction, operands) = (rewriter.source, rewriter.source[value], rewriter.operands(value));
    match instruction.op {
        Op::StoreOutput => Value::ABSENT,
        Op::SampleCount => {
            let samples = declared_samples(rewriter.types, source, source.operands(value)[0]);
            rewriter.u32(samples.unwrap_or(0))
        }
        Op::LoadInput => {
            let rows =
                signatures.signature.elements[SignatureLane::from_immediate(instruction.immediate).element].rows();
            let (wanted, none) = (rewriter.convert(operands[0], Scalar::U32), rewriter.undefined(instruction.ty));
            (0..rows).fold(none, |earlier, row| {
                let number = rewriter.u32(row);
                let input =
                    rewriter.emit_with(Op::LoadInput, instruction.ty, &[number, operands[1]], instruction.immediate);
                let is_wanted = rewriter.test(Op::Equal, &[wanted, number]);
                if row == 0 { input } else { rewriter.select(is_wanted, input, earlier) }
            })
        }
        op => {
            rewriter.flags |= Flags::PRECISE;
            let result = Bits(rewriter).operation(op, operands[0]);
            let scalar = rewriter.types.scalar_of(instruction.ty).unwrap_or(Scalar::U32);
            rewriter.convert(result, scalar)
        }
    }
}

/// Arithmetic on `u32`s.
struct Bits<'a, 'b>(&'a mut Builder<'b>);

impl Bits<'_, '_> {
    fn operation(&mut self, op: Op, operand: Value) -> Value {
        let is_signed = self.0.types.scalar_of(self.0.ty(operand)).is_some_and(Scalar::is_signed);
        let x = if op == Op::PackHalf {
            self.0.convert(operand, Scalar::F32)
        } else {
            self.0.convert(operand, Scalar::U32)
        };
        match op {
            Op::CountBits => self.count(x),
            Op::FirstBitLow => {
                let negated = self.0.arithmetic(Op::Negate, &[x]);
                let lowest = self.0.arithmetic(Op::And, &[x, negated]);
                self.highest(lowest)
            }
            Op::FirstBitHigh if is_signed => {
                let (is_negative, inverse) = (self.test(Op::GreaterEqual, x, SIGN), self.0.arithmetic(Op::Not, &[x]));
                let magnitude = self.0.select(is_negative, inverse, x);
                self.highest(magnitude)
            }
            Op::FirstBitHigh => self.highest(x),
            Op::ReverseBits => [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f, 0x00ff_00ff, 0xffff].into_iter().zip(0..).fold(
                x,
                |x, (mask, step)| {
                    let (low, shifted) = (self.with(Op::And, x, mask), self.with(Op::ShiftRight, x, 1 << step));
                    let halves = [self.with(Op::ShiftLeft, low, 1 << step), self.with(Op::And, shifted, mask)];
                    self.0.arithmetic(Op::Or, &halves)
                },
            ),
            Op::PackHalf => self.pack_half(x),
            _ => self.unpack_half(x),
        }
    }

    /// Adds up neighbouring fields, which double in width.
    fn count(&mut self, x: Value) -> Value {
        let bytes = [0x5555_5555, 0x3333_3333, 0x0f0f_0f0f].into_iter().zip(0..).fold(x, |x, (mask, step)| {
            let shifted = self.with(Op::ShiftRight, x, 1 << step);
            let halves = [self.with(Op::And, x, mask), self.with(Op::And, shifted, mask)];
            self.0.arithmetic(Op::Add, &halves)
        });
        let sums = self.with(Op::Multiply, bytes, 0x0101_0101);
        self.with(Op::ShiftRight, sums, 24)
    }

    /// Reads the exponent of the number as a float. Without the bit below its highest, that cannot round up.
    fn highest(&mut self, x: Value) -> Value {
        let below = self.with(Op::ShiftRight, x, 1);
        let mask = self.0.arithmetic(Op::Not, &[below]);
        let sparse = self.0.arithmetic(Op::And, &[x, mask]);
        let float = self.0.convert(sparse, Scalar::F32);
        let bits = self.0.bitcast(float, Scalar::U32);
        let exponent = self.with(Op::ShiftRight, bits, 23);
        let (position, is_zero, none) =
            (self.with(Op::Subtract, exponent, 127), self.test(Op::Equal, x, 0), self.0.u32(u32::MAX));
        self.0.select(is_zero, none, position)
    }

    /// Rounds towards zero, as the instruction does.
    fn pack_half(&mut self, x: Value) -> Value {
        let bits = self.0.bitcast(x, Scalar::U32);
        let (magnitude, sign) = (self.with(Op::And, bits, !SIGN), self.with(Op::And, bits, SIGN));
        let rebiased = self.with(Op::Subtract, magnitude, BIAS);
        let shifted = self.with(Op::ShiftRight, rebiased, 13);
        let normal = self.with(Op::Min, shifted, 0x7bff);
        let (absolute, scale) = (self.0.arithmetic(Op::Abs, &[x]), self.0.number(TypeId::F32, 2f64.powi(24)));
        let scaled = self.0.arithmetic(Op::Multiply, &[absolute, scale]);
        let cases = [
            (self.test(Op::Less, magnitude, BIAS + (1 << 23)), self.0.convert(scaled, Scalar::U32)),
            (self.test(Op::Equal, magnitude, INFINITY), self.0.u32(0x7c00)),
            (self.test(Op::Greater, magnitude, INFINITY), self.0.u32(0x7fff)),
        ];
        let half = cases.into_iter().fold(normal, |other, (holds, half)| self.0.select(holds, half, other));
        let sign = self.with(Op::ShiftRight, sign, 16);
        self.0.arithmetic(Op::Or, &[half, sign])
    }

    fn unpack_half(&mut self, x: Value) -> Value {
        let (magnitude, sign) = (self.with(Op::And, x, 0x7fff), self.with(Op::And, x, 0x8000));
        let shifted = self.with(Op::ShiftLeft, magnitude, 13);
        let normal = self.with(Op::Add, shifted, BIAS);
        let (count, unit) = (self.0.convert(magnitude, Scalar::F32), self.0.number(TypeId::F32, 2f64.powi(-24)));
        let small = self.0.arithmetic(Op::Multiply, &[count, unit]);
        let cases = [
            (self.test(Op::Less, magnitude, 0x400), self.0.bitcast(small, Scalar::U32)),
            (self.test(Op::GreaterEqual, magnitude, 0x7c00), self.with(Op::Or, shifted, INFINITY)),
        ];
        let bits = cases.into_iter().fold(normal, |other, (holds, bits)| self.0.select(holds, bits, other));
        let sign = self.with(Op::ShiftLeft, sign, 16);
        let bits = self.0.arithmetic(Op::Or, &[bits, sign]);
        self.0.bitcast(bits, Scalar::F32)
    }

    fn with(&mut self, op: Op, x: Value, constant: u32) -> Value {
        let constant = self.0.u32(constant);
        self.0.arithmetic(op, &[x, constant])
    }

    fn test(&mut self, op: Op, x: Value, constant: u32) -> Value {
        let constant = self.0.u32(constant);
        self.0.test(op, &[x, constant])
    }
}
