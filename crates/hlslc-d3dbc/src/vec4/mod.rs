//! Code for a machine whose registers have four lanes, before and after it has real registers.
//!
//! A [`Temporary`] is one lane, and is written once unless it is a label's argument. A format selects an instruction for
//! each scalar as [`walk`] hands it over, and [`Code::finish`] then runs the other modules over them:
//!
//! | Step | Does |
//! |---|---|
//! | [`dead`] | drops the lanes that nothing reads |
//! | [`merge`] | rejoins the lanes of each operation of the source; temporaries that share an operand form one of the [`groups`] |
//! | [`dots`] | finds dot products among what is still scalar |
//! | [`outputs`] | computes outputs in place |
//! | [`merge`] again | joins any instructions that still fit together |
//! | [`schedule`] | picks the order that holds the fewest lanes |
//! | [`coalesce`] | gives the two ends of a copy one lane, where [`liveness`] allows |
//! | [`allocate`] | gives each group a register; which lanes of it is free, since operands are swizzled |

mod allocate;
mod coalesce;
mod code;
mod copies;
mod dead;
mod dots;
mod finish;
mod groups;
mod instruction;
mod liveness;
mod merge;
mod outputs;
mod schedule;
mod straight;
mod sums;
mod walk;

pub(crate) use code::Code;
pub(crate) use dots::DotTokens;
pub(crate) use finish::{Finished, FinishedOperand, Location, Program};
use hlslc_base::define_index;
use smallvec::SmallVec;
pub(crate) use walk::{Machine, Walk, walk};

define_index! { pub(crate) struct Temporary; }

/// A register that the shader does not allocate: an input, an output, a constant or a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Register {
    /// The format's own number for its kind.
    pub file: u8,
    /// A relative index may differ between threads.
    pub is_non_uniform: bool,
    dimensions: u8,
    indices: [Index; 3],
}

/// A number, plus the value of a temporary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Index {
    pub offset: u32,
    pub relative: Option<Temporary>,
}

impl From<u32> for Index {
    fn from(offset: u32) -> Self {
        Self { offset, relative: None }
    }
}

impl Register {
    /// The one register of its kind, or the start of one with indices.
    pub(crate) fn of(file: u8) -> Self {
        Self { file, is_non_uniform: false, dimensions: 0, indices: Default::default() }
    }

    pub(crate) fn new(file: u8, index: u32) -> Self {
        Self::of(file).at(index)
    }

    /// With one more index.
    pub(crate) fn at(mut self, index: impl Into<Index>) -> Self {
        self.indices[usize::from(self.dimensions)] = index.into();
        self.dimensions += 1;
        self
    }

    pub(crate) fn indices(&self) -> &[Index] {
        &self.indices[..usize::from(self.dimensions)]
    }

    /// The last index.
    pub(crate) fn index(&self) -> Index {
        self.indices().last().copied().unwrap_or_default()
    }

    /// The temporaries that its indices add.
    fn addresses(&self) -> impl Iterator<Item = Temporary> {
        self.indices().iter().filter_map(|index| index.relative)
    }

    fn file_bit(&self) -> u64 {
        1 << (self.file % 64)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Place {
    Temporary(Temporary),
    Fixed(Register, u8),
    Immediate(u32),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Modifiers {
    /// Applies before `negate`.
    pub absolute: bool,
    pub negate: bool,
}

/// A scalar as an instruction reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Lane {
    pub place: Place,
    pub modifiers: Modifiers,
}

impl From<Place> for Lane {
    fn from(place: Place) -> Self {
        Self { place, modifiers: Modifiers::default() }
    }
}

impl Lane {
    pub(crate) fn bits(bits: u32) -> Lane {
        Place::Immediate(bits).into()
    }

    pub(crate) fn float(value: f32) -> Lane {
        Place::Immediate(value.to_bits()).into()
    }

    /// For floats, like the next one.
    pub(crate) fn negated(mut self) -> Lane {
        match &mut self.place {
            Place::Immediate(bits) => *bits ^= 1 << 31,
            _ => self.modifiers.negate ^= true,
        }
        self
    }

    pub(crate) fn absolute(mut self) -> Lane {
        match &mut self.place {
            Place::Immediate(bits) => *bits &= !(1 << 31),
            _ => self.modifiers = Modifiers { absolute: true, negate: false },
        }
        self
    }
}

/// How an instruction uses an operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Usage {
    Written,
    /// Has a lane for each lane that is written.
    PerLane,
    /// Read from `x` on, whatever is written.
    Vector,
    Scalar,
    /// A register as a whole, such as a sampler.
    Object,
}

#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub usage: Usage,
    pub places: SmallVec<[Place; 4]>,
    pub modifiers: Modifiers,
}

impl Operand {
    pub(crate) fn one(usage: Usage, lane: Lane) -> Self {
        Self { usage, places: smallvec::smallvec![lane.place], modifiers: lane.modifiers }
    }

    pub(crate) fn object(register: Register) -> Self {
        Self::one(Usage::Object, Place::Fixed(register, 0).into())
    }

    /// The first `lanes` lanes of a texel, as the resource operand of a load or a sample picks them.
    pub(crate) fn texel(register: Register, lanes: u32) -> Self {
        Self::picked(register, 0..lanes as u8)
    }

    pub(crate) fn picked(register: Register, lanes: impl Iterator<Item = u8>) -> Self {
        let places = lanes.map(|lane| Place::Fixed(register, lane)).collect();
        Self { usage: Usage::PerLane, places, modifiers: Modifiers::default() }
    }
}

/// What to do, in the format's own bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Opcode {
    pub token: u32,
    /// Whatever else the format's encoder needs.
    pub extra: u32,
    pub saturate: bool,
}

impl From<u32> for Opcode {
    fn from(token: u32) -> Self {
        Self { token, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// Only gives what it writes, and so can lose the lanes that nothing reads.
    Computes,
    /// Copies, all at once, the arguments of a jump. Its operands are pairs of one lane each: a target, then a source, which is an object if any value will do.
    Copies,
    Acts,
}

/// What the passes may assume about an opcode.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits {
    /// Its first two sources can change places.
    pub commutes: bool,
    /// It reads neighbouring pixels, and so does not pass a discard.
    pub is_derivative: bool,
    /// Its results should be in `x`, `y`, `z` and `w`, in order. They are, unless two such wishes conflict.
    pub writes_in_order: bool,
    /// The same, for the temporaries of its vector operands.
    pub reads_in_order: bool,
}

impl Place {
    fn temporary(self) -> Option<Temporary> {
        if let Place::Temporary(temporary) = self { Some(temporary) } else { None }
    }
}
