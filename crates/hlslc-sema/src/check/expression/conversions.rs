//! Which conversions exist, and the nodes that perform them.

use hlslc_base::Span;
use hlslc_interface::ResourceKind;

use super::flatten::Runs;
use super::promotion::shape_converts;
use crate::check::Checker;
use crate::{Base, Category, ExprId, ExprKind, Object, Qualified, Shape, StructId, Ty, Type};

/// A cast of anything larger gives a value, which spares listing its scalars.
const MAX_RESHAPED_LEAVES: u64 = 1 << 12;

impl Checker<'_> {
    /// Converts implicitly, or reports that it cannot.
    #[inline]
    pub(in crate::check) fn convert(&mut self, value: ExprId, to: Ty) -> ExprId {
        let from = self.ty(value);
        if from == to {
            value
        } else if self.converts(from, to) {
            self.warn_of_truncation(value, to);
            self.apply_conversion(value, to)
        } else {
            let message = format!("cannot convert from '{}' to '{}'", self.type_name(from), self.type_name(to));
            self.fail(self.span(value), message)
        }
    }

    pub(super) fn warn_of_truncation(&mut self, value: ExprId, to: Ty) {
        if let (Type::Numeric(_, from), Type::Numeric(_, to)) = (self.program[self.ty(value)], self.program[to])
            && to.size() < from.size()
        {
            self.diagnostics.warning("conversion", self.span(value), "implicit truncation of a vector or matrix");
        }
    }

    pub(in crate::check) fn cast(&mut self, value: ExprId, to: Ty, span: Span) -> ExprId {
        self.instantiate_if_needed(to);
        let from = self.ty(value);
        if to == Ty::VOID && from != Ty::ERROR {
            let (left, right) = (self.concrete(value), self.value(ExprKind::Absent, to, span));
            let op = hlslc_syntax::ast::BinaryOp::Comma;
            return self.value(ExprKind::Binary { op, left, right, short_circuit: false }, to, span);
        }
        if !self.converts(from, to) {
            if let Some(contents) = self.buffer_contents(value) {
                return self.cast(contents, to, span);
            }
            if !self.casts(from, to) {
                return self
                    .fail(span, format!("cannot cast from '{}' to '{}'", self.type_name(from), self.type_name(to)));
            }
        }
        self.leading_part(value, to, span).unwrap_or_else(|| self.apply_conversion(value, to))
    }

    /// A place that is only cut down, or seen in another shape, stays a place.
    fn leading_part(&mut self, object: ExprId, to: Ty, span: Span) -> Option<ExprId> {
        let from = self.ty(object);
        let is_part = self.program[object].category == Category::Place
            && from != to
            && !self.program.is_interface(to)
            && self.is_plain_data(from)
            && self.leaf_count(from).max(self.leaf_count(to)) <= MAX_RESHAPED_LEAVES
            && !matches!((self.program[from], self.program[to]), (Type::Struct(a), Type::Struct(b)) if self.program.base_path(a, b).is_some())
            && starts_with(&self.leaves(from, true), &self.leaves(to, true));
        is_part.then(|| self.node(ExprKind::Convert(object), to, Category::Place, span))
    }

    pub(in crate::check) fn converts(&self, from: Ty, to: Ty) -> bool {
        match (self.program[from], self.program[to]) {
            _ if from == to => true,
            (Type::Numeric(_, from), Type::Numeric(_, to)) => shape_converts(from, to),
            (Type::Error, _) | (_, Type::Error) => true,
            (Type::Enum(id), Type::Numeric(..)) => !self.program[id].is_scoped,
            (Type::Object(Object::Descriptor { is_sampler }), Type::Object(Object::Resource(resource))) => {
                is_sampler == matches!(resource.kind, ResourceKind::Sampler { .. })
            }
            (Type::Object(Object::Resource(a)), Type::Object(Object::Resource(b))) => {
                // An element's qualifiers do not make another type.
                (a.kind, a.access, a.element.ty, a.has_sampler) == (b.kind, b.access, b.element.ty, b.has_sampler)
                    && a.element.row_major == b.element.row_major
                    && (a.sampler_shape.is_none() || a.sampler_shape == b.sampler_shape)
            }
            (Type::Array { element, len }, Type::Object(Object::Patch { element: point, len: points, .. })) => {
                (element, len) == (point, Some(points)) && self.targets_bytecode()
            }
            (Type::Object(_), Type::Struct(_)) => self.contents_type(from).is_some_and(|from| self.converts(from, to)),
            (Type::Struct(derived), Type::Struct(base)) if self.program.base_path(derived, base).is_some() => true,
            (Type::Struct(class), Type::Struct(interface))
                if self.program.is_interface(from) || self.program.is_interface(to) =>
            {
                self.program.implements(class, interface)
            }
            (Type::Struct(a), Type::Struct(b))
                if self.dialect().has_strict_struct_casts()
                    && !self.program[a].name.is_empty()
                    && !self.program[b].name.is_empty() =>
            {
                false
            }
            (Type::Array { element: a, len: from }, Type::Array { element: b, len: to })
                if to.is_none() || from.is_none() && !self.is_plain_data(a) =>
            {
                a == b
            }
            (Type::Struct(_) | Type::Array { .. }, Type::Struct(_) | Type::Array { .. }) => {
                self.leaf_count(from) == self.leaf_count(to) && self.leaves(from, true) == self.leaves(to, true)
            }
            _ => false,
        }
    }

    /// The conversions that only a cast makes.
    fn casts(&self, from: Ty, to: Ty) -> bool {
        match (self.program.numeric(from), self.program.numeric(to)) {
            (Some((_, from)), Some((_, to))) => shape_converts(from, to),
            (Some((_, from)), None) if from.size() == 1 && self.is_plain_data(to) => true,
            (Some((_, Shape::Matrix { rows: 2.., columns: 2.. })), None)
            | (None, Some((_, Shape::Matrix { rows: 2.., columns: 2.. })))
                if self.dialect().has_strict_matrix_casts() && self.leaf_count(from) != self.leaf_count(to) =>
            {
                false
            }
            _ => from != Ty::VOID && starts_with(&self.leaves(from, false), &self.leaves(to, false)),
        }
    }

    /// Builds a conversion that is known to exist.
    pub(super) fn apply_conversion(&mut self, value: ExprId, to: Ty) -> ExprId {
        let (from, span) = (self.ty(value), self.span(value));
        match (self.program[from], self.program[to], self.program[value].kind) {
            _ if from == to => return value,
            (Type::Error, ..) | (_, Type::Error, _) => return self.invalid(span),
            (Type::Object(Object::Descriptor { .. }), _, kind) => return self.typed_descriptor(value, kind, to),
            (Type::Object(_), Type::Struct(_), _) => {
                if let Some(contents) = self.buffer_contents(value) {
                    return self.apply_conversion(contents, to);
                }
            }
            (Type::Struct(_), Type::Struct(base), _) => {
                if let Some(part) = self.base_part(value, base) {
                    return part;
                }
            }
            _ => {}
        }
        let (Some((from_base, _)), target) = (self.program.numeric(from), self.program.numeric(to)) else {
            return self.value(ExprKind::Convert(value), to, span);
        };
        match (self.program[value].kind, target) {
            (ExprKind::Constant(constant), Some((base, shape))) => {
                let ty = if shape == Shape::Scalar { to } else { Ty::scalar(base) };
                let scalar = self.value(ExprKind::Constant(constant.converted(from_base, base)), ty, span);
                return if ty == to { scalar } else { self.value(ExprKind::Convert(scalar), to, span) };
            }
            (ExprKind::Conditional { condition, then, otherwise, short_circuit }, Some((_, Shape::Scalar)))
                if from_base.is_literal() && self.ty(condition) == Ty::BOOL =>
            {
                let (then, otherwise) = (self.apply_conversion(then, to), self.apply_conversion(otherwise, to));
                return self.value(ExprKind::Conditional { condition, then, otherwise, short_circuit }, to, span);
            }
            _ => {}
        }
        let wanted = target.map_or(Base::Int, |(base, _)| base);
        if from_base.is_literal() && !wanted.is_literal() {
            self.settle(value, wanted);
        }
        if self.ty(value) == to { value } else { self.value(ExprKind::Convert(value), to, span) }
    }

    fn typed_descriptor(&mut self, value: ExprId, kind: ExprKind, to: Ty) -> ExprId {
        let kind = match kind {
            ExprKind::Conditional { condition, then, otherwise, short_circuit } => {
                let (then, otherwise) = (self.apply_conversion(then, to), self.apply_conversion(otherwise, to));
                ExprKind::Conditional { condition, then, otherwise, short_circuit }
            }
            ExprKind::Descriptor { .. } => kind,
            _ => return self.fail(self.span(value), "give this descriptor its type directly"),
        };
        self.value(kind, to, self.span(value))
    }

    /// A descriptor takes its coherence from the type that it is converted to.
    pub(super) fn mark_coherent(&mut self, value: ExprId, ty: Qualified) -> ExprId {
        if let ExprKind::Descriptor { globally_coherent, reorder_coherent, .. } = &mut self.program[value].kind {
            *globally_coherent |= ty.globally_coherent;
            *reorder_coherent |= ty.reorder_coherent;
        }
        value
    }

    /// The part of a struct value that is `base`; the value itself if that is its type.
    pub(super) fn base_part(&mut self, mut object: ExprId, base: StructId) -> Option<ExprId> {
        let Type::Struct(mut derived) = self.program[self.ty(object)] else { return None };
        for part in self.program.base_path(derived, base)? {
            derived = self.program[derived].bases[part as usize];
            let (category, span) = (self.program[object].category, self.span(object));
            object = self.node(ExprKind::Field { object, part }, self.program[derived].ty, category, span);
        }
        Some(object)
    }

    pub(in crate::check) fn contents_type(&self, ty: Ty) -> Option<Ty> {
        let Type::Object(Object::Resource(resource)) = self.program[ty] else { return None };
        matches!(resource.kind, ResourceKind::ConstantBuffer | ResourceKind::TextureBuffer)
            .then_some(resource.element.ty)
    }

    /// The struct in a `ConstantBuffer<T>` or `TextureBuffer<T>`.
    pub(super) fn buffer_contents(&mut self, buffer: ExprId) -> Option<ExprId> {
        let ty = self.contents_type(self.ty(buffer))?;
        Some(self.node(ExprKind::Contents(buffer), ty, Category::ReadOnlyPlace, self.span(buffer)))
    }
}

fn starts_with(whole: &Runs, prefix: &Runs) -> bool {
    let Some((last, rest)) = prefix.split_last() else { return true };
    whole.starts_with(rest) && whole.get(rest.len()).is_some_and(|run| run.0 == last.0 && run.1 >= last.1)
}
