//! The declarations of one phase's inputs, outputs and temporaries, derived from what its finished code touches.

use std::collections::BTreeMap;

use hlslc_base::Stage;
use hlslc_container::system_value_name;
use hlslc_interface::{Interpretation, SignatureKind, SystemValue, TessellationDomain};
use hlslc_ir::Module;

use super::signatures::{Row, Signatures, special_file};
use super::streams::Stream;
use super::tokens::opcode::*;
use super::tokens::{declared, file, instruction, operand_token};
use crate::vec4::{Location, Program, Register, Usage};

/// The declarations of a generated and of an interpreted system value follow the plain one at these distances.
const GENERATED: u32 = 1;
const INTERPRETED: u32 = 2;

/// For each register, by file and number, the lanes that are used directly and those that a relative index starts at.
type Touched = BTreeMap<(u8, u32), [u8; 2]>;

/// Also notes in `signatures` which lanes are used.
pub(super) fn write(
    module: &Module,
    signatures: &mut Signatures<'_>,
    streams: &[Stream],
    program: &Program,
    is_fork: bool,
    words: &mut Vec<u32>,
) {
    let (touched, profile) = (touched(program), module.target.profile);
    for (&(file, _), &[lanes, _]) in &touched {
        let row =
            signatures.rows.iter_mut().find(|row| row.register.is_none() && special_file(row.element) == Some(file));
        let precision = row.map_or(0, |row| {
            row.used = 1;
            row.precision()
        });
        special(file, lanes, precision, words);
    }
    let mut declare = |file, kind, stream: u8, words: &mut Vec<u32>| {
        let rows = signatures.rows.iter_mut().filter(|row| row.kind == kind && row.element.stream == stream);
        rows.for_each(|row| varying(module, &touched, file, row, words));
    };
    let inputs = if is_fork || profile.stage == Stage::Domain { file::INPUT_POINT } else { file::INPUT };
    declare(inputs, SignatureKind::Input, 0, words);
    match profile.stage {
        Stage::Hull if is_fork => {
            declare(file::OUTPUT_POINT, SignatureKind::Output, 0, words);
            declare(file::OUTPUT, SignatureKind::PatchOrPrimitive, 0, words);
        }
        Stage::Geometry => {
            for stream in streams {
                if profile.model.major >= 5 {
                    instruction(words, DCL_STREAM, |words| {
                        declared(Register::new(file::STREAM, stream.index.into()), Usage::Object, 0, 0, words)
                    });
                }
                instruction(words, DCL_OUTPUT_TOPOLOGY | stream.topology() << 11, |_| {});
                declare(file::OUTPUT, SignatureKind::Output, stream.index, words);
            }
        }
        _ => {
            declare(file::PATCH_CONSTANT, SignatureKind::PatchOrPrimitive, 0, words);
            declare(file::OUTPUT, SignatureKind::Output, 0, words);
        }
    }
    if program.temporary_count > 0 {
        instruction(words, DCL_TEMPS, |words| words.push(program.temporary_count));
    }
}

fn touched(program: &Program) -> Touched {
    let mut touched = Touched::new();
    for operand in program.instructions.iter().flat_map(|instruction| &instruction.operands) {
        if let Location::Fixed(register, _) = operand.location
            && !matches!(register.file, file::INDEXABLE..=file::IMMEDIATE_BUFFER)
        {
            let lanes = touched.entry((register.file, register.index().offset)).or_default();
            lanes[usize::from(register.index().relative.is_some())] |=
                if operand.usage == Usage::Written { operand.mask } else { operand.lanes_read() };
        }
    }
    touched
}

/// Declares a register that is the only one of its kind, and does nothing for any other.
fn special(file: u8, lanes: u8, precision: u32, words: &mut Vec<u32>) {
    let (token, components) = match file {
        file::THREAD_ID | file::GROUP_ID | file::ID_IN_GROUP | file::DOMAIN_POINT => {
            (DCL_INPUT, 2 | u32::from(lanes) << 4)
        }
        file::INPUT_COVERAGE | file::INNER_COVERAGE => (DCL_INPUT, 1),
        file::PRIMITIVE_ID | file::CONTROL_POINT_ID | file::INDEX_IN_GROUP | file::INSTANCE_ID => (DCL_INPUT, 0),
        file::OUTPUT_COVERAGE => (DCL_OUTPUT, 0),
        file::DEPTH | file::DEPTH_LESS | file::DEPTH_GREATER | file::STENCIL_REF => (DCL_OUTPUT, 1),
        _ => return,
    };
    instruction(words, token, |words| operand_token(components | u32::from(file) << 12, 0, precision, words));
}

fn varying(module: &Module, touched: &Touched, file: u8, row: &mut Row<'_>, words: &mut Vec<u32>) {
    let (Some(number), element, point) = (row.register, row.element, &module.entries[0].point) else { return };
    let lanes_at = |number: u32, how: usize| touched.get(&(file, number)).map_or(0, |lanes| lanes[how] & row.mask());
    // A relative index counts from the element's first row.
    let indexed = number.checked_sub(row.row).map_or(0, |first| lanes_at(first, 1));
    let lanes = lanes_at(number, 0) | indexed;
    let is_always_declared = file == file::OUTPUT
        && point.stage != Stage::Pixel
        && (point.stage == Stage::Hull || element.system_value != SystemValue::Arbitrary)
        || point.stage == Stage::Geometry;
    row.used |= lanes;
    let lanes = if is_always_declared { row.mask() } else { lanes };
    if lanes == 0 {
        return;
    }
    let vertices = match file {
        file::OUTPUT_POINT => point.properties.output_control_points,
        file::OUTPUT => None,
        _ => element.vertices,
    };
    let array = vertices.map_or(Register::of(file), |count| Register::new(file, count));
    let plain = match (file, point.stage) {
        (file::OUTPUT, _) => DCL_OUTPUT,
        (_, Stage::Pixel) => DCL_INPUT_PS | (element.interpolation as u32).max(1) << 11,
        _ => DCL_INPUT,
    };
    let is_control_point =
        point.stage == Stage::Hull && row.kind != SignatureKind::PatchOrPrimitive || file == file::INPUT_POINT;
    let name = Some(declared_name(row, point.properties.domain)).filter(|&name| name != 0 && !is_control_point);
    let is_generated = matches!(
        element.system_value,
        SystemValue::VertexId
            | SystemValue::InstanceId
            | SystemValue::PrimitiveId
            | SystemValue::IsFrontFace
            | SystemValue::SampleIndex
    );
    instruction(words, plain + name.map_or(0, |_| if is_generated { GENERATED } else { INTERPRETED }), |words| {
        declared(array.at(number), Usage::Written, lanes, row.precision(), words);
        words.extend(name);
    });
    if indexed != 0 && row.row + 1 == element.rows() {
        instruction(words, DCL_INDEX_RANGE, |words| {
            declared(array.at(number - row.row), Usage::Written, indexed, row.precision(), words);
            words.push(element.rows());
        });
    }
}

/// The number that a declaration gives a system value, or 0. Each tessellation factor has its own.
fn declared_name(row: &Row<'_>, domain: Option<TessellationDomain>) -> u32 {
    let is_inside = row.element.system_value == SystemValue::InsideTessFactor;
    match (row.element.interpretation, domain) {
        (Interpretation::Target, _) => 0,
        (Interpretation::TessFactor, Some(TessellationDomain::Quad)) => row.row + if is_inside { 15 } else { 11 },
        (Interpretation::TessFactor, Some(TessellationDomain::Triangle)) => row.row + if is_inside { 20 } else { 17 },
        (Interpretation::TessFactor, _) => 22 - row.row.min(1),
        _ => system_value_name(row.element.system_value, domain, row.row),
    }
}
