//! The declarations at the head of a program, derived from what its finished code touches.

use std::collections::BTreeMap;

use hlslc_base::Stage;
use hlslc_interface::{LayoutRule, Layouts, Norm, Placed, ResourceKind, ResourceType, TextureShape, Types};
use hlslc_ir::Module;

use super::signatures::{Row, Signatures};
use super::tokens::opcode::*;
use super::tokens::{file, instruction, operand};
use crate::vec4::{self, FinishedOperand, Location, Modifiers, Program, Register};

const REFACTORING_ALLOWED: u32 = 1 << 11;
/// The opcodes that declare a register with a system value follow the plain one at this distance.
const WITH_SYSTEM_VALUE: u32 = 2;

#[derive(Default)]
pub(super) struct Usage {
    /// For each constant buffer's register, the lanes that are read in each row. `None` if rows are chosen at run time.
    constant_buffers: BTreeMap<u32, Option<BTreeMap<u32, u8>>>,
}

impl Usage {
    /// Also notes in `signatures` which lanes are used.
    pub(super) fn of(program: &Program, signatures: &mut Signatures<'_>) -> Self {
        let mut usage = Self::default();
        for operand in program.instructions.iter().flat_map(|instruction| &instruction.operands) {
            let Location::Fixed(register, address) = operand.location else { continue };
            let mark = |rows: &mut [Row<'_>], lanes: u8| {
                rows.iter_mut()
                    .filter(|row| row.register == register.index)
                    .for_each(|row| row.used |= lanes & row.mask());
            };
            match register.file {
                file::INPUT => mark(&mut signatures.inputs, operand.lanes_read()),
                file::OUTPUT => mark(&mut signatures.outputs, operand.mask),
                file::CONSTANT_BUFFER => {
                    match usage.constant_buffers.entry(register.buffer.into()).or_insert(Some(BTreeMap::new())) {
                        Some(rows) if address.is_none() => {
                            *rows.entry(register.index).or_default() |= operand.lanes_read()
                        }
                        rows => *rows = None,
                    }
                }
                _ => {}
            }
        }
        usage
    }

    /// Whether the code may read any of these bytes of a constant buffer.
    pub(super) fn reads(&self, register: u32, bytes: std::ops::Range<u32>) -> bool {
        let is_read = |rows: &BTreeMap<u32, u8>, byte: u32| {
            rows.get(&(byte / 16)).is_some_and(|lanes| lanes >> (byte / 4 % 4) & 1 != 0)
        };
        self.constant_buffers
            .get(&register)
            .is_some_and(|rows| rows.as_ref().is_none_or(|rows| bytes.step_by(4).any(|byte| is_read(rows, byte))))
    }
}

/// The version, a place for the length, and the declarations.
pub(super) fn write(module: &Module, signatures: &Signatures<'_>, usage: &Usage, temporary_count: u32) -> Vec<u32> {
    let is_pixel = module.target.profile.stage == Stage::Pixel;
    let mut words = vec![u32::from(!is_pixel) << 16 | 0x50, 0];
    instruction(&mut words, DCL_GLOBAL_FLAGS | REFACTORING_ALLOWED, |_| {});
    resources(module, usage, &mut words);
    for row in signatures.inputs.iter().filter(|row| row.used != 0) {
        let token = if is_pixel { DCL_INPUT_PS | (row.element.interpolation as u32) << 11 } else { DCL_INPUT };
        varying(&mut words, token, file::INPUT, row);
    }
    for row in signatures.outputs.iter().filter(|row| row.used != 0) {
        varying(&mut words, DCL_OUTPUT, file::OUTPUT, row);
    }
    if temporary_count > 0 {
        instruction(&mut words, DCL_TEMPS, |words| words.push(temporary_count));
    }
    words
}

fn varying(words: &mut Vec<u32>, token: u32, file: u8, row: &Row<'_>) {
    let system_value = Some(row.system_value).filter(|&name| name != 0);
    instruction(words, token + system_value.map_or(0, |_| WITH_SYSTEM_VALUE), |words| {
        declared(Register::new(file, row.register), vec4::Usage::Written, row.used, words);
        words.extend(system_value);
    });
}

fn resources(module: &Module, usage: &Usage, words: &mut Vec<u32>) {
    let mut layouts = Layouts::new(LayoutRule::Rows, &module.types, &module.resources);
    for resource in module.resources.values() {
        let (Some(binding), Some(ty)) = (resource.binding, module.types.resource(resource.ty)) else { continue };
        for index in (binding.register..).take(module.types.flat_len(resource.ty).unwrap_or(1) as usize) {
            match (ty.kind, usage.constant_buffers.get(&index)) {
                (ResourceKind::ConstantBuffer, None) => {}
                (ResourceKind::ConstantBuffer, Some(rows)) => {
                    let whole = layouts.size(&module.types, Placed::new(ty.element, false)).div_ceil(16);
                    let size = rows.as_ref().and_then(|rows| rows.last_key_value()).map_or(whole, |(last, _)| last + 1);
                    let register = Register { buffer: index as u8, ..Register::new(file::CONSTANT_BUFFER, size) };
                    let token = DCL_CONSTANT_BUFFER | u32::from(rows.is_none()) << 11;
                    instruction(words, token, |words| declared(register, vec4::Usage::Vector, 15, words));
                }
                (ResourceKind::Sampler { comparison }, _) => {
                    instruction(words, DCL_SAMPLER | u32::from(comparison) << 11, |words| {
                        declared(Register::new(file::SAMPLER, index), vec4::Usage::Object, 0, words);
                    })
                }
                (kind, _) => instruction(words, DCL_RESOURCE | dimension(kind).0 << 11, |words| {
                    declared(Register::new(file::RESOURCE, index), vec4::Usage::Object, 0, words);
                    words.push(return_type(&module.types, ty) * 0x1111);
                }),
            }
        }
    }
}

fn declared(register: Register, usage: vec4::Usage, mask: u8, words: &mut Vec<u32>) {
    let location = Location::Fixed(register, None);
    operand(&FinishedOperand { usage, location, mask, swizzle: [0, 1, 2, 3], modifiers: Modifiers::default() }, words);
}

/// A texture's or typed buffer's dimension in a declaration, and in reflection.
pub(super) fn dimension(kind: ResourceKind) -> (u32, u32) {
    match kind.shape() {
        None => (1, 1),
        Some(TextureShape::D1) => (2, 2),
        Some(TextureShape::D1Array) => (7, 3),
        Some(TextureShape::D2) => (3, 4),
        Some(TextureShape::D2Array) => (8, 5),
        Some(TextureShape::D3) => (5, 8),
        Some(TextureShape::Cube) => (6, 9),
        Some(TextureShape::CubeArray) => (10, 10),
    }
}

pub(super) fn return_type(types: &Types, resource: ResourceType) -> u32 {
    match (resource.qualifiers.norm, types.scalar_of(resource.element)) {
        (Norm::Unsigned, _) => 1,
        (Norm::Signed, _) => 2,
        (_, Some(scalar)) if scalar.is_signed() => 3,
        (_, Some(scalar)) if !scalar.is_float() => 4,
        _ => 5,
    }
}
