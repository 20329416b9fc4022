//! Which outputs depend on which inputs, and on the view's index. The runtime shares work between views with this.
//!
//! The answer may name too much, but never too little: a loop counts as one instruction, and all memory as one place.

use std::ops::BitOrAssign;

use hlslc_base::{IndexVec, Stage};
use hlslc_interface::{Element, SignatureKind, SignaturePoint, SystemValue};
use hlslc_ir::{Function, Label, Module, Op, Region, SignatureLane, Value};

use crate::interface::Interface;

/// A bit for each lane of a signature's 32 registers.
#[derive(Clone, Copy, Default)]
struct Sources {
    inputs: u128,
    patch_constants: u128,
    view: bool,
}

impl BitOrAssign for Sources {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.inputs |= other.inputs;
        self.patch_constants |= other.patch_constants;
        self.view |= other.view;
    }
}

/// The sources of each scalar of each stream, and then of the patch constants or the primitive's values.
pub(crate) struct ViewDependencies {
    outputs: [Vec<Sources>; 5],
}

/// A group of outputs, as masks over them.
pub(crate) struct Table {
    pub(crate) of_view: Vec<u32>,
    /// A mask for each source scalar.
    pub(crate) of_sources: Vec<u32>,
}

impl ViewDependencies {
    pub(crate) fn of(module: &Module, interface: &Interface) -> Self {
        let count = |group| match group {
            4 => interface.scalar_count(SignatureKind::PatchOrPrimitive, 0),
            stream => interface.scalar_count(SignatureKind::Output, stream as u8),
        };
        let mut result = Self { outputs: std::array::from_fn(|group| vec![Sources::default(); count(group) as usize]) };
        if result.outputs.iter().all(Vec::is_empty) {
            return result;
        }
        for id in [interface.entry.function].into_iter().chain(interface.entry.patch_constant_function) {
            let function = &module.functions[id];
            let mut walk = Walk {
                function,
                interface,
                outputs: &mut result.outputs,
                values: IndexVec::filled(Sources::default(), function.instructions.len()),
                depths: IndexVec::filled(usize::MAX, function.controls.len()),
                control: Sources::default(),
                memory: Sources::default(),
                shallowest_jump: usize::MAX,
            };
            walk.region(function.body, 1);
        }
        result
    }

    /// The tables as the module's metadata holds them.
    pub(crate) fn serialize(&self, interface: &Interface, uses_view: bool) -> Vec<u32> {
        let [inputs, patch] =
            [SignatureKind::Input, SignatureKind::PatchOrPrimitive].map(|kind| interface.scalar_count(kind, 0));
        let streams = (0..interface.stream_count())
            .map(|stream| (self.outputs[usize::from(stream)].len() as u32, self.stream(stream, inputs)));
        let mut words = vec![inputs];
        for (count, table) in
            streams.chain(self.patch(interface.point.stage, inputs, patch).map(|table| (patch, table)))
        {
            words.push(count);
            words.extend(table.of_view.into_iter().filter(|_| uses_view));
            words.extend(table.of_sources);
        }
        words
    }

    /// From the inputs to a stream.
    pub(crate) fn stream(&self, stream: u8, input_count: u32) -> Table {
        table(&self.outputs[usize::from(stream)], input_count, |sources| sources.inputs)
    }

    /// The further table of a hull, domain or mesh shader.
    pub(crate) fn patch(&self, stage: Stage, input_count: u32, patch_count: u32) -> Option<Table> {
        match stage {
            Stage::Hull | Stage::Mesh => Some(table(&self.outputs[4], input_count, |sources| sources.inputs)),
            Stage::Domain => Some(Table {
                of_view: Vec::new(),
                ..table(&self.outputs[0], patch_count, |sources| sources.patch_constants)
            }),
            _ => None,
        }
    }
}

fn table(outputs: &[Sources], source_count: u32, pick: impl Fn(&Sources) -> u128) -> Table {
    let words = outputs.len().div_ceil(32);
    let (mut of_view, mut of_sources) = (vec![0; words], vec![0; words * source_count as usize]);
    for (output, sources) in outputs.iter().enumerate() {
        let (word, bit, mut rest) = (output / 32, 1 << (output % 32), pick(sources));
        of_view[word] |= if sources.view { bit } else { 0 };
        while rest != 0 {
            of_sources[rest.trailing_zeros() as usize * words + word] |= bit;
            rest &= rest - 1;
        }
    }
    Table { of_view, of_sources }
}

struct Walk<'a> {
    function: &'a Function,
    interface: &'a Interface<'a>,
    outputs: &'a mut [Vec<Sources>; 5],
    values: IndexVec<Value, Sources>,
    /// How deep each label that is outside all loops is.
    depths: IndexVec<Label, usize>,
    /// What decides whether the current instruction runs.
    control: Sources,
    memory: Sources,
    shallowest_jump: usize,
}

impl<'a> Walk<'a> {
    fn region(&mut self, region: Region, depth: usize) {
        for &value in &self.function.lists[region.instructions] {
            let sources = self.read_by(value);
            if self.function[value].op.is_control() {
                self.control_instruction(value, sources, depth);
            } else {
                self.values[value] = sources;
                self.write(value, sources);
            }
        }
    }

    fn control_instruction(&mut self, value: Value, mut sources: Sources, depth: usize) {
        let (function, label) = (self.function, self.function[value].label());
        let (outer_control, outer_jump) = (self.control, std::mem::replace(&mut self.shallowest_jump, usize::MAX));
        self.depths[label] = depth;
        if function[value].op == Op::Loop {
            let regions = function.regions_of(label);
            regions.iter().for_each(|&region| function.walk(region, &mut |inner| sources |= self.read_by(inner)));
            self.control |= sources;
            regions.iter().for_each(|&region| function.walk(region, &mut |inner| self.write(inner, sources)));
        } else {
            self.control |= sources;
            function.regions_of(label).iter().for_each(|&region| self.region(region, depth + 1));
        }
        // After a jump past this instruction, its condition goes on deciding what runs.
        if self.shallowest_jump >= depth {
            self.control = outer_control;
        }
        self.shallowest_jump = self.shallowest_jump.min(outer_jump);
    }

    #[inline]
    fn read_by(&self, value: Value) -> Sources {
        let mut sources = Sources::default();
        self.function.operands(value).iter().for_each(|&operand| sources |= self.values[operand]);
        match self.function[value].op {
            Op::Load | Op::Atomic | Op::QueryValue | Op::QueryProceed => sources |= self.memory,
            Op::LoadInput => {
                let (element, scalars) = self.scalars(value);
                let mask = scalars.clone().fold(0, |mask, scalar| mask | 1 << scalar);
                match element.point {
                    _ if element.system_value == SystemValue::ViewId => sources.view = true,
                    SignaturePoint::HullPointOut => scalars.for_each(|scalar| sources |= self.outputs[0][scalar]),
                    SignaturePoint::DomainIn => sources.patch_constants |= mask,
                    _ => sources.inputs |= mask,
                }
            }
            _ => {}
        }
        sources
    }

    #[inline]
    fn write(&mut self, value: Value, mut sources: Sources) {
        let (function, instruction) = (self.function, &self.function[value]);
        sources |= self.control;
        match instruction.op {
            Op::Store | Op::Atomic | Op::QueryTrace | Op::QueryCommit => self.memory |= sources,
            Op::Return => self.shallowest_jump = 0,
            Op::Exit => {
                self.shallowest_jump = self.shallowest_jump.min(self.depths[instruction.label()]);
                for (&result, &argument) in
                    function.results_of(instruction.label()).iter().zip(function.operands(value))
                {
                    let mut sources = self.values[argument];
                    sources |= self.control;
                    self.values[result] |= sources;
                }
            }
            Op::StoreOutput => {
                let (element, scalars) = self.scalars(value);
                let group = if element.point.kind() == SignatureKind::Output { element.stream.into() } else { 4 };
                scalars.for_each(|scalar| self.outputs[group][scalar] |= sources);
            }
            _ => {}
        }
    }

    /// The element that an input or an output names, and each `4 * register + column` that it may be.
    fn scalars(&self, value: Value) -> (&'a Element, impl Iterator<Item = usize> + Clone + use<>) {
        let SignatureLane { element: id, column } = SignatureLane::from_immediate(self.function[value].immediate);
        let element = &self.interface.signature.elements[id];
        let row = self.function.constant_bits(self.function.operands(value)[0]).map(|row| row as usize);
        let place = self.interface.place_of(id, row);
        let location =
            place.and_then(|place| self.interface.slots[element.point.kind() as usize][place.slot].packed.location);
        let rows = place.and_then(|place| place.row).map_or(0..element.indices.len(), |row| row..row + 1);
        let scalars = rows.filter_map(move |row| {
            location.map(|at| 4 * (usize::from(at.register) + row) + usize::from(at.column + column))
        });
        (element, scalars)
    }
}
