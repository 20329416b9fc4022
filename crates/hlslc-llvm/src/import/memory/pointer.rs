//! Pointers, and the arithmetic on them.

use hlslc_ir::{Op, Value};
use smallvec::{SmallVec, smallvec};

use super::objects::{NULL, ObjectId};
use super::offset::{Congruence, Offset, Role, Term};
use crate::import::values::Integer;
use crate::import::{Datum, Importer};
use crate::model::{Type, TypeId, ValueId};
use crate::{Result, fail};

/// A place in an object. A resource's handle is a pointer too, to the start of its contents.
#[derive(Clone, Debug, Default)]
pub struct Pointer {
    /// What it may point into, in order. There is nothing if it is undefined.
    pub(super) targets: SmallVec<[ObjectId; 2]>,
    /// The number of the one that it does point into, if there are several.
    pub(super) tag: Option<Value>,
    /// Its place in an array of resources.
    pub(super) index: Option<Value>,
    pub(super) offset: Offset,
}

/// What is known of all the pointers that get to one place.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::import) struct Reach {
    pub(super) targets: SmallVec<[ObjectId; 2]>,
    pub(super) is_indexed: bool,
    pub(super) offset: Congruence,
}

impl Pointer {
    pub fn null() -> Self {
        Self::to(NULL)
    }

    pub(super) fn to(object: ObjectId) -> Self {
        Self { targets: smallvec![object], ..Self::default() }
    }

    #[must_use]
    pub fn plus(&self, bytes: i64) -> Self {
        Self { offset: self.offset.plus(bytes), ..self.clone() }
    }

    pub(in crate::import) fn reach(&self) -> Reach {
        Reach { targets: self.targets.clone(), is_indexed: self.index.is_some(), offset: self.offset.congruence() }
    }

    pub(in crate::import) fn values(&self) -> impl Iterator<Item = Value> {
        self.tag.into_iter().chain(self.index).chain(self.offset.terms.iter().map(|term| term.value))
    }
}

impl Reach {
    /// Returns whether that changed it.
    pub(in crate::import) fn widen(&mut self, other: &Reach) -> bool {
        if other.targets.is_empty() {
            return false;
        }
        let mut targets: SmallVec<_> = self.targets.iter().chain(&other.targets).copied().collect();
        targets.sort_unstable();
        targets.dedup();
        let offset = if self.targets.is_empty() { other.offset } else { self.offset.joined(other.offset) };
        let wider = Reach { targets, is_indexed: self.is_indexed || other.is_indexed, offset };
        std::mem::replace(self, wider.clone()) != wider
    }

    /// Which coordinates tell its pointers apart: the tag, the index, and the steps from its least offset.
    pub(in crate::import) fn needs(&self) -> [bool; 3] {
        [self.targets.len() > 1, self.is_indexed, self.offset.stride != 0]
    }

    pub(in crate::import) fn pointer(&self, [tag, index, steps]: [Option<Value>; 3]) -> Pointer {
        let terms = steps.map(|steps| Term::new(steps, self.offset.stride)).into_iter().collect();
        Pointer {
            targets: self.targets.clone(),
            tag,
            index,
            offset: Offset { constant: self.offset.constant as i32, terms },
        }
    }
}

impl Importer<'_> {
    pub fn pointer_of(&mut self, datum: &Datum) -> Result<Pointer> {
        match datum {
            Datum::Pointer(pointer) => Ok(Pointer::clone(pointer)),
            Datum::Undefined => Ok(Pointer::default()),
            _ => fail!("a pointer is needed here"),
        }
    }

    pub(in crate::import) fn pointer_operand(&mut self, value: ValueId) -> Result<Pointer> {
        let datum = self.operand(value)?;
        self.pointer_of(&datum)
    }

    /// Those that `reach` [needs](Reach::needs).
    pub(in crate::import) fn coordinates(&mut self, pointer: &Pointer, reach: &Reach) -> SmallVec<[Value; 3]> {
        let [has_tag, has_index, has_steps] = reach.needs();
        let (tag, index) = (has_tag.then(|| self.tag_of(pointer)), has_index.then(|| self.index_in_array(pointer)));
        tag.into_iter().chain(index).chain(has_steps.then(|| self.steps_in(&pointer.offset, reach.offset))).collect()
    }

    pub(super) fn tag_of(&mut self, pointer: &Pointer) -> Value {
        pointer.tag.unwrap_or_else(|| self.u32(pointer.targets.first().unwrap_or(&NULL).index() as u32))
    }

    pub(super) fn index_in_array(&mut self, pointer: &Pointer) -> Value {
        pointer.index.unwrap_or_else(|| self.u32(0))
    }

    /// `pointer`, moved on by `stride` bytes `count` times.
    pub fn advanced(&mut self, pointer: &Pointer, count: Value, stride: u32) -> Pointer {
        let mut pointer = pointer.clone();
        self.add_term(&mut pointer.offset, Term::new(count, stride));
        pointer
    }

    /// An element of a buffer, which no pointer that is made from it will leave.
    pub fn buffer_element(&mut self, buffer: &Pointer, index: Value, stride: u32) -> Pointer {
        let mut pointer = buffer.clone();
        self.add_term(&mut pointer.offset, Term { role: Role::Element, ..Term::new(index, stride) });
        pointer
    }

    pub(in crate::import) fn element_pointer(&mut self, mut ty: TypeId, operands: &[(Datum, TypeId)]) -> Result<Datum> {
        let (types, mut pointer) = (&self.source.types, self.pointer_of(&operands[0].0)?);
        for (position, operand) in operands[1..].iter().enumerate() {
            let (index, mut len) = (self.index_of(operand, true)?, None);
            if position > 0 {
                let member = self.function.constant_bits(index).unwrap_or(u64::MAX);
                let Some(part) = types.part(ty, member) else { fail!("an index leads to no part of its type") };
                if let Type::Struct { .. } = types[ty] {
                    pointer = pointer.plus((self.bit_offset(ty, member as u32)?.0 / 8) as i64);
                    ty = part;
                    continue;
                }
                (len, ty) = (types.part_count(ty), part);
            }
            let mut term = Term::new(index, self.sizes.size(ty)?);
            if self.settings.indexes_only_arrays && term.stride > 1 {
                (term.role, term.max) = (Role::Subscript, len.and_then(|len| (len as u32).checked_sub(1)));
            }
            self.add_term(&mut pointer.offset, term);
        }
        Ok(pointer.into())
    }

    /// The same pointer, with the knowledge that an access to it has this alignment.
    pub(super) fn aligned(&mut self, pointer: &Pointer, alignment: u32) -> Pointer {
        // Only an offset in bytes needs it. For others, Clang claims more than is true of vectors of three.
        let (alignment, mut pointer) = (1 << alignment.max(1).ilog2().min(2), pointer.clone());
        if alignment > 1 && pointer.offset.congruence().stride % 2 == 1 {
            pointer.offset = self.collapsed(&pointer.offset, Congruence::new(0, alignment));
        }
        pointer
    }

    /// The words of a number that stands for the address. It is aligned as the offset is, is zero only for null, and
    /// gives the right differences within an object.
    pub(in crate::import) fn address(&mut self, pointer: &Pointer, bits: u32) -> SmallVec<[Value; 4]> {
        let (tag, offset, zero) = (self.tag_of(pointer), self.total(&pointer.offset), self.u32(0));
        let (is_null, number) = (self.with_word(Op::Equal, tag, 0), self.with_word(Op::And, tag, 0x3fff));
        let base = self.with_word(Op::ShiftLeft, number, 16);
        let base = self.with_word(Op::Or, base, 1 << 30);
        let base = self.select(is_null, zero, base);
        let mut words = smallvec![self.arithmetic(Op::Add, &[base, offset])];
        words.resize(bits.div_ceil(32).clamp(1, 4) as usize, zero);
        words
    }

    /// Two signed integers that compare as the pointers do.
    pub(in crate::import) fn ranks(&mut self, a: &Datum, b: &Datum) -> Result<[Integer; 2]> {
        let pair = [self.pointer_of(a)?, self.pointer_of(b)?];
        let mut both = pair[0].reach();
        both.widen(&pair[1].reach());
        Ok(pair.map(|pointer| {
            let steps = self.steps_in(&pointer.offset, both.offset);
            if both.targets.len() < 2 && !both.is_indexed {
                return Integer::of(steps, 32);
            }
            // Only the last word has a sign, and a loop may end a little before its object.
            let steps = self.with_word(Op::Add, steps, 1 << 20);
            Integer { words: smallvec![steps, self.index_in_array(&pointer), self.tag_of(&pointer)], bits: 96 }
        }))
    }
}
