//! Pointers that travel as integers.
//!
//! An ABI passes a small struct in integers, and an optimiser moves a pointer as one if its bytes are tested too. Such an
//! integer leads back to its pointer for as long as it stays the very same value, or lies in memory.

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
