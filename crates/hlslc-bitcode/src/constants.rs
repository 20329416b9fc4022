//! Constants and constant expressions, interned.

use hlslc_base::define_index;

use crate::interned::Interned;
use crate::{Cast, TypeId, Value};

define_index! { pub struct ConstantId; }

/// A constant, but for its type and operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Undef,
    /// A null pointer, or an aggregate of zeros.
    Null,
    /// Sign-extended from the type's width.
    Integer(i64),
    /// The bits, at the type's width.
    Float(u64),
    /// A struct, array or vector of the operands.
    Aggregate,
    Cast(Cast),
    /// The operands are the pointer and the indices.
    ElementPointer {
        pointee: TypeId,
        in_bounds: bool,
    },
}

pub struct Constants {
    table: Interned<ConstantId, (TypeId, Constant), Value>,
    /// Opcodes, lanes and metadata tags are most of all look-ups, so they skip the hash.
    small_i32: [Option<ConstantId>; 256],
}

impl Default for Constants {
    fn default() -> Self {
        Self { table: Interned::with_capacity(96), small_i32: [None; 256] }
    }
}

impl Constants {
    #[inline]
    pub fn intern(&mut self, ty: TypeId, constant: Constant, operands: &[Value]) -> Value {
        self.table.intern((ty, constant), operands).into()
    }

    pub fn undef(&mut self, ty: TypeId) -> Value {
        self.intern(ty, Constant::Undef, &[])
    }

    /// An integer or a float from its bits, of which any beyond the type's width are ignored.
    pub fn scalar(&mut self, ty: TypeId, bits: u64) -> Value {
        let constant = match ty {
            TypeId::I32 => return self.i32(bits as u32),
            TypeId::I1 => Constant::Integer(-((bits & 1) as i64)),
            TypeId::I8 => Constant::Integer((bits as i8).into()),
            TypeId::I16 => Constant::Integer((bits as i16).into()),
            TypeId::HALF => Constant::Float(bits & 0xffff),
            TypeId::FLOAT => Constant::Float(bits & 0xffff_ffff),
            TypeId::DOUBLE => Constant::Float(bits),
            _ => Constant::Integer(bits as i64),
        };
        self.intern(ty, constant, &[])
    }

    #[inline]
    pub fn i32(&mut self, bits: u32) -> Value {
        let mut intern = || self.table.intern((TypeId::I32, Constant::Integer((bits as i32).into())), &[]);
        match self.small_i32.get_mut(bits as usize) {
            Some(slot) => *slot.get_or_insert_with(intern),
            None => intern(),
        }
        .into()
    }

    pub fn i8(&mut self, bits: u8) -> Value {
        self.scalar(TypeId::I8, bits.into())
    }

    pub fn i1(&mut self, value: bool) -> Value {
        self.scalar(TypeId::I1, value.into())
    }

    pub fn float(&mut self, value: f32) -> Value {
        self.scalar(TypeId::FLOAT, value.to_bits().into())
    }

    pub fn aggregate(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        self.intern(ty, if parts.is_empty() { Constant::Null } else { Constant::Aggregate }, parts)
    }

    #[inline]
    pub fn get(&self, id: ConstantId) -> (TypeId, Constant, &[Value]) {
        let ((ty, constant), operands) = self.table.get(id);
        (ty, constant, operands)
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (TypeId, Constant, &[Value])> {
        self.table.iter().map(|((ty, constant), operands)| (ty, constant, operands))
    }
}
