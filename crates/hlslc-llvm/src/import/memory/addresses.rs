//! Pointers that travel as integers.
//!
//! An ABI passes a small struct in integers, and an optimiser moves a pointer as one if its bytes are tested too. Such an
//! integer leads back to its pointer wherever it goes, until something is computed from it.

use hlslc_ir::Value;
use smallvec::{SmallVec, smallvec};

use super::Pointer;
use super::objects::{NULL, NUMBER};
use crate::Result;
use crate::import::{Datum, Importer};
use crate::model::{Type, TypeId};

pub(super) type Words = SmallVec<[Value; 4]>;

fn words_of(datum: &Datum) -> Option<Words> {
    match datum {
        Datum::Value(value) => Some(smallvec![*value]),
        Datum::Words(words) => Some(words.clone()),
        _ => None,
    }
}

fn leads_somewhere(pointer: &Pointer) -> bool {
    pointer.targets.iter().any(|&target| target != NULL && target != NUMBER)
}

impl Importer<'_> {
    pub(in crate::import) fn note_address(&mut self, number: &Datum, pointer: Pointer) {
        if let Some(words) = words_of(number).filter(|_| leads_somewhere(&pointer)) {
            self.roots.addresses.insert(words, pointer);
        }
    }

    pub(in crate::import) fn pointer_at_address(&self, number: &Datum) -> Option<Pointer> {
        let pointer = self.roots.addresses.get(&words_of(number).filter(|_| !self.roots.addresses.is_empty())?)?;
        pointer.values().all(|value| self.is_in_scope(value)).then(|| pointer.clone())
    }

    pub(in crate::import) fn has_addresses(&self, datum: &Datum) -> bool {
        match datum {
            _ if self.roots.addresses.is_empty() => false,
            Datum::Parts(parts) => parts.iter().any(|part| self.has_addresses(part)),
            _ => self.pointer_at_address(datum).is_some(),
        }
    }

    /// A datum with the same parts, each of which is a pointer: null, unless the part is an address.
    pub(in crate::import) fn pointers_at_addresses(&self, datum: &Datum) -> Datum {
        match datum {
            Datum::Undefined => Datum::Undefined,
            Datum::Parts(parts) => Datum::Parts(parts.iter().map(|part| self.pointers_at_addresses(part)).collect()),
            _ => self.pointer_at_address(datum).unwrap_or_else(Pointer::null).into(),
        }
    }

    /// The other way round from [`pointers_at_addresses`](Self::pointers_at_addresses).
    pub(in crate::import) fn note_addresses(&mut self, datum: &Datum, pointers: &Datum) {
        match (datum, pointers) {
            (Datum::Parts(parts), Datum::Parts(pointers)) => {
                parts.iter().zip(pointers.iter()).for_each(|(part, pointers)| self.note_addresses(part, pointers));
            }
            (_, Datum::Pointer(pointer)) => self.note_address(datum, Pointer::clone(pointer)),
            _ => {}
        }
    }

    /// `number` has been loaded from `place`.
    pub(super) fn load_addresses(&mut self, place: &Pointer, number: &Datum, ty: TypeId) -> Result<()> {
        for (start, number) in self.possible_addresses(number, ty)? {
            let pointer = self.load_pointer(&place.plus(start));
            self.note_address(&number, pointer);
        }
        Ok(())
    }

    /// `number` has been stored to `place`.
    pub(super) fn store_addresses(&mut self, place: &Pointer, number: &Datum, ty: TypeId) -> Result<()> {
        if place.targets.iter().all(|&target| self.lessons.memory.owned(target).is_none()) {
            return Ok(());
        }
        for (start, number) in self.possible_addresses(number, ty)? {
            if let Some(pointer) = self.pointer_at_address(&number) {
                self.store_pointer(&place.plus(start), &pointer)?;
            }
        }
        Ok(())
    }

    /// The integers in a datum that are as wide as a pointer, each with its offset.
    fn possible_addresses(&mut self, datum: &Datum, ty: TypeId) -> Result<Vec<(i64, Datum)>> {
        match (&self.source.types[ty], datum) {
            (&Type::Integer(bits), _) if bits == 8 * self.sizes.size(TypeId::POINTER)? => Ok(vec![(0, datum.clone())]),
            (_, Datum::Parts(parts)) => {
                let mut found = Vec::new();
                for (part, index) in parts.iter().zip(0..) {
                    let (bit, ty) = self.bit_offset(ty, index)?;
                    let inner = self.possible_addresses(part, ty)?;
                    found.extend(inner.into_iter().map(|(start, number)| (start + (bit / 8) as i64, number)));
                }
                Ok(found)
            }
            _ => Ok(Vec::new()),
        }
    }
}
