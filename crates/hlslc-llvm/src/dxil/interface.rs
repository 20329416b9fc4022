//! Declares what the result shares with the application and with other libraries.

use hlslc_base::{HashMap, HashSet, Span, Target};
use hlslc_bitcode::dx::Opcode;
use hlslc_dxil::opcodes::SYSTEM_VALUES;
use hlslc_dxil_tools::shader::Entry;
use hlslc_interface::{Scalar, Type, TypeId};
use hlslc_ir::{self as ir, Storage};

use super::conventions::{Callee, Linker, Passed, Start, Statics};
use super::library::Library;
use super::memory_types::MemoryTypes;
use super::merge::{Declared, Initializers, Merged, SHARED_SPACE};
use super::symbols::{Definition, Shown, describe};
use super::{entry, in_library, resources};
use crate::import::Root;
use crate::model::{self, FunctionId, GlobalId, Instruction, Operation, ValueId, ValueKind};
use crate::{Error, Result};

struct Declarer<'a> {
    libraries: &'a [Library<'a>],
    merged: &'a Merged,
    /// The library of each function that has a body.
    homes: HashMap<FunctionId, usize>,
    types: MemoryTypes,
    module: ir::Module,
    roots: Vec<Root>,
    linker: Linker,
}

pub(super) fn declare(
    libraries: &[Library],
    merged: &Merged,
    shown: &[Shown],
    mut initializers: Initializers,
    target: Target,
) -> Result<(ir::Module, Vec<Root>, Linker)> {
    let mut module = ir::Module::new(target);
    let statics =
        |position| Statics { initializers: initializers.remove(&position).unwrap_or_default(), ..Statics::default() };
    let linker = Linker {
        resources: resources::declare(libraries, &merged.mentions, &mut module)?,
        statics: (0..libraries.len()).map(statics).collect(),
        with_status: merged.with_status.clone(),
        ..Linker::default()
    };
    let has_body =
        |each: &(&Definition, _)| !libraries[each.0.library].code.functions[each.0.function].body.blocks.is_empty();
    let homes = merged.functions.iter().filter(has_body).map(|(definition, &id)| (id, definition.library)).collect();
    let types = MemoryTypes::new(target.native_16bit);
    let mut declarer = Declarer { libraries, merged, homes, types, module, roots: Vec::new(), linker };
    declarer.callees()?;
    for each in shown {
        match libraries[each.definition.library].entry_of(each.definition.function) {
            Some(entry) => declarer.entry(each, entry)?,
            None => declarer.export(each)?,
        }
    }
    declarer.globals()?;
    Ok((declarer.module, declarer.roots, declarer.linker))
}

impl<'a> Declarer<'a> {
    fn callees(&mut self) -> Result<()> {
        for id in self.merged.module.functions.ids() {
            let callee = match self.merged.declared.get(&id) {
                None => continue,
                Some(Declared::Resource) => Callee::Resource,
                Some(Declared::Hits) => Callee::Hits,
                Some(Declared::Break) => Callee::Break,
                Some(&Declared::Operation(definition)) => {
                    self.pointees(definition).map_err(in_library(self.libraries[definition.library].name))?;
                    Callee::Operation
                }
                Some(&Declared::Import(definition)) => {
                    let symbol = self.libraries[definition.library].symbol(definition.function);
                    let linkage = self.linkage(definition, symbol).map_err(|cause| {
                        Error::new(format!(
                            "no library defines {}, and it cannot be imported: {cause}",
                            describe(symbol)
                        ))
                    })?;
                    Callee::Import(self.module.imports.push(linkage))
                }
            };
            self.linker.callees.insert(id, callee);
        }
        let all = self.merged.module.functions.values().flat_map(|function| function.body.instructions.values());
        for (opcode, operands, result) in all.filter_map(|each| self.operation(each)).collect::<Vec<_>>() {
            let number =
                |position: usize| operands.get(position).and_then(|&operand| self.merged.module.integer(operand));
            if let (Opcode::AllocateRayQuery | Opcode::AllocateRayQuery2, Some(flags), Some(result)) =
                (opcode, number(0), result)
            {
                let allows_micromaps = number(1).is_some_and(|more| more & 1 != 0);
                self.linker.queries.push((result, Type::RayQuery { flags: flags as u32, allows_micromaps }));
            }
        }
        Ok(())
    }

    /// Of a call of a `dx.op`: the operands after the opcode, and the result.
    fn operation(&self, instruction: &Instruction) -> Option<(Opcode, &'a [ValueId], Option<ValueId>)> {
        let source = &self.merged.module;
        let (Operation::Call { .. }, [callee, number, operands @ ..]) =
            (instruction.operation, &source.operands[instruction.operands])
        else {
            return None;
        };
        let Declared::Operation(_) = self.merged.declared.get(&source.as_function(*callee)?)? else { return None };
        Some((Opcode::from_number(source.integer(*number)? as i64)?, operands, instruction.result))
    }

    /// Notes what a function's parameters and result point to, and returns the parameters'.
    fn pointees(&mut self, definition: Definition) -> Result<Vec<TypeId>, String> {
        let (library, id) = (&self.libraries[definition.library], self.merged.functions[&definition]);
        let (function, mut parameters) = (&library.code.functions[definition.function], Vec::new());
        let passed =
            library.code.types.members(function.ty).iter().enumerate().map(|(position, &ty)| (Some(position), ty));
        for (position, ty) in passed.chain([(None, function.result)]) {
            let Some((pointee, _)) = library.code.pointee(ty) else { continue };
            let ty = self.types.of(library, pointee, &mut self.module.types)?.0;
            self.linker
                .pointees
                .insert((id, position), Passed { llvm: self.merged.types[&(definition.library, pointee)], ty });
            parameters.extend(position.map(|_| ty));
        }
        Ok(parameters)
    }

    fn linkage(&mut self, definition: Definition, symbol: &str) -> Result<hlslc_interface::Linkage, String> {
        self.pointees(definition)?;
        self.types.linkage(&self.libraries[definition.library], definition.function, symbol, &mut self.module.types)
    }

    fn export(&mut self, Shown { definition, symbol }: &Shown) -> Result<()> {
        let linkage = self.linkage(*definition, symbol).map_err(|cause| {
            Error::new(format!("{} cannot be exported, as {cause}; leave it out with -exports", describe(symbol)))
        })?;
        let parameters = linkage.parameters.iter().map(|each| each.0).collect();
        let function =
            self.add_root(*definition, None, Root { name: symbol.clone(), parameters, result: linkage.result.0 });
        self.module.exports.push(ir::Export { linkage, function });
        Ok(())
    }

    fn entry(&mut self, Shown { definition, symbol }: &Shown, entry: &Entry) -> Result<()> {
        let (library, position) = (&self.libraries[definition.library], self.module.entries.len());
        let patch = entry.state.patch_function.map(|function| Definition { function, ..*definition });
        let mut pointees = self.pointees(*definition).map_err(in_library(library.name))?;
        let mut used = Vec::new();
        for function in self.reached(patch.iter().chain([definition]).map(|each| self.merged.functions[each])) {
            for instruction in self.merged.module.functions[function].body.instructions.values() {
                let Some((opcode, ..)) = self.operation(instruction) else { continue };
                used.extend(SYSTEM_VALUES.iter().find(|row| row.1 == opcode).map(|row| row.0));
                if opcode == Opcode::GetMeshPayload && pointees.is_empty() {
                    let callee = self.merged.module.as_function(self.merged.module.operands[instruction.operands][0]);
                    pointees.extend(
                        callee.and_then(|callee| self.linker.pointees.get(&(callee, None))).map(|each| each.ty),
                    );
                }
            }
        }
        if entry.stage == hlslc_base::Stage::Mesh && pointees.is_empty() && entry.state.payload_size > 0 {
            let unit = if entry.state.payload_size.is_multiple_of(4) { Scalar::U32 } else { Scalar::U16 };
            pointees.push(self.module.types.array(TypeId::scalar(unit), entry.state.payload_size / unit.size()));
        }
        let name = super::symbols::plain_name(symbol);
        let (point, elements) =
            entry::read(library, entry, name, &pointees, &used, &mut self.module).map_err(in_library(library.name))?;
        let root = |name: &str| Root { name: name.into(), parameters: Vec::new(), result: TypeId::VOID };
        let function = self.add_root(*definition, Some(position), root(symbol));
        let patch_constant_function =
            patch.map(|patch| self.add_root(patch, Some(position), root(library.symbol(patch.function))));
        self.module.entries.push(ir::Entry { point, function, patch_constant_function });
        self.linker.elements.push(elements);
        Ok(())
    }

    fn add_root(&mut self, definition: Definition, entry: Option<usize>, root: Root) -> ir::FunctionId {
        let (function, own) = (self.merged.functions[&definition], &self.libraries[definition.library]);
        let (mut libraries, mut starts) = (Vec::new(), vec![function]);
        while !starts.is_empty() {
            for library in self.reached(std::mem::take(&mut starts)).into_iter().map(|each| self.homes[&each]) {
                if !libraries.contains(&library) {
                    libraries.push(library);
                    starts.extend(&self.linker.statics[library].initializers);
                }
            }
        }
        // What a library needs comes before it, as far as calls tell.
        let has_inlined = own.inlines_initializers() && own.entry_of(definition.function).is_some();
        let libraries = libraries.into_iter().rev().map(|each| (each, !has_inlined || each != definition.library));
        self.linker.starts.push(Start { function, entry, libraries: libraries.collect() });
        self.roots.push(root);
        ir::FunctionId::new(self.roots.len() - 1)
    }

    /// The functions with bodies that `starts` are or call, callers first.
    fn reached(&self, starts: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
        let (source, mut seen, mut next) = (&self.merged.module, HashSet::default(), 0);
        let mut is_new = |function: &FunctionId| self.homes.contains_key(function) && seen.insert(*function);
        let mut found: Vec<_> = starts.into_iter().filter(&mut is_new).collect();
        while let Some(&function) = found.get(next) {
            let firsts = source.functions[function]
                .body
                .instructions
                .values()
                .filter_map(|each| source.operands[each.operands].first());
            found.extend(firsts.filter_map(|&first| source.as_function(first)).filter(&mut is_new));
            next += 1;
        }
        found
    }

    /// Most globals are the importer's. Not so an amplification shader's payload, nor statics that outlive a call.
    fn globals(&mut self) -> Result<()> {
        let source = &self.merged.module;
        let all = source.functions.values().flat_map(|function| function.body.instructions.values());
        let dispatches = all.filter_map(|each| self.operation(each)).filter(|each| each.0 == Opcode::DispatchMesh);
        let payloads: HashSet<_> =
            dispatches.filter_map(|(_, operands, _)| global_behind(source, *operands.last()?)).collect();
        let has_exports = !self.module.exports.is_empty();
        for (id, global) in source.globals.iter() {
            let (position, variable) = self.merged.variables[&id];
            let (library, name) = (&self.libraries[position], source.name_of(global.value));
            let storage = match library.code.variables[variable].address_space {
                SHARED_SPACE if payloads.contains(&id) => Storage::Shared,
                0 if has_exports && !global.is_constant => Storage::Kept,
                _ => continue,
            };
            let ty = self.types.of(library, library.code.variables[variable].ty, &mut self.module.types);
            let ty = ty
                .map_err(|cause| {
                    Error::new(format!("the static '{name}' of '{}' cannot be in a library: {cause}", library.name))
                })?
                .0;
            let is_zero = |value: ValueId| {
                matches!(
                    source.values[value].kind,
                    ValueKind::Undefined | ValueKind::Zero | ValueKind::Integer(0) | ValueKind::Float(0)
                )
            };
            self.linker.statics[position]
                .nonzero
                .extend((storage == Storage::Kept && !global.initializer.is_none_or(is_zero)).then_some(id));
            let new = self.module.globals.push(ir::Global { name: name.into(), ty, storage, span: Span::NONE });
            self.linker.globals.insert(id, (new, Passed { llvm: global.ty, ty }));
        }
        for statics in self
            .linker
            .statics
            .iter_mut()
            .filter(|each| has_exports && each.initializers.len() + each.nonzero.len() > 0)
        {
            let flag =
                ir::Global { name: "initialized".into(), ty: TypeId::BOOL, storage: Storage::Kept, span: Span::NONE };
            statics.flag = Some(self.module.globals.push(flag));
        }
        Ok(())
    }
}

/// The global that a constant points into.
fn global_behind(source: &model::Module, pointer: ValueId) -> Option<GlobalId> {
    match source.values[pointer].kind {
        ValueKind::Expression(Operation::ElementPointer { .. }, operands) => {
            global_behind(source, *source.operands[operands].first()?)
        }
        _ => source.as_global(pointer),
    }
}
