//! The compact form in which the passes see an instruction.

use hlslc_base::{IndexVec, Span, define_index};
use smallvec::SmallVec;

use super::{Modifiers, Opcode, Register, Role, Temporary, Usage};

define_index! {
    /// Instructions that always run together. Those of one block are adjacent.
    pub(super) struct Block;
}
define_index! { pub(super) struct RegisterId; }

pub(super) type Registers = IndexVec<RegisterId, Register>;

#[derive(Clone, Debug)]
pub(super) struct Instruction {
    pub opcode: Opcode,
    pub role: Role,
    /// It must stay in its segment, since it depends on more than its operands' values.
    pub is_pinned: bool,
    pub block: Block,
    /// Within a segment, only temporaries order the instructions. One that acts has a segment to itself.
    pub segment: u32,
    /// Shared by the lanes of one operation of the source.
    pub family: u32,
    pub span: Span,
    /// In the order that the format has them.
    pub operands: SmallVec<[Bundle; 4]>,
}

/// The lanes of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Bundle {
    pub usage: Usage,
    pub modifiers: Modifiers,
    pub bank: Bank,
    count: u8,
    lanes: [u32; 4],
}

/// What the numbers in a bundle are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Bank {
    Temporaries,
    Immediates,
    /// Lanes of this register.
    Fixed(RegisterId),
}

impl Bundle {
    pub(super) fn new(usage: Usage, modifiers: Modifiers, bank: Bank, lanes: impl IntoIterator<Item = u32>) -> Self {
        let mut bundle = Self { usage, modifiers, bank, count: 0, lanes: [0; 4] };
        lanes.into_iter().for_each(|lane| bundle.push(lane));
        bundle
    }

    pub(super) fn of(usage: Usage, temporary: Temporary) -> Self {
        Self::new(usage, Modifiers::default(), Bank::Temporaries, [temporary.index() as u32])
    }

    pub(super) fn lanes(&self) -> &[u32] {
        &self.lanes[..usize::from(self.count)]
    }

    pub(super) fn push(&mut self, lane: u32) {
        self.lanes[usize::from(self.count)] = lane;
        self.count += 1;
    }

    pub(super) fn with_usage(self, usage: Usage) -> Self {
        Self { usage, ..self }
    }

    /// With the lanes at these positions only.
    pub(super) fn picked(&self, positions: impl IntoIterator<Item = usize>) -> Self {
        Self::new(self.usage, self.modifiers, self.bank, positions.into_iter().map(|position| self.lanes[position]))
    }

    /// Whether it has a lane for each lane of the result.
    pub(super) fn is_by_lane(&self) -> bool {
        matches!(self.usage, Usage::Written | Usage::PerLane)
    }

    /// One lane can be read for all positions, wherever it is.
    pub(super) fn is_varied(&self) -> bool {
        self.lanes().iter().any(|&lane| lane != self.lanes[0])
    }

    /// Its lanes, if they are temporaries.
    pub(super) fn temporaries(&self) -> impl Iterator<Item = Temporary> + Clone + use<> {
        let count = if self.bank == Bank::Temporaries { self.count } else { 0 };
        self.lanes.into_iter().take(count.into()).map(|lane| Temporary::new(lane as usize))
    }

    pub(super) fn register<'a>(&self, registers: &'a Registers) -> Option<&'a Register> {
        if let Bank::Fixed(id) = self.bank { Some(&registers[id]) } else { None }
    }
}

impl Instruction {
    /// Visits what must have a value before it runs, addresses included.
    #[inline]
    pub(super) fn each_read(&self, registers: &Registers, mut visit: impl FnMut(Temporary)) {
        for operand in &self.operands {
            match operand.bank {
                Bank::Temporaries if operand.usage != Usage::Written => operand.temporaries().for_each(&mut visit),
                Bank::Fixed(id) => registers[id].addresses().for_each(&mut visit),
                _ => {}
            }
        }
    }

    pub(super) fn writes(&self) -> impl Iterator<Item = Temporary> {
        self.operands.iter().filter(|operand| operand.usage == Usage::Written).flat_map(Bundle::temporaries)
    }

    /// The position of the operand that it writes, if it has only one and does nothing else.
    pub(super) fn result(&self) -> Option<usize> {
        let mut written = (0..self.operands.len()).filter(|&index| self.operands[index].usage == Usage::Written);
        written.next().filter(|_| self.role == Role::Computes && written.next().is_none())
    }

    /// Whether it computes each lane on its own, and so can take more.
    pub(super) fn is_lanewise(&self) -> bool {
        self.result().is_some() && self.operands.iter().any(|operand| operand.usage == Usage::PerLane)
    }

    /// Makes the lanes of its result those that were at `positions`.
    pub(super) fn pick_lanes(&mut self, positions: &[usize]) {
        for operand in self.operands.iter_mut().filter(|operand| operand.is_by_lane()) {
            *operand = operand.picked(positions.iter().copied());
        }
    }
}
