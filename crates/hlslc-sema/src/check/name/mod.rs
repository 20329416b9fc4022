//! What names mean: scopes, paths and written types.

mod builtin_types;
mod classify;
mod namespaces;
mod paths;
mod scopes;
mod suggestions;
mod written_types;

pub(super) use classify::Classifier;
pub(super) use namespaces::builtin_namespaces;
pub(super) use paths::Want;
pub(super) use scopes::{Builtin, Callee, Entity, ScopeId, ScopeKind, Scopes};
