//! From an offset in a shape to the IR's pointer.

use hlslc_interface::{Scalar, Type};
use hlslc_ir::{Op, Value, Values};

use super::access::Unit;
use super::offset::{Congruence, Offset, Role, Term, gcd};
use super::shape::{Field, Shape, ShapeId, UNBOUNDED};
use crate::import::Importer;

/// What is done at the end of a path, given the pointer, its shape, and the offset in that.
pub(super) type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Importer<'a>, Value, ShapeId, &Offset) -> Value;

/// An offset in an array, as an element and an offset in that.
pub(super) struct Split {
    /// In bytes.
    outer: Offset,
    pub(super) inner: Offset,
    /// The element takes a division to find, and so does the only term of `inner`.
    is_divided: bool,
}

pub(super) fn split(offset: &Offset, stride: u32) -> Split {
    let stride = stride.max(1);
    let (outer, inner) = offset.terms.iter().copied().partition(|term| term.stride.is_multiple_of(stride));
    if offset.terms.iter().any(|term| term.role == Role::Element && term.stride == stride) {
        let (outer, inner) = (Offset { constant: 0, terms: outer }, Offset { constant: offset.constant, terms: inner });
        return Split { outer, inner, is_divided: false };
    }
    let inner = Offset { constant: i64::from(offset.constant).rem_euclid(stride.into()) as i32, terms: inner };
    if inner.range().is_some_and(|range| range < i64::from(stride) - i64::from(inner.constant)) {
        let outer = Offset { constant: offset.constant.wrapping_sub(inner.constant), terms: outer };
        return Split { outer, inner, is_divided: false };
    }
    let step = gcd(inner.congruence().stride, stride);
    let role = if inner.terms.iter().all(|term| term.role == Role::Subscript) { Role::Subscript } else { Role::Any };
    let term = Term { value: Value::ABSENT, stride: step, max: Some(stride / step - 1), role };
    let inner = Offset { constant: inner.constant % step as i32, terms: smallvec::smallvec![term] };
    Split { outer: offset.clone(), inner, is_divided: true }
}

impl<'a> Importer<'a> {
    /// Whether `unit` is one scalar or vector of `shape`, or an aligned part of one scalar, wherever `offset` may be.
    pub(super) fn fits(&self, shape: ShapeId, offset: &Offset, unit: Unit) -> bool {
        let (shapes, at) = (&self.lessons.memory.shapes, offset.congruence());
        if !stays_inside(at, unit.size, shapes.size(shape)) {
            return false;
        }
        match &shapes[shape] {
            _ if at.within(0, shapes.size(shape).into()).is_none() => true,
            _ if unit.lanes > 1 && self.unit_of(shape).is_some_and(|own| own.lanes > 1) => {
                self.unit_of(shape).is_some_and(|own| (own.size, own.lanes) == (unit.size, unit.lanes))
            }
            Shape::Scalar { size, .. } => unit.lanes == 1 && (unit.size == *size || at.is_multiple_of(unit.size)),
            &Shape::Array { element, stride, .. } => {
                let inner = split(offset, stride).inner;
                stays_inside(inner.congruence(), unit.size, stride) && self.fits(element, &inner, unit)
            }
            Shape::Struct { fields, .. } => {
                let fits = |field: &Field| self.fits(field.shape, &offset.plus(-i64::from(field.offset)), unit);
                self.candidates(fields, offset, unit.size).iter().all(fits)
            }
        }
    }

    /// The whole of a scalar or a vector.
    pub(super) fn unit_of(&self, shape: ShapeId) -> Option<Unit> {
        let shapes = &self.lessons.memory.shapes;
        match shapes[shape] {
            Shape::Scalar { scalar, size } => Some(Unit { size, scalar, lanes: 1 }),
            Shape::Array { ty, element, stride }
                if let Type::Vector(scalar, lanes @ ..=4) = self.types[ty]
                    && shapes.size(element) == stride =>
            {
                Some(Unit { size: shapes.size(shape), scalar, lanes })
            }
            _ => None,
        }
    }

    /// The scalar or vector that starts at `offset`, if that is sure, and it has no more than `room` bytes.
    pub(super) fn unit_at(&self, shape: ShapeId, offset: &Offset, room: u32) -> Option<Unit> {
        if let Some(unit) =
            self.unit_of(shape).filter(|unit| unit.size <= room && offset.congruence() == Congruence::default())
        {
            let scalar = if unit.scalar == Scalar::Bool { Scalar::U32 } else { unit.scalar };
            return (unit.size / unit.lanes).is_power_of_two().then_some(Unit { scalar, ..unit });
        }
        match &self.lessons.memory.shapes[shape] {
            Shape::Scalar { .. } => None,
            &Shape::Array { element, stride, .. } => self.unit_at(element, &split(offset, stride).inner, room),
            Shape::Struct { fields, .. } => match self.candidates(fields, offset, 1)[..] {
                [field] => self.unit_at(field.shape, &offset.plus(-i64::from(field.offset)), room),
                _ => None,
            },
        }
    }

    /// The fields that `size` bytes at `offset` may touch.
    fn candidates(&self, fields: &[Field], offset: &Offset, size: u32) -> Vec<Field> {
        let (shapes, at, least) = (&self.lessons.memory.shapes, offset.congruence(), i64::from(offset.constant));
        let end = |field: &Field| i64::from(field.offset) + i64::from(shapes.size(field.shape));
        let mut fields = fields;
        if let Some(range) = offset.range() {
            fields = &fields[fields.partition_point(|field| end(field) <= least)..];
            fields =
                &fields[..fields.partition_point(|field| i64::from(field.offset) - least - i64::from(size) < range)];
        }
        let is_touched = |field: &&Field| {
            shapes.size(field.shape) > 0
                && at.within(i64::from(field.offset) + 1 - i64::from(size), end(field)).is_some()
        };
        let mut found: Vec<_> = fields.iter().filter(is_touched).copied().collect();
        let has_arrays = |field: &Field| offset.terms.iter().all(|term| shapes.has_array(field.shape, term.stride));
        if is_subscripted(offset) && found.iter().any(has_arrays) {
            found.retain(has_arrays);
        }
        found
    }

    /// Visits the part that a unit which [fits](Self::fits) is in. Returns what `visit` does, or nothing for padding.
    pub(super) fn follow(
        &mut self,
        pointer: Value,
        shape: ShapeId,
        offset: &Offset,
        unit: Unit,
        visit: Visit<'_, 'a>,
    ) -> Value {
        let size = self.lessons.memory.shapes.size(shape);
        let Some((first, last)) = offset.congruence().within(0, size.into()) else { return Value::ABSENT };
        let only = Offset { constant: first as i32, ..Offset::default() };
        let offset = if first == last { &only } else { offset };
        match self.lessons.memory.shapes[shape].clone() {
            _ if self.unit_of(shape).is_some_and(|own| own.lanes == 1 || unit.lanes > 1) => {
                visit(self, pointer, shape, offset)
            }
            Shape::Scalar { .. } => Value::ABSENT,
            Shape::Array { element, stride, .. } => {
                let (index, inner) = self.element_at(offset, stride);
                let pointer = self.access(pointer, index);
                self.guarded(
                    element,
                    &inner,
                    self.has_padding(&[Field { offset: 0, member: 0, shape: element }], stride, &inner),
                    &mut |this| this.follow(pointer, element, &inner, unit, visit),
                )
            }
            Shape::Struct { fields, .. } => {
                let fields = self.candidates(&fields, offset, 1);
                self.follow_fields(pointer, &fields, offset, self.has_padding(&fields, size, offset), unit, visit)
            }
        }
    }

    /// The index of the element that `offset` is in, and the offset in that.
    pub(super) fn element_at(&mut self, offset: &Offset, stride: u32) -> (Value, Offset) {
        let Split { outer, mut inner, is_divided } = split(offset, stride);
        if !is_divided {
            return (self.steps_in(&outer, Congruence::new(0, stride)), inner);
        }
        let (steps, count) = (self.steps_in(&outer, inner.congruence()), stride / inner.terms[0].stride);
        inner.terms[0].value = self.with_word(Op::Remainder, steps, count);
        (self.with_word(Op::Divide, steps, count), inner)
    }

    /// Where the field is not known until run time, it is found by halving.
    fn follow_fields(
        &mut self,
        pointer: Value,
        fields: &[Field],
        offset: &Offset,
        has_padding: bool,
        unit: Unit,
        visit: Visit<'_, 'a>,
    ) -> Value {
        if let [field] = *fields {
            let inner = offset.plus(-i64::from(field.offset));
            return self.guarded(field.shape, &inner, has_padding, &mut |this| {
                let pointer = this.access_part(pointer, field.member);
                this.follow(pointer, field.shape, &inner, unit, visit)
            });
        }
        let (low, high) = fields.split_at(fields.len() / 2);
        let Some(middle) = high.first().filter(|_| self.spend(8)) else { return Value::ABSENT };
        let total = self.total(offset);
        let is_low = self.with_word(Op::Less, total, middle.offset);
        self.either(is_low, &mut |this, is_low| {
            Values::from_elem(
                this.follow_fields(pointer, if is_low { low } else { high }, offset, has_padding, unit, visit),
                1,
            )
        })[0]
    }

    /// Whether `offset` may lie among `size` bytes, but in none of `fields`.
    fn has_padding(&self, fields: &[Field], size: u32, offset: &Offset) -> bool {
        let (shapes, at) = (&self.lessons.memory.shapes, offset.congruence());
        let inside = |field: &Field| {
            at.count_within(field.offset.into(), i64::from(field.offset) + i64::from(shapes.size(field.shape)))
        };
        !is_subscripted(offset) && fields.iter().map(inside).sum::<i64>() < at.count_within(0, size.into())
    }

    /// Emits `code`, and if `is_needed` only for an offset within `shape`.
    fn guarded(
        &mut self,
        shape: ShapeId,
        offset: &Offset,
        is_needed: bool,
        code: &mut dyn FnMut(&mut Self) -> Value,
    ) -> Value {
        if !is_needed {
            return code(self);
        }
        let size = self.lessons.memory.shapes.size(shape);
        let (total, size) = (self.total(offset), self.u32(size));
        let is_inside = self.below([total, size]);
        self.either(is_inside, &mut |this, is_inside| {
            Values::from_elem(if is_inside { code(this) } else { Value::ABSENT }, 1)
        })[0]
    }

    /// Emits an `if`. Its arms give as many values as each other, and one that is absent in an arm is undefined there.
    pub(super) fn either(&mut self, condition: Value, arm: &mut dyn FnMut(&mut Self, bool) -> Values) -> Values {
        if let Some(bits) = self.function.constant_bits(condition) {
            return arm(self, bits != 0);
        }
        let mut variables = Values::new();
        self.open(Op::If, &[condition], hlslc_ir::Hint::None);
        for is_true in [true, false] {
            self.begin_region(&[], &[]);
            let values = arm(self, is_true);
            variables.resize(values.len(), Value::ABSENT);
            for (variable, value) in variables.iter_mut().zip(values).filter(|pair| pair.1 != Value::ABSENT) {
                let ty = self.ty(value);
                *variable = variable.present().unwrap_or_else(|| self.outer_variable(ty));
                self.store(*variable, value);
            }
            self.end_region();
        }
        self.close(&[]);
        variables
            .into_iter()
            .map(|variable| variable.present().map_or(Value::ABSENT, |variable| self.load(variable)))
            .collect()
    }
}

/// Whether all that is not constant in it moves within arrays.
fn is_subscripted(offset: &Offset) -> bool {
    offset.terms.iter().all(|term| term.role == Role::Subscript)
}

/// Whether `size` bytes at `at` are either all among the first `whole` bytes, or all outside them.
fn stays_inside(at: Congruence, size: u32, whole: u32) -> bool {
    let straddles = |edge: i64| at.within(edge + 1 - i64::from(size), edge).is_some();
    !straddles(0) && (whole == UNBOUNDED || !straddles(whole.into()))
}
