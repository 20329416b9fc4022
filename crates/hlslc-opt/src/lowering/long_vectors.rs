//! Vectors of more than four lanes, which shader model 6.9 computes with whole. Each is a single leaf.

use hlslc_interface::{Scalar, Type, TypeId, Types};
use hlslc_ir::{Op, Value};
use smallvec::SmallVec;

use super::{Leaves, Lowering, geometry};

#[inline]
pub(super) fn is_long(types: &Types, ty: TypeId) -> bool {
    matches!(types[ty], Type::Vector(_, 5..))
}

/// How many parts a value is split into. `None` for a leaf.
#[inline]
pub(super) fn split_count(types: &Types, ty: TypeId) -> Option<u32> {
    types.part_count(ty).filter(|_| !is_long(types, ty))
}

impl Lowering<'_> {
    /// `None` unless the instruction makes or takes apart a long vector.
    pub(super) fn long_vector_operation(&mut self, value: Value) -> Option<Leaves> {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        let of_long = operands.first().is_some_and(|&first| is_long(self.builder.types, self.source[first].ty));
        let scalar = self.builder.types.scalar_of(instruction.ty);
        let whole = match instruction.op {
            Op::Construct if is_long(self.builder.types, instruction.ty) => self.copy(value, instruction.ty),
            _ if !of_long => return None,
            Op::Extract | Op::Insert | Op::Index | Op::Any | Op::All => self.copy(value, instruction.ty),
            Op::Dot if matches!(scalar, Some(Scalar::F16 | Scalar::F32)) => self.copy(value, instruction.ty),
            Op::Swizzle => {
                let (vector, pattern) = (self.scalar(operands[0]), instruction.immediate.to_le_bytes());
                let lanes = &pattern[..self.leaf_count(instruction.ty)];
                return Some(lanes.iter().map(|&lane| self.builder.extract(vector, lane.into())).collect());
            }
            Op::Dot | Op::Length | Op::Distance | Op::Normalize | Op::Reflect | Op::Refract => {
                let arguments: SmallVec<[Leaves; 3]> = operands.iter().map(|&each| self.lanes_of(each)).collect();
                let lanes = geometry::expand(&mut self.builder, instruction.op, &arguments, [instruction.ty; 2], false);
                self.builder.vector(&lanes)
            }
            // These have no form for vectors.
            Op::MakeDouble | Op::SplitDouble | Op::PackHalf | Op::UnpackHalf => {
                let arguments: SmallVec<[Leaves; 2]> = operands.iter().map(|&each| self.lanes_of(each)).collect();
                let ty = TypeId::scalar(scalar?);
                let lanes: Leaves = (0..arguments[0].len())
                    .map(|lane| {
                        let operands: Leaves = arguments.iter().map(|each| each[lane]).collect();
                        self.builder.emit_with(instruction.op, ty, &operands, instruction.immediate)
                    })
                    .collect();
                self.builder.vector(&lanes)
            }
            _ => return None,
        };
        Some(Leaves::from_slice(&[whole]))
    }

    fn lanes_of(&mut self, value: Value) -> Leaves {
        let whole = self.scalar(value);
        self.lanes(whole)
    }

    /// The lanes of one of the new function's values.
    pub(super) fn lanes(&mut self, whole: Value) -> Leaves {
        (0..self.builder.types.lanes(self.builder.ty(whole))).map(|lane| self.builder.lane(whole, lane)).collect()
    }
}
