//! Gives inputs and outputs their registers. Stages link by position, so each choice is the one that FXC makes.
//!
//! Values are placed in the order of memory. An array, and the first member of a struct, start a new register. Anything
//! else takes the lowest lane that has room for it, in the first register that has that lane free.

use std::ops::Range;

use hlslc_base::{Diagnostic, HashMap};
use hlslc_interface::{
    Element, ElementId, Interpolation, Interpretation, ParameterId, Signature, SignaturePoint, SystemValue, Type,
    TypeId, Types,
};
use hlslc_ir::Module;

use super::signatures::{Row, special_file};

/// The rows of one signature, or of one of its streams, and the rows that only repeat an input's semantic.
#[derive(Default)]
pub(super) struct Packed<'a> {
    pub rows: Vec<Row<'a>>,
    /// An element and its row, and the position in `rows` of what it reads.
    pub repeats: Vec<(ElementId, u32, usize)>,
}

/// `listed` are in the order of the signature.
pub(super) fn pack<'a>(
    module: &Module,
    signature: &'a Signature,
    listed: &[ElementId],
) -> Result<Packed<'a>, Diagnostic> {
    let mut parameters: Vec<ParameterId> = listed.iter().map(|&id| signature.elements[id].parameter).collect();
    parameters.dedup();
    let mut walk =
        Walk { types: &module.types, signature, path: Vec::new(), starts_register: false, blocks: Vec::new() };
    for id in parameters {
        let mut ty = module.entries[0].point.parameters[id].ty;
        let has_vertices = signature.find(id, &[]).is_some_and(|first| signature.elements[first].vertices.is_some());
        if has_vertices {
            ty = module.types.part(ty, 0);
        }
        let first = walk.blocks.len();
        walk.visit(id, ty, 0, 1);
        if let Some(block) = walk.blocks.get_mut(first).filter(|_| has_vertices) {
            block.starts_register = !signature.elements[block.id].dimensions.is_empty();
        }
    }
    let mut packer = Packer::default();
    for block in walk.blocks.into_iter().filter(|block| listed.binary_search(&block.id).is_ok()) {
        packer.add(&signature.elements[block.id], block)?;
    }
    Ok(packer.packed)
}

/// The rows of an element that are next to each other in memory.
struct Block {
    id: ElementId,
    rows: Range<u32>,
    starts_register: bool,
}

struct Walk<'a> {
    types: &'a Types,
    signature: &'a Signature,
    path: Vec<u32>,
    starts_register: bool,
    blocks: Vec<Block>,
}

impl Walk<'_> {
    /// The arrays of structs around `ty` hold `count` of it, and this is number `index`.
    fn visit(&mut self, parameter: ParameterId, ty: TypeId, index: u32, count: u32) {
        let Some(id) = self.signature.find(parameter, &self.path) else { return };
        match (self.types[ty], self.types[self.types.innermost(ty)]) {
            (Type::Array { element, len: Some(len) }, Type::Struct(_)) => {
                (0..len).for_each(|each| self.visit(parameter, element, index * len + each, count * len));
            }
            (Type::Struct(definition), _) => {
                self.starts_register = true;
                for (member, position) in self.types[definition].members.iter().zip(0..) {
                    self.path.push(position);
                    self.visit(parameter, member.ty, index, count);
                    self.path.pop();
                }
            }
            (outer, _) => {
                let rows = self.signature.elements[id].rows() / count;
                let starts_register = std::mem::take(&mut self.starts_register) || matches!(outer, Type::Array { .. });
                self.blocks.push(Block { id, rows: index * rows..(index + 1) * rows, starts_register });
            }
        }
    }
}

/// What decides who may share a register.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Company {
    Arbitrary,
    Factor,
    /// An array index or a primitive's id, which only its like may follow.
    Index,
    Distance,
    Generated,
}

impl Company {
    fn of(element: &Element) -> Self {
        match element.system_value {
            SystemValue::TessFactor | SystemValue::InsideTessFactor => Self::Factor,
            SystemValue::ClipDistance | SystemValue::CullDistance => Self::Distance,
            SystemValue::PrimitiveId if element.point == SignaturePoint::PixelIn => Self::Index,
            SystemValue::RenderTargetArrayIndex | SystemValue::ViewportArrayIndex => Self::Index,
            SystemValue::PrimitiveId | SystemValue::IsFrontFace | SystemValue::SampleIndex => Self::Generated,
            _ => Self::Arbitrary,
        }
    }

    fn can_join(self, present: Self) -> bool {
        match self {
            Self::Arbitrary => matches!(present, Self::Arbitrary | Self::Factor),
            Self::Factor => present == Self::Arbitrary,
            Self::Index => matches!(present, Self::Arbitrary | Self::Index),
            Self::Distance | Self::Generated => present == self,
        }
    }
}

#[derive(Clone, Copy)]
struct Register {
    lanes: u8,
    company: Company,
    interpolation: Interpolation,
}

#[derive(Default)]
struct Packer<'a> {
    registers: Vec<Register>,
    by_semantic: HashMap<(String, u32), usize>,
    packed: Packed<'a>,
}

impl<'a> Packer<'a> {
    fn add(&mut self, element: &'a Element, block: Block) -> Result<(), Diagnostic> {
        let mut new_rows = Vec::new();
        for row in block.rows {
            let (index, position) = (element.indices[row as usize], self.packed.rows.len() + new_rows.len());
            let first = *self.by_semantic.entry((element.name.to_ascii_uppercase(), index)).or_insert(position);
            if first == position {
                new_rows.push(row);
                continue;
            }
            let earlier = self.packed.rows.get(first).map_or(element, |earlier| earlier.element);
            if (earlier.columns, earlier.scalar.is_float()) != (element.columns, element.scalar.is_float()) {
                let message = format!("the semantic '{}{index}' is used again with another type", element.name);
                return Err(Diagnostic::error(element.span, message).with_note(earlier.span, "it is first used here"));
            }
            self.packed.repeats.push((block.id, row, first));
        }
        let has_own_kind = special_file(element).is_some()
            && element.point != SignaturePoint::PixelIn
            && element.point != SignaturePoint::GeometryOut;
        let is_target = element.interpretation == Interpretation::Target;
        let starts_register = block.starts_register || element.point == SignaturePoint::VertexIn;
        let place = (!has_own_kind && !is_target).then(|| self.place(element, new_rows.len(), starts_register));
        self.packed.rows.extend(new_rows.into_iter().zip(0..).map(|(row, step)| Row {
            kind: element.point.kind(),
            id: block.id,
            element,
            row,
            register: if is_target { Some(element.indices[row as usize]) } else { place.map(|place| place.0 + step) },
            column: place.map_or(0, |place| place.1),
            used: 0,
        }));
        Ok(())
    }

    /// Returns the first register and lane.
    fn place(&mut self, element: &Element, rows: usize, starts_register: bool) -> (u32, u8) {
        let (company, lanes) = (Company::of(element), (1 << element.columns) - 1);
        let interpolation = element.interpolation;
        let first_at = |column: u8| {
            let fits = |register: &Register| {
                register.lanes & lanes << column == 0
                    && register.interpolation == interpolation
                    && company.can_join(register.company)
            };
            Some((self.registers.windows(rows.max(1)).position(|window| window.iter().all(fits))?, column))
        };
        let shared = (1..=4 - element.columns).filter(|_| !starts_register).find_map(first_at);
        let (first, column) = shared.unwrap_or((self.registers.len(), 0));
        self.registers.resize(self.registers.len().max(first + rows), Register { lanes: 0, company, interpolation });
        for register in &mut self.registers[first..first + rows] {
            register.lanes |= lanes << column;
            register.company = if company == Company::Arbitrary { register.company } else { company };
        }
        (first as u32, column)
    }
}
