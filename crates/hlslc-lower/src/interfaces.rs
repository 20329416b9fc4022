//! Interfaces, resolved statically.
//!
//! A value of an interface is another name for an instance of a class. A function that takes one is lowered anew for
//! each class, with a pointer to the instance as its parameter.

use hlslc_interface::TypeId;
use hlslc_ir::Value;
use hlslc_sema::{self as sema, ExprId, ExprKind, Storage, StructId, VariableId};

use crate::body::Body;

#[derive(Clone, Copy)]
pub(crate) struct Instance {
    pub(crate) class: StructId,
    pub(crate) pointer: Value,
}

/// What a local or a parameter of an interface stands for.
#[derive(Clone, Copy)]
pub(crate) struct Alias {
    pub(crate) instance: Option<Instance>,
    /// How many regions lie around its declaration.
    pub(crate) depth: u32,
}

impl Body<'_, '_> {
    /// `None` after an error.
    pub(crate) fn instance(&mut self, id: ExprId) -> Option<Instance> {
        let program = self.program;
        let fault = match program[id].kind {
            ExprKind::Convert(object) if let sema::Type::Struct(class) = program[program[object].ty] => {
                return Some(Instance { class, pointer: self.pointer_to(object) });
            }
            ExprKind::Variable(variable) if let Some(alias) = self.aliases.get(&variable) => match alias.instance {
                Some(instance) => return Some(instance),
                None => "this interface has not been given an instance",
            },
            ExprKind::Variable(variable)
                if let (Storage::Static, Some(value)) = (program[variable].storage, program[variable].initializer)
                    && value < id
                    && !self.context.usage.is_written(variable) =>
            {
                return self.instance(value);
            }
            _ if crate::usage::root_variable(program, id).is_some_and(|root| {
                matches!(program[root].storage, Storage::Uniform { .. } | Storage::Parameter(_))
            }) =>
            {
                "dynamic linkage is not supported: use an instance of a class, and not an interface that the application sets"
            }
            _ => "cannot tell which class is behind this interface; use a plain variable or parameter",
        };
        self.context.diagnostics.error(program[id].span, fault);
        None
    }

    pub(crate) fn declare_alias(&mut self, variable: VariableId) {
        let instance = self.program[variable].initializer.and_then(|value| self.instance(value));
        self.aliases.insert(variable, Alias { instance, depth: self.builder.depth() });
    }

    pub(crate) fn assign_alias(&mut self, target: ExprId, value: ExprId) {
        let (instance, depth) = (self.instance(value), self.builder.depth());
        let variable = if let ExprKind::Variable(variable) = self.program[target].kind { Some(variable) } else { None };
        match variable.and_then(|variable| self.aliases.get_mut(&variable)).filter(|alias| alias.depth == depth) {
            Some(alias) => alias.instance = instance,
            None => {
                _ = self
                    .error(TypeId::VOID, "an interface can be assigned only as a local, and outside branches and loops")
            }
        }
    }

    /// The class's own method for one of an interface, and its `this`.
    pub(crate) fn dispatch(&mut self, method: sema::FunctionId, object: ExprId) -> Option<(sema::FunctionId, Value)> {
        let Instance { class, mut pointer } = self.instance(object)?;
        let (owner, function) = self.program.implementation(class, method)?;
        for part in self.program.base_path(class, owner)? {
            pointer = self.access_part(pointer, part);
        }
        Some((function, pointer))
    }
}
