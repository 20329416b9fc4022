//! The registers of inputs and outputs, and the parts that list them.

use hlslc_base::{Diagnostic, Stage};
use hlslc_container::{Container, PutBytes, system_value_name};
use hlslc_interface::{Element, ElementId, Packing, Signature, SignatureKind, SystemValue};
use hlslc_ir::Module;

use super::tokens::file;
use crate::unsupported;

/// One register's share of an element.
pub(super) struct Row<'a> {
    pub kind: SignatureKind,
    pub id: ElementId,
    pub element: &'a Element,
    pub row: u32,
    /// `None` for a value that has a register of its own kind.
    pub register: Option<u32>,
    pub column: u8,
    /// The lanes that the code reads or writes.
    pub used: u8,
}

impl Row<'_> {
    pub(super) fn mask(&self) -> u8 {
        ((1 << self.element.columns) - 1) << self.column
    }
}

pub(super) struct Signatures<'a> {
    pub signature: &'a Signature,
    pub rows: Vec<Row<'a>>,
}

impl<'a> Signatures<'a> {
    pub(super) fn new(module: &Module, signature: &'a Signature) -> Result<Self, Diagnostic> {
        if let Some(element) =
            signature.elements.values().find(|each| each.scalar.size() != 4 || each.scalar.is_min_precision())
        {
            return Err(unsupported(module, element.span, "an input or output that is not 32 bits wide"));
        }
        let mut rows = Vec::new();
        for kind in [SignatureKind::Input, SignatureKind::Output, SignatureKind::PatchOrPrimitive] {
            let first = rows.len();
            for packed in signature.pack(kind, Packing::Dxbc)? {
                let (id, element, location) = (packed.element, &signature.elements[packed.element], packed.location);
                rows.extend(packed.rows.zip(0..).map(|(row, step)| {
                    let register = location.map(|location| u32::from(location.register) + step);
                    Row {
                        kind,
                        id,
                        element,
                        row: row as u32,
                        register,
                        column: location.map_or(0, |location| location.column),
                        used: 0,
                    }
                }));
            }
            place_sample_index(&mut rows[first..]);
            rows[first..].sort_by_key(|row| (row.element.stream, row.register.unwrap_or(u32::MAX), row.column));
        }
        Ok(Self { signature, rows })
    }

    /// The register and first lane of one row of an element.
    pub(super) fn location(&self, element: ElementId, row: u32) -> Option<(u32, u8)> {
        let element = self.signature.elements[element].same_as.unwrap_or(element);
        let found = self.rows.iter().find(|each| (each.id, each.row) == (element, row))?;
        Some((found.register?, found.column))
    }

    pub(super) fn write(&self, module: &Module, container: &mut Container) {
        let profile = module.target.profile;
        let has_streams = profile.stage == Stage::Geometry && profile.model.major >= 5;
        container.part(b"ISGN", |bytes| self.write_part(module, SignatureKind::Input, false, bytes));
        container.part(if has_streams { b"OSG5" } else { b"OSGN" }, |bytes| {
            self.write_part(module, SignatureKind::Output, has_streams, bytes)
        });
        if matches!(profile.stage, Stage::Hull | Stage::Domain) {
            container.part(b"PCSG", |bytes| self.write_part(module, SignatureKind::PatchOrPrimitive, false, bytes));
        }
    }

    fn write_part(&self, module: &Module, kind: SignatureKind, has_streams: bool, bytes: &mut Vec<u8>) {
        const HEADER_SIZE: usize = 8;
        /// Reflection knows a pixel shader's outputs, which have the numbers from here on, by their names.
        const FIRST_NAMED: u32 = 64;
        let rows: Vec<&Row<'_>> = self.rows.iter().filter(|row| row.kind == kind).collect();
        let row_size = if has_streams { 28 } else { 24 };
        let mut names = Vec::new();
        bytes.put_u32s(&[rows.len() as u32, HEADER_SIZE as u32]);
        for row in &rows {
            let element = row.element;
            let component_type = if element.scalar.is_float() { 3 } else { 1 + u32::from(element.scalar.is_signed()) };
            let system_value =
                system_value_name(element.system_value, module.entries[0].point.properties.domain, row.row);
            let name = (HEADER_SIZE + row_size * rows.len() + names.len()) as u32;
            names.put_text(&element.name);
            bytes.put_u32s(has_streams.then_some(element.stream.into()).as_slice());
            let system_value = if system_value < FIRST_NAMED { system_value } else { 0 };
            bytes.put_u32s(&[
                name,
                element.indices[row.row as usize],
                system_value,
                component_type,
                row.register.unwrap_or(u32::MAX),
            ]);
            // An output lists the lanes that are never written.
            let used = if row.register.is_some() { row.used } else { 1 };
            bytes.extend([row.mask(), if element.point.is_input() { used } else { !used & 15 }, 0, 0]);
        }
        bytes.extend(names);
    }
}

/// The register of a system value that has one of its own kind.
pub(super) fn special_file(element: &Element) -> Option<u8> {
    Some(match element.system_value {
        SystemValue::PrimitiveId => file::PRIMITIVE_ID,
        SystemValue::OutputControlPointId => file::CONTROL_POINT_ID,
        SystemValue::DomainLocation => file::DOMAIN_POINT,
        SystemValue::GsInstanceId => file::INSTANCE_ID,
        SystemValue::Coverage if element.point.is_input() => file::INPUT_COVERAGE,
        SystemValue::Coverage => file::OUTPUT_COVERAGE,
        SystemValue::Depth => file::DEPTH,
        SystemValue::DepthLessEqual => file::DEPTH_LESS,
        SystemValue::DepthGreaterEqual => file::DEPTH_GREATER,
        SystemValue::StencilRef => file::STENCIL_REF,
        SystemValue::DispatchThreadId => file::THREAD_ID,
        SystemValue::GroupId => file::GROUP_ID,
        SystemValue::GroupIndex => file::INDEX_IN_GROUP,
        SystemValue::GroupThreadId => file::ID_IN_GROUP,
        _ => return None,
    })
}

/// The sample index is an ordinary input here, after all the others.
fn place_sample_index(rows: &mut [Row<'_>]) {
    let next = rows.iter().filter_map(|row| row.register).max().map_or(0, |last| last + 1);
    rows.iter_mut()
        .filter(|row| row.element.system_value == SystemValue::SampleIndex)
        .for_each(|row| row.register = Some(next));
}
