//! What must be known of a function before its first instruction is written.

use hlslc_base::IndexVec;
use hlslc_interface::Types;
use hlslc_ir::{Effect, Function, Op, Value};

pub(crate) struct Survey {
    /// A bit for each lane of a value that is used. An input that is only evaluated elsewhere has none.
    pub(crate) used_lanes: IndexVec<Value, u8>,
    /// Counted up to a small limit.
    pub(crate) use_counts: IndexVec<Value, u8>,
    pub(crate) variables: Vec<Value>,
    /// The `resource` instructions.
    pub(crate) handles: Vec<Value>,
    /// The handles whose counter is updated.
    pub(crate) counters: Vec<Value>,
    pub(crate) calls: Vec<Value>,
    pub(crate) returns: Vec<Value>,
    pub(crate) instruction_count: usize,
    pub(crate) has_convergent_operation: bool,
    pub(crate) asks_status: bool,
}

impl Survey {
    pub(crate) fn of(types: &Types, function: &Function) -> Self {
        let mut survey = Self {
            used_lanes: IndexVec::filled(0, function.instructions.len()),
            use_counts: IndexVec::filled(0, function.instructions.len()),
            variables: Vec::new(),
            handles: Vec::new(),
            counters: Vec::new(),
            calls: Vec::new(),
            returns: Vec::new(),
            instruction_count: 0,
            has_convergent_operation: false,
            asks_status: false,
        };
        function.walk(function.body, &mut |value| survey.note(types, function, value));
        survey
    }

    #[inline]
    fn note(&mut self, types: &Types, function: &Function, value: Value) {
        let (instruction, mut operands) = (&function[value], function.operands(value));
        self.instruction_count += 1;
        match instruction.op {
            Op::Extract => return self.used_lanes[operands[0]] |= 1 << instruction.immediate.min(7),
            Op::Swizzle => {
                let lanes = &instruction.immediate.to_le_bytes()[..types.lanes(instruction.ty) as usize];
                return lanes.iter().for_each(|lane| self.used_lanes[operands[0]] |= 1 << lane);
            }
            Op::Status => return self.asks_status = true,
            Op::EvaluateCentroid | Op::EvaluateAtSample | Op::EvaluateSnapped | Op::AttributeAtVertex => {
                operands = &operands[1..];
            }
            Op::Variable => self.variables.push(value),
            Op::CallImport => self.calls.push(value),
            Op::Return => self.returns.push(value),
            Op::Resource => self.handles.push(value),
            Op::UpdateCounter => self.counters.push(operands[0]),
            op => self.has_convergent_operation |= op.effect() == Effect::Convergent,
        }
        for &operand in operands {
            self.used_lanes[operand] = u8::MAX;
            self.use_counts[operand] = self.use_counts[operand].saturating_add(1);
        }
    }
}
