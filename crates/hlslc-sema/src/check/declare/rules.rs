//! What a declaration may not say, because nothing could honour it.

use hlslc_base::Span;
use hlslc_interface::{Access, ResourceKind};
use hlslc_syntax::ast::{self, AnnotationKind, Declarator, Modifiers, TypeExprKind};

use super::Subject;
use crate::check::Checker;
use crate::{Direction, Object, Storage, Ty, Type, Variable, VariableId};

const OPPOSITES: [(Modifiers, &str); 6] = [
    (Modifiers::NOINTERPOLATION.union(Modifiers::CENTROID), "'nointerpolation' and 'centroid'"),
    (Modifiers::NOINTERPOLATION.union(Modifiers::LINEAR), "'nointerpolation' and 'linear'"),
    (Modifiers::NOINTERPOLATION.union(Modifiers::NOPERSPECTIVE), "'nointerpolation' and 'noperspective'"),
    (Modifiers::ROW_MAJOR.union(Modifiers::COLUMN_MAJOR), "'row_major' and 'column_major'"),
    (Modifiers::SNORM.union(Modifiers::UNORM), "'snorm' and 'unorm'"),
    (Modifiers::STATIC.union(Modifiers::UNIFORM), "'static' and 'uniform'"),
];

const OVERLOADABLE: &str = "+ - * / % & | ^ ~ ! == != < > <= >= && || , () []";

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
            Type::Object(Object::Node { .. }) => !modifiers.contains(Modifiers::REORDERCOHERENT),
            other => other == Type::Error,
        };
        if modifiers.intersects(Modifiers::GLOBALLYCOHERENT | Modifiers::REORDERCOHERENT) && !is_writable {
            self.error(
                span,
                format!("only a writable resource can be coherent, and '{}' is not one", self.type_name(ty)),
            );
        }
    }

    pub(super) fn refuse_semantic(&mut self, declarator: &Declarator, owner: &str) {
        let semantic =
            self.ast[declarator.annotations].iter().find(|each| matches!(each.kind, AnnotationKind::Semantic(_)));
        if let Some(semantic) = semantic.filter(|_| !self.dialect().is_lax_about_modifiers()) {
            self.error(semantic.span, format!("{owner} cannot have a semantic"));
        }
    }

    /// What a function's own declaration may not say.
    pub(super) fn check_function(&mut self, written: &ast::Function, result: VariableId, is_member: bool) {
        let Variable { name, span, ty, .. } = self.program[result];
        let operator = self
            .text(name)
            .strip_prefix("operator")
            .filter(|rest| rest.starts_with(|letter: char| letter.is_ascii_punctuation() && letter != '_'));
        let fault = match operator {
            _ if self.dialect().is_lax_about_modifiers() => return,
            _ if matches!(self.ast[written.return_type].kind, TypeExprKind::Defined(_)) => {
                "a type cannot be defined in a function's result".into()
            }
            _ if ty.ty == Ty::STRING => "a function cannot return a string".into(),
            Some(_) if self.dialect().overloads_all_operators() => return,
            Some(operator) if !OVERLOADABLE.split(' ').any(|each| each == operator) => {
                format!("'operator{operator}' cannot be overloaded before HLSL 202x")
            }
            Some(_) if !is_member => "an operator must be a struct's member before HLSL 202x".into(),
            _ => return,
        };
        self.error(span, fault);
    }

    pub(super) fn check_variable(&mut self, id: VariableId) {
        self.check_attributes(self.program[id].attributes, Subject::Variable(id));
        self.check_storage(id);
        if let Some(fault) = self.variable_fault(&self.program[id]) {
            self.error(self.program[id].span, fault);
        }
    }

    fn variable_fault(&self, variable: &Variable) -> Option<String> {
        let storage = variable.storage;
        let element = self.program[self.program.types.innermost(variable.ty.ty)];
        let is_global = matches!(storage, Storage::Uniform { .. } | Storage::Static);
        let fault = match (storage, element) {
            (Storage::Field { bit_width: Some(0) }, _) if variable.name != hlslc_syntax::names::EMPTY => {
                "a bit-field with a name needs at least one bit"
            }

            (Storage::Field { .. }, _) if matches!(self.program[variable.ty.ty], Type::Array { len: None, .. }) => {
                "a field that is an array needs a length"
            }
            (Storage::Uniform { .. } | Storage::GroupShared, Type::Object(Object::Node { .. })) => {
                "this object belongs to one thread, so it cannot be shared or come from the application"
            }
            (_, Type::String)
                if !self.dialect().is_lax_about_modifiers() && (variable.ty.ty != Ty::STRING || !is_global) =>
            {
                "a string can only be a global variable, and not an array"
            }
            (Storage::Parameter(Direction::In), Type::Object(Object::Stream { .. }))
                if !self.dialect().is_lax_about_modifiers() =>
            {
                "a stream must be an 'inout' parameter"
            }
            (Storage::Static, Type::Object(Object::Resource(resource)))
                if matches!(resource.kind, ResourceKind::SubpassInput { .. }) && variable.initializer.is_none() =>
            {
                "a subpass input comes from the application, so it cannot be 'static'"
            }
            _ => return self.placement_fault(variable),
        };
        Some(fault.into())
    }
}
