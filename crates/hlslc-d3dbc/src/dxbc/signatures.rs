//! The registers of inputs and outputs, and the parts ISGN and OSGN.

use hlslc_base::Diagnostic;
use hlslc_container::PutBytes;
use hlslc_interface::{Element, ElementId, Packing, Signature, SignatureKind, SystemValue};
use hlslc_ir::Module;

use crate::unsupported;

/// One register's share of an element.
pub(super) struct Row<'a> {
    id: ElementId,
    pub element: &'a Element,
    row: usize,
    pub register: u32,
    column: u8,
    /// Its `D3D_NAME`, or 0.
    pub system_value: u32,
    /// The lanes that the code reads or writes.
    pub used: u8,
}

impl Row<'_> {
    pub(super) fn mask(&self) -> u8 {
        ((1 << self.element.columns) - 1) << self.column
    }
}

pub(super) struct Signatures<'a> {
    pub inputs: Vec<Row<'a>>,
    pub outputs: Vec<Row<'a>>,
}

impl<'a> Signatures<'a> {
    pub(super) fn new(module: &Module, signature: &'a Signature) -> Result<Self, Diagnostic> {
        let system_value = |element: &Element| match element.system_value {
            SystemValue::Arbitrary | SystemValue::Target if element.scalar.size() == 4 => Ok(0),
            SystemValue::Position => Ok(1),
            _ => Err(unsupported(module, element.span, &format!("'{}'", element.spelling))),
        };
        signature.elements.values().try_for_each(|element| system_value(element).map(drop))?;
        let rows = |kind| {
            let mut rows = Vec::new();
            for packed in signature.pack(kind, Packing::PrefixStable)? {
                let (element, Some(location)) = (&signature.elements[packed.element], packed.location) else {
                    continue;
                };
                for (row, register) in packed.rows.zip(u32::from(location.register)..) {
                    rows.push(Row {
                        id: packed.element,
                        element,
                        row,
                        register,
                        column: location.column,
                        system_value: system_value(element)?,
                        used: 0,
                    });
                }
            }
            rows.sort_by_key(|row| (row.register, row.column));
            Ok(rows)
        };
        Ok(Self { inputs: rows(SignatureKind::Input)?, outputs: rows(SignatureKind::Output)? })
    }

    /// The register and first lane of one row of an element.
    pub(super) fn location(&self, element: ElementId, row: usize) -> Option<(u32, u8)> {
        let mut rows = self.inputs.iter().chain(&self.outputs);
        rows.find(|each| (each.id, each.row) == (element, row)).map(|each| (each.register, each.column))
    }

    pub(super) fn write_inputs(&self, bytes: &mut Vec<u8>) {
        write(&self.inputs, bytes, |row| row.used);
    }

    /// An output lists the lanes that are never written.
    pub(super) fn write_outputs(&self, bytes: &mut Vec<u8>) {
        write(&self.outputs, bytes, |row| !row.used & 15);
    }
}

fn write(rows: &[Row<'_>], bytes: &mut Vec<u8>, usage_mask: fn(&Row<'_>) -> u8) {
    const HEADER_SIZE: usize = 8;
    const ROW_SIZE: usize = 24;
    let mut names = Vec::new();
    bytes.put_u32s(&[rows.len() as u32, HEADER_SIZE as u32]);
    for row in rows {
        let scalar = row.element.scalar;
        let component_type = if scalar.is_float() { 3 } else { 1 + u32::from(scalar.is_signed()) };
        let name = (HEADER_SIZE + ROW_SIZE * rows.len() + names.len()) as u32;
        names.put_text(&row.element.name);
        bytes.put_u32s(&[name, row.element.indices[row.row], row.system_value, component_type, row.register]);
        bytes.extend([row.mask(), usage_mask(row), 0, 0]);
    }
    bytes.extend(names);
}
