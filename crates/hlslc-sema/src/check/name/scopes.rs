//! The tree of scopes, and the names declared in each. It only grows.

use std::cell::RefCell;

use hlslc_base::{Format, HashMap, IndexVec, Interner, Symbol, define_index};
use smallvec::SmallVec;

use crate::builtins::{BuiltinType, ScalarNames, find_constant, find_old_type, find_type};
use crate::check::Options;
use crate::check::template::TemplateId;
use crate::{Constant, EnumId, FunctionId, Intrinsic, NamespaceId, Qualified, StructId, Ty, VariableId};

define_index! { pub(in crate::check) struct ScopeId; }
define_index! { pub(in crate::check) struct OverloadsId; }

impl ScopeId {
    pub(in crate::check) const GLOBAL: ScopeId = ScopeId::new(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum ScopeKind {
    Namespace(Option<NamespaceId>),
    Struct(StructId),
    Enum,
    /// Binds the parameters of a template to the arguments of one instance.
    Template,
    Block,
}

#[derive(Clone)]
struct Scope {
    kind: ScopeKind,
    parent: Option<ScopeId>,
    has_names: bool,
    /// Bases, and namespaces named by `using`.
    imports: SmallVec<[ScopeId; 2]>,
}

#[derive(Clone, Copy, Debug)]
pub(in crate::check) enum Entity {
    Variable(VariableId),
    Field {
        owner: StructId,
        part: u32,
    },
    Overloads(OverloadsId),
    Type(Qualified),
    /// Of a struct, an alias or a variable. Function templates are overloads.
    Template(TemplateId),
    Namespace(ScopeId),
    /// An enumerator, or the argument of a template.
    Constant(Ty, Constant),
    Builtin(Builtin),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::check) enum Callee {
    Function(FunctionId),
    Template(TemplateId),
}

#[derive(Clone, Copy, Debug)]
pub(in crate::check) enum Builtin {
    Type(BuiltinType),
    Function(Intrinsic),
    Constant(u32),
    Heap { of_samplers: bool },
    VulkanNamespace,
}

#[derive(Clone)]
pub(in crate::check) struct Scopes {
    scopes: IndexVec<ScopeId, Scope>,
    entities: HashMap<(ScopeId, Symbol), Entity>,
    /// Structs and enums that a variable or function of the same name hides.
    hidden_types: HashMap<(ScopeId, Symbol), Entity>,
    /// Whether any scope has the name. Most uses are of built-in names, which none has.
    is_declared: IndexVec<Symbol, bool>,
    builtins: RefCell<IndexVec<Symbol, Option<Option<Builtin>>>>,
    scalar_names: ScalarNames,
    targets_vulkan: bool,
    has_old_names: bool,
    fallback: Option<ScopeId>,
    pub overloads: IndexVec<OverloadsId, SmallVec<[Callee; 2]>>,
    pub of_struct: IndexVec<StructId, ScopeId>,
    pub of_enum: IndexVec<EnumId, ScopeId>,
    /// For each struct or enum type, its scope. The parser's questions come with no program to ask.
    pub of_type: HashMap<Ty, ScopeId>,
    pub open_namespace: ScopeId,
}

impl Scopes {
    pub(in crate::check) fn new(options: &Options) -> Self {
        let global =
            Scope { kind: ScopeKind::Namespace(None), parent: None, has_names: true, imports: SmallVec::new() };
        Self {
            scopes: vec![global].into(),
            entities: HashMap::default(),
            hidden_types: HashMap::default(),
            is_declared: IndexVec::new(),
            builtins: RefCell::default(),
            scalar_names: ScalarNames {
                sized: options.dialect.has_sized_type_names(),
                native_16bit: options.target.native_16bit,
            },
            targets_vulkan: options.target.format == Format::Spirv,
            // Without them, a later version could not read the textures of Direct3D 9.
            has_old_names: options.dialect.has_direct3d9_names() || options.target.format == Format::D3d9,
            fallback: None,
            overloads: IndexVec::new(),
            of_struct: IndexVec::new(),
            of_enum: IndexVec::new(),
            of_type: HashMap::default(),
            open_namespace: ScopeId::GLOBAL,
        }
    }

    pub(in crate::check) fn add(&mut self, kind: ScopeKind, parent: ScopeId) -> ScopeId {
        self.scopes.push(Scope { kind, parent: Some(parent), has_names: false, imports: SmallVec::new() })
    }

    pub(in crate::check) fn kind(&self, scope: ScopeId) -> ScopeKind {
        self.scopes[scope].kind
    }

    pub(in crate::check) fn parent(&self, scope: ScopeId) -> Option<ScopeId> {
        self.scopes[scope].parent
    }

    pub(in crate::check) fn set_parent(&mut self, scope: ScopeId, parent: ScopeId) {
        self.scopes[scope].parent = Some(parent);
    }

    /// `scope`, and each that encloses it.
    pub(in crate::check) fn outward(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self.parent(scope))
    }

    pub(in crate::check) fn namespace_of(&self, scope: ScopeId) -> Option<NamespaceId> {
        self.outward(scope).find_map(|scope| if let ScopeKind::Namespace(id) = self.kind(scope) { id } else { None })
    }

    pub(in crate::check) fn enclosing_struct(&self, scope: ScopeId) -> Option<StructId> {
        self.outward(scope).find_map(|scope| if let ScopeKind::Struct(id) = self.kind(scope) { Some(id) } else { None })
    }

    pub(in crate::check) fn import(&mut self, scope: ScopeId, imported: ScopeId) {
        let scope = &mut self.scopes[scope];
        scope.has_names = true;
        if !scope.imports.contains(&imported) {
            scope.imports.push(imported);
        }
    }

    /// Returns what had the name before.
    pub(in crate::check) fn insert(&mut self, scope: ScopeId, name: Symbol, entity: Entity) -> Option<Entity> {
        self.scopes[scope].has_names = true;
        *self.is_declared.slot(name) = true;
        self.entities.insert((scope, name), entity)
    }

    /// Lets a cbuffer's member in a namespace be found from outside it, unless the name means something else there.
    pub(in crate::check) fn add_fallback(&mut self, name: Symbol, entity: Entity, home: ScopeId) {
        if home != ScopeId::GLOBAL {
            let scope = self.fallback.unwrap_or_else(|| self.add(ScopeKind::Block, ScopeId::GLOBAL));
            self.fallback = Some(scope);
            self.import(ScopeId::GLOBAL, scope);
            self.insert(scope, name, entity);
        }
    }

    pub(in crate::check) fn hide_type(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        self.hidden_types.insert((scope, name), entity);
    }

    /// Every name of every scope, in no order.
    pub(in crate::check) fn entries(&self) -> impl Iterator<Item = (ScopeId, Symbol, Entity)> {
        self.entities.iter().map(|(&(scope, name), &entity)| (scope, name, entity))
    }

    /// Looks in `scope` alone.
    pub(in crate::check) fn own(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.entities.get(&(scope, name)).copied()
    }

    /// Looks in `scope` and what it imports, for an entity that `wanted` accepts.
    #[inline]
    pub(in crate::check) fn member(&self, scope: ScopeId, name: Symbol, wanted: fn(Entity) -> bool) -> Option<Entity> {
        let find = |scope| match self.own(scope, name)? {
            entity if wanted(entity) => Some(entity),
            _ => self.hidden_types.get(&(scope, name)).copied(),
        };
        match &self.scopes[scope] {
            Scope { has_names: false, .. } => None,
            Scope { imports, .. } if imports.is_empty() => find(scope),
            _ => self.with_imports(scope).into_iter().find_map(find),
        }
    }

    /// Looks outward from `scope`, and last among the built-in names.
    pub(in crate::check) fn find(
        &self,
        names: &Interner,
        scope: ScopeId,
        name: Symbol,
        wanted: fn(Entity) -> bool,
    ) -> Option<Entity> {
        if self.is_declared(name)
            && let Some(found) = self.outward(scope).find_map(|scope| self.member(scope, name, wanted))
        {
            return Some(found);
        }
        self.builtin(names, name).map(Entity::Builtin).filter(|&entity| wanted(entity))
    }

    pub(in crate::check) fn is_declared(&self, name: Symbol) -> bool {
        self.is_declared.get(name) == Some(&true)
    }

    /// `scope`, and all that it imports directly or not, nearest first.
    pub(in crate::check) fn with_imports(&self, scope: ScopeId) -> SmallVec<[ScopeId; 8]> {
        let mut found: SmallVec<[ScopeId; 8]> = smallvec::smallvec![scope];
        let mut next = 0;
        while let Some(&scope) = found.get(next) {
            next += 1;
            for &imported in &self.scopes[scope].imports {
                if !found.contains(&imported) {
                    found.push(imported);
                }
            }
        }
        found
    }

    pub(in crate::check) fn builtin(&self, names: &Interner, name: Symbol) -> Option<Builtin> {
        *self.builtins.borrow_mut().slot(name).get_or_insert_with(|| self.builtin_named(names.text(name)))
    }

    /// A member of the built-in namespace `vk`.
    pub(in crate::check) fn vulkan_builtin(&self, name: &str) -> Option<Builtin> {
        self.targets_vulkan.then(|| self.builtin_named(&format!("vk::{name}")))?
    }

    pub(in crate::check) fn builtin_named(&self, name: &str) -> Option<Builtin> {
        match name {
            "ResourceDescriptorHeap" => Some(Builtin::Heap { of_samplers: false }),
            "SamplerDescriptorHeap" => Some(Builtin::Heap { of_samplers: true }),
            "errorf" if self.has_old_names => self.builtin_named("printf"),
            "vk" if self.targets_vulkan => Some(Builtin::VulkanNamespace),
            _ if self.has_old_names
                && let Some(ty) = find_old_type(name, self.scalar_names) =>
            {
                Some(Builtin::Type(ty))
            }
            _ => find_type(name, self.scalar_names)
                .map(Builtin::Type)
                .or_else(|| {
                    Intrinsic::find(name)
                        .filter(|found| self.has_old_names || !found.is_only_in_fxc())
                        .map(Builtin::Function)
                })
                .or_else(|| find_constant(name).map(Builtin::Constant)),
        }
    }
}
