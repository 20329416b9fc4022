//! Fields, swizzles and subscripts.

use hlslc_base::Span;
use hlslc_interface::{Access, ResourceKind};
use hlslc_syntax::ast::{self, Path};

use crate::check::Checker;
use crate::check::name::Entity;
use crate::{
    Base, Category, Constant, ExprId, ExprKind, Lanes, Method, Object, ResourceObject, Shape, StructId, Ty, Type,
};

impl Checker<'_> {
    pub(super) fn member(&mut self, object: ExprId, path: Path, span: Span) -> ExprId {
        let object = self.buffer_contents(object).unwrap_or(object);
        self.record(|checker| checker.record_member(object, path));
        let last = self.ast.split_path(path).0;
        let (ty, name) = (self.ty(object), self.text(last.name.symbol));
        let found = match self.program[ty] {
            Type::Error => return self.invalid(span),
            Type::Numeric(_, Shape::Vector(5..)) => {
                return self
                    .fail(last.name.span, "a vector of more than four components has no swizzles; use a subscript");
            }
            Type::Numeric(base, shape) => self.swizzle(object, base, shape, name, span),
            Type::Struct(id) => match self.struct_member(id, path) {
                Some(Entity::Field { owner, part }) => {
                    self.base_part(object, owner).map(|object| self.field(object, owner, part, span))
                }
                entity => entity.map(|entity| self.entity_value(entity, last, span)),
            },
            Type::Array { len: Some(len), .. } | Type::Object(Object::Patch { len, .. }) if name == "Length" => {
                Some(self.value(ExprKind::Constant(Constant::Integer(len.into())), Ty::INT, span))
            }
            Type::Object(Object::Resource(resource)) if name == "Length" && self.dialect().has_direct3d9_names() => {
                self.resource_length(object, resource.kind, span)
            }
            _ => None,
        };
        found.unwrap_or_else(|| {
            self.no_member(last.name, &self.type_name(ty), self.scope_of_members(ty), &[]);
            self.invalid(span)
        })
    }

    fn resource_length(&mut self, resource: ExprId, kind: ResourceKind, span: Span) -> Option<ExprId> {
        let lanes = match kind.shape() {
            Some(shape) if !shape.is_cube() => shape.extents(),
            None if kind == ResourceKind::TypedBuffer || kind.is_structured() => 1,
            _ => return None,
        };
        let (ty, arguments) =
            (self.program.types.shaped(Base::Uint, Shape::of_lanes(lanes)), self.program.list(&[resource]));
        Some(self.value(ExprKind::Method { method: Method::GetDimensions, arguments, row_major: false }, ty, span))
    }

    /// What `path` names after a dot, on a struct of this type.
    pub(in crate::check) fn struct_member(&mut self, id: StructId, path: Path) -> Option<Entity> {
        self.instantiate_if_needed(self.program[id].ty);
        let (last, qualifiers) = self.ast.split_path(path);
        let scope = match qualifiers {
            [] => self.scopes.of_struct[id],
            _ => self.qualifier_scope(path.global, qualifiers)?,
        };
        self.scopes.member(scope, last.name.symbol, |_| true)
    }

    pub(super) fn field(&mut self, object: ExprId, owner: StructId, part: u32, span: Span) -> ExprId {
        let ty = self.program[self.field_of(owner, part)].ty;
        let category = match self.program[object].category {
            Category::Place if ty.is_const => Category::ReadOnlyPlace,
            category => category,
        };
        self.node(ExprKind::Field { object, part }, ty.ty, category, span)
    }

    fn swizzle(&mut self, object: ExprId, base: Base, shape: Shape, name: &str, span: Span) -> Option<ExprId> {
        let lanes = match shape {
            Shape::Matrix { rows, columns } => matrix_lanes(name, rows, columns)?,
            _ => vector_lanes(name, shape.size())?,
        };
        let chosen = lanes.as_slice();
        let repeats = (1..chosen.len()).any(|index| chosen[..index].contains(&chosen[index]));
        let category = match self.program[object].category {
            Category::Place if repeats => Category::ReadOnlyPlace,
            category => category,
        };
        let ty = self.program.types.shaped(base, Shape::of_lanes(chosen.len() as u32));
        Some(self.node(ExprKind::Swizzle { object, lanes }, ty, category, span))
    }

    /// As in DXC, a constant index out of bounds is an error only if it `is_last` in its chain of accesses, and is
    /// sure to be evaluated.
    pub(super) fn subscript(&mut self, object: ast::ExprId, index: ast::ExprId, is_last: bool, span: Span) -> ExprId {
        let (object, level) = self.subscripted(object);
        let index = self.expression(index);
        if self.any_invalid(&[object, index]) {
            return self.invalid(span);
        }
        if let Some(element) = self.node_element(object, Some(index), span) {
            return element;
        }
        let mut category = self.program[object].category;
        let (ty, len) = match self.program[self.ty(object)] {
            Type::Array { element, len } => (element, len),
            Type::Numeric(base, Shape::Vector(lanes)) => (Ty::scalar(base), Some(lanes.into())),
            Type::Numeric(base, Shape::Matrix { rows, columns }) => {
                (self.program.types.shaped(base, Shape::Vector(columns.into())), Some(rows.into()))
            }
            Type::Object(Object::Patch { element, len, .. }) => {
                category = if category == Category::Value { category } else { Category::ReadOnlyPlace };
                (element, Some(len))
            }
            Type::Object(Object::Heap { of_samplers }) => return self.descriptor(index, of_samplers, span),
            Type::Object(Object::Resource(resource)) => return self.element(object, resource, index, level, span),
            _ => return self.overloaded_subscript(object, index, span),
        };
        let index = self.index(index);
        match (self.program.constant(index).map(Constant::as_integer), len) {
            (Some(index), Some(len)) if !(0..len.into()).contains(&index) && self.checks_bounds(object, len) => {
                let message = format!("the index {index} is out of bounds for '{}'", self.type_name(self.ty(object)));
                if is_last && !self.body.is_conditional {
                    return self.fail(span, message);
                }
                self.diagnostics.warning("array-bounds", span, message);
            }
            _ => {}
        }
        self.node(ExprKind::Index { object, index }, ty, category, span)
    }

    /// A template can have a bad subscript in a branch that this instance never takes, and a field of one element
    /// traditionally stands for more.
    fn checks_bounds(&self, object: ExprId, len: u32) -> bool {
        let is_open_ended = len == 1 && matches!(self.program[object].kind, ExprKind::Field { .. });
        self.dialect().checks_constant_subscripts() && !self.is_in_template() && !is_open_ended
    }

    /// The object of a subscript, and the level if it is `texture.mips[level]` or `texture.sample[level]`.
    fn subscripted(&mut self, written: ast::ExprId) -> (ExprId, Option<ExprId>) {
        let ast::ExprKind::Index { object: inner, index: level } = self.ast[written].kind else {
            return (self.expression(written), None);
        };
        let ast::ExprKind::Member { object, member } = self.ast[inner].kind else {
            return (self.expression(written), None);
        };
        let name = self.text(self.ast.split_path(member).0.name.symbol);
        let has_levels = matches!(name, "mips" | "sample")
            && self.quietly(|checker| {
                let object = checker.expression(object);
                let Type::Object(Object::Resource(resource)) = checker.program[checker.ty(object)] else { return None };
                match (name, resource.kind, resource.access) {
                    ("mips", ResourceKind::Texture(_), Access::Read)
                    | ("sample", ResourceKind::MultisampledTexture { .. }, _) => Some(()),
                    _ => None,
                }
            }) == Some(());
        if !has_levels {
            return (self.expression(written), None);
        }
        let (object, level) = (self.expression(object), self.expression(level));
        self.record(|checker| checker.record_member(object, member));
        (object, Some(self.convert(level, Ty::UINT)))
    }

    fn overloaded_subscript(&mut self, object: ExprId, index: ExprId, span: Span) -> ExprId {
        let call =
            if self.is_struct(object) { self.overloaded_operator("[]", "", object, &[index], span) } else { None };
        call.unwrap_or_else(|| {
            self.fail(span, format!("'{}' has no elements to subscript", self.type_name(self.ty(object))))
        })
    }

    fn index(&mut self, index: ExprId) -> ExprId {
        match self.program.numeric(self.ty(index)) {
            Some((base, shape)) if shape.size() == 1 => {
                self.apply_conversion(index, if base.scalar().is_signed() { Ty::INT } else { Ty::UINT })
            }
            _ => self
                .fail(self.span(index), format!("an index must be a scalar, not '{}'", self.type_name(self.ty(index)))),
        }
    }

    fn descriptor(&mut self, index: ExprId, is_sampler: bool, span: Span) -> ExprId {
        let index = self.convert(index, Ty::UINT);
        let ty = self.program.types.intern(Type::Object(Object::Descriptor { is_sampler }));
        self.value(ExprKind::Descriptor { index, globally_coherent: false, reorder_coherent: false }, ty, span)
    }

    fn element(
        &mut self,
        resource: ExprId,
        object: ResourceObject,
        index: ExprId,
        level: Option<ExprId>,
        span: Span,
    ) -> ExprId {
        let lanes = match (object.kind, object.kind.shape()) {
            (ResourceKind::TypedBuffer | ResourceKind::StructuredBuffer, _) => 1,
            (ResourceKind::Texture(_) | ResourceKind::MultisampledTexture { .. }, Some(shape)) if !shape.is_cube() => {
                shape.coordinates()
            }
            _ => return self.overloaded_subscript(resource, index, span),
        };
        let ty = self.program.types.shaped(Base::Uint, Shape::of_lanes(lanes));
        let coordinate = self.convert(index, ty);
        let category = if object.access == Access::Read { Category::ReadOnlyPlace } else { Category::Place };
        self.node(ExprKind::Element { resource, coordinate, level }, object.element.ty, category, span)
    }
}

/// `xyzw` or `rgba`, not mixed.
fn vector_lanes(name: &str, available: u32) -> Option<Lanes> {
    let letters = if b"rgba".contains(name.as_bytes().first()?) { b"rgba" } else { b"xyzw" };
    let mut lanes = Lanes::default();
    for letter in name.bytes() {
        lanes.push(letters.iter().position(|&each| each == letter).filter(|&lane| (lane as u32) < available)? as u8)?;
    }
    Some(lanes)
}

/// `_m00_m11` counts from zero, and `_11_22` from one.
fn matrix_lanes(name: &str, rows: u8, columns: u8) -> Option<Lanes> {
    let mut lanes = Lanes::default();
    for component in name.strip_prefix('_')?.split('_') {
        let (row, column) = match (name.starts_with("_m"), component.as_bytes()) {
            (true, &[b'm', row, column]) => (row.checked_sub(b'0')?, column.checked_sub(b'0')?),
            (false, &[row, column]) => (row.checked_sub(b'1')?, column.checked_sub(b'1')?),
            _ => return None,
        };
        (row < rows && column < columns).then(|| lanes.push(row * columns + column))??;
    }
    Some(lanes)
}
