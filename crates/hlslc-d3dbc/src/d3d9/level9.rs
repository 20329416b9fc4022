//! The `Aon9` part of a `level_9` container: the shader once more as a Direct3D 9 program, and the tables by which
//! the runtime fills that program's registers from Direct3D 10's constant buffers, textures and samplers.

use std::collections::BTreeMap;

use hlslc_base::{Diagnostic, Diagnostics, Format, IndexVec, Profile, Severity, ShaderModel, Target};
use hlslc_container::PutBytes;
use hlslc_interface::{ElementId, Layouts, Placed, Resource, ResourceId, Scalar, Signature};
use hlslc_ir::{Function, Module, Op, Value};

use super::loops::{Trips, counting};
use super::model::Model;
use super::registers::{Registers, sampled, users};
use super::tokens::file;
use super::uniforms::{Uniforms, scalar_at};
use super::varyings::Varyings;
use super::{code, lower, with_batches};

const HEADER_SIZE: usize = 36;

/// A constant buffer's register, and a row of it.
type Row = (u32, u32);

/// Takes the optimised module before it was made scalar, the resources with their registers, and a function that gives
/// the register and first lane of an element's row.
pub(crate) fn write(
    mut module: Module,
    resources: &IndexVec<ResourceId, Resource>,
    signature: &Signature,
    location: &dyn Fn(ElementId, u32) -> Option<(u32, u8)>,
) -> Result<Vec<u8>, Diagnostic> {
    let model = Model::of(module.target.profile)?;
    unroll(&mut module)?;
    hlslc_opt::lowering::scalarize(&mut module, std::slice::from_ref(signature))?;
    let function = lower(&mut module, model, signature, false)?;
    with_batches(model, function, |function| {
        let varyings = Varyings::of_level9(model, signature, location);
        let (mappings, registers) = Mappings::new(&module, resources, model, function)?;
        let code = code(&module, function, model, &varyings, &registers, &[])?;
        let mut program = Vec::new();
        program.put_u32(model.version());
        program.put_u32s(&code.words);
        Ok(mappings.part(&module, model, &program))
    })
}

/// Optimises again, by Direct3D 9's rules.
fn unroll(module: &mut Module) -> Result<(), Diagnostic> {
    let (target, mut diagnostics) = (module.target, Diagnostics::default());
    let profile = Profile { model: ShaderModel::new(2, 0), ..target.profile };
    module.target = Target { profile, format: Format::D3d9, ..target };
    hlslc_opt::optimize(module, &hlslc_opt::Settings::default(), &mut diagnostics);
    module.target = target;
    diagnostics.as_slice().iter().find(|each| each.severity == Severity::Error).cloned().map_or(Ok(()), Err)
}

#[derive(Default)]
struct Mappings {
    /// With its buffer, and the float register that it goes to.
    rows: BTreeMap<Row, (ResourceId, u32)>,
    /// For each integer register, its row and lane.
    counts: Vec<(Row, u32)>,
    /// For each sampler, Direct3D 10's texture and sampler.
    samplers: Vec<[u32; 2]>,
}

impl Mappings {
    fn new(
        module: &Module,
        resources: &IndexVec<ResourceId, Resource>,
        model: Model,
        function: &Function,
    ) -> Result<(Self, Registers), Diagnostic> {
        let (mut mappings, mut registers, uniforms) = (Self::default(), Registers::default(), Uniforms::new(module));
        let slot = |resource: ResourceId| resources[resource].binding.map_or(0, |binding| binding.register);
        let rows = |load: Value| {
            let (position, row) = uniforms.find(function, load)?;
            let uniform = uniforms.0[position];
            let is_indexed = !function.is_constant(function.operands(load)[1]);
            let end = if is_indexed { uniform.rows } else { row + 1 };
            Some((uniform.buffer, uniform.first_row + row..uniform.first_row + end))
        };
        let mut loads = Vec::new();
        for value in users(function) {
            match function[value].op {
                // The runtime has a vertex shader's first register for the offset of the position.
                Op::RowLoad if function.operands(value)[0] == Value::ABSENT => {
                    registers.names.insert(value, (file::CONSTANT, 0));
                }
                Op::RowLoad => {
                    let Some((buffer, rows)) = rows(value) else { continue };
                    model.check_at(function[value].span, rows.len() as u32, model.constants, "constant registers")?;
                    loads.push((value, (slot(buffer), rows.start)));
                    mappings.rows.extend(rows.map(|row| ((slot(buffer), row), (buffer, 0))));
                }
                Op::Loop => {
                    let counting = counting(function, function[value].label()).filter(|each| each.is_only_exit);
                    let Some(Trips::Uniform(load, lane)) = counting.map(|each| each.trips) else { continue };
                    let Some((buffer, rows)) = rows(load) else { continue };
                    let index = position_in(&mut mappings.counts, ((slot(buffer), rows.start), lane));
                    model.check_at(function[value].span, index + 1, 16, "integer registers")?;
                    registers.names.insert(value, (file::INTEGER, index));
                    registers.taken.insert((file::INTEGER, index));
                }
                _ => {
                    let (texture, sampler, shape) = sampled(model, &module.types, function, value)?;
                    let pair = [texture, sampler].map(|handle| slot(handle.resource) + handle.element);
                    let index = position_in(&mut mappings.samplers, pair);
                    model.check_at(function[value].span, index + 1, model.samplers, "samplers")?;
                    registers.add_sample(model, function, value, index, shape)?;
                }
            }
        }
        let first = u32::from(!model.is_pixel);
        mappings.rows.values_mut().zip(first..).for_each(|(row, register)| row.1 = register);
        let count = first + mappings.rows.len() as u32;
        model.check(count, model.constants, "constant registers")?;
        registers.taken.extend((0..count).map(|index| (file::CONSTANT, index)));
        registers.names.extend(loads.into_iter().map(|(load, row)| (load, (file::CONSTANT, mappings.rows[&row].1))));
        registers.add_literals(module, model, function)?;
        Ok((mappings, registers))
    }

    /// Each record is a buffer, a first row, a count and a first register, and then how each lane is converted.
    fn runs(&self, module: &Module) -> Vec<[u32; 5]> {
        let mut layouts = Layouts::of_constants(module.target, &module.types, &module.resources);
        let mut runs = Vec::<[u32; 5]>::new();
        for (&(slot, row), &(buffer, register)) in &self.rows {
            let contents = module.types.resource(module.resources[buffer].ty).map(|ty| Placed::new(ty.element, false));
            let lanes = [0, 1, 2, 3].map(|lane| {
                match scalar_at(&module.types, &mut layouts, contents?, 16 * row + 4 * lane)?.0 {
                    Scalar::Bool => Some(1),
                    scalar if scalar.is_signed() => Some(2),
                    scalar => scalar.is_unsigned().then_some(3),
                }
            });
            let conversions = u32::from_le_bytes(lanes.map(Option::unwrap_or_default));
            match runs.last_mut() {
                Some(run) if (run[0], run[1] + run[2], run[4]) == (slot, row, conversions) => run[2] += 1,
                _ => runs.push([slot, row, 1, register, conversions]),
            }
        }
        runs
    }

    fn part(&self, module: &Module, model: Model, program: &[u8]) -> Vec<u8> {
        let mut bytes = vec![0; HEADER_SIZE];
        let mut list = |size: usize, words: Vec<u32>| {
            let place = (words.len() / size) as u32 | (bytes.len() as u32) << 16;
            bytes.put_u32s(&words);
            place
        };
        let samplers = self.samplers.iter().zip(0..).map(|(pair, index)| pair[0] | pair[1] << 8 | index << 16);
        let samplers = list(1, samplers.collect());
        let runs = self.runs(module).into_iter().flat_map(|run| [run[0] | run[1] << 16, run[2] | run[3] << 16, run[4]]);
        let (rows, booleans) = (list(3, runs.collect()), list(2, Vec::new()));
        let counts =
            self.counts.iter().zip(0..).flat_map(|(&(row, lane), index)| [row.0 | row.1 << 16, lane | index << 16]);
        let counts = list(2, counts.collect());
        let generated = list(1, if model.is_pixel { Vec::new() } else { vec![0] });
        let (start, size) = (bytes.len() as u32, program.len() as u32);
        let header = [start + size, model.version() & !0xff, size, start, rows, counts, booleans, samplers, generated];
        header.iter().enumerate().for_each(|(index, &word)| bytes.set_u32(4 * index, word));
        bytes.extend(program);
        bytes
    }
}

/// Adds `item` if it is new.
fn position_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> u32 {
    let position = list.iter().position(|each| *each == item).unwrap_or(list.len());
    list.extend((position == list.len()).then_some(item));
    position as u32
}
