//! The rules for a function's code, which is checked in one walk.

mod access;
mod flow;
mod graph;
mod handles;
mod instructions;
mod needs;
mod operations;
mod sequences;
mod stage_data;

use std::fmt;

use hlslc_base::{HashMap, Stage};
use hlslc_bitcode::dx::Opcode;
use hlslc_bitcode::read::{Body, Instruction, Module, Operation, ValueId, ValueKind};
use hlslc_bitcode::{FunctionId, TypeId};
use hlslc_container::ShaderFlags;

use self::graph::Graph;
use super::declarations::Operations;
use super::{Place, Validator};
use crate::shader::Entry;

/// What the rules for whole shaders need to know of a function.
#[derive(Default)]
pub(super) struct Summary {
    pub(super) flags: ShaderFlags,
    /// A bit for each stage that lacks one of its operations.
    pub(super) excluded_stages: u16,
    pub(super) callees: Vec<FunctionId>,
    /// By signature and element.
    pub(super) written_columns: HashMap<(usize, usize), u32>,
    /// Whether the counter of each register goes up.
    counter_directions: HashMap<(u32, i64), bool>,
}

struct Code<'a> {
    validator: &'a Validator<'a>,
    module: &'a Module,
    id: FunctionId,
    body: &'a Body,
    stage: Stage,
    entry: Option<&'a Entry<'a>>,
    graph: Graph,
}

/// An instruction in its function.
#[derive(Clone, Copy)]
struct Site<'a> {
    code: &'a Code<'a>,
    module: &'a Module,
    position: usize,
    instruction: &'a Instruction,
    operands: &'a [ValueId],
}

/// A call to a `dx.op` function that is declared as its operation demands, so that it has all its arguments.
#[derive(Clone, Copy)]
struct Call<'a> {
    site: Site<'a>,
    opcode: Opcode,
    overload: TypeId,
}

pub(super) fn check(validator: &Validator, operations: &Operations, id: FunctionId) -> Summary {
    let (module, mut summary) = (validator.module, Summary::default());
    let body = &module.functions[id].body;
    if body.blocks.is_empty() {
        return summary;
    }
    let (stage, entry, graph) = (validator.stage_of(id), validator.owner(id), Graph::of(module, body));
    let (code, mut calls) = (Code { validator, module, id, body, stage, entry, graph }, Vec::new());
    code.check_flow();
    for site in (0..body.instructions.len()).map(|position| code.site(position)) {
        site.check_definitions();
        site.check_attachments();
        site.check_instruction();
        summary.flags |= site.flags();
        if let Some(call) = site.check_call(operations, &mut summary) {
            call.check_operation(&mut summary);
            call.check_stage_data(&mut summary);
            call.check_access(&mut summary);
            summary.flags |= call.flags();
            calls.push(call);
        }
    }
    code.check_sequences(&calls);
    summary
}

impl<'a> Code<'a> {
    fn place(&self) -> Place<'_> {
        self.validator.at(Some(self.id))
    }

    fn site(&'a self, position: usize) -> Site<'a> {
        let (module, instruction) = (self.module, &self.body.instructions[position]);
        Site { code: self, module, position, instruction, operands: &module.operands[instruction.operands] }
    }
}

impl<'a> Site<'a> {
    fn place(self) -> Place<'a> {
        Place { instruction: Some(self.position), ..self.code.place() }
    }

    fn report(self, rule: &'static str, message: fmt::Arguments) {
        self.place().report(rule, message);
    }

    /// The instruction that gives `value`.
    fn source(self, value: ValueId) -> Option<Self> {
        let ValueKind::Result(position) = self.module.values[value].kind else { return None };
        (self.code.body.instructions.get(position)?.result == Some(value)).then(|| self.code.site(position))
    }

    fn opcode(self) -> Option<Opcode> {
        self.module.opcode(self.instruction)
    }

    fn is_call(self) -> bool {
        matches!(self.instruction.operation, Operation::Call { .. })
    }

    fn numbers(self) -> &'a [u32] {
        &self.module.numbers[self.instruction.numbers]
    }

    /// Whether every path to `other` passes this instruction first.
    fn dominates(self, other: Self) -> bool {
        let (own, others) = (self.instruction.block, other.instruction.block);
        if own == others { self.position < other.position } else { self.code.graph.dominates(own, others) }
    }
}

impl<'a> Call<'a> {
    fn report(self, rule: &'static str, message: fmt::Arguments) {
        self.site.report(rule, message);
    }

    fn validator(self) -> &'a Validator<'a> {
        self.site.code.validator
    }

    /// The opcode is argument 0.
    fn argument(self, index: usize) -> ValueId {
        self.site.operands[index + 1]
    }

    fn integer(self, index: usize) -> Option<i64> {
        self.site.module.integer(self.argument(index))
    }

    fn is_given(self, index: usize) -> bool {
        !self.site.module.is_undefined(self.argument(index))
    }

    /// An argument that must be a constant.
    fn constant(self, index: usize, what: &str) -> Option<i64> {
        let integer = self.integer(index);
        require!(self, integer.is_some(), "INSTR.OPCONST", "{what} is not a constant");
        integer
    }

    /// Whether an argument, if it is a constant, is one of `count` indices.
    fn check_index(self, index: usize, count: u32, what: &str) -> bool {
        let value = self.integer(index);
        let is_inside = value.is_none_or(|value| (0..count.into()).contains(&value));
        require!(self, is_inside, "INSTR.OPERANDRANGE", "{what} is {}, but there are only {count}", value.unwrap_or(0))
    }
}
