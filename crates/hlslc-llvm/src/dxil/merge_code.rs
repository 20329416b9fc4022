//! Copies a function's body. A load from a resource's global becomes a call that names the resource, and memory that
//! holds hit objects, which have no bytes, is reached by calls too.

use hlslc_base::List;
use hlslc_bitcode::read::{self, Operation as Old, ValueKind as OldKind};
use hlslc_bitcode::{self as bitcode};
use hlslc_dxil_tools::Node;

use super::merge::{Declared, Merger};
use super::symbols::{Definition, plain_name};
use crate::model::{
    AtomicOperator, Attachment, BinaryOperator, Block, BlockId, Body, Cast, Flags, Instruction, Metadata, Operation,
    Predicate, TypeId, ValueId, ValueKind,
};
use crate::{Error, Result};

/// Far above what compilers write. It ends a walk along a cycle.
const MOST_STEPS: usize = 64;

enum Objects {
    /// By its position in its library.
    Resource(usize),
    /// The result of an `alloca`.
    Hits(read::ValueId),
}

/// Where a pointer into memory that holds objects points.
struct Element {
    objects: Objects,
    /// Each index, with the number of objects that a step of it passes.
    path: Vec<(read::ValueId, u32)>,
    is_non_uniform: bool,
}

struct Copier<'a, 'b> {
    merger: &'b mut Merger<'a>,
    definition: Definition,
    code: &'a read::Module,
    old: &'a read::Body,
    body: Body,
}

impl Merger<'_> {
    pub(super) fn body(&mut self, definition: Definition) -> Result<Body> {
        let code = self.libraries[definition.library].code;
        let old = &code.functions[definition.function].body;
        let mut copier = Copier { merger: self, definition, code, old, body: Body::default() };
        for (position, &parameter) in (0..).zip(&old.parameters) {
            let parameter = copier.value(parameter)?;
            copier.merger.merged.module.values[parameter].kind = ValueKind::Parameter(position);
            copier.body.parameters.push(parameter);
        }
        for block in &old.blocks {
            let start = copier.body.instructions.len();
            old.instructions[block.range.clone()].iter().try_for_each(|instruction| copier.instruction(instruction))?;
            copier.body.blocks.push(Block { range: start..copier.body.instructions.len() });
        }
        Ok(copier.body)
    }

    /// `ty` is that of the result.
    pub(super) fn operation(
        &mut self,
        library: usize,
        old: Old,
        ty: bitcode::TypeId,
        operands: &[read::ValueId],
        path: &[u32],
    ) -> Result<Operation> {
        let code = self.libraries[library].code;
        let mut pointee = |pointer| self.ty(library, code.pointee(pointer).map_or(pointer, |pointer| pointer.0));
        let unknown = || Error::new("an operation is of an unknown kind");
        Ok(match old {
            Old::Alloca { .. } => Operation::Alloca { ty: pointee(ty) },
            Old::ElementPointer { .. } => Operation::ElementPointer { source: pointee(code.type_of(operands[0])) },
            Old::Binary { operator, .. } => Operation::Binary(
                BinaryOperator::from_number(operator as u64, code.types.scalar(ty).is_float()).ok_or_else(unknown)?,
            ),
            Old::Compare { predicate, .. } => Operation::Compare(Predicate(predicate)),
            Old::Cast(number) => Operation::Cast(*Cast::ALL.get(usize::from(number)).ok_or_else(unknown)?),
            Old::Atomic { operator, .. } => {
                Operation::Atomic(*AtomicOperator::ALL.get(usize::from(operator)).ok_or_else(unknown)?)
            }
            Old::ExtractValue => Operation::ExtractValue(self.merged.module.indices.add(path)),
            Old::InsertValue => Operation::InsertValue(self.merged.module.indices.add(path)),
            Old::Select => Operation::Select,
            Old::ExtractElement => Operation::ExtractElement,
            Old::InsertElement => Operation::InsertElement,
            Old::ShuffleVector => Operation::ShuffleVector,
            Old::Call { .. } => Operation::Call { attributes: None },
            Old::Load { .. } => Operation::Load { alignment: 0 },
            Old::Store { .. } => Operation::Store { alignment: 0 },
            Old::CompareExchange { .. } => Operation::CompareExchange,
            Old::Fence(_) => Operation::Fence,
            Old::Phi => Operation::Phi,
            Old::Branch => Operation::Branch,
            Old::Switch => Operation::Switch,
            Old::Return => Operation::Return,
            Old::Unreachable => Operation::Unreachable,
        })
    }
}

impl Copier<'_, '_> {
    fn instruction(&mut self, old: &read::Instruction) -> Result<()> {
        let (code, library) = (self.code, self.definition.library);
        let (operands, numbers) = (&code.operands[old.operands], &code.numbers[old.numbers]);
        let is_call = matches!(old.operation, Old::Call { .. });
        let callee = operands.first().filter(|_| is_call).map_or("", |&callee| code.name_of(callee));
        let is_note =
            ["llvm.dbg.", "llvm.lifetime.", "llvm.donothing", "dx.noop"].iter().any(|start| callee.starts_with(start));
        if let Some(variable) = old.result.filter(|_| self.makes_hits(old)) {
            let (count, variable) = (self.word(self.flat_length(code.types.part(old.ty, 0))), self.value(variable)?);
            let maker = self.merger.helper("dx.hits", Declared::Hits, self.merger.merged.module.type_of(variable));
            self.add_call(&[maker, count], Some(variable));
            return Ok(());
        }
        if is_note && old.result.is_none() || old.result.is_some_and(|result| self.element(result).is_some()) {
            return Ok(());
        }
        let result = old.result.map(|result| self.value(result)).transpose()?;
        match (old.operation, operands.first().and_then(|&first| self.element(first))) {
            (Old::Load { .. }, Some(element)) => return self.access(element, old.ty, None, result),
            (Old::Store { .. }, Some(element @ Element { objects: Objects::Hits(_), .. })) => {
                let hit = self.value(operands[1])?;
                return self.access(element, code.type_of(operands[1]), Some(hit), None);
            }
            _ => {}
        }
        let mut new_operands = Vec::new();
        for &operand in operands {
            new_operands.push(match (code.function(operand), self.element(operand)) {
                (Some(function), _) if is_call && new_operands.is_empty() => {
                    let id = self.merger.function(Definition { library, function }, self.definition)?;
                    self.merger.merged.module.functions[id].value
                }
                (_, Some(element @ Element { objects: Objects::Resource(_), .. })) if is_call => {
                    self.copy_of_resource(element, code.type_of(operand))?
                }
                (_, Some(_)) => return Err(self.failure("it takes the address of a resource or a hit object")),
                _ if matches!(old.operation, Old::Alloca { .. }) && code.integer(operand) == Some(1) => continue,
                _ => self.value(operand)?,
            });
        }
        let operation = self.merger.operation(library, old.operation, old.ty, operands, numbers)?;
        let is_fast = match old.operation {
            Old::Binary { flags, .. } | Old::Compare { flags, .. } => flags & 1 != 0,
            _ => self.attached(old, "dx.precise").is_none(),
        };
        let (attachments, merged) = (self.hints(old), &mut self.merger.merged);
        let has_targets = old.operation.is_terminator() || old.operation == Old::Phi;
        let new = Instruction {
            flags: Flags { is_fast, is_volatile: false },
            targets: merged
                .module
                .targets
                .collect(numbers.iter().filter(|_| has_targets).map(|&block| BlockId::new(block as usize))),
            attachments,
            ..Instruction::new(operation, merged.module.operands.add(&new_operands))
        };
        if let (Old::ExtractValue, &[index]) = (old.operation, numbers)
            && index as usize + 1 == code.types.members(code.type_of(operands[0])).len()
        {
            merged.with_status.insert(new_operands[0]);
        }
        self.add(new, result);
        Ok(())
    }

    fn add(&mut self, instruction: Instruction, result: Option<ValueId>) {
        let id = self.body.instructions.push(Instruction { result, ..instruction });
        if let Some(result) = result {
            self.merger.merged.module.values[result].kind = ValueKind::Result(id);
        }
    }

    fn add_call(&mut self, operands: &[ValueId], result: Option<ValueId>) {
        let operands = self.merger.merged.module.operands.add(operands);
        self.add(Instruction::new(Operation::Call { attributes: None }, operands), result);
    }

    fn makes_hits(&self, instruction: &read::Instruction) -> bool {
        let element = |&ty: &_| match self.code.types.get(ty) {
            bitcode::Type::Pointer { pointee: part, .. } | bitcode::Type::Array { element: part, .. } => Some(part),
            _ => None,
        };
        matches!(instruction.operation, Old::Alloca { .. })
            && std::iter::successors(Some(instruction.ty), element).any(|ty| self.is_hit(ty))
    }

    fn is_hit(&self, ty: bitcode::TypeId) -> bool {
        self.code.type_name(ty) == "dx.types.HitObject"
    }

    fn value(&mut self, old: read::ValueId) -> Result<ValueId> {
        self.merger.value(self.definition.library, old)
    }

    /// `None` unless `pointer` leads into the global of a resource, or a variable for hit objects.
    fn element(&self, mut pointer: read::ValueId) -> Option<Element> {
        let (code, resources) = (self.code, &self.merger.libraries[self.definition.library].resources);
        let (mut path, mut is_non_uniform) = (Vec::new(), false);
        code.pointee(code.type_of(pointer))?;
        for _ in 0..MOST_STEPS {
            let (operation, operands) = match code.values[pointer].kind {
                OldKind::Expression(operation, operands) => (operation, &code.operands[operands]),
                OldKind::Result(position) => {
                    let instruction = self.old.instructions.get(position)?;
                    if self.makes_hits(instruction) {
                        return Some(Element { objects: Objects::Hits(pointer), path, is_non_uniform });
                    }
                    is_non_uniform |= self.attached(instruction, "dx.nonuniform").is_some();
                    (instruction.operation, &code.operands[instruction.operands])
                }
                _ => {
                    return Some(Element {
                        objects: Objects::Resource(*resources.get(&pointer)?),
                        path,
                        is_non_uniform,
                    });
                }
            };
            let (Old::ElementPointer { .. } | Old::BITCAST, [base, indices @ ..]) = (operation, operands) else {
                return None;
            };
            let mut ty = code.type_of(*base);
            for &index in indices {
                ty = match code.types.get(ty) {
                    bitcode::Type::Pointer { pointee: part, .. } | bitcode::Type::Array { element: part, .. } => part,
                    _ => return None,
                };
                path.push((index, self.flat_length(ty)));
            }
            pointer = *base;
        }
        None
    }

    fn flat_length(&self, ty: bitcode::TypeId) -> u32 {
        match self.code.types.get(ty) {
            bitcode::Type::Array { element, length } => length.wrapping_mul(self.flat_length(element)),
            _ => 1,
        }
    }

    fn access(
        &mut self,
        element: Element,
        ty: bitcode::TypeId,
        stored: Option<ValueId>,
        result: Option<ValueId>,
    ) -> Result<()> {
        let library = self.definition.library;
        let mut operands = match element.objects {
            Objects::Resource(position) if self.merger.ty(library, ty) == TypeId::POINTER => {
                let mentions = &mut self.merger.merged.mentions;
                let number = mentions.iter().position(|&each| each == (library, position)).unwrap_or_else(|| {
                    mentions.push((library, position));
                    mentions.len() - 1
                });
                let maker = self.merger.helper("dx.op.createHandleForLib", Declared::Resource, TypeId::POINTER);
                vec![maker, self.word(number as u32), self.word(element.is_non_uniform.into())]
            }
            Objects::Hits(variable) if self.is_hit(ty) => {
                let result = result.map_or(TypeId::VOID, |hit| self.merger.merged.module.type_of(hit));
                vec![self.merger.helper("dx.hits", Declared::Hits, result), self.value(variable)?]
            }
            _ => return Err(self.failure("it passes a whole array of resources or hit objects")),
        };
        for (index, stride) in element.path {
            operands.extend([self.value(index)?, self.word(stride)]);
        }
        operands.extend(stored);
        self.add_call(&operands, result);
        Ok(())
    }

    /// A function takes a resource by its address, so it gets that of a variable.
    fn copy_of_resource(&mut self, element: Element, pointer: bitcode::TypeId) -> Result<ValueId> {
        let module = &mut self.merger.merged.module;
        let [resource, variable] = [(); 2].map(|()| module.add_value(TypeId::POINTER, ValueKind::Undefined));
        let operands = module.operands.add(&[variable, resource]);
        self.access(element, self.code.types.part(pointer, 0), None, Some(resource))?;
        self.add(Instruction::new(Operation::Alloca { ty: TypeId::POINTER }, List::EMPTY), Some(variable));
        self.add(Instruction::new(Operation::Store { alignment: 0 }, operands), None);
        Ok(variable)
    }

    fn word(&mut self, word: u32) -> ValueId {
        self.merger.merged.module.add_value(TypeId::I32, ValueKind::Integer(word.into()))
    }

    fn attached(&self, instruction: &read::Instruction, kind: &str) -> Option<bitcode::MetadataId> {
        instruction.attachments.iter().find(|each| self.code.names.text(each.0) == kind).map(|each| each.1)
    }

    /// `[branch]`, `[flatten]` and `[loop]`, as Clang writes them. A library's loops are unrolled already.
    fn hints(&mut self, old: &read::Instruction) -> List<Attachment> {
        let code = self.code;
        let [branch, repetition] =
            ["dx.controlflow.hints", "llvm.loop"].map(|kind| Node::new(code, self.attached(old, kind), "").ok());
        let choice = branch.and_then(|node| (0..node.len()).find_map(|at| node.word(at).ok()));
        let is_rolled = |each: Node| each.text(0) == Ok("llvm.loop.unroll.disable");
        let is_rolled = repetition.is_some_and(|node| node.nodes("").flatten().any(is_rolled));
        let mut list = Vec::new();
        if let Some(choice) = choice.map(|choice| self.word(choice)) {
            let module = &mut self.merger.merged.module;
            let items = [Metadata::Text(b"hlsl.controlflow.hint"[..].into()), Metadata::Value(choice)];
            let node = Metadata::Node(items.map(|item| Some(module.metadata.push(item))).into());
            list.push(Attachment {
                kind: module.names.intern("hlsl.controlflow.hint"),
                node: module.metadata.push(node),
            });
        }
        let module = &mut self.merger.merged.module;
        if is_rolled {
            let text = module.metadata.push(Metadata::Text(b"llvm.loop.unroll.disable"[..].into()));
            let property = module.metadata.push(Metadata::Node([Some(text)].into()));
            let node = module.metadata.push(Metadata::Node([Some(module.metadata.next_id()), Some(property)].into()));
            list.push(Attachment { kind: module.names.intern("llvm.loop"), node });
        }
        module.attachments.add(&list)
    }

    fn failure(&self, reason: &str) -> Error {
        let library = &self.merger.libraries[self.definition.library];
        let name = plain_name(library.symbol(self.definition.function));
        Error::new(format!("'{name}' in '{}' cannot be linked: {reason}", library.name))
    }
}
