//! Effects. Their states and annotations are checked as FXC checks them, and then dropped.

use hlslc_base::{List, Span};
use hlslc_interface::ResourceKind;
use hlslc_syntax::ast::{self, AnnotationKind, DeclKind, Effect, Modifiers, Path};

use crate::builtins::BuiltinType;
use crate::check::Checker;
use crate::check::name::{Builtin, Callee, Entity};
use crate::{Constant, ExprId, ExprKind, FunctionId, Object, Storage, Ty, Type, Variable, VariableId};

impl Checker<'_> {
    /// The annotations and states of a technique, or of any other declaration.
    pub(in crate::check) fn effect_annotation(&mut self, kind: AnnotationKind) {
        match kind {
            AnnotationKind::States(blocks) => self.ast[blocks].iter().for_each(|&block| self.effect_item(block)),
            AnnotationKind::Effect(declarations) => self.ast[declarations].iter().for_each(|&each| self.note(each)),
            _ => {}
        }
    }

    fn note(&mut self, id: ast::DeclId) {
        let (ty, declarators) = match self.ast[id].kind {
            DeclKind::Variables { ty, declarators } => (self.declared_type(ty), declarators),
            DeclKind::Empty => return,
            _ => return self.error(self.ast[id].span, "an annotation must be a variable with a value"),
        };
        for declarator in &self.ast[declarators] {
            let ty = self.array_of(ty, declarator.dimensions, declarator.name.span);
            match declarator.initializer {
                None => self.error(declarator.name.span, "an annotation needs a value"),
                Some(value) if !self.is_plain_data(ty.ty) => self.effect_item(value),
                Some(value) => {
                    let value = self.initializer(ty, value);
                    self.require_literal(value, "an annotation's value");
                }
            }
        }
    }

    /// A variable has one block of states, or one for each of its components.
    pub(super) fn check_state_blocks(&mut self, ty: Ty, annotations: List<ast::Annotation>) {
        for annotation in &self.ast[annotations] {
            // From model 5.1 on, an array of resources is one range.
            let is_range = self.options.target.old_profile.is_none()
                && matches!(self.program[self.program.types.innermost(ty)], Type::Object(Object::Resource(_)));
            let wanted = self.leaf_count(ty);
            if let AnnotationKind::States(blocks) = annotation.kind
                && blocks.len() as u64 != wanted
                && !(is_range && blocks.len() == 1)
                && ty != Ty::ERROR
            {
                let (name, given) = (self.type_name(ty), blocks.len());
                self.error(annotation.span, format!("'{name}' needs {wanted} blocks of states, and here are {given}"));
            }
        }
    }

    /// Checks an initializer that is meant for the effects framework, and so gives the variable no value. False if
    /// this is an ordinary one.
    pub(in crate::check) fn effect_initializer(&mut self, id: VariableId, initializer: ast::ExprId) -> bool {
        let Variable { ty, storage, .. } = self.program[id];
        let ast::Expr { kind, span } = self.ast[initializer];
        let element = self.program[self.program.types.innermost(ty.ty)];
        let is_list = matches!(kind, ast::ExprKind::InitializerList(_));
        let is_local = matches!(storage, Storage::Local | Storage::StaticLocal | Storage::Parameter(_));
        if element != Type::Object(Object::Effect) && !self.has_effect_value(initializer) {
            return false;
        }
        let fits = match (kind, element) {
            (ast::ExprKind::Effect(Effect::Null), _) => matches!(element, Type::Object(_)),
            _ if is_local && self.has_effect_value(initializer) => {
                self.error(span, "states and shaders can only be written outside functions");
                return true;
            }
            (ast::ExprKind::Effect(Effect::States(_)), Type::Object(Object::Resource(resource))) => {
                matches!(resource.kind, ResourceKind::Sampler { .. })
            }
            (ast::ExprKind::Effect(_), _) => element == Type::Object(Object::Effect),
            _ => is_list || is_local || storage == Storage::Static,
        };
        let errors = self.diagnostics.error_count();
        let given = self.effect_leaves(initializer);
        if self.diagnostics.error_count() > errors || ty.ty == Ty::ERROR {
            return true;
        }
        match self.program[ty.ty] {
            _ if !fits => self.error(span, format!("this cannot initialise '{}'", self.type_name(ty.ty))),
            Type::Array { element, len: None } => {
                let len = Some(given.div_ceil(self.leaf_count(element).max(1)) as u32);
                self.program[id].ty.ty = self.program.types.intern(Type::Array { element, len });
            }
            _ if is_list && given != self.leaf_count(ty.ty) => {
                let (name, wanted) = (self.type_name(ty.ty), self.leaf_count(ty.ty));
                self.error(span, format!("'{name}' has {wanted} elements, and here are {given}"));
            }
            _ => {}
        }
        true
    }

    fn has_effect_value(&self, id: ast::ExprId) -> bool {
        match self.ast[id].kind {
            ast::ExprKind::InitializerList(items) => self.ast[items].iter().any(|&item| self.has_effect_value(item)),
            kind => matches!(kind, ast::ExprKind::Effect(_)),
        }
    }

    fn effect_item(&mut self, id: ast::ExprId) {
        self.effect_leaves(id);
    }

    /// Checks a value that may be an effect's, or a list, and counts its scalars and objects.
    fn effect_leaves(&mut self, id: ast::ExprId) -> u64 {
        match self.ast[id].kind {
            ast::ExprKind::InitializerList(items) => {
                return self.ast[items].iter().map(|&item| self.effect_leaves(item)).sum();
            }
            ast::ExprKind::Effect(Effect::Null) => {}
            ast::ExprKind::Effect(Effect::States(values)) => {
                let outer = std::mem::replace(&mut self.body.is_in_state, true);
                self.ast[values].iter().for_each(|&value| self.effect_item(value));
                self.body.is_in_state = outer;
            }
            ast::ExprKind::Effect(Effect::Shader(parts)) => {
                self.ast[parts].iter().for_each(|&part| self.effect_item(part))
            }
            ast::ExprKind::Effect(Effect::Compiled(call)) => self.compiled_call(call),
            _ => {
                let value = self.concrete_expression(id);
                return self.leaf_count(self.ty(value));
            }
        }
        1
    }

    /// An effect's value, where an ordinary one is needed.
    pub(in crate::check) fn effect_operand(&mut self, id: ast::ExprId, span: Span) -> ExprId {
        if !self.body.is_in_state {
            return self.fail(span, "this can only be a state's value, or initialise a global object");
        }
        self.effect_item(id);
        self.value(ExprKind::Constant(Constant::Integer(0)), Ty::INT, span)
    }

    /// In a state, what is not a variable is one of the framework's constants, such as `Clamp`.
    pub(in crate::check) fn state_constant(&mut self, path: Path, span: Span) -> Option<ExprId> {
        let name = self.ast.simple_name(path)?.symbol;
        match self.scopes.find(self.names, self.scope, name, |_| true) {
            Some(Entity::Variable(_) | Entity::Builtin(Builtin::Type(BuiltinType::Numeric(..)))) => None,
            _ => Some(self.value(ExprKind::Constant(Constant::Integer(0)), Ty::INT, span)),
        }
    }

    /// The `f(a, b)` of `compile ps_2_0 f(a, b)`, whose arguments are for the uniform parameters alone.
    fn compiled_call(&mut self, call: ast::ExprId) {
        let span = self.ast[call].span;
        let named = match self.ast[call].kind {
            ast::ExprKind::Call { callee, arguments } if let ast::ExprKind::Name(path) = self.ast[callee].kind => {
                self.ast[arguments].iter().for_each(|&argument| self.effect_item(argument));
                self.resolve(path, crate::check::name::Want::Anything).map(|entity| (entity, arguments.len()))
            }
            ast::ExprKind::Error => None,
            _ => self.refuse(span, "expected a call of the shader's entry point"),
        };
        match named {
            Some((Entity::Overloads(id), count)) => {
                let fits = |callee: &Callee| matches!(*callee, Callee::Function(id) if self.takes_uniforms(id, count));
                if !self.scopes.overloads[id].iter().any(fits) {
                    self.error(span, "a shader is compiled with one argument for each of its uniform parameters");
                }
            }
            Some(_) => self.error(span, "only a function of this file can be compiled as a shader"),
            None => {}
        }
    }

    fn takes_uniforms(&self, function: FunctionId, count: usize) -> bool {
        let parameters = || self.program[self.program[function].parameters].iter().map(|&id| &self.program[id]);
        let is_uniform = |parameter: &&Variable| parameter.modifiers.contains(Modifiers::UNIFORM);
        let least = parameters().filter(is_uniform).filter(|each| each.initializer.is_none()).count();
        let most = parameters().filter(|each| is_uniform(each) || !self.is_plain_data(each.ty.ty)).count();
        (least..=most).contains(&count)
    }
}
