//! The registers of inputs and outputs, and the parts that list them.

use hlslc_base::{Diagnostic, HashMap, Stage};
use hlslc_container::{Container, PutBytes, system_value_name};
use hlslc_interface::{
    Element, ElementId, Interpretation, Scalar, Signature, SignatureKind, SignaturePoint, SystemValue,
};
use hlslc_ir::Module;

use super::packing::pack;
use super::streams::Stream;
use super::tokens::file;

/// One register's share of an element.
#[derive(Clone, Copy)]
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

    /// In the numbers of both signatures and operands, with 0 for full precision.
    pub(super) fn precision(&self) -> u32 {
        match self.element.scalar {
            Scalar::MinF16 => 1 + u32::from(self.element.is_narrowest),
            Scalar::MinI16 => 4,
            Scalar::MinU16 => 5,
            _ => 0,
        }
    }
}

pub(super) struct Signatures<'a> {
    pub signature: &'a Signature,
    /// By signature and stream, and then by register.
    pub rows: Vec<Row<'a>>,
    locations: HashMap<(ElementId, u32), (u32, u8)>,
}

impl<'a> Signatures<'a> {
    pub(super) fn new(module: &Module, signature: &'a Signature, streams: &[Stream]) -> Result<Self, Diagnostic> {
        let (mut rows, mut locations) = (Vec::new(), HashMap::default());
        let outputs: Vec<u8> = match module.target.profile.stage {
            Stage::Geometry => streams.iter().filter(|stream| stream.emits).map(|stream| stream.index).collect(),
            _ => vec![0],
        };
        let outputs = outputs.into_iter().map(|stream| (SignatureKind::Output, stream));
        for (kind, stream) in
            [(SignatureKind::Input, 0), (SignatureKind::PatchOrPrimitive, 0)].into_iter().chain(outputs)
        {
            let listed: Vec<_> =
                signature.listed(kind).filter(|each| each.1.stream == stream).map(|each| each.0).collect();
            let mut packed = pack(module, signature, &listed)?;
            let own = packed.rows.iter().enumerate().map(|(position, row)| (row.id, row.row, position));
            for (id, row, position) in own.chain(packed.repeats) {
                let Row { register, column, .. } = packed.rows[position];
                locations.extend(register.map(|register| ((id, row), (register, column))));
            }
            packed.rows.sort_by_key(|row| (row.register.unwrap_or(u32::MAX), row.column));
            rows.append(&mut packed.rows);
        }
        // A hull shader that gives no control points passes on its own.
        if module.target.profile.stage == Stage::Hull && rows.iter().all(|row| row.kind != SignatureKind::Output) {
            let points: Vec<_> =
                rows.iter().filter(|row| row.kind == SignatureKind::Input && row.register.is_some()).copied().collect();
            rows.extend(points.into_iter().map(|row| Row { kind: SignatureKind::Output, ..row }));
        }
        Ok(Self { signature, rows, locations })
    }

    /// The register and first lane of one row of an element.
    pub(super) fn location(&self, element: ElementId, row: u32) -> Option<(u32, u8)> {
        self.locations.get(&(self.signature.elements[element].same_as.unwrap_or(element), row)).copied()
    }

    /// Whether an operand can choose among the element's rows: they must be its own, evenly placed, and clear of the
    /// system values that no range may include.
    pub(super) fn is_indexable(&self, id: ElementId) -> bool {
        let id = self.signature.elements[id].same_as.unwrap_or(id);
        let (element, Some((first, column))) = (&self.signature.elements[id], self.location(id, 0)) else {
            return false;
        };
        let neighbours = self.rows.iter().filter(|row| {
            (row.kind, row.element.stream) == (element.point.kind(), element.stream)
                && row.register.is_some_and(|register| (first..first + element.rows()).contains(&register))
        });
        let is_own = |row: &&Row<'_>| (row.id, row.register, row.column) == (id, Some(first + row.row), column);
        neighbours.clone().filter(is_own).count() == element.indices.len()
            && neighbours
                .into_iter()
                .all(|row| matches!(row.element.interpretation, Interpretation::Arbitrary | Interpretation::TessFactor))
    }

    pub(super) fn of_kind(&self, kind: SignatureKind) -> impl Iterator<Item = &Row<'a>> + Clone {
        self.rows.iter().filter(move |row| row.kind == kind)
    }

    pub(super) fn has_minimum_precision(&self) -> bool {
        self.rows.iter().any(|row| row.precision() != 0)
    }

    /// Once it is known which inputs are used.
    pub(super) fn runs_for_each_sample(&self) -> bool {
        self.rows.iter().filter(|row| row.element.point == SignaturePoint::PixelIn).any(
            |Row { element, used, .. }| {
                *used != 0 && (element.system_value == SystemValue::SampleIndex || element.interpolation.is_at_sample())
            },
        )
    }

    pub(super) fn write(&self, module: &Module, container: &mut Container) {
        let profile = module.target.profile;
        let has_streams = profile.stage == Stage::Geometry && profile.model.major >= 5;
        let inputs = (SignatureKind::Input, [b"ISGN", b"ISG1"]);
        let outputs = (SignatureKind::Output, [if has_streams { b"OSG5" } else { b"OSGN" }, b"OSG1"]);
        let constants = (SignatureKind::PatchOrPrimitive, [b"PCSG", b"PSG1"]);
        let parts: &[_] = match profile.stage {
            Stage::Hull => &[inputs, outputs, constants],
            Stage::Domain => &[inputs, constants, outputs],
            _ => &[inputs, outputs],
        };
        for &(kind, names) in parts {
            let name = names[usize::from(self.has_minimum_precision())];
            container.part(name, |bytes| self.write_part(module, kind, name[3], bytes));
        }
    }

    /// `form` is the last letter of the part's name.
    fn write_part(&self, module: &Module, kind: SignatureKind, form: u8, bytes: &mut Vec<u8>) {
        const HEADER_SIZE: usize = 8;
        /// Reflection knows a pixel shader's outputs, which have the numbers from here on, by their names.
        const FIRST_NAMED: u32 = 64;
        // Members that share a register and the semantic of their struct are one entry.
        let mut entries: Vec<(&Row<'_>, u8, u8)> = Vec::new();
        for row in self.of_kind(kind) {
            let source = |row: &Row<'_>| (row.register, row.element.parameter, row.element.span);
            match entries.iter_mut().rev().take(3).find(|entry| source(entry.0) == source(row)) {
                Some((_, mask, used)) => (*mask, *used) = (*mask | row.mask(), *used | row.used),
                None => entries.push((row, row.mask(), row.used)),
            }
        }
        let (has_stream, has_precision) = (form.is_ascii_digit(), form == b'1');
        let first_name = HEADER_SIZE + entries.len() * 4 * (6 + usize::from(has_stream) + usize::from(has_precision));
        let is_written = kind == SignatureKind::Output
            || kind == SignatureKind::PatchOrPrimitive && module.target.profile.stage == Stage::Hull;
        let (mut names, mut offsets) = (Vec::new(), HashMap::<&str, usize>::default());
        bytes.put_u32s(&[entries.len() as u32, HEADER_SIZE as u32]);
        for (row, mask, used) in entries {
            let element = row.element;
            let name = *offsets.entry(&element.name).or_insert_with(|| {
                names.put_text(&element.name);
                first_name + names.len() - element.name.len() - 1
            });
            let value = system_value_name(element.system_value, module.entries[0].point.properties.domain, row.row);
            bytes.put_u32s(has_stream.then_some(element.stream.into()).as_slice());
            bytes.put_u32s(&[
                name as u32,
                element.indices[row.row as usize],
                if value < FIRST_NAMED { value } else { 0 },
                if element.scalar.is_float() { 3 } else { 1 + u32::from(element.scalar.is_signed()) },
                row.register.unwrap_or(u32::MAX),
            ]);
            // An output lists the lanes that are never written.
            bytes.extend([mask, if is_written { !used & 15 } else { used }, 0, 0]);
            bytes.put_u32s(has_precision.then_some(row.precision()).as_slice());
        }
        bytes.extend(names);
    }
}

/// The register of a system value that has one of its own kind, at least in some stages.
pub(super) fn special_file(element: &Element) -> Option<u8> {
    Some(match element.system_value {
        SystemValue::PrimitiveId => file::PRIMITIVE_ID,
        SystemValue::OutputControlPointId => file::CONTROL_POINT_ID,
        SystemValue::DomainLocation => file::DOMAIN_POINT,
        SystemValue::GsInstanceId => file::INSTANCE_ID,
        SystemValue::InnerCoverage => file::INNER_COVERAGE,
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
