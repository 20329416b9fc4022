//! A function's body.

use hlslc_base::List;
use hlslc_bitcode::codes::{block, instruction as code, symbol};
use hlslc_bitcode::read::Read;
use hlslc_bitcode::read::stream::{Entry, Fields};

use super::constants::{cast, compare};
use super::{Reader, field_or_zero, skip};
use crate::model::{
    AtomicOperator, Block, BlockId, Body, Bundle, Cast, Flags, Instruction, Metadata, Operation, Type, TypeId, ValueId,
    ValueKind,
};

/// The oldest flag for fast arithmetic, and `reassoc`.
const FAST: u64 = 1 | 1 << 7;
const CALL_HAS_FLAGS: u64 = 1 << 17;
/// In a bundle, it stands before metadata.
const BUNDLED_METADATA: u64 = 1 << 31;

const FOREIGN_INSTRUCTIONS: [(u32, &str); 5] = [
    (code::VARIADIC_ARGUMENT, "va_arg"),
    (code::INDIRECT_BRANCH, "indirectbr"),
    (code::CALL_AND_BRANCH, "callbr"),
    (code::CLEANUP_PAD, "cleanuppad"),
    (code::CATCH_SWITCH, "catchswitch"),
];

/// The instruction that is being read.
#[derive(Default)]
struct Parts {
    operands: Vec<ValueId>,
    targets: Vec<BlockId>,
    bundles: Vec<Bundle>,
    flags: Flags,
    block_count: u32,
    /// For each branch that follows an `invoke`, how many of the file's own instructions come before it.
    added_branches: Vec<usize>,
}

impl Parts {
    fn target(&mut self, fields: &mut Fields) -> Read<()> {
        match fields.word()? {
            block if block < self.block_count.min(u32::MAX - 1) => self.targets.push(BlockId::new(block as usize)),
            block => return Err(format!("there is no block {block}")),
        }
        Ok(())
    }
}

impl Reader<'_> {
    pub(super) fn body(&mut self) -> Read<()> {
        let id = self.bodies.pop_front().ok_or("a body belongs to no function")?;
        let (shared_values, shared_metadata) = (self.values.len(), self.metadata.len());
        self.values.check_all_defined()?;
        self.metadata.check_all_defined()?;
        let (mut body, mut parts, mut record, mut location) = (Body::default(), Parts::default(), Vec::new(), None);
        let parameters =
            self.module.types.signature(self.module.functions[id].ty).map_or(&[][..], |each| each.1).to_vec();
        self.stream.spend(parameters.len())?;
        body.parameters =
            (0..).zip(parameters).map(|(position, ty)| self.define(ty, ValueKind::Parameter(position))).collect();
        loop {
            match self.stream.next(&mut record)? {
                Entry::Block(block::CONSTANTS) => self.constants()?,
                Entry::Block(block::METADATA) => self.metadata_block()?,
                Entry::Block(block::SYMBOLS) => self.local_names(shared_values)?,
                Entry::Block(block::ATTACHMENTS) => self.attachments(id, &mut body, &parts.added_branches)?,
                Entry::Block(_) => self.stream.skip_block(),
                Entry::Record(code::BLOCK_COUNT) if parts.block_count == 0 => {
                    parts.block_count = Fields(&record).word()?
                }
                Entry::Record(code::BLOCK_ADDRESS_USERS | code::FIRST_DEBUG_RECORD..=code::LAST_DEBUG_RECORD) => {}
                Entry::Record(kind @ (code::LOCATION | code::SAME_LOCATION)) => {
                    if kind == code::LOCATION {
                        let mut fields = Fields(&record);
                        let (line, column, scope) =
                            (fields.word()?, fields.word()?, self.optional_node(fields.next()?));
                        location = Some(self.module.metadata.push(Metadata::Location { line, column, scope }));
                    }
                    let own_count = body.instructions.len() - parts.added_branches.len();
                    body.instructions
                        .values_mut()
                        .nth_back(usize::from(parts.added_branches.last() == Some(&own_count)))
                        .ok_or("a location belongs to no instruction")?
                        .location = location;
                }
                Entry::Record(code::BUNDLE) => self.bundle(&mut Fields(&record), &mut parts)?,
                Entry::Record(kind) => (self.add_instruction(kind, &mut Fields(&record), &mut parts, &mut body))
                    .map_err(|cause| format!("{cause}, in '{}'", self.module.function_name(id)))?,
                Entry::End => break,
            }
        }
        let end = body.blocks.values().next_back().map(|block| block.range.end);
        if body.blocks.len() != parts.block_count as usize || end != Some(body.instructions.len()) {
            return Err("a function does not have the blocks that it declares".into());
        }
        self.module.functions[id].body = body;
        self.values.forget_from(shared_values)?;
        self.metadata.forget_from(shared_metadata)
    }

    fn local_names(&mut self, first_local: usize) -> Read<()> {
        let mut record = Vec::new();
        while let Some(code) = self.stream.next_record(&mut record)? {
            let mut fields = Fields(&record);
            let number = fields.next()?;
            if code == symbol::VALUE && number >= first_local as u64 {
                let value = self.values.known(number).ok_or("a name belongs to no value")?;
                self.module.values[value].name = Some(self.module.names.intern(&fields.text()));
            }
        }
        Ok(())
    }

    /// It belongs to the next call.
    fn bundle(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<()> {
        let &tag = self.bundle_tags.get(fields.word()? as usize).ok_or("a bundle has an unknown tag")?;
        while !fields.is_empty() {
            if fields.0[0] == BUNDLED_METADATA {
                skip(fields, 1)?;
                self.metadata_operand(fields, parts)?;
            } else {
                self.typed(fields, parts)?;
            }
        }
        parts.bundles.push(Bundle { tag, operands: self.module.operands.collect(parts.operands.drain(..)) });
        Ok(())
    }

    fn add_instruction(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts, body: &mut Body) -> Read<()> {
        let (operation, ty) = self.instruction(kind, fields, parts)?;
        // Nothing unwinds in a shader, so an `invoke` is a call and then a branch.
        let normal_exit = if kind == code::INVOKE { parts.targets.pop() } else { None };
        self.push_instruction(operation, ty, parts, body);
        if let Some(exit) = normal_exit {
            parts.added_branches.push(body.instructions.len() - parts.added_branches.len());
            parts.targets.push(exit);
            self.push_instruction(Operation::Branch, TypeId::VOID, parts, body);
        }
        Ok(())
    }

    fn push_instruction(&mut self, operation: Operation, ty: TypeId, parts: &mut Parts, body: &mut Body) {
        let id = body.instructions.push(Instruction {
            flags: std::mem::take(&mut parts.flags),
            result: (ty != TypeId::VOID).then(|| self.define(ty, ValueKind::Result(body.instructions.next_id()))),
            targets: self.module.targets.collect(parts.targets.drain(..)),
            bundles: self.module.bundles.collect(parts.bundles.drain(..)),
            ..Instruction::new(operation, self.module.operands.collect(parts.operands.drain(..)))
        });
        if operation.is_terminator() {
            let start = body.blocks.values().next_back().map_or(0, |block| block.range.end);
            body.blocks.push(Block { range: start..id.index() + 1 });
        }
    }

    /// Returns the operation and the type of its result.
    fn instruction(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        let (operation, ty) = match kind {
            code::BINARY | code::COMPARE => {
                let (ty, ()) = (self.typed(fields, parts)?, self.operand(fields, parts)?);
                let number = fields.next()?;
                parts.flags.is_fast = self.has_floats(ty) && field_or_zero(fields, 0) & FAST != 0;
                return Ok(match kind {
                    code::BINARY => (self.binary(number, ty)?, ty),
                    _ => (compare(number)?, self.shaped_like(ty, TypeId::I1)),
                });
            }
            code::UNARY => (Operation::Negate, self.typed(fields, parts).and_then(|ty| skip(fields, 1).map(|()| ty))?),
            code::FREEZE => (Operation::Freeze, self.typed(fields, parts)?),
            code::CAST => {
                let (_, ty) = (self.typed(fields, parts)?, self.ty(fields.next()?)?);
                match cast(fields.next()?)? {
                    operation @ Operation::Cast(Cast::FpTrunc | Cast::FpExt) => (operation, ty),
                    // Other casts have other flags.
                    operation => return Ok((operation, ty)),
                }
            }
            code::SELECT => {
                let (ty, ..) = (self.typed(fields, parts)?, self.operand(fields, parts)?, self.typed(fields, parts)?);
                parts.operands.rotate_right(1);
                (Operation::Select, ty)
            }
            code::PHI => {
                let ty = self.ty(fields.next()?)?;
                while fields.0.len() > 1 {
                    parts.operands.push(self.value(self.absolute(fields.signed()? as u64)));
                    parts.target(fields)?;
                }
                (Operation::Phi, ty)
            }
            code::EXTRACT_VALUE..=code::INSERT_VALUE | code::EXTRACT_ELEMENT..=code::SHUFFLE_VECTOR => {
                return self.aggregate(kind, fields, parts);
            }
            code::RETURN | code::BRANCH | code::SWITCH => (self.terminator(kind, fields, parts)?, TypeId::VOID),
            code::UNREACHABLE | code::RESUME => (Operation::Unreachable, TypeId::VOID),
            code::LANDING_PAD => {
                let ty = self.ty(fields.next()?)?;
                parts.operands.push(self.module.add_value(ty, ValueKind::Undefined));
                return Ok((Operation::Freeze, ty));
            }
            code::CALL | code::INVOKE => return self.call(kind, fields, parts),
            _ => return self.memory(kind, fields, parts),
        };
        parts.flags.is_fast = self.has_floats(ty) && field_or_zero(fields, 0) & FAST != 0;
        Ok((operation, ty))
    }

    fn aggregate(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        let whole = self.typed(fields, parts)?;
        if let code::INSERT_ELEMENT | code::SHUFFLE_VECTOR = kind {
            self.operand(fields, parts)?;
        }
        let last = if kind == code::EXTRACT_VALUE { whole } else { self.typed(fields, parts)? };
        let lane = self.module.types.lanes(whole).0;
        Ok(match kind {
            code::EXTRACT_ELEMENT => (Operation::ExtractElement, lane),
            code::INSERT_ELEMENT => (Operation::InsertElement, whole),
            code::SHUFFLE_VECTOR => (Operation::ShuffleVector, self.shaped_like(last, lane)),
            _ => {
                let part = fields.0.iter().try_fold(whole, |ty, &index| self.module.types.part(ty, index));
                let part = part.filter(|_| !fields.is_empty()).ok_or("an index leads to no part of its aggregate")?;
                let path: List<u32> = self.module.indices.collect(fields.0.iter().map(|&index| index as u32));
                if kind == code::EXTRACT_VALUE {
                    (Operation::ExtractValue(path), part)
                } else {
                    (Operation::InsertValue(path), whole)
                }
            }
        })
    }

    fn terminator(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<Operation> {
        match kind {
            code::RETURN => {
                if !fields.is_empty() {
                    self.typed(fields, parts)?;
                }
                Ok(Operation::Return)
            }
            code::BRANCH => {
                parts.target(fields)?;
                if !fields.is_empty() {
                    parts.target(fields)?;
                    self.operand(fields, parts)?;
                }
                Ok(Operation::Branch)
            }
            _ => {
                self.ty(fields.next()?)?;
                self.operand(fields, parts)?;
                parts.target(fields)?;
                while let Some(case) = fields.optional() {
                    parts.operands.push(self.value(case));
                    parts.target(fields)?;
                }
                Ok(Operation::Switch)
            }
        }
    }

    fn memory(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        let (operation, ty) = match kind {
            code::ALLOCA => {
                let (ty, _, count) = (self.ty(fields.next()?)?, self.ty(fields.next()?)?, self.value(fields.next()?));
                parts.operands.extend((self.module.integer(count) != Some(1)).then_some(count));
                return Ok((Operation::Alloca { ty }, self.pointer_type(field_or_zero(fields, 1))));
            }
            code::ELEMENT_POINTER => {
                let (_flags, source) = (fields.next()?, self.ty(fields.next()?)?);
                let mut ty = self.typed(fields, parts)?;
                let pointer = self.module.types.lanes(ty).0;
                while !fields.is_empty() {
                    let index = self.typed(fields, parts)?;
                    ty = if ty == pointer { self.shaped_like(index, pointer) } else { ty };
                }
                return Ok((Operation::ElementPointer { source }, ty));
            }
            code::FENCE => return Ok((Operation::Fence, TypeId::VOID)),
            code::LOAD | code::ATOMIC_LOAD => {
                let (_, ty) = (self.typed(fields, parts)?, self.ty(fields.next()?)?);
                (Operation::Load { alignment: fields.alignment()? }, ty)
            }
            code::STORE | code::ATOMIC_STORE => {
                self.typed(fields, parts)?;
                self.typed(fields, parts)?;
                (Operation::Store { alignment: fields.alignment()? }, TypeId::VOID)
            }
            code::TYPED_ATOMIC => {
                let (_, ty) = (self.typed(fields, parts)?, self.typed(fields, parts)?);
                let &operator =
                    AtomicOperator::ALL.get(fields.word()? as usize).ok_or("an atomic operation is unknown")?;
                (Operation::Atomic(operator), ty)
            }
            code::COMPARE_EXCHANGE => {
                let (_, ty, ()) =
                    (self.typed(fields, parts)?, self.typed(fields, parts)?, self.operand(fields, parts)?);
                let pair = Type::Struct { name: None, fields: [ty, TypeId::I1].into(), is_packed: false };
                (Operation::CompareExchange, self.module.types.intern(pair))
            }
            _ => {
                return Err(match FOREIGN_INSTRUCTIONS.iter().find(|each| each.0 == kind) {
                    Some((_, name)) => format!("a shader cannot have the instruction '{name}'"),
                    None => format!("an instruction is of the unknown kind {kind}"),
                });
            }
        };
        parts.flags.is_volatile = fields.next()? != 0;
        Ok((operation, ty))
    }

    fn call(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        let attributes = self.attributes(fields.next()?)?;
        let convention = fields.next()?;
        if kind == code::INVOKE {
            parts.target(fields)?;
            skip(fields, 1)?;
        } else {
            parts.flags.is_fast = convention & CALL_HAS_FLAGS != 0 && fields.next()? & FAST != 0;
        }
        let (ty, _) = (self.ty(fields.next()?)?, self.typed(fields, parts)?);
        let (result, parameters) = self.module.types.signature(ty).ok_or("a call does not have a function's type")?;
        for position in 0..parameters.len() {
            let types = &self.module.types;
            match types.signature(ty).map(|(_, parameters)| &types[parameters[position]]) {
                Some(Type::Metadata) => self.metadata_operand(fields, parts)?,
                _ => self.operand(fields, parts)?,
            }
        }
        while !fields.is_empty() {
            self.typed(fields, parts)?;
        }
        Ok((Operation::Call { attributes }, result))
    }

    /// An operand counts back from the next value.
    fn absolute(&self, distance: u64) -> u64 {
        (self.values.len() as u32).wrapping_sub(distance as u32).into()
    }

    fn operand(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<()> {
        parts.operands.push(self.value(self.absolute(fields.next()?)));
        Ok(())
    }

    /// An operand that is followed by its type if it is not defined yet.
    fn typed(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<TypeId> {
        let number = self.absolute(fields.next()?);
        parts.operands.push(self.value(number));
        match self.values.known(number) {
            Some(value) => Ok(self.module.type_of(value)),
            None => self.ty(fields.next()?),
        }
    }

    fn metadata_operand(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<()> {
        let (ty, node) = (self.module.types.intern(Type::Metadata), self.node(self.absolute(fields.next()?)));
        parts.operands.push(self.module.add_value(ty, ValueKind::Metadata(node)));
        Ok(())
    }
}
