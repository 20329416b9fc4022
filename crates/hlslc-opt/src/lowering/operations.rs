//! Lowers each instruction that is not control flow.

use hlslc_base::Format;
use hlslc_interface::{Scalar, TypeId};
use hlslc_ir::{Effect, Op, QuadDirection, RayProperty, Value};
use smallvec::SmallVec;

use super::{Leaves, Lowering, formulas, geometry, is_long};

impl Lowering<'_> {
    pub(super) fn operation(&mut self, value: Value) {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        let leaves = match instruction.op {
            _ if self.shared.target.profile.model.at_least(6, 9)
                && let Some(leaves) = self.long_vector_operation(value) =>
            {
                leaves
            }
            op if op.effect() == Effect::Lanewise => return self.each_lane(value),
            // Paths are followed where they are used.
            Op::Access | Op::Contents => return,
            Op::Variable => return self.variable(value),
            Op::Load => self.load(operands[0]),
            Op::Store => return self.store(operands[0], operands[1]),
            Op::Atomic => self.atomic(value),
            Op::RawLoad | Op::RawStore => self.raw_access(value),
            Op::TexelLoad | Op::Sample | Op::SampleLevel | Op::SampleGradient | Op::Gather => self.texel_read(value),
            Op::TexelStore => return self.texel_store(operands),
            Op::Status => return self.status(value),
            Op::Stride => self.stride(value),

            Op::Construct => self.operand_leaves(value),
            Op::Extract => {
                let before = self.leaves_before(self.source[operands[0]].ty, instruction.immediate as u32);
                self.first_leaves[value] = (self.first_leaf(operands[0]) + before) as u32;
                return self.spill_if_indexed(value);
            }
            Op::Insert => {
                let before = self.leaves_before(self.source[operands[0]].ty, instruction.immediate as u32);
                let (mut leaves, part) = (self.leaves_of(operands[0]), self.leaves_of(operands[1]));
                leaves[before..][..part.len()].copy_from_slice(&part);
                leaves
            }
            Op::Index => self.index(value),
            Op::Swizzle => {
                let (first, lanes) = (self.first_leaf(operands[0]), self.leaf_count(instruction.ty));
                let pattern = instruction.immediate.to_le_bytes();
                pattern[..lanes].iter().map(|&lane| self.leaves[first + usize::from(lane)]).collect()
            }

            Op::Any
            | Op::All
            | Op::Dot
            | Op::Cross
            | Op::Length
            | Op::Distance
            | Op::Normalize
            | Op::Reflect
            | Op::Refract
            | Op::MatrixMultiply
            | Op::Transpose
            | Op::Determinant => {
                let arguments: SmallVec<[Leaves; 3]> = operands.iter().map(|&each| self.leaves_of(each)).collect();
                let shapes = [operands[0], operands[operands.len() - 1]].map(|each| self.source[each].ty);
                geometry::expand(
                    &mut self.builder,
                    instruction.op,
                    &arguments,
                    shapes,
                    self.shared.target.format != Format::Dxil,
                )
            }

            Op::DerivativeX
            | Op::DerivativeY
            | Op::EvaluateCentroid
            | Op::EvaluateAtSample
            | Op::EvaluateSnapped
            | Op::AttributeAtVertex
            | Op::WaveAllEqual
            | Op::WaveReadLane
            | Op::WaveReadFirst
            | Op::WaveReduce
            | Op::WavePrefix
            | Op::QuadReadLane
            | Op::QuadSwap => self.each_lane_of_first(value),
            Op::RayValue | Op::QueryValue | Op::HitValue => self.ray_property(value),
            Op::WaveMatch => self.wave_match(value),
            Op::QuadAny | Op::QuadAll if !self.shared.target.profile.model.at_least(6, 7) => self.quad_vote(value),
            _ => {
                let whole = self.copy(value, instruction.ty);
                self.last_read = Some(whole);
                self.split(whole)
            }
        };
        self.note_read(value);
        self.define(value, &leaves);
    }

    #[inline]
    fn note_read(&mut self, value: Value) {
        if let Some(read) = self.reads.get_mut(&value) {
            *read = self.last_read;
        }
    }

    /// The instruction as it stands, but giving `ty`.
    pub(super) fn copy(&mut self, value: Value, ty: TypeId) -> Value {
        let instruction = self.source[value];
        let operands = self.whole_operands(value);
        self.builder.emit_with(instruction.op, ty, &operands, instruction.immediate)
    }

    fn whole_operands(&mut self, value: Value) -> Leaves {
        (self.source.operands(value).iter())
            .map(|&each| if self.source[each].op == Op::Access { self.whole_pointer(each) } else { self.whole(each) })
            .collect()
    }

    fn ray_property(&mut self, value: Value) -> Leaves {
        let (instruction, operands) = (self.source[value], self.whole_operands(value));
        let mut types = SmallVec::new();
        self.push_leaf_types(instruction.ty, &mut types);
        let immediates = (0..).map(|leaf| instruction.immediate | leaf << RayProperty::LEAF_SHIFT);
        types
            .into_iter()
            .zip(immediates)
            .map(|(ty, immediate)| self.builder.emit_with(instruction.op, ty, &operands, immediate))
            .collect()
    }

    fn each_lane(&mut self, value: Value) {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        // An operand's first leaf, and the step to its next: a select's one condition serves all lanes.
        let mut cursors = [(0, 0); 3];
        for (cursor, &operand) in cursors.iter_mut().zip(operands) {
            *cursor = (self.first_leaf(operand), usize::from(self.leaf_count(self.source[operand].ty) > 1));
        }
        let is_whole = is_long(self.builder.types, instruction.ty);
        let scalar = self
            .builder
            .types
            .scalar_of(instruction.ty)
            .map(|scalar| if is_whole { instruction.ty } else { TypeId::scalar(scalar) });
        let count = self.leaf_count(instruction.ty);
        let has_whole_powers = instruction.op == Op::Pow && self.shared.target.format != Format::Dxil;
        self.first_leaves[value] = self.leaves.len() as u32;
        for lane in 0..count {
            let mut arguments = [Value::ABSENT; 3];
            for (argument, &(first, step)) in arguments.iter_mut().zip(&cursors[..operands.len()]) {
                *argument = self.leaves[first + step * lane];
            }
            let leaf = if has_whole_powers
                && let Some(power) = formulas::whole_power(&mut self.builder, arguments, count.min(4) as u32)
            {
                power
            } else {
                let ty = scalar.unwrap_or_else(|| self.builder.ty(arguments[1]));
                formulas::expand(&mut self.builder, instruction.op, ty, arguments).unwrap_or_else(|| {
                    self.builder.emit_with(instruction.op, ty, &arguments[..operands.len()], instruction.immediate)
                })
            };
            self.leaves.push(leaf);
        }
        self.spill_if_indexed(value);
        self.note_read(value);
    }

    /// Repeats an operation for each leaf of its first operand, with the other operands whole.
    fn each_lane_of_first(&mut self, value: Value) -> Leaves {
        let (instruction, operands) = (self.source[value], self.source.operands(value));
        let mut arguments = Leaves::from_slice(&[Value::ABSENT]);
        arguments.extend(operands[1..].iter().map(|&each| self.whole(each)));
        let mut types = SmallVec::new();
        self.push_leaf_types(instruction.ty, &mut types);
        (self.leaves_of(operands[0]).into_iter().zip(types))
            .map(|(lane, ty)| {
                arguments[0] = lane;
                if instruction.op == Op::QuadSwap && self.builder.types.scalar_of(ty) == Some(Scalar::Bool) {
                    return self.swap_bool(lane, instruction.immediate);
                }
                self.builder.emit_with(instruction.op, ty, &arguments, instruction.immediate)
            })
            .collect()
    }

    /// Threads match on a vector if they do on each lane.
    fn wave_match(&mut self, value: Value) -> Leaves {
        let mut all = Leaves::new();
        for lane in self.leaves_of(self.source.operands(value)[0]) {
            let is_bool = self.builder.types.scalar_of(self.builder.ty(lane)) == Some(Scalar::Bool);
            let lane = if is_bool { self.builder.convert(lane, Scalar::U32) } else { lane };
            let mask = self.builder.emit(Op::WaveMatch, self.source[value].ty, &[lane]);
            let mut words = self.split(mask);
            for (word, earlier) in words.iter_mut().zip(all) {
                *word = self.builder.arithmetic(Op::And, &[earlier, *word]);
            }
            all = words;
        }
        all
    }

    fn quad_vote(&mut self, value: Value) -> Leaves {
        let join = if self.source[value].op == Op::QuadAny { Op::Or } else { Op::And };
        let own = self.scalar(self.source.operands(value)[0]);
        let vote = QuadDirection::ALL.iter().fold(own, |vote, &direction| {
            let other = self.swap_bool(own, direction as u64);
            self.builder.arithmetic(join, &[vote, other])
        });
        Leaves::from_slice(&[vote])
    }

    fn swap_bool(&mut self, lane: Value, direction: u64) -> Value {
        let number = self.builder.convert(lane, Scalar::U32);
        let swapped = self.builder.emit_with(Op::QuadSwap, self.builder.ty(number), &[number], direction);
        self.builder.convert(swapped, Scalar::Bool)
    }
}
