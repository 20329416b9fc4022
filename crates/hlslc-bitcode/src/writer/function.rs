//! Writes a function's body.

use super::stream::{FIRST_ABBREVIATION, Field};
use super::{Writer, alignment_field, attributes_field, signed_field, type_field};
use crate::codes::{block, instruction as code, metadata};
use crate::{Body, Instruction, Label, LocalId, Location, Operation, TypeId, Value, ValueKind};

const VALUE: Field = Field::Variable(6);
/// For the commonest instructions. A call's operands vary too much to gain from one.
const ABBREVIATIONS: [&[Field]; 3] = [
    &[Field::Literal(code::BINARY), VALUE, VALUE, Field::Fixed(4)],
    &[Field::Literal(code::BINARY), VALUE, VALUE, Field::Fixed(4), Field::Fixed(5)],
    &[Field::Literal(code::EXTRACT_VALUE), VALUE, VALUE],
];

const EXPLICIT_CALL_TYPE: u64 = 1 << 15;
const EXPLICIT_ALLOCA_TYPE: u64 = 1 << 6;
const SEQUENTIALLY_CONSISTENT: u64 = 6;
const ACROSS_THREADS: u64 = 1;

impl Writer<'_> {
    pub(super) fn function(&mut self, body: &Body) {
        let block = self.stream.enter(block::FUNCTION, &ABBREVIATIONS);
        self.stream.record(code::BLOCK_COUNT, &[body.block_count.into()]);
        if !body.described_locals.is_empty() {
            self.described_locals(body);
        }
        let results = body.instructions.iter().filter(|instruction| instruction.ty != TypeId::VOID).count();
        let next = self.number(LocalId::new(body.locals.len() - results).into());
        let mut code = Code { writer: self, body, next, fields: Vec::with_capacity(32) };
        for (index, instruction) in body.instructions.iter().enumerate() {
            code.instruction(instruction);
            if let Some(&Some(location)) = body.locations.get(index) {
                code.writer.location(location);
            }
            code.next += u64::from(instruction.ty != TypeId::VOID);
        }
        if !body.names.is_empty() {
            self.symbols(body.names.iter().copied(), body.labels.values().as_slice());
        }
        if !body.attachments.is_empty() {
            self.attachments(body);
        }
        self.stream.exit(block);
    }

    fn described_locals(&mut self, body: &Body) {
        let block = self.stream.enter(block::METADATA, &[]);
        for &local in &body.described_locals {
            self.stream.record(metadata::VALUE, &[type_field(body.locals[local]), self.number(local.into())]);
        }
        self.stream.exit(block);
    }

    fn location(&mut self, Location { line, column, scope, inlined_at }: Location) {
        let [scope, inlined_at] = [Some(scope), inlined_at].map(|id| id.map_or(0, |id| id.index() as u64 + 1));
        self.stream.record(code::LOCATION, &[line.into(), column.into(), scope, inlined_at]);
    }

    fn attachments(&mut self, body: &Body) {
        let block = self.stream.enter(block::ATTACHMENTS, &[]);
        for attachments in body.attachments.chunk_by(|a, b| a.instruction == b.instruction) {
            self.stream.begin_record(metadata::ATTACHMENT, 1 + 2 * attachments.len());
            self.stream.field(attachments[0].instruction.into());
            for attachment in attachments {
                self.stream.field(attachment.kind.index() as u64);
                self.stream.field(attachment.node.index() as u64);
            }
        }
        self.stream.exit(block);
    }
}

struct Code<'a, 'w> {
    writer: &'a mut Writer<'w>,
    body: &'a Body,
    /// The number that the next result gets.
    next: u64,
    fields: Vec<u64>,
}

impl Code<'_, '_> {
    #[inline]
    fn instruction(&mut self, instruction: &Instruction) {
        let operands = &self.body.operands[instruction.operands];
        match instruction.operation {
            Operation::Call(attributes) => {
                let ValueKind::Function(callee) = operands[0].kind() else { unreachable!("calls are direct") };
                self.writer.stream.begin_record(code::CALL, 3 + operands.len());
                self.writer.stream.field(attributes_field(attributes));
                self.writer.stream.field(EXPLICIT_CALL_TYPE);
                self.writer.stream.field(type_field(self.writer.module.functions[callee].ty));
                operands.iter().for_each(|&operand| self.write_distance(operand));
            }
            Operation::Binary { operator, flags } if self.is_defined(operands[0]) => {
                self.writer.stream.abbreviation(FIRST_ABBREVIATION + u32::from(flags != 0));
                self.write_distance(operands[0]);
                self.write_distance(operands[1]);
                self.writer.stream.fixed(operator as u32 | u32::from(flags) << 4, if flags == 0 { 4 } else { 9 });
            }
            Operation::ExtractValue(index) if self.is_defined(operands[0]) => {
                self.writer.stream.abbreviation(FIRST_ABBREVIATION + 2);
                self.write_distance(operands[0]);
                self.writer.stream.field(index.into());
            }
            _ => {
                self.fields.clear();
                let code = self.gather_fields(instruction, operands);
                self.writer.stream.record(code, &self.fields);
            }
        }
    }

    /// Returns the record's code.
    fn gather_fields(&mut self, instruction: &Instruction, operands: &[Value]) -> u32 {
        let ty = type_field(instruction.ty);
        // The operands by letter: `t` gets its type if it is not yet defined, and `v` never does.
        let (code, form, rest): (_, &[u8], &[u64]) = match instruction.operation {
            Operation::Binary { operator, flags: 0 } => (code::BINARY, b"tv", &[operator as u64]),
            Operation::Binary { operator, flags } => (code::BINARY, b"tv", &[operator as u64, flags.into()]),
            Operation::Compare { predicate, flags: 0 } => (code::COMPARE, b"tv", &[predicate as u64]),
            Operation::Compare { predicate, flags } => (code::COMPARE, b"tv", &[predicate as u64, flags.into()]),
            Operation::Cast(cast) => (code::CAST, b"t", &[ty, cast as u64]),
            Operation::Select => (code::SELECT, b"tvt", &[]),
            Operation::ExtractValue(index) => (code::EXTRACT_VALUE, b"t", &[index.into()]),
            Operation::InsertValue(index) => (code::INSERT_VALUE, b"tt", &[index.into()]),
            Operation::ExtractElement => (code::EXTRACT_ELEMENT, b"tt", &[]),
            Operation::InsertElement => (code::INSERT_ELEMENT, b"tvt", &[]),
            Operation::ShuffleVector => (code::SHUFFLE_VECTOR, b"tvt", &[]),
            Operation::Load { alignment, volatile } => {
                (code::LOAD, b"t", &[ty, alignment_field(alignment), volatile.into()])
            }
            Operation::Store { alignment, volatile } => {
                (code::STORE, b"tt", &[alignment_field(alignment), volatile.into()])
            }
            Operation::Atomic(operation) => {
                (code::ATOMIC, b"tv", &[operation as u64, 0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS])
            }
            Operation::CompareExchange => (
                code::COMPARE_EXCHANGE,
                b"ttv",
                &[0, SEQUENTIALLY_CONSISTENT, ACROSS_THREADS, SEQUENTIALLY_CONSISTENT, 0],
            ),
            Operation::Return => (code::RETURN, b"t", &[]),
            Operation::Unreachable => (code::UNREACHABLE, b"", &[]),
            Operation::Alloca { allocated, alignment } => {
                let (count_type, count) = (type_field(self.type_of(operands[0])), self.writer.number(operands[0]));
                let flags = alignment_field(alignment) | EXPLICIT_ALLOCA_TYPE;
                (code::ALLOCA, b"", &[type_field(allocated), count_type, count, flags])
            }
            Operation::ElementPointer { pointee, in_bounds } => {
                self.fields.extend([in_bounds.into(), type_field(pointee)]);
                operands.iter().for_each(|&operand| self.push_typed(operand));
                return code::ELEMENT_POINTER;
            }
            Operation::Phi => {
                self.fields.push(ty);
                for pair in operands.chunks_exact(2) {
                    let distance = self.next as i64 - self.writer.number(pair[0]) as i64;
                    self.fields.extend([signed_field(distance), self.block(pair[1])]);
                }
                return code::PHI;
            }
            Operation::Branch => match *operands {
                [yes, no, condition] => {
                    (code::BRANCH, b"", &[self.block(yes), self.block(no), self.distance(condition)])
                }
                _ => (code::BRANCH, b"", &[self.block(operands[0])]),
            },
            Operation::Switch => {
                let selector_type = type_field(self.type_of(operands[0]));
                self.fields.extend([selector_type, self.distance(operands[0]), self.block(operands[1])]);
                for case in operands[2..].chunks_exact(2) {
                    self.fields.extend([self.writer.number(case[0]), self.block(case[1])]);
                }
                return code::SWITCH;
            }
            Operation::Call(_) => unreachable!("calls are written in place"),
        };
        for (&letter, &operand) in form.iter().zip(operands) {
            if letter == b't' { self.push_typed(operand) } else { self.fields.push(self.distance(operand)) }
        }
        self.fields.extend_from_slice(rest);
        code
    }

    fn push_typed(&mut self, value: Value) {
        self.fields.push(self.distance(value));
        if !self.is_defined(value) {
            self.fields.push(type_field(self.type_of(value)));
        }
    }

    #[inline]
    fn write_distance(&mut self, value: Value) {
        let distance = self.distance(value);
        self.writer.stream.field(distance);
    }

    /// How far back the value is. The distance to a later one wraps at 32 bits.
    #[inline]
    fn distance(&self, value: Value) -> u64 {
        (self.next.wrapping_sub(self.writer.number(value)) as u32).into()
    }

    #[inline]
    fn is_defined(&self, value: Value) -> bool {
        self.writer.number(value) < self.next
    }

    fn block(&self, label: Value) -> u64 {
        self.body.labels[Label::new(label.index())].into()
    }

    fn type_of(&self, value: Value) -> TypeId {
        self.writer.module.type_of(value).unwrap_or_else(|| self.body.locals[LocalId::new(value.index())])
    }
}
