//! What cannot cross from one thread, stage or program to another.

use hlslc_base::{Diagnostic, Format, Span};
use hlslc_syntax::ast::Modifiers;

use crate::check::Checker;
use crate::{AttributeKind, ExprId, ExprKind, FunctionId, Object, Storage, Ty, Type, Variable, VariableId};

impl Checker<'_> {
    /// Reports a type that `place`, which the pipeline or the application lays out, cannot hold.
    pub(in crate::check) fn require_portable(&mut self, ty: Ty, place: &str, span: Span) -> bool {
        let summary = self.summary(ty);
        let what = if summary.has_hit_object {
            "a dx::HitObject, which belongs to one thread"
        } else if summary.has_long_vector {
            "a vector of more than four components"
        } else {
            return true;
        };
        self.error(span, format!("{place} cannot hold {what}"));
        false
    }

    pub(super) fn check_storage(&mut self, id: VariableId) {
        let Variable { ty, storage, span, .. } = self.program[id];
        match storage {
            Storage::Uniform { .. } => _ = self.require_portable(ty.ty, "a constant buffer", span),
            Storage::GroupShared | Storage::Static if self.summary(ty.ty).has_hit_object => {
                self.require_portable(ty.ty, "a global variable", span);
            }
            _ => {}
        }
        if self.options.checks_payload_access && !matches!(storage, Storage::Field { .. }) {
            self.check_payload_type(ty.ty, span);
        }
    }

    pub(super) fn check_payload_type(&mut self, ty: Ty, span: Span) {
        let Type::Struct(id) = self.program[ty] else { return };
        let structure = &self.program[id];
        if structure.fields.iter().any(|&field| !self.program[field].annotations.payload_accesses.is_empty())
            && self.program.attribute(structure.attributes, AttributeKind::RayPayload).is_none()
        {
            let message =
                format!("'{}' has payload qualifiers, so it needs the attribute [raypayload]", structure.name);
            self.diagnostics.report(Diagnostic::error(span, message).with_note(structure.span, "it is defined here"));
        }
    }

    /// Checks a function that its attributes make an entry point, and its patch constant function.
    pub(super) fn check_entry_signature(&mut self, id: FunctionId) {
        let attributes = self.program[id].attributes;
        if self.program.attribute(attributes, AttributeKind::Shader).is_some() {
            self.require_portable_signature(id);
        }
        let patch = self.program.attribute(attributes, AttributeKind::PatchConstantFunc);
        if let Some(name) = patch.and_then(|patch| self.program.string(self.program[patch.arguments][0]))
            && let [function] = self.program.functions_named(self.names, self.text(name))[..]
        {
            self.require_portable_signature(function);
        }
    }

    fn require_portable_signature(&mut self, id: FunctionId) {
        let function = self.program[id];
        for variable in [&[function.result], &self.program[function.parameters]].concat() {
            let Variable { ty, span, modifiers, .. } = self.program[variable];
            // A mesh payload is plain memory.
            if !modifiers.contains(Modifiers::PAYLOAD) {
                self.require_portable(ty.ty, "a shader's input or output", span);
            }
        }
    }

    /// On Vulkan an input is read at single vertices only if it is declared so, and likewise each parameter that passes
    /// it on.
    pub(in crate::check) fn require_uninterpolated(&mut self, argument: ExprId) {
        let mut root = argument;
        while self.options.target.format == Format::Spirv {
            let (declaration, object) = match self.program[root].kind {
                ExprKind::Swizzle { object, .. } | ExprKind::Index { object, .. } => (None, Some(object)),
                ExprKind::Field { object, part } => match self.program[self.ty(object)] {
                    Type::Struct(owner) if part as usize >= self.program[owner].bases.len() => {
                        (Some(self.field_of(owner, part)), Some(object))
                    }
                    _ => (None, Some(object)),
                },
                ExprKind::Variable(id) if matches!(self.program[id].storage, Storage::Parameter(_)) => (Some(id), None),
                _ => return,
            };
            let is_marked =
                declaration.is_some_and(|id| self.program[id].modifiers.contains(Modifiers::NOINTERPOLATION));
            match (declaration, object) {
                (Some(parameter), None) if is_marked => {
                    self.tables.read_at_vertices.insert(parameter);
                    return;
                }
                _ if is_marked => return,
                (Some(parameter), None)
                    if !matches!(
                        self.program[self.ty(argument)],
                        Type::Struct(_) | Type::Object(Object::Patch { .. })
                    ) =>
                {
                    let name = self.text(self.program[parameter].name);
                    let message = format!("this is read at single vertices, so '{name}' must be 'nointerpolation'");
                    let error = Diagnostic::error(self.span(argument), message);
                    return self
                        .diagnostics
                        .report(error.with_note(self.program[parameter].span, "it is declared here"));
                }
                (_, Some(object)) => root = object,
                _ => return,
            }
        }
    }
}
