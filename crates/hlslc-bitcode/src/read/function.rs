//! A function's body.

use hlslc_base::HashSet;

use super::stream::{Entry, Fields};
use super::{Block, Body, Instruction, Operation, Ordering, Read, Reader, Value, ValueId, ValueKind};
use crate::codes::{block, instruction as code};
use crate::{Type, TypeId};

const LAST_ATOMIC_OPERATOR: u64 = 10;
const TAIL_CALL: u64 = 1;
const HAS_FUNCTION_TYPE: u64 = 1 << 15;
const HAS_ALLOCATED_TYPE: u64 = 1 << 6;

/// The instruction that is being read.
struct Parts {
    operands: Vec<ValueId>,
    numbers: Vec<u32>,
    block_count: u32,
    function_result: TypeId,
}

impl Parts {
    fn block(&mut self, fields: &mut Fields) -> Read<()> {
        let block = fields.word()?;
        self.numbers.push(block);
        if block < self.block_count { Ok(()) } else { Err(format!("there is no block {block}")) }
    }
}

impl Reader<'_> {
    pub(super) fn body(&mut self) -> Read<()> {
        let id = self.numbering.bodies.pop_front().ok_or("a body belongs to no function")?;
        self.check_all_defined()?;
        let (shared_values, first_metadata) = (self.numbering.values.len(), self.module.metadata.len());
        let shared_metadata = self.numbering.local_metadata.map_or(first_metadata, |local| local.0);
        self.numbering.local_metadata = Some((shared_metadata, first_metadata));

        let (mut body, function) = (Body::default(), &self.module.functions[id]);
        let mut parts =
            Parts { operands: Vec::new(), numbers: Vec::new(), block_count: 0, function_result: function.result };
        let parameters = self.module.types.members(function.ty).to_vec();
        self.stream.spend(parameters.len())?;
        for ty in parameters {
            body.parameters.push(self.define(ty, ValueKind::Parameter)?);
        }
        let (mut record, mut location, mut names) = (Vec::new(), None, HashSet::default());
        loop {
            match self.stream.next(&mut record)? {
                Entry::Block(block::CONSTANTS) => self.constants()?,
                Entry::Block(block::METADATA) => self.metadata()?,
                Entry::Block(block::SYMBOLS) => self.symbols(&mut names, &mut body.blocks)?,
                Entry::Block(block::ATTACHMENTS) => self.attachments(&mut body)?,
                Entry::Block(_) => self.stream.skip_block(),
                Entry::Record(code::BLOCK_COUNT) if parts.block_count == 0 => {
                    parts.block_count = Fields(&record).word()?;
                }
                Entry::Record(kind @ (code::LOCATION | code::SAME_LOCATION)) => {
                    if kind == code::LOCATION {
                        location = Some(self.location(&record)?);
                    }
                    let last = body.instructions.last_mut().ok_or("a location belongs to no instruction")?;
                    last.attachments.extend(location.map(|node| (self.module.names.intern("dbg"), node)));
                }
                Entry::Record(kind) => self.add_instruction(kind, Fields(&record), &mut parts, &mut body)?,
                Entry::End => break,
            }
        }
        let end = body.blocks.last().map(|block| block.range.end);
        if body.blocks.len() != parts.block_count as usize || end != Some(body.instructions.len()) {
            return Err("a function does not have the blocks that it declares".into());
        }
        self.check_all_defined()?;
        self.numbering.values.truncate(shared_values);
        self.module.functions[id].body = body;
        Ok(())
    }

    fn add_instruction(&mut self, kind: u32, mut fields: Fields, parts: &mut Parts, body: &mut Body) -> Read<()> {
        parts.operands.clear();
        parts.numbers.clear();
        let ((operation, ty), position) = (self.instruction(kind, &mut fields, parts)?, body.instructions.len());
        body.instructions.push(Instruction {
            operation,
            ty,
            result: (ty != TypeId::VOID).then(|| self.define(ty, ValueKind::Result(position))).transpose()?,
            operands: self.module.operands.add(&parts.operands),
            numbers: self.module.numbers.add(&parts.numbers),
            block: body.blocks.len() as u32,
            attachments: Vec::new(),
        });
        if operation.is_terminator() {
            let start = body.blocks.last().map_or(0, |block| block.range.end);
            body.blocks.push(Block { range: start..position + 1, name: None });
        }
        Ok(())
    }

    /// Returns the operation and the type of its result.
    fn instruction(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        Ok(match kind {
            code::BINARY => {
                let ty = self.typed(fields, parts)?;
                self.operand(fields, parts, ty)?;
                (self.binary(fields.next()?, fields.optional(), ty)?, ty)
            }
            code::COMPARE => {
                let ty = self.typed(fields, parts)?;
                self.operand(fields, parts, ty)?;
                self.compare(fields.next()?, fields.optional(), parts.operands[0])?
            }
            code::CAST => {
                self.typed(fields, parts)?;
                let ty = self.ty(fields.next()?)?;
                (self.cast(fields.next()?, parts.operands[0], ty)?, ty)
            }
            code::SELECT => {
                let ty = self.typed(fields, parts)?;
                self.operand(fields, parts, ty)?;
                let condition = self.typed(fields, parts)?;
                if self.module.types.scalar(condition) != TypeId::I1 {
                    return Err("a condition is not an i1".into());
                }
                parts.operands.rotate_right(1);
                (Operation::Select, ty)
            }
            code::EXTRACT_VALUE => {
                let ty = self.typed(fields, parts)?;
                (Operation::ExtractValue, self.path(ty, fields, parts)?)
            }
            code::INSERT_VALUE => {
                let (ty, _) = (self.typed(fields, parts)?, self.typed(fields, parts)?);
                let part = self.path(ty, fields, parts)?;
                self.expect(parts.operands[1], part)?;
                (Operation::InsertValue, ty)
            }
            code::EXTRACT_ELEMENT => {
                self.typed(fields, parts)?;
                self.typed(fields, parts)?;
                (Operation::ExtractElement, self.lane_type(parts.operands[0], parts.operands[1])?)
            }
            code::INSERT_ELEMENT => {
                let ty = self.typed(fields, parts)?;
                self.operand(fields, parts, self.module.types.scalar(ty))?;
                self.typed(fields, parts)?;
                self.lane_type(parts.operands[0], parts.operands[2])?;
                (Operation::InsertElement, ty)
            }
            code::SHUFFLE_VECTOR => {
                let ty = self.typed(fields, parts)?;
                self.operand(fields, parts, ty)?;
                let mask = self.typed(fields, parts)?;
                let length = self.lanes(ty).and(self.lanes(mask)).ok_or("a shuffle needs vectors")?;
                (Operation::ShuffleVector, self.module.types.vector(self.module.types.scalar(ty), length))
            }
            code::CALL => self.call(fields, parts)?,
            code::PHI => {
                let ty = self.ty(fields.next()?)?;
                while !fields.is_empty() {
                    let number = self.absolute(fields.signed()? as u64);
                    parts.operands.push(self.value(number, ty)?);
                    parts.block(fields)?;
                }
                (Operation::Phi, ty)
            }
            code::RETURN | code::BRANCH | code::SWITCH => (self.terminator(kind, fields, parts)?, TypeId::VOID),
            code::UNREACHABLE => (Operation::Unreachable, TypeId::VOID),
            _ => self.memory(kind, fields, parts)?,
        })
    }

    fn terminator(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<Operation> {
        match kind {
            code::RETURN => {
                let ty = if fields.is_empty() { TypeId::VOID } else { self.typed(fields, parts)? };
                if ty != parts.function_result {
                    return Err("a function returns the wrong type".into());
                }
                Ok(Operation::Return)
            }
            code::BRANCH => {
                parts.block(fields)?;
                if !fields.is_empty() {
                    parts.block(fields)?;
                    self.operand(fields, parts, TypeId::I1)?;
                }
                Ok(Operation::Branch)
            }
            _ => {
                let ty = self.ty(fields.next()?)?;
                self.operand(fields, parts, ty)?;
                parts.block(fields)?;
                while !fields.is_empty() {
                    let case = self.value(fields.word()?, ty)?;
                    self.module.integer(case).ok_or("a case is not a constant integer")?;
                    parts.operands.push(case);
                    parts.block(fields)?;
                }
                Ok(Operation::Switch)
            }
        }
    }

    fn memory(&mut self, kind: u32, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        Ok(match kind {
            code::ALLOCA => {
                let (ty, count_type) = (self.ty(fields.next()?)?, self.ty(fields.next()?)?);
                parts.operands.push(self.value(fields.word()?, count_type)?);
                let has_type = fields.0.first().is_some_and(|flags| flags & HAS_ALLOCATED_TYPE != 0);
                let allocated = if has_type { ty } else { self.pointee(ty)?.0 };
                (Operation::Alloca { alignment: fields.alignment()? }, self.module.types.pointer(allocated, 0))
            }
            code::ELEMENT_POINTER => {
                let (in_bounds, given) = (fields.next()? != 0, self.ty(fields.next()?)?);
                let (mut ty, address_space) = self.pointer(fields, parts)?;
                if ty != given {
                    return Err("an address does not point to the type that it names".into());
                }
                while !fields.is_empty() {
                    let index_type = self.typed(fields, parts)?;
                    if !self.is_integer(index_type) {
                        return Err("an index is not an integer".into());
                    }
                    if let [_, _, .., index] = parts.operands[..] {
                        ty = self.indexed(ty, index).ok_or("an index leads to no part of its type")?;
                    }
                }
                (Operation::ElementPointer { in_bounds }, self.module.types.pointer(ty, address_space))
            }
            code::LOAD => {
                let ty = self.pointer(fields, parts)?.0;
                if fields.0.len() == 3 && self.ty(fields.next()?)? != ty {
                    return Err("a load does not have its pointer's type".into());
                }
                (Operation::Load { alignment: fields.alignment()?, volatile: fields.next()? != 0 }, ty)
            }
            code::STORE => {
                let (ty, _) = (self.pointer(fields, parts)?.0, self.typed(fields, parts)?);
                self.expect(parts.operands[1], ty)?;
                (Operation::Store { alignment: fields.alignment()?, volatile: fields.next()? != 0 }, TypeId::VOID)
            }
            code::ATOMIC => {
                let ty = self.pointer(fields, parts)?.0;
                self.operand(fields, parts, ty)?;
                let (operator, volatile) = (fields.next()?, fields.next()? != 0);
                if operator > LAST_ATOMIC_OPERATOR || !self.is_integer(ty) {
                    return Err("an atomic operation is unknown, or not on integers".into());
                }
                (Operation::Atomic { operator: operator as u8, volatile, ordering: ordering(fields)? }, ty)
            }
            code::COMPARE_EXCHANGE => {
                let (ty, _) = (self.pointer(fields, parts)?.0, self.typed(fields, parts)?);
                self.expect(parts.operands[1], ty)?;
                self.operand(fields, parts, ty)?;
                let (volatile, ordering) = (fields.next()? != 0, ordering(fields)?);
                let (on_failure, weak) = (strength(fields)?, fields.next()? != 0);
                let result = self.module.types.intern(Type::Struct { name: None, packed: false }, &[ty, TypeId::I1]);
                (Operation::CompareExchange { volatile, weak, ordering, on_failure }, result)
            }
            code::FENCE => (Operation::Fence(ordering(fields)?), TypeId::VOID),
            _ => return Err(format!("DXIL has no instruction of the kind {kind}")),
        })
    }

    fn call(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<(Operation, TypeId)> {
        let (attributes, flags) = (self.attributes(fields.word()?)?, fields.next()?);
        let given = (flags & HAS_FUNCTION_TYPE != 0).then(|| self.ty(fields.next()?)).transpose()?;
        let ty = self.pointer(fields, parts)?.0;
        let result = match self.module.types.get(ty) {
            Type::Function { result } if given.is_none_or(|given| given == ty) => result,
            _ => return Err("a call does not have its function's type".into()),
        };
        for index in 0..self.module.types.members(ty).len() {
            let ty = self.module.types.members(ty)[index];
            if self.module.types.get(ty) == Type::Metadata {
                let node = self.metadata_id(self.absolute(fields.next()?).into());
                self.known(node)?;
                parts.operands.push(self.module.values.push(Value { ty, kind: ValueKind::Metadata(node), name: None }));
            } else {
                self.operand(fields, parts, ty)?;
            }
        }
        if !fields.is_empty() {
            return Err("a call has too many arguments".into());
        }
        let (convention, is_tail) = ((flags >> 1) as u32 & 0x3ff, flags & TAIL_CALL != 0);
        Ok((Operation::Call { attributes, convention, is_tail }, result))
    }

    fn indexed(&self, ty: TypeId, index: ValueId) -> Option<TypeId> {
        match self.module.types.get(ty) {
            Type::Array { element, .. } | Type::Vector { element, .. } => Some(element),
            Type::Struct { .. } => self.module.types.members(ty).get(self.module.integer(index)? as usize).copied(),
            _ => None,
        }
    }

    /// Follows the remaining fields into an aggregate.
    fn path(&self, mut ty: TypeId, fields: &mut Fields, parts: &mut Parts) -> Read<TypeId> {
        loop {
            let index = fields.word()?;
            if self.lanes(ty).is_some() || self.part_count(ty).is_none_or(|count| index as usize >= count) {
                return Err("an index leads to no part of its aggregate".into());
            }
            parts.numbers.push(index);
            ty = self.module.types.part(ty, index as usize);
            if fields.is_empty() {
                return Ok(ty);
            }
        }
    }

    /// An operand counts back from the next value.
    fn absolute(&self, distance: u64) -> u32 {
        (self.numbering.values.len() as u32).wrapping_sub(distance as u32)
    }

    fn operand(&mut self, fields: &mut Fields, parts: &mut Parts, ty: TypeId) -> Read<()> {
        parts.operands.push(self.value(self.absolute(fields.next()?), ty)?);
        Ok(())
    }

    /// An operand that is followed by its type if it is not defined yet.
    fn typed(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<TypeId> {
        let number = self.absolute(fields.next()?);
        let ty = match self.numbering.values.get(number as usize) {
            Some(&value) => self.module.type_of(value),
            None => self.ty(fields.next()?)?,
        };
        parts.operands.push(self.value(number, ty)?);
        Ok(ty)
    }

    fn pointer(&mut self, fields: &mut Fields, parts: &mut Parts) -> Read<(TypeId, u32)> {
        let ty = self.typed(fields, parts)?;
        self.pointee(ty)
    }
}

fn ordering(fields: &mut Fields) -> Read<Ordering> {
    Ok(Ordering { strength: strength(fields)?, is_single_thread: fields.next()? == 0 })
}

fn strength(fields: &mut Fields) -> Read<u8> {
    match fields.next()? {
        strength @ 1..=6 => Ok(strength as u8),
        strength => Err(format!("there is no memory ordering {strength}")),
    }
}
