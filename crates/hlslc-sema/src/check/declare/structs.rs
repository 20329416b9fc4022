//! Structs and enums.

use hlslc_base::{List, Span, Symbol};
use hlslc_syntax::ast::{self, DeclId, DeclKind, Name, StructKeyword};

use super::Site;
use crate::check::Checker;
use crate::check::name::{Entity, ScopeId, ScopeKind};
use crate::{Base, Constant, Enum, Shape, Struct, StructId, Ty, Type, VariableId};

/// How deeply structs and arrays may lie within each other.
pub(in crate::check) const MAX_NESTING: u32 = 256;

impl Checker<'_> {
    pub(in crate::check) fn defined_type(&mut self, id: DeclId) -> Ty {
        self.record(|checker| checker.record_extent(id));
        match self.ast[id].kind {
            DeclKind::Struct(written) => self.structure(&written, id).map_or(Ty::ERROR, |id| self.program[id].ty),
            DeclKind::Enum(written) => self.enumeration(&written, self.ast[id].span),
            _ => Ty::ERROR,
        }
    }

    fn structure(&mut self, written: &ast::Struct, declaration: DeclId) -> Option<StructId> {
        let id = match written.path {
            None => self.new_struct(String::new(), self.ast[declaration].span, self.scope),
            Some(path) => {
                let (home, name) = (self.home_of(path)?, self.ast.split_path(path).0.name);
                self.record(|checker| checker.record_redeclaration(home, name, written.members.is_some()));
                self.declared_struct(home, name, written.members.is_some()).unwrap_or_else(|| {
                    let id = self.new_struct(self.full_name(home, name.symbol), name.span, home);
                    self.define(home, name, Entity::Type(self.program[id].ty.into()));
                    id
                })
            }
        };
        self.fill_struct(id, declaration);
        Some(id)
    }

    /// An earlier declaration that this one repeats or completes.
    fn declared_struct(&self, home: ScopeId, name: Name, is_definition: bool) -> Option<StructId> {
        let Entity::Type(earlier) = self.scopes.own(home, name.symbol)? else { return None };
        let Type::Struct(id) = self.program[earlier.ty] else { return None };
        (!is_definition || !self.program[id].is_complete).then_some(id)
    }

    pub(in crate::check) fn new_struct(&mut self, name: String, span: Span, parent: ScopeId) -> StructId {
        let id = self.program.structs.next_id();
        let ty = self.program.types.intern(Type::Struct(id));
        let scope = self.scopes.add(ScopeKind::Struct(id), parent);
        self.scopes.of_struct.push(scope);
        self.scopes.of_type.insert(ty, scope);
        let owner = self.scopes.enclosing_struct(parent);
        self.program.structs.push(Struct {
            name,
            span,
            ty,
            owner,
            arguments: Vec::new(),
            attributes: List::EMPTY,
            bases: Vec::new(),
            interfaces: Vec::new(),
            fields: Vec::new(),
            methods: Vec::new(),
            is_complete: false,
            is_interface: false,
            is_class: false,
            summary: Default::default(),
        })
    }

    /// Checks the bases and members, if the declaration has them.
    pub(in crate::check) fn fill_struct(&mut self, id: StructId, declaration: DeclId) {
        let DeclKind::Struct(written) = self.ast[declaration].kind else { return };
        let Some(members) = written.members else { return };
        let scope = self.scopes.of_struct[id];
        self.program[id].is_interface = written.keyword == StructKeyword::Interface;
        self.program[id].is_class = written.keyword == StructKeyword::Class;
        self.open_structs += 1;
        self.in_scope(scope, |checker| {
            checker.program[id].attributes = checker.attributes(checker.ast[declaration].attributes);
            for &base in &checker.ast[written.bases] {
                checker.add_base(id, base);
            }
            for &member in &checker.ast[members] {
                checker.declaration(member, &mut Site::Member(id));
            }
        });
        self.finish_struct(id);
        self.check_interfaces(id);
        self.open_structs -= 1;
        if self.open_structs == 0 {
            for method in std::mem::take(&mut self.tables.waiting_methods) {
                self.function_body(method);
            }
        }
    }

    pub(in crate::check) fn finish_struct(&mut self, id: StructId) {
        let mut summary = self.summarize(id);
        if summary.depth > MAX_NESTING {
            self.error(self.program[id].span, format!("structs nest deeper than the limit of {MAX_NESTING}"));
            (self.program[id].bases, self.program[id].fields) = (Vec::new(), Vec::new());
            self.scopes.of_struct[id] = self.scopes.add(ScopeKind::Struct(id), ScopeId::GLOBAL);
            summary = self.summarize(id);
        }
        (self.program[id].summary, self.program[id].is_complete) = (summary, true);
    }

    fn add_base(&mut self, id: StructId, written: ast::TypeExprId) {
        let (ty, span) = (self.written_type(written).ty, self.ast[written].span);
        if !self.require_complete(ty, span) {
            return;
        }
        match self.program[ty] {
            Type::Struct(base) => {
                if !self.program[base].is_interface {
                    if !self.program[id].bases.is_empty() {
                        self.error(span, "a struct can have only one base that is not an interface");
                    }
                    self.program[id].bases.push(base);
                } else {
                    self.program[id].interfaces.push(base);
                }
                self.scopes.import(self.scopes.of_struct[id], self.scopes.of_struct[base]);
            }
            _ => self.error(span, format!("'{}' is not a struct, so nothing can derive from it", self.type_name(ty))),
        }
    }

    pub(in crate::check) fn add_field(&mut self, owner: StructId, name: Name, field: VariableId) {
        let structure = &mut self.program[owner];
        let part = (structure.bases.len() + structure.fields.len()) as u32;
        structure.fields.push(field);
        self.define(self.scopes.of_struct[owner], name, Entity::Field { owner, part });
    }

    pub(in crate::check) fn field_of(&self, owner: StructId, part: u32) -> VariableId {
        self.program[owner].fields[part as usize - self.program[owner].bases.len()]
    }

    /// `typedef struct { ... } S;` names the struct.
    pub(super) fn name_if_unnamed(&mut self, ty: Ty, name: Symbol) {
        if let Type::Struct(id) = self.program[ty]
            && self.program[id].name.is_empty()
        {
            self.program[id].name = self.full_name(self.scope, name);
        }
    }

    /// Whether a value of `ty` can exist. Reports why not.
    pub(in crate::check) fn require_complete(&mut self, ty: Ty, span: Span) -> bool {
        let ty = self.program.types.innermost(ty);
        self.instantiate_if_needed(ty);
        match self.program[ty] {
            Type::Error => return false,
            Type::Void => self.error(span, "nothing can be of type 'void'"),
            Type::Struct(id) if !self.program[id].is_complete => {
                self.error(span, format!("'{}' is not defined yet", self.type_name(ty)));
            }
            _ => return true,
        }
        false
    }

    fn enumeration(&mut self, written: &ast::Enum, span: Span) -> Ty {
        if !self.dialect().has_enums() {
            self.error(span, "enums need HLSL 2017");
        }
        let underlying = written.underlying.and_then(|id| {
            let ty = self.written_type(id).ty;
            match self.program[ty] {
                Type::Numeric(base, Shape::Scalar) if !base.is_float() => Some(base),
                Type::Error => None,
                _ => self.refuse(self.ast[id].span, format!("an enum cannot be based on '{}'", self.type_name(ty))),
            }
        });
        let mut base = underlying.unwrap_or(Base::Int);
        let earlier = written.name.and_then(|name| match self.scopes.own(self.scope, name.symbol)? {
            Entity::Type(ty) if matches!(self.program[ty.ty], Type::Enum(_)) => Some(ty.ty),
            _ => None,
        });
        self.record(|checker| {
            written
                .name
                .into_iter()
                .for_each(|name| checker.record_redeclaration(checker.scope, name, written.enumerators.is_some()))
        });
        let ty = earlier.unwrap_or_else(|| self.new_enum(written, base));
        let (outer, scope) = (self.scope, self.scopes.of_type[&ty]);
        let mut next = 0;
        let mut values = Vec::new();
        for enumerator in written.enumerators.map_or(&[][..], |list| &self.ast[list]) {
            let given =
                enumerator.value.and_then(|value| self.in_scope(scope, |c| c.integer_constant(value, "an enumerator")));
            let value = given.unwrap_or(next);
            if let (None, Type::Enum(id), true) = (underlying, self.program[ty], value > i32::MAX.into()) {
                (base, self.program[id].underlying) = (Base::Uint, Base::Uint);
            }
            if let Type::Enum(id) = self.program[ty] {
                self.program[id].is_implicitly_unsigned &= value >= 0;
            }
            let value = Constant::Integer(value).wrapped(base);
            next = value.as_integer().wrapping_add(1);
            // Within the braces, an enumerator is a plain integer.
            self.define(scope, enumerator.name, Entity::Constant(Ty::scalar(base), value));
            values.push((enumerator.name, Entity::Constant(ty, value)));
        }
        for (name, entity) in values {
            self.scopes.insert(scope, name.symbol, entity);
            if !written.scoped {
                self.define(outer, name, entity);
            }
        }
        ty
    }

    fn new_enum(&mut self, written: &ast::Enum, underlying: Base) -> Ty {
        let name = written.name.map_or("(unnamed enum)".into(), |name| self.full_name(self.scope, name.symbol));
        let is_implicitly_unsigned = written.underlying.is_none() && !written.scoped;
        let id = self.program.enums.push(Enum { name, underlying, is_implicitly_unsigned, is_scoped: written.scoped });
        let ty = self.program.types.intern(Type::Enum(id));
        let scope = self.scopes.add(ScopeKind::Enum, self.scope);
        self.scopes.of_enum.push(scope);
        self.scopes.of_type.insert(ty, scope);
        if let Some(name) = written.name {
            self.define(self.scope, name, Entity::Type(ty.into()));
        }
        ty
    }
}
