//! The calls that an entry point starts with, which are its whole interface.
//!
//! They are calls of unknown functions to LLVM, so it cannot drop or reorder them, or move them behind a branch.

use hlslc_base::{HashSet, Stage};

use super::declaration::{Declaration, is_name};
use crate::model::{BlockId, FunctionId, GlobalId, Instruction, Module, Operation, ValueId};
use crate::{Error, Result, fail};

pub(super) const DECLARE: &str = "hlsl_declare";
const STAGES: [(&str, Stage); 3] =
    [("hlsl_vertex", Stage::Vertex), ("hlsl_pixel", Stage::Pixel), ("hlsl_compute", Stage::Compute)];

pub(super) struct Prologue<'a> {
    pub(super) stage: Stage,
    pub(super) stage_call: &'a Instruction,
    pub(super) thread_group_size: Option<[u32; 3]>,
    pub(super) declared: Vec<Declared<'a>>,
}

pub(super) struct Declared<'a> {
    pub(super) name: String,
    /// What holds the name.
    pub(super) name_global: GlobalId,
    pub(super) call: &'a Instruction,
    pub(super) what: Declaration,
}

pub(super) fn stage_named(function: &str) -> Option<Stage> {
    STAGES.iter().find(|row| row.0 == function).map(|row| row.1)
}

/// Those before the function's first conditional branch, each with the name that it calls and its arguments.
fn first_calls(source: &Module, function: FunctionId) -> impl Iterator<Item = (&Instruction, &str, &[ValueId])> {
    let body = &source.functions[function].body;
    let next = |&block: &BlockId| match source.targets[body.instructions_of(block).last()?.targets] {
        [only] => Some(only),
        _ => None,
    };
    let blocks = std::iter::successors(body.blocks.ids().next(), next).take(body.blocks.len());
    let calls = blocks.flat_map(|block| body.instructions_of(block));
    calls.filter(|each| matches!(each.operation, Operation::Call { .. })).filter_map(|call| {
        let (&callee, arguments) = source.operands[call.operands].split_first()?;
        Some((call, source.name_of(callee), arguments))
    })
}

pub(super) fn is_entry_point(source: &Module, function: FunctionId) -> bool {
    first_calls(source, function).any(|call| stage_named(call.1).is_some())
}

impl<'a> Prologue<'a> {
    pub(super) fn of(source: &'a Module, function: FunctionId) -> Result<Self> {
        let name = source.function_name(function);
        let mut stages = first_calls(source, function).filter_map(|call| Some((stage_named(call.1)?, call)));
        let (Some((stage, (stage_call, _, sizes))), None) = (stages.next(), stages.next()) else {
            fail!("the entry point '{name}' must name one stage");
        };
        if !source.functions[function].body.parameters.is_empty() {
            fail!("the entry point '{name}' cannot have parameters; it declares its inputs");
        }
        let sizes: Option<Vec<u32>> = sizes.iter().map(|&size| word(source, size)).collect();
        let thread_group_size = sizes.and_then(|sizes| sizes.try_into().ok()).filter(|_| stage == Stage::Compute);
        if stage == Stage::Compute && thread_group_size.is_none() {
            return Err(Error::new("the size of a thread group must be three constants").at(stage_call.offset));
        }

        let (mut declared, mut names) = (Vec::new(), HashSet::default());
        for (call, _, arguments) in first_calls(source, function).filter(|call| call.1 == DECLARE) {
            let line = call.location.and_then(|at| source.source_line(at));
            let place = |error: Error| error.at(call.offset).with_line(line.clone());
            let each = Declared::of(source, call, arguments).map_err(place)?;
            if !names.insert(each.name.clone()) {
                return Err(place(Error::new(format!("'{}' is declared twice", each.name))));
            }
            declared.push(each);
        }
        Ok(Self { stage, stage_call, thread_group_size, declared })
    }
}

impl<'a> Declared<'a> {
    fn of(source: &Module, call: &'a Instruction, arguments: &[ValueId]) -> Result<Self> {
        let constants = || {
            let &[ty, name, place, size] = arguments else { return None };
            let texts = [source.string(ty)?, source.string(name)?, source.string(place)?];
            Some((texts, source.as_global(name)?, word(source, size)?))
        };
        let Some(([ty, name, place], name_global, size)) = constants() else {
            fail!("the arguments of '{DECLARE}' must be three strings and a size, all constant");
        };
        if !is_name(&name) {
            fail!("'{name}' cannot be a name");
        }
        let what = Declaration::parse(&ty, &place, size);
        let what = what.map_err(|error| error.within(|| format!("the declaration of '{name}'")))?;
        Ok(Self { name, name_global, call, what })
    }
}

fn word(source: &Module, value: ValueId) -> Option<u32> {
    source.integer(value)?.try_into().ok()
}
