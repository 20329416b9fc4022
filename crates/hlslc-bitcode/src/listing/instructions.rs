//! Instructions. The reader has checked every number that indexes a table here.

use std::fmt::{self, Write};

use super::{Printer, Text, alignment, separated, values, word_if};
use crate::read::{Instruction, Operation, Ordering, ValueId};
use crate::{BinaryOperator, FunctionId, TypeId};

const OPERATORS: [&str; 13] =
    ["add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor"];
const CASTS: [&str; 13] = [
    "trunc",
    "zext",
    "sext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "fptrunc",
    "fpext",
    "ptrtoint",
    "inttoptr",
    "bitcast",
    "addrspacecast",
];
const FLOAT_PREDICATES: [&str; 16] =
    ["false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true"];
const INTEGER_PREDICATES: [&str; 10] = ["eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle"];
const FIRST_INTEGER_PREDICATE: u8 = 32;
const ATOMICS: [&str; 11] = ["xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin"];
const ORDERINGS: [&str; 7] = ["", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"];

impl Printer<'_> {
    pub(super) fn instruction(&self, out: &mut Text, function: FunctionId, instruction: &Instruction) -> fmt::Result {
        let operands = &self.module.operands[instruction.operands];
        if let Some(result) = instruction.result {
            self.value(out, result)?;
            out.write_str(" = ")?;
        }
        self.mnemonic(out, instruction.operation, operands)?;
        word_if(out, !matches!(instruction.operation, Operation::Unreachable | Operation::Fence(_)), " ")?;
        match instruction.operation {
            Operation::Binary { .. } | Operation::Compare { .. } => {
                self.typed(out, operands[0])?;
                out.write_str(", ")?;
                self.value(out, operands[1])?;
            }
            Operation::Cast(_) => {
                self.typed(out, operands[0])?;
                out.write_str(" to ")?;
                self.ty(out, instruction.ty)?;
            }
            Operation::Call { attributes, convention, .. } => {
                self.call_head(out, convention, attributes, instruction.ty, operands[0])?;
                let ty = self.module.types.part(self.module.type_of(operands[0]), 0);
                self.arguments(out, attributes, self.module.types.members(ty), |index| {
                    operands.get(index + 1).copied()
                })?;
                self.attribute_number(out, attributes)?;
            }
            Operation::Alloca { .. } => {
                self.ty(out, self.module.types.part(instruction.ty, 0))?;
                if self.module.integer(operands[0]) != Some(1) || self.module.type_of(operands[0]) != TypeId::I32 {
                    out.write_str(", ")?;
                    self.typed(out, operands[0])?;
                }
            }
            Operation::ElementPointer { .. } | Operation::Load { .. } => {
                self.pointee_and_comma(out, operands[0])?;
                self.typed_list(out, operands)?;
            }
            Operation::Store { .. } => self.typed_list(out, &[operands[1], operands[0]])?,
            Operation::Return if operands.is_empty() => out.write_str("void")?,
            Operation::Phi | Operation::Branch | Operation::Switch => self.flow(out, function, instruction)?,
            _ => {
                self.typed_list(out, operands)?;
                self.module.numbers[instruction.numbers].iter().try_for_each(|index| write!(out, ", {index}"))?;
            }
        }
        suffix(out, instruction.operation)?;
        self.attachments(out, &instruction.attachments, ", ")
    }

    fn flow(&self, out: &mut Text, function: FunctionId, instruction: &Instruction) -> fmt::Result {
        let (operands, blocks) =
            (&self.module.operands[instruction.operands], &self.module.numbers[instruction.numbers]);
        let block = |out: &mut Text, prefix: &str, block: u32| {
            write!(out, "{prefix}%")?;
            match self.module.functions[function].body.blocks[block as usize].name {
                Some(name) => values::name(out, self.module.names.text(name)),
                None => write!(out, "{}", self.blocks[function][block as usize]),
            }
        };
        match instruction.operation {
            Operation::Phi => {
                self.ty(out, instruction.ty)?;
                out.write_char(' ')?;
                separated(out, operands.iter().zip(blocks), |out, (&value, &from)| {
                    out.write_str("[ ")?;
                    self.value(out, value)?;
                    block(out, ", ", from)?;
                    out.write_str(" ]")
                })
            }
            Operation::Branch => {
                self.typed_list(out, operands)?;
                word_if(out, !operands.is_empty(), ", ")?;
                separated(out, blocks, |out, &target| block(out, "label ", target))
            }
            _ => {
                for (index, (&value, &target)) in operands.iter().zip(blocks).enumerate() {
                    word_if(out, index > 0, "\n    ")?;
                    self.typed(out, value)?;
                    block(out, ", label ", target)?;
                    word_if(out, index == 0, " [")?;
                }
                out.write_str("\n  ]")
            }
        }
    }

    /// The operation's name and flags, as both instructions and constants have them.
    pub(super) fn mnemonic(&self, out: &mut Text, operation: Operation, operands: &[ValueId]) -> fmt::Result {
        let volatile_if = |volatile| if volatile { " volatile" } else { "" };
        let name = match operation {
            Operation::Binary { operator, flags } => {
                return binary(out, operator, flags, self.module.types.scalar(self.module.type_of(operands[0])));
            }
            Operation::Compare { predicate, flags } => {
                return match predicate.checked_sub(FIRST_INTEGER_PREDICATE) {
                    Some(index) => write!(out, "icmp {}", INTEGER_PREDICATES[usize::from(index)]),
                    None => {
                        out.write_str("fcmp")?;
                        fast_math(out, flags)?;
                        write!(out, " {}", FLOAT_PREDICATES[usize::from(predicate)])
                    }
                };
            }
            Operation::Load { volatile, .. } => return write!(out, "load{}", volatile_if(volatile)),
            Operation::Store { volatile, .. } => return write!(out, "store{}", volatile_if(volatile)),
            Operation::Atomic { operator, volatile, .. } => {
                return write!(out, "atomicrmw{} {}", volatile_if(volatile), ATOMICS[usize::from(operator)]);
            }
            Operation::CompareExchange { volatile, weak, .. } => {
                return write!(out, "cmpxchg{}{}", if weak { " weak" } else { "" }, volatile_if(volatile));
            }
            Operation::Cast(cast) => CASTS[usize::from(cast)],
            Operation::Select => "select",
            Operation::ExtractValue => "extractvalue",
            Operation::InsertValue => "insertvalue",
            Operation::ExtractElement => "extractelement",
            Operation::InsertElement => "insertelement",
            Operation::ShuffleVector => "shufflevector",
            Operation::Call { is_tail: true, .. } => "tail call",
            Operation::Call { .. } => "call",
            Operation::Alloca { .. } => "alloca",
            Operation::ElementPointer { in_bounds: true } => "getelementptr inbounds",
            Operation::ElementPointer { .. } => "getelementptr",
            Operation::Fence(_) => "fence",
            Operation::Phi => "phi",
            Operation::Branch => "br",
            Operation::Switch => "switch",
            Operation::Return => "ret",
            Operation::Unreachable => "unreachable",
        };
        out.write_str(name)
    }
}

fn binary(out: &mut Text, operator: BinaryOperator, flags: u8, scalar: TypeId) -> fmt::Result {
    use BinaryOperator::*;
    let name = OPERATORS[operator as usize];
    if scalar.is_float() {
        write!(out, "f{}", &name[name.len() - 3..])?;
        return fast_math(out, flags);
    }
    out.write_str(name)?;
    match operator {
        Add | Sub | Mul | ShiftLeft => flag_words(out, flags, &[" nuw", " nsw"]),
        UnsignedDiv | Div | LogicalShiftRight | ArithmeticShiftRight => flag_words(out, flags, &[" exact"]),
        _ => Ok(()),
    }
}

/// The first flag implies the others.
fn fast_math(out: &mut Text, flags: u8) -> fmt::Result {
    flag_words(out, if flags & 1 != 0 { 1 } else { flags }, &[" fast", " nnan", " ninf", " nsz", " arcp"])
}

fn flag_words(out: &mut Text, flags: u8, words: &[&str]) -> fmt::Result {
    words.iter().enumerate().try_for_each(|(bit, word)| word_if(out, flags >> bit & 1 != 0, word))
}

fn suffix(out: &mut Text, operation: Operation) -> fmt::Result {
    let order = |out: &mut Text, ordering: Ordering| {
        word_if(out, ordering.is_single_thread, " singlethread")?;
        write!(out, " {}", ORDERINGS[usize::from(ordering.strength)])
    };
    match operation {
        Operation::Alloca { alignment: bytes }
        | Operation::Load { alignment: bytes, .. }
        | Operation::Store { alignment: bytes, .. } => alignment(out, bytes),
        Operation::Atomic { ordering, .. } | Operation::Fence(ordering) => order(out, ordering),
        Operation::CompareExchange { ordering, on_failure, .. } => {
            order(out, ordering)?;
            write!(out, " {}", ORDERINGS[usize::from(on_failure)])
        }
        _ => Ok(()),
    }
}
