//! What FXC refuses in a declaration, though DXC takes it.

use hlslc_syntax::ast::{AnnotationKind, Declarator, Modifiers, Name};

use crate::check::Checker;
use crate::{Direction, ExprId, ExprKind, Object, Storage, Ty, Type, Variable, VariableId};

const PRIMITIVES: Modifiers = Modifiers::POINT
    .union(Modifiers::LINE)
    .union(Modifiers::TRIANGLE)
    .union(Modifiers::LINEADJ)
    .union(Modifiers::TRIANGLEADJ);

fn is_keyword(name: &str) -> bool {
    matches!(name, "technique10" | "technique11" | "fxgroup" | "compile" | "stateblock" | "string" | "String")
        || matches!(name, "sampler" | "texture" | "vector" | "matrix")
        || matches!(name, "vertexshader" | "VertexShader" | "pixelshader" | "PixelShader")
        || ["technique", "pass", "asm", "decl"].iter().any(|word| word.eq_ignore_ascii_case(name))
}

impl Checker<'_> {
    #[inline]
    pub(in crate::check) fn check_effect_keyword(&mut self, name: Name) {
        if self.dialect().checks_effects() && is_keyword(self.text(name.symbol)) {
            self.error(name.span, format!("'{}' is a keyword in this version of HLSL", self.text(name.symbol)));
        }
    }

    /// A variable, field or parameter, once it has its initializer.
    pub(in crate::check) fn check_old_declaration(&mut self, id: VariableId, written: &Declarator) {
        let variable = self.program[id];
        if !self.dialect().has_strict_declarations() || variable.ty.ty == Ty::ERROR {
            return;
        }
        if let Some(fault) = self.old_declaration_fault(&variable, written) {
            return self.error(variable.span, fault);
        }
        self.check_state_blocks(variable.ty.ty, written.annotations);
        match (variable.storage, variable.initializer) {
            (Storage::Uniform { .. }, Some(value)) => self.require_literal(value, "a uniform's default"),
            (Storage::Parameter(_), Some(value)) => self.require_literal(value, "a parameter's default"),
            _ => {}
        }
    }

    fn old_declaration_fault(&self, variable: &Variable, written: &Declarator) -> Option<&'static str> {
        let element = self.program[self.program.types.innermost(variable.ty.ty)];
        let is_unsized = matches!(self.program[variable.ty.ty], Type::Array { len: None, .. });
        let is_read_only = variable.ty.is_const || matches!(element, Type::Object(Object::Patch { .. }));
        let has_notes = self.ast[written.annotations].iter().any(|each| matches!(each.kind, AnnotationKind::Effect(_)));
        Some(match (variable.storage, element) {
            (Storage::Parameter(Direction::Out | Direction::InOut), _) if written.initializer.is_some() => {
                "an 'out' parameter cannot have a default"
            }
            (Storage::Parameter(_), Type::String) if written.initializer.is_some() => "a string cannot be a default",
            (Storage::Parameter(_), _) if is_unsized && self.is_plain_data(variable.ty.ty) => {
                "a parameter that is an array needs a length"
            }
            (Storage::Parameter(_), _) => return None,
            (_, Type::Object(Object::Patch { len: 0, .. })) => "a patch needs at least one control point",
            _ if variable.modifiers.intersects(PRIMITIVES) => "only a parameter can have a primitive type",
            (Storage::Local, _) if is_read_only && written.initializer.is_none() => {
                "this variable cannot be assigned to, so it needs an initializer"
            }
            (Storage::Local | Storage::Field { .. }, _) if has_notes => "only a global can have annotations",
            (Storage::Uniform { .. }, Type::Object(Object::Stream { .. })) => "a stream cannot be a global variable",
            _ => return None,
        })
    }

    /// FXC's literal expressions are made of constants, operators and intrinsics.
    pub(super) fn require_literal(&mut self, value: ExprId, what: &str) {
        let mut pending = vec![value];
        let mut seen = hlslc_base::HashSet::default();
        while let Some(part) = pending.pop() {
            match self.program[part].kind {
                ExprKind::Constant(_) | ExprKind::String(_) | ExprKind::Error => {}
                ExprKind::Variable(id)
                    if self.program[id].ty.is_const
                        && !matches!(self.program[id].storage, Storage::Uniform { .. } | Storage::Parameter(_)) =>
                {
                    pending.extend(self.program[id].initializer.filter(|_| seen.insert(id)));
                }
                ExprKind::Field { object, .. }
                | ExprKind::Swizzle { object, .. }
                | ExprKind::Convert(object)
                | ExprKind::Unary(_, object) => pending.push(object),
                ExprKind::Index { object: left, index: right } | ExprKind::Binary { left, right, .. } => {
                    pending.extend([left, right])
                }
                ExprKind::Conditional { condition, then, otherwise, .. } => {
                    pending.extend([condition, then, otherwise])
                }
                ExprKind::Aggregate(parts) | ExprKind::Intrinsic { arguments: parts, .. } => {
                    pending.extend(&self.program[parts])
                }
                _ => return self.error(self.span(value), format!("{what} must be made of constants")),
            }
        }
    }
}
