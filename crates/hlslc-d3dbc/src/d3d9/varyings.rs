//! The registers of inputs and outputs, and their declarations.

use hlslc_base::{Diagnostic, IndexVec, Stage};
use hlslc_interface::{Element, ElementId, Signature, SystemValue};
use hlslc_ir::Module;

use super::tokens::{declare, file};
use crate::unsupported;
use crate::vec4::{Location, Program, Register, Usage};

/// The semantics, in the order of their numbers.
#[rustfmt::skip]
const USAGES: [&str; 14] = [
    "POSITION", "BLENDWEIGHT", "BLENDINDICES", "NORMAL", "PSIZE", "TEXCOORD", "TANGENT", "BINORMAL", "TESSFACTOR",
    "POSITIONT", "COLOR", "FOG", "DEPTH", "SAMPLE",
];

pub(super) struct Varyings {
    is_pixel: bool,
    /// For each row of each element, its register and the usage that declares it.
    rows: IndexVec<ElementId, Vec<(Register, Option<u32>)>>,
}

impl Varyings {
    pub(super) fn new(module: &Module, signature: &Signature) -> Result<Self, Diagnostic> {
        let is_pixel = module.target.profile.stage == Stage::Pixel;
        let mut counts = [0, 0];
        let rows = signature.elements.values().map(|element| {
            if element.system_value == SystemValue::Target {
                return Ok(element
                    .indices
                    .iter()
                    .map(|&index| (Register::new(file::COLOR_OUTPUT, index), None))
                    .collect());
            }
            let usage = usage(element, is_pixel)
                .ok_or_else(|| unsupported(module, element.span, &format!("'{}'", element.spelling)))?;
            let (file, limit) = if element.point.is_input() {
                (file::INPUT, if is_pixel { 10 } else { 16 })
            } else {
                (file::OUTPUT, 12)
            };
            let count = &mut counts[usize::from(file == file::INPUT)];
            let first = std::mem::replace(count, *count + element.rows());
            if *count > limit || element.indices.iter().any(|&index| index > 15) {
                return Err(Diagnostic::error(
                    element.span,
                    format!("'{}' does not fit in the {limit} registers that it must share", element.spelling),
                ));
            }
            Ok(element
                .indices
                .iter()
                .zip(first..)
                .map(|(index, register)| (Register::new(file, register), Some(usage | index << 16)))
                .collect())
        });
        Ok(Self { is_pixel, rows: rows.collect::<Result<_, _>>()? })
    }

    pub(super) fn register(&self, element: ElementId, row: usize) -> Option<Register> {
        self.rows[element].get(row).map(|row| row.0)
    }

    /// Declares the lanes that the code uses.
    pub(super) fn declare(&self, program: &Program, words: &mut Vec<u32>) {
        for &(register, usage) in self.rows.values().flatten() {
            let operands = program.instructions.iter().flat_map(|instruction| &instruction.operands);
            let uses = operands.filter(|operand| operand.location == Location::Fixed(register, [None; 3]));
            let mask = uses.fold(0, |mask, operand| {
                mask | if operand.usage == Usage::Written { operand.mask } else { operand.lanes_read() }
            });
            if let Some(usage) = usage.filter(|_| mask != 0) {
                // A vertex shader's inputs are whole registers, and other masks have no gaps.
                let mask = if register.file == file::INPUT && !self.is_pixel { 15 } else { (2 << mask.ilog2()) - 1 };
                declare(words, usage, register.file, register.index().offset, mask);
            }
        }
    }
}

fn usage(element: &Element, is_pixel: bool) -> Option<u32> {
    let name = match element.system_value {
        SystemValue::Position if !is_pixel => "POSITION",
        SystemValue::Arbitrary => &element.name,
        _ => return None,
    };
    USAGES.iter().position(|usage| usage.eq_ignore_ascii_case(name)).map(|number| number as u32)
}
