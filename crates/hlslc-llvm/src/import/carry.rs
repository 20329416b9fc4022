//! Taking data from one region to another: through a phi, out of a loop, or back from a call.
//!
//! They go through variables, which the optimiser turns into the results and parameters of regions.

use hlslc_interface::TypeId;
use hlslc_ir::{Op, Value, Values};

use super::memory::Reach;
use super::{Datum, Importer};
use crate::model::ValueId;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Slot {
    Phi(ValueId),
    /// A value that is used outside its region.
    Escape(ValueId),
    Result,
    /// Where a thread is on its way to.
    Goal,
    /// The block that a dispatch is to go on to.
    Destination,
}

/// A slot has its data, and beside them the pointers that its integers stand for, if any do.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Track {
    Data(Slot),
    Pointers(Slot),
}

/// What is known of all the data that meet in one place, and so which IR values stand for them.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) enum Form {
    #[default]
    Undefined,
    Value(TypeId),
    Words(usize),
    Pointer(Reach),
    Parts(Vec<Form>),
}

impl Form {
    fn types(&self, types: &mut Vec<TypeId>) {
        match self {
            Form::Undefined => {}
            Form::Value(ty) => types.push(*ty),
            Form::Words(count) => types.extend(std::iter::repeat_n(TypeId::U32, *count)),
            Form::Pointer(reach) => types.extend(reach.needs().into_iter().filter(|&needs| needs).map(|_| TypeId::U32)),
            Form::Parts(parts) => parts.iter().for_each(|part| part.types(types)),
        }
    }
}

impl Importer<'_> {
    pub(super) fn carry(&mut self, slot: Slot, datum: &Datum) {
        self.carry_on(Track::Data(slot), datum);
        if self.has_addresses(datum) || self.lessons.forms.contains_key(&(self.activation.id, Track::Pointers(slot))) {
            self.carry_on(Track::Pointers(slot), &self.pointers_at_addresses(datum));
        }
    }

    pub(super) fn carried(&mut self, slot: Slot) -> Datum {
        let (datum, pointers) = (self.carried_on(Track::Data(slot)), self.carried_on(Track::Pointers(slot)));
        self.note_addresses(&datum, &pointers);
        datum
    }

    /// A select between data of any kind.
    pub(super) fn choose(&mut self, condition: Value, if_true: &Datum, if_false: &Datum) -> Datum {
        let datum = self.select_between(condition, if_true, if_false);
        if self.has_addresses(if_true) || self.has_addresses(if_false) {
            let sides = [if_true, if_false].map(|side| self.pointers_at_addresses(side));
            let pointers = self.select_between(condition, &sides[0], &sides[1]);
            self.note_addresses(&datum, &pointers);
        }
        datum
    }

    fn carry_on(&mut self, track: Track, datum: &Datum) {
        let key = (self.activation.id, track);
        let mut form = self.lessons.forms.remove(&key).unwrap_or_default();
        self.lessons.is_new |= self.widen(&mut form, datum);
        let mut values = Values::new();
        self.flatten(&form, datum, &mut values);
        self.lessons.forms.insert(key, form);
        for (position, value) in values.into_iter().enumerate() {
            if self.function[value].op != Op::Undefined {
                let variable = self.track_variable(track, position, self.ty(value));
                self.store(variable, value);
            }
        }
    }

    fn carried_on(&mut self, track: Track) -> Datum {
        let form = self.lessons.forms.get(&(self.activation.id, track)).cloned().unwrap_or_default();
        let (mut types, mut values) = (Vec::new(), Vec::new());
        form.types(&mut types);
        for (position, ty) in types.into_iter().enumerate() {
            let variable = self.track_variable(track, position, ty);
            values.push(self.load(variable));
            // Or it would be carried round a loop, for the sake of the paths that do not write it, and do not read it.
            if matches!(track, Track::Data(Slot::Phi(_)) | Track::Pointers(Slot::Phi(_))) {
                let nothing = self.undefined(ty);
                self.store(variable, nothing);
            }
        }
        unflatten(&form, &mut values.into_iter())
    }

    fn select_between(&mut self, condition: Value, if_true: &Datum, if_false: &Datum) -> Datum {
        if let Some(bits) = self.function.constant_bits(condition) {
            return if bits != 0 { if_true } else { if_false }.clone();
        }
        let (mut form, mut sides) = (Form::Undefined, [Values::new(), Values::new()]);
        self.widen(&mut form, if_true);
        self.widen(&mut form, if_false);
        self.flatten(&form, if_true, &mut sides[0]);
        self.flatten(&form, if_false, &mut sides[1]);
        let chosen: Vec<_> = sides[0].iter().zip(&sides[1]).map(|(&a, &b)| self.select(condition, a, b)).collect();
        unflatten(&form, &mut chosen.into_iter())
    }

    fn track_variable(&mut self, track: Track, position: usize, ty: TypeId) -> Value {
        *self
            .variables
            .entry((self.activation.id, track, position, ty))
            .or_insert_with(|| self.builder.outer_variable(ty))
    }

    /// Makes `form` hold `datum` too, and returns whether that changed it.
    fn widen(&mut self, form: &mut Form, datum: &Datum) -> bool {
        match (&mut *form, datum) {
            (_, Datum::Undefined) => return false,
            (Form::Value(ty), Datum::Value(value)) if *ty == self.ty(*value) => return false,
            (Form::Words(count), Datum::Words(words)) if *count == words.len() => return false,
            (Form::Pointer(reach), Datum::Pointer(pointer)) => return reach.widen(&pointer.reach()),
            (Form::Parts(forms), Datum::Parts(parts)) if forms.len() == parts.len() => {
                let pairs = forms.iter_mut().zip(parts.iter());
                return pairs.fold(false, |has_changed, (form, part)| self.widen(form, part) | has_changed);
            }
            (Form::Undefined, Datum::Value(value)) => *form = Form::Value(self.ty(*value)),
            (Form::Undefined, Datum::Words(words)) => *form = Form::Words(words.len()),
            (Form::Undefined, Datum::Pointer(pointer)) => *form = Form::Pointer(pointer.reach()),
            (Form::Undefined, Datum::Parts(parts)) => {
                *form = Form::Parts(vec![Form::Undefined; parts.len()]);
                self.widen(form, datum);
            }
            _ => {
                self.report(crate::Error::new("this chooses between objects of different types"));
                return false;
            }
        }
        true
    }

    fn flatten(&mut self, form: &Form, datum: &Datum, values: &mut Values) {
        match (form, datum) {
            (Form::Value(ty), Datum::Value(value)) if *ty == self.ty(*value) => values.push(*value),
            (Form::Words(count), Datum::Words(words)) if *count == words.len() => values.extend_from_slice(words),
            (Form::Pointer(reach), Datum::Pointer(pointer)) => values.extend(self.coordinates(pointer, reach)),
            (Form::Parts(forms), Datum::Parts(parts)) if forms.len() == parts.len() => {
                forms.iter().zip(parts.iter()).for_each(|(form, part)| self.flatten(form, part, values));
            }
            _ => {
                let mut types = Vec::new();
                form.types(&mut types);
                values.extend(types.into_iter().map(|ty| self.undefined(ty)));
            }
        }
    }
}

fn unflatten(form: &Form, values: &mut std::vec::IntoIter<Value>) -> Datum {
    match form {
        Form::Undefined => Datum::Undefined,
        Form::Value(_) => values.next().map_or(Datum::Undefined, Datum::Value),
        Form::Words(count) => Datum::Words(values.take(*count).collect()),
        Form::Pointer(reach) => {
            reach.pointer(reach.needs().map(|needs| if needs { values.next() } else { None })).into()
        }
        Form::Parts(parts) => Datum::Parts(parts.iter().map(|part| unflatten(part, values)).collect()),
    }
}
