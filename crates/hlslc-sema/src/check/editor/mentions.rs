//! Noting declarations and uses. Each looks its name up anew, so that the checker's own lookups stay as they are.

use hlslc_base::{Span, Symbol};
use hlslc_syntax::ast::{self, DeclId, DeclKind, Name, Path, Segment};
use hlslc_syntax::names;

use crate::check::Checker;
use crate::check::name::{Builtin, Callee, Entity, ScopeId, Want};
use crate::check::template::TemplateId;
use crate::editor::{Meaning, Mention, Referent, Role};
use crate::{ExprId, FunctionId, Intrinsic, Type};

impl Checker<'_> {
    #[inline(never)]
    pub(in crate::check) fn mention(&mut self, name: Name, referent: Referent, role: Role) {
        if name.symbol != names::EMPTY && !name.span.is_none() {
            self.recorder().index.mentions.push(Mention { name, referent, role });
        }
    }

    #[inline(never)]
    pub(in crate::check) fn record_extent(&mut self, declaration: DeclId) {
        if self.body.function.is_none() {
            let span = self.ast[declaration].span;
            self.recorder().index.extents.push(span);
        }
    }

    /// Variables, functions and templates are noted where they are made.
    #[inline(never)]
    pub(in crate::check) fn record_definition(&mut self, scope: ScopeId, name: Name, entity: Entity) {
        let meaning = match entity {
            Entity::Type(ty) => {
                let is_own_name = match self.program[ty.ty] {
                    Type::Struct(id) => self.program[id].span == name.span,
                    Type::Enum(id) => self.program[id].name == self.full_name(scope, name.symbol),
                    _ => false,
                };
                if is_own_name { Meaning::Type(ty.ty) } else { Meaning::Alias(ty.ty) }
            }
            Entity::Constant(ty, value) => Meaning::Enumerator(ty, value.as_integer()),
            Entity::Namespace(_) => Meaning::Namespace,
            _ => return,
        };
        self.declare_meaning(scope, name, meaning);
    }

    #[inline(never)]
    pub(in crate::check) fn record_template_parameter(&mut self, scope: ScopeId, name: Name, argument: Entity) {
        match argument {
            Entity::Type(ty) => self.declare_meaning(scope, name, Meaning::TypeParameter(ty.ty)),
            Entity::Constant(ty, value) => {
                self.declare_meaning(scope, name, Meaning::ValueParameter(ty, value.as_integer()))
            }
            _ => self.declare_meaning(scope, name, Meaning::TypeParameter(crate::Ty::ERROR)),
        }
    }

    fn declare_meaning(&mut self, scope: ScopeId, name: Name, meaning: Meaning) {
        let (first, meaning) = *self.recorder().declared.entry((scope, name.symbol)).or_insert((name.span, meaning));
        self.mention(name, Referent::Declared(first, meaning), Role::Declaration);
    }

    /// A later declaration of something that `scope` has.
    #[inline(never)]
    pub(in crate::check) fn record_redeclaration(&mut self, scope: ScopeId, name: Name, is_definition: bool) {
        let entity = self.scopes.own(scope, name.symbol);
        self.mention_entity(scope, name, entity, if is_definition { Role::Definition } else { Role::Declaration });
    }

    /// `using a::b`, just after `a::b` was looked up.
    #[inline(never)]
    pub(in crate::check) fn record_import(&mut self, name: Name) {
        let (scope, recorder) = (self.scope, self.recorder());
        if let Some(&Mention { name: last, referent: Referent::Declared(span, meaning), .. }) =
            recorder.index.mentions.last()
            && last.span == name.span
        {
            recorder.declared.insert((scope, name.symbol), (span, meaning));
        }
    }

    #[inline(never)]
    pub(in crate::check) fn record_function(&mut self, name: Name, function: FunctionId, written: &ast::Function) {
        self.recorder().index.first_declarations.entry(function).or_insert(name.span);
        let role = if written.body.is_some() { Role::Definition } else { Role::Declaration };
        self.mention(name, Referent::Function(function), role);
    }

    /// A template that was just declared in `home`, or a specialisation of one.
    #[inline(never)]
    pub(in crate::check) fn record_template(&mut self, home: ScopeId, name: Name, declaration: DeclId) {
        let templates: Vec<TemplateId> = match self.scopes.own(home, name.symbol) {
            Some(Entity::Template(id)) => vec![id],
            _ => (self.own_overloads(home, name.symbol).into_iter())
                .filter_map(|callee| if let Callee::Template(id) = callee { Some(id) } else { None })
                .collect(),
        };
        let own = templates.iter().find(|&&id| self.tables.templates[id].primary.declaration == declaration);
        if let Some(&id) = own.or(templates.first()) {
            let role =
                if own.is_some() && self.is_definition(declaration) { Role::Definition } else { Role::Declaration };
            self.mention(name, self.template_referent(id), role);
        }
    }

    /// A name without qualifiers, as seen from `scope`.
    #[inline(never)]
    pub(in crate::check) fn record_name(&mut self, scope: ScopeId, name: Name, want: Want) {
        if self.is_cursor(name) {
            return self.offer_names(scope);
        }
        let entity = self.scopes.find(self.names, scope, name.symbol, want.filter());
        self.mention_entity(scope, name, entity, Role::Use);
    }

    /// A name after `qualifiers`, which name `scope`.
    #[inline(never)]
    pub(in crate::check) fn record_qualified(
        &mut self,
        scope: ScopeId,
        qualifiers: &[Segment],
        name: Name,
        want: Want,
    ) {
        if self.is_cursor(name) {
            return self.offer_qualified(scope, qualifiers);
        }
        let entity = self.scopes.member(scope, name.symbol, want.filter());
        self.mention_entity(scope, name, entity, Role::Use);
    }

    /// The name of a call, before the arguments have chosen among its overloads.
    #[inline(never)]
    pub(in crate::check) fn record_callee(&mut self, name: Name, intrinsic: Option<Intrinsic>) {
        match intrinsic {
            Some(intrinsic) => self.mention(name, Referent::Intrinsic(intrinsic), Role::Use),
            None => self.record_name(self.scope, name, Want::Anything),
        }
    }

    /// The overload that a call has chosen.
    #[inline(never)]
    pub(in crate::check) fn record_choice(&mut self, name: Name, function: FunctionId) {
        // An overloaded operator is called without its name.
        if name.span.end.wrapping_sub(name.span.start) as usize != self.text(name.symbol).len()
            || self.text(name.symbol).ends_with(|last: char| last != '_' && last.is_ascii_punctuation())
        {
            return;
        }
        let since_call = self.recorder().index.mentions.iter_mut().rev().take(MAX_MENTIONS_IN_CALL);
        match { since_call }.find(|each| each.name.span == name.span) {
            Some(mention) => mention.referent = Referent::Function(function),
            // Only the namespace of an argument has it.
            None => self.mention(name, Referent::Function(function), Role::Use),
        }
    }

    /// What follows a dot.
    #[inline(never)]
    pub(in crate::check) fn record_member(&mut self, object: ExprId, path: Path) {
        let (ty, name) = (self.ty(object), self.ast.split_path(path).0.name);
        if self.is_cursor(name) {
            return self.offer_members(ty);
        }
        match self.program[ty] {
            Type::Struct(id) => {
                let entity = self.struct_member(id, path);
                self.mention_entity(self.scopes.of_struct[id], name, entity, Role::Use);
            }
            Type::Numeric(..) => self.mention(name, Referent::Swizzle(ty), Role::Use),
            _ => {
                let text = self.text(name.symbol);
                if let Some((_, referent)) = self.builtin_members(ty).into_iter().find(|member| member.0 == text) {
                    self.mention(name, referent, Role::Use);
                }
            }
        }
    }

    fn is_cursor(&mut self, name: Name) -> bool {
        self.recorder().cursor == Some(name.symbol)
    }

    fn mention_entity(&mut self, scope: ScopeId, name: Name, entity: Option<Entity>, role: Role) {
        if let Some(referent) = entity.map(|entity| self.referent(scope, name.symbol, entity)) {
            self.mention(name, referent, role);
        }
    }

    /// `entity` is what `name` means in `scope`. Overloads give their first.
    pub(super) fn referent(&self, scope: ScopeId, name: Symbol, entity: Entity) -> Referent {
        let declared = || {
            let declared = &self.tables.recorder.as_ref()?.declared;
            let mut scopes = self.scopes.outward(scope).flat_map(|scope| self.scopes.with_imports(scope));
            scopes.find_map(|scope| declared.get(&(scope, name)).copied())
        };
        match entity {
            Entity::Variable(id) => Referent::Variable(id),
            Entity::Field { owner, part } => {
                let index = (part as usize).wrapping_sub(self.program[owner].bases.len());
                self.program[owner].fields.get(index).map_or(Referent::BuiltinName, |&id| Referent::Variable(id))
            }
            Entity::Overloads(id) => match self.scopes.overloads[id][0] {
                Callee::Function(id) => Referent::Function(id),
                Callee::Template(id) => self.template_referent(id),
            },
            Entity::Template(id) if self.tables.templates[id].name.symbol == name => self.template_referent(id),
            Entity::Builtin(builtin) => builtin_referent(builtin),
            Entity::Constant(ty, value) => match declared() {
                Some((span, Meaning::Enumerator(..))) => {
                    Referent::Declared(span, Meaning::Enumerator(ty, value.as_integer()))
                }
                Some((span, meaning)) => Referent::Declared(span, meaning),
                None => Referent::Declared(Span::NONE, Meaning::ValueParameter(ty, value.as_integer())),
            },
            Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_) => match declared() {
                Some((span, meaning)) => Referent::Declared(span, meaning),
                None if matches!(entity, Entity::Namespace(_)) => Referent::BuiltinName,
                None => Referent::BuiltinType,
            },
        }
    }

    fn template_referent(&self, id: TemplateId) -> Referent {
        let template = &self.tables.templates[id];
        let meaning = match self.ast[template.primary.declaration].kind {
            DeclKind::Function(_) => Meaning::FunctionTemplate,
            DeclKind::Variables { .. } => Meaning::VariableTemplate,
            _ => Meaning::TypeTemplate,
        };
        Referent::Declared(template.name.span, meaning)
    }
}

/// How far back a call's name is looked for, once its arguments are checked.
const MAX_MENTIONS_IN_CALL: usize = 4096;

pub(in crate::check) fn builtin_referent(builtin: Builtin) -> Referent {
    match builtin {
        Builtin::Type(_) => Referent::BuiltinType,
        Builtin::Function(intrinsic) => Referent::Intrinsic(intrinsic),
        Builtin::Constant(value) => Referent::BuiltinConstant(value),
        Builtin::Heap { .. } | Builtin::VulkanNamespace => Referent::BuiltinName,
    }
}
