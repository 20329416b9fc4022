//! Reusing an instruction that is already in scope.

use std::hash::Hasher;

use hashbrown::HashTable;
use hashbrown::hash_table::Entry;
use hlslc_base::{FxHasher, IndexVec, Span};
use hlslc_interface::{Type, TypeId};

use crate::function::FIRST_CAPACITY;
use crate::{Builder, Effect, Flags, Op, Value};

/// The latest instruction of each form, whether or not it is still in scope.
#[derive(Default)]
pub(super) struct Numbering {
    /// By a pure instruction's newest operand, for the first form that has it. Most values are used once, so this
    /// spares most instructions the table.
    first_users: IndexVec<Value, Option<Value>>,
    table: HashTable<Numbered>,
}

struct Numbered {
    hash: u32,
    value: Value,
    /// Of the memory that it read.
    version: u32,
}

impl Numbering {
    pub(super) fn reserve(&mut self, count: usize) {
        self.first_users.slot(Value::new(count));
        self.table.reserve(count / 2, |entry| widen(entry.hash));
    }

    #[inline]
    fn first_user(&mut self, value: Value) -> &mut Option<Value> {
        if value.index() >= self.first_users.len() {
            self.first_users.slot(Value::new(2 * value.index() + FIRST_CAPACITY));
        }
        &mut self.first_users[value]
    }
}

impl Builder<'_> {
    pub(super) fn reuse_or_add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, depth: u32) -> Value {
        let newest = match *operands {
            _ if !matches!(op.effect(), Effect::Pure | Effect::Lanewise) => None,
            [a] => Some(a),
            [a, b] => Some(a.max(b)),
            [a, b, c] => Some(a.max(b).max(c)),
            _ => None,
        };
        let Some(newest) = newest else { return self.look_up_or_add(op, ty, operands, immediate, depth) };
        let first_user = self.numbering.first_user(newest);
        if let Some(user) = *first_user {
            let other = &self.function[user];
            if (other.op, other.ty, other.immediate) != (op, ty, immediate)
                || (other.flags ^ self.flags).contains(Flags::NON_UNIFORM)
                || self.function.lists[other.operands].iter().ne(operands)
            {
                return self.look_up_or_add(op, ty, operands, immediate, depth);
            }
            if self.depths[user] <= depth {
                self.function[user].flags |= self.flags & Flags::PRECISE;
                return user;
            }
        }
        *first_user = Some(self.function.instructions.next_id());
        self.add_to_region(op, ty, operands, immediate, depth)
    }

    #[inline(never)]
    fn look_up_or_add(&mut self, op: Op, ty: TypeId, operands: &[Value], immediate: u64, depth: u32) -> Value {
        let version = match op.effect() {
            Effect::Pure | Effect::Lanewise | Effect::Derivative => 0,
            Effect::Reads
                if op == Op::Load
                    && let Some(value) = self.just_stored(operands[0]) =>
            {
                return value;
            }
            Effect::Reads if op != Op::Variable => self.version_read(op, operands, immediate),
            _ => return self.append(op, ty, operands, immediate),
        };
        let hash = hash(op, ty, operands, immediate);
        let (function, non_uniform) = (&self.function, self.flags & Flags::NON_UNIFORM);
        let is_equal = |entry: &Numbered| {
            let other = &function[entry.value];
            entry.hash == hash
                && (other.op, other.ty, other.immediate) == (op, ty, immediate)
                && other.flags & Flags::NON_UNIFORM == non_uniform
                && function.lists[other.operands].iter().eq(operands)
        };
        let new = Numbered { hash, value: function.instructions.next_id(), version };
        match self.numbering.table.entry(widen(hash), is_equal, |entry| widen(entry.hash)) {
            Entry::Occupied(found) if found.get().version == version && self.depths[found.get().value] <= depth => {
                let value = found.get().value;
                self.function[value].flags |= self.flags & Flags::PRECISE;
                self.function[value].flags &= self.flags | !Flags::PARTIAL;
                return value;
            }
            Entry::Occupied(stale) => *stale.into_mut() = new,
            Entry::Vacant(room) => drop(room.insert(new)),
        }
        let value = self.add_to_region(op, ty, operands, immediate, depth);
        if op == Op::Load
            && matches!(self.types[ty], Type::Array { .. } | Type::Struct(_))
            && !self.function.is_read_only(self.types, operands[0])
        {
            self.versions.of_loads.insert(value, version);
        }
        value
    }

    /// A constant aggregate. Every part must be a constant.
    pub fn composite(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        let hash = hash(Op::Composite, ty, parts, 0);
        let function = &self.function;
        let is_equal = |entry: &Numbered| {
            let other = &function[entry.value];
            (other.op, other.ty) == (Op::Composite, ty) && function.lists[other.operands] == *parts
        };
        if let Some(entry) = self.numbering.table.find(widen(hash), is_equal) {
            return entry.value;
        }
        let value = self.add(Op::Composite, ty, parts, 0, 0);
        (self.function[value].flags, self.function[value].span) = (Flags::empty(), Span::NONE);
        self.numbering
            .table
            .insert_unique(widen(hash), Numbered { hash, value, version: 0 }, |entry| widen(entry.hash));
        value
    }
}

#[inline]
fn hash(op: Op, ty: TypeId, operands: &[Value], immediate: u64) -> u32 {
    let mut hasher = FxHasher::default();
    hasher.write_u64((op as u64) << 32 | ty.index() as u64);
    hasher.write_u64(immediate);
    for operand in operands {
        hasher.write_usize(operand.index());
    }
    hasher.finish() as u32
}

/// The table takes its bucket from the low bits and its tag from the high ones.
#[inline]
fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
