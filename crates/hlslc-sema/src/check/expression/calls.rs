//! Finding what a call refers to.

use hlslc_base::{List, Span, Symbol};
use hlslc_syntax::ast::{self, Path, Segment};
use hlslc_syntax::names;
use smallvec::SmallVec;

use super::Arguments;
use super::overloads::Call;
use crate::check::Checker;
use crate::check::name::{Builtin, Callee, Entity, ScopeId, ScopeKind, Want};
use crate::{ExprId, Type};

type Callees = SmallVec<[Callee; 8]>;

impl Checker<'_> {
    pub(super) fn call(&mut self, callee: ast::ExprId, written: List<ast::ExprId>, span: Span) -> ExprId {
        match self.ast[callee].kind {
            ast::ExprKind::Name(path) => self.call_by_name(path, written, span),
            ast::ExprKind::Member { object, member } => {
                let object = self.expression(object);
                self.call_member(object, member, written, span)
            }
            _ => {
                let object = self.expression(callee);
                self.call_object(object, written, span)
            }
        }
    }

    /// `None` if one has an error.
    fn arguments(&mut self, written: List<ast::ExprId>) -> Option<Arguments> {
        let arguments: Arguments = self.ast[written].iter().map(|&argument| self.expression(argument)).collect();
        (!self.any_invalid(&arguments)).then_some(arguments)
    }

    fn call_by_name(&mut self, path: Path, written: List<ast::ExprId>, span: Span) -> ExprId {
        let (last, qualifiers) = self.ast.split_path(path);
        let name = last.name.symbol;
        let is_plain = qualifiers.is_empty() && !path.global;
        let entity = if is_plain {
            self.scopes.find(self.names, self.scope, name, |_| true)
        } else {
            self.resolve(path, Want::Anything)
        };
        let is_method = matches!(entity, Some(Entity::Overloads(id)) if self.is_member(self.scopes.overloads[id][0]));
        let intrinsic = match (entity, self.scopes.builtin(self.names, name)) {
            (Some(Entity::Builtin(Builtin::Function(intrinsic))), _) => Some(intrinsic),
            // Neither a function nor a variable hides an intrinsic.
            (
                Some(Entity::Overloads(_) | Entity::Variable(_) | Entity::Field { .. }),
                Some(Builtin::Function(intrinsic)),
            ) if qualifiers.is_empty() && !is_method => Some(intrinsic),
            _ => None,
        };
        self.record(|checker| {
            if is_plain {
                checker.record_callee(last.name, intrinsic)
            }
        });
        match entity {
            _ if intrinsic.is_some() => {}
            None if !is_plain => return self.invalid(span),
            None | Some(Entity::Overloads(_)) => {}
            Some(entity @ (Entity::Type(_) | Entity::Builtin(Builtin::Type(_)) | Entity::Template(_))) => {
                let ty = self.entity_type(entity, last).ty;
                return self.construct(ty, written, span);
            }
            Some(entity) => {
                let object = self.entity_value(entity, last, span);
                return self.call_object(object, written, span);
            }
        }
        let Some(arguments) = self.arguments(written) else { return self.invalid(span) };
        let is_overridden = intrinsic.is_some()
            && matches!(entity, Some(Entity::Overloads(_)))
            && self.dialect().prefers_user_functions()
            && {
                let callees = self.free_functions(name, &arguments);
                self.any_fits(&callees, &Call { segment: *last, this: None, arguments: &arguments, span })
            };
        if let Some(call) = intrinsic
            .filter(|_| !is_overridden)
            .and_then(|intrinsic| self.call_intrinsic(intrinsic, last, &arguments, span))
        {
            return call;
        }
        let callees = match entity {
            Some(Entity::Overloads(id)) if is_method || !is_plain => self.scopes.overloads[id].as_slice().into(),
            _ => self.free_functions(name, &arguments),
        };
        if callees.is_empty() {
            return match intrinsic {
                Some(first) => {
                    self.no_builtin_match(last.name, &arguments, first.namesakes().flat_map(|row| row.signatures), None)
                }
                None => self.undeclared(last.name, Want::Anything).unwrap_or_else(|| self.invalid(span)),
            };
        }
        let this = if is_method { self.this(span) } else { None };
        self.call_best(&callees, &Call { segment: *last, this, arguments: &arguments, span })
    }

    fn is_member(&self, callee: Callee) -> bool {
        match callee {
            Callee::Function(id) => self.program[id].owner.is_some(),
            Callee::Template(id) => matches!(self.scopes.kind(self.tables.templates[id].home), ScopeKind::Struct(_)),
        }
    }

    /// The functions of the nearest scope that has the name, and those in the namespaces of the arguments' types.
    fn free_functions(&self, name: Symbol, arguments: &[ExprId]) -> Callees {
        let mut found = Callees::new();
        let is_struct = |scope| matches!(self.scopes.kind(scope), ScopeKind::Struct(_));
        for scope in self.scopes.outward(self.scope).filter(|&scope| !is_struct(scope)) {
            if self.scopes.member(scope, name, |_| true).is_some() {
                self.gather_overloads(scope, name, &mut found);
                break;
            }
        }
        self.drop_later_functions(&mut found);
        for &argument in arguments {
            let ty = self.program.types.innermost(self.ty(argument));
            if matches!(self.program[ty], Type::Struct(_) | Type::Enum(_)) {
                let mut scopes = self.scopes.outward(self.scopes.of_type[&ty]);
                let namespace = scopes.find(|&scope| matches!(self.scopes.kind(scope), ScopeKind::Namespace(_)));
                self.gather_overloads(namespace.unwrap_or(ScopeId::GLOBAL), name, &mut found);
            }
        }
        found
    }

    fn call_member(&mut self, object: ExprId, path: Path, written: List<ast::ExprId>, span: Span) -> ExprId {
        let object = self.buffer_contents(object).unwrap_or(object);
        self.record(|checker| checker.record_member(object, path));
        let last = self.ast.split_path(path).0;
        let ty = self.program[self.ty(object)];
        let callees: Option<Callees> = match ty {
            Type::Object(_) => None,
            Type::Struct(id) if let Some(Entity::Overloads(id)) = self.struct_member(id, path) => {
                Some(self.scopes.overloads[id].as_slice().into())
            }
            _ => {
                let member = self.member(object, path, span);
                return self.call_object(member, written, span);
            }
        };
        let Some(arguments) = self.arguments(written) else { return self.invalid(span) };
        match callees {
            Some(callees) => {
                self.call_best(&callees, &Call { segment: *last, this: Some(object), arguments: &arguments, span })
            }
            None => self.call_method(object, last, &arguments, span),
        }
    }

    fn call_object(&mut self, object: ExprId, written: List<ast::ExprId>, span: Span) -> ExprId {
        let Some(arguments) = self.arguments(written).filter(|_| !self.any_invalid(&[object])) else {
            return self.invalid(span);
        };
        self.overloaded_operator("()", "", object, &arguments, span)
            .unwrap_or_else(|| self.fail(span, format!("'{}' cannot be called", self.type_name(self.ty(object)))))
    }

    /// Calls the user's `operator` with this spelling and suffix, if there is one for these operands.
    pub(super) fn overloaded_operator(
        &mut self,
        spelling: &str,
        suffix: &str,
        first: ExprId,
        rest: &[ExprId],
        span: Span,
    ) -> Option<ExprId> {
        let mut text = SmallVec::<[u8; 16]>::from_slice(b"operator");
        text.extend(spelling.bytes().chain(suffix.bytes()));
        let symbol = self.names.get(str::from_utf8(&text).ok()?).filter(|&symbol| self.scopes.is_declared(symbol))?;
        if self.any_invalid(rest) {
            return Some(self.invalid(span));
        }
        let segment = Segment { name: ast::Name { symbol, span }, arguments: None };
        if let Type::Struct(id) = self.program[self.ty(first)]
            && let Some(Entity::Overloads(id)) = self.scopes.member(self.scopes.of_struct[id], symbol, |_| true)
        {
            let callees = self.scopes.overloads[id].clone();
            return Some(self.call_best(&callees, &Call { segment, this: Some(first), arguments: rest, span }));
        }
        let arguments: Arguments = std::iter::once(first).chain(rest.iter().copied()).collect();
        let callees = self.free_functions(symbol, &arguments);
        (!callees.is_empty() && symbol != names::OPERATOR_CALL)
            .then(|| self.call_best(&callees, &Call { segment, this: None, arguments: &arguments, span }))
    }
}
