//! The names that could stand where the cursor is.

use hlslc_base::HashSet;
use hlslc_interface::{Access, NodeKind, ResourceKind};
use hlslc_syntax::ast::Segment;
use hlslc_syntax::names;

use super::mentions::builtin_referent;
use crate::builtins::{constant_names, type_names};
use crate::check::Checker;
use crate::check::expression::methods_of;
use crate::check::name::{Entity, ScopeId};
use crate::editor::Referent;
use crate::{Intrinsic, Object, Shape, Ty, Type};

type Candidates = Vec<(String, Referent)>;

impl Checker<'_> {
    pub(super) fn offer_names(&mut self, scope: ScopeId) {
        let mut candidates = self.declared_in(self.scopes.outward(scope), |_| true);
        candidates.extend(self.builtins_after(""));
        self.offer(candidates);
    }

    pub(super) fn offer_qualified(&mut self, scope: ScopeId, qualifiers: &[Segment]) {
        let prefix: String = qualifiers.iter().flat_map(|each| [self.text(each.name.symbol), "::"]).collect();
        let mut candidates = self.declared_in([scope].into_iter(), |_| true);
        candidates.extend(self.builtins_after(&prefix));
        self.offer(candidates);
    }

    pub(super) fn offer_members(&mut self, ty: Ty) {
        self.instantiate_if_needed(ty);
        let is_value = |entity| matches!(entity, Entity::Field { .. } | Entity::Variable(_) | Entity::Overloads(_));
        let candidates = match self.program[ty] {
            Type::Struct(id) => self.declared_in([self.scopes.of_struct[id]].into_iter(), is_value),
            Type::Numeric(_, shape) => swizzles(shape).into_iter().map(|name| (name, Referent::Swizzle(ty))).collect(),
            _ => self.builtin_members(ty).into_iter().map(|(name, referent)| (name.into(), referent)).collect(),
        };
        self.offer(candidates);
    }

    /// Of several with one name, the first hides the others. In a template, the first instance that has any decides.
    fn offer(&mut self, mut candidates: Candidates) {
        let mut seen = HashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.0.clone()));
        let index = &mut self.recorder().index;
        index.has_met_cursor = true;
        if index.candidates.is_empty() {
            index.candidates = candidates;
        }
    }

    /// The nearest scope's come first.
    fn declared_in(&self, scopes: impl Iterator<Item = ScopeId>, is_wanted: fn(Entity) -> bool) -> Candidates {
        let scopes: Vec<ScopeId> = scopes.flat_map(|scope| self.scopes.with_imports(scope)).collect();
        let cursor = self.tables.recorder.as_ref().and_then(|recorder| recorder.cursor);
        let is_spelled =
            |name| name != names::EMPTY && self.text(name).chars().all(|each| each == '_' || each.is_alphanumeric());
        let mut found: Vec<_> = (self.scopes.entries())
            .filter_map(|(scope, name, entity)| Some((scopes.iter().position(|&each| each == scope)?, name, entity)))
            .filter(|&(_, name, entity)| Some(name) != cursor && is_spelled(name) && is_wanted(entity))
            .collect();
        found.sort_by_key(|&(distance, name, _)| (distance, self.text(name)));
        let candidate =
            |(distance, name, entity)| (self.text(name).into(), self.referent(scopes[distance], name, entity));
        found.into_iter().map(candidate).collect()
    }

    /// The built-in names of this dialect and target that follow `prefix`.
    fn builtins_after(&self, prefix: &str) -> Candidates {
        let others = ["ResourceDescriptorHeap", "SamplerDescriptorHeap", "vk"];
        let all = Intrinsic::all().map(Intrinsic::name).chain(constant_names()).chain(others).map(String::from);
        let candidate = |full: String| {
            let name = full.strip_prefix(prefix).filter(|name| !name.contains(':'))?;
            Some((name.into(), builtin_referent(self.scopes.builtin_named(&full)?)))
        };
        all.chain(type_names()).filter_map(candidate).collect()
    }

    /// What may follow a dot after an array or an object.
    pub(super) fn builtin_members(&self, ty: Ty) -> Vec<(&'static str, Referent)> {
        let other = match self.program[ty] {
            Type::Array { len: Some(_), .. } | Type::Object(Object::Patch { .. }) => Some("Length"),
            Type::Object(
                Object::Node { kind: NodeKind::Output { .. }, .. } | Object::Node { record: Ty::VOID, .. },
            ) => None,
            Type::Object(Object::Node { .. } | Object::DevicePointer { .. }) => Some("Get"),
            Type::Object(Object::Resource(resource)) => match resource.kind {
                ResourceKind::Texture(shape) if resource.access == Access::Read && !shape.is_cube() => Some("mips"),
                ResourceKind::MultisampledTexture { .. } => Some("sample"),
                _ => None,
            },
            _ => None,
        };
        let object = if let Type::Object(object) = self.program[ty] { Some(object) } else { None };
        let methods =
            object.into_iter().flat_map(methods_of).map(|method| (method.name(), Referent::Method(method, ty)));
        methods.chain(other.map(|name| (name, Referent::BuiltinMember))).collect()
    }
}

/// Each component, and each run from the first.
fn swizzles(shape: Shape) -> Vec<String> {
    match shape {
        Shape::Matrix { rows, columns } => {
            let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
            let from_zero = cells.clone().map(|(row, column)| format!("_m{row}{column}"));
            from_zero.chain(cells.map(|(row, column)| format!("_{}{}", row + 1, column + 1))).collect()
        }
        Shape::Vector(5..) => Vec::new(),
        _ => {
            let lanes = shape.size() as usize;
            let ranges = (0..lanes).map(|lane| lane..lane + 1).chain((2..=lanes).map(|len| 0..len));
            ["xyzw", "rgba"].iter().flat_map(|letters| ranges.clone().map(|range| letters[range].into())).collect()
        }
    }
}
