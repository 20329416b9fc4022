//! Inputs and outputs: from paths into parameters to rows and columns of signature elements.

use hlslc_interface::{ElementId, ParameterId, Role, Type, TypeId};
use hlslc_ir::{Op, SignatureLane, Value};

use super::Lowering;
use super::place::{Offset, Site};

#[derive(Clone, Copy)]
pub(super) struct InSignature {
    /// The first element at or below the place.
    element: ElementId,
    /// `None` while the place is still an array of vertices.
    vertex: Option<Value>,
    row: Offset,
    column: u8,
    /// In a row of a column-major matrix, whose lanes are rows of the signature.
    lanes_are_rows: bool,
}

impl Lowering<'_> {
    /// `None` for a parameter that stays a pointer.
    pub(super) fn parameter_site(&mut self, parameter: ParameterId) -> Option<Site> {
        let (point, signature) = self.entry?;
        if point.parameters[parameter].role == Role::MeshIndices {
            return Some(Site::Indices(None));
        }
        let element = signature.find(parameter, &[])?;
        let vertex = signature.elements[element].vertices.is_none().then_some(Value::ABSENT);
        Some(Site::Signature(InSignature { element, vertex, row: Offset::default(), column: 0, lanes_are_rows: false }))
    }

    pub(super) fn step_in_signature(
        &mut self,
        mut place: InSignature,
        ty: TypeId,
        index: Offset,
    ) -> Option<InSignature> {
        let (_, signature) = self.entry?;
        let rows = match self.builder.types[ty] {
            _ if place.vertex.is_none() => {
                return Some(InSignature { vertex: Some(index.value(&mut self.builder)), ..place });
            }
            Type::Struct(_) => {
                let skipped = self.columns_before(ty, index.constant, true);
                return Some(InSignature {
                    element: ElementId::new(place.element.index() + skipped as usize),
                    ..place
                });
            }
            Type::Array { len, .. } => len?,
            Type::Matrix { rows, .. } if signature.elements[place.element].row_major => rows.into(),
            Type::Vector(_, lanes) if place.lanes_are_rows => lanes,
            _ => {
                let (column, lanes_are_rows) = (index.constant as u8, true);
                return index.dynamic.is_none().then_some(InSignature { column, lanes_are_rows, ..place });
            }
        };
        place.row = place.row.times(&mut self.builder, rows).plus(&mut self.builder, index);
        Some(place)
    }

    pub(super) fn load_input(&mut self, place: InSignature, ty: TypeId) -> Value {
        let operands = [place.row.value(&mut self.builder), place.vertex.unwrap_or(Value::ABSENT)];
        self.builder.emit_with(Op::LoadInput, ty, &operands, place.lane())
    }

    pub(super) fn store_output(&mut self, place: InSignature, value: Value) {
        let operands = [place.row.value(&mut self.builder), place.vertex.unwrap_or(Value::ABSENT), value];
        self.builder.emit_with(Op::StoreOutput, TypeId::VOID, &operands, place.lane());
    }
}

impl InSignature {
    fn lane(self) -> u64 {
        SignatureLane { element: self.element, column: self.column }.to_immediate()
    }
}
