//! Variables and fields.

use hlslc_base::{List, Span};
use hlslc_syntax::ast::{self, Declarator, Modifiers, Path, TypeExprId, TypeExprKind};

use super::Site;
use crate::check::Checker;
use crate::check::name::{Entity, ScopeKind};
use crate::editor::{Referent, Role};
use crate::{Attribute, Global, Object, Qualified, Shape, StmtKind, Storage, Ty, Type, Variable, VariableId};

/// Whether a static member has had its definition outside the struct.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::check) enum Redeclaration {
    Expected,
    Seen,
}

impl Checker<'_> {
    pub(super) fn variables(
        &mut self,
        written: TypeExprId,
        declarators: List<Declarator>,
        attributes: List<ast::Attribute>,
        site: &mut Site<'_>,
    ) {
        let modifiers = self.ast[written].modifiers;
        let ty = (!matches!(self.ast[written].kind, TypeExprKind::Auto)).then(|| self.declared_type(written));
        let attributes = self.attributes(attributes);
        for declarator in &self.ast[declarators] {
            match (declarator.path, ty) {
                (Some(path), Some(ty)) => self.define_elsewhere(path, ty, declarator),
                _ => self.variable(ty, modifiers, attributes, declarator, site),
            }
        }
    }

    /// With no type, the variable takes that of its initializer.
    fn variable(
        &mut self,
        ty: Option<Qualified>,
        modifiers: Modifiers,
        attributes: List<Attribute>,
        declarator: &Declarator,
        site: &mut Site<'_>,
    ) {
        let name = declarator.name;
        let mut storage = self.storage(modifiers, site, name.span);
        let deduced = declarator.initializer.filter(|_| ty.is_none()).map(|value| self.concrete_expression(value));
        let ty = ty.unwrap_or_else(|| {
            let ty =
                deduced.map(|value| self.ty(value)).or_else(|| self.refuse(name.span, "'auto' needs an initializer"));
            Qualified { is_const: modifiers.contains(Modifiers::CONST), ..ty.unwrap_or(Ty::ERROR).into() }
        });
        if let Some(width) = declarator.bit_width {
            if storage == Storage::Static {
                self.error(name.span, "a static member cannot be a bit-field");
            }
            storage = Storage::Field { bit_width: self.bit_width(ty.ty, width) };
        }
        let id = self.new_variable(ty, storage, modifiers, attributes, declarator);
        if !self.require_complete(self.program[id].ty.ty, name.span) {
            self.program[id].ty.ty = Ty::ERROR;
        }
        match site {
            Site::Member(owner) if matches!(storage, Storage::Field { .. }) => self.add_field(*owner, name, id),
            Site::Local(_) => self.define_local(name, id),
            _ if self.repeats_extern(declarator, id) => return,
            _ => self.define(self.scope, name, Entity::Variable(id)),
        }
        match deduced {
            Some(value) => self.program[id].initializer = Some(value),
            None => self.initialize_variable(id, declarator.initializer),
        }
        self.check_variable(id);
        self.evaluate_early(id);
        self.check_old_declaration(id, declarator);
        if matches!(site, Site::Local(_)) {
            self.refuse_semantic(declarator, "a local variable");
        }
        if self.is_ignored_effect_state(id) {
            return;
        }
        match (storage, site) {
            (Storage::Field { .. }, _) => {}
            (Storage::Uniform { buffer: Some(buffer) }, _) => {
                self.program[buffer].members.push(id);
                self.scopes.add_fallback(name.symbol, Entity::Variable(id), self.scope);
            }
            (Storage::Local | Storage::StaticLocal, Site::Local(statements)) => {
                statements.push(self.statement_node(StmtKind::Declare(id), name.span));
            }
            (_, site) => {
                if matches!(site, Site::Member(_)) {
                    self.tables.static_members.insert(id, Redeclaration::Expected);
                }
                self.program.globals.push(Global::Variable(id));
            }
        }
        if self.options.legacy == crate::Legacy::Compatible && matches!(storage, Storage::Uniform { .. }) {
            self.shadow_uniform(id);
        }
    }

    /// Gives the uniform's name to a static copy of it.
    fn shadow_uniform(&mut self, id: VariableId) {
        let Variable { name, span, ty, .. } = self.program[id];
        if !ty.is_const && self.is_plain_data(ty.ty) {
            let initializer = Some(self.variable_place(id, span));
            let copy =
                self.program.variables.push(Variable { initializer, ..Variable::new(name, span, ty, Storage::Static) });
            self.program.globals.push(Global::Variable(copy));
            self.scopes.insert(self.scope, name, Entity::Variable(copy));
        }
    }

    pub(in crate::check) fn new_variable(
        &mut self,
        ty: Qualified,
        storage: Storage,
        modifiers: Modifiers,
        attributes: List<Attribute>,
        declarator: &Declarator,
    ) -> VariableId {
        let is_global = matches!(storage, Storage::Static | Storage::GroupShared | Storage::Uniform { .. });
        let variable = Variable {
            name: declarator.name.symbol,
            span: declarator.name.span,
            namespace: if is_global { self.scopes.namespace_of(self.scope) } else { None },
            ty: self.array_of(ty, declarator.dimensions, declarator.name.span),
            storage,
            modifiers,
            attributes,
            annotations: self.annotations(declarator.annotations),
            initializer: None,
        };
        let id = self.program.variables.push(variable);
        self.record(|checker| checker.mention(declarator.name, Referent::Variable(id), Role::Declaration));
        id
    }

    fn storage(&mut self, modifiers: Modifiers, site: &Site<'_>, span: Span) -> Storage {
        let is_static = modifiers.contains(Modifiers::STATIC);
        let is_shared = modifiers.contains(Modifiers::GROUPSHARED);
        if modifiers.intersects(Modifiers::IN | Modifiers::OUT) {
            self.error(span, "only a parameter can be 'in' or 'out'");
        }
        if is_shared && matches!(site, Site::Member(_) | Site::Local(_)) && !is_static {
            self.error(span, "only a global variable can be 'groupshared'");
        }
        match *site {
            _ if is_shared => Storage::GroupShared,
            Site::Local(_) if is_static => Storage::StaticLocal,
            Site::Local(_) => Storage::Local,
            _ if is_static => Storage::Static,
            Site::Member(_) => Storage::Field { bit_width: None },
            Site::Buffer(buffer) => Storage::Uniform { buffer: Some(buffer) },
            Site::Global => Storage::Uniform { buffer: None },
        }
    }

    fn bit_width(&mut self, ty: Ty, width: ast::ExprId) -> Option<u8> {
        let span = self.ast[width].span;
        let bits = match self.program.numeric(ty) {
            _ if !self.dialect().has_bit_fields() => return self.refuse(span, "bit-fields need HLSL 2021"),
            Some((base, Shape::Scalar)) if !base.is_float() => base.scalar().size() * 8,
            _ if ty == Ty::ERROR => return None,
            _ => return self.refuse(span, format!("a bit-field must be an integer, not '{}'", self.type_name(ty))),
        };
        match self.integer_constant(width, "a bit-field's width")? {
            width if (0..=bits.into()).contains(&width) => Some(width as u8),
            width => self.refuse(span, format!("a bit-field of '{}' cannot have {width} bits", self.type_name(ty))),
        }
    }

    fn define_local(&mut self, name: ast::Name, id: VariableId) {
        // Where loop variables outlive their loop, a later declaration of the name takes over.
        if let Some(Entity::Variable(earlier)) = self.scopes.own(self.scope, name.symbol)
            && (self.body.is_in_leaking_loop_head || self.body.leaked_variables.contains(&earlier))
        {
            self.scopes.insert(self.scope, name.symbol, Entity::Variable(id));
        } else {
            self.define(self.scope, name, Entity::Variable(id));
        }
        if self.body.is_in_leaking_loop_head {
            self.body.leaked_variables.push(id);
        }
    }

    fn repeats_extern(&self, declarator: &Declarator, id: VariableId) -> bool {
        let Some(Entity::Variable(earlier)) = self.scopes.own(self.scope, declarator.name.symbol) else { return false };
        let (earlier, later) = (&self.program[earlier], &self.program[id]);
        (earlier.modifiers | later.modifiers).contains(Modifiers::EXTERN)
            && (earlier.ty.ty, earlier.storage) == (later.ty.ty, later.storage)
            && declarator.annotations.is_empty()
    }

    fn is_ignored_effect_state(&self, id: VariableId) -> bool {
        let ty = self.program.types.innermost(self.program[id].ty.ty);
        matches!(self.program[ty], Type::String | Type::Object(Object::Effect))
    }

    pub(in crate::check) fn initialize_variable(&mut self, id: VariableId, initializer: Option<ast::ExprId>) {
        let Variable { ty, storage, span, .. } = self.program[id];
        let Some(initializer) = initializer else {
            if let Type::Array { element, len: None } = self.program[ty.ty]
                && !matches!(storage, Storage::Parameter(_))
                && !matches!(self.program[self.program.types.innermost(element)], Type::Object(_))
                && !matches!(self.scopes.kind(self.scope), ScopeKind::Struct(_) if storage == Storage::Static)
            {
                self.error(span, "an array needs a length or an initializer");
            }
            return;
        };
        if matches!(storage, Storage::Field { .. }) {
            return self.error(self.ast[initializer].span, "a field cannot have an initializer");
        }
        if self.dialect().checks_effects() && self.effect_initializer(id, initializer) {
            return;
        }
        let is_empty_constructor =
            matches!(self.ast[initializer].kind, ast::ExprKind::Construct { arguments, .. } if arguments.is_empty());
        match self.program[self.program.types.innermost(ty.ty)] {
            Type::Error | Type::Object(Object::Effect) => return,
            Type::Object(Object::RayQuery { .. }) if is_empty_constructor => return,
            _ => {}
        }
        let value = self.initializer(ty, initializer);
        if matches!(self.program[ty.ty], Type::Array { len: None, .. }) {
            self.program[id].ty.ty = self.ty(value);
        }
        self.program[id].initializer = Some(value);
    }

    /// `static const int S::x = 1;`
    fn define_elsewhere(&mut self, path: Path, ty: Qualified, declarator: &Declarator) {
        let name = declarator.name;
        let Some(home) = self.home_of(path) else { return };
        let id = match self.scopes.own(home, name.symbol) {
            Some(Entity::Variable(id)) if self.tables.static_members.contains_key(&id) => id,
            _ => return self.error(name.span, format!("'{}' is not a static member", self.text(name.symbol))),
        };
        self.record(|checker| checker.mention(name, Referent::Variable(id), Role::Definition));
        let earlier = self.program[id];
        let is_repeated = self.tables.static_members.insert(id, Redeclaration::Seen) == Some(Redeclaration::Seen);
        if is_repeated || earlier.initializer.is_some() && declarator.initializer.is_some() {
            return self.report_redefinition(name, earlier.span);
        }
        let ty = self.array_of(ty, declarator.dimensions, name.span).ty;
        if self.program.types.innermost(ty) != self.program.types.innermost(earlier.ty.ty) {
            return self.error(name.span, format!("this member was declared as '{}'", self.type_name(earlier.ty.ty)));
        }
        if matches!(self.program[earlier.ty.ty], Type::Array { len: None, .. }) {
            self.program[id].ty.ty = ty;
        }
        let scope = self.scope_inside(home);
        self.in_scope(scope, |checker| checker.initialize_variable(id, declarator.initializer));
        // It is initialised where it is defined.
        self.program.globals.retain(|global| !matches!(global, Global::Variable(other) if *other == id));
        self.program.globals.push(Global::Variable(id));
    }
}
