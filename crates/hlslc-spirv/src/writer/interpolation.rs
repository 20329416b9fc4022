//! Reading a pixel shader's input somewhere other than at the pixel.

use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{Op, Value};
use spirv::{Capability, GlslStd450Op as Glsl, Op as Spv};

use super::Writer;
use super::places::{Index, Place, Root};
use crate::assembler::{Id, Words};

impl Writer<'_> {
    pub(super) fn evaluate_input(&mut self, op: Op, operands: &[Value]) -> Id {
        let mut argument = operands.get(1).map(|&argument| self.id(argument));
        if let (Op::EvaluateSnapped, Some(sixteenths)) = (op, argument) {
            let pixels = self.convert(sixteenths, self.scalar_of(operands[1]), Scalar::F32, 2);
            let scale = self.number(TypeId::F32, 1.0 / 16.0);
            argument = Some(self.emit(Spv::VectorTimesScalar, TypeId::short_vector(Scalar::F32, 2), &[pixels, scale]));
        }
        self.evaluate(op, operands[0], argument)
    }

    /// Builds `value` again, with each input in it read in the way that `op` says.
    fn evaluate(&mut self, op: Op, value: Value, argument: Option<Id>) -> Id {
        if let Some(place) = self.input_place(value) {
            return self.evaluate_place(op, place, argument);
        }
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        if !matches!(instruction.op, Op::Construct | Op::Swizzle | Op::Extract | Op::Convert) {
            return self
                .fail("only a pixel shader's own inputs can be evaluated, before anything is computed from them");
        }
        let parts: Words = operands.iter().map(|&part| self.evaluate(op, part, argument)).collect();
        let (ty, (scalar, lanes)) = (instruction.ty, self.shape(instruction.ty));
        match instruction.op {
            Op::Construct if self.is_single_row(ty) => parts[0],
            Op::Construct => self.emit(Spv::CompositeConstruct, ty, &parts),
            Op::Swizzle => self.swizzle(parts[0], ty, instruction.immediate),
            Op::Extract if self.is_single_row(self.ty_of(operands[0])) => parts[0],
            Op::Extract => self.emit(Spv::CompositeExtract, ty, words![parts[0], instruction.immediate]),
            _ => self.convert(parts[0], self.scalar_of(operands[0]), scalar, lanes),
        }
    }

    fn evaluate_place(&mut self, op: Op, place: Place, argument: Option<Id>) -> Id {
        if !matches!(self.types[place.ty], Type::Scalar(_) | Type::Vector(..)) {
            let count = self.parts_to_write(place.ty);
            let evaluate_part = |index| self.evaluate_place(op, self.part_of(&place, index), argument);
            let parts: Words = (0..count).map(evaluate_part).collect();
            return if self.is_single_row(place.ty) {
                parts[0]
            } else {
                self.emit(Spv::CompositeConstruct, place.ty, &parts)
            };
        }
        let pointer = self.stage_pointer(&place, argument.filter(|_| op == Op::AttributeAtVertex));
        let id = if op == Op::AttributeAtVertex || !self.shape(pointer.ty).0.is_float() {
            self.emit(Spv::Load, pointer.ty, &[pointer.id])
        } else {
            self.require(Capability::InterpolationFunction);
            let op = match op {
                Op::EvaluateCentroid => Glsl::InterpolateAtCentroid,
                Op::EvaluateAtSample => Glsl::InterpolateAtSample,
                _ => Glsl::InterpolateAtOffset,
            };
            let words: Words = [pointer.id].into_iter().chain(argument).collect();
            self.emit_glsl(op, pointer.ty, &words)
        };
        self.fit_input(id, &pointer, place.ty)
    }

    fn input_place(&mut self, value: Value) -> Option<Place> {
        let (instruction, operands) = (&self.function[value], self.function.operands(value));
        let index = match instruction.op {
            Op::Load => return Some(self.place(operands[0])).filter(|place| matches!(place.root, Root::Stage(..))),
            Op::Extract => Index::Constant(instruction.immediate as u32),
            Op::Index => self.index_of(operands[1]),
            _ => return None,
        };
        let mut place = self.input_place(operands[0])?;
        self.step(&mut place, index);
        Some(place)
    }
}
