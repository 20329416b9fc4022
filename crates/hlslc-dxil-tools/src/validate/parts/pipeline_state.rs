//! The part PSV0. Its records grew with each validator, so it gives their sizes.

use hlslc_base::Stage;
use hlslc_container::{Part, ReadError, ShaderFlags};
use hlslc_interface::{RegisterClass, SystemValue};

use super::{Matched, same};
use crate::shader::{Element, Entry, Kind, Resource};
use crate::validate::Validator;
use crate::validate::signatures::{runs_per_sample, writes_depth};

const HAS_LOCATION: u32 = 1 << 6;

/// Reads a part from its start.
struct Cursor<'a> {
    rest: Part<'a>,
}

impl<'a> Cursor<'a> {
    fn take(&mut self, size: usize) -> Result<Part<'a>, ReadError> {
        let bytes = self.rest.slice(0, size)?;
        self.rest.bytes = &self.rest.bytes[size..];
        Ok(Part { bytes, ..self.rest })
    }

    fn word(&mut self) -> Result<usize, ReadError> {
        Ok(self.take(4)?.words::<1>(0)?[0] as usize)
    }

    /// A count, and as many items of `size` bytes.
    fn table(&mut self, size: usize) -> Result<Part<'a>, ReadError> {
        let count = self.word()?;
        self.take(count.saturating_mul(size))
    }
}

impl Validator<'_> {
    pub(super) fn match_pipeline_state(&self, part: Part, entry: &Entry) -> Matched {
        let mut cursor = Cursor { rest: part };
        let info = cursor.table(1)?;
        let size = match self.written_for {
            0 => 24,
            1..=5 => 36,
            6 | 7 => 48,
            8 | 9 => 52,
            _ => 56,
        };
        same(part, "the size of its first record", info.bytes.len(), size)?;
        self.match_stage(info, entry)?;
        self.match_bindings(&mut cursor)?;
        if size > 24 {
            self.match_counts(info, entry)?;
            let (names, indices) = (cursor.table(1)?, cursor.table(4)?);
            if let Ok([name]) = info.words(48) {
                same(part, "the entry point", names.text(name)?, entry.name)?;
            }
            let size = if entry.signatures.iter().all(Vec::is_empty) { 0 } else { cursor.word()? };
            for element in entry.signatures.iter().flatten() {
                match_element(cursor.take(size)?, names, indices, element)?;
            }
        }
        let dependencies = if size > 24 { self.dependency_words(entry) } else { 0 };
        same(part, "the size of the dependencies", cursor.rest.bytes.len(), 4 * dependencies as usize)
    }

    fn match_stage(&self, info: Part, entry: &Entry) -> Matched {
        let (state, mut found) = (&entry.state, info.words::<4>(0)?);
        let has_position =
            entry.signatures[1].iter().any(|element| element.system_value == SystemValue::Position).into();
        let expected = match entry.stage {
            Stage::Vertex => [has_position, 0, 0, 0],
            Stage::Hull => [state.input_points, state.output_points, state.domain, state.output_primitive],
            Stage::Domain => [state.input_points, has_position, state.domain, 0],
            Stage::Geometry => [state.input_primitive, state.output_primitive, state.streams.max(1), has_position],
            Stage::Pixel => [u32::from(writes_depth(entry)) | u32::from(runs_per_sample(entry)) << 8, 0, 0, 0],
            Stage::Mesh => {
                // The sizes of shared memory are not compared.
                found[..2].fill(0);
                [0, 0, state.payload_size, state.max_vertices | state.max_primitives << 16]
            }
            _ => [state.payload_size, 0, 0, 0],
        };
        same(info, "the stage's state", found, expected)?;
        let lanes = match state.wave_size() {
            [0, ..] => [0, u32::MAX],
            [least, most, _] => [least, most.max(least)],
        };
        same(info, "the wave size", info.words(16)?, lanes)?;
        info.words(36).map_or(Ok(()), |size| same(info, "the thread group", size, state.group_size))
    }

    fn match_counts(&self, info: Part, entry: &Entry) -> Matched {
        let registers = |kind: usize, stream| Element::register_count(&entry.signatures[kind], stream) as u8;
        let mut expected = vec![entry.stage as u8, self.flags.contains(ShaderFlags::VIEW_ID).into()];
        expected.extend(match entry.stage {
            Stage::Geometry => (entry.state.max_vertices as u16).to_le_bytes(),
            Stage::Mesh => [registers(2, 0), entry.state.output_primitive as u8],
            _ => [registers(2, 0), 0],
        });
        expected.extend(entry.signatures.iter().map(|elements| elements.len() as u8));
        expected.push(registers(0, 0));
        expected.extend((0..4).map(|stream| registers(1, stream)));
        same(info, "the stage and the sizes of its signatures", info.slice(24, 12)?, &expected)
    }

    fn match_bindings(&self, cursor: &mut Cursor) -> Matched {
        let mut resources: Vec<_> = self.shader.resources.iter().collect();
        resources.sort_by_key(|resource| resource.order());
        same(cursor.rest, "the number of resources", cursor.word()?, resources.len())?;
        let size = if resources.is_empty() { 0 } else { cursor.word()? };
        resources.into_iter().try_for_each(|resource| {
            let record = cursor.take(size)?;
            let expected = [binding_type(resource), resource.space, resource.register, resource.last_register()];
            same(record, "a resource's type, space and registers", record.words(0)?, expected)?;
            record.words(16).map_or(Ok(()), |[kind]| same(record, "a resource's kind", kind, resource.kind as u32))
        })
    }

    /// Each table has a bit for every output scalar: once for the view, and once for each input scalar.
    fn dependency_words(&self, entry: &Entry) -> u32 {
        let registers = |kind: usize, stream| Element::register_count(&entry.signatures[kind], stream);
        let sources = 4 * registers(0, 0) + u32::from(self.flags.contains(ShaderFlags::VIEW_ID));
        let outputs: u32 = (0..4).map(|stream| registers(1, stream).div_ceil(8)).sum();
        let of_patch = match entry.stage {
            Stage::Hull | Stage::Mesh => sources * registers(2, 0).div_ceil(8),
            Stage::Domain => 4 * registers(2, 0) * outputs,
            _ => 0,
        };
        sources * outputs + of_patch
    }
}

fn binding_type(resource: &Resource) -> u32 {
    let first = match resource.class {
        RegisterClass::Sampler => return 1,
        RegisterClass::ConstantBuffer => return 2,
        RegisterClass::ShaderResource => 3,
        RegisterClass::UnorderedAccess => 6,
    };
    match resource.kind {
        Kind::RawBuffer | Kind::AccelerationStructure => first + 1,
        Kind::StructuredBuffer => first + 2 + u32::from(resource.has_counter),
        _ => first,
    }
}

fn match_element(record: Part, names: Part, indices: Part, element: &Element) -> Matched {
    let [name, first_index] = record.words(0)?;
    if element.system_value == SystemValue::Arbitrary {
        same(record, "a semantic", names.text(name)?, element.name)?;
    }
    for (row, &index) in element.indices.iter().enumerate() {
        same(
            record,
            "a semantic's index",
            indices.words((first_index as usize).saturating_add(row).saturating_mul(4))?,
            [index],
        )?;
    }
    let (register, start) = element.location.map_or((0, 0), |(register, lane)| (register, HAS_LOCATION | lane << 4));
    let expected = [
        element.rows,
        register,
        start | element.columns,
        element.system_value as u32,
        element.register_type(),
        element.interpolation,
        element.stream << 4 | element.indexed_columns,
    ];
    same(record, "an element's place and format", record.slice(8, 7)?, &expected.map(|field| field as u8))
}
