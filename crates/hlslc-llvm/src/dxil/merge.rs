//! Copies what the result needs of each library into one module of today's LLVM, with its calls resolved.
//!
//! Pointers lose their types, and a resource or a handle becomes a pointer too.

use hlslc_base::{HashMap, HashSet, List};
use hlslc_bitcode::read::{self, ValueKind as Old};
use hlslc_bitcode::{self as bitcode, VariableId};

use super::library::Library;
use super::resources::Mention;
use super::symbols::{Definition, Shown, Symbols, describe};
use crate::model::{
    Body, DataLayout, Function, FunctionId, Global, GlobalId, Linkage, Module, Type, TypeId, ValueId, ValueKind,
};
use crate::{Result, fail};

/// No offset is ever spelled out in DXIL, so any layout will do in which a matrix lies as a long vector does.
const LAYOUT: &str = "e-p:32:32-i64:64-ve";
pub(super) const SHARED_SPACE: u32 = 3;

/// For each library that is used, the functions that give its statics their first values.
pub(super) type Initializers = HashMap<usize, Vec<FunctionId>>;

/// What a function without a body stands for.
#[derive(Clone, Copy)]
pub(super) enum Declared {
    /// One of `dx.op`.
    Operation(Definition),
    /// No library has its code, so the result imports it.
    Import(Definition),
    /// `(mention, is non-uniform, [index, stride]...)` gives a resource.
    Resource,
    /// `(count)` gives a variable for hit objects, `(variable, [index, stride]...)` loads one, and with a hit object
    /// after those it stores.
    Hits,
    /// It gives true, and keeps a wave's operations in their loop.
    Break,
}

#[derive(Default)]
pub(super) struct Merged {
    pub(super) module: Module,
    pub(super) declared: HashMap<FunctionId, Declared>,
    pub(super) mentions: Vec<Mention>,
    /// Where each global comes from.
    pub(super) variables: HashMap<GlobalId, (usize, VariableId)>,
    pub(super) functions: HashMap<Definition, FunctionId>,
    pub(super) types: HashMap<(usize, bitcode::TypeId), TypeId>,
    /// The results of reads whose status is asked.
    pub(super) with_status: HashSet<ValueId>,
}

pub(super) struct Merger<'a> {
    pub(super) libraries: &'a [Library<'a>],
    symbols: &'a Symbols<'a>,
    can_import: bool,
    pub(super) merged: Merged,
    pub(super) values: HashMap<(usize, read::ValueId), ValueId>,
    imports: HashMap<&'a str, Definition>,
    /// The library of each groupshared variable, by its name in the source.
    shared: HashMap<&'a str, usize>,
    /// The functions whose bodies are still to be copied.
    pending: Vec<(Definition, FunctionId)>,
    /// The globals whose initializers are.
    uninitialized: Vec<GlobalId>,
    helpers: HashMap<(&'static str, TypeId), ValueId>,
}

impl<'a> Merger<'a> {
    pub(super) fn new(libraries: &'a [Library<'a>], symbols: &'a Symbols<'a>, can_import: bool) -> Result<Self> {
        let merged =
            Merged { module: Module { layout: DataLayout::parse(LAYOUT)?, ..Module::default() }, ..Merged::default() };
        let (values, imports, shared, pending, uninitialized, helpers) = Default::default();
        Ok(Self { libraries, symbols, can_import, merged, values, imports, shared, pending, uninitialized, helpers })
    }

    /// A function that no library has, which takes any arguments.
    pub(super) fn helper(&mut self, name: &'static str, declared: Declared, result: TypeId) -> ValueId {
        let Merged { module, declared: all, .. } = &mut self.merged;
        *self.helpers.entry((name, result)).or_insert_with(|| {
            let ty = module.types.intern(Type::Function { result, parameters: [].into(), is_variadic: true });
            let id = add_function(module, name, ty);
            all.insert(id, declared);
            module.functions[id].value
        })
    }

    /// Copies the functions with all that they need.
    pub(super) fn add_all(&mut self, shown: &[Shown]) -> Result<Initializers> {
        for &Shown { definition, .. } in shown {
            let entry = self.libraries[definition.library].entry_of(definition.function);
            let patch = entry
                .and_then(|entry| entry.state.patch_function)
                .map(|function| Definition { function, ..definition });
            [definition].into_iter().chain(patch).try_for_each(|each| self.add(each).map(drop))?;
        }
        let mut initializers = Initializers::default();
        while let Some(library) =
            self.merged.functions.keys().map(|each| each.library).filter(|each| !initializers.contains_key(each)).min()
        {
            let own = self.libraries[library].initializers().map(|function| self.add(Definition { library, function }));
            initializers.insert(library, own.collect::<Result<_>>()?);
        }
        Ok(initializers)
    }

    fn add(&mut self, definition: Definition) -> Result<FunctionId> {
        let id = self.function(definition, definition)?;
        loop {
            if let Some((definition, id)) = self.pending.pop() {
                self.merged.module.functions[id].body = self.body(definition)?;
            } else if let Some(id) = self.uninitialized.pop() {
                let (library, variable) = self.merged.variables[&id];
                let initializer = self.libraries[library].code.variables[variable].initializer;
                self.merged.module.globals[id].initializer =
                    initializer.map(|value| self.value(library, value)).transpose()?;
            } else {
                return Ok(id);
            }
        }
    }

    /// What a call of `named` from `caller` calls.
    pub(super) fn function(&mut self, named: Definition, caller: Definition) -> Result<FunctionId> {
        if let Some(&known) = self.merged.functions.get(&named) {
            return Ok(known);
        }
        let library = &self.libraries[named.library];
        let (symbol, function) = (library.symbol(named.function), &library.code.functions[named.function]);
        let declared = match symbol {
            _ if !function.body.blocks.is_empty() => None,
            "dx.break" => Some(Declared::Break),
            _ if symbol.starts_with("dx.op.") => Some(Declared::Operation(named)),
            _ if symbol.starts_with("llvm.") => None,
            _ => match self.symbols.find(symbol).or_else(|| self.imports.get(symbol).copied()) {
                Some(other) => {
                    self.check_signatures(named, other)?;
                    let id = self.function(other, caller)?;
                    return Ok(*self.merged.functions.entry(named).or_insert(id));
                }
                None if self.can_import => Some(Declared::Import(*self.imports.entry(symbol).or_insert(named))),
                None => return Err(self.symbols.missing(symbol, caller)),
            },
        };
        let ty = self.ty(named.library, function.ty);
        let id = add_function(&mut self.merged.module, super::symbols::plain_name(symbol), ty);
        self.merged.declared.extend(declared.map(|declared| (id, declared)));
        self.pending.extend((!function.body.blocks.is_empty()).then_some((named, id)));
        // What it points to may have to keep its type.
        for &passed in library.code.types.members(function.ty).iter().chain([&function.result]) {
            library.code.pointee(passed).map(|pointer| self.ty(named.library, pointer.0));
        }
        Ok(*self.merged.functions.entry(named).or_insert(id))
    }

    /// A mangled name has the names of structs, but not their members.
    fn check_signatures(&mut self, first: Definition, second: Definition) -> Result<()> {
        let [a, b] = [first, second].map(|Definition { library, function }| {
            let (code, function) = (self.libraries[library].code, &self.libraries[library].code.functions[function]);
            let passed = code.types.members(function.ty).iter().chain([&function.result]);
            passed
                .map(|&ty| (self.ty(library, ty), code.pointee(ty).map(|pointer| self.ty(library, pointer.0))))
                .collect::<Vec<_>>()
        });
        let [first_library, second_library] = [first, second].map(|each| &self.libraries[each.library]);
        if a != b {
            let name = describe(first_library.symbol(first.function));
            fail!("'{}' and '{}' differ in the types that they give {name}", first_library.name, second_library.name);
        }
        if second_library.entry_of(second.function).is_some() {
            fail!("'{}' calls the entry point {}", first_library.name, describe(first_library.symbol(first.function)));
        }
        Ok(())
    }

    /// Structs lose their names, so those of two libraries are equal if their members are.
    pub(super) fn ty(&mut self, library: usize, old: bitcode::TypeId) -> TypeId {
        if let Some(&known) = self.merged.types.get(&(library, old)) {
            return known;
        }
        let (code, objects) = (self.libraries[library].code, &self.libraries[library].objects);
        let mut members = || code.types.members(old).iter().map(|&member| self.ty(library, member)).collect();
        let new = match (code.types.get(old), code.type_name(old)) {
            (_, name) if name == "dx.types.Handle" || objects.contains(&old) => {
                Type::Pointer { address_space: 0, pointee: None }
            }
            (_, name @ ("dx.types.NodeHandle" | "dx.types.NodeRecordHandle" | "dx.types.HitObject")) => {
                Type::Target { name: self.merged.module.names.intern(name), types: [].into(), integers: [].into() }
            }
            (bitcode::Type::Void, _) => Type::Void,
            (bitcode::Type::Half, _) => Type::Half,
            (bitcode::Type::Float, _) => Type::Float,
            (bitcode::Type::Double, _) => Type::Double,
            (bitcode::Type::Label, _) => Type::Label,
            (bitcode::Type::Metadata, _) => Type::Metadata,
            (bitcode::Type::Integer { bits }, _) => Type::Integer(bits),
            (bitcode::Type::Opaque { .. }, _) => Type::Opaque { name: None },
            (bitcode::Type::Pointer { address_space, .. }, _) => Type::Pointer { address_space, pointee: None },
            (bitcode::Type::Struct { packed, .. }, _) => {
                Type::Struct { name: None, fields: members(), is_packed: packed }
            }
            (bitcode::Type::Function { result }, _) => {
                Type::Function { parameters: members(), result: self.ty(library, result), is_variadic: false }
            }
            (bitcode::Type::Array { element, length }, _) => {
                Type::Array { element: self.ty(library, element), count: length.into() }
            }
            (bitcode::Type::Vector { element, length }, _) => {
                Type::Vector { element: self.ty(library, element), count: length }
            }
        };
        let new = self.merged.module.types.intern(new);
        *self.merged.types.entry((library, old)).or_insert(new)
    }

    /// A parameter or a result is only reserved, and gets its kind with its definition.
    pub(super) fn value(&mut self, library: usize, old: read::ValueId) -> Result<ValueId> {
        if let Some(&known) = self.values.get(&(library, old)) {
            return Ok(known);
        }
        let (code, name) = (self.libraries[library].code, self.libraries[library].name);
        let ty = self.ty(library, code.type_of(old));
        let mut parts = || code.parts(old).iter().map(|&part| self.value(library, part)).collect::<Result<Vec<_>>>();
        let kind = match code.values[old].kind {
            Old::Parameter | Old::Result(_) | Old::Undefined => ValueKind::Undefined,
            Old::Null => ValueKind::Zero,
            Old::Integer(number) => match self.merged.module.types[ty] {
                Type::Integer(bits @ ..64) => ValueKind::Integer((number as u64 & ((1 << bits) - 1)).into()),
                _ => ValueKind::Integer((number as u64).into()),
            },
            Old::Float(bits) => ValueKind::Float(bits),
            Old::Data(ref data) => ValueKind::Data(data.clone()),
            Old::Aggregate(_) => parts().map(|parts| ValueKind::Aggregate(self.merged.module.operands.add(&parts)))?,
            Old::Expression(operation, operands) => {
                let parts = parts()?;
                let operation = self.operation(library, operation, code.type_of(old), &code.operands[operands], &[])?;
                ValueKind::Expression(operation, self.merged.module.operands.add(&parts))
            }
            Old::Variable(_) if self.libraries[library].resources.contains_key(&old) => {
                fail!(
                    "'{name}' takes the address of the resource {}, which cannot be linked",
                    describe(code.name_of(old))
                )
            }
            Old::Variable(id) => return self.variable(library, id),
            Old::Function(_) | Old::Metadata(_) => fail!("'{name}' uses a function or metadata as a value"),
        };
        let new = self.merged.module.add_value(ty, kind);
        Ok(*self.values.entry((library, old)).or_insert(new))
    }

    fn variable(&mut self, library: usize, id: VariableId) -> Result<ValueId> {
        let (code, own_name) = (self.libraries[library].code, self.libraries[library].name);
        let old = &code.variables[id];
        let name = super::symbols::plain_name(code.name_of(old.value));
        let stem = name.split('.').next().unwrap_or(name);
        // Each library has split such a variable in its own way, so two cannot share one. DXC's cannot either.
        if old.address_space == SHARED_SPACE {
            let first = if old.linkage == "external" { *self.shared.entry(stem).or_insert(library) } else { library };
            if first != library {
                fail!(
                    "the groupshared variable '{stem}' is defined in both '{}' and '{own_name}'",
                    self.libraries[first].name
                );
            }
        } else if old.initializer.is_none() {
            fail!("'{own_name}' uses the variable '{stem}', but does not define it");
        }
        let (pointer, ty) = (self.ty(library, code.type_of(old.value)), self.ty(library, old.ty));
        let module = &mut self.merged.module;
        let value = module.add_value(pointer, ValueKind::Global(module.globals.next_id()));
        module.values[value].name = Some(module.names.intern(stem));
        let (linkage, is_constant, attachments) = (Linkage::Internal, old.is_constant, List::EMPTY);
        let new = module.globals.push(Global {
            value,
            ty,
            initializer: None,
            linkage,
            is_constant,
            alignment: 0,
            attributes: None,
            attachments,
        });
        self.merged.variables.insert(new, (library, id));
        self.uninitialized.push(new);
        Ok(*self.values.entry((library, old.value)).or_insert(value))
    }
}

fn add_function(module: &mut Module, name: &str, ty: TypeId) -> FunctionId {
    let value = module.add_value(TypeId::POINTER, ValueKind::Function(module.functions.next_id()));
    module.values[value].name = Some(module.names.intern(name));
    let (linkage, attachments, body) = (Linkage::External, List::EMPTY, Body::default());
    module.functions.push(Function { value, ty, linkage, is_hidden: false, attributes: None, attachments, body })
}
