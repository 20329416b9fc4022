//! What a declaration may not say, because nothing could honour it.

use hlslc_base::Span;
use hlslc_interface::Access;
use hlslc_syntax::ast::Modifiers;

use crate::check::Checker;
use crate::{Object, Shape, Storage, Ty, Type, Variable, VariableId};

const OPPOSITES: [(Modifiers, &str); 6] = [
    (Modifiers::NOINTERPOLATION.union(Modifiers::CENTROID), "'nointerpolation' and 'centroid'"),
    (Modifiers::NOINTERPOLATION.union(Modifiers::LINEAR), "'nointerpolation' and 'linear'"),
    (Modifiers::NOINTERPOLATION.union(Modifiers::NOPERSPECTIVE), "'nointerpolation' and 'noperspective'"),
    (Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR), "'row_major' and 'column_major'"),
    (Modifiers::SNORM.union(Modifiers::UNORM), "'snorm' and 'unorm'"),
    (Modifiers::STATIC.union(Modifiers::UNIFORM), "'static' and 'uniform'"),
];

impl Checker<'_> {
    pub(in crate::check) fn check_modifiers(&mut self, ty: Ty, modifiers: Modifiers, span: Span) {
        if let Some((_, names)) = OPPOSITES.iter().find(|row| modifiers.contains(row.0)) {
            self.error(span, format!("{names} do not go together"));
        }
        let element = self.program[self.program.types.innermost(ty)];
        if modifiers.intersects(Modifiers::SNORM | Modifiers::UNORM)
            && matches!(element, Type::Numeric(base, _) if !base.is_float())
        {
            self.error(span, "only a floating-point type can be 'snorm' or 'unorm'");
        }
        let is_writable = match element {
            Type::Object(Object::Resource(resource)) => resource.access != Access::Read,
            other => matches!(other, Type::Error | Type::Object(Object::Node { .. })),
        };
        if modifiers.intersects(Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT) && !is_writable {
            self.error(
                span,
                format!("only a writable resource can be coherent, and '{}' is not one", self.type_name(ty)),
            );
        }
    }

    pub(super) fn check_variable(&mut self, id: VariableId) {
        if let Some(fault) = self.variable_fault(&self.program[id]) {
            self.error(self.program[id].span, fault);
        }
    }

    fn variable_fault(&self, variable: &Variable) -> Option<String> {
        let storage = variable.storage;
        let element = self.program[self.program.types.innermost(variable.ty.ty)];
        let fault = match (storage, element) {
            (Storage::Field { bit_width: Some(0) }, _) if variable.name != hlslc_syntax::names::EMPTY => {
                "a bit-field with a name needs at least one bit"
            }

            (Storage::Field { .. }, _) if matches!(self.program[variable.ty.ty], Type::Array { len: None, .. }) => {
                "a field that is an array needs a length"
            }
            (Storage::Uniform { .. } | Storage::GroupShared, Type::Object(Object::Hit | Object::Node { .. })) => {
                "this object belongs to one thread, so it cannot be shared or come from the application"
            }
            (Storage::Uniform { .. }, Type::Numeric(_, Shape::Vector(5..))) => {
                "a constant buffer cannot hold a vector of more than four components"
            }
            _ => return self.placement_fault(variable),
        };
        Some(fault.into())
    }
}
