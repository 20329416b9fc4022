//! From a type as it is written to the type that it means.

use hlslc_base::{List, Span};
use hlslc_interface::Norm;
use hlslc_syntax::ast::{Dimension, Modifiers, Orientation, Path, Segment, TypeExpr, TypeExprId, TypeExprKind};

use super::{Builtin, Entity, Want};
use crate::check::Checker;
use crate::check::declare::MAX_NESTING;
use crate::{Base, Qualified, Shape, Ty, Type};

/// The most scalars and objects that one type may hold.
const MAX_LEAVES: u64 = 1 << 26;

impl Checker<'_> {
    /// The type of a declaration, which `#pragma pack_matrix` applies to.
    pub(in crate::check) fn declared_type(&mut self, id: TypeExprId) -> Qualified {
        let mut ty = self.written_type(id);
        ty.ty = self.concrete_type(ty.ty);
        if let Some(orientation) = self.ast[id].pack_matrix
            && ty.row_major.is_none()
            && self.is_matrix(ty.ty)
        {
            ty.orient(orientation);
        }
        ty
    }

    pub(in crate::check) fn written_type(&mut self, id: TypeExprId) -> Qualified {
        let written = &self.ast[id];
        let ty = match written.kind {
            TypeExprKind::Void => Ty::VOID.into(),
            TypeExprKind::Named(path) => self.deeper(|checker| checker.named_type(path)),
            TypeExprKind::Unsigned(None) => Ty::UINT.into(),
            TypeExprKind::Unsigned(Some(path)) => {
                let signed = self.named_type(path);
                signed.with_type(self.unsigned(signed.ty, written.span))
            }
            TypeExprKind::Defined(declaration) => self.defined_type(declaration).into(),
            TypeExprKind::Array(element, dimensions) => {
                let element = self.written_type(element);
                self.array_of(element, dimensions, written.span)
            }
            TypeExprKind::Of(expression) => {
                let expression = self.expression(expression);
                self.ty(expression).into()
            }
            TypeExprKind::Auto => {
                self.error(written.span, "'auto' needs a variable with an initializer");
                Ty::ERROR.into()
            }
            TypeExprKind::Error => Ty::ERROR.into(),
        };
        if let (TypeExprKind::Named(path), true) = (written.kind, written.modifiers.contains(Modifiers::STRUCT)) {
            self.check_struct_keyword(ty.ty, self.ast.split_path(path).0.name);
        }
        if written.modifiers.is_empty() { ty } else { self.qualify(ty, written) }
    }

    /// After `struct`, a name must be a struct's own.
    fn check_struct_keyword(&mut self, ty: Ty, name: hlslc_syntax::ast::Name) {
        let text = self.text(name.symbol);
        let is_alias = match self.program[ty] {
            Type::Struct(id) => !self.program[id].name.split([':', '<']).any(|part| part == text),
            other => matches!(other, Type::Numeric(..) | Type::Array { .. }),
        };
        if is_alias && !self.is_in_template() {
            self.error(name.span, format!("'{text}' is not the name of a struct; leave out the keyword"));
        }
    }

    pub(in crate::check) fn named_type(&mut self, path: Path) -> Qualified {
        match self.resolve(path, Want::Scope) {
            Some(entity) => self.entity_type(entity, self.ast.split_path(path).0),
            None => Ty::ERROR.into(),
        }
    }

    /// The type that `entity` gives with the arguments of `segment`, which names it.
    pub(in crate::check) fn entity_type(&mut self, entity: Entity, segment: &Segment) -> Qualified {
        let (name, span) = (self.text(segment.name.symbol), segment.name.span);
        let ty = match (entity, segment.arguments) {
            (Entity::Type(ty), None) => Some(ty),
            (Entity::Builtin(Builtin::Type(builtin)), _) => self.builtin_type(builtin, segment),
            (Entity::Template(id), _) => self.template_type(id, segment),
            (Entity::Type(_), Some(_)) => self.refuse(span, format!("'{name}' is not a template")),
            _ => self.refuse(span, format!("'{name}' is not a type")),
        };
        ty.unwrap_or(Ty::ERROR.into())
    }

    pub(in crate::check) fn array_of(
        &mut self,
        element: Qualified,
        dimensions: List<Dimension>,
        span: Span,
    ) -> Qualified {
        let mut ty = element.ty;
        for &dimension in self.ast[dimensions].iter().rev() {
            let len = dimension.map(|len| {
                let span = self.ast[len].span;
                match self.integer_constant(len, "the length of an array")? {
                    len @ 0..=0x7fff_ffff => Some(len as u32),
                    len => self.refuse(span, format!("an array cannot have {len} elements")),
                }
            });
            self.instantiate_if_needed(ty);
            ty = match (self.program[ty], len) {
                (Type::Error, _) | (_, Some(None)) => Ty::ERROR,
                (Type::Void | Type::Array { len: None, .. }, _) => {
                    self.refuse(span, format!("an array cannot hold '{}'", self.type_name(ty))).unwrap_or(Ty::ERROR)
                }
                _ if self.summary(ty).depth >= MAX_NESTING => self
                    .refuse(span, format!("arrays and structs nest deeper than the limit of {MAX_NESTING}"))
                    .unwrap_or(Ty::ERROR),
                (_, Some(Some(len))) if self.leaf_count(ty).saturating_mul(len.into()) > MAX_LEAVES => self
                    .refuse(span, format!("this array passes the limit of {MAX_LEAVES} scalars"))
                    .unwrap_or(Ty::ERROR),
                _ => self.program.types.intern(Type::Array { element: ty, len: len.flatten() }),
            };
        }
        element.with_type(ty)
    }

    fn unsigned(&mut self, ty: Ty, span: Span) -> Ty {
        let (base, shape) = match self.program[ty] {
            Type::Numeric(Base::Int, shape) => (Base::Uint, shape),
            Type::Numeric(Base::Int16, shape) => (Base::Uint16, shape),
            Type::Numeric(Base::Int64, shape) => (Base::Uint64, shape),
            Type::Numeric(Base::Min16Int, shape) => (Base::Min16Uint, shape),
            Type::Numeric(base, _) if base.is_unsigned() => return ty,
            Type::Error => return ty,
            _ => return self.refuse(span, format!("'{}' cannot be unsigned", self.type_name(ty))).unwrap_or(Ty::ERROR),
        };
        self.program.types.shaped(base, shape)
    }

    fn qualify(&mut self, mut ty: Qualified, written: &TypeExpr) -> Qualified {
        let TypeExpr { modifiers, span, .. } = *written;
        self.check_modifiers(ty.ty, modifiers, span);
        ty.reorder_coherent |= modifiers.contains(Modifiers::REORDERCOHERENT);
        ty.is_const |= modifiers.contains(Modifiers::CONST);
        ty.globally_coherent |= modifiers.contains(Modifiers::GLOBALLYCOHERENT);
        if modifiers.intersects(Modifiers::ROW_MAJOR | Modifiers::COLUMN_MAJOR) {
            if self.is_matrix(ty.ty) {
                let row_major = modifiers.contains(Modifiers::ROW_MAJOR);
                // DXC lets a modifier override the orientation that a pragma or a template argument gave.
                let may_override = !self.dialect().has_strict_declarations()
                    && (written.pack_matrix.is_some() || self.is_in_template());
                if ty.row_major == Some(!row_major) && !may_override {
                    self.error(span, "this type already has the other orientation");
                }
                ty.orient(if row_major { Orientation::RowMajor } else { Orientation::ColumnMajor });
            } else if ty.ty != Ty::ERROR {
                self.error(
                    span,
                    format!("only a matrix has an orientation, and '{}' is not one", self.type_name(ty.ty)),
                );
            }
        }
        if modifiers.intersects(Modifiers::SNORM | Modifiers::UNORM) {
            let norm = if modifiers.contains(Modifiers::SNORM) { Norm::Signed } else { Norm::Unsigned };
            if ![Norm::None, norm].contains(&ty.norm) && !self.dialect().is_lax_about_modifiers() {
                self.error(span, "this type cannot be both 'snorm' and 'unorm'");
            }
            ty.norm = norm;
        }
        ty
    }

    fn is_matrix(&self, ty: Ty) -> bool {
        matches!(self.program[self.program.types.innermost(ty)], Type::Numeric(_, Shape::Matrix { .. }))
    }
}
