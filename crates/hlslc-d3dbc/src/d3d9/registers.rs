//! Where the code finds its constants and samplers, whoever has placed them.

use std::collections::{BTreeMap, BTreeSet};

use hlslc_base::{Diagnostic, HashMap, IndexVec};
use hlslc_interface::{ResourceId, Scalar, TextureShape, Types};
use hlslc_ir::{Function, Global, GlobalId, Module, Op, Storage, Value, sample_operand};

use super::loops::{MAX_ITERATIONS, Trips, counting};
use super::model::Model;
use super::tokens::{Name, file};

/// In the order of their types' numbers in a constant table.
pub(super) const SHAPES: [TextureShape; 4] = [TextureShape::D1, TextureShape::D2, TextureShape::D3, TextureShape::Cube];

#[derive(Default)]
pub(super) struct Registers {
    /// What each `row_load` reads, or else the first that its index can mean; each sample's sampler; and the integer
    /// register of each loop.
    pub names: HashMap<Value, Name>,
    /// The shape that each sampler is read with, as a position in [`SHAPES`].
    pub shapes: BTreeMap<u32, u32>,
    /// The float and integer registers that the application sets.
    pub taken: BTreeSet<Name>,
    /// The integer registers that the shader defines itself, by their counts.
    pub counts: BTreeMap<u32, u32>,
    /// The float registers that hold constant arrays, and their contents.
    pub tables: Vec<(u32, [u32; 4])>,
}

impl Registers {
    pub(super) fn add_sample(
        &mut self,
        model: Model,
        function: &Function,
        sample: Value,
        index: u32,
        shape: u32,
    ) -> Result<(), Diagnostic> {
        self.names.insert(sample, (file::SAMPLER, index));
        // A 1D texture is declared as a 2D one.
        if self.shapes.insert(index, shape).is_some_and(|earlier| earlier.max(1) != shape.max(1)) {
            return Err(model.lacks(function[sample].span, "way to read one sampler with two shapes of texture"));
        }
        Ok(())
    }

    /// Gives registers to the constant arrays that are indexed, and to each loop that no uniform counts.
    pub(super) fn add_literals(
        &mut self,
        module: &Module,
        model: Model,
        function: &Function,
    ) -> Result<(), Diagnostic> {
        let mut firsts = HashMap::default();
        for value in users(function) {
            if function[value].op == Op::RowLoad
                && let array = function.operands(value)[0]
                && function[array].op == Op::Global
            {
                let first = *firsts
                    .entry(function[array].immediate)
                    .or_insert_with(|| self.add_table(module, function[array].id()));
                model.check_at(
                    function[value].span,
                    self.tables.last().map_or(0, |row| row.0 + 1),
                    model.constants,
                    "constant registers",
                )?;
                self.names.insert(value, (file::CONSTANT, first));
            }
            if function[value].op != Op::Loop || self.names.contains_key(&value) {
                continue;
            }
            let count = match counting(function, function[value].label()) {
                Some(counting) if counting.needs_no_test() => match counting.trips {
                    Trips::Known(trips) => trips,
                    Trips::Uniform(..) => MAX_ITERATIONS,
                },
                _ => MAX_ITERATIONS,
            };
            let free = (0..).find(|&index| !self.taken.contains(&(file::INTEGER, index))).unwrap_or_default();
            let index = *self.counts.entry(count).or_insert(free);
            model.check_at(function[value].span, index + 1, 16, "integer registers")?;
            self.taken.insert((file::INTEGER, index));
            self.names.insert(value, (file::INTEGER, index));
        }
        Ok(())
    }

    /// Returns its first register.
    fn add_table(&mut self, module: &Module, array: GlobalId) -> u32 {
        let columns = columns(&module.globals, array);
        let count = columns[0].1.len() as u32;
        let is_free =
            |&first: &u32| self.taken.range((file::CONSTANT, first)..(file::CONSTANT, first + count)).next().is_none();
        let first = (0..).find(is_free).unwrap_or_default();
        for row in 0..count {
            let number = |&(id, elements): &(GlobalId, &[u64])| {
                let (bits, scalar) = (
                    elements[row as usize] as u32,
                    module.types.scalar_of(module.types.innermost(module.globals[id].ty)),
                );
                if scalar.is_some_and(Scalar::is_float) { bits } else { (bits as i32 as f32).to_bits() }
            };
            self.tables.push((first + row, [0, 1, 2, 3].map(|lane| columns.get(lane).map_or(0, number))));
            self.taken.insert((file::CONSTANT, first + row));
        }
        first
    }
}

/// A constant array of vectors has become an array for each lane. These are the ones, up to four, that share registers
/// with `array`. There are none if it is not constant.
pub(super) fn columns(globals: &IndexVec<GlobalId, Global>, array: GlobalId) -> Vec<(GlobalId, &[u64])> {
    let elements =
        |id: GlobalId| if let Storage::Constant(all) = &globals[id].storage { Some((id, &all[..])) } else { None };
    let length = elements(array).map(|own| own.1.len());
    let is_sibling =
        |each: &(GlobalId, &[u64])| globals[each.0].span == globals[array].span && Some(each.1.len()) == length;
    let siblings: Vec<_> = globals.ids().filter_map(elements).filter(is_sibling).collect();
    siblings.chunks(4).find(|four| four.iter().any(|each| each.0 == array)).unwrap_or_default().to_vec()
}

/// The texture or the sampler of a sample.
#[derive(Clone, Copy)]
pub(super) struct Handle {
    pub resource: ResourceId,
    pub element: u32,
}

/// A sample's texture, its sampler, and its shape's position in [`SHAPES`].
pub(super) fn sampled(
    model: Model,
    types: &Types,
    function: &Function,
    sample: Value,
) -> Result<(Handle, Handle, u32), Diagnostic> {
    let (span, operands) = (function[sample].span, function.operands(sample));
    let handle = |value: Value| {
        let index = *function.operands(value).first().filter(|_| function[value].op == Op::Resource)?;
        let element = index.present().map_or(Some(0), |index| function.constant_bits(index))?;
        Some(Handle { resource: function[value].id(), element: element.min(0xffff) as u32 })
    };
    let handles = handle(operands[sample_operand::TEXTURE]).zip(handle(operands[sample_operand::SAMPLER]));
    let (texture, sampler) =
        handles.ok_or_else(|| model.lacks(span, "way to choose a texture or a sampler at run time"))?;
    let shape = types.resource(function[operands[sample_operand::TEXTURE]].ty).and_then(|ty| ty.kind.shape());
    let shape = SHAPES.iter().position(|&each| Some(each) == shape);
    Ok((texture, sampler, shape.ok_or_else(|| model.lacks(span, "textures of this shape"))? as u32))
}

/// The loads of rows, the samples and the loops, in order.
pub(super) fn users(function: &Function) -> Vec<Value> {
    let mut users = Vec::new();
    function.walk(function.body, &mut |value| {
        if matches!(function[value].op, Op::RowLoad | Op::Loop | Op::Sample | Op::SampleLevel | Op::SampleGradient) {
            users.push(value);
        }
    });
    users
}
