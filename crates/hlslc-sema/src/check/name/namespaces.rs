//! The built-in namespaces `dx` and `std`. Only as much of them is declared as the source mentions.

use hlslc_base::{Format, Interner, Span, Symbol};

use super::{Builtin, Entity, ScopeId, ScopeKind};
use crate::builtins::BuiltinType;
use crate::check::{Checker, Options};
use crate::{Constant, Intrinsic, Namespace, Object, Ty, Type};

const HIT_OBJECT_FUNCTIONS: [Intrinsic; 5] =
    [Intrinsic::MakeNop, Intrinsic::MakeMiss, Intrinsic::FromRayQuery, Intrinsic::TraceHit, Intrinsic::Invoke];

/// `dx` and `std`, each if the source has a use for it.
pub(in crate::check) fn builtin_namespaces(names: &Interner, options: &Options) -> [Option<Symbol>; 2] {
    let has_hit_objects = options.target.format == Format::Dxil && options.target.reaches_model_6_9;
    // Otherwise `std` is more likely a standard deviation.
    let mentions_traits = ["is_same", "true_type", "false_type"].iter().any(|name| names.get(name).is_some());
    [
        names.get("dx").filter(|_| has_hit_objects),
        names.get("std").filter(|_| mentions_traits && options.dialect.has_type_traits()),
    ]
}

impl Checker<'_> {
    pub(in crate::check) fn declare_builtin_namespaces(&mut self) {
        let [dx, std] = builtin_namespaces(self.names, self.options);
        if let Some(name) = dx {
            let namespace = self.builtin_namespace(name);
            let ty = self.program.types.intern(Type::Object(Object::Hit));
            let statics = self.scopes.add(ScopeKind::Block, namespace);
            self.scopes.of_type.insert(ty, statics);
            self.predeclare(namespace, "HitObject", Entity::Type(ty.into()));
            for (scope, function) in HIT_OBJECT_FUNCTIONS
                .map(|each| (statics, each))
                .into_iter()
                .chain([(namespace, Intrinsic::MaybeReorderThread)])
            {
                let name = function.name().rsplit("::").next().unwrap_or_default();
                self.predeclare(scope, name, Entity::Builtin(Builtin::Function(function)));
            }
        }
        if let Some(name) = std {
            let namespace = self.builtin_namespace(name);
            self.predeclare(namespace, "is_same", Entity::Builtin(Builtin::Type(BuiltinType::IsSame)));
            for (truth, name) in ["false_type", "true_type"].into_iter().enumerate() {
                let id = self.new_struct(format!("std::{name}"), Span::NONE, namespace);
                self.finish_struct(id);
                self.predeclare(
                    self.scopes.of_struct[id],
                    "value",
                    Entity::Constant(Ty::BOOL, Constant::Integer(truth as i64)),
                );
                self.predeclare(namespace, name, Entity::Type(self.program[id].ty.into()));
                self.tables.truth_types.push(self.program[id].ty);
            }
        }
    }

    fn builtin_namespace(&mut self, name: Symbol) -> ScopeId {
        let id = self.program.namespaces.push(Namespace { name, parent: None });
        let namespace = self.scopes.add(ScopeKind::Namespace(Some(id)), ScopeId::GLOBAL);
        self.scopes.insert(ScopeId::GLOBAL, name, Entity::Namespace(namespace));
        namespace
    }

    fn predeclare(&mut self, scope: ScopeId, name: &str, entity: Entity) {
        if let Some(name) = self.names.get(name) {
            self.scopes.insert(scope, name, entity);
        }
    }
}
